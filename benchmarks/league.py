"""This benchmark simulates a league's matchmaking against a round-robin, and times `show` on large leagues."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import timed
from msgspec.structs import replace
from tabulate import tabulate

from arena.league import ladder
from arena.tournament.results import pages
from arena.tournament.settings import Settings
from arena.tournament.stats.blocks import Blocks
from arena.tournament.stats.matchmaking import LadderSummary, best_table
from arena.tournament.store.rows import BlockRows
from arena.tournament.store.writer import RunWriter

BOTS = 20
LADDERS = 20
BATCH = 4
CHECKPOINTS = (1, 2, 4, 8, 12)
"""The simulation is measured after these many thousands of blocks."""
LEAGUES = ("skopa", 100, 1_000_000), ("skopa", ladder.MAX_ENTRIES, 200_000), ("preferans", ladder.MAX_ENTRIES, 60_000)
"""`show` is timed on a league of each of these games, numbers of versions and numbers of matches."""
ANCHORS = {"skopa": "greedy", "preferans": "mika"}
GAP = 100_000
"""This is the stride of block numbers between versions, since a league leaves gaps between its jobs."""


def misplacement(seed: int, adaptive: bool) -> Iterator[float]:
    """Yield at each checkpoint the sum of the true Elo gaps of all the pairs that are in the wrong order."""
    chance = np.random.default_rng(seed)
    survey = LadderSummary(BOTS, 2, 2, None)
    truth = chance.normal(0, 200, BOTS)
    turns = itertools.cycle(itertools.combinations(range(BOTS), 2))
    for blocks in range(BATCH, 1000 * CHECKPOINTS[-1] + 1, BATCH):
        one, other = best_table(survey.posterior(), range(BOTS), 2) if adaptive else next(turns)
        won = chance.binomial(2, 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400)), (BATCH, 1)).astype(float)
        survey.add(Blocks(np.tile([one, other], (BATCH, 1)), np.full((BATCH, 1), 2.0), won, *np.ones((2, BATCH, 2))))
        if blocks / 1000 in CHECKPOINTS:
            values = survey.posterior().values
            gaps = truth[:, None] - truth
            yield float(gaps[(gaps > 0) & (values[:, None] <= values)].sum())


def with_copies(settings: Settings, versions: int) -> Settings:
    while len(settings.bots) < versions:
        settings = ladder.with_bot(settings, replace(settings.bots[0], name="copy"))
    return settings


def fill_league(folder: Path, game: str, versions: int, matches: int) -> None:
    """Make a league, and fill it with copies of a few real blocks that are given to other bots."""
    anchors = "--anchor", ANCHORS[game], "--anchor", "random"
    timed(folder.parent, "league", "init", folder, "--game", game, *anchors, "--no-sandbox")
    with RunWriter(folder) as store:
        store.add(settings=with_copies(store.settings, store.shape.table_size))
    timed(folder.parent, "league", "run", folder, "--matches", 120)
    chance = np.random.default_rng(1)
    with RunWriter(folder) as store:
        settings = with_copies(store.settings, versions)
        shape = store.shape
        real = np.concatenate([page.sides for page in pages(store, ())])
        plays = [play for (play,) in store._rows("SELECT play FROM plays ORDER BY block")]
        blocks = shape.blocks_for(matches) - len(real)
        rows = []
        for place in range(blocks):
            sides = real[place % len(real)].copy()
            play = plays[place % len(real)]
            sides["bot"] = chance.choice(versions, shape.table_size, replace=False)[sides["bot"]]
            block = store.next_block() + place + GAP * (place * versions // blocks)
            rows.append(BlockRows.of(block, shape.block_matches, sides.tobytes(), play, []))
        store.add(rows, settings=settings)


def show_row(game: str, versions: int, matches: int) -> list[object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "ladder"
        fill_league(folder, game, versions, matches)
        table, json, html = (
            timed(folder.parent, "league", "show", folder, "--format", form, keep_output=False).seconds
            for form in ("table", "json", "html")
        )
    return [game, versions, matches, table, json, html, html / table]


def main() -> None:
    headers = ["show", "Versions", "Matches", "Table, s", "JSON, s", "HTML, s", "HTML ÷ table"]
    print(tabulate([show_row(*case) for case in LEAGUES], headers, floatfmt=".1f", intfmt=","))
    rows = [
        [title, *np.mean([list(misplacement(seed, adaptive)) for seed in range(LADDERS)], axis=0)]
        for title, adaptive in (("round-robin", False), ("league", True))
    ]
    print(
        tabulate(rows, ["Misplacement after matches", *(f"{2000 * point:,}" for point in CHECKPOINTS)], floatfmt=".0f")
    )


if __name__ == "__main__":
    main()
