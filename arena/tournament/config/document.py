"""Read a YAML file as a tree of strings with their line numbers. What each string means is left to the schema.

PyYAML's own loader would let a repeated key win, read `no` as false and `010` as 8, and expand
aliases without bound. So only its parser is used.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, dropwhile
from pathlib import Path

import yaml

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.core.textfiles import read_text

MAX_BYTES = 256 << 10
MAX_DEPTH = 32
MAX_EXPANDED = 1 << 20
"""The limit on a document's characters once every alias is expanded."""

STDIN = Path("-")

Warn = Callable[[str], None]
_CURLY_QUOTED = re.compile(r"[“„‘‚«](.*)[”“’‘»]")


@dataclass
class Node:
    """A scalar, a list or a mapping, with the place where it was written."""

    path: Path | str
    line: int
    text: str | None = None
    """A scalar has `text`, a list has `items`, and a mapping has `pairs`."""
    plain: bool = False
    """A plain scalar has no quotes, so it may stand for a number, a switch or null."""
    items: list["Node"] | None = None
    pairs: list[tuple["Node", "Node"]] | None = None
    merged: list["Node"] = field(default_factory=list)
    """The mappings that the merge key `<<` brings in. Where they share a key, the earlier one wins."""
    size: int = 1
    """The node's size in characters, with every alias expanded."""
    depth: int = 0

    @property
    def empty(self) -> bool:
        return self.plain and self.text is not None and self.text.lower() in ("", "~", "null")

    def error(self, message: str) -> InputError:
        """Return an error that names this node's location. An argument's node has line 0, and its flag as `path`."""
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return InputError(f"{place}: {message}" if place else message)

    def entries(self, normalise: Callable[[str], str] = str) -> dict[str, tuple["Node", "Node"]]:
        """Return a mapping's key and value nodes by the normalised key, merged ones included."""
        found: dict[str, tuple[Node, Node]] = {}
        for key, value in self.pairs or ():
            if key.text is None:
                raise key.error("a key must be a word, not a list or a mapping")
            name = normalise(key.text)
            if name in found:
                earlier, _ = found[name]
                also = f"; it is also on line {earlier.line}" if key.line else ""
                raise key.error(f"the key {quoted(key.text)} is given twice{also}")
            found[name] = key, value
        for source in self.merged:
            found |= {name: pair for name, pair in source.entries(normalise).items() if name not in found}
        return found


def read_document(path: Path, max_bytes: int = MAX_BYTES) -> Node:
    # Blanks at the ends of lines are dropped, as YAML refuses a tab there. In a block they are part of the value,
    # but only a document that parses shows where its blocks are.
    lines = _read_text(path, max_bytes).split("\n")
    path = Path("stdin") if path == STDIN else path
    trimmed = [line.rstrip(" \t") for line in lines]
    root = _parse(path, "\n".join(trimmed))
    exact = trimmed.copy()
    if lines != trimmed:
        for number in _lines_in_blocks(trimmed, lines):
            exact[number] = lines[number]
    return root if exact == trimmed else _parse(path, "\n".join(exact))


def _lines_in_blocks(trimmed: list[str], lines: list[str]) -> Iterator[int]:
    """Yield the numbers of the lines in `|` and `>` blocks. Blank ones before the first words are left out."""
    starts = list(accumulate((len(line) + 1 for line in trimmed[:-1]), initial=0))
    for token in yaml.scan("\n".join(trimmed), yaml.SafeLoader):
        if isinstance(token, yaml.ScalarToken) and token.style in ("|", ">"):
            assert token.start_mark and token.end_mark
            span = range(bisect_right(starts, token.start_mark.index), bisect_left(starts, token.end_mark.index))
            if numbers := list(dropwhile(lambda number: not trimmed[number], span)):
                margin = " " * (_indentation(trimmed[numbers[0]]) - _indentation(token.value.lstrip("\n")))
                yield from (number for number in numbers if lines[number].startswith(margin))


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _parse(path: Path, text: str) -> Node:
    try:
        documents = list(_Composer(path, yaml.parse(text, yaml.SafeLoader)).documents())
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: a control character. Is this a text file?") from None
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path}: an escape or a number cannot be read: {error}") from None
    if len(documents) > 1:
        raise documents[1].error("a second document begins here; the file must hold one")
    return documents[0] if documents else Node(path, 1, "", plain=True)


def _read_text(path: Path, max_bytes: int) -> str:
    text = read_text(Path("/dev/stdin") if path == STDIN else path, max_bytes)
    # Pasting from a web page brings no-break spaces, and old editors end a file with Ctrl-Z.
    return text.replace("\u00a0", " ").replace("\u200b", "").replace("\ufeff", "").rstrip("\x1a")


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    problem = error.problem or "this is not YAML"
    # The scanner stops at the character that it cannot take, and that says more than its message does.
    at = error.problem_mark.index if error.problem_mark and isinstance(error, yaml.scanner.ScannerError) else len(text)
    if text[at : at + 1] == "\t":
        return InputError(f"{path}, line {line}: a tab, which YAML does not allow here. Did you mean spaces?")
    if at < len(text) and text[:at].endswith(("\\", "\\x", "\\u", "\\U")):
        problem += "; put a path with backslashes in single quotes"
    elif error.context == "while scanning an alias":
        problem += "; put a pattern that begins with * in quotes"
    elif text[at : at + 1] == ":" and not error.context:
        problem += "; check the indentation, and that the line before has a space after its colon"
    elif error.context and error.context_mark:
        problem += f", {error.context} that begins on line {error.context_mark.line + 1}"
    return InputError(f"{path}, line {min(line, len(text.rstrip().splitlines()) or 1)}: {problem}")


class _Composer:
    """A builder of nodes from the parser's events, within the limits on depth and size."""

    def __init__(self, path: Path, events: Iterator[yaml.Event]) -> None:
        self._path = path
        self._events = events
        self._anchors: dict[str, Node] = {}

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and not (root := self._node(event, 0)).empty:
                yield root

    def _node(self, event: yaml.NodeEvent, level: int) -> Node:
        node = Node(self._path, event.start_mark.line + 1 if event.start_mark else 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.error(f"the alias {quoted(f'*{event.anchor}')} has no finished anchor before it")
            self._check_depth(node, level + self._anchors[event.anchor].depth)
            return self._anchors[event.anchor]
        tag = getattr(event, "tag", None)
        if tag and tag.removeprefix("tag:yaml.org,2002:") not in ("!", "str", "int", "float", "bool", "seq", "map"):
            raise node.error(f"the tag {quoted(tag)} is not supported")
        if isinstance(event, yaml.ScalarEvent):
            self._fill_scalar(node, event)
        else:
            self._check_depth(node, level + 1)
            self._fill_collection(node, level + 1, isinstance(event, yaml.MappingStartEvent))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _check_depth(self, node: Node, level: int) -> None:
        if level > MAX_DEPTH:
            raise node.error(f"nested deeper than the limit of {MAX_DEPTH} levels")

    def _fill_scalar(self, node: Node, event: yaml.ScalarEvent) -> None:
        try:
            # JSON writes a character beyond the basic plane as two escapes.
            text = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise node.error("an escape gives half of a character") from None
        node.plain = not event.style and not (event.tag or "").endswith(("!", "str"))
        if node.plain and (curly := _CURLY_QUOTED.fullmatch(text)):
            text = curly[1]
            node.plain = False
        node.text = text
        node.size = len(text) + 1

    def _fill_collection(self, node: Node, level: int, is_mapping: bool) -> None:
        children = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            children.append(self._node(event, level))
            node.size += children[-1].size
            node.depth = max(node.depth, children[-1].depth + 1)
            if node.size > MAX_EXPANDED:
                raise node.error(f"its aliases expand to more than the limit of {MAX_EXPANDED:,} characters")
        if not is_mapping:
            node.items = children
            return
        node.pairs = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if key.plain and key.text == "<<":
                node.merged += [value] if value.items is None else value.items
                if any(source.pairs is None for source in node.merged):
                    raise key.error("<< takes a mapping or a list of mappings")
            else:
                node.pairs.append((key, value))
