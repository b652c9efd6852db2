"""`arena view`, through its routes and in headless Chromium."""

import json
import math
import re
import shutil
from itertools import product

import pytest
from playwright.sync_api import expect
from sites import Site, fits
from support import FIXTURES, moody, wait_until

from arena.analysis.match_index import MatchIndex, MatchQuery
from arena.tournament.store.reader import RunReader

NAME = "<img src=x onerror=alert(1)>/{a}"


def test_the_pages_lead_from_the_standings_to_any_position(arena, browser):
    arena.run(
        {"use": "first.py", "name": NAME}, "greedy", moody("illegal", one_in=30), matches=240, rules={"max_deals": 3}
    )
    records = arena.records()
    site = Site(arena, "view")
    page = site.open(browser)
    expect(page.locator("figure > svg")).to_have_count(6)
    page.get_by_role("link", name=NAME).first.click()
    assert page.locator("#matches tbody tr").count() == 50 and "160 found" in page.inner_text("#matches")
    page.select_option("[name=opponent]", label="greedy")
    page.select_option("[name=result]", "lost")
    page.get_by_role("button", name="Show").click()
    lost = [
        each
        for each in records
        if {*each["seats"]} == {NAME, "greedy"} and each["ranks"][each["seats"].index(NAME)] > 1
    ]
    expect(page.locator("#matches")).to_contain_text(f"{len(lost)} found; page 1 of 2")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#matches tbody tr")).to_have_count(len(lost) - 50)
    page.go_back()
    page.get_by_role("link", name="in deal").first.click()
    expect(page.locator(".felt")).to_have_count(2)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"/matches/\d+#deal=\d&move=3$"))
    match, deal = map(int, re.search(r"matches/(\d+)#deal=(\d)", page.url).groups())

    phone = site.open(browser, page.url.removeprefix(site.url), width=360)
    expect(phone.locator(".felt:visible")).to_contain_text([re.compile(f"Match {match}:.*Move 3 of 36")])
    held = phone.eval_on_selector_all(".chosen .seat .card", "cards => cards.map(card => card.dataset.card)")
    dealt = records[match]["deals"][deal]
    assert {*held} == {*dealt["deck"][:6]} - {move.partition(":")[0] for _, move in dealt["moves"][:3]}
    for path in ("/bots/0", "/bots/2", "/", "/bots/0/review", "/nowhere"):
        assert fits(phone)
        phone.goto(site.url + path)

    page.goto(site.url + "/bots/moody")
    page.get_by_role("link", name="See the position").first.click()
    expect(page.locator(".chosen .told")).to_contain_text("moody forfeits (illegal)")
    page.goto(site.url + "/bots/0")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Review it").click()
    position = page.get_by_role("link", name=re.compile("Match .*, move")).first
    match, move = re.fullmatch(r"Match (\d+), deal \d, move (\d+)", position.inner_text(timeout=100_000)).groups()
    position.click()
    expect(page.locator(".chosen")).to_contain_text(re.compile(f"Match {match}:.*Move {move} of"))
    assert not page.problems and not phone.problems and not page.locator("img").count() and not site.errors


@pytest.mark.parametrize("game, bots", [("skopa", ["greedy", "random"]), ("preferans", ["mika", "random"])])
def test_the_index_agrees_with_the_records(arena, game, bots):
    rules = {"max_deals": 3} | ({"players": 3} if game == "skopa" else {})
    folder = arena.run(*bots, "first.py", moody("illegal", one_in=9), game=game, rules=rules, matches=96)["folder"]
    records = arena.records()
    points = [json.loads(line) for line in arena("export", "--level", "deal").stdout.splitlines()]
    with RunReader(arena.folder / folder) as run:
        index = MatchIndex(run, whole_only=False)
        names = run.settings.names

    def lead(own, seat):
        return own[seat] if game == "preferans" else own[seat] - (sum(own) - own[seat]) / 2

    for bot, opponent, result, fault in product(
        (0, 3), (None, 1), (None, "won", "drew", "lost"), (None, "own", "any", "none")
    ):
        expected = []
        for record in (record for record in records if names[bot] in record["seats"]):
            seat = record["seats"].index(names[bot])
            faulty = [each["seat"] for each in record["faults"]]
            own = "lost" if record["ranks"][seat] > 1 else "won" if record["ranks"].count(1) == 1 else "drew"
            wanted = {None: True, "own": seat in faulty, "any": faulty, "none": not faulty}[fault]
            if wanted and result in (None, own) and (opponent is None or names[opponent] in record["seats"]):
                own_deals = min((each["deal"] for each in record["faults"] if each["seat"] == seat), default=99)
                rows = [row for row in points if row["match"] == record["match"]][:own_deals]
                worst, deal = min(((lead(row["points"], seat), row["deal"]) for row in rows), default=(math.inf, None))
                expected.append((worst, record["match"], deal))
        pages = [
            index.find(bot, MatchQuery(opponent, result, fault), first, 7) for first in range(0, len(expected) + 1, 7)
        ]
        assert [(each.worst_points, each.match, each.worst_deal) for _, found in pages for each in found] == [
            (None if deal is None else worst, match, deal) for worst, match, deal in sorted(expected)
        ]
        assert pages[0][0] == len(expected)


def test_a_deal_that_a_stand_in_played_is_no_worst_deal_in_an_older_store_either(arena):
    folder = shutil.copytree(FIXTURES / "4da4196" / "preferans-faults", arena.folder / "old")
    with RunReader(folder) as run:
        _, found = MatchIndex(run, whole_only=False).find(2, MatchQuery(), 0, 99)
    assert {(each.forfeited, each.worst_deal) for each in found} == {(True, None), (False, 0)}


def test_the_links_on_the_page_of_a_diff_give_the_diff(arena):
    shutil.copytree(FIXTURES / "4da4196" / "preferans-diff", arena.folder / "old")
    site = Site(arena, "view", "old")
    diff = arena.report("old")
    assert site.json("/api/standings")["kinds"] == diff["kinds"]
    assert site.send("/standings.csv")[1] == arena("report", "old", "--format", "csv").stdout
    assert "differ in" in site.send("/bots/0")[1] and "Elo" not in site.send("/bots/0")[1]


def test_a_run_is_followed_while_it_plays(arena):
    playing = arena.start("run", arena.config("greedy", "random", matches=10**7), "--out", "live")
    wait_until((arena.folder / "live" / "run.db").exists)
    site = Site(arena, "view", "live")
    first = wait_until(lambda: site.json("/api/bots/0/matches?sort=newest")["total"])
    later = wait_until(lambda: (found := site.json("/api/bots/0/matches?sort=newest"))["total"] > first and found)
    assert site.json(f"/api/matches/{later['matches'][0]['match']}")["deals"] and playing.poll() is None
    assert "Unfinished" in site.send("/")[1]


@pytest.mark.parametrize(
    "stored",
    [
        "store-2/diff",
        "store-2/tuning",
        "store-2/tuning-interrupted",
        "acd3ce9/preferans-comparison",
        "acd3ce9/skopa-league",
    ],
)
def test_every_kind_of_stored_run_has_its_pages(arena, stored):
    shutil.copytree(FIXTURES / stored, arena.folder / "old")
    site = Site(arena, "view", "old")
    assert 'href="/bots/1"' in site.send("/")[1]
    found = site.json("/api/bots/1/matches")["matches"]
    paths = ["/charts", "/bots/1", "/api/bots/1", "/standings.csv", "/api/bots/1/log", "/api/bots/1/faults"]
    for each in found[:1]:
        paths += [f"/matches/{each['match']}", f"/api/matches/{each['match']}/deals/0"]
    assert [site.send(path)[0] for path in paths] == [200] * len(paths) and bool(found) != stored.endswith(
        "interrupted"
    )
    wrong = {"/bots/9": 404, "/matches/99999999": 404, "/bots/0?sort=x": 400, "/bots/0?page=0": 400, "/final/": 404}
    assert {path: site.send(path)[0] for path in wrong} == wrong
    assert site.send("/", Host="elsewhere.example")[0] == 403
    site.process.terminate()
    assert site.process.wait() == 0 and not site.errors
