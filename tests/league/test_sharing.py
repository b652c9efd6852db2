"""Jobs that play one league at the same time, and leagues with very many versions."""

import json
import subprocess
import sys
import time

import pytest
from leagues import FIRST, LAST, shown, submit
from msgspec.structs import replace
from stores import BOTS, RULES, played_block
from support import by_name

from arena.analysis.reports.build import build_report
from arena.analysis.reports.history import RunHistory
from arena.core.errors import InputError
from arena.league import ladder, play, submission
from arena.league.contest.background import placement_wait
from arena.league.contest.final import finalists
from arena.league.jobs import PlacementJob
from arena.league.submission import Submission
from arena.referee import isolation
from arena.tournament.executors.sharing import Account, CoreShare
from arena.tournament.settings import MAX_RATED, Entry, League, Settings
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher


def test_a_turn_goes_to_the_user_who_has_had_least():
    share = CoreShare(1)
    turns = []
    workers = {name: lambda turn, name=name: turns.append(name) for name in ("slow", "slow too", "quick")}
    slow = Account(share, "slow")
    quick = Account(share, "quick")
    share.request(slow, workers["slow"])
    share.request(slow, workers["slow too"])
    share.request(quick, workers["quick"])
    assert turns == ["slow"]
    time.sleep(0.3)
    share.request(slow, workers["slow"])
    share.request(quick, workers["quick"])
    share.leave(workers["slow too"])
    share.leave(workers["quick"])
    assert turns == ["slow", "quick", "quick", "slow"] and slow.seconds > quick.seconds > 0


def test_a_newcomer_keeps_its_matches_and_faults_when_another_joins_first(league, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", league.environment["XDG_CACHE_HOME"])
    log = str(league.folder / "ladder" / "run.log")  # The check has ended by the time that this exists.
    once = str(league.folder / "faulted")
    fails = f"os.path.exists({log!r}) and not os.path.exists({once!r}) and open({once!r}, 'w')"
    early = league.write(
        "early.py", "import os\n" + FIRST.replace('ask["legal"][0]', f'"no" if {fails} else ask["legal"][0]')
    )
    league.write("last.py", LAST)
    placement = submission._placement

    def overtaken(*arguments):
        job = placement(*arguments)
        submit(league, "last.py")
        return job

    monkeypatch.setattr(submission, "_placement", overtaken)
    assert submission.submit(Submission(str(early), workers=1), league.folder / "ladder", Watcher()).name == "early@1"
    bots = by_name(shown(league))
    assert (bots["early@1"]["faults"], bots["last@1"]["faults"]) == (1, 0)
    for name in ("early@1", "last@1"):
        assert bots[name]["matches"] == sum(name in record["seats"] for record in league.records("ladder")) >= 60
    with ladder.read(league.folder / "ladder") as stored:
        stored.check_pages()
        assert stored.settings.names[2:] == ["last@1", "early@1"]
        faulty = [match for match in stored.plays() if match.faults]
        assert [match.bots[match.faults[0].seat] for match in faulty] == [3]


def test_a_placement_that_is_cut_short_is_provisional_until_more_matches_settle_it(league, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", league.environment["XDG_CACHE_HOME"])
    hurried = Submission(str(league.folder / "first.py"), workers=1, patience=0)
    assert submission.submit(hurried, league.folder / "ladder", Watcher()).outcome == "placed"
    assert "first@1 (provisional)" in league("league", "show", "ladder").stdout
    report = json.loads(league("league", "run", "ladder", "--matches", 400, "--format", "json").stdout)
    assert not by_name(report)["first@1"]["placing"] and by_name(report)["first@1"]["matches"] >= 60


def test_a_provisional_entry_that_is_suspended_gets_another_chance_in_a_servers_round(league, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", league.environment["XDG_CACHE_HOME"])
    folder = league.folder / "ladder"
    submission.submit(Submission(str(league.folder / "first.py"), workers=1, patience=0), folder, Watcher())
    with ladder.writing(folder, Watcher()) as store:
        store.add(settings=ladder.with_entries(store.settings, [2], suspended="it did not start"))
    play.run(folder, 2, Watcher(), None, account=Account(CoreShare(1), "rounds"))
    assert by_name(shown(league))["first@1"]["placing"]


def test_no_seating_begins_while_its_bot_is_being_tried_by_another_job(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    is_quiescent = "from arena.referee import isolation as it; print(it._Gate(it._open_gates(), 'ab')._advance_epoch())"
    command = [sys.executable, "-c", is_quiescent]
    with isolation.running(["ab"]):
        assert subprocess.check_output(command) == b"False\n"
    assert subprocess.check_output(command) == b"True\n"


@pytest.mark.parametrize("name", ["@organiser", "\uff20Organiser", "\ufe6borganiser"])
def test_no_entrant_can_be_invited_as_the_organiser(name):
    with pytest.raises(InputError, match="no @"):
        ladder.require_name(name, "")


def league_of(entries, **terms):
    bots = tuple(replace(BOTS[0], name=f"{entry.family}@{entry.version}") for entry in entries)
    return Settings("ladder", "skopa", RULES, bots, seed=7, league=League(tuple(entries), 40, 100, **terms))


ANCHORS = Entry("a", 1, anchor=True), Entry("b", 1, anchor=True)


def test_a_placement_meets_no_slow_or_provisional_entry(tmp_path):
    entries = *ANCHORS, Entry("quick", 1), Entry("sluggish", 1, start_ms=5000), Entry("new", 1, placement_seconds=9)
    with RunWriter.create(tmp_path, league_of([*entries, Entry("mine", 1)])) as store:
        assert PlacementJob(store, store.settings, 5, Watcher()).roster == [0, 1, 2, 5]


def test_a_placement_waits_for_as_much_of_the_others_as_it_needs_itself():
    entries = [Entry(name, 1, placement_seconds=seconds) for name, seconds in (("a", 100), ("b", 1000), ("b", 10))]
    waits = [placement_wait(League(tuple(entries), 40, 100), bot, range(3), cores=2) for bot in range(3)]
    assert waits == [100, 555, 10]


def test_a_full_league_makes_room_and_its_retired_versions_do_not_count():
    retired = [Entry("old", version, retired=True) for version in range(1, 2000)]
    busy = [Entry("busy", version) for version in range(1, MAX_RATED - 2)]
    full = league_of([*ANCHORS, *retired, Entry("calm", 1), *busy])
    joined = ladder.with_surplus_versions_retired(ladder.with_bot(full, replace(BOTS[0], name="calm")), ())
    pairs = zip(full.league.entries, joined.league.entries, strict=False)
    assert [now for before, now in pairs if now != before] == [Entry("busy", 1, retired=True, outgrown=True)]
    crowded = league_of([*ANCHORS, *(Entry(f"entrant {number}", 1) for number in range(MAX_RATED - 2))])
    ladder.with_bot(crowded, replace(BOTS[0], name="entrant 7"))
    with pytest.raises(InputError, match="1,000 different bots in play"):
        ladder.with_bot(crowded, replace(BOTS[0], name="another"))


def test_a_very_large_league_is_rated_as_if_its_oldest_retired_versions_had_never_played(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tournament.settings.MAX_RATED", 4)
    entries = [*ANCHORS, Entry("c", 1, retired=True), Entry("c", 2, retired=True), Entry("c", 3)]
    tables = [(0, 1), (0, 2), (2, 4), (0, 3), (1, 4), (3, 4)] * 8

    def report_of(folder, kept):
        with RunWriter.create(tmp_path / folder, league_of([entries[bot] for bot in kept])) as store:
            played = [(block, table) for block, table in enumerate(tables) if set(table) <= set(kept)]
            store.add([played_block(store, block, tuple(map(kept.index, table))) for block, table in played])
            return build_report(store, history := RunHistory(store)), history.figures[-1]

    (large, figures), (small, expected) = report_of("large", [0, 1, 2, 3, 4]), report_of("small", [0, 1, 3, 4])
    assert large.archived == 1 and large.head_to_head == small.head_to_head
    assert [replace(bot, think_ms=0) for bot in large.bots] == [replace(bot, think_ms=0) for bot in small.bots]
    assert list(figures[[0, 1, 3, 4]]) == list(expected)


def test_a_displaced_version_plays_the_final_if_its_successor_is_disqualified():
    settings = league_of([*ANCHORS, Entry("c", 1, retired=True, outgrown=True), Entry("c", 2)], versions=1)
    assert (finalists(settings, (), {}), finalists(settings, [3], {})) == ({"c": 3}, {"c": 2})
