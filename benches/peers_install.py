"""Gets what `peers.py` runs beside Runeloom: Node, the peers' packages, and their spectators."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from harness import ROOT, TARGET

PEERS = ROOT / "benches/peers"
BUN = str(PEERS / "node_modules/.bin/bun")
NODE_ADVICE = "install Node 22.18 or later, and put it on the PATH or name it in NODE_BIN"


def is_new_enough(node: str) -> bool:
    """The peers want Node 22, and our scripts for them want one that runs TypeScript."""
    check = "process.exit(+!(parseInt(process.versions.node) >= 22 && process.features.typescript))"
    return bool(shutil.which(node)) and subprocess.call([node, "--eval", check]) == 0


@cache
def node() -> str:
    if named := os.environ.get("NODE_BIN"):
        if not is_new_enough(named):
            sys.exit(f"NODE_BIN names {named}, which is missing or too old; {NODE_ADVICE}")
        return os.path.abspath(shutil.which(named) or named)
    prefix = TARGET / "node22"
    own = str(prefix / "bin/node")
    for found in [shutil.which("node"), own]:
        if found and is_new_enough(found):
            return found
    if not shutil.which("micromamba"):
        sys.exit(f"the peers need a newer Node; {NODE_ADVICE}, or install micromamba to get one")
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
    source = ["--override-channels", "--channel", "conda-forge", "nodejs>=22.18,<23"]
    if subprocess.call([*create, *source], stdout=sys.stderr) != 0:
        sys.exit(f"micromamba could not install Node; {NODE_ADVICE}")
    return own


def install_packages() -> None:
    """With the optional ones, Bun and the native speed-ups, which `tests/prepare` leaves out."""
    lock = (PEERS / "package-lock.json").read_bytes()
    stamp = PEERS / "node_modules/.installed-lock.json"
    if stamp.exists() and stamp.read_bytes() == lock and Path(BUN).exists():
        return
    path = os.pathsep.join([str(Path(node()).parent), os.environ["PATH"]])
    if not shutil.which("npm", path=path):
        sys.exit("installing the peers needs npm")
    command = ["npm", "ci", "--include=dev", "--include=optional", "--no-audit", "--no-fund"]
    environment = {**os.environ, "PATH": path}
    subprocess.run(command, cwd=PEERS, env=environment, stdout=sys.stderr, check=True)
    stamp.write_bytes(lock)


@cache
def audience() -> str:
    """The build of `audience.rs` that `AUDIENCE_BIN` names, or else a fresh one."""
    if named := os.environ.get("AUDIENCE_BIN"):
        return str(Path(named).resolve())
    build = ["cargo", "build", "--release", "--locked", "--bench", "audience"]
    said = subprocess.check_output([*build, "--message-format=json-render-diagnostics"], cwd=ROOT)
    built = [it for it in map(json.loads, said.splitlines()) if it.get("executable")]
    return next(str(it["executable"]) for it in built if it["target"]["name"] == "audience")


def versions() -> str:
    def of(package: str) -> str:
        manifest = PEERS / "node_modules" / package / "package.json"
        return str(json.loads(manifest.read_text())["version"])

    def said(*command: str) -> str:
        return subprocess.check_output(command, cwd=PEERS, text=True).strip()

    def loads(package: str) -> bool:
        command = [node(), "--eval", f"require('{package}')"]
        return subprocess.call(command, cwd=PEERS, stderr=subprocess.DEVNULL) == 0

    speed_ups = [package for package in ["bufferutil", "msgpackr-extract"] if loads(package)]
    return (
        f"Colyseus {of('@colyseus/core')} with ws-transport {of('@colyseus/ws-transport')}, "
        f"Hocuspocus {of('@hocuspocus/server')} with Yjs {of('yjs')}, "
        f"Node {said(node(), '--print', 'process.versions.node')} "
        f"(speed-ups: {', '.join(speed_ups) or 'none'}), Bun {said(BUN, '--version')}"
    )
