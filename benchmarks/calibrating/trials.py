"""A trial plays one command with one seed, and holds every interval and every verdict of its output to the truth."""

import json
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, permutations
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, NamedTuple

from calibrating.bench import Bench, Bot, Form, arena, digest, played
from calibrating.judging import BOTS, true_losses
from calibrating.truths import SEED, Alone, Truth

Figures = Mapping[str, float]


class Check(NamedTuple):
    """An `interval` holds if it covers the truth, a `verdict` if it is right, and `equals` if none is told apart."""

    kind: Literal["interval", "verdict", "equals"]
    figure: str
    holds: bool


def covers(row: Mapping[str, Any], figure: str, truth: float, name: str = "") -> Iterator[Check]:
    low = row[f"{figure}_low"]
    high = row[f"{figure}_high"]
    if low is not None or high is not None:
        yield Check("interval", name or figure, (low is None or low <= truth) and (high is None or truth <= high))


@dataclass(frozen=True)
class Trial(ABC):
    form: Form
    bots: Sequence[Bot]
    repeats: int = field(repr=False)
    true_matches: int = field(default=0, repr=False)
    """This is the number of matches that the truth rests on. With none, the bots are equal by their construction."""

    @abstractmethod
    def play(self, bench: Bench, seed: int) -> Any:
        """Return the JSON of the command."""

    @abstractmethod
    def checks(self, bench: Bench, output: Any) -> Iterator[Check]: ...

    def prepare(self, bench: Bench) -> None:
        """Do the work that all the seeds share."""
        if self.true_matches:
            self.truth(bench)

    def truth(self, bench: Bench) -> Truth:
        return Truth(bench, self.form, self.bots, self.true_matches)


def report_checks(report: Any, truth: Truth | None, equal: Sequence[str] = ()) -> Iterator[Check]:
    """Check the figures that a report's tables show. Without a truth all its bots are equal, and else those named."""
    if truth is None:
        yield Check("equals", "places", all(bot["place_low"] in (1, None) for bot in report["bots"]))
        for bot in report["bots"]:
            yield from covers(bot, "elo", 1500)
            yield from covers(bot, "score", 0) if report["game"] == "preferans" else ()
        return
    first = truth.names[0] if report["schedule"] == "gauntlet" else None
    seated = [first] if first else []
    figures = {"elo": truth.elo(first)}
    if report["schedule"] == "even":
        figures["score"] = {name: truth.score(name) for name in truth.names}
    elif report["gaps_in"] == "adjusted_score":
        figures["adjusted_score"] = {
            name: truth.score_gap(name, first) if first else truth.score(name) for name in truth.names
        }
    if report["league"]:
        zeros = {"elo": 1500, "adjusted_score": 0}
        figures = {
            key: {name: value - own[truth.names[0]] + zeros[key] for name, value in own.items()}
            for key, own in figures.items()
        }
    for bot in report["bots"]:
        for key, own in figures.items():
            yield from covers(bot, key, own[_name(bot["name"])])
    ranked = dict(figures[report["gaps_in"]])
    ranked |= {name: fmean(ranked[each] for each in equal) for name in equal}
    for gap in report["gaps"]:
        yield from covers(gap, "gap", ranked[_name(gap["bot"])] - ranked[_name(gap["next"])])
    # At three seats of an uneven schedule, a pair's results depend on who happened to join it.
    for meeting in report["head_to_head"] if report["schedule"] != "uneven" or "players" in report["rules"] else ():
        pair = _name(meeting["bot"]), _name(meeting["opponent"])
        yield from covers(meeting, "share", truth.share(*pair, *seated))
        yield from covers(meeting, "score_gap", truth.score_gap(*pair, *seated))
        yield from covers(meeting, "luckless_gap", truth.score_gap(*pair, *seated))
    if "verdict" not in report:
        yield Check("verdict", "places", _places_hold(report, ranked))


def _places_hold(report: Any, ranked: Figures) -> bool:
    """Say whether each range holds every place that its bot can truly claim, and each real gap is above zero."""
    for bot in report["bots"]:
        own = ranked[_name(bot["name"])]
        best = 1 + sum(other > own for other in ranked.values())
        worst = sum(other >= own for other in ranked.values())
        if bot["place_low"] and not bot["place_low"] <= best <= worst <= bot["place_high"]:
            return False
    return all(ranked[_name(gap["bot"])] > ranked[_name(gap["next"])] for gap in report["gaps"] if gap["real"])


def _name(entry: str) -> str:
    return entry.partition("@")[0]


def _unsalted(bot: Bot) -> Bot:
    return bot if isinstance(bot, str) else {**bot, "salt": 0}


def _equal_names(bench: Bench, bots: Sequence[Bot]) -> list[str]:
    """Return the bots that differ from another only in their salt."""
    unsalted = list(map(_unsalted, bots))
    return [
        bench.name(bots[one]) for one, other in permutations(range(len(bots)), 2) if unsalted[one] == unsalted[other]
    ]


def verdict_checks(report: Any, gap: float) -> Iterator[Check]:
    low, high = report["test"]["bounds"]
    yield from covers(report["test"], "gap", gap, "tested gap")
    if not low < gap < high:  # Between the bounds either verdict is allowed.
        yield Check("verdict", "test", report["verdict"] != ("better" if gap <= low else "not better"))


def true_gap(truth: Truth, game: str) -> float:
    first, second = truth.names
    return truth.score_gap(first, second) if game == "preferans" else truth.elo()[first] - truth.elo()[second]


@dataclass(frozen=True)
class Run(Trial):
    keys: Mapping[str, object] = field(default_factory=dict)

    def play(self, bench: Bench, seed: int) -> Any:
        with bench.scratch() as folder:
            return bench.run(folder, self.form, self.bots, seed, **self.keys)

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        return report_checks(output, self.truth(bench) if self.true_matches else None, _equal_names(bench, self.bots))


@dataclass(frozen=True)
class Compare(Trial):
    def play(self, bench: Bench, seed: int) -> Any:
        with bench.scratch() as folder:
            return played(folder, "compare", *map(bench.path, self.bots), *self.form.words, "--seed", seed)

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        truth = self.truth(bench) if self.true_matches else None
        if not any(bot["disqualified"] for bot in output["bots"]):
            yield from verdict_checks(output, true_gap(truth, self.form.game) if truth else 0.0)
            yield from (check for check in report_checks(output, truth) if check.kind == "interval")


@dataclass(frozen=True)
class Against(Trial):
    """The first two bots are compared against the others, by `command`."""

    command: Literal["compare", "diff"] = "compare"

    def play(self, bench: Bench, seed: int) -> Any:
        first, second, *opponents = map(bench.path, self.bots)
        words = [first, second, *(f"--against={each}" for each in opponents), *self.form.words, "--seed", seed]
        with bench.scratch() as folder:
            return played(folder, self.command, *words, *["--matches", 400] * (self.command == "diff"))

    def prepare(self, bench: Bench) -> None:
        self._gap(bench, self.bots[2:])

    def _gap(self, bench: Bench, opponents: Sequence[Bot]) -> float:
        if not self.true_matches:
            return 0.0
        first, second = (Alone.of(bench, self.form, bot, opponents, self.true_matches) for bot in self.bots[:2])
        gap = first.figure(self.form.game) - second.figure(self.form.game)
        return gap / first.deals if self.command == "diff" else gap

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        gap = self._gap(bench, self.bots[2:])
        if self.command == "diff":
            total = output["total"]
            yield from covers(total, "gain", gap)
            has_wrong_sign = (gap <= 0 < (total["gain_low"] or 0)) or ((total["gain_high"] or 0) < 0 <= gap)
            yield Check("verdict", "summary", not has_wrong_sign)
            return
        yield from verdict_checks(output, gap)
        for opponent, row in zip(self.bots[2:], output["test"]["against"], strict=True):
            yield from covers(row, "gap", self._gap(bench, [opponent]), "gap by opponent")
        for bot in self.bots[:2] if self.true_matches else ():
            row = next(row for row in output["bots"] if row["name"] == bench.name(bot))
            truth = Alone.of(bench, self.form, bot, self.bots[2:], self.true_matches)
            yield from covers(row, output["gaps_in"], truth.figure(self.form.game))


@dataclass(frozen=True)
class History(Trial):
    """Each bot but the last is a commit, and the last is their opponent. Those that differ only in salt are equal."""

    matches: int = 300

    def play(self, bench: Bench, seed: int) -> Any:
        with bench.scratch() as folder:
            git = ["git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
            subprocess.run([*git, "init", "-q"], check=True)
            for bot in self.bots[:-1]:
                shutil.copy(bench.path(bot), folder / "bot.py")
                subprocess.run([*git, "add", "bot.py"], check=True)
                subprocess.run([*git, "commit", "-qm", bench.name(bot)], check=True)
            words = "--against", bench.path(self.bots[-1]), "--matches", self.matches, "--seed", seed
            return played(folder, "history", "bot.py", *self.form.words, *words)

    def prepare(self, bench: Bench) -> None:
        self._gaps(bench)

    def _gaps(self, bench: Bench) -> list[float]:
        *commits, opponent = self.bots
        truths = (Truth(bench, self.form, [_unsalted(bot), opponent], self.true_matches) for bot in commits)
        return [true_gap(truth, self.form.game) for truth in truths]

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        gaps = self._gaps(bench)
        for revision, gap in zip(output["revisions"], gaps, strict=True):
            yield from covers(revision, "gap", gap)
        changes = [*(revision["change"] for revision in output["revisions"][1:]), output["overall"]]
        truths = [*(later - earlier for earlier, later in pairwise(gaps)), gaps[-1] - gaps[0]]
        are_right = []
        for change, truth in zip(changes, truths, strict=True):
            yield from covers({"change_low": change["low"], "change_high": change["high"]}, "change", truth)
            are_right.append({"gained": truth > 0, "lost": truth < 0}.get(change["verdict"], True))
        yield Check("verdict", "commits", all(are_right))


@dataclass(frozen=True)
class Tune(Trial):
    """The first bot is the start. The others have other values of the option `knob`, or else any value is as good."""

    knob: str = "salt"
    budget: int = 2000
    against: Sequence[str] = ()
    """The truth is that of the bots against each other, so opponents suit only an idle option."""

    def play(self, bench: Bench, seed: int) -> Any:
        values = [bot[self.knob] for bot in self.bots if not isinstance(bot, str)]
        span = ",".join(map(str, values)) if self.true_matches else "1:1000"
        words = "--param", f"{self.knob}={span}", "--option", f"{self.knob}={values[0]}", "--matches", self.budget
        against = (f"--against={each}" for each in self.against)
        with bench.scratch() as folder:
            return played(folder, "tune", bench.path(self.bots[0]), *self.form.words, *words, *against, "--seed", seed)

    def prepare(self, bench: Bench) -> None:
        for bot in self.bots[1:]:
            Truth(bench, self.form, [bot, self.bots[0]], self.true_matches)

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        found = [
            bot for bot in self.bots[1:] if not isinstance(bot, str) and bot[self.knob] == output["best"][self.knob]
        ]
        truths = [Truth(bench, self.form, [bot, self.bots[0]], self.true_matches) for bot in found]
        return verdict_checks(output, true_gap(truths[0], self.form.game) if truths else 0.0)


@dataclass(frozen=True)
class Diff(Trial):
    matches: int = 200

    def play(self, bench: Bench, seed: int) -> Any:
        words = *map(bench.path, self.bots), *self.form.words, "--matches", self.matches, "--seed", seed
        with bench.scratch() as folder:
            return played(folder, "diff", *words)

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        total = output["total"]
        if self.true_matches:
            truth = self.truth(bench)
            # What one of three sides gains shows 4/3 times in the gap between two bots.
            gain = truth.score_gap(*truth.names) / truth.deals * (3 / 4 if self.form.game == "preferans" else 1)
            yield from covers(total, "gain", gain)
        else:  # Between equal bots, every kind of decision is worth nothing in all.
            yield from covers(total, "gain", 0)
            yield from covers(total, "worth", 0)
            yield Check("verdict", "summary", (total["gain_low"] or 0) <= 0 <= (total["gain_high"] or 0))


@dataclass(frozen=True)
class Review(Trial):
    """The game's plain bot is reviewed in single deals against itself, by a judge with this `effort`."""

    effort: int = 1
    decisions: int = 500

    def play(self, bench: Bench, seed: int) -> Any:
        name, *_ = BOTS[self.form.game]
        with bench.scratch() as folder:
            bench.run(folder, self.form, [name, name], seed, matches=self.decisions, duplicate=False)
            words = "--bot", name, "--decisions", self.decisions, "--judge-option", f"effort={self.effort}"
            return played(folder, "review", "run", *words, "--seed", seed)

    def prepare(self, bench: Bench) -> None:
        self._losses(bench)

    def _losses(self, bench: Bench) -> Figures:
        key = "losses", self.form, self.effort, self.true_matches
        return bench.kept(key, lambda: true_losses(self.form, self.effort, self.true_matches, SEED))

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        losses = self._losses(bench)
        for kind in (*output["kinds"], output["total"]):
            yield from covers(kind, "loss", losses.get(kind["kind"], 0.0), f"loss in {kind['kind']}")
        yield Check("verdict", "weakness", output["weakness"] is None or losses.get(output["weakness"], 0.0) > 0)


@dataclass(frozen=True)
class Ladder(Trial):
    """The first two bots are the anchors. The ladder is checked after the placements, and after some more matches."""

    more_matches: int = 1000

    def play(self, bench: Bench, seed: int) -> Any:
        with bench.scratch() as folder:
            start_league(bench, folder, self.form, self.bots[:2], self.bots[2:])
            placed = json.loads(arena(folder, "league", "show", "ladder", "--format", "json"))
            return placed, played(folder, "league", "run", "ladder", "--matches", self.more_matches)

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        for report in output:
            yield from report_checks(report, self.truth(bench), _equal_names(bench, self.bots))


@dataclass(frozen=True)
class Final(Trial):
    """All the seeds share one league, since each final draws its own cards."""

    words: Sequence[object] = ()

    def prepare(self, bench: Bench) -> None:
        super().prepare(bench)
        bench.kept(("league", self.form, self.bots), lambda: self._enter(bench))

    def _enter(self, bench: Bench) -> None:
        (folder := self._folder(bench)).mkdir(exist_ok=True)
        shutil.rmtree(folder / "ladder", ignore_errors=True)
        start_league(bench, folder, self.form, [BOTS[self.form.game][0], "random"], self.bots, "--placement", 6)

    def _folder(self, bench: Bench) -> Path:
        return bench.folder / digest((self.form, self.bots))

    def play(self, bench: Bench, seed: int) -> Any:
        with bench.scratch() as folder:
            shutil.copytree(self._folder(bench) / "ladder", folder / "ladder")
            return played(folder, "league", "final", "ladder", *self.words)

    def checks(self, bench: Bench, output: Any) -> Iterator[Check]:
        return report_checks(output, self.truth(bench) if self.true_matches else None, _equal_names(bench, self.bots))


def start_league(
    bench: Bench, folder: Path, form: Form, anchors: Sequence[Bot], entries: Sequence[Bot], *words: object
) -> None:
    named = [word for bot in anchors for word in ("--anchor", bot)]
    arena(folder, "league", "init", "ladder", *form.words, *named, "--no-sandbox", *words)
    for bot in entries:
        arena(folder, "submit", bench.path(bot), "--league", "ladder", "--workers", 1)
