#!/usr/bin/env python3
"""Calls every generic and AMDGPU intrinsic that LLVM defines on a few processors, and
prints docs/unsupported-intrinsics.md: those that llc compiles and gfxgen refuses."""

import argparse
import itertools
import textwrap
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from bringup.sweep import compare
from harness.intrinsic_calls import all_calls, refused_on, suits
from harness.llvm_library import Gfxgen
from harness.suite import positive
from harness.toolchain import ROOT, run

# The other processors add no intrinsic to the list.
PROCESSORS = "gfx803,gfx810,gfx942,gfx1010,gfx1100,gfx1201,gfx1250"
HEAD = """# Intrinsics that llc compiles and gfxgen refuses

`utils/list_unsupported.py` writes this page, and `test/intrinsics/unsupported.test` checks it.
It calls each of the {total:,} generic and AMDGPU intrinsics of LLVM 22 with up to three sets of
types, on {processors}.
Whatever else llc compiles there, so does gfxgen.
[unsupported.md](unsupported.md) has the other refusals.

| Intrinsic | Types | Processors |
|---|---|---|"""
INSTRUCTIONS_HEAD = """# Instructions that have no record

`utils/list_unsupported.py --instructions` writes this page. LLVM's disassembler knows each of these
on at least one of the {count} processors where no record describes it, so gfxgen does not select it
there. Inline assembly may still use it. `utils/audit_processor.py` lists those of one processor."""


def refused_by_library(build: Path, processor: str) -> list[tuple[str, str]]:
    return refused_on(Gfxgen(build).refusal, processor)


def print_instructions(build: Path) -> None:
    programs = build / "bin"
    processors = run([programs / "gfx-llc", "-mcpu=help"]).split()[2:]
    missing = {name for each in processors for name in compare(programs / "gfx-tblgen", each)[0]}
    print(INSTRUCTIONS_HEAD.format(count=len(processors)))
    for prefix, names in itertools.groupby(sorted(missing), lambda name: name.split("_")[0]):
        print(f"\n## {prefix}_\n\n```\n{textwrap.fill(' '.join(names), 110)}\n```")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR")
    parser.add_argument("-j", "--jobs", type=positive, default=1)
    parser.add_argument("--mcpu", default=PROCESSORS, metavar="LIST")
    parser.add_argument(
        "--instructions", action="store_true", help="print docs/unsupported-instructions.md instead"
    )
    options = parser.parse_args()
    if options.instructions:
        print_instructions(options.build)
        return
    processors = options.mcpu.split(",")
    calls = all_calls()
    where: dict[tuple[str, str], list[str]] = defaultdict(list)
    with ProcessPoolExecutor(options.jobs) as pool:
        for processor, found in zip(
            processors,
            pool.map(partial(refused_by_library, options.build), processors),
            strict=True,
        ):
            for key in found:
                where[key].append(processor)
    print(HEAD.format(total=len(calls), processors=", ".join(processors)))
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (name, types), some in sorted(where.items()):
        rows[name, "all" if some == processors else ", ".join(some)].append(f"`{types}`")
    for (name, some_text), kinds in rows.items():
        shown = (
            "any"
            if len(kinds) == sum(suits(name, each) for each in calls[name])
            else "; ".join(kinds)
        )
        print(f"| `{name}` | {shown} | {some_text} |")
    print(
        "\n## Not tried\n\nA plain call of these is not valid IR: they need a certain caller, "
        "attribute or operand.\n"
    )
    print("\n".join(f"- `{name}`" for name, made in sorted(calls.items()) if not made))


if __name__ == "__main__":
    main()
