"""The arithmetic by which a Preferans deal changed the score sheet, read off the sheet before and after it."""

from collections.abc import Callable, Iterator

from arena.games.parts.presenter import ArithmeticStep
from arena.games.preferans.rules.cards import BETL
from arena.games.preferans.rules.moves import DOUBLES
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.terms import Terms
from arena.games.preferans.rules.view import ALL_SEATS

Say = Callable[..., str]


def contract_steps(
    say: Say, terms: Terms, contract_label: str, before: Sheet, after: Sheet
) -> Iterator[ArithmeticStep]:
    """Work out the contract's value, and say who needed what."""
    declarer = terms.declarer
    value = 2 * terms.contract
    yield ArithmeticStep(say("Value of {}", contract_label), f"2 × {terms.contract} = {value}")
    if terms.igra:
        with_igra = terms.value() >> terms.kontra
        yield ArithmeticStep("Igra", f"{value} + {with_igra - value} = {with_igra}")
        value = with_igra
    if terms.kontra:
        yield ArithmeticStep(
            DOUBLES[terms.kontra - 1].kind.capitalize(), f"{value} × {1 << terms.kontra} = {terms.value()}"
        )
    value = terms.value()
    if before.refas[declarer]:
        subject = "Refa of {}" if terms.rules["refa_doubles_defenders"] else "Refa of {}, for the declarer alone"
        yield ArithmeticStep(say(subject, f"[@{declarer}]"), f"{value} × 2 = {2 * value}")
        value *= 2
    if terms.is_played():
        yield from (_duty(say, terms, (declarer + step) % 3) for step in range(3))
    if terms.made() and (written := before.bula[declarer] - after.bula[declarer]) < value:
        limit = "The bule stop at a sum of zero" if terms.rules["sum_to_zero"] else "A bula stops at zero"
        yield ArithmeticStep(say(limit), f"{value} → {written}")


def _duty(say: Say, terms: Terms, seat: int) -> ArithmeticStep:
    """Say how many tricks a seat needed, and whether it took them."""
    name = f"[@{seat}]"
    if seat == terms.declarer:
        taken = terms.won[seat]
        need = (
            say("{} may take no trick", name) if terms.contract == BETL else say("{} needs {}", name, terms.duty(seat))
        )
        return ArithmeticStep(need, f"{say('took {}', taken)} {'✓' if terms.made() else '✗'}")
    if not terms.answers_for(seat) or (terms.contract == BETL and not terms.kontra):
        return ArithmeticStep(say("{} has no duty", name), "")
    mark = "✗" if terms.falls_short(seat) else "✓"
    if terms.contract == BETL:
        return ArithmeticStep(say("{} doubled, and must bring the betl down", name), mark)
    counts_both = terms.kontra or (terms.defending.bit_count() == 1 and terms.absent() < 0)
    need = say("{} needs {} with the partner" if counts_both else "{} needs {}", name, terms.duty(seat))
    is_saved = terms.counted(seat) < terms.duty(seat) and not terms.falls_short(seat)
    return ArithmeticStep(
        need, f"{say('took {}, but four together' if is_saved else 'took {}', terms.counted(seat))} {mark}"
    )


def sheet_steps(say: Say, terms: Terms | None, before: Sheet, after: Sheet) -> Iterator[ArithmeticStep]:
    """Show each change to the sheet, and then the scores that follow from it."""
    for subject, old, new in (("Refe of {}", before.refas, after.refas), ("Bula of {}", before.bula, after.bula)):
        for seat in ALL_SEATS:
            if change := new[seat] - old[seat]:
                sign = "+" if change > 0 else "−"
                working = f"{_with_minus_sign(old[seat])} {sign} {abs(change)} = {_with_minus_sign(new[seat])}"
                yield ArithmeticStep(say(subject, f"[@{seat}]"), working)
    if terms is None:
        return
    for seat in ALL_SEATS:
        old_supe = before.supe[seat][terms.declarer]
        new_supe = after.supe[seat][terms.declarer]
        if new_supe != old_supe:
            tricks = terms.counted(seat)
            working = f"{old_supe} + {tricks} × {(new_supe - old_supe) // tricks} = {new_supe}"
            yield ArithmeticStep(say("Supe of {} on {}", f"[@{seat}]", f"[@{terms.declarer}]"), working)
    yield ArithmeticStep(say("Score = 10 × (mean bula − own bula) + own supe − supe against"), "")
    for seat, thirds in enumerate(after.thirds()):
        own = _with_minus_sign(after.bula[seat])
        bule = f"{_mixed_fraction(sum(after.bula))} − {f'({own})' if after.bula[seat] < 0 else own}"
        supe = f"{sum(after.supe[seat])} − {sum(row[seat] for row in after.supe)}"
        yield ArithmeticStep(f"[@{seat}]", f"10 × ({bule}) + {supe} = {_mixed_fraction(thirds)}")
    if after.thirds()[0] % 3:
        pairs = zip(after.thirds(), after.scores(), strict=True)
        rounded = ", ".join(f"{_mixed_fraction(thirds)} → {_with_minus_sign(score)}" for thirds, score in pairs)
        yield ArithmeticStep(say("Rounded to add up to zero, with the spare points to the highest"), rounded)


def _with_minus_sign(number: int) -> str:
    """Write a number with a typographic minus instead of a hyphen."""
    return str(number).replace("-", "−")


def _mixed_fraction(thirds: int) -> str:
    """Write a number of thirds as in `−2⅓`."""
    whole, remainder = divmod(abs(thirds), 3)
    sign = "−" if thirds < 0 else ""
    fraction = ("", "⅓", "⅔")[remainder]
    return f"{sign}{whole}{fraction}" if whole or not remainder else f"{sign}{fraction}"
