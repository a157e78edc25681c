"""The options --min and --max, which hold a table's last row to limits."""

import argparse
from collections.abc import Mapping


def limit(text: str) -> tuple[str, float]:
    column, value = text.split("=")
    return column, float(value)


def add_limits(parser: argparse.ArgumentParser) -> None:
    for option in "--min", "--max":
        parser.add_argument(option, type=limit, action="append", default=[], metavar="COLUMN=VALUE")


def report_misses(args: argparse.Namespace, row: Mapping[str, float]) -> int:
    """Return the exit status."""
    missed = [c for c, v in args.min if c not in row or row[c] < v]
    missed += [c for c, v in args.max if c not in row or row[c] > v]
    if missed:
        print("missed:", *(f"{c}={row[c]:.4g}" if c in row else c for c in missed))
    return int(bool(missed))
