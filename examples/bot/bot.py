"""Makes a room on a Runeloom server, builds a design there, and plays it to a win."""

import argparse
import asyncio
import json
import secrets
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidMessage

Message = dict[str, Any]

LEVEL = "first-light"
DESIGN: list[Message] = [
    {"op": "add-rune", "id": "on", "rune": {"kind": "spark", "at": [0, 0]}},
    {"op": "add-rune", "id": "go", "rune": {"kind": "move", "at": [160, 0]}},
    {"op": "add-thread", "thread": {"from": "on", "output": "out", "to": "go", "input": "in"}},
]
RETRIED = {1001, 1011, 1012, 1013, 4029}
TRIES = 10
PATIENCE = 60


class Failure(Exception):
    """Trying again would end the same way."""


class Bot:
    def __init__(self, server: str, world: str) -> None:
        self.server = server.rstrip("/")
        self.key, self.stream = secrets.token_hex(16), secrets.token_hex(8)
        body = json.dumps({"world": world, "level": LEVEL, "key": self.key}).encode()
        request = Request(f"{self.server}/api/rooms", body, {"Content-Type": "application/json"})
        with urlopen(request, timeout=30) as answer:
            self.link: Message = json.load(answer)
        # The edits that no answer has settled, by `seq`. They outlive a connection.
        self.unsettled = dict(enumerate(([op] for op in DESIGN), start=1))

    async def run(self) -> None:
        for attempt in range(TRIES):
            try:
                address = self.server.replace("http", "ws", 1) + "/ws"
                async with connect(address, max_size=None) as socket:
                    await self.build(socket)
                    return await self.play(socket)
            except (ConnectionClosed, InvalidMessage, OSError) as error:
                close = error.rcvd if isinstance(error, ConnectionClosed) else None
                if close and close.code not in RETRIED:
                    raise Failure(close.reason) from error
                print(f"reconnecting: {error}", file=sys.stderr)
                await asyncio.sleep(min(0.1 * 2**attempt, 5))
        raise Failure("the server can't be reached")

    async def build(self, socket: ClientConnection) -> None:
        """Returns once the design is saved and has its verdict."""
        me = {"key": self.key, "name": "Bot", "resume": [self.stream]}
        await send(socket, type="hello", version=1, **me, **self.link)
        verdict = None
        while self.unsettled or not verdict:
            match message := await receive(socket):
                case {"type": "snapshot", "level": level, "design_id": design}:
                    self.settle(message["applied"].get(self.stream, 0))
                    verdict = None if message["proving"] else message["verdict"]
                    for seq, ops in self.unsettled.items():
                        id = {"stream": self.stream, "seq": seq}
                        await send(socket, type="edit", id=id, level=level, design=design, ops=ops)
                case {"type": "edits", "edits": edits}:
                    for edit in edits:
                        if edit["id"]["stream"] == self.stream:
                            self.settle(edit["id"]["seq"])
                    verdict = None
                case {"type": "duplicate", "id": {"seq": seq}}:
                    self.settle(seq)
                case {"type": "proving"}:
                    verdict = None
                case {"type": "verdict", "report": report}:
                    verdict = report
        print(f"verdict: {verdict['verdict']}")

    def settle(self, last: int) -> None:
        for seq in [seq for seq in self.unsettled if seq <= last]:
            del self.unsettled[seq]
            print(f"saved edit {seq}")

    async def play(self, socket: ClientConnection) -> None:
        await send(socket, type="speed", speed=20)
        await send(socket, type="restart")
        await send(socket, type="play")
        while True:
            message = await receive(socket)
            for step in message["steps"] if message["type"] == "frame" else []:
                match step.get("ending"):
                    case {"outcome": "won"}:
                        return print(f"won in {step['step']} steps")
                    case {"outcome": outcome}:
                        raise Failure(f"the run ended {outcome}")


async def send(socket: ClientConnection, **message: object) -> None:
    await socket.send(msgpack.packb(message))


async def receive(socket: ClientConnection) -> Message:
    message: Message = msgpack.unpackb(await socket.recv(decode=False))
    if message["type"] in ("rejected", "refused"):
        raise Failure(message["reason"])
    return message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="the link that `runeloom serve` prints")
    parser.add_argument("--world", default="base")
    args = parser.parse_args()
    try:
        bot = Bot(args.server, args.world)
        print(f"{bot.server}/play#{bot.link['room']}.{bot.link['token']}", flush=True)
        asyncio.run(asyncio.wait_for(bot.run(), PATIENCE))
    except asyncio.TimeoutError:
        sys.exit(f"error: no win in {PATIENCE} seconds")
    except HTTPError as error:
        sys.exit(f"error: {error.read().decode().strip()}")
    except (Failure, OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
