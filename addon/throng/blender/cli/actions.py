"""What each command does. Each returns the text to print; its docstring is its help."""

import json
import sys
import time
from pathlib import Path

import bpy

from ...engine.cache.manifest import verify
from ...engine.checkup import remark
from ...engine.comparing.settings import STEPS, Comparison
from ...engine.comparing.words import ONE_SEED, as_text
from ...engine.errors import ThrongError
from ...engine.presets import read_preset
from .. import staging
from ..baking import Bake
from ..comparing.designs import page_name, read_design, write_blank_counts
from ..damage import played_bakes
from ..directing.misses import missed_marks
from ..maps.camera import frame_busiest_place
from ..maps.importing import import_map, import_parcels, import_signals
from ..outputs import check_output
from ..playback.modifier import frames_folder
from ..populations import add_population
from ..presets import build_preset
from ..roads.streets import read_streets
from ..roads.surface import compile_network, update_surface
from ..scene import set_length
from ..systems import populations_of, shown_populations
from ..traffic.starting import TOWN_LANE
from ..worker import WORKER
from .files import check_blend_output, check_savable, empty_scene, open_scene, save
from .progress import progress_bar
from .rendering import render_film, render_still

_IMPORT_SECONDS = 10


def devices(as_json: bool) -> str:
    """List the OpenCL devices, fastest first, each tried with a real kernel."""
    found = WORKER.devices().wait()
    return json.dumps(found) if as_json else "\n".join(f"{device['name']}: {remark(device)}" for device in found)


def new(preset: str, out: Path) -> str:
    """Build a preset scene."""
    chosen = read_preset(preset)
    check_blend_output(out)
    build_preset(empty_scene(), chosen)
    save(out)
    return f"Wrote {out}"


def import_(
    source: Path,
    out: Path,
    vehicles: int | None,
    people: int | None,
    drive_side: str,
    elevation: Path | None,
    parcels: Path | None,
    signals: Path | None,
    crop: list[float] | None,
) -> str:
    """Make a scene from an OpenStreetMap file, ready to bake and render."""
    check_blend_output(out)
    scene = empty_scene()
    with progress_bar("Importing", 3, "step") as bar:
        report = import_map(scene, source, drive_side, elevation, crop)
        report += import_parcels(scene, parcels) if parcels else []
        report += import_signals(scene, signals) if signals else []
        bar.update()
        streets = read_streets(scene)
        network = compile_network(streets)
        from ...engine.traffic.placement import check_room

        if vehicles is None:
            vehicles = round(sum(lane.length for lane in network.lanes) / TOWN_LANE)
        check_room(vehicles, network)
        subject = frame_busiest_place(scene, network)
        add_population(scene, "traffic").throng_traffic.count = vehicles
        if people:
            crowd = add_population(scene, "crowds").throng_crowds
            crowd.count, crowd.centre = people, subject[:2]
        scene.throng.warm_up = 0  # So that the first frame has exactly that many.
        staging.set_up_render(scene)
        set_length(scene, _IMPORT_SECONDS)
        if not elevation:
            staging.add_ground(scene)
        staging.add_daylight(scene)
        bar.update()
        update_surface(scene, streets)
        save(out)
        bar.update()
    summary = f"Wrote {out}: {len(network.lanes):,} lanes, {len(network.junctions):,} junctions, {vehicles:,} vehicles"
    return "\n".join([*report, summary])


def bake(file: Path, seconds: float | None, fps: float | None, seed: int | None, device: str, as_json: bool) -> str:
    """Bake a scene, and save it."""
    scene = open_scene(file)
    check_savable()
    check_output(file, file.suffix.lower())
    if seconds is not None:
        set_length(scene, seconds)
    if seed is not None:
        scene.throng.seed = seed
    job = Bake(scene, device, seconds, fps)
    try:
        with progress_bar("Baking", job.world.frame_count, "frame") as bar:
            while not job.poll():
                bar.update(job.frames_done - bar.n)
                time.sleep(0.02)
            bar.update(bar.total - bar.n)
    finally:
        job.cancel()
    save(file)
    _tell_of_missed_marks(scene)
    populations = [
        {
            "name": obj.name,
            "system": obj.throng_population.system,
            "folder": str(frames_folder(obj)),
            "fps": job.world.fps,
        }
        for obj in populations_of(scene)
    ]
    return (
        json.dumps({"populations": populations}) if as_json else f"Baked {job.world.frame_count} frames to {job.folder}"
    )


def render(file: Path, out: Path, frame: int | None, samples: int | None, percent: int | None) -> str:
    """Render a still (.png) or the animation (.mp4)."""
    scene = open_scene(file)
    is_film = out.suffix.lower() == ".mp4"
    if is_film and frame is not None:
        raise ThrongError("--frame is for a still, so name a .png or leave it out.")
    if scene.camera is None:
        raise ThrongError(f"The scene in {file} has no camera.")
    for population in shown_populations(scene):
        if not population.throng_population.folder:
            raise ThrongError(f'"{population.name}" is not baked, so run `throng bake` on its scene first.')
    for folder in played_bakes(scene):
        verify(folder)
    check_output(out, ".png", ".mp4")
    _tell_of_missed_marks(scene)
    if samples:
        scene.cycles.samples = samples
    scene.render.resolution_percentage = percent or scene.render.resolution_percentage
    if is_film:
        render_film(scene, out)
    else:
        render_still(scene, out, scene.frame_current if frame is None else frame)
    return f"Wrote {out}"


def _tell_of_missed_marks(scene: bpy.types.Scene) -> None:
    for line in missed_marks(scene):
        print(f"throng: {line}", file=sys.stderr, flush=True)


def compare(
    a: Path, b: Path, seeds: int, seconds: float, counts: Path | None, page: Path | None, device: str, as_json: bool
) -> str:
    """Run two designs on the same seeds, and write a page that says which is better."""
    names = [str(Path(own.parent.name, own.stem)) if a.stem == b.stem and a != b else own.stem for own in (a, b)]
    first, second = (
        read_design(open_scene(file), name, round(seconds)) for file, name in zip((a, b), names, strict=True)
    )
    check_output(page := (page or a.with_name(page_name(*names))).absolute(), ".html", ".htm")
    counted = str(counts.absolute()) if counts else ""
    job = WORKER.compare(Comparison(first, second, str(page), seeds, round(seconds), counted), device)
    try:
        with progress_bar("Comparing", STEPS, "step") as bar:
            while not job.poll():
                bar.update(job.progress - bar.n)
                time.sleep(0.05)
            bar.update(bar.total - bar.n)
    finally:
        if not job.done:
            job.cancel()
    if as_json and seeds < 2:
        print(f"throng: {ONE_SEED}", file=sys.stderr)
    return json.dumps(job.result) if as_json else as_text(job.result)


def counts(file: Path, out: Path) -> str:
    """Write a CSV file that names a scene's turns, to fill in with counts for `compare`."""
    return write_blank_counts(open_scene(file), out)
