"""What the web table's tests share: rooms that open at a chosen moment, a person's clicks, and a relay."""

import asyncio
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.table.saved_room import SavedRoom
from arena.apps.table.seats import hashed
from arena.games.registry import find_game

# Clicks what a person would: an answer if one is asked for, or else a marked card.
CLICK = """() => {
    const choice = document.querySelector("[data-key=defend]") ?? [...document.querySelectorAll(".asked .go")].at(-1)
        ?? document.querySelector(".held.legal[aria-pressed=false]");
    if (document.querySelector(".over")) return true;
    if (document.querySelectorAll(".held").length !== window.stopAt) choice?.click();
}"""
NAMES = "Ana", "Bora", "Cvita", "Duje"


def play_until(condition, *pages):
    deadline = time.monotonic() + 90
    while not condition([page.evaluate(CLICK) for page in pages]):
        assert time.monotonic() < deadline
        pages[0].wait_for_timeout(25)


def store_room(arena, key, game, until, hints=False, names=NAMES, **rules):
    """Store a room of people who have played `until` a condition holds, and return its match.

    Each seat's token is its number. They bid once, defend, and otherwise make the last legal move.
    """
    found = find_game(game)
    rules = found.rules(rules)
    players = [saved.Player(name) for name, _ in zip(names, found.sides(rules), strict=False)]
    match = InteractiveMatch(saved.SavedGame(game=game, rules=rules, seed="7", players=players))
    while not until(match):
        if match.between_deals:
            match.next_deal()
        else:
            moves = [move.text for move in match.state.legal]
            wanted = [move for move in ("bid:2", "pass", "defend", "contract:hearts") if move in moves]
            match.play(moves.index(wanted[0]) if wanted else len(moves) - 1)
    tokens = [hashed(str(seat)) for seat in range(len(players))]
    path = arena.folder / "results" / "table" / "rooms" / f"{key}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    saved.write(path, SavedRoom(match=match.saved(), tokens=tokens, started=True, touched=time.time(), hints=hints))
    return match


def in_phase(phase):
    return lambda match: not match.between_deals and match.state.view(0).phase == phase


def has_captures_to_choose(match):
    cards = [move.card for move in match.state.legal]
    return len(set(cards)) < len(cards)


def deal_is_over(match):
    return match.between_deals


def match_is_over(match):
    return match.state.over


def take_seat(page, room, seat):
    """Open a stored room from a page of the same server."""
    page.evaluate("([room, seat]) => localStorage.setItem(`seat:${room}`, seat)", [room, str(seat)])
    page.goto(urlsplit(page.url)._replace(path=f"/room/{room}").geturl())
    page.wait_for_selector(".table")
    return page


class Relay:
    """A TCP relay between browsers and a local server, in the role of a network or of a proxy with TLS."""

    def __init__(self, url, tls=None):
        self.target = urlsplit(url).port
        self.links = []
        self.dead = set()
        self.is_down = False
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        opening = asyncio.start_server(self.link, "127.0.0.1", 0, ssl=tls)
        self.server = asyncio.run_coroutine_threadsafe(opening, self.loop).result(10)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server.sockets[0].getsockname()[1]}/"

    def go_silent(self):
        """Let the present connections die without closing."""
        self.dead.update(self.links)

    def drop_all(self, seconds):
        """Let every connection die without closing, also those that are opened in these seconds."""
        self.is_down = True
        self.go_silent()
        time.sleep(seconds)
        self.is_down = False

    async def link(self, reader, writer):
        async def copy(source, sink):
            with suppress(OSError):
                while data := await source.read(65536):
                    if writer not in self.dead:
                        sink.write(data)
            if writer not in self.dead:
                sink.close()

        self.links.append(writer)
        if self.is_down:
            self.dead.add(writer)
        answers, requests = await asyncio.open_connection("127.0.0.1", self.target)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(reader, requests), copy(answers, writer))

    def close(self):
        async def stop():
            self.server.close()
            for task in (others := asyncio.all_tasks() - {asyncio.current_task()}):
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop(), self.loop).result(10)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()


def open_lobby(page, game="preferans"):
    page.locator(f"#{game} [data-key=friend]").click()
    return page.input_value("#invitation")
