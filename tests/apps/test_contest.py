"""A contest's server, with real entrants' processes, kills and a browser."""

import csv
import http.client
import io
import json
import re
import shutil
import sqlite3
from contextlib import ExitStack, closing

import pytest
from leagues import FIRST, LAST, shown, start_league, zipped
from playwright.sync_api import expect
from sites import Site, fits, free_port, tls_proxy
from support import ROOT, by_name, required_program, wait_until

from arena.league.registry import Registry

NAME = "<img src=x onerror=alert(1)>"
NOTE = "</script><b id=planted>"
SECRET = "the_secret_of_the_source"
TALKER = f"""import sys
from arena.sdk import serve
print({NOTE!r}, "\\x1b[2J", __file__, file=sys.stderr, flush=True)
serve(lambda ask: (ask.legal[0], {NOTE!r}))
"""
BRITTLE = f"""import os
from arena.sdk import serve
def choose(ask):
    if ask.match % 16 == 0 and os.path.basename(os.getcwd()) != "bot":
        raise ValueError({SECRET!r})
    return ask.legal[-1]
serve(choose)
"""
"""It fails now and then, but only once it is in the league's folder, and so passes its check."""
THINKER = FIRST.replace('ask["legal"][0]', '__import__("time").sleep(ask["time_ms"] * 0.0006) or ask["legal"][0]')
SHELL = """#!/bin/sh
while read -r line; do
  id=${line#*'"id":'}; id=${id%%[!0-9]*}; move=${line#*'"legal":["'}
  case $line in *'"legal":'*) echo "{\\"id\\":$id,\\"move\\":\\"${move%%\\"*}\\"}";; *) echo "{\\"id\\":$id}";; esac
done
"""


@pytest.fixture
def contest(arena, confinement):
    return start_league(arena, "--placement", 4)


def invite(arena, name):
    return arena("league", "invite", "ladder", name).stdout.removesuffix("\n")


def served(arena, *words, per_hour=0):
    return Site(arena, "league", "serve", "ladder", "--workers", 1, "--per-hour", per_hour, *words)


def stored_plays(arena):
    with closing(sqlite3.connect(arena.folder / "ladder" / "run.db")) as store:
        return set(store.execute("SELECT block, play FROM plays"))


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


def test_a_whole_contest_behind_tls_loses_nothing_when_its_server_is_killed_twice(arena, confinement, browser, cleanup):
    start_league(arena, "--placement", 2, "--time-ms", 150)
    required_program("node")
    script = (ROOT / "tests" / "bots" / "first.js").read_text()
    names = [NAME, "=1+1", *(f"Učenik {number}" for number in range(2, 18))]
    arena.write("class.txt", "\n".join(names))
    tokens = [
        row["token"]
        for row in csv.DictReader(io.StringIO(arena("league", "invite", "ladder", "--list", "class.txt").stdout))
    ]
    sources = [
        arena.write(f"subs/{number}/bot.{ending}", f"{text}{comment} {number}\n")
        for number, (ending, text, comment) in enumerate(
            [("py", FIRST, "#"), ("js", script, "//"), ("sh", SHELL, "#")] * 6
        )
    ]
    sources[0].write_text(TALKER)
    for slow in (3, 12, 15):
        sources[slow].write_text(f"{THINKER}# {slow}")
    sources[2] = arena.write("subs/2/bot.yaml", "run: bot.sh").parent
    broken = {
        5: (arena.write("subs/a.zip", b"PK no zip"), "a.zip is refused"),
        6: (arena.write("subs/b.py", "def ("), "SyntaxError"),
        7: (arena.write("subs/c.js", "process.exit(3)"), "status 3"),
        8: (arena.write("subs/d.zip", zipped({"bot.yaml": "build: sh -c 'echo no luck; exit 1'\nrun: x"})), "no luck"),
        9: (arena.write("subs/e.py", FIRST.replace('["legal"][0]', '["type"]')), "not a legal move"),
        10: (arena.write("subs/f.zip", zipped({"../bot.py": FIRST})), "outside its folder"),
    }
    address = f"https://127.0.0.1:{(port := free_port())}"
    site = served(arena, "--origin", address, per_hour=600)
    cleanup.enter_context(tls_proxy(arena, port, site.url))
    registry = Registry(arena.folder / "ladder")
    clients = [
        arena.start("submit", broken.get(at, [source])[0], "--league", address, "--token", token)
        for at, (source, token) in enumerate(zip(sources[1:], tokens[1:], strict=True), 1)
    ]
    page = site.open(browser, "/submit", address=address, ignore_https_errors=True)
    page.fill("[name=token]", tokens[0])
    page.set_input_files("[name=bot]", sources[0])
    page.get_by_role("button", name="Submit").click()
    page.wait_for_url("**/submissions/*", timeout=100_000)
    for placed in (2, 6):
        wait_until(lambda: len(registry.in_states("placed")) >= placed and registry.in_states("placing"), 200, 0.1)  # noqa: B023
        accepted = {ticket.id for ticket in registry.tickets()}
        played = stored_plays(arena)
        site.kill()
        assert "Traceback" not in site.errors
        site = site.again()
        assert accepted <= {ticket.id for ticket in registry.tickets()} and played <= stored_plays(arena)
    for at, client in enumerate(clients, 1):
        out, err = client.communicate(timeout=400)
        assert (
            (client.returncode, broken[at][1] in err) == (1, True)
            if at in broken
            else f"{names[at]}@1 is number" in out
        ), err
        assert str(arena.folder) not in out + err and "arena-scratch" not in err
    expect(page.locator("#receipt .summary")).to_contain_text(f"{NAME}@1 is number", timeout=100_000)
    entered = {f"{name}@1" for at, name in enumerate(names) if at not in broken}
    assert set(by_name(site.json("/api/standings"))) == entered | {"greedy", "random"}
    assert played <= stored_plays(arena) and not list((arena.folder / "ladder" / "uploads").glob("*/*"))
    matches = shown(arena)["matches"]
    wait_until(lambda: site.json("/api/standings")["matches"] > matches or matches > 2 * len(entered), 100, 0.5)

    page.get_by_role("link", name="Its matches").click()
    expect(page.locator("figcaption")).to_have_text("Elo by date, in UTC")
    log = page.get_by_role("link", name="Log").get_attribute("href")
    page.get_by_role("link", name="in deal").first.click()
    page.fill("#move", "2")
    expect(page.locator("#tables")).to_contain_text(NOTE)
    stranger = site.open(browser, page.get_attribute("#position", "href"), width=360)
    expect(stranger.locator("#tables")).to_contain_text("Move 2 of")
    assert NOTE not in stranger.text_content("#tables")
    for visitor, path in ((page, log), (page, "/submit"), (page, "/"), (stranger, "/"), (stranger, "/submit")):
        visitor.goto((address if visitor is page else site.url) + path)
        assert not visitor.locator("img, #planted").count() and fits(visitor)
        assert path != log or f"{NOTE} \\x1b[2J ./bot.py" in visitor.inner_text("body")
    assert not stranger.problems and not [each for each in page.problems if not re.search("net::ERR|502", str(each))]
    assert page.context.cookies()[0]["secure"] and f"--league {address} " in site.send("/start")[1]
    assert "'=1+1@1" in site.send("/standings.csv")[1]
    site.process.terminate()
    assert site.process.wait() == 0 and "Traceback" not in site.errors
    cleanup.close()
    arena("verify", "ladder")
    wait_until(lambda: not arena.leftovers())


def test_what_is_an_entrants_own_is_shown_to_nobody_else(contest):
    arena = contest
    ana = invite(contest, "ana")
    ivo = invite(contest, "ivo")
    site = served(arena)
    receipts = [site.upload(ana, TALKER), site.upload(ivo, BRITTLE), site.upload(ivo, f"{SECRET} = 1 / 0")]
    ended = [site.ended(token, receipt) for token, receipt in zip((ana, ivo, ivo), receipts, strict=True)]
    assert [each["state"] for each in ended] == ["placed", "placed", "refused"] and SECRET in ended[2]["message"]
    assert site.ended(ivo, site.upload(ivo, TALKER))["state"] == "duplicate"
    while not by_name(shown(arena))["ivo@1"]["faults"]:
        arena("league", "run", "ladder", "--matches", 60)
    arena("league", "final", "ladder", "--matches", 24)
    fault = site.json("/api/bots/ivo@1/faults", ivo)[0]
    assert 'File "./bot.py", line 5' in fault["stderr"] and SECRET in site.send("/api/bots/ivo@1/log", ivo)[1]
    for log in (f"/api/submissions/{ended[2]['id']}/log", f"/submissions/{ended[2]['id']}/log"):
        assert SECRET in site.send(log, ivo)[1] and site.send(log, ana)[0] == 404

    noted = site.json("/api/bots/ana@1/matches")["matches"][0]["match"]
    assert NOTE in json.dumps(site.json(f"/api/matches/{noted}", ana))
    paths = ["/", "/charts", "/standings.csv", "/api/standings", "/bots/ivo@1", "/bots/ana@1", "/api/bots/ivo@1"]
    paths = [base + path for base in ("", "/final") for path in paths] + [
        "/final/api/matches/0",
        "/submit",
        "/api/league",
    ]
    for match in (fault["match"], noted):
        paths += [f"/matches/{match}", *(f"/api/matches/{match}{end}" for end in ("", "/seatings", "/deals/0"))]
    public = [site.send(path) for path in paths]
    assert {status for status, _ in public} == {200}
    final = next((arena.folder / "ladder" / "finals").iterdir())
    texts = [text for _, text in public]
    texts += [
        arena("report", run, "--format", form).stdout for run in ("ladder", final) for form in ("html", "markdown")
    ]
    seeds = []
    for run in (arena.folder / "ladder", final):
        with closing(sqlite3.connect(run / "run.db")) as store:
            seeds += store.execute("SELECT seed FROM run").fetchone()
    for private in (SECRET, "planted", "Traceback", "arena retry", str(arena.folder), *seeds):
        assert not [text for text in texts if private in text], private
    assert (
        len(set(seeds)) == 2
        and SECRET not in site.send("/bots/ivo@1", ana)[1]
        and SECRET in site.send("/bots/ivo@1", ivo)[1]
    )

    for path in (
        "/bots/ivo@1/log",
        "/api/bots/ivo@1/log",
        "/api/bots/ivo@1/faults",
        "/api/bots/ivo@1/review",
        "/final/api/bots/ivo@1/log",
    ):
        assert [site.send(path, token)[0] for token in (None, "wrong", ana, ivo)] == [401, 401, 403, 200]
    assert site.send("/api/bots/ivo@1/review", ana, b"")[0] == 403
    assert site.send(f"/api/submissions/{ended[2]['id']}", ana)[0] == 404
    site.json("/final/api/bots/ana@1/review", ana, b"", status=202)
    review = wait_until(lambda: site.json("/final/api/bots/ana@1/review", ana)["review"], 100, 0.3)
    assert review["positions"] and str(arena.folder) not in json.dumps(review)

    arena("league", "handout", "ladder", "--out", "back")
    for name, own, others in (("ana", "planted", SECRET), ("ivo", SECRET, "planted")):
        held = "".join(path.read_text() for path in (arena.folder / "back" / name).rglob("*.*"))
        assert own in held and others not in held and str(arena.folder) not in held
    assert SECRET in (arena.folder / "back" / "ivo" / "faults.txt").read_text()
    arena("verify", "back/ivo/matches.jsonl")
    assert ana.encode() not in (arena.folder / "ladder" / "contest.db").read_bytes()


def test_the_organisers_terms_hold_and_refuse_at_once(contest):
    arena = contest
    token = invite(contest, "ana")
    site = served(arena)
    assert "another arena" in arena("league", "serve", "ladder", "--port", 0, status=1).stderr

    def sent(*words, status, token=token):
        return arena("submit", *words, "--league", site.url, "--token", token, status=status).stderr

    with closing(http.client.HTTPConnection(site.url.removeprefix("http://"))) as connection:
        promise = {"Authorization": f"Bearer {token}", "Content-Length": str(1 << 40)}
        connection.request("POST", "/api/submissions?file=a.zip", headers=promise)
        assert connection.getresponse().status == 413
    assert site.send("/api/submissions?file=a.py", token, iter([b"#" * 600_000] * 2))[0] == 413
    assert "empty" in site.upload(token, "", status=400)["error"] and site.upload(None, FIRST, status=401)
    assert site.send("/api/submissions?file=a.py", token, b"x", Origin="http://elsewhere.example")[0] == 403
    assert "limit of 1 MB" in sent(arena.write("big.py", "#" * (1 << 21)), status=2)
    assert "under no other name" in sent("first.py", "--name", "ivo", status=2)
    assert "unknown or revoked" in sent("first.py", token="0" * 40, status=2)

    arena("league", "set", "ladder", "--per-day", 4, "--versions", 2)
    receipts = [site.upload(token, f"{FIRST}# {number}", "..%2F..%2Fmy%20bot.py") for number in (1, 2, 3, 3)]
    assert [receipt["id"] for receipt in receipts] == [1, 2, 3, 3]
    assert "in the queue" in site.upload(token, LAST, status=429)["error"]
    assert site.ended(token, receipts[-1])["entry"] == "ana@3"
    assert [bot["name"] for bot in shown(arena)["bots"] if bot["retired"]] == ["ana@1"]
    assert site.json("/api/me/choice", token, b'{"entry": "ana@1"}', "PUT")["finalist"] == "ana@1"
    assert "The choices are" in site.json("/api/me/choice", token, b'{"entry": "greedy"}', "PUT", 400)["error"]
    arena.environment["ARENA_TOKEN"] = token
    arena.write("old.py", f"{FIRST}# 1")
    report = json.loads(arena("submit", "old.py", "--league", site.url + "/", "--format", "json").stdout)
    assert report["submitted"] == "ana@1" and [bot["name"] for bot in report["bots"] if bot["retired"]] == ["ana@2"]
    assert "limit of 4 submissions a day" in sent("first.py", status=1)
    arena("league", "set", "ladder", "--per-day", 9, "--deadline", "2020-01-31")
    assert "it was 2020-01-31 23:59:59" in site.upload(token, LAST, status=403)["error"]
    assert "Deadline: none" in arena("league", "set", "ladder", "--deadline", "none").stdout
    arena("league", "retire", "ladder", "ana@2")
    assert "organiser has retired" in site.ended(token, site.upload(token, f"{FIRST}# 2"))["message"]
    site.json("/api/me/choice", token, b'{"entry": "ana@2"}', "PUT", 400)
    arena("league", "revoke", "ladder", "ANA")
    site.upload(token, LAST, status=401)
    assert site.json("/api/me", invite(arena, "Ana"))["versions"] == ["ana@1", "ana@3"]
    wait_until(lambda: site.send("/static/site.js")[0] == 429, pause=0)
    assert not list((arena.folder / "ladder" / "uploads").glob("*/*")) and "Traceback" not in site.errors


def test_a_slow_build_holds_up_nobody_and_a_backup_takes_over_the_queue(contest):
    arena = contest
    ana = invite(contest, "ana")
    ivo = invite(contest, "ivo")
    site = served(arena)
    slow = [
        site.upload(ana, zipped({"bot.yaml": f"build: sleep {90 + at}\nrun: bot.py", "bot.py": FIRST}), "a.zip")
        for at in range(3)
    ]
    assert site.ended(ivo, site.upload(ivo, LAST))["state"] == "placed"
    assert [each["state"] for each in site.json("/api/submissions", ana)] == ["queued", "queued", "building"]
    assert "still holds 3 submissions" in arena("league", "final", "ladder", status=1).stderr
    arena("league", "backup", "ladder", "copy")
    assert "within the league" in arena("league", "backup", "ladder", "ladder/logs/copy", status=2).stderr
    assert "is there already" in arena("league", "backup", "ladder", "copy", status=2).stderr
    site.process.terminate()
    assert site.process.wait(20) == 0
    before = stored_plays(arena)
    shutil.rmtree(arena.folder / "ladder")
    (arena.folder / "copy").rename(arena.folder / "ladder")
    site = site.again()
    wait_until(lambda: site.json(f"/api/submissions/{slow[0]['id']}", ana)["state"] == "building")
    assert len(list((arena.folder / "ladder" / "uploads").glob("*/a.zip"))) == 3
    arena("league", "run", "ladder", "--matches", 20)
    assert not by_name(shown(arena))["ivo@1"]["suspended"] and before < stored_plays(arena)


def test_a_server_needs_the_sandbox_and_a_client_needs_a_server(league):
    assert "--no-sandbox" in league("league", "serve", "ladder", status=2).stderr
    site = Site(league, "view", "ladder")
    assert "ARENA_TOKEN" in league("submit", "first.py", "--league", site.url, status=2).stderr
    assert (
        "not a league's server" in league("submit", "first.py", "--league", site.url, "--token", "a", status=2).stderr
    )


def test_the_form_asks_before_it_sends_a_token_in_clear(contest, browser):
    token = invite(contest, "ana")
    site = served(contest)
    assert not site.open(browser, "/submit").get_by_label("Send it anyway").is_visible()
    page = browser.new_page()
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.goto(f"{site.url}/submit")
    page.get_by_label("Your token", exact=True).fill(token)
    page.get_by_role("button", name="Only sign in").click()
    expect(page.locator("#upload output")).to_contain_text("https://")
    assert not page.context.cookies()
    page.get_by_label("Send it anyway").check()
    page.get_by_role("button", name="Only sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
