"""The fixed order in which tables meet. Stored runs can be resumed only while it stays as it is."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from arena.tournament.schedule.seatings import Table

_MEETING_COST = 1 << 16  # One meeting of a pair outweighs any count of a bot's appearances.
_TAKEN_COST = 1 << 30


def table_cycle(bots: int, size: int, gauntlet: bool, blocks: int) -> list[Table]:
    """Return each table once, or only the first `blocks` tables. Block b is played by table b modulo their number.

    The next table is always the one whose pairs have met least, and then the one whose bots have played least.
    """
    tables = [table for table in combinations(range(bots), size) if not gauntlet or table[0] == 0]
    tables_of_group: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for number, table in enumerate(tables):
        for group in _groups(table):
            tables_of_group[group].append(number)
    places = {group: np.array(numbers) for group, numbers in tables_of_group.items()}
    costs = np.zeros(len(tables), dtype=np.int32)
    order = []
    for _ in range(min(blocks, len(tables))):
        number = int(costs.argmin())
        order.append(tables[number])
        costs[number] = _TAKEN_COST
        for group in _groups(tables[number]):
            costs[places[group]] += 1 if len(group) == 1 else _MEETING_COST
    return order


def paired_tables(bots: int) -> list[Table]:
    """Return a table of the first two bots with each of the others."""
    return [(0, 1, opponent) for opponent in range(2, bots)]


def unmet_pairs(bots: int, gauntlet: bool, tables: Sequence[Table]) -> list[tuple[int, int]]:
    """Return the pairs that the schedule is meant to bring together and does not."""
    met = {pair for table in tables for pair in combinations(table, 2)}
    return [pair for pair in combinations(range(bots), 2) if pair not in met and not (gauntlet and pair[0])]


def _groups(table: Table) -> list[tuple[int, ...]]:
    return [*combinations(table, 1), *combinations(table, 2)]
