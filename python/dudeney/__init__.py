"""Chessboard puzzles as short models: proved optima, exact counts and checkable certificates.

>>> import dudeney
>>> dudeney.load("queens").count(n=10).total
724
"""

from importlib.metadata import version as _version

from .errors import Error, Fault, InputError, ModelError, Rejected, RunWarning, Stopped
from .model import Model, fit, load, models, parse, snapshot, verify
from .results import (
    Answer,
    Certificate,
    Change,
    Claim,
    Comparison,
    Conjecture,
    Explanation,
    GridRead,
    Picture,
    Progress,
    Review,
    Rule,
    Skipped,
    Solution,
    Verdict,
)

__version__ = _version("dudeney")

__all__ = [
    "Answer", "Certificate", "Change", "Claim", "Comparison", "Conjecture", "Error", "Explanation", "Fault",
    "GridRead", "InputError", "Model", "ModelError", "Picture", "Progress", "Rejected", "Review", "Rule",
    "RunWarning", "Skipped", "Solution", "Stopped", "Verdict",
    "fit", "load", "models", "parse", "snapshot", "verify",
]  # fmt: skip
