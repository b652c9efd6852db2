import random
from collections import Counter
from itertools import combinations

import pytest

from arena.referee.setup import Bot
from arena.tournament.schedule.queue import BlockQueue
from arena.tournament.schedule.seatings import BlockShape, Rota
from arena.tournament.schedule.tables import table_cycle, unmet_pairs
from arena.tournament.settings import Settings


def settings(bots, players=2, **keys):
    entries = tuple(Bot(str(number), "run", "/", ("true",), ()) for number in range(bots))
    return Settings("test", "skopa", {"players": players}, entries, 1, **keys)


def queue_of(run, room, stored=()):
    return BlockQueue(run.shape, len(run.bots), run.blocks, False, room, stored)


def handed_out(plan, size):
    return [(table, block) for table, blocks, _ in iter(lambda: plan.take(lambda _: size), None) for block in blocks]


def test_two_bots_at_three_seats():
    matches = Rota(settings(2, 3).shape).seatings(1, (0, 1))
    assert [number for number, _ in matches] == list(range(6, 12))
    assert " ".join("".join("AB"[bot] for bot in bots) for _, bots in matches) == "AAB ABA BAA BBA BAB ABB"


def test_without_duplicate_the_seatings_take_turns():
    rota = Rota(settings(4, 3, duplicate=False).shape, 4)
    tables = table_cycle(4, 3, False, 24)
    assert len({tuple(rota.seatings(block, tables[block % 4])[0].bots) for block in range(24)}) == 24


@pytest.mark.parametrize(("bots", "size", "most"), [(20, 3, 75), (100, 3, 1900), (100, 2, 4950)])
def test_least_met_tables_come_first(bots, size, most):
    assert not unmet_pairs(bots, False, table_cycle(bots, size, False, most))


def test_a_short_schedule_spreads_over_the_bots():
    assert set(Counter(bot for table in table_cycle(10, 2, False, 5) for bot in table).values()) == {1}


def test_the_order_stays_as_stored_runs_need_it():
    assert (
        " ".join("".join(map(str, table)) for table in table_cycle(5, 3, False, 99))
        == "012 034 123 014 234 013 024 124 023 134"
    )


def test_a_gauntlet_always_seats_the_first_bot():
    assert sorted(table_cycle(5, 3, True, 99)) == [(0, *others) for others in combinations(range(1, 5), 2)]


@pytest.mark.parametrize("bots", [2, 5, 40])
def test_every_block_is_handed_out_once_to_the_same_table(bots):
    whole = handed_out(queue_of(settings(bots, 3, matches=2999), 48), 7)
    assert sorted(block for _, block in whole) == list(range(500))
    resumed = handed_out(queue_of(settings(bots, 3, matches=2999), 12, range(0, 500, 3)), 2)
    assert set(resumed) == {(table, block) for table, block in whole if block % 3}


def test_a_dropped_bot_gets_no_more_blocks():
    plan = queue_of(settings(3, matches=60), 48)
    assert plan.drop(1) == 20
    assert {table for table, _ in handed_out(plan, 4)} == {(0, 2)}


def test_in_a_crowd_each_worker_is_kept_on_the_bots_that_it_runs():
    queue = BlockQueue(BlockShape(3, 3, 3, True), 40, 300, False, 48)
    rng = random.Random(1)
    running = [[], []]
    last = [None, None]
    played = []
    starts = 0
    while queue.left:
        worker = rng.randrange(2)
        if last[worker]:
            queue.note_running_bots(running[worker])
        last[worker], blocks, _ = queue.take(lambda table: 1)
        starts += len(set(last[worker]) - set(running[worker]))
        running[worker] = [*(bot for bot in running[worker] if bot not in last[worker]), *last[worker]][-8:]
        played += blocks
    assert sorted(played) == list(range(300)) and starts < 1.25 * 300
