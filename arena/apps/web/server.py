"""The server answers the web table's routes, from its start until a signal stops it."""

import asyncio
import unicodedata
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from arena.apps.web import pages
from arena.apps.web.guards import Allowances, Origins
from arena.apps.web.listening import BROKEN_REQUEST, guarded_application, json_response, listen
from arena.apps.web.messages import seating
from arena.apps.web.options import ServerOptions
from arena.apps.web.room import Refused, new_room
from arena.apps.web.rooms import Rooms
from arena.apps.web.sockets import MAX_MESSAGE_BYTES, Connection
from arena.tournament.executors.cores import allow_open_files
from arena.tournament.store.database import explained
from arena.tournament.store.writer import take_lock

MAX_NAME_CHARS = 20
ROOMS_AT_ONCE, ROOMS_A_SECOND = 150, 0.1
"""Each visitor's address may open this many rooms at once, and then this many a second."""
_STATUS = {"no_room": 404, "full": 409, "not_over": 409, "too_fast": 429, "too_many_rooms": 503}

BodyT = TypeVar("BodyT")


class _NewRoom(msgspec.Struct):
    game: str
    option: int
    variant: str | None = None
    name: str = ""
    bot: str | None = None
    friends: bool = False


class _Join(msgspec.Struct):
    name: str = ""
    seat: int | None = None


async def _body(request: web.Request, shape: type[BodyT]) -> BodyT:
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError, *BROKEN_REQUEST):
        raise Refused("unreadable") from None


def _name(typed: str) -> str:
    kept = "".join(char for char in " ".join(typed.split()) if char.isprintable())
    return unicodedata.normalize("NFC", kept)[:MAX_NAME_CHARS].strip() or "?"


class _Site:
    def __init__(self, options: ServerOptions, host: str) -> None:
        self._options, self._origins = options, Origins(host, options.origins)
        self.rooms = Rooms(options)
        self._allowances = Allowances(ROOMS_AT_ONCE, ROOMS_A_SECOND)
        self._files = pages.files()
        self._pages = {game: pages.page(options, game) for game in (None, *options.offers)}

    def application(self) -> web.Application:
        @web.middleware
        async def explain(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                return await handler(request)
            except Refused as refusal:
                return json_response({"reason": str(refusal)}, _STATUS.get(str(refusal), 400))

        async def close_rooms(application: web.Application) -> None:
            self.rooms.close()

        application = guarded_application("table", self._origins, explain, MAX_MESSAGE_BYTES)
        application.on_shutdown.append(close_rooms)
        application.add_routes(
            [
                *(web.get(path, self._show_page) for path in ("/", "/room/{room}")),
                web.get("/static/{name}", self._show_file),
                web.post("/api/rooms", self._open_room),
                web.get("/api/rooms/{room}", self._show_seats),
                web.post("/api/rooms/{room}/join", self._join),
                web.get("/api/rooms/{room}/socket", self._connect),
                web.get("/api/rooms/{room}/record", self._show_record),
            ]
        )
        return application

    def tidy(self) -> None:
        self.rooms.expire()
        self._allowances.tidy()

    async def _show_page(self, request: web.Request) -> web.Response:
        try:
            game = self.rooms.find(request.match_info.get("room", "")).match.game.name
        except Refused:
            game = None
        return web.Response(text=self._pages[game], content_type="text/html")

    async def _show_file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in self._files:
            raise web.HTTPNotFound
        return web.Response(
            text=self._files[name], content_type="text/css" if name.endswith(".css") else "text/javascript"
        )

    async def _open_room(self, request: web.Request) -> web.Response:
        asked = await _body(request, _NewRoom)
        if not self._allowances.take(request.remote):
            raise Refused("too_fast")
        room = self.rooms.add(new_room(self._options, asked.game, asked.variant, asked.option, asked.bot))
        token = room.join(_name(asked.name))
        if not asked.friends:
            room.start()
        return json_response({"room": room.key, "token": token})

    async def _show_seats(self, request: web.Request) -> web.Response:
        return json_response(seating(self.rooms.find(request.match_info["room"])))

    async def _join(self, request: web.Request) -> web.Response:
        asked = await _body(request, _Join)
        return json_response({"token": self.rooms.find(request.match_info["room"]).join(_name(asked.name), asked.seat)})

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        return await Connection(self.rooms.find(request.match_info["room"])).serve(request)

    async def _show_record(self, request: web.Request) -> web.Response:
        match = self.rooms.find(request.match_info["room"]).match
        if not match.state.over:
            raise Refused("not_over")
        return json_response(match.record())


async def _serve(options: ServerOptions, host: str, port: int) -> None:
    site = _Site(options, host)
    await listen(site.application(), "table", host, port, site.tidy)


def run(options: ServerOptions, host: str, port: int) -> None:
    """Serve the table until SIGINT or SIGTERM."""
    with explained(options.data, writing=True):
        options.data.mkdir(parents=True, exist_ok=True)
    allow_open_files(8 * options.max_rooms + 1024)
    with take_lock(options.data):
        asyncio.run(_serve(options, host, port))
