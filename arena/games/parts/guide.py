"""Guides, which teach a game to a newcomer in English and in the game's own language, under the rules in play.

A guide's file lists `rules` and `terms`. Each has its text as `en` and `own`, in which `{target}` stands for that
option's value. It is shown only `when` the options so listed are all on, and `unless` one of those others is. A term
also has the `words` that mean it on a page, the first of which is its name. A rule may have `pictures`, each a row of
cards and signs with spaces between them.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.games.rules import Rules


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    en: str
    own: str
    words: list[str] = []
    pictures: list[str] = []
    when: list[str] = []
    unless: list[str] = []

    def applies(self, rules: Rules) -> bool:
        return all(_is_on(each, rules) for each in self.when) and not any(_is_on(each, rules) for each in self.unless)

    def text(self, rules: Rules, translated: bool) -> str:
        return (self.own if translated else self.en).format_map(rules)


class _File(msgspec.Struct):
    rules: list[_Entry]
    terms: list[_Entry]


class Term(NamedTuple):
    words: list[str]
    meaning: str


class Rule(NamedTuple):
    text: str
    pictures: list[list[str]]


class Guide(msgspec.Struct):
    rules: list[Rule] = []
    terms: list[Term] = []


def _is_on(condition: str, rules: Rules) -> bool:
    """Test a condition, which is an option's name, or one of its values as in `players=4`."""
    option, _, value = condition.partition("=")
    return rules[option] == int(value) if value else bool(rules[option])


@cache
def _read(path: Path) -> _File:
    return msgspec.yaml.decode(path.read_bytes(), type=_File)


def guide_of(path: Path | None, rules: Rules, translated: bool) -> Guide:
    if path is None:
        return Guide()
    file = _read(path)
    return Guide(
        [
            Rule(entry.text(rules, translated), [picture.split() for picture in entry.pictures])
            for entry in file.rules
            if entry.applies(rules)
        ],
        [Term(entry.words, entry.text(rules, translated)) for entry in file.terms if entry.applies(rules)],
    )
