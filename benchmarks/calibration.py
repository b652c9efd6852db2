"""This benchmark holds the arena's intervals and verdicts to the truth, on awkward but ordinary bots.

It runs each command many times with its defaults, and compares every figure with that of a far longer round-robin of
whole matches. Most matches are cut to a few deals, and some budgets are lowered, so that all this takes about an hour
on two cores. Each result is kept in a folder, so a stopped calibration goes on where it was. After a change to the
arena, use a new folder. Give WORDS to run only the trials that have one of them in their command or title.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
from calibrating.bench import Bench, Bot, Form
from calibrating.trials import Against, Check, Compare, Diff, Final, History, Ladder, Review, Run, Trial, Tune
from tabulate import tabulate

from arena.tournament.executors.cores import usable_cores

TARGETS = {"interval": 0.92, "verdict": 0.93, "equals": 0.93}
"""At least this share of each kind of check must hold."""

SKOPA = Form("skopa", {"max_deals": 3})
PAIRS = Form("skopa", {"players": 4, "max_deals": 2})
PREFERANS = Form("preferans", {"max_deals": 4})
SKOPA_DEAL = Form("skopa", {"max_deals": 1})
PREFERANS_DEAL = Form("preferans", {"max_deals": 1})
GAUNTLET = {"schedule": "gauntlet"}


def equals(count: int, slip: float) -> list[Bot]:
    return [{"slip": slip, "salt": salt} for salt in range(count)]


CLANS: list[Bot] = [{"clan": clan} for clan in range(3)]
SKOPA_FIELD: list[Bot] = ["greedy", "random", *CLANS, *equals(2, 0.2), {"set_order": 0.1, "crash": 3000}]
PREFERANS_FIELD: list[Bot] = [
    "mika",
    "random",
    *equals(2, 0.2),
    {"memory": 1, "illegal": 1500},
    {"clan": 0, "bid": 7.0},
]
TIMID_FIRST: list[Bot] = [{"bid": 7.0}, "mika", *equals(3, 1.0)]

TRIALS: dict[str, dict[str, Trial]] = {
    "run": {
        "Skopa, a mixed field": Run(SKOPA, SKOPA_FIELD, 100, 60_000),
        "Skopa, a gauntlet": Run(SKOPA, SKOPA_FIELD, 60, 60_000, GAUNTLET),
        "Skopa, 20 equal bots": Run(SKOPA_DEAL, equals(20, 1.0), 150),
        "Preferans, a mixed field": Run(PREFERANS, PREFERANS_FIELD, 60, 48_000),
        "Preferans, a gauntlet": Run(PREFERANS, TIMID_FIRST, 60, 36_000, GAUNTLET),
        "Preferans, 20 equal bots": Run(PREFERANS_DEAL, equals(20, 1.0), 100),
    },
    "compare": {
        "Skopa, equal": Compare(SKOPA, equals(2, 0.05), 100),
        "Skopa, set order": Compare(SKOPA, [{}, {"set_order": 0.06}], 80, 60_000),
        "Skopa, far apart and slow": Compare(Form("skopa"), [{"think_ms": 0.2}, {"slip": 0.5}], 40, 8000),
        "Skopa in pairs, equal": Compare(PAIRS, equals(2, 0.005), 60),
        "Skopa in pairs, memory": Compare(PAIRS, [{}, {"memory": 2, "slip": 0.01}], 40, 40_000),
        "Preferans, equal": Compare(PREFERANS, equals(2, 0.02), 100),
        "Preferans, bolder bids": Compare(Form("preferans"), [{"bid": 5.7}, {}], 60, 30_000),
        "Preferans, far apart": Compare(PREFERANS, [{}, {"bid": 7.0}], 60, 12_000),
        "Preferans, memory": Compare(PREFERANS, [{}, {"memory": 1}], 60, 30_000),
        "Preferans, rare memory": Compare(PREFERANS, [{"bid": 5.8}, {"memory": 2}], 60, 30_000),
        "Preferans, faults": Compare(PREFERANS, [{"illegal": 1200}, {"slip": 0.07}], 40, 30_000),
    },
    "tune": {
        "Skopa, an idle option": Tune(SKOPA_DEAL, [{"slip": 0.05, "salt": 1}], 30),
        "Preferans, an idle option": Tune(PREFERANS_DEAL, [{"slip": 0.02, "salt": 1}], 30),
        "Preferans, a useful option": Tune(
            PREFERANS_DEAL, [{"bid": each} for each in (6.4, 5.6, 7.0)], 30, 48_000, "bid"
        ),
    },
    "diff": {
        "Skopa, equal": Diff(SKOPA, equals(2, 0.02), 60),
        "Skopa, rare slips": Diff(SKOPA_DEAL, [{}, {"slip": 0.004}], 60, 40_000),
        "Preferans, equal": Diff(PREFERANS, equals(2, 0.02), 60),
        "Preferans, memory": Diff(PREFERANS, [{}, {"memory": 1}], 40, 30_000),
    },
    "compare --against": {
        "Skopa, equal against two": Against(SKOPA, [*equals(2, 0.02), "greedy", {"slip": 0.5}], 50),
        "Skopa, against a far weaker bot": Against(SKOPA, [{}, {"slip": 0.05}, {"slip": 0.6}], 40, 60_000),
        "Preferans, equal against memory": Against(PREFERANS, [*equals(2, 0.02), {"memory": 1}], 50),
        "Preferans, apart against two": Against(PREFERANS, [{}, {"slip": 0.05}, "mika", {"bid": 7.0}], 40, 36_000),
    },
    "tune --against": {
        "Skopa, an idle option": Tune(SKOPA_DEAL, [{"slip": 0.05, "salt": 1}], 15, against=["greedy"]),
        "Preferans, an idle option": Tune(PREFERANS_DEAL, [{"slip": 0.02, "salt": 1}], 15, against=["mika"]),
    },
    "diff --against": {
        "Skopa, equal": Against(SKOPA, [*equals(2, 0.02), "greedy"], 40, command="diff"),
        "Preferans, apart": Against(PREFERANS, [{}, {"slip": 0.05}, "mika"], 40, 36_000, "diff"),
    },
    "history": {
        "Skopa, five equal commits": History(SKOPA, [*equals(5, 0.05), "greedy"], 30, 40_000),
        "Preferans, one loss": History(PREFERANS, [*equals(3, 0.02), *equals(2, 0.2), "mika"], 30, 30_000),
    },
    "review": {
        "Skopa": Review(SKOPA_DEAL, [], 50, 6000, effort=100),
        "Preferans": Review(PREFERANS_DEAL, [], 50, 4000, effort=2),
    },
    "league": {
        "Skopa": Ladder(SKOPA, SKOPA_FIELD, 20, 60_000),
        "Preferans": Ladder(PREFERANS, PREFERANS_FIELD, 20, 48_000),
    },
    "final": {
        "Skopa, a mixed field": Final(SKOPA, SKOPA_FIELD[2:], 20, 60_000),
        "Skopa, 20 equal bots": Final(SKOPA_DEAL, equals(20, 1.0), 30, words=("--matches", 760)),
        "Preferans, 20 equal bots": Final(PREFERANS_DEAL, equals(20, 1.0), 15, words=("--matches", 480)),
    },
}


def calibrate(bench: Bench, trial: Trial, seeds: Iterable[int], pool: ThreadPoolExecutor) -> list[Check]:
    trial.prepare(bench)
    outputs = pool.map(lambda seed: bench.kept((trial, seed), partial(trial.play, bench, seed)), seeds)
    return [check for output in outputs for check in trial.checks(bench, output)]


def cells(checks: Sequence[Check]) -> list[str]:
    """Return the share of intervals that cover, of verdicts that are wrong, and of equal fields that are split."""
    row = []
    for kind, target in TARGETS.items():
        held = [check.holds for check in checks if check.kind == kind]
        share = sum(held) / max(len(held), 1)
        text = f"{share if kind == 'interval' else 1 - share:.1%} of {len(held):,}{' !' * (share < target)}"
        row.append(text if held else "")
    return row


def table(first: str, groups: Mapping[str, Sequence[Check]]) -> str:
    rows = [[title, *cells(checks)] for title, checks in groups.items()]
    return tabulate(rows, [first, "Intervals that cover", "Wrong verdicts", "Equal bots told apart"], "github")


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
@click.option("--folder", type=Path, default="results/calibration", help="Where the results are kept.")
@click.option("--repeats", default=1.0, help="Multiply each trial's number of seeds by this.")
def main(words: tuple[str, ...], folder: Path, repeats: float) -> None:
    bench = Bench(folder)
    chosen = [
        (command, title, trial)
        for command, trials in TRIALS.items()
        for title, trial in trials.items()
        if any(word in f"{command}: {title}" for word in words or [""])
    ]
    by_trial, by_figure, by_command = (defaultdict[str, list[Check]](list) for _ in range(3))
    with ThreadPoolExecutor(usable_cores()) as pool:
        for command, title, trial in chosen:
            checks = calibrate(bench, trial, range(1, round(repeats * trial.repeats) + 1), pool)
            print(f"{command}: {title}", *cells(checks), sep="; ", file=sys.stderr)
            by_trial[f"{command}: {title}"] = checks
            by_command[f"{command}: {trial.form.game}"] += checks
            for check in checks:
                by_figure[f"{command}: {check.figure}"].append(check)
    print(table("Trial", by_trial), table("Figure", by_figure), table("Command", by_command), sep="\n\n")
    if any("!" in cell for checks in by_command.values() for cell in cells(checks)):
        sys.exit("A command has missed a target, marked with !")


if __name__ == "__main__":
    main()
