"""Branching: find what another bot would have done in a played match, and play on from where it differs."""
