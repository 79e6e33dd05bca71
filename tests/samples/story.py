"""What the players in the samples do: fill a data folder, read it back, and talk on the socket."""

import functools
import time

ASH, PHONE, BRYN, PEST, EYE = (digit * 32 for digit in "abcde")
LEVELS = {
    "doomed": "map = '@ . . X'\n",
    "yard": "sandbox = true\nmap = '''\n@ . . . .\n. . . . .\n'''\n"
    "place = [{ kind = 'shade', at = [4, 0] }, { kind = 'shade', at = [4, 1] }]\n",
}
# A level that is visited anew has a fresh seed.
FRESH = ["verdict", "era", "seed"]


def rune(name, kind, x=0):
    return {"op": "add-rune", "id": name, "rune": {"kind": kind, "at": [x, 0]}}


def thread(source, target):
    return {"from": source, "output": "out", "to": target, "input": "in"}


def chain(*kinds):
    runes = {kind: {"kind": kind, "at": [160 * at, 0]} for at, kind in enumerate(kinds)}
    return {"runes": runes, "threads": list(map(thread, kinds, kinds[1:]))}


def publication(key, name, length):
    plan = {"name": f"Hall of {length}", "goal": "Get home.", "size": [length + 1, 1], "limit": 99}
    wisp = {
        "kind": "wisp",
        "at": [[0, 0]],
        "facing": ["east"],
        "settings": {},
        "rank": 0,
        "variant": None,
    }
    overlay = {
        "tiles": [[[length, 0], {"kind": "exit"}]],
        "actors": {},
        "plan": plan,
        "pieces": {"a": wisp},
    }
    return {
        "key": key,
        "name": name,
        "world": "sample",
        "overlay": overlay,
        "design": chain("spark", "move"),
    }


WALK = [rune("on", "spark"), rune("go", "move", 160)]
WALK.append({"op": "add-thread", "thread": thread("on", "go")})


def fill_puzzle(tape, link, design):
    tape.join("ash", ASH, link)
    tape.edit("ash", "first-light", "main", WALK)
    tape.hear("ash", "feat", lambda it: it["standing"]["gold"])
    tape.send("ash", "checkpoint", name="The first win ✨")
    tape.send("ash", "visit", level="crossing")
    tape.hear("ash", "snapshot")
    tab = {"level": "crossing", "design": "careful"}
    tape.send("ash", "new-design", name="Careful", content=design, **tab)
    tape.hear("ash", "feat", lambda it: it["level"] == "crossing")
    tape.send("ash", "rename-design", name="Prudent ✦", **tab)
    tape.send("ash", "checkpoint", name="Before the spare")
    tape.edit("ash", "crossing", "careful", [rune("spare", "spark", -300)])
    tape.send("ash", "breakpoints", runes=["spare"], on=True)
    tape.send("ash", "rename-room", name="Ash & friends")
    tape.send("ash", "list-room", listed=True)
    pest, _ = tape.join("pest", PEST, link, "Pest")
    tape.send("ash", "remove-person", person=pest["you"])
    tape.closed("pest")
    tape.walk("ash", 7, 2)


def fill_sandbox(tape, link):
    _, snapshot = tape.join("painter", BRYN, link, "Bryn")
    tape.send("painter", "pause")
    edit = functools.partial(tape.edit, "painter", "yard", "main")
    edit([{"op": "add-note", "id": "note", "note": {"at": [0, 90], "text": ""}}])
    # Enough that the room is written whole again, so that its log has two generations.
    for turn in range(8):
        edit([{"op": "write-note", "id": "note", "text": str(turn) * 1000}] * 12)
    edit([{"op": "write-note", "id": "note", "text": "Two\nlines"}, *WALK])
    edit([{"op": "paint", "at": [1, 1], "tile": {"kind": "wall"}}])
    toad = {"kind": "toad", "at": [2, 1], "facing": "west"}
    edit([{"op": "drop-actor", "id": "dropped", "actor": toad}])
    shade = next(actor for actor in snapshot["view"]["actors"] if actor["kind"] == "shade")
    edit([{"op": "remove-actor", "id": shade["placement"]}])
    tape.walk("painter", 3, 2)


def fill(tape, work):
    def room(key, level):
        return tape.ask("/api/rooms", {"world": "sample", "level": level, "key": key})

    links = {"puzzle": room(ASH, "first-light"), "yard": room(BRYN, "yard")}
    imported = tape.ask("/api/designs/import/sample", (work / "design.toml").read_text())
    fill_puzzle(tape, links["puzzle"], imported["design"])
    fill_sandbox(tape, links["yard"])
    tape.ask("/api/gallery/levels", publication(ASH, "Ash", 4))
    tape.ask("/api/gallery/levels", publication(BRYN, "Bryn", 6) | {"remix_of": 1})
    slow = {"key": BRYN, "name": "Bryn", "design": chain("spark", "toggle", "move")}
    tape.ask("/api/gallery/levels/1/scores", slow)
    links["gallery"] = tape.ask("/api/gallery/levels/1/rooms", {"key": BRYN})
    links["remix"] = tape.ask("/api/gallery/levels/2/rooms", {"key": BRYN, "remix": True})
    links["deleted"] = room(BRYN, "doomed")
    for name in ("gallery", "remix", "deleted"):
        tape.join(name, BRYN, links[name], "Bryn")
        tape.walk(name, 1, 1)
    roots = work / "data/content/roots"
    before = set(roots.iterdir())
    (work / "sample/world/levels/doomed.toml").unlink()
    while set(roots.iterdir()) <= before:
        time.sleep(0.05)
    for change in ({"type": "link", "other": ASH}, {"type": "rename", "name": "Ash of Fen"}):
        tape.ask("/api/account/change", {"key": PHONE, "change": change})
    return links


def read_back(tape, work, links):
    tape.ask("/api/lobby")
    for key in (ASH, PHONE, BRYN):
        tape.ask("/api/progress", {"key": key})
        tape.ask("/api/account", {"key": key})
    tape.ask("/api/gallery/search", {"key": ASH})
    for level in (1, 2):
        tape.ask(f"/api/gallery/levels/{level}/view", {"key": BRYN})
    for name, link in links.items():
        _, snapshot = tape.join(name, PHONE, link)
        tape.send(name, "history")
        for checkpoint in tape.hear(name, "history")["checkpoints"]:
            tape.send(name, "preview", checkpoint=checkpoint["id"])
            tape.hear(name, "preview")
        # The run goes on with the dice that it had.
        tape.step_to(name, snapshot["view"]["step"] + 1)
    tape.send("puzzle", "visit", level="first-light")
    tape.hear("puzzle", "snapshot", unsettled=FRESH)
    tape.knock("pest", PEST, links["puzzle"])
    tape.closed("pest")
    for file in ("design.toml", "design.code"):
        tape.ask("/api/designs/import/sample", (work / file).read_text())


def converse(tape, link):
    welcome, _ = tape.join("ash", ASH, link)
    tape.join("bryn", BRYN, link, "Bryn")
    tape.join("eye", EYE, link | {"token": welcome["links"]["watch"]})
    tape.send("ash", "ping")
    tape.hear("ash", "pong")
    changes = [
        {"op": "move-rune", "id": "spare", "at": [-320, 40]},
        {"op": "label-rune", "id": "spare", "label": "unused"},
        {"op": "mute-rune", "id": "spare", "muted": True},
        {"op": "set-rune", "id": "near", "setting": "range", "value": 1},
    ]
    name = tape.edit("bryn", "crossing", "careful", changes)
    tape.hear("eye", "edits", unsettled=["era"])
    tape.send("bryn", "edit", id=name, level="crossing", design="careful", ops=changes)
    tape.hear("bryn", "duplicate")
    tape.hear("ash", "verdict", lambda it: it["report"]["verdict"] == "risky", ["failure"])
    paint = {"level": "crossing", "design": "careful", "ops": [{"op": "paint", "at": [1, 1]}]}
    tape.send("ash", "edit", id={"stream": "paint", "seq": 1}, **paint)
    tape.hear("ash", "rejected", unsettled=["reason"])
    tape.send("eye", "play")
    tape.hear("eye", "refused", unsettled=["reason"])
    tape.send("bryn", "chat", text="Shall we?")
    tape.hear("eye", "chat", lambda it: not it["backlog"], ["time"])
    tape.send("bryn", "presence", chosen=["near"])
    tape.hear("ash", "presence")
    tape.walk("ash", 11, 3)
    tape.send("eye", "inspect", target={"type": "cell", "at": [1, 1]})
    tape.hear("eye", "inspection")
    tape.send("ash", "gaze", runes=["near"])
    tape.hear("ash", "gazes")
    tape.send("ash", "seek", step=1)
    tape.hear("ash", "frame", lambda it: it["steps"][0].get("jump"))
    tape.send("ash", "restore", checkpoint=1, stream="back")
    tape.hear("ash", "snapshot", unsettled=FRESH)
    tape.ask("/api/forks", {"key": BRYN, "checkpoint": 2, **link}, ["room", "token"])
    tape.ask("/api/rooms", {"world": "sample", "level": "yard", "key": EYE}, ["room", "token"])
    tape.send("ash", "renew-link", link="watch")
    tape.closed("eye")
    tape.send("ash", "delete-room")
    tape.closed("bryn")
