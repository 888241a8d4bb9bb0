"""What a bake was made from. It is stored with the population that plays it, and with each take."""

import json
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import bpy

from ...engine.world import World, digest
from ..scene import inputs_digest
from ..timeline import CACHE_MARGIN


class Span(NamedTuple):
    """The stretch of a scene that is baked."""

    first_frame: int
    seconds: float
    fps: float
    cache_margin: float | None = CACHE_MARGIN  # As in a Timeline.

    def applied_to(self, world: World) -> World:
        return replace(world, seconds=self.seconds, fps=self.fps)


class Fingerprint(NamedTuple):
    """Digests of a world that has been played through. Few bakes depend on the camera, so its view is apart."""

    inputs: str
    view: str

    @staticmethod
    def of(scene: bpy.types.Scene, world: World) -> "Fingerprint":
        return Fingerprint(inputs_digest(scene, world), digest(world.view) if world.view else "")


@dataclass(frozen=True)
class Provenance:
    """The record's own `inputs` is the digest of the world that was baked. This is what it takes to compare one."""

    lengths: list[float]  # Its length in seconds. For a bake from before 1.2, each length that it may have had.
    fps: float
    frame: int  # That the scene was on. An animated road is read there.
    timing: str  # What `scene.timing` gave.
    still: str  # As in its scene's Content.
    view: str  # As in its Fingerprint.
    stretch: float | None = None  # The scene's time stretching, if the bake follows animation.
    seconds_to_play: float = 0.0  # That it took to play the scene through.
    is_migrated: bool = False  # Then `still` and `view` hold checksums of keyframes, wherever something moved.

    def spans(self, record: bpy.types.PropertyGroup) -> list[Span]:
        """List each way in which the scene may have been played for the bake."""
        margins: list[float | None] = [CACHE_MARGIN]
        if self.is_migrated:  # It took simulations as it found them: stored, played to the last frame, or further.
            has_rigid_bodies = any(scene.rigidbody_world for scene in bpy.data.scenes)
            margins = [None, 0.0, CACHE_MARGIN] if has_rigid_bodies else [None]
        return [Span(record.start, seconds, self.fps, margin) for margin in margins for seconds in self.lengths]

    def to_json(self) -> str:
        return json.dumps(asdict(self))


class Baked(NamedTuple):
    """A bake, as a scene is to record it. It holds no Blender data, so it outlives the file that it was made in."""

    world: World
    fingerprint: Fingerprint
    provenance: Provenance
    start: int  # The scene's frame for its first.
    rate: float  # Stored frames for each of the scene's.
    unit: float  # Metres in one of the scene's units.

    @property
    def span(self) -> Span:
        return Span(self.start, self.world.seconds, self.world.fps)


def provenance_of(record: bpy.types.PropertyGroup) -> Provenance:
    """Return that of a record of a bake. One that was appended from a file before 1.2 has only its own figures."""
    if record.provenance:
        return Provenance(**json.loads(record.provenance))
    fps = float(f"{record.fps:.7g}") or 1.0
    return Provenance([record.frames / fps], fps, record.start, "", "", "", is_migrated=True)
