"""Large grid puzzles, made from a seed round a planted answer. They may have other answers too."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from pathlib import Path
from random import Random

from measure import HERE, Bench, Run, install_peers, median, timed

Cell = tuple[int, int]  # Row from the top, and column.
ACROSS, DOWN = (0, 1), (1, 0)
WAYS = [ACROSS, DOWN, (0, -1), (-1, 0)]


@dataclass(frozen=True)
class Grid:
    """One puzzle, as the text of each of our parameters and as puzzlekit reads it."""

    params: Mapping[str, str]
    theirs: str


def cells(size: int) -> list[Cell]:
    return list(product(range(size), range(size)))


def beside(cell: Cell) -> list[Cell]:
    return [(cell[0] + down, cell[1] + across) for down, across in WAYS]


def ray(cell: Cell, way: Cell, within: set[Cell]) -> list[Cell]:
    after = (cell[0] + way[0], cell[1] + way[1])
    return [after, *ray(after, way, within)] if after in within else []


def draw(size: int, texts: Mapping[Cell, str], otherwise: str) -> str:
    return "\n".join(" ".join(texts.get((y, x), otherwise) for x in range(size)) for y in range(size))


def akari(size: int, random: Random) -> Grid:
    white = {cell for cell in cells(size) if random.random() > 0.25}
    lamps: set[Cell] = set()
    for cell in random.sample(sorted(white), len(white)):
        if not any(lamps.intersection(ray(cell, way, white)) for way in WAYS):
            lamps.add(cell)
    walls = [cell for cell in cells(size) if cell not in white]
    clues = {
        wall: str(len(lamps.intersection(beside(wall)))) if random.random() < 0.6 else "#" for wall in walls
    }
    return Grid({"grid": draw(size, clues, ".")}, draw(size, clues, "-").replace("#", "x"))


def slitherlink(size: int, random: Random) -> Grid:
    inside = {(size // 2, size // 2)}
    round_a_cell = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    for y, x in random.choices(cells(size), k=200 * size * size):
        ring = [(y + down, x + across) in inside for down, across in round_a_cell]
        # A cell that touches the inside along one stretch makes no hole.
        if sum(ring[1::2]) == 1 and sum(ring[i] != ring[i - 1] for i in range(8)) == 2:
            inside.add((y, x))
    shown = [cell for cell in cells(size) if random.random() < 0.6]
    clues = {
        cell: str(sum((other in inside) != (cell in inside) for other in beside(cell))) for cell in shown
    }
    return Grid({"grid": draw(size, clues, ".")}, draw(size, clues, "-"))


def nonogram(size: int, random: Random) -> Grid:
    def clues(lines: Sequence[Sequence[bool]]) -> str:
        runs = [[len(list(run)) for is_black, run in groupby(line) if is_black] for line in lines]
        return "\n".join(" ".join(map(str, line)) for line in runs)

    rows = [[random.random() < 0.6 for _ in range(size)] for _ in range(size)]
    across, down = clues(rows), clues(list(zip(*rows, strict=True)))
    return Grid({"across": across, "down": down}, f"{down}\n{across}")


def kakuro(size: int, random: Random) -> Grid:
    digits: dict[Cell, int] = {}
    for cell in cells(size):
        words = [ray(cell, way, set(digits)) for way in WAYS]
        free = sorted(set(range(1, 10)) - {digits[other] for word in words for other in word})
        if min(cell) > 0 and free and max(map(len, words)) < 5 and random.random() > 0.15:
            digits[cell] = random.choice(free)
    sums = {
        cell: [
            str(sum(digits[other] for other in ray(cell, way, set(digits))) or "") for way in (DOWN, ACROSS)
        ]
        for cell in cells(size)
        if cell not in digits
    }
    ours = {cell: "\\".join(pair) if any(pair) else "#" for cell, pair in sums.items()}
    theirs = {cell: ",".join(pair) if any(pair) else "-" for cell, pair in sums.items()}
    return Grid({"grid": draw(size, ours, ".")}, draw(size, theirs, "0"))


MAKERS: list[tuple[Callable[[int, Random], Grid], list[int]]] = [
    (akari, [20, 50]),
    (slitherlink, [15, 30]),
    (nonogram, [15, 30]),
    (kakuro, [10, 16]),
]


def beside_puzzlekit(bench: Bench, genre: str, size: int, grid: Grid) -> tuple[Run, Run]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {**grid.params, "theirs": f"{size} {size}\n{grid.theirs}"}.items():
            Path(folder, name).write_text(text)
        params = [word for name in grid.params for word in ("-p", f"{name}=@{Path(folder, name)}")]
        runner = [bench.python or install_peers(), HERE / "peers" / "peer_puzzlekit.py"]

        def theirs() -> Run:
            run, output = timed([*runner, genre, Path(folder, "theirs"), str(bench.limit)])
            answer = json.loads(output)
            return Run(answer["seconds"], run.mebibytes, answer["proved"])

        return median(lambda: bench.once(["solve", genre, *params, "--threads", "1"], {})), median(theirs)


def races(bench: Bench) -> Iterator[tuple[str, Run, Run]]:
    for make, sizes in MAKERS:
        for size in sizes:
            genre = make.__name__
            yield f"{genre}, {size} x {size}", *beside_puzzlekit(bench, genre, size, make(size, Random(size)))
