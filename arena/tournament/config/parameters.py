"""Read the parameters of a tuning from `--param NAME=RANGE`, or from a config's `params`."""

import re
from collections.abc import Mapping
from typing import Literal

from arena.core.text import assigned, quoted, typed
from arena.tournament.config import values
from arena.tournament.config.document import Node
from arena.tournament.config.keys import MAX_CHOICES, RangeEntry
from arena.tournament.tuning.state import Parameter, Value

MAX_MAGNITUDE = 1e12
MIN_WIDTH = 1e-12
_WORD = re.compile(r"(?!.*\.\.(?!/)|.* [-+.]?\d)(\d+[^\W\d]\w*|(\.{0,2}/)?[^\W\d][\w ./+#-]*)")
"""A word begins with a letter, as `bold`, `ucb-1` and `nets/a.npz` do, or is like `2ply`."""
_FORMS = "Write LOW:HIGH, such as 0.5:2.5, or the choices with commas between them"


def read_parameter(name: str, node: Node, start: Mapping[str, object]) -> Parameter:
    """Return a parameter. Raise InputError if `start` has a value for it that lies outside its range."""
    parameter = _parameter(name, node, isinstance(start.get(name), float))
    if name in start and not _holds(parameter, start[name]):
        raise node.error(f"the starting value {quoted(assigned({name: start[name]}))} is not {described(parameter)}")
    return parameter


def described(parameter: Parameter) -> str:
    if parameter.kind == "choice":
        return f"one of {', '.join(map(typed, parameter.choices))}"
    noun = "whole number" if parameter.kind == "integer" else "number"
    return f"a {noun} from {parameter.low:.12g} to {parameter.high:.12g}"


def _parameter(name: str, node: Node, starts_real: bool) -> Parameter:
    if node.pairs is not None:
        fields = values.section(node, f"the parameter {quoted(name)}", RangeEntry.__struct_fields__)
        if not fields.keys() >= {"low", "high"}:
            raise node.error(f"the parameter {quoted(name)} needs both `low` and `high`")
        kind = values.choice(fields["type"], "type", ("real", "integer")) if "type" in fields else None
        return _range(name, node, fields["low"], fields["high"], kind or ("real" if starts_real else None))
    if node.items is not None:
        return _choice(name, node, node.items)
    text = values.text(node, f"the range of {quoted(name)}")
    if text.startswith("[") and text.endswith("]"):  # A config's list may come as an argument.
        text = text[1:-1]
    if ":" in text:
        ends = [Node(node.path, node.line, end.strip(), plain=True) for end in text.split(":")]
        if len(ends) != 2 or "," in text:
            raise node.error(f"{quoted(text)} is not a range. {_FORMS}")
        return _range(name, node, ends[0], ends[1], "real" if starts_real else None)
    return _choice(name, node, [Node(node.path, node.line, word.strip(), plain=True) for word in text.split(",")])


def _range(name: str, node: Node, first: Node, second: Node, kind: str | None) -> Parameter:
    low = values.real(first, "LOW")
    high = values.real(second, "HIGH")
    if not (-MAX_MAGNITUDE <= low <= high - MIN_WIDTH and low < high <= MAX_MAGNITUDE):
        raise node.error(
            f"the low end of {quoted(name)} must be below its high end, and both within ±{MAX_MAGNITUDE:.0e}"
        )
    if kind == "integer" and not (low.is_integer() and high.is_integer()):
        raise node.error(f"the ends of the integer {quoted(name)} must be whole numbers")
    # A range of 0:1 means a fraction, and not a choice between the two integers.
    is_share = low == 0 and high == 1
    looks_whole = not is_share and all(re.fullmatch(r"[-+−]?[\d_]+", end.text or "") for end in (first, second))
    chosen: Literal["real", "integer"] = "integer" if kind == "integer" or (looks_whole and not kind) else "real"
    return Parameter(name, chosen, low, high)


def _choice(name: str, node: Node, items: list[Node]) -> Parameter:
    if any(item.text is None or (item.plain and not item.text) for item in items):
        raise node.error(f"each choice of {quoted(name)} must be a word, a number or a switch")
    choices: dict[str, Value] = {repr(value): value for value in map(values.free, items)}
    if len(choices) < 2:
        raise node.error(f"{quoted(name)} has nothing to choose between. {_FORMS}")
    _refuse_broken_numbers(name, items)
    if len(choices) > MAX_CHOICES:
        raise node.error(f"{quoted(name)} has {len(choices):,} choices, and the limit is {MAX_CHOICES}")
    return Parameter(name, "choice", choices=tuple(choices.values()))


def _refuse_broken_numbers(name: str, items: list[Node]) -> None:
    """Refuse what is left of another notation, such as `(0.5, 2.5)` or `1,2,...,8`, when it is cut at its commas."""
    has_numbers = any(type(values.free(item)) in (int, float) for item in items)
    for item in items:
        text = values.free(item)
        if item.plain and isinstance(text, str) and (not _WORD.fullmatch(text) or (has_numbers and text[0].isdigit())):
            raise item.error(
                f"the choice {quoted(text)} of {quoted(name)} is neither a number nor a word. {_FORMS}. "
                "Any other text needs a list in a config, with quotes around each choice"
            )


def _holds(parameter: Parameter, value: object) -> bool:
    if parameter.kind == "choice":
        return value in parameter.choices
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return parameter.low <= value <= parameter.high and (parameter.kind == "real" or value == int(value))
