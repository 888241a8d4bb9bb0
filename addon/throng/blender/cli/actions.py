"""What each command does. Each returns the text to print; its docstring is its help."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from ...engine.checkup import remark
from ...engine.comparing.settings import STEPS, Comparison
from ...engine.comparing.words import ONE_SEED, as_text
from ...engine.errors import ThrongError
from ...engine.presets import read_preset
from .. import staging, watch
from ..comparing.designs import page_name, read_design, write_blank_counts
from ..delivery import check_deliverable
from ..directing.misses import missed_marks
from ..freshness.provenance import provenance_of
from ..freshness.review import Verdict
from ..maps.camera import frame_busiest_place
from ..maps.importing import import_map, import_parcels, import_signals
from ..outputs import check_output
from ..playback.modifier import frames_folder
from ..populations import add_population
from ..presets import build_preset
from ..roads.streets import read_streets
from ..roads.surface import compile_network, update_surface
from ..scene import set_length
from ..systems import baked_populations, shown_populations
from ..traffic.starting import TOWN_LANE
from ..worker import WORKER
from .baking import Options, bake_file
from .files import check_blend_output, empty_scene, open_scene, save
from .progress import progress_bar
from .rendering import render_film, render_still

_IMPORT_SECONDS = 10


def devices(as_json: bool) -> str:
    """List the OpenCL devices, fastest first, each tried with a real kernel."""
    found = WORKER.devices().wait()
    return json.dumps(found) if as_json else "\n".join(f"{device['name']}: {remark(device)}" for device in found)


def new(preset: str, out: Path, force: bool) -> str:
    """Build a preset scene."""
    chosen = read_preset(preset)
    check_blend_output(out, force)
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
    force: bool,
) -> str:
    """Make a scene from an OpenStreetMap file, ready to bake and render."""
    check_blend_output(out, force)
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
        check_blend_output(out, force)  # It may have appeared meanwhile.
        save(out)
        bar.update()
    summary = f"Wrote {out}: {len(network.lanes):,} lanes, {len(network.junctions):,} junctions, {vehicles:,} vehicles"
    return "\n".join([*report, summary])


def bake(file: Path, as_json: bool, **options: Any) -> str:
    """Bake a scene, and save it."""
    scene, job, was_edited = bake_file(file, Options(**options))
    watch.check_whole(scene)
    if was_edited:
        state = "out of date" if watch.verdict(scene, with_range=False) is Verdict.CHANGED else "current"
        _tell(f"{file.name} was saved while it baked, and keeps both the edits and the bake. What it plays is {state}.")
    for problem in watch.status(scene).problems:
        _tell(problem.text)
    if not as_json:
        return f"Baked {job.world.frame_count} frames to {job.folder}"
    populations = [
        {
            "name": obj.name,
            "system": obj.throng_population.system,
            "folder": str(frames_folder(obj)),
            "fps": provenance_of(obj.throng_population).fps,
        }
        for obj in baked_populations(scene)
    ]
    return json.dumps({"populations": populations})


def render(
    file: Path,
    out: Path,
    frame: int | None,
    samples: int | None,
    percent: int | None,
    allow_stale: bool,
    allow_scripts: bool,
) -> str:
    """Render a still (.png) or the animation (.mp4)."""
    scene = open_scene(file, allow_scripts)
    is_film = out.suffix.lower() == ".mp4"
    if is_film and frame is not None:
        raise ThrongError("--frame is for a still, so name a .png or leave it out.")
    if scene.camera is None:
        raise ThrongError(f"The scene in {file} has no camera.")
    for population in shown_populations(scene):
        if not population.throng_population.folder:
            raise ThrongError(f'"{population.name}" is not baked, so run `throng bake` on its scene first.')
    check_output(out, ".png", ".mp4")
    frame = scene.frame_current if frame is None else frame
    frames = range(scene.frame_start, scene.frame_end + 1, scene.frame_step) if is_film else [frame]
    check_deliverable(scene, shown_populations(scene), frames, allow_stale, "give --allow-stale to render it as it is")
    for line in missed_marks(scene):
        _tell(line)
    if samples:
        scene.cycles.samples = samples
    scene.render.resolution_percentage = percent or scene.render.resolution_percentage
    if is_film:
        render_film(scene, out)
    else:
        render_still(scene, out, frame)
    return f"Wrote {out}"


def _tell(text: str) -> None:
    print(f"throng: {text}", file=sys.stderr, flush=True)


def compare(
    a: Path,
    b: Path,
    seeds: int,
    seconds: float,
    counts: Path | None,
    page: Path | None,
    device: str,
    as_json: bool,
    allow_scripts: bool,
) -> str:
    """Run two designs on the same seeds, and write a page that says which is better."""
    names = [str(Path(own.parent.name, own.stem)) if a.stem == b.stem and a != b else own.stem for own in (a, b)]
    first, second = (
        read_design(open_scene(file, allow_scripts), name, round(seconds))
        for file, name in zip((a, b), names, strict=True)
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
        _tell(ONE_SEED)
    return json.dumps(job.result) if as_json else as_text(job.result)


def counts(file: Path, out: Path) -> str:
    """Write a CSV file that names a scene's turns, to fill in with counts for `compare`."""
    return write_blank_counts(open_scene(file), out)
