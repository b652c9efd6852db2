"""`arena history` rates a bot's commits."""

import csv
import io
import json
from itertools import pairwise

import numpy as np
import pytest
from leagues import FIRST
from repositories import commit
from support import FIXTURES

from arena.analysis.commit_history import _change
from arena.games.registry import find_game

TAKER = FIRST.replace('ask["legal"][0]', 'max(ask["legal"], key=len)')
WORDS = "history", "repo/bot", "--game", "skopa", "--against", "random", "--rule", "max_deals=2", "--workers", 1


def rated(arena, *words):
    done = arena(*WORDS, "--matches", 200, "--format", "json", *words)
    return json.loads(done.stdout), done.stderr.count("Playing")


def test_it_names_the_commits_that_matter_and_plays_only_what_is_new(arena, new_page):
    assert TAKER != FIRST
    hashes = [commit(arena, "Start", {"bot/bot.yaml": "run: bot.py", "bot/bot.py": FIRST})]
    commit(arena, "Elsewhere", {"README.md": ""})
    steps = {"=Take <b>": TAKER, "Break it": "def (", "Add a comment": TAKER + "# Why.\n"}
    hashes += [commit(arena, subject, {"bot/bot.py": text}) for subject, text in steps.items()]
    first, played = rated(arena)
    rows = first["revisions"]
    assert [row["commit"] for row in rows] == hashes and played == 3
    assert [row["change"] and row["change"]["verdict"] for row in rows] == [None, "gained", None, "same"]
    assert rows[1]["change"]["value"] == pytest.approx(rows[1]["gap"] - rows[0]["gap"], abs=0.5)
    assert 0 < rows[1]["gap_low"] < rows[1]["gap"] < rows[1]["gap_high"] and "cannot start" in rows[2]["problem"]
    assert f"{hashes[1][:7]} gained" in first["summary"] and first["overall"]["verdict"] == "gained"

    commit(arena, "Go back", {"bot/bot.py": FIRST + "# Again.\n"})
    later, played = rated(arena)
    assert later["revisions"][:4] == rows and later["revisions"][4]["change"]["verdict"] == "lost" and played == 1
    assert [row["commit"] for row in rated(arena, "--commits", "HEAD~3..HEAD~1")[0]["revisions"]] == hashes[2:]
    table = list(csv.DictReader(io.StringIO(arena(*WORDS, "--matches", 200, "--format", "csv").stdout)))
    assert (table[1]["subject"], table[1]["verdict"]) == ("'=Take <b>", "gained")
    html = arena.write("history.html", arena(*WORDS, "--matches", 200, "--format", "html").stdout)
    page = new_page(html.as_uri())
    assert "=Take <b>" in page.inner_text("table") and hashes[0][:7] in page.text_content("figure svg")


def test_a_kept_seed_is_read_and_mistakes_are_not_blamed_on_commits(arena):
    commit(arena, "Start", {"bot/bot.yaml": "run: bot.py", "bot/bot.py": FIRST})
    arena.write("results/history-bot/history.json", (FIXTURES / "history-1.json").read_text())
    assert "Seed 2027\n" in arena(*WORDS, "--matches", 2).stdout
    arena.write("broken.py", "def (")
    assert "'broken' cannot start" in arena(*WORDS, "--against", "broken.py", status=1).stderr
    for words, cause in {
        ("--commits", "HEAD"): "takes a number",
        ("--commits", "HEAD..HEAD"): "no commit changed",
        ("--commits", "nope..HEAD"): "nope..HEAD",
        ("--against", "mika"): "plays preferans",
    }.items():
        assert cause in arena(*WORDS, *words, status=2).stderr


@pytest.mark.parametrize("share_that_differs", [0.02, 0.2, 1.0])
def test_ten_equal_commits_are_seldom_told_apart(share_that_differs):
    scoring = find_game("preferans").scoring(find_game("preferans").rules({}))
    rng = np.random.default_rng(1)
    wrong = 0
    for _ in range(200):
        results = rng.standard_t(4, (10, 100)) * 100 * (rng.random((10, 100)) < share_that_differs)
        verdicts = {_change(earlier, later, scoring, 9).verdict for earlier, later in pairwise(results)}
        wrong += bool(verdicts & {"gained", "lost"})
    assert wrong <= 14


def test_a_file_is_followed_through_all_that_it_used_and_so_is_its_opponent(arena):
    reads = FIRST.replace('["legal"][0]', '["legal"][int(open("pick.txt").read())]')
    hashes = [
        commit(arena, "Start", {"bot.py": "import old", "old.py": reads, "pick.txt": "0"}),
        commit(arena, "Data", {"pick.txt": "-1"}),
        commit(arena, "Module", {"old.py": reads + "# Why.\n"}),
    ]
    commit(arena, "Elsewhere", {"notes.md": ""})
    hashes.append(commit(arena, "Rename", {"bot.py": "import new", "new.py": reads}))
    arena.write("rival/rival.py", reads)
    words = "history", "repo/bot.py", *WORDS[2:], "--against", "rival/rival.py", "--matches", 2, "--format", "json"
    arena.write("rival/pick.txt", "0")
    first = json.loads(arena(*words, "--seed", 5).stdout)
    assert [row["commit"] for row in first["revisions"]] == hashes
    assert json.loads(arena(*words).stdout) == first
    arena.write("rival/pick.txt", "-1")
    assert "Playing" in arena(*words, "--commits", 1).stderr
