"""Matches in the terminal."""

import json
import re

import pytest
from support import FORMS, ROOT, moody, random_steps

from arena.games.registry import find_game

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize(("name", "rules"), FORMS)
def test_a_scene_from_one_seat_counts_every_hand_and_shows_only_its_own(name, rules):
    game = find_game(name)
    presenter = game.presenter(game.rules(rules))
    for match in random_steps(name, rules, 5):
        state = match.state
        views = [state.view(seat) for seat in range(state.seats)]
        scene = presenter.scene({0: views[0]}, state.seats)
        assert [hand.size for hand in scene.hands] == [len(view.hand) for view in views]
        assert [hand.cards for hand in scene.hands] == [views[0].hand, *[None] * (state.seats - 1)]
        assert all(presenter.offer(views[state.turn], move) for move in state.legal)
        if state.history:
            assert presenter.tell(views[0], match.last_move()[1]) and "None" not in presenter.aftermath(views[0])
    totals = [int(row[-1]) for row in presenter.sheet(views[0], match.scores()).rows]
    assert totals == state.scores() and presenter.outcome(views[0])


def test_a_seat_sees_no_other_hand_discard_or_note(arena):
    path = FIXTURES / "record-1-preferans.jsonl"
    record = json.loads(path.read_text().splitlines()[0])
    number, deal = next((at, deal) for at, deal in enumerate(record["deals"]) if len(deal["moves"]) > 10)
    declarer = next(seat for seat, move in deal["moves"] if move.startswith("discard"))
    words = "replay", path, "--match", record["match"], "--deal", number
    everything = arena(*words).stdout
    own = arena(*words, "--seat", (declarer + 1) % 3).stdout
    assert everything.count(" holds ") == 4 and own.count(" holds ") == 1
    assert "discards two cards" in own and "discards two cards" not in everything
    theirs = [place for place in deal["notes"] if deal["moves"][int(place)][0] == (declarer + 1) % 3]
    assert own.count("“") == len(theirs) and everything.count("“") == len(deal["notes"])
    assert own.count("trick to") == 10 and "Supe on" in own


def test_names_notes_and_faults_stay_text(arena):
    arena.write("noisy.py", "from arena.sdk import serve\nserve(lambda ask: (ask.legal[0], '\\x1b[2J[7D]\\n'))")
    arena.run({"use": "noisy.py", "name": "\x1b[31m[@9]"}, moody("illegal"), matches=2)
    text = arena("replay", "--match", 1).stdout
    assert "\x1b" not in text and "“\\x1b[2J[7D]\\n”" in text and "\\x1b[31m[@9]" in text
    assert "moody forfeits (illegal" in text and re.search(r"Result: 1\. \\x1b.* \d+, 2\. moody", text)
    arena.environment["FORCE_COLOR"] = "1"
    assert "\x1b[33m7D" in arena("replay").stdout


def test_a_wrong_place_is_answered_with_the_right_ones(arena):
    arena.run("random", "greedy", matches=4, rules={"max_deals": 2})
    for words, known in [
        ("--match 9", "It has 0 to 3."),
        ("--seat 2", "0 (random) and 1 (greedy)"),
        ("--deal 2", "It has 0 to 1."),
        ("--deal 1 --move 36", "It has 0 to 35."),
        ("nowhere", "The runs here are results/config-"),
    ]:
        assert known in arena("replay", *words.split(), status=2).stderr


def test_a_written_record_with_a_misdeal_replays(arena):
    record = {
        "game": "skopa",
        "rules": {"max_deals": 1},
        "deals": [{"misdeal": True}],
        "scores": [4, 0],
        "ranks": [1, 2],
    }
    text = arena("replay", arena.write("cards.json", json.dumps(record))).stdout
    assert "A misdeal" in text and "Result: 1. seat 0 4, 2. seat 1 0" in text


def test_without_a_number_a_files_first_match_is_shown(arena):
    arena.run("random", "greedy", matches=4, rules={"max_deals": 1})
    arena.write("later.jsonl", "".join(arena("export").stdout.splitlines(keepends=True)[2:]))
    assert arena("replay", "later.jsonl").stdout == arena("replay", "later.jsonl", "--match", 2).stdout
