"""Expert, a Skopa bot: Monte Carlo rollouts over determinizations, guided by a small network. See docs/bots.md."""

import json
from array import array
from collections.abc import Mapping
from functools import cache
from math import ceil
from operator import itemgetter
from pathlib import Path
from time import process_time

from expert_judge import loss_of, race_moves

from arena.sdk import Ask, Hello, Judge, Refuse, SkopaMove, SkopaView, serve
from arena.search.skopa import Deal, Guesser, Policy, Search, deal_of, move_number, unseen_cards

DEFAULT_EFFORT = {2: 1500, 3: 1000, 4: 1500}
"""The rollouts for one decision, by the number of players. With larger hands, each costs more."""
CLOCK_SHARE = 0.6
"""The fraction of a move's time limit that the search may use."""
MAX_CANDIDATES = 6
POINTS_PER_LOGIT = 0.04
"""The factor that turns the network's logit for a move into a prior estimate of its value."""
PRUNING_MARGIN = 16
"""A move is not searched if its logit is below the best by at least this margin."""
PRIOR_WEIGHT = 150
"""The weight of the network's prior, in rollouts."""
INVERSE_TEMPERATURE = 0.4
"""In the model of the other players: how closely they are expected to follow the network's logits."""
EPSILON = 0.08
"""In the same model: the least likelihood of a move, however much better another would have been."""


def policy_for(rules: Mapping[str, int]) -> Policy:
    """Return the network for this number of players, and for the options that change the game most."""
    if rules["fifteen"]:
        family = "-escoba"
    elif rules["ace_takes_all"]:
        family = "-asso"
    elif rules["napola"] or rules["re_bello"]:
        family = "-napoletana"
    else:
        family = ""
    return network(f"weights-{rules['players']}{family}.json")


@cache
def network(name: str) -> Policy:
    return Policy(array("d", json.loads(Path(__file__).with_name(name).read_text())))


def check_options(hello: Hello) -> None:
    effort = hello.options.get("effort", 0)
    if type(effort) is not int or effort < 0:
        raise Refuse("`effort` must be a whole number of playouts, 0 or more")
    policy_for(hello.rules)


def search_for(ask: Ask[SkopaView]) -> tuple[Search, Deal]:
    view = ask.view
    rules = ask.rules
    policy = policy_for(ask.rules)
    guesser = Guesser(ask.seat, unseen_cards(view), ask.seed)
    deal = deal_of(
        view, ask.seat, rules, lambda deal, move: guesser.watch(deal, move, policy, INVERSE_TEMPERATURE, EPSILON)
    )
    return Search(deal, guesser, rules["setante_needs_all_suits"]), deal


def choose(ask: Ask[SkopaView]) -> tuple[str, str]:
    deadline = process_time() + CLOCK_SHARE * ask.time_ms / 1000
    search, deal = search_for(ask)
    if ask.deal + 1 < ask.rules["max_deals"]:
        search.mind_the_score(ask.view.score, ask.rules["target"])
    return best_move(ask, search, deal, deadline)


def judge(ask: Judge[SkopaView]) -> tuple[str, float, str]:
    """Return the best move, what the played one loses and why. Only the deal's points count, not the match score."""
    started = process_time()
    budget_seconds = CLOCK_SHARE * ask.time_ms / 1000
    search, deal = search_for(ask)
    better, _ = best_move(ask, search, deal, started + budget_seconds / 2, is_judge=True)
    reason = describe(better, ask)  # The search's own figure would contradict the loss.
    if better == ask.played:
        return better, 0.0, reason
    effort = ask.options.get("effort", DEFAULT_EFFORT[deal.players])
    loss = loss_of(ask.played, better, search, policy_for(ask.rules), deal.moves_left, effort, started + budget_seconds)
    return better, loss, reason


def best_move(
    ask: Ask[SkopaView], search: Search, deal: Deal, deadline: float, is_judge: bool = False
) -> tuple[str, str]:
    policy = policy_for(ask.rules)
    policy.look(deal)
    logits = {move: policy.rate(deal, move_number(move)) for move in ask.legal}
    ranked = sorted(logits, key=lambda move: -logits[move])
    effort = ask.options.get("effort", DEFAULT_EFFORT[deal.players])
    if not effort:
        return ranked[0], f"{describe(ranked[0], ask)}; on sight"
    if deal.players == 2 and not deal.stock and deal.moves_left <= 8:
        exact_values = search.playouts(list(map(move_number, ranked)), 1, policy, 8)
        values = dict(zip(ranked, exact_values, strict=True))
        best = max(values, key=values.__getitem__)
        return best, f"{describe(best, ask)}; all cards are known, and nothing does better"
    # Once all cards are dealt, each move makes rollouts shorter and less noisy, so more of them are run.
    endgame_factor = 1 if deal.stock else min(24 / deal.moves_left, 2)
    threshold = logits[ranked[0]] - PRUNING_MARGIN * max(endgame_factor, 1)
    candidates = [move for move in ranked[:MAX_CANDIDATES] if logits[move] > threshold]
    if len(candidates) == 1:
        return ranked[0], f"{describe(ranked[0], ask)}; nothing else comes close"
    priors = {move: POINTS_PER_LOGIT * logits[move] for move in candidates}
    effort = round(effort * endgame_factor) or 1
    if is_judge:
        # A prior counts as much as it does at the end of a full search.
        bonuses = {
            move: 2 * prior_weight_at(deal) * prior / DEFAULT_EFFORT[deal.players] for move, prior in priors.items()
        }
        return race_moves(search, policy, bonuses, exact_from_at(deal), effort, deadline), ""
    (best, value), (second, runner_up), *_ = successive_rejects(search, deal, policy, priors, effort, deadline)
    return best, f"{describe(best, ask)}; about {value - runner_up:.2f} points better than {second}"


def prior_weight_at(deal: Deal) -> int:
    return PRIOR_WEIGHT if deal.stock else PRIOR_WEIGHT * deal.moves_left // 50


def exact_from_at(deal: Deal) -> int:
    """Return the moves left from which rollouts are solved. That costs more than it is worth while they are far off."""
    if deal.moves_left > 18:
        return 0
    return 6 if deal.players < 4 else 8


def successive_rejects(
    search: Search, deal: Deal, policy: Policy, priors: dict[str, float], effort: int, deadline: float
) -> list[tuple[str, float]]:
    """Roll out all the moves on the same determinizations, dropping the worst after each round. Return the last two.

    The method is successive rejects, from Audibert, Bubeck and Munos, "Best Arm Identification in Multi-Armed Bandits"
    (2010). The priors and the equal effort for each round are our own. The better move comes first.
    """
    prior_weight = prior_weight_at(deal)
    totals = {move: prior_weight * prior for move, prior in priors.items()}
    samples = prior_weight
    rounds = len(priors) - 1
    exact_from = exact_from_at(deal)
    for size in range(len(priors), 1, -1):
        moves = sorted(totals, key=lambda move: -totals[move])[:size]
        totals = {move: totals[move] for move in moves}
        numbers = list(map(move_number, moves))
        remaining = ceil(effort / (rounds * size))
        batch = 1
        while remaining and process_time() < deadline:
            for move, total in zip(moves, search.playouts(numbers, batch, policy, exact_from), strict=True):
                totals[move] += total
            samples += batch
            remaining -= batch
            # Batches start small, so that a short clock is checked often.
            batch = min(remaining, 1 + (samples - prior_weight) // 8, 32)
    return sorted(((move, total / samples) for move, total in totals.items()), key=itemgetter(1), reverse=True)


def describe(text: str, ask: Ask[SkopaView]) -> str:
    move = SkopaMove.parse(text)
    view = ask.view
    rules = ask.rules
    if not move.taken:
        return "lays a card down"
    won = {move.card, *move.taken}
    if len(move.taken) == len(view.table):
        is_ace_privilege = rules["ace_takes_all"] and move.card[:-1] == "1" and move.taken[0][:-1] != "1"
        if is_ace_privilege and not rules["ace_sweeps"]:
            return "the ace takes all"
        if view.stock or len(view.hand) > 1:
            return "skopa"
    if rules["napola"] and won & {"1D", "2D", "3D"}:
        return "takes a card of the napola"
    if rules["re_bello"] and "10D" in won:
        return "takes the re bello"
    return "takes the lijepa" if "7D" in won else f"takes {len(won)} cards"


if __name__ == "__main__":
    serve(choose, games=["skopa"], on_hello=check_options, on_judge=judge)
