"""A valid call of each intrinsic that LLVM defines, and those of them that only llc compiles."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from harness import intrinsics
from harness.llvm_library import Llvm, in_child, in_children
from harness.toolchain import TRIPLE, cached, digest

# For each kind of overloaded type, its choices in a first, a second and a third call.
CHOICES = {
    "iAny": ("i32", "i64", "<4 x i16>"),
    "fAny": ("float", "double", "<4 x half>"),
    "vAny": ("<4 x i32>", "<4 x float>"),
    "Any": ("i32", "float", "<4 x float>"),
    "pAny": ("ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(5)"),
    "pointers": ("<4 x ptr addrspace(1)>",),
}
METADATA = (
    ('!"round.tonearest"', '!"fpexcept.ignore"'),
    ('!"fpexcept.ignore"',),
    ('!"oeq"', '!"fpexcept.ignore"'),
    ('!"eq"',),
    ('!{!"m0"}',),
    ("!{}",),
)
# The verifier takes any metadata for these, but what llc does with a string is undefined.
NAMED_BY_NODE = re.compile(r"_register$|reloc\.constant|alloc\.token|codeview\.annotation")
OF_SHADERS = re.compile(
    r"amdgcn\.(exp($|\.)|interp|kill|wqm\.demote|init\.exec|ps\.|live|lds\.(p|d))"
)
SHADER_TRIPLE = "amdgcn-amd-amdpal"


def overloads(name: str) -> list[list[str]]:
    short = name.removeprefix("llvm.amdgcn.")
    kinds = intrinsics.open_kinds(name)
    if re.match("s?wmma", short):
        known = [each for lanes in (32, 64) for each in intrinsics.matrix_overloads(short, lanes)]
    else:
        known = intrinsics.lookup(intrinsics.OVERLOADS, short) or []
    if known and len(known[0]) == len(kinds):
        return known
    if re.match(r"image|(raw|struct|s)\..*buffer", short):
        return [
            [
                "<4 x float>"
                if kind in ("fAny", "Any") and not at and "atomic" not in short
                else CHOICES[kind][0]
                for at, kind in enumerate(kinds)
            ]
        ]
    return [
        [CHOICES[kind][number % len(CHOICES[kind])] for kind in kinds]
        for number in range(3 if kinds else 1)
    ]


def suits(name: str, types: str) -> bool:
    """LLVM's verifier lets some operations on vectors take the wrong kind of element."""
    if re.search(r"partial\.reduce", name):
        return types.startswith("<")
    if not re.match(r"llvm\.(vp|vector\.reduce)\.", name):
        return True
    of_floats = re.search(
        r"\.(f(?!sh)|sqrt|ceil|round|l*rint|nearby|m(in|ax)(num|imum)|copysign|is\.fp)", name
    )
    return bool(of_floats) == ("float" in types)


def modules(name: str, result: str, parameters: list[str]) -> Iterator[str]:
    """Yield calls with various constants and metadata, of which some may be valid."""
    count, _, fixed = intrinsics.declared(name)
    first = 15 if re.search(r"image\.(?!gather|atomic)|exp", name) else 4 if ".lds" in name else 1
    is_shader = OF_SHADERS.search(name)
    nodes_to_try = [('!{!"m0"}',)] if NAMED_BY_NODE.search(name) else METADATA
    for constants in [first, 0], [0], [1], [2, 1]:
        for metadata in nodes_to_try if "metadata" in parameters else [()]:
            numbers, nodes = iter(constants + constants[-1:] * 20), iter(metadata + ("!{}",) * 4)
            arguments = [
                f"{kind} {next(nodes)}"
                if kind == "metadata"
                else "token none"
                if kind == "token"
                else f"{kind} {next(numbers) if kind[0] == 'i' else 'zeroinitializer'}"
                if at + count in fixed
                else f"{kind} %a{at}"
                for at, kind in enumerate(parameters)
            ]
            given = [
                each.replace(" %", " inreg %" if is_shader else " %")
                for each in arguments
                if "%a" in each
            ]
            stores = result not in ("void", "token")
            yield (
                f'target triple = "{SHADER_TRIPLE if is_shader else TRIPLE}"\n'
                f"define {'amdgpu_ps' if is_shader else 'amdgpu_kernel'} void @f("
                f"{', '.join([*given, 'ptr addrspace(1) %out'])}) "
                f"{'strictfp' * ('constrained' in name)} {{\n"
                f"  {'%r = ' * stores}call {result} @{name}({', '.join(arguments)})\n"
                + f"  store {result} %r, ptr addrspace(1) %out\n" * stores
                + "  ret void\n}\n"
            )


def valid_call(llvm: Llvm, name: str, types: list[str]) -> str:
    return next(
        (text for text in modules(name, *llvm.signature(name, types)) if llvm.is_valid(text)), ""
    )


@cache
def all_calls() -> dict[str, dict[str, str]]:
    """By intrinsic and types, a module. A child makes it, as LLVM may crash on odd types."""

    def make(path: Path) -> None:
        llvm = Llvm()
        path.write_text(
            json.dumps(
                {
                    name: {
                        ", ".join(types): text
                        for types in overloads(name)
                        if (text := in_child(partial(valid_call, llvm, name, types)))
                    }
                    for name in intrinsics.names()
                    # The reader turns these into debug records.
                    if not name.startswith("llvm.dbg.")
                }
            )
        )

    sources = Path(__file__).read_bytes(), Path(intrinsics.__file__).read_bytes()
    return dict(json.loads(cached(f"unsupported/{digest(sources)}.json", make).read_text()))


def refused_on(refuse: Callable[[str, str], str], processor: str) -> list[tuple[str, str]]:
    """`refuse` takes a module and a flag, and returns gfxgen's error or nothing."""
    calls = {
        (name, types): text
        for name, made in all_calls().items()
        for types, text in made.items()
        if suits(name, types)
    }
    answers = in_children([partial(refuse, text, f"-mcpu={processor}") for text in calls.values()])
    refusals = dict(zip(calls, answers, strict=True))
    for (name, types), refusal in refusals.items():
        if refusal is None:
            print(f"error: gfxgen dies of {name} with '{types}' on {processor}", flush=True)
    record = cached(f"unsupported/llc-{processor}.json", lambda path: path.write_text("{}"))
    by_llc, found, llvm = json.loads(record.read_text()), [], Llvm()
    for triple in TRIPLE, SHADER_TRIPLE:
        llvm.compile(f'target triple = "{triple}"\ndefine void @f() {{\nret void\n}}', processor)
    for call, text in calls.items():
        if refusals[call] != "":
            if (key := digest(text)) not in by_llc:
                by_llc[key] = bool(in_child(partial(llvm.compile, text, processor)))
            found += [call] * by_llc[key]
    record.write_text(json.dumps(by_llc))
    return found
