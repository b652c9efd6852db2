"""Studies, which a config's `vary` describes, and runs side by side."""

import csv
import io
import json
import shutil
import signal
from contextlib import chdir

import pytest
from support import FIXTURES, assert_holds, by_name, moody, wait_until

import arena as library

# It plays as greedy does with as many players as it `likes`, and otherwise at random.
FICKLE = """
import sys
from arena.core.resources import bundled
from arena.sdk import Refuse, serve
sys.path.append(str(bundled("bots") / "greedy"))
import greedy
def greet(hello):
    if hello.rules["players"] == hello.options.get("refuses"):
        raise Refuse("too many")
    greedy.greet(hello)
def choose(ask):
    is_keen = ask.rules["players"] == ask.options.get("likes")
    return greedy.choose(ask) if is_keen else ask.legal[ask.seed % len(ask.legal)]
serve(choose, on_hello=greet)
"""
VARY = {"bots.mc.options.risk": [0, 1, 4], "rules.players": [2, 4]}
BOTS = "random", {"name": "mc", "use": "greedy", "options": {"table": 0.3}}
SHORT = {"rules": {"max_deals": 1}}


def test_a_study_tries_every_combination_and_rates_variants_on_one_scale(arena):
    printed = arena("run", arena.config(*BOTS, vary=VARY, matches=40, **SHORT), "--out", "study")
    assert printed.stderr.count("Playing") == 1 and "Playing 240 matches" in printed.stderr
    assert "mc risk=4" in printed.stdout and "players=4" in printed.stdout and "Style" not in printed.stdout
    study = arena.report("study")
    assert [cell["values"] for cell in study["cells"]] == [
        {"bots.mc.options.risk": risk, "rules.players": players} for risk in (0, 1, 4) for players in (2, 4)
    ]
    for cell in study["cells"]:
        risk, players = cell["values"].values()
        bots = by_name(cell["report"])
        assert cell["report"]["rules"]["players"] == players and cell["report"]["rules"]["max_deals"] == 1
        assert bots["mc"]["options"] == {"table": 0.3, "risk": risk}
        whole = arena.report(f"study/players-{players}")
        assert [bot["elo"] for bot in whole["bots"] if bot["options"] in ({}, bots["mc"]["options"])] == [
            bot["elo"] for bot in bots.values()
        ]
    two, four = (arena.records(f"study/players-{players}") for players in (2, 4))
    assert [record["deals"][0]["deck"] for record in two] == [record["deals"][0]["deck"] for record in four]

    rows = list(csv.DictReader(io.StringIO(arena("report", "study", "--format", "csv").stdout)))
    assert [(row["bots.mc.options.risk"], row["rules.players"], row["name"]) for row in rows[:2]] == [
        ("0", "2", "mc"),
        ("0", "2", "random"),
    ]
    assert len(rows) == 12
    frame = library.open_run(arena.folder / "study").frame()
    assert frame.groupby(["rules.players", "bots.mc.options.risk"]).size().tolist() == [60] * 6
    assert set(frame["bot"]) == {"mc", "random"}
    (item,) = library.runs(arena.folder)
    assert (item["kind"], item["matches"], item["finished"]) == ("study", 240, True)
    assert "is a study. Name one of its runs: study/players-2 and" in arena("replay", "study", status=2).stderr
    assert "already holds a study" in arena("run", "config.yaml", "--out", "study", status=2).stderr


def test_a_study_says_where_the_order_really_changes(arena):
    arena.write("fickle.py", FICKLE)
    bots = ({"name": name, "use": "fickle.py", "options": {"likes": likes}} for name, likes in (("a", 2), ("b", 4)))
    study = arena.run(*bots, "random", vary={"rules": {"players": [2, 4]}}, matches=300, **SHORT)
    assert study["reversals"] == [
        {"bot": "a", "other": "b", "ahead_in": [{"rules.players": 2}], "behind_in": [{"rules.players": 4}]}
    ]
    assert "the order really changes for 1 pair of bots: a with b" in arena("report").stdout
    with chdir(arena.folder):
        beside = library.open_run(*(run.folder for run in library.open_run().runs))
        assert beside.report()["reversals"][0]["behind_in"] == [{"run": "players-4"}]
        assert set(beside.frame("deals")["run"]) == {"players-2", "players-4"}
        assert "Where the order really changes" in arena("report", *(run.folder for run in beside.runs)).stdout


def test_the_order_of_a_bots_variants_may_change_too(arena):
    arena.write("fickle.py", FICKLE)
    vary = {"rules.players": [2, 4], "bots.fickle.options.likes": [2, 4]}
    reversals = arena.run("fickle.py", "random", vary=vary, matches=150, **SHORT)["reversals"]
    assert [(each["bot"], each["other"], each["ahead_in"]) for each in reversals] == [
        ("fickle likes=2", "fickle likes=4", [{"rules.players": 2}])
    ]


def test_an_interrupted_or_extended_study_is_the_one_that_was_planned(arena):
    gate = arena.write("gate", "")
    keys = {"vary": {"rules.preset": ["scopa", "escoba"], "bots.moody.time_ms": [20_000, 30_000]}, **SHORT}
    config = arena.config(moody(gate=str(gate)), "random", matches=6, in_flight=1, **keys)
    process = arena.start("run", config, "--out", "cut")
    wait_until(lambda: list(arena.folder.glob("gate.*")))
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert process.returncode == 130 and "Unfinished" in out and "arena resume cut" in err
    gate.unlink()
    arena("resume", "cut")
    assert "already finished" in arena("resume", "cut").stderr
    arena("resume", "cut", "--matches", 12)
    arena("run", config, "--matches", 12, "--out", "whole")
    assert arena.records("cut") == arena.records("whole")
    assert [by_name(cell["report"])["moody"]["time_ms"] for cell in arena.report("cut")["cells"]] == [
        20_000,
        30_000,
    ] * 2


def test_a_study_may_lie_within_the_folder_of_its_bot(arena):
    arena.write("bot.yaml", "run: first.py\nname: here")
    assert arena.run(".", "random", vary={"rules.players": [2, 3]}, matches=6, **SHORT)["finished"]


def test_a_bot_that_refuses_some_rules_stops_the_study_before_it_begins(arena):
    arena.write("fickle.py", FICKLE)
    bots = {"use": "fickle.py", "options": {"refuses": 4}}, "random", "greedy"
    config = arena.config(*bots, vary={"rules.players": [2, 4]}, matches=6, **SHORT)
    assert "too many" in arena("run", config, "--out", "out", status=1).stderr
    assert not (arena.folder / "out").exists()
    study = json.loads(arena("run", config, "--skip-broken", "--format", "json").stdout)
    assert [len(cell["report"]["bots"]) for cell in study["cells"]] == [3, 2]
    assert "players=4: Left out: fickle" in arena("report").stdout


def test_a_rule_on_the_command_line_overrides_the_config(arena):
    words = "--rule", "players=3", "--format", "json"
    report = json.loads(arena("run", arena.config(*BOTS, rules={"players": 4, "max_deals": 1}), *words).stdout)
    assert (report["rules"]["players"], report["rules"]["max_deals"]) == (3, 1)
    study = json.loads(arena("run", arena.config(*BOTS, vary=VARY, matches=2, **SHORT), *words).stdout)
    assert [cell["report"]["rules"]["players"] for cell in study["cells"]] == [3] * 3
    assert "--rule player=3: unknown key" in arena("run", "config.yaml", "--rule", "player=3", status=2).stderr


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("vary: [2, 3]", "line 3: `vary` must map keys to lists"),
        ("vary: {rules.players: 3}", "needs a list of the values"),
        ("vary: {rules.players: []}", "needs a list of the values"),
        ("vary: {rules.player: [2]}", "has no rule 'player'. Did you mean 'players'"),
        ("vary:\n  rules.players:\n  - 2\n  - 7", "line 6: players must be"),
        ("vary: {rules.players: [2, 3, 2]}", "has the value 2 twice"),
        ("vary: {rules.players: [2], Rules: {Players: [3]}}", "twice"),
        ("vary: {players: [2]}", "cannot vary 'players'. A key of `vary` is rules.RULE"),
        ("vary: {bots.gredy.time_ms: [5]}", "no bot 'gredy'. Did you mean 'greedy'"),
        ("vary: {bots.greedy.options.rsk: [5]}", "no option 'rsk'"),
        ("vary: {bots.greedy.time_ms: [0]}", "time_ms must be"),
        ("vary: {bots.greedy.time_ms: [9]}\nschedule: gauntlet", "that one cannot vary"),
        ("vary: {rules.players: [2]}\nstop: true", "cannot be combined with `vary`"),
        (f"vary: {{bots.random.time_ms: {list(range(1, 101))}}}", "101 bots in all, and the limit is 100"),
        (f"vary: {{rules.target: {list(range(1, 102))}}}", "101 sets of rules"),
        (f"vary: {{rules.target: &a {list(range(1, 41))}, rules.max_deals: *a}}", "1,600 combinations"),
    ],
)
def test_a_study_that_cannot_be_played_is_refused(tmp_path, lines, message):
    (tmp_path / "study.yaml").write_text(f"game: skopa\nbots: [greedy, random]\n{lines}\n")
    with pytest.raises(library.InputError) as refusal:
        library.run(tmp_path / "study.yaml", out=tmp_path / "out")
    assert message in str(refusal.value)


def test_a_study_of_format_1_opens_and_a_damaged_one_says_so(arena):
    shutil.copytree(FIXTURES / "study-1", arena.folder / "study")
    report = arena.report("study")
    stored = json.loads((FIXTURES / "study-1" / "report.json").read_text())
    for cell in stored["cells"]:
        del cell["report"]["folder"]
    assert_holds(report["cells"], stored["cells"])
    arena.write("study/study.json", '{"format": 2}')
    assert "Upgrade arena" in arena("report", "study", status=2).stderr
    arena.write("study/study.json", '{"format": 1')
    assert "is damaged" in arena("resume", "study", status=2).stderr


def test_the_page_plots_each_numeric_axis_and_keeps_values_as_text(arena, new_page):
    vary = {"rules.players": [2, 3], "bots.moody.options.samples": [3, 200], "bots.moody.options.x": ["<b>$&"]}
    arena("run", arena.config(moody(), "greedy", vary=vary, matches=12, **SHORT))
    page = new_page(arena.write("page.html", arena("report", "--format", "html").stdout).as_uri())
    captions = " ".join(page.locator("figcaption").all_inner_texts())
    for axis in ("players", "moody.samples", "thinking time"):
        assert f"Elo against {axis}" in captions
    assert page.locator("b").count() == 0
    assert page.get_by_role("heading", name="Style (players=3)").is_visible()
