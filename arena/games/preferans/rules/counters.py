"""A match counts each seat's contracts and defences for the report. The calls of a rule are counted only under it."""

from collections import Counter
from collections.abc import Iterable

from arena.games.preferans.rules.cards import BETL, CONTRACTS
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.terms import Terms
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


def counted(contracts: Iterable[Terms], sheet: Sheet, rules: Rules) -> list[list[int]]:
    """Return each seat's values of the `counter_names`."""
    counts = [
        Counter(
            supe_written=sum(sheet.supe[seat]),
            supe_against=sum(row[seat] for row in sheet.supe),
            bula=sheet.bula[seat],
            all_bule=sum(sheet.bula),
        )
        for seat in range(3)
    ]
    for terms in contracts:
        own = counts[terms.declarer]
        name = CONTRACTS[terms.contract]
        made = terms.made()
        own[f"{name}_bid"] += 1
        own[f"{name}_made"] += made
        for seat in filter(terms.answers_for, range(3)) if terms.contract != BETL else ():
            counts[seat]["defences_failed" if terms.falls_short(seat) else "defences_made"] += 1
        if terms.caller >= 0:
            counts[terms.caller].update(calls=1, calls_made=not terms.falls_short(terms.caller))
        if terms.igra:
            own.update(igre=1, igre_made=made)
        if terms.kontra:
            counts[terms.doubler].update(kontre=1, kontre_won=not made)
            own["rekontre"] += terms.kontra > 1
    names = counter_names(rules)
    return [[own[name] for name in names] for own in counts]
