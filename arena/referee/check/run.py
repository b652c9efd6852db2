"""Check one bot in several forms. This kills stray child processes, so it must run in a worker."""

from collections.abc import Callable, Sequence

from arena.core.errors import ArenaError, BotError, Unavailable
from arena.referee.botlog import BotLog
from arena.referee.check.checklist import Checklist, Item
from arena.referee.check.checks import FormChecks
from arena.referee.check.tested_bot import TestedBot
from arena.referee.launch.prepare import prepare
from arena.referee.setup import Setup


def check(
    forms: Sequence[Setup], secrets: Sequence[str], log: BotLog, on_built: Callable[[], None], pause: Callable[[], None]
) -> Checklist:
    """Check a bot in these setups, which all hold that one bot. A confined bot may not see the `secrets`.

    `pause` is called before each request, and may make the check wait for its turn.
    """
    (bot,) = forms[0].bots
    items = list[Item]()
    try:
        launch = prepare(bot, forms[0], secrets)
    except Unavailable:
        raise
    except ArenaError as error:
        detail, output = (error.problem, error.output) if isinstance(error, BotError) else (str(error), "")
        items.append(Item("Build", "Builds", "failed", detail, stderr=output, cure="Fix the first error above."))
    else:
        on_built()
        for setup in forms:
            checks = FormChecks(setup, TestedBot(setup, launch, log, pause))
            items += checks.items()
            if checks.hangs_at_hello:
                break  # It would be the same long wait in every form.
    if all(item.result == "skipped" for item in items):
        items.append(Item("All forms", "Agrees to play at least one of the forms above", "failed"))
    return Checklist(bot=bot.name, passed=all(item.result != "failed" for item in items), items=items)
