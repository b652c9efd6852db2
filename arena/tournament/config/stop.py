"""A config's `stop` asks for a sequential test of the first bot against the second."""

from typing import Literal

from arena.games.parts.scoring import Scoring
from arena.tournament.config import values
from arena.tournament.config.document import Node
from arena.tournament.config.keys import StopEntry
from arena.tournament.settings import Stop

BUDGET = 20_000
"""`matches` has this default when a test may stop the run sooner."""
ELO_WORTH_FINDING = 20.0
SWINGS_WORTH_FINDING = 1 / 15
"""In a game ranked by score, the default upper bound is this share of the game's `swing`."""
WIDEST_ELO = 1000
WIDEST_SCORE = 1_000_000
LEAST_ERROR = 1e-9


def read_stop(node: Node, scoring: Scoring) -> Stop | None:
    if node.text is not None and not values.switch(node, "stop"):
        return None
    fields = {} if node.text is not None else values.section(node, "stop", StopEntry.__struct_fields__)
    by_elo = scoring.ranked_by == "elo"
    low = 0.0
    high = ELO_WORTH_FINDING if by_elo else float(round(SWINGS_WORTH_FINDING * scoring.swing))
    if bounds := fields.get("bounds"):
        if len(bounds.items or ()) != 2:
            raise bounds.error(f"bounds must be two numbers, such as [0, {high:g}]")
        low, high = (values.real(bound, "a bound") for bound in bounds.items or ())
        widest = WIDEST_ELO if by_elo else WIDEST_SCORE
        if not -widest <= low < high <= widest:
            raise bounds.error(f"the first bound must be below the second, and both within ±{widest:,}")
    rates = {key: values.real(fields[key], key) for key in ("alpha", "beta") if key in fields}
    for key, rate in rates.items():
        if not LEAST_ERROR <= rate < 0.5:
            raise fields[key].error(f"{key} is an error rate, above 0 and below 0.5, such as 0.05 or 5%; not {rate:g}")
    return Stop(low, high, **rates, branch=_branch(fields.get("branch")))


def _branch(node: Node | None) -> Literal["never", "where it pays", "always"]:
    if node and values.keyword(node.text or "") == "auto":
        return "where it pays"
    return "always" if node and values.switch(node, "branch") else "never"
