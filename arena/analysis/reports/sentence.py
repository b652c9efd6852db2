"""The sentences of a report: who is best, what a test found, and the effective sample size."""

from collections.abc import Sequence
from itertools import groupby

from arena.analysis.reports.model import BotResult, Report, Test
from arena.core.text import counted, listed
from arena.league.ladder import entrant_of

FIGURE_NAMES = {"elo": "Elo", "score": "mean score", "adjusted_score": "adjusted score"}
_MOST_NAMED = 6


def summary(report: Report) -> str:
    placed = [bot for bot in report.bots if bot.place_low]
    if not report.gaps:
        if any(bot.disqualified for bot in report.bots):
            return "Nothing is rated: no finished block is free of disqualified bots."
        if report.blocks:
            return "Nothing is ranked: too few rated bots are in play."
        return "Nothing is rated yet: no block is finished."
    findings = [_finding(list(pool)) for _, pool in groupby(placed, lambda bot: bot.pool)]
    if len(findings) > 1:
        findings = [f"in pool {number}, {finding}" for number, finding in enumerate(findings, 1)]
    if len(findings) > _MOST_NAMED:
        findings = [f"no order can be given, as the bots form {len(findings)} pools that never met"]
    claims_a_lead = any(bot.place_low != 1 for bot in placed)
    is_doubtful = claims_a_lead and report.gaps_in == "score" and any(bot.provisional for bot in placed)
    caveat = " The starred intervals are provisional." if is_doubtful else ""
    return f"By {FIGURE_NAMES[report.gaps_in]}, at 95% confidence, {'; '.join(findings)}.{caveat}"


def _finding(pool: Sequence[BotResult]) -> str:
    """Say which bots of a pool may be the best, and what is known of the others."""
    leaders = [bot.name for bot in pool if bot.place_low == 1]
    if len(leaders) == len(pool) == 2:
        return f"{listed(leaders)} cannot be told apart yet"
    if len(leaders) == len(pool):
        return f"none of the {len(pool):,} bots can be told from another yet"
    if len(pool) == 2:
        return f"{pool[0].name} is better than {pool[1].name}"
    best = f"{leaders[0]} is the best" if len(leaders) == 1 else f"the best is one of {listed(leaders, _MOST_NAMED)}"
    if all(bot.place_low == bot.place_high for bot in pool):
        return f"{best}, and every other place is settled too"
    behind = [bot.name for bot in pool if bot.place_low != 1]
    if len(behind) == 1:
        return f"{best}, and {behind[0]} is ruled out"
    last = [bot.name for bot in pool if bot.place_high == len(pool)]
    if len(last) == 1:
        return f"{best}, and {last[0]} is the worst"
    if len(leaders) > 1:
        return f"{best}, and not one of the other {len(behind):,}"
    seconds = [bot.name for bot in pool if bot.place_low == 2]
    if len(seconds) == len(behind):
        return f"{best}, and the other {len(behind):,} cannot be told apart yet"
    return f"{best}, followed by {'one of ' * (len(seconds) > 1)}{listed(seconds, _MOST_NAMED)}"


def place_range(bot: BotResult) -> str:
    return str(bot.place_low) if bot.place_low == bot.place_high else f"{bot.place_low} to {bot.place_high}"


def verdict_sentence(report: Report, test: Test, luckless: bool, is_over: bool) -> str:
    if out := [bot.name for bot in report.bots if bot.disqualified]:
        return f"Inconclusive: {listed(out)} {'was' if len(out) == 1 else 'were'} disqualified for faults."
    if test.gap is None:
        return "Inconclusive so far: no block is finished."
    unit, form = ("Elo", "+z,.0f") if report.gaps_in == "elo" else ("points per match", "+z,.1f")
    if test.gap_low is not None and test.gap_high is not None:
        if test.gap_high - test.gap_low < 4:
            form = "+z,.2f"
        span = f"{test.gap_low:{form}} to {test.gap_high:{form}}"
    elif test.gap_low is not None:
        span = f"at least {test.gap_low:{form}}"
    else:
        span = "unknown" if test.gap_high is None else f"at most {test.gap_high:{form}}"
    low, high = test.bounds
    if report.verdict == "better":
        finding = f"{test.bot} is better than {test.opponent}"
        if low < 0:
            finding = f"{test.bot} is better than {test.opponent}, or less than {-low:g} {unit} worse"
    elif report.verdict == "not better":
        finding = f"{test.bot} is not better than {test.opponent}"
        if high > 0 and (test.gap_high is None or test.gap_high > 0):
            finding += f" by {high:g} {unit} or more"
    else:
        unsettled = "the budget ran out" if report.finished else "the run is unfinished"
        reason = f"the true gap lies between {low:g} and {high:g}" if is_over else unsettled
        finding = f"Inconclusive for {test.bot} {'and' if test.against else 'against'} {test.opponent}, as {reason}"
    gap = f"the gap{' without the luck of the cards' if luckless else ''} is {test.gap:{form}} {unit}"
    branches = " and their branches" if test.tried else ""
    against = f" against {listed(each.opponent for each in test.against)}" if test.against else ""
    return f"{finding}: {gap} (95%: {span}), after {counted(report.matches, 'match')}{branches}{against}."


def method_sentence(test: Test) -> str:
    if test.against and test.tried is None:
        asked = "only once while the two chose alike" if test.method == "shared opponents" else "for every move"
        reason = f", because {test.whole_because}" if test.whole_because else ""
        return f"Measured on whole matches{reason}. Each opponent was asked {asked}."
    if test.tried is None or test.parted is None:
        return f"Measured on whole matches{f', because {test.whole_because}' if test.whole_because else ''}."
    if test.tried and not test.parted:
        return (
            f"Measured on branches: the two bots never chose differently in {counted(test.tried, 'deal')}. "
            "If they differ only by an option, check that the bot reads it."
        )
    return (
        f"Measured on branches: each bot was put in the other's place in {counted(test.tried, 'deal')} in all, and the "
        f"{test.parted:,} in which it chose differently were played out both ways."
    )


def effective_size_sentence(report: Report) -> str | None:
    plain, luckless = (
        count and f"about {int(float(f'{count:.2g}')):,}"
        for count in (report.independent_matches, report.independent_matches_luckless)
    )
    opening = f"These {counted(report.matches, 'match')} measure the score gap as precisely as"
    if plain:
        more = f", or {luckless} with the luck of the cards taken out" if luckless else ""
        return f"{opening} {plain} independent ones{more}."
    return f"{opening} {luckless} independent ones, with the luck of the cards taken out." if luckless else None


def winner_sentence(report: Report) -> str:
    """Say who has won a final."""
    winners = [entrant_of(each.bot) for each in report.places or () if each.place == 1]
    if len(winners) < 2:
        return f"{winners[0]} has won the final." if winners else "The final has no winner."
    return f"The final is a tie: {listed(winners, 100)} share first place, as it could not tell them apart."


def place_sentence(report: Report, name: str) -> str:
    """Say where one bot of a league stands."""
    bot = next((bot for bot in report.bots if bot.name == name), None)
    if bot is None:
        return f"{name} is retired, and too old to be in the standings."
    ladder = [other.name for other in report.bots if other.pool == bot.pool and other.place_low]
    if name not in ladder:
        if bot.placing:
            return f"{name} is in the league. It gets a provisional place as soon as its first matches have ended."
        return f"{name} is {bot.benched or ('disqualified' if bot.disqualified else 'not rated')}."
    value, low, high = bot.estimate(report.gaps_in)
    span = "" if low is None or high is None else f" (95%: {low:z.0f} to {high:z.0f})"
    sentence = f"{name} is number {ladder.index(name) + 1} of {len(ladder)}"
    sentence += f", with {FIGURE_NAMES[report.gaps_in]} {value:z.0f}{span}" if value is not None else ""
    doubt = f"; its true place may be anywhere from {place_range(bot)}" if bot.place_low != bot.place_high else ""
    return f"{sentence} after {counted(bot.matches, 'match')}{doubt}.{' This place is provisional.' * bot.placing}"
