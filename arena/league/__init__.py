"""Leagues: permanent ladders, each a stored run that bots join and leave. docs/league.md describes them."""
