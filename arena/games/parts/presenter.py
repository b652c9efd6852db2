"""How a game is shown to people. The terminal and the browser draw the same scenes.

A presenter works from seats' views alone, so it cannot show what those seats may not know. In its text, `[7D]` stands
for a card and `[@1]` for the name of a seat; no text of a user's or a bot's is ever part of it.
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
    """One seat's part of a scene: its cards, their number and a line about the seat."""

    cards: list[str] | None
    """None if the cards are hidden."""
    size: int
    status: str


class Spot(msgspec.Struct):
    """A group of cards in the middle of the table, such as a trick or the talon."""

    label: str
    cards: list[str]
    seats: list[int] = []
    """Who played each card, where that matters."""
    taker: int | None = None
    """The seat that has taken the cards, as a trick or a capture."""


class Scene(msgspec.Struct):
    """The table at one moment, with a hand for each seat."""

    heading: str
    hands: list[Hand]
    spots: list[Spot]
    """The first spot is the one that cards are played to."""


class ScoreTable(msgspec.Struct):
    """The table of scores. It has a row for each side, which begins with that side's seats."""

    headers: list[str]
    rows: list[list[str]]


class Tally(msgspec.Struct):
    """One side's part of the score sheet as it is kept on paper, in columns that grow deal by deal."""

    title: str
    headers: list[str]
    columns: list[list[int]]
    marks: str = ""


class ArithmeticStep(NamedTuple):
    """One line of a deal's scoring: what is worked out, and how, as in `30 − 8 = 22`."""

    subject: str
    working: str


class Label(NamedTuple):
    """The text and colour of a card within a line of text."""

    text: str
    colour: str


class MoveCards(NamedTuple):
    """The cards that a move takes from the hand and from the table."""

    hand: Sequence[str] = ()
    table: Sequence[str] = ()


class PagePhrase(NamedTuple):
    """One phrase in each language of the web table, whose front page shows every game in all three."""

    en: str
    sr: str
    hr: str


class Presenter(Generic[ViewT, MoveT]):
    """The base of a game's presenter. It shows cards by name, moves as their strings, and each view's `hand`."""

    legend = ""
    """A line that explains the cards' names in the terminal."""
    language = "en"
    """The code of the game's own language, such as `sr`."""
    translations: Mapping[str, str] = MappingProxyType({})
    """Each English phrase that `say` is given, in the game's own language."""
    rank_words: Mapping[str, str] = MappingProxyType({})
    suit_words: Mapping[str, str] = MappingProxyType({})
    card_words: Mapping[str, str] = MappingProxyType({})
    """With the two above, what players may type for ranks, suits and cards: in lower case, without accents."""
    example = "one in the list"
    """How a card is typed, for the terminal's help."""
    guide: Path | None = None
    """The file that teaches the game to a newcomer. parts/guide.py reads it."""
    page_phrases: Mapping[str, PagePhrase] = MappingProxyType({})
    """The game's phrases for the web table. Any key may be left out.

    The keys are `description`, `variant.NAME` and `variant.NAME.rules` for each preset and for `usual`,
    `opponent.NAME`, `champion` for the highest level, the name of the hosting's `table_option`, and whatever
    `prompt` returns.
    """

    def __init__(self, pack: Pack, rules: Rules, translated: bool = False) -> None:
        self.pack = pack
        self.rules = rules
        self._translated = translated

    def say(self, english: str, *values: object) -> str:
        """Translate a phrase if this presenter is `translated`, and fill in its `{}` fields."""
        return (self.translations[english] if self._translated else english).format(*values)

    def cards_in(self, move: MoveT) -> MoveCards:
        return MoveCards()

    def words_for(self, move: MoveT) -> set[str]:
        """Return what a player may type for a move that has no cards."""
        return set()

    def prompt(self, legal: Sequence[MoveT]) -> str | None:
        """Return the key in `page_phrases` that asks for one of these moves, or None for the page's own prompt."""
        return None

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

    def before_gathering(self, before: ViewT, move: MoveT, after: ViewT) -> Spot | None:
        """Return the middle of the table with a card just played, if cards are about to be taken off it."""
        return None

    def event(self, view: ViewT, move: MoveT) -> str:
        """Announce the move just made, if it deserves that."""
        return ""

    def reminder(self, view: ViewT, seat: int) -> str:
        """Explain to the seat to move why it is asked, where that may surprise."""
        return ""

    def outcome(self, view: ViewT) -> str:
        """Say how a finished deal went."""
        return "The deal is over."

    def sheet(self, view: ViewT, scores: Sequence[int]) -> ScoreTable:
        """Show the scores so far, with this deal in them if it is over. `scores` is by seat."""
        return ScoreTable(["", "Score"], [[f"[@{seat}]", str(score)] for seat, score in enumerate(scores)])

    def tallies(self, views: Sequence[ViewT]) -> list[Tally]:
        """Keep the score as on paper, from the view at the end of each deal so far."""
        return []

    def reckoning(self, views: Sequence[ViewT]) -> list[ArithmeticStep]:
        """Work out the score of the last deal, from the view at the end of each deal so far."""
        return []


def marked(cards: Iterable[str]) -> str:
    return " ".join(f"[{card}]" for card in cards)
