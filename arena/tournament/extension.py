"""Raise the number of matches of a stored run.

A block's table, seatings, decks and seeds depend on its number and not on the size of the run. So a run that is given
more blocks becomes the run that was planned with them. Whatever would not is refused here.
"""

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.text import counted, listed, quoted
from arena.tournament.labels import run_labels
from arena.tournament.settings import Settings
from arena.tournament.store.reader import RunReader


def extended_settings(run: RunReader, matches: int) -> Settings | None:
    """Return a run's settings for `matches` in all, or None if that is its size already.

    Raise InputError if the run cannot be given that size.
    """
    settings = run.settings
    if reason := _why_size_is_fixed(settings):
        raise InputError(f"{run.folder} cannot be extended: {reason}")
    # A diff that is given a number plays all of it, and no longer stops by its own rule.
    extended = replace(settings, matches=matches, until_enough=False)
    blocks = run.next_block() if settings.until_enough else settings.blocks
    if extended.blocks < blocks:
        size = counted(blocks * run.shape.block_matches, "match")
        raise InputError(
            f"{run.folder} {'has' if settings.until_enough else 'was planned with'} {size}, and cannot be cut to "
            f"{matches:,}. --matches is the new total, not the number to add."
        )
    if extended.blocks == blocks and (run.finished() or not settings.until_enough):
        return None
    if reason := _why_play_cannot_go_on(run):
        raise InputError(f"{run.folder} cannot be extended: {reason}")
    return extended


def _why_size_is_fixed(settings: Settings) -> str | None:
    if settings.tuning:
        return (
            "it is a tuning, whose budget sets the number and the size of its rounds. Tune again with more matches, "
            "or test the values that it found with `arena compare`."
        )
    if settings.final:
        return (
            "it is a league's final, whose size must not depend on its results. "
            "Play another with `arena league final --matches`."
        )
    return None


def _why_play_cannot_go_on(run: RunReader) -> str | None:
    settings = run.settings
    labels = run_labels(settings)
    if settings.edited:
        edited = listed(quoted(labels[bot]) for bot in settings.edited)
        return f"the files of {edited} changed while it played, so its matches may mix two versions. Start a new run."
    disqualified = run.discipline().disqualified
    lost_its_centre = settings.schedule == "gauntlet" and 0 in disqualified
    lost_a_party = settings.against and disqualified
    if lost_its_centre or lost_a_party or len(settings.bots) - len(disqualified) < run.shape.table_size:
        out = listed(quoted(labels[bot]) for bot in sorted(disqualified))
        return f"no match is left to play after the disqualification of {out}."
    if _test_has_ended(run):
        return (
            "its test has already ended, and a larger budget would have ended it at the same match. Playing on for "
            "another verdict would break its error rates. To measure a smaller gap, compare again with narrower bounds."
        )
    return None


def _test_has_ended(run: RunReader) -> bool:
    # This import brings in numpy, which a plain `resume` loads while its workers start.
    from arena.tournament.results import comparison_of, pages

    comparison = comparison_of(run)
    if not comparison:
        return False
    # The store is asked first, because an earlier release's test may have ended where this one's would not.
    if run.finished() and run.next_block() < run.settings.blocks:
        return True
    for page in pages(run, ()):
        comparison.feed(page)
    return comparison.test.over
