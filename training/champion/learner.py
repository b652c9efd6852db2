"""The actor learns from the critic's value of every move, and the critic from what follows.

All the moves of a position are tried on the same hidden cards, so that the luck of the deal cancels out. What then
happened after the move that was played corrects the critic's errors, as in Munos et al., "Safe and Efficient Off-Policy
Reinforcement Learning" (2016). The actor also learns where the hidden cards are.
"""

from typing import NamedTuple

import torch
from network import Network
from tables import Tables
from torch import Tensor, nn

from arena.games.parts import inputs
from arena.games.parts.inputs import Standings
from arena.games.parts.pen import ONE
from arena.games.parts.playout import Playout, successors
from arena.learning.muon import Muon

DEALS = 4096
STEPS = 10
ADAM_RATE = 0.001
MUON_RATE = 0.015
DECAY = 0.03
CRITIC_TRACE = 0.6
ACTOR_TRACE = 0.3
"""So much of each later surprise is passed back."""
CLIP = 0.2
BELIEF_WEIGHT = 0.1
FIRST_SOFTNESS = 0.03
LAST_SOFTNESS = 0.005
"""Variety is worth this share of the stake. It makes a move's log-chance tell how much worse that move is."""
CALL_WHIMS = 0.015
"""This share of calls is made at random, so that the critic knows them all and the actor meets odd players."""
CALL_BARRIER = 0.05
BARRIER_ENDS = 0.75
"""A beginner loses by every call, and would soon make none. So at first a call has the chance of this over its loss."""
SURE_TO_VALUE = 0.2
CALLS = 13
"""The first inputs of a Preferans move say which call it is."""


class Step(NamedTuple):
    """A step is one decision in each deal. Values are in points, and by seat."""

    positions: Tensor
    standings: Standings
    moves: Tensor
    owners: Tensor
    """Each move belongs to this position."""
    is_call: Tensor
    gains: Tensor
    """The critic expects each move to gain so many stakes for its player."""
    expected: Tensor
    played: Tensor
    log_chances: Tensor
    shares: Tensor
    """So much of the playing of the move was by the actor's own chances."""
    reached: Tensor
    """This is the critic's value after the move."""
    ended: Tensor
    learns: Tensor


def log_softmax(ratings: Tensor, owners: Tensor, count: int) -> Tensor:
    tops = ratings.new_zeros(count).scatter_reduce(0, owners, ratings.detach(), "amax", include_self=False)
    # The exponential of a far lower number would take ten times as long.
    below = ratings - tops[owners]
    return below - summed(below.clamp(min=-40).exp(), owners, count).log()[owners]


def summed(values: Tensor, owners: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, owners, values)


def drawn(chances: Tensor, counts: Tensor) -> Tensor:
    """Return one move of each position, drawn by its chance."""
    running = chances.double().cumsum(0)
    lasts = counts.cumsum(0) - 1
    wanted = running[lasts] - torch.rand(len(counts), dtype=torch.double)
    return torch.searchsorted(running, wanted).clamp(lasts - counts + 1, lasts)


class Learner:
    """With a `rival`, that network plays all sides but that of seat 0, and only this one's moves are learned."""

    def __init__(self, game: str, tables: Tables, network: Network, kind: torch.dtype, rival: Network | None) -> None:
        self._tables = tables
        self._network = network
        self._kind = kind
        self._rival = rival
        self._has_calls = game == "preferans"
        self._playouts = [tables.deal() for _ in range(DEALS)]
        layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
        matrices = [layer.weight for layer in layers if layer not in network.outputs()]
        self._adam = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99))
        self._muon = Muon(matrices, DECAY)

    def _precision(self) -> torch.autocast:
        return torch.autocast("cpu", enabled=self._kind == torch.bfloat16)

    def improve(self, progress: float, pace: float) -> tuple[int, list[float]]:
        """Play some steps and learn from each. Return the number of decisions, and the last one's losses."""
        with torch.no_grad(), self._precision():
            steps = [self._play() for _ in range(STEPS)]
        self._adam.param_groups[0]["lr"] = ADAM_RATE * pace
        traced = list(zip(steps, surprises(steps, CRITIC_TRACE), surprises(steps, ACTOR_TRACE), strict=True))
        for step, for_critic, for_actor in traced:
            self._network.zero_grad()
            with self._precision():
                losses = self._losses(step, for_critic, for_actor, progress)
            torch.stack(losses).sum().backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            with torch.no_grad(), self._precision():
                self._muon.step(MUON_RATE * pace)
            self._adam.step()
        return STEPS * DEALS, [loss.item() for loss in losses]

    def _tensor(self, rows: inputs.Bytes) -> Tensor:
        return torch.from_numpy(rows).to(self._kind)

    def _values(self, playouts: list[Playout]) -> Tensor:
        rows = inputs.positions(playouts, self._network.sizes, True)
        # Pieces of this size stay in the processor's cache.
        outputs = [self._network.judge(self._tensor(rows[at : at + 1024])) for at in range(0, len(rows), 1024)]
        return torch.from_numpy(Standings.of(playouts).values(torch.cat(outputs).numpy()))

    def _play(self) -> Step:
        playouts = self._playouts
        sizes = self._network.sizes
        positions = self._tensor(inputs.positions(playouts, sizes, True))
        standings = Standings.of(playouts)
        rows, numbers = inputs.options(playouts, sizes)
        moves = self._tensor(rows)
        counts = torch.from_numpy(numbers)
        owners = torch.repeat_interleave(counts)
        turns = torch.from_numpy(standings.turns)
        ratings = self._network.act(positions, moves, owners)[0]
        learns = torch.ones(DEALS, dtype=torch.bool)
        if self._rival:
            learns = torch.tensor([each.turn % (2 if each.seats == 4 else each.seats) == 0 for each in playouts])
            ratings = ratings.where(learns[owners], 100 * self._rival.act(positions, moves, owners)[0])
        log_chances = log_softmax(ratings, owners, DEALS)
        chances = log_chances.clamp(min=-40).exp()
        is_call = (moves[counts.cumsum(0) - 1, :CALLS].sum(1) > 0) & self._has_calls
        whims = (CALL_WHIMS * (is_call & learns))[owners]
        tried = (1 - whims) * chances + whims / counts[owners]
        played = drawn(tried, counts)

        # An unlikely move is valued only now and then, and then counts for more.
        often = (tried / SURE_TO_VALUE).clamp(max=1)
        is_valued = (torch.rand(len(tried)) < often).index_fill(0, played, True)
        valued = is_valued.nonzero()[:, 0]
        amongst = is_valued.cumsum(0)[played] - 1
        of = owners[valued]
        often = (often + (1 - often) * tried)[valued]
        following = successors(playouts, of.numpy(), (valued - (counts.cumsum(0) - counts)[of]).numpy())
        values = self._values(following)
        weights = chances[valued] / often
        expected = summed(weights[:, None] * values, of, DEALS) / summed(weights, of, DEALS)[:, None]
        gains = torch.zeros_like(tried)
        gains[valued] = (values - expected[of]).gather(1, turns[of, None])[:, 0] / often
        gains /= torch.from_numpy(standings.stakes)[owners]
        reached = [following[place] for place in amongst.tolist()]
        self._playouts = [self._tables.deal() if playout.over else playout for playout in reached]
        ended = torch.tensor([each.over for each in reached])
        shares = (chances / tried)[played].clamp(max=1)
        outcome = played, log_chances[played], shares, values[amongst], ended, learns
        return Step(positions, standings, moves, owners, is_call, gains, expected, *outcome)

    def _losses(self, step: Step, for_critic: Tensor, for_actor: Tensor, progress: float) -> list[Tensor]:
        network = self._network
        sizes = self._network.sizes
        turns, outputs, stakes, leads = map(torch.from_numpy, step.standings)
        wanted = (step.expected + for_critic - leads) / stakes[:, None]
        critic = nn.functional.huber_loss(network.judge(step.positions).gather(1, outputs), wanted, delta=2.0)

        ratings, hidden = network.act(step.positions, step.moves, step.owners)
        log_chances = log_softmax(ratings, step.owners, DEALS)
        chances = log_chances.clamp(min=-40).exp()
        softness = FIRST_SOFTNESS * (LAST_SOFTNESS / FIRST_SOFTNESS) ** progress
        worth = chances * (step.gains - softness * log_chances)
        worth += CALL_BARRIER * max(1 - progress / BARRIER_ENDS, 0) ** 3 * step.is_call[step.owners] * log_chances
        ratios = (log_chances[step.played] - step.log_chances).clamp(max=5).exp()
        surprise = for_actor.gather(1, turns[:, None])[:, 0] / stakes
        corrections = torch.minimum(ratios * surprise, ratios.clamp(1 - CLIP, 1 + CLIP) * surprise)
        actor = -((summed(worth, step.owners, DEALS) + corrections) * step.learns).mean()

        held = step.positions[:, sizes.seen :][:, : sizes.places * sizes.holders].float() / ONE
        # With the holders first, the softmax runs over long rows, which is far quicker.
        held, beliefs = (each.view(-1, sizes.holders).T for each in (held, network.belief(hidden).float()))
        belief = -(held * beliefs.contiguous().log_softmax(0)).sum() / held.sum()
        return [critic, actor, BELIEF_WEIGHT * belief]


def surprises(steps: list[Step], trace: float) -> list[Tensor]:
    """Return by how much what followed each step's move was better than the critic's value of it, faded by `trace`."""
    found = [torch.zeros_like(steps[-1].reached)]
    for step, following in zip(steps[-2::-1], steps[:0:-1], strict=True):
        surprise = following.expected + found[-1] - step.reached
        found.append(trace * (step.shares * ~step.ended)[:, None] * surprise)
    return found[::-1]
