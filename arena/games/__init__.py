"""Each game has its rules here, and all games share one driver of a match and one replayer of a record."""

from arena.core.staleness import require_fresh_build

require_fresh_build()  # Every compiled module imports this package.
