"""The truth comes from many whole matches at every table, with none of the arena's statistics."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby, permutations
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from calibrating.bench import Bench, Bot, Form, arena

SEED = 10**9
"""No trial has this seed."""
Table = frozenset[str]


class Truth:
    """A truth holds what each bot makes at each table of a long round-robin."""

    def __init__(self, bench: Bench, form: Form, bots: Sequence[Bot], matches: int) -> None:
        self.names = list(map(bench.name, bots))
        kept = bench.kept(("truth", form, bots, matches), lambda: _played(bench, form, bots, matches))
        self.deals: float = kept["deals"]
        """This is the mean number of deals in a match."""
        self._scores: dict[tuple[Table, str], float] = {
            (frozenset(table), bot): mean for table, bot, mean in kept["scores"]
        }
        self._shares: dict[tuple[Table, str, str], float] = {
            (frozenset(table), one, other): share for table, one, other, share in kept["shares"]
        }

    def score(self, bot: str, *others: str) -> float:
        """Return a bot's mean score at the tables that also seat these others."""
        return fmean(mean for (table, own), mean in self._scores.items() if own == bot and table >= set(others))

    def score_gap(self, one: str, other: str, *others: str) -> float:
        return self.score(one, other, *others) - self.score(other, one, *others)

    def share(self, one: str, other: str, *others: str) -> float:
        return fmean(
            share for (table, *pair), share in self._shares.items() if pair == [one, other] and table >= set(others)
        )

    def elo(self, first: str | None = None) -> dict[str, float]:
        """Fit Bradley-Terry ratings by Zermelo's iteration, to all results or to those against the `first`."""
        wins = np.zeros((len(self.names),) * 2)
        for one, other in permutations(self.names, 2):
            if first in (None, one, other):
                wins[self.names.index(one), self.names.index(other)] = self.share(one, other)
        strengths = np.ones(len(wins))
        for _ in range(5000):
            strengths = np.sqrt(strengths * wins.sum(1) / ((wins + wins.T) / np.add.outer(strengths, strengths)).sum(1))
        ratings = 400 * np.log10(strengths)
        return dict(zip(self.names, (1500 + ratings - ratings.mean()).tolist(), strict=True))


class Alone(NamedTuple):
    """The means of a bot that holds one side, while an opponent holds all the others. Neither may fault."""

    share: float
    score: float
    deals: float

    @classmethod
    def of(cls, bench: Bench, form: Form, bot: Bot, opponents: Sequence[Bot], matches: int) -> "Alone":
        """Return the means over these opponents."""
        each = [
            bench.kept(("alone", form, bot, opponent, matches), partial(_alone, bench, form, bot, opponent, matches))
            for opponent in opponents
        ]
        return cls(*np.mean(each, axis=0).tolist())

    def figure(self, game: str) -> float:
        """Return the figure that the game ranks by."""
        return self.score if game == "preferans" else 1500 + 400 * math.log10(self.share / (1 - self.share))


def _alone(bench: Bench, form: Form, bot: Bot, opponent: Bot, matches: int) -> list[float]:
    rules, rows = _exported(bench, form, [bot, opponent], matches)
    results = []
    for row in rows:
        seats = _seats(row, rules)[: 2 if rules.get("players") == 4 else None]
        own = [(score, rank) for name, score, rank, _ in seats if name == bench.name(bot)]
        if len(own) == 1:
            ((score, rank),) = own
            others = [other for name, _, other, _ in seats if name != bench.name(bot)]
            results.append([fmean((rank < other) + (rank == other) / 2 for other in others), score, int(row["deals"])])
    return list(map(fmean, zip(*results, strict=True)))


def _exported(bench: Bench, form: Form, bots: Sequence[Bot], matches: int) -> tuple[Any, list[dict[str, str]]]:
    """Play a round-robin, and return its rules and a row for each match."""
    with bench.scratch() as folder:
        report = bench.run(folder, form, bots, SEED, matches=matches)
        rows = list(csv.DictReader(io.StringIO(arena(folder, "export", "run", "--format", "csv"))))
    if any(bot["disqualified"] for bot in report["bots"]):
        raise RuntimeError("a bot of the calibration faults too often")
    return report["rules"], rows


def _played(bench: Bench, form: Form, bots: Sequence[Bot], matches: int) -> dict[str, Any]:
    rules, rows = _exported(bench, form, bots, matches)
    scores: defaultdict[tuple[Table, str], list[float]] = defaultdict(list)
    shares: defaultdict[tuple[Table, str, str], list[float]] = defaultdict(list)
    for _, block in groupby(rows, lambda row: row["block"]):
        seatings = [_seats(row, rules) for row in block]
        table = frozenset(name for name, *_ in seatings[0])
        guilty = {name for seats in seatings for name, _, _, forfeited in seats if forfeited}
        for seats in seatings:
            for name, score, _, _ in seats:
                scores[table, name] += [score] * (not guilty or name in guilty)
            for (one, _, rank, _), (other, _, other_rank, _) in permutations(seats, 2):
                shares[table, one, other].append((rank < other_rank) + (rank == other_rank) / 2)
    return {
        "deals": fmean(int(row["deals"]) for row in rows),
        "scores": [(sorted(table), bot, fmean(own)) for (table, bot), own in scores.items()],
        "shares": [(sorted(table), *pair, fmean(own)) for (table, *pair), own in shares.items()],
    }


def _seats(row: dict[str, str], rules: dict[str, int]) -> list[tuple[str, float, int, bool]]:
    """Return each seat's bot, the score that counts for it, its rank, and whether it forfeited."""
    faulted = {seat for seat in range(rules.get("players", 3)) if row[f"faults_{seat}"]}
    seats = []
    for seat in range(rules.get("players", 3)):
        forfeited = seat in faulted or (rules.get("players") == 4 and seat ^ 2 in faulted)
        score = int(row[f"scores_{seat}"])
        if forfeited:
            score = min(score, 0) - 10 * rules["bula"] if "bula" in rules else 0
        seats.append((row[f"seats_{seat}"], float(score), int(row[f"ranks_{seat}"]), forfeited))
    return seats
