"""The site's server, which authenticates each request, applies the rate limit, and answers in a thread."""

import asyncio
import ipaddress
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from math import ceil
from pathlib import Path
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from arena.analysis.assets.loading import asset
from arena.apps.site import browsing
from arena.apps.site.entrants import Entrants
from arena.apps.site.reviews import ReviewRoutes
from arena.apps.site.snapshots import Snapshots
from arena.apps.site.visits import PAGES, Visit, page
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.guards import Origins, RateLimiter
from arena.apps.webserver.listening import guarded_application, json_response, listen, static_route
from arena.core.errors import ArenaError, InputError
from arena.core.files import make_private
from arena.league import ladder
from arena.league.contest.final import latest_final
from arena.league.contest.intake import Intake, SubmissionsClosed
from arena.league.contest.keeper import Keeper
from arena.league.registry import Registry
from arena.referee.launch.probe import require_sandbox
from arena.tournament.executors.cores import allow_open_files
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.locks import FolderLocked, take_lock

REQUEST_BURST = 300
REQUESTS_PER_SECOND = 20
"""With REQUEST_BURST, the rate limit for each entrant, and for each other visitor's address."""
MAX_BODY_BYTES = 4096
THREADS = 16
OPEN_FILES = 4096
COOKIE = "arena_token"
COOKIE_SECONDS = 90 * 86_400
FINAL = "/final"
# matplotlib styles its charts inline.
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; base-uri 'none'"
)
_SHARED_FILES = "cards.css", "cards.js", "figures.js", "report.css", "viewer.js"

_log = logging.getLogger(__name__)


class Address(NamedTuple):
    host: str
    port: int
    origins: Sequence[str]


class _SiteServer:
    def __init__(self, folder: Path, address: Address, registry: Registry | None) -> None:
        """Serve the run in `folder`. With a `registry`, the site is a contest's, and public."""
        self._address = address
        self._registry = registry
        self._league = folder if registry else None
        origins = Origins(address.host, address.origins)
        self._folder = folder
        self._snapshots = {folder: Snapshots(folder, public=bool(registry))}
        self._snapshots_lock = threading.Lock()
        self._rate_limiter = RateLimiter(REQUEST_BURST, REQUESTS_PER_SECOND)
        files = {name: asset(name) for name in _SHARED_FILES}
        files |= {name: (PAGES / name).read_text(encoding="utf-8") for name in ("site.css", "site.js")}
        self._reviews = ReviewRoutes()

        @web.middleware
        async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
            return await self._admit(request, handler)

        headers = {"Content-Security-Policy": _CONTENT_SECURITY_POLICY}
        self._application = guarded_application("site", origins, admit, MAX_BODY_BYTES, headers)
        self._application.add_routes([static_route(files)])
        for base in ("", FINAL):
            self._add_routes([*browsing.ROUTES, *self._reviews.routes], base)
        self._add_routes([("GET", "", browsing.standings_page)], FINAL)

    def add_entrant_routes(self, entrants: Entrants) -> None:
        async def upload(request: web.Request) -> web.Response:
            return await entrants.upload(await asyncio.to_thread(self._visit, request, ""), request)

        self._add_routes(entrants.routes, "")
        self._application.router.add_post("/api/submissions", upload)
        self._application.router.add_post("/api/session", self._sign_in)
        self._application.router.add_delete("/api/session", self._sign_out)

    def serve(self, server_name: str) -> None:
        def tidy() -> None:
            self._rate_limiter.tidy()
            for snapshots in list(self._snapshots.values()):
                snapshots.renew_if_due()

        async def main() -> None:
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
            await listen(self._application, server_name, self._address.host, self._address.port, tidy)

        allow_open_files(OPEN_FILES)
        with closing(self._reviews):
            asyncio.run(main())

    def _add_routes(self, routes: Sequence[tuple[str, str, Callable[[Visit], web.Response]]], base: str) -> None:
        def in_thread(answer: Callable[[Visit], web.Response]) -> Handler:
            async def handle(request: web.Request) -> web.Response:
                body = await request.read()
                return await asyncio.to_thread(lambda: answer(self._visit(request, base, body)))

            return handle

        self._application.add_routes(web.route(verb, base + path, in_thread(answer)) for verb, path, answer in routes)

    def _visit(self, request: web.Request, base: str, body: bytes = b"") -> Visit:
        final = latest_final(self._folder)
        folder = final if base == FINAL else self._folder
        if folder is None:
            raise RequestError("no final has been played", status=404)
        if folder not in self._snapshots:
            with self._snapshots_lock:
                self._snapshots[folder] = self._snapshots.get(folder) or Snapshots(folder, bool(self._league))
        arguments = {**request.query, **request.match_info}
        return Visit(self._snapshots[folder], self._league, self._entrant(request), base, bool(final), arguments, body)

    def _entrant(self, request: web.Request) -> str | None:
        token = _bearer(request) or request.cookies.get(COOKIE)
        return self._registry.owner(token) if self._registry and token else None

    def _client_address(self, request: web.Request) -> str | None:
        """Return the address that a request comes from. A proxy on this machine adds it last to a header."""
        with suppress(ValueError):
            if self._address.origins and ipaddress.ip_address(request.remote or "").is_loopback:
                return request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip() or request.remote
        return request.remote

    async def _admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            entrant = await asyncio.to_thread(self._entrant, request)
            visitor = ("entrant", entrant) if entrant else self._client_address(request)
            if self._league and not self._rate_limiter.take(visitor):
                raise RequestError(
                    f"you ask too fast: the limit is {REQUESTS_PER_SECOND} requests a second", status=429, retry_after=1
                )
            if self._league and _bearer(request) and not entrant:
                raise RequestError("this token is unknown or revoked. Ask your organiser for one", status=401)
            return await handler(request)
        except RequestError as problem:
            return _error_response(request, problem)
        except SubmissionsClosed as refusal:
            status = 429 if refusal.seconds else 403
            return _error_response(request, RequestError(str(refusal), status=status, retry_after=refusal.seconds))
        except web.HTTPClientError as error:
            return _error_response(request, RequestError(error.reason.lower(), status=error.status))
        except ArenaError as error:
            _log.error("%s", error)
            told = "the server cannot use the league's files just now. Tell your organiser" if self._league else error
            return _error_response(request, RequestError(str(told), status=500))

    async def _sign_in(self, request: web.Request) -> web.Response:
        """Keep the request's token in a cookie, which no script and no other site can read."""
        if not (token := _bearer(request)):
            raise RequestError("this needs your token, which your organiser gives out", status=401)
        response = web.Response(status=204)
        secure = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=secure)
        return response

    async def _sign_out(self, request: web.Request) -> web.Response:
        response = web.Response(status=204)
        response.del_cookie(COOKIE)
        return response


def _bearer(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _error_response(request: web.Request, problem: RequestError) -> web.Response:
    if request.path.removeprefix(FINAL).startswith("/api/"):
        response = json_response({"error": str(problem)}, problem.status)
    else:
        base = FINAL if request.path.startswith(f"{FINAL}/") else ""
        response = page("problem.html", problem.status, visit=None, base=base, problem=problem)
    if problem.retry_after:
        response.headers["Retry-After"] = str(ceil(problem.retry_after))
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def view(folder: Path, address: Address) -> None:
    """Show a run to its owner, until SIGINT or SIGTERM."""
    _SiteServer(folder, address, None).serve("site")


def hold_contest(
    folder: Path, address: Address, workers: int | None, per_hour: int, tell: Callable[[str], None]
) -> None:
    """Take submissions, play the league and show it, until SIGINT or SIGTERM."""
    with ladder.read(folder) as league:
        if not league.settings.limits.sandbox:
            raise InputError(
                f"{folder} was made with --no-sandbox, and a server runs strangers' bots. Make a new league."
            )
    require_sandbox()
    make_private(folder)
    intake = Intake(Registry(folder.resolve()))
    with explaining_errors(intake.uploads, writing=True):
        intake.uploads.mkdir(exist_ok=True)
    try:
        lock = take_lock(intake.uploads)
    except FolderLocked:
        raise ArenaError(f"{folder} is being served by another arena") from None
    with lock, closing(Keeper(intake, workers, per_hour, tell)) as keeper:
        site = _SiteServer(folder.resolve(), address, intake.registry)
        site.add_entrant_routes(Entrants(intake, keeper.wake))
        keeper.start()
        site.serve("league")
