"""All the rooms of a server, kept in memory, and on disk so that they outlast a restart."""

import secrets
import time
from contextlib import suppress

from arena.apps.play import saved
from arena.apps.table.finished import Archive
from arena.apps.table.options import ServerOptions
from arena.apps.table.room import Room
from arena.apps.table.saved_room import SavedRoom
from arena.apps.table.workers import WorkerPool
from arena.apps.webserver.errors import RequestError
from arena.core.errors import ArenaError, InputError
from arena.core.files import make_private
from arena.core.text import quoted

OUT_OF_PLAY_SECONDS = 3600
"""The longest that a room may be idle if its match has not begun, is over, or is only for practice."""


class Rooms:
    def __init__(self, options: ServerOptions) -> None:
        self._options = options
        self.workers = WorkerPool(options)
        self.archive = Archive(options.data / "finished")
        self._folder = options.data / "rooms"
        self._folder.mkdir(mode=0o700, exist_ok=True)  # A room's file holds its seed, and so every hand.
        make_private(self._folder)
        self._rooms: dict[str, Room] = {}
        for path in sorted(self._folder.glob("*.json")):
            try:
                stored = saved.load(path, SavedRoom)
                people = [player.bot is None for player in stored.match.players]
                if people != [bool(token) for token in stored.tokens] or stored.host not in range(len(people)):
                    raise InputError(f"{path} is damaged: its seats and its players differ")
                if stored.match.game not in options.offers:
                    raise InputError(
                        f"{path} is a match of {quoted(stored.match.game)}, which this table does not offer"
                    )
                self._open(path.stem, stored)
            except ArenaError as error:
                options.tell(f"Warning: {error}. That room is left closed.")

    def find(self, key: str) -> Room:
        if key not in self._rooms:
            raise RequestError("no_room", status=404)
        return self._rooms[key]

    def get(self, key: str) -> Room | None:
        return self._rooms.get(key)

    def add(self, stored: SavedRoom) -> Room:
        if len(self._rooms) >= self._options.max_rooms:
            raise RequestError("too_many_rooms", status=503)
        return self._open(secrets.token_hex(16), stored)

    def expire(self) -> None:
        self.workers.stop_idle()
        for room in list(self._rooms.values()):
            in_play = room.stored.started and not room.match.state.over and not room.stored.practice
            max_idle_seconds = self._options.idle_s if in_play else min(self._options.idle_s, OUT_OF_PLAY_SECONDS)
            if time.time() - room.stored.touched > max_idle_seconds:
                self._rooms.pop(room.key).close()
                with suppress(OSError):
                    room.path.unlink()

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()
        self.workers.close()

    def _open(self, key: str, stored: SavedRoom) -> Room:
        self._rooms[key] = Room(key, stored, self._folder / f"{key}.json", self._options, self.workers, self.archive)
        return self._rooms[key]
