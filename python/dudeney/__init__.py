"""Chessboard puzzles as short models: proved optima, exact counts and checkable certificates.

>>> import dudeney
>>> dudeney.load("queens").count(n=10).total
724
"""

from importlib.metadata import version as _version

from .errors import Error, Fault, InputError, ModelError, Rejected, RunWarning, Stopped
from .model import Model, fit, load, models, parse, verify
from .results import (
    Answer,
    Certificate,
    Claim,
    Conjecture,
    Explanation,
    GridRead,
    Picture,
    Progress,
    Rule,
    Skipped,
    Solution,
    Verdict,
)

__version__ = _version("dudeney")

__all__ = [
    "Answer", "Certificate", "Claim", "Conjecture", "Error", "Explanation", "Fault", "GridRead", "InputError",
    "Model", "ModelError", "Picture", "Progress", "Rejected", "Rule", "RunWarning", "Skipped", "Solution",
    "Stopped", "Verdict",
    "fit", "load", "models", "parse", "verify",
]  # fmt: skip
