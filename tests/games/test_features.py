"""A feature writer computes its offsets, and never writes outside its block and row."""

import numpy as np
import pytest

from arena.games.parts.features import BYTE_SCALE, FeatureWriter, recorder


def write(writer):
    writer.flags("cards", 0b1111_0101, 4)
    writer.group("seat", 1)
    writer.one_hot("role", 2, 3)
    writer.end_group()
    writer.mute(True)
    writer.scalar("absent", 1)
    writer.mute(False)
    writer.thermometer("count", 9, 2)
    writer.block("pair", 2)
    for index, value in ((-1, 1), (0, -0.5), (1, 100), (2, 1)):
        writer.set(index, value)


def test_a_recorder_gives_the_layout():
    write(writer := recorder())
    assert writer.blocks == [
        ("cards", 0, 4),
        ("seat[1].role", 4, 3),
        ("absent", 7, 1),
        ("count", 8, 2),
        ("pair", 10, 2),
    ]


@pytest.mark.parametrize(("dtype", "one", "most"), [(np.float32, 1, 1), (np.int8, BYTE_SCALE, 127)])
def test_a_row_is_cleared_and_filled_and_its_neighbours_stay(dtype, one, most):
    rows = np.full((3, 12), 7, dtype)
    writer = FeatureWriter(rows)
    writer.start_row(1)
    write(writer)
    writer.finish_row()
    assert rows[1].tolist() == [*(one * value for value in (1, 0, 1, 0, 0, 0, 1, 0, 1, 1, -0.5)), most]
    assert (rows[::2] == 7).all()


@pytest.mark.parametrize("width", [1, 5, 11, 13])
def test_blocks_that_do_not_fit_are_reported_and_overrun_nothing(width):
    rows = np.full((3, width), 7, np.int8)
    writer = FeatureWriter(rows)
    writer.start_row(1)
    write(writer)
    with pytest.raises(ValueError, match=f"12 features do not fit a row of {width}"):
        writer.finish_row()
    assert (rows[::2] == 7).all()
    with pytest.raises(IndexError):
        writer.start_row(3)
