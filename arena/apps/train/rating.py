"""Evaluating a training's bot by an ordinary run against another bot, and plotting the results."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.analysis.output import number_text
from arena.analysis.reports.html.drawing import COLOURS, Axes, chart, labels, margins
from arena.apps.train.folder import EstimateWithInterval, Rating, Training
from arena.apps.train.trials import LEARNER_NAME
from arena.core.text import assigned, printable

MEAN_ELO = 1500


def rating_of(report: dict[str, Any], training: Training) -> Rating:
    learner, opponent = sorted(report["bots"], key=lambda bot: bot["name"] != LEARNER_NAME)
    elo = _elo_lead(learner["elo"]), _elo_lead(learner["elo_low"]), _elo_lead(learner["elo_high"])
    name = opponent["name"] + f" ({assigned(opponent['options'])})" * bool(opponent["options"])
    return Rating(training.seconds, training.steps, name, report["matches"], elo, _score_lead(report))


def _elo_lead(elo: float | None) -> float | None:
    """Return the lead of a bot with this Elo over the only other. The two lie symmetrically about the mean."""
    return elo and round(2 * (elo - MEAN_ELO), 1)


def _score_lead(report: dict[str, Any]) -> EstimateWithInterval:
    if not report["head_to_head"]:  # One of the bots was disqualified.
        return None, None, None
    pair = report["head_to_head"][0]
    gap = pair.get("score_gap")
    low = pair.get("score_gap_low")
    high = pair.get("score_gap_high")
    if pair["bot"] == LEARNER_NAME:
        return gap, low, high
    return _negated(gap), _negated(high), _negated(low)


def _negated(value: float | None) -> float | None:
    return -value if value else value


def rating_line(rating: Rating) -> str:
    def with_interval(estimate: EstimateWithInterval, form: str) -> str:
        value, low, high = (number_text(part, form) for part in estimate)
        return f"{value} ({low} to {high})"

    minutes, seconds = divmod(round(rating.seconds), 60)
    return (
        f"{minutes:3}:{seconds:02}  {rating.steps / 1e6:6.1f} million steps  against {printable(rating.opponent)}: "
        f"Elo {with_interval(rating.elo, '+,.0f')}, score {with_interval(rating.score, '+,.1f')}"
    )


def plot(ratings: Sequence[Rating]) -> str:
    """Return an SVG of the ratings against the latest opponent."""
    opponent = ratings[-1].opponent
    return chart("progress", 3.2, _draw, [each for each in ratings if each.opponent == opponent]).svg


def _draw(axes: Axes, ratings: Sequence[Rating]) -> None:
    minutes = [each.seconds / 60 for each in ratings]
    elo, low, high = np.array([each.elo for each in ratings], dtype=float).T
    axes.axhline(0, color="#666", linewidth=1)
    axes.fill_between(minutes, low, high, color=COLOURS[0], alpha=0.2, linewidth=0)
    axes.plot(minutes, elo, color=COLOURS[0], marker="o", markersize=4)
    axes.set(
        xlim=(0, None),
        xlabel="Minutes of training",
        ylabel=f"Elo over {labels([ratings[-1].opponent])[0]}, with 95% band",
    )
    axes.grid(axis="y")
    margins(axes, 0.8, 0.2, 0.55)
