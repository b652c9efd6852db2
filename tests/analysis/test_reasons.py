"""What a report says of how its bots differ: style, points by role, the fit of one scale, and their own measures."""

import json
import sys
from collections import Counter, defaultdict

import pytest
from leagues import start_league
from support import ROOT, by_name

from arena.analysis.output import Table, as_prose
from arena.tournament.stats.transitivity import cycles

sys.path.append(str(ROOT / "benchmarks"))
from calibrating.bench import Bench, Form

MEASURING = """
import numpy
from arena.sdk import serve
serve(lambda ask: (ask.legal[0], "", {"moves": numpy.int64(len(ask.legal)), "secret <b>": 0.5}))
"""
SLOPPY = """
import json, sys
many = {f"{n}" * 40: n for n in range(1, 10)}
for ask in map(json.loads, sys.stdin):
    stats = [{"nan": float("nan"), "text": "3", "huge": 10**400, "": 1, "fine": 2}, [1], "x", many][ask["id"] % 4]
    print(json.dumps({"id": ask["id"], "move": ask.get("legal", [0])[0], "stats": stats}), flush=True)
"""


def test_skopa_styles_are_those_of_the_exported_decisions(arena):
    report = arena.run("greedy", "random", rules={"players": 4, "max_deals": 2}, matches=60)
    counts = defaultdict(Counter)
    for row in arena.records("--level", "decision"):
        view, own = row["view"], counts[row["bot"]]
        card, _, taken = row["played"].partition(":")
        left = set(view["table"]) - set(taken.split("+")) if taken else {*view["table"], card}
        total = sum(int(each[:-1]) for each in left)
        seen = [each for cards in (view["hand"], view["table"], *view["piles"]) for each in cards]
        own.update(decisions=1, captures=bool(taken), could_capture=any(":" in move for move in row["legal"]))
        own.update(offers_sweep=0 < total <= 10 and sum(int(each[:-1]) == total for each in seen) < 4)
        own.update(trails=not taken, trails_seven=not taken and card[0] == "7", trails_dinar=not taken and "D" in card)
    per = {"captures": "could_capture", "offers_sweep": "decisions", "trails_seven": "trails", "trails_dinar": "trails"}
    for name, bot in by_name(report).items():
        for key, measured in bot["style"].items():
            assert measured["cases"] == counts[name][per[key]]
            assert measured["value"] == pytest.approx(counts[name][key] / measured["cases"], abs=1e-4)
            assert measured["low"] < measured["value"] < measured["high"]
    assert (report["contrasts"][0]["measure"], report["contrasts"][0]["bot"]) == ("captures", "greedy")
    assert "Style" not in arena("report").stdout
    assert "Where the bots differ most: “Captures when it can”" in arena("report", "--format", "markdown").stdout


@pytest.mark.parametrize("rules", [{}, {"preset": "traditional"}])
def test_points_by_role_are_those_of_the_exported_deals(arena, rules):
    bots = by_name(arena.run("mika", "random", game="preferans", rules=rules | {"max_deals": 6}, matches=60))
    rows = [row for row in arena.records("--level", "deal") if row["declarer"] is not None]
    for name, bot in bots.items():
        own = [(row, seat) for row in rows for seat in range(3) if row["seats"][seat] == name]
        declared = [row["points"][seat] for row, seat in own if row["declarer"] == seat]
        roles = [bot["style"][f"points_{role}"] for role in ("as_declarer", "as_defender", "staying_out")]
        assert roles[0]["cases"] == len(declared)
        assert roles[0]["value"] == pytest.approx(sum(declared) / len(declared), abs=1)  # An export rounds its scores.
        assert sum(role["cases"] for role in roles) == len(own)
        total = sum((role["value"] or 0) * role["cases"] for role in roles)
        assert total / bot["matches"] == pytest.approx(bot["score"], abs=0.5)
        assert bot["style"]["bids"]["value"] >= bot["style"]["declares"]["value"]


def test_a_planted_circle_is_found_and_a_transitive_pool_has_none(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    bench = Bench(tmp_path)
    clans = [{"clan": clan} for clan in range(3)]
    reports = []
    for bots in (clans, [{"slip": slip} for slip in (0.0, 0.3, 0.6, 1.0)]):
        with bench.scratch() as folder:
            reports.append(bench.run(folder, Form("skopa", {"max_deals": 2}), bots, 1, matches=900))
    circle, ladder = reports
    (cycle,) = circle["cycles"]
    assert sorted(cycle) == sorted(map(bench.name, clans))
    assert all(meeting["surprising"] for meeting in circle["head_to_head"])
    assert ladder["cycles"] == [] and not any(meeting["surprising"] for meeting in ladder["head_to_head"])
    assert all(abs(meeting["share"] - meeting["predicted_share"]) < 0.08 for meeting in ladder["head_to_head"])


def test_a_cycle_of_any_length_is_found_once():
    assert cycles([(0, 1), (1, 2), (0, 2)]) == []
    assert cycles([(0, 1), (1, 2), (2, 3), (3, 0), (0, 4)]) == [[0, 1, 2, 3]]


def test_a_bots_own_measures_are_shown_exported_and_kept_within_limits(arena):
    arena.write("measuring.py", MEASURING)
    arena.write("sloppy.py", SLOPPY)
    bots = by_name(arena.run("measuring.py", "sloppy.py", "random", rules={"max_deals": 2}, matches=12))
    rows = arena.records("--level", "decision")
    own = [row for row in rows if row["bot"] == "measuring"]
    assert all(row["stats"] == {"moves": len(row["legal"]), "secret <b>": 0.5} for row in own)
    moves = bots["measuring"]["stats"]["moves"]
    assert moves["cases"] == len(own) and moves["low"] < moves["value"] < moves["high"]
    assert moves["value"] == pytest.approx(sum(len(row["legal"]) for row in own) / len(own))
    assert set(bots["sloppy"]["stats"]) == {"fine", *(str(digit) * 32 for digit in range(1, 9))}
    assert bots["sloppy"]["faults"] == 0 and bots["random"]["stats"] == {}
    assert "secret &lt;b&gt;" in arena("report", "--format", "html").stdout
    arena.write("matches.jsonl", arena("export").stdout)
    arena("verify", "matches.jsonl")


def test_a_bots_own_measures_are_private_in_a_contest(arena):
    start_league(arena, "--no-sandbox")
    arena.write("measuring.py", MEASURING.replace("numpy.int64", "").replace("import numpy", ""))
    for bot in ("measuring.py", "first.py"):
        arena("submit", bot, "--league", "ladder")
    assert "secret" in json.dumps(arena.report("ladder"))
    for form in ("html", "markdown", "latex"):
        assert "secret" not in arena("league", "show", "ladder", "--format", form).stdout
    arena("league", "handout", "ladder")
    holders = {
        path.parent.name for path in (arena.folder / "ladder" / "handout").glob("*/*") if b"secret" in path.read_bytes()
    }
    assert holders == {"measuring"}


def test_latex_keeps_text_as_text():
    table = Table("50% & up", ["Bot_1", "Gap"], [[r"[x]\input{a}$^~", "-3 to ≥ 4"]])
    assert as_prose(["one\ntwo", table], "latex").replace(" ", "").splitlines()[2:] == [
        r"\begin{table}",
        r"\centering",
        r"\caption{50\%\&up}",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Bot\_1&Gap\\",
        r"\midrule",
        r"{[}x{]}\textbackslash{}input\{a\}\$\textasciicircum{}\textasciitilde{}&$-$3to$\geq$4\\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
