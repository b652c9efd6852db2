"""A stored run as a pandas DataFrame of its matches, deals or decisions. `Run.frame` lists the columns."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.analysis.exports import RowMaker
from arena.analysis.shared_views import ListPool
from arena.core.errors import ArenaError, InputError
from arena.core.installation import missing_package
from arena.core.text import quoted, suggestion
from arena.tournament.results import every_match
from arena.tournament.store.reader import RunReader

if TYPE_CHECKING:
    import pandas

LEVELS = ("matches", "deals", "decisions")
DEAL_COLUMNS = ("match", "block", "deal", "side", "bot", "dealer", "points", "score")
DECISION_COLUMNS = (
    *("match", "block", "deal", "move", "seat", "bot"),
    *("view", "legal", "played", "note", "seed", "stats"),
)


def data_frame(run: RunReader, level: str) -> "pandas.DataFrame":
    if level not in LEVELS:
        raise InputError(f"there is no frame of {quoted(level)}. {suggestion(str(level), LEVELS)}")
    try:
        import pandas
    except ImportError:
        raise ArenaError(missing_package("a frame", "pandas")) from None
    if level == "matches":
        return pandas.DataFrame(_match_columns(run))
    if level == "deals":
        return pandas.DataFrame(list(_deal_rows(run)), columns=list(DEAL_COLUMNS))
    with _collection_paused():
        return pandas.DataFrame(_decision_columns(run))


@contextmanager
def _collection_paused() -> Iterator[None]:
    """Keep Python from searching millions of new lists for cycles, again and again. They have none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _decision_columns(run: RunReader) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {name: [] for name in DECISION_COLUMNS}
    pool = ListPool()
    for rows in RowMaker(run, view_of=pool.view_of).rows("decision"):
        for row in rows:
            row["legal"] = pool.shared("legal", row["legal"])
        for name, cells in columns.items():
            cells += map(itemgetter(name), rows)
    return columns


def _match_columns(run: RunReader) -> dict[str, Any]:
    """Return the columns of the matches. They come from the packed sides, so no match is replayed."""
    numbers, sides = every_match(run)
    numbers = numbers.repeat(run.shape.sides)
    is_first = sides["rank"] == 1
    is_left_out = np.isin(sides["bot"], list(run.discipline().disqualified)).any(1)

    def as_integers(values: Any) -> Any:
        return values.ravel().astype(np.int64)

    return {
        "match": numbers,
        "block": numbers // run.shape.block_matches,
        "side": np.tile(np.arange(run.shape.sides), len(sides)),
        "bot": np.array(run.settings.names, dtype=object)[sides["bot"].ravel()],
        "score": as_integers(sides["score"]),
        "rank": as_integers(sides["rank"]),
        "won": (is_first & (is_first.sum(1, keepdims=True) == 1)).ravel(),
        "forfeited": sides["forfeited"].ravel().astype(bool),
        "rated": ~is_left_out.repeat(run.shape.sides),
        "deals": as_integers(sides["deals"]),
        "decisions": as_integers(sides["decisions"]),
        "thinking_ms": 1000 * sides["thinking"].ravel().astype(np.float64),
        **{name: as_integers(sides["counters"][..., place]) for place, name in enumerate(run.scoring.counters)},
    }


def _deal_rows(run: RunReader) -> Iterator[tuple[object, ...]]:
    seats = [run.game.sides(run.settings.rules).index(side) for side in range(run.shape.sides)]
    for row in chain.from_iterable(RowMaker(run).rows("deal")):
        for side, seat in enumerate(seats):
            own = row["points"][seat], row["scores"][seat]
            yield row["match"], row["block"], row["deal"], side, row["seats"][seat], row["dealer"], *own
