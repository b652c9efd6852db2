"""This benchmark does each shape of run with an older arena and with this one, in turn, and gives the speed-up.

PYTHON is the interpreter that has the older arena installed. Name CASES to run only those. A plain run must give
the same matches in both.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from harness import Timed, timed, write_config
from lockstep import PLAIN_BOT

from arena.core.resources import bundled

Work = Callable[[Path, str], Timed]
ONE_DEAL = {"max_deals": 1}
VERDICTS = 6


def run(folder: Path, python: str, **keys: Any) -> Timed:
    return timed(folder, "run", write_config(folder, **keys), "--format", "json", python=python)


def crowd(folder: Path, python: str, matches: int) -> Timed:
    bots = [{"run": [python, "-S", str(PLAIN_BOT.resolve())], "name": f"bot{number}"} for number in range(100)]
    return run(folder, python, bots=bots, rules={"players": 3} | ONE_DEAL, matches=matches)


def export(folder: Path, python: str) -> Timed:
    run(folder, python, bots=["random"] * 2, rules=ONE_DEAL, matches=1_000_000)
    return timed(folder, "export", keep_output=False, python=python)


def quick_start(folder: Path, python: str) -> Timed:
    return timed(folder, "run", bundled("configs") / "quickstart.yaml", "--seed", 1, python=python)


def league(folder: Path, python: str) -> Timed:
    anchors = "--anchor", "greedy", "--anchor", "random"
    timed(folder, "league", "init", "ladder", "--game", "skopa", *anchors, python=python)
    timed(folder, "submit", PLAIN_BOT.resolve(), "--league", "ladder", python=python)
    return timed(folder, "league", "run", "ladder", "--matches", 3000, python=python)


def submit(folder: Path, python: str) -> Timed:
    timed(folder, "league", "init", "ladder", "--game", "skopa", python=python)
    timed(folder, "new", "my_bot", python=python)
    return timed(folder, "submit", "my_bot", "--league", "ladder", python=python)


def single_requests(folder: Path, python: str) -> Timed:
    subprocess.run(["cc", "-O2", "-o", folder / "bot", PLAIN_BOT.with_suffix(".c")], check=True)
    return run(folder, python, bots=["./bot"] * 2, in_flight=1, matches=4000)


def after_run(folder: Path, python: str, words: str, **keys: Any) -> Timed:
    """Time a command on the matches of a run."""
    run(folder, python, **keys)
    return timed(folder, *words.split(), keep_output=False, python=python)


def verdicts(folder: Path, python: str, words: str) -> Timed:
    """Time the same comparison on several seeds, as the length of one is a matter of chance."""
    times = [timed(folder, "compare", *words.split(), "--seed", seed, python=python) for seed in range(VERDICTS)]
    return times[-1]._replace(seconds=sum(each.seconds for each in times))


COMPARISONS = {
    "compare-skopa": "greedy greedy --option-a risk=0.5 --game skopa",
    "compare-expert": "expert greedy --option-a effort=100 --game skopa",
    "compare-pairs": "greedy greedy --option-a table=0.5 --game skopa --rule players=4",
    "compare-bids": "mika mika --option-a bid=5.6 --game preferans",
    "compare-discards": "mika mika --option-a void=0.3 --game preferans",
    "compare-same": "mika mika --game preferans",
    "compare-zika": "zika mika --option-a effort=2 --game preferans",
}
CASES: dict[str, Work] = {
    "skopa": partial(run, bots=["random"] * 2, matches=20_000),
    "plain": partial(run, bots=[str(PLAIN_BOT.resolve())] * 2, matches=4000),
    "preferans": partial(run, game="preferans", bots=["random"] * 3, matches=1500),
    "short": partial(run, game="preferans", bots=["random"] * 3, matches=300),
    "league": league,
    "crowd": partial(crowd, matches=11_400),
    "export": export,
    "export-deals": partial(after_run, words="export --level deal --format csv", bots=["random"] * 2, matches=20_000),
    "export-decisions": partial(after_run, words="export --level decision", bots=["random"] * 2, matches=2000),
    "review-skopa": partial(after_run, words="review --bot greedy", bots=["greedy"] * 2, matches=300),
    "review-preferans": partial(after_run, words="review --bot mika", game="preferans", bots=["mika"] * 2, matches=300),
    "submit": submit,
    "single-requests": single_requests,
    "quickstart": quick_start,
    "field": partial(run, game="preferans", bots=["mika", "mika", "random", "random"], matches=2400),
    **{name: partial(verdicts, words=words) for name, words in COMPARISONS.items()},
}


def play_in(folder: Path) -> int:
    """Return a hash of all the cards and moves of the run in a folder."""
    records = map(json.loads, timed(folder, "export").output.splitlines())
    return hash(tuple(str((record["deals"], record["scores"])) for record in records))


def both(case: str, python: str, checks: bool) -> tuple[Timed, Timed]:
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        old = CASES[case](Path(first), python)
        new = CASES[case](Path(second), sys.executable)
        # A league's seed is its secret, an export plays nothing, and a test may end sooner or later.
        if (
            checks
            and not case.startswith(("league", "submit", "export", "review", "compare"))
            and play_in(Path(first)) != play_in(Path(second))
        ):
            sys.exit(f"{case}: the matches differ")
    return old, new


@click.command(help=__doc__)
@click.argument("python", type=click.Path(exists=True, dir_okay=False))
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--rounds", default=3, help="The number of tries. The quickest counts, as a machine's speed drifts.")
def main(python: str, cases: tuple[str, ...], rounds: int) -> None:
    for case in cases or CASES:
        tries = zip(*(both(case, python, checks=not number) for number in range(rounds)), strict=True)
        old, new = (min(own, key=lambda each: each.seconds) for own in tries)
        decisions = json.loads(new.output)["decisions"] if new.output.startswith("{") else 0
        rate = f", {decisions / new.seconds:,.0f} decisions a second" if decisions else ""
        print(f"{case}: {old.seconds:.1f} s to {new.seconds:.1f} s, {old.seconds / new.seconds:.2f}×{rate}", flush=True)


if __name__ == "__main__":
    main()
