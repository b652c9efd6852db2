"""What an organiser does without a server: a batch of submissions, the final and the handout."""

import csv
import errno
import io
import json
import shutil
import time
from contextlib import closing
from itertools import pairwise

from leagues import FIRST, LAST, shown, zipped
from stores import write_league
from support import FIXTURES, ROOT, wait_until, workers_of

from arena.league import ladder
from arena.league.contest.intake import Intake
from arena.league.contest.keeper import Keeper
from arena.league.registry import PENDING, Registry, Ticket
from arena.league.submission import Submission, submit
from arena.referee.launch.packages import BoundedCopy
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher


def test_entrants_take_turns_in_the_queue(tmp_path):
    registry = Registry(tmp_path)
    registry.put(Ticket(None, "ana", "", 0, "placed", started=5))
    for entrant in ("ana", "ana", "ana", "ivo", "ivo", "eva"):
        registry.put(Ticket(None, entrant, "", 0))
    registry.put(Ticket(None, "cut off", "", 0, started=6))
    assert [ticket.entrant for ticket in registry.queue()] == ["cut off", "ivo", "eva", "ana", "ivo", "ana", "ana"]


def test_an_upload_outlives_a_full_disk_but_never_overtakes_a_later_one(league, confinement, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", league.environment["XDG_CACHE_HOME"])
    intake = Intake(registry := Registry(league.folder / "ladder"))

    def work(*uploads):
        for entrant, text in uploads:
            (path := intake.new_upload("bot.zip")).write_bytes(zipped({"bot.py": text}))
            intake.accept(entrant, path, text)
        with closing(Keeper(intake, 1, 0, print)) as keeper:
            keeper.start()
            wait_until(lambda: not registry.in_states(*PENDING), 100, 0.1)
        return [ticket.entry or ticket.state for ticket in registry.tickets()]

    def no_room(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(BoundedCopy, "add_file", no_room)
        assert work(("ana", FIRST), ("ivo", LAST)) == ["failed", "failed"]
    assert "2 submissions, of ana and ivo" in league("league", "final", "ladder", status=1).stderr
    league("submit", league.write("new.py", FIRST + "# new"), "--name", "ivo", "--league", "ladder")
    assert work() == ["ana@1", "failed", "ivo@1"] and not list(intake.uploads.iterdir())


def test_an_upload_that_is_stored_just_before_a_kill_reads_as_placed(league, confinement, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", league.environment["XDG_CACHE_HOME"])
    league("league", "set", "ladder", "--versions", 1)
    intake = Intake(registry := Registry(league.folder / "ladder"))
    for upload, text in (("new", FIRST), ("newer", LAST), ("reinstated", FIRST)):
        (path := intake.new_upload("bot.py")).write_text(text)
        ticket = intake.accept("ana", path, upload)
        submit(Submission(str(path), "ana", 1, True, upload=ticket.upload), registry.folder, Watcher())
        with closing(Keeper(intake, 1, 0, print)) as keeper:
            keeper.start()
            wait_until(lambda: not registry.in_states(*PENDING), 100, 0.05)
    outcomes = [(ticket.state, ticket.entry, ticket.message) for ticket in registry.tickets()]
    assert outcomes == [("placed", "ana@1", ""), ("placed", "ana@2", ""), ("placed", "ana@1", "")]


def test_the_marks_of_time_stay_few_and_keep_their_span(tmp_path, monkeypatch):
    with RunWriter(write_league(tmp_path, []).parent) as store:
        settings = store.settings
    for minute in range(1000):
        monkeypatch.setattr(time, "time", lambda minute=minute: 60 * minute)
        settings = ladder.with_mark(settings, minute, minute)
    blocks = [block for _, block in settings.league.marks]
    assert len(blocks) == ladder.MAX_MARKS and (blocks[0], blocks[-1]) == (0, 999)
    assert max(later - block for block, later in pairwise(blocks)) < 20


def test_a_folder_of_submissions_becomes_a_final_table_and_a_handout(league, monkeypatch):
    arena = league
    arena.write("subs/ana.zip", zipped({"bot.py": FIRST}))
    arena.write("subs/bob.py", "import nothing_of_the_kind")
    arena.write("subs/eva/bot.py", FIRST)
    arena.write("subs/zoe.txt", "no bot")
    arena.write("subs/ivo.v2.zip", zipped({"bot.py": FIRST + "# mine"}))
    shutil.copytree(ROOT / "bots" / "greedy", arena.folder / "subs" / "pia")
    arena.write("subs/pia/mine.txt", "")
    sources = sorted(path.relative_to(arena.folder) for path in (arena.folder / "subs").iterdir())
    table = arena("submit", *sources, "--league", "ladder", status=1).stdout
    assert "Entered: 3. Refused: 2. Duplicates: 1." in table and "nothing_of_the_kind" in table
    rows = json.loads(arena("submit", *sources, "--league", "ladder", "--format", "json", status=1).stdout)[
        "submissions"
    ]
    assert [(row["outcome"], row["entry"] or row["duplicates"]) for row in rows] == [
        *(
            ("entered", "ana@1"),
            ("refused", None),
            ("duplicate", "ana@1"),
            ("entered", "ivo.v2@1"),
            ("entered", "pia@1"),
            ("refused", None),
        )
    ]
    arena("submit", arena.write("ana.py", LAST), "--league", "ladder")
    assert "ana@1 plays the final" in arena("league", "choose", "ladder", "ANA@1").stdout
    assert "The choices are ana@1 and ana@2" in arena("league", "choose", "ladder", "ana@3", status=2).stderr
    arena("submit", arena.write("out.py", LAST + "# out"), "--league", "ladder")
    arena("league", "retire", "ladder", "out")

    # A final draws a secret seed, and one seed in about twenty would part the two equal bots.
    arena.write("seeded/sitecustomize.py", "import random, secrets\nsecrets.randbits = random.Random(1).getrandbits")
    with monkeypatch.context() as patch:
        patch.setitem(arena.environment, "PYTHONPATH", str(arena.folder / "seeded"))
        playing = arena.start("league", "final", "ladder", "--matches", 600, "--workers", 1, "--format", "csv")
    final = wait_until(lambda: next((arena.folder / "ladder").glob("finals/*/run.log"), None)).parent
    wait_until(lambda: workers_of(playing))[0].kill()
    rows = list(csv.DictReader(io.StringIO(playing.communicate(timeout=100)[0])))
    rows, absent = rows[:3], rows[3:]
    assert [(row["entrant"], row["place"]) for row in absent] == [(name, "") for name in ("out", "bob", "eva", "zoe")]
    assert [(row["place"], row["tied"], row["matches"]) for row in rows] == [
        ("1", "false", "400"),
        *[("2", "true", "400")] * 2,
    ]
    assert [rows[0]["name"], *sorted(row["name"] for row in rows[1:])] == ["pia@1", "ana@1", "ivo.v2@1"]
    assert arena("report", final).stdout.count("2=  ") == 2 and "died" in (final / "run.log").read_text()
    decks = [{tuple(record["deals"][0]["deck"]) for record in arena.records(run)} for run in ("ladder", final)]
    assert not decks[0] & decks[1]

    for _ in range(2):
        assert "7 entrants" in arena("league", "handout", "ladder", "--matches", 5).stdout
    back = arena.folder / "ladder" / "handout"
    assert "nothing_of_the_kind" in (back / "bob" / "submissions.txt").read_text()
    assert str(arena.folder) not in (back / "zoe" / "submissions.txt").read_text()
    assert "files of ana@1" in (back / "eva" / "submissions.txt").read_text()
    for run, path in (("ladder", "matches.jsonl"), (final, "final/matches.jsonl")):
        records = arena.records(run)
        # Two versions may have met, and such a match is handed out once.
        latest = {
            record["match"]
            for version in ("ana@1", "ana@2")
            for record in [each for each in records if version in each["seats"]][-5:]
        }
        handed = [json.loads(line)["match"] for line in (back / "ana" / path).read_text().splitlines()]
        assert handed == sorted(latest) and len(handed) >= 5
    assert "not empty" in arena("league", "handout", "ladder", "--out", "subs", status=2).stderr


def test_a_contest_of_format_1_opens(arena):
    folder = shutil.copytree(FIXTURES / "contest-1", arena.folder / "ladder")
    registry = Registry(folder)
    assert registry.owner("0123456789") == "ana" and registry.choices() == {"ana": "ana@1"}
    assert [(each.entrant, each.state) for each in registry.tickets()] == [
        ("ana", "placed"),
        ("ivo", "placed"),
        ("eva", "refused"),
    ]
    assert [each["place"] for each in arena.report(next(folder.glob("finals/*")))["places"]] == [1, 1]
    assert "3 entrants" in arena("league", "handout", "ladder").stdout
    arena("league", "run", "ladder", "--matches", 10)
    assert json.loads(arena("league", "show", "ladder", "--format", "json").stdout) == shown(arena)
    assert json.loads(arena("report", "ladder", "--format", "json").stdout) == shown(arena)
    arena("verify", "ladder")
