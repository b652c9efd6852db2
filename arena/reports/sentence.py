"""The one sentence that says which gaps are real."""

from collections.abc import Sequence

from arena.reports.model import BotResult, Gap
from arena.text import listed

FIGURE_NAMES = {"elo": "Elo", "score": "mean score", "adjusted_score": "adjusted score"}
_MOST_NAMED = 4


def summary(gaps: Sequence[Gap], gaps_in: str, bots: Sequence[BotResult]) -> str:
    if not gaps:
        if any(bot.disqualified for bot in bots):
            return "Nothing is rated: no finished block is free of disqualified bots."
        return "Nothing is rated yet: no block is finished."
    real = [f"{gap.bot} over {gap.next}" for gap in gaps if gap.real]
    noise = [f"{gap.bot} and {gap.next}" for gap in gaps if not gap.real]
    clauses = []
    if real:
        subject, verb = ("lead", "is") if len(real) == 1 else ("leads", "are")
        clauses.append(f"the {subject} of {listed(real, _MOST_NAMED)} {verb} real")
    if len(noise) == 1:
        clauses.append(f"the gap between {noise[0]} is still noise")
    elif len(noise) > _MOST_NAMED:
        clauses.append(f"{'the other' if real else 'all'} {len(noise)} gaps between neighbours are still noise")
    elif noise:
        clauses.append(f"the gaps between {', between '.join(noise[:-1])} and between {noise[-1]} are still noise")
    doubtful = real and gaps_in != "elo" and any(bot.provisional for bot in bots)
    caveat = ", though the scores are provisional" if doubtful else ""
    return f"By {FIGURE_NAMES[gaps_in]}, at 95% confidence, {'; '.join(clauses)}{caveat}."
