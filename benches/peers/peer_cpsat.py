"""OR-Tools CP-SAT. Settings: `form` picks a formulation; the rest are SatParameters fields."""

from collections.abc import Callable

import ortools
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, IntVar

import board
from cases import Case, Report, Settings

VERSION = ortools.__version__


def _grid(m: CpModel, n: int) -> list[IntVar]:
    return [m.new_bool_var("") for _ in range(n * n)]


def _one_each(m: CpModel, x: list[IntVar], lines: list[board.Line]) -> None:
    for line in lines:
        m.add_exactly_one(x[s] for s in line)


def _at_most_one_each(m: CpModel, x: list[IntVar], lines: list[board.Line]) -> None:
    for line in lines:
        m.add_at_most_one(x[s] for s in line)


def _cover(m: CpModel, n: int, reach: list[list[int]]) -> list[IntVar]:
    x = _grid(m, n)
    for squares in reach:
        m.add_bool_or(x[s] for s in squares)
    return x


def _cover_by_lines(m: CpModel, n: int, pieces: IntVar | int) -> list[IntVar]:
    """Each square lies on an occupied line; each direction has at most `pieces` of those."""
    x = _grid(m, n)
    through: list[list[IntVar]] = [[] for _ in x]
    for family in board.queen_families(n):
        occupied = [m.new_bool_var("") for _ in family]
        m.add(sum(occupied) <= pieces)
        for flag, line in zip(occupied, family, strict=True):
            m.add_max_equality(flag, [x[s] for s in line])
            for s in line:
                through[s].append(flag)
    for flags in through:
        m.add_bool_or(flags)
    return x


def rooks(m: CpModel, n: int) -> list[IntVar]:
    x = _grid(m, n)
    _one_each(m, x, board.rook_lines(n))
    return x


def queens(m: CpModel, n: int) -> list[IntVar]:
    x = rooks(m, n)
    _at_most_one_each(m, x, board.bishop_lines(n))
    return x


def queens_cover(m: CpModel, n: int, k: int, form: str = "lines") -> None:
    x = _cover_by_lines(m, n, k) if form == "lines" else _cover(m, n, board.queen_reach(n))
    m.add(sum(x) == k)


def queen_domination(m: CpModel, n: int, form: str = "lines") -> None:
    k = m.new_int_var(0, n, "")
    x = _cover_by_lines(m, n, k) if form == "lines" else _cover(m, n, board.queen_reach(n))
    m.add(sum(x) == k)
    m.minimize(k)


def no_three_in_line(m: CpModel, n: int) -> None:
    x = _grid(m, n)
    for line in board.rook_lines(n):
        m.add(sum(x[s] for s in line) == 2)
    for line in board.slanted_lines(n):
        m.add(sum(x[s] for s in line) <= 2)


def crowded_chessboard(m: CpModel, n: int) -> None:
    queen, rook, bishop, knight = queens(m, n), rooks(m, n), _grid(m, n), _grid(m, n)
    _at_most_one_each(m, bishop, board.bishop_lines(n))
    m.add(sum(bishop) == 2 * n - 2)
    _at_most_one_each(m, knight, board.knight_pairs(n))
    for pieces in zip(queen, rook, bishop, knight, strict=True):
        m.add_at_most_one(pieces)
    m.maximize(sum(knight))


def unattacked(m: CpModel, n: int) -> None:
    queen, safe = _grid(m, n), _grid(m, n)
    m.add(sum(queen) == n)
    for line in board.queen_lines(n):
        occupied = m.new_bool_var("")
        for s in line:
            m.add_implication(queen[s], occupied)
            m.add_implication(safe[s], ~occupied)
    m.maximize(sum(safe))


def letter_blocks(m: CpModel, n: int, form: str = "squares") -> None:
    letters = [_grid(m, n) for _ in range(n)]
    for x in letters:
        _at_most_one_each(m, x, board.queen_lines(n))
    for square in zip(*letters, strict=True):
        m.add_at_most_one(square)
    if form != "rows":
        m.maximize(sum(sum(x) for x in letters))
        return
    rows = [x[r * n : r * n + n] for x in letters for r in range(n)]
    missing = [m.new_bool_var("") for _ in rows]  # this letter is absent from this row
    for flag, row in zip(missing, rows, strict=True):
        m.add_exactly_one(flag, *row)
    m.maximize(n * n - sum(missing))


def knight_guards(m: CpModel, n: int) -> None:
    m.minimize(sum(_cover(m, n, board.knight_moves(n))))


def knight_domination(m: CpModel, n: int) -> None:
    m.minimize(sum(_cover(m, n, board.knight_reach(n))))


def peaceable_queens(m: CpModel, n: int) -> None:
    white, black = _grid(m, n), _grid(m, n)
    for line in board.queen_lines(n):
        is_white = m.new_bool_var("")
        for s in line:
            m.add_implication(white[s], is_white)
            m.add_implication(black[s], ~is_white)
    army = m.new_int_var(0, n * n // 2, "")
    m.add(sum(white) == army)
    m.add(sum(black) == army)
    m.maximize(army)


MODELS: dict[str, Callable[..., object]] = {
    "queens": queens,
    "rooks": rooks,
    "queens-cover": queens_cover,
    "queen-domination": queen_domination,
    "no-three-in-line": no_three_in_line,
    "crowded-chessboard": crowded_chessboard,
    "unattacked": unattacked,
    "letter-blocks": letter_blocks,
    "knight-guards": knight_guards,
    "knight-domination": knight_domination,
    "peaceable-queens": peaceable_queens,
}


class _Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self) -> None:
        self.count += 1


class _Incumbent(cp_model.CpSolverSolutionCallback):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report

    def on_solution_callback(self) -> None:
        self.report(round(self.objective_value))


def solve(case: Case, settings: Settings, threads: int, report: Report) -> int:
    model = CpModel()
    form = {"form": settings.pop("form")} if "form" in settings else {}
    MODELS[case.model](model, **case.params, **form)
    solver = cp_model.CpSolver()
    for key, text in settings.items():
        if not solver.parameters.merge_text_format(f"{key}: {text}"):
            raise ValueError(f"bad CP-SAT parameter {key}={text}")
    counting = case.task == "count"
    solver.parameters.enumerate_all_solutions = counting
    solver.parameters.num_workers = 1 if counting else threads  # enumeration is sequential
    counter = _Counter()
    status = solver.solve(model, counter if counting else _Incumbent(report))
    if status != cp_model.OPTIMAL:
        raise RuntimeError(f"CP-SAT ended with {status}")
    return counter.count if counting else round(solver.objective_value)
