"""Support for `skip_broken`, with which a run plays on without the bots that cannot be built or started."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from arena.core.errors import BotError
from arena.tournament.settings import LeftOut, Settings
from arena.tournament.watcher import Watcher


def with_optional(settings: Settings, bots: Collection[int]) -> Settings:
    """Return settings for workers, under which a trial reports these bots as absent where it would fail."""
    marked = (replace(bot, optional=True) if place in bots else bot for place, bot in enumerate(settings.bots))
    return replace(settings, bots=tuple(marked))


@contextmanager
def tolerating(settings: Settings) -> Iterator[Settings]:
    """Yield the settings for a run's workers. If a dispensable bot stops the run, add the remedy to its error."""
    # A gauntlet is about its first bot, and two bots leave nobody to play against.
    first = 1 if settings.schedule == "gauntlet" else 0
    dispensable = range(first, len(settings.bots)) if len(settings.bots) - settings.against > 2 else range(0)
    try:
        yield with_optional(settings, dispensable if settings.skip_broken else ())
    except BotError as error:
        if settings.skip_broken or not dispensable:
            raise
        cure = "To play on without bots that cannot start, add --skip-broken, or `skip_broken: true` to the config."
        if settings.final:
            cure = "Mend that on this machine. To play the final without those who cannot start, add --skip-broken."
        raise BotError(error.problem, f"{error.output}\n{cure}".lstrip()) from None


def announce(settings: Settings, absent: Mapping[int, BotError], watcher: Watcher) -> None:
    """Warn of each absent bot. Raise BotError if too few are left to play."""
    if len(settings.bots) - len(absent) < 2:
        raise BotError("fewer than two bots can start.", "\n".join(map(str, absent.values())))
    for error in absent.values():
        watcher.warn(f"{error}\nThe run goes on without it.")


def without(settings: Settings, absent: Mapping[int, BotError]) -> Settings:
    bots = tuple(bot for place, bot in enumerate(settings.bots) if place not in absent)
    left_out = (LeftOut(settings.bots[place].name, error.problem) for place, error in absent.items())
    return replace(settings, bots=bots, left_out=(*settings.left_out, *left_out))
