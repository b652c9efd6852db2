"""`serve` speaks a bot's side of the protocol, with requests and replies in bulk. serving.pxd gives the C types."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from time import perf_counter
from typing import Any

import msgspec

from arena.core import buffers
from arena.core.protocol import Act, DealEnd, Hello, MatchEnd, Reply, ViewT
from arena.sdk.scanner import Scanner

# The arena's clock runs from the previous reply, so replies are held back no longer than this.
HOLD_SECONDS = 0.0005
_encode_replies = msgspec.json.Encoder(enc_hook=float).encode_lines
"""The hook lets a bot's measures be numpy's numbers."""


class _WithBank(Act[ViewT], kw_only=True):
    bank_ms: int = 0
    """What is left of the seat's [time bank](docs/protocol.md#the-clock), or 0 if it has none."""


class Ask(_WithBank[ViewT], tag="act"):
    """A request for a move. Choose one of `legal` within `time_ms`.

    It has the fields of the protocol's [`act` message](docs/protocol.md#messages), and the `game`, `rules` and
    `options` that came with `hello`. Its `view` is a `SkopaView` or a `PreferansView`. For runs that repeat, draw
    random numbers from `random.Random(ask.seed)`.
    """

    rules: Any = None
    """A dictionary with the value of every rule option."""
    options: Any = None
    """A dictionary of the bot's own options, from the config or the command line."""
    game: str = ""
    """The game's name, such as `skopa`."""


class Judge(Ask[ViewT], tag="judge"):
    """A request from `arena review` to judge a move. It has all the fields of an `Ask`, and one more."""

    played: str = ""
    """The move to judge."""


class Refuse(Exception):
    """Raise `Refuse("why")` in `on_hello` to decline a match's rules or the bot's options."""


def serve(
    choose: Callable[[Ask[ViewT]], str | tuple[str, str] | tuple[str, str, Mapping[str, float]]],
    *,
    games: Collection[str] | None = None,
    views: bool = True,
    on_hello: Callable[[Hello], object] | None = None,
    on_deal_end: Callable[[DealEnd[ViewT]], object] | None = None,
    on_match_end: Callable[[MatchEnd], object] | None = None,
    on_judge: Callable[[Judge[ViewT]], tuple[str, float, str]] | None = None,
) -> None:
    """Run a bot: answer the arena's requests on stdin and stdout until the input ends.

    Whatever the bot prints from then on goes to its log.

    - `choose` gets an `Ask`. It returns a move, a tuple of a move and a note, or a tuple of those and a dictionary of
      [its own measures](docs/protocol.md#a-bots-own-measures), such as `{"depth": 3}`.
    - `games` names the games that the bot plays. It refuses any other.
    - `views=False` leaves each `view` as unparsed JSON, for a bot that ignores it or parses it itself.
    - `on_hello` gets a `Hello` when the process starts. It may raise `Refuse`.
    - `on_deal_end` gets a `DealEnd` after each deal, and `on_match_end` a `MatchEnd` after each match. The arena sends
      these notices only if you give the function.
    - `on_judge` lets the bot be the judge of `arena review`. It gets a `Judge`, and returns a tuple of the move that it
      prefers, the points that the move played loses against that one, and a note.
    """
    sys.stdout.flush()
    output = os.dup(1)
    # From here on nothing that the bot prints can land in the middle of a reply.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    gc.freeze()
    atexit.register(gc.unfreeze)  # Frozen globals would never be freed, nor the files in them flushed.

    others = _OtherMessages(games, views, on_hello, on_judge, {"deal_end": on_deal_end, "match_end": on_match_end})
    unfinished = b""
    while chunk := os.read(0, 1 << 16):
        unfinished = _answer(unfinished + chunk, choose, others, output)
    if unfinished.strip():
        _answer(unfinished + b"\n", choose, others, output)


class _OtherMessages:
    """Every request but `act` is answered here, and what `hello` said is kept for the later ones."""

    def __init__(
        self,
        games: Collection[str] | None,
        views: bool,
        on_hello: Callable[[Hello], object] | None,
        on_judge: Callable[[Judge[Any]], tuple[str, float, str]] | None,
        listeners: dict[str, Callable[[Any], object] | None],
    ) -> None:
        self.game = ""
        self.rules: dict[str, Any] = {}
        self.options: dict[str, Any] = {}
        self.decode_ask: Callable[[bytes], Ask[Any]] = msgspec.json.Decoder(Ask).decode
        self.read_view: Callable[[bytes], Any] = msgspec.json.decode
        self._games = games
        self._views = views
        self._on_hello = on_hello
        self._on_judge = on_judge
        self._listeners = {name: listener for name, listener in listeners.items() if listener}
        self._types: dict[str, Any] = {}

    def answer(self, line: bytes) -> Reply:
        message = msgspec.json.decode(line)
        kind = message.get("type")
        if kind == "hello":
            return self._greet(msgspec.convert(message, Hello))
        if kind == "act":
            self.decode_ask(line)  # This raises the error that says what is wrong with it.
        if kind == "judge" and self._on_judge:
            ask = msgspec.json.decode(line, type=self._types[kind])
            ask.game = self.game
            ask.rules = self.rules
            ask.options = self.options
            better, loss, note = self._on_judge(ask)
            return Reply(ask.id, better, note, loss=loss)
        if kind in self._listeners:
            self._listeners[kind](msgspec.json.decode(line, type=self._types[kind]))
        return Reply(message["id"])

    def _greet(self, hello: Hello) -> Reply:
        if self._games is not None and hello.game not in self._games:
            return Reply(hello.id, error=f"this bot does not play {hello.game}")
        try:
            if self._on_hello:
                self._on_hello(hello)
        except Refuse as refusal:
            return Reply(hello.id, error=str(refusal))
        view = _view_type(hello.game) if self._views else msgspec.Raw
        self.game = hello.game
        self.rules = hello.rules
        self.options = hello.options
        self.decode_ask = msgspec.json.Decoder(Ask[view]).decode  # type: ignore[valid-type]
        self.read_view = msgspec.json.Decoder(view).decode if self._views else view
        self._types = {"deal_end": DealEnd[view], "match_end": MatchEnd, "judge": Judge[view]}  # type: ignore[valid-type]
        return Reply(hello.id, wants=list(self._listeners) or None)


def _answer(text: bytes, choose: Callable[[Ask[Any]], Any], others: _OtherMessages, output: int) -> bytes:
    """Answer each whole line of a text, and return the rest."""
    replies: list[Reply] = []
    due = perf_counter() + HOLD_SECONDS
    scanner = Scanner(text, Ask, others.read_view)
    start = 0
    try:
        while (end := buffers.line_end(text, start, len(text))) >= 0:
            ask = scanner.ask(start, end, others.rules, others.options, others.game)
            if ask is None and start < end:
                try:
                    ask = others.decode_ask(text[start:end])
                    ask.game = others.game
                    ask.rules = others.rules
                    ask.options = others.options
                except msgspec.ValidationError:
                    replies.append(others.answer(text[start:end]))
                    scanner = Scanner(text, Ask, others.read_view)  # A `hello` changes how views are read.
            if ask is not None:
                choice = choose(ask)
                replies.append(Reply(ask.id, *choice) if type(choice) is tuple else Reply(ask.id, choice))
            if perf_counter() > due:
                _send(output, replies)
                due = perf_counter() + HOLD_SECONDS
            start = end + 1
    finally:
        _send(output, replies)  # Earlier replies go out even after an exception, so only its request faults.
    return text[start:]


def _view_type(game: str) -> Any:
    """Return a game's view type. The bundled games' types are imported without loading their rules."""
    if game in ("skopa", "preferans"):
        return getattr(import_module(f"arena.games.{game}.rules.view"), f"{game.capitalize()}View")
    from arena.games.registry import find_game

    return find_game(game).view_type


def _send(output: int, replies: list[Reply]) -> None:
    data = _encode_replies(replies)
    replies.clear()
    while data:
        data = data[os.write(output, data) :]
