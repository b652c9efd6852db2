"""Reviews name planted weaknesses, and judge by what the seat could know."""

import csv
import io
import json
import shlex

import pytest
from support import moody


def reviewed(arena, *words):
    return json.loads(arena("review", *words, "--format", "json").stdout)


@pytest.mark.parametrize(("flaw", "players"), [("capture", 4), ("trail", 2), ("sweep given away", 3)])
def test_a_planted_skopa_weakness_is_named(arena, flaw, players):
    flawed = {"use": "flawed.py", "options": {"flaw": flaw, "effort": 0}}
    arena.run(flawed, "greedy", rules={"players": players}, matches=12)
    review = reviewed(arena, "--bot", "flawed", "--decisions", 200, "--judge-option", "effort=100")
    assert review["weakness"] == review["kinds"][0]["kind"] == flaw
    assert review["total"]["loss"] == pytest.approx(sum(kind["loss"] for kind in review["kinds"]), abs=0.001)
    words = "--judge", "maestro", "--judge-option", "effort=100"
    assert reviewed(arena, "--bot", "flawed", "--decisions", 200, *words)["weakness"] == flaw


@pytest.mark.parametrize("flaw", ["bid", "discard", "contract", "defend", "lead", "follow"])
def test_a_planted_preferans_weakness_is_named(arena, flaw):
    flawed = {"use": "flawed.py", "options": {"flaw": flaw, "effort": 3}}
    matches = 24 if flaw == "defend" else 12
    arena.run(flawed, "mika", game="preferans", rules={"max_deals": 8}, matches=matches, duplicate=False)
    decisions = 400 if flaw in ("lead", "contract", "defend") else 200  # A few leads cost most; the others are rare.
    review = reviewed(arena, "--bot", "flawed", "--decisions", decisions, "--judge-option", "effort=3")
    assert review["weakness"] == flaw
    words = "--judge", "pera", "--judge-option", "effort=60"
    assert reviewed(arena, "--bot", "flawed", "--decisions", decisions, *words)["weakness"] == flaw


def test_positions_come_with_a_command_that_shows_them_and_a_review_repeats(arena):
    arena.run("random", "greedy", matches=4)
    review = reviewed(arena, "--bot", "random", "--decisions", 40, "--judge-option", "effort=60", "--workers", 1)
    assert review == reviewed(
        arena, "--bot", "random", "--decisions", 40, "--judge-option", "effort=60", "--workers", 2
    )
    losses = [position["loss"] for position in review["positions"]]
    assert len(losses) == 10 and losses == sorted(losses, reverse=True)
    worst = review["positions"][0]
    shown = arena(*shlex.split(worst["command"])[1:]).stdout
    assert f"Move {worst['move']} was" in shown and " ".join(worst["view"]["hand"]) in shown
    assert worst["better"] != worst["played"] and worst["better"].partition(":")[0] in worst["view"]["hand"]


def test_the_judge_gets_only_the_seats_view_and_any_bot_can_be_one(arena):
    arena.run("random", "greedy", matches=2, rules={"max_deals": 1})
    arena.write("matches.jsonl", arena("export").stdout)
    arena.write(
        "judge.py",
        "from arena.sdk import serve\n"
        "serve(None, on_judge=lambda ask: (ask.legal[0], 1.0, f'{ask.seat} {ask.view.hand}'))",
    )
    review = reviewed(arena, "matches.jsonl", "--bot", "random", "--judge", "judge.py")
    assert review["total"]["loss"] == review["total"]["decisions"] == review["decisions"] / 2
    for position in review["positions"]:
        assert position["note"] == f"{position['seat']} {position['view']['hand']}"
    rows = list(
        csv.DictReader(io.StringIO(arena("review", "--bot", "random", "--judge", "judge.py", "--format", "csv").stdout))
    )
    assert rows[-1]["kind"] == "all"
    assert "cannot judge" in arena("review", "--bot", "random", "--judge", "greedy", status=1).stderr


def test_a_wrong_bot_is_answered_with_the_right_ones_and_a_stand_in_is_not_judged(arena):
    arena.run(moody("illegal"), "greedy", matches=2)
    assert "'moody' and 'greedy'" in arena("review", "--bot", "nobody", status=2).stderr
    assert "has made no decision" in arena("review", "--bot", "moody", status=2).stderr


def test_kind_and_top_choose_the_positions_and_the_judges_note_is_shown(arena):
    arena.run("random", "greedy", matches=4)
    words = "review", "--bot", "random", "--decisions", 60, "--judge-option", "effort=100"
    positions = json.loads(arena(*words, "--kind", "Trail", "--top", 3, "--format", "json").stdout)["positions"]
    assert [position["kind"] for position in positions] == ["trail"] * 3
    assert f"“{positions[0]['note']}”" in arena(*words, "--kind", "trail", "--top", 3).stdout
    assert "Did you mean 'trail'" in arena(*words, "--kind", "trial", status=2).stderr
