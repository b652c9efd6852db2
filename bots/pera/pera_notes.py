"""Pera's note says what his move does, and by how much he prefers it."""

from arena.sdk import Ask, PreferansMove, PreferansView
from arena.search.preferans import BETL, NUMBERS, PACK, trump_of

SUITS = "spades", "diamonds", "hearts", "clubs"


def note(ask: Ask[PreferansView], values: dict[str, float]) -> str:
    best, *others = values
    move = PreferansMove.parse(best)
    purpose = of_card(ask, best) if move.kind == "play" else of_call(ask.view, move)
    if not others:
        return f"{purpose}; all the cards are alike"
    margin = -values[others[0]]
    if margin < 0.1:
        return f"{purpose}; {others[0]} is about as good"
    return f"{purpose}; about {margin:.1f} points better than {others[0]}"


def of_call(view: PreferansView, move: PreferansMove) -> str:
    """Say what the hand holds that bears on a call, a contract or a discard."""
    kept = [PACK.numbers[name] for name in view.hand if name not in move.cards]
    suits = [[card & 7 for card in kept if card >> 3 == suit] for suit in range(4)]
    if move.kind == "discard":
        return f"keeps a hand of {'-'.join(map(str, sorted(map(len, suits), reverse=True)))}"
    contract = NUMBERS[view.contract] if view.contract else move.number * (move.kind in ("contract", "igra"))
    if contract == BETL:
        return f"has {counted(sum(0 in ranks for ranks in suits), 'seven')} for betl"
    aces = counted(sum(7 in ranks for ranks in suits), "ace")
    if contract > BETL:
        return f"has {aces} and {counted(sum(6 in ranks for ranks in suits), 'king')} for sans"
    if contract:
        return f"has {counted(len(suits[trump_of(contract)]), 'trump')} and {aces}"
    longest = max(range(4), key=lambda suit: (len(suits[suit]), sum(suits[suit])))
    return f"has {len(suits[longest])} {SUITS[longest]} and {aces}"


def counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'s' * (count > 1)}"


def of_card(ask: Ask[PreferansView], name: str) -> str:
    view, card = ask.view, PACK.numbers[name]
    trump = trump_of(NUMBERS[view.contract or "sans"])
    gone = PACK.mask([*view.hand, *(view.discard or ()), *(played for _, played in view.cards_played())])
    if not view.trick:
        is_highest = all(gone >> higher & 1 for higher in range(card, card + 8 - card % 8))
        if card >> 3 == trump:
            return "draws trumps" if ask.seat == view.declarer else "leads a trump"
        return f"leads the highest of the {SUITS[card >> 3]}" if is_highest else f"leads {SUITS[card >> 3]}"
    led = PACK.numbers[view.trick[0][1]] >> 3

    def strength(each: int) -> int:
        return 16 + each % 8 if each >> 3 == trump else 8 + each % 8 if each >> 3 == led else 0

    holder, top = max(view.trick, key=lambda entry: strength(PACK.numbers[entry[1]]))
    if strength(card) > strength(PACK.numbers[top]):
        is_last = len(view.trick) + 1 == len(view.playing)
        return "trumps the trick" if card >> 3 != led else "wins the trick" if is_last else f"beats {top}"
    if card >> 3 != led and card >> 3 != trump:
        return f"throws off one of the {SUITS[card >> 3]}"
    return "leaves the trick to the partner" if view.declarer not in (ask.seat, holder) else f"stays under {top}"
