#!/usr/bin/env python3
"""Strains a server on one core from another: reloads, noisy neighbours, size, idleness and a soak.

  reload      a file is saved every 2 s under 1,004 clients, who all fetch what it changed
  neighbours  a quiet room's delays beside top speed, large proofs and a flood
  scale       CPU with ten times the runes, cells, rooms and past edits
  idle        CPU with nobody there, and with paused rooms
  soak        memory and the data folder under joins, leaves, edits and reloads

It needs Linux and two cores. `RUNELOOM_BIN` names a release build to use; without it, one is made.
Run it while nothing else does.
"""

import argparse
import json
import os
import secrets
import sys
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import (
    Failed,
    Run,
    Server,
    hardware,
    load_runeloom,
    print_table,
    raise_file_limit,
    serve_runeloom,
)
from worlds import BOUNCER, new_world

Flags = dict[str, float | str]

SECONDS = 20
RATE = 20
# Edits a second, ten times what a connection is allowed.
FLOOD = 2_000
QUIET_P99_MS = 25
FRAME = "0.05"
IDLE_SHARE = 0.005
# The most that the soak's last third may add to the middle one's peak.
LEVEL = 1.03


def metrics(server: Server) -> dict[str, float]:
    with urllib.request.urlopen(f"{server.url}metrics") as answer:
        lines = [line.split(" ") for line in answer.read().decode().splitlines()]
    return {it[0].removeprefix("runeloom_"): float(it[1]) for it in lines if it[0] != "#"}


def ticks_within(figures: dict[str, float]) -> dict[str, float]:
    """For each bound in seconds, how many ticks were no later."""
    buckets = (it for it in figures.items() if it[0].startswith("tick_lateness_seconds_bucket"))
    return {name.split('"')[1]: count for name, count in buckets}


def judge(claim: str, holds: bool) -> bool:
    print(f"\n{claim}: {'met' if holds else 'MISSED'}\n")
    return holds


def sound(run: Run, rate: int = RATE) -> Run:
    if run.report["errors"]:
        raise Failed(f"the bots met errors: {run.report['errors']}")
    steps = run.report["spectators"]["steps_per_second"]
    if steps < 0.95 * rate:
        raise Failed(f"the server delivered {steps:.1f} of {rate} steps a second")
    return run


def reload() -> bool:
    with new_world() as world, serve_runeloom(str(world.path)) as server, world.author(2):
        report = load_runeloom(server, SECONDS, editors=4, spectators=1000).report
        figures = metrics(server)
    ticks, fetches = ticks_within(figures), report["fetch_delay_ms"]
    latest = next(bound for bound, count in ticks.items() if count == ticks["+Inf"])
    troubles = sum(report["errors"].values()) + report["spectators"]["snapshots"]
    rows = [
        ["reloads", f"{figures['reload_seconds_count']:.0f}"],
        ["fetches of a root, and objects", f"{fetches['count']:,}, {report['fetched_objects']:,}"],
        ["a fetch, p50 and most, ms", f"{fetches['p50']:.0f}, {fetches['max']:.0f}"],
        ["clients dropped, skipped or failed", str(troubles)],
        ["clients in step", f"{report['in_step']:,}"],
        ["the latest tick, at most, ms", f"{float(latest) * 1e3:g}"],
        ["a step's delay to editors, most, ms", f"{report['editors']['step_delay_ms']['max']:.1f}"],
    ]
    print_table(["hot reload, 1,004 clients", ""], rows)
    holds = troubles == 0 and ticks[FRAME] == ticks["+Inf"]
    return judge("Nobody is dropped, and no tick is a period late", holds)


def beside(folder: Path, noise: Flags | None) -> tuple[Run, dict[str, Any] | None, float]:
    """The quiet room's run, the neighbour's report, and the proofs that were running midway."""

    def make_noise(flags: Flags) -> Run:
        # Both loads share a core, and the quiet room's bots must not wait for the others.
        os.nice(19)
        return load_runeloom(server, SECONDS + 6, **flags)

    with serve_runeloom(str(folder)) as server, ThreadPoolExecutor() as pool:
        noisy = pool.submit(make_noise, noise) if noise else None
        time.sleep(2)
        quiet = pool.submit(load_runeloom, server, SECONDS, spectators=2, edit_rate=5)
        time.sleep(SECONDS / 2)
        proofs = metrics(server)["running_proofs"]
        return sound(quiet.result()), noisy.result().report if noisy else None, proofs


def was_noisy(noise: Flags, report: dict[str, Any], proofs: float) -> bool:
    if "edit_rate" in noise:
        return bool(report["edits"]["sent"] / report["seconds"] > FLOOD)
    is_fast = report["editors"]["steps_per_second"] > 10 * RATE
    return not report["errors"] and (is_fast if noise["speed"] else proofs > 0)


def neighbours() -> bool:
    rows, worst = [], 0.0
    with new_world() as world:
        large: Flags = {"level": world.field(40), "design": world.design(2000)}
        proof: Flags = {"level": world.clearing(), "design": str(BOUNCER)}
        cases: dict[str, Flags | None] = {
            "nothing": None,
            "the Meadow at top speed": {"speed": 10_000},
            "2,000 runes at top speed": {**large, "speed": 10_000},
            # Each editor's own rune makes another design, so the queue of proofs never empties.
            "large proofs": {**proof, "rooms": 40, "editors": 1, "spectators": 0, "speed": 0},
            "a client that floods": {"editors": 1, "spectators": 0, "edit_rate": 100_000},
        }
        for name, noise in cases.items():
            quiet, noisy, proofs = beside(world.path, noise)
            if noise and noisy and not was_noisy(noise, noisy, proofs):
                raise Failed(f"{name} made no noise: {noisy['errors']}")
            delays = [quiet.report["editors"][f"{it}_delay_ms"] for it in ("step", "edit")]
            worst = max(worst, *(it["p99"] for it in delays))
            done = noisy and (
                f"{noisy['editors']['steps_per_second']:,.0f} steps/s, "
                f"{noisy['edits']['sent'] / noisy['seconds']:,.0f} edits/s, {proofs:.0f} proving"
            )
            p99s = [f"{it['p99']:.1f}" for it in delays]
            rows.append([name, done or "", f"{quiet.server_cpu:.0%}", *p99s])
    header = ["a quiet room beside", "which did", "server's CPU", "step p99, ms", "edit p99, ms"]
    print_table(header, rows, labels=2)
    return judge(f"A quiet room's p99 stays under {QUIET_P99_MS} ms", worst < QUIET_P99_MS)


def cost(folder: Path, flags: Flags) -> float:
    with serve_runeloom(str(folder)) as server:
        return sound(load_runeloom(server, SECONDS / 2, **flags)).server_cpu


def cost_after(folder: Path, edits: int) -> float:
    """Of a room that has had so many edits already."""
    with serve_runeloom(str(folder), "--max-message-rate=100000") as server:
        order = json.dumps({"world": folder.name, "level": "meadow", "key": secrets.token_hex(16)})
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{server.url}api/rooms", order.encode(), headers)
        with urllib.request.urlopen(request) as answer:
            room = replace(
                server, url="{}play#{room}.{token}".format(server.url, **json.load(answer))
            )
        while (lacking := edits - metrics(server)["edits_total"]) > 0:
            sound(load_runeloom(room, 1, editors=10, edit_rate=min(lacking / 20 + 1, 1000)), 0)
        # A room that a link opens plays at its usual speed.
        return sound(load_runeloom(room, SECONDS / 2, editors=4, edit_rate=5), 4).server_cpu


def scale() -> bool:
    with new_world() as world:
        small, large = world.field(50), world.field(158)
        usual: Flags = {"level": small, "design": world.design(200), "rooms": 10, "spectators": 2}

        def varied(**flags: float | str) -> float:
            return cost(world.path, {**usual, **flags})

        once = varied()
        young, old = (cost_after(world.path, edits) for edits in (10_000, 100_000))
        cases = [
            ("runes: 200, 2,000", once, varied(design=world.design(2000))),
            ("cells: 2,500, 25,000", once, varied(level=large)),
            ("rooms: 10, 100", once, varied(rooms=100)),
            ("past edits: 10,000, 100,000", young, old),
        ]
    rows = [[name, f"{a:.2%}", f"{b:.2%}", f"{b / a:.1f}"] for name, a, b in cases]
    print_table(["server's CPU with", "usual", "ten times", "ratio"], rows)
    # A longer past is no more work at all.
    holds = all(b <= 10 * a for _, a, b in cases) and old <= 1.5 * young
    return judge("Cost grows no faster than the work", holds)


def idle() -> bool:
    with new_world() as world, serve_runeloom(str(world.path)) as server:
        began = time.time()
        time.sleep(2 * SECONDS)
        empty = server.usage.cpu_share(began, began + 2 * SECONDS - 1)
        flags: Flags = {"rooms": 100, "editors": 1, "spectators": 9, "edit_rate": 0, "speed": 0}
        paused = sound(load_runeloom(server, 2 * SECONDS, **flags), 0).server_cpu
    rows = [
        ["nobody there", f"{empty:.3%}"],
        ["1,000 clients in 100 paused rooms", f"{paused:.3%}"],
    ]
    print_table(["a server that watches a world", "CPU"], rows)
    return judge(f"An idle server takes under {IDLE_SHARE:.1%}", max(empty, paused) < IDLE_SHARE)


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                total += os.stat(Path(parent, name)).st_size
            except FileNotFoundError:
                continue
    return total


def soak(minutes: int) -> bool:
    flags: Flags = {"rooms": 10, "editors": 4, "spectators": 20, "edit_rate": 5, "stay": 5}
    peaks: list[list[int]] = []
    with new_world() as world, serve_runeloom(str(world.path)) as server, world.author(1):
        assert server.data
        with ThreadPoolExecutor() as pool:
            loading = pool.submit(load_runeloom, server, 60 * minutes, **flags)
            for _ in range(minutes):
                end, seen = time.time() + 60, []
                while time.time() < end - 1:
                    time.sleep(1)
                    seen.append([server.usage.samples[-1].rss, size_of(server.data)])
                peaks.append([max(column) for column in zip(*seen, strict=True)])
            report = sound(loading.result()).report
        reloads = metrics(server)["reload_seconds_count"]
    rows = [
        [name, *(f"{peak[column] / 2**20:.1f}" for peak in peaks)]
        for column, name in enumerate(["memory", "data folder"])
    ]
    print_table(["peak MiB in minute", *(str(it + 1) for it in range(minutes))], rows)
    joins, edits = report["join_delay_ms"]["count"], report["edits"]["acknowledged"]
    print(f"\n{joins:,} joins, {edits:,} edits and {reloads:,.0f} reloads, with no error.")
    third = max(minutes // 3, 1)
    is_level = all(
        max(it[-third:]) <= LEVEL * max(it[-2 * third : -third]) for it in zip(*peaks, strict=True)
    )
    if reloads < 30 * minutes:
        raise Failed("the saves were not reloaded")
    return judge(f"Neither grows by {LEVEL - 1:.0%} in the last third", is_level)


def main() -> None:
    trials: dict[str, Callable[[], bool]] = {
        "reload": reload,
        "neighbours": neighbours,
        "scale": scale,
        "idle": idle,
        "soak": lambda: soak(flags.minutes),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=trials, default=list(trials))
    parser.add_argument(
        "--minutes",
        type=int,
        choices=range(3, 601),
        metavar="3..600",
        default=10,
        help="of the soak",
    )
    flags = parser.parse_args()
    raise_file_limit()
    print(hardware(), end="\n\n")
    try:
        missed = [name for name in flags.only if not trials[name]()]
        sys.exit(f"missed: {', '.join(missed)}" if missed else None)
    except Failed as failure:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
