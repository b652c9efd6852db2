"""`arena check` tries a Preferans bot in these forms and situations."""

from collections.abc import Iterable, Sequence
from itertools import compress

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
        holds = (
            *(
                BIDS[LOWEST_BID] in legal,
                last.kind == "hold",
                last.kind in ("bid", "hold") and last.number == HIGHEST_BID,
            ),
            *(view.phase == phase for phase in ("discard", "contract", "defend")),
            view.refas[seat],
            playing and not view.trick,
            suit_led and all(card[1] != suit_led for card in view.hand),
            playing and not declares and seat not in view.defending,
            *(view.contract == "betl" and declares == own for own in (True, False)),
            playing and view.contract == "sans",
            *(view.phase == "bid" and last.kind == "igra" and view.igra == answers for answers in (False, True)),
            *(view.phase == "igra" and (PASS in legal) == outbids for outbids in (False, True)),
            playing and view.igra,
            *(move in legal for move in (*DOUBLES, CALL)),
            playing and view.caller is not None and not declares and seat != view.caller,
            len(view.playing) == 2,
        )
        return compress((*USUAL, *OF_IGRA, *OF_KONTRA, *OF_CALLING, OF_SITTING_OUT), holds)
