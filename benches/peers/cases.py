"""The benchmark cases and the settings each peer uses on them."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = ("cpsat", "clingo", "cadical", "highs")

Settings = dict[str, str]
Report = Callable[[int], None]
"""Receives each improved objective value, so that a timeout can still show the best one."""


@dataclass(frozen=True)
class Case:
    name: str
    model: str
    params: dict[str, int]
    task: str  # "count" or "optimum"
    value: int
    fastest: str  # the peer that was fastest when all were tried


def parse_pairs(text: str) -> Settings:
    """Parse space-separated `key=value` words."""
    return dict(word.split("=", 1) for word in text.split())


def _read(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def load_cases() -> dict[str, Case]:
    cases = {}
    for row in _read("cases.tsv"):
        params = {key: int(value) for key, value in parse_pairs(row["params"]).items()}
        cases[row["case"]] = Case(
            row["case"], row["model"], params, row["task"], int(row["value"]), row["fastest"]
        )
    return cases


def load_settings(peer: str, case: str) -> Settings:
    for row in _read("settings.tsv"):
        if (row["peer"], row["case"]) == (peer, case):
            return parse_pairs(row["settings"])
    return {}
