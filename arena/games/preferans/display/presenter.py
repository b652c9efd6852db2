"""How the table, the moves and the score sheet of Preferans are shown to people."""

from collections.abc import Mapping, Sequence
from itertools import groupby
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
from arena.games.preferans.display import reckoning, words
from arena.games.preferans.rules import sheet
from arena.games.preferans.rules.cards import BETL, CONTRACTS, NUMBERS, PACK, trump_of
from arena.games.preferans.rules.kernel import beats
from arena.games.preferans.rules.moves import DOUBLES, PreferansMove
from arena.games.preferans.rules.view import PreferansView
from arena.games.rules import Rules

SUITS = {"S": Label("♠", "plain"), "D": Label("♦", "yellow"), "H": Label("♥", "red"), "C": Label("♣", "green")}
CONTRACT_LABELS = {
    "spades": "pik ♠",
    "diamonds": "karo ♦",
    "hearts": "herc ♥",
    "clubs": "tref ♣",
    "betl": "betl",
    "sans": "sans",
}
CALL_LABELS = {
    "pass": "dalje (pass)",
    "defend": "dolazim (defend)",
    "stay": "ne dolazim (stay)",
    "igra": "igra (no talon)",
    "call": "zovem (call my partner)",
}


class PreferansPresenter(Presenter[PreferansView, PreferansMove]):
    language = "sr"
    translations = words.SERBIAN
    rank_words = words.RANKS
    suit_words = words.SUITS
    example = "7d, 10h or as"
    guide = Path(__file__).with_name("guide.yaml")
    page_phrases = words.PAGE_PHRASES

    def cards_in(self, move: PreferansMove) -> MoveCards:
        return MoveCards(move.cards)

    def words_for(self, move: PreferansMove) -> set[str]:
        verbs = words.MOVES.get(move.kind, set())
        if not move.number:
            return verbs
        names = {words.NUMBERS[move.number], CONTRACTS[move.number], *CONTRACT_LABELS[CONTRACTS[move.number]].split()}
        if move.kind == "contract":
            return names
        if move.kind == "igra":
            # A suit is named where nothing else can be meant, but a bare "betl" might be meant as a bid.
            return {f"igra {name}" for name in names} | (names if move.number < BETL else set())
        names.add(str(move.number))
        return verbs | names | {f"{verb} {name}" for verb in verbs for name in names}

    def prompt(self, legal: Sequence[PreferansMove]) -> str | None:
        move = legal[0]
        if move.kind == "discard":
            return "prompt.discard"
        names_contract = move.kind == "contract" or (move.kind == "igra" and move.number)
        return "prompt.contract" if names_contract else None

    def tallies(self, views: Sequence[PreferansView]) -> list[Tally]:
        """Write each seat's bula in the middle, and its supe on each neighbour beside it. Only changes are written."""
        sheets = _sheets(self.rules, views)
        tallies = []
        for seat in range(3):
            before = (seat + 2) % 3
            after = (seat + 1) % 3
            rows = [(each.supe[seat][before], each.bula[seat], each.supe[seat][after]) for each in sheets]
            left, bula, right = ([value for value, _ in groupby(column)] for column in zip(*rows, strict=True))
            refas = sheets[-1].refas[seat]
            headers = [f"[@{before}]", "Bula", f"[@{after}]"]
            marks = f"refe {'△' * refas}" if refas else ""
            tallies.append(Tally(f"[@{seat}]", headers, [left[1:], bula, right[1:]], marks))
        return tallies

    def reckoning(self, views: Sequence[PreferansView]) -> list[ArithmeticStep]:
        view = views[-1]
        before, after = _sheets(self.rules, views[-2:])[-2:]
        if view.contract is None or view.refa_given:
            return list(reckoning.sheet_steps(self.say, None, before, after))
        terms = sheet.Result.of(view).terms(self.rules)
        return [
            *reckoning.contract_steps(self.say, terms, CONTRACT_LABELS[view.contract], before, after),
            *reckoning.sheet_steps(self.say, terms, before, after),
        ]

    def label(self, card: str) -> Label:
        sign, colour = SUITS[card[1]]
        return Label(card[0].replace("T", "10") + sign, colour)

    def drawings(self) -> str:
        from arena.games.preferans.display.drawings import drawings

        return drawings()

    def scene(self, views: Mapping[int, PreferansView], seats: int, deck: Sequence[str] = ()) -> Scene:
        view = max(views.values(), key=lambda view: view.discard is not None)  # Only the declarer sees the discard.
        played = view.cards_played()
        hands = []
        for seat in range(seats):
            size = 10 - sum(player == seat for player, _ in played)
            if view.phase == "discard" and seat == view.declarer:
                size += 2
            hands.append(
                Hand(views[seat].hand if seat in views else None, size, self._status(view, seat, bool(played)))
            )
        spots = []
        if view.phase == "play" or played:
            finished = len(played) - len(view.trick)
            spots.append(_trick(self.say("Trick"), view.trick))
            if finished:
                last = played[finished - len(view.playing) : finished]
                spots.append(_trick(self.say("Last trick"), last, _trick_winner(view, last)))
        spots.append(Spot("Talon", view.talon or PACK.named(PACK.mask(deck[-2:])) or ["back"] * 2))
        if view.discard:
            spots.append(Spot(self.say("Discard"), view.discard))
        if view.contract:
            heading = _contract(view).capitalize()
        elif view.igra:
            heading = "Igra"
        else:
            heading = self.say("Bid {}", _bid(view.bid)) if view.bid else self.say("Auction")
        if view.refas_left is not None and not view.contract:
            heading += f" · {self.say('refe left {}', view.refas_left)}"
        return Scene(heading, hands, spots)

    def offer(self, view: PreferansView, move: PreferansMove) -> str:
        match move.kind:
            case "bid":
                return self.say("bid {}", _bid(move.number))
            case "hold":
                return self.say("moje (hold {})", move.number)
            case "discard":
                return self.say("discard {}", marked(move.cards))
            case "contract":
                return CONTRACT_LABELS[CONTRACTS[move.number]]
            case "play":
                return marked(move.cards)
            case "igra" if move.number:
                return f"igra {CONTRACT_LABELS[CONTRACTS[move.number]]}"
            case "pass" if view.phase == "kontra":
                return self.say("može (pass)")
        return move.kind if move in DOUBLES else self.say(CALL_LABELS[move.kind])

    def tell(self, view: PreferansView, move: PreferansMove) -> str:
        match move.kind:
            case "bid":
                return self.say("bids {}", _bid(move.number))
            case "discard":
                return self.say("discards {}", marked(view.discard)) if view.discard else self.say("discards two cards")
            case "contract":
                return self.say("declares {}", self.offer(view, move))
            case "pass" if _declines_to_double(view):
                return self.say("says {}", self.say("može (pass)"))
            case "pass":
                return self.say("says {}", self.say(CALL_LABELS["pass"]))
        return self.say("plays {}" if move.kind == "play" else "says {}", self.offer(view, move))

    def aftermath(self, view: PreferansView) -> str:
        if view.phase == "discard":
            return self.say("{} takes the talon {}", f"[@{view.declarer}]", marked(view.talon or ()))
        if view.cards_played() and not view.trick:
            winner = _trick_winner(view, view.history[-len(view.playing) :])
            return self.say("trick to {} ({})", f"[@{winner}]", view.tricks[winner])
        if len(view.playing) < 3 and not view.trick:
            absent = 3 - sum(view.playing)  # The three seats' numbers add up to 3.
            return self.say("{} sits out", f"[@{absent}]")
        if view.igra and view.contract and view.moves()[-1][1].kind == "pass" and not _declines_to_double(view):
            return f"[@{view.declarer}] {self.say('declares {}', _contract(view))}"
        return ""

    def before_gathering(self, before: PreferansView, move: PreferansMove, after: PreferansView) -> Spot | None:
        if move.kind != "play" or after.trick:
            return None
        trick = after.history[-len(after.playing) :]
        return _trick(self.say("Trick"), trick, _trick_winner(after, trick))

    def reminder(self, view: PreferansView, seat: int) -> str:
        if view.phase != "play" or seat == view.declarer or seat in view.defending:
            return ""
        if view.kontra or view.caller is not None:
            return self.say("Your partner has brought you in.")
        return self.say("You risk nothing in this deal, but all three play their cards.")

    def outcome(self, view: PreferansView) -> str:
        if view.contract is None:
            gives_refa = view.refa_given or view.refas_left is None
            return self.say("All passed: a refa for each." if gives_refa else "All passed, and no refa may be written.")
        if view.refa_given:
            return self.say("Nobody doubled pik: a refa for each.")
        terms = sheet.Result.of(view).terms(self.rules)
        text = self.say("{} makes {}" if terms.made() else "{} fails in {}", f"[@{view.declarer}]", _contract(view))
        if terms.lacks_kontra():
            return text + self.say(" without play, as nobody doubled and no refa may be written.")
        if not terms.is_played():
            return text + self.say(" without play.")
        if terms.contract == BETL:
            text += "."
            if terms.kontra and terms.made():
                text += self.say(" {} doubled, and pays.", f"[@{terms.doubler}]")
            return text
        text += self.say(" with {} of the tricks.", view.tricks[terms.declarer])
        if sum(view.tricks) < 10:
            text += self.say(" Play stops at the defenders' fifth trick.")
        for seat in filter(terms.answers_for, range(3)):
            verdict = " {} defends with {}, too few." if terms.falls_short(seat) else " {} defends with {}."
            text += self.say(verdict, f"[@{seat}]", terms.counted(seat))
        return text

    def sheet(self, view: PreferansView, scores: Sequence[int]) -> ScoreTable:
        rows = [
            [
                *(f"[@{seat}]", str(view.bula[seat]), str(view.refas[seat])),
                *("" if other == seat else str(view.supe[seat][other]) for other in range(3)),
                f"{scores[seat]:+}" if scores[seat] else "0",
            ]
            for seat in range(3)
        ]
        supe = [self.say("Supe on {}", f"[@{seat}]") for seat in range(3)]
        return ScoreTable(["", "Bula", "Refe", *supe, self.say("Score")], rows)

    def _status(self, view: PreferansView, seat: int, in_play: bool) -> str:
        facts = [f"bula {view.bula[seat]}"]
        if view.refas[seat]:
            facts.append(f"refe {view.refas[seat]}")
        said = [move for player, move in view.moves() if player == seat and move.kind != "play"]
        if seat == view.declarer:
            facts.append(self.say("declarer"))
        elif seat in view.defending:
            facts.append(self.say("defends"))
        elif seat not in view.playing:
            facts.append(self.say("sits out"))
        elif view.kontra or view.caller is not None:
            facts.append(self.say("called in"))
        elif in_play and view.phase == "play":
            facts.append(self.say("only follows"))
        elif said and (view.contract is None or said[-1].kind == "stay"):  # The auction's calls end with it.
            facts.append(self.offer(view, said[-1]))
        facts += [move.kind for move in said if move in DOUBLES][-1:]
        if in_play and seat in view.playing:
            facts.append(self.say("tricks {}", view.tricks[seat]))
        if seat == view.dealer:
            facts.append(self.say("dealer"))
        return " · ".join(facts)


def _sheets(rules: Rules, views: Sequence[PreferansView]) -> list[sheet.Sheet]:
    """Return the blank sheet, and then the sheet of each view."""
    return [sheet.Sheet.blank(rules), *(sheet.Sheet(view.bula, view.refas, view.supe) for view in views)]


def _bid(number: int) -> str:
    return f"{number}, {CONTRACT_LABELS[CONTRACTS[number]]}"


def _contract(view: PreferansView) -> str:
    """Word the contract, such as `igra herc ♥ (rekontra)`."""
    doubled = f" ({DOUBLES[view.kontra - 1]})" if view.kontra else ""
    return f"{'igra ' if view.igra else ''}{CONTRACT_LABELS[view.contract or '']}{doubled}"


def _declines_to_double(view: PreferansView) -> bool:
    """Say whether the pass just made came after the auction."""
    moves = [move for _, move in view.moves()]
    if any(move.kind in ("contract", "defend", "stay") or move in DOUBLES for move in moves):
        return True
    # An igra in betl goes from the first round straight to kontra.
    return view.contract == CONTRACTS[BETL] and len(moves) > 3


def _trick(label: str, cards: Sequence[tuple[int, str]], winner: int | None = None) -> Spot:
    return Spot(label, [card for _, card in cards], [seat for seat, _ in cards], winner)


def _trick_winner(view: PreferansView, trick: Sequence[tuple[int, str]]) -> int:
    trump = trump_of(NUMBERS[view.contract or ""])
    (winner, best), *others = ((seat, PACK.numbers[card]) for seat, card in trick)
    for seat, card in others:
        if beats(card, best, trump):
            winner = seat
            best = card
    return winner
