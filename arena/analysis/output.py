"""Write tables and sentences in each output format. A bot's name or words stay plain text in all of them."""

import csv
import io
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import NoneType
from typing import NamedTuple

import msgspec

from arena.core.text import json_for_terminal, path_text, printable

MISSING = "-"
_AS_JSON = list, dict, msgspec.Struct, msgspec.Raw
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~$@]|(?<=\w):(?=//)|(?<=www)\.")
_MARKDOWN_OPENERS = re.compile(r"^(\d*)([-+#=.)])(?=[-\s#=]|$)")
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # At the start of a row, these would be read as part of the line break.
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "≥": r"$\geq$", "≤": r"$\leq$"}
)


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    """The number of leading columns that hold words. The others hold numbers."""


class Verbatim(NamedTuple):
    """A section whose lines are shown exactly as they are."""

    title: str
    lines: list[str]


Section = str | Table | Verbatim


def number_text(value: float | None, form: str) -> str:
    return MISSING if value is None else format(value, form.replace(",", "z,"))


def interval_text(low: float | None, high: float | None, form: str) -> str:
    if low is None and high is None:
        return MISSING
    if high is None:
        return f"≥ {number_text(low, form)}"
    if low is None:
        return f"≤ {number_text(high, form)}"
    return f"{number_text(low, form)} to {number_text(high, form)}"


def estimate_text(value: float | None, low: float | None, high: float | None, form: str, unit: str = "") -> str:
    """Return an estimate with its unit, and with its interval if it has one."""
    text = f"{number_text(value, form)} {unit}".rstrip()
    return text if low is None and high is None else f"{text} ({interval_text(low, high, form)})"


def as_argument(path: Path) -> str:
    """Return a path as it would be typed in a command."""
    return shlex.quote(path_text(path))


def as_json(value: msgspec.Struct) -> str:
    return json_for_terminal(msgspec.json.format(msgspec.json.encode(value))).decode() + "\n"


def as_prose(sections: Iterable[Section], form: str) -> str:
    """Return the sections as text. `form` is `table`, for the terminal, `markdown` or `latex`."""
    return {"markdown": _as_markdown, "latex": _as_latex}.get(form, _as_text)(sections)


def _as_text(sections: Iterable[Section]) -> str:
    text = ""
    after_words = True
    for section in sections:
        if isinstance(section, str):
            text += ("" if after_words else "\n") + printable(section) + "\n"
        elif isinstance(section, Verbatim):
            lines = "".join(f"  {printable(line)}".rstrip() + "\n" for line in section.lines)
            text += f"\n{printable(section.title)}\n{lines}"
        else:
            text += f"\n{printable(section.title)}\n{_tabulated(section, printable, 'simple')}\n"
        after_words = isinstance(section, str)
    return text


def _as_markdown(sections: Iterable[Section]) -> str:
    parts = []
    for section in sections:
        if isinstance(section, str):
            parts.append(_MARKDOWN_OPENERS.sub(r"\1\\\2", _escaped(section)))
        elif isinstance(section, Verbatim):
            # Nothing in an indented block can end it, as three backticks would end a fenced one.
            parts += [f"## {_escaped(section.title)}", "\n".join(f"    {printable(line)}" for line in section.lines)]
        else:
            parts += [f"## {_escaped(section.title)}", _tabulated(section, _escaped, "pipe")]
    return "# " + "\n\n".join(parts) + "\n"


def _escaped(text: str) -> str:
    safe = _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text))
    return safe.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _as_latex(sections: Iterable[Section]) -> str:
    """Return the tables as floats for the `booktabs` package. All else becomes comments."""
    parts = []
    for section in sections:
        if isinstance(section, Table):
            body = _tabulated(section, _for_latex, "latex_raw")
            for rule in ("toprule", "midrule", "bottomrule"):
                body = body.replace("\n\\hline\n", f"\n\\{rule}\n", 1)
            parts.append(
                f"\\begin{{table}}\n\\centering\n\\caption{{{_for_latex(section.title)}}}\n{body}\n\\end{{table}}"
            )
        else:
            lines = [section] if isinstance(section, str) else [section.title, *section.lines]
            parts.append("\n".join(f"% {printable(line)}" for line in lines))
    return "\n\n".join(parts) + "\n"


def _for_latex(text: str) -> str:
    return re.sub(r"(?<![\w.])-(?=\d)", "$-$", printable(text).translate(_LATEX_SIGNS))


def _tabulated(table: Table, clean: Callable[[str], str], style: str) -> str:
    from tabulate import tabulate  # It is slow to import, and JSON does without it.

    rows = [[clean(cell) for cell in row] for row in table.rows]
    sides = ["left" if column < table.text_columns else "right" for column in range(len(table.headers))]
    return tabulate(
        rows, list(map(clean, table.headers)), style, disable_numparse=True, colalign=sides if rows else None
    )


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return output.getvalue()


def columns_as_csv(columns: Iterable[Sequence[object]]) -> str:
    """Return what `as_csv` would for the rows of these columns, if there are several.

    This is far quicker for a long table, as `csv` looks at each letter of a cell in turn.
    """
    return "\n".join([*map(",".join, zip(*map(_quoted_cells, columns), strict=True)), ""])


def structs_as_csv(rows: Sequence[msgspec.Struct]) -> str:
    return as_csv([rows[0].__struct_fields__, *map(msgspec.structs.astuple, rows)])


def _quoted_cells(column: Sequence[object]) -> Iterable[str]:
    kinds = set(map(type, column))
    if kinds <= {int, float}:
        return map(str, column)
    if kinds - {NoneType} in ({str}, {bool}, {int}, set()):
        return map({value: _quoted_cell(value) for value in set(column)}.__getitem__, column)
    return map(_quoted_cell, column)


def _quoted_cell(value: object) -> str:
    text = "" if value is None else str(_cell(value))  # It has no line breaks.
    return '"' + text.replace('"', '""') + '"' if '"' in text or "," in text else text


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, _AS_JSON):
        return json_for_terminal(msgspec.json.encode(value)).decode()
    if isinstance(value, str):
        # A spreadsheet would run a cell that begins with one of these signs as a formula.
        return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)
    return value
