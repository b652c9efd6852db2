"""Stores are written, and damaged, without starting any bot."""

import sqlite3
import zlib
from contextlib import closing

from arena.games.dealer import Dealer
from arena.referee.conduct import FaultCount, FaultLedger
from arena.referee.failures import Cause, Failure
from arena.referee.live_match import LiveMatch, Seat
from arena.referee.setup import Bot
from arena.tournament.settings import Entry, League, Settings
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import pack_block
from arena.tournament.store.writer import RunWriter

BOTS = tuple(Bot(f"bot{number}", "file", "/", ("bot",), ()) for number in range(3))
RULES = {"players": 2, "max_deals": 1}


def change(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def lose_block(path, block):
    change(path, *(f"DELETE FROM {table} WHERE block = {block}" for table in ("blocks", "plays")))


def flip(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def records(path):
    with RunReader(path.parent) as run:
        return list(run.records())


def played_block(run, block, table=(0, 1), faults=(None, None)):
    """Play a block's matches by their last legal moves. `faults` gives the bot that fails in each."""
    dealer, matches = Dealer(run.game.pack, run.settings.seed, block), []
    for number, bots in enumerate([table, table[::-1]][: len(faults)], 2 * block):
        match, queue = LiveMatch(run.game, run.settings.setup, dealer, run.settings.seed, number), []
        match.seats = [Seat(seat, bot, queue, 1000) for seat, bot in enumerate(bots)]
        match.queue_next_request()
        while queue:
            waiting = queue.pop()
            if waiting.seat.bot == faults[number % 2] and waiting.move > 3:
                cause = Cause.DIED if block % 2 else Cause.NO_REPLY
                match.charge_request(waiting, Failure(cause, "failed", "a reply", 3, "last words"))
            else:
                match.play(len(match.state.legal) - 1)
                match.queue_next_request()
        matches.append(match)
    return pack_block(matches, False, run.settings.worst_deals)


def write_run(folder, blocks=60, eventful=True):
    """Write a finished run whose plays take several pages.

    In an eventful one, bot 1 has a few faults. Bot 2 is disqualified, which cuts a block short and leaves gaps.
    """
    discipline = FaultLedger({})
    with RunWriter.create(folder, Settings("stored", "skopa", RULES, BOTS, seed=7, matches=2 * blocks)) as run:
        stored = []
        for block in range(blocks):
            table, faults = [(0, 1), (0, 2), (1, 2)][block % 3], [None, None]
            if eventful and 2 in table and block > 30:
                faults = [2] if block == 31 else [2, 2]
            elif eventful and block in (0, 3, 9, 12, 21):
                faults = [None, 1]
            if not discipline.disqualified.intersection(table):
                stored.append(played_block(run, block, table, faults))
                discipline = discipline.after({bot: FaultCount(faults.count(bot), len(faults)) for bot in table})
        run.add(stored, discipline)
        run.finish()
    return folder / "run.db"


def write_league(folder, blocks):
    """Write a league that holds the blocks of these numbers."""
    league = League(tuple(Entry(bot.name, 1) for bot in BOTS), 40, 100)
    with RunWriter.create(folder, Settings("ladder", "skopa", RULES, BOTS, seed=7, league=league)) as run:
        run.add([played_block(run, block) for block in blocks])
    return folder / "run.db"


def to_format_1(path):
    """Take out of a store all that format 2 has added."""
    with closing(sqlite3.connect(path)) as connection:
        ((settings,),) = connection.execute("SELECT settings FROM run")
    change(
        path,
        *(f"DROP TABLE {table}" for table in ("contents", "totals", "spare_run")),
        *(f"ALTER TABLE {table} DROP COLUMN checksum" for table in ("bots", "faults")),
        f"UPDATE run SET checksum = {zlib.crc32(settings.encode())}",
        "PRAGMA user_version = 1",
    )
    change(path, "VACUUM")
    return path
