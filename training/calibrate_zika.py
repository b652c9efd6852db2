"""This script measures what becomes of open-hand values in real play, and writes bots/zika/calibration.json.

    python training/calibrate_zika.py RUN... [--out FILE]

Each contract that was played in these Preferans runs is solved from its first card, and compared with the
tricks that its declarer really took. Runs under `absent_sits_out` give only the table for a defender who plays alone,
and the other runs the other tables. None may have `stop_at_five`, which hides how a contract would have ended.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from arena.core.records import Record
from arena.core.resources import bundled
from arena.games.preferans.rules.cards import NUMBERS, SUITS, trump_of
from arena.games.preferans.rules.view import PreferansView
from arena.games.replayer import replay_record
from arena.search import solve
from arena.tournament.store.reader import RunReader

TABLE = bundled("bots") / "zika" / "calibration.json"


def open_and_real(record: Record) -> Iterator[tuple[str, int, int]]:
    """Yield for each contract that was played its kind, and the declarer's tricks with open cards and in fact."""
    for step in replay_record(record):
        state = step.match.state
        view = state.view(0)
        assert isinstance(view, PreferansView)
        if view.contract is None or view.declarer is None:
            continue
        trump = [*SUITS, None][trump_of(NUMBERS[view.contract])]
        if view.phase == "play" and not view.cards_played():
            hands = [seen.hand for seat in range(3) if isinstance(seen := state.view(seat), PreferansView)]
            solved = solve(
                hands, view.declarer, state.turn, trump, view.contract == "betl", (), view.playing
            ).declarer_tricks
        elif step.played is None and view.cards_played() and (len(view.playing) == 2) == state.rules["absent_sits_out"]:
            kind = "alone" if len(view.playing) == 2 else "trumps" if trump else view.contract
            yield kind, solved, view.tricks[view.declarer]


@click.command(help=__doc__)
@click.argument("runs", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=TABLE)
def main(runs: tuple[Path, ...], out: Path) -> None:
    seen: defaultdict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for folder in runs:
        with RunReader(folder) as run:
            for record in run.records():
                for kind, solved, real in open_and_real(record):
                    seen[kind][solved, real] += 1
    table = json.loads(TABLE.read_text())
    for kind in seen.keys() - {"betl"}:
        # The table gives the probability of each difference from -2 to 2, in close contracts.
        extras = Counter(min(max(real - solved, -2), 2) for solved, real in seen[kind].elements() if 4 <= solved <= 7)
        table[kind] = [round((extras[extra] + 0.5) / (extras.total() + 2.5), 3) for extra in range(-2, 3)]
    # The table gives the probability that betl is made, when open-hand defenders would give the declarer no
    # trick, one, or more.
    if betls := Counter((min(solved, 2), real == 0) for solved, real in seen["betl"].elements()):
        table["betl"] = [round((betls[n, True] + 0.5) / (betls[n, True] + betls[n, False] + 1), 3) for n in range(3)]
    out.write_text(json.dumps(table) + "\n")
    print({kind: counts.total() for kind, counts in seen.items()}, table)


if __name__ == "__main__":
    main()
