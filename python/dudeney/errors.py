"""Why there is no answer. "No solution" is an answer, and never one of these."""


class Error(Exception):
    """The base of this package's exceptions."""


class InputError(Error, ValueError):
    """A bad parameter, file or folder, or a stated limit on size."""


class ModelError(InputError):
    """A mistake at a place in a model or a position. Its message shows the line, with a caret."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(message, line, column)
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return str(self.args[0])

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the mistake is in the model, so Python's frames would only bury it."""
        return str(self).splitlines()


class Rejected(Error):
    """A certificate, or another solver's board, did not pass its check."""


class Stopped(Error, TimeoutError):
    """The time limit came first. `solve` and `count` give what they know instead."""


class Fault(Error):
    """A bug in dudeney."""


class RunWarning(UserWarning):
    """Something to know of a run that its result does not show, such as that an engine was left out."""
