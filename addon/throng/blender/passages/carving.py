"""Keeping each rock's carved copy up with its passages. The rock itself is only hidden."""

import hashlib
import json

import bpy
import numpy as np

from ...engine.passages.settings import Carving, Census
from ...engine.world import digest
from ..materials import material
from ..motion import present_matrix
from ..shapes import array_of, mesh_of, world_triangles
from ..space import Space
from ..timeline import Timeline, enabled
from ..worker import WORKER
from .faces import checksum_of
from .joining import is_sheet, joined
from .reading import is_passage, read_carvings

_MADE_FROM, _DRESSED_AS = "throng_passages", "throng_surface"
_STEEP = "throng_too_steep"
_LIVE_LENGTH = 1000.0  # Metres at the usual voxel size. With more, a rock waits for its button or the next bake.


def census_of(rock: bpy.types.Object) -> Census | None:
    return Census(**json.loads(rock.throng_rock.census)) if result_of(rock) else None


def result_of(rock: bpy.types.Object) -> bpy.types.Object | None:
    """A duplicate of a rock names the original's, until it has its own."""
    result = rock.throng_rock.result
    return result if result and result.users_scene and result.throng_passage.rock == rock else None


def has_rocks(scene: bpy.types.Scene) -> bool:
    return any(is_passage(obj) or obj.throng_rock.was_displayed or _STEEP in obj for obj in scene.objects)


def update_rocks(scene: bpy.types.Scene, live: bool = False) -> bool:
    """Returns whether all are up to date. `live` leaves those that would take long."""
    if not has_rocks(scene):
        return True
    named = {obj.throng_rock.steep for obj in scene.objects}
    for lines in [obj for obj in scene.objects if _STEEP in obj and obj not in named]:  # Their rock was deleted.
        _remove(lines)
    timeline = Timeline(scene)
    carvings, current, space = read_carvings(scene, timeline), True, timeline.space
    for rock in [obj for obj in scene.objects if obj.throng_rock.was_displayed and obj not in carvings]:
        _restore(scene, rock)
    for rock, carving in carvings.items():
        with enabled(scene, [rock]):
            evaluated = rock.evaluated_get(scene.view_layers[0].depsgraph)
            with mesh_of(evaluated) as source:  # In Edit Mode its own data is empty.
                if _is_current(rock, evaluated, source, carving):
                    continue
                if live and _length(carving) * (Carving.voxel / carving.voxel) ** 2 > _LIVE_LENGTH:
                    current = False
                    continue
                is_sheet(rock.name, source)
                triangles = world_triangles(source, space.into_world(evaluated.matrix_world))
                solids, census = WORKER.carve(carving, triangles, str(rock.session_uid), scene.throng.device)
                made_from = _made_from(evaluated, source, carving, census.version), _dressed_as(rock, source)
            mesh = joined(scene, rock, triangles, solids, space, census.overlaps)
        (mesh[_MADE_FROM], mesh[_DRESSED_AS]), mesh.name = made_from, f"{rock.name} Carved"
        _show(scene, space, rock, mesh, census)
    return current


def _length(carving: Carving) -> float:
    lines = (np.reshape(own.points, (-1, 4))[:, :3] for own in carving.passages)
    return float(sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines))


def _is_current(rock: bpy.types.Object, evaluated: bpy.types.Object, source: bpy.types.Mesh, carving: Carving) -> bool:
    """A copy from an earlier evaluator stands until the next edit, so that the bakes that walk on it stay current."""
    result, census = result_of(rock), census_of(rock)
    if not (result and census and source.polygons):
        return False
    wanted = _made_from(evaluated, source, carving, census.version), _dressed_as(rock, source)
    if _DRESSED_AS not in result.data:
        result.data[_DRESSED_AS] = wanted[1]
    return (result.data.get(_MADE_FROM), result.data[_DRESSED_AS]) == wanted


def _dressed_as(rock: bpy.types.Object, mesh: bpy.types.Mesh) -> str:
    return repr((checksum_of(mesh), [slot.name for slot in rock.material_slots]))


def _made_from(rock: bpy.types.Object, mesh: bpy.types.Mesh, carving: Carving, version: int) -> str:
    about = (version, digest(carving), np.array(rock.matrix_world).tolist(), len(mesh.loops), mesh.materials.keys())
    return hashlib.sha256(
        repr(about).encode() + array_of(mesh.attributes["position"].data, "vector", 3).tobytes()
    ).hexdigest()


def _show(scene: bpy.types.Scene, space: Space, rock: bpy.types.Object, mesh: bpy.types.Mesh, census: Census) -> None:
    own = rock.throng_rock
    for slot, evaluated in enumerate(mesh.materials):
        mesh.materials[slot] = evaluated and evaluated.original
    if (result := own.result) and result.throng_passage.rock == rock:
        _replace_data(result, mesh)
    else:
        result = own.result = bpy.data.objects.new(mesh.name, mesh)
        result.throng_rock.is_result, result.throng_passage.rock = True, rock
    if not result.users_scene:  # It is new, or was deleted.
        rock.users_collection[0].objects.link(result)
    _pin(result, space, scene)
    if not own.was_displayed:
        own.was_rendered, own.was_displayed = not rock.hide_render, rock.display_type
        rock.hide_render, rock.display_type = True, "BOUNDS"
    own.census = json.dumps(vars(census))
    _drop_red_lines(scene, rock)
    if census.steep:
        own.steep = _red_lines(f"{rock.name} Too Steep", np.reshape(census.steep, (-1, 2, 3)))
        own.steep[_STEEP] = True
        scene.collection.objects.link(own.steep)
        space.place(own.steep)


def _pin(result: bpy.types.Object, space: Space, scene: bpy.types.Scene) -> None:
    """Its mesh is where the rock is, so moving it along with the rock would move it twice. Its children stay."""
    space.place(result)
    result.lock_location = result.lock_rotation = result.lock_scale = (True, True, True)
    (depsgraph := scene.view_layers[0].depsgraph).update()
    before = present_matrix(result, depsgraph).copy()
    if not np.allclose(before, space.into_scene):
        for child in result.children:
            child.matrix_parent_inverse = space.into_scene.inverted() @ before @ child.matrix_parent_inverse
        result.matrix_world = space.into_scene


def _replace_data(result: bpy.types.Object, mesh: bpy.types.Mesh) -> None:
    old, result.data = result.data, mesh
    if not old.users:
        bpy.data.meshes.remove(old)


def _drop_red_lines(scene: bpy.types.Scene, rock: bpy.types.Object) -> None:
    """A duplicate of a rock names the original's, so they go with the last that names them."""
    lines, rock.throng_rock.steep = rock.throng_rock.steep, None
    if lines and not any(obj.throng_rock.steep == lines for obj in scene.objects):
        _remove(lines)


def _red_lines(name: str, lines: np.ndarray) -> bpy.types.Object:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", 0.15
    curve.materials.append(material("Sign"))
    for line in lines:
        (points := curve.splines.new("POLY").points).add(1)
        points.foreach_set("co", np.pad(line, ((0, 0), (0, 1)), constant_values=1).ravel())
    obj = bpy.data.objects.new(name, curve)
    obj.hide_render = obj.hide_select = obj.show_in_front = True
    return obj


def _restore(scene: bpy.types.Scene, rock: bpy.types.Object) -> None:
    own = rock.throng_rock
    if (result := own.result) and result.throng_passage.rock == rock:
        _remove(result)
    _drop_red_lines(scene, rock)
    rock.hide_render, rock.display_type = not own.was_rendered, own.was_displayed
    own.result, own.was_displayed = None, ""


def _remove(obj: bpy.types.Object) -> None:
    """With its data, unless the user has made a linked duplicate."""
    bpy.data.batch_remove([obj, obj.data] if obj.data.users == 1 else [obj])
