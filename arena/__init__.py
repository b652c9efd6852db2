"""A tournament runner and bot arena for Skopa and Preferans.

The public Python API is `arena.engine`, `arena.sdk` and `arena.search`. Nothing is imported here,
because every Python bot pays for it at every start.
"""

__version__ = "0.1.0"
