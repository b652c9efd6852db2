"""Translation of the fingerprints that earlier releases stored for version 1 of five bundled bots.

Those releases knew these bots by a hash of their files. A reader's settings have the present fingerprints instead, so
that an old run resumes and an old league keeps its anchors. A writer puts the stored ones back, so that a store's
settings always agree with its table `bots`, and its reports never change.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.referee.setup import Bot
from arena.tournament.settings import Settings, bundled_fingerprint

_LEGACY_FINGERPRINTS = {
    "random": "6bff03e5535c9fab32f42d021ffe783bbd021194cb2fcdca8f4ac99a22c14967",
    "greedy": "350d7d816adaf3252ba4b76a14f8be3b69658fa1074fbd18a9bf8a9f141ee6ef",
    "expert": "140638e1e4a88b7d1b42a36dba2e1afab522f16e7b84f8cba175844b22c280f9",
    "mika": "2835b0f6dc38741f310e9f2ff2c256e3267b2c62a07683a42d790325f10b41cb",
    "zika": "a527f047325795e6622ba5e2e4a10407a6bd519abc24903369ffee8bf2741488",
}
_TRANSLATIONS = {legacy: bundled_fingerprint(name, "1") for name, legacy in _LEGACY_FINGERPRINTS.items()}


def with_present_fingerprints(stored: Settings) -> Settings:
    """Return stored settings with each legacy fingerprint translated."""
    tuning = stored.tuning and replace(stored.tuning, against=tuple(map(_translated, stored.tuning.against)))
    return replace(stored, bots=tuple(map(_translated, stored.bots)), tuning=tuning)


def with_stored_fingerprints(settings: Settings, stored_fingerprints: Sequence[str]) -> Settings:
    """Undo the translation for the bots that a store already holds. A league may have gained others since."""
    bots = list(settings.bots)
    for place, (bot, stored) in enumerate(zip(settings.bots, stored_fingerprints, strict=False)):
        if _TRANSLATIONS.get(stored) == bot.fingerprint:
            bots[place] = replace(bot, fingerprint=stored)
    return replace(settings, bots=tuple(bots))


def _translated(bot: Bot) -> Bot:
    # A user's copy of one of these bots may have the same hash, and is still known by its files.
    if bot.kind == "bundled" and bot.fingerprint in _TRANSLATIONS:
        return replace(bot, fingerprint=_TRANSLATIONS[bot.fingerprint])
    return bot
