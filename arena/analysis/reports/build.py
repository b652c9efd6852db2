"""Build a report from the totals of a stored run."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate, combinations, pairwise, product

import msgspec

from arena.analysis.output import as_argument
from arena.analysis.reports.estimates import PairedEstimates
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.model import BotResult, FaultShown, Gap, GapAgainst, Meeting, Place, Report, Test
from arena.analysis.reports.sentence import summary, verdict_sentence
from arena.analysis.reports.style import StyleSample, contrasts
from arena.analysis.reports.totals import Totals
from arena.analysis.reports.tuning import with_search
from arena.core.text import path_text
from arena.games.parts.scoring import ratio
from arena.tournament.labels import run_labels
from arena.tournament.settings import Stop
from arena.tournament.stats import transitivity
from arena.tournament.stats.intervals import Estimate
from arena.tournament.stats.ranking import Ranking
from arena.tournament.stats.sequential import SequentialTest
from arena.tournament.store.reader import RunReader

FAULTS_SHOWN = 3


def build_report(
    run: RunReader, history: RunHistory | None = None, labelled: bool = False, with_style: bool = False
) -> Report:
    """Build a run's report. In one that is `labelled` for people, variants of a bot are named by what differs."""
    names = run_labels(run.settings) if labelled else run.settings.names
    report = Analysis(run, history, with_style).report(dict(enumerate(names)))
    return with_search(report, run.settings) if run.settings.tuning else report


class Analysis:
    """All that is computed from a run's matches, from which reports on any of its bots can be made."""

    def __init__(self, run: RunReader, history: RunHistory | None = None, with_style: bool = False) -> None:
        self.run = run
        self.totals = Totals(run, history)
        self.fits = self.totals.estimates.fits()
        self.sample = StyleSample(run) if with_style else None
        if history:
            history.end(self.totals.by_place(self.fits[self.totals.estimates.ranked_by].values))

    def ranking(self, bots: Collection[int], rankings: int = 1) -> Ranking:
        estimates = self.totals.estimates
        settings = self.run.settings
        entries = settings.league.entries if settings.league else ()
        benched = [bot for bot, place in enumerate(self.totals.places) if entries and not entries[place].in_play]
        pools = [own for pool in estimates.pools() if (own := [bot for bot in pool if bot in bots])]
        ranking = Ranking(self.fits[estimates.ranked_by], pools, benched, rankings)
        if estimates.comparison and (stop := settings.stop) and rankings == 1:
            # After very few blocks, a test can be surer than the interval of its gap.
            ranking.real[0, 1] |= estimates.comparison.test.verdict == "better" and stop.low >= 0
            ranking.real[1, 0] |= estimates.comparison.test.verdict == "not better" and stop.high <= 0
        return ranking

    def report(self, names: Mapping[int, str]) -> Report:
        """Return the report on these bots, under these names. Its estimates rest on all the run's matches."""
        covered = {bot: names[place] for bot, place in enumerate(self.totals.places) if place in names}
        return _Builder(self, covered).report()


def _round(value: float | None, digits: int) -> float | None:
    return Estimate(value).rounded(digits).value


class _Builder:
    """The maker of one report, whose order, places, gaps and summary all come from one ranking."""

    def __init__(self, analysis: Analysis, names: Mapping[int, str]) -> None:
        self._run = analysis.run
        self._totals = analysis.totals
        self._estimates = analysis.totals.estimates
        self._sample = analysis.sample
        self._fits = analysis.fits
        self._names = names
        self._conduct = self._run.discipline().conduct
        self._league = self._run.settings.league
        self._ranking = analysis.ranking(names)
        self._pools = {bot: number for number, pool in enumerate(self._ranking.pools) for bot in pool}

    def report(self) -> Report:
        run = self._run
        totals = self._totals
        settings = self._run.settings
        estimates = self._estimates
        rated = list(self._pools)
        unrated = sorted(set(self._names) - set(rated), key=lambda bot: (bot in totals.disqualified, bot))
        pairs = product(rated, settings.opponents) if settings.against else combinations(rated, 2)
        met = [pair for pair in pairs if estimates.head_to_head.blocks[pair]]
        matches = totals.blocks * run.shape.block_matches
        planned = settings.blocks * run.shape.block_matches
        # The number of independent matches that each match is worth, without and with the control variate.
        plain = None if settings.against else totals.effective_size.per_match()
        luckless = None if settings.against else totals.effective_size.per_match(totals.luck.explained_squares())
        has_reference = self._league or (estimates.schedule.is_gauntlet and estimates.ranked_by == "adjusted_score")
        report = Report(
            game=settings.game,
            matches=matches,
            decisions=int(totals.sums["decisions"].sum()) + self._other_decisions(),
            bots=[self._bot(bot) for bot in rated + unrated],
            name=self._title(),
            rules=settings.rules,
            seed=None if self._league or settings.final else str(settings.seed),
            league=bool(self._league),
            reference=self._names[0] if has_reference else None,
            folder=path_text(run.folder),
            finished=run.finished() or bool(self._league),
            blocks=totals.blocks,
            stored_matches=run.stored_matches(),
            planned_matches=matches if self._league else planned,
            summary="",
            schedule=estimates.evenness(),
            gaps_in=estimates.ranked_by,
            gaps=[self._gap(*pair) for pool in self._ranking.placed for pair in pairwise(pool)],
            head_to_head=[self._meeting(*pair) for pair in met],
            first_faults=[fault for bot in rated + unrated for fault in self._faults(bot)],
            independent_matches=round(matches * plain) if plain and settings.duplicate else None,
            independent_matches_luckless=round(matches * luckless) if luckless and settings.luck else None,
            left_out=list(settings.left_out),
            edited=[self._names[bot] for bot in settings.edited if bot in self._names],
            time_ms=settings.limits.time_ms,
            archived=len(settings.bots) - len(totals.places),
        )
        if len(rated) > 2:
            self._test_the_scale(report, met)
        if self._sample:
            report.style_matches = self._sample.matches
            report.contrasts = contrasts(report.bots[: len(rated)], run.scoring.style().measures)
        if settings.final:
            report.places = [place for pool in self._ranking.placed for place in self._places(pool)]
        if estimates.comparison and settings.stop:
            test = estimates.comparison.test
            report.test = self._test(test, settings.stop)
            report.verdict = test.verdict
            report.summary = verdict_sentence(report, report.test, settings.luck, test.over)
        else:
            report.summary = summary(report)
        return report

    def _title(self) -> str:
        settings = self._run.settings
        is_default = settings.name == " vs ".join(settings.names[:2]) and {0, 1} <= set(self._names)
        return f"{self._names[0]} vs {self._names[1]}" if is_default else settings.name

    def _test_the_scale(self, report: Report, met: list[tuple[int, int]]) -> None:
        """Mark the pairings that Elo does not predict, and find the cycles."""
        direct = self._estimates.head_to_head
        elo = self._fits["elo"].values
        wins = []
        for (one, other), meeting in zip(met, report.head_to_head, strict=True):
            share = Estimate(meeting.share, meeting.share_low, meeting.share_high)
            blocks = int(direct.blocks[one, other])
            # A gauntlet's Elo is fitted to the results against its first bot alone, and predicts no others.
            if not self._estimates.schedule.is_gauntlet:
                predicted = 1 / (1 + 10 ** float((elo[other] - elo[one]) / 400))
                meeting.predicted_share = round(predicted, 5)
                meeting.surprising = transitivity.rules_out(share, blocks, predicted, len(met))
            if transitivity.rules_out(share, blocks, 0.5, len(met)):
                wins.append((one, other) if (share.value or 0) > 0.5 else (other, one))
        report.cycles = [[self._names[bot] for bot in cycle] for cycle in transitivity.cycles(wins)]

    def _test(self, test: SequentialTest, stop: Stop) -> Test:
        settings = self._run.settings
        lower, upper = test.bounds
        gap = self._ranking.fit.gap(0, 1).rounded(4)
        result = Test(
            bot=self._names[0],
            opponent=self._names[1],
            bounds=(stop.low, stop.high),
            alpha=stop.alpha,
            beta=stop.beta,
            llr=round(test.llr, 4) + 0.0,
            llr_bounds=(round(lower, 4), round(upper, 4)),
            gap=gap.value,
            gap_low=gap.low,
            gap_high=gap.high,
        )
        result.whole_because = (settings.choice and settings.choice.whole_because) or None
        if isinstance(self._estimates, PairedEstimates):
            result.method = "shared opponents" if settings.shares_opponents else "whole matches"
            result.against = [self._against(self._estimates, opponent) for opponent in settings.opponents]
        if settings.branching:
            result.method = "branches"
            result.tried = self._totals.branched["tried"]
            result.parted = self._totals.branched["parted"]
        return result

    def _against(self, estimates: PairedEstimates, opponent: int) -> GapAgainst:
        sums = estimates.comparison.sums
        gap = sums.gap_against(opponent).widened(estimates.widening)
        if self._run.settings.against == 1:  # The test's own estimate is the more precise, where it takes out luck.
            gap = self._ranking.fit.gap(0, 1)
        matches = int(sums.blocks[opponent]) * self._run.shape.block_matches
        return GapAgainst(self._names[opponent], matches, *gap.rounded(4))

    def _other_decisions(self) -> int:
        """Count the decisions that were made outside the stored matches."""
        settings = self._run.settings
        tuning = self._run.settings.tuning
        searched = tuning.probed + sum(each.decisions for each in tuning.rounds) if tuning else 0
        return self._totals.branched.get("asked", 0) + searched + (settings.choice.decisions if settings.choice else 0)

    def _bot(self, bot: int) -> BotResult:
        totals = self._totals
        sides, wins, draws, deals, decisions = (
            int(totals.sums[name][bot]) for name in ("sides", "wins", "draws", "deals", "decisions")
        )
        setup = self._run.settings.setup
        elo = self._fits["elo"].of(bot).rounded(2)
        score = Estimate() if bot in self._run.settings.opponents else self._fits["score"].of(bot).rounded(4)
        adjusted = self._fits["adjusted_score"].of(bot).rounded(4) if "adjusted_score" in self._fits else Estimate()
        place_low, place_high = self._ranking.places(bot) or (None, None)
        place = totals.places[bot]
        entry = self._league.entries[place] if self._league else None
        counters = {name: int(total[bot]) for name, total in totals.counters.items()}
        think_ms = ratio(1000 * totals.sums["thinking"][bot], decisions)
        slowest_ms = 1000 * totals.slowest[bot] if decisions else None
        return BotResult(
            name=self._names[bot],
            matches=sides,
            wins=wins,
            draws=draws,
            losses=sides - wins - draws,
            faults=self._conduct[place].faults,
            disqualified=bot in totals.disqualified,
            elo=elo.value,
            elo_low=elo.low,
            elo_high=elo.high,
            score=score.value,
            score_low=score.low,
            score_high=score.high,
            provisional=score.value is not None and self._estimates.scores.provisional(bot),
            adjusted_score=adjusted.value,
            adjusted_score_low=adjusted.low,
            adjusted_score_high=adjusted.high,
            pool=self._pools.get(bot),
            decisions=decisions,
            think_ms=_round(think_ms, 4),
            slowest_ms=_round(slowest_ms, 3),
            fault_kinds=self._run.fault_kinds(place),
            figures={
                figure.key: _round(figure.value, 4) if figure.decimals else figure.value
                for figure in self._run.scoring.figures(counters, sides, deals)
            },
            fingerprint=self._run.stored_fingerprints[place],
            anchor=bool(entry and entry.anchor),
            retired=bool(entry and entry.retired),
            suspended=entry.suspended if entry else None,
            placing=bool(entry and entry.is_provisional) and bot not in totals.disqualified,
            options=self._run.settings.bots[place].options,
            time_ms=setup.time_ms_of(place),
            bank_ms=setup.bank_ms_of(place),
            opponent=bot in self._run.settings.opponents,
            commit=revision.commit if (revision := self._run.settings.bots[place].revision) else None,
            place_low=place_low,
            place_high=place_high,
            style=self._sample.style_of(place) if self._sample else {},
            stats=self._sample.stats_of(place) if self._sample else {},
        )

    def _places(self, pool: list[int]) -> Iterator[Place]:
        """Give each bot the best place that it may hold, but never a worse one than a bot below it gets."""
        best_places = [places[0] for bot in pool if (places := self._ranking.places(bot))]
        given = list(accumulate(reversed(best_places), min))[::-1]
        holders = Counter(given)
        return (Place(self._names[bot], place, holders[place] > 1) for bot, place in zip(pool, given, strict=True))

    def _gap(self, one: int, other: int) -> Gap:
        gap = self._ranking.fit.gap(one, other).rounded(4)
        return Gap(self._names[one], self._names[other], *gap, bool(self._ranking.real[one, other]))

    def _meeting(self, one: int, other: int) -> Meeting:
        direct = self._estimates.head_to_head
        widening = self._estimates.widening
        shape = self._run.shape
        luckless = self._totals.luck.gap(one, other, self._run.scoring.swing) if self._run.settings.luck else Estimate()
        return Meeting(
            self._names[one],
            self._names[other],
            int(direct.blocks[one, other]) * (shape.sides if shape.has_halves else shape.block_matches),
            *direct.share(one, other).widened(widening).clipped(0, 1).rounded(5),
            *direct.score_gap(one, other).widened(widening).rounded(4),
            *luckless.widened(widening).rounded(4),
        )

    def _faults(self, bot: int) -> list[FaultShown]:
        folder = as_argument(self._run.folder)
        shown = []
        for row in self._run.faults(self._totals.places[bot], FAULTS_SHOWN):
            command = f"arena retry {folder} --match {row.match} --seat {row.seat}"
            shown.append(msgspec.convert(row._asdict() | {"bot": self._names[bot], "command": command}, FaultShown))
        return shown
