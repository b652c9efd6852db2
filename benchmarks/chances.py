"""This benchmark holds the review's chances to win against what happened, in matches of a champion without search."""

import tempfile
from pathlib import Path

import numpy as np
from harness import timed, write_config
from tabulate import tabulate

from arena.analysis.review.chances import win_chances
from arena.core.resources import bundled
from arena.learning.network import Network
from arena.tournament.store.reader import RunReader

FORMS = ("skopa", "maestro", 400), ("preferans", "pera", 400)
EDGES = [0.1, 0.3, 0.5, 0.7, 0.9]


def main() -> None:
    for game, champion, matches in FORMS:
        network = Network(bundled("bots") / champion / "weights.npz")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            bots = [{"use": champion, "options": {"effort": 0}}] * 2
            config = write_config(folder, game=game, bots=bots, matches=matches, duplicate=False, seed=31)
            timed(folder, "run", config, "--out", "run")
            with RunReader(folder / "run") as run:
                pairs = [
                    (chance, rank == 1)
                    for record in run.records()
                    for deal in win_chances(record, network)
                    for by_seat in deal[::5]
                    for chance, rank in zip(by_seat, record.ranks, strict=True)
                ]
        chances, wins = np.array(pairs).T
        bands = np.digitize(chances, EDGES)
        rows = [[chances[bands == band].mean(), wins[bands == band].mean()] for band in np.unique(bands)]
        print(tabulate(rows, [f"{game}: chance", "Won"], floatfmt=".2f"), end="\n\n")


if __name__ == "__main__":
    main()
