"""The installed package. Expected values are from the OEIS, from Dudeney or from a formula."""

import copy
import itertools
import multiprocessing
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import nbclient
import nbformat
import pytest

import dudeney

queens = dudeney.load("queens")


def test_counts_are_exact_at_any_size():
    assert queens.count(n=10).total == 724
    assert [queens.count(n=k).fundamental for k in range(4, 9)] == [1, 2, 1, 6, 12]
    free = dudeney.parse("board 10 by 10 piece P").count(classes=False)
    assert (free.total, free.fundamental) == (2**100, None)
    kings = dudeney.parse("board 3 by 3 piece K = king require peaceful(K)")
    assert kings.count(by="count(K)").totals_by == {0: 1, 1: 9, 2: 16, 3: 8, 4: 1}


def test_a_solution_has_squares_and_pictures():
    best = dudeney.load(306).solve(time_limit=100)
    assert (best.status, best.optimum, len(best.solution["N"])) == ("proved", 21, 21)
    assert best.solution._repr_svg_().count("#black-knight") == 21
    assert best.solution.tikz(black_and_white=True).count("{dudeney-black-knight}") == 21
    assert dudeney.load(306).judge(str(best.solution)).score == 21


def test_solutions_are_lazy_and_their_thread_ends():
    before = threading.active_count()
    assert len({*itertools.islice(queens.solutions(n=16), 3)}) == 3
    assert sum(board.class_size for board in queens.solutions(classes=True)) == 92
    assert len(list(queens.solutions())) == 92
    deadline = time.monotonic() + 30
    while threading.active_count() > before and time.monotonic() < deadline:
        time.sleep(0.05)
    assert threading.active_count() <= before


def test_tiles_diagrams_and_clashing_names(tmp_path):
    tilings = list(dudeney.load("domino-tilings").solutions(m=2, n=2))
    assert tilings[0] != tilings[1]
    assert sorted(tiling.copies("D") for tiling in tilings) == [
        [["a1", "a2"], ["b1", "b2"]],
        [["a1", "b1"], ["a2", "b2"]],
    ]
    sudoku, empty = dudeney.load("sudoku"), "....\n" * 4
    assert sudoku.count(grid=empty).total == 288
    (tmp_path / "grid.txt").write_text("\ufeff" + empty, encoding="utf-8", newline="\r\n")
    assert sudoku.count(grid=tmp_path / "grid.txt").total == 288
    with pytest.raises(dudeney.InputError, match="absent.txt"):
        sudoku.count(grid=tmp_path / "absent.txt")
    assert sudoku.another(sudoku.solve().solution) is None
    assert sudoku.another(sudoku.solve(grid=empty).solution, grid=empty) is not None
    assert ">8</text>" in sudoku.unsolved().svg()
    strip = dudeney.parse("param bound = 1 board bound by 1 piece P")
    assert (strip.parameters(), strip.kinds()) == (["bound"], ["P"])
    assert strip.count(params={"bound": 3}).total == 8


def test_how_a_grid_was_read_is_told():
    sudoku, text = dudeney.load("sudoku"), "Puzzle of the day\n" + "....\n" * 4
    [grid] = sudoku.grids(grid=text)
    assert (grid.param, grid.width, grid.height) == ("grid", 4, 4)
    assert grid.skipped == [dudeney.Skipped(1, "note", "Puzzle of the day")]
    assert (sudoku.solve(grid=text).grids, sudoku.solve().grids) == ([grid], None)


def test_a_certificate_is_written_and_checked(tmp_path):
    dudeney.load("306").prove(tmp_path / "p")
    certificate = dudeney.verify(tmp_path / "p")
    assert (certificate.optimum, certificate.built_in) == (21, True)
    claim = tmp_path / "p" / "claim.json"
    claim.write_text(claim.read_text().replace("21", "20"))
    with pytest.raises(dudeney.Rejected):
        dudeney.verify(tmp_path / "p")


def test_judge_explain_check_export_and_fit():
    verdict = queens.judge("a1 b4 c2 d3", n=4)
    assert not verdict and verdict.broken[0].squares == ["c2", "d3"]
    assert [rule.label for rule in queens.explain(n=3).rules] == ["n queens", "no queen attacks another"]
    assert [(claim.value, claim.holds) for claim in queens.check("queens.small")] == [("[1, 0, 0]", True)]
    assert "\np cnf " in queens.export("dimacs", n=4)
    assert queens.decode("s UNSATISFIABLE\n", n=3) is None
    assert dudeney.fit([n * n for n in range(3, 9)], start=3).formula == "a(n) = n^2"
    assert dudeney.fit([1, 0, 0, 2, 10, 4, 40, 92]) is None


def test_models_and_results_are_pickled_and_copied():
    sudoku, tilings = dudeney.load("sudoku"), dudeney.load("domino-tilings")
    for clone in (copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))):
        assert clone(queens).count(n=6).total == 4
        answer = tilings.solve(m=2, n=2)
        assert clone(clone(answer)) == answer
        assert clone(answer.solution).copies("D") == answer.solution.copies("D")
        assert clone(answer.solution).tikz(black_and_white=True) == answer.solution.tikz(black_and_white=True)
        assert sudoku.another(clone(sudoku.solve().solution)) is None
        assert "<svg" in clone(queens.judge("a1 b4 c2 d3", n=4)).picture.svg()
        assert clone(queens.explain(n=3)) == queens.explain(n=3)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_take_models_and_give_answers_and_errors(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert len(pool.apply(queens.solve, kwds={"n": 5}).solution["Q"]) == 5
        with pytest.raises(dudeney.ModelError) as caught:
            pool.apply(dudeney.parse, ["board 3 by 3\npiece Q = quen"])
        assert caught.value.line == 2


def test_a_count_of_any_length_has_a_repr():
    assert f"total=1{'0' * 5000}," in repr(dudeney.Answer("proved", total=10**5000, totals_by={0: 10**5000}))


def test_what_is_taken_on_trust_is_told():
    corner = dudeney.parse("board 2 by 2 piece P require P == {a1}")
    assert corner.count().symmetries == {"declared": 8, "kept": 2}
    assert (corner.count().on_word_of, corner.count(engine="mip").on_word_of) == (None, "mip")
    assert queens.explain(n=2, engine="mip").on_word_of == "mip"
    with pytest.warns(dudeney.RunWarning, match="only 2 of the 8") as caught:
        list(corner.solutions(classes=True))
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(dudeney.RunWarning, match="MIP solver's word"):
        assert corner.another(corner.solve().solution, engine="mip") is None


def test_mistakes_are_exceptions():
    with pytest.raises(dudeney.ModelError, match=r"\^\^\^\^") as caught:
        dudeney.parse("board 3 by 3\npiece Q = quen")
    assert caught.value._render_traceback_()[0].startswith("error: `quen`")
    assert (caught.value.line, caught.value.column) == (2, 11)
    with pytest.raises(dudeney.InputError, match="its parameters are: n"):
        queens.count(m=3)
    with pytest.raises(TypeError, match="parameter n"):
        queens.count(n=2.5)
    with pytest.raises(ValueError, match="engine is one of"):
        queens.count(engine="fast")


def test_a_stopped_run_proves_nothing_and_reports_its_progress():
    reports = []
    answer = queens.count(n=30, time_limit=2, progress=reports.append)
    assert (answer.status, answer.total, answer.fundamental) == ("stopped", None, None)
    assert reports
    with pytest.raises(dudeney.Stopped):
        list(queens.solutions(n=30, time_limit=0.3))


def test_ctrl_c_is_a_keyboard_interrupt():
    script = """
import dudeney, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
try:
    dudeney.load("queens").count(n=30, progress=lambda _: print("running", flush=True))
except KeyboardInterrupt:
    print(dudeney.load("queens").count(n=6).total)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert (child.communicate(timeout=30)[0].split()[-1], child.returncode) == ("4", 0)
        finally:
            child.kill()


def test_the_command_is_installed(tmp_path):
    command = Path(sys.executable).with_name("dudeney")

    def run(*arguments):
        return subprocess.run([command, *arguments], capture_output=True, text=True, cwd=tmp_path)

    assert '"total":92' in run("count", "queens", "--json").stdout
    assert run("--version").stdout.split() == ["dudeney", dudeney.__version__]
    assert run("count", "nothing").returncode == 2
    assert run("split", "queens", "--parts", "2", "-o", "job").returncode == 0
    assert str(command) in (tmp_path / "job" / "slurm.sh").read_text()


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / "wazirs.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
    assert "a(n) = (n^4 - 5*n^2 + 4*n)/2" in str(outputs)
    assert dudeney.verify(tmp_path / "proof").optimum == 10


def test_the_readme_leads_to_a_certificate_and_a_figure(tmp_path, monkeypatch):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], names)
    assert dudeney.verify("proof").optimum == len(names["board"]["C"])
    assert "\\begin{tikzpicture}" in Path("camels.tex").read_text()


def test_a_snapshot_shows_what_moved(tmp_path: Path) -> None:
    """On 2k - 1 squares a side, k * k kings stand peacefully."""
    path = tmp_path / "kings.puzzle"
    text = "board 3 by 3 piece K = king require peaceful(K) maximize count(K)"
    path.write_text(text)
    assert not dudeney.snapshot(tmp_path)
    assert dudeney.snapshot(tmp_path, update=True)
    assert (tmp_path / "kings.snap").read_text() == dudeney.load(path).snapshot()

    path.write_text(text.replace("3 by 3", "5 by 5"))
    review = dudeney.snapshot([path], threads=1)
    [comparison] = review.comparisons
    assert (review.passes, comparison.model, comparison.standing) == (False, path, "changed")
    assert dudeney.Change("model", "optimum", "4", "9") in comparison.changes
    assert "+optimum = 9" in review.diff and "| `4` | `9` |" in review.markdown and "4 → 9" in review.svg
    with pytest.raises(TypeError, match="whole model"):
        queens.snapshot(n=4)
    with pytest.raises(dudeney.InputError, match="`pin "):
        dudeney.parse(text).snapshot(pin_time=0)
