"""A report is built from the totals of a stored run."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

import msgspec

from arena.analysis.output import as_argument
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.model import BotResult, FaultShown, Gap, Meeting, Place, Report, Test
from arena.analysis.reports.sentence import summary, verdict_sentence
from arena.analysis.reports.totals import Totals
from arena.analysis.reports.tuning import with_search
from arena.games.parts.scoring import ratio
from arena.tournament.labels import run_labels
from arena.tournament.stats.elo import ELO_PER_LOGIT
from arena.tournament.stats.intervals import Estimate
from arena.tournament.store.reader import RunReader

FAULTS_SHOWN = 3
EVEN_ENOUGH = 0.9
"""A schedule is even if the pair that met least met this share as often as the pair that met most."""


def build_report(run: RunReader, history: RunHistory | None = None, labelled: bool = False) -> Report:
    """Build a run's report. In one that is `labelled` for people, variants of a bot are named by what differs."""
    report = _Builder(run, history, run_labels(run.settings) if labelled else run.settings.names).report()
    return with_search(report, run.settings) if run.settings.tuning else report


def _rounded(estimate: Estimate, digits: int) -> Estimate:
    return Estimate(*(_round(part, digits) for part in estimate))


def _round(value: float | None, digits: int) -> float | None:
    return None if value is None else round(float(value), digits) + 0.0  # Adding 0 turns -0.0 into 0.0.


class _Builder:
    def __init__(self, run: RunReader, history: RunHistory | None, names: list[str]) -> None:
        self._run = run
        self._totals = totals = Totals(run, history)
        self._names = names
        self._conduct = run.discipline().conduct
        rated = [bot for pool in totals.ratings.pools for bot in pool]
        met = [totals.ratings.shared_blocks(*pair) for pair in combinations(rated, 2)]
        by_score = run.scoring.ranked_by == "score"
        self._league = run.settings.league
        uneven = len(totals.ratings.pools) == 1 and min(met) < EVEN_ENOUGH * max(met)
        self._adjusts = by_score and bool(uneven or self._league)
        self._figure = totals.scores.result.of if by_score else totals.ratings.elo
        if self._adjusts and (self._league or run.settings.final):
            self._figure = totals.adjusted.result.of

    def report(self) -> Report:
        run, totals, settings = self._run, self._totals, self._run.settings
        pools = [_best_first(pool, self._figure) for pool in totals.ratings.pools]
        rated = [bot for pool in pools for bot in pool]
        unrated = sorted(set(range(len(self._names))) - set(rated), key=lambda bot: (bot in totals.disqualified, bot))
        bots = [self._bot(bot) for bot in rated + unrated]
        gaps = [gap for pool in pools for gap in self._gaps(pool)]
        gaps_in = "adjusted_score" if self._adjusts else run.scoring.ranked_by
        matches = totals.blocks * run.shape.block_matches
        planned = settings.blocks * run.shape.block_matches
        plain, luckless = (totals.worth.factor(saved) for saved in (0.0, totals.luck.saved()))
        report = Report(
            game=settings.game,
            matches=matches,
            decisions=int(totals.sums["decisions"].sum()) + self._other_decisions(),
            bots=bots,
            name=" vs ".join(self._names) if settings.name == " vs ".join(settings.names) else settings.name,
            rules=settings.rules,
            seed=None if self._league or settings.final else str(settings.seed),
            league=bool(self._league),
            reference=self._names[0] if self._league else None,
            folder=str(run.folder).encode(errors="replace").decode(),
            finished=run.finished() or bool(self._league),
            blocks=totals.blocks,
            stored_matches=run.stored_matches(),
            planned_matches=matches if self._league else planned,
            summary=summary(gaps, gaps_in, bots),
            gaps_in=gaps_in,
            gaps=gaps,
            head_to_head=[
                self._meeting(*pair) for pair in combinations(rated, 2) if totals.ratings.shared_blocks(*pair)
            ],
            first_faults=[fault for bot in rated + unrated for fault in self._faults(bot)],
            independent_matches=round(matches * plain) if plain and settings.duplicate else None,
            independent_matches_luckless=round(matches * luckless) if luckless and settings.luck else None,
            left_out=list(settings.left_out),
            time_ms=settings.limits.time_ms,
        )
        if settings.final:
            report.places = [place for pool in pools for place in self._places(pool)]
        if totals.comparison and (stop := settings.stop):
            test = totals.comparison.test
            lower, upper = test.bounds
            evidence = round(test.llr, 4) + 0.0, (round(lower, 4), round(upper, 4))
            gap = _rounded(self._tested_gap(test.mean()), 4)
            report.test = Test(
                self._names[0], self._names[1], (stop.low, stop.high), stop.alpha, stop.beta, *evidence, *gap
            )
            report.test.whole_because = (settings.choice and settings.choice.whole_because) or None
            if settings.branching:
                report.test.method = "branches"
                report.test.tried, report.test.parted = totals.branched["tried"], totals.branched["parted"]
            report.verdict = test.verdict
            report.summary = verdict_sentence(report, report.test, settings.luck)
        return report

    def _other_decisions(self) -> int:
        """Count the decisions that were made outside the stored matches."""
        settings, tuning = self._run.settings, self._run.settings.tuning
        searched = tuning.probed + sum(each.decisions for each in tuning.rounds) if tuning else 0
        return self._totals.branched.get("asked", 0) + searched + (settings.choice.decisions if settings.choice else 0)

    def _tested_gap(self, mean: Estimate) -> Estimate:
        totals, settings = self._totals, self._run.settings
        if self._run.scoring.ranked_by == "score":
            return mean if settings.branching else totals.scores.result.gap(0, 1)
        if settings.branching:  # A sum of branches is not bound to lie between 0 and 1.
            mean = Estimate(*(share and min(max(share, 0.001), 0.999) for share in mean))
        shares = [share for share in mean if share is not None and 0 < share < 1]
        if (settings.luck or settings.branching) and len(shares) == len(mean):
            return Estimate(*(ELO_PER_LOGIT * math.log(share / (1 - share)) for share in shares))
        return totals.ratings.gap(0, 1)

    def _bot(self, bot: int) -> BotResult:
        totals = self._totals
        sides, wins, draws, deals, decisions = (
            int(totals.sums[name][bot]) for name in ("sides", "wins", "draws", "deals", "decisions")
        )
        elo, score = _rounded(totals.ratings.elo(bot), 2), _rounded(totals.scores.result.of(bot), 4)
        adjusted = _rounded(totals.adjusted.result.of(bot), 4) if self._adjusts else Estimate()
        entry = self._league.entries[bot] if self._league else None
        if entry and not bot:
            adjusted = Estimate(adjusted.value)  # The reference bot is the scale's zero, so it has no interval.
        counters = {name: int(total[bot]) for name, total in totals.counters.items()}
        return BotResult(
            name=self._names[bot],
            matches=sides,
            wins=wins,
            draws=draws,
            losses=sides - wins - draws,
            faults=self._conduct[bot].faults,
            disqualified=bot in totals.disqualified,
            elo=elo.value,
            elo_low=elo.low,
            elo_high=elo.high,
            score=score.value,
            score_low=score.low,
            score_high=score.high,
            provisional=score.value is not None and totals.scores.provisional(bot),
            adjusted_score=adjusted.value,
            adjusted_score_low=adjusted.low,
            adjusted_score_high=adjusted.high,
            pool=next((number for number, pool in enumerate(totals.ratings.pools) if bot in pool), None),
            decisions=decisions,
            think_ms=_round(ratio(1000 * totals.sums["thinking"][bot], decisions), 4),
            slowest_ms=_round(1000 * totals.slowest[bot], 3) if decisions else None,
            fault_kinds=self._run.fault_kinds(bot),
            figures={
                figure.key: _round(figure.value, 4) if figure.decimals else figure.value
                for figure in self._run.scoring.figures(counters, sides, deals)
            },
            fingerprint=self._run.settings.bots[bot].fingerprint,
            anchor=bool(entry and entry.anchor),
            retired=bool(entry and entry.retired),
            suspended=entry.suspended if entry else None,
            options=self._run.settings.bots[bot].options,
        )

    def _ranking(self, pool: list[int]) -> tuple[list[int], Callable[[int, int], Estimate]]:
        """Return a pool in the order of the figure that its gaps are in, and the function that measures a gap."""
        totals = self._totals
        if self._adjusts:
            return _best_first(pool, totals.adjusted.result.of), totals.adjusted.result.gap
        return pool, totals.ratings.gap if self._run.scoring.ranked_by == "elo" else totals.scores.result.gap

    def _places(self, pool: list[int]) -> Iterator[Place]:
        """Each group of ties is measured from its leader. A chain of small gaps would otherwise tie the whole field."""
        (pool, gap_of), start = self._ranking(pool), 0
        while start < len(pool):
            clear = (at for at in range(start + 1, len(pool)) if gap_of(pool[start], pool[at]).above_zero)
            end = next(clear, len(pool))
            yield from (Place(self._names[bot], start + 1, end - start > 1) for bot in pool[start:end])
            start = end

    def _gaps(self, pool: list[int]) -> list[Gap]:
        pool, gap_of = self._ranking(pool)
        pool = [bot for bot in pool if not self._league or self._league.entries[bot].in_play]
        gaps = [(one, other, _rounded(gap_of(one, other), 4)) for one, other in pairwise(pool)]
        return [Gap(self._names[one], self._names[other], *gap, gap.above_zero) for one, other, gap in gaps]

    def _meeting(self, one: int, other: int) -> Meeting:
        ratings = self._totals.ratings
        luckless = self._totals.luck.gap(one, other, self._totals.swing) if self._run.settings.luck else Estimate()
        return Meeting(
            self._names[one],
            self._names[other],
            ratings.shared_blocks(one, other) * self._run.shape.block_matches,
            *_rounded(ratings.share(one, other), 5),
            *_rounded(self._totals.scores.direct_gap(one, other), 4),
            *_rounded(luckless, 4),
        )

    def _faults(self, bot: int) -> list[FaultShown]:
        folder = as_argument(self._run.folder)
        shown = []
        for row in self._run.faults(bot, FAULTS_SHOWN):
            command = f"arena retry {folder} --match {row.match} --seat {row.seat}"
            shown.append(msgspec.convert(row._asdict() | {"bot": self._names[bot], "command": command}, FaultShown))
        return shown


def _best_first(bots: list[int], figure: Callable[[int], Estimate]) -> list[int]:
    values = {bot: _round(figure(bot).value, 6) for bot in bots}
    return sorted(bots, key=lambda bot: (values[bot] is None, -(values[bot] or 0)))
