"""No bot of a league learns of cards that it will meet, and no broken bot harms another."""

import json
import shutil
import signal
from collections import Counter, defaultdict

import pytest
from leagues import FIRST, LAST, shown, start_league, submit
from support import FIXTURES, by_name, wait_until, workers_of

from arena.engine import Match
from arena.games.dealer import match_key
from arena.tournament.store.reader import RunReader

# It writes down when it lives and what it is dealt.
DIARIST = """
import json, os, sys, time
def note(**facts):
    with open({diary!r}, "a") as diary:
        print(json.dumps({{"pid": os.getpid(), "time": time.monotonic(), **facts}}), file=diary)
note()
seen = set()
for line in sys.stdin:
    ask = json.loads(line)
    if ask["type"] == "act" and ask["match"] not in seen:
        seen.add(ask["match"])
        note(match=ask["match"])
    reply = {{"move": {move}}} if ask["type"] == "act" else {{}}
    print(json.dumps({{"id": ask["id"], **reply}}), flush=True)
note()
"""


def breakable(switch):
    return f"import os, sys\nif os.path.exists({str(switch)!r}): sys.exit('my secret reason')\n" + FIRST


def diarist(arena, name, move='ask["legal"][0]'):
    diary = arena.folder / f"{name}.diary"
    arena.write(f"{name}.py", DIARIST.format(diary=str(diary), move=move))
    return diary


def notes(diary):
    return [json.loads(line) for line in diary.read_text().splitlines()] if diary.exists() else []


def test_no_process_is_left_from_one_seating_when_the_next_begins(league):
    diary = diarist(league, "watcher")
    submit(league, "watcher.py")
    diary.unlink()
    # Two workers play it at once, so each has to wait for the other's processes too.
    league("league", "run", "ladder", "--matches", 300, "--workers", 2)
    lives = defaultdict(list)
    seed = seed_of(league)
    for note in notes(diary):
        lives[note["pid"]].append(note["time"])
    process_of = {note["match"]: note["pid"] for note in notes(diary) if "match" in note}
    keys = {record["match"]: match_key(seed, record["match"]) for record in league.records("ladder")}
    pairs = [
        (process_of[keys[match]], process_of[keys[match + 1]])
        for match in keys
        if match % 2 == 0 and keys[match] in process_of
    ]
    assert len(pairs) > 20
    for first, second in set(pairs):
        # Follow all who could have heard from the first process. None of them may meet the second.
        heard_until = max(lives[first])
        for start, end in sorted((min(times), max(times)) for pid, times in lives.items() if pid != second):
            heard_until = max(heard_until, end) if start < heard_until else heard_until
        assert heard_until < min(lives[second])


def seed_of(arena):
    with RunReader(arena.folder / "ladder") as reader:
        return reader.settings.seed


@pytest.mark.parametrize("ending", ["refused", signal.SIGINT, signal.SIGKILL, "worker killed"])
def test_cards_that_a_bot_has_seen_are_never_dealt_again(league, ending):
    # The check has ended by the time that the run's log exists.
    placing = f"os.path.exists({str(league.folder / 'ladder' / 'run.log')!r})"
    move = "'nonsense'" if ending == "refused" else 'time.sleep(0.004) or ask["legal"][0]'
    diary = diarist(league, "spy", f'({move}) if {placing} else ask["legal"][0]')
    seed = seed_of(league)
    league_keys = {match_key(seed, match) for match in range(30_000)}

    def dealt():
        return [note["match"] for note in notes(diary) if note.get("match") in league_keys]

    process = league.start("submit", "spy.py", "--league", "ladder", "--workers", 1)
    wait_until(lambda: len(dealt()) > 3)
    if ending == "worker killed":
        workers_of(process)[0].kill()
        assert process.wait(90) == 0
        assert len(dealt()) == len(set(dealt())) > shown(league)["matches"]
        return
    if ending != "refused":
        process.send_signal(ending)
    assert process.wait(30) != 0
    submit(league, "first.py")
    rated = {match_key(seed, record["match"]) for record in league.records("ladder")}
    assert len(rated) >= 60 and rated.isdisjoint(dealt())


@pytest.mark.parametrize("fixture", ["league-1", None])
def test_no_copy_of_a_league_deals_the_cards_of_another(arena, fixture):
    if fixture:
        shutil.copytree(FIXTURES / fixture, arena.folder / "ladder")
    else:
        start_league(arena, "--no-sandbox")
    before = {record["match"] for record in arena.records("ladder")}
    shutil.copytree(arena.folder / "ladder", arena.folder / "plain")
    arena("league", "backup", "ladder", "backup")
    decks = []
    for copy in ("ladder", "plain", "backup"):
        arena("league", "run", copy, "--matches", 12)
        new = [record for record in arena.records(copy) if record["match"] not in before]
        decks.append({tuple(record["deals"][0]["deck"]) for record in new})
        arena("verify", copy)
    assert all(decks) and len(set.union(*decks)) == sum(map(len, decks))


def test_an_entry_that_no_longer_starts_is_the_only_one_to_suffer(league):
    switch = league.folder / "switch"
    league.write("fickle.py", breakable(switch))
    league.write("last.py", LAST)
    submit(league, "fickle.py")
    played = by_name(shown(league))["fickle@1"]["matches"]
    switch.touch()
    done = submit(league, "last.py")
    assert "It is suspended" in done.stderr and "fickle@1 (suspended)" in done.stdout
    assert "secret" not in done.stderr and "secret" in (league.folder / "ladder/logs/fickle-1.log").read_text()
    league("league", "run", "ladder", "--matches", 20)
    fickle = by_name(shown(league))["fickle@1"]
    assert "cannot start" in fickle["suspended"] and (fickle["matches"], fickle["faults"]) == (played, 0)
    assert "my secret reason" in submit(league, "fickle.py", status=1).stderr

    switch.unlink()
    league("league", "run", "ladder", "--matches", 2)
    assert by_name(shown(league))["fickle@1"]["suspended"] is None

    shutil.rmtree(
        next(path.parent for path in league.folder.glob("ladder/bots/*/bot.py") if "secret" in path.read_text())
    )
    shutil.rmtree(league.environment["XDG_CACHE_HOME"])
    assert "suspended" in league("league", "run", "ladder", "--matches", 2).stderr
    assert "back in play" in submit(league, "fickle.py").stderr
    assert "suspended" not in league("league", "run", "ladder", "--matches", 2).stderr


def test_a_run_plays_on_without_a_broken_bot_if_asked(arena):
    arena.write("broken.py", "raise SystemExit(3)")
    arena.write("unbuilt/bot.yaml", "{build: 'false', run: made.py}")
    config = arena.config("broken.py", "greedy", "unbuilt", "first.py")
    assert "--skip-broken" in arena("run", config, status=1).stderr
    done = arena("run", config, "--skip-broken", "--format", "json")
    report = json.loads(done.stdout)
    records = arena.records()
    assert [each["bot"] for each in report["left_out"]] == ["broken", "unbuilt"] and "goes on without" in done.stderr
    assert "Left out: bot 'broken' cannot start" in arena("report").stdout
    arena.run("greedy", "first.py")
    assert arena.records() == records
    too_few = arena.config("broken.py", "greedy", "unbuilt", skip_broken=True)
    assert "fewer than two" in arena("run", too_few, status=1).stderr


def test_a_resumed_run_leaves_a_broken_bots_matches_for_later(arena):
    switch = arena.folder / "switch"
    arena.write("fickle.py", breakable(switch))
    config = arena.config("fickle.py", "first.py", "random", matches=3000, rules={"max_deals": 1})
    process = arena.start("run", config, "--out", "run")
    wait_until((arena.folder / "run" / "run.db").exists)
    process.kill()
    process.wait()
    switch.touch()
    assert "--skip-broken" in arena("resume", "run", status=1).stderr
    arena("resume", "run", "--skip-broken")
    report = arena.report("run")
    assert not report["finished"] and 1000 <= report["matches"] < 3000
    switch.unlink()
    arena("resume", "run")
    report = arena.report("run")
    assert report["finished"] and report["matches"] == 3000


def test_a_final_plays_many_tables_from_one_start_and_no_process_meets_its_cards_twice(arena):
    terms = "--anchor", "mika", "--anchor", "random", "--rule", "max_deals=1", "--placement", 6, "--no-sandbox"
    arena("league", "init", "ladder", "--game", "preferans", *terms)
    switch = arena.folder / "final"
    diaries = [diarist(arena, f"bot{number}", f'ask["legal"][{number} % len(ask["legal"])]') for number in range(5)]
    diarist(arena, "cheat", f"'nonsense' if os.path.exists({str(switch)!r}) else ask['legal'][0]")
    submit(arena, *(f"{diary.stem}.py" for diary in diaries), "cheat.py")
    for diary in diaries:
        diary.unlink()
    switch.touch()
    final = json.loads(arena("league", "final", "ladder", "--matches", 480, "--workers", 2, "--format", "json").stdout)
    (folder,) = (arena.folder / "ladder" / "finals").iterdir()
    records = arena.records(folder)
    assert [bot["name"] for bot in final["bots"] if bot["disqualified"]] == ["cheat@1"]
    # Each of the ten tables without the cheat has its four blocks whole, also those that shared a batch with it.
    honest = [record for record in records if "cheat@1" not in record["seats"]]
    tables = Counter(frozenset(record["seats"]) for record in honest)
    assert list(tables.values()) == [24] * 10
    for record in honest:
        match = Match("preferans", record["rules"], decks=[record["deals"][0]["deck"]])
        while not match.over:
            match.apply(match.legal()[int(record["seats"][match.turn][3]) % len(match.legal())])
        assert match.scores == record["scores"]
    by_key = {record["key"]: record for record in records}
    met = defaultdict(list)
    for note in (note for diary in diaries for note in notes(diary) if note.get("match") in by_key):
        met[note["pid"]].append(by_key[note["match"]])
    assert all(len({record["block"] for record in own}) == len(own) for own in met.values())
    assert max(len({frozenset(record["seats"]) for record in own}) for own in met.values()) > 2
