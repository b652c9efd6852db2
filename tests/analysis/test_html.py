"""The HTML report, in headless Chromium."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from stores import played_block, write_league
from support import moody

from arena.analysis.reports import history
from arena.analysis.reports.build import build_report
from arena.core.text import short_names
from arena.league import ladder
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter

NAMES = ["<img src=x onerror=alert(1)>", "</script>$a$ & [@0]", "_日本語\x1b"]
NOTE = "</script><b id=planted>[7D]"


def opened(arena, browser, *words):
    path = arena.write("report.html", arena("report", "--format", "html", *words).stdout)
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.problems = []
    page.on("console", lambda message: page.problems.append(message.text))
    page.on("pageerror", lambda problem: page.problems.append(problem))
    page.on(
        "request", lambda request: request.url.startswith(("data:", path.as_uri())) or page.problems.append(request)
    )
    page.goto(path.as_uri())
    return page


def test_the_page_stands_alone_fits_and_keeps_text_as_text(arena, browser):
    arena.write("noisy.py", f"from arena.sdk import serve\nserve(lambda ask: (ask.legal[-1], {NOTE!r}))")
    bots = [{"use": "noisy.py", "name": name} for name in NAMES[:2]]
    arena.run(
        *bots, moody("illegal", NAMES[2], move="<i>", one_in=2), game="preferans", rules={"max_deals": 4}, matches=6
    )
    page = opened(arena, browser)
    expect(page.locator(".felt")).to_have_count(6)
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert NOTE in page.inner_text("#tables") and page.locator("#planted, img, i").count() == 0
    assert NAMES[0] in page.inner_text(".figures") and "_日本語\\x1b" in page.text_content(".charts")
    assert "</script>$a$" in page.text_content(".charts") and "Faults of _日本語" in page.inner_text("#faults")
    assert page.locator("figure > svg").count() == 6
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not page.problems


def test_the_viewer_steps_through_the_seatings_of_the_most_lopsided_block(arena, browser):
    arena.run("greedy", "random", matches=40)
    records = arena.records()
    leads = [
        one["scores"][0] - one["scores"][1] + two["scores"][1] - two["scores"][0]
        for one, two in zip(records[::2], records[1::2], strict=True)
    ]
    block = leads.index(max(leads))
    page = opened(arena, browser)
    expect(page.locator(".felt h3").first).to_contain_text(f"Match {2 * block}:")

    def hands():
        script = "felts => felts.map(felt => [...felt.querySelectorAll('.seat .card')].map(card => card.dataset.card))"
        return [set(cards) for cards in page.eval_on_selector_all(".felt", script)]

    deals = [record["deals"] for record in records[2 * block : 2 * block + 2]]
    assert hands() == [set(deals[0][0]["deck"][:6])] * 2
    page.keyboard.press("ArrowRight")
    assert hands() == [set(own[0]["deck"][:6]) - {own[0]["moves"][0][1].partition(":")[0]} for own in deals]
    page.keyboard.press("Shift+ArrowRight")
    assert hands()[0] == set(deals[0][1]["deck"][:6])
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".sheet")).to_have_count(2)
    page.keyboard.press("d")
    parting = next(at for at, move in enumerate(deals[0][1]["moves"]) if move != deals[1][1]["moves"][at])
    assert page.input_value("#move") == str(parting + 1)
    assert page.evaluate("document.querySelector('.card use').getBBox().height") > 100 and not page.problems


@pytest.fixture
def large_league(arena):
    """Each of 250 versions has played one block against the first, and the blocks' numbers lie far apart."""
    folder = write_league(arena.folder / "results" / "ladder", []).parent
    with RunWriter(folder) as run:
        settings = run.settings
        while len(settings.bots) < 250:
            settings = ladder.with_bot(settings, replace(settings.bots[0], name="copy"))
        run.add(settings=settings)
        run.add([played_block(run, bot << 24, (0, bot)) for bot in range(1, 250)])
    return folder


@pytest.mark.parametrize("page_matches", [4, 20_000])
def test_a_large_field_is_fitted_at_few_checkpoints_and_at_the_end(large_league, monkeypatch, page_matches):
    monkeypatch.setattr(history, "MATCHES_A_PAGE", page_matches)
    with RunReader(large_league) as run:
        report = build_report(run, course := history.RunHistory(run))
    assert 35 < len(course.matches) < 45 and course.matches[-1] == report.matches == 498
    assert sorted(course.figures[-1]) == pytest.approx(sorted(bot.elo for bot in report.bots), abs=0.01)


def test_a_large_league_with_gaps_lists_every_bot_and_charts_the_first(arena, browser, large_league):
    page = opened(arena, browser)
    assert page.locator(".figures").first.locator("tbody tr").count() == 250
    expect(page.locator("figcaption", has_text="(the first 100)")).to_have_count(1)
    assert page.locator(".finder option").count() == 251
    page.select_option(".finder", label="copy@200")
    assert page.get_attribute(".found", "data-line") == page.input_value(".finder")
    assert page.evaluate("getComputedStyle(document.querySelector('.found use')).stroke") == "rgb(17, 17, 17)"
    match = int(page.locator("#block option").first.inner_text().split()[1])
    expect(page.locator(".felt h3").first).to_contain_text(f"Match {match}:")
    assert match >= 2 << 24 and not page.problems


def test_a_run_with_nothing_rated_has_a_page_too(arena, browser):
    arena.run("greedy", moody("illegal"), matches=40)
    page = opened(arena, browser)
    assert "Nothing is rated" in page.inner_text(".summary") and not page.problems


def test_a_forfeit_is_shown_as_one_and_the_stand_in_is_named(arena, browser):
    arena.run("greedy", moody("illegal", one_in=3), matches=12)
    record = next(record for record in arena.records() if record["faults"])
    (fault,) = record["faults"]
    number = record["match"]
    page = opened(arena, browser, "--match", number)
    expect(page.locator(".chosen h3")).to_have_text(re.compile(f"Match {number}: .*moody forfeited"))
    page.select_option("#deal", index=fault["deal"])
    page.fill("#move", str(fault["move"]))
    expect(page.locator(".chosen .told")).to_contain_text("moody forfeits (illegal)")
    assert "stand-in" not in page.inner_text(".chosen .told")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".chosen .told")).to_contain_text("A stand-in for moody")
    expect(page.locator(".chosen .seat").nth(fault["seat"])).to_contain_text("a stand-in plays")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".chosen .told")).to_have_text(re.compile("^greedy"))


BROKEN_WORDS = """cells => cells.flatMap(cell => {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[^\\s…]+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
})"""


def test_a_preferans_deal_is_told_in_full_on_any_screen(arena, browser):
    names = [f"a_rather_long_name_for_a_bot@{version}" for version in (1, 2, 3)]
    arena.run(*({"use": "mika", "name": name} for name in names), game="preferans", rules={"max_deals": 3}, matches=24)
    match, deal, moves = next(
        (record["match"], number, deal["moves"])
        for record in arena.records()
        for number, deal in enumerate(record["deals"])
        if len(deal["moves"]) > 25 and "pass" in dict(deal["moves"][:3]).values()
    )
    page = opened(arena, browser, "--match", match)
    page.select_option("#deal", index=deal)
    told = []
    for move in range(1, len(moves) + 1):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".chosen")).to_contain_text(f"Move {move} of {len(moves)}")
        told.append(page.inner_text(".chosen .told"))
        if any("declares" in line for line in told):
            assert "dalje" not in "".join(page.locator(".chosen .seat").all_inner_texts())
    assert sum("takes the talon" in line for line in told) == 1 and "trick to" in told[-1]
    for version in ("@1", "@2", "@3"):
        assert version in page.inner_text(".chosen h3")
        assert all(version in chart for chart in page.locator("figure > svg").all_text_contents())
    assert not page.eval_on_selector_all(".sheet th, .sheet td", BROKEN_WORDS)

    page.set_viewport_size({"width": 360, "height": 700})
    assert not page.eval_on_selector_all(".sheet th, .sheet td", BROKEN_WORDS)
    expect(page.locator(".felt:visible")).to_have_count(1)
    page.select_option("#seating", str(other := match // 6 * 6 + (match + 1) % 6))
    expect(page.locator(".felt:visible h3")).to_contain_text(f"Match {other}:")
    page.locator(".wide").first.evaluate("table => table.scrollLeft = 1000")
    name = page.locator("td.naming").first.bounding_box()
    assert (
        0 <= name["x"] < name["x"] + name["width"] < 220
        and page.evaluate("document.documentElement.scrollWidth") <= 360
    )


def test_the_keys_step_after_any_click_and_the_last_difference_is_announced(arena, browser):
    arena.run("greedy", "random", matches=2, rules={"max_deals": 1})
    page = opened(arena, browser)
    for control in ("#forth", "#back", "#differ", "#move", "#deal", "#seating", "#block", ".figures >> nth=0"):
        page.click(control)
        if control in ("#deal", "#seating", "#block"):
            page.keyboard.press("Enter")
        before = int(page.input_value("#move"))
        page.keyboard.press("ArrowRight")
        expect(page.locator("#move")).to_have_value(str(before + 1))
    page.click("#differ")
    expect(page.locator("#message")).to_contain_text("no further difference")


def test_pairs_that_never_met_are_hatched(arena, browser):
    arena.run("greedy", "random", "first.py", schedule="gauntlet", rules={"max_deals": 1})
    heat_map = opened(arena, browser).locator("figure", has_text="Head to head")
    assert heat_map.locator("pattern").count() == 1 and heat_map.locator("path[style*='fill: url(']").count() == 1
    opacities = """async image => {
        const picture = await createImageBitmap(new Blob([Uint8Array.from(
            atob(image.href.baseVal.split(",")[1]), char => char.charCodeAt(0))]));
        const canvas = new OffscreenCanvas(3, 3).getContext("2d");
        canvas.drawImage(picture, 0, 0);
        return [...canvas.getImageData(0, 0, 3, 3).data.filter((_, at) => at % 4 === 3)];
    }"""
    assert sorted(heat_map.locator("image").evaluate(opacities)) == [0] * 5 + [255] * 4


def test_a_match_that_is_not_there_or_not_for_a_page_is_refused(arena):
    arena.run("greedy", "random")
    assert "has no match 99. It has 0 to 19" in arena("report", "--format", "html", "--match", 99, status=2).stderr
    assert "needs --format html" in arena("report", "--match", 1, status=2).stderr


@pytest.mark.parametrize("middles", [("", "x"), ("alpha", "beta", "alpine"), ("a" * 40 + "1", "a" * 40 + "2")])
def test_long_names_stay_different_and_keep_their_versions(middles):
    names = [f"the_very_best_of_{middle}_all_the_bots@{version}" for middle in middles for version in (1, 12)]
    short = short_names(names, 18)
    assert len(set(short)) == len(names) and max(map(len, short)) <= 18
    assert [name.rpartition("@")[2] for name in short] == [name.rpartition("@")[2] for name in names]
