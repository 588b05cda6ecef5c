"""The timed targets besides the table of cases. Each group yields lines as it measures them."""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grids import races
from interfaces import cases_on_the_page, commands
from local import comparisons
from measure import HERE, Bench, Failure, Run, build_special, median, timed
from proofs import LARGE, certify
from research import SECONDS, attempts, is_no_worse, natural_model, rivals

QUEENS = {15: 2_279_184, 16: 14_772_512, 17: 95_815_104}  # OEIS A000170
GIBIBYTE = 1024
PARTS = 256
UNNOTICED_SECONDS = 0.1


@dataclass(frozen=True)
class Line:
    work: str
    target: str
    measured: str
    met: bool


def describe(run: Run) -> str:
    return f"{'' if run.finished else 'stopped at '}{run.seconds:.3f} s, {run.mebibytes:.0f} MiB"


def within(work: str, run: Run, seconds: float) -> Line:
    met = run.finished and run.seconds <= seconds and run.mebibytes < GIBIBYTE
    return Line(work, f"within {seconds:g} s and 1 GiB", describe(run), met)


def against(work: str, run: Run, mark: Run, name: str, factor: float, mebibytes: float = GIBIBYTE) -> Line:
    ratio = run.seconds / mark.seconds
    target = f"at most {factor:.3g} times {name}, under {mebibytes:.0f} MiB"
    measured = f"{ratio:.3f} times ({describe(run)}; against {describe(mark)})"
    return Line(work, target, measured, run.finished and ratio <= factor and run.mebibytes < mebibytes)


def core(bench: Bench) -> Iterator[Line]:
    for words, optimum, case, factor, mebibytes in [
        ("solve 306", 21, "crowded-8", 1.0, 200e6 / 2**20),
        ("solve 306 -p n=10", 37, "crowded-10", 1.0, GIBIBYTE),
        ("solve 316 --engine cdcl", 11, "amazons-8", 0.5, GIBIBYTE),
    ]:
        run = bench.ours(words, {"optimum": optimum})
        yield against(f"`{words}`", run, bench.peer("cadical", case), "CaDiCaL", factor, mebibytes)


def mip(bench: Bench) -> Iterator[Line]:
    words = "solve 306 --engine mip"
    yield within(f"`{words}` on microlp", bench.ours(words, {"optimum": 21}), 60)
    words = "solve 316 --engine mip"
    yield within(f"`{words}` on microlp", bench.ours(words, {"optimum": 11}), 120)


def highs(bench: Bench) -> Iterator[Line]:
    words = "solve 316 --engine mip"
    run = bench.ours(words, {"optimum": 11}, features="highs")
    yield Line(f"`{words}` on HiGHS", "proved", describe(run), run.finished)


def count_queens(bench: Bench, n: int, threads: int) -> Run:
    return bench.ours(f"count queens.puzzle -p n={n} --threads {threads}", {"total": QUEENS[n]})


def queens(bench: Bench) -> Iterator[Line]:
    def special() -> Run:
        run, output = timed([build_special("queens"), "15"])
        if int(output) != QUEENS[15]:
            raise Failure(f"queens.c counted {output.strip()}")
        return run

    yield against("15 queens, one thread", count_queens(bench, 15, 1), median(special), "`queens.c`", 2)


def threads(bench: Bench) -> Iterator[Line]:
    one, two = count_queens(bench, 16, 1), count_queens(bench, 16, 2)
    gain = one.seconds / two.seconds
    measured = f"{gain:.2f} times ({describe(two)}; against {describe(one)})"
    met = two.finished and gain >= 1.8 and two.mebibytes < GIBIBYTE
    yield Line("16 queens, two threads", "at least 1.8 times as fast as one", measured, met)


def counting(bench: Bench) -> Iterator[Line]:
    # Burnside's lemma: the identity, two quarter turns, the half turn and four reflections.
    free_classes = (2**81 + 2 * 2**21 + 2**41 + 4 * 2**45) // 8
    for work, model, expected, seconds in [
        ("8 peaceful knights on 8 x 8", "peaceful-knights", {"total": 379_978_716}, 5),
        ("36 peaceful kings on 12 x 12", "peaceful-kings", {"total": 5_109_144_543}, 5),
        ("one kind on 9 x 9 with no rules", "no-rules", {"total": 2**81, "fundamental": free_classes}, 0.1),
    ]:
        run = bench.ours(f"count {model}.puzzle", expected)
        sizes = run.answer.get("classes_of", {})
        if run.finished and sum(int(size) * number for size, number in sizes.items()) != expected["total"]:
            raise Failure(f"the classes of {work} do not add up to the total")
        yield within(f"{work}, with classes", run, seconds)


def parts(bench: Bench) -> Iterator[Line]:
    whole = count_queens(bench, 17, 1)
    dudeney, model = bench.dudeney(), HERE / "models" / "queens.puzzle"
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder) / "job"
        timed([dudeney, "split", model, "-p", "n=17", "--parts", str(PARTS), "-o", job])
        work: list[str | Path] = [dudeney, "work", job, "--threads", "1", "--part"]
        times = [timed([*work, str(part)])[0].seconds for part in range(1, PARTS + 1)]
        if not bench.once(["merge", job], {"total": QUEENS[17]}).finished:
            raise Failure("`merge` found parts missing")
    overhead, spread = sum(times) / whole.seconds, max(times) / statistics.mean(times)
    name = f"17 queens in {PARTS} parts"
    measured = f"{overhead:.2f} times ({sum(times):.1f} s; against {describe(whole)})"
    yield Line(f"{name}: their sum", "at most 1.2 times the whole", measured, overhead <= 1.2)
    yield Line(f"{name}: the longest", "at most 3 times the mean", f"{spread:.2f} times", spread <= 3)


def tours(bench: Bench) -> Iterator[Line]:
    yield within("a closed knight's tour of 20 x 20", bench.ours("solve knight-tours.puzzle", {}), 10)
    run = bench.ours("count rook-tours.puzzle", {"total": 4_638_576})
    yield within("the closed rook tours of 8 x 8", run, 10)


def local(bench: Bench) -> Iterator[Line]:
    for comparison in comparisons(bench):
        case, ours, theirs = comparison.case, comparison.ours, comparison.theirs
        yield Line(case, f"within {SECONDS} s", describe(ours), ours.finished)
        if theirs is not None:
            measured = f"{'' if theirs.finished else 'stopped at '}{theirs.seconds:.3f} s"
            yield Line(f"{case}, {comparison.peer}", "slower", measured, ours.seconds < theirs.seconds)
        if (two := comparison.two_threads) is not None and ours.finished:
            gain = ours.seconds / two.seconds
            yield Line(f"{case}, two threads", "1.6 times as fast", f"{gain:.2f} times", gain >= 1.6)


def so_far(run: Run) -> str:
    return describe(run) + "".join(
        f", {key} {run.answer[key]}" for key in ("best", "bound") if key in run.answer
    )


def research(bench: Bench, group: str, verb: str, least: int) -> Iterator[Line]:
    reached = []
    for attempt in attempts(bench, group):
        outcome = f"proved by {attempt.run.answer['engine']}, " if attempt.run.finished else ""
        target = f"{verb} {'a board' if attempt.value is None else attempt.value}"
        reached.append(attempt.reached)
        yield Line(attempt.case, target, outcome + so_far(attempt.run), attempt.reached)
        for name, run in rivals(bench, attempt):
            yield Line(f"{attempt.case}, {name}", "no better", so_far(run), is_no_worse(attempt.run, run))
    measured = f"{sum(reached)} of {len(reached)}"
    yield Line(f"`{group}`, in {SECONDS} s each", f"at least {least}", measured, sum(reached) >= least)


def hard(bench: Bench) -> Iterator[Line]:
    return research(bench, "hard", "prove", 9)


def record(bench: Bench) -> Iterator[Line]:
    return research(bench, "record", "find", 6)


def tilings(bench: Bench) -> Iterator[Line]:
    def special() -> Run:
        run, output = timed([build_special("pentominoes")])
        if int(output) != 2339:
            raise Failure(f"pentominoes.c counted {output.strip()}")
        return run

    run = bench.ours("count pentominoes.puzzle --threads 1", {"total": 9356, "fundamental": 2339})
    yield against("the pentomino tilings of 10 x 6, one thread", run, median(special), "`pentominoes.c`", 1)
    yield within("No. 288, one thread", bench.ours("count 288 --threads 1", {"fundamental": 255}), 5)


def arguments(bench: Bench) -> Iterator[Line]:
    for attempt in attempts(bench, "arguments"):
        yield Line(attempt.case, f"proved in {SECONDS} s", describe(attempt.run), attempt.reached)
    for model, problem, order in [
        ("magic-squares", "magic", 7),
        ("orthogonal-latin-squares", "orthogonal", 8),
    ]:
        run = bench.ours(f"solve research/{model}.puzzle -p n={order} --threads 1", {})
        yield against(f"{model}, n = {order}", run, natural_model(bench, problem, order), "CP-SAT", 0.5)


def grids(bench: Bench) -> Iterator[Line]:
    for name, ours, theirs in races(bench):
        yield against(name, ours, theirs, "puzzlekit", 0.5)


def proofs(bench: Bench) -> Iterator[Line]:
    for certificate in (certify(bench, claim) for claim in LARGE):
        name = str(certificate.claim)
        for work, run, seconds in [
            (f"`prove`, {certificate.megabytes:.1f} MB", certificate.prove, 60),
            ("`verify`", certificate.verify, 180),
        ]:
            if run is not None:
                met = run.finished and run.seconds < seconds and run.mebibytes < 2 * GIBIBYTE
                yield Line(f"{name}: {work}", f"within {seconds} s and 2 GiB", describe(run), met)
        if certificate.veripb is not None:
            yield Line(f"{name}: `veripb`", "accepts it", describe(certificate.veripb), True)


def page(bench: Bench) -> Iterator[Line]:
    ratios, first_ratios = [], []
    for case, command, shown in cases_on_the_page(bench):
        ratios.append(shown.seconds / command.seconds)
        first_ratios.append(shown.first / command.seconds)
        measured = f"{shown.seconds:.3f} s, and at first {shown.first:.3f} s; against {command.seconds:.3f} s"
        yield Line(case.name, "", f"{ratios[-1]:.2f} times ({measured})", ratios[-1] <= 2)
    for name, each in [("their geometric mean", ratios), ("that of a page's first runs", first_ratios)]:
        mean = statistics.geometric_mean(each)
        yield Line(name, "at most 2 times the command", f"{mean:.2f} times", mean <= 2)


def interfaces(bench: Bench) -> Iterator[Line]:
    for work, seconds in commands(bench):
        measured = ", ".join(f"{name} {each:.3f} s" for name, each in seconds.items())
        met = max(seconds.values()) <= 2 * min(seconds.values()) + UNNOTICED_SECONDS
        yield Line(str(work), f"within 2 times and {UNNOTICED_SECONDS} s of each other", measured, met)


GROUPS: dict[str, Callable[[Bench], Iterator[Line]]] = {
    group.__name__: group
    for group in (
        core,
        mip,
        highs,
        queens,
        threads,
        counting,
        parts,
        tours,
        tilings,
        local,
        hard,
        record,
        arguments,
        grids,
        proofs,
        page,
        interfaces,
    )
}
