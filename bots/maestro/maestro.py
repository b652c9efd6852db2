"""Maestro, a Skopa bot: a network trained by self-play, with rollouts to check its choice. See docs/bots.md."""

from functools import cache
from pathlib import Path

from maestro_notes import LANGUAGES, note, purpose_of, say, solved_note
from maestro_reasons import reason_for

from arena.sdk import Ask, Hello, Judge, Refuse, SkopaView, serve
from arena.search.learned import Network, Outlook
from arena.search.skopa import Guesser, Search, deal_of, move_number, unseen_cards

DEFAULT_EFFORT = {2: 900, 3: 520, 4: 460}
"""The rollouts for one decision, by the number of players. With more, more moves are close and take longer."""
ROLLOUT_DEPTH = 4
"""The decisions that a rollout plays before the value network takes over."""
CLOCK_SHARE = 0.3
"""The fraction of a move's time limit that the search may use."""
MAX_SOLVED_HAND = 4
"""The most cards in hand with which the end of a two-player deal is solved exactly."""
SOLVING_EFFORT = 300
"""To solve the last hand but one takes about as long as this effort."""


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


def match_goes_on(ask: Ask[SkopaView]) -> bool:
    """Say whether the match is played to its target. In the last deal that `max_deals` allows, only points count."""
    return bool(ask.deal + 1 < ask.rules["max_deals"])


def search_moves(ask: Ask[SkopaView], for_match: bool) -> tuple[Outlook, dict[str, float], bool]:
    """Return the position, the candidate moves with their values from the best down, and whether those are solved."""
    outlook = Outlook(network(), ask.view, ask.seat, ask.rules, ask.legal, for_match)
    seconds = CLOCK_SHARE * ask.time_ms / 1000
    solved = outlook.solved(seconds) if effort_of(ask) >= SOLVING_EFFORT else None
    return outlook, solved or outlook.searched(effort_of(ask), ROLLOUT_DEPTH, ask.seed, seconds), bool(solved)


def choose(ask: Ask[SkopaView]) -> tuple[str, str]:
    if len(ask.legal) == 1:  # Only a person asks about a forced move.
        return ask.legal[0], say(ask, "the only legal move")
    is_solvable = ask.rules["players"] == 2 and not ask.view.stock and len(ask.view.hand) <= MAX_SOLVED_HAND
    if is_solvable and effort_of(ask):
        return solve(ask)
    outlook, values, is_solved = search_moves(ask, match_goes_on(ask))
    best = next(iter(values))
    reason = ""
    if ask.options.get("explain"):
        other = next(move for move in (*values, *outlook.on_sight(), *ask.legal) if move != best)
        reason = reason_for(ask, outlook, best, other)
    if is_solved:
        return best, reason or solved_note(ask, best, is_known=False)
    return best, note(ask, values, reason)


def solve(ask: Ask[SkopaView]) -> tuple[str, str]:
    """Solve the last hand of two players, where all cards are known. Play for the match, and not just for points."""
    guesser = Guesser(ask.seat, unseen_cards(ask.view), ask.seed)
    deal = deal_of(ask.view, ask.seat, ask.rules)
    search = Search(deal, guesser, bool(ask.rules["setante_needs_all_suits"]))
    if match_goes_on(ask):
        search.mind_the_score(ask.view.score, ask.rules["target"])
    best = max(ask.legal, key=lambda move: search.solved(move_number(move)))
    return best, solved_note(ask, best, is_known=True)


def judge(ask: Judge[SkopaView]) -> tuple[str, float, str]:
    """Measure the loss on fresh determinizations, since those that chose the better move would favour it."""
    outlook, values, _ = search_moves(ask, for_match=False)
    better = next(iter(values))
    loss = 0.0
    if better != ask.played:
        determinizations = max(effort_of(ask) // 4, 8)
        best, own = outlook.outcomes([better, ask.played], determinizations, 2 * ROLLOUT_DEPTH, -1 - ask.seed).mean(1)
        loss = float(best - own)
        if ask.options.get("explain"):
            return better, loss, reason_for(ask, outlook, better, ask.played)
    return better, loss, purpose_of(ask, better)  # A figure in the note would contradict the loss.


if __name__ == "__main__":
    serve(choose, games=["skopa"], on_hello=check_options, on_judge=judge)
