"""A world on disk to serve: levels and designs of chosen sizes, and an author who saves."""

import itertools
import random
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, TARGET, binary

# A picture, a level and a rule, each with the form of a comment there.
SAVED = {
    "assets/creatures/shade.svg": "<!-- {} -->",
    "world/levels/meadow.toml": "# {}",
    "world/rules/creatures/shade.luau": "-- {}",
}
BOUNCER = ROOT / "tests/cases/arena/design.toml"
# One wisp's mind, of ten runes. A larger design has many copies of it.
MIND = """
wall{n} = {{ kind = "eye", for = "solid" }}
foe{n} = {{ kind = "eye", for = "monster", range = 3 }}
whim{n} = {{ kind = "chance", odds = [1, {odds}] }}
beat{n} = {{ kind = "clock", every = 3 }}
tired{n} = {{ kind = "counter", to = 5, up = "beat{n}", reset = "whim{n}" }}
shy{n} = {{ kind = "or", a = "wall{n}", b = "foe{n}" }}
veer{n} = {{ kind = "and", a = "whim{n}", b = "tired{n}" }}
clear{n} = {{ kind = "not", in = "shy{n}" }}
turn{n} = {{ kind = "right", in = ["shy{n}", "veer{n}"] }}
go{n} = {{ kind = "move", in = "clear{n}" }}
"""


@dataclass
class World:
    path: Path

    def level(self, name: str, rows: list[list[str]], shades: list[list[int]], more: str) -> str:
        placed = ", ".join(f'{{ kind = "shade", at = {at} }}' for at in shades)
        lines = [more, 'map = """', *map(" ".join, rows), '"""', f"place = [{placed}]"]
        (self.path / f"world/levels/{name}.toml").write_text("\n".join(lines))
        return name

    def field(self, side: int, creatures: int = 10) -> str:
        """A square sandbox with one wisp and some shades."""
        dice = random.Random(side)
        rows = [dice.choices(".#", [9, 1], k=side) for _ in range(side)]
        free = [[x, y] for y in range(side) for x in range(side) if rows[y][x] == "."]
        (column, row), *shades = dice.sample(free, 1 + creatures)
        rows[row][column] = "@"
        return self.level(f"field-{side}", rows, shades, "sandbox = true")

    def clearing(self) -> str:
        """A puzzle whose proof, for `BOUNCER`, takes all that a server allows."""
        rows = [["."] * 7 for _ in range(6)]
        rows[0][0], rows[-1][-1] = "@", "X"
        return self.level("clearing", rows, [[6, 0], [0, 5]], "")

    def design(self, runes: int) -> str:
        minds = (MIND.format(n=n, odds=min(10 * runes, 1000)) for n in range(runes // 10))
        path = self.path / f"design-{runes}.toml"
        path.write_text("[runes]" + "".join(minds))
        return str(path)

    @contextmanager
    def author(self, seconds: float) -> Iterator[None]:
        """Saves a file this often, each time with bytes that it has never had."""
        first = {name: (self.path / name).read_text() for name in SAVED}
        stopped = threading.Event()

        def save() -> None:
            for version, name in enumerate(itertools.cycle(SAVED)):
                if stopped.wait(seconds):
                    return
                (self.path / name).write_text(f"{first[name]}{SAVED[name].format(version)}\n")

        thread = threading.Thread(target=save)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()


@contextmanager
def new_world() -> Iterator[World]:
    TARGET.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-world-", dir=TARGET) as folder:
        path = Path(folder) / "bench"
        subprocess.run([binary(), "init", path], check=True, capture_output=True)
        yield World(path)
