"""The organiser's private routes: every entrant's progress, the server's health, invitations and the deadline."""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated

import msgspec
from aiohttp import web

from arena.analysis.intake_table import in_short
from arena.analysis.output import as_csv
from arena.apps.site.contest import Contest
from arena.apps.site.visits import Route, Visit, utc
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import json_response
from arena.core.errors import InputError
from arena.core.text import quoted
from arena.league import ladder
from arena.league.contest import final, invitations
from arena.league.registry import PENDING, Ticket, folded
from arena.tournament.watcher import Watcher


class EntrantRow(msgspec.Struct):
    entrant: str
    has_token: bool
    uploads: int
    last_upload: int | None = None
    """The number of their last submission."""
    received: datetime | None = None
    state: str | None = None
    remark: str | None = None
    finalist: str | None = None
    """The version that played the final or, before that, the one that would."""
    rating: float | None = None
    final_place: int | None = None
    tied: bool | None = None


class _Names(msgspec.Struct):
    names: str
    """They are on separate lines."""


class _Name(msgspec.Struct):
    name: str


class _Deadline(msgspec.Struct):
    deadline: Annotated[datetime, msgspec.Meta(tz=True)] | None


class Organiser:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._registry = contest.registry
        routes: list[Route] = [
            ("GET", "/organiser", self._page),
            ("GET", "/organiser/entrants.csv", self._csv),
            ("GET", "/api/organiser/entrants", lambda visit: json_response(self._entrants(visit))),
            ("POST", "/api/organiser/invitations", self._invite),
            ("POST", "/api/organiser/revocations", self._revoke),
            ("PUT", "/api/organiser/deadline", self._set_deadline),
        ]
        self.routes: list[Route] = [(verb, path, partial(_privately, answer)) for verb, path, answer in routes]

    def _page(self, visit: Visit) -> web.Response:
        contest = self._contest
        working = [ticket for ticket in self._registry.in_states(*PENDING) if ticket.state != "queued"]
        failed = [ticket for ticket in self._registry.unfinished() if ticket.state == "failed"]
        settings = contest.settings()
        return visit.page(
            "organiser.html",
            terms=contest.terms(visit),
            entrants=self._entrants(visit),
            queue=[*working, *self._registry.queue(), *failed],
            waits=contest.placement_waits(),
            keeper=contest.keeper,
            troubles=list(contest.keeper.troubles)[::-1],
            load=os.getloadavg()[0],
            free_gb=shutil.disk_usage(contest.folder).free / 1e9,
            entries=ladder.league_of(settings).entries,
            is_final_playing=final.is_being_played(contest.folder),
            languages=contest.languages,
        )

    def _csv(self, visit: Visit) -> web.Response:
        rows = map(msgspec.structs.astuple, self._entrants(visit))
        return web.Response(text=as_csv([EntrantRow.__struct_fields__, *rows]), content_type="text/csv")

    def _entrants(self, visit: Visit) -> list[EntrantRow]:
        with ladder.read(self._contest.folder) as stored:
            settings = stored.settings
            places = final.finalists(settings, stored.discipline().disqualified, self._registry.choices())
        played = visit.final()
        names = played.settings.names if played else [settings.bots[place].name for place in places.values()]
        finalists = {folded(ladder.entrant_of(name)): name for name in names}
        final_places = {each.bot: each for each in (played and played.report.places) or ()}
        tickets = defaultdict[str, list[Ticket]](list)
        for ticket in self._registry.tickets():
            tickets[folded(ticket.entrant)].append(ticket)
        invited = {folded(name): name for name in self._registry.entrants()}
        everyone = invited | {folded(name): name for name in final.everyone(settings, self._registry)}
        rows = []
        for key, name in sorted(everyone.items()):
            row = EntrantRow(name, self._registry.has_token(name), len(tickets[key]), finalist=finalists.get(key))
            if tickets[key]:
                last = tickets[key][-1]
                row.last_upload = last.id
                row.received = utc(last.received)
                row.state = last.state
                twin = last.entry if last.state == "duplicate" else None
                row.remark = last.entry if last.state == "placed" else in_short(last.message, twin)
            if result := visit.snapshot.results.get(row.finalist or ""):
                row.rating = result.estimate(visit.snapshot.report.gaps_in).value
            if place := final_places.get(row.finalist or ""):
                row.final_place = place.place
                row.tied = place.tied
            rows.append(row)
        return rows

    def _invite(self, visit: Visit) -> web.Response:
        lines = enumerate(visit.decode(_Names).names.splitlines(), 1)
        names = {f"line {number}": name for number, name in lines if name.strip()}
        try:
            invited = invitations.invite(self._contest.folder, names, again=True)
        except InputError as error:
            raise RequestError(str(error)) from None
        return json_response([{"name": each.name, "token": each.token} for each in invited])

    def _revoke(self, visit: Visit) -> web.Response:
        name = visit.decode(_Name).name
        if folded(name) not in map(folded, self._registry.entrants()):
            raise RequestError(f"there is no entrant {quoted(name)}", status=404)
        self._registry.revoke(name)
        return web.Response(status=204)

    def _set_deadline(self, visit: Visit) -> web.Response:
        deadline = visit.decode(_Deadline).deadline
        if deadline and not 1970 < deadline.year < 9999:
            raise RequestError(f"the year {deadline.year} cannot be meant")
        with ladder.writing(self._contest.folder, Watcher()) as store:
            store.add(settings=ladder.with_league(store.settings, deadline=deadline and deadline.timestamp()))
        return web.Response(status=204)


def _privately(answer: Callable[[Visit], web.Response], visit: Visit) -> web.Response:
    if not visit.visitor.is_organiser:
        command = "`arena league invite DIR --organiser` prints it"
        raise RequestError(f"this needs the organiser's token. {command}", status=403 if visit.entrant else 401)
    return answer(visit)
