"""The routes that take an entrant's uploads, and tell them what became of each."""

import asyncio
import hashlib
from collections import Counter
from functools import partial
from pathlib import Path

import msgspec
from aiohttp import web

from arena.analysis.privacy import without_paths
from arena.analysis.private import log_text
from arena.analysis.reports.sentence import place_sentence
from arena.apps.site.answers import Receipt
from arena.apps.site.contest import Contest
from arena.apps.site.visits import Route, Visit, utc
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import BROKEN_REQUEST, json_response
from arena.core.errors import InputError
from arena.core.text import printable_lines, quoted
from arena.league.contest import final
from arena.league.contest.intake import MAX_PENDING, require_open
from arena.league.registry import PENDING, Ticket
from arena.tournament.store.database import explaining_errors

STALL_SECONDS = 60
"""How long an upload may send nothing before it is dropped."""
KINDS = {"submissions": False, "checks": True}
"""The paths of the two kinds of upload, each with whether the bot is only checked."""


class _Choice(msgspec.Struct):
    entry: str | None


class Entrants:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._intake = contest.intake
        self._registry = contest.registry
        self._folder = contest.folder
        self._uploading = Counter[str]()
        self.routes: list[Route] = [
            ("GET", "/submit", self._form),
            ("GET", "/api/me", lambda visit: json_response(contest.status(visit, visit.signed_in()))),
            ("PUT", "/api/me/choice", self._choose),
        ]
        for kind, is_check in KINDS.items():
            one = f"/{kind}/{{id:[0-9]{{1,18}}}}"
            answers = {one: self._page, f"{one}/log": self._log_page, f"/api{one}/log": self._log}
            answers |= {f"/api/{kind}": self._list, f"/api{one}": self._one}
            self.routes += (("GET", path, partial(answer, is_check=is_check)) for path, answer in answers.items())

    async def upload(self, visit: Visit, request: web.Request, is_check: bool) -> web.Response:
        """Take a request's body as a bot. Refuse it before reading the body wherever that is possible."""
        entrant = visit.signed_in()
        file_name = request.query.get("file")
        if not file_name or request.content_type.startswith("multipart/"):
            raise RequestError("send the file itself as the body, and its name in the query, as in ?file=bot.zip")
        league = await asyncio.to_thread(self._intake.league)
        too_large = RequestError(f"the upload is larger than this league's limit of {league.max_mb:,} MB", status=413)
        if (request.content_length or 0) > league.max_mb << 20:
            raise too_large
        own = await asyncio.to_thread(self._registry.tickets, entrant, is_check)
        if not any(ticket.state in PENDING for ticket in own):  # Otherwise this may be that file again.
            require_open(league, own, is_check)
        if self._uploading[entrant] >= MAX_PENDING:
            raise RequestError(f"you are sending {MAX_PENDING} files already", status=429, retry_after=5)
        path = self._intake.new_upload(file_name)
        self._uploading[entrant] += 1
        try:
            digest = await _receive(request, path, league.max_mb << 20, too_large)
            if not await asyncio.to_thread(self._registry.has_token, entrant):
                raise RequestError("your token has just been revoked", status=401)
        except BaseException:
            self._intake.discard(path.parent.name)
            raise
        finally:
            self._uploading[entrant] -= 1
        ticket = await asyncio.to_thread(self._intake.accept, entrant, path, digest, is_check)
        self._contest.keeper.wake()
        (receipt,) = await asyncio.to_thread(self._receipts, visit, [ticket])
        return json_response(receipt, 202)

    def _form(self, visit: Visit) -> web.Response:
        terms = self._contest.terms(visit)
        if not (entrant := visit.entrant):
            return visit.page("submit.html", terms=terms, status=None)
        submissions, checks = (self._own_receipts(visit, is_check) for is_check in KINDS.values())
        return visit.page(
            "submit.html",
            terms=terms,
            status=self._contest.status(visit, entrant),
            refusal=self._contest.refusal(entrant),
            lists={"submissions": submissions, "checks": checks[:10]},
        )

    def _choose(self, visit: Visit) -> web.Response:
        entrant = visit.signed_in()
        try:
            final.choose(self._folder, entrant, visit.decode(_Choice).entry)
        except InputError as error:
            raise RequestError(without_paths(str(error), self._folder)) from None
        return json_response(self._contest.status(visit, entrant))

    def _page(self, visit: Visit, is_check: bool) -> web.Response:
        (receipt,) = self._receipts(visit, [self._ticket(visit, is_check)])
        return visit.page("submission.html", receipt=receipt, is_check=is_check)

    def _one(self, visit: Visit, is_check: bool) -> web.Response:
        (receipt,) = self._receipts(visit, [self._ticket(visit, is_check)])
        return json_response(receipt)

    def _list(self, visit: Visit, is_check: bool) -> web.Response:
        return json_response(self._own_receipts(visit, is_check))

    def _log(self, visit: Visit, is_check: bool) -> web.Response:
        return web.Response(text=printable_lines(self._log_text(self._ticket(visit, is_check))))

    def _log_page(self, visit: Visit, is_check: bool) -> web.Response:
        ticket = self._ticket(visit, is_check)
        noun = _noun(is_check)
        return visit.log_page(f"{noun} {ticket.id}", f"/{noun}s/{ticket.id}", self._log_text(ticket))

    def _log_text(self, ticket: Ticket) -> str:
        return ticket.log and log_text(self._folder / ticket.log, self._folder)

    def _ticket(self, visit: Visit, is_check: bool) -> Ticket:
        entrant = None if visit.visitor.is_organiser else visit.signed_in()
        number = int(visit.arguments["id"])
        ticket = self._registry.ticket(number)
        if ticket is None or ticket.is_check != is_check or entrant not in (None, ticket.entrant):
            owner = quoted(entrant) if entrant else "the contest"
            raise RequestError(f"{owner} has no {_noun(is_check)} {number}", status=404)
        return ticket

    def _own_receipts(self, visit: Visit, is_check: bool) -> list[Receipt]:
        return self._receipts(visit, self._registry.tickets(visit.signed_in(), is_check)[::-1])

    def _receipts(self, visit: Visit, tickets: list[Ticket]) -> list[Receipt]:
        """Return the receipts for some tickets of one entrant, of which the first is the most wanted."""
        states = {ticket.state for ticket in tickets}
        queue = [each.id for each in self._registry.queue()] if "queued" in states else []
        receipts = [self._plain_receipt(ticket, queue) for ticket in tickets]
        if placed := [receipt for receipt in receipts if receipt.state == "placed" and receipt.entry]:
            self._add_places(visit, placed, tickets[0].entrant)
        return receipts

    def _plain_receipt(self, ticket: Ticket, queue: list[int | None]) -> Receipt:
        return Receipt(
            id=ticket.id or 0,
            file=ticket.file,
            received=utc(ticket.received),
            state=ticket.state,
            done=ticket.state not in PENDING,
            ahead=queue.index(ticket.id) if ticket.id in queue else None,
            entry=ticket.entry or None,
            place=None,
            message=without_paths(ticket.message, self._folder),
            has_log=bool(ticket.log),
        )

    def _add_places(self, visit: Visit, receipts: list[Receipt], entrant: str) -> None:
        waits = self._contest.placement_waits()
        status = self._contest.status(visit, entrant)
        first = visit.snapshot.results.get(receipts[0].entry or "")
        if first is None or first.benched or first.placing != (first.name in waits):
            visit.snapshot = visit.snapshots.fresh()  # The snapshot may be older than the placement.
        for receipt in receipts:
            entry = receipt.entry or ""
            if entry in visit.snapshot.names:
                receipt.place = place_sentence(visit.snapshot.report, entry)
            receipt.provisional = entry in waits
            receipt.seconds_left = round(waits[entry]) if entry in waits else None
            receipt.final_note = status.final_note(entry)


def _noun(is_check: bool) -> str:
    return "check" if is_check else "submission"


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
