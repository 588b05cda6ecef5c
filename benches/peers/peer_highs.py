"""HiGHS, optimum cases only. Settings: `form` picks a formulation; the rest are HiGHS options."""

from collections.abc import Callable
from importlib.metadata import version

from highspy import Highs, HighsModelStatus, HighsStatus, ObjSense
from highspy.highs import highs_var

import board
from cases import Case, Report, Settings

VERSION = version("highspy")


def _grid(h: Highs, n: int, cost: int = 0) -> list[highs_var]:
    return [h.addBinary(obj=cost) for _ in range(n * n)]


def _at_most_one_each(h: Highs, x: list[highs_var], lines: list[board.Line]) -> None:
    h.addConstrs(h.qsum(x[s] for s in line) <= 1 for line in lines)


def _cover(h: Highs, n: int, reach: list[list[int]]) -> None:
    x = _grid(h, n, cost=1)
    h.addConstrs(h.qsum(x[s] for s in squares) >= 1 for squares in reach)


def queen_domination(h: Highs, n: int, form: str = "direct") -> None:
    if form != "lines":
        _cover(h, n, board.queen_reach(n))
        return
    x = _grid(h, n, cost=1)
    through: list[list[highs_var]] = [[] for _ in x]
    for line in board.queen_lines(n):
        occupied = h.addBinary()
        h.addConstr(occupied <= h.qsum(x[s] for s in line))
        for s in line:
            through[s].append(occupied)
    h.addConstrs(h.qsum(flags) >= 1 for flags in through)


def crowded_chessboard(h: Highs, n: int) -> None:
    queen, rook, bishop, knight = _grid(h, n), _grid(h, n), _grid(h, n), _grid(h, n, cost=1)
    for x in (queen, rook):
        h.addConstrs(h.qsum(x[s] for s in line) == 1 for line in board.rook_lines(n))
    for x in (queen, bishop):
        _at_most_one_each(h, x, board.bishop_lines(n))
    h.addConstr(h.qsum(bishop) == 2 * n - 2)
    _at_most_one_each(h, knight, board.knight_pairs(n))
    h.addConstrs(h.qsum(pieces) <= 1 for pieces in zip(queen, rook, bishop, knight, strict=True))
    h.changeObjectiveSense(ObjSense.kMaximize)


def unattacked(h: Highs, n: int) -> None:
    queen, safe = _grid(h, n), _grid(h, n, cost=1)
    h.addConstr(h.qsum(queen) == n)
    for line in board.queen_lines(n):
        occupied = h.addBinary()
        h.addConstrs(queen[s] <= occupied for s in line)
        h.addConstrs(safe[s] + occupied <= 1 for s in line)
    h.changeObjectiveSense(ObjSense.kMaximize)


def letter_blocks(h: Highs, n: int) -> None:
    letters = [_grid(h, n, cost=1) for _ in range(n)]
    for x in letters:
        _at_most_one_each(h, x, board.queen_lines(n))
    h.addConstrs(h.qsum(square) <= 1 for square in zip(*letters, strict=True))
    h.changeObjectiveSense(ObjSense.kMaximize)


def knight_guards(h: Highs, n: int) -> None:
    _cover(h, n, board.knight_moves(n))


def knight_domination(h: Highs, n: int) -> None:
    _cover(h, n, board.knight_reach(n))


def peaceable_queens(h: Highs, n: int) -> None:
    white, black = _grid(h, n, cost=1), _grid(h, n)
    for line in board.queen_lines(n):
        is_white = h.addBinary()
        h.addConstrs(white[s] <= is_white for s in line)
        h.addConstrs(black[s] + is_white <= 1 for s in line)
    h.addConstr(h.qsum(white) == h.qsum(black))
    h.changeObjectiveSense(ObjSense.kMaximize)


MODELS: dict[str, Callable[..., None]] = {
    "queen-domination": queen_domination,
    "crowded-chessboard": crowded_chessboard,
    "unattacked": unattacked,
    "letter-blocks": letter_blocks,
    "knight-guards": knight_guards,
    "knight-domination": knight_domination,
    "peaceable-queens": peaceable_queens,
}


def solve(case: Case, settings: Settings, threads: int, report: Report) -> int:
    h = Highs()
    h.silent()
    form = {"form": settings.pop("form")} if "form" in settings else {}
    for key, text in {"threads": str(threads), "mip_rel_gap": "0", **settings}.items():
        if h.setOptionValue(key, text) != HighsStatus.kOk:
            raise ValueError(f"bad HiGHS option {key}={text}")
    MODELS[case.model](h, **case.params, **form)
    h.cbMipImprovingSolution.subscribe(lambda e: report(round(e.data_out.objective_function_value)))
    h.run()
    if h.getModelStatus() != HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS ended with {h.getModelStatus()}")
    return round(float(h.getObjectiveValue()))
