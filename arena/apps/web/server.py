"""The server answers the web table's routes, from its start until a signal stops it."""

import asyncio
import logging
import signal
import traceback
import unicodedata
from collections import defaultdict
from contextlib import suppress
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from arena.apps.web import pages
from arena.apps.web.guards import Allowance, Origins
from arena.apps.web.messages import seating
from arena.apps.web.options import ServerOptions
from arena.apps.web.room import Refused, new_room
from arena.apps.web.rooms import Rooms
from arena.apps.web.sockets import MAX_MESSAGE_BYTES, Connection
from arena.core.errors import ArenaError
from arena.tournament.executors.cores import allow_open_files
from arena.tournament.store.database import explained
from arena.tournament.store.writer import take_lock

MAX_NAME_CHARS = 20
ROOMS_AT_ONCE, ROOMS_A_SECOND = 150, 0.1
"""Each visitor's address may open this many rooms at once, and then this many a second."""
_STATUS = {"no_room": 404, "full": 409, "not_over": 409, "too_fast": 429, "too_many_rooms": 503}
_BROKEN_REQUEST = (ConnectionError, HttpProcessingError, web.RequestPayloadError)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # A room's link is its secret.
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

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


def _json(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


async def _body(request: web.Request, shape: type[BodyT]) -> BodyT:
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError, *_BROKEN_REQUEST):
        raise Refused("unreadable") from None


def _name(typed: str) -> str:
    kept = "".join(char for char in " ".join(typed.split()) if char.isprintable())
    return unicodedata.normalize("NFC", kept)[:MAX_NAME_CHARS].strip() or "?"


class _Site:
    def __init__(self, options: ServerOptions, host: str) -> None:
        self._options, self._origins = options, Origins(host, options.origins)
        self.rooms = Rooms(options)
        self._allowances: defaultdict[str | None, Allowance] = defaultdict(
            lambda: Allowance(ROOMS_AT_ONCE, ROOMS_A_SECOND)
        )
        self._files = pages.files()
        self._pages = {game: pages.page(options, game) for game in (None, *options.offers)}

    def application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            if not self._origins.knows_host(request.host) or not self._origins.allows(
                request.headers.get("Origin"), request.host
            ):
                raise web.HTTPForbidden(
                    text="This table does not answer to that address. Its host can add it with --origin."
                )
            try:
                return await handler(request)
            except Refused as refusal:
                return _json({"reason": str(refusal)}, _STATUS.get(str(refusal), 400))

        async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(_HEADERS)

        application = web.Application(middlewares=[guard], client_max_size=MAX_MESSAGE_BYTES)
        application.on_response_prepare.append(add_headers)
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
        for address in [address for address, allowance in self._allowances.items() if allowance.full]:
            del self._allowances[address]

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
        if not self._allowances[request.remote].take():
            raise Refused("too_fast")
        room = self.rooms.add(new_room(self._options, asked.game, asked.variant, asked.option, asked.bot))
        token = room.join(_name(asked.name))
        if not asked.friends:
            room.start()
        return _json({"room": room.key, "token": token})

    async def _show_seats(self, request: web.Request) -> web.Response:
        return _json(seating(self.rooms.find(request.match_info["room"])))

    async def _join(self, request: web.Request) -> web.Response:
        asked = await _body(request, _Join)
        return _json({"token": self.rooms.find(request.match_info["room"]).join(_name(asked.name), asked.seat)})

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        return await Connection(self.rooms.find(request.match_info["room"])).serve(request)

    async def _show_record(self, request: web.Request) -> web.Response:
        match = self.rooms.find(request.match_info["room"]).match
        if not match.state.over:
            raise Refused("not_over")
        return _json(match.record())


def _is_own_failure(record: logging.LogRecord) -> bool:
    """Say whether a log record shows a fault in the arena's code, and not a request that was broken or dropped."""
    _, error, trace = record.exc_info or (None, None, None)
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(trace))
    return not isinstance(error, _BROKEN_REQUEST) and any(module.startswith("arena.") for module in modules)


async def _serve(options: ServerOptions, host: str, port: int) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    site = _Site(options, host)
    runner = web.AppRunner(site.application(), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            raise ArenaError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}") from None
        shown = f"[{host}]" if ":" in host else host
        _, bound_port, *_ = runner.addresses[0]
        print(f"The table is open at http://{shown}:{bound_port}/", flush=True)
        while not stop.is_set():
            site.tidy()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
    finally:
        site.rooms.close()
        await runner.cleanup()


def run(options: ServerOptions, host: str, port: int) -> None:
    """Serve the table until SIGINT or SIGTERM."""
    terminal = logging.StreamHandler()
    terminal.addFilter(_is_own_failure)  # Otherwise any visitor could fill the host's terminal with tracebacks.
    logging.basicConfig(handlers=[terminal], format="%(message)s")
    with explained(options.data, writing=True):
        options.data.mkdir(parents=True, exist_ok=True)
    allow_open_files(8 * options.max_rooms + 1024)
    with take_lock(options.data):
        asyncio.run(_serve(options, host, port))
