"""Builds the contenders, and times one run of each. A wrong or unproved answer is never timed as right."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cases import Case

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
WORKSHOP = TARGET / "benches"

STOPPED = 3  # dudeney's exit status at its time limit
MOST_REPEATS = 5
ENOUGH_SECONDS = 1.0


class Failure(Exception):
    """A contender failed, or gave a wrong answer."""


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    finished: bool = True
    answer: Mapping[str, Any] = field(default_factory=dict)


def timed(command: Sequence[str | Path], allowed: Sequence[int] = (0,)) -> tuple[Run, str]:
    """Run a command, and give its wall-clock time, its peak memory and its output."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in allowed:
            words = " ".join(map(str, command))
            raise Failure(f"`{words}` ended with status {process.returncode}: {errors.read().strip()}")
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, peak), output.read()


def median(attempt: Callable[[], Run]) -> Run:
    """Repeat a short run, since one alone is mostly noise."""
    runs = [attempt()]
    while len(runs) < MOST_REPEATS and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(attempt())
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def prepare(*command: str | Path) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode != 0:
        raise Failure(f"`{' '.join(map(str, command))}` failed")


@cache
def build(features: str) -> Path:
    """A copy of the release binary, which a build with other features would overwrite."""
    prepare("cargo", "build", "--release", "--locked", f"--features={features}")
    WORKSHOP.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(TARGET / "release" / "dudeney", WORKSHOP / f"dudeney{features}"))


@cache
def install_peers() -> Path:
    environment, wanted = WORKSHOP / "venv", HERE / "peers" / "requirements.txt"
    python, installed = environment / "bin" / "python", environment / "requirements.txt"
    if not installed.exists() or installed.read_text() != wanted.read_text():
        prepare(sys.executable, "-m", "venv", environment)
        prepare(python, "-m", "pip", "install", "--quiet", "--requirement", wanted)
        shutil.copy(wanted, installed)
    return python


@cache
def build_special(name: str) -> Path:
    """Compile one of the special-purpose programs in `peers/`."""
    WORKSHOP.mkdir(parents=True, exist_ok=True)
    prepare("cc", "-O3", "-march=native", "-o", WORKSHOP / name, HERE / "peers" / f"{name}.c")
    return WORKSHOP / name


@dataclass(frozen=True)
class Bench:
    """The contenders, and the seconds that each run may take."""

    limit: float
    binary: Path | None = None
    python: Path | None = None
    module: Path | None = None
    has_site: bool = False

    def dudeney(self, features: str = "") -> Path:
        return self.binary or build(features)

    def ours(self, words: str, expected: Mapping[str, object], features: str = "") -> Run:
        """Time a command line, in which a `.puzzle` file is one of those in `models/`."""
        arguments = [HERE / "models" / word if word.endswith(".puzzle") else word for word in words.split()]
        return median(lambda: self.once(arguments, expected, features))

    def case(self, case: Case, engine: str = "auto") -> Run:
        command, key = ("count", "total") if case.task == "count" else ("solve", "optimum")
        params = " ".join(f"-p {name}={value}" for name, value in case.params.items())
        return self.ours(
            f"{command} {case.model}.puzzle {params} --threads 1 --engine {engine}", {key: case.value}
        )

    def once(
        self, arguments: Sequence[str | Path], expected: Mapping[str, object], features: str = ""
    ) -> Run:
        command = [self.dudeney(features), *arguments, "--json", "--time-limit", str(self.limit)]
        run, output = timed(command, allowed=(0, STOPPED))
        answer = json.loads(output or '{"status": "stopped"}')
        finished = answer["status"] != "stopped"
        for key, value in {"status": "proved", **expected}.items():
            if finished and answer.get(key) != value:
                words = " ".join(map(str, arguments))
                raise Failure(f"`dudeney {words}` gave {key} {answer.get(key)}, but {value} is right")
        return Run(run.seconds, run.mebibytes, finished, answer)

    def peer(self, name: str, case: str) -> Run:
        """Time a peer on one thread, without starting Python. Its runner fails on a wrong answer."""

        def attempt() -> Run:
            runner = [self.python or install_peers(), HERE / "peers" / "peers.py"]
            run, output = timed([*runner, name, case, "--limit", str(self.limit)])
            answer = json.loads(output)
            return Run(answer["seconds"], run.mebibytes, answer["proved"], answer)

        return median(attempt)
