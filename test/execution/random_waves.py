#!/usr/bin/env python3
"""Runs seeded random cross-lane and atomic operations in nested divergent loops, and waves with
different roles, in gfx-sim, and compares what they store with an interpreter of whole waves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from generators.wave_kernel import make_wave_kernel
from harness.suite import Job, Result, add_seeds, run_suite, seed_units, suite_options
from runners.generated import run_batch

BATCH = 100


def run_seeds(seeds: range, job: Job) -> Iterator[Result]:
    for size in 32, 64:
        makers = {f"seed{seed}": partial(make_wave_kernel, seed, size) for seed in seeds}
        targets = tuple(target for target in job.targets if target.wave_size == size)
        yield from run_batch(makers, "mem2reg", replace(job, targets=targets))


def main() -> None:
    options = add_seeds(suite_options(__doc__), 200).parse_args()
    run_suite("waves", seed_units(options.seeds, BATCH, run_seeds), options)


if __name__ == "__main__":
    main()
