"""A study as a pandas DataFrame, with a column for each axis."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from arena.analysis.dataframes import data_frame
from arena.tournament.store.reader import RunReader
from arena.tournament.study.plan import Values, Variant

if TYPE_CHECKING:
    import pandas


def study_frame(runs: Mapping[Path, Values], variants: Sequence[Variant], level: str) -> "pandas.DataFrame":
    """Join the runs' frames. In the column of a bot's axis, the rows of other bots are empty."""
    by_name = {variant.name: variant for variant in variants}
    bot_axes = dict.fromkeys(name for variant in variants for name in variant.values)
    frames = []
    for folder, values in runs.items():
        with RunReader(folder) as run:
            frame = data_frame(run, level)
        columns = {name: [value] * len(frame) for name, value in values.items()}
        if variants:
            rows = [by_name[name] for name in frame["bot"]]
            columns |= {name: [variant.values.get(name) for variant in rows] for name in bot_axes}
            frame["bot"] = [variant.bot for variant in rows]
        frames.append(frame.assign(**columns)[[*columns, *frame.columns]])
    import pandas  # `data_frame` has said what to do if it is missing.

    return pandas.concat(frames, ignore_index=True)
