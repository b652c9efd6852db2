"""Labels that name a bot's variants for people by the options that differ, as in `sk risk=4` for `sk#2`."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from arena.core.records import Record
from arena.core.text import assigned, shorten
from arena.referee.setup import Bot
from arena.tournament.settings import Settings

MAX_SUBJECT_CHARS = 32
_COPY_NUMBER = re.compile(r"#\d+$")


def family_of(name: str) -> str:
    """Return a bot's name without the number of a repeated one."""
    return _COPY_NUMBER.sub("", name)


def labels_of(names: Sequence[str], options: Sequence[Mapping[str, object]] | None) -> list[str]:
    """Return a label for each of these bots. Bots of different names never share one, and a bot may come twice."""
    families = defaultdict[str, dict[str, Mapping[str, object]]](dict)
    for name, own_options in zip(names, options or [{}] * len(names), strict=True):
        families[family_of(name)][name] = own_options
    labels = {}
    for family, members in families.items():
        for name, own_options in members.items():
            others = [other_options for other, other_options in members.items() if other != name]
            if not others:  # A lone numbered copy is set against the defaults, and a lone original against itself.
                others = [{} if name != family else own_options]
            differing = {
                key: value
                for key, value in own_options.items()
                if any(key not in other_options or other_options[key] != value for other_options in others)
            }
            if differing:
                labels[name] = f"{family} {shorten(assigned(differing))}"
            else:
                # The bare name belongs to the first variant, which `--bot` would pick.
                labels[name] = f"{family} (defaults)" if members.get(family, own_options) != own_options else name
    taken = Counter(labels.values())
    return [labels[name] if taken[labels[name]] == 1 else name for name in names]


def run_labels(settings: Settings) -> list[str]:
    """Return the bots' labels. That of a git revision ends with its commit's subject."""
    options = [bot.options | _own_clock(bot) for bot in settings.bots]
    labels = labels_of(settings.names, options)
    return [
        f"{label} ({shorten(bot.revision.subject, MAX_SUBJECT_CHARS)})" if bot.revision else label
        for label, bot in zip(labels, settings.bots, strict=True)
    ]


def _own_clock(bot: Bot) -> dict[str, int]:
    return {key: value for key in ("time_ms", "bank_ms") if (value := getattr(bot, key)) is not None}


def labelled(record: Record, settings: Settings | None = None) -> Record:
    """Return a record with labels in its `seats`: those of its run, or else what the record alone shows."""
    names = record.seats or []
    options = record.options or []
    if settings:
        labels = dict(zip(settings.names, run_labels(settings), strict=True))
        return replace(record, seats=[labels[name] for name in names])
    # A record that was written by hand may have any number of `options`.
    return replace(record, seats=labels_of(names, options if len(options) == len(names) else None))
