"""All of a scene's direction, for its World."""

from dataclasses import replace

from ...engine.crowds.settings import SYSTEM as PEOPLE
from ...engine.directing.settings import Obstacle
from ...engine.world import World
from ..crowds.places import moving_obstacles
from ..systems import populations_of
from ..timeline import Timeline
from .heroes import read_heroes
from .obstacles import read_boxes
from .properties import SYSTEMS
from .view import read_view


class Direction:
    """With a Recording, it is whole only once that has played. Ants read obstacles as places of their own."""

    def __init__(self, timeline: Timeline) -> None:
        heeded = any(populations_of(timeline.scene, system) for system, *_ in SYSTEMS)
        for_people = moving_obstacles(timeline.scene) if populations_of(timeline.scene, PEOPLE) else []
        self._heroes = read_heroes(timeline)
        self._boxes = read_boxes(timeline, for_people) if heeded else []
        timeline.moves_besides_camera = bool(timeline.unsteady)
        self._view = read_view(timeline) if heeded and timeline.with_view else []

    def put_in(self, world: World) -> World:
        obstacles = tuple(Obstacle(box.name, box.poses) for box in self._boxes)
        return replace(world, heroes=self._heroes, obstacles=obstacles, view=tuple(self._view))
