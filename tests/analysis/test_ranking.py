"""Every table, sentence, chart and file of a report gives the same order, and claims only what is known."""

import csv
import json
import sys
from types import SimpleNamespace

import pytest
from support import by_name

import arena as library
from arena.analysis.reports.build import build_report
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.sentence import summary
from arena.tournament.store.reader import RunReader

SET_ORDER = """import json, sys
for line in sys.stdin:
    ask = json.loads(line)
    reply = {"move": next(iter(set(ask["legal"])))} if ask["type"] == "act" else {}
    print(json.dumps({"id": ask["id"], **reply}), flush=True)
"""


def slipping(name, slip, **options):
    return {"name": name, "use": "knobs.py", "options": {"slip": 0.3 + slip, **options}}


def test_a_gauntlet_has_one_order_everywhere_although_its_first_bot_met_weaker_ones(arena):
    bots = {"name": "timid", "use": "mika", "options": {"bid": 7.0}}, "mika", *["random"] * 4
    report = arena.run(*bots, game="preferans", rules={"max_deals": 4}, schedule="gauntlet", matches=1200, workers=2)
    run = library.open_run(arena.folder / report["folder"])
    names = [bot["name"] for bot in report["bots"]]
    assert names[:2] == ["mika", "timid"] and by_name(report)["timid"]["score"] > by_name(report)["mika"]["score"]
    assert [(bot["place_low"], bot["place_high"]) for bot in report["bots"]] == [(1, 1), (2, 2), *[(3, 6)] * 4]
    assert report["summary"].startswith("By adjusted score, at 95% confidence, mika is the best")
    assert [gap["bot"] for gap in report["gaps"]] == names[:-1]
    assert [row["name"] for row in csv.DictReader(run.render("csv").splitlines())] == names
    text = run.render()
    page = run.render("html")
    assert "\n1    mika " in text and " Score " not in text.partition("Head to head")[0]
    assert "Adjusted score as the run went on" in page and "Mean score, with" not in page
    with RunReader(run.folder) as stored:
        build_report(stored, history := RunHistory(stored))
        ends = dict(zip(stored.settings.names, history.figures[-1], strict=True))
    assert ends == pytest.approx({bot["name"]: bot["adjusted_score"] for bot in report["bots"]}, abs=0.001)


def test_the_summary_tells_of_a_difference_that_no_neighbours_show(arena):
    bots = [slipping(f"bot{number}", number / 12) for number in range(7)]
    report = arena.run(*bots, rules={"max_deals": 1}, matches=1500, workers=2)
    leaders = [bot["name"] for bot in report["bots"] if bot["place_low"] == 1]
    assert not any(gap["real"] for gap in report["gaps"]) and "bot0" in leaders and "bot6" not in leaders
    assert f"the best is one of {leaders[0]}" in report["summary"]
    assert all(bot["place_low"] <= int(bot["name"][-1]) + 1 <= bot["place_high"] for bot in report["bots"])


def test_head_to_head_counts_forfeits_as_the_gap_does(arena):
    bots = "mika", slipping("clumsy", 0, illegal_one_in=300)
    report = arena.run(*bots, game="preferans", rules={"max_deals": 1}, matches=1200, workers=2)
    (gap,) = report["gaps"]
    (meeting,) = report["head_to_head"]
    assert gap["real"] and gap["bot"] == "mika"
    for ending in ("", "_low", "_high"):
        assert meeting[f"score_gap{ending}"] == pytest.approx(gap[f"gap{ending}"], abs=0.05)


def test_the_order_of_sets_is_the_same_however_python_is_started(arena):
    arena.write("sets.py", SET_ORDER)
    arena.write("sets.sh", f'#!/bin/sh\nexec "{sys.executable}" sets.py\n').chmod(0o755)
    starts = [
        [sys.executable, *flags, "sets.py"] for flags in ([], ["-I"], ["-X", "utf8", "-E"], ["-Wignore", "-dI"])
    ] + [["./sets.sh"]]
    plays = set()
    for number, start in enumerate(starts):
        arena.environment["PYTHONHASHSEED"] = str(number + 1)
        arena.run({"run": start, "name": "sets"}, "random", rules={"max_deals": 1}, matches=2)
        plays.add(json.dumps([record["deals"] for record in arena.records()]))
    assert len(plays) == 1


def test_the_order_of_sets_is_the_same_in_the_sandbox(arena, confinement):
    arena.write("sets.py", SET_ORDER)
    plays = [
        arena.records(arena.run("sets.py", "random", rules={"max_deals": 1}, matches=2, sandbox=sandbox)["folder"])
        for sandbox in (False, True)
    ]
    assert plays[0] == plays[1]


def test_a_chosen_match_is_labelled_with_its_own_result(arena):
    arena.run("greedy", "random", rules={"max_deals": 1}, matches=40)
    upset = next(record for record in arena.records() if record["ranks"][record["seats"].index("greedy")] == 2)
    high, low = sorted(upset["scores"], reverse=True)
    page = arena("report", "--format", "html", "--match", upset["match"]).stdout
    assert f">Match {upset['match']}: random {high}, greedy {low}<" in page


@pytest.mark.parametrize(
    ("ranges", "finding"),
    [
        ("12 12", "a and b cannot be told apart yet"),
        ("13 13 13", "none of the 3 bots can be told from another yet"),
        ("11 22 33", "a is the best, and every other place is settled too"),
        ("11 23 23", "a is the best, and the other 2 cannot be told apart yet"),
        ("11 22 34 34", "a is the best, followed by b"),
        ("11 23 24 34", "a is the best, followed by one of b and c"),
        ("12 13 23", "the best is one of a and b, and c is ruled out"),
        ("12 13 23 44", "the best is one of a and b, and d is the worst"),
        ("12 12 34 34", "the best is one of a and b, and not one of the other 2"),
    ],
)
def test_the_summary_says_who_may_be_best(ranges, finding):
    bots = [
        SimpleNamespace(name=name, pool=0, place_low=int(low), place_high=int(high))
        for name, (low, high) in zip("abcd", ranges.split(), strict=False)
    ]
    report = SimpleNamespace(bots=bots, gaps=[None], gaps_in="elo")
    assert summary(report) == f"By Elo, at 95% confidence, {finding}."
