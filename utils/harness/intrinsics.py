"""The target intrinsics that compute a value, as LLVM's own records declare them."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from harness.ir_text import FLOAT_BITS
from harness.toolchain import LLVM, cached, digest, run

T = TypeVar("T")
FIELDS = ("RetTypes", "ParamTypes", "IntrProperties", "ArgNo", "Number", "Sig", "VT", "isAny",
          "!superclasses")

# These need descriptors or a shader, tell where and when the code runs, or have no one right
# result. llc cannot compile the last two everywhere.
ELSEWHERE = re.compile(
    r"(raw|struct|s\.buffer|make\.buffer|image\.(?!bvh)|interp|lds|ps\.|live"
    r"|s\.(getpc|getreg|mem|sendmsg|get\.barrier|barrier)|dispatch|queue|kernarg|implicit"
    r"|ds\.ordered|init\.|addrspacecast|groupstatic|dead|wave\.reduce\.f|fdot2c|.*atomic\.fm).*")

# The overloaded types of each intrinsic, in the order of its declaration.
OVERLOADS = {
    r"(ds\.read|.*load)\.tr6.*": [["<3 x i32>"]],
    r"ds\.load\.tr16.*": [["<8 x half>"]],
    r".*load\.tr[48].*|(.*monitor|cluster\.load)\.b64": [["<2 x i32>"]],
    r"ds\.read\.tr16.*": [["<4 x half>"]],
    r"ds\.read\.tr.*": [["<2 x i32>"]],
    r"global\.load\.tr\.b64": [["<2 x i32>"], ["i32"]],
    r"global\.load\.tr\.b128": [["<8 x i16>"], ["<4 x half>"]],
    r"frexp\.exp": [["i16", "half"], ["i32", "float"], ["i32", "double"]],
    r"s\.(wqm|quadmask)": [["i32", "i32"], ["i64", "i64"]],
    r"lds\.direct\.load": [["float"]],
    r"ballot": [["i64"]],
    r"div\.(fmas|scale)|rsq\.clamp": [["float"], ["double"]],
    r"fmed3|fmad\.ftz": [["half"], ["float"]],
    r"trig\.preop": [["double"]],
    r"icmp": [["i64", "i32"], ["i64", "i64"]],
    r"fcmp": [["i64", "float"]],
    r"wave\.reduce.*": [["i32"], ["i64"]],
    r"ds\.(append|consume)": [["ptr addrspace(3)"]],
    r"bitop3": [["i32"], ["i16"]],
    r"[su]bfe|sffbh|mov\.dpp": [["i32"]],
    r"wave\.shuffle": [["i32"], ["float"]],
    r"image\.bvh\.intersect.*": [[node, f"<3 x {each}>"] for node in ("i32", "i64")
                                 for each in ("float", "half")],
    r"mfma\.scale.*": [["<8 x i32>", "<8 x i32>"]],
}
ANY = {"fAny": ["half", "float", "double"], "iAny": ["i32", "i64"], "Any": ["i32", "double"]}

# The values of the i32 arguments that must be constants. Those of type i1 take both values.
CONSTANTS: dict[str, list[tuple[int, ...]]] = {
    r"mfma\.scale.*": [(0, 1, 0, 1), (1, 4, 2, 3), (2, 3, 3, 0), (4, 0, 1, 2), (4, 4, 0, 0)],
    r"mfma\.f32\.32x32x1f32": [(0, 0, 0), (1, 1, 2), (1, 0, 7)],
    r"mfma.*": [(0, 0, 0)],
    r"smfmac.*": [(0, 0), (0, 1)],
    r"ds\..*\.gs\.reg\.rtn": [(32,), (44,)],  # Only the later registers have 64 bits.
    r".*monitor.*|cluster\.load.*": [(0,), (9,)],
    r"icmp": [(32,), (36,), (38,)],
    r"fcmp": [(4,), (13,)],
    r"wave\.reduce.*": [(0,)],
    r"cvt.*": [(0,), (1,), (2,), (3,)],
    r"interp\.mov": [(1, 2, 3), (2, 0, 9)],
    r"interp.*|lds\.param.*": [(1, 2), (3, 9)],
    r"(mov|update)\.dpp": [(0x1b, 15, 15), (0x113, 5, 14)],
    r".*": [(0,), (0xd8,)],
}


@dataclass(frozen=True)
class Signature:
    name: str
    results: tuple[str, ...]
    # Each is a type, or a type and a constant.
    parameters: tuple[str, ...]


def lookup(table: Mapping[str, T], name: str) -> T | None:
    return next((value for key, value in table.items() if re.fullmatch(key, name)), None)


def vector(count: int, element: str) -> str:
    return f"<{count} x {element}>" if count > 1 else element


def size_of(name: str) -> int:
    """In bits."""
    if vector := re.fullmatch(r"<(\d+) x (.*)>", name):
        return int(vector[1]) * size_of(vector[2])
    if name.startswith("ptr"):
        return {"3": 32, "5": 32, "6": 32, "8": 128}.get(name[-2], 64)
    return FLOAT_BITS.get(name) or int(name[1:])


@cache
def records() -> Any:
    def dump(path: Path) -> None:
        include = LLVM.parent / "include"
        text = (include / "llvm/IR/Intrinsics.td").read_text()
        source = path.with_suffix(".td")
        source.write_text(re.sub(r'include "llvm/IR/Intrinsics(?!AMDGPU).*', "", text))
        everything = json.loads(run([LLVM / "llvm-tblgen", "-I", include, "--dump-json", source]))
        kept = {name: {key: value for key, value in record.items() if key in FIELDS}
                for name, record in everything.items() if name[0] != "!"}
        path.write_text(json.dumps({**kept, "!intrinsics": {
            everything[key]["LLVMName"] or "llvm" + key.removeprefix("int").replace("_", "."): key
            for key in everything["!instanceof"]["Intrinsic"] if not key.startswith("int_r600")}}))

    return json.loads(cached(f"intrinsics-{digest(FIELDS)}.json", dump).read_text())


def names() -> list[str]:
    return list(records()["!intrinsics"])


def open_kinds(name: str) -> list[str]:
    """Return the kind of each overloaded type, such as "iAny"."""
    known = records()
    record = known[known["!intrinsics"][name]]
    types = [known[each["def"]] for each in record["RetTypes"] + record["ParamTypes"]]
    pointers = "LLVMVectorOfAnyPointersToElt"
    return ["pointers" if pointers in each["!superclasses"] else each["VT"]["def"]
            for each in types if each["isAny"] or pointers in each["!superclasses"]]


def matrix_overloads(name: str, lanes: int) -> list[list[str]]:
    """A matrix is spread over the wave, but on gfx11 each lane has a whole line of a factor."""
    shape = re.fullmatch(r"(wmma|swmmac)\.(\w+)\.16x16x(16|32|64)\.([a-z]+(\d+)).*", name)
    if not shape or "bf16f32" in name:
        return []
    kind, result, depth, factor, width = shape.groups()

    def part(element: str, count: int, bits: int) -> str:
        is_recent = (kind, depth) in (("wmma", "32"), ("swmmac", "64"))  # gfx125x's have the type.
        names = {"f32": "float", "f16": "half", "bf16": "bfloat" if is_recent else "i16"}
        if element in names:
            return vector(count, names[element])
        return vector(max(1, count * bits // 32), "i32")

    count, bits = 16 * int(depth) // lanes, int(width)
    total = part(result, 256 // lanes, 32)
    if kind == "swmmac":
        index = "i32" if count == 32 else "i16" if count == 16 else "i8"
        return [[total, part(factor, count // 2, bits), part(factor, count, bits), index]]
    whole = part(result, (256 if "32" in result else 512) // lanes, 32)
    return [[total, part(factor, count, bits)], [whole, part(factor, int(depth), bits)]]


def spell(all_records: Any, reference: Any) -> Any:
    """Return a type, the kind of an overloaded one, or the number of the one that it matches."""
    record = all_records[reference["def"]]
    if record.get("Number") is not None:
        return record["Number"]
    if "LLVMQualPointerType" in record["!superclasses"]:
        return f"ptr addrspace({[*record['Sig'], 0][1]})"
    kind = record["VT"]["def"]
    if plain := re.fullmatch(r"(?:v(\d+))?([if]\d+|bf16)", kind):
        floats = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}
        return vector(int(plain[1] or 1), floats.get(plain[2], plain[2]))
    return kind


def declared(name: str) -> tuple[int, list[Any], set[int]]:
    """Return the number of results, the types of results and parameters as `spell` gives them, and
    the places of those that must be constants."""
    known = records()
    record = known[known["!intrinsics"][name]]
    count = len(record["RetTypes"])
    properties = [known[each["def"]] for each in record["IntrProperties"]]
    return (count, [spell(known, each) for each in record["RetTypes"] + record["ParamTypes"]],
            {count + p["ArgNo"] - 1 for p in properties if "ImmArg" in p["!superclasses"]})


def overloads(name: str, lanes: int) -> Iterator[list[Signature]]:
    """Yield for each overload of llvm.amdgcn.NAME the signatures that differ in their constants."""
    count, types, fixed = declared(f"llvm.amdgcn.{name}")
    open_types = [each for each in types if str(each).endswith("Any")]
    if not count or {"MetadataVT", "isVoid"} & set(types):
        return
    choices = matrix_overloads(name, lanes) if re.match("s?wmma", name) else \
        lookup(OVERLOADS, name) or list(
            map(list, itertools.product(*(ANY.get(t, []) for t in open_types))))
    for choice in choices:
        if len(choice) != len(open_types):
            continue
        rest = iter(choice)
        given = [choice[t] if isinstance(t, int) else next(rest) if t.endswith("Any") else t
                 for t in types]
        # A matrix that is spread over the wave has no unused halves to choose between.
        is_spread = re.match(r"wmma\.b?f16", name) and given[0].startswith(f"<{256 // lanes} ")
        yield [Signature(name, tuple(given[:count]), tuple(filled[count:]))
               for filled in with_constants(name, given, fixed)][:1 if is_spread else None]


def signatures(lanes: int) -> Iterator[list[Signature]]:
    for whole in names():
        name = whole.removeprefix("llvm.amdgcn.")
        # With no other half to read, permlane64 leaves its result undefined.
        if name != whole and not ELSEWHERE.fullmatch(name) and (
                name != "permlane64" or lanes == 64):
            yield from overloads(name, lanes)


def must_be_uniform(name: str, position: int) -> bool:
    """Whether the result would be undefined if this argument differed between lanes."""
    first = {"readlane": 1, "permlane16": 2, "permlanex16": 2, "s.bitreplicate": 0, "s.wqm": 0,
             "s.quadmask": 0, "inverse.ballot": 0}.get(name)
    return (first is not None and position >= first) or (name == "writelane" and position < 2)


def names_lane(name: str, position: int) -> bool:
    return name in ("readlane", "writelane", "wave.shuffle") and position == 1


def defined_bytes(name: str, last_argument: int, data: bytes) -> bytes:
    """Leave out the parts of each dword that are undefined, or that llc 22 fails to preserve."""
    if name.startswith("cvt.scalef32.sr.pk.fp4"):
        return data[last_argument::4]
    if re.fullmatch(r"wmma\.b?f16\.16x16x16\.b?f16", name):
        return data[2 * last_argument::4] + data[2 * last_argument + 1::4]
    return data


def with_constants(name: str, types: Sequence[str], fixed: set[int]) -> Iterator[list[str]]:
    bits = sorted(at for at in fixed if types[at] == "i1")
    numbers = sorted(fixed - set(bits))
    for values in lookup(CONSTANTS, name) or [] if numbers else [()]:
        for flags in itertools.product((0, 1), repeat=len(bits)):
            chosen = dict(zip(bits + numbers, itertools.chain(flags, itertools.cycle(values)),
                              strict=False))
            yield [f"{t} {chosen[at]}" if at in chosen else t for at, t in enumerate(types)]
