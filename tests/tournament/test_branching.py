"""Comparisons that play on from where two bots differ."""

import json
import threading
from collections import Counter

import pytest

import arena as library
from arena.tournament.watcher import Watcher

SHORT = {"max_deals": 2}


def compared(arena, game="preferans", rules=SHORT, **keys):
    bot = arena.folder / "knobs.py"
    out = arena.folder / f"run-{len(list(arena.folder.glob('run-*')))}"
    return library.compare(bot, bot, game=game, rules=rules, out=out, **{"seed": 5, "workers": 1} | keys)


@pytest.mark.parametrize(("game", "rules"), [("preferans", SHORT), ("skopa", {"players": 3, "max_deals": 1})])
def test_branches_measure_the_gap_of_whole_matches(arena, game, rules):
    keys = {"options_b": {"slip": 0.5}, "bounds": (0, 0.001), "alpha": 1e-9, "beta": 1e-9, "workers": 2}
    branched = compared(arena, game, rules, branch=True, matches=300, **keys).report()["test"]
    whole = compared(arena, game, rules, branch=False, matches=900, **keys).report()["test"]
    assert (branched["method"], whole["method"]) == ("branches", "whole matches")
    assert branched["gap_low"] > 0 and whole["gap_low"] > 0
    assert branched["gap_low"] < whole["gap_high"] and whole["gap_low"] < branched["gap_high"]


def test_close_bots_are_branched_alike_on_any_number_of_workers_and_the_report_says_so(arena):
    one, two = (compared(arena, options_a={"bid": 5.6}, matches=30, workers=workers) for workers in (1, 2))
    report = one.report()
    assert report["test"] == two.report()["test"] and list(one.records()) == list(two.records())
    assert 0 < report["test"]["parted"] < report["test"]["tried"] / 5
    assert report["decisions"] > 2 * sum(bot["decisions"] for bot in report["bots"])
    assert "Measured on branches" in one.render() and "knobs bid=5.6" in one.render()
    arena("verify", one.folder)


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"memory": True}, "may keep memory"), ({"slip": 1.0}, "choose differently"), ({"crash_above": 0}, "faulted")],
)
def test_whole_matches_are_played_where_branches_would_mislead_or_not_pay(arena, options, reason):
    run = compared(arena, options_a=options, matches=6, branch=True if "memory" in options else None)
    assert run.report()["test"]["method"] == "whole matches" and reason in run.report()["test"]["whole_because"]
    assert reason in run.render()


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [({"grudge": "7S 8D 9H"}, "may keep memory"), ({"illegal_one_in": 5000}, "faulted")],
)
def test_a_flaw_too_rare_for_the_probe_starts_the_test_over_and_gives_the_answer_of_whole_matches(arena, flaw, reason):
    keys = {"options_b": flaw, "rules": {"max_deals": 3}, "bounds": (0, 1), "matches": 420, "seed": 2}
    words = [f"--option-b={name}={value}" for name, value in flaw.items()]
    words += "--game", "preferans", "--rule", "max_deals=3", "--bounds", 0, 1, "--matches", 420, "--seed", keys["seed"]
    said = arena("compare", "knobs.py", "knobs.py", *words, "--workers", 2, "--out", "restarted").stderr
    assert "Starting over with whole matches" in said and reason in said
    restarted = arena.report("restarted")
    whole = compared(arena, branch=False, **keys)
    assert reason in restarted["test"]["whole_because"] and restarted["finished"]
    assert restarted["test"] | {"whole_because": None} == whole.report()["test"]
    assert arena.records("restarted") == list(whole.records())
    arena("verify", "restarted")


def test_a_test_that_is_stopped_just_as_it_starts_over_resumes_to_the_same_end(arena):
    class Stopper(Watcher):
        def tell(self, message):
            self.stop.set()

    keys = {"options_b": {"grudge": "7S 8D 9H"}, "rules": {"max_deals": 3}, "bounds": (0, 1), "matches": 420, "seed": 2}
    (watcher := Stopper()).stop = threading.Event()
    with pytest.raises(library.Interrupted) as stopped:
        compared(arena, progress=watcher, stop=watcher.stop, **keys)
    assert stopped.value.run.report()["matches"] == 0
    resumed = library.resume(stopped.value.run)
    assert list(resumed.records()) == list(compared(arena, branch=False, **keys).records())


@pytest.mark.parametrize("seed", range(3))
def test_memory_that_shows_in_one_contract_of_five_is_never_branched(arena, seed):
    report = compared(arena, rules={}, options_b={"grudge": "7S"}, seed=seed, matches=24).report()
    assert report["test"]["method"] == "whole matches" and "memory" in report["test"]["whole_because"]


def test_memory_that_both_bots_share_is_found_too(arena):
    both = {"grudge": "7S"}
    report = compared(arena, rules={"max_deals": 6}, options_a=both | {"bid": 5.8}, options_b=both, matches=24).report()
    assert "memory" in report["test"]["whole_because"]


def test_the_standings_of_distant_bots_on_branches_are_those_of_the_test(arena):
    run = compared(arena, options_b={"bid": 7.0}, branch=True)
    report = run.report()
    first, second = report["bots"]
    assert report["verdict"] == "better" and (first["place_high"], second["place_low"]) == (1, 2)
    assert first["score"] - second["score"] == pytest.approx(report["test"]["gap"], abs=0.001)
    assert [report["gaps"][0][key] for key in ("gap", "gap_low")] == [report["test"][key] for key in ("gap", "gap_low")]
    assert "tell the bots apart" not in run.render() and "Score is measured on the branches" in run.render()


def test_a_bot_that_asks_for_notices_is_not_branched(arena):
    bots = [{"use": "moody.py", "options": {"wants": ["deal_end"]}}, "moody.py"]
    report = arena.run(*bots, game="preferans", rules=SHORT, stop={"branch": True}, matches=6)
    assert "memory" in report["test"]["whole_because"]


@pytest.mark.parametrize("command", ["compare", "diff", "tune"])
def test_no_process_is_shown_the_same_cards_in_two_matches(arena, command):
    (diary := arena.folder / "diary").mkdir()
    bot = arena.folder / "knobs.py"
    options = {"diary": str(diary)}
    keys = {"game": "preferans", "rules": SHORT, "seed": 1, "workers": 1, "out": arena.folder / "run"}
    if command == "tune":
        library.tune(bot, params={"bid": (5.0, 7.0)}, options=options, matches=40, **keys)
    else:
        getattr(library, command)(bot, bot, options_a=options | {"bid": 5}, options_b=options, matches=10, **keys)
    asks = [[json.loads(line) for line in path.read_text().splitlines()] for path in diary.iterdir()]
    # A request's seed follows from the deck, the move's number and the seat, so it shows cards that come again.
    assert Counter(seed for own in asks for *_, seed, _ in own).most_common(1)[0][1] > 1
    assert all(len({seed for *_, seed, _ in own}) == len(own) for own in asks)


def test_require_gates_on_the_verdict(arena):
    words = "--game", "skopa", "--seed", 1, "--require", "better", "--no-luck", "--bounds", 0, 200
    arena("compare", "greedy", "random", *words)
    assert "'not better'" in arena("compare", "random", "greedy", *words, status=1).stderr
    disqualified = arena("compare", "greedy", "moody.py", "--option-b", "mood=illegal", *words, status=1)
    assert "disqualified" in disqualified.stdout
