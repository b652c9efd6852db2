"""The routes from the standings to a bot, its matches and any position. Each page also has a JSON route."""

import re
from math import ceil
from typing import Annotated
from urllib.parse import urlencode

import msgspec
from aiohttp import web

from arena.analysis.assets.loading import card_labels
from arena.analysis.diff.formats import diff_csv
from arena.analysis.match_index import Found, MatchQuery
from arena.analysis.privacy import redacted
from arena.analysis.private import own_faults, own_log
from arena.analysis.replay.frames import frames, outline
from arena.analysis.reports.formats import report_text
from arena.analysis.reports.html.charts import versions_chart
from arena.analysis.reports.sections import fault_lines, name_with_status, standings_of
from arena.analysis.reports.sentence import FIGURE_NAMES, place_sentence
from arena.analysis.sources import MIN_KEY
from arena.apps.site.snapshots import Snapshot
from arena.apps.site.visits import Route, Visit, utc
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import json_response
from arena.core.records import Record
from arena.core.text import printable_lines, quoted
from arena.games.registry import find_game
from arena.league import ladder
from arena.tournament.labels import labelled

MATCHES_PER_PAGE = 50


class _Paging(msgspec.Struct):
    page: Annotated[int, msgspec.Meta(ge=1, le=10**9)] = 1


class _MatchPage(msgspec.Struct):
    total: int
    page: int
    pages: int
    matches: list[Found]


def standings_links(shown: Snapshot, base: str) -> dict[str, str]:
    """Return the address of each bot's page, by the ways in which the tables name it."""
    places = {name: place for place, name in enumerate(shown.names)}
    return {
        name: f"{base}/bots/{places[bot.name]}"
        for bot in shown.report.bots
        for name in (bot.name, name_with_status(bot))
    }


def standings_page(visit: Visit) -> web.Response:
    return visit.page("standings.html", shown=visit.snapshot, links=standings_links(visit.snapshot, visit.base))


def charts_part(visit: Visit) -> web.Response:
    return visit.page("charts.html", charts=visit.snapshot.charts)


def standings(visit: Visit) -> web.Response:
    return json_response(visit.snapshot.diff or visit.snapshot.report)


def standings_csv(visit: Visit) -> web.Response:
    shown = visit.snapshot
    text = diff_csv(shown.diff) if shown.diff else report_text(shown.report, "csv")
    return web.Response(text=text, content_type="text/csv")


def bot_page(visit: Visit) -> web.Response:
    bot = visit.bot()
    matches = _match_page(visit)
    shown = visit.snapshot
    name = shown.names[bot]
    versions = _versions(visit, bot)
    league = shown.settings.league
    with visit.open() as run:
        faults = own_faults(run, bot, visit.league) if visit.owns(name) else None
    contest = visit.contest if league else None
    charts = []
    if league and versions and shown.history.figures:
        figure = FIGURE_NAMES[shown.report.gaps_in].capitalize()
        charts.append(versions_chart(figure, shown.history, league.marks, versions))
    query = {key: value for key in MatchQuery.__struct_fields__ if (value := visit.arguments.get(key))}
    return visit.page(
        "bot.html",
        bot=bot,
        name=name,
        result=shown.results.get(name),
        wait=contest.placement_waits().get(name) if contest else None,
        final_note=contest.status(visit, ladder.entrant_of(name)).final_note(name)
        if contest and visit.owns(name)
        else None,
        summary=place_sentence(shown.report, name) if league else shown.summary,
        table=None if shown.diff else standings_of(shown.report, "Versions" if league else "Results", versions),
        links={name_with_status(shown.results[each]): visit.link(each) for each in versions},
        charts=charts,
        faults=faults and [(fault, fault_lines(fault)) for fault in faults],
        search=_match_query(visit),
        opponents=sorted(enumerate(shown.names), key=lambda pair: pair[1].casefold()),
        found=matches,
        query=urlencode(query),
    )


def bot(visit: Visit) -> web.Response:
    place = visit.bot()
    shown = visit.snapshot
    times = shown.history.times(shown.settings.league.marks if shown.settings.league else ())
    history = [
        {"matches": matches, "time": utc(time) if time > 0 else None, "rating": round(float(figures[place]), 2)}
        for matches, time, figures in zip(shown.history.matches, times, shown.history.figures, strict=True)
    ]
    result = shown.results.get(shown.names[place])
    return json_response(
        {"number": place, "result": result, "versions": list(_versions(visit, place)), "history": history}
    )


def bot_matches(visit: Visit) -> web.Response:
    return json_response(_match_page(visit))


def faults(visit: Visit) -> web.Response:
    with visit.open() as run:
        return json_response(own_faults(run, visit.own_bot(), visit.league))


def log(visit: Visit) -> web.Response:
    with visit.open() as run:
        return web.Response(text=printable_lines(own_log(run, visit.own_bot(), visit.league)))


def log_page(visit: Visit) -> web.Response:
    bot = visit.own_bot()
    with visit.open() as run:
        text = own_log(run, bot, visit.league)
    return visit.log_page(visit.snapshot.names[bot], f"/bots/{bot}", text)


def find_match(visit: Visit) -> web.Response:
    """Lead from the form on every page to the match that was typed into it."""
    typed = visit.arguments.get("match", "")
    number = re.sub(r"[\s,#]", "", typed)
    if not re.fullmatch("[0-9]{1,18}", number):
        raise RequestError(f"{quoted(typed)} is not a match's number. Type one such as 12, or one from a bot's log")
    return _redirect(f"{visit.base}/matches/{int(number)}")


def match_page(visit: Visit) -> web.Response:
    _, record = _block(visit)
    if record.match != int(visit.arguments["match"]):
        return _redirect(f"{visit.base}/matches/{record.match}")
    presenter = find_game(record.game).presenter(record.rules)
    if not set(record.seats or ()) <= set(visit.snapshot.names):
        visit.snapshot = visit.snapshots.fresh()
    return visit.page("match.html", record=record, presenter=presenter, labels=card_labels(presenter))


def match(visit: Visit) -> web.Response:
    return json_response(_block(visit)[1])


def seatings(visit: Visit) -> web.Response:
    return json_response(outline(_block(visit)[0], None if visit.league else visit.snapshots.folder))


def deal(visit: Visit) -> web.Response:
    block, _ = _block(visit)
    number = int(visit.arguments["deal"])
    if all(number >= len(record.deals) for record in block):
        raise RequestError(f"there is no deal {number}", status=404)
    return json_response([next(frames(record, range(number, number + 1)), []) for record in block])


def _redirect(path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": path})


def _versions(visit: Visit, bot: int) -> dict[str, int]:
    """Return the index of each version of a bot by its name. Outside a league, that is the bot alone."""
    settings = visit.snapshot.settings
    places = ladder.versions_of(settings, settings.league.entries[bot].family) if settings.league else [bot]
    names = visit.snapshot.names
    return {names[place]: place for place in places if names[place] in visit.snapshot.results}


def _match_query(visit: Visit) -> MatchQuery:
    return visit.read(MatchQuery, opponent=visit.bot("opponent") if visit.arguments.get("opponent") else None)


def _match_page(visit: Visit) -> _MatchPage:
    bot = visit.bot()
    search = _match_query(visit)
    page = visit.read(_Paging).page
    total, found = visit.snapshot.index.find(bot, search, (page - 1) * MATCHES_PER_PAGE, MATCHES_PER_PAGE)
    return _MatchPage(total, page, ceil(total / MATCHES_PER_PAGE), found)


def _block(visit: Visit) -> tuple[list[Record], Record]:
    """Return the block of the match that was asked for by its number or its key, and that match."""
    number = int(visit.arguments["match"])
    found = _numbered_block(visit, number)
    if not found and number >= MIN_KEY and (keyed := visit.snapshots.match_with_key(number)) is not None:
        found = _numbered_block(visit, keyed)
    if not found:
        hint = ". Deals that were played on the side, for a check, a branch or a tuning, are not stored"
        raise RequestError(f"there is no match {number}{hint * (number >= MIN_KEY)}", status=404)
    return found


def _numbered_block(visit: Visit, number: int) -> tuple[list[Record], Record] | None:
    """Return a match's block and the match as this visitor may see them, if they may."""
    with visit.open() as run:
        size = run.shape.block_matches
        own = [name for name in run.settings.names if visit.owns(name)]
        block = [labelled(redacted(record, own), run.settings) for record in run.block_records(number // size)]
    record = next((record for record in block if record.match == number), None)
    if record is None or (visit.league and len(block) < size):
        return None
    return block, record


_MATCH = "/matches/{match:[0-9]{1,18}}"
ROUTES: list[Route] = [
    ("GET", "/charts", charts_part),
    ("GET", "/standings.csv", standings_csv),
    ("GET", "/bots/{bot:[^/]+}", bot_page),
    ("GET", "/bots/{bot:[^/]+}/log", log_page),
    ("GET", "/matches", find_match),
    ("GET", _MATCH, match_page),
    ("GET", "/api/standings", standings),
    ("GET", "/api/bots/{bot:[^/]+}", bot),
    ("GET", "/api/bots/{bot:[^/]+}/matches", bot_matches),
    ("GET", "/api/bots/{bot:[^/]+}/faults", faults),
    ("GET", "/api/bots/{bot:[^/]+}/log", log),
    ("GET", f"/api{_MATCH}", match),
    ("GET", f"/api{_MATCH}/seatings", seatings),
    ("GET", f"/api{_MATCH}/deals/{{deal:[0-9]{{1,9}}}}", deal),
]
