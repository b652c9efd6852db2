"""`arena resume --matches`: an extended run is the run that was planned at that size."""

import shutil
import threading

import pytest
from support import FIXTURES

import arena as library

RELEASE = FIXTURES / "4da4196"
SMALL = {"seed": 5, "workers": 1}


@pytest.fixture(autouse=True)
def in_own_folder(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])


def assert_same(extended, planned, *keys):
    assert list(extended.records()) == list(planned.records())
    first, second = extended.report(), planned.report()
    assert first["finished"]
    assert [first[key] for key in keys] == [second[key] for key in keys]


def test_a_run_that_had_not_met_every_table_is_extended_even_across_an_interruption(arena):
    bots = ["random", "greedy", "first.py"]
    config = {"game": "skopa", "bots": bots, "duplicate": False, **SMALL}
    short = library.run(config, matches=2)
    stop = threading.Event()
    with pytest.raises(library.Interrupted):
        library.resume(short, matches=11, stop=stop, progress=lambda *_: stop.set())
    assert (short.report()["finished"], short.report()["planned_matches"]) == (False, 11)
    assert_same(library.resume(short), library.run(config, matches=11), "planned_matches", "gaps")
    assert "already finished" in library.resume(short, matches=11).warnings[0]
    assert "new total" in arena("resume", short.folder, "--matches", 5, status=2).stderr
    arena.write("first.py", "# Another bot.")
    with pytest.raises(library.InputError, match="has changed"):
        library.resume(short, matches=20)
    assert (short.report()["finished"], short.report()["planned_matches"]) == (True, 11)


def test_a_comparison_goes_on_to_the_verdict_of_a_larger_budget_and_no_further():
    short = library.compare("greedy", "random", game="skopa", matches=4, **SMALL)
    assert short.report()["verdict"] == "inconclusive"
    planned = library.compare("greedy", "random", game="skopa", matches=500, **SMALL)
    assert_same(library.resume(short, matches=500), planned, "verdict", "test", "summary")
    assert short.report()["verdict"] == "better"
    with pytest.raises(library.InputError, match="test has already ended"):
        library.resume(short, matches=1000)


def test_a_diff_is_extended():
    options = {"game": "skopa", "options_a": {"risk": 0.3}, **SMALL}
    short = library.diff("greedy", "greedy", matches=2, **options)
    assert_same(library.resume(short, matches=5), library.diff("greedy", "greedy", matches=5, **options), "kinds")


@pytest.mark.parametrize(
    ("stored", "reason"),
    [
        (RELEASE / "skopa-tuning", "it is a tuning"),
        (FIXTURES / "store-2" / "tuning-interrupted", "it is a tuning"),
        (RELEASE / "skopa-league", "arena league run"),
        (RELEASE / "skopa-contest" / "finals" / "20270102-125712", "it is a league's final"),
        (FIXTURES / "acd3ce9" / "skopa-comparison", "test has already ended"),
    ],
)
def test_what_cannot_be_extended_is_refused_with_the_reason(arena, stored, reason):
    folder = shutil.copytree(stored, arena.folder / "stored")
    before = library.open_run(folder).report()
    with pytest.raises(library.InputError, match=reason):
        library.resume(folder, matches=50_000)
    assert library.open_run(folder).report() == before
