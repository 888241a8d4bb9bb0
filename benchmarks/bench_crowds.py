"""Person updates a second in Throng and in JuPedSim: 10,000 people cross a hall with columns, at the same tick."""

import argparse
import json
import time
from fractions import Fraction

import jupedsim
import numpy as np
import shapely

from throng.engine.compute.device import Device
from throng.engine.compute.devices import open_device
from throng.engine.crowds.settings import GOAL, OBSTACLE, RADIUS, SOURCE, STROLLING, WALKABLE, Place, Settings
from throng.engine.schedule import Schedule
from throng.engine.streets import Streets
from throng.engine.world import Population, World

PEOPLE, TICK, WARM_UP, SECONDS = 10_000, 0.05, 2, 10
HALL, START, EXIT = shapely.box(0, 0, 160, 100), shapely.box(1, 1, 101, 99), shapely.box(158, 0, 160, 100)
COLUMNS = [shapely.box(x, y, x + 2, y + 2) for x in range(20, 150, 30) for y in range(19, 90, 20)]


def _place(role: str, *boxes: shapely.Polygon) -> Place:
    corners = [shapely.get_coordinates(box)[[0, 1, 2, 0, 2, 3]] for box in boxes]
    return Place(role, role, np.pad(np.vstack(corners), ((0, 0), (0, 1))).ravel().tolist())


def time_throng(device: Device) -> tuple[float, float, np.ndarray]:
    """Updates a second, the mean speed, and where people started."""
    places = _place(WALKABLE, HALL), _place(OBSTACLE, *COLUMNS), _place(SOURCE, START), _place(GOAL, EXIT)
    settings = Settings(PEOPLE, True, places, variety=0, tick=TICK)
    schedule = Schedule(device, World(Streets(), (Population("People", "crowds", settings.as_dict()),), 1, 1))
    (crowd,) = schedule.simulations
    buffer = device.empty(PEOPLE * crowd.row.dtype.itemsize)

    def places_at(seconds: int) -> np.ndarray:
        crowd.sample(schedule.advance(Fraction(seconds))[0], buffer)
        rows = device.download(buffer, crowd.row.dtype, PEOPLE)
        return np.column_stack([rows["x"], rows["y"]])

    starts, before, began = places_at(0), places_at(WARM_UP), time.perf_counter()
    after = places_at(WARM_UP + SECONDS)
    return PEOPLE * SECONDS / TICK / (time.perf_counter() - began), _speed(before, after), starts


def time_jupedsim(starts: np.ndarray) -> tuple[float, float]:
    hall = HALL - shapely.union_all(COLUMNS)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=hall, dt=TICK)
    stage = simulation.add_exit_stage(EXIT)
    common = {"journey_id": simulation.add_journey(jupedsim.JourneyDescription([stage])), "stage_id": stage}
    common |= {"radius": RADIUS, "desired_speed": Settings.speed, "time_gap": STROLLING}
    for x, y in starts.tolist():
        simulation.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(position=(x, y), **common))
    simulation.iterate(round(WARM_UP / TICK))
    before, began = np.array([agent.position for agent in simulation.agents()]), time.perf_counter()
    simulation.iterate(round(SECONDS / TICK))
    rate = PEOPLE * SECONDS / TICK / (time.perf_counter() - began)
    return rate, _speed(before, np.array([agent.position for agent in simulation.agents()]))


def _speed(before: np.ndarray, after: np.ndarray) -> float:
    return float(np.linalg.norm(after - before, axis=1).mean()) / SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    device = open_device(parser.parse_args().device)
    ours, our_speed, starts = time_throng(device)
    print(f"Throng on {device.name}: {ours:,.0f} updates/s at {our_speed:.2f} m/s", flush=True)
    theirs, their_speed = time_jupedsim(starts)
    print(f"JuPedSim, one thread: {theirs:,.0f} updates/s at {their_speed:.2f} m/s")
    figures = {"ratio": ours / theirs, "throng_updates_per_s": ours, "jupedsim_updates_per_s": theirs}
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
