"""The Triestine cards, and the names of moves."""

from arena.games.pack import Pack

PACK = Pack(f"{value}{suit}" for value in range(1, 11) for suit in "BDKS")


class _MoveNames(dict[int, str]):
    """The kernel's moves as the protocol spells them, each worked out once."""

    def __missing__(self, move: int) -> str:
        card, taken = divmod(move, 1 << len(PACK.names))
        name = PACK.names[card]
        self[move] = f"{name}:{'+'.join(PACK.named(taken))}" if taken else name
        return self[move]


MOVE_NAMES = _MoveNames()
