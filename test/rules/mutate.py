#!/usr/bin/env python3
"""Makes seeded random mistakes in the records of rules and atomics, and counts those that the
generator and check-rules catch, or that Z3 proves harmless. It prints the others, which may be
equivalent.

Mutants that the generator and Z3 leave open share a build. One counts as caught there only if a
record that it changed is itself reported.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "utils"))
from rulecheck.claims import Claims, Fault  # noqa: E402
from rulecheck.proofs import prove_rewrite  # noqa: E402

TOGETHER = 40
OPERAND = r"\$\w+|-?\b(?:0x[0-9a-f]+|\d+)\b"


@dataclass
class Mutant:
    file: Path
    start: int
    old: str
    new: str
    kind: str
    line: int
    # Of the records that differ: their operations, and the lines where they are written.
    changed: list[tuple[str, str]] = field(default_factory=list)
    roots: set[str] = field(default_factory=set)
    places: set[str] = field(default_factory=set)

    def watch(self, count):
        """A line in a loop makes many records, of which a few will mostly do."""
        some = self.changed[:: -(-len(self.changed) // count)]
        self.roots, self.places = map(set, zip(*some, strict=True))

    def __str__(self):
        return f"{self.file.name}:{self.line}: {self.kind}: '{self.old}' to '{self.new}'"


def candidates(file, names, rng):
    """Yield every mutation of a file, with one choice of each new constant or opcode."""
    whole = file.read_text()
    text = re.sub(r"//.*|\".*?\"", lambda m: " " * len(m[0]), whole)

    def found(kind, pattern, change):
        for match in re.finditer(pattern, text):
            old = whole[match.start() : match.end()]
            if (new := change(match)) not in (None, old) and "\n" not in old:
                yield Mutant(
                    file, match.start(), old, new, kind, text.count("\n", 0, match.start()) + 1
                )

    def sibling(match):
        alike = [
            name
            for name, shape in names.items()
            if shape == names.get(match[0]) and name != match[0]
        ]
        return rng.choice(alike) if alike else None

    yield from found(
        "operands swapped", rf"(?<=\s)({OPERAND}), ({OPERAND})(?=[,)])", lambda m: f"{m[2]}, {m[1]}"
    )
    yield from found(
        "constant changed",
        r"(?<=[\w,] )-?(0x[0-9a-f]+|\d+)(?=\)|, [^\]>]*\))",
        lambda m: str(int(m[0], 0) + rng.choice((-1, 1))),
    )
    yield from found("opcode changed", r"\b[VS]_\w+|\bDS_\w+|(?<=\()[a-z]\w+", sibling)
    yield from found(
        "condition dropped",
        r", (Provided|Except)<\[[^]]*\]>|(?<=, )Where<.*\)>",
        lambda m: "" if m[1] else "Where<(eq_i32 0, 0)>",
    )
    yield from found(
        "condition dropped",
        r"\b(?!imm|node)[a-zA-Z]\w*(<[^>]*>)?:(?=\$)",
        lambda m: "imm:" if re.match("Between|amount|far|pow2|low_mask", m[0]) else "",
    )


def shapes_of_names(build):
    """An opcode becomes one with the same operands, or the generator would always refuse."""
    claims = json.loads((build / "include/Generated/claims.json").read_text())
    shapes = {
        each["name"]: str([kind["Size"] for kind in [each["Gives"], *each["Arguments"]]])
        + each["Gives"]["Kind"]
        for each in claims["Operation"]
        if "Builtin" not in each["Properties"]
    }
    for rule in claims["rules"]:
        shapes |= {
            name: name[:2] + name[-2:] + str(len(args))
            for kind, name, args, _ in rule["steps"]
            if kind == "Instruction"
        }
    return shapes | {
        each["Does"]: each["Does"][:2] + str(each["Types"]) for each in claims["Native"]
    }


def contents(record):
    return re.sub(r"anonymous_\d+", "", json.dumps(record))


class Trial:
    def __init__(self, build):
        self.build, self.folder = build, build / "test/rules/mutant"
        self.claims = self.folder / "claims.json"
        self.write([])
        self.original = self.generate()

    def write(self, mutants):
        shutil.copytree(
            ROOT / "td", self.folder / "td", dirs_exist_ok=True, copy_function=shutil.copy
        )
        for each in sorted(mutants, key=lambda each: -each.start):
            path = self.folder / each.file.relative_to(ROOT)
            text = path.read_text()
            path.write_text(text[: each.start] + each.new + text[each.start + len(each.old) :])

    def generate(self):
        """Return each record's contents with its operation and place, or None if it is refused."""
        done = subprocess.run(
            [
                self.build / "bin/gfx-tblgen",
                self.folder / "td/GfxGen.td",
                "-I",
                self.folder / "td",
                "-emit=claims.json",
                "-o",
                self.claims,
            ],
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode not in (0, 1):
            sys.exit(f"error: the generator crashes on {self.folder}/td")
        if done.returncode:
            return None
        claims = json.loads(self.claims.read_text())
        return {
            contents(each): (
                each["pattern"]["operation"] if "pattern" in each else each["Operations"][0],
                each["places"][0],
            )
            for each in claims["rules"] + claims["Native"]
        }

    def reported(self, mutants, *options):
        """Return the places and operations of the mutants' records that check-rules reports."""
        chosen = "|".join(
            sorted(
                f"{re.escape(place)} .*(for|atomic) {root}\\b"
                for each in mutants
                for place in each.places
                for root in each.roots
            )
        )
        done = subprocess.run(
            [
                ROOT / "utils/check_rules.py",
                "--build",
                self.build,
                "--claims",
                self.claims,
                "--work",
                self.folder / "work",
                "--filter",
                chosen,
                "-j1",
                *options,
            ],
            capture_output=True,
            text=True,
            check=False,
        )
        if " wrong" not in done.stdout:
            sys.exit(f"error: check-rules fails on {self.folder}/td: {done.stderr}")
        return set(re.findall(r"^(\S+): error: this (?:\w+ for|atomic) (\w+)", done.stdout, re.M))

    def screen(self, mutant):
        """Return what catches it without a build, if anything."""
        self.write([mutant])
        records = self.generate()
        if records is None:
            return "refused by the generator"
        changed = {key: value for key, value in records.items() if key not in self.original}
        if not changed:
            return "no record changed"
        mutant.changed = list(dict.fromkeys(changed.values()))
        if not any('"goal": "rewrite"' in key for key in changed):
            return None
        claims = Claims(self.claims)
        rules = [rule for rule in claims.rules if contents(rule.fields) in changed]
        try:
            proved = sum(prove_rewrite(claims, rule) for rule in rules)
        except Fault:
            return "refuted by Z3"
        return "proved right by Z3" if proved == len(changed) else None

    def execute(self, mutants):
        """Return those that are caught."""
        self.write(mutants)
        if self.generate() is None:  # Two of them overlap.
            halves = mutants[::2], mutants[1::2]
            return [each for half in halves for each in self.execute(half)]
        subprocess.run(
            ["ninja", "-j1", "-C", self.build, "gfx-llc-mutant"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        found = self.reported(mutants, "--compiler", self.build / "bin/gfx-llc-mutant")
        return [
            each
            for each in mutants
            if any(place in each.places and root in each.roots for place, root in found)
        ]


def groups(mutants, size):
    """Those of one group change different operations and lines."""
    made = []
    for each in mutants:
        group = next(
            (
                group
                for group in made
                if len(group) < size
                and not any(
                    each.roots & other.roots or each.places & other.places for other in group
                )
            ),
            None,
        )
        if group is None:
            made.append(group := [])
        group.append(each)
    return made


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--filter", default="", metavar="REGEX", help="try only those that match")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each mutant")
    options = parser.parse_args()
    rng, build = random.Random(options.seed), options.build.absolute()
    names, trial = shapes_of_names(build), Trial(build)
    pool = [
        each
        for file in [*sorted((ROOT / "td/Rules").glob("*.td")), ROOT / "td/Atomics.td"]
        for each in candidates(file, names, rng)
    ]
    rng.shuffle(pool)
    counts, left = Counter(), []
    while pool and counts.total() + len(left) < options.count:
        mutant = pool.pop()
        verdict = trial.screen(mutant) if re.search(options.filter, str(mutant)) else "left out"
        if options.verbose:
            print(f"{verdict or 'to be executed'}: {mutant}", flush=True)
        if verdict is None:
            left.append(mutant)
        elif verdict != "no record changed":
            counts[verdict] += 1
    # Another mutant of the group may take the blame, so the survivors get smaller groups.
    for size, watched in (TOGETHER, 2), (TOGETHER // 3, 16):
        for each in left:
            each.watch(watched)
        caught = [each for group in groups(left[::-1], size) for each in trial.execute(group)]
        counts["caught by execution"] += len(caught)
        left = [each for each in left[::-1] if each not in caught]
    for each in left:
        print(f"not caught: {each}")
    print(
        ", ".join(
            f"{count} {verdict}" for verdict, count in [*counts.items(), ("not caught", len(left))]
        )
    )


if __name__ == "__main__":
    main()
