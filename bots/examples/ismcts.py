"""This bot plays both games by information set Monte Carlo tree search, on the public API alone.

The method is the single-observer search of Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search"
(2012). Each iteration guesses the hidden cards, and all the guesses grow one tree of moves.
"""

from collections import defaultdict
from math import log, sqrt
from random import Random
from typing import Any

from arena.engine import Match
from arena.sdk import Ask, serve
from arena.search import sample_preferans, sample_skopa

ITERATIONS = 600
EXPLORATION = {"skopa": 2.0, "preferans": 50.0}
"""A larger weight, in points of the game, tries the less promising moves more."""


class Node:
    """A node is a move, with what the seat that makes it has gained from it."""

    def __init__(self) -> None:
        self.children: defaultdict[str, Node] = defaultdict(Node)
        self.visits = 0
        self.offers = 0  # The move was legal in this many guesses.
        self.gain = 0.0

    def promise(self, exploration: float) -> float:
        if not self.visits:
            return float("inf")
        return self.gain / self.visits + exploration * sqrt(log(self.offers) / self.visits)


def iterate(root: Node, match: Match, exploration: float, chance: Random) -> None:
    """Go down the tree until a new move is tried, finish the deal at random, and credit each move on the way."""
    node = root
    path = []
    while not match.last_deal and (node is root or node.visits):
        options = {move: node.children[move] for move in match.legal()}
        for child in options.values():
            child.offers += 1
        move, node = max(options.items(), key=lambda option: (option[1].promise(exploration), chance.random()))
        path.append((match.turn or 0, node))
        match.apply(move)
    while not match.last_deal:
        match.apply(chance.choice(match.legal()))
    points = match.last_deal.points
    for seat, node in path:
        node.visits += 1
        node.gain += points[seat] - sum(points) / len(points)


def choose(ask: Ask[Any]) -> tuple[str, str]:
    count = ask.options.get("iterations", ITERATIONS)
    if ask.game == "skopa":
        guesses = sample_skopa(ask.view, ask.seat, ask.rules, count, ask.seed)
    else:
        guesses = sample_preferans(ask.view, ask.seat, count, ask.seed)
    root = Node()
    chance = Random(ask.seed)
    for guess in guesses:
        match = Match.from_view(ask.game, ask.rules, ask.view, ask.seat, guess, deal=ask.deal)
        iterate(root, match, ask.options.get("exploration", EXPLORATION[ask.game]), chance)
    move, node = max(root.children.items(), key=lambda option: option[1].visits)
    return move, f"{node.gain / node.visits:+.1f} points in {node.visits} playouts"


if __name__ == "__main__":
    serve(choose, games=["skopa", "preferans"])
