"""These models of the two games are written from the rules in words. They share no code with the engine."""

import math
from fractions import Fraction
from itertools import combinations, takewhile


class Unlawful(Exception):
    """The model does not allow what the record says."""


class Model:
    """A model follows a record. It keeps each seat and list of legal moves that it offered."""

    def __init__(self, record):
        self.rules, self.offers = record.rules, []
        self.begin()
        over = False
        for number, deal in enumerate(record.deals):
            if over:
                raise Unlawful
            self.moves = iter(deal.moves or ())
            order = [(number + place) % self.seats for place in range(self.seats)]
            over = self.deal(deal.deck, order) or number + 1 == self.rules["max_deals"]
            if next(self.moves, None):
                raise Unlawful
        if not over:
            raise Unlawful

    def ask(self, seat, legal):
        self.offers.append((seat, list(legal)))
        mover, move = next(self.moves, (None, None))
        if mover != seat or move not in legal:
            raise Unlawful
        return move


def value(card):
    return int(card[:-1])


def skopa_order(card):
    return value(card), "BDKS".index(card[-1])


def sums_to(total, cards):
    """Yield each set of these sorted cards whose values have this total, in order."""
    for place, card in enumerate(cards):
        if value(card) == total:
            yield [card]
        elif value(card) < total:
            yield from ([card, *rest] for rest in sums_to(total - value(card), cards[place + 1 :]))


def captures(card, table, rules):
    if rules["fifteen"]:
        return list(sums_to(15 - value(card), table))
    equal = [[other] for other in table if value(other) == value(card)]
    if rules["ace_takes_all"] and value(card) == 1:
        return equal or [table]
    return equal or list(sums_to(value(card), table))


def sole_leader(figures):
    leaders = [side for side, figure in enumerate(figures) if figure == max(figures)]
    return leaders if len(leaders) == 1 else []


class SkopaModel(Model):
    def begin(self):
        self.seats = self.rules["players"]
        self.sides = 3 if self.seats == 3 else 2
        self.totals = [0] * self.sides

    def deal(self, deck, order):
        if deck is None:
            for side in set(range(self.sides)) - {order[-1] % self.sides}:
                self.totals[side] += 4
        else:
            self.score(self.play(list(deck), order))
        return max(self.totals) >= self.rules["target"] and bool(sole_leader(self.totals))

    def play(self, stock, order):
        def draw(count):
            return [stock.pop(0) for _ in range(count)]

        hands = {seat: draw(self.rules["hand_size"]) for seat in order}
        table, piles, last = draw(self.rules["table_cards"]), [[] for _ in range(self.sides)], []
        table.sort(key=skopa_order)
        if self.rules["redeal_kings"] and sum(value(card) == 10 for card in table) >= 3:
            raise Unlawful
        fifteens, remainder = divmod(sum(map(value, table)), 15)
        if self.rules["opening_sweep"] and fifteens in (1, 2) and not remainder and any(sums_to(15, table)):
            self.totals[order[-1] % self.sides] += fifteens
            last = piles[order[-1] % self.sides]
            last += table
            table = []
        while any(hands.values()):
            for seat in order:
                table.sort(key=skopa_order)
                legal = {}
                for card in sorted(hands[seat], key=skopa_order):
                    for taken in captures(card, table, self.rules) or [[]]:
                        legal[f"{card}:{'+'.join(taken)}" if taken else card] = card, taken
                card, taken = legal[self.ask(seat, legal)]
                hands[seat].remove(card)
                table = [other for other in table if other not in taken] if taken else [*table, card]
                if taken:
                    last = piles[seat % self.sides]
                    last += [card, *taken]
                    counts = stock or any(hands.values()) or self.rules["last_card_sweeps"]
                    if self.rules["ace_takes_all"] and value(card) == 1 and value(taken[0]) != 1:
                        counts = counts and self.rules["ace_sweeps"]
                    self.totals[seat % self.sides] += not table and bool(counts)
            if stock and not any(hands.values()):
                hands = {seat: draw(self.rules["hand_size"]) for seat in order}
        assert not self.rules["fifteen"] or sum(map(value, table)) % 15 == 10
        last += table
        return piles

    def score(self, piles):
        def setante(pile):
            if self.rules["most_sevens"]:
                return sum(value(card) == 7 for card in pile)
            worth = {7: 21, 6: 18, 1: 16, 5: 15, 4: 14, 3: 13, 2: 12, 8: 10, 9: 10, 10: 10}
            best = [max((worth[value(card)] for card in pile if card[-1] == suit), default=0) for suit in "BDKS"]
            return sum(best) if all(best) or not self.rules["setante_needs_all_suits"] else 0

        for figure in (len, lambda pile: sum(card[-1] == "D" for card in pile), lambda pile: "7D" in pile, setante):
            for side in sole_leader(list(map(figure, piles))):
                self.totals[side] += 1
        for side, pile in enumerate(piles):
            run = next(length for length in range(11) if f"{length + 1}D" not in pile)
            self.totals[side] += run if self.rules["napola"] and run >= 3 else 0
            self.totals[side] += self.rules["re_bello"] and "10D" in pile

    def result(self):
        scores = [self.totals[seat % self.sides] for seat in range(self.seats)]
        return scores, [1 + sum(total > score for total in self.totals) for score in scores]


CONTRACTS = {"spades": 2, "diamonds": 3, "hearts": 4, "clubs": 5, "betl": 6, "sans": 7}
IGRE = ["igra", "igra:betl", "igra:sans"]
TRUMPS = {"spades": "S", "diamonds": "D", "hearts": "H", "clubs": "C"}


def preferans_order(card):
    return "SDHC".index(card[1]), "789TJQKA".index(card[0])


class PreferansModel(Model):
    def begin(self):
        self.seats = 3
        self.bula, self.refas, self.supe = [self.rules["bula"]] * 3, [0] * 3, [0] * 3
        self.refas_given = 0

    def deal(self, deck, order):
        rules, hands = self.rules, {seat: deck[10 * place : 10 * place + 10] for place, seat in enumerate(order)}
        declarer, bid, igra = self.auction(order)
        if declarer is None:
            self.give_refa()
            return False
        contract, others = (
            igra or self.take_talon(declarer, hands, deck[30:], bid),
            [(declarer + 1) % 3, (declarer + 2) % 3],
        )
        came = (
            others
            if contract == "betl"
            else [seat for seat in others if self.ask(seat, ["defend", "stay"]) == "defend"]
        )
        needs_kontra = rules["spades_need_kontra"] and contract == "spades" and not igra
        level, doubler, caller = self.calls(declarer, came, rules["calling"] and len(came) == 1 and not needs_kontra)
        worth = (2 * CONTRACTS[contract] + (2 if igra else 0)) * 2**level
        if not came or (needs_kontra and not level):
            if not (needs_kontra and self.give_refa()):
                self.score(declarer, worth, True, {})
            return self.ended()
        alone = rules["absent_sits_out"] and len(came) == 1 and not level and caller is None
        playing = [declarer, *came] if alone else order
        leaders = others[::-1] if contract == "sans" and rules["sans_through_declarer"] else order
        tricks = self.play(hands, next(seat for seat in leaders if seat in playing), contract, declarer, playing)
        made, both = (
            tricks[declarer] == 0 if contract == "betl" else tricks[declarer] >= 6,
            sum(tricks) - tricks[declarer],
        )
        # Each entry is what a defender counts, and whether he falls short.
        if contract == "betl":
            counted = 5 if rules["betl_supe"] and not made else 0
            duties = {doubler: (counted, made)} if level else dict.fromkeys(others, (counted, False))
        elif level:
            duties = {doubler: (both, both < 5)}
        elif caller is not None:
            duties = {caller: (both, both < 4)}
        elif alone:
            duties = {came[0]: (tricks[came[0]], tricks[came[0]] < 2)}
        elif len(came) == 1:
            duties = {came[0]: (both, both < 4)}
        else:
            saved = rules["four_together"] and both >= 4
            duties = {seat: (tricks[seat], tricks[seat] < 2 and not saved) for seat in came}
        self.score(declarer, worth, made, duties)
        return self.ended()

    def ended(self):
        return sum(self.bula) == 0 if self.rules["sum_to_zero"] else min(self.bula) <= 0

    def give_refa(self):
        if self.rules["limited_refe"] and (self.refas_given == 2 or min(self.bula) < 0):
            return False
        self.refas, self.refas_given = [min(refas + 1, 2) for refas in self.refas], self.refas_given + 1
        return True

    def auction(self, order):
        holder, bid, bidding, spoken = None, 1, list(order), 0
        while set(bidding) - {holder}:
            seat = bidding.pop(0)
            holds = holder is not None and order.index(seat) < order.index(holder)
            offer = [f"hold:{bid}"] if holds else [f"bid:{bid + 1}"] if bid < 7 else []
            said = self.ask(seat, ["pass", *offer, *(IGRE if self.rules["igra"] and spoken < 3 else ())])
            spoken += 1
            if said in IGRE:
                return self.igra({seat: said}, order[spoken:])
            if said != "pass":
                holder, bid = seat, bid if holds else bid + 1
                bidding.append(seat)
        return holder, bid, None

    def igra(self, said, silent):
        for seat in silent:
            highest = max(IGRE.index(offer) for offer in said.values())
            if (offer := self.ask(seat, ["pass", *IGRE[highest + 1 if highest else 0 :]])) != "pass":
                said[seat] = offer
        declarer, last = list(said.items())[-1]
        if last == "igra":
            suits, last = [f"igra:{name}" for name in TRUMPS], None
            for seat in said:
                if (named := self.ask(seat, ["pass", *suits[suits.index(last) + 1 :]] if last else suits)) != "pass":
                    declarer, last = seat, named
        return declarer, None, last.removeprefix("igra:")

    def take_talon(self, declarer, hands, talon, bid):
        twelve = sorted(hands[declarer] + talon, key=preferans_order)
        discard = self.ask(declarer, [f"discard:{one}+{other}" for one, other in combinations(twelve, 2)])
        hands[declarer] = [card for card in twelve if card not in discard]
        named = self.ask(declarer, [f"contract:{name}" for name, number in CONTRACTS.items() if number >= bid])
        return named.removeprefix("contract:")

    def calls(self, declarer, came, may_call):
        """Return the level of kontra, the doubler and the caller."""
        doubles = ["kontra", "rekontra", "subkontra", "mortkontra"][: self.rules["kontra"]]
        legal = ["pass", *(["call"] if may_call else []), *doubles[:1]]
        for seat in came if len(legal) > 1 else ():
            said = self.ask(seat, legal)
            if said == "call":
                return 0, None, seat
            if said == "kontra":
                answers = zip([declarer, seat, declarer], doubles[1:], strict=False)
                agreed = takewhile(lambda answer: self.ask(answer[0], ["pass", answer[1]]) != "pass", answers)
                return 1 + len(list(agreed)), seat, None
        return 0, None, None

    def play(self, hands, leader, contract, declarer, playing):
        tricks, trump = [0] * 3, TRUMPS.get(contract)
        while sum(tricks) < 10:
            trick, led = {}, None
            for seat in sorted(playing, key=lambda seat: (seat - leader) % 3):
                hand = sorted(hands[seat], key=preferans_order)
                following, trumps = ([card for card in hand if card[1] == suit] for suit in (led, trump))
                trick[seat] = card = self.ask(seat, (following or trumps or hand) if led else hand)
                hands[seat].remove(card)
                led = led or card[1]
            strengths = {
                seat: (card[1] == trump, card[1] == led, preferans_order(card)) for seat, card in trick.items()
            }
            leader = max(strengths, key=strengths.get)
            tricks[leader] += 1
            if (
                tricks[declarer]
                if contract == "betl"
                else self.rules["stop_at_five"] and sum(tricks) - tricks[declarer] == 5
            ):
                break
        return tricks

    def score(self, declarer, single, made, duties):
        own = 2 * single if self.refas[declarer] else single
        self.refas[declarer] = max(self.refas[declarer] - 1, 0)
        self.bula[declarer] += -own if made else own
        worth = own if self.rules["refa_doubles_defenders"] else single
        for seat, (_, short) in duties.items():
            self.bula[seat] += worth if short else 0
        if self.rules["sum_to_zero"] and sum(self.bula) < 0:
            worth = min(worth, own + sum(self.bula))
            self.bula[declarer] -= sum(self.bula)
        for seat, (counted, _) in duties.items():
            self.supe[seat] += worth * counted
            self.supe[declarer] -= worth * counted
        if self.rules["clamp_bula"]:
            self.bula = [max(bula, 0) for bula in self.bula]

    def result(self):
        exact = [10 * (Fraction(sum(self.bula), 3) - self.bula[seat]) + self.supe[seat] for seat in range(3)]
        scores = list(map(math.floor, exact))
        for seat in sorted(range(3), key=lambda seat: (-exact[seat], seat)):
            scores[seat] += sum(scores) < 0
        return scores, [1 + sum(other > own for other in exact) for own in exact]


MODELS = {"skopa": SkopaModel, "preferans": PreferansModel}
