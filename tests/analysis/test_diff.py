"""`arena diff`, on bots with planted changes."""

import csv
import json
import shlex

import pytest

import arena as library
from arena.analysis.diff.branches import branch_record
from arena.games.replayer import replay_record
from arena.tournament.store.reader import RunReader


def diffed(arena, game="preferans", **keys):
    bot = arena.folder / "knobs.py"
    out = arena.folder / f"run {len(list(arena.folder.glob('run *')))}"
    return library.diff(bot, bot, game=game, out=out, **{"seed": 1, "rules": {"max_deals": 3}} | keys)


@pytest.mark.parametrize(("flaw", "side"), [("bid", "a"), ("discard", "b"), ("contract", "a"), ("follow", "b")])
def test_a_planted_flaw_is_found_in_its_kind_alone_with_the_right_sign(arena, flaw, side):
    diff = diffed(arena, matches=120, **{f"options_{side}": {"flaw": flaw, "slip": 1.3}}).report()
    (kind,) = [kind for kind in diff["kinds"] if kind["different"]]
    assert kind["kind"] == flaw and f"most of it in '{flaw}'" in diff["summary"] and not diff["identical"]
    assert kind["gain_high"] < 0 if side == "a" else kind["gain_low"] > 0
    assert {position["notes"]["ab".index(side)] for position in diff["positions"]} == {"a slip"}


def test_the_rate_is_the_planted_one_and_workers_change_nothing(arena):
    one, two = (
        diffed(arena, matches=150, options_a={"flaw": "defend", "slip": 0.7}, workers=count) for count in (1, 2)
    )
    assert one.report()["kinds"] == two.report()["kinds"]
    defend = next(row for row in csv.DictReader(one.render("csv").splitlines()) if row["kind"] == "defend")
    assert float(defend["rate_low"]) < 0.4 / 2 < float(defend["rate_high"]) < 0.25  # Half of its slips are harmless.


def test_the_commands_replay_both_ways_and_their_scores_give_the_worth(arena):
    words = shlex.split("knobs.py greedy --option-a slip=0.5 --name-b <i>old --game skopa --rule max_deals=1")
    text = arena("diff", *words, "--matches", 30, "--seed", 1, "--out", "my run").stdout
    position = arena.report("my run")["positions"][0]
    assert all(command in text for command in position["commands"]) and position["moves"][0] != position["moves"][1]
    assert f"Move {position['move']} was" in arena(*shlex.split(position["command"])[1:]).stdout
    leads = []
    for move, retry in zip(position["moves"], position["retries"], strict=True):
        assert retry in text
        assert arena(*shlex.split(retry)[1:]).stdout.splitlines()[-2].split()[2] == move
    for command in position["commands"]:
        sheet = arena(*shlex.split(command)[1:]).stdout.splitlines()[-2:]
        scores = [int(row.split()[-1]) for row in sheet]
        leads.append(scores[position["seat"]] - scores[1 - position["seat"]])
    assert leads[0] - leads[1] == position["worth"]
    assert "has no branch at move 99" in arena("replay", "my run", "--deal", 0, "--branch", 99, status=2).stderr
    assert "&lt;i&gt;old" in (page := arena("report", "my run", "--format", "html").stdout) and "<i>" not in page


def test_identical_bots_are_called_identical_and_a_broken_one_is_not(arena):
    diff = json.loads(arena("diff", "random", "random", "--game", "skopa", "--format", "json").stdout)
    assert diff["identical"] and diff["finished"] and diff["matches"] < 300 and "are identical" in diff["summary"]
    broken = diffed(arena, "skopa", options_a={"crash_above": 0}, matches=12, workers=1).report()
    assert not broken["identical"] and "disqualified" in broken["summary"]


def test_a_fault_on_the_side_is_counted_and_rules_out_identical(arena):
    arena.write(
        "strict.py",
        """from arena.sdk import serve
last = {}
def choose(ask):
    assert ask.match not in last or last[ask.match] in [move for _, move in ask.view.history]
    last[ask.match] = ask.legal[-1]
    return ask.legal[-1]
serve(choose)""",
    )
    text = arena("diff", "strict.py", "first.py", "--game", "skopa", "--rule", "max_deals=1", "--matches", 2).stdout
    strict, first = arena.report()["bots"]
    assert (strict["faults"], strict["side_faults"], first["side_faults"]) == (0, 2, 0)
    assert "strict had 2 faults when asked for the other's moves" in text and not arena.report()["identical"]


def test_a_variant_has_one_label_in_warnings_replays_and_pages(arena):
    run = diffed(arena, "skopa", options_a={"slip": 0.9}, matches=4, workers=1)
    own_way = next(each["commands"][0] for each in run.report()["positions"] if "--branch" in each["commands"][0])
    assert "knobs slip=0.9 (1)" in arena(*shlex.split(own_way)[1:]).stdout
    rows = arena.records(run.folder, "--level", "decision", "--bot", "knobs (defaults)")
    assert {row["bot"] for row in rows} == {"knobs#2"}
    keys = {"game": "skopa", "rules": {"max_deals": 1}, "workers": 1, "out": arena.folder / "compared"}
    bot = arena.folder / "knobs.py"
    broken = library.compare(bot, bot, options_a={"crash_above": 0}, **keys)
    assert "'knobs crash_above=0' is disqualified" in broken.warnings[0]
    keys["out"] = arena.folder / "page"
    assert "greedy#2" not in library.compare("greedy", "greedy", options_a={"risk": 4}, matches=4, **keys).render(
        "html"
    )


def test_a_few_differences_that_changed_nothing_do_not_prove_that_none_can(arena):
    diff = diffed(arena, matches=12, options_a={"flaw": "follow", "slip": 0.4}, seed=2).report()
    total = diff["total"]
    assert total["played_out"] > 1 and total["worth"] == 0 and total["worth_low"] < -5 < 5 < total["worth_high"]


COUNTER = """from arena.sdk import serve
deals = {}
def choose(ask):
    # It plays well only in a match whose first deal it has seen, and then its option decides just one move.
    if deals.setdefault(ask.match, ask.deal) > 0:
        return min(ask.legal, key=len)
    if ask.deal == 1 and len(ask.view.history) < 2:
        return ask.legal[(ask.seed >> ask.options["shift"]) % len(ask.legal)]
    return max(ask.legal, key=len)
serve(choose)"""


def test_a_bot_with_memory_has_it_in_its_branches_too(arena):
    arena.write("counter.py", COUNTER)
    words = "--game", "skopa", "--rule", "max_deals=2", "--option-a", "shift=0", "--option-b", "shift=8", "--seed", 1
    done = arena("diff", "counter.py", "counter.py", *words, "--matches", 150)
    assert "Starting over with branches that replay each match" in done.stderr
    diff = arena.report()
    assert diff["matches"] == 150 and diff["total"]["gain_low"] < 0 < diff["total"]["gain_high"]
    for position in diff["positions"]:  # Whatever the other way was, it goes on as a bot with its memory plays.
        (command,) = [each for each in position["commands"] if "--branch" in each]
        with RunReader(arena.folder / diff["folder"]) as run:
            record = run.block_records(position["match"])[0]
            branch = branch_record(run, record, position["deal"], int(command.split()[-1]))
        steps = list(later_steps(branch, position["move"]))
        assert steps and all(played == max(legal, key=len) for played, legal in steps)


def later_steps(record, parted):
    for step in replay_record(record):
        if step.played and step.deal == 1 and step.move > max(parted, 1):
            yield step.played.text, [move.text for move in step.match.state.legal]
