"""A miniature of benchmarks/calibration.py: real commands on awkward bots, against the truth of many whole matches."""

import sys
from statistics import fmean

import pytest
from support import ROOT

sys.path.append(str(ROOT / "benchmarks"))
from calibrating.bench import Bench, Form
from calibrating.trials import Against, Compare, Diff, History, Ladder, Review, Run, Tune, report_checks

SKOPA = Form("skopa", {"max_deals": 1})
PREFERANS = Form("preferans", {"max_deals": 2})
CIRCLE = ["greedy", "random", *({"clan": clan} for clan in range(3))]
TWINS = [{"slip": 0.1, "salt": salt} for salt in range(2)]
GAUNTLET = [{"bid": 7.0}, "random", *TWINS]
TRIALS = [
    Run(SKOPA, CIRCLE, 6, 10_000, {"matches": 400}),
    Run(PREFERANS, GAUNTLET, 4, 6000, {"matches": 300, "schedule": "gauntlet"}),
    Run(SKOPA, [{"slip": 1.0, "salt": salt} for salt in range(12)], 4, keys={"matches": 400}),
    Compare(PREFERANS, [{}, {"memory": 1}], 2, 6000),
    Compare(PREFERANS, TWINS, 2),
    Against(PREFERANS, [{}, {"slip": 0.3}, "mika"], 1, 1800),
    History(SKOPA, [*TWINS, {"slip": 0.8}, "greedy"], 1, 2000, matches=100),
    Tune(PREFERANS, TWINS[1:], 1, budget=200),
    Diff(SKOPA, TWINS, 6, matches=60),
    Review(Form("preferans", {"max_deals": 1}), [], 2, 150, effort=1, decisions=150),
]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Bench(tmp_path)


def test_intervals_cover_the_truth_and_verdicts_are_right(bench):
    checks = [
        check
        for trial in TRIALS
        for seed in range(1, trial.repeats + 1)
        for check in trial.checks(bench, trial.play(bench, seed))
    ]
    intervals, verdicts = (
        [each.holds for each in checks if (each.kind == "interval") is wanted] for wanted in (True, False)
    )
    assert len(intervals) > 300 and fmean(intervals) >= 0.92
    assert len(verdicts) > 20 and fmean(verdicts) >= 0.9


def test_a_ladder_is_held_to_the_round_robin_and_the_checks_can_fail(bench):
    trial = Ladder(SKOPA, CIRCLE[:3], 1, 3000, more_matches=100)
    _, report = trial.play(bench, 1)
    truth = trial.truth(bench)
    # A league's seed is secret, so this asks only what a far wider interval all but guarantees.
    for bot in report["bots"]:
        true_elo = 1500 + truth.elo()[bot["name"].partition("@")[0]] - truth.elo()["greedy"]
        assert abs(bot["elo"] - true_elo) <= 2.5 * (bot["elo"] - (bot["elo_low"] or bot["elo"])) + 1e-6
    worst = report["bots"][-1]
    worst |= {"elo_low": 1600, "elo_high": 1700, "place_low": 1, "place_high": 1}
    assert {check.figure for check in report_checks(report, truth) if not check.holds} >= {"elo", "places"}
