"""The bundled bots keep to the public API, and the arena keeps out of the bots' folders."""

import ast
import doctest
import importlib
import pickle
import re
import runpy
import subprocess
import sys

import pytest
from support import ROOT

from arena.engine import Match
from arena.sdk import PreferansMove, PreferansView, SkopaMove

GENERATOR = runpy.run_path(str(ROOT / "docs" / "generate" / "python_reference.py"))
PUBLIC = list(GENERATOR["MODULES"])
REFERENCE = (ROOT / "docs" / "python-reference.md").read_text(encoding="utf-8")


def test_bundled_bots_import_only_public_names():
    imported = set()
    for path in ROOT.glob("bots/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("arena"):
                imported |= {(node.module, alias.name) for alias in node.names}
            assert not isinstance(node, ast.Import) or not any(alias.name.startswith("arena") for alias in node.names)
    assert len(imported) > 20
    assert imported <= {(module, name) for module in PUBLIC for name in importlib.import_module(module).__all__}


def test_the_python_reference_is_current():
    assert GENERATOR["page"]() == REFERENCE, "run `python docs/generate/python_reference.py`"


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_exists_and_is_in_the_reference(module):
    section = REFERENCE.split(f"\n## `{module}`\n")[1].split("\n## ")[0]
    public = importlib.import_module(module)
    for name in public.__all__:
        assert hasattr(public, name), name
        assert f"{module}.{name}" in PUBLIC or re.search(f"^### (class )?`{name}`$", section, re.M), name


@pytest.mark.parametrize("page", ["python.md", "search.md"])
def test_the_interactive_examples_print_what_they_show(page):
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(sessions, {}, page, None, 0))
    assert result.attempted and not result.failed


def test_luck_is_measured_without_any_bots_weights():
    code = """
import sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
from arena.games.dealer import Dealer
from arena.games.registry import find_game
game = find_game("skopa")
assert game.scoring(game.rules({"max_deals": 1})).luck(Dealer(game.pack, 1), [0] * 36).points
print(*(path for path in opened if path.endswith(".json")))
"""
    opened = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert opened == [str(ROOT / "arena" / "games" / "skopa" / "ai" / "luck_weights.json")]


def test_the_sdk_loads_no_game_and_no_part_of_the_runner():
    code = "import sys, arena.sdk; print(*sorted(name for name in sys.modules if name.startswith('arena')))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if not name.startswith(("arena.core", "arena.sdk", "arena._cython"))] == [
        "arena",
        "arena.games",
        "arena.games.bits",
    ]


def test_moves_are_values_that_read_and_write_the_protocols_strings():
    assert SkopaMove.parse(" 7d:4k+3b") == SkopaMove("7D", ("3B", "4K")) and str(SkopaMove("7D")) == "7D"
    assert PreferansMove.parse("Contract:Betl") == PreferansMove("contract", 6) != PreferansMove("bid", 6)
    assert PreferansMove.parse("discard:8h+7s").cards == ("7S", "8H") and PreferansMove.parse("th").kind == "play"
    for kind, text in [(SkopaMove, "7D:"), (SkopaMove, "11B"), (PreferansMove, "bid:8"), (PreferansMove, "discard:7S")]:
        with pytest.raises(ValueError, match="is not a move"):
            kind.parse(text)


def test_a_seat_that_neither_follows_nor_trumps_is_void_in_both():
    history = [(0, "bid:2"), (0, "7S"), (1, "7H"), (2, "7D"), (1, "8H"), (2, "8D"), (0, "9H")]
    view = PreferansView(**Match("preferans").view(0) | {"history": history})
    assert view.voids() == [set(), {"S"}, {"S", "H"}] and view.voids("C") == [set(), {"S", "C"}, {"S", "H", "C"}]
    assert view.voids("D") == [set(), {"S", "D"}, {"S", "H"}] and view.cards_played() == history[1:]


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_a_match_can_be_sent_to_another_process(game):
    match = Match(game, {"max_deals": 3}, seed=1)
    for _ in range(20):
        match.apply(match.legal()[-1])
    twin = pickle.loads(pickle.dumps(match))
    while not match.over:
        assert twin.view(0) == match.view(0)
        for each in (match, twin):
            each.apply(each.legal()[-1])
    assert twin.scores == match.scores
