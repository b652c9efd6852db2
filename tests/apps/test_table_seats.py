"""Nobody loses a seat or a result at the web table, and no match is played in another's name."""

import asyncio
import json
from contextlib import closing

from accessibility import assert_accessible
from playwright.sync_api import expect
from sites import free_port
from support import serve
from visitors import visit
from web_tables import Relay, in_phase, match_is_over, open_lobby, play_until, store_room, take_seat


def records(arena):
    return [json.loads(path.read_text()) for path in arena.folder.glob("results/table/*.jsonl")]


def test_a_host_who_began_on_this_machines_address_has_the_seat_at_the_shared_one(arena, new_page):
    with closing(Relay("http://127.0.0.1:1")) as relay:
        _, url = serve(arena, "--origin", relay.url)
        relay.target = int(url.rstrip("/").rpartition(":")[2])
        host = new_page(url)
        link = open_lobby(host, "skopa")
        assert link.startswith(relay.url)
        for address in (link, link.replace(relay.url, url), link):
            host.goto(address)
            expect(host.locator("li").first).to_have_text("Guestyouhost")
        new_page(link).get_by_text("Sit here").click()
        expect(host.locator(".held")).to_have_count(3)
        host.goto(link)
        expect(host.locator(".held")).to_have_count(3)


def test_a_seat_outlasts_a_server_in_the_wrong_folder_and_a_lost_token(arena, new_page):
    port = free_port()
    server, url = serve(arena, "--port", port)
    page = new_page(url, expected=["404", "WebSocket", "ERR_CONNECTION"])
    page.locator("#skopa [data-key=play]").click()
    expect(page.locator(".held")).to_have_count(3)
    front = page.context.new_page()
    server.terminate()
    server.wait()
    server, _ = serve(arena, "--port", port, "--data", "elsewhere")
    expect(page.locator("main")).to_contain_text("does not exist")
    page.reload()
    front.goto(url, wait_until="networkidle")
    server.terminate()
    server.wait()
    serve(arena, "--port", port)
    front.reload()
    expect(front.locator(".unfinished li")).to_have_count(1)
    expect(page.locator(".held")).to_have_count(3)
    assert page.evaluate("document.querySelector('.held use').getBBox().width") > 50
    page.evaluate("localStorage.removeItem(`seat:${location.pathname.slice(6)}`)")
    page.reload()
    expect(page.locator(".held")).to_have_count(3)


def test_a_seat_that_was_left_behind_is_freed_or_claimed_and_guests_keep_their_names(arena, new_page):
    _, url = serve(arena, "--rule", "max_deals=1", "--grace-s", 3)
    host = new_page(url)
    link = open_lobby(host)
    first = new_page(link)
    first.get_by_text("Sit here").first.click()
    first.wait_for_selector("#invitation")
    first.close()
    expect(host.get_by_text("Free the seat")).to_be_visible()
    second = new_page(link)
    expect(second.get_by_text("Sit here")).to_be_visible()
    assert_accessible(second)
    second.get_by_text("Sit here").click()
    expect(host.locator("li .name")).to_have_text(["Guest", "Guest 2", "Guest 3"])
    assert_accessible(host)
    host.get_by_text("Free the seat").click()
    host.get_by_text("Move here").click(position={"x": 8, "y": 8})  # The same spot would count as a double click.
    expect(second.locator("li")).to_have_text(["empty seatMove here", "Guesthost", "Guest 3you"])
    second.get_by_label("Your name").fill("Guest")
    second.get_by_label("Your name").blur()
    expect(host.locator("li .name")).to_have_text(["Guest", "Guest 2"])
    host.get_by_text("Start;").click()
    hand = second.wait_for_selector(".hand").inner_html()
    second.close()

    third = new_page(link)
    for answer in ("Refuse", "Let them in"):
        third.locator("[data-key=claim-2]").click()
        expect(host.locator(".waiting")).to_contain_text("they are Guest 2")
        assert not third.locator(".table").count()
        host.get_by_text(answer).click()
    expect(third.locator(".mine .name")).to_have_text("Guest 2")
    assert third.locator(".held .card").first.get_attribute("data-card") in hand
    play_until(all, host, third)
    for page in (host, third):
        page.get_by_role("button", name="Rematch").click()
    expect(third.locator(".previous")).to_contain_text("Guest 2")
    assert [page.inner_text(".mine .name") for page in (host, third)] == ["Guest", "Guest 2"]
    assert records(arena)[0]["seats"] == ["Mika", "Guest", "Guest 2"]


def test_only_its_holder_gives_a_seat_away_while_at_the_table(arena):
    store_room(arena, "room", "preferans", in_phase("bid"))
    _, url = serve(arena)

    async def scene(visitor):
        ana, bora = [await visitor.sit("room", seat) for seat in "01"]
        token = (await visitor.post("/api/rooms/room/claim", seat=1))["token"]
        await bora.until(lambda message: message["claims"] == [1])
        assert await ana.refusal(type="answer_claim", seat=1, allowed=True) == "taken"
        assert await ana.refusal(type="free", seat=2) == "taken"
        assert not (await visitor.post("/api/rooms/room", token=token))["token"]
        await visitor.post("/api/rooms/room/claim", seat=2)  # Its holder has not been away for long.
        assert await ana.refusal(type="answer_claim", seat=2, allowed=True) == "taken"
        assert await bora.refusal(type="answer_claim", seat=1, allowed=True) == "no_seat"
        assert (await visitor.sit("room", token)).state["seat"] == 1

    visit(url, scene)


def test_a_seat_that_another_player_gave_away_is_taken_back_with_its_games(arena):
    store_room(arena, "room", "skopa", match_is_over, max_deals=1)
    _, url = serve(arena, "--grace-s", 0)
    own, other = "a" * 32, "b" * 32

    async def scene(visitor):
        ana = await visitor.sit("room", "0")
        for token in (own, other):
            await visitor.post("/api/rooms/room/claim", seat=1, token=token)
            await ana.until(lambda message: message["claims"])
            await ana.send(lambda state: not state["claims"], type="answer_claim", seat=1, allowed=True)
        usurper = await visitor.sit("room", other)
        await visitor.post("/api/rooms/room/claim", seat=1, token=own)
        await usurper.until(lambda message: message.get("reason") == "no_seat")
        seen = await visitor.post("/api/rooms/room", token=own)
        assert (seen["token"], seen["finished"][0]["seat"]) == (own, 1)

    visit(url, scene)


def test_a_leaver_stays_gone_after_a_restart_and_a_late_resignation_changes_nothing(arena):
    store_room(arena, "over", "skopa", match_is_over, max_deals=1)
    store_room(arena, "begun", "skopa", lambda match: True)
    server, url = serve(arena)
    visit(url, lambda visitor: visitor.post("/api/rooms/over/quit", token="1"))
    server.terminate()
    server.wait()

    async def scene(visitor):
        ana = await visitor.sit("over", "0")
        await ana.send(lambda state: state["rematches"], type="next", turn=ana.state["turn"])
        assert ana.state["called"] == ["Expert", "Ana"]
        for token in "01":
            await visitor.post("/api/rooms/begun/quit", token=token)
        bora = await visitor.sit("begun", "1")
        await bora.play_on()
        assert (bora.state["resigned"], bora.state["ranks"]) == ([0], [2, 1])

    visit(serve(arena)[1], scene)


def test_one_who_goes_to_a_new_game_is_in_no_rematch_and_everyone_keeps_the_result(arena, new_page):
    store_room(arena, "over", "preferans", match_is_over, max_deals=1)
    server, url = serve(arena, "--grace-s", 1, "--port", port := free_port())
    ana, bora = (take_seat(new_page(url), "over", seat) for seat in (0, 1))
    ana.get_by_role("button", name="Rematch").click()
    bora.get_by_text("New game").click()
    expect(bora.locator(".history .result")).to_contain_text("Ana")
    expect(ana.locator(".previous .result")).to_contain_text("Bora")
    expect(ana.locator(".waiting")).to_contain_text("Bora has left")
    assert sorted(ana.locator(".plate .name").all_inner_texts()) == ["Ana", "Cvita", "Mika"]
    with ana.expect_download() as download:
        ana.get_by_text("Download the record").click()
    assert json.loads(download.value.path().read_text()) == records(arena)[0]
    assert_accessible(bora)

    # Cvita was away all the time, and comes back after the room has gone.
    for page in (ana, bora):
        page.close()
    server.terminate()
    server.wait()
    (arena.folder / "results/table/rooms/over.json").unlink()
    serve(arena, "--port", port)
    cvita = new_page(url, script="localStorage.setItem('seat:over', '2')")
    expect(cvita.locator(".history .result")).to_contain_text("Cvita")
    cvita.get_by_text("Remove").click()
    cvita.locator("[data-key=confirm]").click()
    cvita.reload(wait_until="networkidle")
    assert not cvita.locator(".history").count()
    cvita.goto(f"{url}room/over")
    expect(cvita.locator(".closed .result")).to_contain_text("Cvita")


def test_a_game_is_resigned_at_the_table_or_removed_from_the_front_page(arena, new_page):
    _, url = serve(arena)
    page = new_page(url)
    page.locator("#preferans [data-key=play]").click()
    page.get_by_text("Resign").click()
    assert_accessible(page)
    page.locator("[data-key=confirm]").click()
    expect(page.locator(".standings div").last).to_have_text("3. Guest: resigned")
    page.get_by_role("button", name="Rematch").click()
    expect(page.locator(".held")).to_have_count(10)
    page.locator("#home").click()
    page.locator(".unfinished").get_by_text("Remove").click()
    page.locator("[data-key=confirm]").click()
    expect(page.locator(".unfinished")).to_have_count(0)
    page.reload()
    expect(page.locator(".history li")).to_have_count(1)
    (room,) = arena.folder.glob("results/table/rooms/*.json")
    assert json.loads(room.read_text())["rules"]["max_deals"] > 1
    for path in arena.folder.glob("results/table/*.jsonl"):
        assert [fault["kind"] for fault in json.loads(path.read_text())["faults"]] == ["resigned"]
        arena("verify", path)


def test_two_play_on_when_the_third_resigns(arena):
    store_room(arena, "room", "preferans", in_phase("bid"), max_deals=2)
    _, url = serve(arena)

    async def scene(visitor):
        ana, *others = [await visitor.sit("room", seat) for seat in "012"]
        await ana.send(lambda state: state["resigned"] == [0] and not state["legal"], type="resign")
        await asyncio.gather(*(seat.play_on() for seat in others))
        assert others[0].state["ranks"][0] == 3 and others[0].state["deal"] == 1

    visit(url, scene)


def test_the_page_is_back_soon_after_all_traffic_was_dropped(arena, new_page):
    with closing(Relay(serve(arena)[1])) as relay:
        page = new_page(relay.url, expected=["WebSocket", "ws://"])
        page.locator("#skopa [data-key=play]").click()
        page.wait_for_selector(".held.legal")
        relay.drop_all(8)
        expect(page.locator("#notice")).to_contain_text("Trying again")
        # Each request that waited on one of the browser's dead connections would add six seconds.
        expect(page.locator("#notice")).to_be_empty(timeout=15_000)
        play_until(lambda _: page.locator(".line").count(), page)
        expect(page.locator(".line").first).to_contain_text("Guest")
