#!/usr/bin/env python3
"""Times a first `runeloom sync hash` beside `b3sum`, and its memory as one file grows.

It needs `b3sum` and GNU `time`, and 1 GB in the temporary folder. `RUNELOOM_BIN` names a release
build to use; without it, one is made. Run it while nothing else does.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import binary

FOLDERS = 100
FILES = 10_000
FILE_SIZE = 100_000
ROUNDS = 7
MOST_RATIO = 1.5
LONE_SIZES = [2**20, 2**30, 2**33]
MOST_GROWTH_MIB = 2


def fill(folder: Path) -> list[str]:
    generator = random.Random(1)
    names = [f"{number % FOLDERS:02}/{number:04}.bin" for number in range(FILES)]
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(generator.randbytes(FILE_SIZE))
    # Else the disk would still be writing during the first rounds.
    os.sync()
    return sorted(names)


def output(command: list[str], folder: Path, given: str = "") -> str:
    return subprocess.check_output(command, cwd=folder, input=given, text=True)


def root_by_b3sum(folder: Path, names: list[str]) -> str:
    """The root as `docs/content.md` defines it, which shows that both tools read every byte."""

    def listed(lines: list[str]) -> str:
        return output(["b3sum", "--no-names"], folder, "runeloom-tree 1\n" + "".join(lines)).strip()

    folders: dict[str, list[str]] = {}
    hashes = output(["b3sum", "--no-names", *names], folder).split()
    for path, digest in zip(names, hashes, strict=True):
        above, name = path.split("/")
        folders.setdefault(above, []).append(f"{digest} {FILE_SIZE} {name}\n")
    return listed([f"{listed(it)} {len(it) * FILE_SIZE} {name}/\n" for name, it in folders.items()])


def seconds(command: list[str], folder: Path) -> tuple[float, float]:
    """Its wall time and its CPU time."""
    before, started = os.times(), time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    wall, after = time.perf_counter() - started, os.times()
    cpu = after.children_user + after.children_system
    return wall, cpu - before.children_user - before.children_system


def race(runeloom: str, folder: Path) -> bool:
    names = fill(folder)
    commands = {
        "runeloom sync hash": [runeloom, "sync", "hash", "."],
        "b3sum": ["b3sum", *names],
        "b3sum --no-mmap": ["b3sum", "--no-mmap", *names],
    }
    if output(commands["runeloom sync hash"], folder).strip() != root_by_b3sum(folder, names):
        sys.exit("Runeloom and b3sum disagree on the root")
    rounds = [[seconds(it, folder) for it in commands.values()] for _ in range(ROUNDS)]
    print(f"1 GB in {FILES:,} files in the page cache, on {os.cpu_count()} cores")
    print(f"{f'medians of {ROUNDS}, in turns':<24}wall s   CPU s")
    walls = []
    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu = (statistics.median(column) for column in zip(*times, strict=True))
        walls.append(wall)
        print(f"  {name:<21}{wall:7.3f}{cpu:8.2f}")
    ratio: float = walls[0] / min(walls[1:])
    print(f"Runeloom takes {ratio:.2f}× the time of the quicker b3sum (target: {MOST_RATIO}×)")
    return ratio <= MOST_RATIO


def memory(runeloom: str, folder: Path) -> bool:
    print("\nOne sparse file        peak MiB")
    peaks = []
    for size in LONE_SIZES:
        with open(folder / "lone", "wb") as file:
            file.truncate(size)
        # A child's peak starts at its parent's size, and `time` is much smaller than Python.
        command = ["time", "--format=%M", runeloom, "sync", "hash", "."]
        ran = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        peaks.append(int(ran.stderr) / 1024)
        print(f"  {size // 2**20:>5,} MiB{peaks[-1]:20.1f}")
    return max(peaks) - peaks[0] <= MOST_GROWTH_MIB


def main() -> None:
    for tool in ["b3sum", "time"]:
        if not shutil.which(tool):
            sys.exit(f"this needs `{tool}` (`sudo apt-get install {tool}` on Debian)")
    runeloom = binary()
    with tempfile.TemporaryDirectory() as many, tempfile.TemporaryDirectory() as one:
        met = race(runeloom, Path(many)) & memory(runeloom, Path(one))
    sys.exit(None if met else "a target was missed")


if __name__ == "__main__":
    main()
