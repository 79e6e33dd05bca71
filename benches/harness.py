"""What the benchmarks share: the release build, and a server and its load on cores of their own.

Pinning and sampling need Linux.
"""

import bisect
import json
import os
import platform
import resource
import select
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SAMPLE_SECONDS = 0.02
MOST_START_SECONDS = 60
SETTLE_SECONDS = 0.5
# What a load may take beyond its window, to join, warm up and check.
MOST_OVERHEAD_SECONDS = 300


class Failed(Exception):
    """A server or a load gave nothing to measure."""


@cache
def binary() -> str:
    """The build that `RUNELOOM_BIN` names, or else a fresh release build."""
    if named := os.environ.get("RUNELOOM_BIN"):
        return str(Path(named).resolve())
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return str(TARGET / "release/runeloom")


def raise_file_limit() -> int:
    """Lets this process and its children open as many files as they may, and says how many."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    return hard


@dataclass(frozen=True)
class Cores:
    server: int
    load: int


@cache
def cores() -> Cores:
    """Two CPUs, and if possible not two threads of one core."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        sys.exit("this needs Linux and two cores: one for the server, and one for its load")

    def siblings(cpu: int) -> str:
        path = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        return path.read_text() if path.exists() else str(cpu)

    # The first CPU takes most interrupts, so the server gets the last.
    *others, server = sorted(os.sched_getaffinity(0))
    return Cores(server, min(others, key=lambda cpu: siblings(cpu) == siblings(server)))


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{os.cpu_count()} CPUs of {models[0] if models else platform.machine()}, "
        f"{memory:.0f} GiB, Linux {platform.release()}; "
        f"server on CPU {cores().server}, load on CPU {cores().load}"
    )


@contextmanager
def pinned(
    core: int, command: Sequence[str], environment: Mapping[str, str] | None = None
) -> Iterator["subprocess.Popen[str]"]:
    """A process that has one core from its start, so that it sizes its thread pools for one."""
    cores()
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        variables = {**os.environ, **(environment or {})}
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables)
    finally:
        os.sched_setaffinity(0, allowed)
    with process:
        try:
            yield process
        finally:
            process.kill()


@dataclass(frozen=True)
class Sample:
    """A process at a Unix time: its CPU seconds so far, and its resident bytes."""

    time: float
    cpu: float
    rss: int


def sample(pid: int) -> Sample:
    # What `clock_getcpuclockid` gives on Linux. It counts nanoseconds, where /proc counts ticks.
    cpu = time.clock_gettime(~pid << 3 | 2)
    now = time.time()
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return Sample(now, cpu, pages * resource.getpagesize())


@dataclass
class Usage:
    """A process's samples so far, in which any window of time can be looked up."""

    samples: list[Sample]

    def _cpu_at(self, moment: float) -> float:
        index = bisect.bisect(self.samples, moment, key=lambda it: it.time)
        # A load may exit between its window's end and the next sample.
        if index == 0 or moment > self.samples[-1].time + 5 * SAMPLE_SECONDS:
            raise Failed("a process was not sampled for the whole window")
        if index == len(self.samples):
            return self.samples[-1].cpu
        before, after = self.samples[index - 1 : index + 1]
        share = (moment - before.time) / (after.time - before.time)
        return before.cpu + share * (after.cpu - before.cpu)

    def cpu_share(self, start: float, end: float) -> float:
        """How much of one core it used between two Unix times."""
        return (self._cpu_at(end) - self._cpu_at(start)) / (end - start)

    def rss(self, start: float, end: float) -> float:
        """Its median resident bytes between two Unix times."""
        return statistics.median(it.rss for it in self.samples if start <= it.time <= end)


@contextmanager
def sampled(pid: int) -> Iterator[Usage]:
    """Follows a process from a thread on the load's core."""
    usage, stopped = Usage([sample(pid)]), threading.Event()

    def follow() -> None:
        os.sched_setaffinity(0, {cores().load})
        with suppress(OSError):
            while not stopped.wait(SAMPLE_SECONDS):
                usage.samples.append(sample(pid))

    thread = threading.Thread(target=follow)
    thread.start()
    try:
        yield usage
    finally:
        stopped.set()
        thread.join()


@dataclass
class Server:
    url: str
    process: "subprocess.Popen[str]"
    usage: Usage
    data: Path | None = None

    @property
    def idle_rss(self) -> int:
        """Its resident bytes before anyone connected."""
        return self.usage.samples[0].rss


@contextmanager
def serve(command: Sequence[str], environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    """Runs, on the server's core, a command that prints its URL as its first line."""
    with pinned(cores().server, command, environment) as process:
        assert process.stdout
        has_spoken = select.select([process.stdout], [], [], MOST_START_SECONDS)[0]
        url = process.stdout.readline().strip() if has_spoken else ""
        if not url.startswith("http"):
            raise Failed(f"the server did not start: {' '.join(command)}")
        time.sleep(SETTLE_SECONDS)
        with sampled(process.pid) as usage:
            yield Server(url, process, usage)


@contextmanager
def serve_runeloom(*flags: str) -> Iterator[Server]:
    """With a new data folder under `TARGET`, since /tmp may be memory, where a sync is free."""
    TARGET.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-data-", dir=TARGET) as data:
        command = [binary(), "serve", "--bind", "127.0.0.1:0", "--data", data, *flags]
        with serve(command, {"RUNELOOM_LOG": "warn"}) as server:
            yield replace(server, data=Path(data))


@dataclass
class Run:
    """A load's report, and what both sides used in its window. CPU is a share of one core."""

    report: dict[str, Any]
    server_cpu: float
    load_cpu: float
    rss_growth: float


def run_load(server: Server, command: Sequence[str], seconds: float) -> Run:
    """Runs, on the load's core, a command that prints a report like `runeloom load --json`."""
    with pinned(cores().load, command) as process, sampled(process.pid) as usage:
        try:
            output, _ = process.communicate(timeout=seconds + MOST_OVERHEAD_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failed("the load did not finish in time") from None
    if server.process.poll() is not None:
        raise Failed(f"the server exited with status {server.process.returncode}")
    try:
        report = json.loads(output)
    except ValueError:
        raise Failed(f"the load exited with status {process.returncode} and no report") from None
    if process.returncode != 0 and not report["errors"]:
        raise Failed(f"the load exited with status {process.returncode}")
    window = report["started"], report["started"] + report["seconds"]
    return Run(
        report,
        server_cpu=server.usage.cpu_share(*window),
        load_cpu=usage.cpu_share(*window),
        rss_growth=server.usage.rss(*window) - server.idle_rss,
    )


def load_runeloom(server: Server, seconds: float, **flags: float | str) -> Run:
    """Runs `runeloom load`, with `edit_rate=0` for `--edit-rate=0` and so on."""
    options = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    command = [binary(), "load", server.url, f"--seconds={seconds:g}", *options, "--json"]
    return run_load(server, command, seconds)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> None:
    """Prints Markdown that lines up as text too. Columns after the first `labels` are figures."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * (it - 1) + ("-" if index < labels else ":") for index, it in enumerate(widths)]
    for row in [header, rule, *rows]:
        cells = [
            cell.ljust(width) if index < labels else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        print(f"| {' | '.join(cells)} |")
