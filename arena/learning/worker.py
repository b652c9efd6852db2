"""One process of a `Learner`. It works out the gradient of its own batch, and updates its share of the weights."""

import gc
from time import perf_counter

import torch
from torch import Tensor

from arena.games.registry import find_game
from arena.learning.deals import DealSource
from arena.learning.examples import Examples
from arena.learning.imitation import Imitation, agreement
from arena.learning.layouts import network_layout
from arena.learning.model import Model
from arena.learning.optimisers import Adam, Muon
from arena.learning.self_play import PARALLEL_DEALS, SelfPlay
from arena.learning.shared import Imitate, Play, Rates, SharedArrays
from arena.learning.weights import OUTPUT_LAYERS, Arrays

MAX_GRADIENT_NORM = 1.0
GPU_BATCH_FACTOR = 8
"""A GPU's time goes into starting its kernels, so it takes a larger batch for nearly the same time."""
GPU_BYTES_A_WORKER = 2 << 30
"""This is ample room for a process's CUDA context and its batch."""
FIRST_BFLOAT16_GPU = 8, 0


def room_for_workers() -> int | None:
    """Return how many workers fit on the GPU, or None if there is no GPU."""
    if not torch.cuda.is_available():
        return None
    free_bytes, _ = torch.cuda.mem_get_info()
    return max(free_bytes // GPU_BYTES_A_WORKER, 1)


class Worker:
    def __init__(self, game: str, shared: SharedArrays, index: int, workers: int) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        gc.freeze()  # Positions come and go by the million, and each collection would walk through all of PyTorch.
        self._game = find_game(game)
        self._layout = network_layout(self._game)
        self._index = index
        self._workers = workers
        self._weights = {name: torch.from_numpy(values) for name, values in shared.weights().items()}
        self._gradients = {name: torch.from_numpy(values[:workers]) for name, values in shared.gradients().items()}
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._dtype = _quickest_dtype(self._device)

    def begin(self, task: Play | Imitate) -> None:
        """Turn to a new task, with fresh optimisers."""
        self._objective = self._self_play(task) if isinstance(task, Play) else Imitation(task)
        self._optimisers = {
            name: (Muon if _is_hidden_matrix(name) else Adam)(self._weights[name].to(self._device))
            for name in self._own_arrays()
        }

    def find_gradient(self, progress: float) -> int:
        """Put the gradient of one batch into shared memory, and return the batch's size."""
        weights = {name: values.to(self._device).detach().requires_grad_() for name, values in self._weights.items()}
        loss = self._objective.loss(Model(self._layout, weights, self._dtype), progress)
        gradients = torch.autograd.grad(loss, list(weights.values()), materialize_grads=True)
        norm = torch.stack([gradient.norm() for gradient in gradients]).norm()
        scale = MAX_GRADIENT_NORM / norm.clamp(min=MAX_GRADIENT_NORM)
        for name, gradient in zip(weights, gradients, strict=True):
            self._gradients[name][self._index].copy_((gradient * scale).nan_to_num_())  # One NaN would ruin all.
        return self._objective.batch_size

    def update(self, rates: Rates) -> None:
        for name, optimiser in self._optimisers.items():
            if rate := rates.critic if name.startswith(("critic.", "value.")) else rates.actor:
                weights = self._weights[name]
                gradient = self._gradients[name].mean(0).to(self._device)
                weights.sub_(optimiser.descent(weights.to(self._device), gradient).cpu(), alpha=rate)

    def agreement(self, arrays: Arrays, examples: Examples) -> float:
        return agreement(self._fixed_model(arrays), examples)

    def _fixed_model(self, arrays: Arrays) -> Model:
        weights = {name: torch.from_numpy(values).to(self._device) for name, values in arrays.items()}
        return Model(self._layout, weights, self._dtype)

    def _self_play(self, task: Play) -> SelfPlay:
        rival = self._fixed_model(task.rival) if task.rival else None
        parallel_deals = PARALLEL_DEALS * (GPU_BATCH_FACTOR if self._device.type == "cuda" else 1)
        deals = DealSource(self._game, task.rules, task.seed, for_match=not rival)  # An exploiter is after points.
        return SelfPlay(deals, task.seed, rival, parallel_deals)

    def _own_arrays(self) -> list[str]:
        """Share the arrays out so that the workers take about as long. Each comes to the same answer."""
        costs = {
            name: values.numel() * (len(values) if _is_hidden_matrix(name) else 1)
            for name, values in self._weights.items()
        }
        shares: list[list[str]] = [[] for _ in range(self._workers)]
        for name in sorted(costs, key=lambda name: -costs[name]):
            min(shares, key=lambda share: sum(costs[each] for each in share)).append(name)
        return shares[self._index]


def _is_hidden_matrix(name: str) -> bool:
    layer, _, part = name.rpartition(".")
    return part == "weight" and layer not in OUTPUT_LAYERS


def _quickest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 is twice as quick on a processor that has it, and far slower on others."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability() >= FIRST_BFLOAT16_GPU else torch.float32

    def seconds(matrix: Tensor) -> float:
        started = perf_counter()
        matrix.mm(matrix)
        return perf_counter() - started

    def best_seconds(dtype: torch.dtype) -> float:
        return min(seconds(torch.ones(256, 256, dtype=dtype)) for _ in range(5))

    return torch.bfloat16 if 1.5 * best_seconds(torch.bfloat16) < best_seconds(torch.float32) else torch.float32
