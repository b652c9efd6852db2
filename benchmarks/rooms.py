"""This benchmark measures how soon the web table acknowledges a move, with 100 rooms in play and with one."""

import asyncio
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import aiohttp
import psutil
from harness import ARENA
from tabulate import tabulate

SECONDS = 45
PERSON_SECONDS = 1.0
"""A simulated person pauses this long on average, which is quicker than people are."""
PONDERER = "import time\nfrom arena.sdk import serve\nserve(lambda ask: time.sleep(4) or ask.legal[0])\n"
PAUSE_SECONDS = 0.9
"""The table waits this long before a computer's move, or twice as long after cards were taken."""


async def person(session: aiohttp.ClientSession, number: int, acknowledged: list[float], waited: list[float]) -> None:
    """Play as a person in one room. Every tenth room's bot thinks for four seconds; waits there are not counted."""
    chance = random.Random(number)
    slow = number % 10 == 9
    await asyncio.sleep(chance.uniform(0, 3))
    game = {"game": "skopa", "option": 2} if number % 2 else {"game": "preferans", "option": 50}
    made = await (await session.post("/api/rooms", json=game | ({"bot": "ponderer"} if slow else {}))).json()
    async with session.ws_connect(f"/api/rooms/{made['room']}/socket") as socket:
        await socket.send_json({"type": "hello", "token": made["token"]})
        state = await socket.receive_json()
        while "ranks" not in state:
            turn = state["turn"]
            acts = bool(state["legal"] or state.get("ready") is False)
            if acts:
                await asyncio.sleep(chance.uniform(0, 2 * PERSON_SECONDS))
                move = {"move": chance.choice(state["legal"])["move"]} if state["legal"] else {}
                await socket.send_json({"type": "move" if move else "next", "turn": turn, **move})
            pauses = 0 if acts else 2 if state.get("last_move", {}).get("gathering") else 1
            sent = time.perf_counter() + pauses * PAUSE_SECONDS
            state = await socket.receive_json()
            if state["turn"] > turn and (acts or not slow):
                (acknowledged if acts else waited).append(1000 * (time.perf_counter() - sent))


async def measure(url: str, rooms: int, seconds: float) -> tuple[list[float], list[float]]:
    acknowledged: list[float] = []
    waited: list[float] = []
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as session:
        people = [asyncio.create_task(person(session, number, acknowledged, waited)) for number in range(rooms)]
        done, playing = await asyncio.wait(people, timeout=seconds)
        for task in playing:
            task.cancel()
        await asyncio.gather(*done)
    return acknowledged, waited


def main() -> None:
    rows = []
    for rooms in (1, 100):
        with tempfile.TemporaryDirectory() as name:
            Path(name, "ponderer.py").write_text(PONDERER)
            command = [*ARENA, "serve", "--port", "0", "--bot", "ponderer.py"]
            with subprocess.Popen(command, cwd=name, stdout=subprocess.PIPE, text=True) as server:
                assert server.stdout
                try:
                    acknowledged, waited = asyncio.run(measure(server.stdout.readline().split()[-1], rooms, SECONDS))
                    processes = len(psutil.Process(server.pid).children(recursive=True))
                finally:
                    server.terminate()
        percentiles = [statistics.quantiles(times, n=20, method="inclusive") for times in (acknowledged, waited)]
        rows.append([rooms, len(acknowledged), *(each[place] for each in percentiles for place in (9, 18)), processes])
    headers = ["Rooms", "Moves", "Acknowledged, median ms", "95%", "A computer's turn, median ms", "95%", "Processes"]
    print(tabulate(rows, headers, floatfmt=".1f"))


if __name__ == "__main__":
    main()
