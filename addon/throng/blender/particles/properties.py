"""What Throng stores about particles: on their populations, on the scene, and on forces and colliders."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatVectorProperty, IntProperty, PointerProperty, StringProperty

from ...engine.particles.settings import LIMITS, MAX_BODIES, SYSTEM, Collider, Force, Kind, Mode, Rank, Settings, Space
from ..edits import edited
from ..fields import FIXED, colour, length, number, pointer, share, speed, switch, whole
from ..own_models import FACINGS
from ..shapes import has_shape

NO_FORCE = "NONE"
FORCES = [
    (NO_FORCE, "None", "It is no force", "X", 0),
    ("GRAVITY", "Gravity", "Pulls along its -Z axis. Strength is in m/s²", "SORT_ASC", Kind.GRAVITY.value),
    ("DRAG", "Drag", "Slows particles. Strength is the share of speed lost in a second", "FORCE_DRAG", Kind.DRAG.value),
    ("ATTRACTOR", "Attractor", "Pulls toward itself. Strength is m/s² at 1 m", "FORCE_FORCE", Kind.ATTRACTOR.value),
    (
        "VORTEX",
        "Vortex",
        "Spins particles round its Z axis. Strength is m/s² at 1 m",
        "FORCE_VORTEX",
        Kind.VORTEX.value,
    ),
    ("NOISE", "Curl Noise", "Stirs them in swirls. Strength is in m/s²", "FORCE_TURBULENCE", Kind.NOISE.value),
    ("FLOCK", "Flocking", "They steer by their neighbours. Strength is in m/s²", "FORCE_BOID", Kind.FLOCK.value),
    (
        "HEAVIEST",
        "Heaviest Bodies",
        "They pull all others. Strength is m/s² at 1 m from 1 kg",
        "WORLD",
        Kind.HEAVIEST.value,
    ),
    (
        "GOAL",
        "Goal Shape",
        "A spring pulls each to a spot on this object. Strength is per s²",
        "OUTLINER_OB_FONT",
        Kind.GOAL.value,
    ),
]
_SOURCES = [
    ("SURFACE", "Surface", "Its faces, or the line of a curve that has none", 0),
    ("VOLUME", "Volume", "The space inside it", 1),
    ("EDGES", "Edges", "Its edges", 2),
    ("VERTICES", "Vertices", "Its vertices, one after another unless they are weighted", 3),
]


def _source() -> Any:
    return EnumProperty(name="From", description="The part of the object", items=_SOURCES, update=edited, **FIXED)


def _weights() -> Any:
    description = "A vertex group or an attribute of the object. More particles are where it is higher"
    return StringProperty(name="Weights", description=description, update=edited)


def _count(name: str, description: str, default: int) -> Any:
    return whole(name, description, default, *LIMITS["count"], soft_max=1_000_000, **FIXED)


class ThrongParticles(bpy.types.PropertyGroup):
    order: IntProperty(
        name="Order", description="Clusters are numbered in this order, from the lowest", update=edited, **FIXED
    )
    emitter: pointer(
        "Emitter",
        "A mesh, a curve or text. An empty is a ball as large as it is drawn",
        bpy.types.Object,
        poll=lambda _, obj: has_shape(obj),
    )
    source: _source()
    weights: _weights()
    count: _count("Burst", "How many are emitted at once", 5000)
    burst_time: number("Burst At", "From the start", 0, unit="TIME_ABSOLUTE", step=10, **FIXED)
    rate: number("Rate", "How many more are emitted each second", 0, *LIMITS["rate"], step=1000, precision=0)
    use_reserve: switch("Own Reserve", "Limit how many there can be at once. Otherwise there is room for all", **FIXED)
    reserve: _count("Reserve", "Room beyond the burst. New particles also take the room of those that die", 10_000)
    lifetime: number("Lifetime", "Zero is for ever", 0, *LIMITS["lifetime"], unit="TIME_ABSOLUTE", step=10)
    mass: number("Mass (kg)", "Of each, at its birth", Settings.mass, 1e-3, 1e9, soft_max=1000)
    variety: share("Variety", "How much they differ in mass and lifetime", 0.5)

    velocity: FloatVectorProperty(
        name="Direction",
        description="Along the emitter's own axes",
        subtype="VELOCITY",
        min=-1e5,
        max=1e5,
        update=edited,
    )
    normal_speed: speed("Normal", "Out of a surface, square to a curve, or away from the middle of a volume")
    random_speed: number(
        "Random", "Up to this, in any direction", 0.5, *LIMITS["random_speed"], unit="VELOCITY", step=10
    )
    orbital_speed: speed("Orbital", "Round the emitter's Z axis")
    circular: number("Circular", "At 1, each gets the orbital speed at which it circles the attractors", 0, -2, 2)
    inherit: share("Inherit", "The share of the emitter's own motion that they start with", 0)

    absorb_radius: length(
        "Absorb Radius", "It claims those within this. At zero it claims none", Settings.absorb_radius
    )
    capture_growth: length(
        "Capture Growth",
        "Added to the radius, times the cube root of the mass that it has gained",
        Settings.capture_growth,
    )
    base_size: length("Size", "Its radius, until it swallows others", Settings.base_size, 1e-4)
    size_growth: length(
        "Growth", "Added to the size, times the cube root of what it has swallowed", Settings.size_growth
    )
    max_size: length("Largest", "The size at which it stops growing, and is hottest", Settings.max_size)
    colour: colour("Colour", "Until it swallows others", Settings.colour)
    ember: colour("Ember", "When it has just begun to grow", Settings.ember)
    hot: colour("Hot", "At its largest", Settings.hot)
    look: EnumProperty(
        name="Show As",
        description="What each particle looks like",
        items=[
            ("POINTS", "Points", "Spheres that stay quick in millions", 0),
            ("BALLS", "Balls", "Instances of a mesh", 1),
            ("BIRDS", "Birds", "Instances that face the way they fly", 2),
            ("OWN", "Own Models", "Instances from a collection, that face the way they fly", 3),
        ],
        update=edited,
        **FIXED,
    )
    models: pointer(
        "Models", "Each object with its children is one, scaled to the particle's size", bpy.types.Collection
    )
    facing: EnumProperty(
        name="Facing", description="Where the models' fronts are", items=FACINGS, update=edited, **FIXED
    )


class ThrongParticleSpace(bpy.types.PropertyGroup):
    mode: EnumProperty(
        name="Claims",
        description="What happens to a particle within the reach of one that outranks it",
        items=[
            ("OFF", "Off", "Nothing", Mode.OFF.value),
            (
                "COSMETIC",
                "Cosmetic",
                "It is shown inside its root, and reappears if it drifts away",
                Mode.COSMETIC.value,
            ),
            ("BONDED", "Bonded", "It is held to its root, so clumps form", Mode.BONDED.value),
            ("PERMANENT", "Permanent", "Its root takes its mass and momentum, and it is gone", Mode.PERMANENT.value),
        ],
        update=edited,
    )
    rank: EnumProperty(
        name="Winner",
        description="Which of two claims the other. Ties go to the lower index",
        items=[
            ("INDEX", "Lower Index", "The one that comes first in the frames", Rank.INDEX.value),
            ("MASS", "Heavier", "So that a speck does not swallow a planet", Rank.MASS.value),
            ("CLUSTER", "Earlier Cluster", "By the populations' Order", Rank.CLUSTER.value),
            ("SHUFFLE", "Shuffled", "By a number that each draws from the seed", Rank.SHUFFLE.value),
        ],
        update=edited,
    )
    same_cluster: switch("Same Cluster", "Particles claim those of their own cluster", True)
    cross_cluster: switch("Cross Cluster", "Particles claim those of other clusters")
    transfer: switch("Transfer", "One that is claimed from another cluster joins it for good, and is not swallowed")
    dim: share("Dim", "An absorbed particle has its root's colour times this", Space.dim)
    bond_length: length("Bond Length", "A clump's radius is this times the cube root of its number", Space.bond_length)
    bond_stiffness: number("Stiffness", "How quickly a clump draws together, per second", Space.bond_stiffness)
    show_bonds: switch("Show Bonds", "Draw an edge from each claimed particle to its root", **FIXED)
    show_density: switch("Colour by Density", "Particles glow where they are crowded", **FIXED)
    density_radius: length("Within", "Neighbours are counted within this", Space.density_radius, 1e-4)
    density_full: number("Hottest At", "This many neighbours", Space.density_full, 1, step=100, precision=0)
    ticks_a_second: IntProperty(
        name="Ticks a Second",
        description="Raise it if fast particles slip past each other, or orbits decay",
        default=Space.ticks_a_second,
        min=10,
        max=1000,
        update=edited,
        **FIXED,
    )
    use_warm_up: switch("Use Warm-Up", "Start with the bake's warm-up, rather than at the first frame", **FIXED)


class ThrongForce(bpy.types.PropertyGroup):
    kind: EnumProperty(name="Force", description="What it does to particles", items=FORCES, update=edited, **FIXED)
    strength: number(
        "Strength", "Each kind of force gives its unit. At zero the force is off", 1, *LIMITS["strength"], precision=3
    )
    only: pointer(
        "Only",
        "The one population that feels it. If empty, all do",
        bpy.types.Object,
        poll=lambda _, obj: obj.throng_population.system == SYSTEM,
    )
    size: length("Size", "The soft core of a pull, the width of a swirl, or how far a flock sees", Force.size, 1e-4)
    falloff: EnumProperty(
        name="Falloff",
        description="How it weakens with distance",
        items=[
            ("NONE", "None", "As strong everywhere", 0),
            ("LINEAR", "Inverse", "Half as strong at twice the distance", 1),
            ("SQUARE", "Inverse Square", "A quarter as strong at twice the distance, like real gravity", 2),
        ],
        default="SQUARE",
        update=edited,
    )
    inflow: number("Inflow", "The pull toward the axis, as a share of the strength", Force.inflow, -100, 100)
    speed: number("Speed", "How fast the swirls change, or the m/s at which a flock cruises", Force.speed, 0, 1e3)
    separation: number("Separation", "How keen they are to keep apart", Force.separation, 0, 100)
    alignment: number("Alignment", "How keen they are to fly the same way", Force.alignment, 0, 100)
    cohesion: number("Cohesion", "How keen they are to keep together", Force.cohesion, 0, 100)
    others: number("Chase", "Toward other clusters, or away from them if negative", Force.others, -100, 100)
    bodies: whole("Bodies", "How many of the heaviest pull", Force.bodies, 1, MAX_BODIES)
    source: _source()
    weights: _weights()


class ThrongCollider(bpy.types.PropertyGroup):
    enabled: switch("Collider", "Particles bounce off both sides of its faces", **FIXED)
    bounce: share("Bounce", "The share of its speed into the surface that a particle leaves with", Collider.bounce)
    friction: number("Friction", "How strongly a particle that touches it is slowed", Collider.friction, 0, 10)


CLASSES = (ThrongParticles, ThrongParticleSpace, ThrongForce, ThrongCollider)


def register() -> None:
    bpy.types.Object.throng_particles = PointerProperty(type=ThrongParticles)
    bpy.types.Object.throng_force = PointerProperty(type=ThrongForce)
    bpy.types.Object.throng_collider = PointerProperty(type=ThrongCollider)
    bpy.types.Scene.throng_particles = PointerProperty(type=ThrongParticleSpace)


def unregister() -> None:
    del bpy.types.Object.throng_particles, bpy.types.Object.throng_force, bpy.types.Object.throng_collider
    del bpy.types.Scene.throng_particles
