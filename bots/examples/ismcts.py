"""A bot that plays both games by information set Monte Carlo tree search, on the public API alone.

The method is the single-observer search of Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search"
(2012). Each iteration uses one determinization, which is a guess at the hidden cards, and all of them grow one tree.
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
"""The exploration constant of UCB1, in points of the game. A larger one tries the less promising moves more."""


class Node:
    """A move, with the statistics of the seat that makes it."""

    def __init__(self) -> None:
        self.children: defaultdict[str, Node] = defaultdict(Node)
        self.visits = 0
        self.availability = 0  # The number of visits to its parent in which the move was legal.
        self.total_reward = 0.0

    def ucb(self, exploration: float) -> float:
        if not self.visits:
            return float("inf")
        return self.total_reward / self.visits + exploration * sqrt(log(self.availability) / self.visits)


def iterate(root: Node, match: Match, exploration: float, rng: Random) -> None:
    """Run one iteration: select down to a new node, roll out the deal at random, and backpropagate its points."""
    node = root
    path = []
    while not match.last_deal and (node is root or node.visits):
        options = {move: node.children[move] for move in match.legal()}
        for child in options.values():
            child.availability += 1
        move, node = max(options.items(), key=lambda option: (option[1].ucb(exploration), rng.random()))
        path.append((match.turn or 0, node))
        match.apply(move)
    while not match.last_deal:
        match.apply(rng.choice(match.legal()))
    points = match.last_deal.points
    for seat, node in path:
        node.visits += 1
        node.total_reward += points[seat] - sum(points) / len(points)


def choose(ask: Ask[Any]) -> tuple[str, str]:
    count = ask.options.get("iterations", ITERATIONS)
    if ask.game == "skopa":
        determinizations = sample_skopa(ask.view, ask.seat, ask.rules, count, ask.seed)
    else:
        determinizations = sample_preferans(ask.view, ask.seat, count, ask.seed)
    root = Node()
    rng = Random(ask.seed)
    for determinization in determinizations:
        match = Match.from_view(ask.game, ask.rules, ask.view, ask.seat, determinization, deal=ask.deal)
        iterate(root, match, ask.options.get("exploration", EXPLORATION[ask.game]), rng)
    move, node = max(root.children.items(), key=lambda option: option[1].visits)
    return move, f"{node.total_reward / node.visits:+.1f} points in {node.visits} playouts"


if __name__ == "__main__":
    serve(choose, games=["skopa", "preferans"])
