"""CaDiCaL 1.9.5 through python-sat; always one thread.

Settings: `form` picks a formulation; `amo` and `card` name a pysat.card.EncType;
`search` is `linear` (tighten a bound until unsatisfiable) or `rc2` (core-guided MaxSAT).
"""

from collections.abc import Callable
from itertools import pairwise

import pysat
from pysat.card import CardEnc, EncType, ITotalizer
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Cadical195

import board
from cases import Case, Report, Settings

VERSION = f"1.9.5 (python-sat {pysat.__version__})"


class Cnf:
    def __init__(self, amo: str = "pairwise", card: str = "seqcounter") -> None:
        self.amo, self.card = getattr(EncType, amo), getattr(EncType, card)
        self.clauses: list[list[int]] = []
        self.top = 0

    def new(self, count: int) -> list[int]:
        self.top += count
        return list(range(self.top - count + 1, self.top + 1))

    def _encode(self, relation: Callable[..., CardEnc], lits: list[int], bound: int) -> None:
        encoded = relation(lits, bound, self.top, encoding=self.amo if bound == 1 else self.card)
        self.clauses += encoded.clauses
        self.top = max(self.top, encoded.nv)

    def at_most(self, lits: list[int], bound: int) -> None:
        if len(lits) > bound:
            self._encode(CardEnc.atmost, lits, bound)

    def exactly(self, lits: list[int], bound: int) -> None:
        self._encode(CardEnc.equals, lits, bound)

    def any_of(self, lits: list[int]) -> int:
        """A new variable equivalent to the disjunction."""
        [flag] = self.new(1)
        self.clauses += [[-flag, *lits], *([-lit, flag] for lit in lits)]
        return flag

    def more_than(self, lits: list[int], cap: int) -> list[int]:
        """A totalizer: output k (at most `cap`) is forced when more than k literals hold."""
        with ITotalizer(lits, ubound=cap, top_id=self.top) as totalizer:
            self.clauses += totalizer.cnf.clauses
            self.top = totalizer.top_id
            return list(totalizer.rhs)


def _cover(f: Cnf, n: int, reach: list[list[int]]) -> list[int]:
    x = f.new(n * n)
    f.clauses += [[x[s] for s in squares] for squares in reach]
    return x


def _cover_by_lines(f: Cnf, n: int) -> tuple[list[int], list[list[int]]]:
    """Each square lies on an occupied line. Returns the queens and each direction's flags."""
    x = f.new(n * n)
    through: list[list[int]] = [[] for _ in x]
    families = []
    for family in board.queen_families(n):
        families.append([f.any_of([x[s] for s in line]) for line in family])
        for flag, line in zip(families[-1], family, strict=True):
            for s in line:
                through[s].append(flag)
    f.clauses += through
    return x, families


# A counting model returns its placement variables; every solution has equally many true.
# An optimising model returns the literals whose number it minimises or maximises.


def rooks(f: Cnf, n: int) -> list[int]:
    x = f.new(n * n)
    for line in board.rook_lines(n):
        f.exactly([x[s] for s in line], 1)
    return x


def queens(f: Cnf, n: int) -> list[int]:
    x = rooks(f, n)
    for line in board.bishop_lines(n):
        f.at_most([x[s] for s in line], 1)
    return x


def queens_cover(f: Cnf, n: int, k: int) -> list[int]:
    x, families = _cover_by_lines(f, n)
    f.exactly(x, k)
    for flags in families:  # implied
        f.at_most(flags, k)
    return x


def queen_domination(f: Cnf, n: int, form: str = "lines") -> list[int]:
    if form != "lines":
        return _cover(f, n, board.queen_reach(n))
    x, families = _cover_by_lines(f, n)
    budget = f.more_than(x, n)
    for flags in families:  # implied: no direction has more occupied lines than there are queens
        f.clauses += [[-a, b] for a, b in zip(f.more_than(flags, n), budget, strict=False)]
    f.clauses += [[-b, a] for a, b in pairwise(budget)]
    return budget


def no_three_in_line(f: Cnf, n: int) -> list[int]:
    x = f.new(n * n)
    for line in board.rook_lines(n):
        f.exactly([x[s] for s in line], 2)
    for line in board.slanted_lines(n):
        f.at_most([x[s] for s in line], 2)
    return x


def crowded_chessboard(f: Cnf, n: int) -> list[int]:
    queen, rook, bishop, knight = queens(f, n), rooks(f, n), f.new(n * n), f.new(n * n)
    for family in board.queen_families(n)[2:]:  # 2n-2 bishops: one empty line in each direction
        for line in family:
            f.at_most([bishop[s] for s in line], 1)
        f.exactly([-f.any_of([bishop[s] for s in line]) for line in family], 1)
    f.clauses += [[-knight[a], -knight[b]] for a, b in board.knight_pairs(n)]
    for pieces in zip(queen, rook, bishop, knight, strict=True):
        f.at_most(list(pieces), 1)
    return knight


def unattacked(f: Cnf, n: int) -> list[int]:
    queen, safe = f.new(n * n), f.new(n * n)
    f.exactly(queen, n)
    for line in board.queen_lines(n):
        occupied = f.any_of([queen[s] for s in line])
        f.clauses += [[-safe[s], -occupied] for s in line]
    return safe


def letter_blocks(f: Cnf, n: int, form: str = "squares") -> list[int]:
    letters = [f.new(n * n) for _ in range(n)]
    for x in letters:
        for line in board.queen_lines(n):
            f.at_most([x[s] for s in line], 1)
    for square in zip(*letters, strict=True):
        f.at_most(list(square), 1)
    if form == "rows":  # count (letter, row) pairs instead of filled squares
        return [f.any_of(x[r * n : r * n + n]) for x in letters for r in range(n)]
    return [f.any_of(list(square)) for square in zip(*letters, strict=True)]


def knight_guards(f: Cnf, n: int) -> list[int]:
    return _cover(f, n, board.knight_moves(n))


def knight_domination(f: Cnf, n: int) -> list[int]:
    return _cover(f, n, board.knight_reach(n))


def peaceable_queens(f: Cnf, n: int) -> list[int]:
    white, black, army = f.new(n * n), f.new(n * n), f.new(n * n // 4)
    for line in board.queen_lines(n):
        [is_white] = f.new(1)
        f.clauses += [c for s in line for c in ([-white[s], is_white], [-black[s], -is_white])]
    for x in (white, black):  # army[k] needs more than k queens, so few enough other squares
        others = f.more_than([-lit for lit in x], n * n)
        f.clauses += [[-lit, -others[n * n - k - 1]] for k, lit in enumerate(army)]
    f.clauses += [[-b, a] for a, b in pairwise(army)]
    return army


MODELS: dict[str, Callable[..., list[int]]] = {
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
MINIMISED = {"queen-domination", "knight-guards", "knight-domination"}


def _count(f: Cnf, placement: list[int]) -> int:
    """Block only the occupied squares; enum_models would block auxiliary variables too."""
    count = 0
    with Cadical195(bootstrap_with=f.clauses) as solver:
        while solver.solve():
            model = solver.get_model()
            solver.add_clause([-lit for lit in placement if model[lit - 1] > 0])
            count += 1
    return count


def _minimise_linear(f: Cnf, costs: list[int], report: Report) -> int:
    over = f.more_than(costs, len(costs))
    best = None
    with Cadical195(bootstrap_with=f.clauses) as solver:
        while best != 0 and solver.solve():
            best = len(set(solver.get_model()).intersection(costs))
            report(best)
            solver.append_formula([[-lit] for lit in over[best - 1 :]])
    if best is None:
        raise RuntimeError("the model is unsatisfiable")
    return best


def _minimise_rc2(f: Cnf, costs: list[int]) -> int:
    formula = WCNF()
    formula.extend(f.clauses)
    formula.extend([[-lit] for lit in costs], weights=[1] * len(costs))
    with RC2(formula, solver="cadical195", adapt=True, exhaust=True, minz=True) as rc2:
        if rc2.compute() is None:
            raise RuntimeError("the model is unsatisfiable")
        return int(rc2.cost)


def solve(case: Case, settings: Settings, threads: int, report: Report) -> int:
    search = settings.pop("search", "linear")
    form = {"form": settings.pop("form")} if "form" in settings else {}
    f = Cnf(**settings)
    lits = MODELS[case.model](f, **case.params, **form)
    if case.task == "count":
        return _count(f, lits)
    minimised = case.model in MINIMISED
    costs = lits if minimised else [-lit for lit in lits]

    def value(cost: int) -> int:
        return cost if minimised else len(lits) - cost

    if search == "rc2":
        return value(_minimise_rc2(f, costs))
    return value(_minimise_linear(f, costs, lambda cost: report(value(cost))))
