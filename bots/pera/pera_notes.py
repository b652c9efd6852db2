"""Pera's notes, in English or Serbian: what his move does, and by what margin he prefers it.

A card's number is 8 × its suit + its rank, where the ranks go from 0 (seven) to 7 (ace).
"""

from arena.sdk import Ask, PreferansMove, PreferansView
from arena.search.preferans import BETL, NUMBERS, PACK, trump_of

LANGUAGES = "en", "sr"
SUITS = "spades", "diamonds", "hearts", "clubs"
SEVEN = 0
KING = 6
ACE = 7
SERBIAN = {
    **dict(zip(SUITS, ("pik", "karo", "herc", "tref"), strict=True)),
    "{}; all the cards are alike": "{}; sve karte su jednake",
    "{}; {} is about as good": "{}; otprilike je jednako dobro: {}",
    "{}; about {:.1f} points better than {}": "{}; oko {:.1f} poena bolje nego {}",
    "keeps a hand of {}": "zadržava raspored {}",
    "has {} for betl": "za betl ima {}",
    "has {} and {} for sans": "za sans ima {} i {}",
    "has {} and {}": "ima {} i {}",
    "has {} {} and {}": "ima {} × {} i {}",
    "draws trumps": "vuče adute",
    "leads a trump": "izlazi adutom",
    "leads the highest of the {}": "izlazi najjačom kartom u boji {}",
    "leads {}": "izlazi u boji {}",
    "trumps the trick": "seče štih",
    "wins the trick": "nosi štih",
    "beats {}": "ide preko {}",
    "throws off one of the {}": "odbacuje {}",
    "leaves the trick to the partner": "pušta štih partneru",
    "stays under {}": "ostaje ispod {}",
    "the only legal move": "jedini dozvoljeni potez",
    "{}; about {:.1f} points better": "{}; oko {:.1f} poena bolje",
    "betl": "betl",
    "sans": "sans",
    ", against {} after {}": ", prema {} posle poteza {}",
    ", against {:.1f} after {}": ", prema {:.1f} posle poteza {}",
    "the others would outbid you anyway": "ostali bi te ionako nadlicitirali",
    "as declarer, most likely in {}, you would fail {} of the time, with about {:.0f} on the bula at stake": (
        "kao nosilac (najverovatnije {}) padaš u {} slučajeva, uz ulog od oko {:.0f} na buli"
    ),
    "you will hardly win the auction, but the others must go higher": (
        "teško da ćeš dobiti licitaciju, ali ostali moraju više"
    ),
    "you win the auction {} of the time, most likely for {}, and then make it {} of the time": (
        "licitaciju dobijaš u {} slučajeva, najverovatnije za {}, i tada prolaziš u {}"
    ),
    "you make {} {} of the time, with {:.0f} on the bula at stake": (
        "{} prolaziš u {} slučajeva, uz ulog od {:.0f} na buli"
    ),
    "you take about {:.1f} tricks and are safe {} of the time, and the declarer fails {} of the time": (
        "nosiš oko {:.1f} štiha i prolaziš u {} slučajeva, a nosilac pada u {}"
    ),
    "in defence you would take about {:.1f} tricks, which is too few {} of the time and costs {:.0f} on the bula": (
        "u odbrani nosiš oko {:.1f} štiha, što je premalo u {} slučajeva i košta {:.0f} na buli"
    ),
    "the contract is made {} of the time, and {:.0f} on the bula would be at stake": (
        "nosilac prolazi u {} slučajeva, a ulog bi bio {:.0f} na buli"
    ),
    "you make {} {} of the time": "{} prolaziš u {} slučajeva",
    "{} fails {} of the time": "{} pada u {} slučajeva",
    "you take too few tricks {} of the time": "nosiš premalo štihova u {} slučajeva",
    "you end with about {:.1f} tricks": "nosiš oko {:.1f} štiha",
}
SERBIAN_COUNTS = {
    "seven": ("sedmicu", "sedmice", "sedmica"),
    "ace": ("keca", "keca", "kečeva"),
    "king": ("kralja", "kralja", "kraljeva"),
    "trump": ("adut", "aduta", "aduta"),
}
"""A noun has one form after 1, another after 2 to 4, and a third after other numbers."""


def say(ask: Ask[PreferansView], english: str, *values: object) -> str:
    if ask.options.get("language") == "sr":
        return SERBIAN[english].format(*values).replace(".", ",")
    return english.format(*values)


def counted(ask: Ask[PreferansView], count: int, thing: str) -> str:
    if ask.options.get("language") == "sr":
        singular, paucal, plural = SERBIAN_COUNTS[thing]
        if count == 1:
            return f"{count} {singular}"
        return f"{count} {paucal if 2 <= count <= 4 else plural}"
    return f"{count or 'no'} {thing}{'s' * (count > 1)}"


def note(ask: Ask[PreferansView], values: dict[str, float], reason: str = "") -> str:
    best, *others = values
    purpose = reason or purpose_of(ask, best)
    if not others:
        return reason or say(ask, "{}; all the cards are alike", purpose)
    if (margin := -values[others[0]]) < 0.1:
        return say(ask, "{}; {} is about as good", purpose, others[0])
    if reason.endswith(f" {others[0]}"):
        return say(ask, "{}; about {:.1f} points better", reason, margin)
    return say(ask, "{}; about {:.1f} points better than {}", purpose, margin, others[0])


def purpose_of(ask: Ask[PreferansView], text: str) -> str:
    move = PreferansMove.parse(text)
    return purpose_of_card(ask, text) if move.kind == "play" else purpose_of_call(ask, move)


def purpose_of_call(ask: Ask[PreferansView], move: PreferansMove) -> str:
    """Say what the hand holds that bears on a call, a contract or a discard."""
    view = ask.view
    kept = [PACK.numbers[name] for name in view.hand if name not in move.cards]
    suits = [[card & 7 for card in kept if card >> 3 == suit] for suit in range(4)]
    if move.kind == "discard":
        return say(ask, "keeps a hand of {}", "-".join(map(str, sorted(map(len, suits), reverse=True))))
    named_contract = move.number if move.kind in ("contract", "igra") else 0
    contract = NUMBERS[view.contract] if view.contract else named_contract
    if contract == BETL:
        return say(ask, "has {} for betl", counted(ask, sum(SEVEN in ranks for ranks in suits), "seven"))
    aces = counted(ask, sum(ACE in ranks for ranks in suits), "ace")
    if contract > BETL:
        return say(ask, "has {} and {} for sans", aces, counted(ask, sum(KING in ranks for ranks in suits), "king"))
    if contract:
        return say(ask, "has {} and {}", counted(ask, len(suits[trump_of(contract)]), "trump"), aces)
    longest = max(range(4), key=lambda suit: (len(suits[suit]), sum(suits[suit])))
    return say(ask, "has {} {} and {}", len(suits[longest]), say(ask, SUITS[longest]), aces)


def purpose_of_card(ask: Ask[PreferansView], name: str) -> str:
    view = ask.view
    card = PACK.numbers[name]
    trump = trump_of(NUMBERS[view.contract or "sans"])
    suit = say(ask, SUITS[card >> 3])
    gone = PACK.mask([*view.hand, *(view.discard or ()), *(played for _, played in view.cards_played())])
    if not view.trick:
        is_highest = all(gone >> higher & 1 for higher in range(card, card + 8 - card % 8))
        if card >> 3 == trump:
            return say(ask, "draws trumps" if ask.seat == view.declarer else "leads a trump")
        return say(ask, "leads the highest of the {}" if is_highest else "leads {}", suit)
    led = PACK.numbers[view.trick[0][1]] >> 3

    def strength(each: int) -> int:
        if each >> 3 == trump:
            return 16 + each % 8
        return 8 + each % 8 if each >> 3 == led else 0

    holder, top = max(view.trick, key=lambda entry: strength(PACK.numbers[entry[1]]))
    if strength(card) > strength(PACK.numbers[top]):
        if card >> 3 != led:
            return say(ask, "trumps the trick")
        is_last = len(view.trick) + 1 == len(view.playing)
        return say(ask, "wins the trick" if is_last else "beats {}", top)
    if card >> 3 != led and card >> 3 != trump:
        return say(ask, "throws off one of the {}", suit)
    return say(ask, "stays under {}" if view.declarer in (ask.seat, holder) else "leaves the trick to the partner", top)
