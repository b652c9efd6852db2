"""This benchmark tests what `zika` and `pera`, as judges, say of bids and defences.

Wherever a judge disputes mika's choice, both moves are played out on the true cards, by mika in every seat. A good
judge's loss is what its move then gains on average.
"""

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from itertools import count, islice
from typing import Any

import click
import msgspec

from arena.core.resources import bundled
from arena.engine import Match
from arena.sdk import Judge, PreferansView

JUDGES = "zika", "pera"
sys.path += [str(bundled("bots") / name) for name in ("mika", *JUDGES)]


def request(match: Match, seed: int, played: str = "") -> Judge[Any]:
    seat = match.turn or 0
    view = msgspec.convert(match.view(seat), PreferansView)
    return Judge(0, 0, 0, seat, seed, 60_000, view, match.legal(), match.rules, {}, "preferans", played)


def mikas_move(match: Match) -> str:
    legal = match.legal()
    return str(import_module("mika").choose(request(match, 0))[0]) if len(legal) > 1 else legal[0]


def decisions(phase: str) -> Iterator[tuple[Match, int]]:
    for seed in count(3031):
        match = Match("preferans", {"max_deals": 1}, seed=seed)
        while not match.over and (now := match.view(0)["phase"]) != "play":
            if now == phase and len(match.legal()) > 1:
                yield match.copy(), seed
            match.apply(mikas_move(match))


def score_after(match: Match, move: str) -> int:
    seat, match = match.turn or 0, match.copy()
    match.apply(move)
    while not match.over:
        match.apply(mikas_move(match))
    return match.scores[seat]


@click.command(help=__doc__)
@click.option("--decisions", "most", default=1000, help="Of each kind.")
def main(most: int) -> None:
    for phase in ("bid", "defend"):
        disputes: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
        for match, seed in islice(decisions(phase), most):
            played = mikas_move(match)
            for name in JUDGES:
                better, loss, _ = import_module(name).judge(request(match, seed, played))
                if better != played:
                    disputes[name].append((loss, score_after(match, better) - score_after(match, played)))
        for name in JUDGES:
            losses, gains = zip(*disputes[name], strict=True)
            margin = 1.96 * statistics.stdev(gains) / len(gains) ** 0.5
            print(
                f"{phase}: {name} disputes {len(gains)} of {most}, promises {statistics.mean(losses):+.1f} points "
                f"and gains {statistics.mean(gains):+.1f} ± {margin:.1f}"
            )


if __name__ == "__main__":
    main()
