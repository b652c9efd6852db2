"""`arena check` tries a Preferans bot in these forms and situations. The rule test vectors add these events."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from arena.games.parts.scenarios import Scenarios
from arena.games.preferans.rules.cards import HIGHEST_BID, LOWEST_BID, PACK
from arena.games.preferans.rules.moves import BIDS, CALL, DOUBLES, PASS, PreferansMove
from arena.games.preferans.rules.sheet import Result
from arena.games.preferans.rules.state import PreferansState
from arena.games.preferans.rules.view import PreferansView
from arena.games.rules import Rules
from arena.games.state import State

USUAL = (
    *("the first bid", "moje", "the highest bid", "the discard", "the contract", "the defence", "a refa"),
    *("a lead", "a void suit", "after staying", "betl as declarer", "betl in defence", "sans"),
)
OF_IGRA = "an offer of igra", "an answer to igra", "naming an igra", "outbidding an igra", "without the talon"
OF_KONTRA = tuple(map(str, DOUBLES))
OF_CALLING = "calling a partner", "when called"
OF_SITTING_OUT = "tricks of two cards"
EVENTS = (
    *("a trick won by a trump", "all pass", "all pass with two refe", "nobody defends", "a contract made"),
    *("a contract failed", "betl made", "betl failed", "sans scored", "one defender", "two defenders"),
    *("a defender falls short", "a refa used"),
)
EVENTS_BY_RULE = {
    "an igra scored": "igra",
    "a doubled contract made": "kontra",
    "a doubled contract failed": "kontra",
    "a doubled betl": "kontra",
    "a call scored": "calling",
    "spades without kontra": "spades_need_kontra",
    "all pass without a refa": "limited_refe",
    "a stop at five tricks": "stop_at_five",
}


class PreferansScenarios(Scenarios[PreferansView, PreferansMove]):
    forms = ({}, {"bula": 20, "clamp_bula": True, "refa_doubles_defenders": False})
    variants = ("traditional",)

    def situations(self, rules: Rules) -> tuple[str, ...]:
        return (
            *USUAL,
            *(OF_IGRA if rules["igra"] else ()),
            *OF_KONTRA[: rules["kontra"]],
            *(OF_CALLING if rules["calling"] else ()),
            *([OF_SITTING_OUT] if rules["absent_sits_out"] else ()),
        )

    def situations_of(self, view: PreferansView, seat: int, legal: Sequence[PreferansMove]) -> Iterable[str]:
        playing = view.phase == "play"
        declares = seat == view.declarer
        last = legal[-1]
        suit_led = next((card[1] for _, card in view.trick), None)
        bids_igra = view.phase == "bid" and last.kind == "igra"
        applies = {
            "the first bid": BIDS[LOWEST_BID] in legal,
            "moje": last.kind == "hold",
            "the highest bid": last.kind in ("bid", "hold") and last.number == HIGHEST_BID,
            "the discard": view.phase == "discard",
            "the contract": view.phase == "contract",
            "the defence": view.phase == "defend",
            "a refa": view.refas[seat] > 0,
            "a lead": playing and not view.trick,
            "a void suit": suit_led is not None and all(card[1] != suit_led for card in view.hand),
            "after staying": playing and not declares and seat not in view.defending,
            "betl as declarer": view.contract == "betl" and declares,
            "betl in defence": view.contract == "betl" and not declares,
            "sans": playing and view.contract == "sans",
            "an offer of igra": bids_igra and not view.igra,
            "an answer to igra": bids_igra and view.igra,
            "naming an igra": view.phase == "igra" and PASS not in legal,
            "outbidding an igra": view.phase == "igra" and PASS in legal,
            "without the talon": playing and view.igra,
            **{str(move): move in legal for move in DOUBLES},
            "calling a partner": CALL in legal,
            "when called": playing and view.caller is not None and not declares and seat != view.caller,
            OF_SITTING_OUT: len(view.playing) == 2,
        }
        return [situation for situation, holds in applies.items() if holds]

    def events(self, rules: Rules) -> tuple[str, ...]:
        return *EVENTS, *(name for name, option in EVENTS_BY_RULE.items() if rules[option])

    def events_of(self, rules: Rules, move: PreferansMove, before: PreferansView, after: PreferansView) -> list[str]:
        applies = {"a trick won by a trump": _is_won_by_trump(before, move, after)}
        if after.phase == "over" and after.contract is None:
            applies |= {
                "all pass": True,
                "all pass with two refe": max(before.refas) == 2,
                "all pass without a refa": not after.refa_given,
            }
        elif after.phase == "over":
            applies |= _scoring_events(rules, before, after)
        return [event for event, holds in applies.items() if holds]

    def hidden(self, state: State) -> dict[str, Any]:
        assert isinstance(state, PreferansState) and state.position is not None
        return {
            "hands": [state.view(seat).hand for seat in range(state.seats)],
            "talon": PACK.named(state.position.talon),
            "discard": PACK.named(state.position.discard) or None,
            "history": state.history,
            "scores": state.scores(),
        }

    def late_standing(self, rules: Rules, start: dict[str, Any], rng: Random) -> dict[str, Any]:
        return start | {"bula": [rng.randint(1, min(rules["bula"], 8)) for _ in start["bula"]]}


def _is_won_by_trump(before: PreferansView, move: PreferansMove, after: PreferansView) -> bool:
    """Say whether a move ends a trick that a card of another suit than the one led has taken."""
    if after.tricks == before.tricks:
        return False
    winner = next(seat for seat, won in enumerate(after.tricks) if won > before.tricks[seat])
    return dict(before.trick).get(winner, move.cards[0])[1] != before.trick[0][1][1]


def _scoring_events(rules: Rules, before: PreferansView, after: PreferansView) -> dict[str, bool]:
    result = Result.of(after)
    is_betl = after.contract == "betl"
    is_played = any(after.tricks)
    is_for_tricks = is_played and not is_betl
    failed = after.bula[result.declarer] > before.bula[result.declarer]
    return {
        "nobody defends": not after.defending,
        "a contract made": is_for_tricks and not failed,
        "a contract failed": is_for_tricks and failed,
        "betl made": is_betl and not failed,
        "betl failed": is_betl and failed,
        "sans scored": is_played and after.contract == "sans",
        "one defender": is_for_tricks and len(after.defending) == 1,
        "two defenders": is_for_tricks and len(after.defending) == 2,
        "a defender falls short": any(after.bula[seat] > before.bula[seat] for seat in result.opponents),
        "a refa used": after.refas[result.declarer] < before.refas[result.declarer],
        "an igra scored": is_played and after.igra,
        "a doubled contract made": after.kontra > 0 and not failed,
        "a doubled contract failed": after.kontra > 0 and failed,
        "a doubled betl": after.kontra > 0 and is_betl,
        "a call scored": after.caller is not None,
        "spades without kontra": result.lacks_kontra(rules),
        "a stop at five tricks": is_for_tricks and bool(after.hand),
    }
