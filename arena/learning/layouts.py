"""Find the layout of a game's features, by letting one of its positions write to a recorder."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from arena.games.driver import playable_deck
from arena.games.parts.features import FeatureBlock, FeatureWriter, recorder
from arena.games.parts.position import Position
from arena.games.rules import Game, Rules


class Layout(NamedTuple):
    """The named blocks of one row of features."""

    blocks: tuple[FeatureBlock, ...]

    @classmethod
    def written_by(cls, write: Callable[[FeatureWriter], None]) -> "Layout":
        writer = recorder()
        write(writer)
        return cls(tuple(writer.blocks or ()))

    @property
    def size(self) -> int:
        return self.blocks[-1].offset + self.blocks[-1].size

    def columns(self, name: str) -> slice:
        """Return the columns of a block, which are none if there is no such block."""
        found = (slice(block.offset, block.offset + block.size) for block in self.blocks if block.name == name)
        return next(found, slice(0))


class NetworkLayout(NamedTuple):
    """The inputs of a game's champion. They are the same under all rules, so that one network plays every form."""

    game: str
    public: Layout
    ply: Layout
    secret: Layout
    slots: int
    holders: int

    def up_to(self, public_size: int) -> "NetworkLayout":
        """Return the layout as it was before its information set grew beyond this size."""
        blocks = tuple(block for block in self.public.blocks if block.offset < max(public_size, 1))
        return self._replace(public=Layout(blocks))

    def digest(self) -> str:
        """Return a hash that changes whenever a block is added, moved, resized or renamed."""
        rows = [[(block.name, block.size) for block in row.blocks] for row in (self.public, self.ply, self.secret)]
        return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]


@cache
def network_layout(game: Game) -> NetworkLayout:
    position = first_position(game, game.rules({}))
    position.refresh()
    position.prepare_plies()
    return NetworkLayout(
        game.name,
        Layout.written_by(position.write_information_set),
        Layout.written_by(lambda writer: position.write_ply(writer, position.candidate(0))),
        Layout.written_by(position.write_secret),
        position.slots,
        position.holders,
    )


def observation_layout(game: Game, rules: Rules) -> Layout:
    position = first_position(game, rules)
    return Layout.written_by(lambda writer: position.write_observation(writer, 0))


def first_position(game: Game, rules: Rules) -> Position:
    """Return the start of some deal, for what depends on the rules alone."""
    position = game.position(rules)
    state = game.start(rules)
    state.deal(playable_deck(game, state, bytes(range(len(game.pack.names)))))
    position.follow(state)
    return position
