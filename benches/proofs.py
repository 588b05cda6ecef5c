"""Makes and checks large certificates, on two threads."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measure import HERE, WORKSHOP, Bench, Failure, Run, prepare, timed

TRIANGLE = str(HERE / "models" / "research" / "triangle-queens.puzzle")
GRID = str(HERE / "models" / "local" / "grid-domination.puzzle")
SNAKE = str(HERE / "models" / "local" / "grid-snake.puzzle")
RECTANGLES = str(HERE / "models" / "research" / "no-rectangle-zarankiewicz.puzzle")


@dataclass(frozen=True)
class Claim:
    model: str
    n: int | None
    value: int
    is_count: bool = False

    def arguments(self) -> list[str]:
        params = [] if self.n is None else ["-p", f"n={self.n}"]
        return [self.model, *params] + ["--count"] * self.is_count

    def __str__(self) -> str:
        return f"`{' '.join([Path(self.model).stem, *self.arguments()[1:]])}`"


# The values are from OEIS A075458, A250000, A001366, A274616, A104519, A072567 and A331968, from Dudeney, and
# from the sources that the last five models name.
LARGE = [
    Claim("queen-domination", 13, 7),
    Claim("peaceable-queens", 9, 12),
    Claim("316", 10, 22),
    Claim(TRIANGLE, 40, 27),
    Claim(GRID, 14, 47),
    Claim(RECTANGLES, 7, 21),
    Claim(SNAKE, 7, 33),
    Claim("303", None, 20),
    Claim(str(HERE / "models" / "research" / "salem-spencer.puzzle"), 50, 16),
    Claim(str(HERE / "models" / "research" / "knight-domination.puzzle"), 14, 32),
    Claim(str(HERE / "models" / "research" / "lights-out.puzzle"), 18, 188),
    Claim(str(HERE / "models" / "local" / "grid-dominating-sets.puzzle"), 9, 155026375803222057878889, True),
    Claim(str(HERE / "models" / "local" / "domino-tilings.puzzle"), 6, 53060477521960000, True),
]


@dataclass(frozen=True)
class Certificate:
    claim: Claim
    prove: Run
    megabytes: float = 0
    verify: Run | None = None
    veripb: Run | None = None


@cache
def install_veripb() -> Path:
    if found := shutil.which("veripb"):
        return Path(found)
    prepare("cargo", "install", "--quiet", "--locked", "--root", WORKSHOP, "veripb@3.0.2")
    return WORKSHOP / "bin" / "veripb"


def prove(bench: Bench, claim: Claim, folder: Path) -> Run:
    arguments: Sequence[str | Path] = ["prove", *claim.arguments(), "-o", folder, "--threads", "2"]
    return bench.once(arguments, {"total" if claim.is_count else "optimum": claim.value})


def certify(bench: Bench, claim: Claim) -> Certificate:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        made = prove(bench, claim, folder)
        if not made.finished:
            return Certificate(claim, made)
        ours, _ = timed([bench.dudeney(), "verify", folder, "--threads", "2"])
        theirs, verdict = timed([install_veripb(), folder / "formula.opb", folder / "proof.pbp"])
        if "s VERIFIED" not in verdict or "assumptions" in verdict:
            raise Failure(f"veripb does not accept the proof of {claim}: {verdict.strip()}")
        return Certificate(claim, made, (folder / "proof.pbp").stat().st_size / 1e6, ours, theirs)
