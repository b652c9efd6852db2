"""People at the web table, as programs that speak to it over real sockets."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import aiohttp


class Seat:
    def __init__(self, socket):
        self.socket = socket
        self.seen = []
        self.state = None
        self.inbox = asyncio.Queue()
        self.reader = asyncio.create_task(self.read())

    async def read(self):
        """Keep reading as a browser does, since only that answers the server's heartbeat."""
        async for frame in self.socket:
            self.inbox.put_nowait(frame.json())

    async def until(self, condition):
        while True:
            message = await asyncio.wait_for(self.inbox.get(), 60)
            self.seen.append(message)
            if message["type"] == "state":
                self.state = message
            if condition(message):
                return message

    async def send(self, until, **message):
        await self.socket.send_json(message)
        return await self.until(lambda answer: answer["type"] == "state" and until(answer))

    async def refusal(self, **message):
        await self.socket.send_json(message)
        return (await self.until(lambda message: message["type"] == "refused"))["reason"]

    async def play_on(self, until=lambda state: "ranks" in state):
        answered = None
        while not until(state := self.state):
            step = state["turn"], state.get("deal"), state["rematches"]
            if step != answered and (state.get("legal") or "sheet" in state):
                answered = step
                move = {"move": state["legal"][-1]["move"]} if state["legal"] else {}
                await self.socket.send_json({"type": "move" if move else "next", "turn": state["turn"], **move})
            await self.until(lambda message: message["type"] == "state")


class Visitor:
    def __init__(self, url):
        self.session = aiohttp.ClientSession(url)

    async def post(self, path, status=200, headers=None, **body):
        async with self.session.post(path, json=body, headers=headers) as response:
            assert response.status == status, await response.text()
            return await response.json(content_type=None) if status != 403 else None

    async def sit(self, room, token, language="en", shared=None):
        seat = Seat(await self.session.ws_connect(f"/api/rooms/{room}/socket"))
        await seat.socket.send_json({"type": "hello", "token": token, "language": language})
        await seat.until(lambda message: True)
        return seat

    async def two_friends(self, game="skopa", option=2):
        made = await self.post("/api/rooms", game=game, option=option, name="Ana", friends=True)
        token = (await self.post(f"/api/rooms/{made['room']}/join", name="Bora"))["token"]
        return made["room"], made["token"], token

    async def sit_together(self, room, tokens, language="en"):
        """Seat people who fill a table, and wait for the match to start."""
        seats = [await self.sit(room, token, language) for token in tokens]
        for seat in seats:
            if not seat.state["started"]:
                await seat.until(lambda message: message.get("started"))
        return seats


def visit(url, scene):
    async def run():
        visitor = Visitor(url)
        async with visitor.session:
            return await asyncio.wait_for(scene(visitor), 90)

    with ThreadPoolExecutor(1) as thread:  # A browser's driver may have a loop running in this one.
        return thread.submit(asyncio.run, run()).result()
