#!/usr/bin/env python3
"""Calls each generic and AMDGPU intrinsic with seeded random types and operands, which mostly make
no sense. The compiler must give code or a clear error."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from harness import intrinsics
from harness.llvm_library import Gfxgen, Llvm, in_children
from harness.suite import Job, Result, add_seeds, attempt, run_suite, suite_options
from harness.toolchain import TRIPLE, Command, run

BATCH = 64
UNCLEAR = re.compile("internal error|cannot encode")
INTEGERS = (
    *("i1", "i8", "i16", "i24", "i32", "i64", "i96", "i128", "i256", "<1 x i32>", "<4 x i1>"),
    *("<3 x i8>", "<2 x i16>", "<2 x i32>", "<4 x i32>", "<5 x i32>", "<2 x i64>", "<40 x i32>"),
    "<vscale x 2 x i32>",
)
FLOATS = (
    *("half", "bfloat", "float", "double", "fp128", "x86_fp80", "<1 x float>", "<3 x half>"),
    *("<2 x bfloat>", "<4 x float>", "<8 x float>", "<2 x double>", "<17 x float>"),
    "<vscale x 2 x float>",
)
POINTERS = tuple(f"ptr addrspace({space})" for space in (*range(10), 259))
VECTORS_OF_POINTERS = tuple(f"<4 x ptr addrspace({space})>" for space in (0, 1, 3, 7))
AGGREGATES = ("{}", "{i32}", "{float, i32}", "{<4 x float>, i32}", "{i64, i64, i8}", "[2 x i32]")
VECTORS = (*(each for each in INTEGERS + FLOATS if each[0] == "<"), *VECTORS_OF_POINTERS)
KINDS = {
    "iAny": INTEGERS,
    "fAny": FLOATS,
    "vAny": VECTORS,
    "pAny": POINTERS,
    "pointers": VECTORS_OF_POINTERS,
    "Any": INTEGERS + FLOATS + POINTERS + VECTORS_OF_POINTERS + AGGREGATES,
}
USUAL = {"iAny": "i32", "fAny": "float", "vAny": "<4 x i32>", "pAny": "ptr addrspace(1)"}
METADATA = (
    *('!"round.dynamic"', '!"fpexcept.strict"', '!"fpexcept.strict"', '!"oeq"', '!"eq"', "i32 0"),
    *('!{!"m0"}', '!{!"exec"}', '!{!"workgroup"}', "!{}", "!{i32 1}", "!{null}"),
)
CALLERS = (
    *[(TRIPLE, "amdgpu_kernel"), (TRIPLE, "ccc")] * 2,
    *(("amdgcn-amd-amdpal", each) for each in ("amdgpu_ps", "amdgpu_cs", "amdgpu_gfx")),
)


@cache
def libraries(build: Path) -> tuple[Llvm, Gfxgen]:
    return Llvm(), Gfxgen(build)


def module(llvm: Llvm, name: str, seed: int) -> str:
    rng = random.Random(f"{name} {seed}")
    # With every type odd, the first refusal would hide the rest.
    odd = rng.choice((0.3, 0.6, 1))
    types = [
        rng.choice(KINDS[kind]) if rng.random() < odd or kind not in USUAL else USUAL[kind]
        for kind in intrinsics.open_kinds(name)
    ]
    result, parameters = llvm.signature(name, types)
    is_misdeclared = rng.random() < 0.1
    if is_misdeclared:
        at, other = rng.randint(0, len(parameters)), rng.choice(KINDS["Any"])
        parameters[at : at + rng.randint(0, 2)] = [other] * rng.randrange(2)
        result = rng.choice((result, result, other, "void"))
    count, _, fixed = intrinsics.declared(name)
    constants = rng.choice((0, 0.3, 1))

    def operand(at: int, kind: str) -> str:
        if kind in ("metadata", "token"):
            return "none" if kind == "token" else rng.choice(METADATA)
        if at + count not in fixed and rng.random() >= constants:
            return f"%a{at}"
        if kind[0] == "i" and (at + count in fixed or rng.random() < 0.7):
            return str(rng.choice((0, 0, 0, 1, 1, 2, 4, 15, -1, rng.randrange(70), 1 << 20)))
        return rng.choice(["zeroinitializer", *["poison"] * (at + count not in fixed)])

    arguments = [f"{kind} {operand(at, kind)}" for at, kind in enumerate(parameters)]
    triple, convention = rng.choice(CALLERS)
    given = [
        each.replace(" %", rng.choice((" %", " inreg %"))) for each in arguments if "%a" in each
    ]
    stores = result not in ("void", "token", "metadata")
    return (
        f'target triple = "{triple}"\n'
        + f"declare {result} @{name}({', '.join(parameters)})\n" * is_misdeclared
        + f"define {convention} void @f({', '.join([*given, 'ptr addrspace(1) %out'])}) "
        f"{'strictfp' * ('constrained' in name)} {{\n"
        f"  {'%r = ' * stores}call {result} @{name}({', '.join(arguments)})\n"
        + f"  store {result} %r, ptr addrspace(1) %out\n" * stores
        + "  ret void\n}\n"
    )


def run_calls(names: Sequence[str], seeds: range, job: Job) -> Iterator[Result]:
    llvm, ours = libraries(job.compiler.parents[1])
    intrinsics.records()  # The children inherit them.
    calls = {f"{name} seed{seed}": (name, seed) for name in names for seed in seeds}
    # LLVM can make no type of some overloads.
    made = in_children([partial(module, llvm, *each) for each in calls.values()])
    for target in job.targets:
        texts = {
            case: text
            for case, text in zip(calls, made, strict=True)
            if text and job.wants(target, case)
        }
        options = *target.flags, "-verify-machineinstrs"
        refusals = in_children([partial(ours.refusal, text, *options) for text in texts.values()])
        for (case, text), refusal in zip(texts.items(), refusals, strict=True):
            if refusal is not None and not UNCLEAR.search(refusal):
                yield Result(target, case)
                continue
            # LLVM's own reader dies of some calls, which only gfx-llc survives.
            source = job.program(target).folder / f"{case.replace(' ', '-')}.ll"
            source.write_text(text)
            command: Command = ["prlimit", "--cpu=5", job.compiler, source, *options, "-o", "-"]
            error = attempt(target, case, partial(run, command)).error
            is_clear = error and error.startswith("gfx-llc: error:") and not UNCLEAR.search(error)
            yield Result(target, case, None if is_clear else error or "the library dies of it")


def main() -> None:
    options = add_seeds(suite_options(__doc__), 10).parse_args()
    names, units = intrinsics.names(), {}
    for at in range(0, len(names), BATCH):
        units[names[at]] = partial(run_calls, names[at : at + BATCH], options.seeds)
    run_suite("odd-calls", units, options)


if __name__ == "__main__":
    main()
