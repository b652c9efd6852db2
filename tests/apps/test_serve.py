"""The web table's rules, over real sockets."""

import asyncio
import json
import logging
import re
import signal
import socket
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest
from support import ROOT, serve, wait_until
from visitors import visit
from web_tables import match_is_over, store_room

from arena.apps.table import workers
from arena.apps.table.invitations import Invitations
from arena.apps.table.options import offers
from arena.apps.table.sockets import MESSAGE_BURST
from arena.apps.webserver.addresses import network_origin
from arena.apps.webserver.listening import _is_own_failure
from arena.core.protocol import encode
from arena.games.dealer import Dealer
from arena.games.registry import find_game
from arena.referee.match import ProtocolMatch
from arena.referee.replies import ChosenMove
from arena.referee.setup import Limits


@pytest.mark.parametrize(("game", "option"), [("skopa", 4), ("preferans", 30)])
def test_a_browser_is_sent_only_what_its_seat_may_see(arena, game, option):
    _, url = serve(arena, "--rule", "max_deals=2")

    async def scene(visitor):
        room, *tokens = await visitor.two_friends(game, option)
        seats = [await visitor.sit(room, token, language) for token, language in zip(tokens, ("en", "sr"), strict=True)]
        assert (await visitor.session.get(f"/api/rooms/{room}/games/0/record")).status == 404
        await seats[0].socket.send_json({"type": "start"})
        await asyncio.gather(*(seat.play_on() for seat in seats))
        return seats, await (await visitor.session.get(f"/api/rooms/{room}/games/0/record")).json()

    seats, record = visit(url, scene)
    assert json.loads(next(arena.folder.glob("results/table/*.jsonl")).read_text()) == record
    rules = find_game(game)
    views = {}
    ends = {}
    turn = 0
    state = rules.start(record["rules"])
    for number, deal in enumerate(record["deals"]):
        state.deal(rules.pack.deck(deal["deck"]))
        for move in (None, *(move for _, move in deal["moves"])):
            if move:
                state.play(state.legal.index(rules.move_type.parse(move)))
                turn += 1
            views[number, turn] = ends[number] = [repr(state.view(seat)) for seat in range(2)]
    card = r"\b(?:{})\b".format("|".join(rules.pack.names))
    for seat in seats:
        for message in seat.seen:
            if worked_out := message.pop("reckoning", None):
                ended = ends[message["deal"] - ("sheet" not in message)][message["seat"]]
                assert set(re.findall(card, json.dumps(worked_out))) <= set(re.findall(card, ended))
            known = views[message["deal"], message["turn"]][message["seat"]] if "scene" in message else ""
            assert set(re.findall(card, json.dumps(message))) <= set(re.findall(card, known))
    notes = {note for deal in record["deals"] for note in deal.get("notes", {}).values()}
    assert notes and not any(note in json.dumps(seats[0].seen) for note in notes if ";" in note or "tricks" in note)


def test_wrong_moves_change_nothing_a_computer_stands_in_and_a_restart_loses_nothing(arena):
    server, url = serve(arena, "--grace-s", 0, "--rule", "max_deals=1")

    async def before(visitor):
        room, *tokens = await visitor.two_friends()
        await visitor.post(f"/api/rooms/{room}/join", 409, name="Late")
        ana, bora = await visitor.sit_together(room, tokens)
        move = ana.state["legal"][0]["move"]
        assert await bora.refusal(type="move", turn=0, move=move) == "not_your_turn"
        assert await ana.refusal(type="move", turn=1, move=move) == "not_your_turn"
        assert await ana.refusal(type="move", turn=0, move="9Z") == "illegal"
        assert await ana.refusal(type="next", turn=0) == "not_your_turn"
        assert await ana.refusal(type="move", turn="0") == "unreadable"
        await ana.socket.send_json({"type": "move", "turn": 0, "move": move})
        assert await ana.refusal(type="move", turn=0, move=move) == "not_your_turn"
        assert (await bora.until(lambda message: message.get("turn")))["turn"] == 1
        await bora.socket.close()
        await ana.play_on(lambda state: state["turn"] >= 4 and state["legal"])
        assert ana.state["kinds"] == ["here", "away"]
        server.kill()
        return room, tokens, ana.state

    room, tokens, left = visit(url, before)
    server.wait()
    wait_until(lambda: not arena.leftovers())
    server, url = serve(arena)

    async def after(visitor):
        assert (await visitor.sit(room, "guess")).seen == [{"type": "refused", "reason": "no_seat"}]
        ana = await visitor.sit(room, tokens[0])
        passing = dict.fromkeys(("news", "countdown", "hurry_in", "covered", "variant"))
        assert ana.state | passing == left | passing
        await asyncio.gather(ana.play_on(), (await visitor.sit(room, tokens[1])).play_on())

    visit(url, after)
    assert "being written by another arena" in arena("serve", "--port", 0, status=1).stderr
    server.send_signal(signal.SIGINT)
    assert server.wait(10) == 0 and not server.stderr.read()
    assert "Expert stood in" in arena("replay", next(arena.folder.glob("results/table/*.jsonl"))).stdout


def test_origins_bots_and_limits(arena):
    arena.write(
        "slow.py", "import time\nfrom arena.sdk import serve\nserve(lambda ask: time.sleep(20), games=['skopa'])"
    )
    words = (
        "--bot",
        "slow.py",
        "--time-ms",
        30_000,
        "--max-rooms",
        2,
        "--idle-s",
        4,
        "--origin",
        "https://cards.example",
    )
    _, url = serve(arena, *words, "--rule", "max_deals=1")
    skopa = {"game": "skopa", "option": 2}

    async def scene(visitor):
        await visitor.post("/api/rooms", 403, {"Origin": "http://elsewhere.example"}, **skopa)
        await visitor.post(
            "/api/rooms", 403, {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"}, **skopa
        )
        for wrong in ({"bot": "first.py"}, {"option": 5}, {"game": "preferans", "option": 30, "bot": "slow"}):
            assert await visitor.post("/api/rooms", 400, **skopa | wrong) == {"reason": "not_offered"}
        assert (await visitor.session.post("/api/rooms", data="x" * 5000)).status == 413
        stuck = await visitor.post("/api/rooms", 200, {"Origin": "https://cards.example"}, **skopa, bot="slow")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await visitor.session.ws_connect(f"/api/rooms/{stuck['room']}/socket", origin="http://elsewhere.example")
        waiting = await visitor.sit(**stuck)
        await waiting.play_on(lambda state: state["turn"])
        other = await visitor.post("/api/rooms", **skopa)
        await visitor.post("/api/rooms", 503, **skopa)
        await (await visitor.sit(**other)).play_on()  # While the first room's bot thinks.

        large = await visitor.sit(**other)
        fast = await visitor.sit(**other)
        await large.socket.send_str("x" * 5000)
        for _ in range(2 * MESSAGE_BURST):
            await fast.socket.send_str("x")
        await fast.until(lambda message: message.get("reason") == "too_fast")
        for seat in (large, waiting):  # The second is closed when its room expires.
            await seat.reader
            assert {seat.inbox.get_nowait()["type"] for _ in range(seat.inbox.qsize())} <= {"state"}
        assert (await visitor.post(f"/api/rooms/{stuck['room']}"))["seating"] is None

    visit(url, scene)


def test_a_rush_of_rooms_starts_no_more_workers_than_there_are_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 3)
    monkeypatch.setattr(workers, "WAIT_FOR_WORKER_SECONDS", 0.001)
    offer = offers([], [], Limits(), None, print)["skopa"]
    rules = offer.forms["usual"][2]
    bot = next(iter(offer.bots))
    match = ProtocolMatch(offer.game, rules, Dealer(offer.game.pack, 1), 1)
    match.advance()
    requests = [encode(match.act(1000)).decode()]

    async def rush():
        with closing(workers.WorkerPool(SimpleNamespace(limits=Limits(), data=tmp_path))) as pool:
            answers = await asyncio.gather(*(pool.ask(room, offer, rules, bot, 0, requests) for room in "abcdefgh"))
            return [type(match.read(each)) for each in answers], len(psutil.Process().children())

    before = len(psutil.Process().children())
    assert asyncio.run(rush()) == ([ChosenMove] * 8, before + 3)


def test_broken_and_dropped_requests_are_refused_quietly(arena):
    server, url = serve(arena)

    def status(line, *headers, body="", drop=False):
        with socket.create_connection(("127.0.0.1", urlsplit(url).port), 30) as connection:
            connection.sendall("\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", body]).encode())
            return None if drop else int(connection.makefile("rb").readline().split()[1])

    post = "POST /api/rooms"
    packed = ("Content-Encoding: gzip", "Content-Length: 8")
    status(post, "Content-Length: 50", body="{", drop=True)
    status(post, "Content-Length: 50", "Expect: 100-continue", drop=True)
    status("GET http://localhost:port/", drop=True)
    assert status(post, "Content-Length: 0") == status(post, "Content-Length: 1", body="{") == 400
    assert status(post, *packed, body="not gzip") == 400
    assert status("GET /", *packed, body="not gzip") in (200, 400)

    async def scene(visitor):
        room, token, _ = await visitor.two_friends()
        seat = await visitor.sit(room, token)
        await seat.socket.send_str("")
        assert (await seat.until(lambda message: message["type"] == "refused"))["reason"] == "unreadable"

    visit(url, scene)
    server.terminate()
    assert server.communicate(timeout=30)[1] == ""


def test_a_fault_in_the_arenas_own_code_is_still_shown():
    with pytest.raises(TypeError) as raised:
        find_game("skopa").sides(None)
    assert _is_own_failure(logging.makeLogRecord({"exc_info": (raised.type, raised.value, raised.tb)}))


@pytest.mark.parametrize("fixture", ["room-1.json", "room-1-hosted.json"])
def test_a_stored_room_opens_and_a_damaged_one_stops_nothing(arena, fixture):
    arena.write("results/table/rooms/torn.json", '{"format": 1, "match"')
    kept = json.loads((ROOT / "tests" / "fixtures" / fixture).read_text())
    arena.write("results/table/rooms/old.json", json.dumps(kept | {"touched": 4e9}))
    server, url = serve(arena)

    async def scene(visitor):
        seat = await visitor.sit("old", "token")
        assert seat.state["turn"] >= len(kept["match"]["deals"][0]) > 0
        assert seat.state["rematches"] == kept.get("rematches", 0)
        await seat.play_on()

    visit(url, scene)
    assert "torn.json" in server.stderr.readline()


def test_hints_need_the_hosts_leave_and_nobody_is_hurried_or_reviewed_too_soon(arena):
    _, url = serve(arena)

    async def scene(visitor):
        room, *tokens = await visitor.two_friends()
        ana, bora = await visitor.sit_together(room, tokens, "hr")
        assert await ana.refusal(type="hint", turn=0) == "no_hints"
        assert await bora.refusal(type="allow_hints", allowed=True) == "not_host"
        assert await bora.refusal(type="hurry") == await ana.refusal(type="hurry") == "too_soon"
        assert await visitor.post(f"/api/rooms/{room}/games/0/review/0", 404) == {"reason": "no_game"}
        assert await bora.refusal(type="leave") == await bora.refusal(type="sit", seat=0) == "started"
        await ana.send(lambda state: state["hints"], type="allow_hints", allowed=True)
        assert await bora.refusal(type="hint", turn=0) == "not_your_turn"
        state = await ana.send(lambda state: "move" in state.get("hint", ()), type="hint", turn=0)
        assert state["hint"]["move"] in [option["move"] for option in state["legal"]]
        # A room's cards are secret and random, so this names all that a first move can do.
        assert re.match("(uzima karte|čisti stol|spušta kartu).*: ", "".join(state["hint"]["reason"]))
        await bora.send(lambda state: True, type="here")
        assert not any("hint" in message for message in bora.seen)

    visit(url, scene)


def test_a_rematch_goes_on_without_one_who_has_left_and_keeps_both_records(arena):
    store_room(arena, "over", "skopa", match_is_over, max_deals=1)
    _, url = serve(arena, "--grace-s", 0)

    async def scene(visitor):
        ana = await visitor.sit("over", "0")
        await ana.send(lambda state: state["rematches"], type="next", turn=ana.state["turn"])
        assert (ana.state["seat"], ana.state["covered"], ana.state["called"]) == (1, [0], ["Bora", "Ana"])
        await ana.play_on()

    visit(url, scene)
    records = [json.loads(path.read_text()) for path in arena.folder.glob("results/table/*.jsonl")]
    first, second = sorted(records, key=lambda record: record["seats"])
    # Bora made no move in the second match, so it is not in that name. Forced moves are the stand-in's too.
    assert (first["seats"], second["seats"]) == (["Ana", "Bora"], ["Expert", "Ana"])
    (deal,) = second["deals"]
    assert [deal["notes"].get(str(at)) for at, (seat, _) in enumerate(deal["moves"]) if seat == 0] == [
        "Expert stood in"
    ] * 18
    assert first["deals"][0]["deck"] != deal["deck"]


def test_an_invitation_has_an_address_that_another_device_can_open(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "down": "10.0.0.2", "wlan0": "192.168.1.5"}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in cards})
    assert network_origin("127.0.0.1", 80) is None
    for host, public, reached, shared in [
        ("0.0.0.0", [], "http://localhost:80", "http://192.168.1.5:80"),
        ("0.0.0.0", [], "http://10.1.1.1:80", "http://10.1.1.1:80"),
        ("127.0.0.1", ["https://cards.example/"], "http://127.0.0.1:80", "https://cards.example"),
    ]:
        invitation = Invitations(host, public).to("key", reached, 80)
        assert invitation["url"] == f"{shared}/room/key" and invitation["qr"].startswith("data:image/svg")
    assert Invitations("127.0.0.1", []).to("key", "http://127.0.0.1:80", 80)["qr"] is None
