#!/usr/bin/env python3
"""Runs seeded random kernels with odd widths, frozen poison, aggregates, overlapping accesses and
buffers in gfx-sim, and compares what they store with the host CPU."""

from functools import partial

from generators.typed_kernel import make_typed_kernel
from harness.suite import add_seeds, run_suite, suite_options
from runners.generated import batches


def main() -> None:
    options = add_seeds(suite_options(__doc__), 200).parse_args()
    makers = {f"seed{seed}": partial(make_typed_kernel, seed) for seed in options.seeds}
    run_suite("types", batches(makers, 100, "mem2reg"), options)


if __name__ == "__main__":
    main()
