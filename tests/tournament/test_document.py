"""Blanks at the ends of a YAML file's lines."""

import pytest

from arena.tournament.config.document import read_document
from arena.tournament.config.values import free


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("block", "value"),
    [
        ("|\n  x .  \n  . o\t\n", "x .  \n. o\t\n"),
        ("|-\n  x \n     \n  \n\n    o \n", "x \n   \n\n\n  o "),
        ("|2\n    x \n  # o \n", "  x \n# o \n"),
        (">\n  x \n  o\n", "x  o\n"),
        ("&name\n  | \t\n  x \n", "x \n"),
        # YAML would refuse these blanks, which are no part of the value.
        ("| \t\n      \n  x \n\t\n  o\n \t\n", "\nx \n\no\n"),
        ("|\n    \n", ""),
    ],
)
def test_a_block_keeps_them_and_all_else_drops_them(tmp_path, block, value, ending):
    text = f"before: a | \t\n# \u2028\nblock: {block}after: \t\n  - 1\t\n"
    (tmp_path / "file").write_bytes(text.replace("\n", ending).encode())
    assert free(read_document(tmp_path / "file")) == {"before": "a |", "block": value, "after": [1]}
