#!/usr/bin/env python3
"""Calls functions with random signatures in gfx-sim, with the caller and the callee each compiled
by gfx-llc or by llc, and compares what arrives with the host CPU."""

import itertools
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from generators.signature_kernel import Call, make_call
from harness.suite import Job, Result, add_seeds, attempt, run_suite, suite_options
from harness.toolchain import LLC, LLVM, TRIPLE, Failure, Program, Target, is_llc
from runners.host import ask_host

BATCH = 20
CONVENTIONS = ("ccc", "amdgpu_gfx")
ACCUMULATORS = re.compile(r"gfx9(08|0a|4|5|-4)")
BUFFER_SCRATCH = re.compile(r"gfx(8|90|9-generic|10)")


def compile_callees(program: Program, compiler: Path, source: Path, convention: str) -> Path:
    if convention != "amdgpu_gfx":
        return program.compile(compiler, source)
    # llc defines no such function under amdhsa, and ld.lld links calls under no other OS.
    assembly = program.compile(compiler, source, "s", "amdgcn--")
    program.step("sed", "-i", "/amd_amdgpu_isa/d", assembly)
    machine = [flag for flag in program.target.flags if flag.startswith("-m")]
    program.step(LLVM / "llvm-mc", f"-triple={TRIPLE}", *machine, "-filetype=obj", assembly,
                 "-o", assembly.with_suffix(".o"))
    return assembly.with_suffix(".o")


def build(program: Program, calls: list[Call], pairing: tuple[Path, Path], convention: str) -> None:
    callers, callees = program.folder / "callers.ll", program.folder / "callees.ll"
    text = "\n".join(f"{call.declaration}\n{call.caller}" for call in calls)
    # llc's amdgpu_gfx callees use accumulation registers whatever their attributes say.
    if convention == "amdgpu_gfx" and ACCUMULATORS.match(program.target.processor):
        text = text.replace("~{v255}", "~{v255},~{a255}").replace('"amdgpu-agpr-alloc"="0"', "")
    callers.write_text(text)
    callees.write_text("\n".join(call.callee for call in calls))
    program.link(program.compile(pairing[0], callers),
                 compile_callees(program, pairing[1], callees, convention))


def llc_calls_wrongly(call: Call, convention: str, target: Target) -> bool:
    # It allows an unknown callee more scalar registers than these have, and refuses its own sum.
    if target.processor.startswith(("gfx802", "gfx805")):
        return True
    if convention == "amdgpu_gfx":  # It passes a byval pointer as it is, without making a copy.
        return call.overwrites_byval
    # Where s0-s3 hold the stack descriptor, it puts inreg arguments where its callee does not look.
    return call.has_inreg and bool(BUFFER_SCRATCH.match(target.processor))


def run_batch(seeds: range, convention: str, job: Job) -> Iterator[Result]:
    calls = [make_call(seed, convention) for seed in seeds]
    launches = ask_host("\n".join(call.caller + call.callee for call in calls),
                        [call.launch for call in calls])
    compilers = [LLC] if is_llc(job.compiler) else [job.compiler, LLC]
    for target, (caller, callee) in itertools.product(job.targets,
                                                      itertools.product(compilers, repeat=2)):
        pairing = f"{caller.name}-calls-{callee.name}"
        chosen = {}
        for call, launch in zip(calls, launches, strict=True):
            case = f"{convention}.{launch.kernel}.{pairing}"
            if not job.wants(target, case):
                continue
            if is_llc(caller) and llc_calls_wrongly(call, convention, target):
                yield Result(target, case, skipped=True)
            else:
                chosen[case] = call, launch
        if not chosen:
            continue
        program = job.program(target, pairing)
        try:
            build(program, [call for call, _ in chosen.values()], (caller, callee), convention)
        except Failure as error:
            yield from (Result(target, case, str(error)) for case in chosen)
            continue
        for case, (_, launch) in chosen.items():
            yield attempt(target, case,
                          partial(program.simulate, job.simulator, launch, launch.kernel))


def main() -> None:
    parser = suite_options(__doc__)
    add_seeds(parser, 500)
    options = parser.parse_args()
    units = {f"{convention}.seed{options.seeds[at]}":
             partial(run_batch, options.seeds[at : at + BATCH], convention)
             for convention in CONVENTIONS for at in range(0, len(options.seeds), BATCH)}
    run_suite("signatures", units, options)


if __name__ == "__main__":
    main()
