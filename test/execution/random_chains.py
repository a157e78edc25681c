#!/usr/bin/env python3
"""Runs seeded random chains of matrix, dot and conversion instructions, each of which reads results
of those before it. gfx-sim looks for hazards, and the values must be those of the same chain with
each result put through memory."""

import random
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.intrinsics import Signature, signatures, size_of
from harness.ir_text import Builder
from harness.suite import Job, Result, add_seeds, attempt, run_suite, seed_units, suite_options
from harness.toolchain import TRIPLE, Command, Program, Target, failure, run

BATCH, INPUTS, SLOT, STEPS = 100, 6, 128, 10
# Those that leave parts of their results undefined are left out.
FAMILIES = (
    r"s?mfma(?!\.scale)|s?wmma(c|\.[fi]32)",
    r"[suf]+dot",
    r"cvt\.(?!scalef32\.sr\.pk\.fp4)",
)


def call(builder: Builder, signature: Signature, arguments: list[str]) -> str:
    return builder.define(
        f"call {signature.results[0]} @llvm.amdgcn.{signature.name}({', '.join(arguments)})"
    )


def is_constant(parameter: str) -> bool:
    return bool(re.fullmatch(r"i\d+ \d+", parameter))


def addend(signature: Signature) -> int | None:
    """The last parameter of the result's type."""
    places = [at for at, each in enumerate(signature.parameters) if each == signature.results[0]]
    return max(places, default=None)


@cache
def accepted(compiler: Path, target: Target) -> list[list[Signature]]:
    """Return the signatures of each family that the processor has."""

    def compiles(group: list[Signature]) -> bool:
        builder = Builder()
        for signature in group:
            arguments = [
                each
                if is_constant(each)
                else f"{each} {builder.define(f'load volatile {each}, ptr addrspace(1) %p')}"
                for each in signature.parameters
            ]
            result = call(builder, signature, arguments)
            builder.emit(f"store volatile {signature.results[0]} {result}, ptr addrspace(1) %p")
        builder.emit("ret void")
        text = builder.function("amdgpu_kernel void @k", ["ptr addrspace(1) %p"])
        return not subprocess.run(
            [compiler, f"-mtriple={TRIPLE}", *target.flags, "-filetype=null"],
            input=text.encode(),
            capture_output=True,
            check=False,
        ).returncode

    def compiling(group: list[Signature]) -> list[Signature]:
        """A processor may lack some of the constants."""
        if not compiles(group[:1]):
            return []
        if len(group) == 1 or compiles(group):
            return group
        return [each for each in group if compiles([each])]

    families = [
        [
            each
            for group in signatures(target.wave_size)
            if re.match(family, group[0].name)
            for each in compiling(group)
        ]
        for family in FAMILIES
    ]
    return [family for family in families if family]


def chain(seed: int, families: list[list[Signature]], spaced: bool) -> str:
    rng, builder = random.Random(seed), Builder()
    builder.emit("%lane = call i32 @llvm.amdgcn.workitem.id.x()")

    def slot(base: str, row: int) -> str:
        index = builder.define(f"add i32 %lane, {64 * row}")
        return "ptr addrspace(1) " + builder.define(
            f"getelementptr [{SLOT} x i8], ptr addrspace(1) {base}, i32 {index}"
        )

    def as_type(value: tuple[str, int], kind: str) -> str:
        """Take its first dwords, or repeat them."""
        (name, have), bits = value, size_of(kind)
        want = max(1, bits // 32)
        picks = ", ".join(f"i32 {at % have}" for at in range(want))
        name = builder.define(
            f"shufflevector <{have} x i32> {name}, <{have} x i32> poison, <{want} x i32> <{picks}>"
        )
        if bits < 32:
            name = builder.define(
                f"trunc i32 {builder.define(f'bitcast <1 x i32> {name} to i32')} to i{bits}"
            )
        return builder.define(
            f"bitcast {f'<{want} x i32>' if bits >= 32 else f'i{bits}'} {name} to {kind}"
        )

    inputs = [(builder.define(f"load <8 x i32>, {slot('%in', row)}"), 8) for row in range(INPUTS)]
    results: list[tuple[str, int]] = []
    accumulates = rng.random() < 0.4
    uniform = builder.define("load <8 x i32>, ptr addrspace(1) %in"), 8

    def operand(kind: str) -> str:
        """A constant or a scalar may ask for another instruction."""
        draw = rng.random()
        if draw < 0.1:
            return "zeroinitializer"
        is_recent = results and draw < (0.3 if accumulates else 0.6)
        sources = [uniform] if draw < 0.2 else results[-2:] if is_recent else inputs
        return as_type(rng.choice(sources), kind)

    pool = [rng.choice(rng.choice(families)) for _ in range(rng.randint(1, 4))]
    if accumulates and rng.random() < 0.5:
        pool = [each for family in families for each in family if each.name == pool[0].name]
    count_of_steps, block = rng.randint(2, STEPS), "loop"
    # Hazards also reach over branches, and from a loop's end to its start.
    loops, branches = rng.random() < 0.3, rng.random() < 0.3
    builder.lines += ["  br label %loop", "loop:"]
    head = len(builder.lines)
    if loops:
        results.append(("%carried", 8))
    for step in range(count_of_steps):
        signature = rng.choice(pool)
        if branches and rng.random() < 0.4:
            aside, block = builder.fresh("aside"), builder.fresh("join")
            test = builder.define(f"icmp eq i32 %two, {rng.randint(1, 2)}")
            builder.lines += [f"  br i1 {test}, label %{aside}, label %{block}", f"{aside}:"]
            builder.emit(f"store volatile i32 {step}, {slot('%out', step)}")
            builder.lines += [f"  br label %{block}", f"{block}:"]
        arguments = [
            each if is_constant(each) else f"{each} {operand(each)}"
            for each in signature.parameters
        ]
        if accumulates and (total := addend(signature)) is not None:
            kind = signature.results[0]
            so_far = as_type(results[-1], kind) if results else "zeroinitializer"
            arguments[total] = f"{kind} {so_far}"
        kind, name = signature.results[0], call(builder, signature, arguments)
        if size_of(kind) < 32:
            name = builder.define(
                f"zext i16 {builder.define(f'bitcast {kind} {name} to i16')} to i32"
            )
            kind = "i32"
        count = size_of(kind) // 32
        name = builder.define(f"bitcast {kind} {name} to <{count} x i32>")
        if rng.random() < 0.2:  # An ordinary instruction reads it too.
            name = builder.define(f"xor <{count} x i32> {name}, splat (i32 1)")
        if spaced:
            builder.emit(f"store volatile <{count} x i32> {name}, {slot('%out', step)}, align 16")
            name = builder.define(f"load volatile <{count} x i32>, {slot('%out', step)}, align 16")
        results.append((name, count))
    if loops:
        builder.lines[head:head] = [
            f"  %carried = phi <8 x i32> [{inputs[0][0]}, %0], "
            f"[{as_type(results[-1], '<8 x i32>')}, %{block}]",
            f"  %trip = phi i32 [1, %0], [{builder.define('add i32 %trip, 1')}, %{block}]",
        ]
        again = builder.define("icmp ult i32 %trip, %two")
        builder.lines += [f"  br i1 {again}, label %loop, label %end", "end:"]
    for step, (name, count) in enumerate(results[loops:]):
        # Only a sum that is not needed again can be updated in place.
        kept = "zeroinitializer" if accumulates and step + 1 < count_of_steps else name
        builder.emit(f"store <{count} x i32> {kept}, {slot('%out', step)}, align 16")
    builder.emit("ret void")
    return builder.function(
        f"amdgpu_kernel void @seed{seed}{'.spaced' * spaced}",
        ["ptr addrspace(1) noalias %in", "ptr addrspace(1) noalias %out", "i32 %two"],
        '"amdgpu-flat-work-group-size"="1,64"',
    )


@cache
def input_bytes() -> bytes:
    """Such bytes are modest numbers in every format."""
    return bytes(random.Random(0).choices(range(0x38, 0x42), k=INPUTS * 64 * SLOT))


def compare(program: Program, code: Path, seeds: Sequence[int], job: Job) -> None:
    inputs, output, size = program.folder / "in", program.folder / "out", STEPS * 64 * SLOT
    inputs.write_bytes(input_bytes())
    names = ",".join(f"seed{seed},seed{seed}.spaced" for seed in seeds)
    command: Command = [
        job.simulator, code, names, "--block=64", f"in:{inputs}", f"out:{output}:{size}", "i32:2"
    ]
    run(command, program.commands)
    with output.open("rb") as file:
        while close := file.read(size):
            if close != (spaced := file.read(size)):
                at = next(at for at in range(size) if close[at] != spaced[at])
                raise failure(
                    f"step {at // (64 * SLOT)} differs in lane {at // SLOT % 64}",
                    [*program.commands, command],
                )


def run_together(seeds: Sequence[int], target: Target, job: Job) -> list[Result]:
    """After a failure, look in each half."""
    program, families = job.program(target), accepted(job.compiler, target)
    source = program.folder / f"seed{seeds[0]}-{seeds[-1]}.ll"
    source.write_text(
        "".join(chain(seed, families, spaced) for seed in seeds for spaced in (False, True))
    )
    whole = attempt(
        target, "", lambda: compare(program, program.compile(job.compiler, source), seeds, job)
    )
    if whole.error and len(seeds) > 1:
        halves = seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]
        results = [result for half in halves for result in run_together(half, target, job)]
        if any(result.error for result in results):
            return results
    return [replace(whole, case=f"seed{seed}") for seed in seeds]


def run_seeds(seeds: range, job: Job) -> Iterator[Result]:
    for target in job.targets:
        if wanted := [seed for seed in seeds if job.wants(target, f"seed{seed}")]:
            yield from run_together(wanted, target, job)


def main() -> None:
    parser = add_seeds(suite_options(__doc__), 40)
    parser.set_defaults(mcpu="gfx90a,gfx942,gfx1100")
    options = parser.parse_args()
    run_suite("chains", seed_units(options.seeds, BATCH, run_seeds), options)


if __name__ == "__main__":
    main()
