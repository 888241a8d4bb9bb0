"""Particles in Blender."""

from ...engine.particles.frames import frame_bytes
from ...engine.particles.settings import SYSTEM
from ..own_models.groups import possible_owners
from ..systems import SYSTEMS, System
from .clusters import all_models
from .nodes import dress
from .operators import start_cluster
from .panels import draw_cluster
from .reading import read_cluster


def register() -> None:
    description = "Add particles that come from the selected object, or from a new ball at the 3D cursor"
    SYSTEMS[SYSTEM] = System(
        SYSTEM,
        "Particles",
        description,
        "PARTICLES",
        single=False,
        read=read_cluster,
        models=all_models,
        draw=draw_cluster,
        frame_bytes=frame_bytes,
        start=start_cluster,
        dress=dress,
        named=lambda obj: possible_owners(obj.throng_particles.models),
        anchors=lambda obj: [emitter] if (emitter := obj.throng_particles.emitter) else [],
    )


def unregister() -> None:
    del SYSTEMS[SYSTEM]
