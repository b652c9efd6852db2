"""How the table, the moves and the points of Skopa are shown to people."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.games.parts.presenter import (
    ArithmeticStep,
    Hand,
    Label,
    MoveCards,
    Presenter,
    Scene,
    ScoreTable,
    Spot,
    Tally,
    marked,
)
from arena.games.skopa.display import words
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.codes import code_of
from arena.games.skopa.rules.kernel import holding, may_sweep, opening_sweeps, setante
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.points import deal_points, point_kinds
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView

COLOURS = {"B": "green", "D": "yellow", "K": "red", "S": "blue"}
# Places in `point_kinds`: the four that are won by a holding, then skope, then those of the variants.
SETANTE = 3
SKOPE = 4
FIRST_EXTRA = 5


class SkopaPresenter(Presenter[SkopaView, SkopaMove]):
    legend = "B bate, D dinari, K kupe, S špade; 8 is the fanat, 9 the konj and 10 the kralj."
    language = "hr"
    translations = words.CROATIAN
    rank_words = words.RANKS
    suit_words = words.SUITS
    example = "7d, or 7d 3b 4k"
    card_words = words.CARDS
    guide = Path(__file__).with_name("guide.yaml")
    page_phrases = words.PAGE_PHRASES

    def cards_in(self, move: SkopaMove) -> MoveCards:
        return MoveCards([move.card], move.taken)

    def tallies(self, views: Sequence[SkopaView]) -> list[Tally]:
        sides = 2 if self.rules["players"] == 4 else self.rules["players"]
        totals = [[view.score[side] + (view.points or [])[side] for view in views] for side in range(sides)]
        return [Tally(self._side_name(side), [self.say("Total")], [[0, *totals[side]]]) for side in range(sides)]

    def reckoning(self, views: Sequence[SkopaView]) -> list[ArithmeticStep]:
        view = views[-1]
        variant = variant_of(self.rules)
        piles = [] if self.rules["most_sevens"] else view.piles
        steps = [self._setante(side, pile) for side, pile in enumerate(piles)]
        for side, won in enumerate(deal_points(list(map(PACK.mask, view.piles)), view.sweeps, variant)):
            terms = [
                f"{points} ({kind.lower()})" for kind, points in zip(self._point_headers(), won, strict=True) if points
            ]
            working = " + ".join([str(view.score[side]), *(terms or ["0"])])
            steps.append(
                ArithmeticStep(
                    self.say("Score of {}", self._side_name(side)), f"{working} = {view.score[side] + sum(won)}"
                )
            )
        return steps

    def label(self, card: str) -> Label:
        return Label(card, COLOURS[card[-1]])

    def drawings(self) -> str:
        from arena.games.skopa.display.drawings import drawings

        return drawings()

    def scene(self, views: Mapping[int, SkopaView], seats: int, deck: Sequence[str] = ()) -> Scene:
        view = next(iter(views.values()))
        size = self.rules["hand_size"]
        moves_this_round = view.history[len(view.history) - len(view.history) % (seats * size) :]
        hands = []
        variant = variant_of(self.rules)
        points = deal_points(list(map(PACK.mask, view.piles)), view.sweeps, variant)
        for seat in range(seats):
            side = seat % len(view.piles)
            score = view.score[side] + (view.points[side] if view.points else 0)
            facts = [self.say("score {}", score), self.say("taken {}", len(view.piles[side]))]
            if "7D" in view.piles[side]:
                facts.append("lijepa")
            extras = zip(point_kinds(variant)[FIRST_EXTRA:], points[side][FIRST_EXTRA:], strict=True)
            facts += [f"napola {count}" if kind == "napole" else "re bello" for kind, count in extras if count]
            if view.sweeps[side]:
                facts.append(f"skope {view.sweeps[side]}")
            if seat == view.dealer:
                facts.append(self.say("dealer"))
            held = 0 if view.points else size - sum(player == seat for player, _ in moves_this_round)
            hands.append(Hand(views[seat].hand if seat in views else None, held, " · ".join(facts)))
        heading = [self.say("Playing to {}", self.rules["target"])]
        if self.rules["fifteen"]:
            heading.append(self.say("fifteen takes"))
        if self.rules["ace_takes_all"]:
            heading.append(self.say("an ace takes all"))
        if view.stock:
            heading.append(self.say("{} in the stock", view.stock))
        spots = [Spot(self.say("Table"), view.table)]
        moves = ((seat, SkopaMove.parse(text)) for seat, text in reversed(view.history))
        if last := next(((seat, move) for seat, move in moves if move.taken), None):
            taker, move = last
            spots.append(Spot(self.say("Last capture"), [move.card, *move.taken], taker=taker))
        elif view.last_capture is not None:
            spots.append(Spot(self.say("The dealer's opening sweep"), view.piles[view.last_capture], [], view.dealer))
        return Scene(" · ".join(heading), hands, spots)

    def offer(self, view: SkopaView, move: SkopaMove) -> str:
        card, taken = map(marked, self.cards_in(move))
        return self.say("take {1} with {0}" if taken else "lay down {0}", card, taken)

    def tell(self, view: SkopaView, move: SkopaMove) -> str:
        card, taken = map(marked, self.cards_in(move))
        told = self.say("takes {1} with {0}" if taken else "lays down {0}", card, taken)
        return told + (": skopa!" if self._swept(view, move) else "")

    def aftermath(self, view: SkopaView) -> str:
        return self.say("table {}", marked(view.table)) if view.table else ""

    def before_gathering(self, before: SkopaView, move: SkopaMove, after: SkopaView) -> Spot | None:
        return Spot(self.say("Table"), [*before.table, move.card]) if move.taken or after.points else None

    def event(self, view: SkopaView, move: SkopaMove) -> str:
        return "Skopa!" if self._swept(view, move) else ""

    def outcome(self, view: SkopaView) -> str:
        return self.say(
            "The last capture, and what was left on the table, went to {}.", self._side_name(view.last_capture or 0)
        )

    def sheet(self, view: SkopaView, scores: Sequence[int]) -> ScoreTable:
        piles = list(map(PACK.mask, view.piles))
        variant = variant_of(self.rules)
        rows = []
        for side, won in enumerate(deal_points(piles, view.sweeps, variant)):
            points = view.points[side] if view.points else 0
            cells = [
                f"{holding(piles[side], kind, variant)}{' ✓' if view.points and won[kind] else ''}"
                for kind in range(SKOPE)
            ]
            deal = f"+{points}" if view.points else ""
            rows.append([self._side_name(side), *cells, *map(str, won[SKOPE:]), deal, str(view.score[side] + points)])
        return ScoreTable(["", *self._point_headers(), self.say("Deal"), self.say("Total")], rows)

    def _point_headers(self) -> list[str]:
        sevens = self.say("Sevens") if self.rules["most_sevens"] else "Setante"
        extras = [
            "Napola" if kind == "napole" else "Re bello" for kind in point_kinds(variant_of(self.rules))[FIRST_EXTRA:]
        ]
        return [self.say("Cards"), "Dinari", "Lijepa", sevens, "Skope", *extras]

    def _setante(self, side: int, pile: Sequence[str]) -> ArithmeticStep:
        worth = {card: setante(PACK.mask([card]), False) for card in pile}
        best_by_suit = {card[-1]: card for card in sorted(pile, key=worth.__getitem__)}
        best = list(best_by_suit.values())
        subject = f"{self.say('Setante of {}', self._side_name(side))} {marked(best)}".strip()
        if not (total := holding(PACK.mask(pile), SETANTE, variant_of(self.rules))):
            return ArithmeticStep(subject, self.say("a suit is missing"))
        return ArithmeticStep(subject, f"{' + '.join(str(worth[card]) for card in best)} = {total}")

    def _swept(self, view: SkopaView, move: SkopaMove) -> bool:
        """Say whether the move just made was a skopa."""
        variant = variant_of(self.rules)
        if view.table or not may_sweep(code_of(move), variant):
            return False
        if not view.points or not self.rules["last_card_sweeps"]:
            return not view.points
        # The leftovers have gone to a pile by now, so the history must tell whether there were any.
        moves = [SkopaMove.parse(text) for _, text in view.history]
        opening_table = PACK.mask(PACK.names) ^ PACK.mask(each.card for each in moves)
        cards_left = 0 if opening_sweeps(opening_table, variant) else opening_table.bit_count()
        for each in moves:
            cards_left += -len(each.taken) if each.taken else 1
        return cards_left == 0

    def _side_name(self, side: int) -> str:
        return f"[@{side}] + [@{side + 2}]" if self.rules["players"] == 4 else f"[@{side}]"
