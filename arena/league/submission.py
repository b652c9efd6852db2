"""Copy, check and place a submission. The ladder changes in one transaction at the very end, or not at all."""

import secrets
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from arena.core.errors import ArenaError, BotError
from arena.core.files import draft_folder, sync, sync_tree
from arena.league import ladder
from arena.league.allowance import lacks_packages, with_allowed_packages
from arena.league.newcomer import NewcomerJob
from arena.league.play import play, updated
from arena.league.registry import Registry, TicketState
from arena.league.unpack import unpacked
from arena.referee.launch import files, snapshots
from arena.referee.launch.scratch import scratch_folder
from arena.referee.setup import Bot, Setup
from arena.tournament.checking import check_bot
from arena.tournament.executors.sharing import Account
from arena.tournament.settings import Settings
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.folders import safe_name
from arena.tournament.store.logs import append_log, log_path
from arena.tournament.store.reader import entry_folder
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher

REFUSALS_KEPT = 500


@dataclass
class Submission:
    """What to enter, and how. `name` and `log` are filled in as they become known."""

    source: str
    name: str | None = None
    workers: int | None = None
    among_rivals: bool = False
    """Whether it comes from one of several entrants.

    If so, it cannot reinstate another name's entry, or one that the organiser has retired.
    """
    patience: float = inf
    """The seconds after which it joins with a provisional rating, for a contest's server to go on with."""
    account: Account | None = None
    """Its account with the cores that it shares with other submissions."""
    upload: str = ""
    """The id of its upload, by which it is recognised if it has to be submitted again after a kill."""
    only_check: bool = False
    on_stage: Callable[[TicketState], None] = lambda stage: None
    log: Path | None = None
    """The log, if it was refused."""


class Submitted(NamedTuple):
    name: str
    outcome: Literal["passed", "placed", "unsettled", "known", "disqualified", "reinstated", "duplicate", "barred"]
    """The first is for a check, and the next two for a new version. The rest are for files that the league had."""

    @property
    def remark(self) -> str:
        """A sentence about what was unusual, or ""."""
        return {
            "passed": "",
            "placed": "",
            "unsettled": "Its placement ended before its rating settled, so more matches may move it.",
            "known": f"The league already has this very bot, as {self.name}. Nothing has changed.",
            "duplicate": f"These are the very files of {self.name}. Nothing has changed.",
            "barred": f"The organiser has retired this very bot, as {self.name}. Nothing has changed.",
            "disqualified": f"This very bot is disqualified, as {self.name}. Nothing has changed; submit a mended one.",
            "reinstated": f"The league already had this very bot. {self.name} is back in play, with its results.",
        }[self.outcome]

    @property
    def state(self) -> TicketState:
        if self.outcome in ("disqualified", "barred"):
            return "refused"
        return self.outcome if self.outcome in ("duplicate", "passed") else "placed"


def submit(submission: Submission, folder: Path, watcher: Watcher) -> Submitted:
    watcher.raises_on_signal = True
    with ladder.read(folder) as reader:
        settings = reader.settings
        disqualified = reader.discipline().disqualified
    league = ladder.league_of(settings)
    with scratch_folder() as scratch:
        bot = unpacked(submission.source, scratch, settings.game, league.max_mb, watcher.warn, submission.among_rivals)
        name = ladder.require_name(submission.name or bot.name, "Use --name, with this bot alone.")
        # Outside a contest a name may differ from another only in case, unless the other is an invited entrant's.
        others = ladder.entrants(settings) if submission.among_rivals else []
        submission.name = ladder.known_spelling(name, [*Registry(folder).entrants(), *others])
        bot = replace(bot, name=submission.name, fingerprint=files.fingerprint(bot))
        known = None if submission.only_check else _place_of(settings, bot)
        if known is None:
            ladder.with_bot(settings, bot)  # This refuses a name that is taken, before any time is spent.
            bot = with_allowed_packages(bot, league.packages, folder)
        elif answer := _answer_to_known(submission, settings, disqualified, known):
            return answer
        else:
            bot = replace(settings.bots[known], home=bot.home)
        with _refusal_logged(submission, folder, settings, bot, watcher) as log:
            _check(submission, bot, settings, folder, log, watcher)
            watcher.raises_on_signal = False
            if submission.only_check:
                _discard_build(bot, settings)
                return Submitted("", "passed")
            submission.on_stage("placing")
            job = _placement(submission, folder, bot, log, watcher) if known is None else None
            with ladder.writing(folder, watcher) as store:
                # The same files may have joined meanwhile.
                if (known := _place_of(store.settings, bot)) is None:
                    assert job
                    return _join(submission, store, bot, job)
                answer = _answer_to_known(submission, store.settings, store.discipline().disqualified, known)
                return answer or _reinstate(submission, store, known, bot)


def _answer_to_known(
    submission: Submission, settings: Settings, disqualified: Collection[int], place: int
) -> Submitted | None:
    """Return the outcome for files that the league already has, or None if they may reinstate their entry."""
    name = settings.bots[place].name
    entry = ladder.league_of(settings).entries[place]
    if submission.upload and entry.upload == submission.upload:
        return Submitted(name, "placed")
    if submission.among_rivals and entry.family != submission.name:
        return Submitted(name, "duplicate")
    if submission.among_rivals and entry.is_barred:
        return Submitted(name, "barred")
    if place in disqualified:
        return Submitted(name, "disqualified")
    return Submitted(name, "known") if entry.in_play or entry.anchor else None


def _place_of(settings: Settings, bot: Bot) -> int | None:
    """Return the index of the entry with this content.

    An anchor's fingerprint is its version, so its files are hashed.
    """
    league = ladder.league_of(settings)
    for place, (other, entry) in enumerate(zip(settings.bots, league.entries, strict=True)):
        if bot.fingerprint == other.fingerprint and not lacks_packages(other, bot, league.packages):
            return place
        if entry.anchor and not entry.retired and bot.fingerprint == files.fingerprint(other):
            return place
    return None


@contextmanager
def _refusal_logged(
    submission: Submission, folder: Path, settings: Settings, bot: Bot, watcher: Watcher
) -> Iterator[Path]:
    """Yield the path of a log among those of refused submissions.

    If the bot is accepted, the log is removed. If it is refused, the log stays and the bot's build is discarded.
    """
    refused = folder / "logs" / "refused"
    log = log_path(refused, f"{safe_name(bot.name)}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}")
    try:
        yield log
    except (ArenaError, KeyboardInterrupt) as error:
        message = f"\n[{str(error) or 'The submission was interrupted.'}]\n"
        append_log(log, message.encode(errors="replace"), settings.limits.log_mb << 20)
        _discard_build(bot, settings)
        with suppress(OSError):
            newest_first = sorted(refused.iterdir(), key=lambda path: -path.stat().st_mtime)
            for old in newest_first[REFUSALS_KEPT:]:
                old.unlink()
        if isinstance(error, ArenaError) and log.exists():
            submission.log = log
            watcher.tell(f"Its log is {log}")
        raise
    else:
        log.unlink(missing_ok=True)


def _discard_build(bot: Bot, settings: Settings) -> None:
    if all(other.fingerprint != bot.fingerprint for other in settings.bots):
        snapshots.discard(bot, settings.limits.sandbox)


def _check(submission: Submission, bot: Bot, settings: Settings, folder: Path, log: Path, watcher: Watcher) -> None:
    setup = Setup(settings.game, settings.rules, (bot,), settings.limits)
    on_built = partial(submission.on_stage, "checking")
    checklist, output = check_bot([setup], folder, watcher, on_built, submission.account)
    append_log(log, output, settings.limits.log_mb << 20)
    summary = "\n".join(checklist.lines(everything=submission.only_check))
    if not checklist.passed:
        raise ArenaError(f"the submission {'would be' if submission.only_check else 'is'} refused.\n{summary}")
    watcher.tell(summary)


def _placement(submission: Submission, folder: Path, bot: Bot, log: Path, watcher: Watcher) -> NewcomerJob:
    """Play a new bot's placement matches, which are not stored yet."""
    with updated(folder, watcher) as league:
        job = NewcomerJob(league, bot, log, watcher, submission.account, submission.patience)
    play(job, watcher, submission.workers)
    if watcher.interrupted:
        raise KeyboardInterrupt
    if job.newcomer in job.discipline.disqualified:
        fault = next(fault for rows in job.recorder.blocks for fault in rows.faults if fault.bot == job.newcomer)
        raise BotError(
            f"the submission is refused: it faults too often. The first was {fault.kind}: {fault.detail}",
            f"> {fault.request}\n< {fault.reply}\n{fault.stderr}",
        )
    return job


def _join(submission: Submission, store: RunWriter, bot: Bot, job: NewcomerJob) -> Submitted:
    home = _keep_files(store, bot)
    try:
        place = job.join(store, submission.upload)
    except BaseException:
        if all(other.fingerprint != bot.fingerprint for other in store.settings.bots):
            shutil.rmtree(home, ignore_errors=True)
        raise
    ran_out = not job.settled and not ladder.league_of(store.settings).entries[place].is_provisional
    return Submitted(store.settings.bots[place].name, "unsettled" if ran_out else "placed")


def _reinstate(submission: Submission, store: RunWriter, place: int, bot: Bot) -> Submitted:
    """Bring a retired or suspended version back with its results. Its files are renewed, as they may be damaged."""
    _keep_files(store, bot)
    changes = {"retired": False, "suspended": None, "outgrown": False, "upload": submission.upload}
    settings = ladder.with_entries(store.settings, [place], **changes)
    store.add(settings=ladder.with_surplus_versions_retired(settings, store.discipline().disqualified, place))
    return Submitted(settings.bots[place].name, "reinstated")


def _keep_files(store: RunWriter, bot: Bot) -> Path:
    """Copy a bot into the league and flush it to the disk, where it must be before the store refers to it."""
    home = entry_folder(store.folder, bot)
    with suppress(ArenaError):
        if files.fingerprint(replace(bot, home=str(home))) == bot.fingerprint:
            return home  # A version has these files already, and must have them even if this process is killed.
    with explaining_errors(home, writing=True), draft_folder(home.parent, "entry") as draft:
        shutil.copytree(bot.home, draft, symlinks=True, dirs_exist_ok=True)
        sync_tree(draft)
        shutil.rmtree(home, ignore_errors=True)
        draft.rename(home)
        sync(home.parent)
    return home
