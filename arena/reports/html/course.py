"""One more pass over a run: how its figures settled, and which blocks are worth a look."""

from typing import NamedTuple

import numpy as np

from arena.results import MATCHES_A_PAGE, pages
from arena.stats.blocks import Floats
from arena.stats.elo import Ratings
from arena.stats.scores import Scores
from arena.store.reader import RunReader

CHECKPOINTS = 60
BLOCKS_OF_EACH_KIND = 6


class Course(NamedTuple):
    matches: list[int]
    figures: list[Floats]
    """By checkpoint and bot: the figure that the game ranks by."""
    lopsided: list[int]
    """The blocks with the widest gap in mean score, widest first."""
    sample: list[int]
    """Blocks from all over the run."""


def course_of(run: RunReader, matches: int) -> Course:
    estimator = (Ratings if run.game.ranked_by == "elo" else Scores)(len(run.settings.bots))
    played, figures, firsts = [0], [], []
    widest: list[tuple[float, int]] = []
    step, done = -(-matches // CHECKPOINTS), 0
    for page in pages(run, run.disqualified(), min(step, MATCHES_A_PAGE)):
        estimator.add(page.blocks)
        done += len(page.numbers) * run.layout.block_matches
        if done - played[-1] >= step or done == matches:
            played.append(done)
            figures.append(estimator.so_far())
            firsts.append(int(page.numbers[0]))
        gaps = np.ptp(page.mean_scores(), axis=1) * (page.blocks.sides > 0).all(1)
        widest += [(-gaps[at], int(page.numbers[at])) for at in np.argsort(-gaps, kind="stable")[:BLOCKS_OF_EACH_KIND]]
    lopsided = [block for gap, block in sorted(widest)[:BLOCKS_OF_EACH_KIND] if gap]
    others = [block for block in firsts if block not in lopsided]
    return Course(played[1:], figures, lopsided, others[:: max(-(-len(others) // BLOCKS_OF_EACH_KIND), 1)])
