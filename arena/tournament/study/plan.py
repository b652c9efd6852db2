"""What a study varies, as its folder's study.json holds it in format 1.

A study is one ordinary run for each set of rules. All the variants of its bots play in that run, and so are rated on
one scale. A cell, which is one combination of all the values, is a choice of a run and of one variant of each bot.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import msgspec

from arena.core.errors import InputError
from arena.referee.launch.files import STUDY_FILE

FORMAT = 1
Values = dict[str, Any]
"""Values by the names of their axes."""


class Axis(msgspec.Struct, frozen=True):
    name: str
    values: list[Any]


class StudyRun(msgspec.Struct, frozen=True):
    folder: str
    """It is relative to the study's."""
    values: Values


class Variant(msgspec.Struct, frozen=True):
    name: str
    """Its name in the runs."""
    bot: str
    """The name of the config's bot that it is a variant of."""
    values: Values


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str
    axes: list[Axis]
    runs: list[StudyRun]
    variants: list[Variant]

    @property
    def cells_a_run(self) -> int:
        return prod(len(axis.values) for axis in self.axes) // len(self.runs)

    @classmethod
    def read(cls, folder: Path) -> "Plan":
        path = folder / STUDY_FILE
        try:
            content = path.read_bytes()
            if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
                raise InputError(f"{path} has format {version}. Upgrade arena to open it.")
            return msgspec.json.decode(content, type=cls)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is damaged ({error}). Each folder beside it is a run, and still opens.") from None


class _Versioned(msgspec.Struct):
    format: int


def combinations_of(axes: list[Axis]) -> Iterator[Values]:
    """Yield every combination of values. The last axis changes fastest."""
    for values in product(*(axis.values for axis in axes)):
        yield {axis.name: value for axis, value in zip(axes, values, strict=True)}


def identity(value: object) -> bytes:
    """Return a key that tells values apart as a bot would see them, so that `true` is not 1."""
    return msgspec.json.encode(value, order="sorted")


def is_within(part: Mapping[str, Any], whole: Mapping[str, Any]) -> bool:
    return all(identity(value) == identity(whole[name]) for name, value in part.items())
