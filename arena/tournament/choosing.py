"""Choose between whole matches and branches by a probe, and take the choice back if branching meets an obstacle."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from arena.core.text import listed
from arena.games.dealer import derived_seed
from arena.games.registry import find_game
from arena.referee.branching.findings import BranchPlan, Obstacles
from arena.referee.branching.probe import ProbeResult
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.start import outcomes_of
from arena.tournament.executors.tasks import Probe
from arena.tournament.labels import run_labels
from arena.tournament.settings import MethodChoice, Settings
from arena.tournament.watcher import Watcher

SCOUTS = 7
"""The `BranchPlan.scouts` for bots that differ only early in a deal."""


def probe(executor: Executor, task: Probe, watcher: Watcher) -> ProbeResult | None:
    """Return what a probe finds, or None if it was interrupted."""
    found = [outcome.result for outcome in outcomes_of(executor, [task], watcher)]
    return next((each for each in found if isinstance(each, ProbeResult)), None)


def disagreement_limit(settings: Settings) -> float:
    """Return the share of deals with a disagreement below which two bots are branched, or 0 if they never are."""
    stop = settings.stop
    scoring = find_game(settings.game).scoring(settings.rules)
    pays_below = scoring.branches_below
    if not stop or stop.branch == "never" or pays_below is None:
        return 0.0
    # The worth of a standing in Elo assumes equal players, which a common opponent need not be.
    if settings.against and scoring.ranked_by == "elo":
        return 0.0
    return pays_below if stop.branch == "where it pays" else math.inf


def with_chosen_method(settings: Settings, executor: Executor, watcher: Watcher) -> Settings:
    """Return a comparison's settings with the way in which it is played. Any other settings come back as they are."""
    if settings.choice:
        return settings
    below = disagreement_limit(settings)
    if not below:
        return settings
    if settings.has_bank:  # A branch would begin with a full bank.
        return replace(settings, choice=MethodChoice(0, "a time bank lasts for a whole match"))
    seed = derived_seed(settings.seed, "probe")
    task = Probe(settings.shape.seatings, seed, below)
    if settings.against:
        # Whole matches are then played twice, so branches cost no more however often the bots differ. Only audit them.
        others = settings.shape.sides - 1
        task = Probe([[bot, *[opponent] * others] for opponent in settings.opponents for bot in (0, 1)], seed, None)
    found = probe(executor, task, watcher)
    if found is None:
        return settings
    reason = whole_match_reason(found.obstacles, settings.names)
    if not reason and found.tried and found.parted >= below * found.tried:
        reason = "the bots choose differently in most deals"
    settings = replace(settings, choice=MethodChoice(found.decisions, reason, settings.duplicate, settings.luck))
    if reason:
        return settings
    # Bots that differ only early in a deal are best tried on many decks, of which few need to be played to the end.
    plan = BranchPlan(SCOUTS, found.last_phase) if found.parts_early else BranchPlan()
    return replace(settings, branching=plan, duplicate=False, luck=False)


def restart_settings(obstacles: Obstacles, settings: Settings) -> tuple[Settings, str]:
    """Return the settings with which a run starts over without its shortcut, and a sentence that says why."""
    reason = whole_match_reason(obstacles, run_labels(settings))
    plan = settings.branching
    if plan and plan.every_move:
        again = replace(settings, branching=replace(plan, with_history=True))
        return again, f"Starting over with branches that replay each match, because {reason}."
    if settings.shares_opponents:
        (opponent,) = obstacles.faulty | obstacles.remembering
        reason = f"{settings.names[opponent]} {'faulted' if obstacles.faulty else 'does not repeat its choices'}"
        choice = replace(settings.choice or MethodChoice(0), whole_because=reason, asks_every_move=True)
        again = replace(settings, choice=choice)
        return again, f"Starting over, and asking the opponents for every move, because {reason}."
    assert settings.choice
    choice = replace(settings.choice, whole_because=whole_match_reason(obstacles, settings.names))
    again = replace(settings, choice=choice, branching=None, duplicate=choice.duplicate, luck=choice.luck)
    return again, f"Starting over with whole matches, because {reason}."


def whole_match_reason(obstacles: Obstacles, names: Sequence[str]) -> str:
    """Return why these bots must play whole matches, if they must."""
    faulty = listed(dict.fromkeys(names[bot] for bot in sorted(obstacles.faulty)))
    remembering = listed(dict.fromkeys(names[bot] for bot in sorted(obstacles.remembering)))
    if faulty:
        return f"{faulty} faulted in a trial"
    return f"{remembering} may keep memory across a match" if remembering else ""
