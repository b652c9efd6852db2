"""A pool's processes are bounded in number, by the memory that they hold."""

from contextlib import closing

import pytest

from arena.referee import pool
from arena.referee.launch.command import Launch
from arena.referee.pool import BotPool, Slot
from arena.referee.setup import Bot, Limits, Setup

GREETER = ["sh", "-c", """read hello; echo '{"id": 0}'; read more"""]


@pytest.mark.parametrize(("small_kb", "kept"), [(1 << 20, 6), (1, 3)])
def test_more_processes_are_kept_only_while_they_are_small(monkeypatch, small_kb, kept):
    for name, value in {"MAX_PROCESSES": 3, "MAX_SMALL_PROCESSES": 6, "SMALL_KB": small_kb}.items():
        monkeypatch.setattr(pool, name, value)
    monkeypatch.setattr(pool.orphans, "kill_children", lambda spare: None)  # The test's process is no worker.
    setup = Setup("skopa", {}, (Bot("bot", "run", "/", (), ()),) * 9, Limits())
    with closing(BotPool(setup, lambda bot: Launch(GREETER, "/", 100))) as bots:
        for bot in range(9):
            assert bots.start([Slot(0), Slot(bot, 1)]) == {}
        assert sorted(bots.running()) == [0, *range(10 - kept, 9)]
        assert len(bots.pids()) == kept
