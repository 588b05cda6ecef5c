"""puzzlekit's own CP-SAT model of a grid puzzle, with one worker. Prints the outcome as JSON.

peer_puzzlekit.py GENRE FILE SECONDS
"""

import json
import sys
import time
from pathlib import Path

import puzzlekit


def main() -> None:
    genre, path, limit = sys.argv[1:]
    puzzlekit.get_solver_class(genre)  # Imports it, which is not to be timed.
    text, options = Path(path).read_text(), {"time_limit_sec": float(limit), "num_workers": 1}
    start = time.perf_counter()
    result = puzzlekit.solve(text, genre, solver_options=options)
    seconds = time.perf_counter() - start
    if result.solution_data["status"] == "Infeasible":
        sys.exit("puzzlekit finds no answer, but one was planted")
    print(json.dumps({"proved": result.is_solved, "seconds": seconds}))


if __name__ == "__main__":
    main()
