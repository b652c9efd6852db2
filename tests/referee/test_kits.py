"""The starter kits, built with their real toolchains."""

import json
import re
import subprocess
from functools import cache

import pytest
from support import ROOT, required_program

from arena import rule_vectors
from arena.sdk import PreferansView, SkopaMove, SkopaView

TOOLS = {"python": "python3", "js": "node", "cpp": "c++", "java": "javac", "rust": "cargo"}
AWKWARD = 'a"\\/\b\f\n\r\té€😀 ],}'
UNKNOWN = [-1.5e3, True, False, None, {}, [[]]]


@pytest.mark.parametrize("lang", TOOLS)
def test_a_kit_builds_in_the_sandbox_and_plays_both_games_as_the_python_one_does(arena, lang):
    required_program(TOOLS[lang])
    required_program("bwrap")
    arena("new", "kit", "--lang", lang)
    python = str(ROOT / "bots" / "kits" / "python")
    for game, rules in (("skopa", {"preset": "escoba"}), ("preferans", {"preset": "traditional"})):
        keys = {"game": game, "rules": rules | {"max_deals": 3}, "matches": 4, "duplicate": False}
        plays = []
        for bot in ("kit", python):
            report = arena.run({"use": bot, "name": "kit"}, "random", sandbox=bot == "kit", **keys)
            plays.append(arena.records(report["folder"]))
        assert plays[0] == plays[1] and not any(record["faults"] for record in plays[0])
    assert "/results/" in (arena.folder / "kit/.gitignore").read_text() and (arena.folder / "kit/README.md").is_file()
    if lang != "python":
        reads_and_writes_every_kind_of_move(command_of(arena, lang))


def command_of(arena, lang):
    if lang == "js":
        return ["node", arena.folder / "kit/bot.mjs"]
    (built,) = (arena.folder.parent / f"{arena.folder.name}-cache").glob(
        "arena/bots/*/*/0/" + {"cpp": "bot", "java": "classes", "rust": "target/release/bot"}[lang]
    )
    return ["java", "-cp", built, "Bot"] if lang == "java" else [built]


def reads_and_writes_every_kind_of_move(command):
    """A kit writes its reply from a typed move, so with one legal move it must give back the same text."""
    lines = [{"type": "hello", "id": 0, "game": AWKWARD}]
    wanted = [{"id": 0, "error": f"this bot does not play {AWKWARD}"}]
    for game, view, move in views_and_moves():
        numbers = dict.fromkeys(["id", "match"], 2**52 + 1) | dict.fromkeys(["deal", "seat", "seed", "time_ms"], 1)
        lines.append({"type": "hello", "id": 0, "game": game, "rules": {}, "options": {}})
        lines.append({"type": "act", **numbers, "view": view, "legal": [move], "x": UNKNOWN})
        note = {"note": f"takes {len(SkopaMove.parse(move).taken)} of {len(view['table'])}"} if game == "skopa" else {}
        wanted += [{"id": 0}, {"id": 2**52 + 1, "move": move, **note}]
    text = "".join(f"{json.dumps(line, ensure_ascii=plain)}\n" for plain in (True, False) for line in lines)
    replies = subprocess.run(command, input=text.encode(), capture_output=True, timeout=20).stdout.splitlines()
    assert list(map(json.loads, replies)) == wanted * 2


@cache
def views_and_moves():
    cases = {}
    for game, rules in (("skopa", {}), ("preferans", {"preset": "traditional"})):
        for vector in rule_vectors(game, rules=rules, deals=1):
            cases |= {(game, move): vector["next"] for move in vector["legal"][-3:]}
    cases["preferans", "discard"] = vector["next"]
    return [(game, view, move) for (game, move), view in cases.items()]


@pytest.mark.parametrize("lang", ["js", "cpp", "java", "rust"])
def test_a_kit_reads_every_field_of_the_views(lang):
    for game, view in (("skopa", SkopaView), ("preferans", PreferansView)):
        (source,) = (ROOT / "bots/kits" / lang).rglob(f"?{game[1:]}.*")
        assert set(re.findall(r'json(?:\["|\.get\("|\.)(\w+)', source.read_text())) >= set(view.__struct_fields__)


def test_a_starter_goes_into_a_repository_that_has_a_readme(arena):
    arena.write("mine/README.md", "Mine")
    assert "README.md was already there, and is kept" in arena("new", "mine").stderr
    assert (arena.folder / "mine/README.md").read_text() == "Mine" and (arena.folder / "mine/.gitignore").is_file()


def test_a_build_error_shows_the_compilers_words_and_a_missing_toolchain_is_named(arena):
    required_program("c++")
    arena("new", "kit", "--lang", "cpp")
    arena.write("kit/bot.cpp", "int main() { return undeclared_thing; }")
    assert "undeclared_thing" in arena("check", "kit", status=1).stdout
    assert "already exists" in arena("new", "kit", status=2).stderr
    arena.environment["PATH"] = "/nowhere"
    assert "'cargo' is not on the PATH" in arena("new", "other", "--lang", "rust").stderr
    assert "'cargo' is not on the PATH" in arena("check", "other", status=2).stderr
