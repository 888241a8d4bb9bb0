import re

import numpy as np
import pytest

from throng.engine.compute.claim import unclaimed
from throng.engine.compute.devices import installed, open_device, trials
from throng.engine.compute.layout import Struct
from throng.engine.compute.rota import LAUNCHES, SEAT, Rota
from throng.engine.compute.scan import Scan
from throng.engine.compute.sort import Sort
from throng.engine.errors import ThrongError
from throng.engine.resources import KERNELS

SIZES = [0, 1, 2, 128, 129, 16385, *np.random.default_rng(1).integers(3, 70_000, 4).tolist()]

PROBES = """
kernel void maths(uint count, global const float *a, global const float *b, global float4 *out) {
    uint i = get_global_id(0);
    if (i < count) out[i] = (float4)(exact_sin(a[i]), exact_cos(a[i]), exact_exp(b[i]), exact_atan2(a[i], b[i]));
}
kernel void cube_roots(uint count, global float *values) {
    uint i = get_global_id(0);
    if (i < count) values[i] = exact_cbrt(values[i]);
}
kernel void sum(uint count, global const ulong *amounts, global ulong *total) {
    uint i = get_global_id(0);
    if (i < count) add_wide(total, amounts[i]);
}
kernel void bits(uint count, uint low, uint high, global uint4 *counters) {
    uint i = get_global_id(0);
    if (i < count) counters[i] = philox(counters[i], (uint2)(low, high));
}
kernel void uniform(uint count, uint seed, global float4 *out) {
    uint i = get_global_id(0);
    if (i < count) out[i] = random4(seed, 3, i, 7);
}
kernel void want(uint count, global const uint *resources, global const uint *priorities, global uint *claims) {
    uint i = get_global_id(0);
    if (i < count) claim(claims, resources[i], priorities[i], i);
}
kernel void take(uint count, global uint *claims, global int *winners) {
    uint i = get_global_id(0);
    if (i < count) winners[i] = take_winner(claims, i);
}
"""


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernels") / "probes.cl"
    path.write_text(PROBES)
    return lambda device: device.program(
        "common/maths.cl", "common/random.cl", "common/claim.cl", "common/wide.cl", path
    )


def philox(counters, key):
    x, y, z, w = counters.T.astype(np.uint64)
    mask, shift = np.uint64(0xFFFFFFFF), np.uint64(32)
    for step in range(10):
        low, high = (
            np.uint64((k + step * bump) % 2**32) for k, bump in zip(key, (0x9E3779B9, 0xBB67AE85), strict=True)
        )
        a, b = x * np.uint64(0xD2511F53), z * np.uint64(0xCD9E8D57)
        x, y, z, w = (b >> shift) ^ y ^ low, b & mask, (a >> shift) ^ w ^ high, a & mask
    return np.column_stack([x, y, z, w]).astype(np.uint32)


@pytest.mark.parametrize("size", SIZES)
def test_scan(any_device, size):
    words = np.random.default_rng(size).integers(0, 2**32, size, np.uint32)
    buffer, scan = any_device.upload(words), Scan(any_device, size)
    scan(buffer)
    assert np.array_equal(any_device.download(buffer, np.uint32, size), np.cumsum(words, dtype=np.uint32) - words)
    assert any_device.download(scan.total, np.uint32, 1)[0] == words.sum(dtype=np.uint32)


@pytest.mark.parametrize("bits", [3, 12, 32])
@pytest.mark.parametrize("size", SIZES)
def test_sort_is_stable(any_device, size, bits):
    keys = np.random.default_rng(size).integers(0, 2**bits, size, np.uint32)
    buffers = any_device.upload(keys), any_device.upload(np.arange(size, dtype=np.uint32))
    Sort(any_device, size, bits)(*buffers)
    order = np.argsort(keys, kind="stable")
    assert np.array_equal(any_device.download(buffers[0], np.uint32, size), keys[order])
    assert np.array_equal(any_device.download(buffers[1], np.uint32, size), order)


@pytest.mark.parametrize("size", SIZES)
def test_random_bits_are_philox(any_device, probes, size):
    counters = np.random.default_rng(size).integers(0, 2**32, (size, 4), np.uint32)
    buffer = any_device.upload(counters)
    probes(any_device)["bits"](size, 123, 2**32 - 1, buffer)
    got = any_device.download(buffer, np.uint32, 4 * size).reshape(-1, 4)
    assert np.array_equal(got, philox(counters, (123, 2**32 - 1)))


def test_the_reference_gives_the_published_philox_answer():
    assert philox(np.zeros((1, 4)), (0, 0)).tolist() == [[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]]


def test_random_numbers_are_uniform(any_device, probes):
    buffer = any_device.empty(16 * 50_000)
    probes(any_device)["uniform"](50_000, 9, buffer)
    draws = any_device.download(buffer, np.float32, 200_000)
    assert 0 <= draws.min() < draws.max() < 1
    assert np.histogram(draws, 10, (0, 1))[0] == pytest.approx(20_000, rel=0.03)


@pytest.mark.parametrize("size", SIZES)
def test_claims_go_to_the_lowest_priority_then_slot(any_device, probes, size):
    rng, count = np.random.default_rng(size), size // 3 + 2
    resources, priorities = (
        rng.integers(0, count, size, np.uint32),
        rng.choice([0, 1, 255, 999], size).astype(np.uint32),
    )
    claims, winners = unclaimed(any_device, count), any_device.empty(4 * count)
    probes(any_device)["want"](size, any_device.upload(resources), any_device.upload(priorities), claims)
    expected = np.full(count, -1)
    for slot in np.argsort(np.minimum(priorities, 255), kind="stable")[::-1]:
        expected[resources[slot]] = slot
    for wanted in (expected, np.full(count, -1)):
        probes(any_device)["take"](count, claims, winners)
        assert np.array_equal(any_device.download(winners, np.int32, count), wanted)


def evaluate(device, probes, a, b):
    out = device.empty(16 * len(a))
    probes(device)["maths"](len(a), device.upload(a), device.upload(b), out)
    return device.download(out, np.float32, 4 * len(a)).reshape(-1, 4).T


@pytest.mark.parametrize("size", SIZES)
def test_maths_is_accurate_and_alike_on_every_device(device, any_device, probes, size):
    rng = np.random.default_rng(size)
    a = (rng.uniform(-1, 1, size) * 10 ** rng.uniform(-3, 4, size)).astype(np.float32)
    b = rng.uniform(-87, 88, size).astype(np.float32)
    sin, cos, exp, atan2 = got = evaluate(any_device, probes, a, b)
    assert got.tobytes() == evaluate(device, probes, a, b).tobytes()
    a, b = a.astype(float), b.astype(float)
    np.testing.assert_allclose([sin, cos], [np.sin(a), np.cos(a)], rtol=0, atol=2e-7)
    np.testing.assert_allclose(exp, np.exp(b), rtol=3e-7)
    np.testing.assert_allclose(atan2, np.arctan2(a, b), rtol=0, atol=5e-7)


def test_cube_roots(any_device, probes):
    values = np.append(10 ** np.random.default_rng(0).uniform(-30, 30, 9999), 0).astype(np.float32)
    probes(any_device)["cube_roots"](len(values), buffer := any_device.upload(values))
    np.testing.assert_allclose(
        any_device.download(buffer, np.float32, len(values)), np.cbrt(values.astype(float)), 2e-7
    )


def test_wide_sums_carry(any_device, probes):
    amounts = np.random.default_rng(0).integers(-(2**40), 2**40, 50_000)
    probes(any_device)["sum"](len(amounts), any_device.upload(amounts), total := any_device.zeros(8))
    assert any_device.download(total, np.int64, 1) == amounts.sum()


def test_maths_at_the_edges(any_device, probes):
    a, b = np.array([[0, 0, 0, 1, -1], [0, -200, 200, 0, 0]], np.float32)
    *_, exp, atan2 = evaluate(any_device, probes, a, b)
    assert exp.tolist() == [1, 0, np.inf, 1, 1]
    assert atan2 == pytest.approx([0, np.pi, 0, np.pi / 2, -np.pi / 2])


def test_a_struct_has_one_layout_on_both_sides(any_device, tmp_path):
    inner = Struct("Inner", a="int", b="float")
    outer = Struct("Outer", n="uint", items=(inner, 3))
    (tmp_path / "k.cl").write_text("kernel void k(uint n, global Outer *o) { o[1].items[2].b = sizeof(Outer) * HALF; }")
    buffer = any_device.upload(outer.zeros(2))
    any_device.program(tmp_path / "k.cl", structs=[inner, outer], constants={"HALF": 0.5})["k"](1, buffer)
    assert any_device.download(buffer, outer.dtype, 2)[1]["items"][2]["b"] == outer.dtype.itemsize / 2


def test_programs_are_built_once(device):
    assert device.program("common/trial.cl") is device.program("common/trial.cl")


def test_a_build_failure_shows_the_log(any_device, tmp_path):
    (tmp_path / "broken.cl").write_text("kernel void k(uint n) {\n  no_such_name = 1;\n}")
    with pytest.raises(ThrongError, match=r"(?s)could not build broken\.cl.*broken\.cl:2.*no_such_name"):
        any_device.program(tmp_path / "broken.cl")


def test_the_default_is_the_fastest_that_works():
    found = trials()
    assert {trial.name for trial in found} == set(installed())
    assert all(trial.works and trial.exact for trial in found)
    candidates = [trial for trial in found if not trial.name.startswith("llvmpipe")] or found
    assert open_device().name == max(candidates, key=lambda trial: trial.speed).name


def test_a_rota_gives_out_each_chunk_once_in_every_launch(any_device, tmp_path):
    (source := tmp_path / "count.cl").write_text(
        "kernel void take(uint count, ROTA_PARAMETERS, global uint *taken) {"
        "    atomic_inc(taken + (ON_CPU ? take_chunk(ROTA_ARGUMENTS) : min((uint)get_global_id(0), count))); }"
    )
    rota = Rota(any_device)
    take = any_device.program("common/rota.cl", source, structs=[SEAT], constants=rota.constants)["take"]
    taken = any_device.zeros(4 * rota.chunks + 4)
    for _ in range(launches := LAUNCHES + 50):
        rota.run(take, rota.chunks, taken)
    assert set(any_device.download(taken, np.uint32, rota.chunks)) == {launches}


def test_an_unknown_device_is_refused_with_the_choices(device):
    with pytest.raises(ThrongError, match='no device "Abacus"') as caught:
        open_device("Abacus")
    assert device.name in str(caught.value)


def test_a_buffer_beyond_the_device_is_refused(device):
    with pytest.raises(ThrongError, match="needs a buffer of"):
        device.empty(1 << 50)


def test_no_kernel_has_a_variadic_macro():
    """CPU runtimes take them, and NVIDIA's refuses the whole program."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in KERNELS.rglob("*.cl")}
    assert len(sources) > 50
    assert [name for name, text in sources.items() if re.search(r"#define \w+\([^)]*\.\.\.\)", text)] == []
