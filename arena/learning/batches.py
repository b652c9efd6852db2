# cython: initializedcheck=False, wraparound=False
"""The compiled loops over many positions. inputs.py wraps them, and batches.pxd gives the C types."""

from typing import Any

from arena.games.parts.features import FeatureWriter
from arena.games.parts.position import Position


def write_positions(positions: list[Position], writer: FeatureWriter, with_secrets: bool) -> None:
    """Write a row for each position. That of a finished one stays zero."""
    for row in range(len(positions)):
        position = positions[row]
        writer.start_row(row)
        if not position.over:
            position.write_information_set(writer)
            if with_secrets:
                position.write_secret(writer)
            writer.finish_row()


def write_candidates(positions: list[Position], writer: FeatureWriter) -> None:
    """Write a row for each candidate of each position."""
    row = 0
    for position in positions:
        position.prepare_plies()
        for index in range(position.candidate_count):
            writer.start_row(row)
            position.write_ply(writer, position.candidate(index))
            writer.finish_row()
            row += 1


def write_value_terms(positions: list[Position], turns: Any, seats: Any, stakes: Any, leads: Any) -> None:
    """Fill a row of each array for each position. Where `leads` has more columns than seats, those repeat."""
    for row in range(len(positions)):
        position = positions[row]
        turns[row] = position.turn
        seats[row] = position.seats
        stakes[row] = 0.0 if position.over else position.stake()
        for seat in range(leads.shape[1]):
            leads[row, seat] = position.lead(seat) if seat < position.seats else leads[row, seat - position.seats]


def successors(positions: list[Position], rows: Any, choices: Any) -> list[Position]:
    """Return for each of `rows` that position after the candidate whose index is the matching choice."""
    found = []
    for index in range(len(rows)):
        position = positions[rows[index]]
        found.append(position.after(position.candidate(choices[index])))
    return found


def play_all(positions: list[Position], choices: Any) -> None:
    """Play in each position the candidate whose index is the matching choice."""
    for row in range(len(positions)):
        position = positions[row]
        position.play(position.candidate(choices[row]))
