"""How a run's estimates converged, and which of its blocks are worth a look."""

from collections.abc import Callable, Sequence

import numpy as np

from arena.tournament.results import MATCHES_A_PAGE, BlockPage
from arena.tournament.stats.blocks import Floats
from arena.tournament.store.reader import RunReader

FEWEST_CHECKPOINTS = 10
MOST_CHECKPOINTS = 60
MAX_ESTIMATES = 10_000
"""The budget for checkpoints times bots. Each checkpoint refits every bot, so a large field gets fewer."""
BLOCKS_OF_EACH_KIND = 6


class RunHistory:
    def __init__(self, run: RunReader) -> None:
        checkpoints = min(max(MAX_ESTIMATES // len(run.settings.bots), FEWEST_CHECKPOINTS), MOST_CHECKPOINTS)
        self._stride = -(-run.stored_matches() // checkpoints)
        self.page_matches = min(self._stride, MATCHES_A_PAGE)
        """The number of matches that a page should hold, since a checkpoint can only follow a page."""
        self._is_paired = run.shape.has_halves
        self._seen = 0
        self._last_block = 0
        self.matches: list[int] = []
        """For each checkpoint, the number of matches before it."""
        self.blocks: list[int] = []
        """For each checkpoint, the number of the last block before it."""
        self.figures: list[Floats] = []
        """For each checkpoint, every bot's estimate in the figure that the game ranks by."""
        self._page_starts: list[int] = []
        self._widest: list[tuple[float, int]] = []

    @property
    def _matches_at_last_checkpoint(self) -> int:
        return self.matches[-1] if self.matches else 0

    def see(self, page: BlockPage, figures: Callable[[], Floats]) -> None:
        self._seen += page.sides.shape[0] * page.sides.shape[1]
        self._last_block = int(page.numbers[-1])
        if self._seen - self._matches_at_last_checkpoint > self._stride - self.page_matches:
            self._checkpoint(figures())
        self._page_starts.append(int(page.numbers[0]))
        gaps = np.ptp(page.blocks.mean_scores, axis=1) * (page.blocks.sides > 0).all(1)
        if self._is_paired:  # What is worth a look is where the two bots fared differently.
            gaps = np.zeros(len(gaps))
            gaps[::2] = np.ptp(page.blocks.mean_scores[:, 0].reshape(-1, 2), axis=1)
            gaps[::2] *= (page.blocks.sides > 0).reshape(-1, 4).all(1)
        widest = np.argsort(-gaps, kind="stable")[:BLOCKS_OF_EACH_KIND]
        self._widest += [(-gaps[at], int(page.numbers[at])) for at in widest]

    def end(self, figures: Floats) -> None:
        """Let the last checkpoint come after all the matches, and hold the very figures of the report."""
        if self._seen > self._matches_at_last_checkpoint:
            self._checkpoint(figures)
        elif self.figures:
            self.figures[-1] = figures

    def _checkpoint(self, figures: Floats) -> None:
        self.matches.append(self._seen)
        self.blocks.append(self._last_block)
        self.figures.append(figures)

    def times(self, marks: Sequence[tuple[float, int]]) -> Floats:
        """Return about when each checkpoint was played, from a league's marks. One before the first has NaN."""
        times, blocks = np.array(marks, dtype=float).reshape(-1, 2).T
        if not len(times):
            return np.full(len(self.blocks), np.nan)
        # Between two marks of one block the league stood still, so a block lies just after the later of them.
        return np.asarray(np.interp(np.array(self.blocks) + 0.5, blocks, times, left=np.nan))

    @property
    def lopsided(self) -> list[int]:
        """The blocks with the widest gaps in mean score, widest first."""
        return [block for gap, block in sorted(self._widest)[:BLOCKS_OF_EACH_KIND] if gap]

    @property
    def sample(self) -> list[int]:
        """Blocks from all over the run that are not among the lopsided ones."""
        lopsided = self.lopsided
        others = [block for block in self._page_starts if block not in lopsided]
        return others[:: max(-(-len(others) // BLOCKS_OF_EACH_KIND), 1)]
