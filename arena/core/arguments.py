"""Check the arguments of the public Python API. numpy's values count as the plain ones that they stand for."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from arena.core.text import quoted


def plain(value: object) -> Any:
    """Return a value as Python's own types, at any depth. Raise ValueError if it holds anything else."""
    try:
        return msgspec.to_builtins(value, enc_hook=_unwrapped, builtin_types=(bytes,))
    except (TypeError, RecursionError) as error:
        raise ValueError(f"{quoted(value)} is not plain data: {error}") from None


def unboxed(value: object) -> object:
    """Return a numpy scalar or array as Python's own number, text or list, and any other value as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def whole_number(name: str, value: object, allowed: range | None = None) -> int:
    number = unboxed(value)
    if type(number) is int and (allowed is None or number in allowed):
        return number
    bounds = "" if allowed is None else f" from {allowed.start:,} to {allowed.stop - 1:,}"
    raise ValueError(f"{name} must be a whole number{bounds}, not {value!r:.60}")


def switch(name: str, value: object) -> bool:
    given = unboxed(value)
    if not isinstance(given, int) or given not in (0, 1):
        raise ValueError(f"{name} must be True or False, not {value!r:.60}")
    return bool(given)


def real_number(name: str, value: object) -> float:
    number = unboxed(value)
    if type(number) is int or (type(number) is float and not math.isnan(number)):
        return number
    raise ValueError(f"{name} must be a number, not {value!r:.60}")


def legal_texts(name: str, values: object, legal: Collection[str]) -> list[str]:
    """Return a list of one or more moves, all of them legal."""
    moves = texts(name, values)
    if not moves:
        raise ValueError(f"{name} must hold at least one move")
    for move in moves:
        if move not in legal:
            raise ValueError(f"{move!r:.60} is not a legal move")
    return moves


def texts(name: str, values: object) -> list[str]:
    """Return a list of strings, such as moves or cards."""
    found = items(name, values)
    if not all(isinstance(item, str) for item in found):
        raise ValueError(f"{name} must be a list of strings, not {values!r:.60}")
    return list(map(str, found))


def items(name: str, values: object) -> list[Any]:
    """Return the items of a list, or of anything else that can be iterated but a string."""
    found = unboxed(values)
    if not isinstance(found, Iterable) or isinstance(found, str | bytes):
        raise ValueError(f"{name} must be a list, not {values!r:.60}")
    return list(found)


def _unwrapped(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return list(value)
    raise TypeError(f"it holds a {type(value).__name__}")
