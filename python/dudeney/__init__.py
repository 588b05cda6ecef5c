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
    Completion,
    Conjecture,
    Explanation,
    Facts,
    GridRead,
    Picture,
    Progress,
    Review,
    Row,
    Rule,
    Skipped,
    Solution,
    SquareFacts,
    StepFacts,
    Trimmed,
    Verdict,
    sheet,
)

__version__ = _version("dudeney")

__all__ = [
    "Answer", "Certificate", "Change", "Claim", "Comparison", "Completion", "Conjecture", "Error",
    "Explanation", "Facts", "Fault", "GridRead", "InputError", "Model", "ModelError", "Picture", "Progress",
    "Rejected", "Review", "Row", "Rule", "RunWarning", "Skipped", "Solution", "SquareFacts", "StepFacts",
    "Stopped", "Trimmed", "Verdict",
    "fit", "load", "models", "parse", "sheet", "snapshot", "verify",
]  # fmt: skip
