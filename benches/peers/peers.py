#!/usr/bin/env python3
"""Solve one benchmark case with one general-purpose solver and print one JSON line."""

import argparse
import importlib
import json
import multiprocessing
import os
import resource
import signal
import sys
import time
from multiprocessing.connection import Connection
from types import ModuleType

from cases import PEERS, Case, Settings, load_cases, load_settings, parse_pairs


def _work(
    peer: ModuleType, case: Case, settings: Settings, threads: int, limit: float, pipe: Connection
) -> None:
    """Send (value, None) for each incumbent, then (value, (wall, cpu)) for the proved answer."""
    signal.setitimer(signal.ITIMER_PROF, limit * threads)  # SIGPROF ends the process
    wall, cpu = time.perf_counter(), time.process_time()
    value = peer.solve(case, settings, threads, lambda best: pipe.send((best, None)))
    pipe.send((value, (time.perf_counter() - wall, time.process_time() - cpu)))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name: str, case: Case, settings: Settings, threads: int, limit: float) -> dict[str, object]:
    """Solve in a forked child: python-sat cannot interrupt CaDiCaL, so the limit is a kill."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    peer = importlib.import_module(f"peer_{name}")  # one per process: two of them each bring a HiGHS
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_work, args=(peer, case, settings, threads, limit, sender))
    start, cpu_before = time.perf_counter(), _children_cpu()
    child.start()
    sender.close()
    value, times = None, None
    try:
        while times is None:
            value, times = receiver.recv()
    except EOFError:
        child.join()
        if child.exitcode != -signal.SIGPROF:
            sys.exit(f"{name} failed on {case.name}")
    finally:
        child.kill()
        child.join()
    seconds, cpu_seconds = times or (time.perf_counter() - start, _children_cpu() - cpu_before)
    return {
        "peer": name,
        "version": peer.VERSION,
        "case": case.name,
        "value": value,
        "proved": times is not None,
        "seconds": round(seconds, 5),
        "cpu_seconds": round(cpu_seconds, 3),
    }


def main() -> None:
    cases = load_cases()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("case", choices=cases, metavar="case", help="a name from cases.tsv")
    parser.add_argument("--threads", type=int, default=1, metavar="N")
    parser.add_argument("--limit", type=float, default=25.0, metavar="SECONDS", help="CPU seconds per thread")
    parser.add_argument("--settings", metavar="'KEY=VALUE ...'", help="replaces settings.tsv")
    args = parser.parse_args()

    case = cases[args.case]
    if args.threads < 1 or args.limit <= 0:
        parser.error("--threads and --limit must be positive")
    if args.peer == "highs" and case.task == "count":
        parser.error("highs cannot enumerate solutions; it takes optimum cases only")
    if args.settings is None:
        settings = load_settings(args.peer, case.name)
    else:
        settings = parse_pairs(args.settings)

    result = measure(args.peer, case, settings, args.threads, args.limit)
    print(json.dumps(result))
    if result["proved"] and result["value"] != case.value:
        sys.exit(f"{args.peer} proved {result['value']}, but cases.tsv says {case.value}")


if __name__ == "__main__":
    main()
