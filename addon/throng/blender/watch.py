"""Keeping up with edits: the road surface, carved rocks, and whether the bake still matches the scene.

Reading a scene is too slow for a panel's draw, so it is done here once edits pause.
"""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.app.handlers import persistent

from ..engine.directing.report import Outcome
from ..engine.errors import ThrongError
from ..engine.passages.settings import Passage
from ..engine.problems import Problem, boxes_at_edges, placed_zones, road_problems
from ..engine.world import World, digest
from . import edits, storage, ui, versions
from .agents.fixes import release_deleted_cameras
from .baking import Bake
from .centre import space_held
from .damage import damage_in
from .dependencies import check_drivers, check_libraries
from .directing.heroes import heroes_of
from .directing.misses import misses, outcomes_of, reports_of
from .directing.routes import routes_of
from .freshness import review
from .freshness.migration import add_provenance
from .freshness.review import Verdict, review_of
from .junctions.listing import list_turns
from .passages.carving import census_of, has_rocks, update_rocks
from .passages.reading import read_carvings
from .persistent_data import keep_off
from .playback.keyed import hide_keyed_agents
from .roads.streets import read_streets
from .roads.surface import compile_network, is_current, update_surface
from .scene import Content, bake_bytes, content, read_world, timing, typical
from .systems import fixable, populations_of, shown_populations
from .timeline import Timeline

if TYPE_CHECKING:
    from ..engine.roads.network import Network
    from ..engine.zones.placing import Placed

_PAUSE, _QUICK_PAUSE, _QUICK = 0.25, 0.06, 0.2  # Seconds. The last is the longest that a quick refresh takes.
_LIVE_ROADS = 1000  # With more, the surface waits for its button or the next bake.


@dataclass
class Status:
    is_pending: bool = False  # The scene has not been read yet.
    frame: int = 0  # That the scene was on.
    problems: list[Problem] = field(default_factory=list)
    damage: str = ""  # To the bake.
    surface_behind: bool = False
    rocks_behind: bool = False
    unchecked: bool = False  # It has too many roads to compile unasked.
    typical: World | None = None
    sizes: dict[str, float] = field(default_factory=dict)  # Of a bake, by its timing.
    network: "Network | None" = None
    zones: list["Placed"] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    routes: dict[str, np.ndarray] = field(default_factory=dict)  # Of heroes.
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # By their marks' names, while the bake is current.
    seconds: float = 0.0  # That it took to find.
    paints: dict[str, Any] = field(default_factory=dict)  # What the overlays have made of it.

    @property
    def problem(self) -> str:
        """The first that would stop a bake."""
        return next((own.text for own in self.problems if own.stops_bake), "")


_statuses: dict[int, Status] = {}
_paused = False
_checked = ""  # The streets that the user last asked to have compiled.
listeners: list[Callable[[], None]] = []  # Told after each refresh.


def status(scene: bpy.types.Scene) -> Status:
    if bpy.app.background:
        edits.evaluate(scene)
        if scene.session_uid in _statuses and _statuses[scene.session_uid].frame != scene.frame_current:
            look_again(scene)
    if scene.session_uid not in _statuses:
        if bpy.app.background:
            refresh(scene)
        else:
            _statuses[scene.session_uid] = Status(is_pending=True)
            _schedule()
    return _statuses[scene.session_uid]


def verdict(
    scene: bpy.types.Scene, records: Iterable[bpy.types.PropertyGroup] | None = None, with_range: bool = True
) -> Verdict:
    """Judge these records of bakes together. By default they are those that the scene's own populations play."""
    records = [obj.throng_population for obj in fixable(scene)] if records is None else list(records)
    if records and status(scene).is_pending:
        return Verdict.CHECKING
    verdicts = {review_of(scene).verdict(scene, record, with_range) for record in records}
    return next((worst for worst in Verdict if worst in verdicts), Verdict.CURRENT)


def changed_since_bake(scene: bpy.types.Scene) -> bool:
    return verdict(scene) is Verdict.CHANGED


def look_again(scene: bpy.types.Scene) -> None:
    """Read the scene afresh. Blender reports no edit that it evaluates together with a change of frame."""
    review_of(scene).look_again()
    _schedule()


def is_up_to_date(scene: bpy.types.Scene) -> bool:
    """Tell whether the status and the verdicts that have been asked for take in every edit so far."""
    return not review_of(scene).is_busy and not is_refresh_due()


def is_refresh_due() -> bool:
    return bpy.app.timers.is_registered(_after_pause)


def estimated_size(scene: bpy.types.Scene) -> float:
    """The next bake's, in bytes. Zero if there is nothing that could be baked."""
    found, key = status(scene), timing(scene)
    if found.typical and key not in found.sizes:
        try:
            found.sizes[key] = bake_bytes(scene, found.typical)
        except ThrongError:
            found.sizes[key] = 0
    return found.sizes.get(key, 0)


def refresh(scene: bpy.types.Scene) -> None:
    began = time.monotonic()
    with edits.by_throng(scene):
        found = _statuses[scene.session_uid] = Status(frame=scene.frame_current)
        review_of(scene).note_reading(Content())
        with _noting_problem(found):
            versions.check(scene)
            add_provenance(scene)
            storage.find_missing()
            keep_off(scene)
            release_deleted_cameras(scene)
            found.damage = damage_in(shown_populations(scene))
            found.problems += storage.uncopied_bakes(scene)
            for part in (_refresh_rocks, _refresh_streets, _refresh_direction):
                with _noting_problem(found), space_held(scene):
                    part(scene, found)
    found.seconds = time.monotonic() - began
    found.problems.sort(key=lambda problem: not problem.stops_bake)
    for listener in listeners:
        listener()


@contextlib.contextmanager
def _noting_problem(found: Status) -> Iterator[None]:
    try:
        yield
    except ThrongError as error:
        if all(problem.text != str(error) for problem in found.problems):
            found.problems.append(Problem.of(error))


def _refresh_rocks(scene: bpy.types.Scene, found: Status) -> None:
    if not has_rocks(scene):
        return
    found.rocks_behind = True
    found.rocks_behind = not Bake.running and not update_rocks(scene, live=True)  # A bake has the worker.
    for rock, carving in read_carvings(scene).items():
        found.passages += carving.passages
        if census := census_of(rock):
            found.problems += map(Problem, census.notes, census.spots)


def _refresh_streets(scene: bpy.types.Scene, found: Status) -> None:
    for population in populations_of(scene):
        hide_keyed_agents(population)
    with _noting_problem(found):
        check_libraries(scene)
    timeline = Timeline(scene)
    world = read_world(scene, timeline)
    with _noting_problem(found):
        check_drivers(scene, timeline.unsteady)
    review_of(scene).note_reading(content(world, timeline), timeline)
    found.typical = typical(world, timeline)
    streets = world.streets
    live = len(streets.roads) <= _LIVE_ROADS
    found.unchecked = not live and _checked != digest(streets)
    if streets.roads and not found.unchecked:
        found.network = compile_network(streets)
        found.zones, faults = placed_zones(found.network)
        found.problems += [*faults, *boxes_at_edges(found.network, found.zones), *road_problems(found.network)]
    if not found.unchecked:
        list_turns(scene, found.network)
    found.routes, faults = routes_of(world, found.network, scene.throng.device)
    found.problems += faults
    if scene.throng.surface and live:
        update_surface(scene, streets)
    else:
        found.surface_behind = not is_current(scene, streets)


def _refresh_direction(scene: bpy.types.Scene, found: Status) -> None:
    if heroes_of(scene) and fixable(scene) and not found.damage and verdict(scene) is Verdict.CURRENT:
        found.outcomes = outcomes_of(scene, reports_of(scene))
        found.problems += misses(scene, found.outcomes)


def check_whole(scene: bpy.types.Scene) -> None:
    """As `refresh`, however many roads there are."""
    global _checked
    _checked = digest(read_streets(scene))
    refresh(scene)


def pause(paused: bool) -> None:
    """For a tool that shows its own work in the scene meanwhile."""
    global _paused
    _paused = paused
    _schedule()


def is_user_busy() -> bool:
    running = (operator for window in bpy.context.window_manager.windows for operator in window.modal_operators)
    return _paused or bpy.app.is_job_running("RENDER") or any(own.bl_idname.startswith("TRANSFORM") for own in running)


def _is_quick() -> bool:
    return all(own.seconds < _QUICK for own in _statuses.values())


def _after_pause() -> float | None:
    if _paused or bpy.app.is_job_running("RENDER") or (is_user_busy() and not _is_quick()):
        return _PAUSE
    for window in bpy.context.window_manager.windows:
        if window.scene.throng.surface or shown_populations(window.scene) or has_rocks(window.scene):
            with bpy.context.temp_override(window=window):
                refresh(window.scene)
        else:
            _statuses[window.scene.session_uid] = Status()
        verdict(window.scene)  # So that it is ready for a render, though no panel shows it.
    ui.redraw()
    return None


def _schedule() -> None:
    """A scene that is quick to keep up with follows a drag, and any other waits for it to end."""
    if bpy.app.background:  # Timers never run there, and one left waiting hangs the bpy module at exit.
        _statuses.clear()
    elif not (_is_quick() and bpy.app.timers.is_registered(_after_pause)):
        _unschedule()
        bpy.app.timers.register(_after_pause, first_interval=_QUICK_PAUSE if _is_quick() else _PAUSE)


def _unschedule() -> None:
    with contextlib.suppress(ValueError):
        bpy.app.timers.unregister(_after_pause)


@persistent
def _on_edit(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if edits.are_by_throng():
        return
    is_touched = review_of(scene).note_updates([update.id.original for update in depsgraph.updates])
    review.touch_all(but=scene)
    if is_touched or any(map(_matters, depsgraph.updates)):
        _schedule()


def _matters(update: bpy.types.DepsgraphUpdate) -> bool:
    """Selecting something updates the scene too, but neither its transform nor its geometry."""
    is_moved = update.is_updated_geometry or update.is_updated_transform
    return is_moved or isinstance(update.id, bpy.types.Collection | bpy.types.Action)


@persistent
def _after_playing(scene: bpy.types.Scene, *_: object) -> None:
    if _is_quick():  # Scrubbing ends here too, and must not make the user wait.
        look_again(scene)


@persistent
def _on_replace(*_: object) -> None:
    _statuses.clear()
    review.touch_all()
    _schedule()
    _follow_windows()


@persistent
def _on_load(*_: object) -> None:
    review.forget_all()
    _on_replace()


def _follow_windows() -> None:
    """A scene may share objects that were edited while another was shown. Opening a file ends the subscription."""
    bpy.msgbus.clear_by_owner(Status)
    bpy.msgbus.subscribe_rna(key=(bpy.types.Window, "scene"), owner=Status, args=(), notify=_schedule)


HANDLERS = {
    "depsgraph_update_post": _on_edit,
    "animation_playback_post": _after_playing,
    "load_post": _on_load,
    "undo_post": _on_replace,
    "redo_post": _on_replace,
}


def register() -> None:
    edits.listeners.append(_schedule)
    _follow_windows()


def unregister() -> None:
    edits.listeners.remove(_schedule)
    bpy.msgbus.clear_by_owner(Status)
    _unschedule()
    _statuses.clear()
