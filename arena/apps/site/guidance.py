"""The routes that tell a new entrant what the contest is, and give them all that they need to enter it."""

import shlex

from aiohttp import web
from msgspec.structs import replace

from arena.apps.site import downloads
from arena.apps.site.browsing import standings_links
from arena.apps.site.contest import Contest
from arena.apps.site.manual import PREFIX, manual_files, manual_page
from arena.apps.site.visits import Route, Visit
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import json_response
from arena.core.text import quoted
from arena.games.registry import find_game
from arena.referee.launch.environments import SDK_PACKAGES
from arena.tournament.config.languages import LANGUAGES


class Guidance:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self.routes: list[Route] = [
            ("GET", "/", self._home),
            ("GET", "/start", self._start),
            ("GET", "/rules", self._rules),
            ("GET", PREFIX + "{page:.*}", _manual),
            ("GET", "/downloads/{language}.zip", self._starter),
            ("GET", f"/downloads/{downloads.WHEEL}", lambda visit: _download(downloads.WHEEL, downloads.wheel())),
            ("GET", "/api/league", self._terms),
        ]

    def _terms(self, visit: Visit) -> web.Response:
        return json_response(replace(self._contest.terms(visit), languages=self._contest.languages))

    def _home(self, visit: Visit) -> web.Response:
        terms = self._contest.terms(visit)
        final = visit.final()
        return visit.page(
            "home.html",
            shown=visit.snapshot,
            links=standings_links(visit.snapshot, ""),
            terms=terms,
            game=find_game(terms.game).title(terms.rules),
            final=final,
            final_links=final and standings_links(final, "/final"),
        )

    def _start(self, visit: Visit) -> web.Response:
        settings = self._contest.settings()
        game = find_game(settings.game)
        # Without any rule, a check would try every form of the game.
        option = game.hosting.table_option or "max_deals"
        stated = game.stated(settings.rules) or [f"{option}={settings.rules[option]}"]
        rules = (word for rule in stated for word in ("--rule", rule))
        return visit.page(
            "start.html",
            terms=self._contest.terms(visit),
            languages=[(LANGUAGES[key], version) for key, version in self._contest.languages.items()],
            given_packages=sorted(SDK_PACKAGES),
            wheel=downloads.WHEEL,
            options=shlex.join(["--game", game.name, *rules, "--time-ms", str(settings.limits.time_ms)]),
            function=f"choose_{game.name}",
            anchor=settings.bots[0].name,
        )

    def _rules(self, visit: Visit) -> web.Response:
        settings = self._contest.settings()
        game = find_game(settings.game)
        defaults = game.rules({})
        changed = {name: (value, defaults[name]) for name, value in settings.rules.items() if value != defaults[name]}
        return visit.page(
            "rules.html",
            game=game.title(settings.rules),
            settings=settings,
            changed=changed,
            manual=manual_page(f"{game.name}.md") if f"{game.name}.md" in manual_files() else None,
        )

    def _starter(self, visit: Visit) -> web.Response:
        if (language := visit.arguments["language"]) not in self._contest.languages:
            raise RequestError(f"this server has no starter in {quoted(language)}", status=404)
        return _download(f"starter-{language}.zip", downloads.starter_zip(language))


def _manual(visit: Visit) -> web.Response:
    name = visit.arguments["page"] or "index.md"
    if name not in manual_files():
        raise RequestError(f"the manual has no page {quoted(name)}", status=404)
    if name.endswith(".png"):
        return web.Response(body=manual_files()[name].read_bytes(), content_type="image/png")
    return visit.page("manual.html", manual=manual_page(name))


def _download(name: str, content: bytes) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=content, content_type="application/zip", headers=headers)
