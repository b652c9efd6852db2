"""Two bots against common opponents: `--against` of compare, diff and tune, and the config's `against`."""

import json
import math
import signal

import numpy as np
import pytest
from support import by_name, moody, wait_until

from arena.tournament.stats.elo import ELO_PER_LOGIT, logit
from arena.tournament.stats.paired import PairedSums, share_difference
from arena.tournament.stats.sequential import SequentialTest

ENDLESS = {"bounds": [0, 0.0001], "alpha": 1e-9, "beta": 1e-9}
VERSION = """
from arena.sdk import serve
def choose(ask):
    if ask.seed % ask.options.get("fault_in", 2**31) == 1:
        return "nothing"
    return ask.legal[-1 if ask.seed % ask.options.get("slip_in", 2**31) == 2 else 0], f"seed {ask.seed}"
serve(choose, views=False, on_deal_end=lambda notice: None)
"""
OPPONENT = """
import collections, random
from arena.sdk import serve
asked = collections.Counter()
def choose(ask):
    asked[ask.match] += 1
    if ask.options["kind"] == "faulty" and ask.seed % 900 == 0:
        return "nothing"
    draw = random.getrandbits(30) if ask.options["kind"] == "unseeded" else asked[ask.match]
    return ask.legal[draw % len(ask.legal)], f"request {draw}"
def hear(notice):
    asked[notice.match] += 1
serve(choose, views=False, **({"on_deal_end": hear} if LISTENS else {}))
"""


@pytest.fixture
def versions(arena):
    arena.write("version.py", VERSION)
    arena.write("opponent.py", OPPONENT.replace("LISTENS", "False"))
    arena.write("listener.py", OPPONENT.replace("LISTENS", "True"))
    return {"name": "new", "use": "version.py", "options": {"slip_in": 60}}, {"name": "old", "use": "version.py"}


def opponent(kind, use="opponent.py"):
    return {"name": "it", "use": use, "options": {"kind": kind}}


def both_ways(arena, *bots, **keys):
    """The reports with and without sharing, after checking that their matches are the same to the last note."""
    reports = [arena.run(*bots, stop=ENDLESS | {"branch": branch}, **keys) for branch in ("auto", False)]
    shared, plain = (arena.records(report["folder"]) for report in reports)
    assert shared == plain
    assert reports[0]["test"]["gap"] == reports[1]["test"]["gap"]
    assert reports[1]["test"]["method"] == "whole matches"
    return reports


@pytest.mark.parametrize(
    ("game", "rules", "bundled"),
    [("skopa", {}, "greedy"), ("skopa", {"players": 4}, "greedy"), ("preferans", {}, "mika")],
)
def test_sharing_an_opponent_changes_no_match(arena, versions, game, rules, bundled):
    against = [bundled, "random", opponent("counts")]
    shared, plain = both_ways(arena, *versions, game=game, rules=rules | {"max_deals": 3}, against=against, matches=144)
    assert shared["test"]["method"] == "shared opponents"
    for name in (bundled, "random", "it"):
        assert by_name(shared)[name]["decisions"] < by_name(plain)[name]["decisions"]
    assert [each["matches"] for each in shared["test"]["against"]] == [48] * 3
    assert not any({"new", "old"} <= set(record["seats"]) for record in arena.records())
    arena("verify")


def test_equal_versions_ask_their_opponent_once(arena, versions):
    shared, plain = both_ways(arena, versions[1], "version.py", against=[opponent("counts")], matches=40)
    assert 2 * by_name(shared)["it"]["decisions"] == by_name(plain)["it"]["decisions"]
    assert shared["test"]["gap"] == 0


def test_an_opponent_that_wants_notices_is_asked_for_every_move(arena, versions):
    shared, plain = both_ways(arena, *versions, against=[opponent("counts", "listener.py")], matches=40)
    assert shared["decisions"] == plain["decisions"]


@pytest.mark.parametrize("faulty", [0, 1])
def test_a_version_that_faults_loses_the_same_matches(arena, versions, faulty):
    versions[faulty]["options"] = {"fault_in": 900}
    keys = {"game": "preferans", "rules": {"max_deals": 2}, "matches": 360}
    shared, _ = both_ways(arena, *versions, against=["mika", opponent("counts")], **keys)
    assert shared["test"]["method"] == "shared opponents"
    assert by_name(shared)[versions[faulty]["name"]]["faults"] > 0


def test_an_opponent_that_faults_starts_the_test_over(arena, versions):
    shared, _ = both_ways(arena, *versions, against=[opponent("faulty")], rules={"max_deals": 1}, matches=400)
    assert (shared["test"]["method"], shared["test"]["whole_because"]) == ("whole matches", "it faulted")
    assert by_name(shared)["it"]["faults"] > 0


def test_an_opponent_that_does_not_repeat_itself_starts_the_test_over(arena, versions):
    report = arena.run(*versions, against=[opponent("unseeded")], stop=ENDLESS, matches=40)
    assert report["test"]["whole_because"] == "it does not repeat its choices"
    assert report["matches"] == 40


@pytest.mark.parametrize("place", range(3))
def test_a_disqualification_ends_the_test_and_leaves_a_sound_store(arena, place):
    bots = ["greedy", "random", "first.py"]
    bots[place] = moody("illegal")
    report = arena.run(*bots[:2], against=[bots[2], "greedy"], matches=400)
    assert report["summary"] == "Inconclusive: moody was disqualified for faults."
    arena("verify")
    assert "no match is left" in arena("resume", "--matches", 800, status=2).stderr


@pytest.mark.parametrize(("game", "good"), [("skopa", "greedy"), ("preferans", "mika")])
def test_the_gap_is_that_of_the_exported_matches(arena, game, good):
    keys = {"game": game, "rules": {"max_deals": 2}, "luck": False, "matches": 240}
    report = arena.run(good, "first.py", against=["random", good], stop=ENDLESS | {"branch": False}, **keys)
    results = {good: [], "first": []}
    for record in arena.records():
        (seat,) = (seat for seat, name in enumerate(record["seats"]) if name in results)
        own, *others = np.roll(record["ranks"], -seat)
        share = np.mean([(own < other) + (own == other) / 2 for other in others])
        results[record["seats"][seat]].append(share if game == "skopa" else record["scores"][seat])
    means = [np.mean(own) for own in results.values()]
    first, second = (1500 + ELO_PER_LOGIT * logit(mean) for mean in means) if game == "skopa" else means
    assert report["test"]["gap"] == pytest.approx(first - second, abs=0.001)
    assert by_name(report)[good][report["gaps_in"]] == pytest.approx(first, abs=0.01)
    assert [(bot["opponent"], bot["elo"]) for bot in report["bots"][2:]] == [(True, None)] * 2
    assert [meeting["matches"] for meeting in report["head_to_head"]] == [60] * 4


def test_the_verdict_is_the_same_for_any_workers_and_after_an_interruption(arena):
    words = "compare", "greedy", "greedy", "--option-b", "blunder=0.2", "--game", "skopa", "--seed", 5, "--no-luck"
    words += "--against", "greedy", "--against", "first.py", "--bounds", 0, 8
    whole = json.loads(arena(*words, "--workers", 1, "--format", "json").stdout)
    process = arena.start(*words, "--workers", 2, "--out", "cut")
    wait_until(lambda: (arena.folder / "cut" / "run.db").exists())
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode
    assert "against greedy#3 and first" in arena("resume", "cut").stdout
    assert arena.report("cut")["test"] == whole["test"]
    assert whole["verdict"] == "better"
    for form in ("html", "csv", "markdown"):
        assert "greedy#3" in arena("report", "cut", "--format", form).stdout
    assert "greedy#2" in arena("review", "cut", "--bot", "greedy#2", "--decisions", 20, "--format", "json").stdout


def test_branches_against_an_opponent_measure_the_gap_of_whole_matches(arena):
    bots = {"name": "new", "use": "mika", "options": {"bid": 7.0}}, "mika"
    keys = {"game": "preferans", "rules": {"max_deals": 3}, "against": ["mika", "random"]}
    branched = arena.run(*bots, stop=ENDLESS, matches=360, **keys)["test"]
    assert (
        "Measured on branches" in arena("report").stdout and "by opponent" in arena("report", "--format", "html").stdout
    )
    whole = arena.run(*bots, stop=ENDLESS | {"branch": False}, matches=3600, **keys)["test"]
    assert (branched["method"], whole["method"]) == ("branches", "whole matches")
    for one, other in zip([branched, *branched["against"]], [whole, *whole["against"]], strict=True):
        assert max(one["gap_low"], other["gap_low"]) < min(one["gap_high"], other["gap_high"])
    assert branched["gap_high"] < 0


def test_a_diff_measures_both_bots_in_their_matches_against_the_opponent(arena):
    words = "diff", "mika", "mika", "--option-a", "bid=7", "--game", "preferans", "--rule", "max_deals=3"
    found = json.loads(arena(*words, "--against", "random", "--matches", 60, "--seed", 1, "--format", "json").stdout)
    assert [bot["name"] for bot in found["against"]] == ["random"]
    assert found["deals"] == 3 * 60
    assert found["total"]["different"] > 0
    assert all(record["seats"].count("random") == 2 for record in arena.records())
    assert "random" in arena(*found["positions"][0]["commands"][1].split()[1:]).stdout
    assert "60 matches against random" in arena("report").stdout


def test_a_tuning_confirms_its_values_against_its_opponents(arena):
    words = "tune", "greedy", "--game", "skopa", "--rule", "max_deals=1", "--param", "risk=0.0:4.0", "--matches", 400
    report = json.loads(arena(*words, "--against", "random", "--against", "greedy", "--format", "json").stdout)
    assert [each["opponent"] for each in report["test"]["against"]] == ["random", "greedy#2"]
    assert not any({"greedy", "greedy tuned"} <= set(record["seats"]) for record in arena.records())


@pytest.mark.parametrize(
    ("bots", "keys", "message"),
    [
        (3, {}, "`against` compares the first bot with the second, so it needs 2 bots, not 3"),
        (2, {"stop": False}, "`stop` cannot be false"),
        (2, {"duplicate": False}, "`duplicate` cannot be false"),
        (2, {"against": ["random"] * 11}, "there are 11 opponents, and the limit is 10"),
    ],
)
def test_a_config_that_cannot_be_paired_is_refused(arena, bots, keys, message):
    assert message in arena("run", arena.config(*["random"] * bots, **{"against": "greedy"} | keys), status=2).stderr


@pytest.mark.parametrize("level", [0.03, 0.5, 0.9])
@pytest.mark.parametrize("elo", [-300, 0, 20])
def test_a_difference_in_share_has_its_gap_in_elo(level, elo):
    (difference,) = share_difference(elo, np.array([level]))
    assert ELO_PER_LOGIT * (logit(level + difference / 2) - logit(level - difference / 2)) == pytest.approx(elo)


@pytest.mark.parametrize(("elo", "wrong"), [(0, "better"), (40, "not better")])
def test_the_error_rates_hold_against_a_far_stronger_opponent(elo, wrong):
    rng = np.random.default_rng(27)
    chances = np.array([1 / (1 + math.exp((300 - own) / ELO_PER_LOGIT)) for own in (elo, 0)])
    verdicts = []
    for _ in range(300):
        draws = rng.random((4000, 2, 2))
        alike = rng.random((4000, 2, 1)) < 0.6
        shares = (np.where(alike, draws[..., :1], draws) < chances).mean(1)
        levels = PairedSums(3, 0.5, by_elo=True).running_levels(shares)
        test = SequentialTest(0, 40, 0.05, 0.05, 0.5)
        test.feed(shares[:, 0] - shares[:, 1], np.zeros(4000), (0 * levels, share_difference(40, levels)))
        verdicts.append(test.verdict)
    assert verdicts.count(wrong) <= 0.07 * 300
    assert "inconclusive" not in verdicts


@pytest.mark.parametrize("bots", [("greedy", "spy.py"), ("spy.py", "greedy")])
def test_no_process_of_a_bot_among_bundled_ones_sees_two_seats_of_a_deal(arena, bots):
    arena.write(
        "spy.py",
        "import os\nfrom arena.sdk import serve\nserve(lambda ask: (ask.legal[0], str(os.getpid())))",
    )
    words = "--game", "skopa", "--rule", "max_deals=1", "--against", "random", "--no-branch", "--matches", 16
    arena("compare", *bots, *words, "--workers", 1)
    seats = {}
    for record in arena.records():
        (deal,) = record["deals"]
        for move, pid in deal.get("notes", {}).items():
            seats.setdefault((record["block"], pid), set()).add(deal["moves"][int(move)][0])
    assert len(seats) > 2 and all(len(own) == 1 for own in seats.values())
