"""However a file of turning counts gives its period, it is read rightly or refused with the cause."""

import random

import pytest

from throng.engine.comparing.counts import read_counts
from throng.engine.comparing.turns import Name
from throng.engine.errors import ThrongError

TURNS = [Name("Cross", "Mill Road (north)", f"High Street ({side})") for side in ("east", "west", "south")]


@pytest.fixture
def flows(tmp_path):
    def read(text):
        path = tmp_path / "counts.csv"
        path.write_text(text, encoding="utf-8")
        return list(read_counts(path, TURNS).values())

    return read


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("count", "400"),
        ("count (all vehicles),date,day,lanes,note", "400,2024-05-01,Tuesday,2,wet"),
        ("count,speed (km/h)", "400,31"),
        ("count (15 min)", "100"),
        ("Count [15-minute]", "100"),
        ("15 min count", "100"),
        ("count_15min", "100"),
        ("count per quarter hour", "100"),
        ("half-hourly volume", "200"),
        ("count (¼ h)", "100"),
        ("veh/15min", "100"),
        ("vehicles per 5 minutes,minutes", "33.3333333,5"),
        ("count (2 h)", "800"),
        ("count (07:00-07:15)", "100"),
        ("veh/day", "9600"),
        ("flow (veh/min)", "6.6666667"),
        ("flow (15 min)", "100"),
        ("vehicles per hour", "400"),
        ("VehiclesPerHour,minutes", "400,15"),
        ("vph,minutes", "400,15"),
        ("flow (veh/h),minutes", "400,15"),
        ("hourly flow,interval", "400,07:00-07:15"),
        ("count,minutes,veh/h", "100,15,400"),
        ("count,mins", "100,15"),
        ("count,Minutes counted", "100,15"),
        ("count,minutes", "100,15 min"),
        ("count,minutes", "800,2 h"),
        ("count,period", "100,15 minutes"),
        ("count,period (min)", "100,15"),
        ("count,duration (s)", "100,900"),
        ("count,duration_s", "100,900"),
        ("count,duration", "100,0:15:00"),
        ("count,hours", "100,0.25"),
        ("count,hours", '100,"0,25"'),
        ("count,interval", "100,07:00-07:15"),
        ("count,interval", "100,7:00 \N{EN DASH} 7:15"),
        ("count,time", "100,0700-0715"),
        ("count,time", "100,11:45 AM to 12:00 PM"),
        ("count,time", "100,4:00-4:15 p.m."),
        ("count,period", "800,11-1 pm"),
        ("count,period", "100,23:45-00:00"),
        ("count,Zeitraum", "100,07:00-07:15"),
        ("count,start,end", "100,07:00,07:15"),
        ("count,Start Time,End Time", "100,7:00:00 AM,7:15:00 AM"),
        ("count,time_from,time_to", "100,2024-05-01T23:50,2024-05-02T00:05"),
        ("count,begin (s),end (s)", "100,900,1800"),
        ("count,period,minutes,delay (s)", "100,AM peak,15,31"),
        ("count,hour,minutes", "100,8,15"),
        ("count,unit", "100,veh/15 min"),
        ("count,unit,minutes", "400,veh/h,15"),
        ("count,unit,minutes", "100,vehicles,15"),
        ("count", "100 veh/15min"),
        ("count", "100 in 15 min"),
        ("count", "100 (15 min)"),
        ("count,minutes", "400 vph,15"),
        ("count,minutes", "400/h,15"),
    ],
)
def test_a_period_in_a_heading_or_a_cell(flows, headings, cells):
    assert flows(f"from,to,{headings}\nN,E,{cells}\nN,W,{cells}") == pytest.approx([400, 400])


@pytest.mark.parametrize(
    ("note", "count"),
    [
        ("15-minute turning counts", 100),
        ("Mill Road,counted for 15 minutes", 100),
        ("Period: 15 min", 100),
        ("Duration (min),15", 100),
        ("Tuesday 1 May 2024 07:00-07:15", 100),
        ("Survey 7-9 am", 800),
        (",,veh/15min", 100),
        (",,15 min", 100),
        ("Flows in veh/h", 400),
        ("AM peak hour", 400),
        ("Half Moon Street, Latin Quarter", 400),
        ("Survey 2023-2024: 200 m from the 50 km/h sign", 400),
        ("Printed 2024-05-01 14:32", 400),
    ],
)
def test_a_period_in_a_title_or_a_footnote(flows, note, count):
    assert flows(f"{note}\n\nfrom,to,count\nN,E,{count}") == [400]
    assert flows(f"from,to,count\nN,E,{count}\n\n{note}") == [400]


@pytest.mark.parametrize(
    "text",
    [
        "from,to,count,minutes\nN,E,100,15\nN,W,100,",
        "from,to,count,minutes\nN,S,,15\nN,E,100\nN,W,100",
        "from,to,count,minutes\nN,E,400,\nN,W,400,60",
        "from,to,count,minutes\nN,E,100,15\nN,W,200,30\nTotal,,300,45",
        "from,to,count,start,end\nN,E,100,07:00,07:15\nN,W,100,,",
        "from,to,count\nN,E,100 veh/15min\nN,W,100",
        "Survey 07:00-09:00\nfrom,to,count,minutes\nN,E,100,15\nN,W,100,15",
        "from,to,count,interval\nN,E,90,07:00-07:15\nN,W,0,\nN,E,110,07:15-07:30\nN,W,200,",
        "from,to,count,interval\nN,E,50,07:00-07:15\nN,E,350,08:00-08:45\nN,W,100,07:00-07:15",
        "from,to,vph,interval\nN,E,100,07:00-07:15\nN,E,500,08:00-08:45\nN,W,400,07:00-07:15",
        "from,to,count (15 min),time\nN,E,90,07:00\nN,E,110,07:15\nN,W,100,07:00",
        "15 min counts\nfrom,to,count,time\nN,E,90,07:00\nN,E,110,07:15\nN,W,100,07:00",
    ],
)
def test_periods_that_rows_share_or_divide(flows, text):
    assert flows(text) == [400, 400]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,count,period\nN,E,100,15", 'column "period" may speak of time'),
        ("from,to,count,period\nN,E,100,AM peak", 'column "period"'),
        ("from,to,count,hour\nN,E,100,8", 'column "hour"'),
        ("from,to,count,time\nN,E,100,07:00", 'column "time"'),
        ("from,to,count,time\nN,E,100,12:45-1:00", 'column "time"'),
        ("from,to,count,time\nN,E,100,07:00-07:14", 'column "time"'),
        ("from,to,count,start,end\nN,E,100,0,900", 'column "start"'),
        ("from,to,count,Dauer\nN,E,100,15", 'column "Dauer"'),
        ("from,to,count,timespan\nN,E,100,15", 'column "timespan"'),
        ("from,to,count,counted for\nN,E,100,15", 'column "counted for"'),
        ("from,to,count (veh/Std),minutes\nN,E,400,15", "period in the heading"),
        ("from,to,count,watch time\nN,E,100,15", 'column "watch time"'),
        ("from,to,count,veh/h\nN,E,100,400", 'column "veh/h"'),
        ("from,to,count,note\nN,E,100,only a quarter of an hour", 'column "note"'),
        ("from,to,count,start,end\nN,E,100,07:15,07:00", "Line 2 .* runs from"),
        ("from,to,count,duration\nN,E,100,15", 'Line 2 .* "15" under "duration"'),
        ("from,to,count,minutes\nN,E,100,15:00", 'Line 2 .* under "minutes"'),
        ("from,to,count (15)\nN,E,100", r'heading "count \(15\)"'),
        ("from,to,count (fifteen minutes)\nN,E,100", "period in the heading"),
        ("from,to,count (4 x 15 min)\nN,E,100", "period in the heading"),
        ("from,to,count (3/4 h)\nN,E,100", "period in the heading"),
        ("from,to,count (per cycle)\nN,E,100", "the heading"),
        ("from,to,count\nN,E,100 a week", "Line 2 .* a unit such as"),
        ("from,to,count\nN,E,25%", "Line 2 .* a unit such as"),
        ("from,to,flow,minutes\nN,E,100,15", 'call the column "count"'),
        ("from,to,count (15 min),minutes\nN,E,100,60", "Line 2 .* of 15 or of 60 minutes"),
        ("from,to,count,minutes,interval\nN,E,100,60,07:00-07:15", "of 60 or of 15 minutes"),
        ("15 min counts\nfrom,to,count,minutes\nN,E,100,60", "Line 3 .* of 15 or of 60 minutes"),
        ("15 min counts,07:00-09:00\nfrom,to,count\nN,E,100", "of 120 or of 15 minutes"),
        ("After 10 minutes of rain\nfrom,to,count\nN,E,100", 'note "After 10 minutes of rain"'),
        ("Start,07:00\nEnd,07:15\nfrom,to,count\nN,E,100", "the note"),
        ("Survey 1600-1615\nfrom,to,count\nN,E,100", "the note"),
        ("from,to,count,minutes\n,,,15\nN,E,100,", "the note"),
        ("from,to,count,minutes\nN,E,100,\nN,W,100,15", "Line 2 .* no clear period"),
        ("from,to,count,minutes\nN,E,100,15\nN,W,200,30\nN,S,100,", "Line 4 .* no clear period"),
        ("from,to,count,period\nN,E,100,15 min\nN,W,100,all morning", "Line 3 .* no clear period"),
        ("from,to,count,minutes\nN,E,400 veh/h,15\nN,W,400,15", "Line 3 .* of 15 or of 60 minutes"),
        ("from,to,count,minutes\nN,E,100,15\nN,E,100,15", "Line 3 .* again"),
        ("from,to,count,time\nN,E,100,07:00-07:15\nN,E,400,07:00-08:00", "Line 3 .* again"),
    ],
)
def test_an_unclear_period_is_refused_with_its_cause(flows, text, cause):
    with pytest.raises(ThrongError, match=cause):
        flows(text)


BLANK_FILE = "from,to,count,minutes,note\nN,E,100,60,{}\nN,W,100,60,"


@pytest.mark.parametrize(
    "remark",
    [
        "Fifteen minute counts",
        "15 min count",
        "Counts per month",
        "Annual totals",
        "Total for the day",
        "Counted from seven to nine",
        "Counted 14 May 7-9",
        "Average weekday traffic",
        "AAWT",
        "Counted 7-9",
        "Counted between 7 and 9 am",
        "Survey 07:00-09:00",
        "Period: 15",
        "Figures in hundreds",
        "Turning shares (%)",
        "All in PCU",
    ],
)
def test_a_remark_that_may_contradict_the_blank_files_hour_is_refused_wherever_it_is(flows, remark):
    filled = BLANK_FILE.format("")
    for text in (
        f"{remark}\n{filled}",
        f"{filled}\n{remark}",
        f"{filled}\nTotal,,200,,{remark}",
        BLANK_FILE.format(remark),
        f"{filled}\nN,S,,60,{remark}",
    ):
        with pytest.raises(ThrongError, match=r"is not clear|one period only"):
            flows(text)


@pytest.mark.parametrize(
    "remark",
    [
        "May Street / 1st Avenue / Day Lane",
        "Broadway/Day Lane/Week Street",
        "Mill Road (S)",
        "Second Avenue at Peak Road",
        "12-14 Mill Road",
        "Surveyed on Tuesday 14 May 2024",
        "Date: 01-05-2024",
        "Counted 7-9 May",
        "Site 15",
        "Site 7-9",
        "Cars and HGVs (classes 1-3)",
        "5% heavy vehicles",
        "Year: 2024",
    ],
)
def test_an_ordinary_remark_is_passed_over(flows, remark):
    assert flows(f"{remark}\n{BLANK_FILE.format(remark)}\n{remark}") == [100, 100]
    assert flows(f"{remark}\nfrom,to,count,note\nN,E,100,{remark}") == [100]


@pytest.mark.parametrize("unit", ["15", "day", "weekday", "month", "annual", "%", "hundreds", "pcu/h", "AM peak"])
def test_unknown_text_in_the_counts_heading_is_refused(flows, unit):
    with pytest.raises(ThrongError, match="in the heading"):
        flows(f"from,to,count ({unit}),minutes\nN,E,100,60")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Flows in veh/h from 15 min counts\nfrom,to,count,minutes\nN,E,100,15", "of 60 or of 15"),
        ("All figures are veh/h\nInterval: 15 min\nfrom,to,count,time\nN,E,100,07:00-07:15", "of 60 or of 15"),
        ("Vehicles per day\nfrom,to,vph\nN,E,100", "of 1440 or of 60"),
        ("Peak hour flows\nfrom,to,count,minutes\nN,E,100,15", "of 60 or of 15"),
        ("from,to,count,minutes,note\nN,E,100,15,scaled to veh/h", 'column "note"'),
        ("from,to,count,minutes,basis\nN,E,100,15,hourly equivalent", "of 60 or of 15"),
        ("from,to,count,minutes\nN,E,100,\nTotal,,100,15", '"15" under "minutes"'),
        ("from,to,count,minutes\nN,E,100,60\nTotal,,100,15", "of 15 or of 60"),
        ("from,to,count,minutes (15)\nN,E,100,", r'column "minutes \(15\)"'),
        ("from,to,count,minutes,period\nN,E,100,60,15", "of 15 or of 60"),
        ("from,to,count,minutes,cars (15 min)\nN,E,100,60,90", "of 15 or of 60"),
        ("from,to,count,minutes,time\nN,E,100,60,12:45-1:00", 'column "time"'),
        ("from,to,count,minutes,start,end\nN,E,100,60,12:45,1:00", "runs from"),
        ("Start,07:00\nEnd,07:15\nfrom,to,count,minutes\nN,E,100,60", 'note "End, 07:15"'),
        ("AM peak\nfrom,to,count\nN,E,100", 'note "AM peak"'),
    ],
)
def test_all_that_a_file_says_must_agree(flows, text, cause):
    with pytest.raises(ThrongError, match=cause):
        flows(text)


@pytest.mark.parametrize(
    "text",
    [
        "Period: weekday AM peak\nfrom,to,count,minutes\nN,E,100,15",
        "Site,12,Year,2024\nfrom,to,count,minutes\nN,E,100,15",
        "from,to,count,minutes\n,,veh,min\nN,E,100,15",
        "from,to,count,minutes,note\nN,E,100,15,15 min count",
        "Flows in veh/h from 15 min counts\nfrom,to,flow (veh/h),minutes\nN,E,400,15",
        "Start,07:00\nEnd,09:00\nfrom,to,count,time\nN,E,100,07:00-07:15\nTotal,,100,07:00-09:00",
        "from,to,count (cars and vans),HGV %,lanes,month,year\nN,E,400,5%,1-2,May,2024",
    ],
)
def test_remarks_that_agree_are_read(flows, text):
    assert flows(text) == [400]


def test_any_mix_of_ways_to_give_one_period_is_read_alike(flows):
    rng = random.Random(0)
    for _ in range(200):
        minutes = rng.choice([5, 15, 30, 90, 120])
        start = rng.randrange(0, 1440, 5)
        first, last = (f"{time // 60 % 24:02}:{time % 60:02}" for time in (start, start + minutes))
        ways = [
            {"minutes": minutes},
            {"duration (s)": 60 * minutes},
            {"period": f"{minutes} min"},
            {"interval": f"{first}-{last}"},
            {"start": first, "end": last},
        ]
        cells = {"from": "N", "to": "E", rng.choice(["count", f"veh/{minutes}min"]): 8 * minutes}
        for way in rng.sample(ways, rng.randint(1, 3)):
            cells |= way
        headings = rng.sample(list(cells), len(cells))
        rows = [[rng.choice(["", f"{minutes}-minute counts"])], headings, [cells[heading] for heading in headings]]
        delimiter = rng.choice(",;\t")
        text = "\n".join(delimiter.join(map(str, row)) for row in rows)
        assert flows(text) == pytest.approx([480]), text
