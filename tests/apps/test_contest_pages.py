"""A contest's pages in a browser, as a new entrant and the organiser use them."""

import csv
import io
import posixpath
import re
import subprocess
import sys
import zipfile
from urllib.request import urlopen

import pytest
from accessibility import assert_accessible, assert_site_is_accessible
from leagues import FIRST, LAST, shown, start_league, zipped
from playwright.sync_api import expect
from sites import Site, fits
from support import by_name, wait_until

from arena.apps.site.manual import PREFIX, manual_files, manual_page
from arena.league.contest.intake import CHECKS_PER_HOUR
from arena.league.contest.invitations import invite, organiser_token
from arena.league.registry import Registry, Ticket
from arena.league.submission import Submission, submit
from arena.tournament.store.locks import take_lock
from arena.tournament.watcher import Watcher


def contest_of(arena, *names, options=("--placement", 2)):
    """Return the folder of a new league, and the tokens of these entrants."""
    start_league(arena, *options)
    folder = arena.folder / "ladder"
    return folder, *(each.token for each in invite(folder, {name: name for name in names}, again=False))


def served(arena):
    return Site(arena, "league", "serve", "ladder", "--workers", 1, "--per-hour", 0)


def sign_in(page, token):
    page.get_by_label("Your token", exact=True).fill(token)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def upload(page, path, button):
    page.set_input_files("[name=bot]", path)
    page.get_by_role("button", name=button).click()


def test_an_entrant_needs_nothing_but_the_address_and_a_token(arena, confinement, browser):
    options = "--placement", 2, "--per-day", 1, "--deadline", "2999-01-31 12:00 UTC", "--allow", "scipy"
    folder, token = contest_of(arena, "Ana Horvat", options=options)
    site = served(arena)
    page = site.open(browser, width=360, timezone_id="Asia/Tokyo", locale="en-GB")
    expect(page.locator(".welcome")).to_contain_text("Entries close on 31 Jan 2999, 21:00:00 GMT+9")
    assert "UTC" not in page.inner_text("main")
    for link, words in (("Rules", "max_deals\t1\t100"), ("Protocol", "hello"), ("How to enter", "require scipy")):
        page.get_by_role("navigation").get_by_role("link", name=link).click()
        assert words in page.inner_text("main") and fits(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Python", exact=True).click()
    zipfile.ZipFile(download.value.path()).extractall(arena.folder)

    # At home, the downloaded arena runs the page's own command.
    wheel, check = (
        re.search(pattern, page.inner_text("main"))[1] for pattern in ("pip install (.*)", "arena (check .*)")
    )
    arena.write(posixpath.basename(wheel), urlopen(wheel).read())
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--target", "home"]
    subprocess.run([*pip, posixpath.basename(wheel)], cwd=arena.folder, check=True)
    arena.environment["PYTHONPATH"] = str(arena.folder / "home")
    assert "not compiled" in arena("--version").stdout and "my_bot passes" in arena(*check.split()).stdout
    del arena.environment["PYTHONPATH"]

    bot = arena.folder / "my_bot" / "bot.py"
    starter = bot.read_text()
    bot.write_text(starter.replace("max(legal", "mx(legal"))
    page.get_by_role("link", name="the form").first.click()
    page.get_by_label("Your token", exact=True).fill(token)
    upload(page, bot, "Only check it")
    expect(page.locator("#receipt")).to_contain_text(re.compile("fails the check.*NameError", re.S))
    bot.write_text(starter.replace("max(legal", "min(legal"))
    assert "passes" in arena("submit", "my_bot", "--only-check", "--league", site.url, "--token", token).stderr
    assert len(shown(arena)["bots"]) == 2 and site.json("/api/submissions", token) == []
    page.get_by_role("link", name="Submit as Ana Horvat").click()
    upload(page, bot, "Submit as Ana Horvat")
    expect(page.locator("#receipt")).to_contain_text("Ana Horvat@1 is number")
    page.go_back()
    page.reload()
    expect(page.locator("main")).to_contain_text(re.compile(r"limit of 1 submission a day. The next is at .* GMT\+9"))
    assert "UTC" not in page.inner_text("main") and fits(page)

    registry = Registry(folder)
    for _ in range(CHECKS_PER_HOUR - 2):
        registry.put(registry.tickets(checks=True)[-1]._replace(id=None))
    upload(page, bot, "Only check it")
    expect(page.locator("#upload output")).to_have_text(re.compile(r"checks an hour. The next is at .* GMT\+9"))
    assert not page.problems and not list((folder / "uploads").glob("*/*"))


def test_the_manuals_links_lead_to_its_own_headings():
    pages = {name: str(manual_page(name).body) for name in manual_files() if name.endswith(".md")}
    links = [(name, link) for name, body in pages.items() for link in re.findall('href="(?!https)(.*?)"', body)]
    assert len(links) > 500
    for name, link in links:
        target, _, heading = link.removeprefix(PREFIX).partition("#")
        assert (target or name) in pages and (not heading or f'id="{heading}"' in pages[target or name]), (name, link)


def test_a_slow_bot_has_a_provisional_place_and_holds_up_nobody(arena, confinement, browser, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    folder, slow, quick = contest_of(arena, "slow", "quick", options=("--placement", 12))
    thinker = arena.write(
        "slow.py", "import time\n" + FIRST.replace('ask["legal"][0]', 'time.sleep(0.03) or ask["legal"][0]')
    )
    entered = submit(Submission(str(thinker), "slow", patience=0), folder, Watcher())
    Registry(folder).put(Ticket(None, "slow", "slow.py", 0, "placed", entry=entered.name))
    site = served(arena)
    waiting = site.json("/api/submissions/1", slow)
    assert waiting["provisional"] and waiting["done"] and waiting["seconds_left"] > 0
    assert re.search(r"provisional.*should take .* more", site.send("/bots/slow@1")[1])
    receipt = site.upload(quick, LAST)
    page = site.open(browser, "/submissions/1")
    sign_in(page, slow)
    assert "after 12 matches" in site.ended(quick, receipt)["place"]
    expect(page.locator("#receipt")).to_contain_text("after 12 matches", timeout=100_000)
    wait_until(lambda: not by_name(shown(arena))["slow@1"]["placing"])
    expect(page.locator("#receipt")).not_to_contain_text("provisional")
    assert not [record for record in arena.records("ladder") if {"slow@1", "quick@1"} == set(record["seats"])]
    assert not by_name(shown(arena))["slow@1"]["faults"] and "Warning" not in site.errors


@pytest.fixture
def finished(arena, confinement):
    """A served contest in which ana has chosen her first version and then sent a second, and eva has sent nothing."""
    folder, ana, ivo, _ = contest_of(arena, "ana", "ivo", "eva", options=("--placement", 2, "--versions", 1))
    site = served(arena)
    for token, receipt in [(ana, site.upload(ana, LAST)), (ivo, site.upload(ivo, FIRST))]:
        site.ended(token, receipt)
    site.json("/api/me/choice", ana, b'{"entry": "ana@1"}', "PUT")
    return site, ana, ivo, organiser_token(folder), site.ended(ana, site.upload(ana, f"{LAST}# 2"))


def test_the_pages_tell_the_truth_about_the_final_and_about_who_is_signed_in(arena, finished, browser):
    site, ana, ivo, organiser, second = finished
    page = site.open(browser, f"/submissions/{second['id']}")
    sign_in(page, ana)
    expect(page.locator(".notice")).to_contain_text("ana@2 will not play the final, because ana@1 is the chosen")
    page.goto(f"{site.url}/bots/ana@1")
    expect(page.locator(".notice")).to_contain_text("ana@1 will play the final")
    page.goto(f"{site.url}/nowhere")
    page.get_by_role("link", name="Submit as ana").click()
    other = page.context.new_page()
    other.goto(f"{site.url}/organiser")
    sign_in(other, ivo)
    upload(page, arena.folder / "first.py", "Submit as ana")
    expect(page.locator("#upload output")).to_contain_text("signed in as somebody else")
    assert len(site.json("/api/submissions", ivo)) == 1

    desk = site.open(browser, "/organiser", timezone_id="Asia/Tokyo")
    assert [site.send("/api/organiser/entrants", token)[0] for token in (None, ana, organiser)] == [401, 403, 200]
    assert [site.send("/api/organiser/revocations", token, b'{"name": "ivo"}')[0] for token in (None, ana)] == [
        401,
        403,
    ]
    assert site.upload(organiser, FIRST, status=403)
    sign_in(desk, organiser)
    expect(desk.get_by_role("row", name="ana")).to_contain_text(re.compile("placed: ana@2.*ana@1", re.S))
    desk.get_by_label("Names, one on each line").fill("<b>Đuro</b>\n")
    desk.get_by_role("button", name="Invite them").click()
    expect(desk.get_by_role("row", name="<b>Đuro</b>")).to_be_visible()
    late = desk.inner_text("#tokens pre").split()[-1]
    broken = site.ended(late, site.upload(late, "def ("))
    expect(desk.get_by_role("row", name="<b>Đuro</b>")).to_contain_text("refused: ✗ Starts")
    assert "SyntaxError" in site.send(f"/submissions/{broken['id']}", organiser)[1]
    for deadline, status in (("2020-01-01T09:00", 403), ("2999-01-01T09:00", 400), ("2020-01-01T09:00", 403)):
        desk.get_by_label("New deadline").fill(deadline)
        desk.get_by_role("button", name="Set it").click()
        expect(desk.locator("#deadline")).to_contain_text(deadline[:4])
        assert site.upload(ivo, "", status=status)
    assert site.json("/api/league")["deadline"] == "2020-01-01T00:00:00Z"
    stranger = site.open(browser, "/submit")
    assert "deadline has passed" in stranger.inner_text("main") and not stranger.locator("[name=bot]").count()

    arena("league", "final", "ladder", "--matches", 60)
    site.json("/api/me/choice", ana, b'{"entry": "ana@2"}', "PUT")
    with take_lock(next(arena.folder.glob("ladder/finals/*"))):
        assert "ana@1 is playing it for you" in site.send("/submit", ana)[1]
    assert re.search(r"ana@1 played .*the final", site.send("/submit", ana)[1])
    stranger.goto(site.url)
    first = [each["bot"][:-2] for each in site.json("/final/api/standings")["places"] if each["place"] == 1]
    expect(stranger.locator("main > p:visible").first).to_contain_text(
        " and ".join(first) + (" has won", " share")[len(first) - 1]
    )
    for path in ("/", "/final/"):
        stranger.goto(site.url + path)
        assert stranger.locator("table").first.locator("td.naming").all_inner_texts()[2:] == ["eva", "<b>Đuro</b>"]
    rows = list(csv.DictReader(io.StringIO(site.send("/final/standings.csv")[1])))
    remarks = {"ana": "", "ivo": "", "eva": "eva sent no bot", "<b>Đuro</b>": "<b>Đuro</b> had no bot accepted"}
    assert {row["entrant"]: row["remark"] for row in rows} == remarks
    graded = {
        row["entrant"]: row for row in csv.DictReader(io.StringIO(site.send("/organiser/entrants.csv", organiser)[1]))
    }
    assert {name: row["final_place"] for name, row in graded.items()} == {row["entrant"]: row["place"] for row in rows}
    assert graded["ana"]["finalist"] == "ana@1" and not stranger.problems and not desk.problems


def test_a_page_that_follows_an_upload_says_when_it_cannot(arena, confinement, browser):
    folder, token = contest_of(arena, "ana")
    site = served(arena)
    sleeper = zipped({"bot.yaml": "build: sleep 90\nrun: bot.py"})
    page = site.open(browser, f"/submissions/{site.upload(token, sleeper, 'a.zip')['id']}")
    sign_in(page, token)
    site.kill()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    expect(page.locator(".stages")).to_be_hidden()
    site = site.again()
    expect(page.locator(".stages")).to_be_visible()
    desk = site.open(browser, "/organiser")
    sign_in(desk, organiser_token(folder))
    expect(desk.locator("#server")).to_contain_text("Submission 1 of ana")
    desk.on("dialog", lambda question: question.accept())
    desk.get_by_role("button", name="Revoke: ana").click()
    expect(page.get_by_role("alert")).to_contain_text("your token has been revoked")
    arena("league", "revoke", "ladder", "--organiser")
    assert site.send("/organiser", arena("league", "invite", "ladder", "--organiser").stdout.strip())[0] == 200
    expect(desk.get_by_role("alert")).to_contain_text("revoked")


def test_axe_finds_no_fault_in_a_contests_pages(finished, browser):
    site, ana, _, organiser, second = finished
    page = site.open(browser, "/submit")
    assert_accessible(page)
    sign_in(page, ana)
    seen = set()
    assert_site_is_accessible(page, site.url, ["/", f"/submissions/{second['id']}"], seen)
    assert {"/start", "/rules", "/manual/*", "/submit", "/bots/*"} <= seen
    sign_in(desk := site.open(browser, "/organiser"), organiser)
    assert_accessible(desk)
