"""The rules engine: one folder a game, each behind the interface in `api`."""
