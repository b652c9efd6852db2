"""The routes that take an entrant's uploads, and tell them what became of each."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import msgspec
from aiohttp import web

from arena.analysis.privacy import without_paths
from arena.analysis.private import log_text
from arena.analysis.reports.sentence import place_sentence
from arena.apps.site.answers import ContestTerms, EntrantStatus, Receipt
from arena.apps.site.visits import Visit, utc
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import BROKEN_REQUEST, json_response
from arena.core.errors import InputError
from arena.core.text import printable_lines, quoted
from arena.league import ladder
from arena.league.contest import final
from arena.league.contest.intake import MAX_PENDING, Intake, SubmissionsClosed, counted_today, require_open
from arena.league.registry import PENDING, Ticket
from arena.tournament.store.database import explaining_errors

STALL_SECONDS = 60
"""How long an upload may send nothing before it is dropped."""


class _Choice(msgspec.Struct):
    entry: str | None


class Entrants:
    def __init__(self, intake: Intake, on_accepted: Callable[[], None]) -> None:
        self._intake = intake
        self._registry = intake.registry
        self._folder = intake.registry.folder
        self._on_accepted = on_accepted
        self._uploading = Counter[str]()
        submission = "/submissions/{id:[0-9]{1,18}}"
        self.routes = [
            ("GET", "/submit", self._form),
            ("GET", submission, lambda visit: visit.page("submission.html", receipt=self._requested_receipt(visit))),
            ("GET", f"{submission}/log", self._log_page),
            ("GET", "/api/league", lambda visit: json_response(self._terms(visit))),
            ("GET", "/api/me", lambda visit: json_response(self._entrant_status(visit))),
            ("PUT", "/api/me/choice", self._choose),
            ("GET", "/api/submissions", lambda visit: json_response(self._receipts(visit))),
            ("GET", f"/api{submission}", lambda visit: json_response(self._requested_receipt(visit))),
            ("GET", f"/api{submission}/log", self._log),
        ]

    async def upload(self, visit: Visit, request: web.Request) -> web.Response:
        """Take a request's body as a bot. Refuse it before reading the body wherever that is possible."""
        entrant = visit.signed_in()
        file_name = request.query.get("file")
        if not file_name or request.content_type.startswith("multipart/"):
            raise RequestError("send the file itself as the body, and its name in the query, as in ?file=bot.zip")
        league = await asyncio.to_thread(self._intake.league)
        too_large = RequestError(f"the upload is larger than this league's limit of {league.max_mb:,} MB", status=413)
        if (request.content_length or 0) > league.max_mb << 20:
            raise too_large
        own = await asyncio.to_thread(self._registry.tickets, entrant)
        if not any(ticket.state in PENDING for ticket in own):  # Otherwise this may be that file again.
            require_open(league, own)
        if self._uploading[entrant] >= MAX_PENDING:
            raise RequestError(f"you are sending {MAX_PENDING} files already", status=429, retry_after=5)
        path = self._intake.new_upload(file_name)
        self._uploading[entrant] += 1
        try:
            digest = await _receive(request, path, league.max_mb << 20, too_large)
        except BaseException:
            self._intake.discard(path.parent.name)
            raise
        finally:
            self._uploading[entrant] -= 1
        ticket = await asyncio.to_thread(self._intake.accept, entrant, path, digest)
        self._on_accepted()
        return json_response(await asyncio.to_thread(self._receipt, visit, ticket), 202)

    def _form(self, visit: Visit) -> web.Response:
        own = (
            {"entrant_status": self._entrant_status(visit), "receipts": self._receipts(visit)} if visit.entrant else {}
        )
        return visit.page("submit.html", terms=self._terms(visit), **own)

    def _terms(self, visit: Visit) -> ContestTerms:
        with visit.open() as stored:
            settings = stored.settings
            league = ladder.league_of(stored.settings)
        return ContestTerms(
            name=settings.name,
            game=settings.game,
            rules=settings.rules,
            time_ms=settings.limits.time_ms,
            memory_mb=settings.limits.memory_mb,
            max_mb=league.max_mb,
            packages=league.packages,
            deadline=None if league.deadline is None else utc(league.deadline),
            per_day=league.per_day,
            versions=league.versions,
            has_final=visit.has_final,
        )

    def _entrant_status(self, visit: Visit) -> EntrantStatus:
        entrant = visit.signed_in()
        closed = None
        tickets = self._registry.tickets(entrant)
        choices = self._registry.choices()
        with visit.open() as stored:
            settings = stored.settings
            disqualified = stored.discipline().disqualified
        try:
            require_open(ladder.league_of(settings), tickets)
        except SubmissionsClosed as refusal:
            closed = str(refusal)
        versions = list(final.eligible(settings, disqualified, entrant))
        place = final.finalists(settings, disqualified, choices).get(entrant)
        finalist = None if place is None else settings.bots[place].name
        return EntrantStatus(entrant, len(counted_today(tickets)), closed, versions, choices.get(entrant), finalist)

    def _choose(self, visit: Visit) -> web.Response:
        try:
            final.choose(self._folder, visit.signed_in(), visit.decode(_Choice).entry)
        except InputError as error:
            raise RequestError(without_paths(str(error), self._folder)) from None
        return json_response(self._entrant_status(visit))

    def _log(self, visit: Visit) -> web.Response:
        return web.Response(text=printable_lines(self._log_text(self._ticket(visit))))

    def _log_page(self, visit: Visit) -> web.Response:
        ticket = self._ticket(visit)
        return visit.log_page(f"submission {ticket.id}", f"/submissions/{ticket.id}", self._log_text(ticket))

    def _log_text(self, ticket: Ticket) -> str:
        return ticket.log and log_text(self._folder / ticket.log, self._folder)

    def _ticket(self, visit: Visit) -> Ticket:
        own = {ticket.id: ticket for ticket in self._registry.tickets(visit.signed_in())}
        if (number := int(visit.arguments["id"])) not in own:
            raise RequestError(f"{quoted(visit.entrant)} has no submission {number}", status=404)
        return own[number]

    def _requested_receipt(self, visit: Visit) -> Receipt:
        ticket = self._ticket(visit)
        if ticket.state == "placed":
            result = visit.snapshot.results.get(ticket.entry)
            if result is None or result.benched:  # The snapshot may be older than the placement.
                visit.snapshot = visit.snapshots.fresh()
        return self._receipt(visit, ticket)

    def _receipts(self, visit: Visit) -> list[Receipt]:
        return [self._receipt(visit, ticket) for ticket in reversed(self._registry.tickets(visit.signed_in()))]

    def _receipt(self, visit: Visit, ticket: Ticket) -> Receipt:
        queue = [each.id for each in self._registry.queue()] if ticket.state == "queued" else []
        is_placed = ticket.state == "placed" and ticket.entry in visit.snapshot.results
        return Receipt(
            id=ticket.id or 0,
            file=ticket.file,
            received=utc(ticket.received),
            state=ticket.state,
            done=ticket.state not in PENDING,
            ahead=queue.index(ticket.id) if ticket.id in queue else None,
            entry=ticket.entry or None,
            place=place_sentence(visit.snapshot.report, ticket.entry) if is_placed else None,
            message=without_paths(ticket.message, self._folder),
            has_log=bool(ticket.log),
        )


async def _receive(request: web.Request, path: Path, max_bytes: int, too_large: RequestError) -> str:
    """Write a request's body to a file, and return its SHA-256."""
    digest = hashlib.sha256()
    with explaining_errors(path, writing=True), path.open("wb") as file:
        try:
            while chunk := await asyncio.wait_for(request.content.read(1 << 20), STALL_SECONDS):
                if file.tell() + len(chunk) > max_bytes:
                    raise too_large
                file.write(chunk)
                digest.update(chunk)
        except (TimeoutError, *BROKEN_REQUEST):
            raise RequestError("the upload broke off") from None
        if not file.tell():
            raise RequestError("the file is empty")
    return digest.hexdigest()
