#!/usr/bin/env python3
"""Checks that every atomic is native, or a compare-and-swap loop, exactly where llc's is."""

import itertools
import re
from collections.abc import Iterator
from functools import partial

from generators.atomic_list import SPACES, all_atomics, emit_atomic
from harness.ir_text import Builder, Type, Value, pointer
from harness.suite import Job, Result, run_suite, suite_options
from runners.beside_llc import compare_with_llc

SCOPES = ("system", "one-as", "agent", "workgroup", "wavefront")
MODES = {"ieee": "", "flush": '"denormal-fp-math"="preserve-sign,preserve-sign"'}
SWAP = re.compile(r"\w+_(cmpswap|cmpst)")
NATIVE = {"memory": re.compile(r"(global|flat|buffer)_atomic_"),
          "LDS": re.compile(r"ds_(?!read|write|load|store_b|b?permute|swizzle)")}
# llc takes these for native, and then finds no instruction.
LLC_CANNOT_SELECT = re.compile(
    r"usub_sat\.i32\.((flat|lds) gfx(10-?3|11)|flat gfx12)"
    # It makes private atomics flat, and then does not expand them.
    r"|(\w+\.(i8|i16|half|bfloat)|(cmpxchg|nand|usub_sat|fsub|fm(in|ax)imum)\.\w+|usub_cond\.i64"
    r"|fm(in|ax)\.v2\w+)\.private gfx125")


def hint_sets(kind: Type, space: str) -> list[tuple[str, ...]]:
    hints = []
    if space in ("global", "flat"):
        hints = ["coarse", "near", *["anydenormal"] * kind.is_float]
    if space == "flat":
        hints.append("notprivate")
    return [chosen for n in range(len(hints) + 1) for chosen in itertools.combinations(hints, n)]


def compare(_: str, ours: list[str], theirs: list[str]) -> str | None:
    swaps = [any(map(SWAP.match, code)) for code in (ours, theirs)]
    if swaps[0] != swaps[1]:
        return f"only {'we compare and swap' if swaps[0] else 'llc compares and swaps'}"
    for memory, pattern in NATIVE.items():
        native = [any(pattern.match(line) and not SWAP.match(line) for line in code)
                  for code in (ours, theirs)]
        if native[0] and not native[1]:
            return f"only we use a native atomic on {memory}"
    return None


def run_atomic(case: str, operation: str, kind: Type, space: str, job: Job) -> Iterator[Result]:
    functions = {}
    address = f"{pointer(SPACES[space])} %address"
    for scope, hints, used, mode in itertools.product(
            SCOPES, hint_sets(kind, space), (True, False), MODES if kind.is_float else ["ieee"]):
        name = ".".join([scope, *hints, "used" if used else "unused", mode])
        builder, operand = Builder(), Value(kind, "%operand")
        old = emit_atomic(builder, operation, address, operand, scope, hints)
        builder.emit(f"ret {old if used else 'void'}")
        functions[name] = builder.function(f"{kind if used else 'void'} @case.{name}",
                                           [address, operand], MODES[mode])
    for target in job.targets:
        if not LLC_CANNOT_SELECT.match(f"{case} {target.processor}"):
            yield from compare_with_llc(case, functions, compare, job.on(target))


def main() -> None:
    options = suite_options(__doc__).parse_args()
    units = {}
    for (operation, kind), space in itertools.product(all_atomics(), SPACES):
        case = f"{operation}.{kind.short_name}.{space}"
        units[case] = partial(run_atomic, case, operation, kind, space)
    run_suite("atomics-matrix", units, options)


if __name__ == "__main__":
    main()
