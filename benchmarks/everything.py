"""This benchmark times every command, library function and page, on one input and on another ten times as large.

Each cost is also given as a share of the CPU time that playing the input's matches took. A job is marked with ! if it
grows faster than its input, or if it only reads matches and costs more than playing them. Give WORDS to time only the
jobs that have one of them, besides those that the others need.
"""

import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
from crawling import page_times
from harness import ARENA, Timed, timed, timed_program, write_config
from lockstep import PLAIN_BOT
from tabulate import tabulate

import arena
from arena.apps.cli.commands import cli
from arena.games.preferans.rules.cards import PACK

GROWTH = 10
NOISE = 1.3
"""A job counts as growing too fast beyond GROWTH times this."""
GAMES = {"skopa": ("greedy", "risk=0:2", 1800), "preferans": ("mika", "bid=5.0:7.0", 420)}
"""For each game: a quick bot, an option of it to tune, and the matches of the small input."""

# In these lines `matches` is the size of the input, and `few` and `tiny` are a tenth and a hundredth of that.
PLAYING = {
    "run": "run benchmark.yaml --matches {matches} --out results/run",
    "league": "league init ladder --game {game} --anchor {bot} --anchor random --placement {few} --precision 1",
    "one": "submit one.py --league ladder",
    "two": "submit two.py --league ladder",
    "ladder": "league run ladder --matches {matches}",
}
"""The commands that make what the others read. Playing the `run` or the `ladder` is what those are compared with."""
READING_RUN = [
    "report results/run",
    *(f"report results/run --format {form}" for form in ("json", "html")),
    "report results/run ladder",
    "runs",
    *(f"export results/run --level {level}" for level in ("match", "deal", "decision")),
    *(f"export results/run --level {level} --format csv" for level in ("match", "deal", "decision")),
    "verify results/run",
    "verify matches.jsonl",
    *(f"replay {source} --match {{last}}" for source in ("results/run", "matches.jsonl")),
    "retry results/run --match {last} --deal 0 --move 0",
    "pin results/run --match {last} --deal 0 --move 0 --want {first_move} --to pins.yaml",
    "repair results/run",
    "arena.open_run('results/run').report()",
    "arena.open_run('results/run').render('html')",
    "sum(1 for _ in arena.open_run('results/run').records())",
    *(f"arena.open_run('results/run').frame('{level}')" for level in ("matches", "deals", "decisions")),
    "arena.runs()",
    "arena.retry('results/run', match={last}, deal=0, move=0)",
    "arena.pin('results/run', match={last}, deal=0, move=0, want='{first_move}', to='more_pins.yaml')",
]
READING_LADDER = [
    "league show ladder",
    "league show ladder --format html",
    "league backup ladder backup",
    "league handout ladder --out handouts",
]
OTHERS = [
    *(f"review {source} --bot {{bot}}" for source in ("results/run", "matches.jsonl")),
    "run benchmark.yaml --matches {tiny} --out results/short",
    "resume results/short --matches {few}",
    "compare {bot} random --game {game} --bounds 0 0.001 --matches {few}",
    "diff {bot} random --game {game} --matches {tiny}",
    "tune {bot} --game {game} --param {parameter} --matches {few}",
    "history versioned/bot.py --game {game} --against {bot} --matches {tiny} --out results/history",
    "export --vectors --game {game} --deals {tiny}",
    "solve positions.jsonl",
    "league invite ladder --list class.csv",
    "league revoke ladder Student-1",
    "league set ladder --per-day 5",
    "league choose ladder one@1",
    "league final ladder --matches {few}",
    "league retire ladder two",
    "new starter",
    "check starter --game {game}",
    "init starter.yaml --game {game}",
    "schema config",
    "completion bash",
    "play {game} --against {bot}",
    "train learner --game {game} --minutes 0.05",
    "arena.run('benchmark.yaml', matches={tiny}, out='results/called')",
    "arena.resume('results/called', matches={few})",
    "arena.compare('{bot}', 'random', game='{game}', bounds=(0, 0.001), matches={few})",
    "arena.diff('{bot}', 'random', game='{game}', matches={tiny})",
    "arena.tune('{bot}', game='{game}', params=dict(['{parameter}'.split('=')]), matches={few})",
    "arena.history('versioned/bot.py', game='{game}', against='{bot}', matches={tiny})",
    "arena.check('starter', game='{game}')",
    "list(arena.rule_vectors('{game}', deals={tiny}))",
]
SERVERS = {"view results/run": "run", "league serve ladder --per-hour 0": "ladder", "serve": ""}
"""The servers whose pages are timed, each with the play that it is compared with."""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    reads: str = ""
    """The job that played the matches that this one only reads."""


def untimed() -> list[str]:
    """Return the commands and functions that no job uses."""
    jobs = [*PLAYING.values(), *READING_RUN, *READING_LADDER, *OTHERS, *SERVERS]
    context = click.Context(cli)
    league = cli.get_command(context, "league")
    assert isinstance(league, click.Group)
    commands = [*cli.list_commands(context), *(f"league {name}" for name in league.list_commands(context))]
    calls = [f"arena.{name}(" for name in arena.__all__ if name.islower()]
    return [
        *(name for name in commands if not any(f"{job} ".startswith(f"{name} ") for job in jobs)),
        *(call for call in calls if not any(call in job for job in jobs)),
    ]


def write_inputs(folder: Path, game: str, size: int) -> None:
    write_config(folder, game=game, bots=[GAMES[game][0], "random"], seed=random.getrandbits(32))
    for name in ("one", "two"):
        (folder / f"{name}.py").write_text(f"{PLAIN_BOT.read_text()}# {name}\n")
    (folder / "class.csv").write_text("".join(["Name\n", *(f"Student-{number}\n" for number in range(size))]))
    with (folder / "positions.jsonl").open("w") as positions:
        for _ in range(size):
            cards = random.sample(PACK.names, 30)
            position = {"hands": [cards[:10], cards[10:20], cards[20:]], "declarer": 0, "leader": 0, "trump": "H"}
            print(json.dumps(position), file=positions)
    (repository := folder / "versioned").mkdir()
    git = "git", "-C", repository, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"
    subprocess.run([*git, "init", "-q"], check=True)
    for version in range(3):
        (repository / "bot.py").write_text(f"{PLAIN_BOT.read_text()}# {version}\n")
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", str(version)], check=True)


def time_job(folder: Path, job: str) -> Timed:
    words = [sys.executable, "-c", f"import arena; {job}"] if "arena." in job else [*ARENA, *shlex.split(job)]
    return timed_program(folder, words, keep_output=False, typed="quit\n" * job.startswith("play"))


def costs(game: str, scale: int, wanted: tuple[str, ...]) -> Iterator[tuple[str, Cost]]:
    bot, parameter, matches = GAMES[game]
    matches *= scale
    values = {"game": game, "bot": bot, "parameter": parameter, "matches": matches, "last": matches - 1}
    values |= {"few": matches // 10, "tiny": max(matches // 100, 6 * scale)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, game, 30 * scale)
        for job in PLAYING.values():
            spent = time_job(folder, job.format_map(values))
            yield job, Cost(spent.seconds, spent.cpu_seconds)
        records = timed(folder, "export", "results/run").output
        (folder / "matches.jsonl").write_text(records)
        _, values["first_move"] = json.loads(records.splitlines()[-1])["deals"][0]["moves"][0]
        for jobs, reads in ((READING_RUN, "run"), (READING_LADDER, "ladder"), (OTHERS, "")):
            for job in jobs:
                if any(word in job for word in wanted):
                    spent = time_job(folder, job.format_map(values))
                    yield job, Cost(spent.seconds, spent.cpu_seconds, reads)
        for server, reads in SERVERS.items():
            if any(word in server for word in wanted):
                for page, seconds in page_times(folder, server).items():
                    yield f"{server}: {page}", Cost(seconds, seconds, reads)


def rows_of(small: dict[str, Cost], large: dict[str, Cost]) -> Iterator[list[object]]:
    for job in filter(small.__contains__, large):
        cost = large[job]
        growth = cost.cpu_seconds / small[job].cpu_seconds
        share = cost.cpu_seconds / large[PLAYING[cost.reads or "run"]].cpu_seconds
        is_costly = growth > GROWTH * NOISE or (cost.reads and share > 1)
        yield [job[:80], small[job].seconds, cost.seconds, growth, share, "!" * bool(is_costly)]


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
@click.option("--game", "games", multiple=True, type=click.Choice(list(GAMES)), default=list(GAMES))
def main(words: tuple[str, ...], games: tuple[str, ...]) -> None:
    if missing := untimed():
        sys.exit(f"No job times {', '.join(missing)}")
    for game in games:
        small, large = (dict(costs(game, scale, words or ("",))) for scale in (1, GROWTH))
        headers = [game, "Small, s", "Large, s", "Growth of CPU", "÷ playing", ""]
        print(tabulate(rows_of(small, large), headers, floatfmt=".2f"), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
