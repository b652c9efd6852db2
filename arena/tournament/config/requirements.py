"""Read a bot's Python requirements from its bot.yaml, or from a file in pip's format."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.core.textfiles import read_text
from arena.referee.launch.environments import IMPLIED_ADVICE
from arena.tournament.config import values
from arena.tournament.config.document import Node

MAX_REQUIREMENTS = 1000
MAX_FILE_BYTES = 1 << 20
MAX_NESTING = 8

_INCLUDE = re.compile(r"(?:-r|--requirement)[=\s]*(.+)")
_COMMENT_OR_HASHES = re.compile(r"(^|\s)(#|--hash).*")


def declared(node: Node, folder: Path) -> tuple[str, ...]:
    """Return the requirements of a bot.yaml's key, which holds requirements, names of files, or both."""
    return _checked(line for item in values.one_or_more(node) for line in _lines_of_item(item, folder))


def implied(folder: Path, listing: Path | None, installed: Iterable[str]) -> tuple[str, ...]:
    """Return the requirements of a bot that declares none: its `listing` file's, or else its environment's packages."""
    origin = Node(str(folder), 0)
    try:
        if listing:
            return _checked(_lines_of_file(origin, listing, folder))
        return _checked(Node(origin.path, 0, text) for text in installed)
    except InputError as error:
        raise InputError(f"{str(error).removesuffix('.')}.\n{IMPLIED_ADVICE}") from None


def _lines_of_item(item: Node, folder: Path) -> Iterator[Node]:
    text = values.text(item, "a requirement")
    if text.lower().endswith((".txt", ".in")):
        yield from _lines_of_file(item, folder / text.replace("\\", "/"), folder)
    else:
        yield from (Node(item.path, item.line, line) for line in text.splitlines() if line.strip())


def _lines_of_file(origin: Node, path: Path, folder: Path, depth: int = 0) -> Iterator[Node]:
    if not os.path.isfile(path) or not path.resolve().is_relative_to(folder.resolve()):
        raise origin.error(f"the bot's folder has no file {quoted(os.path.relpath(path, folder))}")
    if path.stat().st_size > MAX_FILE_BYTES or depth > MAX_NESTING:
        raise origin.error(f"{path} passes the limit of {MAX_FILE_BYTES >> 20} MiB, or of {MAX_NESTING} nested files")
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1):
        text = _COMMENT_OR_HASHES.sub("", line).strip().removesuffix("\\").strip()
        if included := _INCLUDE.fullmatch(text):
            yield from _lines_of_file(Node(str(path), number), path.parent / included[1], folder, depth + 1)
        else:
            yield Node(str(path), number, text)


def _checked(lines: Iterable[Node]) -> tuple[str, ...]:
    """Return the distinct, validated requirements on these lines."""
    found: dict[str, None] = {}
    for count, line in enumerate(lines):
        if len(found) >= MAX_REQUIREMENTS or count > MAX_FILE_BYTES // 16:
            raise line.error(f"a bot may have {MAX_REQUIREMENTS:,} requirements")
        # The arena is always there, and the index's package of its name is somebody else's.
        if line.text and not re.search(
            r"^(skopa[-_.])?arena(?![\w.-])|#egg=(skopa[-_.])?arena$", line.text, re.IGNORECASE
        ):
            found[str(_requirement(line))] = None
    return tuple(found)


def _requirement(line: Node) -> Requirement:
    text = line.text or ""
    try:
        requirement = Requirement(text)
        if requirement.marker:
            requirement.marker.evaluate()
    except (ValueError, KeyError, RecursionError):
        requirement = None
    # pip would take a name with an archive's ending for a file.
    if (
        requirement is None
        or requirement.url
        or re.search(r"\.(whl|zip|tar|t?gz|t?bz2?|t?xz|t?lz|lzma)$", requirement.name, re.I)
    ):
        raise line.error(
            f"{quoted(text)} is not a package's name with its versions, such as numpy>=2. Paths, addresses and pip's "
            "options are not taken; to use another index, set PIP_INDEX_URL or PIP_FIND_LINKS for the arena"
        )
    return requirement


def package_name(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)
