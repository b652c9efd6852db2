"""A run's totals, from two passes in constant memory: one for the estimates, and one for their variances."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.analysis.reports.estimates import Estimates, PairedEstimates
from arena.analysis.reports.history import RunHistory
from arena.tournament.results import MATCHES_A_PAGE, BlockPage, pages
from arena.tournament.stats.blocks import Blocks, Floats, sum_by
from arena.tournament.stats.luck import EffectiveSampleSize, LuckAdjusted
from arena.tournament.store.reader import RunReader

_SPOOL_MEMORY = 4 << 20
# Knuth's multiplicative hash splits the blocks into two folds, because a block's parity would follow its table.
_SCRAMBLE = 2654435761


class Essentials(NamedTuple):
    """The part of a page that the second pass needs."""

    blocks: Blocks
    bots: NDArray[Any]
    scores: NDArray[Any]


def _essentials(page: BlockPage) -> Essentials:
    return Essentials(page.blocks, *(np.ascontiguousarray(page.sides[name]) for name in ("bot", "counted_score")))


class _Spool(tempfile.SpooledTemporaryFile[bytes]):
    """A temporary copy of the first pass for the second, which is far quicker than reading the store again."""

    def __init__(self) -> None:
        super().__init__(_SPOOL_MEMORY)
        self._pages: int | None = 0

    def put(self, essentials: Essentials) -> None:
        try:
            if self._pages is not None:
                pickle.dump(essentials, self, pickle.HIGHEST_PROTOCOL)
                self.flush()
                self._pages += 1
        except OSError:
            self._pages = None

    def pages(self) -> Iterator[Essentials] | None:
        """Return the pages that were kept, or None if the disk had no room."""
        if self._pages is None:
            return None
        self.seek(0)
        return (pickle.load(self) for _ in range(self._pages))

    def __exit__(self, *exception: object) -> None:
        with suppress(OSError):
            self.close()


class Totals:
    """The sums and estimates of the bots that a report covers. All are indexed like `places`."""

    def __init__(self, run: RunReader, history: RunHistory | None = None) -> None:
        """Read the run, and show every page of the first pass to the `history`, if there is one."""
        self._run = run
        self.places = run.settings.rated_bots
        """Each bot's place in the settings. Only in a very large league does that differ from its index here."""
        count = len(self.places)
        self._count = count
        out = run.discipline().disqualified
        self.disqualified = {bot for bot, place in enumerate(self.places) if place in out}
        self.blocks = 0
        names = ("sides", "wins", "draws", "deals", "decisions", "thinking")
        self.sums = {name: np.zeros(count) for name in names}
        self.counters = {name: np.zeros(count) for name in run.scoring.counters}
        self.slowest = np.zeros(count)
        self.effective_size = EffectiveSampleSize(count)
        self.luck = LuckAdjusted(count)
        estimates = PairedEstimates(run, count) if run.settings.against else Estimates(run, count)
        self.estimates = estimates
        self.branched = dict.fromkeys(("tried", "parted", "asked") if run.settings.branching else (), 0)

        with _Spool() as spool:
            for page in self._pages(history.page_matches if history else MATCHES_A_PAGE):
                self.blocks += page.sides[..., 0].size // run.shape.block_matches
                self._add_counts(page.sides)
                estimates.add(page)
                if run.settings.luck:
                    folds = page.numbers * _SCRAMBLE >> 31 & 1
                    self.luck.add(page.blocks, page.luck("points"), folds)
                if history:
                    history.see(page, lambda: self.by_place(estimates.point_estimates()))
                spool.put(_essentials(page))
            estimates.fit()
            for blocks, bots, scores in spool.pages() or map(_essentials, self._pages(MATCHES_A_PAGE)):
                estimates.add_residuals(blocks)
                self.effective_size.add(blocks, bots, scores - estimates.scores.means[bots])

    def by_place(self, values: Floats) -> Floats:
        """Return a figure for every bot of the settings. It is NaN for those that are not covered."""
        spread = np.full(len(self._run.settings.bots), np.nan)
        spread[self.places] = values
        return spread

    def _pages(self, matches: int) -> Iterator[BlockPage]:
        whole = pages(self._run, self._run.discipline().disqualified, matches)
        if self._count == len(self._run.settings.bots):
            return whole
        return (page for page in (each.among(self.places) for each in whole) if len(page.numbers))

    def _add_counts(self, sides: NDArray[Any]) -> None:
        bots = sides["bot"].astype(np.intp)
        first = sides["rank"] == 1
        alone = first.sum(2, keepdims=True) == 1
        derived = {"sides": np.ones(bots.shape), "wins": first & alone, "draws": first & ~alone}
        for name, total in self.sums.items():
            total += sum_by(bots, derived[name] if name in derived else sides[name], self._count)
        for place, total in enumerate(self.counters.values()):
            total += sum_by(bots, sides["counters"][..., place], self._count)
        for name in self.branched:
            self.branched[name] += int(sides[name].sum())
        np.maximum.at(self.slowest, bots.ravel(), sides["slowest"].astype(np.float64).ravel())
