"""Measure the bots' styles, and the numbers that they report of themselves, on a sample of a run's blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from arena.analysis.reports.model import BotResult, Contrast, Measured
from arena.games.driver import Driver
from arena.games.parts.style import Counts, Measure
from arena.tournament.stats.intervals import Estimate, bonferroni_factor, ratio_estimate
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import Play, PlayedMatch

MOVES_A_BOT = 30_000
"""The sample grows until each bot has been in matches of this many moves, or all are used."""
MOST_MOVES = 200_000
MOST_BLOCKS_READ = 5000
MOST_STATS = 16
"""The most measures of its own that are shown for a bot."""
MOST_CONTRASTS = 3
MIN_CASES = 30
"""With fewer cases, an interval is too rough to claim a contrast."""

_STAT_SUM = "sum of "
_STAT_COUNT = "count of "


class StyleSample:
    """Each bot's counts in each sampled block. Blocks are independent, and the moves within one are not."""

    def __init__(self, run: RunReader) -> None:
        self._run = run
        self._style = run.scoring.style()
        self._sides = run.game.sides(run.settings.rules)
        self._counts = defaultdict[int, list[Counts]](list)
        self.matches = 0
        for play in self._sampled_blocks():
            by_bot = defaultdict[int, Counts](lambda: Counts(float))
            for match in play.matches:
                if not match.faults:  # A stand-in's moves are nobody's.
                    self._count(match, play.decks, by_bot)
            for bot, counts in by_bot.items():
                self._counts[bot].append(counts)

    def style_of(self, bot: int) -> dict[str, Measured]:
        measured = {}
        for measure in self._style.measures:
            swing = 1.0 if measure.is_share else self._run.scoring.deal_swing
            estimate, cases = self._ratio(bot, measure.key, measure.per, swing)
            estimate = estimate.clipped(0, 1) if measure.is_share else estimate
            measured[measure.key] = Measured(*estimate.rounded(4), cases)
        return measured

    def stats_of(self, bot: int) -> dict[str, Measured]:
        """Return the mean of each of a bot's own measures, over the decisions for which it gave that one."""
        given = Counter(key for counts in self._counts[bot] for key in counts if key.startswith(_STAT_COUNT))
        names = sorted(key.removeprefix(_STAT_COUNT) for key, _ in given.most_common(MOST_STATS))
        means = {name: self._ratio(bot, _STAT_SUM + name, _STAT_COUNT + name, 0.0) for name in names}
        return {name: Measured(*mean, cases) for name, (mean, cases) in means.items()}

    def _ratio(self, bot: int, total: str, per: str, swing: float) -> tuple[Estimate, int]:
        totals, cases = (np.array([counts.get(key, 0.0) for counts in self._counts[bot]]) for key in (total, per))
        return ratio_estimate(totals, cases, swing, cases), int(cases.sum())

    def _sampled_blocks(self) -> Iterator[Play]:
        """Yield blocks in a fixed random order. Those whose bots have all been seen enough are passed over."""
        run = self._run
        stored = list(run.stored_blocks())
        disqualified = run.discipline().disqualified
        wanted = set(range(len(run.settings.bots))) - disqualified
        moves_of = Counter[int]()
        moves = 0
        for block in Random(0).sample(stored, min(len(stored), MOST_BLOCKS_READ)):
            if not wanted or moves >= MOST_MOVES:
                return
            play = run.block_play(block)
            bots = {bot for match in play.matches for bot in match.bots}
            if bots & wanted and not bots & disqualified:
                size = sum(len(match.choices) for match in play.matches)
                moves += size
                moves_of.update(dict.fromkeys(bots, size))
                wanted -= {bot for bot in bots if moves_of[bot] >= MOVES_A_BOT}
                yield play

    def _count(self, match: PlayedMatch, decks: list[bytes], by_bot: defaultdict[int, Counts]) -> None:
        self.matches += 1
        by_side = [by_bot[match.bots[self._sides.index(side)]] for side in range(self._run.shape.sides)]
        driver = Driver(self._run.game, self._run.settings.rules, decks.__getitem__)
        first = 0
        while first < len(match.choices):
            driver.next_deal()
            start = driver.state.copy()
            driver.state.play_stored(match.choices, first)
            history = driver.state.history
            self._style.count(start, match.choices[first : first + len(history)], driver.state, by_side)
            for move, (seat, _) in enumerate(history if match.stats else (), first):
                for name, value in match.stats.get(move, {}).items():
                    by_bot[match.bots[seat]][_STAT_SUM + name] += value
                    by_bot[match.bots[seat]][_STAT_COUNT + name] += 1
            first += len(history)


def contrasts(bots: Sequence[BotResult], measures: Sequence[Measure]) -> list[Contrast]:
    """Return the measures in which two bots differ most clearly, each with those two.

    Their intervals must not overlap even when widened for the number of all intervals. That holds the chance of any
    false contrast below 5%, however the bots' figures are correlated.
    """
    factor = bonferroni_factor(len(bots) * len(measures))
    found = []
    for measure in measures:
        bounded = [
            (bot.name, Estimate(own.value, own.low, own.high))
            for bot in bots
            if (own := bot.style[measure.key]).low is not None and own.cases >= MIN_CASES
        ]
        if len(bounded) < 2:
            continue
        high_name, high = max(bounded, key=lambda pair: pair[1].widened(factor).low or 0.0)
        low_name, low = min(bounded, key=lambda pair: pair[1].widened(factor).high or 0.0)
        high_value, down, _ = high.reaches()
        low_value, _, up = low.reaches()
        if (clarity := (high_value - low_value) / max(down + up, 1e-9)) > factor:
            found.append((clarity, Contrast(measure.key, high_name, high_value, low_name, low_value)))
    found.sort(key=lambda pair: -pair[0])
    return [contrast for _, contrast in found[:MOST_CONTRASTS]]
