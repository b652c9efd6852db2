"""The web table holds up under real hands, links, networks and screens."""

import json
import re
import ssl
import subprocess
import time
from contextlib import closing

from playwright.sync_api import expect
from support import ROOT, required_program, serve
from web_tables import (
    Relay,
    deal_is_over,
    has_captures_to_choose,
    in_phase,
    match_is_over,
    open_lobby,
    play_until,
    store_room,
    take_seat,
)

from arena.games.registry import find_game

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }})"
LOSES_AN_ANSWER = """const real = fetch;
window.fetch = async (path, options) => {
    const answer = await real(path, options);
    if (!path.endsWith("/join")) return answer;
    window.fetch = real;
    throw new TypeError();
}"""
OUT_OF_REACH = """() => [...document.querySelectorAll(".table :is(.held, .laid, .piece, .plate, .asked > *)")]
    .filter((part) => part.checkVisibility() && !part.closest(".aside"))
    .filter((part) => {
        const box = part.getBoundingClientRect();
        const isCovered = !part.contains(document.elementFromPoint(box.left + 12, box.top + 12));
        return box.left < 0 || box.right > innerWidth || box.bottom > innerHeight || isCovered;
    })
    .map((part) => part.outerHTML)
    .concat(document.documentElement.scrollWidth > innerWidth ? ["the page"] : [])"""

# Buttons that are too low for a finger, lists that clip their choice, and labels that break inside a word.
CRAMPED = """() => {
    const ruler = document.createElement("canvas").getContext("2d");
    const width = (part, words) => ((ruler.font = getComputedStyle(part).font), ruler.measureText(words).width);
    const overflows = (part, texts, spare) => texts.some((text) => width(part, text) > part.clientWidth - spare);
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
    return [
        ...shown("button, .button, select, a").filter((part) => part.getBoundingClientRect().height < 30),
        ...shown("select").filter((list) => overflows(list, [...list.options].map(({ text }) => text), 30)),
        ...shown("label").filter((label) => overflows(label, label.firstChild.data?.split(" ") ?? [], 0)),
    ].map((part) => part.outerHTML);
}"""


def moves_made(arena, room):
    return sum(map(len, json.loads((arena.folder / f"results/table/rooms/{room}.json").read_text())["match"]["deals"]))


def test_a_double_click_or_a_held_key_makes_one_move(arena, new_page, browser):
    for room in ("click", "key"):
        match = store_room(arena, room, "preferans", in_phase("discard"))
    page = new_page(serve(arena)[1])

    take_seat(page, "click", match.state.turn).locator(".held").first.click(position={"x": 9, "y": 20})
    page.locator(".held").last.dblclick()
    if browser.browser_type.name == "chromium":
        page.locator(".asked .go").click()
        page.locator(".asked .go", has_text="herc").hover()
        page.mouse.down(click_count=2)  # The second click arrives after the next question has.
        page.mouse.up(click_count=2)
    else:
        page.locator(".asked .go").dblclick(delay=60)  # Firefox's driver cannot count clicks.
    page.get_by_title("Srpski").click()
    expect(page.locator(".prompt")).to_have_text("Šta igraš?")
    assert moves_made(arena, "click") == match.moves + 1

    take_seat(page, "key", match.state.turn)
    for key in ("ArrowRight", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".asked .go")).to_be_focused()
    page.wait_for_timeout(400)
    for _ in range(12):
        page.keyboard.down("Enter")
        page.wait_for_timeout(50)
    page.keyboard.up("Enter")
    expect(page.locator(".asked .go").first).to_be_focused()
    assert moves_made(arena, "key") == match.moves + 1


def test_a_link_says_what_became_of_its_room_whatever_a_chat_program_adds(arena, new_page):
    store_room(arena, "begun", "skopa", lambda match: True)
    store_room(arena, "ended", "skopa", match_is_over, max_deals=1)
    _, url = serve(arena)
    page = take_seat(new_page(url, expected=["404"]), "begun", 0)
    for junk in (".", ")", "/", "),", "%20", "/."):
        page.goto(f"{url}room/begun{junk}")
        expect(page.locator(".held.legal")).to_have_count(3)
        assert page.evaluate("document.querySelector('.held use').getBBox().width") > 50
    page.evaluate("localStorage.clear()")
    for room, told in (("begun", "has already begun"), ("ended", "This match is over"), ("none", "does not exist")):
        page.goto(f"{url}room/{room}")
        expect(page.locator("main")).to_contain_text(told)
    key = "0123456789abcdef" * 2
    for path in (f"rooms/{key}", f"ROOM/{key.upper()}/", key):
        assert page.goto(url + path).url == f"{url}room/{key}"
    for path in ("rooms", "room/begun/game/7/x/..", "index.html", "example?game=chess"):
        page.goto(url + path)
        expect(page.locator("main")).to_contain_text(re.compile("no page at this address|has already begun"))


def test_a_connection_that_dies_in_silence_is_noticed_and_made_again_behind_tls(arena, new_page):
    key = arena.folder / "key.pem"
    certificate = arena.folder / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    subprocess.run([required_program("openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with closing(Relay(serve(arena, "--rule", "max_deals=1")[1], tls)) as relay:
        page = new_page(relay.url, expected=["WebSocket", "wss://"], ignore_https_errors=True)
        assert open_lobby(page, "skopa").startswith(f"{relay.url}room/")
        page.get_by_text("Start;").click()
        page.wait_for_selector(".held.legal")
        relay.go_silent()
        page.wait_for_function("() => document.getElementById('notice').textContent.includes('Trying again')")
        play_until(all, page)
        expect(page.locator("#notice")).to_be_empty()


def test_the_seats_are_live_and_a_browser_holds_one_even_without_storage(arena, new_page):
    _, url = serve(arena)
    host = new_page(url, script=NO_STORAGE)
    host.get_by_label("Your name").fill("Ana")
    link = open_lobby(host)
    host.reload()
    expect(host.locator("main")).to_contain_text("your seat lasts only while you stay on this page")
    friend = new_page(link)
    other_tab = friend.context.new_page()
    stranger = new_page(link)
    other_tab.goto(link)
    expect(stranger.get_by_text("Sit here")).to_have_count(2)
    late = other_tab.wait_for_selector("[data-key=sit-2]")
    friend.get_by_text("Sit here").first.click()
    friend.wait_for_selector("#invitation")
    late.evaluate("(button) => button.click()")
    expect(other_tab.locator("li").nth(1)).to_have_text("Guestyou")
    expect(stranger.get_by_text("Sit here")).to_have_count(1)

    friend.get_by_text("Move here").click()
    expect(stranger.locator("li")).to_have_text(
        ["AnahostThis is my seat", "empty seatSit here", "GuestThis is my seat"]
    )
    expect(friend.get_by_label("The host allows hints")).to_be_disabled()
    host.get_by_text("Leave").click()
    expect(host.locator("li")).to_have_text(["empty seatSit here"] * 2 + ["GuesthostThis is my seat"])
    friend.get_by_label("The host allows hints").click()
    expect(other_tab.get_by_label("The host allows hints")).to_be_checked()


def test_a_seat_whose_answer_was_lost_is_still_held(arena, new_page):
    host = new_page(serve(arena)[1])
    friend = new_page(open_lobby(host, "skopa"), script=LOSES_AN_ANSWER)
    friend.get_by_text("Sit here").click()
    expect(friend.locator(".held")).to_have_count(3)


def test_the_plates_show_the_new_score_and_no_english_is_left(arena, new_page):
    match = store_room(arena, "ended", "skopa", deal_is_over, names=["Guest", "Guest"])
    store_room(arena, "over", "preferans", match_is_over, names=["Guest"] * 3, preset="traditional", max_deals=1)
    words = (ROOT / "arena/apps/table/static/words.js").read_text()
    phrases = re.findall(r': \[\s*"(.+?)",\s+"(.+?)",\s+"(.+?)"', words)
    for game in map(find_game, ("skopa", "preferans")):
        phrases += game.presenter(game.rules({})).page_phrases.values()
    english, own = (
        {word for row in phrases for at in places for word in re.findall(r"\w+", row[at].lower())}
        for places in ([0], [1, 2])
    )
    english = {word for word in english - own - {"talon", "dinari"} if len(word) > 2} | {
        "guest",
        "expert",
        "dealer",
        "total",
    }
    page = new_page(serve(arena)[1], locale="hr")

    def assert_no_english():
        assert english & set(re.findall(r"\w+", page.inner_text("body").lower())) == set()

    page.locator("#skopa").get_by_label("Broj igrača").select_option("3")
    assert_no_english()
    open_lobby(page, "skopa")
    assert_no_english()
    page.locator("[data-key=start]").click()
    expect(page.locator(".plate .name")).to_have_text(["Amater", "Amater 2", "Gost"])
    assert_no_english()
    take_seat(page, "over", 0)
    assert_no_english()
    take_seat(page, "ended", 0)
    assert_no_english()
    scores = [re.search(r"\d+", page.inner_text(f"{place} .status"))[0] for place in (".mine", ".rival")]
    assert scores == list(map(str, match.scores())) != ["0", "0"]


def test_hand_and_table_are_in_view_on_the_smallest_phones(arena, new_page):
    rooms = {
        "discard": ("preferans", in_phase("discard"), {}),
        "contract": ("preferans", in_phase("contract"), {}),
        "trick": ("preferans", lambda match: len(match.state.view(0).cards_played()) == 5, {}),
        "crowded": ("skopa", has_captures_to_choose, {"table_cards": 10}),
        "pairs": ("skopa", lambda match: match.moves == 3, {"preset": "scopone"}),
        "over": ("skopa", match_is_over, {"players": 4, "max_deals": 1}),
    }
    seats = {
        room: max(
            store_room(
                arena, room, game, until, hints=True, names=["Wm" * 9 + end for end in "abcd"], **rules
            ).state.turn,
            0,
        )
        for room, (game, until, rules) in rooms.items()
    }
    page = new_page(serve(arena)[1], reduced_motion="reduce")
    for room, seat in seats.items():
        take_seat(page, room, seat)
        for width, height in ((320, 568), (568, 320), (844, 340)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(OUT_OF_REACH) == page.evaluate(CRAMPED) == [], (room, width)
    take_seat(page, "trick", 0).set_viewport_size({"width": 320, "height": 568})
    expect(page.locator(".aside .by:visible")).to_have_count(3)
    expect(page.locator(".led:visible")).to_have_count(2)
    page.locator("#home").click()
    expect(page.locator(".unfinished li")).to_have_count(5)
    for language in ("Srpski", "Hrvatski", "English"):
        page.get_by_title(language).click()
        assert page.evaluate(CRAMPED) == [], language


def test_the_keyboard_alone_always_has_the_next_choice_in_focus(arena, new_page):
    _, url = serve(arena, "--rule", "max_deals=1", "--rule", "table_cards=10", "--bot", "greedy")
    page = new_page(url)
    page.locator("#skopa").get_by_label("Computer").select_option("greedy")
    page.locator("#skopa [data-key=play]").press("Enter")
    page.wait_for_selector(".table")
    deadline = time.monotonic() + 90
    while not page.locator(".over").count():
        choice = page.evaluate("document.querySelector('.asked .go, .held.legal') && document.activeElement.tagName")
        assert time.monotonic() < deadline and choice in (None, "BUTTON")
        if not choice:
            page.wait_for_selector(".asked .go, .held.legal, .over")
        elif not page.locator(".over").count():
            before = page.inner_html(".table")
            page.keyboard.press("Shift")  # Two presses of Enter with nothing between would count as one.
            page.keyboard.press("Enter")
            page.wait_for_function("(before) => document.querySelector('.table').innerHTML !== before", arg=before)
    expect(page.locator(".asked :focus")).to_have_count(1)
    record = json.loads(next(arena.folder.glob("results/table/*.jsonl")).read_text())
    assert record["seats"][1] == "greedy"
    page.keyboard.press("?")
    page.get_by_text("Close").press("Enter")
    expect(page.locator(".asked :focus")).to_have_count(1)
