"""A report in each format. Whatever a bot is called or has written stays text in all of them."""

import csv
import io
import re
from collections.abc import Callable

import msgspec

from arena.reports.model import BotResult, Report
from arena.reports.sections import Evidence, Table, sections
from arena.text import json_for_terminal, printable

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~$@]|(?<=\w):(?=//)|(?<=www)\.")
_MARKDOWN_OPENERS = re.compile(r"^(\d*)([-+#=.)])(?=[-\s#=]|$)")


def render(report: Report, form: str) -> str:
    return {"table": _as_text, "json": _as_json, "csv": _as_csv, "markdown": _as_markdown}[form](report)


def _as_json(report: Report) -> str:
    return json_for_terminal(msgspec.json.format(msgspec.json.encode(report))).decode() + "\n"


def _as_text(report: Report) -> str:
    text, after_words = "", True
    for section in sections(report):
        if isinstance(section, str):
            text += ("" if after_words else "\n") + printable(section) + "\n"
        elif isinstance(section, Evidence):
            lines = "".join(f"  {printable(line)}".rstrip() + "\n" for line in section.lines)
            text += f"\n{printable(section.title)}\n{lines}"
        else:
            text += f"\n{section.title}\n{_tabulated(section, printable, 'simple')}\n"
        after_words = isinstance(section, str)
    return text


def _as_markdown(report: Report) -> str:
    parts = []
    for section in sections(report):
        if isinstance(section, str):
            parts.append(_MARKDOWN_OPENERS.sub(r"\1\\\2", _escaped(section)))
        elif isinstance(section, Evidence):
            # Nothing in an indented block can end it, as three backticks would end a fenced one.
            parts += [f"## {_escaped(section.title)}", "\n".join(f"    {printable(line)}" for line in section.lines)]
        else:
            parts += [f"## {section.title}", _tabulated(section, _escaped, "pipe")]
    return "# " + "\n\n".join(parts) + "\n"


def _escaped(text: str) -> str:
    safe = _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text))
    return safe.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _tabulated(table: Table, clean: Callable[[str], str], style: str) -> str:
    from tabulate import tabulate  # Slow to import, and JSON does without it.

    rows = [[clean(cell) for cell in row] for row in table.rows]
    sides = ["left" if column < table.text_columns else "right" for column in range(len(table.headers))]
    return tabulate(rows, table.headers, style, disable_numparse=True, colalign=sides if rows else None)


def _as_csv(report: Report) -> str:
    """One row a bot, so that any tool can read it as one table."""
    columns = [name for name in BotResult.__struct_fields__ if name not in ("fault_kinds", "figures")]
    shares = {(meeting.bot, meeting.opponent): meeting.share or 0 for meeting in report.head_to_head}
    shares |= {(other, one): round(1 - share, 5) for (one, other), share in shares.items()}
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(_cell, [*columns, *report.bots[0].figures, *(f"vs {bot.name}" for bot in report.bots)]))
    for bot in report.bots:
        against = [shares.get((bot.name, other.name)) for other in report.bots]
        writer.writerow(map(_cell, [*(getattr(bot, name) for name in columns), *bot.figures.values(), *against]))
    return output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        # A spreadsheet would run it as a formula.
        return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)
    return value
