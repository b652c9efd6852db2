"""`retry` and `pin`, which take one decision out of a stored match."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from arena.analysis import retry as retrying
from arena.analysis.decisions import SEED_UNKNOWN, Decision
from arena.analysis.pins.file import add_pins, pin_of
from arena.analysis.sources import MatchSource, RunSource, open_matches
from arena.apps.library.progress import Progress, watcher_for
from arena.apps.library.stored import PathLike, Run, as_path
from arena.core import protocol
from arena.core.errors import InputError
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python, named_bot
from arena.tournament.config.bots import BotReader
from arena.tournament.config.document import Node
from arena.tournament.config.identity import present_fingerprint
from arena.tournament.labels import run_labels
from arena.tournament.settings import Settings
from arena.tournament.watcher import Watcher

INDICES = range(1 << 62)


def retry(
    run: Run | PathLike | None = None,
    *,
    match: int,
    deal: int | None = None,
    move: int | None = None,
    seat: int | None = None,
    bot: PathLike | None = None,
    options: Mapping[str, object] | None = None,
    sandbox: bool | None = None,
    send: bool = True,
    progress: Progress = False,
) -> dict[str, Any]:
    """Put a stored decision to a bot again, as [`arena retry`](docs/commands.md#arena-retry) does.

    Without `deal` and `move`, it is the request on which a bot faulted in that match. The result has these keys:

    - `hello` and `request` are the lines that the bot is sent.
    - `before` is what happened in the match, and `now` is the new answer. Each has `bot`, `move`, `note` and `fault`.
      `move` is None after a fault, and `fault` is None otherwise.
    - `replies` has the lines of the bot's reply, and `log` whatever else it printed.

    With `send=False` no bot is started, and `now` is None.
    """
    if (deal is None) != (move is None):
        raise InputError("a decision needs both its deal and its move. For the request of a fault, give neither")
    with closing(watcher_for(progress)) as watcher:
        with open_matches(_source(run)) as matches:
            settings = matches.run.settings if isinstance(matches, RunSource) else None
            seat = None if seat is None else _index("seat", seat)
            if deal is None or move is None:
                asked = retrying.at_fault(matches, _index("match", match), seat)
            else:
                asked = retrying.at_decision(_decision(matches, match, deal, move, watcher), seat)
        chosen = _chosen_bot(settings, asked, bot, from_python("options", options), sandbox, watcher)
        if chosen is None and send:
            raise InputError(f"{matches.path} is a file of records, which holds no bots. Name one with --bot")
        own_options = chosen.options if chosen else asked.options | (values.free(from_python("options", options)) or {})
        hello = protocol.Hello(protocol.HELLO_ID, protocol.VERSION, asked.game, asked.rules, own_options)
        retried = retrying.Retried(protocol.encode(hello).decode(), asked.request, asked.answer)
        if chosen and send:
            limits = settings.limits if settings else Limits()
            limits = limits if sandbox is None else replace(limits, sandbox=sandbox)
            setup = Setup(asked.game, asked.rules, (chosen,), limits)
            retried = retrying.send(retried, setup, matches.path if settings else None, watcher)
    result: dict[str, Any] = msgspec.to_builtins(retried)
    return result


def pin(
    run: Run | PathLike | None = None,
    *,
    match: int,
    deal: int,
    move: int,
    to: PathLike,
    want: str | Sequence[str] = (),
    avoid: str | Sequence[str] = (),
    comment: str = "",
    progress: Progress = False,
) -> bool:
    """Add a stored decision to a file of positions, as [`arena pin`](docs/commands.md#arena-pin) does.

    `want` and `avoid` are each a move or a list of moves. Return False if the file already has this position with the
    same moves. To test a bot on the file, use `check` with `positions`.
    """
    path = as_path("to", "" if to is None else to)
    assert path
    with closing(watcher_for(progress)) as watcher, open_matches(_source(run)) as matches:
        decision = _decision(matches, match, deal, move, watcher)
    new = pin_of(decision, matches.path, from_python("want", want), from_python("avoid", avoid), str(comment or ""))
    (old,) = add_pins(path, [new])
    if old and (set(old.want), set(old.avoid)) != (set(new.want), set(new.avoid)):
        raise InputError(f"{path}, line {old.line}: this position is already pinned with other moves. Edit it there")
    return old is None


def _source(run: Run | PathLike | None) -> Path | None:
    return run.folder if isinstance(run, Run) else as_path("run", run)


def _index(name: str, value: int) -> int:
    return values.whole(from_python("", value), name, INDICES)


def _decision(matches: MatchSource, match: int, deal: int, move: int, watcher: Watcher) -> Decision:
    decision = matches.decision(_index("match", match), _index("deal", deal), _index("move", move))
    if not decision.has_true_seed:
        watcher.warn(SEED_UNKNOWN)
    return decision


def _chosen_bot(
    settings: Settings | None,
    asked: retrying.Asked,
    use: PathLike | None,
    options: Node,
    sandbox: bool | None,
    watcher: Watcher,
) -> Bot | None:
    """Return the bot to ask, as its files are now. A name in the run comes first, since it brings its options."""
    name = asked.answer.bot if use is None else str(use)
    known = dict(zip([*run_labels(settings), *settings.names], settings.bots * 2, strict=True)) if settings else {}
    if name not in known:
        return None if use is None else named_bot("--bot", name, asked.game, watcher.warn, options, sandbox)
    bot = known[name]
    if not options.empty:
        bot = BotReader(Path.cwd(), "", asked.game, sandbox, watcher.warn).with_options(bot, options)
    return replace(bot, fingerprint=present_fingerprint(bot), untrusted=bot.untrusted and sandbox is not False)
