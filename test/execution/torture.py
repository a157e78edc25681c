#!/usr/bin/env python3
"""Runs GCC's C torture tests, from Debian's gcc-12-source, in gfx-sim."""

import re
from functools import partial

from harness.suite import run_suite
from runners.c_program import run_c_program
from runners.debian_cases import parse_options, unpacked

EXTRACT = (
    "tar -xO --wildcards '*/gcc-12.*.tar.xz' | "
    "tar -xJ --strip-components=5 --wildcards '*/testsuite/gcc.c-torture/execute/*'"
)


def main() -> None:
    options = parse_options(__doc__, clang_level=1)
    root = unpacked("gcc-12-source", EXTRACT, "torture")
    units = {}
    for path in sorted(root.glob("*.c")):
        asked = re.findall(
            r"-f(?:wrapv|no-strict-aliasing|no-strict-overflow)", path.read_text(errors="replace")
        )
        units[path.stem] = partial(
            run_c_program,
            path.stem,
            path,
            [f"-O{options.clang_level}", "-std=gnu89", "-Wno-everything", *asked],
        )
    run_suite(f"torture-clang-O{options.clang_level}", units, options)


if __name__ == "__main__":
    main()
