"""`arena compare`, and a config's `stop`."""

import json
import math
import re
import signal

import numpy as np
import pytest
from support import moody, wait_until

from arena.tournament.stats.sequential import STOPPING_ALLOWANCE, RunningMeanScores, SequentialTest

FLAKY = """from arena.sdk import serve
serve(lambda ask: ask.legal[0] if ask.seed % 200 else "x")"""


def compared(arena, *words):
    return json.loads(arena("compare", *words, "--seed", 3, "--format", "json").stdout)


def share(elo):
    return 1 / (1 + 10 ** (-elo / 400))


@pytest.mark.parametrize(
    ("pairs", "bounds", "llr"),
    [([223, 9863, 21279, 10037, 246], (0.5, 2.5), -3.07), ([871, 26175, 55983, 26678, 821], (0, 2), -4.98)],
)
def test_the_llr_agrees_with_fastchess(pairs, bounds, llr):
    results = np.random.default_rng(1).permutation(np.repeat(np.linspace(0, 1, 5), pairs))
    test = SequentialTest(*map(share, bounds), 1e-9, 1e-9, 0.5)
    assert test.feed(results, 0 * results) == len(results)
    assert test.llr == pytest.approx(llr, rel=0.01)


def test_how_blocks_arrive_changes_nothing():
    rng = np.random.default_rng(2)
    luck = rng.normal(0, 0.2, 3000)
    results = 0.52 + luck + rng.normal(0, 0.2, 3000)
    whole, piecemeal = (SequentialTest(0.5, share(20), 0.05, 0.05, 0.5) for _ in range(2))
    taken = whole.feed(results, luck)
    assert sum(map(piecemeal.feed, np.array_split(results, 211), np.array_split(luck, 211))) == taken < 3000
    assert (piecemeal.llr, piecemeal.mean()) == (whole.llr, whole.mean())


@pytest.mark.parametrize(("elo", "wrong"), [(0, "better"), (30, "not better")])
def test_both_error_rates_hold_with_luck_taken_out(elo, wrong):
    rng = np.random.default_rng(elo)
    errors = 0
    for _ in range(600):
        luck = rng.normal(0, 0.2, 2000)
        test = SequentialTest(0.5, share(30), 0.05, 0.05, 0.5)
        test.feed(share(elo) + 0.7 * luck + rng.normal(0, 0.2, 2000), luck)
        errors += test.verdict == wrong
    assert 0.02 < errors / 600 < 0.07


@pytest.mark.parametrize("gap", [0, 5, 20])
def test_the_interval_after_a_stop_covers_the_truth_and_agrees_with_the_verdict(gap):
    rng = np.random.default_rng(gap)
    plain = []
    widened = []
    for _ in range(1500):
        test = SequentialTest(0, 20, 0.05, 0.05, 60)
        test.feed(rng.normal(gap, 60, 1500), np.zeros(1500))
        estimate = test.mean().widened(STOPPING_ALLOWANCE)
        plain.append(test.mean().low < gap < test.mean().high)
        widened.append(estimate.low < gap < estimate.high)
        assert {"better": estimate.low > -1, "not better": estimate.high < 21}.get(test.verdict, not test.over)
    assert np.mean(plain) < np.mean(widened) > 0.93


def test_blocks_that_do_not_count_leave_a_bots_mean_in_the_test_as_it_is_in_the_tables():
    rng = np.random.default_rng(1)
    counts = rng.random(20_000) < 0.6
    scores = rng.normal(30, 10, len(counts)) * counts
    whole = RunningMeanScores().results(scores, counts)
    running = RunningMeanScores()
    parts = map(running.results, np.array_split(scores, 7), np.array_split(counts, 7))
    assert np.concatenate(list(parts)).tolist() == whole.tolist()
    assert whole.mean() == pytest.approx(scores[counts].mean(), abs=0.05)
    assert whole.std() / len(whole) ** 0.5 == pytest.approx(10 / counts.sum() ** 0.5, rel=0.02)


@pytest.mark.parametrize(
    ("first", "second", "game", "verdict"),
    [
        ("greedy", "first.py", "skopa --rule target=21", "better"),
        ("first.py", "greedy", "skopa --rule target=21", "not better"),
        ("random", "random", "skopa --rule players=3 --rule max_deals=1", "not better"),
        ("greedy", "random", "skopa --rule players=4 --rule max_deals=2", "better"),
        ("mika", "mika", "preferans --rule max_deals=2", "not better"),
        ("mika", "random", "preferans --rule max_deals=2", "better"),
    ],
)
def test_clear_cases_end_promptly_with_one_sound_sentence(arena, first, second, game, verdict):
    text = arena("compare", first, second, "--game", *game.split(), "--seed", 3).stdout
    report = arena.report()
    assert report["verdict"] == verdict and report["finished"] and report["blocks"] < 250
    assert text.splitlines()[-1] == report["summary"]
    assert f" is {verdict} than " in report["summary"] and f"after {report['matches']:,} matches" in report["summary"]
    assert not re.search(r"\bnan\b|\binf\b|\b0(\.0+)? to \+?0(\.0+)?(?![.\d])", text)
    test = report["test"]
    assert (test["gap_low"] is None or test["gap_low"] < test["gap"]) and test["gap"] < (test["gap_high"] or math.inf)


def test_any_number_of_workers_and_a_resume_store_the_same_run(arena):
    gate = arena.folder / "gate"
    bots = "expert", "moody.py", "--option-a", "effort=0", "--option-b", f"gate={gate}"
    words = *bots, "--game", "skopa", "--rule", "max_deals=1", "--bounds", 0, 3, "--time-ms", 100_000
    alone = compared(arena, *words, "--workers", 1, "--out", "one")
    gate.touch()
    process = arena.start("compare", *words, "--seed", 3, "--workers", 3, "--out", "three")
    wait_until(lambda: list(arena.folder.glob("gate.*")) and arena.report("three")["blocks"], 60)
    process.send_signal(signal.SIGINT)
    assert "Inconclusive" in process.communicate()[0] and process.returncode == 130
    gate.unlink()
    resumed = json.loads(arena("resume", "three", "--workers", 3, "--format", "json").stdout)
    assert resumed["test"] == alone["test"] and resumed["verdict"] == alone["verdict"] == "better"
    assert arena.records("one") == arena.records("three")


def test_a_config_asks_for_the_same_stop_and_the_budget_ends_it(arena):
    report = arena.run("greedy", "random", stop={"bounds": [0, 50], "alpha": "1%"}, matches=500, seed=3)
    same = compared(arena, "greedy", "random", "--game", "skopa", "--bounds", 0, 50, "--alpha", 0.01)
    assert report["test"] == same["test"] and report["test"]["llr_bounds"] == [-2.9857, 4.5539]
    short = arena.run("greedy", "random", stop=True, matches=6)
    assert short["verdict"] == "inconclusive" and "budget ran out" in short["summary"]
    assert "verdict" not in arena.run("greedy", "random", matches=2)


def test_faults_count_only_in_the_blocks_kept_and_a_broken_bot_ends_it(arena):
    report = arena.run("greedy", moody("illegal", one_in=3000), stop=True, matches=2000, workers=2)
    assert sum(bot["faults"] for bot in report["bots"]) == sum(len(record["faults"]) for record in arena.records())
    broken = arena.run("greedy", moody("illegal"), stop=True, matches=2000)
    assert broken["verdict"] == "inconclusive" and "moody was disqualified" in broken["summary"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("greedy nobody --game skopa", "bot B: there is no bot 'nobody'"),
        ("greedy mika --game skopa", "plays preferans, not skopa"),
        ("greedy random --game chess", "--game: unknown game"),
        ("greedy random --game skopa --rule players", "KEY=VALUE"),
        ("greedy random --game skopa --rule players=5", "--rule players=5: players must be"),
        ("greedy random --game skopa --bounds 5 5", "--bounds: the first bound must be below"),
        ("greedy random --game skopa --alpha nan", "--alpha: alpha must be a number"),
        ("greedy random --game skopa --beta 5", "--beta: beta is an error rate"),
    ],
)
def test_bad_arguments_are_named(arena, words, cause):
    assert cause in arena("compare", *words.split(), status=2).stderr


def test_disqualification_is_judged_in_schedule_order(arena):
    arena.write("flaky.py", FLAKY)
    words = "flaky.py", "random", "--game", "skopa", "--rule", "max_deals=2", "--bounds", -10, 0
    reports = [compared(arena, *words, "--workers", workers) for workers in (1, 3)]
    assert (
        reports[0]["summary"] == reports[1]["summary"] and reports[0]["stored_matches"] == reports[1]["stored_matches"]
    )
    assert reports[0]["bots"][0]["faults"] + reports[0]["bots"][1]["faults"] >= 10


def test_identical_bots_end_even_midway_between_the_bounds_and_a_misspelt_option_is_noticed(arena):
    words = "--rule", "max_deals=1", "--bounds", -20, 20, "--option-a", "efort=1"
    done = arena("compare", "greedy", "greedy", "--game", "skopa", *words)
    assert "the true gap lies between" in done.stdout and arena.report()["matches"] < 400
    assert "has no option 'efort'" in done.stderr
