"""Makes a kernel of a pattern, feeds it edge and random values, and judges its results."""

import random
import re
from dataclasses import dataclass, field
from functools import cached_property

from harness import intrinsics
from harness.edge_values import random_bits
from harness.intrinsics import size_of
from harness.ir_text import FLOAT_BITS, FLOAT_ELEMENTS, Builder, Type, float_bits
from rulecheck import spelling
from rulecheck.cases import Case, begin_kernel, end_kernel, unknown
from rulecheck.claims import Claims, Node
from rulecheck.floats import BY_NAME, BY_WIDTH, Format
from rulecheck.spelling import Spelling, convert, spelling_of
from rulecheck.terms import Columns, Expansion, Term, all_of, floats_in, number, variable

RESULTS = 512  # The bytes before them take the stores that keep values from being absorbed.
# These have no value that two compilations must share, so their instructions are compared.
LISTED = re.compile(r"s\.(getpc|getreg|mem|sendmsg|get\.barrier|barrier)|pops|llvm\.read|ordered_")
MODE_REGISTER = 1 | 22 << 11
WHOLE_MODE_REGISTER = 1 | 31 << 11
READS_MODE = ("llvm.get.rounding", "llvm.get.fpenv", "llvm.get.fpmode")
SETS_MODE = ("llvm.set.rounding", "llvm.set.fpenv")
LONG_RESULT = 128


@dataclass(frozen=True)
class FloatMode:
    """For each of the two denormal modes: 0 keeps them, 1 flushes, and 2 flushes only results."""

    single: int = 0
    double: int = 0
    ieee: bool = True
    clamps: bool = True
    is_strict: bool = False

    @property
    def conditions(self) -> dict[str, bool]:
        return {
            "KeepsF32Denormals": self.single != 1,
            "SurelyKeepsF32Denormals": not self.single,
            "KeepsF64Denormals": self.double != 1,
            "IeeeMode": self.ieee,
            "SurelyIeeeMode": self.ieee,
            "ClampsNaNToZero": self.clamps,
            "MaySetRounding": self.is_strict,
        }

    @property
    def attributes(self) -> str:
        names = ("ieee,ieee", "preserve-sign,preserve-sign", "preserve-sign,ieee")
        return " ".join(
            [
                *[f'"denormal-fp-math"="{names[self.double]}"'] * bool(self.double),
                *[f'"denormal-fp-math-f32"="{names[self.single]}"']
                * bool(self.single or self.double),
                *['"amdgpu-ieee"="false"'] * (not self.ieee),
                *['"amdgpu-dx10-clamp"="false"'] * (not self.clamps),
                *["strictfp"] * self.is_strict,
            ]
        )


@dataclass(frozen=True)
class Source:
    """How a leaf gets its values."""

    type: str
    spread: str  # "divergent", "uniform" or "constant".
    value: int = 0
    role: str = ""  # What limits its values, such as "lane" or "lds"; or "compared".

    @property
    def size(self) -> int:
        return max(4, 1 << (size_of(self.type) // 8 - 1).bit_length())


def draw(rng: random.Random, source: Source, intrinsic: str, sample: int, near: list[int]) -> int:
    name = re.sub(r"<\d+ x |>", "", source.type)
    fixed = {
        "lane": rng.randrange(32),
        "lds": 16 * (sample % 64),
        "gds": 4096,  # The size that M0 allows.
        "offset": 16 * (sample % 63),
        "global": 16 * (sample % 64),
        "rounding": rng.choice([*range(4), *range(8, 20)]),
        "mode": rng.getrandbits(10),
        "base": rng.getrandbits(48),
        "stride": rng.getrandbits(14),
        "records": rng.getrandbits(32),
    }
    if source.role in fixed or name == "i1":
        return fixed.get(source.role, rng.getrandbits(1))
    kind = Type(name if name in FLOAT_BITS else f"i{size_of(name)}")
    count = size_of(source.type) // kind.bits
    # One NaN among the factors of a product would hide everything else.
    if re.search("mma|mfma|dot|bvh", intrinsic):
        if kind.is_float:
            return sum(
                float_bits(kind, rng.choice((-1, 1)) * 2 ** rng.uniform(-3, 3)) << at * kind.bits
                for at in range(count)
            )
        if re.search(r"f.?8|bf16", intrinsic):
            return int.from_bytes(bytes(rng.choices(range(0x38, 0x48), k=source.size)))

    def one() -> int:
        chance = rng.random()
        if near and chance < 0.15:
            return (rng.choice(near) + rng.choice((-1, 0, 0, 1))) % (1 << kind.bits)
        if kind.is_float and chance > 0.97:
            return BY_NAME[FLOAT_ELEMENTS[name]].infinity | 1
        return random_bits(rng, kind)

    value = sum(one() << at * kind.bits for at in range(count))
    return value | (rng.getrandbits(16) << 16 if size_of(source.type) == 16 else 0)


def is_field(node: Node) -> bool:
    return (
        str(node.operation) == "ubfe"
        and not node.args[0].operation
        and node.args[1].number in (0, 8, 16, 24)
        and node.args[2].number in (8, 16)
    )


def in_any_aperture(builder: Builder, address: str) -> str:
    for space in 3, 5:
        bit = builder.define(
            f"and i32 {builder.define(f'ptrtoint ptr {address} to i32')}, {1 if space == 3 else 10}"
        )
        inside = builder.define(
            f"addrspacecast ptr addrspace({space}) inttoptr (i32 8 to ptr "
            f"addrspace({space})) to ptr"
        )
        address = builder.define(
            f"select i1 {builder.define(f'icmp eq i32 {bit}, 0')}, ptr {inside}, ptr {address}"
        )
    return address


@dataclass(eq=False)
class PatternCase(Case):
    claims: Claims
    root: Node
    sources: dict[str, Source]
    mode: FloatMode
    wave: int
    seed: str
    rounds: int = 4
    sets_scc: bool = False
    as_in_llvm: bool = False
    verdicts: dict[tuple[bytes, bytes], str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        assert self.root.operation
        self.operation = self.root.operation
        # Only the merging of narrow loads makes a field at bit 0, which a rewrite would take.
        self.loads_fields = any(
            is_field(each) and not each.args[1].number for each in self.root.walk()
        )
        self.opaque = self.outermost_opaque(self.root)
        self.intrinsic = self.spelled(self.opaque[0]).intrinsic if self.opaque else ""
        self.is_void = self.root.kind.name == "Void" and self.intrinsic not in SETS_MODE
        if self.opaque:
            self.oracle = "listing" if self.is_void or LISTED.match(self.intrinsic) else "llc"
        spreads = {source.spread for source in self.sources.values()}
        if self.opaque or "divergent" in spreads:
            # Masks have junk for the lanes that are not there.
            self.lanes = 61 if re.match("ballot|wqm.vote", self.intrinsic) else 64
        else:
            self.rounds *= 48 if "uniform" in spreads else 1
        if self.intrinsic == "wave.id":
            self.lanes = 256
        # The last group's results stay. Rays and attributes exist only in made-up launches.
        if self.opaque:
            self.options = (
                ("--grid=4,3,2",) if self.intrinsic.startswith("group_id") else ("--synthetic=1",)
            )
        # Whatever a rule does to the mode meanwhile, it must leave it as it was. A listing shows
        # that by itself.
        self.keeps_mode = (
            self.oracle != "listing"
            and self.intrinsic not in READS_MODE + SETS_MODE
            and 8 * self.lanes <= RESULTS
        )
        self.slot = LONG_RESULT if self.root.kind.name == "Words" else 8
        has_cells = any(each.role in ("lds", "global") for each in self.sources.values())
        # The second round finds what the first has left in memory.
        self.rounds = max(self.rounds, 1 + has_cells)
        self.rounds = 1 if self.root.kind.dwords > 2 else self.rounds
        self.samples = self.rounds * self.lanes
        self.offsets = {}
        for name, source in self.sources.items():
            self.offsets[name] = self.input_bytes
            self.input_bytes += -(-source.size * self.samples // 128) * 128
        self.cells = f"getelementptr i8, ptr addrspace(4) %own, i32 {self.input_bytes}"
        self.input_bytes += 2048 * has_cells
        self.output_bytes = RESULTS + self.slot * self.samples * max(1, len(self.opaque))

    def outermost_opaque(self, node: Node) -> list[Node]:
        if node.operation and not node.operation.meaning:
            return [node]
        return [each for arg in node.args for each in self.outermost_opaque(arg)]

    def spelled(self, node: Node, as_in_llvm: bool = False) -> Spelling:
        assert node.operation
        return spelling_of(node.operation, self.wave, as_in_llvm)

    def identity(self) -> object:
        return self.seed, repr(self.root), self.sources, self.mode, self.rounds

    def address(self, builder: Builder, name: str) -> str:
        source = self.sources[name]
        index = "%sample" if source.spread == "divergent" else "%first"
        start = builder.define(f"getelementptr i8, ptr addrspace(4) %own, i32 {self.offsets[name]}")
        return builder.define(
            f"getelementptr [{source.size} x i8], ptr addrspace(4) {start}, i32 {index}"
        )

    def load_field(self, builder: Builder, node: Node) -> str:
        first, width = node.args[1].number or 0, node.args[2].number
        at = builder.define(
            f"getelementptr i8, ptr addrspace(4) {self.address(builder, node.args[0].name)}, "
            f"i32 {first // 8}"
        )
        # In constant memory, the importer would widen the first one by itself.
        at = builder.define(f"addrspacecast ptr addrspace(4) {at} to ptr addrspace(1)")
        align = (first & -first) // 8 or 4
        part = builder.define(f"load i{width}, ptr addrspace(1) {at}, align {align}")
        return convert(builder, part, f"i{width}", "i32")

    def load(self, builder: Builder, name: str, for_llc: bool) -> str:
        source, at = self.sources[name], self.address(builder, name)
        bits = size_of(source.type)
        stored = intrinsics.vector(max(1, bits // 32), "i32")
        value = builder.define(f"load {stored}, ptr addrspace(4) {at}, align 4")
        if source.role == "global":
            cell = builder.define(
                f"getelementptr i8, ptr addrspace(4) {builder.define(self.cells)}, i32 "
                f"{builder.define(f'extractelement {stored} {value}, i32 0')}"
            )
            cell = unknown(
                builder, cell, "ptr addrspace(4)", "v" if source.spread == "divergent" else "s"
            )
            return convert(builder, cell, "ptr addrspace(4)", source.type)
        if source.role == "flat":
            return in_any_aperture(builder, convert(builder, value, stored, source.type))
        if bits > 1:
            return convert(builder, value, stored, source.type)
        if source.role == "compared" or source.spread != "divergent" or for_llc:
            return builder.define(f"icmp ne i32 {value}, 0")
        return builder.define(f"xor i1 {builder.define(f'icmp eq i32 {value}, 0')}, %true")

    def write(
        self,
        builder: Builder,
        node: Node,
        wanted: str,
        done: dict[str, tuple[str, str]],
        for_llc: bool,
        is_needed: bool = False,
        in_llvm: bool = False,
    ) -> str:
        """`is_needed` says that llc too must see a constant here."""
        source, bits = self.sources.get(node.name), size_of(wanted) if wanted[0] != "{" else 0
        if node.leaf.get("IsUndefined"):
            return "poison"
        is_needed |= bool(source and source.role == "gds")
        # llc folds some operations in another precision.
        if node.number is not None or (
            source and source.spread == "constant" and (is_needed or not for_llc)
        ):
            value = node.number if node.number is not None else source.value if source else 0
            # llc cannot select these with the high bits that the hardware ignores.
            if for_llc and self.intrinsic in ("s.getreg", "s.setreg"):
                value &= 0xFFFF
            return convert(builder, str(value % (1 << bits)), f"i{bits}", wanted)
        key = node.name or repr(node)
        if self.loads_fields and is_field(node):
            return convert(builder, self.load_field(builder, node), "i32", wanted)
        if key not in done and source:
            done[key] = self.load(builder, node.name, for_llc), source.type
        elif key not in done:
            in_llvm |= node in self.opaque
            form = self.spelled(node, in_llvm or (self.as_in_llvm and node is self.root))
            args = [
                self.write(builder, arg, kind, done, for_llc, at in form.constants, in_llvm)
                for at, (arg, kind) in enumerate(zip(node.args, form.parameters, strict=True))
            ]
            done[key] = spelling.emit(builder, form, args, node.hints), form.result
        else:
            return convert(builder, *done[key], wanted)
        if node.kind.name == "Bool" and source:
            self.keep(builder, builder.define(f"select i1 {done[key][0]}, i32 7, i32 9"), "i32")
        elif node.leaf and not source:
            self.keep(builder, *done[key])
        return convert(builder, *done[key], wanted)

    @staticmethod
    def keep(builder: Builder, value: str, kind: str) -> None:
        at = builder.define("getelementptr i64, ptr addrspace(1) %out, i32 %lane")
        builder.emit(f"store volatile {kind} {value}, ptr addrspace(1) {at}")

    def result(
        self, builder: Builder, node: Node, done: dict[str, tuple[str, str]], for_llc: bool
    ) -> tuple[str, str]:
        kind = self.spelled(node, for_llc).result
        if kind == "void":
            form = self.spelled(node)
            spelling.emit(
                builder,
                form,
                [
                    self.write(builder, arg, each, done, for_llc, True, True)
                    for arg, each in zip(node.args, form.parameters, strict=True)
                ],
                (),
            )
            if self.is_void:
                return "", kind
            return builder.define(f"call i32 @llvm.amdgcn.s.getreg(i32 {MODE_REGISTER})"), "i32"
        value = self.write(builder, node, kind, done, for_llc)
        if kind == "double" and "OnlySign" in self.operation.properties:
            # A store would take the halves apart, and one of them needs no instruction.
            none = builder.define("select i1 %true, i64 0, i64 1")
            return builder.define(f"lshr i64 {convert(builder, value, kind, 'i64')}, {none}"), "i64"
        if kind != "i1":
            return value, kind
        if self.sets_scc:
            return builder.define(f"select i1 {value}, i32 1, i32 0"), "i32"
        # This use takes any boolean as a mask, and no rule joins the two.
        value = builder.define(f"xor i1 {value}, %true")
        return builder.define(f"select i1 {value}, i32 0, i32 1"), "i32"

    def kernel(self, name: str, start: int, for_llc: bool = False) -> str:
        if self.is_void and all(each.spread == "constant" for each in self.sources.values()):
            builder = Builder()
            self.result(builder, self.root, {}, False)
            return end_kernel(builder, name)
        builder = begin_kernel(start)
        if any(source.role == "lds" for source in self.sources.values()):
            for part in range(2):
                row = builder.define(f"add i32 %lane, {64 * part}")
                ends = [
                    builder.define(f"getelementptr <4 x i32>, ptr addrspace{base}, i32 {row}")
                    for base in (f"(4) {builder.define(self.cells)}", "(3) @tile")
                ]
                loaded = builder.define(f"load <4 x i32>, ptr addrspace(4) {ends[0]}, align 4")
                builder.emit(f"store <4 x i32> {loaded}, ptr addrspace(3) {ends[1]}")
            builder.emit('fence syncscope("workgroup") acq_rel')
            builder.emit("call void @llvm.amdgcn.s.barrier()")
            builder.emit('fence syncscope("workgroup") acq_rel')
        read_mode = f"call i32 @llvm.amdgcn.s.getreg(i32 {WHOLE_MODE_REGISTER})"
        if self.keeps_mode and not for_llc:
            builder.emit(f"%before = {read_mode}")
        builder.lines += ["  br label %loop", "loop:"]
        builder.emit("%first = phi i32 [0, %0], [%next, %loop]")
        builder.emit(f"%sample = add i32 %first, {'%lane' if self.lanes > 1 else 0}")
        builder.emit("%true = icmp ne i32 %first, 12345")
        if self.intrinsic in READS_MODE:
            builder.emit(
                f"call void @llvm.amdgcn.s.setreg(i32 {1 | 9 << 11}, i32 "
                f"{builder.define(f'lshr i32 %first, {self.lanes.bit_length() - 1}')})"
            )
        done: dict[str, tuple[str, str]] = {}
        for index, node in enumerate(self.opaque if for_llc else [self.root]):
            value, kind = self.result(builder, node, done, for_llc)
            if value:
                start_of = builder.define(
                    "getelementptr i8, ptr addrspace(1) %out, i32 "
                    f"{RESULTS + index * self.slot * self.samples}"
                )
                at = builder.define(
                    f"getelementptr [{self.slot} x i8], ptr addrspace(1) {start_of}, i32 %sample"
                )
                builder.emit(f"store {kind} {value}, ptr addrspace(1) {at}, align 8")
        if for_llc and self.intrinsic.startswith("cvt.scale.pk"):
            # llc 22 lets the result overlap a source that dies, which the hardware forbids.
            for value, kind in (done[leaf] for leaf in self.sources if leaf in done):
                builder.emit(f'call void asm sideeffect "", "v"({kind} {value})')
        builder.emit(f"%next = add i32 %first, {self.lanes}")
        builder.emit(f"%more = icmp ult i32 %next, {self.samples}")
        builder.lines += ["  br i1 %more, label %loop, label %end", "end:"]
        if self.keeps_mode and not for_llc:
            after = builder.define(read_mode)
            self.keep(builder, builder.define(f"xor i32 %before, {after}"), "i32")
        text = end_kernel(builder, name, self.mode.attributes)
        # llc 22 cannot select this one, which only has a shorter encoding than its twin.
        return text.replace(".fdot2c.", ".fdot2.") if for_llc else text

    @cached_property
    def values(self) -> dict[str, list[int]]:
        rng, columns = random.Random(self.seed), {}
        near = [each.number for each in self.root.walk() if each.number is not None]
        near += [each.value for each in self.sources.values() if each.spread == "constant"]
        previous: dict[str, list[int]] = {}
        for name, source in self.sources.items():
            step = 1 if source.spread == "divergent" else self.lanes
            drawn = [
                source.value
                if source.spread == "constant"
                else draw(rng, source, self.intrinsic, sample, near) % (1 << 8 * source.size)
                for sample in range(0, self.samples, step)
            ]
            columns[name] = [value for value in drawn for _ in range(step)]
            if step == 1 and source.spread != "constant" and not source.role:
                # Chance would hardly ever make operands equal.
                first = rng.randrange(7)
                columns[name][first::7] = previous.get(source.type, columns[name])[first::7]
                previous[source.type] = columns[name]
        return columns

    def input(self) -> bytes:
        parts = [
            b"".join(value.to_bytes(source.size, "little") for value in self.values[name])
            for name, source in self.sources.items()
        ]
        whole = b"".join(part + bytes(-len(part) % 128) for part in parts)
        return whole + random.Random(0).randbytes(self.input_bytes - len(whole))

    def column(self, output: bytes, index: int, bits: int) -> list[int]:
        start = RESULTS + index * self.slot * self.samples
        return [
            int.from_bytes(output[at : at + 8], "little") % (1 << bits)
            for at in range(start, start + self.slot * self.samples, self.slot)
        ]

    def judge(self, output: bytes, from_llc: bytes) -> str | None:
        if self.keeps_mode and (changed := int.from_bytes(output[:4], "little")):
            return f"it leaves the bits {changed:#x} of the MODE register changed"
        size = self.output_bytes
        key = output[RESULTS:size], from_llc[RESULTS:size]
        if key not in self.verdicts:
            is_long = self.root.kind.name == "Words"
            self.verdicts[key] = (
                self.compare_bytes(*key) if is_long else self.compare(output, from_llc)
            )
        return self.verdicts[key]

    def inputs_at(self, sample: int) -> str:
        shown = [f"${name} = {column[sample]:#x}" for name, column in self.values.items()]
        return ", ".join([*shown, *self.mode.attributes.split()]) or "its one case"

    def compare_bytes(self, ours: bytes, theirs: bytes) -> str | None:
        last = self.root.args[-1]
        part = (
            last.number
            if last.number is not None
            else getattr(self.sources.get(last.name), "value", 0)
        )
        size = (
            self.slot
            if self.spelled(self.root).result[0] == "{"
            else size_of(self.spelled(self.root).result) // 8
        )
        for sample in range(self.samples):
            a, b = (
                intrinsics.defined_bytes(self.intrinsic, part, each[sample * self.slot :][:size])
                for each in (ours, theirs)
            )
            if a != b:
                return (
                    f"for {self.inputs_at(sample)} it gives 0x{a[::-1].hex()}, and llc's code "
                    f"0x{b[::-1].hex()}"
                )
        return None

    def expected(self, from_llc: bytes) -> tuple[list[Term], Columns, list[bool]]:
        """Return the acceptable results, their values, and the samples on which they count."""
        given = {name: [int(holds)] * self.samples for name, holds in self.mode.conditions.items()}
        bound = {
            leaf.name: variable(leaf.name, leaf.kind.room)
            for leaf in self.root.walk()
            if not leaf.operation
        }
        given |= self.values
        opaque = {}
        for index, node in enumerate(self.opaque):
            opaque[node] = variable(f"llc{index}", node.kind.bits or 32)
            given[f"llc{index}"] = self.column(from_llc, index, opaque[node].width)
        expansions = [Expansion(self.claims, choice) for choice in (0, 1)]
        roots = [each.pattern(self.root, dict(bound), opaque.__getitem__) for each in expansions]
        columns = Columns(given, self.samples)
        counts = list(map(bool, columns[all_of(expansions[0].defined)]))
        rough = self.is_rough()
        for each in floats_in(roots):
            form = BY_WIDTH[each.width]
            if rough or (self.mode.single if each.width == 32 else self.mode.double):
                # llc's code has flushed its own result already.
                least = int(each in opaque.values())
                counts = [
                    holds
                    and not (is_extreme(form, value) if rough else form.is_tiny(value | least))
                    for holds, value in zip(counts, columns[each], strict=True)
                ]
        # Bits that depend on an undefined leaf may be anything.
        undefined = {
            leaf.name: number(-1, leaf.kind.room)
            for leaf in self.root.walk()
            if leaf.leaf.get("IsUndefined")
        }
        self.loose = [0] * self.samples
        if undefined:
            other = expansions[0].pattern(self.root, bound | undefined, opaque.__getitem__)
            self.loose = [a ^ b for a, b in zip(columns[roots[0]], columns[other], strict=True)]
        return list(dict.fromkeys(roots)), columns, counts

    def is_rough(self) -> bool:
        return "Approximate" in self.root.hints or bool(self.operation.meaning.get("IsRough"))

    def is_close(self, form: Format, want: int, got: int) -> bool:
        hints = self.root.hints
        if form.is_nan(want) and not self.root.only_changes_signs():
            may_signal = (
                self.opaque
                or form.is_signalling(want)
                or (not self.mode.ieee and "canonicalize" not in self.operation.name)
            )
            return form.is_nan(got) and bool(may_signal or not form.is_signalling(got))
        if "NoSignedZeros" in hints and not (want | got) & ~form.sign:
            return True
        if self.is_rough():
            a, b = form.decode(want), form.decode(got)
            floor = 1 if re.match("log|sin|cos", self.operation.name) else 0
            return abs(a - b) <= max(abs(a), floor) / (1 << form.digits * 5 // 8)
        ulps = max(
            self.operation.meaning.get("Ulps", 0), "OneUlp" in hints, 3 * ("FewUlps" in hints)
        )
        return want == got or (
            ulps > 0 and not form.is_nan(got) and abs(form.steps(want) - form.steps(got)) <= ulps
        )

    def compare(self, output: bytes, from_llc: bytes) -> str | None:
        roots, columns, counts = self.expected(from_llc)
        width, form = roots[0].width, BY_NAME.get(self.operation.format)
        halves = {arg.operation.format if arg.operation else "" for arg in self.root.args}
        if self.operation.name == "pack" and halves in ({"f16"}, {"bf16"}):
            form = BY_NAME[halves.pop()]
        if self.operation.name in ("lo", "hi") and self.root.args[0].kind.name == "V2F32":
            form = BY_NAME["f32"]

        def accepts(want: int, got: int) -> bool:
            return form is not None and all(
                self.is_close(
                    form, want >> low & (1 << form.bits) - 1, got >> low & (1 << form.bits) - 1
                )
                for low in range(0, width, form.bits)
            )

        wanted = [columns[root] for root in roots]
        for sample, got in enumerate(self.column(output, 0, width)):
            if (
                (got ^ wanted[0][sample]) & ~self.loose[sample]
                and counts[sample]
                and not any(accepts(each[sample], got) for each in wanted)
            ):
                oracle = "by llc's code " if self.opaque else ""
                return (
                    f"for {self.inputs_at(sample)} it gives {got:#x}, but {oracle}the pattern "
                    f"is {wanted[0][sample]:#x}"
                )
        return None


def is_extreme(form: Format, bits: int) -> bool:
    """Approximations promise nothing for these."""
    return not 2.0**-40 < abs(form.decode(bits)) < 2.0**40
