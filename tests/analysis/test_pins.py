"""Any decision again: `retry`, the exported seeds, `pin` and `check --positions`."""

import json
import shlex
from contextlib import chdir

import pytest
from support import FIXTURES, moody

import arena as library
from arena import InputError

SEEDED = """
from arena.sdk import serve

serve(lambda ask: ask.legal[ask.seed % len(ask.legal)])
"""


@pytest.fixture
def here(arena, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    arena.write("seeded.py", SEEDED)
    with chdir(arena.folder):
        yield arena


def play(*bots, game="skopa"):
    config = {"game": game, "bots": list(bots), "rules": {"max_deals": 2}, "matches": 4}
    return library.run(config, out="run", seed=3, workers=1)


def decisions_of(arena, bot):
    return arena.records("run", "--level", "decision", "--bot", bot)


def place_of(row):
    return {key: row[key] for key in ("match", "deal", "move")}


def flags_of(row):
    return [word for key, value in place_of(row).items() for word in (f"--{key}", value)]


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_a_retry_and_an_export_have_the_very_request_that_was_sent(here, game):
    run = play(moody(diary="."), "random", game=game)
    lines = (line for path in here.folder.glob("*.jsonl") for line in path.read_text().splitlines())
    sent = {line.partition(',"match":')[2] for line in lines}
    for row in decisions_of(here, "moody")[::5]:
        request = library.retry(run, **place_of(row), send=False)["request"]
        assert request.partition(',"match":')[2] in sent
        assert json.loads(request)["seed"] == row["seed"]


def test_a_decision_is_put_to_the_same_bot_or_to_another(here):
    run = play("seeded.py", moody("note", note="why\x1b"))
    row = next(row for row in decisions_of(here, "seeded") if row["played"] != row["legal"][0])
    assert library.retry(run, **place_of(row))["now"]["move"] == row["played"]
    *_, before, now, verdict = here("retry", "run", *flags_of(row), "--bot", "moody").stdout.splitlines()
    assert before.split() == ["before", "seeded", row["played"]]
    assert now.split() == ["now", "moody", row["legal"][0], "“why\\x1b”"]
    assert verdict == "The move is different."

    here.write("records.jsonl", json.dumps(next(each for each in run.records() if each["match"] == row["match"])))
    broken = library.retry("records.jsonl", **place_of(row), bot="moody.py", options={"mood": "illegal"})
    assert broken["now"]["fault"].startswith("illegal")
    for wrong, words in [({"deal": 9}, "no deal 9"), ({"move": 99}, "nearest decisions"), ({"move": 35}, "forced")]:
        with pytest.raises(InputError, match=words):
            library.retry(run, **place_of(row) | wrong)


def test_pins_are_added_as_text_and_checked_without_the_run(here):
    run = play("seeded.py", "random")
    first, second, *_ = (row for row in decisions_of(here, "seeded") if row["played"] != row["legal"][0])
    comment = 'čuvaj: "7D" #\n\ufffe'
    here("pin", "run", *flags_of(first), "--want", first["played"].lower(), "--comment", comment, "--to", "pins.yaml")
    path = here.folder / "pins.yaml"
    path.write_text(path.read_text() + "# My own remark")
    assert library.pin(run, **place_of(second), avoid=second["legal"][0], to=path)
    kept = path.read_text()
    assert "# My own remark\n" in kept
    assert not library.pin(run, **place_of(second), avoid=second["legal"][0], to=path)
    for moves, words in [
        ({"want": second["played"]}, "already pinned"),
        ({"want": "11X"}, "legal moves are"),
        ({"avoid": second["legal"]}, "no bot could pass"),
        ({}, "needs a move"),
    ]:
        with pytest.raises(InputError, match=words):
            library.pin(run, **place_of(second), **moves, to=path)
    assert path.read_text() == kept
    with pytest.raises(InputError, match=r"seeded\.py"):
        library.pin(run, **place_of(second), want=second["played"], to="seeded.py")

    (here.folder / "run").rename(here.folder / "gone")
    assert library.check("seeded.py", positions=path)["passed"]
    shown = here("check", "first.py", "--positions", "pins.yaml", status=1).stdout
    assert f"but should play {first['played']} (pins.yaml, line 6)" in shown
    assert "čuvaj" in shown
    assert "fails 2 checks" in shown
    crashed = library.check("moody.py", options={"mood": "exit"}, positions=path)
    assert [item["detail"].split(":")[0] for item in crashed["items"]] == ["crash", "crash"]
    path.write_text(kept.replace("avoid:", "aviod:"))
    with pytest.raises(InputError, match=r"pins.yaml, line \d+: unknown key 'aviod'"):
        library.check("seeded.py", positions=path)


def test_a_review_pins_its_positions_and_shows_how_to_retry_them(here):
    play("seeded.py", "random")
    words = "--bot", "seeded", "--decisions", 40, "--top", 2, "--judge-option", "effort=100", "--workers", 1
    review = json.loads(here("review", "run", *words, "--pin", "pins.yaml", "--format", "json").stdout)
    worst = review["positions"][0]
    assert shlex.split(worst["retry"]) == ["arena", "retry", "run", *map(str, flags_of(worst))]
    items = library.check("seeded.py", positions="pins.yaml")["items"]
    assert [item["result"] for item in items] == ["failed"] * len(review["positions"])


def test_positions_of_format_1_still_open(here):
    found = library.check("first.py", positions=FIXTURES / "positions-1.yaml")
    assert [item["result"] for item in found["items"]] == ["passed", "failed"]
