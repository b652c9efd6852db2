"""A presenter shows a game to people. The terminal and the browser draw the same scenes.

A presenter works from seats' views alone, so it cannot show what those seats may not know. In its text,
`[7D]` stands for a card and `[@1]` for the name of a seat; no text of a user's or a bot's is ever part of it.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Generic, NamedTuple

import msgspec

from arena.core.protocol import ViewT
from arena.games.pack import Pack
from arena.games.rules import MoveT, Rules


class Hand(msgspec.Struct):
    """A hand is one seat's part of a scene: its cards, their number and a line about the seat."""

    cards: list[str] | None
    """The cards are None if they are hidden."""
    size: int
    status: str


class Spot(msgspec.Struct):
    """A spot is a group of cards in the middle of the table, such as a trick or the talon."""

    label: str
    cards: list[str]
    seats: list[int] = []
    """The seats say who played each card, where that matters."""
    taker: int | None = None
    """This seat has taken the cards, as a trick or a capture."""


class Scene(msgspec.Struct):
    """A scene is the table at one moment, with a hand for each seat."""

    heading: str
    hands: list[Hand]
    spots: list[Spot]
    """The first spot is the one that cards are played to."""


class ScoreTable(msgspec.Struct):
    """A sheet is the table of scores. It has a row for each side, which begins with that side's seats."""

    headers: list[str]
    rows: list[list[str]]


class Tally(msgspec.Struct):
    """A tally is one side's part of the score sheet as it is kept on paper, in columns that grow deal by deal."""

    title: str
    headers: list[str]
    columns: list[list[int]]
    marks: str = ""


class ArithmeticStep(NamedTuple):
    """A step of a deal's arithmetic says what is worked out, and then how, as in `30 − 8 = 22`."""

    subject: str
    working: str


class Label(NamedTuple):
    """A label is the text and colour of a card within a line of text."""

    text: str
    colour: str


class MoveCards(NamedTuple):
    """A move takes these cards from the hand and from the table."""

    hand: Sequence[str] = ()
    table: Sequence[str] = ()


class Presenter(Generic[ViewT, MoveT]):
    """By default cards go by their names, moves by their strings, and a scene shows each view's `hand`."""

    legend = ""
    language = "en"
    """The game's own language is named by its code, such as `sr`."""
    translations: Mapping[str, str] = MappingProxyType({})
    """The translations map each English phrase to the game's own language."""
    rank_words: Mapping[str, str] = MappingProxyType({})
    suit_words: Mapping[str, str] = MappingProxyType({})
    card_words: Mapping[str, str] = MappingProxyType({})
    """Players may type these words for ranks, suits and cards. They are in lower case and have no accents."""
    example = "one in the list"
    """The terminal shows the example to explain how a card is typed."""
    guide: Path | None = None
    """This file teaches the game to a newcomer. parts/guide.py reads it."""

    def __init__(self, pack: Pack, rules: Rules, translated: bool = False) -> None:
        self.pack = pack
        self.rules = rules
        self._translated = translated

    def say(self, english: str, *values: object) -> str:
        return (self.translations[english] if self._translated else english).format(*values)

    def cards_in(self, move: MoveT) -> MoveCards:
        return MoveCards()

    def words_for(self, move: MoveT) -> set[str]:
        """Return what a player may type for a move that has no cards."""
        return set()

    def label(self, card: str) -> Label:
        return Label(card, "plain")

    def drawings(self) -> str:
        """Return SVG definitions, with a symbol `card-NAME` of 100 by 160 units for each card and for `back`."""
        from arena.games.parts.drawing import lettered_pack

        return lettered_pack(self.pack.names)

    def scene(self, views: Mapping[int, ViewT], seats: int, deck: Sequence[str] = ()) -> Scene:
        """Show the table with the cards of these views open. Given the `deck`, it may show cards that no seat saw."""
        hands = [getattr(views.get(seat), "hand", None) for seat in range(seats)]
        return Scene("The table", [Hand(cards, len(cards or ()), "") for cards in hands], [])

    def offer(self, view: ViewT, move: MoveT) -> str:
        """Word a move as a choice in this position, such as `take [3B] [4K] with [7D]`."""
        return move.text

    def tell(self, view: ViewT, move: MoveT) -> str:
        """Word the move just made, such as `takes [3B] [4K] with [7D]`. Leave out what the view does not show."""
        return f"plays {self.offer(view, move)}"

    def aftermath(self, view: ViewT) -> str:
        """Say what the last move led to, for a reader who has no scene."""
        return ""

    def outcome(self, view: ViewT) -> str:
        """Say how a finished deal went."""
        return "The deal is over."

    def sheet(self, view: ViewT, scores: Sequence[int]) -> ScoreTable:
        """Show the standing, with this deal in it if it is over. The scores are by seat."""
        return ScoreTable(["", "Score"], [[f"[@{seat}]", str(score)] for seat, score in enumerate(scores)])

    def tallies(self, views: Sequence[ViewT]) -> list[Tally]:
        """Keep the score as on paper, from the view at the end of each deal so far."""
        return []

    def reckoning(self, views: Sequence[ViewT]) -> list[ArithmeticStep]:
        """Work out the score of the last deal, from the view at the end of each deal so far."""
        return []


def marked(cards: Iterable[str]) -> str:
    return " ".join(f"[{card}]" for card in cards)
