"""Reviews name planted weaknesses, and judge by what the seat could know."""

import csv
import io
import json
import re
import shlex

import pytest
from support import moody

from arena.engine import Match


def reviewed(arena, *words):
    return json.loads(arena("review", *words, "--format", "json").stdout)


@pytest.mark.parametrize(("flaw", "players"), [("capture", 4), ("trail", 2), ("sweep given away", 3)])
def test_a_planted_skopa_weakness_is_named(arena, flaw, players):
    flawed = {"use": "flawed.py", "options": {"flaw": flaw, "effort": 0}}
    arena.run(flawed, "greedy", rules={"players": players}, matches=12)
    review = reviewed(arena, "--bot", "flawed", "--decisions", 200, "--judge-option", "effort=100")
    assert review["weakness"] == review["kinds"][0]["kind"] == flaw
    assert review["total"]["loss"] == pytest.approx(sum(kind["loss"] for kind in review["kinds"]), abs=0.001)
    words = "--judge", "maestro", "--judge-option", "effort=24"
    assert reviewed(arena, "--bot", "flawed", "--decisions", 200, *words)["weakness"] == flaw


@pytest.mark.parametrize("flaw", ["bid", "discard", "contract", "defend", "lead", "follow"])
def test_a_planted_preferans_weakness_is_named(arena, flaw):
    flawed = {"use": "flawed.py", "options": {"flaw": flaw, "effort": 1}}
    arena.run(flawed, "mika", game="preferans", rules={"max_deals": 8}, matches=48, duplicate=False)
    words = "--bot", "flawed", "--decisions", 1000
    assert reviewed(arena, *words, "--judge-option", "effort=1")["weakness"] == flaw
    if flaw in ("bid", "follow"):  # The game tells the kinds apart, so a call and a card are enough for another judge.
        assert reviewed(arena, *words, "--judge", "pera", "--judge-option", "effort=0")["weakness"] == flaw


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


def test_a_preferans_loss_is_what_the_better_move_gains_when_it_is_played_out_whatever_the_judge_says(arena):
    arena.run("mika", "mika", game="preferans", rules={"max_deals": 1}, matches=30, duplicate=False)
    arena.write("judge.py", "from arena.sdk import serve\nserve(None, on_judge=lambda ask: (ask.legal[-1], 999.0, ''))")
    review = reviewed(arena, "--bot", "mika", "--judge", "judge.py", "--player", "first.py", "--top", 1000)
    records = arena.records()
    gains = []

    def score_after(record, place, move):
        match = Match("preferans", record["rules"], decks=[record["deals"][0]["deck"]])
        for _, text in record["deals"][0]["moves"][:place]:
            match.apply(text)
        seat = match.turn
        legal = match.legal()
        match.apply(move or legal[-1])
        while not match.over:
            match.apply(match.legal()[0])
        return match.scores[seat]

    for record in records:
        for place, (seat, played) in enumerate(record["deals"][0]["moves"]):
            if record["seats"][seat] == "mika":
                gains.append(score_after(record, place, None) - score_after(record, place, played))
    assert review["played_by"] == "first" and any(gains)
    assert review["total"]["loss"] == pytest.approx(sum(gains) / review["deals"], abs=1)
    for each in review["positions"]:
        better, played = (score_after(records[each["match"]], each["move"], each[key]) for key in ("better", "played"))
        assert each["loss"] == pytest.approx(better - played, abs=1.5)
    words = "review", "--bot", "mika", "--judge", "judge.py", "--player", "knobs.py", "--player-option"
    assert "keeps faulting" in arena(*words, "illegal_one_in=20", status=1).stderr
    assert "which count as no loss" in arena(*words, "illegal_one_in=400").stderr


@pytest.mark.parametrize(
    ("game", "judge"), [("skopa", "expert"), ("skopa", "maestro"), ("preferans", "zika"), ("preferans", "pera")]
)
def test_a_judges_note_gives_no_second_figure_for_the_loss(arena, game, judge):
    arena.run("random", "random", game=game, rules={"max_deals": 2}, matches=6)
    review = reviewed(
        arena, "--bot", "random", "--decisions", 60, "--judge", judge, "--judge-option", "effort=12", "--top", 60
    )
    notes = " ".join(position["note"] for position in review["positions"])
    assert notes.strip() and not re.search(r"points|worth| [+-]\d", notes)
