"""What the page's requests have in common: their bodies and queries, and the visitor's token."""

import secrets
from typing import Annotated, TypeVar

import msgspec
from aiohttp import web

from arena.apps.table.seats import hashed
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import BROKEN_REQUEST

SHORTEST_SECRET = 32
ShapeT = TypeVar("ShapeT")


class Visitor(msgspec.Struct, kw_only=True):
    name: str = ""
    visitor: Annotated[str, msgspec.Meta(min_length=SHORTEST_SECRET)] | None = None
    """A browser's own secret gives it the same token whenever it comes to a room, and so only one seat."""
    token: str | None = None
    """The token that the browser has for this room. It may have come from the same person at another address."""

    def token_for(self, room: str) -> str:
        return self.token or hashed(f"{self.visitor or secrets.token_hex(24)} {room}")

    def new_token_for(self, room: str) -> str:
        """Return a token that is fit to be given a seat."""
        if self.token and len(self.token) < SHORTEST_SECRET:
            self.token = None
        return self.token_for(room)


async def body_of(request: web.Request, shape: type[ShapeT]) -> ShapeT:
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError, *BROKEN_REQUEST):
        raise RequestError("unreadable") from None


def query_of(request: web.Request, shape: type[ShapeT]) -> ShapeT:
    try:
        return msgspec.convert(dict(request.query), shape, strict=False)
    except msgspec.ValidationError:
        raise RequestError("unreadable") from None


def is_translated(request: web.Request) -> bool:
    return request.query.get("language", "en") != "en"
