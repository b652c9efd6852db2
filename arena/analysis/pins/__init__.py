"""Pinned positions: decisions that are kept in a file with the moves to want or avoid, as tests of a bot."""
