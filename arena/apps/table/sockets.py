"""The WebSocket that links one browser to its seat, and the messages that the browser sends."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from arena.apps.table.messages import Message, state_message
from arena.apps.table.room import Room
from arena.apps.table.seats import Person, clean_name
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.guards import TokenBucket

MAX_MESSAGE_BYTES = 4096
MESSAGE_BURST = 200
MESSAGES_PER_SECOND = 20
MAX_CONNECTIONS_PER_SEAT = 8
HELLO_SECONDS = 5
HEARTBEAT_SECONDS = 6


class _Message(msgspec.Struct, tag_field="type"):
    pass


class _Hello(_Message, tag="hello"):
    """The first message of a browser, which sends it again to change the language."""

    token: str
    language: str = "en"


class _Ping(_Message, tag="ping"):
    """A page cannot see the WebSocket's own pings, so it sends these to learn whether the connection lives."""


class _Sit(_Message, tag="sit"):
    seat: int


class _Leave(_Message, tag="leave"):
    pass


class _AllowHints(_Message, tag="allow_hints"):
    allowed: bool


class _Start(_Message, tag="start"):
    pass


class _Move(_Message, tag="move"):
    turn: int
    move: str


class _Hint(_Message, tag="hint"):
    turn: int


class _Next(_Message, tag="next"):
    turn: int


class _Hurry(_Message, tag="hurry"):
    pass


class _Here(_Message, tag="here"):
    pass


class _Resign(_Message, tag="resign"):
    pass


class _Rename(_Message, tag="rename"):
    name: str


class _Free(_Message, tag="free"):
    seat: int


class _AnswerClaim(_Message, tag="answer_claim"):
    seat: int
    allowed: bool


_OfSeats = _Sit | _Rename | _Leave | _Free | _AnswerClaim | _AllowHints | _Start
_OfPlay = _Move | _Hint | _Next | _Hurry | _Here | _Resign
_decode = msgspec.json.Decoder(_Hello | _Ping | _OfSeats | _OfPlay).decode


class Connection:
    def __init__(self, room: Room, invitation: Callable[[], Message]) -> None:
        self._room = room
        self._invitation = invitation
        self._state_changed = asyncio.Event()
        self._socket = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE_BYTES, heartbeat=HEARTBEAT_SECONDS, compress=False, timeout=1
        )
        self._token_bucket = TokenBucket(MESSAGE_BURST, MESSAGES_PER_SECOND)
        self._translated = False
        self._token = ""

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        await self._socket.prepare(request)
        with suppress(ConnectionError, TimeoutError):
            try:
                hello = await asyncio.wait_for(self._receive(), HELLO_SECONDS)
                if not isinstance(hello, _Hello) or not (person := self._room.seats.find(hello.token)):
                    raise RequestError("no_seat")
                await self._serve_person(person, hello)
            except RequestError as refusal:
                await self._refuse(refusal)
                await self._socket.close(code=WSCloseCode.POLICY_VIOLATION)
        await self._socket.close()
        return self._socket

    async def _serve_person(self, person: Person, hello: _Hello) -> None:
        if len(person.connections) >= MAX_CONNECTIONS_PER_SEAT:
            raise RequestError("too_fast", status=429)
        self._token = hello.token
        self._room.connect(person, self._state_changed)
        sender = asyncio.create_task(self._send_states(person))
        try:
            message: _Message | None = hello
            while not self._room.closed:
                try:
                    await self._handle(person, message)
                except RequestError as refusal:
                    await self._refuse(refusal)
                message = await self._receive()
        finally:
            sender.cancel()
            self._room.disconnect(person, self._state_changed)

    async def _handle(self, person: Person, message: _Message | None) -> None:
        room = self._room
        self._require_seat(person)
        match message:
            case _Hello(language=language):
                self._translated = language != "en"
                room.hints.translate(room.match, room.seats.seat_of(person), self._translated)
                self._state_changed.set()
            case _Ping():
                await self._send({"type": "pong"})
            case _Sit(seat):
                room.change_seat(person, seat)
            case _Leave():
                room.leave(person)
            case _AllowHints(allowed):
                room.allow_hints(person, allowed)
            case _Start():
                room.start()
            case _Move(turn, move):
                room.move(person, turn, move)
            case _Hint(turn):
                room.ask_for_hint(person, turn, self._translated)
            case _Next(turn):
                room.ask_to_go_on(person, turn)
            case _Hurry():
                room.hurry(person)
            case _Here():
                room.mark_present(person)
            case _Resign():
                room.resign(person)
            case _Rename(name):
                room.rename(person, clean_name(name))
            case _Free(seat):
                room.free_seat(person, seat)
            case _AnswerClaim(seat, allowed):
                room.answer_claim(person, seat, allowed)
            case _:
                raise RequestError("unreadable")

    async def _send_states(self, person: Person) -> None:
        """Send only the latest state after each change, so a slow browser holds nothing up and fills no queue."""
        with suppress(ConnectionError):
            try:
                while await self._state_changed.wait() and not self._room.closed:
                    self._state_changed.clear()
                    self._require_seat(person)
                    state = state_message(self._room, person, self._translated)
                    await self._send(state if self._room.stored.started else state | {"invitation": self._invitation()})
            except RequestError as refusal:
                await self._refuse(refusal)
            await self._socket.close(code=WSCloseCode.GOING_AWAY)

    def _require_seat(self, person: Person) -> None:
        """Refuse if the person has left the room in another tab, or the seat has gone to another browser."""
        if self._room.seats.find(self._token) is not person:
            raise RequestError("no_seat")

    async def _receive(self) -> _Message | None:
        """Return the next message, or None for one that cannot be read."""
        frame = await self._socket.receive()
        if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            raise ConnectionError
        if not self._token_bucket.take():
            raise RequestError("too_fast", status=429)
        try:
            message: _Message = _decode(frame.data)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
        return message

    async def _send(self, message: object) -> None:
        await self._socket.send_str(msgspec.json.encode(message).decode())

    async def _refuse(self, refusal: RequestError) -> None:
        await self._send({"type": "refused", "reason": str(refusal)})
