"""Draw an environment's match as text, in the render modes that PettingZoo and Gymnasium share."""

import sys
from collections.abc import Iterable

from arena.analysis.replay.renderer import TextRenderer
from arena.core.text import NEAREST
from arena.games.driver import Driver

RENDER_MODES = "ansi", "human"


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be 'ansi' or 'human', not {render_mode!r}")
    return render_mode


def agent_names(seats: int) -> list[str]:
    return [f"player_{seat}" for seat in range(seats)]


def render(match: Driver, open_seats: Iterable[int], render_mode: str | None) -> str | None:
    """Draw the match with the cards of some seats open. Print it for `human`, and return it for `ansi`."""
    state = match.state
    presenter = match.game.presenter(state.rules)
    scene = presenter.scene({seat: state.view(seat) for seat in open_seats}, state.seats)
    text = "\n".join(TextRenderer(presenter, agent_names(state.seats), colour=False).scene(scene))
    if render_mode == "human":
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, NEAREST).decode(encoding))
    return text if render_mode == "ansi" else None
