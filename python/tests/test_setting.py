"""Facts, trimming and batches. The 4 queens stand at 2413 or 3142, and 4 by 4 has 288 sudokus (A107739)."""

import pickle
from pathlib import Path

import pytest

import dudeney

queens, sudoku = dudeney.load("queens"), dudeney.load("sudoku")
BLANK, SET = "." * 16, "1.3434.22.4343.1"


def test_facts_speak_of_every_solution() -> None:
    facts = queens.facts(n=4)
    assert facts.open == ["a2", "a3", "b1", "b4", "c1", "c4", "d2", "d3"]
    assert facts.squares["a2"] == dudeney.SquareFacts([], ["Q"], True, True)
    assert "4 . ? ? ." in repr(pickle.loads(pickle.dumps(facts)).picture)
    assert queens.facts("Qa2", n=4).squares["b4"].holds == ["Q"]
    assert queens.facts(n=3) == dudeney.Facts("impossible")
    assert dudeney.load("peaceable-queens").facts(n=14, time_limit=0.3) == dudeney.Facts("stopped")
    path = dudeney.parse("board 2 by 1 route R = rook from a1").facts()
    assert path.steps == [dudeney.StepFacts("R", ("a1", "b1"), True)]


def test_a_half_filled_board_is_finished_if_it_can_be() -> None:
    assert queens.finish("Qa2", n=4).solution == {"Q": ["a2", "b4", "c1", "d3"]}
    assert not queens.finish("Qa1", n=4)


def test_a_seeded_board_trims_to_a_new_puzzle() -> None:
    boards = [sudoku.solve(grid=BLANK, seed=seed).solution for seed in range(1, 6)]
    assert len(set(boards)) > 3
    trimmed = sudoku.trim("grid", grid=repr(boards[0]), seed=1, symmetric=True)
    cells = trimmed.grid.split()
    assert trimmed.status == "proved" and trimmed.solution == boards[0]
    assert [cell == "." for cell in cells] == [cell == "." for cell in reversed(cells)]
    assert sudoku.count(grid=trimmed.grid).total == 1 and cells.count(".") == len(trimmed.removed) > 0
    with pytest.raises(dudeney.Rejected, match="more than one"):
        sudoku.trim("grid", grid=BLANK)


def test_a_parameter_may_be_called_seed_or_be_a_list() -> None:
    model = dudeney.parse("param seed = 1 param more = [1] board seed + sum(more) by 1 piece P")
    assert model.count(seed=2, more=[1, 2]).total == 2**5
    assert repr(model.solve(seed=3).solution).split()[-1] == "d"


def test_a_batch_has_a_row_for_each_grid(tmp_path: Path) -> None:
    (tmp_path / "three.txt").write_text(f"{SET} easy\n{BLANK}\nx{BLANK[1:]}\n")
    rows = sudoku.batch("unique", grid=tmp_path)
    assert [(row.title, row.unique) for row in rows] == [("easy", True), (None, False), (None, None)]
    assert rows[2].source.endswith("three.txt:3") and isinstance(
        rows[2].error, dudeney.InputError | dudeney.ModelError
    )
    totals = [row.answer for row in sudoku.batch("count", grid=[SET, BLANK])]
    assert [isinstance(answer, dudeney.Answer) and answer.total for answer in totals] == [1, 288]
    facts = sudoku.batch("facts", grid=f"{SET}\n{BLANK}")[0].answer
    assert isinstance(facts, dudeney.Facts) and facts.squares["b4"].holds == ["D[2]"]
    assert ">easy<" in dudeney.sheet({row.title or "": row.picture for row in rows if row.picture})
