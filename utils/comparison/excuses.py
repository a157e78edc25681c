"""Reads a list of the failures that have a known cause. test/execution/peer.toml explains it."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Excuse:
    cause: str
    fails: str
    cases: list[str] = field(default_factory=list)
    only: dict[str, list[str]] = field(default_factory=dict)
    random_bits: bool = False


def read_excuses(path: Path, processor: str) -> dict[str, list[Excuse]]:
    """Return those that hold on the processor, by case."""
    by_case: dict[str, list[Excuse]] = {}
    for fields in tomllib.loads(path.read_text(encoding="utf-8-sig"))["listed"]:
        excuse = Excuse(**fields)
        for case in excuse.cases + excuse.only.get(processor, []):
            by_case.setdefault(case, []).append(excuse)
    return by_case
