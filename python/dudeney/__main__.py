"""The `dudeney` command."""

import os
import sys

from . import _native


def main() -> None:
    # A job's script starts the command as it was started here: by its own file, or as `python -m dudeney`.
    if os.access(sys.argv[0], os.X_OK) and not sys.argv[0].endswith(".py"):
        os.environ["DUDENEY_PROGRAM"] = os.path.abspath(sys.argv[0])
    else:
        os.environ["DUDENEY_PYTHON"] = sys.executable
    sys.exit(_native.run_command_line(["dudeney", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
