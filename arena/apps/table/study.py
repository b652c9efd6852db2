"""The routes for studying a finished game: its page, its moves, its record, its review, and trying a position again."""

import asyncio
import secrets
from collections.abc import Callable, Mapping

from aiohttp import web
from msgspec.structs import replace

from arena.analysis.replay.frames import frames, outline
from arena.apps.play.match import InteractiveMatch
from arena.apps.table.finished import STOOD_IN, FinishedGame
from arena.apps.table.messages import summary
from arena.apps.table.options import OfferedGame, ServerOptions
from arena.apps.table.requests import Visitor, body_of, is_translated
from arena.apps.table.reviews import Reviews
from arena.apps.table.rooms import Rooms
from arena.apps.table.saved_room import Practice, practice_room
from arena.apps.table.seats import hashed
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import json_response

_NUMBER = r"[0-9]{1,6}"
_GAME = f"/api/rooms/{{room}}/games/{{number:{_NUMBER}}}"


class _Retry(Visitor, kw_only=True):
    seat: int
    deal: int
    move: int


class Study:
    """`pages` has the viewer's page of each game, and `admit` refuses a visitor who opens too many rooms."""

    def __init__(
        self, options: ServerOptions, rooms: Rooms, pages: Mapping[str, str], admit: Callable[[web.Request], None]
    ) -> None:
        self._offers = options.offers
        self._rooms = rooms
        self._pages = pages
        self._admit = admit
        self.reviews = Reviews(options.tell)
        self.routes = [
            web.get(f"/room/{{room}}/game/{{number:{_NUMBER}}}", self._show_page),
            web.post(_GAME, self._show_game),
            web.get(f"{_GAME}/deals/{{deal:{_NUMBER}}}", self._show_deal),
            web.get(f"{_GAME}/record", self._show_record),
            web.post(f"{_GAME}/review/{{seat:[0-9]}}", self._review),
            web.post(f"{_GAME}/retry", self._retry),
        ]

    def _find(self, request: web.Request) -> tuple[FinishedGame, OfferedGame]:
        game = self._rooms.archive.find(*_place(request))
        if game.match.game not in self._offers:
            raise RequestError("no_game", status=404)
        return game, self._offers[game.match.game]

    async def _show_page(self, request: web.Request) -> web.Response:
        try:
            game, _ = self._find(request)
        except RequestError:
            raise web.HTTPNotFound from None
        return web.Response(text=self._pages[game.match.game], content_type="text/html")

    async def _show_game(self, request: web.Request) -> web.Response:
        visitor = await body_of(request, Visitor)
        game, _ = self._find(request)
        room, number = _place(request)
        record = await asyncio.to_thread(game.record)
        described = summary(room, number, game, hashed(visitor.token_for(room)))
        return json_response(described | outline([record]) | {"is_open": bool(self._rooms.get(room))})

    async def _show_deal(self, request: web.Request) -> web.Response:
        game, _ = self._find(request)
        deal = int(request.match_info["deal"])
        if deal >= len(game.match.deals):
            raise RequestError("no_game", status=404)
        return json_response(await asyncio.to_thread(_frames_of, game, deal, is_translated(request)))

    async def _show_record(self, request: web.Request) -> web.Response:
        game, _ = self._find(request)
        return json_response(await asyncio.to_thread(game.record))

    async def _review(self, request: web.Request) -> web.Response:
        game, offer = self._find(request)
        seat = int(request.match_info["seat"])
        if seat >= len(game.scores):
            raise RequestError("no_seat")
        translated = is_translated(request)
        path = self._rooms.archive.path(*_place(request), f".review-{seat}{'-translated' * translated}")
        job = self.reviews.ask(path, offer, game, seat, translated)
        return json_response({"pending": job.pending, "progress": job.progress, "review": job.result})

    async def _retry(self, request: web.Request) -> web.Response:
        asked = await body_of(request, _Retry)
        self._admit(request)
        game, offer = self._find(request)
        match = await asyncio.to_thread(InteractiveMatch, game.match)
        moves = match.deals[asked.deal].moves if asked.deal in range(len(match.deals)) else []
        if asked.move not in range(len(moves)) or moves[asked.move][0] != asked.seat:
            raise RequestError("not_your_turn")
        scores = [0, *(match.by_seat(end.scores())[asked.seat] for end in match.deal_ends)]
        points = scores[asked.deal + 1] - scores[asked.deal]
        stored = practice_room(
            offer, game.match, asked.seat, Practice(*_place(request), asked.deal, asked.move, points)
        )
        token = hashed(secrets.token_hex(24))
        stored.tokens[asked.seat] = hashed(token)
        return json_response({"room": self._rooms.add(stored).key, "token": token})


def _place(request: web.Request) -> tuple[str, int]:
    return request.match_info["room"], int(request.match_info["number"])


def _frames_of(game: FinishedGame, deal: int, translated: bool) -> list[dict[str, object]]:
    """Return a deal's frames. The page has its own words for stand-ins, and the bots' notes are only in English."""
    shown = next(frames(replace(game.record(), faults=[]), range(deal, deal + 1), translated, leads=False))
    for frame in shown:
        frame["stoodIn"] = frame.get("note", "").endswith(STOOD_IN)
        if translated or frame["stoodIn"]:
            frame["note"] = ""
    return shown
