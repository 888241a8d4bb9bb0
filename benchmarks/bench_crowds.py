"""Person updates a second in Throng and in JuPedSim: 10,000 people cross a hall with columns, at the same tick.

The work is not equal. JuPedSim looks 3 m round each person, and finds routes while it is timed. Throng looks 1.6 m
round, and makes its distance field before the clock starts.
"""

import argparse
import time
from fractions import Fraction

import jupedsim
import numpy as np
import shapely

from hall import TICK, Hall
from throng.engine.compute.device import Device
from throng.engine.compute.devices import open_device
from throng.engine.crowds.settings import RADIUS, STROLLING, Settings
from throng.engine.schedule import Schedule
from timing import RUNS, report

HALL, WARM_UP, SECONDS = Hall(), 2, 4


def time_throng(device: Device) -> tuple[float, float, np.ndarray]:
    """Updates a second, the mean speed, and where people started."""
    (crowd,) = (schedule := Schedule(device, HALL.world())).simulations
    buffer = device.empty(HALL.people * crowd.row.dtype.itemsize)

    def places_at(seconds: int) -> np.ndarray:
        crowd.sample(schedule.advance(Fraction(seconds))[0], buffer)
        rows = device.download(buffer, crowd.row.dtype, HALL.people)
        return np.column_stack([rows["x"], rows["y"]])

    starts, before, began = places_at(0), places_at(WARM_UP), time.perf_counter()
    after = places_at(WARM_UP + SECONDS)
    return HALL.people * SECONDS / TICK / (time.perf_counter() - began), _speed(before, after), starts


def time_jupedsim(starts: np.ndarray) -> tuple[float, float]:
    hall = HALL.floor - shapely.union_all(HALL.columns)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=hall, dt=TICK)
    stage = simulation.add_exit_stage(HALL.exit)
    common = {"journey_id": simulation.add_journey(jupedsim.JourneyDescription([stage])), "stage_id": stage}
    common |= {"radius": RADIUS, "desired_speed": Settings.speed, "time_gap": STROLLING}
    for x, y in starts.tolist():
        simulation.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(position=(x, y), **common))
    simulation.iterate(round(WARM_UP / TICK))
    before, began = np.array([agent.position for agent in simulation.agents()]), time.perf_counter()
    simulation.iterate(round(SECONDS / TICK))
    rate = HALL.people * SECONDS / TICK / (time.perf_counter() - began)
    return rate, _speed(before, np.array([agent.position for agent in simulation.agents()]))


def _speed(before: np.ndarray, after: np.ndarray) -> float:
    return float(np.linalg.norm(after - before, axis=1).mean()) / SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    device, runs = open_device(parser.parse_args().device), []
    print(f"Throng is on {device.name}, and JuPedSim on one thread")
    for _ in range(RUNS):
        ours, our_speed, starts = time_throng(device)
        theirs, their_speed = time_jupedsim(starts)
        rates = {"ratio": ours / theirs, "throng_updates_per_s": ours, "jupedsim_updates_per_s": theirs}
        runs.append(rates | {"throng_m_per_s": our_speed, "jupedsim_m_per_s": their_speed})
    report(runs)


if __name__ == "__main__":
    main()
