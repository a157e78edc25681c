"""Reads the entry points of a module of LLVM IR, and says how gfx-sim can launch each one."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

Launch = list[str]

FAST_MATH = re.compile(
    r" (?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc)(?= )|, !fpmath !\d+| nofpclass\([^)]*\)"
    r'| "(?:unsafe|approx-func|no-[a-z-]+)-fp-math"="true"')
MULTIPLY_ADD = re.compile(r"(%\S+) = (?:tail )?call [^@\n]*@llvm\.fmuladd\.\w+\((.*)\)[^)\n]*$",
                          re.MULTILINE)
FUNCTION = re.compile(r'^define ([^@]*)@("[^"]*"|[^(]*)\((.*) \{\n((?:.*\n)*?)\}', re.MULTILINE)
TYPE = re.compile(r'ptr(?: addrspace\(\d+\))?|<\{.*\}>|\{.*\}|\[.*\]|<[^>]*>|%"[^"]*"|[%\w.]+')
VARIABLE_INDEX = re.compile(r"(%\S+ = (?:extract|insert)element <(\d+) x .*), (i32|i64) (%\S+)$",
                            re.MULTILINE)
VALUE = r"(?:<\d+ x )?(?:i\d+|half|bfloat|float|double)>?"
APPROXIMATE = re.compile(r"@(llvm\.(?:exp|exp2|exp10|log|log2|log10|pow|powi|sin|cos))\.")
REGISTERS: dict[str, list[str]] = {
    "ptr": ["ptr"] * 2, "ptr32": ["ptr"], "i64": ["i32"] * 2, "double": ["float"] * 2,
    "float": ["float"], "half": ["half"], "void": []}
PIXEL_INPUTS = 16
SEEDS = range(1, 11)


def split_list(text: str) -> list[str]:
    """Split at the commas outside brackets and quotes, as far as an unmatched closing bracket."""
    parts, depth = [""], 0
    for token in re.findall(r'"[^"]*"|[^"()<>\[\]{},]+|.', text):
        depth += (token in "(<[{") - (token in ")>]}")
        if depth < 0:
            break
        if depth == 0 and token == ",":
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def type_of(operand: str) -> str:
    match = TYPE.match(operand)
    return match[0] if match else operand


def exact(module: str) -> str:
    """Return the module without the freedoms that let two right compilers round differently."""
    names = itertools.count()

    def split(call: re.Match[str]) -> str:
        operands = [operand.replace(" noundef", "") for operand in split_list(call[2])]
        kind = type_of(operands[0])
        a, b, c = (operand.removeprefix(kind) for operand in operands)
        product = f"%split.{next(names)}"
        return f"{product} = fmul {kind}{a},{b}\n  {call[1]} = fadd {kind} {product},{c}"

    return MULTIPLY_ADD.sub(split, FAST_MATH.sub("", module))


def without_undefined(module: str) -> str:
    """Return the module with zero for each undefined constant and in each new private variable,
    and with vector indices that wrap around where they would give poison."""
    names = itertools.count()

    def wrap(access: re.Match[str]) -> str:
        start, length, kind, index = access.groups()
        wrapped = f"%wrapped.{next(names)}"
        return f"{wrapped} = urem {kind} {index}, {length}\n  {start}, {kind} {wrapped}"

    def clear(alloca: re.Match[str]) -> str:
        kind, *rest = split_list(alloca[2])
        if not rest[0].startswith("align"):
            return alloca[0]
        size = f"ptrtoint (ptr getelementptr ({kind}, ptr null, i32 1) to i32)"
        return (f"{alloca[0]}\n  call void @llvm.memset.p5.i32(ptr addrspace(5) {alloca[1]}, "
                f"i8 0, i32 {size}, i1 false)")

    def define(function: re.Match[str]) -> str:
        body = re.sub(r"\b(undef|poison)\b", "zeroinitializer", function[0])
        body = re.sub(r".*call void @llvm\.lifetime.*\n", "", body)
        body = VARIABLE_INDEX.sub(wrap, body)
        return re.sub(r"(%\S+) = alloca (.*addrspace\(5\).*)", clear, body)

    return FUNCTION.sub(define, module)


def without_poison(module: str) -> str:
    """Return the module with a result for each shift, division, count of zeros and conversion,
    with zeros in the padding of what it stores, and with zeros from assembly that is a comment."""
    names = (f"%defined.{number}" for number in itertools.count())

    def constant(kind: str, value: int) -> str:
        return f"splat (i{width(kind)} {value})" if "<" in kind else str(value)

    def width(kind: str) -> int:
        return int(kind.rpartition("i")[2].rstrip(">"))

    def restrict(operation: re.Match[str]) -> str:
        result, opcode, kind, rest = operation.groups()
        left, right, *_ = split_list(rest)
        name = next(names)
        if opcode in ("shl", "lshr", "ashr"):
            limit = f"urem {kind} {right}, {constant(kind, width(kind))}"
        else:
            limit = f"call {kind} @llvm.umax({kind} {right}, {kind} {constant(kind, 1)})"
        return f"{name} = {limit}\n  {result} = {opcode} {kind} {left}, {name}"

    def pad(store: re.Match[str]) -> str:
        start, kind, lanes, value = store.groups()
        bits = width(kind) * int(lanes or 1)
        if bits % 8 == 0:
            return store[0]
        name, whole = next(names), f"i{bits + -bits % 8}"
        return (f"{name} = bitcast {kind} {value} to i{bits}\n  "
                f"{name}.whole = zext i{bits} {name} to {whole}\n  {start} {whole} {name}.whole,")

    integer = r"(?:<\d+ x )?i\d+>?"
    for pattern, replacement in (
            (r" (?:nuw|nsw|exact|disjoint|nneg|samesign)(?= )|, !range !\d+", ""),
            (r"(@llvm\.(?:ctlz|cttz|abs)\..*i1) true", r"\1 false"),
            (r"= (fpto[su]i) (.*) to ((?:<\d+ x )?i(?:8|16|32|64)\b>?).*",
             r"= call \3 @llvm.\1.sat(\2)"),
            (r'= (?:tail )?call (.*?) asm (?:sideeffect )?"(?:;[^"\\]*)?", "=[^"0-9]*"\(.*',
             r"= freeze \1 zeroinitializer")):
        module = re.sub(pattern, replacement, module)
    module = re.sub(r"(%\S+) = (shl|[la]shr|[su]div|[su]rem) (" + integer + ") (.*)", restrict,
                    module)
    return re.sub(r"(store(?: volatile)?) ((?:<(\d+) x )?i\d+>?) (%\S+),", pad, module)


def caller(function: re.Match[str]) -> str:
    """Return a kernel in which each lane calls the function, if its arguments can be made up."""
    head = re.fullmatch(r"((?:\w+ |\w+\([^)]*\) )*?)(void|" + VALUE + ") ", function[1])
    parameters = split_list(function[3])
    is_elsewhere = re.search(r"\) (?:\w+ )*addrspace\(\d+\)(?! *[%,)])[^%]*$", function[3])
    if not head or is_elsewhere or re.search("amdgpu_|cc ?\\d", head[1]) or not all(
            re.match(rf"({VALUE}|ptr( addrspace\([14]\))?) (?!addrspace|.*by(val|ref))", parameter)
            for parameter in parameters):
        return ""
    lines, operands, contents = ["%lane = call i32 @llvm.amdgcn.workitem.id.x()"], [], []
    for n, parameter in enumerate([*parameters, "ptr "]):
        kind, lane = type_of(parameter), "0" if " inreg" in parameter else "%lane"
        lines.append(f"%at{n} = getelementptr [1024 x i8], ptr addrspace(1) %in{n}, i32 {lane}")
        if not kind.startswith("ptr"):
            lines.append(f"%arg{n} = load {kind}, ptr addrspace(1) %at{n}")
        else:
            cast = "bitcast" if "(1)" in kind else "addrspacecast"
            lines.append(f"%arg{n} = {cast} ptr addrspace(1) %at{n} to {kind}")
        operands.append(f"{parameter.rpartition(' ')[0]} %arg{n}")
        contents.append(f'!"{"void" if kind.startswith("ptr") else kind.split()[-1].strip(">")}*"')
    manner = " ".join(re.findall(r"\b(?:fastcc|coldcc|zeroext|signext|inreg)\b", head[1]))
    call = f"call {manner} {head[2]} @{function[2]}({', '.join(operands[:-1])})"
    lines += [call] if head[2] == "void" else [
        f"%result = {call}", f"store {head[2]} %result, ptr addrspace(1) %at{len(parameters)}"]
    inputs = ", ".join(f"ptr addrspace(1) %in{n}" for n in range(len(operands)))
    name = function[2].strip('"')
    head_line = (f'define amdgpu_kernel void @"{name}.caller"({inputs}) '
                 f"!kernel_arg_base_type !{{{', '.join(contents)}}} {{")
    return "\n".join([head_line, *lines, "ret void", "}", ""])


def with_callers(module: str) -> str:
    return module + "".join(map(caller, FUNCTION.finditer(module)))


@dataclass(frozen=True)
class Entry:
    name: str
    # Lists of launches to try in turn, from those that test most to those likeliest to run.
    attempts: list[list[Launch]]
    approximations: list[str]
    is_shader: bool


class Module:
    def __init__(self, text: str, processor: str) -> None:
        self.processor = processor
        self.has_dynamic_lds = bool(re.search(r"\n@.* external .*addrspace\(3\)", text))
        self.types = dict(re.findall(r"^(%.*) = type (.*)", text, re.MULTILINE))
        self.attributes = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.MULTILINE))
        self.metadata = dict(re.findall(r"^(!\d+) = !\{(.*)\}", text, re.MULTILINE))
        self.functions = {match[2].strip('"'): match for match in FUNCTION.finditer(text)}

    def scalars(self, kind: str) -> list[str]:
        """Flatten a type. Pointers of 32 bits are `ptr32`."""
        kind = self.types.get(kind, kind)
        if repeated := re.fullmatch(r"[<\[](\d+) x (.*)[>\]]", kind):
            return self.scalars(repeated[2]) * min(int(repeated[1]), 1024)
        if "{" in kind:
            fields = split_list(kind.partition("{")[2])
            return [scalar for field in fields for scalar in self.scalars(field)]
        if kind.startswith("ptr"):
            return ["ptr32" if re.search(r"\([2356]\)", kind) else "ptr"]
        return ["i8" if kind == "i1" else kind]

    def registers(self, kind: str) -> list[str]:
        """Return what each register of a shader's argument or result holds."""
        held = [word for scalar in self.scalars(kind) for word in REGISTERS.get(scalar, ["i32"])]
        return held[::2] if re.fullmatch(r"<\d+ x (i16|half)>", kind) else held

    def listed(self, tail: str, kind: str) -> list[str]:
        node = re.search(rf"!{kind} (!\d+)", tail)
        return split_list(self.metadata[node[1]]) if node else []

    def attribute(self, tail: str, name: str) -> str:
        group = re.search(r"#\d+", tail)
        value = re.search(rf'"{name}"="([^"]*)"', self.attributes[group[0]] if group else "")
        return value[1] if value else ""

    def largest_group(self, tail: str) -> int:
        return int(self.attribute(tail, "amdgpu-flat-work-group-size").rpartition(",")[2] or 0)

    def kernel_attempts(self, tail: str) -> list[list[Launch]]:
        arguments = []
        spelt = self.listed(tail, "kernel_arg_base_type")
        for parameter, name in itertools.zip_longest(split_list(tail), spelt, fillvalue=""):
            by_reference = re.search(r"byref\((.*?)\)(?: |$)", parameter)
            if parameter.startswith("ptr") and not by_reference:
                arguments.append("any:" + re.sub(r'^!"|"$| __attribute__\(.*\)', "", name))
            else:
                kind = by_reference[1] if by_reference else type_of(parameter)
                arguments.append("any:" + ",".join(self.scalars(kind)).replace("ptr32", "i32"))
        if self.has_dynamic_lds:
            arguments.append("lds:8192")

        lanes = min(self.largest_group(tail) or 256, 256)
        if required := self.listed(tail, "reqd_work_group_size"):
            block = ",".join(size.split()[1] for size in required)
            shapes = [("2,2", block), ("2", block), ("1", block)]
        else:
            shapes = [("2,2", "12,6")] * (lanes >= 72)
            shapes += [("2", str(lanes)), ("1", str(lanes)), ("1", "1")]
        return [[[f"--synthetic={seed}", f"--grid={grid}", f"--block={block}", *arguments]
                 for seed in SEEDS] for grid, block in shapes]

    def shader_attempts(self, head: str, tail: str) -> list[list[Launch]]:
        parameters = split_list(tail)
        scalar = [type_of(p) for p in parameters if " inreg" in p]
        vector = [type_of(p) for p in parameters if " inreg" not in p]
        placed = int(self.attribute(tail, "InitialPSInputAddr") or "0", 0)
        if "amdgpu_ps" in head and not placed >> PIXEL_INPUTS:
            vector = vector[PIXEL_INPUTS:]
        results = self.registers(type_of(re.split(r"amdgpu_\w+ (?:inreg )?", head)[1]))
        floats = sum(kind in ("float", "half") for kind in results)
        wide = "+wavefrontsize64" in self.attribute(tail, "target-features")
        options = [f"--wave-size={64 if wide or self.processor.startswith('gfx9') else 32}",
                   f"--results={len(results) - floats},{floats}"]
        for option, kinds in (("sgprs", scalar), ("vgprs", vector)):
            if held := [register for kind in kinds for register in self.registers(kind)]:
                options.append(f"--{option}={','.join(held)}")
        if "amdgpu_cs" in head and self.largest_group(tail):
            options.append(f"--block={self.largest_group(tail)}")
        return [[[f"--synthetic={seed}", *options] for seed in SEEDS]]

    def approximations(self, name: str) -> list[str]:
        """Return the operations in a function or its callees that have no one right result."""
        reached, found = [name], set()
        for caller in reached:
            body = self.functions[caller][4]
            found.update(APPROXIMATE.findall(body))
            callees = set(re.findall(r"@([\w.$]+)", body)) & self.functions.keys()
            reached += callees - set(reached)
        return sorted(found)

    def entries(self) -> Iterator[Entry]:
        for name, function in self.functions.items():
            head, tail = function[1], function[3]
            if "amdgpu_kernel" in head:
                yield Entry(name, self.kernel_attempts(tail), self.approximations(name), False)
            elif re.search(r"amdgpu_[a-z]s ", head):
                yield Entry(name, self.shader_attempts(head, tail), self.approximations(name), True)
