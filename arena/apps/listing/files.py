"""Describe for the list what is kept outside a store: studies, trainings, people's games, and the table's rooms."""

from collections.abc import Callable
from pathlib import Path

from arena.analysis.output import estimate_text
from arena.apps.listing.model import Item, saved_at
from arena.apps.play import saved
from arena.apps.train.folder import CHECKPOINT, load
from arena.core.records import Record
from arena.core.text import counted, listed, path_text
from arena.tournament.labels import labelled
from arena.tournament.study.plan import Plan


def describe_study(folder: Path, describe_run: Callable[[Path], Item]) -> Item:
    plan = Plan.read(folder)
    runs = [describe_run(folder / each.folder) for each in plan.runs]
    results = dict.fromkeys(run.result for run in runs)
    return Item(
        path=path_text(folder),
        kind="study",
        time=runs[0].time,
        game=runs[0].game,
        bots=list(dict.fromkeys(variant.bot for variant in plan.variants)),
        matches=sum(run.matches or 0 for run in runs),
        planned_matches=sum(run.planned_matches or 0 for run in runs),
        finished=all(run.finished for run in runs),
        result=runs[0].result if len(results) == 1 else "it depends on the rules",
        summary=f"A study of {listed(axis.name for axis in plan.axes)}: {'; '.join(results)}.",
    )


def describe_training(folder: Path) -> Item:
    training, _ = load(folder)
    result = "not rated"
    if training.ratings:
        rating = training.ratings[-1]
        result = f"{estimate_text(*rating.elo, '+,.0f', 'Elo')} against {rating.opponent}"
    return Item(
        path=path_text(folder),
        kind="training",
        time=saved_at(folder / CHECKPOINT),
        game=training.game,
        bots=[path_text(Path(folder.absolute().name))],
        finished=training.seconds >= training.planned_seconds,
        result=result,
        summary=f"After {counted(training.steps, 'step')} of training: {result}.",
    )


def describe_record(path: Path) -> Item:
    record = saved.load(path, Record)
    players = labelled(record).seats or [f"seat {seat}" for seat in range(len(record.ranks))]
    winners = [player for player, rank in zip(players, record.ranks, strict=True) if rank == 1]
    scores = ", ".join(map(str, record.scores))
    result = f"{'drawn' if len(winners) == len(players) else f'{listed(winners)} won'} ({scores})"
    return Item(
        path=path_text(path),
        kind="game",
        time=saved_at(path),
        game=record.game,
        bots=players,
        matches=1,
        finished=True,
        result=result,
        summary=f"After {counted(len(record.deals), 'deal')}: {result}.",
    )


def describe_saved_game(path: Path) -> Item:
    game = saved.load(path, saved.SavedGame)
    result = f"saved in deal {max(len(game.deals), 1)}"
    return Item(
        path=path_text(path),
        kind="game",
        time=saved_at(path),
        game=game.game,
        bots=[player.name for player in game.players],
        finished=False,
        result=result,
        summary=f"The game was {result}. `arena play --resume` goes on with it.",
    )


def describe_rooms(folder: Path) -> Item:
    """Describe the open rooms together, because the name of a room's file is the key that lets a visitor in."""
    result = counted(len(list(folder.glob("*.json"))), "open room")
    return Item(
        path=path_text(folder),
        kind="rooms",
        time=saved_at(folder),
        result=result,
        summary=f"The web table has {result}.",
    )
