"""Maestro plays Skopa by a network that learned from self-play, and checks it by playouts. See docs/bots.md."""

from functools import cache
from pathlib import Path

from maestro_notes import LANGUAGES, note, purpose_of, solved_note

from arena.sdk import Ask, Hello, Judge, Refuse, SkopaView, serve
from arena.search.learned import Network, Outlook
from arena.search.skopa import Guesser, Search, deal_of, move_number, unseen_cards

DEFAULT_EFFORT = {2: 600, 3: 400, 4: 360}
"""With more players, more moves are close, so the same effort would take longer."""
DEPTH = 4
CLOCK_SHARE = 0.3
SOLVED_CARDS = 4


@cache
def network() -> Network:
    return Network(Path(__file__).with_name("weights.npz"))


def check_options(hello: Hello) -> None:
    effort = hello.options.get("effort", 0)
    if type(effort) is not int or effort < 0:
        raise Refuse("`effort` must be a whole number of playouts, 0 or more")
    if hello.options.get("language", "en") not in LANGUAGES:
        raise Refuse(f"`language` must be {' or '.join(LANGUAGES)}")
    network()


def effort_of(ask: Ask[SkopaView]) -> int:
    return int(ask.options.get("effort", DEFAULT_EFFORT[ask.rules["players"]]))


def think(ask: Ask[SkopaView]) -> tuple[Outlook, dict[str, float]]:
    outlook = Outlook(network(), ask.view, ask.seat, ask.rules, ask.legal)
    return outlook, outlook.searched(effort_of(ask), DEPTH, ask.seed, CLOCK_SHARE * ask.time_ms / 1000)


def choose(ask: Ask[SkopaView]) -> tuple[str, str]:
    is_open = ask.rules["players"] == 2 and not ask.view.stock and len(ask.view.hand) <= SOLVED_CARDS
    if is_open and effort_of(ask):
        return solve(ask)
    _, values = think(ask)
    return next(iter(values)), note(ask, values)


def solve(ask: Ask[SkopaView]) -> tuple[str, str]:
    """In the last hand of two players all cards are known. There it plays for the match, and not just for points."""
    guesser = Guesser(ask.seat, unseen_cards(ask.view), ask.seed)
    deal = deal_of(ask.view, ask.seat, ask.rules)
    search = Search(deal, guesser, bool(ask.rules["setante_needs_all_suits"]))
    if ask.deal + 1 < ask.rules["max_deals"]:
        search.mind_the_score(ask.view.score, ask.rules["target"])
    best = max(ask.legal, key=lambda move: search.solved(move_number(move)))
    return best, solved_note(ask, best)


def judge(ask: Judge[SkopaView]) -> tuple[str, float, str]:
    """Measure the loss on deals that had no part in the choice, so that they do not favour it."""
    outlook, values = think(ask)
    better = next(iter(values))
    loss = 0.0
    if better != ask.played:
        guesses = max(effort_of(ask) // 3, 8)
        best, own = outlook.outcomes([better, ask.played], guesses, 2 * DEPTH, -1 - ask.seed).mean(1)
        loss = float(best - own)
    return better, loss, purpose_of(ask, better)  # A figure in the note would contradict the loss.


if __name__ == "__main__":
    serve(choose, games=["skopa"], on_hello=check_options, on_judge=judge)
