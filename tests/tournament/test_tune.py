"""`arena tune`."""

import json
import threading

import numpy as np
import pytest
import yaml
from msgspec.structs import replace
from sites import Site

import arena as library
from arena.tournament.config.arguments import from_python
from arena.tournament.config.parameters import read_parameter
from arena.tournament.tuning.optimisers import optimiser_of
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import OPTIMISERS, Parameter, Round, Tuning

ONE_DEAL = {"max_deals": 1}


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_every_optimiser_climbs_a_noisy_hill_beside_a_cliff_of_faults(optimiser):
    parameters = (
        Parameter("x", "real", -5, 5),
        Parameter("n", "integer", 1, 20),
        Parameter("s", "choice", choices=(*"abc",)),
    )
    space = Space(parameters)
    tuning = Tuning(parameters, optimiser, 20, 1)
    rng = np.random.default_rng(1)

    def height(point):
        values = space.values(point)
        return -abs(values["x"] - 2) - abs(values["n"] - 6) / 2 - 2 * (values["s"] != "b") if values["x"] < 4 else None

    start = space.point({"x": -4, "n": 18})
    for _ in range(tuning.planned_rounds):
        guess = optimiser_of(tuning, start, 1)
        level = rng.normal(0, 50)
        points = guess.candidates().tolist()
        results = [height(point) and height(point) + level + rng.normal(0, 0.5) for point in points]
        tuning = replace(tuning, rounds=(*tuning.rounds, Round(guess.centre.tolist(), points, results, 0.5, 0)))
    assert height(start) <= -12 and height(optimiser_of(tuning, start, 1).best()) > -1.5


@pytest.mark.parametrize(
    ("written", "start", "read"),
    [
        ("0.5:2", {}, ("real", 0.5, 2, ())),
        (" -3 : 8 ", {}, ("integer", -3, 8, ())),
        ("1:8", {"p": 2.5}, ("real", 1, 8, ())),
        ("0:1", {}, ("real", 0, 1, ())),
        ("1e-3:5%", {}, ("real", 0.001, 0.05, ())),
        ({"low": 0, "high": 1, "type": "integer"}, {}, ("integer", 0, 1, ())),
        ("bold, safe,2,true", {}, ("choice", 0, 0, ("bold", "safe", 2, True))),
        ("2ply,ucb-1,nets/a.npz", {}, ("choice", 0, 0, ("2ply", "ucb-1", "nets/a.npz"))),
        ("[1, 2]", {}, ("choice", 0, 0, (1, 2))),
        (["a:b", "1"], {"p": "1"}, ("choice", 0, 0, ("a:b", "1"))),
    ],
)
def test_a_range_is_read_as_it_is_meant(written, start, read):
    assert read_parameter("p", from_python("", written), start) == Parameter("p", *read)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"params": None}, "--param NAME=LOW:HIGH is missing"),
        ({"params": {"risk": "3:1"}}, "must be below its high end"),
        ({"params": {"risk": "a:b"}}, "LOW must be a number"),
        ({"params": {"risk": "0,5:2,5"}}, "is not a range"),
        ({"params": {"risk": "1-5"}}, "nothing to choose between"),
        *(
            ({"params": {"risk": written}}, "is neither a number nor a word")
            for written in (
                "(0.5,2.5)",
                "0,5-2,5",
                "1,2,...,8",
                "range(1,5)",
                "{1,2}",
                "0..1,0.1",
                "1;2,5",
                "1,2k",
                "from 5,to 7",
            )
        ),
        ({"params": {"risk": "a,,b"}}, "each choice"),
        ({"params": {"risk": (0, 1e99)}}, "within"),
        ({"options": {"risk": 7}}, "the starting value 'risk=7' is not a whole number from 0 to 3"),
        ({"params": {"risk": (0, 4, 1)}}, "with no step"),
        ({"matches": 5}, "at least 40 matches"),
        ({"optimiser": "spas"}, "Did you mean 'spsa'"),
        ({"against": "mika"}, "plays preferans, not skopa"),
    ],
)
def test_bad_arguments_are_named(keys, cause):
    with pytest.raises(library.InputError, match=cause):
        library.tune("greedy", game="skopa", **{"params": {"risk": (0, 3)}} | keys)


def test_a_config_with_every_kind_of_parameter_gives_values_that_are_tested_and_ready_to_paste(arena, browser):
    arena.write(
        "sub/tune.yaml",
        """game: skopa
rules: {max_deals: 1}
bot: {use: ../knobs.py, options: {slip: 0.9, level: 1, style: "<b>wild", risk: 1}}
against: greedy
params:
  slip: 0:1
  level: {low: 0, high: 8}
  style: ["<b>wild", calm]
""",
    )
    text = arena("tune", "sub/tune.yaml", "--option", "level=0", "--matches", 1500, "--seed", 1).stdout
    report = arena.report()
    best = report["best"]
    search = report["search"]
    assert report["verdict"] == "better" and text.splitlines()[-1] == report["summary"]
    assert best["style"] == "calm" and abs(best["slip"] - 0.3) < 0.3 and best["level"] in range(2, 7)
    assert [each["start"] for each in search["parameters"]] == [0.9, 0, "<b>wild"] and search["against"] == ["greedy"]
    assert search["matches"] + report["planned_matches"] <= 1500
    pasted = yaml.safe_load(next(line for line in text.splitlines() if "options:" in line))
    assert pasted == {"options": best | {"risk": 1}} and f"--option-a level={best['level']} " in text
    assert {json.dumps(own) for record in arena.records() for own in record["options"]} == {
        json.dumps(bot["options"]) for bot in report["bots"]
    }
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda problem: errors.append(problem))
    page.set_content(library.open_run(arena.folder / report["folder"]).render("html"))
    assert page.locator("figure svg").count() == 6 and not page.locator("b").count() and not errors
    shown = Site(arena, "view").open(browser).locator("section", has_text="To use these values").inner_text()
    assert yaml.safe_load(next(line for line in shown.splitlines() if "options:" in line)) == pasted


def test_workers_and_a_stop_change_nothing_and_idle_parameters_gain_nothing(arena):
    keys = {"game": "preferans", "rules": ONE_DEAL, "params": {"idle": (0.0, 1.0)}, "matches": 100, "seed": 2}
    keys["params"] |= {"void": (0.04, 0.06)}
    whole = library.tune("mika", workers=1, out=arena.folder / "whole", **keys)
    assert whole.report()["verdict"] != "better" and whole.report()["search"]["method"] == "branches"
    assert (
        "found no gain" in whole.render() and "To use" not in whole.render() and "no option 'idle'" in whole.warnings[0]
    )
    stop = threading.Event()
    with pytest.raises(library.Interrupted) as stopped:
        library.tune(
            "mika",
            workers=2,
            out=arena.folder / "parts",
            stop=stop,
            progress=lambda done, _: done > 40 and stop.set(),
            **keys,
        )
    assert "Unfinished: the search has played 1 of 2 rounds" in stopped.value.run.render("html")
    resumed = library.resume(stopped.value.run).report()
    for key in ("best", "search", "test"):
        assert resumed[key] == whole.report()[key]


def test_values_that_fault_are_avoided_and_a_bot_that_always_faults_is_an_error(arena):
    keys = {"game": "skopa", "rules": ONE_DEAL, "params": {"slip": (0, 1)}, "matches": 100, "seed": 1, "workers": 1}
    run = library.tune(arena.folder / "knobs.py", options={"crash_above": 0.6}, out=arena.folder / "some", **keys)
    assert run.report()["best"]["slip"] <= 0.6 and run.report()["search"]["faulted"] >= 3
    assert (
        "count as the worst" in run.warnings[0]
        and "too slippery" in (run.folder / "logs" / "knobs-tuned.log").read_text()
    )
    with pytest.raises(library.BotError, match="no values could be tried"):
        library.tune("greedy", **keys | {"params": {"risk": "high,low"}, "matches": 40}, out=arena.folder / "all")
    arena.write("needy.py", "from arena.sdk import serve\nserve(lambda ask: ask.legal[-(ask.options['slip'] > 0.5)])")
    with pytest.raises(library.BotError, match=r"(?s)faults with its starting values.*KeyError: 'slip'"):
        library.tune(arena.folder / "needy.py", **keys | {"matches": 40}, out=arena.folder / "start")


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_a_band_of_values_that_crash_neither_ends_the_search_nor_is_its_answer(arena, optimiser):
    # The best value lies in the middle of the band, so that is where the optimisers' guesses end up.
    options = {"slip": 0.7, "crash_between": [0.2, 0.4]}
    keys = {"game": "skopa", "rules": ONE_DEAL, "params": {"slip": (0.0, 0.8)}, "matches": 400, "seed": 1}
    run = library.tune(
        arena.folder / "knobs.py", options=options, optimiser=optimiser, out=arena.folder / "run", **keys
    )
    report = run.report()
    assert report["finished"] and not 0.2 < report["best"]["slip"] < 0.4
    assert not any(bot["faults"] for bot in report["bots"])


def test_a_bot_that_crashes_in_the_middle_of_its_range_is_tuned_from_its_own_values(arena):
    keys = {"game": "skopa", "rules": ONE_DEAL, "params": {"slip": (0.0, 1.0)}, "matches": 100, "seed": 1}
    run = library.tune(
        arena.folder / "knobs.py", options={"crash_between": [0.4, 0.6]}, out=arena.folder / "run", **keys
    )
    assert run.report()["finished"] and not 0.4 < run.report()["best"]["slip"] < 0.6


def test_a_small_budget_tests_for_the_usual_gain_and_says_that_it_ran_out(arena):
    done = arena("tune", "mika", "--game", "preferans", "--param", "void=0.0:0.1", "--matches", 60, "--seed", 1)
    report = arena.report()
    assert report["test"]["bounds"] == [0, 20] and report["verdict"] == "inconclusive"
    assert "the budget ran out" in done.stdout and "Tuning void (a number from 0 to 0.1)" in done.stderr


def test_a_search_on_branches_starts_over_when_it_finds_memory(arena):
    words = "--game", "preferans", "--rule", "max_deals=3", "--param", "bid=5.0:7.0", "--matches", 300, "--seed", 1
    done = arena("tune", "knobs.py", "--option", "grudge=7S 8D", *words)
    search = arena.report()["search"]
    assert "Starting the search over" in done.stderr and search["method"] == "whole matches"
    assert search["rounds"] == search["planned_rounds"]


def test_an_option_that_acts_only_through_memory_is_found(arena):
    keys = {"game": "preferans", "rules": {"max_deals": 4}, "matches": 500, "optimiser": "bayes", "seed": 1}
    keys |= {"options": {"grudge": "no card"}, "params": {"grudge": ["no card", ""]}}
    report = library.tune(arena.folder / "knobs.py", out=arena.folder / "run", **keys).report()
    assert report["search"]["method"] == "whole matches" and report["best"] == {"grudge": "no card"}
