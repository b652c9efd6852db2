"""A person in the terminal."""

import json
import re
import shlex
import shutil
import signal
import subprocess

import pytest
from support import ARENA, ROOT, required_program, wait_until

from arena.apps.play import typed_moves
from arena.games.registry import find_game


def played(arena, keys, *words, status=0):
    with arena.write("keys", keys).open() as stdin:
        return arena("play", *words, stdin=stdin, status=status)


def records(arena):
    return [json.loads(path.read_text()) for path in sorted(arena.folder.glob("results/games/*.jsonl"))]


@pytest.mark.parametrize(
    ("game", "text", "legal", "meant"),
    [
        ("preferans", "Dalje!", ["pass", "bid:2"], ["pass"]),
        ("preferans", "pik", ["pass", "bid:2"], ["bid:2"]),
        ("preferans", "pik", ["pass", "bid:3"], []),
        ("preferans", "moje", ["pass", "hold:4"], ["hold:4"]),
        ("preferans", "četiri", ["pass", "bid:4"], ["bid:4"]),
        ("preferans", "PIK", ["contract:spades", "contract:sans"], ["contract:spades"]),
        ("preferans", "contract:sans", ["contract:spades", "contract:sans"], ["contract:sans"]),
        ("preferans", "ne dolazim", ["defend", "stay"], ["stay"]),
        ("preferans", "dolazim", ["defend", "stay"], ["defend"]),
        ("preferans", "10♥", ["TH", "AS"], ["TH"]),
        ("preferans", "as", ["TH", "AS"], ["AS"]),
        ("preferans", "kec pik", ["TH", "AS"], ["AS"]),
        ("preferans", "8h, 7♠", ["discard:7S+8H", "discard:7S+9H"], ["discard:7S+8H"]),
        ("preferans", "7s", ["discard:7S+8H", "discard:7S+9H", "discard:8H+9H"], ["discard:7S+8H", "discard:7S+9H"]),
        ("skopa", "7d", ["3B", "7D:1D+6S", "7D:3K+4K"], ["7D:1D+6S", "7D:3K+4K"]),
        ("skopa", "7D:4k+3k", ["3B", "7D:1D+6S", "7D:3K+4K"], ["7D:3K+4K"]),
        ("skopa", "kralj špade", ["1S", "10S"], ["10S"]),
        ("preferans", "hint as", ["TH", "AS"], []),
        ("preferans", "herc desetka", ["TH", "AS"], ["TH"]),
        ("preferans", "Даље", ["pass", "bid:2"], ["pass"]),
        ("preferans", "igram sans", ["contract:spades", "contract:sans"], ["contract:sans"]),
        ("preferans", "igra", ["pass", "bid:2", "igra", "igra:betl"], ["igra"]),
        ("preferans", "Igra betl", ["pass", "bid:2", "igra", "igra:betl"], ["igra:betl"]),
        ("preferans", "betl", ["pass", "bid:2", "igra", "igra:betl"], []),
        ("preferans", "herc", ["igra:spades", "igra:hearts"], ["igra:hearts"]),
        ("preferans", "može", ["pass", "call", "kontra"], ["pass"]),
        ("preferans", "zovem", ["pass", "call", "kontra"], ["call"]),
        ("preferans", "Kontra!", ["pass", "call", "kontra"], ["kontra"]),
        ("skopa", "lijepa", ["3B", "7D:7K"], ["7D:7K"]),
        ("skopa", "3k 4k", ["7D:1D+6S", "7D:3K+4K"], ["7D:3K+4K"]),
        ("skopa", "11 s", ["1S", "8S"], ["8S"]),
        ("skopa", "6s", ["3B", "7D:1D+6S"], []),
    ],
)
def test_moves_as_players_type_them(game, text, legal, meant):
    presenter = find_game(game).presenter(find_game(game).rules({}))
    legal = list(map(find_game(game).move_type.parse, legal))
    assert list(map(str, typed_moves.moves_meant(presenter, typed_moves.plain(text), legal))) == meant


def test_preferans_against_mika_and_zika_becomes_an_ordinary_record(arena):
    keys = "\ufeffnonsense\r\n99\n\nhint\n" + "2\n" * 200
    text = played(
        arena, keys, "preferans", "--rule", "bula=20", "--rule", "max_deals=2", "--seed", 1, "--name", "Ana"
    ).stdout
    (record,) = records(arena)
    assert record["seats"] == ["Ana", "Mika", "Žika"] and record["rules"]["bula"] == 20
    assert text.count("is not a move") == 2 and re.search("Hint: .*“.+”", text) and text.count("Supe on Mika") == 2
    assert "Choose 2 cards" in text and text.count("“") == 1 and "\x1b" not in text
    assert not list(arena.folder.glob("results/games/*.saved.json")) and not arena.leftovers()
    replay, review = (shlex.split(line.partition(": arena ")[2]) for line in text.splitlines()[-2:])
    assert "Ana" in arena(*replay).stdout and "Review of Ana" in arena(*review, "--decisions", 3).stdout


@pytest.mark.parametrize("players", [2, 4])
def test_a_saved_game_goes_on_to_the_same_end(arena, players):
    words = (
        "skopa",
        "--rule",
        f"players={players}",
        "--rule",
        "max_deals=2",
        "--seed",
        5,
        "--seat",
        1,
        "--against",
        "first.py",
    )
    played(arena, "1\n" * 99, *words)
    assert "--resume" in played(arena, "1\n" * 3, *words).stderr
    waiting = arena.start("play", "--resume", stdin=subprocess.PIPE)
    waiting.stdin.write("1\n" * 9)
    waiting.stdin.flush()
    while "Deal 0" not in waiting.stdout.readline():
        assert waiting.poll() is None
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait(10) == 130 and "Saved" in waiting.stderr.read()
    played(arena, "1\n" * 99, "skopa", "--resume")
    unbroken, resumed = records(arena)
    assert unbroken == resumed and not arena.leftovers()


def test_a_bot_gets_its_notices_and_one_that_faults_is_replaced(arena):
    arena.write(
        "touchy.py",
        "from arena.sdk import serve\n"
        "serve(lambda ask: ask.legal[0] if ask.deal < 1 else 'x', on_deal_end=lambda end: print('deal', end.deal))",
    )
    text = played(arena, "1\n" * 99, "skopa", "--against", "touchy.py", "--rule", "max_deals=2").stdout
    (record,) = records(arena)
    assert text.count("touchy forfeits (illegal") == 1 and record["ranks"] == [1, 2]
    assert next(arena.folder.glob("results/games/*.log")).read_text().startswith("deal 0\n")
    arena("verify", next(arena.folder.glob("results/games/*.jsonl")))


def test_a_stored_game_opens_and_a_damaged_one_is_named(arena):
    path = shutil.copy(ROOT / "tests" / "fixtures" / "game-1.saved.json", arena.folder / "old.saved.json")
    kept = json.loads(path.read_text())
    for change, cause in [
        ({"format": 2}, "Upgrade arena"),
        ({"deals": [[["9Z", ""]]]}, "is damaged"),
        ({"seed": 1}, "not a saved"),
    ]:
        wrong = arena.write("wrong.json", json.dumps(kept | change))
        assert cause in played(arena, "", "--resume", wrong, status=2).stderr
    played(arena, "1\n" * 99, "--resume", path)
    moves = json.loads((arena.folder / "old.jsonl").read_text())["deals"][0]["moves"]
    assert [move for _, move in moves][: len(kept["deals"][0])] == [move for move, _ in kept["deals"][0]] != []


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_a_real_terminal_gets_colour_unless_it_is_refused(arena, no_colour, coloured):
    tmux = [required_program("tmux"), "-u", "-S", "tmux.socket"]

    def run(*words):
        return subprocess.run(
            [*tmux, *words], cwd=arena.folder, env=arena.environment, capture_output=True, text=True
        ).stdout

    run(
        "new-session", "-d", "-x", "80", "-y", "40", f"NO_COLOR={no_colour} {shlex.join(ARENA)} play preferans --seed 1"
    )
    try:
        wait_until(lambda: "2) bid 2" in run("capture-pane", "-p"))
        run("send-keys", "dalje", "Enter")
        wait_until(lambda: "says dalje" in run("capture-pane", "-p"))
        assert ("\x1b[31m" in run("capture-pane", "-p", "-e")) == coloured
    finally:
        run("kill-server")
    wait_until(lambda: not arena.leftovers())
