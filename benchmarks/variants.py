"""This benchmark measures the presets: what a decision costs, and how the bundled bots play them.

Cost is CPU time for each decision of `random` against itself, as a ratio to the default rules in the same round.
"""

import json
import resource
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import click
from harness import ENDLESS_TEST, timed, write_config
from tabulate import tabulate

from arena.games.registry import find_game

ROUNDS = 3
DEALS = {"skopa": 15_000, "preferans": 40_000}
DEALS_A_MATCH = 5


def played(**keys: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        report: dict[str, Any] = json.loads(
            timed(Path(name), "run", write_config(Path(name), **keys), "--format", "json").output
        )
    return report


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(game: str, rules: dict[str, Any]) -> float:
    """Return the microseconds of a decision. Every match has the same number of deals, whatever its scores."""
    endless = {"target" if game == "skopa" else "bula": 10_000, "max_deals": DEALS_A_MATCH}
    before = cpu_seconds()
    report = played(game=game, rules=rules | endless, bots=["random"] * 2, matches=DEALS[game] // DEALS_A_MATCH)
    return float(1e6 * (cpu_seconds() - before) / report["decisions"])


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def speed() -> None:
    """Give each preset's cost of a decision."""
    rows = []
    for game in DEALS:
        forms: dict[str, dict[str, Any]] = {"default": {}} | {
            name: {"preset": name} for name in find_game(game).presets
        }
        rounds = [{name: cost(game, rules) for name, rules in forms.items()} for _ in range(ROUNDS)]
        for name in forms:
            ratio = median(each[name] / each["default"] for each in rounds)
            rows.append([game, name, median(each[name] for each in rounds), ratio])
    print(tabulate(rows, ["Game", "Rules", "CPU µs", "Ratio"], floatfmt=("", "", ".1f", ".2f")))


@main.command()
@click.option("--deals", default=1200)
def expert(deals: int) -> None:
    """Give the lead of expert over greedy, in points a deal, under each preset."""
    for preset in find_game("skopa").presets:
        rules = {"preset": preset, "max_deals": 1}
        (meeting,) = played(rules=rules, bots=["expert", "greedy"], matches=deals)["head_to_head"]
        gap, low, high = (meeting[f"score_gap{part}"] for part in ("", "_low", "_high"))
        print(f"{preset}: {meeting['bot']} leads by {gap:+.2f} ({low:+.2f} to {high:+.2f})", flush=True)


@main.command()
@click.argument("bot", type=click.Choice(["mika", "zika"]))
@click.option("--matches", default=600)
@click.option("--effort", type=int, help="For zika.")
def calls(bot: str, matches: int, effort: int | None) -> None:
    """Give a bot's lead, in points a match, over a copy of itself that never uses the traditional calls."""
    options = {"effort": effort} if effort else {}
    bots = [{"use": bot, "options": options}, {"use": bot, "name": "mute", "options": options | {"calls": False}}]
    keys = {"bots": bots, "matches": matches, "stop": ENDLESS_TEST | {"branch": True}}
    test = played(game="preferans", rules={"preset": "traditional"}, **keys)["test"]
    print(f"{bot} leads by {test['gap']:+.1f} ({test['gap_low']:+.1f} to {test['gap_high']:+.1f})")


if __name__ == "__main__":
    main()
