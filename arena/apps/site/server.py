"""The site's server, which authenticates each request, applies the rate limit, and answers in a thread."""

import asyncio
import ipaddress
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler

from arena.analysis.assets.loading import asset
from arena.analysis.output import as_argument
from arena.apps.site import browsing
from arena.apps.site.contest import Contest
from arena.apps.site.entrants import KINDS, Entrants
from arena.apps.site.organiser import Organiser
from arena.apps.site.reviews import ReviewRoutes
from arena.apps.site.snapshots import Snapshots
from arena.apps.site.visits import PAGES, Route, Visit, Visitor, page, utc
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
USER_HEADER = "X-Arena-User"
"""The user whom the page that sends a request shows. Another tab may have changed the cookie since."""
FINAL = "/final"
# matplotlib styles its charts inline.
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'"
)
_SHARED_FILES = "cards.css", "cards.js", "figures.js", "report.css", "viewer.js"

_log = logging.getLogger(__name__)


class Address(NamedTuple):
    host: str
    port: int
    origins: Sequence[str]


class _SiteServer:
    def __init__(self, folder: Path, address: Address, contest: Contest | None) -> None:
        """Serve the run in `folder`. With a `contest`, the site is public."""
        self._address = address
        self._contest = contest
        origins = Origins(address.host, address.origins)
        self._folder = folder
        self._snapshots = {folder: Snapshots(folder, public=bool(contest))}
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
        self._add_routes([("GET", path, browsing.standings_page) for path in ("", "/")], FINAL)
        if contest:
            self._add_contest_routes(contest)
        else:
            self._add_routes([("GET", "/", browsing.standings_page)], "")

    def _add_contest_routes(self, contest: Contest) -> None:
        from arena.apps.site.guidance import Guidance  # Only this needs the packages that read Markdown.

        entrants = Entrants(contest)

        async def upload(request: web.Request, is_check: bool) -> web.Response:
            return await entrants.upload(await asyncio.to_thread(self._visit, request), request, is_check)

        self._add_routes([*entrants.routes, *Guidance(contest).routes, *Organiser(contest).routes], "")
        for kind, is_check in KINDS.items():
            self._application.router.add_post(f"/api/{kind}", partial(upload, is_check=is_check))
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

    def _add_routes(self, routes: Sequence[Route], base: str) -> None:
        def in_thread(answer: Callable[[Visit], web.Response]) -> Handler:
            async def handle(request: web.Request) -> web.Response:
                body = await request.read()
                return await asyncio.to_thread(lambda: answer(self._visit(request, body)))

            return handle

        self._application.add_routes(web.route(verb, base + path, in_thread(answer)) for verb, path, answer in routes)

    def _visit(self, request: web.Request, body: bytes = b"") -> Visit:
        final = latest_final(self._folder)
        visitor = self._visitor(request, bool(final))
        folder = final if _is_in_final(request) else self._folder
        if folder is None:
            raise RequestError("no final has been played", status=404)
        is_behind_proxy = bool(self._address.origins)
        return Visit(
            visitor,
            self._snapshots_of(folder),
            lambda: self._snapshots_of(final).latest() if final else None,
            self._contest,
            self._address.origins[0].strip().rstrip("/") if is_behind_proxy else f"http://{request.host}",
            {**request.query, **request.match_info},
            body,
        )

    def _visitor(self, request: web.Request, has_final: bool) -> Visitor:
        base = FINAL if has_final and _is_in_final(request) else ""
        return Visitor(self._user(request), bool(self._contest), has_final, base)

    def _snapshots_of(self, folder: Path) -> Snapshots:
        if folder not in self._snapshots:
            with self._snapshots_lock:
                self._snapshots[folder] = self._snapshots.get(folder) or Snapshots(folder, bool(self._contest))
        return self._snapshots[folder]

    def _user(self, request: web.Request) -> str | None:
        token = _bearer(request) or request.cookies.get(COOKIE)
        return self._contest.registry.owner(token) if self._contest and token else None

    def _client_address(self, request: web.Request) -> str | None:
        """Return the address that a request comes from. A proxy on this machine adds it last to a header."""
        with suppress(ValueError):
            if self._address.origins and ipaddress.ip_address(request.remote or "").is_loopback:
                return request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip() or request.remote
        return request.remote

    async def _admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        details: dict[str, object] = {}
        try:
            if self._contest:
                self._require_admission(request, await asyncio.to_thread(self._user, request))
            return await handler(request)
        except RequestError as error:
            problem = error
        except SubmissionsClosed as refusal:
            problem = RequestError(str(refusal), status=429 if refusal.seconds else 403, retry_after=refusal.seconds)
            details = {"reason": refusal.reason, "time": utc(refusal.moment)} if refusal.moment else {}
        except web.HTTPClientError as error:
            problem = RequestError(error.reason.lower(), status=error.status)
        except ArenaError as error:
            _log.error("%s", error)
            told = "the server cannot use the league's files just now. Tell your organiser" if self._contest else error
            problem = RequestError(str(told), status=500)
        if request.path.removeprefix(FINAL).startswith("/api/"):
            response = json_response({"error": str(problem), **details}, problem.status)
        else:
            response = await asyncio.to_thread(self._error_page, request, problem)
        if problem.retry_after:
            response.headers["Retry-After"] = str(ceil(problem.retry_after))
        if problem.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    def _require_admission(self, request: web.Request, user: str | None) -> None:
        if not self._rate_limiter.take(("user", user) if user else self._client_address(request)):
            raise RequestError(
                f"you ask too fast: the limit is {REQUESTS_PER_SECOND} requests a second", status=429, retry_after=1
            )
        if _bearer(request) and not user:
            raise RequestError(
                "this token is unknown or revoked. Check that you have copied all of it, or ask your organiser",
                status=401,
            )
        if (shown := request.headers.get(USER_HEADER)) and unquote(shown) != user:
            if user is None:
                raise RequestError("you have signed out, or your token has been revoked", status=401)
            raise RequestError("you have since signed in as somebody else. Load this page again", status=409)

    def _error_page(self, request: web.Request, problem: RequestError) -> web.Response:
        visitor = Visitor(None, bool(self._contest), False, "")
        with suppress(ArenaError):  # The error may be that the league cannot be read.
            visitor = self._visitor(request, bool(latest_final(self._folder)))
        return page("problem.html", problem.status, visitor=visitor, problem=problem)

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


def _is_in_final(request: web.Request) -> bool:
    return f"{request.path}/".startswith(f"{FINAL}/")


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
        site = _SiteServer(folder.resolve(), address, Contest(intake, keeper))
        tell(f"Your own page is /organiser. For its token: arena league invite {as_argument(folder)} --organiser")
        keeper.start()
        site.serve("league")
