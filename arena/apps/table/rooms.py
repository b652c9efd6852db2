"""All the rooms are kept in memory, and on disk so that they outlast a restart."""

import secrets
import time
from contextlib import suppress

from arena.apps.play import saved
from arena.apps.table.advice import Reviewer
from arena.apps.table.guards import Refused
from arena.apps.table.options import ServerOptions
from arena.apps.table.room import Room
from arena.apps.table.saved_room import SavedRoom
from arena.apps.table.workers import WorkerPool
from arena.core.errors import ArenaError, InputError
from arena.core.files import make_private
from arena.core.text import quoted

OUT_OF_PLAY_SECONDS = 3600
"""A room that never began, or whose match is over, expires after at most this many idle seconds."""


class Rooms:
    def __init__(self, options: ServerOptions) -> None:
        self._options = options
        self._workers = WorkerPool(options)
        self._reviewer = Reviewer(options.tell)
        self._folder = options.data / "rooms"
        self._folder.mkdir(mode=0o700, exist_ok=True)  # A room's file holds its seed, and so every hand.
        make_private(self._folder)
        self._rooms: dict[str, Room] = {}
        for path in sorted(self._folder.glob("*.json")):
            try:
                kept = saved.load(path, SavedRoom)
                people = [player.bot is None for player in kept.match.players]
                if people != [bool(token) for token in kept.tokens] or kept.host not in range(len(people)):
                    raise InputError(f"{path} is damaged: its seats and its players differ")
                if kept.match.game not in options.offers:
                    raise InputError(f"{path} is a match of {quoted(kept.match.game)}, which this table does not offer")
                self._open(path.stem, kept)
            except ArenaError as error:
                options.tell(f"Warning: {error}. That room is left closed.")

    def find(self, key: str) -> Room:
        if key not in self._rooms:
            raise Refused("no_room")
        return self._rooms[key]

    def add(self, kept: SavedRoom) -> Room:
        if len(self._rooms) >= self._options.max_rooms:
            raise Refused("too_many_rooms")
        return self._open(secrets.token_hex(16), kept)

    def expire(self) -> None:
        self._workers.stop_idle()
        for room in list(self._rooms.values()):
            in_play = room.kept.started and not room.kept.record
            if time.time() - room.kept.touched > min(
                self._options.idle_s, self._options.idle_s if in_play else OUT_OF_PLAY_SECONDS
            ):
                self._rooms.pop(room.key).close()
                with suppress(OSError):
                    room.path.unlink()

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()
        self._workers.close()
        self._reviewer.close()

    def _open(self, key: str, kept: SavedRoom) -> Room:
        self._rooms[key] = Room(key, kept, self._folder / f"{key}.json", self._options, self._workers, self._reviewer)
        return self._rooms[key]
