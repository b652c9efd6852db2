"""Skopa as people read it."""

from collections.abc import Mapping, Sequence

from arena.games.presenting import Hand, Label, Presenter, Scene, Sheet, Spot, marked
from arena.games.skopa.cards import PACK
from arena.games.skopa.kernel import setante
from arena.games.skopa.state import deal_points
from arena.games.skopa.view import View

COLOURS = {"B": "green", "D": "yellow", "K": "red", "S": "blue"}


class SkopaPresenter(Presenter[View]):
    legend = "B bate, D dinari, K kupe, S špade; 8 is the fanat, 9 the konj and 10 the kralj."

    def label(self, card: str) -> Label:
        return Label(card, COLOURS[card[-1]])

    def drawings(self) -> str:
        from arena.games.skopa.drawings import drawings

        return drawings()

    def scene(self, views: Mapping[int, View], deck: Sequence[str] = ()) -> Scene:
        view = next(iter(views.values()))
        players, size = self.rules["players"], self.rules["hand_size"]
        these_hands = view.history[len(view.history) - len(view.history) % (players * size) :]
        hands = []
        for seat in range(players):
            side = seat % len(view.piles)
            facts = [f"{view.score[side]} points", f"{len(view.piles[side])} taken"]
            facts += ["lijepa"] * ("7D" in view.piles[side]) + [f"skope {view.sweeps[side]}"] * bool(view.sweeps[side])
            facts += ["dealer"] * (seat == view.dealer)
            held = 0 if view.points else size - sum(player == seat for player, _ in these_hands)
            hands.append(Hand(views[seat].hand if seat in views else None, held, " · ".join(facts)))
        heading = f"Playing to {self.rules['target']}" + (f" · {view.stock} in the stock" if view.stock else "")
        return Scene(heading, hands, [Spot("Table", view.table)])

    def offer(self, move: str) -> str:
        card, *taken = move.replace(":", "+").split("+")
        return f"take {marked(taken)} with [{card}]" if taken else f"lay down [{card}]"

    def tell(self, view: View) -> str:
        card, *taken = view.history[-1][1].replace(":", "+").split("+")
        if not taken:
            return f"lays down [{card}]"
        return f"takes {marked(taken)} with [{card}]" + ("" if view.table or view.points else ": skopa!")

    def aftermath(self, view: View) -> str:
        return f"table {marked(view.table)}" if view.table else ""

    def outcome(self, view: View) -> str:
        return f"{self._side(view, view.last_capture or 0)} took last, and with that whatever was left on the table."

    def sheet(self, view: View) -> Sheet:
        piles, all_suits = list(map(PACK.mask, view.piles)), bool(self.rules["setante_needs_all_suits"])
        rows = []
        for side, won in enumerate(deal_points(piles, view.sweeps, all_suits)):
            pile, points = view.piles[side], view.points[side] if view.points else 0
            held = [
                len(pile),
                sum(card[-1] == "D" for card in pile),
                int("7D" in pile),
                setante(piles[side], all_suits),
            ]
            cells = [f"{count}{' ✓' if view.points and point else ''}" for count, point in zip(held, won, strict=False)]
            deal = f"+{points}" if view.points else ""
            rows.append([self._side(view, side), *cells, str(view.sweeps[side]), deal, str(view.score[side] + points)])
        return Sheet(["", "Cards", "Dinari", "Lijepa", "Setante", "Skope", "Deal", "Total"], rows)

    def _side(self, view: View, side: int) -> str:
        return " + ".join(f"[@{seat}]" for seat in range(side, self.rules["players"], len(view.piles)))
