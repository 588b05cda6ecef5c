"""Runs compiled code on a thread, so that the caller's thread hears Ctrl-C and keeps the time limit."""

import inspect
import operator
import os
import threading
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from typing import Any, TypeVar

from . import _native
from .errors import Fault, RunWarning, Stopped

T = TypeVar("T")

TICK = 0.1
"""The seconds between looks at signals and progress."""

GRACE = 0.5
"""How long work may overrun its time limit before it is left to end unseen."""


def start(work: Callable[[], T]) -> futures.Future[T]:
    future: futures.Future[T] = futures.Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        except BaseException as panic:
            future.set_exception(Fault(f"internal fault: {panic}"))

    # An executor's threads would hold up the interpreter's exit.
    threading.Thread(target=run, daemon=True).start()
    return future


class Run:
    """The keywords of one call: options, and whatever is left as the model's parameters."""

    def __init__(self, keywords: Mapping[str, Any], classes: bool = True, seed: int = 0) -> None:
        rest = dict(keywords)
        self.case: str | None = rest.pop("case", None)
        limit = rest.pop("time_limit", None)
        self.options = _native.Options(
            limit,
            rest.pop("bound", None),
            rest.pop("engine", "auto"),
            rest.pop("threads", None),
            rest.pop("symmetry", True),
            classes,
            rest.pop("memory", None),
            seed,
        )
        self._deadline = float("inf") if limit is None else time.monotonic() + float(limit) + GRACE
        self._warned = 0
        params = rest.pop("params", None) or {}
        self.params = {name: _setting(name, value) for name, value in {**rest, **params}.items()}

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise Stopped("stopped before the answer was proved")

    def warn(self) -> None:
        """Passes on the warnings that have arisen since the last call."""
        for warning in self.options.warnings()[self._warned :]:
            self._warned += 1
            warnings.warn(warning, RunWarning, stacklevel=_own_frames())

    def wait(self, work: Callable[[], T], tick: Callable[[], object] = lambda: None) -> T:
        future = start(work)
        try:
            while not futures.wait([future], TICK).done:
                self.warn()
                self.check_time()
                tick()
            self.warn()
        except BaseException:
            self.options.stop()
            raise
        return future.result()


def _own_frames() -> int:
    """How many calls within this package have led here, so that a warning can name its user's line."""
    frame, depth = inspect.currentframe(), 0
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth


def _setting(name: str, value: Any) -> Any:  # noqa: ANN401
    """Takes the integers and the arrays of NumPy and Sage too."""
    if isinstance(value, str | os.PathLike):
        return value
    if isinstance(value, Sequence) and not isinstance(value, bytes) or getattr(value, "ndim", 0) > 0:
        return [_setting(name, item) for item in value]
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"the parameter {name} is an integer, a list or a diagram, not {value!r}") from None
