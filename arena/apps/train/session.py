"""A session trains for its time, and stops now and then to save the bot and to rate it."""

from pathlib import Path
from time import monotonic

import torch

from arena.apps.library import Interrupted
from arena.apps.train import folder as files
from arena.apps.train.learner import MATCHES, Learner
from arena.apps.train.network import WIDTH, CardNetwork
from arena.apps.train.rating import described, plot, rate
from arena.core.errors import InputError
from arena.core.files import write_whole
from arena.envs import vector
from arena.games.dealer import derived_seed
from arena.games.registry import find_game
from arena.tournament.watcher import Watcher

SAVE_SECONDS = 30
RATINGS = 8
"""A session rates the bot this often, but only once in SAVE_SECONDS."""
RATED_A_MINUTE = 12
FEWEST_RATED = 12
MOST_RATED = 600
FINAL_TIMES = 5
"""A rating plays so many matches for each minute of the session. The last plays several times as many."""


class _Quiet(Watcher):
    """A rating's run shows no progress of its own, but stops with the training."""

    def __init__(self, outer: Watcher) -> None:
        super().__init__()
        self._outer = outer

    @property
    def interrupted(self) -> bool:
        return self._outer.interrupted


class Session:
    def __init__(
        self, folder: Path, training: files.Training, parameters: files.Arrays, threads: int, watcher: Watcher
    ) -> None:
        self._folder = folder
        self._training = training
        self._threads = threads
        self._watcher = watcher
        # A session that goes on from a checkpoint must not replay the cards of the one before.
        seed = derived_seed(int(training.seed), f"training from {training.steps}")
        torch.manual_seed(seed % (1 << 63))
        torch.set_num_threads(threads)
        torch.set_flush_denormal(True)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        matches = vector(training.game, training.rules, MATCHES)
        try:
            network = CardNetwork(matches, len(parameters["first.bias"]) if parameters else WIDTH)
            if parameters:
                network.load_state_dict({name: torch.tensor(values) for name, values in parameters.items()})
        except (KeyError, RuntimeError):
            raise InputError(f"{folder / files.CHECKPOINT} does not hold a network for these rules") from None
        # Rewards are scaled to about one for a deal.
        swing = find_game(training.game).scoring(training.rules | {"max_deals": 1}).swing
        self._learner = Learner(matches, network.to(self.device), swing / 2, seed)

    def train(self) -> None:
        """Train until the planned time is spent, ratings included. Raise Interrupted, after saving, if told to stop."""
        training = self._training
        watcher = self._watcher
        length = training.planned_seconds - training.seconds
        started = monotonic() - training.seconds
        matches = min(max(round(RATED_A_MINUTE * length / 60), FEWEST_RATED), MOST_RATED)
        between_ratings = max(length / RATINGS, SAVE_SECONDS)
        saved = rated = training.seconds
        self._save()
        while training.seconds < training.planned_seconds and not watcher.interrupted:
            training.steps += self._learner.improve(training.seconds / training.planned_seconds)
            training.seconds = monotonic() - started
            if rated + between_ratings < training.seconds < training.planned_seconds - between_ratings / 2:
                self._rate(matches)
                saved = rated = training.seconds
            elif saved + SAVE_SECONDS < training.seconds:
                self._save()
                saved = training.seconds
        self._rate(FINAL_TIMES * matches)

    def _rate(self, matches: int) -> None:
        self._save()
        if self._watcher.interrupted:
            raise Interrupted(None)
        ratings = self._training.ratings
        ratings.append(rate(self._folder, self._training, matches, self._threads, _Quiet(self._watcher)))
        self._watcher.tell(described(ratings[-1]))
        self._save()
        write_whole(self._folder / files.PLOT, plot(ratings).encode())

    def _save(self) -> None:
        network = self._learner.network
        parameters, layers = (
            {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
            for tensors in (network.state_dict(), network.layers())
        )
        files.save(self._folder, self._training, parameters, layers)
