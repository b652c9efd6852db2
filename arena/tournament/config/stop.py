"""Read a config's `stop`, which asks for a sequential test of the first bot against the second."""

from typing import Literal

from arena.games.parts.scoring import Scoring
from arena.tournament.config import values
from arena.tournament.config.document import Node
from arena.tournament.config.keys import StopEntry
from arena.tournament.settings import Stop

BUDGET = 20_000
"""The default of `matches` when a test may stop the run sooner."""
DEFAULT_ELO_BOUND = 20.0
"""The default upper bound in a game ranked by Elo."""
DEFAULT_BOUND_IN_SWINGS = 1 / 15
"""In a game ranked by score, the default upper bound is this share of the game's `swing`."""
MAX_ELO_BOUND = 1000
MAX_SCORE_BOUND = 1_000_000
MIN_ERROR_RATE = 1e-9


def read_stop(node: Node, scoring: Scoring, is_paired: bool) -> Stop | None:
    if node.text is not None and not values.switch(node, "stop"):
        return None
    fields = {} if node.text is not None else values.section(node, "stop", StopEntry.__struct_fields__)
    by_elo = scoring.ranked_by == "elo"
    low = 0.0
    high = DEFAULT_ELO_BOUND if by_elo else float(round(DEFAULT_BOUND_IN_SWINGS * scoring.swing))
    if bounds := fields.get("bounds"):
        if len(bounds.items or ()) != 2:
            raise bounds.error(f"bounds must be two numbers, such as [0, {high:g}]")
        low, high = (values.real(bound, "a bound") for bound in bounds.items or ())
        widest = MAX_ELO_BOUND if by_elo else MAX_SCORE_BOUND
        if not -widest <= low < high <= widest:
            raise bounds.error(f"the first bound must be below the second, and both within ±{widest:,}")
    rates = {key: values.real(fields[key], key) for key in ("alpha", "beta") if key in fields}
    for key, rate in rates.items():
        if not MIN_ERROR_RATE <= rate < 0.5:
            raise fields[key].error(f"{key} is an error rate, above 0 and below 0.5, such as 0.05 or 5%; not {rate:g}")
    # Common opponents cost most of the time, so a config with them chooses its method as `compare` does.
    branch = "where it pays" if is_paired and "branch" not in fields else _branch(fields.get("branch"))
    return Stop(low, high, **rates, branch=branch)


def _branch(node: Node | None) -> Literal["never", "where it pays", "always"]:
    if node and values.keyword(node.text or "") == "auto":
        return "where it pays"
    return "always" if node and values.switch(node, "branch") else "never"
