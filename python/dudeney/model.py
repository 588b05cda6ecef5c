"""Models, and the questions that can be put to them."""

import operator
import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from . import _native
from ._run import TICK, Run, start
from .errors import Stopped
from .results import (
    Answer,
    Certificate,
    Change,
    Claim,
    Comparison,
    Completion,
    Conjecture,
    Explanation,
    Facts,
    GridRead,
    Picture,
    Progress,
    Review,
    Row,
    Rule,
    Skipped,
    Solution,
    SquareFacts,
    StepFacts,
    Trimmed,
    Verdict,
)

Path = str | os.PathLike[str]
Watcher = Callable[[Progress], object]

READ_AHEAD = 64
"""How many boards `solutions` may find before they are asked for."""


class Model:
    """A puzzle in the model language, from `load` or `parse`.

    Each question takes the model's parameters as keywords: an integer, a list, or a diagram as a `str` of
    its text or the `pathlib.Path` of its file. It also takes:

    - `case`: one of the model's cases;
    - `params`: a dictionary of parameters, for a name that clashes with an option;
    - `time_limit`: in seconds, grounding included;
    - `bound`: asks for an objective of this value or better, in place of the best;
    - `engine` ("auto", "cdcl", "sat", "mip", "search", "frontier" or "local");
    - `threads`, `memory` (in bytes) and `symmetry`;
    - for `solve`, `trim` and `batch`, a `seed` that picks the board, unless a parameter has that name.
    """

    def __init__(self, native: _native.Model) -> None:
        self._model = native
        self.name: str = native.name()
        self.text: str = native.text()
        self.cases: list[str] = native.cases()

    def __repr__(self) -> str:
        return f"<dudeney.Model {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str, str, str], "Model"], tuple[str, str, str]]:
        return _parse, (self.name, self._model.file(), self.text)

    def parameters(self, case: str | None = None) -> list[str]:
        """The names of the parameters."""
        return self._model.parameters(case)

    def kinds(self, **keywords: object) -> list[str]:
        """The names of the kinds of piece, then of the tiles, then of the routes."""
        return self._ground(Run(keywords)).kinds()

    def grids(self, **keywords: object) -> list[GridRead]:
        """How each diagram that is given as a parameter is read: its size, and the lines that are skipped."""
        return _grids(self._ground(Run(keywords)))

    def solve(self, *, progress: Watcher | None = None, **keywords: object) -> Answer:
        """One solution; given an objective, a proved best one. `progress` is called ten times a second."""
        return self._answer(_native.Puzzle.solve, self._seeded(keywords), progress)

    def count(
        self,
        *,
        classes: bool = True,
        by: str | None = None,
        progress: Watcher | None = None,
        **keywords: object,
    ) -> Answer:
        """The number of solutions; given an objective, of the best ones. It is quicker without `classes`.

        `by` is an expression such as "count(Q)", for each value of which `totals_by` gives the total.
        """
        run = Run(keywords, classes)
        model = self if by is None else Model(self._model.counting_by(run.case, by))
        return model._answer(_native.Puzzle.count, run, progress)

    def another(self, first: Solution, /, **keywords: object) -> Solution | None:
        """A solution other than `first`, and at least as good. None proves that there is none."""
        run = Run(keywords)
        puzzle = self._ground(run)
        return _solution(run.wait(lambda: puzzle.another(first._diagram, run.options)))

    def facts(self, position: str | None = None, /, **keywords: object) -> Facts:
        """What each square holds in every solution, and what it may hold. `position` is half filled."""
        run = Run(keywords)
        try:
            puzzle = self._ground(run)
            return _facts(run.wait(lambda: puzzle.facts(position, run.options)))
        except Stopped:
            return Facts("stopped")

    def finish(self, position: str, /, **keywords: object) -> Completion:
        """Whether more can be added to a half-filled board so that it obeys the rules."""
        run = Run(keywords)
        puzzle = self._ground(run)
        return Completion(**_with_solution(run.wait(lambda: puzzle.finish(position, run.options))))

    def trim(
        self,
        param: str,
        /,
        *,
        symmetric: bool | str | Iterable[str] = (),
        blank: str = ".",
        **keywords: object,
    ) -> Trimmed:
        """Which clues of a diagram parameter can be spared, and a grid with none to spare.

        `symmetric` keeps their pattern: True stands for "half-turn". `blank` takes the place of a clue.
        A grid with no solution, or several, raises `Rejected`.
        """
        if isinstance(symmetric, bool):
            symmetric = ["half-turn"] if symmetric else []
        names = [symmetric] if isinstance(symmetric, str) else list(symmetric)
        run = self._seeded(keywords)
        puzzle = self._ground(run)
        found = _with_solution(run.wait(lambda: puzzle.trim(param, names, blank, run.options)))
        return Trimmed(**{**found, "picture": Picture(found["picture"])})

    def batch(
        self,
        question: Literal["solve", "unique", "count", "facts"],
        /,
        *,
        classes: bool = True,
        **keywords: object,
    ) -> list[Row]:
        """A row for each grid, in order. A bad grid fails alone, and its row has the error.

        The grids are a diagram parameter's value: a file or a folder, a text, or a list of texts.
        """
        run = self._seeded(keywords, classes)
        rows = run.wait(lambda: self._model.batch(question, run.case, run.params, run.options))
        return [_row(row, question == "facts") for row in rows]

    def solutions(self, *, classes: bool = False, **keywords: object) -> Iterator[Solution]:
        """Every solution or, with `classes`, the first of each class: lazily, and in a fixed order."""
        run = Run(keywords)
        return _listed(self._ground(run), classes, run)

    def judge(self, position: str, /, **keywords: object) -> Verdict:
        """Whether a position, in any form that `dudeney judge` reads, obeys the rules."""
        run = Run(keywords)
        puzzle = self._ground(run)
        found = run.wait(lambda: puzzle.judge(position))
        broken = [Rule(**rule) for rule in found["broken"]]
        return Verdict(found["valid"], found["score"], broken, found["notes"], Picture(found["picture"]))

    def explain(self, **keywords: object) -> Explanation:
        """A minimal set of rules that cannot hold together, or a solution if there is one."""
        run = Run(keywords)
        puzzle = self._ground(run)
        try:
            found = run.wait(lambda: puzzle.explain(run.options))
        except Stopped:
            found = puzzle.explanation_so_far(run.options)
        return Explanation(**{**_with_solution(found), "rules": [Rule(**rule) for rule in found["rules"]]})

    def unsolved(self, **keywords: object) -> Picture:
        """The grid as it is set, with its regions and clues."""
        return Picture(self._ground(Run(keywords)).unsolved())

    def check(self, only: str = "", **keywords: object) -> list[Claim]:
        """Recomputes the claims whose ID starts with `only`."""
        run = Run(keywords)
        if run.case is not None:
            raise TypeError("check takes no case: choose claims with `only`")
        return [
            Claim(**claim) for claim in run.wait(lambda: self._model.check(only, run.params, run.options))
        ]

    def snapshot(self, *, pin_time: float | None = None, **keywords: object) -> str:
        """The text of its snapshot. Each optimum, count and set of boards may take `pin_time` seconds."""
        run = _whole_model(keywords)
        return run.wait(lambda: self._model.snapshot(pin_time, run.options))

    def prove(
        self,
        folder: Path,
        /,
        *,
        count: bool = False,
        classes: bool = True,
        by: str | None = None,
        format: Literal["veripb", "drat"] = "veripb",
        compress: bool = False,
        **keywords: object,
    ) -> Certificate:
        """Writes a certificate of what `solve` gives or, with `count`, of the number of solutions too.

        `classes` and `by` are as for `count`. `compress` has the proof compressed by gzip.
        """
        run = Run(keywords, classes)
        model = self if by is None else Model(self._model.counting_by(run.case, by))
        puzzle, count = model._ground(run), count or by is not None
        return Certificate(**run.wait(lambda: puzzle.prove(folder, count, format, compress, run.options)))

    def export(
        self,
        format: Literal["dimacs", "wcnf", "opb", "lp", "icnf"],
        *,
        break_symmetry: bool = False,
        **keywords: object,
    ) -> str:
        """The text of a file for another solver."""
        run = Run(keywords)
        puzzle = self._ground(run)
        return run.wait(lambda: puzzle.export(format, break_symmetry, run.options))

    def decode(self, answer: str, /, **keywords: object) -> Solution | None:
        """The board in what another solver printed for an export, or None if it says that there is none."""
        run = Run(keywords)
        puzzle = self._ground(run)
        return _solution(run.wait(lambda: puzzle.decode(answer, run.options)))

    def _seeded(self, keywords: Mapping[str, Any], classes: bool = True) -> Run:
        rest = dict(keywords)
        is_option = "seed" in rest and "seed" not in self.parameters(rest.get("case"))
        seed = operator.index(rest.pop("seed")) if is_option else 0
        return Run(rest, classes, seed)

    def _ground(self, run: Run) -> _native.Puzzle:
        return run.wait(lambda: self._model.puzzle(run.case, run.params, run.options))

    def _answer(
        self,
        ask: Callable[[_native.Puzzle, _native.Options], dict[str, Any]],
        run: Run,
        watcher: Watcher | None,
    ) -> Answer:
        try:
            puzzle = self._ground(run)
        except Stopped:
            return Answer("stopped")

        def progress() -> Progress:
            return Progress(**_with_solution(puzzle.progress(run.options)))

        try:
            found = run.wait(lambda: ask(puzzle, run.options), lambda: watcher and watcher(progress()))
        except Stopped:
            found = puzzle.answer_so_far(run.options)
        return Answer(**_with_solution(found), grids=_grids(puzzle) or None)


def _grids(puzzle: _native.Puzzle) -> list[GridRead]:
    return [
        GridRead(**{**it, "skipped": [Skipped(**line) for line in it["skipped"]]}) for it in puzzle.grids()
    ]


def _picture(native: _native.Picture | None) -> Picture | None:
    return None if native is None else Picture(native)


def _facts(found: dict[str, Any]) -> Facts:
    squares = {each.pop("square"): SquareFacts(**each) for each in found["squares"]}
    steps = [StepFacts(**step) for step in found["steps"]]
    return Facts(**{**found, "squares": squares, "steps": steps, "picture": _picture(found["picture"])})


def _row(found: dict[str, Any], has_facts: bool) -> Row:
    answer, error = found["answer"], found["error"]
    if isinstance(error, Stopped):
        answer, error = Facts("stopped") if has_facts else Answer("stopped"), None
    elif answer is not None:
        answer = _facts(answer) if has_facts else Answer(**_with_solution(answer))
    second, picture = _solution(found["second"]), _picture(found["picture"])
    return Row(found["source"], found["title"], answer, error, found["unique"], second, picture)


def _solution(native: _native.Solution | None) -> Solution | None:
    return None if native is None else Solution(native)


def _whole_model(keywords: Mapping[str, object]) -> Run:
    run = Run(keywords)
    if run.case is not None or run.params or keywords.get("bound") is not None:
        raise TypeError("a snapshot is of a whole model, so it takes no case, parameter or bound")
    return run


def _with_solution(fields: dict[str, Any]) -> dict[str, Any]:
    return {**fields, "solution": _solution(fields["solution"])}


def _listed(puzzle: _native.Puzzle, classes: bool, run: Run) -> Iterator[Solution]:
    found: queue.SimpleQueue[Solution | None] = queue.SimpleQueue()
    room, is_closed = threading.Semaphore(READ_AHEAD), threading.Event()

    def visit(native: _native.Solution, class_size: int | None) -> bool:
        found.put(Solution(native, class_size))
        room.acquire()
        return not is_closed.is_set()

    listing = start(lambda: puzzle.visit(classes, visit, run.options))
    listing.add_done_callback(lambda _: found.put(None))
    try:
        while True:
            try:
                solution = found.get(timeout=TICK)
            except queue.Empty:
                run.warn()
                run.check_time()
                continue
            run.warn()
            if solution is None:
                return listing.result()
            room.release()
            yield solution
    finally:
        is_closed.set()
        run.options.stop()
        room.release()


def load(model: Path | int) -> Model:
    """The model in a file, or the built-in one of this name or number."""
    wanted = str(model) if isinstance(model, int) else os.fspath(model)
    return Model(Run({}).wait(lambda: _native.Model.find(wanted)))


def parse(text: str, name: str = "model") -> Model:
    """The model with this text. `name` stands for it in messages and certificates."""
    return _parse(name, name, text)


def _parse(name: str, file: str, text: str) -> Model:
    return Model(Run({}).wait(lambda: _native.Model.parse(name, file, text)))


def models() -> list[str]:
    """The names of the built-in models."""
    return _native.Model.built_in()


def snapshot(
    paths: Path | Iterable[Path], *, update: bool = False, pin_time: float | None = None, **keywords: object
) -> Review:
    """Compares the models in some files and folders with their stored snapshots, as the command does."""
    run = _whole_model(keywords)
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    found = run.wait(lambda: _native.snapshot(listed, update, pin_time, run.options))
    comparisons = [
        Comparison(**{**each, "changes": [Change(**change) for change in each["changes"]]})
        for each in found["comparisons"]
    ]
    return Review(**{**found, "comparisons": comparisons})


def verify(folder: Path) -> Certificate:
    """Checks a certificate, without running a solver. One that fails raises `Rejected`."""
    return Certificate(**Run({}).wait(lambda: _native.verify(folder)))


def fit(
    terms: Mapping[int, int | None] | Iterable[int | None], start: int = 1, variable: str = "n"
) -> Conjecture | None:
    """Conjectures a polynomial, a quasi-polynomial or a linear recurrence, if spare terms confirm one.

    The terms are keyed by the variable's value, or are listed from `start`. One that is None is not known.
    """
    pairs = terms.items() if isinstance(terms, Mapping) else enumerate(terms, start)
    known = {operator.index(n): operator.index(term) for n, term in pairs if term is not None}
    found = Run({}).wait(lambda: _native.fit(variable, known))
    return None if found is None else Conjecture(**found)
