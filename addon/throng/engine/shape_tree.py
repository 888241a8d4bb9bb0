"""A spatial index whose answers come in the same order on every system."""

from typing import Any

import numpy as np
import shapely


class ShapeTree(shapely.STRtree):
    """An STRtree that sorts its answers, by the shape that was asked about and then by the shape that was found.

    GEOS builds its tree with an unstable sort, so its own order depends on the C++ library that it was compiled with.
    """

    def query(self, *arguments: Any, **options: Any) -> np.ndarray:
        return self._in_order(super().query(*arguments, **options))

    def query_nearest(self, geometries: Any, max_distance: float | None = None, all_matches: bool = True) -> np.ndarray:
        """Return the shapes nearest to each of these: all that are equally near, or else the first of those."""
        answer = self._in_order(super().query_nearest(geometries, max_distance))
        if all_matches:
            return answer
        _, firsts = np.unique(answer[0], return_index=True)
        return answer[:, firsts]

    def nearest(self, geometries: np.ndarray) -> np.ndarray:
        return self.query_nearest(geometries, all_matches=False)[1]

    def _in_order(self, answer: np.ndarray) -> np.ndarray:
        if answer.ndim == 1:
            return np.sort(answer)
        asked, found = answer
        # Sorting one key is several times quicker than np.lexsort.
        stride = max(len(self.geometries), 1)
        return np.array(np.divmod(np.sort(asked * stride + found), stride))
