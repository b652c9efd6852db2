"""A match counts each seat's contracts and defences for the report. The calls of a rule are counted only under it."""

from collections import Counter
from collections.abc import Iterable

from arena.games.preferans.cards import CONTRACTS
from arena.games.preferans.result import Result
from arena.games.preferans.sheet import Sheet
from arena.games.rules import Rules

_ALWAYS = (
    *(f"{name}_{outcome}" for name in CONTRACTS.values() for outcome in ("bid", "made")),
    *("defences_made", "defences_failed", "supe_written", "supe_against", "bula", "all_bule"),
)
_BY_RULE = {
    "igra": {"igre": "Igre", "igre_made": "Igre made"},
    "kontra": {"kontre": "Kontre", "kontre_won": "Kontre won", "rekontre": "Rekontre"},
    "calling": {"calls": "Partner called", "calls_made": "Calls made good"},
}


def call_titles(rules: Rules) -> dict[str, str]:
    """Return the title of each counter that these rules add."""
    return {name: title for option, titles in _BY_RULE.items() if rules[option] for name, title in titles.items()}


def counter_names(rules: Rules) -> tuple[str, ...]:
    return *_ALWAYS, *call_titles(rules)


def counted(results: Iterable[Result], sheet: Sheet, rules: Rules) -> list[list[int]]:
    """Return each seat's values of the `counter_names`."""
    counts = [
        Counter(
            supe_written=sum(sheet.supe[seat]),
            supe_against=sheet.written_against(seat),
            bula=sheet.bula[seat],
            all_bule=sum(sheet.bula),
        )
        for seat in range(3)
    ]
    for result in results:
        own, name, made = counts[result.declarer], CONTRACTS[result.contract], result.made
        own[f"{name}_bid"] += 1
        own[f"{name}_made"] += made
        for seat, _, enough in result.defences(rules):
            counts[seat]["defences_made" if enough else "defences_failed"] += 1
            if seat == result.caller:
                counts[seat].update(calls=1, calls_made=enough)
        if result.igra:
            own.update(igre=1, igre_made=made)
        if result.doubler is not None:
            counts[result.doubler].update(kontre=1, kontre_won=not made)
            own["rekontre"] += result.kontra > 1
    names = counter_names(rules)
    return [[own[name] for name in names] for own in counts]
