"""Talks to a server, and keeps each step as `tests/integration/promises/samples.rs` replays it."""

import itertools
import json
from urllib.request import Request, urlopen

import msgpack
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

# These differ from one time to the next, or may from one release to the next.
UNSETTLED = {"root", "limits", "people", "proving", "summary", "states", "transitions"}
PATIENCE = 60
STREAMS = itertools.count()


def without(value, keys):
    if isinstance(value, dict):
        return {key: without(it, keys) for key, it in value.items() if key not in keys}
    return [without(it, keys) for it in value] if isinstance(value, list) else value


class Tape:
    def __init__(self, url, closing):
        self.url, self.closing, self.lines, self.sockets = url, closing, [], {}

    def ask(self, path, post=None, unsettled=()):
        body = post if isinstance(post, str) else json.dumps(post)
        headers = {"Content-Type": "application/json"}
        request = Request(self.url + path[1:], None if post is None else body.encode(), headers)
        with urlopen(request, timeout=PATIENCE) as reply:
            answer = json.load(reply)
        kept = without(answer, UNSETTLED | set(unsettled))
        self.lines.append({"path": path, "post": post, "status": reply.status, "answer": kept})
        return answer

    def send(self, socket, kind, **fields):
        if socket not in self.sockets:
            address = self.url.replace("http", "ws", 1) + "ws"
            opening = connect(address, max_size=None, max_queue=None)
            self.sockets[socket] = self.closing.enter_context(opening)
        self.lines.append({"socket": socket, "send": {"type": kind, **fields}})
        self.sockets[socket].send(msgpack.packb({"type": kind, **fields}))

    def hear(self, socket, kind, wanted=lambda _: True, unsettled=()):
        while True:
            heard = msgpack.unpackb(self.sockets[socket].recv(PATIENCE))
            if heard["type"] == kind and wanted(heard):
                kept = without(heard, UNSETTLED | set(unsettled))
                self.lines.append({"socket": socket, "hear": kept})
                return heard
            assert heard["type"] not in ("rejected", "refused"), heard

    def knock(self, socket, key, link, name="Ash"):
        link = {"room": link["room"], "token": link["token"]}
        self.send(socket, "hello", version=1, key=key, name=name, **link)

    def join(self, socket, key, link, name="Ash"):
        self.knock(socket, key, link, name)
        return self.hear(socket, "welcome"), self.hear(socket, "snapshot", unsettled=["verdict"])

    def closed(self, socket):
        try:
            while True:
                self.sockets[socket].recv(PATIENCE)
        except ConnectionClosed as close:
            self.lines.append({"socket": socket, "closed": close.rcvd.code})

    def edit(self, socket, level, design, ops):
        name = {"stream": f"s{next(STREAMS)}", "seq": 1}
        self.send(socket, "edit", id=name, level=level, design=design, ops=ops)
        self.hear(socket, "edits", lambda it: it["edits"][-1]["id"] == name, ["era"])
        return name

    def step_to(self, socket, step):
        self.send(socket, "step")
        self.hear(socket, "frame", lambda it: it["steps"][-1]["step"] == step)

    def walk(self, socket, seed, steps):
        self.send(socket, "restart", seed=seed)
        self.hear(socket, "run", lambda it: it["seed"] == seed)
        for step in range(1, steps + 1):
            self.step_to(socket, step)
