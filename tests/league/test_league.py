"""A league, with real submissions."""

import json
import shutil
import signal

import numpy as np
import pytest
from leagues import FIRST, LAST, contents, shown, submit, zipped
from support import ROOT, by_name, required_program, wait_until

from arena.tournament.stats.blocks import Blocks
from arena.tournament.stats.matchmaking import LadderSummary, best_table

VENV = {"folder/.venv/pyvenv.cfg": "", "folder/.venv/bin/python": ("/usr/bin/python3",)}


def test_versions_stay_comparable_and_the_same_content_changes_nothing(league):
    league.write("mine.py", FIRST)
    assert "mine@1 is number" in submit(league, "mine.py").stdout
    before = contents(league)
    league.write("packed.zip", zipped({"folder\\mine.py": FIRST, "__MACOSX/._mine.py": "x", **VENV}))
    for same in ("first.py", "packed.zip", "greedy"):
        assert "Nothing has changed" in submit(league, same).stderr and contents(league) == before
    league.write("mine.py", LAST)
    report = json.loads(submit(league, "mine.py", "--format", "json").stdout)
    assert report["submitted"] == "mine@2" and report["seed"] is None
    bots = by_name(report)
    assert bots["greedy"]["elo"] == 1500 and bots["mine@1"]["elo"] < 1500 and bots["mine@2"]["matches"] >= 60

    (league.folder / "mine.py").unlink()
    (league.folder / "ladder").rename(league.folder / "moved")
    league("league", "retire", "moved", "mine@1")
    later = json.loads(league("league", "run", "moved", "--matches", 40, "--format", "json").stdout)
    assert later["matches"] == report["matches"] + 40
    assert by_name(later)["mine@1"]["matches"] == bots["mine@1"]["matches"] and by_name(later)["mine@1"]["retired"]
    assert "'mine@2'" in league("league", "retire", "moved", "nobody", status=2).stderr
    assert "is an anchor" in league("league", "retire", "moved", "greedy", status=2).stderr

    (league.folder / "moved").rename(league.folder / "ladder")
    assert "mine@1 is back in play" in submit(league, "first.py").stderr
    back = by_name(shown(league))["mine@1"]
    assert not back["retired"] and back["matches"] == bots["mine@1"]["matches"]
    league("verify", "ladder")


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"bot.yaml": "run: a.py", "../../escaped.py": FIRST}, "outside its folder"),
        ({"C:\\escaped.py": FIRST}, "outside its folder"),
        ({"bot.yaml": "run: a.py", "a.py": ("../../../first.py",)}, "links outside"),
        ({"bot.yaml": "run: a.py", "here": (".",), "up": ("here/..",)}, "links outside"),
        ({"out": ("..",), "out/escaped.py": FIRST}, "twice"),
        ({"a.py": "#" * (2 << 20)}, "limit of 1 MB"),
        ({"a.py": FIRST, "b.py": FIRST}, "needs a bot.yaml"),
        ({"a.py": FIRST, "b.py": FIRST, "bot.yaml.txt": ""}, "Rename .bot.yaml.txt. to bot.yaml"),
        ({"bot.yaml": "run: bot.exe", "bot.exe": "MZ"}, "a program for Windows"),
        ({"bot.yaml": "run: a.py", "A.py": FIRST}, "Letter case matters"),
        ({"bot.yaml": "run: missing.py"}, "bot.yaml, line 1"),
        (None, "cannot be unpacked"),
    ],
)
def test_a_bad_zip_is_refused(tmp_path, members, cause):
    from arena.core.errors import InputError
    from arena.league.unpack import unpacked

    (tmp_path / "bot.zip").write_bytes(zipped(members) if members else b"no zip")
    (scratch := tmp_path / "deep" / "scratch").mkdir(parents=True)
    with pytest.raises(InputError, match=cause):
        unpacked(str(tmp_path / "bot.zip"), scratch, "skopa", 1, print)
    assert all(path.is_relative_to(scratch / "bot") for path in tmp_path.rglob("escaped.py"))


def test_a_refused_or_interrupted_submission_leaves_the_league_as_it_was(league):
    before = contents(league)
    league.write("wrong.py", FIRST.replace('ask["legal"][0]', '"nonsense"'))
    assert "is not a legal move" in submit(league, "wrong.py", status=1).stderr
    placing = f"os.path.exists({str(league.folder / 'ladder' / 'run.log')!r})"  # The check has ended by then.
    league.write("sly.py", "import os\n" + FIRST.replace('ask["legal"][0]', f'0 if {placing} else ask["legal"][0]'))
    assert "faults too often" in submit(league, "sly.py", status=1).stderr
    assert "is an anchor" in submit(league, "first.py", "--name", "greedy", status=2).stderr
    league.write("slow.py", "import time\n" + FIRST.replace('ask["legal"][0]', 'time.sleep(0.003) or ask["legal"][0]'))
    for number in (signal.SIGINT, signal.SIGKILL):
        process = league.start("submit", "slow.py", "--league", "ladder")
        while "Playing" not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(number)
        assert process.wait(10) in (130, -9)
    assert contents(league) == before


def test_two_at_once_lose_nothing_and_a_long_run_makes_way(league):
    league.write("last.py", LAST)
    running = league.start("league", "run", "ladder", "--matches", 10**7, "--workers", 1)
    wait_until(lambda: shown(league)["matches"])
    for process in [
        league.start("submit", bot, "--league", "ladder", "--workers", 1) for bot in ("first.py", "last.py")
    ]:
        assert process.wait(60) == 0
    running.send_signal(signal.SIGINT)
    assert running.wait(10) == 130
    bots = by_name(shown(league))
    assert bots["first@1"]["matches"] >= 60 and bots["last@1"]["matches"] >= 60
    league("verify", "ladder")


def test_a_submission_and_its_build_are_confined_by_default(arena):
    required_program("bwrap")
    words = "--anchor", "mika", "--anchor", "random", "--rule", "max_deals=1", "--placement", 24
    arena("league", "init", "ladder", "--game", "preferans", *words)
    blind = f"import os\nassert not os.path.exists({str(arena.folder / 'ladder' / 'run.db')!r})\n"
    members = {"x/bot.yaml": "{build: build.py, run: made.py}", "x/source": blind + FIRST}
    members["x/build.py"] = blind + "os.rename('source', 'made.py')"
    arena.write("entry.zip", zipped(members))
    assert "ran out before its rating settled" in submit(arena, "entry.zip").stderr
    report = json.loads(arena("league", "run", "ladder", "--matches", 6, "--format", "json").stdout)
    assert report["matches"] == 30 and by_name(report)["mika"]["adjusted_score"] == 0
    page = arena("league", "show", "ladder", "--format", "html").stdout
    assert "x@1" in page and "Seed" not in page


def test_a_stored_league_opens_and_plays_on(arena):
    shutil.copytree(ROOT / "tests" / "fixtures" / "league-1", arena.folder / "ladder")
    assert by_name(shown(arena))["first@1"]["matches"] == 6
    report = json.loads(arena("league", "run", "ladder", "--matches", 20, "--format", "json").stdout)
    assert report["matches"] == 26
    # Its `greedy` is one that this arena no longer has.
    assert by_name(report)["greedy"]["retired"] and by_name(report)["greedy@2"]["anchor"]


def test_matches_go_where_the_order_is_in_doubt():
    survey = LadderSummary(5, 2, 2, None)
    rng = np.random.default_rng(1)
    elo = [0, 400, 400, 800, 800]
    for one in range(5):
        for other in range(one + 1, 5):
            won = rng.binomial(2, 1 / (1 + 10 ** ((elo[other] - elo[one]) / 400)), (60, 1)).astype(float)
            won = np.ones((60, 1)) if one == 3 else won  # Twins, whose every block is level.
            survey.add(Blocks(np.tile([one, other], (60, 1)), np.full((60, 1), 2.0), won, *np.ones((2, 60, 2))))
    assert best_table(survey.posterior(), range(5), 2) == (1, 2)
    assert 0 in best_table(survey.posterior(), range(5), 2, newcomer=0)


def test_matchmaking_does_not_let_equal_bots_keep_their_luck():
    errors = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        survey = LadderSummary(12, 2, 2, None)
        for newcomer in range(1, 12):
            for batch in range(8):
                table = best_table(survey.posterior(), range(newcomer + 1), 2, newcomer) if batch else (0, newcomer)
                won = rng.binomial(2, 0.5, (5, 1)).astype(float)
                survey.add(Blocks(np.tile(table, (5, 1)), np.full((5, 1), 2.0), won, *np.ones((2, 5, 2))))
        belief = survey.posterior(with_lack_of_fit=False)
        errors += list(np.diff(belief.values) ** 2 / np.diag(belief.gap_variances(), 1))
    assert np.mean(errors) < 1.3
