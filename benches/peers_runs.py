"""One round of each kind of work in `peers.py`: the servers take turns, and each gives figures."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from harness import Failed, Run, load_runeloom, run_load, serve, serve_runeloom
from peers_install import BUN, PEERS, audience, node
from worlds import new_world

US = "Runeloom"
US_PAUSED = "Runeloom, run paused"
US_MEADOW = "Runeloom, on the Meadow"
COLYSEUS = "Colyseus"
BUN_PUBSUB = "Bun"
HOCUSPOCUS = "Hocuspocus"
FLUSH_MS = 10
HOCUSPOCUS_GROUPED = f"Hocuspocus, flushDelay {FLUSH_MS}"

RATE = 20
EDITORS = 50
EDIT_RATE = 10
# A rate counts as held at this share, as a window's edges cut off a frame or two.
HELD = 0.98
# Past this share of its core, the load may be what limits the rate and adds the delay.
SATURATED = 0.9
PRODUCTION = {"NODE_ENV": "production"}


@dataclass
class Outcome:
    """A server's round. Errors void its figures; warnings qualify them."""

    figures: dict[str, float] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def attempt(work: Callable[[], Run], figures_of: Callable[[Run], dict[str, float]]) -> Outcome:
    try:
        run = work()
    except Failed as failure:
        return Outcome(errors=[str(failure)])
    figures = {"server_cpu": run.server_cpu, "load_cpu": run.load_cpu, **figures_of(run)}
    outcome = Outcome(figures, [f"{text} ({it}×)" for text, it in run.report["errors"].items()])
    bots = sum(run.report.get(group, {}).get("bots", 0) for group in ["editors", "spectators"])
    if (in_step := run.report.get("in_step", bots)) < bots:
        outcome.errors.append(f"only {in_step:,} of {bots:,} bots were in step at the end")
    if figures["delivered"] < HELD:
        outcome.warnings.append(f"delivered only {figures['delivered']:.1%} of the rate")
    if run.load_cpu > SATURATED:
        outcome.warnings.append(f"the load used {run.load_cpu:.0%} of its core")
    return outcome


def ratio(amount: float, count: float) -> float:
    return amount / count if count else math.nan


def delay(group: dict[str, Any], name: str, percentile: str) -> float:
    return float(group[name][percentile]) if group.get(name) else math.nan


def stream_figures(run: Run) -> dict[str, float]:
    spectators, editors = run.report["spectators"], run.report.get("editors", {})
    frames = spectators["frames"] + editors.get("frames", 0)
    # In a crowd, only the editors' frames still hold one step each, as the peers' ticks do.
    stepwise = editors if editors.get("bots") else spectators
    return {
        "cost": ratio(run.server_cpu * run.report["seconds"] * 1e6, frames),
        "frames": spectators["frames_per_second"],
        "steps": spectators["steps_per_second"],
        "slowest": spectators["slowest_steps_per_second"],
        "delivered": spectators["steps_per_second"] / RATE,
        "bytes": ratio(spectators["bytes"], spectators["frames"]),
        "step_bytes": ratio(stepwise["bytes"], stepwise["frames"]),
        "growth": run.rss_growth / 2**20,
        "memory": run.rss_growth / 1024 / (spectators["bots"] + editors.get("bots", 0)),
        "editor_frames": editors.get("frames_per_second", math.nan),
        "step_p99": delay(editors, "step_delay_ms", "p99"),
        "edit_p99": delay(editors, "edit_delay_ms", "p99"),
    }


def edit_figures(run: Run) -> dict[str, float]:
    rate = run.report["edits"]["per_second"]
    return {
        "cost": ratio(run.server_cpu * 1e6, rate),
        "edits": rate,
        "delivered": rate / (EDITORS * EDIT_RATE),
        "edit_p50": delay(run.report["editors"], "edit_delay_ms", "p50"),
        "edit_p99": delay(run.report["editors"], "edit_delay_ms", "p99"),
        "in_step": run.report["in_step"],
    }


def ours(seconds: float, **flags: float) -> Run:
    with serve_runeloom() as server:
        return load_runeloom(server, seconds, **flags)


def ours_at_puzzle_size(seconds: float, **flags: float) -> Run:
    """On a sandbox, which never rests, with 256 cells, 30 runes and 3 creatures."""
    with new_world() as world:
        level, design = world.field(16, creatures=3), world.design(30)
        with serve_runeloom(str(world.path)) as server:
            return load_runeloom(server, seconds, level=level, design=design, **flags)


def ticking(runtime: str, peer: str, rooms: int, seats: int, size: int, seconds: float) -> Run:
    command = [runtime, str(PEERS / f"{peer}.ts"), *map(str, [rooms, seats, RATE, size])]
    with serve(command, PRODUCTION) as server:
        load = [audience(), peer, server.url, *map(str, [rooms, seats, seconds])]
        return run_load(server, load, seconds)


def hocuspocus(flush_ms: int, seconds: float) -> Run:
    with serve([node(), str(PEERS / "hocuspocus.ts"), str(flush_ms)], PRODUCTION) as server:
        load = [str(PEERS / "editors.ts"), server.url, *map(str, [EDITORS, EDIT_RATE, seconds])]
        return run_load(server, [node(), *load], seconds)


@dataclass(frozen=True)
class Streaming:
    """Running rooms. The peers have no editors, so they get as many more spectators."""

    rooms: int
    spectators: int
    editors: int = 0
    # Otherwise we play the Meadow, the built-in world's largest level.
    is_puzzle_sized: bool = False

    @property
    def connections(self) -> int:
        return self.rooms * (self.spectators + self.editors)

    def round(self, seconds: float) -> dict[str, Outcome]:
        crowd = {"rooms": self.rooms, "spectators": self.spectators, "editors": self.editors}
        turns = {US: ours_at_puzzle_size, US_MEADOW: ours} if self.is_puzzle_sized else {US: ours}
        outcomes = {
            name: attempt(partial(turn, seconds, speed=RATE, **crowd), stream_figures)
            for name, turn in turns.items()
        }
        size = outcomes[US].figures.get("step_bytes", math.nan)
        for name, runtime, peer in [(COLYSEUS, node(), "colyseus"), (BUN_PUBSUB, BUN, "bun")]:
            if math.isnan(size):
                outcomes[name] = Outcome(errors=["not run, as there is no frame size to match"])
                continue
            seats = self.spectators + self.editors
            work = partial(ticking, runtime, peer, self.rooms, seats, round(size), seconds)
            outcomes[name] = attempt(work, stream_figures)
        return outcomes


@dataclass(frozen=True)
class Editing:
    """One room, in which everyone moves runes."""

    connections = EDITORS

    def round(self, seconds: float) -> dict[str, Outcome]:
        editing = partial(
            ours, seconds, rooms=1, spectators=0, editors=EDITORS, edit_rate=EDIT_RATE
        )
        turns = {
            US: partial(editing, speed=RATE),
            US_PAUSED: partial(editing, speed=0),
            HOCUSPOCUS: partial(hocuspocus, 0, seconds),
            HOCUSPOCUS_GROUPED: partial(hocuspocus, FLUSH_MS, seconds),
        }
        return {name: attempt(work, edit_figures) for name, work in turns.items()}
