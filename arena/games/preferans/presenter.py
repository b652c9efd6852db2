"""Preferans as people read it."""

from collections.abc import Mapping, Sequence

from arena.games.preferans import sheet
from arena.games.preferans.cards import BETL, CONTRACTS, PACK, trump_of
from arena.games.preferans.hidden import NUMBERS
from arena.games.preferans.kernel import beats
from arena.games.preferans.view import View
from arena.games.presenting import Hand, Label, Presenter, Scene, Sheet, Spot, marked

SUITS = {"S": Label("♠", "plain"), "D": Label("♦", "yellow"), "H": Label("♥", "red"), "C": Label("♣", "green")}
GAMES = {"spades": "pik ♠", "diamonds": "karo ♦", "hearts": "herc ♥", "clubs": "tref ♣", "betl": "betl", "sans": "sans"}


class PreferansPresenter(Presenter[View]):
    def label(self, card: str) -> Label:
        sign, colour = SUITS[card[1]]
        return Label(card[0].replace("T", "10") + sign, colour)

    def drawings(self) -> str:
        from arena.games.preferans.drawings import drawings

        return drawings()

    def scene(self, views: Mapping[int, View], deck: Sequence[str] = ()) -> Scene:
        view = max(views.values(), key=lambda view: view.discard is not None)
        played = [(seat, move) for seat, move in view.history if move in PACK.numbers]
        hands = []
        for seat in range(3):
            size = 10 - sum(player == seat for player, _ in played)
            size += 2 * (view.phase == "discard" and seat == view.declarer)
            hands.append(
                Hand(views[seat].hand if seat in views else None, size, self._status(view, seat, bool(played)))
            )
        spots = []
        if view.phase == "play" or played:
            finished = len(played) - len(view.trick)
            spots.append(_trick("Trick", view.trick))
            spots += [_trick("Last trick", played[finished - 3 : finished])] * bool(finished)
        spots.append(Spot("Talon", view.talon or PACK.named(PACK.mask(deck[-2:])) or ["back"] * 2))
        spots += [Spot("Discard", view.discard)] if view.discard else []
        if view.contract:
            heading = GAMES[view.contract].capitalize()
        else:
            heading = f"Bid {_bid(view.bid)}" if view.bid else "Auction"
        return Scene(heading, hands, spots)

    def offer(self, move: str) -> str:
        word, _, rest = move.partition(":")
        if word in ("bid", "hold"):
            return f"bid {_bid(int(rest))}" if word == "bid" else f"moje (hold {rest})"
        if word == "discard":
            return f"discard {marked(rest.split('+'))}"
        if word == "contract":
            return GAMES[rest]
        return {"pass": "dalje (pass)", "defend": "dolazim (defend)", "stay": "ne dolazim (stay)"}.get(
            move, f"[{move}]"
        )

    def tell(self, view: View) -> str:
        move = view.history[-1][1]
        word, _, rest = move.partition(":")
        if word == "discard":
            return f"discards {marked(rest.split('+'))}" if rest else "discards two cards"
        if word == "bid":
            return f"bids {_bid(int(rest))}"
        if word == "contract":
            return f"declares {GAMES[rest]}"
        return f"plays [{move}]" if move in PACK.numbers else f"says {self.offer(move)}"

    def aftermath(self, view: View) -> str:
        if view.phase == "discard":
            return f"[@{view.declarer}] takes the talon {marked(view.talon or ())}"
        if view.history[-1][1] in PACK.numbers and not view.trick:
            winner = _trick_winner(view)
            return f"trick to [@{winner}] ({view.tricks[winner]})"
        return ""

    def outcome(self, view: View) -> str:
        if view.declarer is None or view.contract is None:
            return "All passed: a refa for each."
        result = sheet.Result(view.declarer, NUMBERS[view.contract], view.defending, view.tricks)
        text = f"[@{view.declarer}] {'makes' if result.made else 'fails in'} {GAMES[view.contract]}"
        if not view.defending:
            return f"{text} without play."
        text += "." if result.contract == BETL else f" with {view.tricks[view.declarer]} of the tricks."
        for seat, tricks, enough in result.defences():
            text += f" [@{seat}] defends with {tricks}{'' if enough else ', too few'}."
        return text

    def sheet(self, view: View) -> Sheet:
        scores = sheet.Sheet(view.bula, view.refas, view.supe).scores()
        rows = [
            [
                *(f"[@{seat}]", str(view.bula[seat]), str(view.refas[seat])),
                *("" if other == seat else str(view.supe[seat][other]) for other in range(3)),
                f"{scores[seat]:+}" if scores[seat] else "0",
            ]
            for seat in range(3)
        ]
        return Sheet(["", "Bula", "Refe", *(f"Supe on [@{seat}]" for seat in range(3)), "Score"], rows)

    def _status(self, view: View, seat: int, in_play: bool) -> str:
        facts = [f"bula {view.bula[seat]}"] + [f"refe {view.refas[seat]}"] * bool(view.refas[seat])
        said = [move for player, move in view.history if player == seat and move not in PACK.numbers]
        if seat == view.declarer:
            facts.append("declarer")
        elif seat in view.defending:
            facts.append("defends")
        elif said:
            facts.append(self.offer(said[-1]))
        return " · ".join(facts + [f"tricks {view.tricks[seat]}"] * in_play + ["dealer"] * (seat == view.dealer))


def _bid(number: int) -> str:
    return f"{number}, {GAMES[CONTRACTS[number]]}"


def _trick(label: str, cards: Sequence[tuple[int, str]]) -> Spot:
    return Spot(label, [card for _, card in cards], [seat for seat, _ in cards])


def _trick_winner(view: View) -> int:
    trump = trump_of(NUMBERS[view.contract or ""])
    (winner, best), *others = ((seat, PACK.numbers[card]) for seat, card in view.history[-3:])
    for seat, card in others:
        if beats(card, best, trump):
            winner, best = seat, card
    return winner
