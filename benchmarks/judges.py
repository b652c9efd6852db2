"""This benchmark tests what `zika` and `pera`, as judges, say of bids and defences.

Wherever a judge disputes mika's choice, both moves are played out on the true cards: by mika in every seat, and by
pera on sight. A good judge's loss is what its move then gains on average.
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

JUDGES, PLAYERS = ("zika", "pera"), ("mika", "pera")
sys.path += [str(bundled("bots") / name) for name in ("mika", *JUDGES)]


def request(match: Match, seed: int, played: str = "") -> Judge[Any]:
    seat = match.turn or 0
    view = msgspec.convert(match.view(seat), PreferansView)
    return Judge(0, 0, 0, seat, seed, 60_000, view, match.legal(), match.rules, {}, "preferans", played)


def move_of(player: str, match: Match) -> str:
    legal, ask = match.legal(), msgspec.structs.replace(request(match, 0), options={"effort": 0})
    return str(import_module(player).choose(ask)[0]) if len(legal) > 1 else legal[0]


def decisions(phase: str) -> Iterator[tuple[Match, int]]:
    for seed in count(3031):
        match = Match("preferans", {"max_deals": 1}, seed=seed)
        while not match.over and (now := match.view(0)["phase"]) != "play":
            if now == phase and len(match.legal()) > 1:
                yield match.copy(), seed
            match.apply(move_of("mika", match))


def score_after(match: Match, move: str, player: str) -> int:
    seat, match = match.turn or 0, match.copy()
    match.apply(move)
    while not match.over:
        match.apply(move_of(player, match))
    return match.scores[seat]


@click.command(help=__doc__)
@click.option("--decisions", "most", default=2000, help="Of each kind.")
def main(most: int) -> None:
    for phase in ("bid", "defend"):
        disputes: defaultdict[str, list[list[float]]] = defaultdict(list)
        for match, seed in islice(decisions(phase), most):
            played = move_of("mika", match)
            for name in JUDGES:
                better, loss, _ = import_module(name).judge(request(match, seed, played))
                if better != played:
                    gains = [score_after(match, better, each) - score_after(match, played, each) for each in PLAYERS]
                    disputes[name].append([loss, *gains])
        for name in JUDGES:
            losses, *by_player = zip(*disputes[name], strict=True)
            print(f"{phase}: {name} disputes {len(losses)} of {most}, and promises {statistics.mean(losses):+.1f}")
            for player, gained in zip(PLAYERS, by_player, strict=True):
                margin = 1.96 * statistics.stdev(gained) / len(gained) ** 0.5
                print(f"  played out by {player}: {statistics.mean(gained):+.1f} ± {margin:.1f}")


if __name__ == "__main__":
    main()
