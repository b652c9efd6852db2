"""The starter kits, built with their real toolchains."""

import json
import subprocess

import pytest
from support import ROOT, required_program

TOOLS = {"python": "python3", "js": "node", "cpp": "c++", "java": "javac", "rust": "cargo"}
AWKWARD = {"legal": ['a"\\/\b\f\n\r\té€😀 ],}'], "view": {"phase": "bid", "x": [-1.5e3, True, False, None, {}, [[]]]}}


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
    if lang in ("cpp", "java", "rust"):
        (built,) = (arena.folder.parent / f"{arena.folder.name}-cache").glob(
            "arena/bots/*/*/0/" + {"cpp": "bot", "java": "classes", "rust": "target/release/bot"}[lang]
        )
        lines = [{"type": "hello", "id": 0, "game": "preferans"}, {"type": "act", "id": 2**52 + 1, **AWKWARD}]
        text = "".join(f"{json.dumps(line, ensure_ascii=plain)}\n" for plain in (True, False) for line in lines)
        command = ["java", "-cp", built, "Bot"] if lang == "java" else [built]
        replies = subprocess.run(command, input=text.encode(), capture_output=True, timeout=20).stdout.splitlines()
        assert list(map(json.loads, replies)) == [{"id": 0}, {"id": 2**52 + 1, "move": AWKWARD["legal"][0]}] * 2


def test_a_build_error_shows_the_compilers_words_and_a_missing_toolchain_is_named(arena):
    required_program("c++")
    arena("new", "kit", "--lang", "cpp")
    arena.write("kit/bot.cpp", "int main() { return undeclared_thing; }")
    assert "undeclared_thing" in arena("check", "kit", status=1).stdout
    assert "already exists" in arena("new", "kit", status=2).stderr
    arena.environment["PATH"] = "/nowhere"
    assert "'cargo' is not on the PATH" in arena("new", "other", "--lang", "rust").stderr
    assert "'cargo' is not on the PATH" in arena("check", "other", status=2).stderr
