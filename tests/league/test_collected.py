"""Bots that were collected by Moodle, Canvas or another system."""

import json
import os
from pathlib import Path

import pytest
from leagues import FIRST, LAST, start_league, submit, zipped
from stores import write_league

from arena.core.errors import InputError
from arena.league.contest.collected import collect, staged
from arena.league.contest.entering import enter
from arena.league.contest.file_names import FileNames
from arena.league.contest.invitations import invite
from arena.league.contest.roster import assign
from arena.league.registry import Registry, Ticket
from arena.league.submission import Submission
from arena.league.unpack import unpacked
from arena.tournament.watcher import Watcher

BOT = {"bot.yaml": "run: play.py", "play.py": FIRST}
MOODLE = {
    "Ana Horvat_1201_assignsubmission_file/my_bot.zip": zipped(BOT),
    "Ana Horvat_1201_assignsubmission_file/report.pdf": "",
    "Ana Horvat_1201_assignsubmission_onlinetext/onlinetext.html": "",
    "Eva Ban_1202_assignsubmission_file_/mine/bot.yaml": "run: play.py",
    "Eva Ban_1202_assignsubmission_file_/mine/play.py": FIRST,
    "Ivo Šimić_1203_assignsubmission_file_bot.py": FIRST,
    "Ivo Šimić_1203_assignsubmission_file_cards.py": "",
}
MOODLE_BOTS = {"Ana Horvat": [sorted(BOT)], "Eva Ban": [sorted(BOT)], "Ivo Šimić": [["bot.py", "cards.py"]]}


@pytest.fixture
def here(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    write_league(arena.folder / "ladder", [])
    return arena


def write_all(arena, files, folder="subs"):
    return [str(arena.write(f"{folder}/{name}", content)) for name, content in files.items()]


def roster(*sources, pattern=None):
    names = FileNames(pattern)
    return assign(collect(list(map(str, sources)), names).bots, Path("ladder"), names)


def contents(bot):
    """The files that the league would get, or its refusal."""
    (scratch := Path(f"scratch-{len(os.listdir())}").absolute()).mkdir()
    try:
        return sorted(os.listdir(unpacked(staged(bot, scratch, 1), scratch, "skopa", 1, print, as_sent=True).home))
    except InputError as error:
        return str(error)


def bots_in(*sources, pattern=None):
    return {each.entrant: list(map(contents, each.bots)) for each in roster(*sources, pattern=pattern).entrants}


def test_moodles_download_is_read_however_it_is_given(here):
    files = write_all(here, MOODLE)
    whole = here.write("all.zip", zipped(MOODLE))
    packed_again = here.write("again.zip", zipped({f"subs/{name}": text for name, text in MOODLE.items()}))
    for sources in (files, sorted(Path("subs").iterdir()), ["subs"], [whole], [packed_again]):
        assert bots_in(*sources) == MOODLE_BOTS
    assert bots_in(whole, pattern="{name}_*_assignsubmission_file*") == MOODLE_BOTS
    assert bots_in(files[0]) == bots_in(Path(files[0]).parent) == {"Ana Horvat": [sorted(BOT)]}


def test_canvas_files_are_grouped_into_versions_whatever_their_order(here):
    names = (
        *("horvatana_501_9001_bot.py", "horvatana_501_9002_cards.py"),
        *("horvatana_501_9106_extra.py", "horvatana_501_9107_bot-1.py", "horvatana_501_9108_table-1.txt"),
        "horvatana_LATE_501_10200_other.py",
        *("horvatana_502_9003_bot.py", "horvatana_502_9004_net-1.bin", "horvatana_502_9005_net-2.bin"),
    )
    files = write_all(here, dict.fromkeys(names, FIRST))
    for sources in (files, files[::-1], ["subs"]):
        assert bots_in(*sources) == {
            "horvatana (501)": [["bot.py", "cards.py"], ["bot.py", "extra.py", "table.txt"], ["bot.py"]],
            "horvatana (502)": [["bot.py", "net-1.bin", "net-2.bin"]],
        }


def test_students_keep_their_names_and_match_their_invitations(here):
    invited = ["Horvat, Ana", "Ivo Đurić", "Eva Ban 503", "Eva Ban 504", "Pia Kos"]
    invite(Path("ladder"), dict(zip(invited, invited, strict=True)), again=False)
    Registry(Path("ladder")).put(Ticket(None, "kosjan", "kosjan_505_9005_bot.py", 0, "placed"))
    Registry(Path("ladder")).put(Ticket(None, "Pia Kos", "horvatana_501_9999_bot.py", 0, "placed", upload="own"))
    students = "horvatana_501", "djuricivo_502", "baneva_504", "baneva_503", "kosjan_505", "kosjan_506"
    found = roster(*write_all(here, {f"{student}_9001_bot.py": FIRST for student in students}))
    names = ["Horvat, Ana", "Ivo Đurić", "Eva Ban 504", "Eva Ban 503", "kosjan", "kosjan (506)"]
    assert [each.entrant for each in found.entrants] == names and found.absent == ["Pia Kos"]


def test_a_pattern_describes_another_system(here):
    attempts = ("ana_attempt_2027-01-10-08-00_b.py", "ana_attempt_2027-01-09-23-00_a.py")
    write_all(here, {**{f"Cup_{name}": FIRST for name in attempts}, "index.html": ""})
    (ana,) = roster("subs", pattern="Cup_{name}_attempt_{version}_*").entrants
    assert [bot.file for bot in ana.bots] == [f"Cup_{name}" for name in attempts[::-1]]
    here.write("plain.zip", zipped({"3a/ana.zip": zipped(BOT), "3a/ivo.py": FIRST, "3a/eva.py": FIRST}))
    assert list(bots_in("plain.zip", pattern="{name}")) == ["ana", "eva", "ivo"]
    for pattern, problem in (
        (None, "--pattern"),
        ("{id}", "needs {name}"),
        ("{who}", "has '{who}'"),
        ("x{name}", "fits no"),
    ):
        with pytest.raises(InputError, match=problem):
            roster("plain.zip", pattern=pattern)


def test_a_broken_submission_refuses_only_its_student(here):
    uploads = {
        "a/bot.zip": "PK",
        "b/bot.py": " " * (2 << 20),
        "c/bot.py": ("/etc/hostname",),
        "d/../../x.py": "",
        "e/bot.py": FIRST,
    }
    members = {name.replace("/", "_1_assignsubmission_file/", 1): content for name, content in uploads.items()}
    found = bots_in(here.write("all.zip", zipped(members)))
    for student, reason in zip(
        "abcd", ("cannot be unpacked", "limit of 1 MB", "links outside", "lie outside"), strict=True
    ):
        assert reason in found[student][0]
    assert found["e"] == [["bot.py"]]


def test_an_ordinary_bot_is_unwrapped_and_never_taken_for_a_download(here):
    here.write("twice.zip", zipped({"out/inner.zip": zipped({"more.zip": zipped(BOT)}), "out/notes.txt": ""}))
    here.write("deep.zip", zipped({"notes.txt": "", "old/x.py": "", **{f"a/b/{name}": BOT[name] for name in BOT}}))
    here.write("net.zip", zipped({"bot.py": FIRST, "net_128_256_relu.py": ""}))
    here.write("sly.zip", zipped({"Ana Horvat_1201_assignsubmission_file/bot.py": FIRST}))
    here.write("bot_2027_01_04.py", FIRST)
    assert bots_in("twice.zip", "deep.zip", "net.zip", "sly.zip", "bot_2027_01_04.py") == {
        "twice": [sorted(BOT)],
        "deep": [sorted(BOT)],
        "net": [["bot.py", "net_128_256_relu.py"]],
        "bot_2027_01_04": [["bot.py"]],
    }


def test_a_missing_path_gets_no_ticket(here):
    with pytest.raises(InputError, match="no file or folder typo"):
        roster(here.write("ana.py", FIRST), "typo")
    with pytest.raises(InputError, match="there is no bot 'typo'"):
        enter(Submission("typo"), Path("ladder"), Watcher())
    assert not Registry(Path("ladder")).tickets()


def test_an_older_file_never_becomes_the_latest_version(arena):
    start_league(arena, "--no-sandbox", "--versions", 1, "--placement", 8)
    first, _, last = write_all(arena, {f"ana_501_900{n}_bot-{n}.py": f"{LAST}# {n}" for n in (1, 2, 3)})

    def outcomes(*sources):
        rows = json.loads(submit(arena, *sources, "--format", "json").stdout)["submissions"]
        return [row["entry"] or row["outcome"] for row in rows]

    assert "Found 3 bots of 1 entrant" in submit(arena, "subs", "--dry-run").stdout
    assert outcomes(last, first) == ["ana@1", "ana@2"]
    assert outcomes("subs") == ["ana@1", "superseded", "ana@2"]
    assert [ticket.entry for ticket in Registry(arena.folder / "ladder").tickets()] == ["ana@1", "ana@2", "ana@2"]
