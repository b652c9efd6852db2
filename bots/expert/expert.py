"""Expert plays Skopa by sampled search, guided by a small network. docs/bots.md explains how."""

import json
from array import array
from collections.abc import Mapping
from functools import cache
from operator import itemgetter
from pathlib import Path
from time import process_time

from expert_judge import loss_of

from arena.sdk import Ask, Hello, Judge, Refuse, SkopaMove, SkopaView, serve
from arena.search.skopa import Deal, Guesser, Policy, Search, deal_of, move_number, unseen_cards

DEFAULT_EFFORT = {2: 1500, 3: 1000, 4: 1500}
"""A decision gets this many playouts, by the number of players. With larger hands, each costs more."""
CLOCK_SHARE = 0.6
MOST_CANDIDATES = 6
POINTS_A_RATING = 0.04
HOPELESS_RATING = 16
PRIOR_PLAYOUTS = 150
"""The network's own opinion counts as much as this many playouts."""
SHARPNESS = 0.4
DOUBT = 0.08
"""SHARPNESS is how far others are trusted to choose as the network would, and DOUBT the chance that they do not."""


def policy_for(rules: Mapping[str, int]) -> Policy:
    """Return the network for this number of players, and for the options that change the game most."""
    extras = "-napoletana" if rules["napola"] or rules["re_bello"] else ""
    family = "-escoba" if rules["fifteen"] else "-asso" if rules["ace_takes_all"] else extras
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
    deal = deal_of(view, ask.seat, rules, lambda deal, move: guesser.watch(deal, move, policy, SHARPNESS, DOUBT))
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
    share = CLOCK_SHARE * ask.time_ms / 1000
    search, deal = search_for(ask)
    better, _ = best_move(ask, search, deal, started + share / 2)
    reason = describe(better, ask)  # The search's own figure would contradict the loss.
    if better == ask.played:
        return better, 0.0, reason
    effort = ask.options.get("effort", DEFAULT_EFFORT[deal.players])
    loss = loss_of(ask.played, better, search, policy_for(ask.rules), deal.moves_left, effort, started + share)
    return better, loss, reason


def best_move(ask: Ask[SkopaView], search: Search, deal: Deal, deadline: float) -> tuple[str, str]:
    policy = policy_for(ask.rules)
    policy.look(deal)
    ratings = {move: policy.rate(deal, move_number(move)) for move in ask.legal}
    ranked = sorted(ratings, key=lambda move: -ratings[move])
    effort = ask.options.get("effort", DEFAULT_EFFORT[deal.players])
    if not effort:
        return ranked[0], f"{describe(ranked[0], ask)}; on sight"
    if deal.players == 2 and not deal.stock and deal.moves_left <= 8:
        values = dict(zip(ranked, search.playouts(list(map(move_number, ranked)), 1, policy, 8), strict=True))
        best = max(values, key=values.__getitem__)
        return best, f"{describe(best, ask)}; all cards are known, and nothing does better"
    # Once all cards are dealt, each move makes playouts shorter and surer, so they count for ever more.
    nearness = 1 if deal.stock else min(24 / deal.moves_left, 2)
    least = ratings[ranked[0]] - HOPELESS_RATING * max(nearness, 1)
    hopeful = [move for move in ranked[:MOST_CANDIDATES] if ratings[move] > least]
    if len(hopeful) == 1:
        return ranked[0], f"{describe(ranked[0], ask)}; nothing else comes close"
    priors = {move: POINTS_A_RATING * ratings[move] for move in hopeful}
    effort = round(effort * nearness) or 1
    (best, value), (second, runner_up), *_ = narrow_down(search, deal, policy, priors, effort, deadline)
    return best, f"{describe(best, ask)}; about {value - runner_up:.2f} points better than {second}"


def narrow_down(
    search: Search, deal: Deal, policy: Policy, priors: dict[str, float], effort: int, deadline: float
) -> list[tuple[str, float]]:
    """Play all the moves on the same guesses, dropping the worst after each round. Return the last two, best first.

    The method is successive rejects, from Audibert, Bubeck and Munos, "Best Arm Identification in Multi-Armed Bandits"
    (2010). The priors and the equal effort for each round are our own.
    """
    trust = PRIOR_PLAYOUTS if deal.stock else PRIOR_PLAYOUTS * deal.moves_left // 50
    totals = {move: trust * prior for move, prior in priors.items()}
    samples = trust
    rounds = len(priors) - 1
    # Solving the last tricks costs more than it is worth while they are far off.
    exact_from = 0 if deal.moves_left > 18 else 6 if deal.players < 4 else 8
    for size in range(len(priors), 1, -1):
        moves = sorted(totals, key=lambda move: -totals[move])[:size]
        totals = {move: totals[move] for move in moves}
        numbers = list(map(move_number, moves))
        left = -(-effort // (rounds * size))
        step = 1
        while left and process_time() < deadline:
            for move, total in zip(moves, search.playouts(numbers, step, policy, exact_from), strict=True):
                totals[move] += total
            samples = samples + step
            left = left - step
            step = min(left, 1 + (samples - trust) // 8, 32)
    return sorted(((move, total / samples) for move, total in totals.items()), key=itemgetter(1), reverse=True)


def describe(text: str, ask: Ask[SkopaView]) -> str:
    move = SkopaMove.parse(text)
    view = ask.view
    rules = ask.rules
    if not move.taken:
        return "lays a card down"
    won = {move.card, *move.taken}
    if len(move.taken) == len(view.table):
        if rules["ace_takes_all"] and move.card[:-1] == "1" != move.taken[0][:-1] and not rules["ace_sweeps"]:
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
