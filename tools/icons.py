"""Remakes the toolbar's icons. Blender's format is a header, then each triangle's corners, then their colours."""

import numpy as np
import shapely
from shapely import LineString, Point, affinity, box, union_all

from environment import ROOT

FOLDER = ROOT / "addon" / "throng" / "blender" / "icons"
_WHITE, _GREEN = (229, 229, 229, 255), (149, 229, 180, 255)  # Blender's own, for a tool that adds something.


def _line(width: float, *points: tuple[float, float]) -> shapely.Geometry:
    return LineString(points).buffer(width / 2, cap_style="flat")


def _person(x: float, y: float, size: float) -> shapely.Geometry:
    figure = Point(0, 52).buffer(20) | (Point(0, -10).buffer(36) & box(-40, -10, 40, 40)) | box(-36, -40, 36, -10)
    return affinity.translate(affinity.scale(figure, size, size, origin=(0, 0)), x, y)


def _icons() -> dict[str, tuple[shapely.Geometry, shapely.Geometry]]:
    """What is white in each, and what is green, in a square of 255."""
    road = shapely.Polygon([(36, 44), (220, 44), (158, 212), (98, 212)])
    dashes = box(119, 52, 137, 98) | box(121, 122, 135, 158) | box(123, 178, 133, 204)
    cross = (box(40, 92, 216, 164) | box(92, 40, 164, 216)).buffer(16).buffer(-16)
    arc = [(60 + 68 * np.cos(angle), 60 + 68 * np.sin(angle)) for angle in np.linspace(0, np.pi / 2, 9)]
    turn = _line(16, (128, 44), *arc[:-1]) | shapely.Polygon([(44, 128), (80, 152), (80, 104)])
    cells = union_all([box(x, y, x + 36, y + 40) for x in (86, 134) for y in (56, 108, 160)])
    hill = shapely.Polygon([(32, 56), (70, 160), (118, 204), (180, 176), (224, 56)])
    mouth = Point(128, 104).buffer(34) | box(94, 56, 162, 104)
    front = _person(128, 96, 1.15)
    angles, radii = np.arange(10) * np.pi / 5, np.tile([62, 26], 5)
    star = shapely.Polygon(np.column_stack([166 + radii * np.sin(angles), 156 + radii * np.cos(angles)]))
    route = _line(14, (48, 56), (60, 120), (110, 84), (166, 150)) | Point(48, 56).buffer(18)
    return {
        "road": (dashes, road - dashes.buffer(7)),
        "junction": (cross - turn.buffer(8), turn),
        "zone": (box(58, 40, 70, 216) | box(186, 40, 198, 216), cells),
        "passage": (hill - mouth.buffer(12), mouth - mouth.buffer(-10) - box(104, 40, 152, 80)),
        "hero": (route - star.buffer(10), star),
        "population": ((_person(72, 142, 0.85) | _person(184, 142, 0.85)) - front.buffer(8), front),
        "agent": (
            box(36, 36, 220, 220) - box(50, 50, 206, 206) - box(84, 0, 172, 255) - box(0, 84, 255, 172),
            _person(128, 112, 1.05),
        ),
    }


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, shapes in _icons().items():
        corners, colours = [], []
        for shape, colour in zip(shapes, (_WHITE, _GREEN), strict=True):
            triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shape.simplify(0.6)))
            corners.append(shapely.get_coordinates(shapely.orient_polygons(triangles)).reshape(-1, 4, 2)[:, :3])
            colours += [colour] * 3 * len(triangles)
        data = np.vstack(corners).round().astype(np.uint8).tobytes() + np.array(colours, np.uint8).tobytes()
        (FOLDER / f"{name}.dat").write_bytes(b"VCO\0" + bytes((255, 255, 0, 0)) + data)


if __name__ == "__main__":
    main()
