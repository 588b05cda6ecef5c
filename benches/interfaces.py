"""The same questions through the command, Python and the page, on one thread but for `verify` and `judge`."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cases import Case, load_cases
from measure import HERE, ROOT, WORKSHOP, Bench, Failure, Run, median, prepare, timed

WEB = ROOT / "web"


@dataclass(frozen=True)
class Command:
    """How each interface asks it, and patterns for the figure on which they must agree."""

    words: str
    printed: str
    tab: str = "Ask"
    button: str | None = None
    shown: str = ""


COMMANDS = {
    "solve": Command("solve {model} {n} {one}", r"optimum: +(\d+)", "Ask", "Solve", r"optimum\s+(\d+)"),
    "count": Command("count {model} {n} {one}", r"total: +(\d+)", "Ask", "Count", r"total\s+(\d+)"),
    "list": Command("list {model} {n} {one} --limit 12", r"solution (\d+)", "Ask", "List", r"solution (\d+)"),
    "unique": Command(
        "solve {model} {n} {one} --unique", r"unique: +(\w+)", "Ask", "Unique", r"unique\s+(\w+)"
    ),
    "facts": Command("facts {model} {n} {one}", r"open: +(\d+) sq", "Ask", "Facts", r"open\s+(\d+)"),
    "explain": Command(
        "explain {model} {n} {one}", r"These (\d+) rules", "Ask", "Explain", r"These (\d+) rules"
    ),
    "check": Command("check {model} {one} --json", r'"value":(\d+)', "Ask", "Check", r"holds\s+\S+\s+(\d+)"),
    "sweep": Command(
        "sweep {model} n=1..{size} {one} --json", r'"total":(\d+)', "Ask", "Sweep", r"(\d+)\s+proved"
    ),
    "finish": Command(
        "judge {model} {folder}/position {n} --partial",
        r"(can) be finished",
        "Play",
        "Fill in the rest",
        r"(can) be",
    ),
    "export": Command("export {model} {n} --format dimacs", "", "Take away", "Export", r"(\d+) bytes"),
    "prove": Command(
        "prove {model} {n} {one} -o {folder}/proof --json",
        r'"optimum":(\d+)',
        "Take away",
        "Prove",
        r"proved\D+(\d+)",
    ),
    "verify": Command("verify {folder}/proof --json", r'"optimum":(\d+)'),
}
POSITION = "Xa1"


@dataclass(frozen=True)
class Work:
    command: str
    model: str
    n: int
    published: int | None = None  # From the source that the model names.

    def text(self) -> str:
        text = (HERE / "models" / "research" / f"{self.model}.puzzle").read_text()
        claim = f'claim "total": total(n = {self.n}) is {self.published}\n'
        return text + claim if self.command == "check" else text

    def __str__(self) -> str:
        return f"{self.command}: {self.model}, n = {self.n}"


WORKS = [
    Work("solve", "polyomino-blocking", 5, 9),
    Work("solve", "polyomino-blocking", 10, 43),
    Work("count", "costas-arrays", 6, 116),
    Work("count", "costas-arrays", 11, 4368),
    Work("list", "costas-arrays", 6),
    Work("list", "langford", 24),
    Work("unique", "triangle-queens", 9),
    Work("unique", "escaping-bishops", 8),
    Work("facts", "costas-arrays", 5),
    Work("facts", "no-square", 7),
    Work("explain", "langford", 5),
    Work("explain", "langford", 9),
    Work("check", "costas-arrays", 5, 40),
    Work("check", "costas-arrays", 10, 2160),
    Work("sweep", "costas-arrays", 5, 40),
    Work("sweep", "costas-arrays", 11, 4368),
    Work("finish", "costas-arrays", 6),
    Work("finish", "costas-arrays", 14),
    Work("export", "no-square", 6),
    Work("export", "no-square", 60),
    Work("prove", "polyomino-blocking", 5, 9),
    Work("prove", "polyomino-blocking", 8, 27),
    Work("verify", "polyomino-blocking", 5, 9),
    Work("verify", "polyomino-blocking", 8, 27),
]


@dataclass(frozen=True)
class Shown:
    """A run on the page."""

    first: float
    seconds: float
    shown: str


@cache
def build_site() -> None:
    prepare("npm", "--prefix", WEB, "ci")
    prepare("npm", "--prefix", WEB, "run", "build")


@cache
def install_module() -> Path:
    python = WORKSHOP / "module" / "bin" / "python"
    prepare(sys.executable, "-m", "venv", WORKSHOP / "module")
    prepare(python, "-m", "pip", "install", "--quiet", "--force-reinstall", ROOT)
    return python


def page_job(command: str, name: str, text: str, params: Mapping[str, int]) -> dict[str, object]:
    position = POSITION if command == "finish" else ""
    fields = {} if command == "sweep" else {name: str(value) for name, value in params.items()}
    draft = {"name": name, "text": text, "case": "", "params": fields, "position": position}
    job: dict[str, object] = {
        "draft": draft,
        "tab": COMMANDS[command].tab,
        "button": COMMANDS[command].button,
    }
    return {**job, "ranges": f"n=1..{params['n']}"} if command == "sweep" else job


def on_the_page(bench: Bench, jobs: Sequence[object]) -> list[Shown]:
    if not bench.has_site:
        build_site()
    ran = subprocess.run(
        ["node", WEB / "bench.mjs"], input=json.dumps(jobs), capture_output=True, text=True, check=False
    )
    if ran.returncode != 0:
        raise Failure(f"the page failed: {ran.stderr.strip()}")
    return [Shown(**json.loads(line)) for line in ran.stdout.splitlines()]


def last_match(pattern: str, text: str) -> str:
    found: list[str] = re.findall(pattern, text)
    if not found:
        raise Failure(f"no answer of the form {pattern} is in: {text[:400]}")
    return found[-1]


def cases_on_the_page(bench: Bench) -> Iterator[tuple[Case, Run, Shown]]:
    for case in load_cases().values():
        command = "count" if case.task == "count" else "solve"
        text = (HERE / "models" / f"{case.model}.puzzle").read_text()
        [shown] = on_the_page(bench, [page_job(command, case.model, text, case.params)])
        if last_match(COMMANDS[command].shown, shown.shown) != str(case.value):
            raise Failure(f"the page is wrong on {case.name}: {shown.shown}")
        yield case, bench.case(case), shown


def through_command(bench: Bench, work: Work, model: Path) -> tuple[float, str]:
    def run(command: Command) -> Run:
        blanks = {"model": model, "folder": model.parent, "size": work.n}
        words = command.words.replace("{n}", f"-p n={work.n}").replace("{one}", "--threads 1").split()
        # A second solution is exit status 1.
        run, output = timed([bench.dudeney(), *(word.format(**blanks) for word in words)], allowed=(0, 1))
        figure = last_match(command.printed, output) if command.printed else str(len(output.encode()))
        return Run(run.seconds, run.mebibytes, answer={"figure": figure})

    if work.command == "verify":
        run(COMMANDS["prove"])
    middle = median(lambda: run(COMMANDS[work.command]))
    return middle.seconds, middle.answer["figure"]


def through_python(bench: Bench, work: Work, model: Path) -> tuple[float, str]:
    python = bench.module or install_module()
    _, output = timed([python, HERE / "through_python.py", work.command, model, str(work.n), POSITION])
    seconds, figure = output.split()
    return float(seconds), figure


def commands(bench: Bench) -> Iterator[tuple[Work, dict[str, float]]]:
    """The seconds through each interface that has the command."""
    for work in WORKS:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, f"{work.model}.puzzle")
            model.write_text(work.text())
            Path(folder, "position").write_text(POSITION)
            runs = {
                "command": through_command(bench, work, model),
                "Python": through_python(bench, work, model),
            }
        if COMMANDS[work.command].button:
            [shown] = on_the_page(bench, [page_job(work.command, work.model, work.text(), {"n": work.n})])
            runs["page"] = shown.seconds, last_match(COMMANDS[work.command].shown, shown.shown)
        figures = {figure for _, figure in runs.values()} | (
            {str(work.published)} if work.published else set()
        )
        if len(figures) > 1:
            raise Failure(f"the answers to {work} differ: {runs}")
        yield work, {name: seconds for name, (seconds, _) in runs.items()}
