"""`arena check` tries a Preferans bot in these forms and situations."""

from collections.abc import Iterable, Sequence

from arena.games.parts.scenarios import Scenarios
from arena.games.preferans.rules.cards import HIGHEST_BID, LOWEST_BID
from arena.games.preferans.rules.moves import BIDS, CALL, DOUBLES, PASS, PreferansMove
from arena.games.preferans.rules.view import PreferansView
from arena.games.rules import Rules

USUAL = (
    *("the first bid", "moje", "the highest bid", "the discard", "the contract", "the defence", "a refa"),
    *("a lead", "a void suit", "after staying", "betl as declarer", "betl in defence", "sans"),
)
OF_IGRA = "an offer of igra", "an answer to igra", "naming an igra", "outbidding an igra", "without the talon"
OF_KONTRA = tuple(map(str, DOUBLES))
OF_CALLING = "calling a partner", "when called"
OF_SITTING_OUT = "tricks of two cards"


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
