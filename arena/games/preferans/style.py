"""A Preferans bot's style is how boldly it bids and defends, and what each role brings it."""

from collections.abc import Sequence

from arena.games.parts.style import Counts, Measure, Style
from arena.games.preferans.rules.cards import BETL
from arena.games.preferans.rules.state import PreferansState
from arena.games.state import State

ROLES = "Points by role, in a deal"
THIRDS = 3
_BIDS = ("bid", "hold", "igra")


class PreferansStyle(Style):
    measures = (
        Measure("Style: bidding", "bids", "deals", "Bids"),
        Measure("Style: bidding", "declares", "deals", "Declares"),
        Measure("Style: bidding", "makes", "declares", "Makes its contract"),
        Measure("Style: betl and defence", "plays_betl", "declares", "Plays betl"),
        Measure("Style: betl and defence", "makes_betl", "plays_betl", "Makes betl"),
        Measure("Style: betl and defence", "defends", "could_defend", "Defends"),
        Measure("Style: betl and defence", "holds_defence", "answers_for_defence", "Makes its defence"),
        Measure(ROLES, "points_as_declarer", "declares", "As declarer", is_share=False),
        Measure(ROLES, "points_as_defender", "deals_as_defender", "As defender", is_share=False),
        Measure(ROLES, "points_staying_out", "deals_staying_out", "Staying out", is_share=False),
    )

    def count(self, start: State, choices: Sequence[int], end: State, counts: Sequence[Counts]) -> None:
        assert isinstance(end, PreferansState) and end.position
        terms = end.position.terms
        bidders = {seat for seat, text in end.history if text.startswith(_BIDS)}
        before = start.ranking_scores()
        after = end.ranking_scores()
        is_betl = terms.contract == BETL
        for seat, own in enumerate(counts):
            own["deals"] += 1
            own["bids"] += seat in bidders
            if not terms.contract:
                continue
            points = (after[seat] - before[seat]) / THIRDS
            if seat == terms.declarer:
                made = terms.made()
                own["declares"] += 1
                own["makes"] += made
                own["plays_betl"] += is_betl
                own["makes_betl"] += is_betl and made
                own["points_as_declarer"] += points
                continue
            role = "as_defender" if is_betl or terms.came(seat) or terms.answers_for(seat) else "staying_out"
            own[f"deals_{role}"] += 1
            own[f"points_{role}"] += points
            if not is_betl:  # Nobody is asked whether to defend against betl.
                own["could_defend"] += 1
                own["defends"] += terms.came(seat)
                own["answers_for_defence"] += terms.answers_for(seat)
                own["holds_defence"] += terms.answers_for(seat) and not terms.falls_short(seat)
