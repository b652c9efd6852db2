"""The protocol, the match record, errors and text helpers. This package imports nothing else from the arena."""
