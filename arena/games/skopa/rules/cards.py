"""Skopa is played with the 40 Triestine cards."""

from arena.games.pack import Pack

PACK = Pack(f"{value}{suit}" for value in range(1, 11) for suit in "BDKS")
