"""The messages of protocol 1 between the arena and a bot. docs/protocol.md describes them."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeVar

import msgspec

VERSION = 1
HELLO_ID = 0
MAX_LINE_BYTES = 1 << 20
MAX_NOTE_CHARS = 200
MAX_STATS = 8
MAX_STAT_NAME_CHARS = 32
MAX_STAT = 1e15

ViewT = TypeVar("ViewT")


def in_schema(**keywords: object) -> msgspec.Meta:
    """Add keywords to a type's published JSON Schema. Decoding does not check them, so they cost a bot nothing."""
    return msgspec.Meta(extra_json_schema=keywords)


Count = Annotated[int, in_schema(minimum=0)]
MatchKey = Annotated[int, in_schema(minimum=0, maximum=2**53 - 1)]


class Message(msgspec.Struct, tag_field="type", gc=False):
    """Every request has a `type`, and an `id` that its reply repeats."""

    id: Count


class Hello(Message, tag="hello"):
    """The first request to a process names the game, its rules and the bot's options."""

    protocol: Annotated[int, in_schema(const=VERSION)]
    game: str
    rules: dict[str, Any]
    """The value of every rule option."""
    options: dict[str, Any]
    """The bot's own options."""


class _MayHaveBank(Message, kw_only=True):
    """A keyword-only field comes after all those of a subclass, so the others keep their places."""

    bank_ms: Count | msgspec.UnsetType = msgspec.UNSET
    """What is left of the seat's reserve of time for this match. Only a run that has a time bank sends it."""


class Act(_MayHaveBank, Generic[ViewT], tag="act"):
    """The arena asks a seat to choose one of the moves in `legal` within `time_ms`."""

    match: MatchKey
    """A key for the match. One process plays many matches at once, so store any memory under this key."""
    deal: Count
    seat: Count
    seed: Annotated[int, in_schema(minimum=0, maximum=2**31 - 1)]
    """A seed for the bot's random choices in this decision."""
    time_ms: Count
    view: ViewT
    legal: Annotated[Sequence[str], in_schema(minItems=2, uniqueItems=True)]
    """The moves to choose from. There are always at least two."""


class JudgeRequest(Act[ViewT], tag="judge"):
    """A review asks its judge for the best move, and for what the move `played` loses against it."""

    played: str


class DealEnd(Message, Generic[ViewT], tag="deal_end"):
    """A bot that wants this notice is shown its seat's view of each deal once that is scored."""

    match: MatchKey
    deal: Count
    seat: Count
    view: ViewT


class MatchEnd(Message, tag="match_end"):
    """A bot that wants this notice is told each seat's score and rank when the match is over."""

    match: MatchKey
    seat: Count
    scores: list[int]
    """The final scores, by seat."""
    ranks: list[int]
    """The final ranks, by seat. The best is 1."""


class Reply(msgspec.Struct, omit_defaults=True, gc=False):
    """A reply is any JSON object with an `id`. Its fields are as the bot wrote them, so they may have any type."""

    id: Any
    move: Any = None
    note: Any = None
    stats: Any = None
    wants: Any = None
    error: Any = None
    loss: Any = None


encode = msgspec.json.Encoder().encode
encode_lines = msgspec.json.Encoder().encode_lines
