"""What can be told of a loop before anything is simulated."""

from ..crowds import settings as crowds
from ..errors import ThrongError
from ..particles.settings import SYSTEM as PARTICLES
from ..traffic.settings import SYSTEM as TRAFFIC
from ..world import Population, World

LEAST_SECONDS, LEAST_FRAMES = 1, 4


def check_loop(world: World) -> None:
    for own in world.populations:
        if own.system not in (TRAFFIC, crowds.SYSTEM, PARTICLES):
            raise ThrongError(
                f'"{own.name}" can\'t loop, as only traffic, people and particles can. Turn Loop off, or remove it.'
            )
        if own.system == crowds.SYSTEM and own.settings["once"] and comes_and_goes(own):
            raise ThrongError(
                f'"{own.name}" can\'t loop, because nobody replaces those who leave. Turn Leave Once off.'
            )
    if world.frame_count < max(LEAST_FRAMES, LEAST_SECONDS * world.fps - 1e-3):
        raise ThrongError(f"A loop needs at least {LEAST_SECONDS} s and {LEAST_FRAMES} stored frames, so lengthen it.")


def comes_and_goes(population: Population) -> bool:
    """Of traffic or a crowd. Otherwise its people run errands for ever."""
    if population.system == TRAFFIC:
        return True
    return {crowds.SOURCE, crowds.GOAL} <= {own.role for own in crowds.Settings.from_dict(population.settings).places}
