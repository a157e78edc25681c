"""Writes operations as LLVM IR: as what they stand for, or else by their own names."""

import re
from dataclasses import dataclass, field
from functools import cache

from harness import intrinsics
from harness.intrinsics import size_of
from harness.ir_text import Builder
from rulecheck.cases import DECLARATIONS
from rulecheck.claims import Fault, Kind, Operation

TYPES = {
    "Void": "void",
    "Bool": "i1",
    "I16": "i16",
    "I32": "i32",
    "I64": "i64",
    "F16": "half",
    "F32": "float",
    "F64": "double",
    "V2F16": "<2 x half>",
    "V2F32": "<2 x float>",
    "BF16": "bfloat",
    "V2I16": "<2 x i16>",
    "V4I8": "<4 x i8>",
}
FLAGS = {"NoNaNs": "nnan", "NoSignedZeros": "nsz", "Contract": "contract", "Approximate": "afn"}
ACCURACIES = {"FewUlps": "2.5", "OneUlp": "1.0"}
SCALE = (
    "call {{{t}, i1}} @llvm.amdgcn.div.scale({0}, {1}, i1 true)",
    "extractvalue {{{t}, i1}} {r}, %d",
)
DESCRIPTOR = (
    "and {1}, 16383",  # On gfx125x llc lets bits beyond the stride into the flags.
    "trunc i32 {r} to i16",
    "inttoptr {0} to ptr addrspace(1)",
    "call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) {r}, i16 {q}, {2}, {3})",
    "ptrtoint ptr addrspace(8) {r} to i128",
)
IN_GDS = "inttoptr {0} to ptr addrspace(2)"
ORDERED = (
    "call i32 @llvm.amdgcn.ds.ordered.%s(ptr addrspace(2) {%s}, {1}, i32 0, i32 0, i1 false, {2}, "
    "i1 trunc ({3} to i1), i1 trunc ({4} to i1))"
)
# A wave that is done must release.
MADE_WITH = {"ordered_count": {2: [1, 0x1000002, 0x3000003], 3: [0, 1, 1], 4: [0, 0, 1]}}


def flat_casts(near: str, aperture: str, memory: str) -> dict[str, tuple[str, ...]]:
    widen = (
        f"call ptr @llvm.amdgcn.addrspacecast.nonnull({near} {{r}})",
        "ptrtoint ptr {r} to i64",
    )
    return {
        f"{aperture}_base": (f"inttoptr i32 4 to {near}", *widen),
        f"{memory}_to_flat": (f"inttoptr {{0}} to {near}", *widen),
        f"flat_to_{memory}": (
            "inttoptr {0} to ptr",
            f"call {near} @llvm.amdgcn.addrspacecast.nonnull(ptr {{r}})",
            f"ptrtoint {near} {{r}} to i32",
        ),
    }


# The instructions from which the importer's own code makes an operation. {r} is the latest result,
# and {q} the one before.
MADE_FROM = {
    "ballot_i32": ("call i32 @llvm.amdgcn.ballot({0})",),
    "ballot_i64": ("call i64 @llvm.amdgcn.ballot({0})",),
    **{
        f"div_{name}_f{bits}": (SCALE[0], SCALE[1] % member)
        for member, name in enumerate(("scale", "scaled"))
        for bits in (32, 64)
    },
    **{f"group_id_{axis}": (f"call i32 @llvm.amdgcn.workgroup.id.{axis}()",) for axis in "xyz"},
    **{
        name: steps
        for space, aperture, memory in ((3, "shared", "lds"), (5, "private", "private"))
        for name, steps in flat_casts(f"ptr addrspace({space})", aperture, memory).items()
    },
    "scratch_base": flat_casts("ptr addrspace(5)", "private", "private")["private_base"],
    "cluster_status": ("call i32 @llvm.amdgcn.workgroup.id.x()",),
    "trap_in_queue": ("call void @llvm.trap()",),
    "pair": (
        "insertelement <2 x i32> poison, {0}, i32 0",
        "insertelement <2 x i32> {r}, {1}, i32 1",
        "bitcast <2 x i32> {r} to i64",
    ),
    **{
        f"gds_{name}": (
            IN_GDS,
            f"call i32 @llvm.amdgcn.ds.{name}(ptr addrspace(2) {{r}}, i1 false)",
        )
        for name in ("append", "consume")
    },
    "ordered_count": (IN_GDS, ORDERED % ("add", "r"), ORDERED % ("swap", "q")),
    "descriptor_low": (*DESCRIPTOR, "trunc i128 {r} to i64"),
    "descriptor_high": (*DESCRIPTOR, "lshr i128 {r}, 64", "trunc i128 {r} to i64"),
}


def type_of(kind: Kind) -> str:
    return TYPES.get(kind.name) or intrinsics.vector(kind.dwords, "i32")


def fits(kind: Kind, *members: str) -> bool:
    if kind.name == "Words":
        return kind.dwords in (0, sum(-(-size_of(each) // 32) for each in members))
    return len(members) == 1 and (
        members[0] == type_of(kind)
        or (members[0].startswith("ptr") and size_of(members[0]) == kind.bits)
    )


@dataclass(frozen=True)
class Spelling:
    """The instructions for an operation. In them, {0} is the first argument with its type."""

    steps: tuple[str, ...]
    result: str
    parameters: tuple[str, ...]
    intrinsic: str = ""  # Without `llvm.amdgcn.`.
    # For each position that must be a constant, those that are worth trying.
    constants: dict[int, list[int]] = field(default_factory=dict)


def call(name: str, result: str, count: int, more: str = "") -> tuple[str, ...]:
    slots = ", ".join(f"{{{position}}}" for position in range(count))
    slots = (slots + more).removeprefix(", ")
    return (
        f"call {{flags}}{result.replace('{', '{{').replace('}', '}}')} @{name}({slots})"
        "{accuracy}",
    )


def from_table(operation: Operation, name: str, lanes: int) -> Spelling | None:
    for group in intrinsics.overloads(name, lanes):
        split = [
            [re.fullmatch(r"(.*?)(?: (\d+))?", each) for each in signature.parameters]
            for signature in group
        ]
        count = len(operation.arguments)
        parameters = tuple(each[1] for each in split[0][:count] if each)
        ignored = "".join(f", {each}" for each in group[0].parameters[count:])
        results = group[0].results
        if (
            len(parameters) == len(operation.arguments)
            and fits(operation.result, *results)
            and all(map(fits, operation.arguments, parameters))
        ):
            result = results[0] if len(results) == 1 else f"{{{', '.join(results)}}}"
            constants = {
                position: [int(each[2]) for each in column if each]
                for position, column in enumerate(zip(*split, strict=True))
                if position < count and column[0] and column[0][2]
            }
            return Spelling(
                call(f"llvm.amdgcn.{name}", result, count, ignored),
                result,
                parameters,
                name,
                constants,
            )
    return None


def as_floats(kind: Kind, element: str) -> str:
    """Formats that LLVM has no type for stay dwords."""
    scalar = TYPES.get(element.upper())
    if kind.name == "Words" and not kind.dwords:
        return "<16 x i32>"  # Enough for any format.
    return f"<{kind.dwords * 32 // size_of(scalar)} x {scalar}>" if scalar else type_of(kind)


def of_product(
    operation: Operation, declared: list[object], formats: re.Match[str]
) -> tuple[str, tuple[str, ...]]:
    """The first two tuples are the factors and the third is the addend."""
    total, addend, factor = formats[1], formats[2] or formats[1], formats[3]
    is_sparse = "swmmac" in formats[0]
    elements = iter((factor, factor, addend))
    parameters = tuple(
        as_floats(kind, next(elements, ""))
        if isinstance(given, int) or str(given).endswith("Any")
        else str(given)
        for kind, given in zip(operation.arguments, declared, strict=False)
    )
    return as_floats(operation.result, addend if is_sparse else total), parameters


def from_declaration(operation: Operation, name: str) -> Spelling:
    count, types, fixed = intrinsics.declared(name)
    parameters = tuple(
        f"ptr addrspace({4 if kind.bits == 64 else 3})"
        if given == "pAny"
        else given
        if str(given).startswith("ptr")
        else type_of(kind)
        for kind, given in zip(operation.arguments, types[count:], strict=False)
    )
    ignored = "".join(f", {given} 0" for given in types[count + len(parameters) :])
    result = type_of(operation.result)
    if product := re.fullmatch(r".*wmmac?\.(?:scale\d*\.)?(b?f\d+?)(f32)?\..*\.(\w+)", name):
        result, parameters = of_product(operation, types[count:], product)
    return Spelling(
        call(name, result, len(parameters), ignored),
        result,
        parameters,
        name.removeprefix("llvm.amdgcn."),
        {at - count: [1, 2, 3] for at in fixed if at - count < len(parameters)},
    )


@cache
def spelling_of(operation: Operation, lanes: int, as_in_llvm: bool) -> Spelling:
    """A name of our own reaches the graph unchanged, but llc does not know it."""
    result, parameters = type_of(operation.result), tuple(map(type_of, operation.arguments))
    if operation.meaning and not as_in_llvm and not operation.result.name.startswith(("V2", "V4")):
        name = f"llvm.gfxgen.{operation.name}"
        DECLARATIONS[operation.name] = f"declare {result} @{name}({', '.join(parameters)})\n"
        return Spelling(call(name, result, len(parameters)), result, parameters)
    if operation.name in MADE_FROM:
        constants = MADE_WITH.get(operation.name, {})
        return Spelling(MADE_FROM[operation.name], result, parameters, operation.name, constants)
    if not operation.stands_for:
        raise Fault(
            f"cannot be checked: {operation.name} stands for nothing in LLVM IR, and no "
            "Means record says what it computes"
        )
    name = operation.stands_for[0]
    if not name.startswith("llvm."):
        opcode, _, predicate = name.partition(" ")
        second = ", {names[1]}" if len(parameters) == 2 else ""
        return Spelling(
            (f"{opcode} {{flags}}{predicate} {{0}}{second}{{accuracy}}",),
            result,
            parameters[:1] * len(parameters),
        )
    found = (
        from_table(operation, name.removeprefix("llvm.amdgcn."), lanes)
        if name.startswith("llvm.amdgcn.")
        else None
    )
    return found or from_declaration(operation, name)


def convert(builder: Builder, value: str, old: str, new: str) -> str:
    """Keep the low bits. Any new ones are junk."""
    if old == new:
        return value
    have, want = size_of(old), size_of(new)
    if old != f"i{have}":
        cast = "ptrtoint" if old.startswith("ptr") else "bitcast"
        value = builder.define(f"{cast} {old} {value} to i{have}")
    if have in (8, 16) and want == 32:
        parts = f"<{32 // have} x i{have}>"
        value = builder.define(f"insertelement {parts} poison, i{have} {value}, i32 0")
        value = builder.define(f"bitcast {parts} {value} to i32")
    elif have != want:
        value = builder.define(f"{'trunc' if have > want else 'zext'} i{have} {value} to i{want}")
    if new == f"i{want}":
        return value
    return builder.define(
        f"{'inttoptr' if new.startswith('ptr') else 'bitcast'} i{want} {value} to {new}"
    )


def emit(builder: Builder, spelling: Spelling, args: list[str], hints: tuple[str, ...]) -> str:
    flags = "".join(f"{FLAGS[hint]} " for hint in hints if hint in FLAGS)
    accuracy = next(
        (f", !fpmath !{{float {ulps}}}" for hint, ulps in ACCURACIES.items() if hint in hints), ""
    )
    typed = [f"{kind} {arg}" for kind, arg in zip(spelling.parameters, args, strict=True)]
    result = previous = ""
    for template in spelling.steps:
        text = template.format(
            *typed,
            names=args,
            flags=flags,
            accuracy=accuracy,
            r=result,
            q=previous,
            t="".join(spelling.parameters[:1]),
        )
        if spelling.result == "void":
            builder.emit(text)
        else:
            previous, result = result, builder.define(text)
    return result
