"""The examples that a network imitates: positions, each with the ply that a bot chose there."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.records import Record
from arena.games.moves import Move
from arena.games.parts.position import Position
from arena.games.replayer import replay_record
from arena.learning import inputs
from arena.learning.inputs import Bytes
from arena.learning.layouts import NetworkLayout

CHUNK = 4096
"""This number of positions is turned into rows at a time."""


class Choice(NamedTuple):
    position: Position
    candidate: int
    """The index of the chosen one among the position's candidates."""


class Examples(NamedTuple):
    """The candidates of all the positions lie in one array, position after position."""

    rows: Bytes
    """What the seat saw, and then the secrets. Those are zero where the hidden cards are not known."""
    candidates: Bytes
    counts: NDArray[np.int64]
    chosen: NDArray[np.int64]

    @property
    def size(self) -> int:
        return len(self.rows)

    @classmethod
    def of(cls, choices: Iterable[Choice], layout: NetworkLayout, knows_secrets: bool = True) -> "Examples":
        parts: list[Examples] = []
        rest = iter(choices)
        while not parts or parts[-1].size == CHUNK:
            chunk = list(islice(rest, CHUNK))
            positions = [choice.position for choice in chunk]
            rows = inputs.position_rows(positions, layout, with_secrets=True)
            rows[:, layout.public.size :] *= knows_secrets
            chosen = np.array([choice.candidate for choice in chunk], np.int64)
            parts.append(cls(rows, *inputs.candidate_rows(positions, layout), chosen))
        return cls.joined(parts)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def picked(self, indices: NDArray[np.int64]) -> "Examples":
        counts = self.counts[indices]
        shifts = (self.counts.cumsum()[indices] - counts.cumsum()).repeat(counts)
        candidates = self.candidates[np.arange(len(shifts)) + shifts]
        return Examples(self.rows[indices], candidates, counts, self.chosen[indices])


def choices_in(records: Iterable[Record], name: str, rng: Random) -> Iterator[Choice]:
    """Yield the choices that the bot of this name made in some matches."""
    for record in records:
        for step in replay_record(record):
            if step.played is None:
                continue
            state = step.match.state
            if not step.move:
                position = step.match.game.position(state.rules)
                position.follow(state.copy())
            if (record.seats or [])[state.turn] == name and not step.by_stand_in:
                yield from choices_of(position, step.played, rng)
            else:
                for ply in position.plies_of(step.played):
                    position.apply(ply)


def choices_of(position: Position, move: Move, rng: Random) -> Iterator[Choice]:
    """Make a move in a position, and yield each real choice in it. Its plies come in any order, as in play."""
    plies = position.plies_of(move)
    for ply in rng.sample(plies, len(plies)):
        before = position.copy()
        before.refresh()
        candidates = before.candidates()
        if len(candidates) > 1 and (candidate := before.candidate_like(ply)) in candidates:
            yield Choice(before, candidates.index(candidate))
        position.apply(ply)
