"""Test a bot on pinned positions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.analysis.pins.file import Pin, read_pins
from arena.core import protocol
from arena.core.errors import BotError, InputError
from arena.core.text import listed
from arena.games.dealer import match_key
from arena.games.registry import find_game
from arena.games.rules import Game
from arena.referee.check.checklist import Checklist, Item
from arena.referee.failures import Failure
from arena.referee.replies import Answers, read_last_move
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.executors.start import local_workers, outcomes_of
from arena.tournament.executors.tasks import Query, QueryResult
from arena.tournament.watcher import Watcher


def check_file(
    bot: Bot, path: Path, only_game: Game | None, limits: Limits, time_ms: int | None, watcher: Watcher
) -> Checklist:
    """Ask the bot for each position, under the clock that it was pinned with unless `time_ms` is given."""
    pins = [pin for pin in read_pins(path) if only_game is None or pin.game == only_game.name]
    if not pins:
        raise InputError(f"{path} has no positions" + (f" of {only_game.name}" if only_game else ""))
    groups = defaultdict[tuple[str, bytes, int], list[Pin]](list)
    for pin in pins:
        groups[pin.game, protocol.encode(pin.rules), time_ms or pin.request.time_ms].append(pin)
    items = list[Item]()
    for (game, _, clock), group in groups.items():
        setup = Setup(game, group[0].rules, (bot,), replace(limits, time_ms=clock))
        try:
            items.extend(_check_group(setup, group, path, watcher))
        except BotError as error:
            form = find_game(game).title(setup.rules)
            cure = "Run `arena check` without --positions. If it does not play this game, choose another with --game."
            items.append(Item(form, "Starts", "failed", error.problem, stderr=error.output, cure=cure))
    return Checklist(bot=bot.name, passed=all(item.result == "passed" for item in items), items=items)


def _check_group(setup: Setup, pins: Sequence[Pin], path: Path, watcher: Watcher) -> Iterator[Item]:
    """Check positions that share their rules and their clock, and so can share a process."""
    keys = set[int]()
    queries = []
    for ticket, pin in enumerate(pins):
        # A bot may keep memory by match, and must not take one position for the sequel of another.
        key = match_key(pin.request.match, ticket) if pin.request.match in keys else pin.request.match
        keys.add(key)
        request = replace(pin.request, id=pin.request.id + ticket, match=key, time_ms=setup.limits.time_ms)
        queries.append(Query(0, [protocol.encode(request).decode()], ticket))
    with local_workers(setup, 1, None, watcher) as executor:
        for outcome in outcomes_of(executor, queries, watcher):
            assert isinstance(outcome.result, QueryResult)
            ticket, answers = outcome.result
            yield _item(pins[ticket], queries[ticket].requests[0], answers, path)
    if watcher.interrupted:
        raise KeyboardInterrupt


def _item(pin: Pin, request: str, answers: Answers, path: Path) -> Item:
    game = find_game(pin.game)
    form = game.title(pin.rules)
    title = f"{pin.name} ({pin.comment})" if pin.comment else pin.name
    place = f"{path}, line {pin.line}"
    answer = read_last_move(game, pin.request.legal, answers)
    if isinstance(answer, Failure):
        cure = f"In a match this would be a forfeit. The position is at {place}."
        return Item(
            form, title, "failed", f"{answer.kind}: {answer.detail}", request, answer.reply, answer.stderr, cure
        )
    move = pin.request.legal[answer.choice]
    detail = f"plays {move} “{answer.note}”" if answer.note else f"plays {move}"
    if pin.accepts(move):
        return Item(form, title, "passed", detail)
    wanted = f"one of {listed(pin.want)}" if len(pin.want) > 1 else "".join(pin.want)
    problem = f"but should play {wanted}" if wanted else "which it should avoid"
    reply = answers.lines[-1].decode(errors="replace").strip()
    return Item(form, title, "failed", f"{detail}, {problem} ({place})", request, reply)
