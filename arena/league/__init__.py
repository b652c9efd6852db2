"""A league is a standing ladder: a stored run that bots join and leave. docs/league.md describes it."""
