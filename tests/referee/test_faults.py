"""Bad bots, as real processes."""

import json
import shlex
import sys

import pytest
from support import by_name, linux_only, moody

from arena.referee.conduct import FaultCount, FaultLedger

ONE_IN = 13
FAULTS = [
    (moody("exit"), "crash", "exited with status 3"),
    (moody("segfault"), "crash", "was killed by SIGSEGV"),
    (moody("close_stdout"), "crash", "closed its stdout"),
    (moody("sleep"), "timeout", "no reply within 400 ms"),
    (moody("burn"), "timeout", "no reply within 400 ms"),
    (moody("burn_in_child"), "timeout", "no reply within 400 ms"),
    (moody("burn_in_thread"), "timeout", "no reply within 400 ms"),
    (moody("no_newline"), "timeout", "no reply within 400 ms; its last line has no end"),
    (moody("illegal"), "illegal", "'11X' is not a legal move"),
    (moody("illegal", move=[{"a": 1}]), "illegal", "its move is not a legal move"),
    (moody("wrong_id"), "protocol", "replied with the wrong id"),
    (moody("wrong_id", by=1), "protocol", "replied with the wrong id"),
    (moody("wrong_id", by=-1), "protocol", "replied with the wrong id"),
    (moody("no_move"), "protocol", "replied without a move"),
    (moody("twice"), "protocol", "answered twice"),
    (moody("endless_line"), "protocol", "wrote a line of over 1 MiB"),
    (moody("exit", on="deal_end", wants=["deal_end"]), "crash", "exited with status 3"),
]


def assert_only_the_moody_matches_are_charged(arena, report, kind, detail):
    records = arena.records()
    guilty = [record for record in records if record["key"] % ONE_IN == 0]
    assert len(records) == 40 and 2 <= len(guilty) < 10
    assert [record for record in records if record["faults"]] == guilty
    for record in guilty:
        seat = record["seats"].index("moody")
        assert [(fault["seat"], fault["kind"], fault["detail"]) for fault in record["faults"]] == [(seat, kind, detail)]
        assert record["ranks"][seat] == 2
    assert [by_name(report)[name]["faults"] for name in ("moody", "random")] == [len(guilty), 0]


@pytest.mark.parametrize(
    ("bot", "kind", "detail"), FAULTS, ids=lambda value: value["options"]["mood"] if isinstance(value, dict) else ""
)
def test_a_fault_costs_only_its_own_match(arena, bot, kind, detail):
    bot["options"]["one_in"] = ONE_IN
    report = arena.run(bot, "random", matches=40, time_ms=400, rules={"max_deals": 2})
    assert_only_the_moody_matches_are_charged(arena, report, kind, detail)


@linux_only
@pytest.mark.parametrize(("mood", "mb"), [("hog", 200), ("hog_briefly", 200), ("hog_in_children", 40)])
def test_outgrowing_the_memory_limit(arena, mood, mb):
    bot = moody(mood, mb=mb, one_in=ONE_IN)
    report = arena.run(bot, "random", matches=40, memory_mb=100, time_ms=10_000, rules={"max_deals": 1})
    assert_only_the_moody_matches_are_charged(arena, report, "memory", "used more than 100 MB")


def test_untidy_but_correct_bots_lose_nothing(arena):
    moods = "pieces", "chatter", "untidy", "flood"
    report = arena.run(*(moody(mood, mood) for mood in moods), matches=24, rules={"max_deals": 1}, time_ms=5000)
    assert [(bot["faults"], bot["elo"]) for bot in report["bots"]] == [(0, 1500)] * 4
    logs = arena.folder / report["folder"] / "logs"
    assert b"thinking..." in (logs / "chatter.log").read_bytes()
    assert 1 << 19 < (logs / "flood.log").stat().st_size <= 1 << 20


@pytest.mark.parametrize("mood", ["sleep", "deaf", "no_flush"])
def test_a_bot_that_always_hangs_is_soon_disqualified(arena, mood):
    report = arena.run(moody(mood), "random", "greedy", matches=600, time_ms=100, workers=2, rules={"max_deals": 1})
    hanging = by_name(report)["moody"]
    # The count depends on which of the two workers reports first. It is far below the bot's 400 matches.
    assert hanging["disqualified"] and 10 <= hanging["faults"] <= 40
    assert (hanging["matches"], hanging["elo"], hanging["score"]) == (0, None, None)
    assert report["matches"] == by_name(report)["random"]["matches"] == 200
    assert sum(len(record["faults"]) for record in arena.records()) == hanging["faults"]
    arena("verify")


def test_a_bot_that_turns_bad_in_a_large_batch_is_stopped_within_it(arena):
    arena.write(
        "tiring.py",
        "import json, os, sys\n"
        "for line in sys.stdin:\n"
        "    ask = json.loads(line)\n"
        "    if ask['id'] > 200: open('tired', 'w').close()\n"
        "    move = 'no' if os.path.exists('tired') else ask.get('legal', [0])[0]\n"
        "    print(json.dumps({'id': ask['id'], 'move': move}), flush=True)\n",
    )
    report = arena.run("tiring.py", "random", matches=5000)
    assert by_name(report)["tiring"]["disqualified"] and by_name(report)["tiring"]["faults"] < 20
    assert report["matches"] == 0 and "Nothing is rated" in arena("report").stdout
    arena("verify")


def test_the_threshold_of_disqualification():
    cases = dict(enumerate(FaultCount(*case) for case in ((9, 9), (10, 99), (10, 100), (11, 100))))
    assert FaultLedger({}).after(cases).disqualified == {1, 3}
    assert FaultLedger({0: FaultCount(9, 50)}).after({0: FaultCount(1, 49)}).disqualified == {0}
    assert not FaultLedger({0: FaultCount(9, 9)}, tolerated=2).after({0: FaultCount(1, 11)}).disqualified


def test_the_oldest_request_is_charged_when_none_fails_again(arena):
    arena.write(
        "once.py",
        "import json, os, sys\n"
        "for line in sys.stdin:\n"
        "    ask = json.loads(line)\n"
        "    if ask['id'] == 150 and not os.path.exists('key'):\n"
        "        sys.exit(open('key', 'w').write(str(ask['match'])) and 1)\n"
        "    print(json.dumps({'id': ask['id'], 'move': ask.get('legal', [0])[0]}), flush=True)\n",
    )
    arena.run("once.py", "random", matches=60)
    assert [str(record["key"]) for record in arena.records() if record["faults"]] == [
        (arena.folder / "key").read_text()
    ]


def test_a_forfeit_in_preferans(arena):
    bots = moody("illegal", one_in=2), "mika", "mika"
    report = arena.run(*bots, game="preferans", matches=6, rules={"max_deals": 6, "bula": 20})
    counted = []
    for record in arena.records():
        seat = record["seats"].index("moody")
        counted.append(min(record["scores"][seat], 0) - 200 if record["faults"] else record["scores"][seat])
        if record["faults"]:
            moves = {move for deal in record["deals"] for who, move in deal["moves"] if who == seat and len(move) > 2}
            assert record["ranks"][seat] == 3 and moves <= {"pass", "stay"} and sum(record["scores"]) == 0
    assert by_name(report)["moody"]["faults"] > 0
    assert by_name(report)["moody"]["score"] == pytest.approx(sum(counted) / 6, abs=1e-3)
    assert by_name(report)["mika"]["score"] is None


@pytest.mark.parametrize("mood", ["exit", "twice"])
def test_a_fault_keeps_its_evidence_and_can_be_tried_again(arena, mood):
    report = arena.run(moody(mood, one_in=ONE_IN, diary="."), "random", matches=40)
    fault = report["first_faults"][0]
    sent = {line for path in arena.folder.glob("*.jsonl") for line in path.read_text().splitlines()}
    assert fault["request"] in sent
    assert fault["command"] in arena("report").stdout
    words = shlex.split(fault["command"])[1:]
    assert arena(*words, "--print").stdout.splitlines()[1] == fault["request"]
    if mood == "exit":
        assert (fault["exit_status"], fault["stderr"]) == (3, "giving up")
        assert "giving up" in arena(*words, status=1).stdout
        assert fault["request"] in arena(*words, "--deal", fault["deal"], "--move", fault["move"], status=1).stdout
        arena.write("moody.py", (arena.folder / "first.py").read_text())
        assert f'"id": {json.loads(fault["request"])["id"]}' in arena(*words).stdout
        assert f"match {fault['match']} seat" in arena("retry", "--match", 999, status=2).stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import missing_module", "No module named 'missing_module'"),
        ("import time; time.sleep(30)", "flush"),
        ("import time; print({'id': 0}, flush=True); time.sleep(30)", "{'id': 0}"),
        ("""input(); print('{"id": 0, "error": "only pairs"}', flush=True); input()""", "only pairs"),
    ],
)
def test_a_bot_that_cannot_start_stops_the_run(arena, source, words):
    arena.write("broken.py", source)
    done = arena("run", arena.config("random", "broken.py", start_ms=700), status=1)
    assert "bot 'broken' cannot start" in done.stderr and words in done.stderr
    assert not done.stdout and not (arena.folder / "results").exists()


def test_a_script_without_an_interpreter_is_explained(arena):
    arena.write("script", f"#!{sys.executable}-missing\n").chmod(0o755)
    assert "#! line" in arena("run", arena.config("random", "script"), status=1).stderr
