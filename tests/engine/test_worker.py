import pytest

from machine import hang
from support import crossroads, digest, frames_in, simulate, world
from throng.engine.cache.folders import new_bake_folder
from throng.engine.client import Worker
from throng.engine.errors import ThrongError

SHORT = world(crossroads(), 8, seconds=2)
ENDLESS = world(crossroads(), 8, seconds=30_000, fps=0.5)


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.close()


def under_way(worker, folder, device):
    job = worker.bake(ENDLESS, folder, device.name)
    while not job.progress:
        assert not job.poll()
    return job


def test_it_stays_warm_through_success_failure_and_cancelling(worker, device, tmp_path):
    good, bad, stopped, again = (new_bake_folder(tmp_path) for _ in range(4))
    worker.bake(SHORT, good, device.name).wait()
    process = worker.process
    with pytest.raises(ThrongError, match="hold at most"):
        worker.bake(world(crossroads(), 9999), bad, device.name).wait()
    under_way(worker, stopped, device).cancel()
    worker.bake(SHORT, again, device.name).wait()
    assert worker.process is process
    assert set(good.parent.iterdir()) == {good, again}
    assert digest(frames_in(again / "traffic-1")) == digest(simulate(device, SHORT))


def test_a_death_is_reported_and_the_next_bake_works(worker, device, tmp_path):
    job = under_way(worker, new_bake_folder(tmp_path), device)
    worker.process.kill()
    with pytest.raises(ThrongError, match="worker process died"):
        job.wait()
    worker.bake(SHORT, folder := new_bake_folder(tmp_path), device.name).wait()
    assert (folder / "manifest.json").exists()


def test_cancelling_ends_a_worker_that_hangs(worker, device, tmp_path):
    job = under_way(worker, new_bake_folder(tmp_path), device)
    hang(worker.process.pid)
    job.cancel()
    assert worker.process.poll() is not None


def test_it_ends_with_its_parent_and_tidies_up(worker, device, tmp_path):
    under_way(worker, folder := new_bake_folder(tmp_path), device)
    worker.process.communicate(timeout=60)  # Closes its input, as the parent's end would.
    assert not folder.exists()
    worker.process.stdin = None


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "throng_bakes").write_text("a file in the way")
    with pytest.raises(ThrongError, match="throng_bakes can't be written"):
        new_bake_folder(tmp_path)
