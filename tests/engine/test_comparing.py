import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from support import crossroads, frames_in, road, trails, with_people, world
from throng.engine.bake import bake
from throng.engine.comparing.compare import compare, plans_for
from throng.engine.comparing.count_table import MAX_BYTES
from throng.engine.comparing.counts import geh, read_counts, write_blank
from throng.engine.comparing.intervals import margin, student_t
from throng.engine.comparing.running import run
from throng.engine.comparing.settings import MEASURES, Comparison, Design
from throng.engine.comparing.turns import Name, find_sites, named_like, named_turns
from throng.engine.comparing.words import as_text
from throng.engine.errors import ThrongError
from throng.engine.presets import read_preset
from throng.engine.roads.network import compiled
from throng.engine.streets import JunctionRule, Streets, TurnRule

MARKUP = '</style><script>alert("x")</script><img src=x> & Co'


def junction(control, flow=250.0, people=0, name="High Street", reach=90, **rule):
    roads = (replace(own, name=named) for own, named in zip(crossroads(reach), (name, "Mill Road"), strict=True))
    scene = world(Streets(tuple(roads), rules=(JunctionRule("x y 1", control, **rule),)), 0, flow=flow, warm_up=30)
    return with_people(scene, people, reach=45.0) if people else scene


def compared(device, folder, a, b, seeds=4, seconds=240, **more):
    chosen = Comparison(Design("A", a), Design("B", b), str(folder / "page.html"), seeds, seconds, **more)
    return json.loads(json.dumps(compare(device, chosen), allow_nan=False))


def plan_of(scene, seconds):
    return plans_for(Comparison(Design("A", scene), Design("B", scene), "", 1, seconds))[0]


def names_in(scene):
    return list(named_turns(find_sites(compiled(scene.streets))).values())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= set(attrs)

    def handle_data(self, data):
        self.texts.append(data)


def test_intervals_are_students():
    assert [round(student_t(own), 3) for own in (1, 2, 9, 19, 999)] == [12.706, 4.303, 2.262, 2.093, 1.962]
    samples = np.random.default_rng(0).normal(size=(5, 20_000))
    assert (np.abs(samples.mean(axis=0)) < margin(samples)).mean() == pytest.approx(0.95, abs=0.005)


def test_a_design_is_the_same_as_itself(device, tmp_path):
    scene = junction("signals", people=8)
    result = compared(device, tmp_path, scene, scene, seeds=2, seconds=120)
    assert result["a"] | {"name": "B"} == result["b"]
    assert min(result["a"][key] for key in ("delay_s", "throughput_per_h", "longest_queue", "people_wait_s")) > 0
    assert {(own["mean"], own["verdict"]) for own in result["difference"].values()} == {(0, "same")}
    assert result["verdict"] == "There is no difference between A and B."
    assert [path.name for path in tmp_path.iterdir()] == ["page.html"]


@pytest.mark.long
def test_doubling_demand_shows_more_delay(device, tmp_path):
    result = compared(device, tmp_path, junction("signals"), junction("signals", 500.0))
    assert result["difference"]["delay_s"]["interval"][0] > 0
    assert result["difference"]["delay_s"]["verdict"] == "worse"
    assert "Demand differs" in result["warnings"][0]
    assert (result["a"]["people_wait_s"], result["difference"]["people_wait_s"]["words"]) == (
        None,
        "Neither has people",
    )
    assert "worse" in {value.split()[-1] for _, value in Page(tmp_path / "page.html").attributes if "mark" in value}


@pytest.mark.long
def test_chance_is_within_the_noise_and_one_seed_cannot_tell(device, tmp_path):
    """With its roads in another order, the same junction gets other arrivals."""
    scene = junction("roundabout")
    designs = scene, replace(scene, streets=replace(scene.streets, roads=scene.streets.roads[::-1]))
    result = compared(device, tmp_path, *designs)
    assert result["difference"]["delay_s"]["mean"] != 0
    assert result["verdict"] == "Every difference between A and B is within the noise."
    result = compared(device, tmp_path, *designs, seeds=1)
    assert (result["a"]["intervals"]["delay_s"], result["difference"]["delay_s"]["verdict"]) == (None, "unknown")
    assert "One seed gives no intervals" in as_text(result)
    assert not re.search(r"\bnan\b", (tmp_path / "page.html").read_text(encoding="utf-8"))


@pytest.mark.long
def test_a_jam_outside_the_map_counts_like_one_on_it(device, tmp_path):
    """B's arms hold a few vehicles each, and A's hold the whole queue."""
    long, short = (junction("signals", 600.0, reach=reach, greens=(4, 4), all_red=15) for reach in (400, 45))
    result = compared(device, tmp_path, *(replace(own, warm_up=0) for own in (long, short)), seeds=2, seconds=300)
    assert result["b"]["unserved"] > 100 > 10 * result["a"]["unserved"]
    for key in ("delay_s", "longest_queue"):
        assert 1 <= result["b"][key] / result["a"][key] < 1.45


@pytest.mark.long
def test_a_roundabout_and_signals_carry_the_same_trips(device, tmp_path):
    """Nobody goes right round just because they can."""
    result = compared(device, tmp_path, junction("signals"), junction("roundabout"), seconds=900)
    assert (result["warnings"], result["a"]["demand_per_h"]) == ([], result["b"]["demand_per_h"])


def test_other_turning_shares_are_warned_of(device, tmp_path):
    designs = junction("signals"), junction("signals", turns=(TurnRule("+x", "+x", share=1.0),))
    (warning,) = compared(device, tmp_path, *designs, seconds=900)["warnings"]
    assert re.search(r"from High Street \(west\) .* go to High Street \(east\) in A, and 100% in B", warning)


def test_seeds_side_by_side_give_the_figures_of_each_alone(device):
    plan = plan_of(junction("signals", people=8), 60)
    together, alone = run(device, plan, [3, 4, 5]), run(device, plan, [4])
    assert {measure.key for measure in MEASURES} < together.keys()
    assert all(together[key][1].tobytes() == alone[key][0].tobytes() for key in together)


@pytest.mark.parametrize("control", ["signals", "roundabout"])
def test_figures_agree_with_a_bakes_frames(device, tmp_path, control):
    scene = replace(junction(control), warm_up=0, seconds=401, fps=1)
    frames = frames_in(tmp_path / bake(device, scene, tmp_path).populations[0].folder)
    plan = plan_of(scene, 400)
    figures = {key: own[0] for key, own in run(device, plan, [0]).items()}
    finished = [own for own in trails(frames) if own["agent"][0] not in frames[-1]["agent"]]
    assert figures["throughput_per_h"] == pytest.approx(len(finished) * 9, abs=9)
    assert figures["trip_time_s"] == pytest.approx(sum(map(len, frames)) / len(trails(frames)), rel=0.05)

    def side(row):
        return ("east", "north", "west", "south")[round(np.arctan2(row["y"], row["x"]) / (np.pi / 2)) % 4]

    trips = [(side(own[0]), side(own[-1])) for own in finished]
    ends = [tuple(re.search(r"\((.*)\)", arm)[1] for arm in name[1:]) for name in plan.turns.values()]
    unfinished = figures["turns"] / 9 - [trips.count(own) for own in ends]
    assert unfinished.min() > -1e-9
    assert unfinished.sum() <= len(frames[-1]) < len(finished) / 4


def test_turns_keep_their_names_in_another_design():
    signals, ring = (find_sites(compiled(junction(*own).streets)) for own in (["signals"], ["roundabout", 1, 0, "New"]))
    before, after = (set(named_turns(own).values()) for own in (signals, named_like(ring, signals)))
    assert Name("High Street / Mill Road", "High Street (west)", "Mill Road (north)") in before
    assert (len(before), {name.source == name.target for name in after - before}, before - after) == (12, {True}, set())
    drawn = list(named_turns(find_sites(compiled(read_preset("roundabout").streets))).values())
    assert (len(set(drawn)), len({name.junction for name in drawn})) == (16, 1)


def test_names_stay_text_on_a_page_with_counts(device, tmp_path):
    a, b = (junction(own, name=MARKUP) for own in ("signals", "roundabout"))
    write_blank(counts := tmp_path / "counts.csv", names_in(a))
    counts.write_bytes(counts.read_bytes().replace(b",,60", b",20,15"))
    result = compare(
        device, Comparison(Design(MARKUP, a), Design("B", b), str(tmp_path / "p.html"), 2, 120, str(counts))
    )
    assert [(own["counted_per_h"], own["b_geh"]) for own in result["counts"]] == [
        (80, geh(80, own["b_per_h"])) for own in result["counts"]
    ]
    assert (len(result["counts"]), round(geh(100, 150), 2), geh(0, 0)) == (12, 4.47, 0)
    page = Page(tmp_path / "p.html")
    assert not page.tags & {"script", "img", "link", "a"}
    assert not {name for name, _ in page.attributes} & {"src", "href"}
    assert {MARKUP, f"{MARKUP} (west)", f"{MARKUP} / Mill Road", "Turning counts", "Change"} <= set(page.texts)
    assert not re.search(r"url\(|@import|https?:", "".join(page.texts))


def test_designs_that_cannot_be_compared_are_named(device, tmp_path):
    good = junction("signals")
    for bad, cause in (
        (replace(with_people(good, 3), populations=with_people(good, 3).populations[:1]), '"B" has no traffic'),
        (world(crossroads(), 0), '"B" has no traffic'),
        (junction("signals", 0.0), 'In "B": No vehicle can enter'),
        (world([], 5), 'In "B": The scene has no roads'),
    ):
        with pytest.raises(ThrongError, match=cause):
            compared(device, tmp_path, good, bad)
    assert not list(tmp_path.iterdir())


def test_a_plain_road_and_a_kept_number_can_be_compared(device, tmp_path):
    result = compared(device, tmp_path, *(world([road((0, 0), (300, 0), kmh=kmh)], 4) for kmh in (60, 30)))
    assert [result["difference"][key]["verdict"] for key in ("trip_time_s", "throughput_per_h")] == ["worse", "worse"]
    assert "demand by number" in result["warnings"][0]


TURNS = [
    Name("=1+1 / Straße", "=1+1 (west)", "Straße (north)"),
    Name("=1+1 / Straße", "=1+1 (west)", "=1+1 (east)"),
    Name("=1+1 / Straße", "Straße (north)", "=1+1 (east)"),
]


def test_a_blank_file_keeps_formulas_as_text_and_is_never_overwritten(tmp_path):
    write_blank(path := tmp_path / "counts.csv", TURNS)
    assert path.read_text(encoding="utf-8").splitlines()[1] == "'=1+1 / Straße,'=1+1 (west),Straße (north),,60"
    with pytest.raises(ThrongError, match="no counts yet"):
        read_counts(path, TURNS)
    path.write_bytes(path.read_bytes().replace(b",,", b",5,"))
    with pytest.raises(ThrongError, match="may hold counts"):
        write_blank(path, TURNS)
    assert read_counts(path, TURNS) == dict.fromkeys(TURNS, 5)


@pytest.mark.parametrize(
    "text",
    [
        "from,to,count\n'=1+1 (west),Straße (north),1200.5\n=1+1 (west),=1+1 (east),0",
        "\ufeffsep=;\r\nSurvey, May;;\r\n;;\r\n FROM ;To;Count (veh/h);\r\n\r\nwest;north;1.200,5;\r\nW;E;0;\r\n;;\r\n",
        'Count,Note,From,To\r"1,200.50",wet,=1+1,STRASSE  (North)\r0,,w,e\r,,n,e\r1200.5,,Total,\r',
        "from\tto\tvehicles\tminutes\nW\tN\t600,25\t30\nW\tE\t0\t\nN\tE\t-\t60\n",
        'from,to,count\nW,N,"1\N{NO-BREAK SPACE}200,5"\nfrom,to,count\nW,E,0.00',
    ],
)
def test_counts_as_spreadsheets_save_them(tmp_path, text):
    (path := tmp_path / "counts.csv").write_bytes(text.encode())
    assert read_counts(path, TURNS) == {TURNS[0]: 1200.5, TURNS[1]: 0}


def test_another_count_tells_thousands_from_decimals(tmp_path):
    (path := tmp_path / "counts.csv").write_text("from;to;count\nW;N;1.234\nW;E;2,5\nN;E;1,125", encoding="utf-8")
    assert list(read_counts(path, TURNS).values()) == [1234, 2.5, 1.125]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"from;to;count\n\nW;N;1.234", 'Line 3 .* "1.234", which may be thousands'),
        (b"from,to,count\nW,N,12,5", "Line 2 .* more cells"),
        (b"from,to,count\nW,N,-3", "a number of 0 or more"),
        (b"from,to,count\nW,N,nan", "a number of 0 or more"),
        (b"from,to,count,minutes\nW,N,3,0", "0 minutes"),
        (b"from,to,count\nW,S,3", "neither design has"),
        (b"from,to,count\nW,,3", 'nothing under "to"'),
        (b"from,to,count\nW,N,3\nwest,north,4", "Line 3 .* again"),
        (b"from,to,count,flow\nW,N,3,4", "two columns"),
        ("from,to,count\nW,Straße,3".encode("cp1252"), "save it as CSV in UTF-8"),
        ("from,to,count\nW,N,3".encode("utf-16"), "must be CSV in UTF-8"),
        (b"", "with the columns"),
        pytest.param(b" " * (MAX_BYTES + 1), "larger than", id="large"),
    ],
)
def test_bad_counts_are_refused_by_line(tmp_path, data, cause):
    (path := tmp_path / "counts.csv").write_bytes(data)
    with pytest.raises(ThrongError, match=cause):
        read_counts(path, TURNS)
