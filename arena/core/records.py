"""The match record: all that is needed to replay one match. docs/formats.md describes format 1."""

from typing import Annotated, Any, Literal

import msgspec

from arena.core.protocol import Count, MatchKey, in_schema

FORMAT = 1

FaultKind = Literal["timeout", "crash", "illegal", "protocol", "memory", "resigned"]
"""Only a person at the web table resigns."""


class Fault(msgspec.Struct, gc=False):
    """A fault made this seat forfeit, at this move of this deal. Both are counted from 0."""

    seat: Count
    kind: FaultKind
    deal: Count = 0
    move: Count = 0
    detail: str = ""


class DealRecord(msgspec.Struct, omit_defaults=True, gc=False):
    """A deal has its deck, top card first, and each move with its seat. A misdeal has neither."""

    dealer: Count | None = None
    deck: Annotated[list[str], in_schema(uniqueItems=True)] | None = None
    moves: list[tuple[Count, str]] | None = None
    notes: dict[str, str] = {}
    misdeal: bool = False
    stats: dict[str, dict[str, float]] = {}
    """The numbers that bots gave with their moves. Like the notes, they are keyed by the move's number."""


class Record(msgspec.Struct, kw_only=True, gc=False):
    """A record holds one match. People may leave out the fields with defaults; an exported record gives them all."""

    format: Annotated[int, in_schema(const=FORMAT)] = FORMAT
    game: str
    rules_version: int = 1
    rules: dict[str, Any] = {}
    match: Count | None = None
    key: MatchKey | None = None
    block: Count | None = None
    seats: list[str] | None = None
    options: list[dict[str, Any]] | msgspec.UnsetType = msgspec.UNSET
    """The options of each seat's bot. Omitted if no bot had any."""
    deals: list[Annotated[DealRecord, in_schema(anyOf=[{"required": ["deck", "moves"]}, {"required": ["misdeal"]}])]]
    scores: list[int]
    ranks: list[int]
    faults: list[Fault] = []
