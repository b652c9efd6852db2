"""One request to the site, with who makes it and what they may see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import msgspec
from aiohttp import web

from arena.analysis.reports.html.templates import templates
from arena.apps.site.snapshots import Snapshot, Snapshots
from arena.apps.webserver.errors import RequestError
from arena.core.text import duration, printable_lines, quoted
from arena.league.ladder import entrant_of
from arena.league.registry import ORGANISER
from arena.tournament.store.reader import RunReader

if TYPE_CHECKING:
    from arena.apps.site.contest import Contest

PAGES = Path(__file__).with_name("pages")
LOG_CHARS_SHOWN = 200_000
ShapeT = TypeVar("ShapeT")


def utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


_templates = templates(PAGES)
_templates.globals["utc"] = utc
_templates.filters["duration"] = duration


class Visitor(NamedTuple):
    """Who has made a request, and what their menu offers."""

    user: str | None
    """The owner of their token: an entrant, or ORGANISER."""
    is_contest: bool
    has_final: bool
    base: str
    """The prefix of the paths of this run's pages."""

    @property
    def is_organiser(self) -> bool:
        return self.user == ORGANISER

    @property
    def entrant(self) -> str | None:
        return None if self.is_organiser else self.user


@dataclass
class Visit:
    visitor: Visitor
    snapshots: Snapshots
    final: Callable[[], Snapshot | None]
    """Returns the snapshot of the final that entrants see."""
    contest: "Contest | None"
    """Without a contest, the visitor is the run's owner and sees everything."""
    origin: str
    """The site's address, as the visitor knows it."""
    arguments: Mapping[str, str]
    """The arguments in the request's path and query."""
    body: bytes = b""

    @property
    def league(self) -> Path | None:
        """The league's folder, on a contest's server."""
        return self.contest.folder if self.contest else None

    @property
    def entrant(self) -> str | None:
        return self.visitor.entrant

    @property
    def base(self) -> str:
        return self.visitor.base

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.snapshots.latest()

    def open(self) -> RunReader:
        return RunReader(self.snapshots.folder)

    def owns(self, bot: str) -> bool:
        return self.contest is None or self.visitor.is_organiser or entrant_of(bot) == self.entrant

    def signed_in(self) -> str:
        """Return the entrant's name, or refuse a visitor who has no token."""
        if self.visitor.is_organiser:
            raise RequestError("this is the organiser's token, which enters no bots. Use an entrant's", status=403)
        if self.entrant is None:
            raise RequestError("this needs your token, which your organiser gives out", status=401)
        return self.entrant

    def bot(self, key: str = "bot") -> int:
        """Return the index of the bot that the argument `key` gives by its number or its name."""
        given = self.arguments[key]
        if (found := _bot_index(given, self.snapshot.names)) is None:
            self.snapshot = self.snapshots.fresh()
            if (found := _bot_index(given, self.snapshot.names)) is None:
                raise RequestError(f"there is no bot {quoted(given)}", status=404)
        return found

    def own_bot(self) -> int:
        bot = self.bot()
        if not self.owns(self.snapshot.names[bot]):
            self.signed_in()  # A visitor without a token gets 401 instead.
            raise RequestError("only the bot's own entrant may see this", status=403)
        return bot

    def read(self, shape: type[ShapeT], **given: object) -> ShapeT:
        """Return the arguments in this shape. An empty one, as a form sends it, counts as left out."""
        try:
            return msgspec.convert(
                {key: value for key, value in self.arguments.items() if value} | given, shape, strict=False
            )
        except msgspec.ValidationError as error:
            raise RequestError(f"the query is wrong: {error}") from None

    def decode(self, shape: type[ShapeT]) -> ShapeT:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise RequestError(f"the body is wrong: {error}") from None

    def link(self, bot: str) -> str:
        return f"{self.base}/bots/{self.snapshot.names.index(bot)}"

    def page(self, template: str, **content: object) -> web.Response:
        return page(template, 200, visitor=self.visitor, visit=self, **content)

    def log_page(self, subject: str, path: str, text: str) -> web.Response:
        """Show the end of the log of what has its page at `path`."""
        is_cut = len(text) > LOG_CHARS_SHOWN
        lines = printable_lines(text[-LOG_CHARS_SHOWN:]).rstrip("\n").split("\n") if text.strip() else []
        return self.page("log.html", subject=subject, path=path, lines=lines, is_cut=is_cut)


Route = tuple[str, str, Callable[[Visit], web.Response]]
"""A method, a path, and the function that answers."""


def page(template: str, status: int, /, **content: object) -> web.Response:
    text = _templates.get_template(template).render(content)
    return web.Response(body=text.encode(errors="replace"), status=status, content_type="text/html", charset="utf-8")


def _bot_index(given: str, names: list[str]) -> int | None:
    numbers = list(map(str, range(len(names))))
    if given in numbers:
        return int(given)
    return names.index(given) if given in names else None
