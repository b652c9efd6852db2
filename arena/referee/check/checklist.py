"""The results of a check. Their JSON has format 1."""

from collections.abc import Collection, Iterator
from typing import Literal

import msgspec

from arena.core.text import counted, shorten

FORMAT = 1
STDERR_LINES = 8
MARKS = {"passed": "✓", "warning": "!", "failed": "✗", "skipped": "-"}
OPTIONAL = 'This matters only under these rules, which it may also refuse at `hello` with "error".'


class Item(msgspec.Struct):
    """The result of one check in one form of a game, with the evidence and the likely fix."""

    form: str
    check: str
    result: Literal["passed", "warning", "failed", "skipped"] = "passed"
    detail: str = ""
    request: str = ""
    reply: str = ""
    stderr: str = ""
    cure: str = ""
    """The advice on how to fix it."""


class Checklist(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    bot: str
    passed: bool
    items: list[Item]

    def forgiving(self, forms: Collection[str]) -> "Checklist":
        """Return the checklist with the failures in these forms, which a bot need not know, as warnings."""
        items = [
            msgspec.structs.replace(item, result="warning", cure=f"{item.cure} {OPTIONAL}")
            if item.form in forms and item.result == "failed"
            else item
            for item in self.items
        ]
        return Checklist(bot=self.bot, passed=all(item.result != "failed" for item in items), items=items)

    def lines(self, everything: bool = True) -> Iterator[str]:
        """Yield the checklist as lines of text. Without `everything`, show only what went wrong."""
        form = None
        explained = set()
        for item in self.items:
            if not everything and item.result in ("passed", "skipped"):
                continue
            if item.form != form:
                form = item.form
                yield form
            yield f"  {MARKS[item.result]} {item.check}" + (f": {item.detail}" if item.detail else "")
            if item.cure and (item.check, item.cure) not in explained:
                explained.add((item.check, item.cure))
                yield from _explanation(item)
        failures = sum(item.result == "failed" for item in self.items)
        warnings = sum(item.result == "warning" for item in self.items)
        verdict = f"fails {counted(failures, 'check')}" if failures else "passes"
        yield f"{self.bot} {verdict}" + (f", with {counted(warnings, 'warning')}." if warnings else ".")


def _explanation(item: Item) -> Iterator[str]:
    """Yield the lines with an item's evidence and advice."""
    stderr = item.stderr.splitlines()
    if item.request:
        # A crash's cause is at the bottom. A build's output is shown whole, as its first error is at the top.
        stderr = stderr[-STDERR_LINES:]
    rows = [
        ("request", item.request),
        ("reply", shorten(item.reply, 300) or ("(none)" if item.request else "")),
        *(("stderr", shorten(line.expandtabs(), 200)) for line in stderr),
        ("cure", item.cure),
    ]
    for label, text in rows:
        if text:
            yield f"      {label:8}{text}"
