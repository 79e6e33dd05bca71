"""Makes a folder of samples with one release, and records what that release says of them.

    record.py BINARY FOLDER

A design's file, its share code and a browser's storage are not the server's to write, so they are
copied from the first samples unless the folder has its own.
"""

import contextlib
import functools
import http.server
import json
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import story
from tape import UNSETTLED, Tape, without

BINARY, SAMPLES = (Path(word).resolve() for word in sys.argv[1:3])


def runeloom(line):
    command = [BINARY, *line.split()]
    return subprocess.run(command, cwd=work, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_lines(name, lines):
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    (SAMPLES / name).write_text(text)


def pack(name, *paths):
    # Only this format keeps the nanoseconds by which a pull knows its files.
    flags = ["--format=posix", "--owner=0", "--group=0", "--numeric-owner", "--sort=name"]
    subprocess.run(["tar", *flags, "-czf", SAMPLES / name, *paths], cwd=work, check=True)


@contextlib.contextmanager
def serving(data):
    command = [BINARY, "serve", "sample", "--data", data, "--bind", "0"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, text=True) as server:
        try:
            with contextlib.ExitStack() as closing:
                yield Tape(server.stdout.readline().strip(), closing)
        finally:
            server.terminate()


@contextlib.contextmanager
def recording(name):
    shutil.copytree(work / "data", work / name)
    with serving(name) as tape:
        yield tape
    write_lines(name, tape.lines)


def record_commands():
    hasty = "sample/world/solutions/first-light.toml"
    runeloom(f"prove crossing {hasty} --world sample --replay replay.json")
    shutil.copy(work / "replay.json", SAMPLES)
    lines = ["sync hash sample", "check sample", "run --replay replay.json --json"]
    for design in ("design.toml", "design.code"):
        lines.append(f"prove crossing {design} --world sample --json")
        lines += [f"run crossing {design} --world sample --seed {it} --json" for it in (1, 2, 3)]

    def said(line):
        printed = runeloom(line)
        if "--json" in line:
            return {"prints": without(json.loads(printed), UNSETTLED)}
        return {"prints": printed.strip()} if "hash" in line else {}

    write_lines("commands.jsonl", [{"runeloom": line.split()} | said(line) for line in lines])


def record_pull():
    (work / "theirs").mkdir()
    (work / "theirs/theirs.txt").write_text("A pull wrote this.\n")
    runeloom("sync publish theirs web")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=work / "web")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        runeloom(f"sync pull http://127.0.0.1:{web.server_port}/ pulled")
        web.shutdown()
    (work / "pulled/mine.txt").write_text("No pull wrote this.\n")
    pack("pulled.tar.gz", "pulled", ".pulled.pull")


with tempfile.TemporaryDirectory() as folder:
    work = Path(folder)
    SAMPLES.mkdir(exist_ok=True)
    for file in ("design.toml", "design.code", "browser.json"):
        if not (SAMPLES / file).exists():
            shutil.copy(Path(__file__).with_name("1") / file, SAMPLES)
        shutil.copy(SAMPLES / file, work)
    runeloom("init sample")
    for name, text in story.LEVELS.items():
        (work / f"sample/world/levels/{name}.toml").write_text(text)
    with serving("data") as tape:
        links = story.fill(tape, work)
    runeloom("publish sample store")
    for name, path in (("world", "sample"), ("store", "store"), ("data", "data")):
        pack(f"{name}.tar.gz", path)
    with recording("stored.jsonl") as tape:
        story.read_back(tape, work, links)
    with recording("conversation.jsonl") as tape:
        story.converse(tape, links["puzzle"])
    record_commands()
    record_pull()
