"""Requests are written and read by code of our own, which must agree with a JSON library on every line."""

import json
import os
import random
import shutil
import subprocess
import sys

import msgspec
import pytest
from support import FORMS, ROOT

from arena.core.protocol import Act, encode
from arena.engine import COMPILED
from arena.games.dealer import Dealer
from arena.games.parts.json_buffer import JsonBuffer
from arena.games.registry import find_game
from arena.games.state import State
from arena.referee.match import NO_BANK, ProtocolMatch
from arena.sdk import Ask
from arena.sdk.scanner import Scanner

ODD_MOVES = ["7D", "7D:7K", "", " ", 'a"', '","', "\\", 'x\\",', "é", "Ã©", "♠", '},"legal":["', "\n", "]}"]
HELLO = b'{"type":"hello","id":0,"protocol":1,"game":"skopa","rules":{},"options":{"a":1}}'
ECHO = """
import msgspec
from arena.sdk import serve
serve(lambda ask: (ask.legal[-1], msgspec.json.encode(ask).decode()), views=False)
"""


def act(legal=("3B", "7D"), view=None, seed=5):
    return Act(12, 2**53 - 1, 3, 1, seed, 1000, view or {"hand": ["3B"], "own": {}, "legal": ["no"]}, legal)


def scanned(line):
    return Scanner(line, Ask, msgspec.json.decode).ask(0, len(line), None, None, "")


@pytest.mark.parametrize(("name", "rules"), FORMS)
def test_a_written_request_is_the_json_of_the_act_and_is_read_back(name, rules):
    game = find_game(name)
    rng = random.Random(18)
    match = ProtocolMatch(game, game.rules({"max_deals": 4, **rules}), Dealer(game.pack, 18), rng.getrandbits(53))
    while match.advance():
        page = JsonBuffer()
        request_id = rng.getrandbits(rng.randrange(1, 50))
        bank_ms = rng.choice([NO_BANK, NO_BANK, 0, 1500])
        first_move = match.write_act(page, request_id, 250, bank_ms)
        line = page.between(0, page.size)
        expected = msgspec.structs.replace(match.act(250, bank_ms), id=request_id)
        assert line == encode(expected)
        assert [page.index_in_list(move, first_move) for move in expected.legal] == list(range(len(expected.legal)))
        assert scanned(line) == (msgspec.json.decode(line, type=Ask) if COMPILED and bank_ms == NO_BANK else None)
        assert msgspec.json.decode(line, type=Ask).bank_ms == max(bank_ms, 0)
        match.play(rng.randrange(len(expected.legal)))


def test_odd_moves_are_written_exactly_and_never_taken_for_others():
    game = find_game("skopa")
    rng = random.Random(18)

    class Odd(State):
        def view(self, seat):
            return {"legal": ["no"]}

    match = ProtocolMatch(game, game.rules({}), Dealer(game.pack, 1), 1)
    match.state = state = Odd({}, 2)
    state.turn = 0
    state.deals = 1
    for _ in range(500):
        legal = rng.sample(ODD_MOVES, 3)
        page = JsonBuffer()
        state.legal = [type("Move", (), {"text": text}) for text in legal]
        first_move = match.write_act(page, 0, 1, NO_BANK)
        line = page.between(0, page.size)
        assert line == encode(match.act(1))
        assert scanned(line) in (None, msgspec.json.decode(line, type=Ask))
        for text in ODD_MOVES + [json.dumps(each)[1:-1] for each in legal]:
            place = page.index_in_list(text, first_move)
            assert place == -1 or legal[place] == text


def test_a_line_that_is_cut_short_is_not_scanned():
    line = encode(act())
    assert [scanned(line[:end]) for end in range(len(line))] == [None] * len(line)


@pytest.mark.parametrize("compiled", [True, False])
def test_the_sdk_reads_an_act_in_any_layout(tmp_path, compiled):
    acts = [act(), act(ODD_MOVES), act(seed=10**18 + 1), act(view={"long": "x" * 100_000})]
    lines = [encode(each) for each in acts]
    fields = msgspec.to_builtins(acts[0])
    others = [dict(reversed(fields.items())), fields | {"later": ["a"]}, {"earlier": 1} | fields]
    lines += [json.dumps(each, separators=(",", ":")).encode() for each in others]
    lines += [json.dumps(fields).encode(), lines[0] + b"\r", b"\n" + lines[0]]
    if not compiled:
        shutil.copytree(ROOT / "arena", tmp_path / "arena", ignore=shutil.ignore_patterns("*.so"))
    output = subprocess.check_output([sys.executable, "-c", ECHO], input=b"\n".join([HELLO, *lines]), cwd=tmp_path)
    heard = [json.loads(json.loads(reply)["note"]) for reply in output.splitlines()[1:]]
    told = {"game": "skopa", "rules": {}, "options": {"a": 1}, "bank_ms": 0}
    assert heard == [json.loads(encode(each)) | told for each in acts + [acts[0]] * 6]


@pytest.mark.parametrize(("views", "kind"), [(True, "SkopaView"), (False, "Raw")])
def test_an_act_that_comes_in_one_read_with_hello_has_the_view_that_the_bot_asked_for(views, kind):
    game = find_game("skopa")
    match = ProtocolMatch(game, game.rules({}), Dealer(game.pack, 1), 1)
    match.advance()
    bot = f"from arena.sdk import serve; serve(lambda ask: type(ask.view).__name__, views={views})"
    output = subprocess.check_output([sys.executable, "-c", bot], input=b"%b\n%b\n" % (HELLO, encode(match.act(1))))
    assert json.loads(output.splitlines()[1])["move"] == kind


def test_an_arena_that_is_not_compiled_plays_the_same_matches(tmp_path):
    for name in ("arena", "bots"):
        shutil.copytree(ROOT / name, tmp_path / "plain" / name, ignore=shutil.ignore_patterns("*.so"))
    code = """
import json, sys, arena, arena.engine
for game, bots in [("skopa", ["greedy", "random"]), ("preferans", ["mika", "random"])]:
    config = {"game": game, "bots": bots, "rules": {"max_deals": 3}, "matches": 6, "seed": 1, "workers": 1}
    print(json.dumps(list(arena.run(config, out=sys.argv[1] + game).records())))
print(arena.engine.COMPILED)
"""
    plain, installed = (
        subprocess.check_output(
            [sys.executable, "-c", code, tmp_path / path.name], env=os.environ | {"PYTHONPATH": str(path)}, cwd=path
        )
        for path in (tmp_path / "plain", ROOT)
    )
    assert plain.split(b"\n")[:3] == [*installed.split(b"\n")[:2], b"False"]
