"""A training's bot is rated by an ordinary run against another bot, and its ratings are plotted."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.analysis.output import number_text
from arena.analysis.reports.html.drawing import COLOURS, Axes, chart, labels, margins
from arena.apps import library
from arena.apps.train.folder import Lead, Rating, Training
from arena.core.text import printable
from arena.games.dealer import derived_seed
from arena.tournament.config.bots import pinned
from arena.tournament.watcher import Watcher

MOST_DEALS = 30
"""A beginner's Preferans matches would go on far longer."""
NAME = "the learner"


def rate(folder: Path, training: Training, matches: int, workers: int, watcher: Watcher) -> Rating:
    """Play the saved bot on cards that no training and no earlier rating has used."""
    config = {
        "game": training.game,
        "rules": training.rules | {"max_deals": min(training.rules["max_deals"], MOST_DEALS)},
        "bots": [{"use": str(folder.resolve()), "name": NAME}, pinned(training.against)],
        "seed": derived_seed(int(training.seed), f"rating {len(training.ratings)}"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        run = library.run(config, out=Path(scratch, "run"), matches=matches, workers=workers, progress=watcher)
        report = run.report()
    own, other = sorted(report["bots"], key=lambda bot: bot["name"] != NAME)
    # Two bots' Elo lie evenly about 1500, so the lead is twice the learner's own.
    elo, low, high = (own[key] and round(2 * (own[key] - 1500), 1) for key in ("elo", "elo_low", "elo_high"))
    met: dict[str, Any] = next(iter(report["head_to_head"]), {})  # They have not met if one was disqualified.
    gap, *ends = (met.get(f"score_gap{part}") for part in ("", "_low", "_high"))
    if met.get("bot") != NAME:
        gap, *ends = (part and -part for part in (gap, *reversed(ends)))
    score = gap, ends[0], ends[1]
    return Rating(training.seconds, training.steps, other["name"], report["matches"], (elo, low, high), score)


def described(rating: Rating) -> str:
    def shown(lead: Lead, form: str) -> str:
        value, low, high = (number_text(part, form) for part in lead)
        return f"{value} ({low} to {high})"

    minutes, seconds = divmod(round(rating.seconds), 60)
    return (
        f"{minutes:3}:{seconds:02}  {rating.steps / 1e6:6.1f} million steps  against {printable(rating.opponent)}: "
        f"Elo {shown(rating.elo, '+,.0f')}, score {shown(rating.score, '+,.1f')}"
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
