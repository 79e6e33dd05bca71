#!/usr/bin/env python3
"""Runs the Storm model checker beside `runeloom prove`: the same figures, and at what cost.

Storm is installed into `target/storm` for this alone. `RUNELOOM_BIN` names a release build to use;
without it, one is made. Run it while nothing else does.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import ROOT, TARGET, binary

CASES = ROOT / "tests/cases"
PYTHON = str(TARGET / "storm/bin/python")
STORM = [PYTHON, str(ROOT / "benches/storm_jobs.py")]
ROUNDS = 9


@dataclass
class Cost:
    wall: float
    cpu: float
    mib: float
    said: dict[str, Any]


def measure(command: list[str]) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
    if status != 0:
        sys.exit(f"failed: {command}\n{output.decode()}")
    said = json.loads(output.splitlines()[-1])
    return Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, said
    )


def in_turns(commands: dict[str, list[str]], count: int) -> dict[str, Cost]:
    """The median of each cost, over rounds in which the commands take turns."""
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(count)]

    def median(name: str, field: str) -> float:
        return statistics.median(float(getattr(costs[name], field)) for costs in rounds)

    return {
        name: Cost(
            median(name, "wall"), median(name, "cpu"), median(name, "mib"), rounds[0][name].said
        )
        for name in commands
    }


def prove(case: str, *flags: str, level: Path | None = None) -> list[str]:
    files = [str(level or CASES / case / "level.toml"), str(CASES / case / "design.toml")]
    return [binary(), "prove", *files, "--world", str(ROOT), "--json", *flags]


def install() -> None:
    if not Path(PYTHON).exists():
        subprocess.run([sys.executable, "-m", "venv", str(TARGET / "storm")], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "stormpy==2.0.0"], check=True)


def confirm(scratch: Path) -> bool:
    print("Storm on our exported chains")
    agreed = True
    for case in sorted(path.name for path in CASES.iterdir() if path.is_dir()):
        chain = str(scratch / "chain.drn")
        ours = measure(prove(case, "--drn", chain)).said
        theirs = measure([*STORM, "drn", chain, str(ours["limit"] or 0)]).said
        fields = [field for field in theirs if ours[field] is not None]
        wrong = [
            f"{field}: {ours[field]} against {theirs[field]}"
            for field in fields
            if not math.isclose(
                ours[field], theirs[field], abs_tol=1e-9, rel_tol=1e-8 * (field == "mean_steps")
            )
        ]
        print(f"  {case:<18} {'; '.join(wrong) or 'agrees on ' + ', '.join(fields)}")
        agreed &= not wrong
    return agreed


def race() -> bool:
    costs = in_turns(
        {
            "Storm": [*STORM, "prism", str(CASES / "arena/storm.pm")],
            "Storm, only loaded": [*STORM, "nothing"],
            "Runeloom, one thread": prove("arena", "--threads", "1"),
            "Runeloom, all cores": prove("arena"),
        },
        ROUNDS,
    )
    storm = costs["Storm"]
    print(f"\narena, medians of {ROUNDS}{'':<5}wall s   CPU s     MiB   less CPU   less memory")
    for name, cost in costs.items():
        ratios = (
            f"{storm.cpu / cost.cpu:10.1f}×{storm.mib / cost.mib:13.1f}×"
            if "Runeloom" in name
            else ""
        )
        print(f"  {name:<21}{cost.wall:7.2f}{cost.cpu:8.2f}{cost.mib:8.0f}{ratios}")
    # Storm's default method stops at a relative change of 1e-6.
    return math.isclose(storm.said["won"], costs["Runeloom, all cores"].said["won"], rel_tol=1e-4)


def arena(columns: int, size: int, path: Path) -> Path:
    """The arena's two shades in a clearing of another size."""
    cells = "@" + "." * (size - 2) + "X"
    rows = [" ".join(cells[first : first + columns]) for first in range(0, size, columns)]
    starts = [columns - 1, 0], [0, len(rows) - 1]
    shades = ", ".join(f'{{ kind = "shade", at = {at} }}' for at in starts)
    path.write_text("\n".join(['map = """', *rows, '"""', f"place = [{shades}]"]))
    return path


def scale(scratch: Path) -> None:
    commands = {"start-up alone": prove("corridor")}
    for columns, size in [(4, 7), (5, 15), (6, 30)]:
        level = arena(columns, size, scratch / f"{size}.toml")
        commands[f"{size} cells"] = prove("arena", level=level)
        commands[f"{size}, one thread"] = prove("arena", "--threads", "1", level=level)
    costs = in_turns(commands, 3)
    idle = costs["start-up alone"]
    print("\nBy the clearing's size; the figures for a state leave out start-up")
    print(f"{'states':>32}{'wall ms':>10}{'CPU µs a state':>17}{'bytes a state':>16}")
    for name, cost in costs.items():
        states = cost.said["states"]
        cpu, size = (cost.cpu - idle.cpu) * 1e6 / states, (cost.mib - idle.mib) * 2**20 / states
        print(f"  {name:<19}{states:>11,}{cost.wall * 1e3:10.0f}{cpu:17.2f}{size:16.0f}")


def main() -> None:
    install()
    with tempfile.TemporaryDirectory() as scratch:
        agreed = confirm(Path(scratch)) & race()
        scale(Path(scratch))
    sys.exit(None if agreed else "Storm and Runeloom disagree")


if __name__ == "__main__":
    main()
