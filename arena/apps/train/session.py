"""One session of `arena train`: the training loop, with periodic checkpoints and evaluations."""

from pathlib import Path
from time import monotonic

import torch

from arena.apps.library import Interrupted
from arena.apps.train import folder as files
from arena.apps.train.learner import PARALLEL_MATCHES, Learner
from arena.apps.train.network import WIDTH, CardNetwork
from arena.apps.train.rating import plot, rate, rating_line
from arena.core.errors import InputError
from arena.core.files import write_atomically
from arena.envs import vector
from arena.games.dealer import derived_seed
from arena.games.registry import find_game
from arena.tournament.watcher import Watcher

SAVE_SECONDS = 30
RATINGS_PER_SESSION = 8
"""A short session has fewer, since ratings are at least SAVE_SECONDS apart."""
RATING_MATCHES_PER_MINUTE = 12
"""The matches in one rating, for each minute of the session's length."""
MIN_RATING_MATCHES = 12
MAX_RATING_MATCHES = 600
FINAL_RATING_FACTOR = 5
"""The last rating's matches, as a multiple of the others'."""


class _SilentWatcher(Watcher):
    """The watcher of a rating's run, which shows no progress but stops with the training."""

    def __init__(self, outer: Watcher) -> None:
        super().__init__()
        self._outer = outer

    @property
    def interrupted(self) -> bool:
        return self._outer.interrupted


def _as_arrays(tensors: dict[str, torch.Tensor]) -> files.Arrays:
    return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}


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
        envs = vector(training.game, training.rules, PARALLEL_MATCHES)
        try:
            network = CardNetwork(envs, len(parameters["first.bias"]) if parameters else WIDTH)
            if parameters:
                network.load_state_dict({name: torch.tensor(values) for name, values in parameters.items()})
        except (KeyError, RuntimeError):
            raise InputError(f"{folder / files.CHECKPOINT} does not hold a network for these rules") from None
        # Rewards are scaled to about one for a deal.
        swing = find_game(training.game).scoring(training.rules | {"max_deals": 1}).swing
        self._learner = Learner(envs, network.to(self.device), swing / 2, seed)

    def train(self) -> None:
        """Train until the planned time is spent, ratings included. Raise Interrupted, after saving, if told to stop."""
        training = self._training
        watcher = self._watcher
        session_seconds = training.planned_seconds - training.seconds
        started = monotonic() - training.seconds
        matches = round(RATING_MATCHES_PER_MINUTE * session_seconds / 60)
        matches = min(max(matches, MIN_RATING_MATCHES), MAX_RATING_MATCHES)
        rating_interval = max(session_seconds / RATINGS_PER_SESSION, SAVE_SECONDS)
        saved_at = rated_at = training.seconds
        self._save()
        while training.seconds < training.planned_seconds and not watcher.interrupted:
            training.steps += self._learner.improve(training.seconds / training.planned_seconds)
            training.seconds = monotonic() - started
            is_rating_due = training.seconds > rated_at + rating_interval
            is_near_the_end = training.seconds >= training.planned_seconds - rating_interval / 2
            if is_rating_due and not is_near_the_end:
                self._rate(matches)
                saved_at = rated_at = training.seconds
            elif saved_at + SAVE_SECONDS < training.seconds:
                self._save()
                saved_at = training.seconds
        self._rate(FINAL_RATING_FACTOR * matches)

    def _rate(self, matches: int) -> None:
        self._save()
        if self._watcher.interrupted:
            raise Interrupted(None)
        ratings = self._training.ratings
        ratings.append(rate(self._folder, self._training, matches, self._threads, _SilentWatcher(self._watcher)))
        self._watcher.tell(rating_line(ratings[-1]))
        self._save()
        write_atomically(self._folder / files.PLOT, plot(ratings).encode())

    def _save(self) -> None:
        network = self._learner.network
        files.save(self._folder, self._training, _as_arrays(network.state_dict()), _as_arrays(network.layers()))
