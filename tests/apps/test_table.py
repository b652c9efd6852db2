"""The web table, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect
from support import serve
from web_tables import deal_is_over, has_captures_to_choose, in_phase, match_is_over, play_until, store_room, take_seat

TRICK_LIES_APART = """() => {
    const xs = [...document.querySelectorAll(".trick .piece")].map((piece) => piece.offsetLeft).sort((a, b) => a - b);
    return xs.length > 1 && xs[1] - xs[0] >= document.querySelector('.trick .piece').offsetWidth;
}"""
PLAIN_RULES_ONLY = """from arena.sdk import Refuse, serve
def greet(hello):
    if hello.rules.get("igra") or hello.rules.get("fifteen"):
        raise Refuse("only the plain rules")
serve(lambda ask: ask.legal[0], on_hello=greet)
"""
NAME = "<b id=x>[@1]</b>"


def test_two_browsers_and_a_computer_finish_preferans_through_a_link(arena, new_page, browser):
    _, url = serve(arena, "--rule", "max_deals=2")
    host = new_page(url)
    host.get_by_label("Your name").fill(NAME)
    host.locator("#preferans").get_by_label("Computer").select_option("Žika")
    host.locator("#preferans").get_by_text("Play with a friend").click()
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "locale": "sr"}
    friend = new_page(host.input_value("#invitation"), **phone)
    friend.get_by_label("Tvoje ime").fill("Bora")
    seat = friend.get_by_text("Sedi ovde").first
    seat.tap() if browser.browser_type.name == "chromium" else seat.click()  # Firefox's driver sends no touches.
    expect(host.locator("li").nth(1)).to_have_text("Bora")
    host.get_by_text("Start;").click()
    expect(friend.locator(".held")).to_have_count(10)
    assert friend.locator(".rival .card:not([data-card=back])").count() == 0

    friend.evaluate("window.stopAt = 7")
    play_until(lambda _: friend.locator(".held:nth-child(7):last-child").count(), host, friend)
    friend.reload()
    expect(friend.locator(".held")).to_have_count(7)
    assert "štihovi" in friend.inner_text(".mine") and "Talon" in friend.inner_text(".aside")
    assert friend.evaluate("document.documentElement.scrollWidth") <= 360
    play_until(lambda _: friend.evaluate(TRICK_LIES_APART), host, friend)
    play_until(all, host, friend)

    (path,) = arena.folder.glob("results/table/*.jsonl")
    record = json.loads(path.read_text())
    assert record["seats"] == [NAME, "Bora", "Žika"]
    assert f"Bora: {record['scores'][1]}".replace("-", "−") in host.inner_text(
        ".verdict"
    ) and NAME in friend.inner_text(".verdict")
    assert friend.evaluate("[...document.querySelectorAll('.wide')].every((box) => box.scrollWidth <= box.clientWidth)")
    assert friend.locator("#x").count() == 0 and host.locator(".tally .figure").count() > 3
    arena("verify", path)


@pytest.mark.parametrize(
    ("game", "variant", "rule", "shown"),
    [("preferans", "Traditional", "igra", "Igra"), ("skopa", "Escoba", "fifteen", "fifteen takes")],
)
def test_a_visitor_picks_a_variant_by_name_and_plays_it(arena, new_page, game, variant, rule, shown):
    arena.write("plain.py", PLAIN_RULES_ONLY)
    _, url = serve(arena, "--rule", "max_deals=1", "--bot", "plain.py")
    page = new_page(url)
    card = page.locator(f"#{game}")
    expect(card.get_by_label("Computer")).to_contain_text("plain")
    card.get_by_label("Variant").focus()
    card.get_by_label("Variant").select_option(label=variant)
    expect(card.get_by_label("Computer")).not_to_contain_text("plain")
    expect(card.get_by_label("Variant")).to_be_focused()
    page.locator("#skopa").get_by_label("Variant").select_option(label="Scopone")
    expect(page.locator("#skopa").get_by_label("Players")).to_have_text("4")
    card.get_by_label("Variant").select_option(label=variant)
    card.get_by_text("Play", exact=True).click()
    page.wait_for_selector(".held")
    play_until(lambda _: shown in page.inner_text("#heading"), page)
    play_until(all, page)
    (path,) = arena.folder.glob("results/table/*.jsonl")
    assert json.loads(path.read_text())["rules"][rule] is True
    arena("verify", path)


def test_the_hosts_own_adviser_gives_the_hints_of_its_game(arena, new_page):
    arena.write("coach/bot.yaml", "run: bot.py\ngames: [preferans]\n")
    arena.write("coach/bot.py", "from arena.sdk import serve\nserve(lambda ask: (ask.legal[0], '<b>trust me</b>'))\n")
    turns = {
        game: store_room(arena, game, game, lambda match: match.state.legal, hints=True).state.turn
        for game in ("preferans", "skopa")
    }
    page = new_page(serve(arena, "--adviser", "coach")[1])
    for game, words in (("preferans", "<b>trust me</b>"), ("skopa", "% of the time")):
        take_seat(page, game, turns[game]).get_by_role("button", name="Hint").click()
        expect(page.locator(".hint")).to_contain_text(words)


def test_a_newcomer_is_taught_rules_terms_hints_and_arithmetic(arena, new_page):
    bidding = store_room(arena, "bid", "preferans", in_phase("bid"), hints=True)
    trick = store_room(arena, "trick", "preferans", lambda match: sum(match.state.view(0).tricks) == 1)
    store_room(arena, "over", "preferans", match_is_over, max_deals=1)
    page = new_page(serve(arena)[1], locale="sr")
    guide = page.locator("dialog")
    page.locator("#skopa").get_by_text("Pravila").click()
    expect(guide).to_contain_text("Setante", ignore_case=True)
    assert guide.locator(".picture use").first.evaluate("(card) => card.getBBox().width") > 50
    page.keyboard.press("Escape")

    take_seat(page, "bid", bidding.state.turn).locator(".mine .term", has_text="bula").click()
    expect(guide).to_contain_text("Tvoj dug u zapisniku, koji počinje od 30")
    guide.get_by_text("Zatvori").click()
    page.locator("[data-key=explain]").click()
    expect(guide.locator("dt")).to_have_text(["dalje", "pik"])
    guide.get_by_text("Zatvori").click()
    page.get_by_role("button", name="Savet").click()
    expect(page.locator(".hint")).to_contain_text(re.compile(r"Savet: .*\d% slučajeva"))
    expect(page.locator(".asked .better")).to_have_count(1)

    take_seat(page, "trick", trick.state.turn).get_by_title("English").click()
    expect(page.locator(".caption")).to_have_text(f"{trick.players[trick.state.turn].name} takes the trick")
    assert page.locator(".trick .takes.me").count() == 1 and not page.locator("[data-key=hint]").count()

    take_seat(page, "over", 0)
    expect(page.locator(".verdict .step").first).to_have_text("Value of herc ♥2 × 4 = 8")
    assert page.inner_text(".plate.winner .name") in page.inner_text(".standings .winner")

    page.locator("#home").click()
    expect(page.locator(".unfinished li")).to_have_count(2)
    page.locator(".unfinished a[href='/room/trick']").click()
    expect(page.locator(".trick")).to_be_visible()


def test_a_capture_is_shown_as_cards_and_chosen_by_tapping_the_table(arena, new_page):
    for room in ("hand", "table"):
        match = store_room(arena, room, "skopa", has_captures_to_choose, table_cards=10)
    moves = match.state.legal
    card = next(move.card for move in moves if sum(other.card == move.card for other in moves) > 1)
    ways = [move for move in moves if move.card == card]
    page = new_page(serve(arena)[1])
    taps = [f".laid[data-key=table-{taken}]" for taken in ways[-1].taken]
    held = f".held[data-key='{card}']"
    for room, order in (("hand", [held, *taps]), ("table", [*taps, held])):
        take_seat(page, room, match.state.turn)
        for tap in order:
            page.click(tap)
            if room == "hand" and tap == held:
                expect(page.locator(".asked .capture .card")).to_have_count(sum(len(way.taken) for way in ways))
        expect(page.locator(".table")).to_have_attribute("data-turn", str(match.moves + 1))
        shown = page.locator(".aside .card").evaluate_all("(cards) => cards.map((card) => card.dataset.card)")
        assert shown == [card, *ways[-1].taken]


def test_friends_see_countdowns_stand_ins_and_returns_and_play_again(arena, new_page):
    store_room(arena, "idle", "skopa", lambda match: match.state.turn == 1)
    store_room(arena, "between", "skopa", deal_is_over)
    store_room(arena, "over", "skopa", match_is_over, max_deals=1)
    _, url = serve(arena, "--grace-s", 6)
    ana = new_page(url)
    bora = new_page(url)

    def meet(room):
        return take_seat(bora, room, 1), take_seat(ana, room, 0)

    meet("idle")
    bora.locator("[data-key=rules]").click()
    ana.get_by_text("Let a computer play for Bora").click()
    expect(bora.locator("dialog")).to_be_hidden()
    expect(bora.locator(".countdown")).to_have_text(re.compile(r"A computer stands in for you in \d s$"))
    expect(ana.locator(".news")).to_have_text("A computer now plays for Bora.")
    expect(ana.locator(".held.legal").first).to_be_visible()
    bora.get_by_text("I'm back").click()
    expect(ana.locator(".news")).to_have_text("Bora is back. Moves by the computer: 1.")

    meet("between")
    ana.get_by_text("Next deal").click()
    expect(bora.locator(".countdown")).to_have_text(re.compile(r"Next deal in 1\d s"))
    bora.reload()
    expect(bora.locator(".countdown")).to_contain_text("Next deal in")

    meet("over")
    for page in (ana, bora):
        page.get_by_role("button", name="Rematch").click()
    expect(bora.locator(".held.legal")).to_have_count(3)
    assert bora.url.endswith("/room/over") and bora.inner_text(".mine .name") == "Bora"
