"""`arena check` on bots with the usual mistakes."""

import json
from random import Random

import pytest

from arena.games.registry import find_game, game_names
from arena.referee.check.scenarios import situations

BOT = """
import json, random, signal, sys, time
signal.alarm(60)
last = None
for line in sys.stdin:
    ask = json.loads(line)
    reply = {{"id": ask["id"]}}
    if ask["type"] == "act":
        view, legal = ask["view"], ask["legal"]
        reply["move"] = legal[0]
        {act}
    {send}
"""
SEND = "print(json.dumps(reply), flush=True)"
SKOPA = ("--game", "skopa", "--rule", "max_deals=1")


def checked(arena, *words, act="pass", send=SEND, status=1):
    arena.write("bot.py", BOT.format(act=act, send=send))
    arena.environment.pop("PYTHONUNBUFFERED", None)
    clocks = "--start-ms", 700, "--time-ms", 200
    found = json.loads(arena("check", "bot.py", *clocks, *(words or SKOPA), "--format", "json", status=status).stdout)
    return [item for item in found["items"] if item["result"] != "passed"]


@pytest.mark.parametrize("name", game_names())
def test_every_situation_arises_in_every_form_that_has_it(name):
    game = find_game(name)
    scenarios = find_game(name).scenarios()
    for form in (*scenarios.forms, *({"preset": preset} for preset in scenarios.variants)):
        rules = game.rules(form)
        impossible = {"equal cards"} if rules.get("table_cards") == 0 else set()  # Only the deal can lay them there.
        assert set(situations(game, rules, Random(0))) == set(scenarios.situations(rules)) - impossible


def test_a_bot_that_does_not_know_a_variant_is_warned_and_fails_only_if_that_was_asked_for(arena):
    (*_, item) = json.loads(arena("check", "elder.py", "--game", "preferans", "--format", "json").stdout)["items"]
    assert (item["form"], item["result"]) == ("Preferans (traditional)", "warning")
    assert "added by the rule" in item["detail"] and "only under these rules" in item["cure"]
    told = arena("check", "elder.py", "--game", "preferans", "--rule", "kontra=1", status=1).stdout
    assert "in phase kontra, which is added by the rule kontra" in told


def test_a_sound_bot_passes_every_form_of_the_games_that_it_plays(arena):
    text = arena("check", "greedy").stdout
    assert text.count("✓ Handles interleaved matches") == 6 and "Preferans" not in text and text.endswith("passes.\n")


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        ({"send": "print(json.dumps(reply))"}, "did you flush stdout?"),
        ({"send": "print(reply, flush=True)"}, "Python dict"),
        ({"send": "print(json.dumps(reply, indent=1), flush=True)"}, "on one line"),
        ({"send": "print(json.dumps(reply), end='', flush=True)"}, "newline"),
        ({"send": "print(json.dumps(reply), file=sys.stderr)"}, "went to stderr"),
        ({"send": "print(json.dumps({'id': ask['id'], 'move': ask['legal'][0]}), flush=True)"}, "`hello`"),
        ({"send": f"{SEND}; break"}, "go on reading"),
        ({"send": f"if ask['type'] in ('hello', 'act'): {SEND}"}, "a type that you do not know"),
        ({"act": "reply['move'] = 0"}, "strings in `legal`"),
        ({"act": "reply['id'] = str(ask['id'])"}, "Copy `id`"),
        ({"act": "print(ask, flush=True); time.sleep(0.4)"}, "Slow moves"),
        ({"act": "print(ask, flush=True); 1 / 0"}, "its stderr should say why"),
        ({"act": "del reply['move']"}, "needs the key"),
        (
            {
                "act": "assert not last or last['match'] == ask['match'] or ask['match'] not in last['seen']; "
                "last = {**ask, 'seen': {ask['match'], *(last['seen'] if last else ())}}"
            },
            "state across interleaved matches",
        ),
    ],
)
def test_a_failure_gives_the_request_and_the_likely_cure(arena, mistake, cure):
    (item,) = checked(arena, **mistake)
    assert item["result"] == "failed" and cure in item["cure"] and json.loads(item["request"])["type"]


def test_a_crash_in_a_phase_that_its_own_play_never_reaches_is_found(arena):
    act = "assert not (view['contract'] == 'betl' and view['declarer'] == ask['seat']), 'no betl'"
    items = checked(arena, "--game", "preferans", "--rule", "max_deals=2", act=act)
    assert "Plays betl as declarer" in [item["check"] for item in items] and "no betl" in items[0]["stderr"]


@pytest.mark.parametrize(
    ("choice", "warned"),
    [
        ("random", "Repeats its moves"),
        ("random.Random(ask['id'])", "Handles interleaved matches"),
        ("random.Random(ask['seed'])", None),
    ],
)
def test_ignoring_the_seed_is_a_warning(arena, choice, warned):
    items = checked(arena, act=f"reply['move'] = {choice}.choice(legal)", status=0)
    assert [(item["check"], "`seed`" in item["cure"]) for item in items] == ([(warned, True)] if warned else [])
    assert not arena.leftovers()
