#!/usr/bin/env python3
"""Runs Runeloom beside Colyseus, Bun and Hocuspocus, in turns on loopback, and prints the ratios.

It needs Linux and two cores, and installs the peers into `benches/peers/node_modules`. They need
Node 22.18 or later: the one that `NODE_BIN` names, the one on the PATH, or else one that micromamba
puts in `target/node22`. `RUNELOOM_BIN` and `AUDIENCE_BIN` name release builds of Runeloom and of
`benches/audience.rs` to use; without them, they are made. Run it while nothing else does.
"""

import argparse
import math
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass

from harness import binary, hardware, print_table, raise_file_limit
from peers_install import audience, install_packages, versions
from peers_runs import (
    BUN_PUBSUB,
    COLYSEUS,
    EDIT_RATE,
    EDITORS,
    HELD,
    HOCUSPOCUS,
    RATE,
    US,
    Editing,
    Outcome,
    Streaming,
    ratio,
)

# The slowest spectator's count is off by a whole frame, which in a crowd holds several steps.
SLOWEST_HELD = 0.95
SPARE_FILES = 500


@dataclass
class Results:
    """Every round of one kind of work."""

    rounds: list[dict[str, Outcome]]

    def values(self, server: str, figure: str) -> list[float]:
        found = (outcomes[server].figures.get(figure, math.nan) for outcomes in self.rounds)
        return [value for value in found if not math.isnan(value)]

    def median(self, server: str, figure: str) -> float:
        return statistics.median(self.values(server, figure) or [math.nan])

    def has_errors(self, server: str) -> bool:
        return any(outcomes[server].errors for outcomes in self.rounds)

    def label(self, server: str) -> str:
        if self.has_errors(server):
            return f"{server} (errors)"
        return f"{server} (fell short)" if min(self.values(server, "delivered")) < HELD else server


def shown(value: float, form: str) -> str:
    return "–" if math.isnan(value) else form.format(value)


Cell = Callable[[Results, str], str]


def median(figure: str, form: str = "{:,.1f}") -> Cell:
    return lambda results, server: shown(results.median(server, figure), form)


def spread(figure: str) -> Cell:
    def cell(results: Results, server: str) -> str:
        values = results.values(server, figure)
        return f"{min(values):,.1f}–{max(values):,.1f}" if values else "–"

    return cell


def over_ours(figure: str) -> Cell:
    return lambda results, server: shown(
        ratio(results.median(server, figure), results.median(US, figure)), "{:.2f}×"
    )


def compared(title: str, figure: str) -> dict[str, Cell]:
    return {title: median(figure), "range": spread(figure), "÷ ours": over_ours(figure)}


CPU = {"server CPU": median("server_cpu", "{:.0%}"), "load CPU": median("load_cpu", "{:.0%}")}
STREAM_COLUMNS = {
    **compared("µs a frame", "cost"),
    "frames/s": median("frames"),
    "steps/s": median("steps"),
    "slowest": median("slowest"),
    "bytes": median("bytes", "{:,.0f}"),
    **CPU,
}
MEMORY_COLUMNS = {
    **compared("KiB a connection", "memory"),
    "MiB in all": median("growth"),
    "frames/s": median("frames"),
}
EDIT_COLUMNS = {
    **compared("µs an edit", "cost"),
    "edits/s": median("edits", "{:,.0f}"),
    "p50 ms": median("edit_p50"),
    "p99 ms": median("edit_p99"),
    "in step": median("in_step", "{:.0f}"),
    **CPU,
}


@dataclass
class Target:
    """Bounds on one of our figures, or, given a peer, on the ratio of ours to its."""

    text: str
    figure: str
    form: str = "{:.1f}"
    least: float = -math.inf
    most: float = math.inf
    peer: str | None = None
    # Whether the ratio is the peer's over ours, as in "2× less".
    is_inverted: bool = False

    def judge(self, results: Results) -> tuple[str, str]:
        """What was measured, and the verdict."""
        value = results.median(US, self.figure)
        if self.peer:
            theirs = results.median(self.peer, self.figure)
            value = ratio(theirs, value) if self.is_inverted else ratio(value, theirs)
        if results.has_errors(US) or results.has_errors(self.peer or US):
            verdict = "MISSED: errors"
        elif min(results.values(US, "delivered")) < HELD:
            verdict = "MISSED: we fell short of the rate"
        else:
            verdict = "met" if self.least <= value <= self.most else "MISSED"
        return shown(value, self.form), verdict


def less_cpu(peer: str, times: float) -> Target:
    text = f"{times}× less CPU than {peer}"
    return Target(text, "cost", "{:.2f}×", least=times, peer=peer, is_inverted=True)


FRAMES_HELD = Target(f"{RATE} frames/s held", "frames", least=RATE * HELD)


@dataclass
class Row:
    title: str
    work: Streaming | Editing
    columns: dict[str, Cell]
    targets: list[Target]


ROWS = {
    "spectators": Row(
        f"1 room, 1,000 spectators, {RATE} frames/s",
        Streaming(rooms=1, spectators=1_000),
        STREAM_COLUMNS,
        [
            less_cpu(COLYSEUS, 1.8),
            Target("CPU within 15% of Bun's", "cost", "{:.2f}×", most=1.15, peer=BUN_PUBSUB),
            FRAMES_HELD,
        ],
    ),
    "rooms": Row(
        "250 running rooms of 4, ours with 30 runes and 3 creatures",
        Streaming(rooms=250, spectators=4, is_puzzle_sized=True),
        STREAM_COLUMNS,
        [less_cpu(COLYSEUS, 2.3), FRAMES_HELD],
    ),
    "crowd": Row(
        "5,000 spectators", Streaming(rooms=1, spectators=5_000), STREAM_COLUMNS, [FRAMES_HELD]
    ),
    "stadium": Row(
        "15,000 spectators and 4 editors",
        Streaming(rooms=1, spectators=15_000, editors=4),
        # Our frames hold several steps here, so their cost can't be set beside the peers'.
        dict([*STREAM_COLUMNS.items()][3:]) | {"editors' p99 ms": median("edit_p99")},
        [
            Target(f"all {RATE} steps/s delivered", "steps", least=RATE * HELD),
            Target("and to the slowest spectator", "slowest", least=RATE * SLOWEST_HELD),
            Target("editors keep every frame", "editor_frames", "{:.1f}/s", least=RATE * HELD),
            Target("editors' p99 for a step under 50 ms", "step_p99", "{:.1f} ms", most=50),
            Target("editors' p99 for an edit under 50 ms", "edit_p99", "{:.1f} ms", most=50),
        ],
    ),
    "memory": Row(
        "Memory, streaming to 5,000 spectators",
        Streaming(rooms=1, spectators=5_000),
        MEMORY_COLUMNS,
        [Target("8 KiB a connection at most", "memory", "{:.1f} KiB", most=8)],
    ),
    "editing": Row(
        f"{EDITORS} editors, {EDIT_RATE} edits/s each",
        Editing(),
        EDIT_COLUMNS,
        [
            less_cpu(HOCUSPOCUS, 3),
            Target("p99 no worse than its", "edit_p99", "{:.2f}×", most=1, peer=HOCUSPOCUS),
            Target("edits acknowledged", "edits", "{:.0f}/s", least=EDITORS * EDIT_RATE * HELD),
        ],
    ),
}


def measure(name: str, rounds: int, seconds: int) -> Results:
    results = Results([])
    for number in range(1, rounds + 1):
        print(f"{name}: round {number} of {rounds}", file=sys.stderr, flush=True)
        results.rounds.append(ROWS[name].work.round(seconds))
    return results


def report(row: Row, results: Results) -> None:
    print(f"\n### {row.title}\n")
    lines = [
        [results.label(server), *(cell(results, server) for cell in row.columns.values())]
        for server in results.rounds[0]
    ]
    print_table(["server", *row.columns], lines)
    remarks = [
        f"- {server}, round {number}: {remark}"
        for number, outcomes in enumerate(results.rounds, 1)
        for server, outcome in outcomes.items()
        for remark in outcome.errors + outcome.warnings
    ]
    if remarks:
        print("", *remarks, sep="\n")
    sys.stdout.flush()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:<12}{row.title}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--rows", nargs="+", choices=ROWS, default=[*ROWS], metavar="ROW", help="default: all")
    add("--rounds", type=positive, default=5, help="turns for each server; default: %(default)s")
    add("--seconds", type=positive, default=10, help="measured in each turn; default: %(default)s")
    return parser.parse_args()


def main() -> None:
    asked = arguments()
    machine = hardware()
    files = max(ROWS[name].work.connections for name in asked.rows) + SPARE_FILES
    if raise_file_limit() < files:
        sys.exit(f"these rows need {files:,} open files; raise `ulimit -Hn`, or pick other --rows")
    install_packages()
    # Cargo rebuilds Runeloom with its tests' features for a benchmark, so the true build is last.
    audience()
    binary()

    print(f"{machine}.\n{versions()}.")
    print(f"A rate is held at {HELD:.0%} in every round; the slowest's at {SLOWEST_HELD:.0%}.")
    print(f"Medians of {asked.rounds} × {asked.seconds} s, in turns. CPU is a share of one core.")
    measured: dict[Streaming | Editing, Results] = {}
    verdicts = []
    for name in asked.rows:
        row = ROWS[name]
        if row.work not in measured:
            measured[row.work] = measure(name, asked.rounds, asked.seconds)
        report(row, measured[row.work])
        verdicts += [[name, it.text, *it.judge(measured[row.work])] for it in row.targets]

    print("\n### Targets\n")
    print_table(["row", "target", "measured", "verdict"], verdicts, labels=4)
    sys.exit(None if all(line[-1] == "met" for line in verdicts) else "a target was missed")


if __name__ == "__main__":
    main()
