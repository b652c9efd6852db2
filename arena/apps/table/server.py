"""The web table's HTTP routes."""

import asyncio
import re
from functools import partial

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from arena.apps.table import pages
from arena.apps.table.examples import Examples
from arena.apps.table.finished import ROOM_KEY
from arena.apps.table.invitations import Invitations
from arena.apps.table.messages import seating, summary
from arena.apps.table.options import OfferedGame, ServerOptions
from arena.apps.table.requests import Visitor, body_of, is_translated, query_of
from arena.apps.table.rooms import Rooms
from arena.apps.table.saved_room import new_room
from arena.apps.table.seats import clean_name, hashed
from arena.apps.table.sockets import MAX_MESSAGE_BYTES, Connection
from arena.apps.table.study import Study
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.guards import Origins, RateLimiter
from arena.apps.webserver.listening import CONTENT_POLICY, guarded_application, json_response, listen, static_route
from arena.games.parts.guide import guide_of
from arena.games.rules import Game, Rules
from arena.tournament.executors.cores import allow_open_files
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.locks import take_lock

ROOM_BURST = 150
ROOMS_PER_SECOND = 0.1
"""With ROOM_BURST, the limit on the rooms that one address may open."""


class _Join(Visitor, kw_only=True):
    seat: int | None = None


class _Claim(Visitor, kw_only=True):
    seat: int


class _NewRoom(Visitor, kw_only=True):
    game: str
    option: int
    variant: str | None = None
    bot: str | None = None
    friends: bool = False


class _FormQuery(msgspec.Struct):
    game: str
    option: int
    variant: str | None = None


def _guide(request: web.Request, game: Game, rules: Rules) -> web.Response:
    return json_response(guide_of(game.presenter(rules).guide, rules, is_translated(request)))


def _origin(request: web.Request) -> str:
    return request.headers.get("Origin", f"http://{request.host}")


def _port(request: web.Request) -> int:
    return int(request.get_extra_info("sockname", ("", 0))[1])


class _TableServer:
    def __init__(self, options: ServerOptions, host: str) -> None:
        self._options = options
        self._origins = Origins(host, options.origins)
        self.rooms = Rooms(options)
        self._rate_limiter = RateLimiter(ROOM_BURST, ROOMS_PER_SECOND)
        self._invitations = Invitations(host, options.origins)
        self._pages = {game: pages.page(options, game) for game in (None, *options.offers)}
        self._viewers = {game: pages.page(options, game, "viewer.html") for game in options.offers}
        self._study = Study(options, self.rooms, self._viewers, self._admit)
        self._examples = Examples(self.rooms.workers)

    def application(self) -> web.Application:
        @web.middleware
        async def explain(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                return await handler(request)
            except RequestError as refusal:
                return json_response({"reason": str(refusal)}, refusal.status)
            except web.HTTPNotFound:
                if request.path.startswith(("/api/", "/static/")):
                    raise
                return self._show_missing_page(request)

        async def close_rooms(application: web.Application) -> None:
            self.rooms.close()
            self._study.reviews.close()

        application = guarded_application("table", self._origins, explain, MAX_MESSAGE_BYTES)
        application.on_shutdown.append(close_rooms)
        application.add_routes(
            [
                *self._study.routes,
                web.get("/", self._show_front_page),
                web.get("/room/{typed:.*}", self._show_room_page),
                web.get(r"/{typed:\W+|room}", self._to_front_page),
                web.get("/example", self._show_example_page),
                static_route(pages.files()),
                web.get("/api/guide", self._show_guide),
                web.get("/api/example", self._show_example),
                web.post("/api/rooms", self._open_room),
                web.post("/api/rooms/{room}", self._look),
                web.get("/api/rooms/{room}/guide", self._show_room_guide),
                web.post("/api/rooms/{room}/join", self._join),
                web.post("/api/rooms/{room}/claim", self._claim),
                web.post("/api/rooms/{room}/quit", self._quit),
                web.get("/api/rooms/{room}/socket", self._connect),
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

    def _form(self, request: web.Request) -> tuple[OfferedGame, Rules]:
        asked = query_of(request, _FormQuery)
        offer = self._offer(asked.game)
        return offer, offer.chosen_rules(asked.variant, asked.option)

    def _admit(self, request: web.Request) -> None:
        if not self._rate_limiter.take(request.remote):
            raise RequestError("too_fast", status=429)

    async def _show_front_page(self, request: web.Request) -> web.Response:
        # A host's page tries the address that friends will be given, before it moves there itself.
        shared = self._invitations.shared_origin("http://localhost", _port(request))
        headers = {"Content-Security-Policy": f"{CONTENT_POLICY}; connect-src 'self' {shared or ''}"}
        return web.Response(text=self._pages[None], content_type="text/html", headers=headers)

    async def _to_front_page(self, request: web.Request) -> web.Response:
        raise web.HTTPFound("/")

    def _show_missing_page(self, request: web.Request) -> web.Response:
        """Lead to the room whose key a mistyped path holds. Otherwise the page says that there is nothing here."""
        if key := re.search("[0-9a-f]{32}", request.path.lower()):
            raise web.HTTPFound(f"/room/{key[0]}")
        return web.Response(text=self._pages[None], content_type="text/html", status=404)

    async def _show_room_page(self, request: web.Request) -> web.Response:
        """Drop whatever follows the room's key, since chat programs leave punctuation on a link."""
        typed = request.match_info["typed"]
        if not (key := re.search(ROOM_KEY, typed.lower())):
            raise web.HTTPFound("/")
        if key[0] != typed:
            raise web.HTTPFound(f"/room/{key[0]}")
        room = self.rooms.get(typed)
        return web.Response(text=self._pages[room.match.game.name if room else None], content_type="text/html")

    async def _show_example_page(self, request: web.Request) -> web.Response:
        if (game := request.query.get("game", "")) not in self._viewers:
            raise web.HTTPNotFound
        return web.Response(text=self._viewers[game], content_type="text/html")

    async def _show_example(self, request: web.Request) -> web.Response:
        return json_response(await self._examples.of(*self._form(request), is_translated(request)))

    async def _show_guide(self, request: web.Request) -> web.Response:
        offer, rules = self._form(request)
        return _guide(request, offer.game, rules)

    async def _show_room_guide(self, request: web.Request) -> web.Response:
        room = self.rooms.find(request.match_info["room"])
        return _guide(request, room.match.game, room.rules)

    async def _open_room(self, request: web.Request) -> web.Response:
        asked = await body_of(request, _NewRoom)
        self._admit(request)
        offer = self._offer(asked.game)
        room = self.rooms.add(new_room(offer, offer.chosen_rules(asked.variant, asked.option, asked.bot), asked.bot))
        token = asked.new_token_for(room.key)
        room.join(token, clean_name(asked.name), 0)
        if not asked.friends:
            room.start()
        shared = self._invitations.shared_origin(_origin(request), _port(request))
        return json_response({"room": room.key, "token": token, "shared": shared})

    async def _look(self, request: web.Request) -> web.Response:
        """Tell a visitor of a room's seats and finished games, and give back their token if it holds a seat."""
        key = request.match_info["room"]
        token = (await body_of(request, Visitor)).token_for(key)
        room = self.rooms.get(key)
        games = room.finished if room else self.rooms.archive.games_of(key)
        claims = [person.open_claim for person in room.seats] if room else []
        has_claimed = any(claim and claim.token_hash == hashed(token) for claim in claims)
        if room and has_claimed:
            room.notify()  # The holder may by now have been away for long enough that the others can answer.
        return json_response(
            {
                "seating": room and seating(room),
                "token": token if room and room.seats.find(token) else None,
                "claimed": has_claimed,
                "finished": [summary(key, number, game, hashed(token)) for number, game in games.items()],
            }
        )

    async def _join(self, request: web.Request) -> web.Response:
        asked = await body_of(request, _Join)
        room = self.rooms.find(request.match_info["room"])
        token = asked.new_token_for(room.key)
        room.join(token, clean_name(asked.name), asked.seat)
        return json_response({"token": token})

    async def _claim(self, request: web.Request) -> web.Response:
        asked = await body_of(request, _Claim)
        room = self.rooms.find(request.match_info["room"])
        token = asked.new_token_for(room.key)
        room.claim(token, asked.seat)
        return json_response({"token": token})

    async def _quit(self, request: web.Request) -> web.Response:
        asked = await body_of(request, Visitor)
        room = self.rooms.get(request.match_info["room"])
        if room and (person := room.seats.find(asked.token_for(room.key))):
            room.quit(person)
        return json_response({})

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        room = self.rooms.find(request.match_info["room"])
        invitation = partial(self._invitations.to, room.key, _origin(request), _port(request))
        return await Connection(room, invitation).serve(request)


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
