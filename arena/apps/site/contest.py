"""What a contest's pages know beyond the standings: its terms, and each entrant's part in it."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from arena.apps.site.answers import ContestTerms, EntrantStatus
from arena.apps.site.visits import Visit, utc
from arena.league import ladder
from arena.league.contest import final
from arena.league.contest.background import placement_wait
from arena.league.contest.intake import (
    CHECKS_PER_HOUR,
    Intake,
    SubmissionsClosed,
    checks_this_hour,
    counted_today,
    require_open,
)
from arena.league.contest.keeper import Keeper
from arena.tournament.config.languages import LANGUAGES
from arena.tournament.config.toolchains import sandboxed_version
from arena.tournament.settings import Settings


class Contest:
    """A contest that is being served. Nothing that the organiser may change is cached."""

    def __init__(self, intake: Intake, keeper: Keeper) -> None:
        self.intake = intake
        self.keeper = keeper
        self.registry = intake.registry
        self.folder = intake.registry.folder

    @cached_property
    def languages(self) -> dict[str, str]:
        """The version of each language that works in this machine's sandbox."""
        with ThreadPoolExecutor() as pool:
            versions = zip(LANGUAGES, pool.map(sandboxed_version, LANGUAGES.values()), strict=True)
        return {key: version for key, version in versions if version}

    def settings(self) -> Settings:
        with ladder.read(self.folder) as stored:
            return stored.settings

    def terms(self, visit: Visit) -> ContestTerms:
        """Return the terms without the languages, which take a moment to find."""
        settings = self.settings()
        league = ladder.league_of(settings)
        return ContestTerms(
            name=settings.name,
            game=settings.game,
            rules=settings.rules,
            time_ms=settings.limits.time_ms,
            memory_mb=settings.limits.memory_mb,
            max_mb=league.max_mb,
            packages=league.packages,
            deadline=None if league.deadline is None else utc(league.deadline),
            per_day=league.per_day,
            versions=league.versions,
            has_final=visit.visitor.has_final,
            checks_per_hour=CHECKS_PER_HOUR,
        )

    def refusal(self, entrant: str, is_check: bool = False) -> SubmissionsClosed | None:
        """Return why an entrant may not send a bot now, if they may not."""
        try:
            require_open(self.intake.league(), self.registry.tickets(entrant, is_check), is_check)
        except SubmissionsClosed as refusal:
            return refusal
        return None

    def status(self, visit: Visit, entrant: str) -> EntrantStatus:
        choices = self.registry.choices()
        with ladder.read(self.folder) as stored:
            settings = stored.settings
            disqualified = stored.discipline().disqualified
        place = final.finalists(settings, disqualified, choices).get(entrant)
        playing = final.finalists_playing(self.folder)
        played = playing or (shown.settings.names if (shown := visit.final()) else [])
        refusal = self.refusal(entrant)
        return EntrantStatus(
            name=entrant,
            submitted_today=len(counted_today(self.registry.tickets(entrant))),
            closed=str(refusal) if refusal else None,
            versions=list(final.eligible(settings, disqualified, entrant)),
            chosen=choices.get(entrant),
            finalist=None if place is None else settings.bots[place].name,
            played_final=next((name for name in played if ladder.entrant_of(name) == entrant), None),
            is_final_playing=bool(playing),
            checks_left=max(CHECKS_PER_HOUR - len(checks_this_hour(self.registry.tickets(entrant, checks=True))), 0),
        )

    def placement_waits(self) -> dict[str, float]:
        """Return about how many seconds each unfinished placement will take, by its version's name."""
        with ladder.read(self.folder) as stored:
            settings = stored.settings
            placing = ladder.provisional(settings, stored.discipline().disqualified)
        league = ladder.league_of(settings)
        cores = self.keeper.share.cores
        return {settings.bots[bot].name: placement_wait(league, bot, placing, cores) for bot in placing}
