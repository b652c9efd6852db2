"""The web table's HTTP routes."""

import asyncio
import re
import secrets
import unicodedata
from functools import partial
from typing import Annotated, TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from arena.apps.table import pages
from arena.apps.table.invitations import Invitations
from arena.apps.table.messages import seating
from arena.apps.table.options import OfferedGame, ServerOptions
from arena.apps.table.room import Room
from arena.apps.table.rooms import Rooms
from arena.apps.table.saved_room import new_room
from arena.apps.table.seats import hashed
from arena.apps.table.sockets import MAX_MESSAGE_BYTES, Connection
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.guards import Origins, RateLimiter
from arena.apps.webserver.listening import BROKEN_REQUEST, guarded_application, json_response, listen, static_route
from arena.games.parts.guide import guide_of
from arena.games.rules import Game, Rules
from arena.tournament.executors.cores import allow_open_files
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.locks import take_lock

MAX_NAME_CHARS = 20
ROOM_BURST = 150
ROOMS_PER_SECOND = 0.1
"""With ROOM_BURST, the limit on the rooms that one address may open."""

BodyT = TypeVar("BodyT")


class _Join(msgspec.Struct, kw_only=True):
    name: str = ""
    visitor: Annotated[str, msgspec.Meta(min_length=32)] | None = None
    """A browser's own secret gives it the same token whenever it joins a room, and so only one seat."""
    seat: int | None = None


class _NewRoom(_Join, kw_only=True):
    game: str
    option: int
    variant: str | None = None
    bot: str | None = None
    friends: bool = False


class _GuideQuery(msgspec.Struct):
    game: str
    option: int
    variant: str | None = None


async def _decode_body(request: web.Request, shape: type[BodyT]) -> BodyT:
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError, *BROKEN_REQUEST):
        raise RequestError("unreadable") from None


def _clean_name(typed: str) -> str:
    printable = "".join(char for char in " ".join(typed.split()) if char.isprintable())
    return unicodedata.normalize("NFC", printable)[:MAX_NAME_CHARS].strip() or "Guest"


def _seat_visitor(room: Room, asked: _Join) -> str:
    """Seat a visitor, and return the token that holds the seat."""
    token = hashed(f"{asked.visitor or secrets.token_hex(24)} {room.key}")
    room.join(token, _clean_name(asked.name), asked.seat)
    return token


def _guide(request: web.Request, game: Game, rules: Rules) -> web.Response:
    return json_response(guide_of(game.presenter(rules).guide, rules, request.query.get("language", "en") != "en"))


class _TableServer:
    def __init__(self, options: ServerOptions, host: str) -> None:
        self._options = options
        self._origins = Origins(host, options.origins)
        self.rooms = Rooms(options)
        self._rate_limiter = RateLimiter(ROOM_BURST, ROOMS_PER_SECOND)
        self._invitations = Invitations(host, options.origins)
        self._pages = {game: pages.page(options, game) for game in (None, *options.offers)}

    def application(self) -> web.Application:
        @web.middleware
        async def explain(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                return await handler(request)
            except RequestError as refusal:
                return json_response({"reason": str(refusal)}, refusal.status)

        async def close_rooms(application: web.Application) -> None:
            self.rooms.close()

        application = guarded_application("table", self._origins, explain, MAX_MESSAGE_BYTES)
        application.on_shutdown.append(close_rooms)
        application.add_routes(
            [
                web.get("/", self._show_front_page),
                web.get("/room/{typed:.*}", self._show_room_page),
                web.get(r"/{typed:\W+|room}", self._to_front_page),
                static_route(pages.files()),
                web.get("/api/guide", self._show_guide),
                web.post("/api/rooms", self._open_room),
                web.get("/api/rooms/{room}", self._show_seats),
                web.get("/api/rooms/{room}/guide", self._show_room_guide),
                web.post("/api/rooms/{room}/join", self._join),
                web.get("/api/rooms/{room}/socket", self._connect),
                web.get("/api/rooms/{room}/record", self._show_record),
            ]
        )
        return application

    def tidy(self) -> None:
        self.rooms.expire()
        self._rate_limiter.tidy()

    def _offer(self, game: str) -> OfferedGame:
        if game not in self._options.offers:
            raise RequestError("not_offered")
        return self._options.offers[game]

    async def _show_front_page(self, request: web.Request) -> web.Response:
        return web.Response(text=self._pages[None], content_type="text/html")

    async def _to_front_page(self, request: web.Request) -> web.Response:
        raise web.HTTPFound("/")

    async def _show_room_page(self, request: web.Request) -> web.Response:
        """Drop whatever follows the room's key, since chat programs leave punctuation on a link."""
        typed = request.match_info["typed"]
        if not (key := re.search("[0-9a-z]{1,32}", typed.lower())):
            raise web.HTTPFound("/")
        if key[0] != typed:
            raise web.HTTPFound(f"/room/{key[0]}")
        try:
            game = self.rooms.find(typed).match.game.name
        except RequestError:
            game = None
        return web.Response(text=self._pages[game], content_type="text/html")

    async def _show_guide(self, request: web.Request) -> web.Response:
        try:
            asked = msgspec.convert(dict(request.query), _GuideQuery, strict=False)
        except msgspec.ValidationError:
            raise RequestError("unreadable") from None
        offer = self._offer(asked.game)
        return _guide(request, offer.game, offer.chosen_rules(asked.variant, asked.option))

    async def _show_room_guide(self, request: web.Request) -> web.Response:
        match = self.rooms.find(request.match_info["room"]).match
        return _guide(request, match.game, match.state.rules)

    async def _open_room(self, request: web.Request) -> web.Response:
        asked = await _decode_body(request, _NewRoom)
        if not self._rate_limiter.take(request.remote):
            raise RequestError("too_fast", status=429)
        offer = self._offer(asked.game)
        asked.seat = 0
        room = self.rooms.add(new_room(offer, offer.chosen_rules(asked.variant, asked.option, asked.bot), asked.bot))
        token = _seat_visitor(room, asked)
        if not asked.friends:
            room.start()
        return json_response({"room": room.key, "token": token})

    async def _show_seats(self, request: web.Request) -> web.Response:
        return json_response(seating(self.rooms.find(request.match_info["room"])))

    async def _join(self, request: web.Request) -> web.Response:
        asked = await _decode_body(request, _Join)
        return json_response({"token": _seat_visitor(self.rooms.find(request.match_info["room"]), asked)})

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        room = self.rooms.find(request.match_info["room"])
        origin = request.headers.get("Origin", f"http://{request.host}")
        _, port, *_ = request.get_extra_info("sockname", ("", 0))
        return await Connection(room, partial(self._invitations.to, room.key, origin, port)).serve(request)

    async def _show_record(self, request: web.Request) -> web.Response:
        match = self.rooms.find(request.match_info["room"]).match
        if not match.state.over:
            raise RequestError("not_over", status=409)
        return json_response(match.record())


async def _serve(options: ServerOptions, host: str, port: int) -> None:
    server = _TableServer(options, host)
    await listen(server.application(), "table", host, port, server.tidy)


def run(options: ServerOptions, host: str, port: int) -> None:
    """Serve the table until SIGINT or SIGTERM."""
    with explaining_errors(options.data, writing=True):
        options.data.mkdir(parents=True, exist_ok=True)
    allow_open_files(8 * options.max_rooms + 1024)  # Every connection is an open file.
    with take_lock(options.data):
        asyncio.run(_serve(options, host, port))
