"""A record of small whole numbers, packed into a few words that are stored as columns."""

from collections.abc import Iterator

import numpy as np

from ..compute.layout import Struct


class Packed:
    """Each word is given as its fields' widths, from its lowest bit. A kernel sees the Struct with all the fields."""

    def __init__(self, name: str, *words: dict[str, int]) -> None:
        self.words, self.struct = words, Struct(name, **{field: "uint" for word in words for field in word})

    def _fields(self) -> Iterator[tuple[str, int, int, int]]:
        """Each one's name, column, lowest bit and mask."""
        for column, word in enumerate(self.words):
            shift = 0
            for field, width in word.items():
                yield field, column, shift, (1 << width) - 1
                shift += width

    def macros(self) -> dict[str, str]:
        """LOAD_ and STORE_ as in compute/columns.py. `Type_word_N(value)` is one word, and `WORD` is where it goes."""
        name, columns = self.struct.name, range(len(self.words))
        loads = (f"WORD(buffer, {column}, slot) >> {shift} & {mask}u" for _, column, shift, mask in self._fields())
        stores = (f"WORD(buffer, {column}, slot) = {name}_word_{column}(value)" for column in columns)
        macros = {
            "WORD(buffer, column, slot)": "(*(global Bits *)((buffer) + (column) * stride + (slot)))",
            f"LOAD_{name}(buffer, slot)": f"(({name}){{{', '.join(loads)}}})",
            f"STORE_{name}(buffer, slot, value)": ", ".join(stores),
        }
        for column in columns:
            parts = (f"(value).{field} << {shift}" for field, own, shift, _ in self._fields() if own == column)
            macros[f"{name}_word_{column}(value)"] = f"({' | '.join(parts)})"
        return macros

    def unpacked(self, words: np.ndarray, slots: int) -> np.ndarray:
        rows, columns = np.zeros(slots, self.struct.dtype), words.reshape(len(self.words), -1)
        for field, column, shift, mask in self._fields():
            rows[field] = columns[column, :slots] >> shift & mask
        return rows

    def packed(self, rows: np.ndarray) -> np.ndarray:
        """[column, slot]."""
        words = np.zeros((len(self.words), len(rows)), np.uint32)
        for field, column, shift, _ in self._fields():
            words[column] |= rows[field] << shift
        return words
