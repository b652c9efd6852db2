"""An index that finds a bot's matches among a million, by opponent, result or fault, without replaying any."""

import math
import threading
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from arena.games.dealer import match_key
from arena.tournament.labels import run_labels
from arena.tournament.results import every_match
from arena.tournament.store.reader import RunReader

Result = Literal["won", "drew", "lost"]


class MatchQuery(msgspec.Struct, frozen=True):
    opponent: int | None = None
    result: Result | None = None
    fault: Literal["own", "any", "none"] | None = None
    sort: Literal["worst", "score", "newest", "oldest"] = "worst"


class Found(msgspec.Struct):
    """One bot's part in one match. The `opponents` have a name for each other side, and `scores` begin with its own."""

    match: int
    result: Result
    forfeited: bool
    opponents: list[str]
    scores: list[int]
    opponent_forfeited: bool
    worst_deal: int | None
    worst_points: float | None
    other_seat_forfeited: bool
    """Whether the same bot forfeited on another side, which is no opponent's forfeit."""


class MatchIndex:
    def __init__(self, run: RunReader, whole_only: bool) -> None:
        """With `whole_only`, leave out the blocks that a disqualification cut short."""
        numbers, sides = every_match(run)
        _, block, counts = np.unique(numbers // run.shape.block_matches, return_inverse=True, return_counts=True)
        kept = counts[block] >= (run.shape.block_matches if whole_only else 0)
        self.has_worst_deals = run.settings.worst_deals
        self._names = run_labels(run.settings)
        self.numbers = numbers[kept]
        names = "bot", "rank", "forfeited", "score", *(("worst_points", "worst_deal") if self.has_worst_deals else ())
        # Sides come first, since numpy reduces over a short last axis slowly.
        self._columns = {name: np.ascontiguousarray(sides[name][kept].T) for name in names}
        if self.has_worst_deals:
            self._forget_stand_ins(run)

    def _forget_stand_ins(self, run: RunReader) -> None:
        """Unset a side's worst deal where a stand-in played it."""
        sides = run.game.sides(run.settings.rules)
        for bot, conduct in run.discipline().conduct.items():
            for fault in run.faults(bot, conduct.faults):
                place = sides[fault.seat], np.searchsorted(self.numbers, fault.match)
                if self.holds(fault.match) and self._columns["worst_deal"][place] >= fault.deal:
                    self._columns["worst_points"][place] = np.inf

    def holds(self, match: int) -> bool:
        return match in self.numbers[np.searchsorted(self.numbers, match) :][:1]

    def find(self, bot: int, query: MatchQuery, first: int, count: int) -> tuple[int, list[Found]]:
        """Return the number of this bot's sides that match the query, and `count` of them from the `first` on."""
        columns = self._columns
        wanted = columns["bot"] == bot
        if query.opponent is not None:
            is_opponent = columns["bot"] == query.opponent
            wanted &= is_opponent.sum(0, dtype=np.uint8) > is_opponent  # It must hold some other side than this one.
        if query.result:
            is_first = columns["rank"] == 1
            alone = is_first.sum(0, dtype=np.uint8) == 1
            wanted &= {"won": is_first & alone, "drew": is_first & ~alone, "lost": ~is_first}[query.result]
        if query.fault:
            forfeited = columns["forfeited"] > 0
            own = (forfeited & (columns["bot"] == bot)).any(0)
            wanted &= {"own": own, "any": forfeited.any(0), "none": ~forfeited.any(0)}[query.fault]
        rows, sides = np.nonzero(wanted.T)
        keys = self._sort_keys(query.sort, sides, rows)
        end = first + count
        # Only what comes up to this page is sorted. Equal keys keep the order of their matches, so no page repeats one.
        near = np.flatnonzero(keys <= np.partition(keys, end)[end]) if end < len(keys) else np.arange(len(keys))
        shown = near[np.argsort(keys[near], kind="stable")][first:end]
        return len(keys), [self._found(sides[at], rows[at]) for at in shown]

    def _sort_keys(self, sort: str, sides: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
        if sort in ("newest", "oldest"):
            return -rows if sort == "newest" else rows
        if sort == "worst" and self.has_worst_deals:
            return np.asarray(self._columns["worst_points"][sides, rows])
        # Sort by the side's lead over the mean score, times the number of sides so that it stays an integer.
        scores = self._columns["score"].astype(np.int64)
        return np.asarray(len(scores) * scores[sides, rows] - scores.sum(0)[rows])

    def _found(self, side: int, row: int) -> Found:
        match = {name: column[:, row].tolist() for name, column in self._columns.items()}
        others = [other for other in range(len(match["bot"])) if other != side]
        guilty = {match["bot"][other] for other in others if match["forfeited"][other]}
        has_worst = self.has_worst_deals and math.isfinite(match["worst_points"][side])
        return Found(
            match=int(self.numbers[row]),
            result="lost" if match["rank"][side] > 1 else "won" if match["rank"].count(1) == 1 else "drew",
            forfeited=bool(match["forfeited"][side]),
            opponents=[self._names[match["bot"][other]] for other in others],
            scores=[match["score"][each] for each in (side, *others)],
            opponent_forfeited=bool(guilty - {match["bot"][side]}),
            worst_deal=match["worst_deal"][side] if has_worst else None,
            worst_points=round(match["worst_points"][side], 2) if has_worst else None,
            other_seat_forfeited=match["bot"][side] in guilty,
        )


class MatchKeys:
    """Finds a match by the key that the bots knew it by. A key is a hash, so each is worked out once and kept."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._lock = threading.Lock()
        self._numbers = np.zeros(0, np.int64)
        self._keys = np.zeros(0, np.int64)

    def find(self, key: int, index: MatchIndex) -> int | None:
        """Return the number of the match with this key, among those of the index and of earlier ones."""
        with self._lock:
            if len(index.numbers) > len(self._numbers):  # A run's matches are only ever added to.
                new = np.setdiff1d(index.numbers, self._numbers, assume_unique=True)
                keys = np.fromiter((match_key(self._seed, number) for number in new.tolist()), np.int64)
                self._numbers = np.concatenate([self._numbers, new])
                self._keys = np.concatenate([self._keys, keys])
            return next(iter(self._numbers[self._keys == key].tolist()), None)
