"""Times one question of `interfaces.py` through the package. Prints the seconds and the answer's figure."""

import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import dudeney

sys.path.insert(0, str(Path(__file__).resolve().parent / "peers"))

from measure import Run, median

command, path, n, position = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
proof = path.parent / "proof"


def unique(model: dudeney.Model) -> str:
    first = model.solve(n=n, threads=1).solution
    return "no" if first is not None and model.another(first, n=n, threads=1) is not None else "yes"


QUESTIONS: dict[str, Callable[[dudeney.Model], object]] = {
    "solve": lambda model: model.solve(n=n, threads=1).optimum,
    "count": lambda model: model.count(n=n, threads=1).total,
    "list": lambda model: len(list(islice(model.solutions(n=n, threads=1), 12))),
    "unique": unique,
    "facts": lambda model: len(model.facts(n=n, threads=1).open or []),
    "explain": lambda model: len(model.explain(n=n, threads=1).rules),
    "check": lambda model: model.check(threads=1)[0].value,
    "sweep": lambda model: [model.count(n=size, threads=1).total for size in range(1, n + 1)][-1],
    "finish": lambda model: "can" if model.finish(position, n=n, threads=1) else "cannot",
    "export": lambda model: len(model.export("dimacs", n=n)),
    "prove": lambda model: model.prove(proof, n=n, threads=1).optimum,
    "verify": lambda _: dudeney.verify(proof).optimum,
}


def attempt() -> Run:
    start = time.perf_counter()
    figure = QUESTIONS[command](dudeney.load(path))
    return Run(time.perf_counter() - start, 0, answer={"figure": figure})


middle = median(attempt)
print(middle.seconds, middle.answer["figure"])
