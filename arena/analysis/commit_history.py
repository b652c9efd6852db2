"""Rate a bot's commits from their runs, and test each change. docs/formats.md describes the JSON, in format 1."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec
import numpy as np

from arena.analysis import output
from arena.analysis.output import MISSING, Section, Table, interval_text, number_text
from arena.analysis.reports.build import build_report
from arena.core.text import counted, listed, shorten
from arena.games.parts.scoring import Scoring
from arena.games.registry import find_game
from arena.games.rules import Rules
from arena.tournament.commit_runs import CommitRun
from arena.tournament.results import SHARE_SWING, ResultsByBlock, pages
from arena.tournament.settings import Settings
from arena.tournament.stats.blocks import Floats
from arena.tournament.stats.elo import ELO_PER_LOGIT, logit
from arena.tournament.stats.intervals import Estimate, bonferroni_factor, ratio_estimate
from arena.tournament.store.reader import RunReader

if TYPE_CHECKING:
    from arena.analysis.reports.html.drawing import Axes

FORMAT = 1
Verdict = Literal["gained", "lost", "unproven", "same"]


class Change(msgspec.Struct):
    """The difference between two commits on the same cards, with its own 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    """It allows for the number of changes that are tested. `same` means that no block had another result."""


class RatedCommit(msgspec.Struct):
    commit: str
    subject: str
    gap: float | None = None
    gap_low: float | None = None
    gap_high: float | None = None
    change: Change | None = None
    """This is against the last commit before it that was rated."""
    faults: int = 0
    problem: str | None = None
    folder: str | None = None


class CommitHistory(msgspec.Struct):
    format: int
    bot: str
    against: str
    game: str
    rules: Rules
    seed: int
    matches: int
    gaps_in: Literal["elo", "score"]
    revisions: list[RatedCommit]
    overall: Change | None
    summary: str = ""


class _Rated(NamedTuple):
    row: RatedCommit
    results: Floats
    """The commit's share of the results, or its lead in mean score, in each block."""


def build_history(bot: str, settings: Settings, runs: Sequence[CommitRun]) -> CommitHistory:
    scoring = find_game(settings.game).scoring(settings.rules)
    rows = [RatedCommit(each.revision.commit, each.revision.subject, problem=each.problem or None) for each in runs]
    rated = []
    for row, each in zip(rows, runs, strict=True):
        if each.folder:
            with RunReader(each.folder) as run:
                results = _rate(row, run)
            rated += [] if results is None else [_Rated(row, results)]
    has_overall = len(rated) > 2
    tests = len(rated) - 1 + has_overall
    for earlier, later in pairwise(rated):
        later.row.change = _change(earlier.results, later.results, scoring, tests)
    overall = _change(rated[0].results, rated[-1].results, scoring, tests) if has_overall else None
    facts = settings.game, settings.rules, settings.seed, settings.matches, scoring.ranked_by
    history = CommitHistory(FORMAT, bot, settings.bots[1].name, *facts, rows, overall)
    history.summary = _summary(history)
    return history


def _rate(row: RatedCommit, run: RunReader) -> Floats | None:
    """Fill in a commit's row from its run, and return its result in each block, unless it has none."""
    report = build_report(run)
    own = run.settings.names[0]
    row.folder = str(run.folder)
    row.faults = next(bot.faults for bot in report.bots if bot.name == own)
    if out := [bot.name for bot in report.bots if bot.disqualified]:
        row.problem = f"{'it' if own in out else out[0]} was disqualified for faults"
        return None
    (meeting,) = report.head_to_head
    if run.scoring.ranked_by == "elo":
        shares = meeting.share, meeting.share_low, meeting.share_high
        gap = Estimate(*(ELO_PER_LOGIT * logit(share) if share and share < 1 else None for share in shares))
    else:
        gap = Estimate(meeting.score_gap, meeting.score_gap_low, meeting.score_gap_high)
    row.gap, row.gap_low, row.gap_high = (gap if meeting.bot == own else gap.negated()).rounded(2)
    results = ResultsByBlock(run.scoring, is_branched=False)
    return np.concatenate([results.of(page)[0] for page in pages(run, ())])


def _change(earlier: Floats, later: Floats, scoring: Scoring, tests: int) -> Change:
    """Test the paired differences of the blocks, with Bonferroni's correction for the number of `tests`."""
    differences = later - earlier
    if not differences.any():
        return Change(0.0, None, None, "same")
    by_elo = scoring.ranked_by == "elo"
    estimate = ratio_estimate(differences, np.ones(len(later)), SHARE_SWING if by_elo else scoring.swing, differences)
    corrected = estimate.widened(bonferroni_factor(tests))
    verdict: Verdict = "gained" if corrected.above_zero else "lost" if corrected.negated().above_zero else "unproven"
    return Change(*estimate.scaled(_elo_per_share(earlier, later) if by_elo else 1).rounded(2), verdict)


def _elo_per_share(earlier: Floats, later: Floats) -> float:
    """Return the slope of Elo between the two mean shares. A share of 0 or 1 is moved in by a quarter of a block."""
    least = 0.25 / len(later)
    first, second = (min(max(float(shares.mean()), least), 1 - least) for shares in (earlier, later))
    if math.isclose(first, second):
        return ELO_PER_LOGIT / (first * (1 - first))
    return ELO_PER_LOGIT * (logit(second) - logit(first)) / (second - first)


def _summary(history: CommitHistory) -> str:
    changed = [(row.commit[:7], row.change.verdict) for row in history.revisions if row.change]
    if not changed:
        return "Fewer than two commits could be rated, so there is no change to test."
    findings = [
        f"{listed(commits)} {wanted}"
        for wanted in ("gained", "lost")
        if (commits := [commit for commit, verdict in changed if verdict == wanted])
    ]
    summary = f"At 95% confidence, {'; '.join(findings) or 'no single commit is shown to gain or lose'}."
    if history.overall and history.overall.verdict in ("gained", "lost"):
        unit = "Elo" if history.gaps_in == "elo" else "points per match"
        span = interval_text(history.overall.low, history.overall.high, "+,.1f")
        summary += f" From the first to the last, the change is {history.overall.value:+,.1f} {unit} (95%: {span})."
    return summary


def format_history(history: CommitHistory, form: str) -> str:
    if form == "json":
        return output.as_json(history)
    if form == "csv":
        columns = "commit", "subject", "gap", "gap_low", "gap_high", "faults", "problem"
        header = [*columns, "change", "change_low", "change_high", "verdict"]
        rows = [
            [
                *(getattr(row, name) for name in columns),
                *(msgspec.structs.astuple(row.change) if row.change else [None] * 4),
            ]
            for row in history.revisions
        ]
        return output.as_csv([header, *rows])
    name = f"{history.bot} against {history.against}"
    played = f"{find_game(history.game).title(history.rules)}, {counted(history.matches, 'match')} per commit"
    if form != "html":
        return output.as_prose([f"{name}: {played}", f"Seed {history.seed}", *_sections(history)], form)
    from arena.analysis.reports.html.drawing import chart
    from arena.analysis.reports.html.page import page_without_replays

    drawn = chart(f"The gap over {history.against}, with 95% intervals", 2.2, _draw, history)
    opening = [played, f"Seed {history.seed}"]
    return page_without_replays(name, opening, history.summary, list(_sections(history)), [drawn])


def _sections(history: CommitHistory) -> Iterator[Section]:
    form = "+,.0f" if history.gaps_in == "elo" else "+,.1f"
    rows = []
    for row in history.revisions:
        cells = [row.commit[:7], shorten(row.subject, 40)]
        cells += [number_text(row.gap, form), interval_text(row.gap_low, row.gap_high, form)]
        if change := row.change:
            cells += [number_text(change.value, form), interval_text(change.low, change.high, form), change.verdict]
        else:
            cells += [MISSING, MISSING, "skipped" if row.problem else MISSING]
        rows.append([*cells, f"{row.faults:,}"])
    title = f"Commits, oldest first, in {'Elo' if history.gaps_in == 'elo' else 'points per match'}"
    yield Table(title, ["Commit", "Subject", "Gap", "95%", "Change", "95%", "Verdict", "Faults"], rows, 2)
    yield f"Gap is the lead over {history.against}. Change is from the commit above, on the same cards."
    yield from (f"Skipped {row.commit[:7]}: {row.problem}" for row in history.revisions if row.problem)
    yield history.summary


def _draw(axes: "Axes", history: CommitHistory) -> None:
    from arena.analysis.reports.html.drawing import COLOURS, margins

    colours = {"gained": COLOURS[2], "lost": COLOURS[3]}
    points = [(index, row.gap, row) for index, row in enumerate(history.revisions) if row.gap is not None]
    axes.axhline(0, color="#999", linewidth=0.8)
    axes.plot([index for index, _, _ in points], [gap for _, gap, _ in points], color="#bbb", linewidth=1)
    for index, gap, row in points:
        colour = colours.get(row.change.verdict if row.change else "", COLOURS[0])
        if row.gap_low is not None and row.gap_high is not None:
            axes.vlines(index, row.gap_low, row.gap_high, color=colour)
        axes.plot(index, gap, "o", color=colour)
    ticks = range(0, len(history.revisions), len(history.revisions) // 15 + 1)
    axes.set_xticks(ticks, [history.revisions[index].commit[:7] for index in ticks], rotation=45, ha="right")
    axes.set_ylabel("Elo" if history.gaps_in == "elo" else "Points per match")
    axes.grid(axis="y")
    margins(axes, 0.8, 0.1, 0.7)
