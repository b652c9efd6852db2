"""The web table, in headless Chromium."""

import json
import time

import pytest
from playwright.sync_api import expect
from support import serve

# Clicks what a person would: an answer if one is asked for, or else a marked card.
CLICK = """() => {
    const choice = document.querySelector("[data-key=defend]") ?? [...document.querySelectorAll(".asked button")].at(-1)
        ?? document.querySelector(".held.legal[aria-pressed=false]");
    if (document.querySelectorAll(".held").length !== window.stopAt) choice?.click();
    return Boolean(document.querySelector(".over"));
}"""
TRICK_LIES_APART = """() => {
    const xs = [...document.querySelectorAll(".trick .piece")].map((piece) => piece.offsetLeft).sort((a, b) => a - b);
    return xs.length > 1 && xs[1] - xs[0] >= 50;
}"""
PLAIN_RULES_ONLY = """from arena.sdk import Refuse, serve
def greet(hello):
    if hello.rules.get("igra") or hello.rules.get("fifteen"):
        raise Refuse("only the plain rules")
serve(lambda ask: ask.legal[0], on_hello=greet)
"""
NAME = "<b id=x>[@1]</b>"


@pytest.fixture
def new_page(browser):
    problems, contexts = [], []

    def opened(url, **device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(url[:16]) or problems.append(request.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not problems


def play_until(condition, *pages):
    deadline = time.monotonic() + 90
    while not condition([page.evaluate(CLICK) for page in pages]):
        assert time.monotonic() < deadline
        pages[0].wait_for_timeout(25)


def test_two_browsers_and_a_computer_finish_preferans_through_a_link(arena, new_page):
    _, url = serve(arena, "--rule", "max_deals=2")
    host = new_page(url)
    host.get_by_label("Your name").fill(NAME)
    host.locator("#preferans").get_by_text("Play with a friend").click()
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True, "locale": "sr"}
    friend = new_page(host.input_value("#invitation"), **phone)
    friend.get_by_label("Tvoje ime").fill("Bora")
    friend.get_by_text("Sedi ovde").first.tap()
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
    assert f"Bora {record['scores'][1]}" in host.inner_text(".verdict") and NAME in friend.inner_text(".verdict")
    assert friend.evaluate("[...document.querySelectorAll('.wide')].every((box) => box.scrollWidth <= box.clientWidth)")
    assert friend.locator("#x").count() == 0 and host.locator(".tally .figure").count() > 3
    arena("verify", path)


def test_one_browser_finishes_skopa_by_keyboard(arena, new_page):
    _, url = serve(arena, "--rule", "target=4", "--rule", "table_cards=10", "--bot", "greedy")
    page = new_page(url)
    page.locator("#skopa").get_by_label("Computer").select_option("greedy")
    page.locator("#skopa").get_by_text("Play", exact=True).press("Enter")
    page.get_by_title("Hrvatski").click()
    expect(page.locator("#heading")).to_contain_text("Igra se do 4")
    page.keyboard.press("ArrowRight")
    deadline = time.monotonic() + 90
    while not page.locator(".over").count():
        assert time.monotonic() < deadline
        page.keyboard.press("Enter")
        page.wait_for_timeout(25)
    record = json.loads(next(arena.folder.glob("results/table/*.jsonl")).read_text())
    assert max(record["scores"]) >= 4 and record["seats"][1] == "greedy"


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
