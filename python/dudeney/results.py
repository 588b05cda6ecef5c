"""What the questions give. A figure that is not known is None."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Literal

from . import _native
from .errors import Error

Outsider = Literal["external", "mip"]


class _Drawn:
    """A picture in all its forms. It is pickled, since drawing anew would mean grounding the puzzle."""

    def __init__(self, picture: "_native.Picture | _Drawn") -> None:
        self._text = picture.text()
        self._forms = {form: picture.draw(*form) for form in product((False, True), (False, True))}

    def text(self) -> str:
        return self._text

    def draw(self, as_tikz: bool, black_and_white: bool) -> str:
        return self._forms[as_tikz, black_and_white]


class Picture:
    """A board. It prints as text, and draws itself in a notebook."""

    def __init__(self, native: _native.Picture) -> None:
        self._picture: _native.Picture | _Drawn = native

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_picture": _Drawn(self._picture)}

    def svg(self, *, black_and_white: bool = False) -> str:
        """An SVG document."""
        return self._picture.draw(False, black_and_white)

    def tikz(self, *, black_and_white: bool = False) -> str:
        r"""A TikZ picture, for a LaTeX document that has `\usepackage{tikz}`."""
        return self._picture.draw(True, black_and_white)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return self._picture.text().rstrip("\n")


def sheet(
    pictures: Iterable[Picture] | Mapping[str, Picture], *, tikz: bool = False, black_and_white: bool = False
) -> str:
    """Many boards as one SVG document or in TikZ. Each has its key for a caption, or else its number."""
    named = pictures.items() if isinstance(pictures, Mapping) else enumerate(pictures, 1)
    natives = []
    for caption, picture in named:
        if isinstance(picture._picture, _Drawn):
            raise TypeError("a picture that has been pickled or copied cannot be put on a sheet")
        natives.append((str(caption), picture._picture))
    return _native.sheet(natives, tikz, black_and_white)


class Solution(Picture, Mapping[str, list[str]]):
    """A board that obeys the rules: the squares of each kind and tile, and those of each route in order."""

    def __init__(self, native: _native.Solution, class_size: int | None = None) -> None:
        super().__init__(native.picture())
        self._diagram = native.diagram()
        self._copies = native.copies()
        self._squares = native.squares()
        self.class_size = class_size
        """How many solutions its class has, if classes were listed."""

    def copies(self, tile: str) -> list[list[str]]:
        """The squares of each copy of a tile."""
        return [list(copy) for copy in self._copies[tile]]

    def __getitem__(self, name: str) -> list[str]:
        return list(self._squares[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._squares)

    def __len__(self) -> int:
        return len(self._squares)

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and (
            not isinstance(other, Solution) or repr(self) == repr(other)
        )

    def __hash__(self) -> int:
        return hash(repr(self))


@dataclass(frozen=True)
class Skipped:
    """A line of a grid's text that is no row, and what it was taken for."""

    line: int
    role: str
    text: str


@dataclass(frozen=True)
class GridRead:
    """How a diagram that was given as a parameter was read."""

    param: str
    width: int
    height: int
    skipped: list[Skipped]
    read_as_empty: list[str]
    """The signs, such as `0` or `-`, that were taken for empty cells."""


@dataclass(frozen=True, repr=False)
class Answer:
    """What is known when a run ends. `optimum`, `total` and `fundamental` are given only if proved."""

    status: Literal["proved", "impossible", "stopped"]
    optimum: int | None = None
    total: int | None = None
    fundamental: int | None = None
    classes_of: dict[int, int] | None = None
    """The number of classes of each size."""
    totals_by: dict[int, int] | None = None
    """The total for each value of the expression given as `by`."""
    best: int | None = None
    """The value of the best solution found, when that is not proved to be the optimum."""
    bound: int | None = None
    """The value that a stopped run had proved the objective not to beat."""
    at_least: int | None = None
    """How many solutions a stopped count had found."""
    solution: Solution | None = None
    symmetries: dict[str, int] | None = None
    """With the classes: `declared` and `kept`, if not all the symmetries are known to keep the rules."""
    on_word_of: Outsider | None = None
    """The solver that is trusted, unchecked, for there being no board, no better one or no other."""
    grids: list[GridRead] | None = None
    """How the diagrams that were given as parameters were read, if there are any."""

    def __repr__(self) -> str:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        known = (
            f"{name}={_in_full(value)}"
            for name, value in values.items()
            if value is not None and name != "solution"
        )
        return f"Answer({', '.join(known)}{', solution=...' if self.solution is not None else ''})"


def _in_full(value: object) -> str:
    """`repr`, but for integers of any size: Python refuses to write one of more than 4,300 digits."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_in_full(item)}" for key, item in value.items()) + "}"
    return str(Decimal(value)) if isinstance(value, int) else repr(value)


@dataclass(frozen=True)
class SquareFacts:
    """The kinds, tiles and routes that are on a square in every solution, and those that are in some."""

    holds: list[str]
    may_hold: list[str]
    may_be_empty: bool
    open: bool
    """Whether two solutions differ on it, if only in how a tile lies or a route passes."""


@dataclass(frozen=True)
class StepFacts:
    """A step that a route takes in some solution. Only an open, directed route gives it a direction."""

    route: str
    squares: tuple[str, str]
    always: bool


@dataclass(frozen=True)
class Facts:
    """What the solutions have in common; given an objective, the best ones. A fact needs "proved"."""

    status: Literal["proved", "impossible", "stopped"]
    optimum: int | None = None
    open: list[str] | None = None
    """The squares on which two solutions differ."""
    squares: dict[str, SquareFacts] = field(default_factory=dict, repr=False)
    steps: list[StepFacts] = field(default_factory=list, repr=False)
    picture: Picture | None = field(default=None, repr=False)
    notes: list[str] = field(default_factory=list)
    """What the reader of the position took for granted."""
    on_word_of: Outsider | None = None


@dataclass(frozen=True)
class Completion:
    """One way to finish a half-filled board, if there is any. It is true if there is."""

    solution: Solution | None
    notes: list[str]

    def __bool__(self) -> bool:
        return self.solution is not None


@dataclass(frozen=True)
class Trimmed:
    """A grid whose one solution is that of the given grid. If "proved", it has no clue to spare."""

    status: Literal["proved", "stopped"]
    grid: str
    """Its rows, as a diagram parameter takes them."""
    clues: list[str]
    """The squares of the given grid's clues."""
    spare: list[str] | None
    """Those of which any one could be spared by itself."""
    removed: list[str]
    picture: Picture = field(repr=False)
    solution: Solution = field(repr=False)
    on_word_of: Outsider | None = None


@dataclass(frozen=True)
class Row:
    """What came of one grid of a batch: an answer, or an error."""

    source: str
    """Its file and, if that holds many, its first line."""
    title: str | None
    answer: Answer | Facts | None
    error: Error | None
    unique: bool | None
    """Whether its solution is the only one, if that was asked and is known."""
    second: Solution | None = field(repr=False)
    picture: Picture | None = field(repr=False)
    """The grid as it is set."""


@dataclass(frozen=True)
class Progress:
    """How far a run has come: the best value and board so far, the bound, and the share that is done."""

    best: int | None
    bound: int | None
    share: float | None
    solution: Solution | None


@dataclass(frozen=True)
class Rule:
    """One instance of a rule, with the squares on which a position breaks it."""

    line: int
    label: str | None
    instance: str | None
    text: str
    squares: list[str]


@dataclass(frozen=True)
class Verdict:
    """What the referee says of a position. It is true if the position is valid."""

    valid: bool
    score: int | None
    broken: list[Rule]
    notes: list[str]
    """What the reader took for granted, such as that `#` is an empty square."""
    picture: Picture

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class Explanation:
    """A solution, or else rules that cannot hold together. They are minimal unless the run was stopped."""

    solution: Solution | None
    rules: list[Rule]
    minimal: bool
    on_word_of: Outsider | None = None
    """The solver that is trusted, unchecked, for the conflict."""


@dataclass(frozen=True)
class Claim:
    """A claim, recomputed. Its values are written as a model would write them."""

    id: str
    line: int
    value: str
    expected: str
    printed: str | None
    holds: bool


@dataclass(frozen=True)
class Change:
    """A value or a board that is not as the stored snapshot has it. `before` is None if it is new."""

    entry: str
    name: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Comparison:
    """A model and its stored snapshot, as they stood before any update. An orphan has no model."""

    model: Path | None
    snapshot: Path
    standing: Literal["same", "changed", "new", "orphan", "error"]
    updated: bool
    changes: list[Change]
    false_claims: list[str]
    errors: list[str]


@dataclass(frozen=True)
class Review:
    """What `snapshot` has found. It prints as the command's diff, and is true if it `passes`."""

    passes: bool
    comparisons: list[Comparison]
    diff: str
    markdown: str
    svg: str

    def __bool__(self) -> bool:
        return self.passes

    def __repr__(self) -> str:
        return self.diff.rstrip("\n")


@dataclass(frozen=True)
class Certificate:
    """What a certificate establishes. Unless the model is `built_in`, its name is only a label."""

    puzzle: str
    built_in: bool
    status: Literal["proved", "impossible"]
    optimum: int | None
    total: int | None
    fundamental: int | None
    totals_by: dict[int, int] | None
    statement: str


@dataclass(frozen=True)
class Conjecture:
    """A formula that `fitted` terms determine, and `confirmed` others agree with. Nothing proves it."""

    kind: Literal["polynomial", "quasi-polynomial", "recurrence"]
    formula: str
    holds_from: int
    fitted: int
    confirmed: int
