"""This benchmark tunes bundled bots from poor values, and measures how much of the lost strength comes back.

Strength is the gap to the best known values, on decks that no tuning has seen. The ranges' middle is a baseline.
"""

import json
import tempfile
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click
from harness import ENDLESS_TEST, timed, write_config
from tabulate import tabulate

from arena.games.registry import find_game

MEASURING_SEED = 987_654_321


class Range(NamedTuple):
    low: float
    high: float
    poor: float
    best: float


class Problem(NamedTuple):
    bot: str
    ranges: dict[str, Range]
    measure: dict[str, Any]


PROBLEMS = {
    "skopa": Problem(
        "greedy",
        {
            "card": Range(0.0, 1.0, 0.8, 0.26),
            "dinar": Range(0.0, 1.0, 0.9, 0.27),
            "seven": Range(0.0, 1.0, 0.0, 0.55),
            "lijepa": Range(0.0, 3.0, 0.1, 1.9),
            "risk": Range(0.0, 3.0, 0.2, 2.9),
            "table": Range(0.0, 3.0, 2.5, 2.2),
        },
        {"matches": 6000, "stop": ENDLESS_TEST | {"branch": True}},
    ),
    "preferans": Problem(
        "mika",
        {
            "bid": Range(4.0, 9.0, 7.0, 5.15),
            "betl_talon": Range(-2.0, 4.0, -1.5, 2.5),
            "defend": Range(0.0, 6.0, 1.0, 2.65),
            "defend_alone": Range(0.0, 6.0, 1.5, 2.0),
            "void": Range(-2.0, 1.0, -1.0, 0.3),
        },
        {"matches": 200, "stop": ENDLESS_TEST | {"branch": True}},
    ),
}


def arena(*words: object, **config: Any) -> tuple[dict[str, Any], float]:
    with tempfile.TemporaryDirectory() as name:
        done = timed(Path(name), *words, write_config(Path(name), **config), "--format", "json")
    return json.loads(done.output), done.seconds


def shortfall(game: str, values: dict[str, float]) -> float:
    """Return by how much the best known values beat these, in Elo or in points a match."""
    problem = PROBLEMS[game]
    best = {name: each.best for name, each in problem.ranges.items()}
    bots = [{"use": problem.bot, "options": options} for options in (best, values)]
    report, _ = arena("run", game=game, bots=bots, seed=MEASURING_SEED, **problem.measure)
    return float(report["test"]["gap"])


def recovery(game: str, optimisers: tuple[str, ...], seeds: range, keys: dict[str, int]) -> list[list[object]]:
    problem = PROBLEMS[game]
    poor = {name: each.poor for name, each in problem.ranges.items()}
    params = {name: f"{each.low}:{each.high}" for name, each in problem.ranges.items()}
    lost = shortfall(game, poor)
    middle = 1 - shortfall(game, {name: (each.low + each.high) / 2 for name, each in problem.ranges.items()}) / lost
    rows: list[list[object]] = [[game, lost, "the middle", middle]]
    for optimiser in optimisers or [find_game(game).optimiser]:
        shares = []
        times = []
        for seed in seeds:
            bot = {"use": problem.bot, "options": poor}
            report, seconds = arena("tune", game=game, bot=bot, params=params, optimiser=optimiser, seed=seed, **keys)
            shares.append(1 - shortfall(game, report["best"]) / lost)
            times.append(seconds)
            click.echo(
                f"{game} {optimiser} {seed}: {shares[-1]:.1%} of {lost:.0f} in {seconds:.0f} s, {report['best']}",
                err=True,
            )
        enough = f"{sum(share >= 0.9 for share in shares)} of {len(shares)}"
        rows.append([game, lost, optimiser, median(shares), min(shares), enough, max(times)])
    return rows


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, default=tuple(PROBLEMS))
@click.option("--optimiser", "optimisers", multiple=True, help="Default: the game's own.")
@click.option("--runs", default=10)
@click.option("--first-seed", default=101)
@click.option("--matches", type=int, help="The budget of each tuning. Default: the command's own.")
def main(games: tuple[str, ...], optimisers: tuple[str, ...], runs: int, first_seed: int, matches: int | None) -> None:
    seeds = range(first_seed, first_seed + runs)
    rows = [row for game in games for row in recovery(game, optimisers, seeds, {"matches": matches} if matches else {})]
    headers = ["Game", "Lost", "Optimiser", "Median recovered", "Worst", "At least 90%", "Most seconds"]
    print(tabulate(rows, headers, floatfmt=("", ".0f", "", ".0%", ".0%", "", ".0f")))


if __name__ == "__main__":
    main()
