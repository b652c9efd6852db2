"""Read what a build must know of a source file, without compiling it: whether it has `main`, and Java's names."""

import re
from pathlib import Path
from typing import NamedTuple

from arena.referee.launch.includes import read_source

# Each alternative also matches where it is not closed, so that no text takes quadratic time.
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"{3}.*?(?:"{3}|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_MAIN = re.compile(r"(?:\b(?:int|void|auto|fn|func)\s++|^)main\s*+\(", re.MULTILINE)
_JAVA_PACKAGE = re.compile(r"\bpackage\s++([\w$.]{1,1000});")
_JAVA_TOKEN = re.compile(
    r"(?P<public>\bpublic\b)|\b(?:class|interface|enum|record)\s++(?P<type>[\w$]{1,200})"
    r"|(?P<main>\bvoid\s++main\s*+\()|[{}]"
)


class JavaNames(NamedTuple):
    public_type: str | None
    """The type that javac wants the file to be named after."""
    main_class: str | None
    """The class that has `main`, as `java` takes it: `hr.ana.Outer$Inner`."""


def code_of(path: Path) -> str:
    """Return a source without its comments and strings."""
    return _COMMENT_OR_STRING.sub(" ", read_source(path).decode(errors="replace"))


def has_main(path: Path) -> bool:
    return _MAIN.search(code_of(path)) is not None


def java_names(path: Path) -> JavaNames:
    code = code_of(path)
    public_type = None
    main_types: list[str] = []
    enclosing: list[str] = []  # For each open brace, the type that it begins, or "".
    declared = ""
    is_public = False
    for token in _JAVA_TOKEN.finditer(code):
        if token["public"]:
            is_public = True
        elif token["type"]:
            declared = token["type"]
            if is_public and not enclosing:
                public_type = public_type or declared
        elif token["main"]:
            if not main_types or (enclosing == [public_type]):
                main_types = enclosing.copy()
        else:
            if token[0] == "{":
                enclosing.append(declared)
            elif enclosing:
                enclosing.pop()
            declared = ""
            is_public = False
    if not main_types:
        return JavaNames(public_type, None)
    package = _JAVA_PACKAGE.search(code)
    return JavaNames(public_type, (f"{package[1]}." if package else "") + "$".join(main_types))
