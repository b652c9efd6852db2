"""The match viewer, the tables and the charts as a reader meets them: on the site and in the report, on any screen."""

import re
import shutil
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from accessibility import assert_accessible, assert_site_is_accessible
from playwright.sync_api import expect
from sites import Site, fits
from stores import played_block, write_league
from support import FIXTURES, Arena, moody

from arena import open_run
from arena.analysis.reports.build import build_report
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.html.charts import versions_chart
from arena.league import ladder
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 900}
SVG = "{http://www.w3.org/2000/svg}"
UNCOVERED = """node => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return [top + 2, bottom - 2].every(y => node.contains(document.elementFromPoint((left + right) / 2, y)));
}"""


class Served:
    """A run with its site and its report, which holds match 7."""

    def __init__(self, arena, *bots, **keys):
        self.arena = arena
        self.folder = arena.folder / arena.run(*bots, **keys)["folder"]
        self.records = arena.records()
        self.site = Site(arena, "view")
        self.url = self.site.url
        self.report = arena.write("report.html", arena("report", "--format", "html", "--match", 7).stdout).as_uri()

    def viewer(self, place):
        return self.report if place == "report" else f"{self.url}/matches/7"

    def tables(self, place):
        return self.report if place == "report" else self.url


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("variants"))
    bots = [{"use": "mika", "options": {"bid": bid}} for bid in (5.1, 5.2, 5.3)]
    yield Served(arena, *bots, game="preferans", rules={"max_deals": 3}, matches=120)
    arena.close()


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("pairs"))
    yield Served(arena, "greedy", moody("illegal", one_in=3), rules={"players": 4, "max_deals": 2}, matches=16)
    arena.close()


@pytest.fixture
def visit(new_page):
    """Like `new_page`, but a page may be a refusal."""
    return lambda url, viewport=DESKTOP: new_page(url, viewport=viewport, expected=["status of 4"])


def played_deal(record):
    return next((number, deal) for number, deal in enumerate(record["deals"]) if len(deal["moves"]) > 25)


def find(page, typed):
    page.get_by_label("Match number").fill(str(typed))
    page.keyboard.press("Enter")


@pytest.mark.parametrize("screen", [PHONE, {"width": 320, "height": 568}, {"width": 844, "height": 390}])
@pytest.mark.parametrize("place", ["site", "report"])
def test_the_step_button_and_the_move_share_a_phones_screen(variants, visit, place, screen):
    number, deal = played_deal(variants.records[7])
    page = visit(variants.viewer(place), screen)
    page.select_option("#deal", index=number)
    for move, part in enumerate((".told", ".seat", ".spots", ".spot:last-child"), 1):
        page.locator(f".chosen {part}").last.evaluate("node => node.scrollIntoView({block: 'center'})")
        button = page.locator("#forth").bounding_box()
        page.mouse.click(button["x"] + 9, button["y"] + 9)  # Playwright's own click would scroll to the button.
        expect(page.locator(".chosen")).to_contain_text(f"Move {move} of")
        assert page.locator("#forth").evaluate(UNCOVERED) and page.locator(".chosen .told").evaluate(UNCOVERED)
        assert deal["notes"].get(str(move - 1), "") in page.inner_text(".chosen .told") and fits(page)


def test_a_note_stays_with_its_own_move(variants, visit):
    match, number, move, note = next(
        (record["match"], number, at, deal["notes"][str(at)])
        for record in variants.records
        for number, deal in enumerate(record["deals"])
        for at, ((_, one), (_, following)) in enumerate(pairwise(deal["moves"]))
        if one == "pass" and following.startswith("discard") and str(at) in deal["notes"]
    )
    page = visit(f"{variants.url}/matches/{match}#deal={number}&move={move + 1}")
    expect(page.locator(".chosen .told")).to_contain_text("takes the talon")
    lines = variants.arena("replay", "--match", match, "--deal", number).stdout.splitlines()
    at = next(at for at, line in enumerate(lines) if "takes the talon" in line)
    for own, following in (page.inner_text(".chosen .told").splitlines(), lines[at - 1 : at + 1]):
        assert re.search(rf"says dalje \(pass\) +“{re.escape(note)}” *$", own)
        assert "takes the talon" in following and "“" not in following


@pytest.mark.parametrize("place", ["site", "report"])
def test_a_table_names_the_columns_that_are_out_of_sight(variants, visit, place):
    page = visit(variants.tables(place), PHONE)
    for last in ("Faults", "Verdict"):
        header = page.get_by_role("columnheader", name=last, exact=True)
        more = page.locator("section", has=header).locator(".more")
        expect(more).to_have_text(re.compile(f"More columns: .*{last} →"))
        more.scroll_into_view_if_needed()
        expect(header).not_to_be_in_viewport(ratio=0.99)
        for _ in range(9):
            if last in more.inner_text():
                more.click()
                page.evaluate("new Promise(requestAnimationFrame)")  # A scroll is announced with the next frame.
        expect(header).to_be_in_viewport(ratio=0.9)
        more.click()
        expect(more).to_contain_text("More columns")
    assert fits(page)
    page.set_viewport_size(DESKTOP)
    expect(page.locator(".more:visible")).to_have_count(0)


@pytest.mark.parametrize("screen", [PHONE, DESKTOP])
def test_the_names_under_a_trick_are_whole(variants, visit, screen):
    number, deal = played_deal(variants.records[7])
    page = visit(f"{variants.url}/matches/7#deal={number}&move={len(deal['moves']) - 1}", screen)
    names = page.locator(".chosen .spot", has_text="Last trick").locator(".by")
    expect(names.first).to_have_text(re.compile(r"mika bid=5\.\d"))
    assert len(set(names.all_inner_texts())) == names.count() > 1 and fits(page)
    assert names.evaluate_all("names => names.every(name => name.scrollWidth <= name.clientWidth)")


@pytest.mark.parametrize("run, form", [("variants", "{name} {points}"), ("pairs", "(lead {points})")])
def test_the_link_to_a_worst_deal_leads_to_its_points(request, visit, run, form):
    served = request.getfixturevalue(run)
    name = served.site.json("/api/bots/0")["result"]["name"]
    page = visit(f"{served.url}/bots/0", PHONE)
    link = page.get_by_role("link", name="in deal 1").first
    points = link.inner_text().split()[0]
    link.click()
    shown = page.locator(".chosen .points")
    expect(shown).to_contain_text("Points in deal 1:")
    expect(shown).to_contain_text(form.format(name=name, points=points))
    expect(shown).to_be_in_viewport()


def test_the_site_finds_a_match_by_its_number_or_by_the_one_in_a_bots_log(variants, visit):
    page = visit(variants.url, PHONE)
    find(page, " 37 ")
    expect(page.locator("h1")).to_have_text("Match 37")
    expect(page.locator(".chosen h3")).to_contain_text("Match 37:")
    page.get_by_label("Match number").press("ArrowRight")
    assert page.input_value("#move") == "0"
    for wrong, answer in [("120", "no match 120."), ("<b>", "'<b>' is not a match's"), (2**52, "on the side")]:
        find(page, wrong)
        expect(page.locator(".summary:visible")).to_contain_text(answer)
    key = variants.records[101]["key"]
    find(page, key)
    expect(page).to_have_title("Match 101 · arena")
    page.goto(f"{variants.url}/matches/{key}#deal=1&move=2")
    expect(page).to_have_url(f"{variants.url}/matches/101#deal=1&move=2")
    assert variants.site.json(f"/api/matches/{key}")["match"] == 101 and not variants.site.errors


def test_the_report_finds_the_matches_that_it_holds(variants, visit):
    page = visit(variants.report)
    titles = page.locator("#block option").all_inner_texts()
    held = [int(re.match(r"Matches (\d+) to", title)[1]) for title in titles[1:]]
    for match, typed in ((held[-1] + 1, held[-1] + 1), (9, variants.records[9]["key"])):
        find(page, typed)
        expect(page.locator(".chosen h3")).to_contain_text(f"Match {match}:")
    absent = next(match for match in range(12, 120, 6) if match not in held)
    find(page, absent)
    expect(page.locator("#message")).to_contain_text(f"--match {absent}")


def test_back_and_forward_keep_the_screen_and_the_address_together(variants, visit):
    def expect_at(match, deal, move):
        expect(page).to_have_url(f"{variants.url}/matches/{match}#deal={deal}&move={move}")
        expect(page.locator(".chosen")).to_contain_text(re.compile(f"Match {match}:.*deal {deal}:.*Move {move} of"))
        expect(page.locator("h1")).to_have_text(f"Match {match}")
        assert page.input_value("#seating") == str(match) and page.input_value("#move") == str(move)

    page = visit(f"{variants.url}/matches/7#deal=0&move=1")
    expect_at(7, 0, 1)
    for move in (2, 1):  # The second time, the two addresses differ in the match alone.
        page.evaluate("location.hash = 'deal=1&move=2'")
        expect_at(7, 1, 2)
        page.select_option("#deal", index=0)
        page.fill("#move", str(move))
        page.select_option("#seating", "9")
        expect_at(9, 0, move)
        page.go_back()
        expect_at(7, 0, 1)
    page.go_forward()
    expect_at(9, 0, 1)
    page.get_by_role("link", name="Standings").click()
    page.go_back()
    expect_at(9, 0, 1)

    page.goto(f"{variants.url}/bots/0")
    page.select_option("[name=result]", "lost")
    page.get_by_role("button", name="Show").click()
    expect(page).to_have_url(re.compile("result=lost"))
    page.go_back()
    expect(page.locator("[name=result]")).to_have_value("")


@pytest.mark.parametrize("place", ["site", "report"])
def test_a_diffs_positions_lead_to_the_viewer(arena, visit, place):
    folder = shutil.copytree(FIXTURES / "4da4196" / "preferans-diff", arena.folder / "old")
    positions = arena.report("old")["positions"]
    if place == "site":
        page = visit(Site(arena, "view", "old").url)
    else:
        page = visit(arena.write("diff.html", open_run(folder).render("html")).as_uri())
    links = page.get_by_role("link", name="See match")
    expect(links).to_have_count(len(positions))
    for at in (0, -1):
        match, deal, move = (positions[at][key] for key in ("match", "deal", "move"))
        links.nth(at).click()
        expect(page.locator(".chosen")).to_contain_text(re.compile(f"Match {match}:.*deal {deal}:.*Move {move} of"))
        expect(page.locator(".chosen .told")).to_be_in_viewport()
        page.click("#forth")
        expect(page).to_have_url(re.compile(f"deal={deal}&move={move + 1}$"))
        page.go_back()
    assert "See match" not in open_run(folder).render("markdown")


def test_a_log_has_a_page_whether_it_is_empty_or_long(variants, visit):
    page = visit(f"{variants.url}/bots/0", PHONE)
    page.get_by_role("link", name="Log").click()
    expect(page.locator(".summary:visible")).to_contain_text("The log is empty")
    (variants.folder / "logs").mkdir(exist_ok=True)
    (variants.folder / "logs" / "mika.log").write_text("first\n" + "so on\n" * 40_000 + "<b>\x1b" + "x" * 200)
    page.reload()
    text = page.text_content("pre")
    assert "<b>\\x1bxx" in text and "first" not in text and fits(page)
    whole = page.get_by_role("link", name="plain text").get_attribute("href")
    assert variants.site.send(whole)[1].startswith("first")


def test_a_bots_forfeit_in_its_other_seat_is_not_a_rivals(arena, visit):
    arena.run("mika", moody("illegal", one_in=5), game="preferans", rules={"max_deals": 1}, matches=24)
    site = Site(arena, "view")
    found = site.json("/api/bots/moody/matches?fault=own")["matches"]
    assert all(each["forfeited"] or each["other_seat_forfeited"] for each in found)
    assert not any(each["opponent_forfeited"] for each in found)
    page = visit(f"{site.url}/bots/moody?fault=own")
    results = page.locator("#matches td:nth-child(2)").all_inner_texts()
    assert any(re.match(r"(won|drew|lost) \(its other seat forfeited\)", result) for result in results)
    assert "rival" not in "".join(results) and "a rival forfeited" in site.send("/bots/mika")[1]


def test_both_partners_are_marked_when_a_pair_forfeits(pairs, visit):
    record = next(record for record in pairs.records if len(record["faults"]) == 1)
    (fault,) = record["faults"]
    seat = fault["seat"]
    partner = (seat + 2) % 4
    page = visit(f"{pairs.url}/matches/{record['match']}#deal={fault['deal']}&move={fault['move']}")
    announcement = rf"moody \({seat}\) forfeits \(illegal.*\), and moody \({partner}\) with it\."
    expect(page.locator(".chosen .told")).to_contain_text(re.compile(announcement))
    assert page.inner_text(".chosen h3").count("forfeited") == 2
    marks = {at: "forfeited" in text for at, text in enumerate(page.locator(".chosen .seat").all_inner_texts())}
    assert marks == {at: at in (seat, partner) for at in range(4)}
    expect(page.locator(".chosen .seat").nth(partner)).not_to_contain_text("stand-in")
    told = pairs.arena("replay", "--match", record["match"]).stdout
    assert re.search(announcement, told)


@pytest.mark.parametrize(
    "pause, dates",
    [
        (86_400, ["3 Jan", "4 Jan", "5 Jan"]),
        (3600, ["12:00", "13:00", "14:00"]),
        (365 * 86_400, ["3 Jan", "2027", "2028", "2029"]),
    ],
)
def test_a_leagues_chart_gives_each_days_play_its_width(tmp_path, pause, dates):
    noon = 1_798_977_600
    marks = [(noon + pause * day + 30 * end, 20 * (day + end)) for day in range(3) for end in (0, 1)]
    folder = write_league(tmp_path / "ladder", []).parent
    with RunWriter(folder) as run:
        run.add(
            [played_block(run, block) for block in range(60)], settings=ladder.with_league(run.settings, marks=marks)
        )
    with RunReader(folder) as run:
        build_report(run, history := RunHistory(run))
    drawn = ElementTree.fromstring(versions_chart("Elo", history, marks, {"bot1": 1}).svg)
    line = max(drawn.iter(f"{SVG}g"), key=lambda group: len(group.findall(f"{SVG}use")))
    steps = np.diff([float(dot.get("x")) for dot in line])
    assert len(steps) > 20 and steps.min() > steps.max() / 3
    assert set(dates) <= {text.text for text in drawn.iter(f"{SVG}text")}


@pytest.mark.parametrize("place", ["site", "report"])
def test_every_chart_downloads_as_svg_without_the_network(variants, visit, place):
    page = visit(variants.tables(place))
    figures = page.locator("figure")
    expect(figures.first).to_be_visible()
    page.select_option(".finder", index=1)
    page.context.set_offline(True)
    saved = {}
    for figure in figures.all():
        with page.expect_download() as download:
            figure.get_by_role("button", name="Download SVG").click()
        saved[download.value.suggested_filename] = drawn = ElementTree.parse(download.value.path()).getroot()
        assert drawn.tag == f"{SVG}svg" and "mika bid=5.1" in "".join(drawn.itertext())
        markup = download.value.path().read_text()
        assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', markup)) <= {part.get("id") for part in drawn.iter()}
    assert len(saved) == figures.count() > 4
    lines = saved["mean-score-as-the-run-went-on.svg"].findall(".//*[@data-line]")
    assert sum("opacity: 0.2" in line.get("style") for line in lines) == 2


def test_axe_finds_no_fault_in_a_runs_site_or_its_report(variants, visit):
    seen = set()
    assert_site_is_accessible(page := visit(variants.url), variants.url, ["/", "/nowhere"], seen)
    assert {"/bots/*", "/matches/*", "/bots/*/log"} <= seen
    page = visit(variants.report)
    page.wait_for_selector("#tables .card")
    assert_accessible(page)
