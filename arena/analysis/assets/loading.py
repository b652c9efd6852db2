"""Reading the browser's assets, and passing data to them."""

from pathlib import Path
from typing import Any

import msgspec

from arena.games.parts.presenter import Presenter


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def embedded(data: object) -> str:
    """Return JSON that cannot end the script element that holds it."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def card_labels(presenter: Presenter[Any, Any]) -> str:
    return embedded({card: presenter.label(card) for card in presenter.pack.names})
