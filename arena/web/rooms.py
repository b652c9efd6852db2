"""All the rooms, in memory and on disk."""

import secrets
import time
from contextlib import suppress

from arena.errors import ArenaError, InputError
from arena.people import saved
from arena.web.house import House
from arena.web.room import Refused, Room, SavedRoom
from arena.web.staff import Staff

UNSTARTED_SECONDS = 3600
"""A room that never began, or whose match is over, expires at least this soon."""


class Rooms:
    def __init__(self, house: House) -> None:
        self._house, self._staff = house, Staff(house)
        self._folder = house.data / "rooms"
        self._folder.mkdir(mode=0o700, exist_ok=True)  # A room's file holds its seed, and so every hand.
        self._rooms: dict[str, Room] = {}
        for path in sorted(self._folder.glob("*.json")):
            try:
                kept = saved.load(path, SavedRoom)
                if len(kept.tokens) != len(kept.match.players):
                    raise InputError(f"{path} is damaged: its seats and its players differ")
                self._rooms[path.stem] = Room(path.stem, kept, path, house, self._staff)
            except ArenaError as error:
                house.tell(f"Warning: {error}. That room is left closed.")

    def find(self, key: str) -> Room:
        if key not in self._rooms:
            raise Refused("no_room")
        return self._rooms[key]

    def add(self, kept: SavedRoom) -> Room:
        if len(self._rooms) >= self._house.max_rooms:
            raise Refused("too_many_rooms")
        key = secrets.token_hex(16)
        self._rooms[key] = Room(key, kept, self._folder / f"{key}.json", self._house, self._staff)
        return self._rooms[key]

    def expire(self) -> None:
        self._staff.dismiss_idle()
        for room in list(self._rooms.values()):
            in_play = room.kept.started and not room.kept.record
            if time.time() - room.kept.touched > min(
                self._house.idle_s, self._house.idle_s if in_play else UNSTARTED_SECONDS
            ):
                self._rooms.pop(room.key).close()
                with suppress(OSError):
                    room.path.unlink()

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()
        self._staff.close()
