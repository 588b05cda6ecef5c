#!/usr/bin/env python3
"""Time dudeney beside general-purpose solvers, check every answer, and print Markdown tables.

Builds the release binary and installs the peers under target/benches. Exits with 1 if an answer is
wrong or a run fails; a missed target is only marked.
"""

import argparse
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "peers"))

from cases import PEERS, Case, load_cases
from measure import Bench, Failure, Run
from targets import GROUPS

STARTING_SECONDS = 0.010
LEAST_MEAN = 15


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))


def seconds(run: Run) -> str:
    return f"{'' if run.finished else '>'}{run.seconds:.{4 if run.seconds < 0.1 else 2}f}"


def time_case(bench: Bench, case: Case, peers: Sequence[str], engine: str) -> tuple[Run, Run] | None:
    """Our run and the fastest of the peers' runs, unless none of them takes the case."""
    able = [peer for peer in peers or [case.fastest] if (peer, case.task) != ("highs", "count")]
    if not able:
        return None
    ours = bench.case(case, engine)
    runs = [bench.peer(peer, case.name) for peer in able]
    return ours, min(runs, key=lambda run: (not run.finished, run.seconds))


def compare(bench: Bench, cases: Sequence[Case], peers: Sequence[str], engine: str) -> None:
    heading("case", "answer", "engine", "seconds", "MiB", "peer", "its seconds", "its MiB", "times faster")
    ratios, slower, unfinished = [], [], []
    for case in cases:
        if (runs := time_case(bench, case, peers, engine)) is None:
            continue
        ours, theirs = runs
        ratios.append(theirs.seconds / ours.seconds)
        if ours.seconds - STARTING_SECONDS > theirs.seconds:
            slower.append(case.name)
        if not ours.finished:
            unfinished.append(case.name)
        ratio = f"{'' if theirs.finished else '>'}{ratios[-1]:.1f}" if ours.finished else "unfinished"
        our_cells = ours.answer.get("engine", ""), seconds(ours), f"{ours.mebibytes:.0f}"
        their_cells = theirs.answer["peer"], seconds(theirs), f"{theirs.mebibytes:.0f}"
        row(case.name, case.value, *our_cells, *their_cells, ratio)
    if unfinished:
        print(f"\nNo mean: dudeney did not finish {', '.join(unfinished)}.\n")
    elif ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean of {len(ratios)}: {mean:.1f} times faster (the target is {LEAST_MEAN}).")
        print(
            f"Slower, with {STARTING_SECONDS:g} s allowed for starting, on: {', '.join(slower) or 'none'}.\n"
        )


def meet_targets(bench: Bench, groups: Sequence[str]) -> bool:
    """Whether every group ran and answered rightly. One failure does not cost the others' figures."""
    heading("work", "target", "measured", "met")
    sound = True
    for group in groups:
        try:
            for line in GROUPS[group](bench):
                row(line.work, line.target, line.measured, "yes" if line.met else "**no**")
        except Failure as failure:
            print(f"{group}: {failure}", file=sys.stderr)
            row(group, "", "failed", "**no**")
            sound = False
    return sound


def parse(cases: Sequence[str]) -> argparse.Namespace:
    groups = ["cases", *GROUPS]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(groups)}, or all (default: cases)")
    add("--case", action="append", choices=cases, metavar="NAME", help="only this case; may be repeated")
    add("--peer", action="append", choices=PEERS, help="the fastest of these (default: as in cases.tsv)")
    add("--engine", default="auto", help="dudeney's engine on the cases (default: auto)")
    add("--limit", type=float, default=600, metavar="SECONDS", help="for each run (default: 600)")
    add("--binary", type=Path, metavar="FILE", help="time this dudeney, and build none")
    add("--python", type=Path, metavar="FILE", help="a Python that has the peers already")
    add("--module", type=Path, metavar="FILE", help="a Python that has dudeney already")
    add("--built-site", action="store_true", help="time web/dist as it is")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - {"all", *groups}:
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    arguments.groups = groups if "all" in arguments.groups else arguments.groups or ["cases"]
    return arguments


def main() -> None:
    cases = load_cases()
    arguments = parse(list(cases))
    bench = Bench(arguments.limit, arguments.binary, arguments.python, arguments.module, arguments.built_site)
    try:
        bench.dudeney()
        if "cases" in arguments.groups:
            compare(
                bench, [cases[name] for name in arguments.case or cases], arguments.peer, arguments.engine
            )
        groups = [group for group in arguments.groups if group in GROUPS]
        if groups and not meet_targets(bench, groups):
            sys.exit(1)
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
