"""Read and write the `weights.npz` of a champion. docs/formats.md describes the file."""

import io
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from arena.core.errors import InputError
from arena.core.files import write_atomically
from arena.learning.inputs import MAX_SEATS
from arena.learning.layouts import NetworkLayout

FORMAT = 2
ABOUT = "about"
"""The array of this name holds the bytes of an `About` as JSON. Format 1 has none."""
FORMAT_1_DIGESTS = {"skopa": "bbce289d64395074", "preferans": "f7cb19be6d4a689f"}
"""Weights of format 1 were made for one of these layouts, which their shapes tell apart."""
LAYERS = (
    *(f"{trunk}.{layer}" for trunk in ("actor", "critic") for layer in ("first", "second", "third")),
    *("context", "move", "weighing", "rating", "belief", "value"),
)
INPUT_LAYERS = "actor.first", "critic.first", "move"
OUTPUT_LAYERS = "rating", "belief", "value"
ROLES = "critic.roles"
"""A training has this array too. It tells the critic which side is to move, when the other sides are a rival's."""
Arrays = Mapping[str, NDArray[Any]]


class WeightsError(InputError, ValueError):
    """The file holds no champion's weights, or ones for another game or other features."""


class About(msgspec.Struct):
    format: int
    game: str
    layout: str


class Weights(NamedTuple):
    path: str
    arrays: Arrays
    about: About | None

    def fitted(self, layout: NetworkLayout) -> Arrays:
        """Return the arrays for this layout. Raise WeightsError unless they were trained on it, or on its start."""
        about = self.about or About(1, layout.game, FORMAT_1_DIGESTS.get(layout.game, ""))
        if about.game != layout.game:
            raise WeightsError(f"{self.path}: these weights are for {about.game[:40]}, not for {layout.game}")
        own_layout = _layout_that_fits(self.arrays, layout)
        if not own_layout:
            raise WeightsError(f"{self.path}: these weights are not for {layout.game}, as their shapes do not fit it")
        if about.layout != own_layout.digest():
            raise WeightsError(
                f"{self.path}: these weights were trained on other features of {layout.game} "
                f"(layout {about.layout[:16]}, not {layout.digest()}). Train them again."
            )
        return _widened(self.arrays, layout)


def read_weights(path: str | os.PathLike[str]) -> Weights:
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as stored:
            arrays = dict(stored)
        about = msgspec.json.decode(arrays.pop(ABOUT).tobytes(), type=About) if ABOUT in arrays else None
    except (ValueError, AttributeError, EOFError, zipfile.BadZipFile, zlib.error, msgspec.DecodeError) as error:
        raise WeightsError(f"{path}: this is not a whole file of weights ({error})") from None
    if about and about.format > FORMAT:
        raise WeightsError(f"{path}: these weights have format {about.format}. Upgrade arena to use them.")
    expected = {f"{layer}.{part}" for layer in LAYERS for part in ("weight", "bias")}
    if arrays.keys() != expected or not all(_is_layer(values) for values in arrays.values()):
        raise WeightsError(
            f"{path}: these are not a champion's weights. If an older `arena train` made them, train on."
        )
    return Weights(os.fspath(path), arrays, about)


def write_weights(path: Path, arrays: Arrays, layout: NetworkLayout) -> None:
    about = msgspec.json.encode(About(FORMAT, layout.game, layout.digest()))
    stored: dict[str, Any] = {name: values.astype(np.float16) for name, values in arrays.items() if name != ROLES}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **stored, about=np.frombuffer(about, np.uint8))
    write_atomically(path, buffer.getvalue())


def initial_arrays(layout: NetworkLayout, width: int, seed: int) -> Arrays:
    """Return the weights of an untrained network, which likes all moves equally."""
    rng = np.random.default_rng(seed)
    arrays = {}
    for name, shape in _shapes(layout, width, width // 2).items():
        layer, _, part = name.rpartition(".")
        bound = 0 if part == "bias" or layer in OUTPUT_LAYERS else shape[1] ** -0.5
        arrays[name] = rng.uniform(-bound, bound, shape)
    return trainable(arrays)


def trainable(arrays: Arrays) -> Arrays:
    """Return stored weights as a training holds them."""
    roles = np.zeros((MAX_SEATS, len(arrays["critic.first.bias"])))
    return {name: values.astype(np.float32) for name, values in {ROLES: roles, **arrays}.items()}


def checked_arrays(path: Path, arrays: Arrays, layout: NetworkLayout) -> Arrays:
    """Return the weights of a checkpoint, or raise WeightsError unless they are those of a training for this layout."""
    has_roles = np.shape(arrays.get(ROLES, ())) == (MAX_SEATS, np.size(arrays.get("critic.first.bias", ())))
    if not (has_roles and all(map(_is_layer, arrays.values())) and _layout_that_fits(arrays, layout)):
        raise WeightsError(f"{path} does not hold a network for {layout.game}")
    return _widened(arrays, layout)


def _layout_that_fits(arrays: Arrays, layout: NetworkLayout) -> NetworkLayout | None:
    """Return this layout or an earlier one of its game, whichever gives the arrays' shapes."""
    shapes = {name: values.shape for name, values in arrays.items() if name != ROLES}
    width, move_width, inputs = (
        shapes.get(name, (0,))[-1] for name in ("actor.first.bias", "move.bias", "actor.first.weight")
    )
    earlier = layout.up_to(inputs)
    return earlier if shapes == _shapes(earlier, width, move_width) else None


def _widened(arrays: Arrays, layout: NetworkLayout) -> Arrays:
    """Give a weight of zero to each feature that has been added since the training, so that play stays the same."""
    known = arrays["actor.first.weight"].shape[1]
    added = [known] * (layout.public.size - known)
    names = "actor.first.weight", "critic.first.weight"
    return {**arrays, **{name: np.insert(arrays[name], added, 0, axis=1) for name in names}}


def _is_layer(values: object) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind == "f" and values.ndim > 0


def _shapes(layout: NetworkLayout, width: int, move_width: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each array of a network with these hidden layers."""
    outputs_and_inputs = dict.fromkeys(LAYERS, (width, width)) | {
        "actor.first": (width, layout.public.size),
        "critic.first": (width, layout.public.size + layout.secret.size),
        "context": (move_width, width),
        "move": (move_width, layout.ply.size),
        "weighing": (move_width, move_width),
        "rating": (1, move_width),
        "belief": (layout.slots * layout.holders, width),
        "value": (MAX_SEATS, width),
    }
    weights = {f"{layer}.weight": shape for layer, shape in outputs_and_inputs.items()}
    return weights | {f"{layer}.bias": shape[:1] for layer, shape in outputs_and_inputs.items()}
