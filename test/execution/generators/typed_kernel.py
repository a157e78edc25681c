"""Adds to the random kernels what front ends seldom write: odd widths, frozen poison, aggregates,
overlapping accesses, buffers, inline assembly, unusual calls and dynamic stacks."""

import random

from generators.random_flow import REGION_BYTES, Region
from generators.random_kernel import KernelFunction, choose_types, launch_of
from harness.ir_text import (
    DESCRIPTOR_FLAGS,
    FLAT,
    GLOBAL,
    I32,
    I64,
    PRIVATE,
    Type,
    Value,
    constant,
    pointer,
)
from runners.generated import Kernel

ODD_WIDTHS = (7, 9, 13, 17, 24, 31, 33, 40, 48, 63)
WIDE_WIDTHS = (65, 72, 96, 128)
STATEMENTS = (
    "overlap",
    "freeze",
    "aggregate",
    "buffer",
    "assembly",
    "byval",
    "long_result",
    "stack",
)
SLOT = pointer(PRIVATE)


class TypedFunction(KernelFunction):
    def __init__(
        self, rng: random.Random, types: list[Type], features: frozenset[str], name: str
    ) -> None:
        super().__init__(rng, types, features, [])
        self.name = name
        self.helpers: list[str] = []
        self.kinds = [each for each in STATEMENTS if each in features]
        self.shares_descriptor = "shared descriptor" in features

    def is_loadable(self, kind: Type) -> bool:
        return super().is_loadable(kind) and kind.bits in (8, 16, 32, 64)

    def simple_statement(self) -> None:
        if self.kinds and self.chance(0.4):
            getattr(self, self.rng.choice(self.kinds))()
        else:
            super().simple_statement()

    def access(self, region: Region) -> None:
        if region.uniform or region.element or self.chance(0.5):
            kind = region.element or self.rng.choice((I32, I64))
            self.absorb(
                self.value(kind, f"load {kind}, {self.address(region, kind, False)}"), False
            )
        else:
            self.emit(f"store {self.expression(I32, False)}, {self.address(region, I32, False)}")

    def fold(self, a: Value) -> Value:
        if a.type.length > 1 or a.type.bits <= 64:
            return super().fold(a)
        high = self.resize(self.binary("lshr", a, 64), I64)
        return self.mix(self.fold(self.resize(a, I64)), self.fold(high))

    def slot(self, kind: object, align: int = 16) -> str:
        name = self.fresh("%slot")
        self.prologue.append(f"  {name} = alloca {kind}, align {align}, addrspace({PRIVATE})")
        return name

    def through_memory(self, value: Value) -> Value:
        slot = self.slot(value.type)
        self.emit(f"store volatile {value}, {SLOT} {slot}")
        return self.value(value.type, f"load volatile {value.type}, {SLOT} {slot}")

    def expect_zero(self, value: Value) -> None:
        """The host's wave has no lanes, so its own view of the value does not count."""
        wrong = self.resize(self.binary("icmp ne", value, 0), I32)
        self.write(
            self.trace,
            self.binary(
                "add",
                self.read(self.trace),
                self.binary("mul", wrong, self.intrinsic("amdgcn.wavefrontsize", I32)),
            ),
        )

    def overlap(self) -> None:
        """Accesses of many widths at any byte, through pointers that only may be the same."""
        region = self.rng.choice([r for r in self.regions if not r.uniform and not r.element])
        bases = [(region.base, region.space)] * 2
        if region.space != FLAT:
            bases.append(
                (self.define(f"addrspacecast {pointer(region.space)} {region.base} to ptr"), 0)
            )
        start = self.below(self.leaf(I32, self.chance(0.3)), 8)
        for _ in range(self.rng.randint(2, 6)):
            kind = self.rng.choice(
                [
                    *(Type(f"i{8 * n}") for n in (1, 2, 3, 4, 4, 5, 6, 8, 12)),
                    Type("i16", 3),
                    Type("i8", 4),
                    Type("i32", 2),
                ]
            )
            size = kind.length * kind.bits // 8
            offset = constant(I32, self.rng.randrange(min(region.size - 8 - size, 12) + 1))
            base, space = self.rng.choice(bases)
            for part in [offset, *[start] * self.chance(0.5)]:
                base = self.element_address(base, space, "i8", part)
            address = f"{pointer(space)} {base}, align 1"
            if self.chance(0.5):
                self.absorb(self.fold(self.value(kind, f"load {kind}, {address}")), False)
            else:
                self.emit(f"store {self.convert(self.leaf(I32, False), kind, False)}, {address}")

    def poisoned(self) -> Value:
        """Return a value that is poison in part, or for some inputs."""
        word, choice = self.leaf(I32, self.chance(0.3)), self.rng.randrange(5)
        if choice == 0:
            half = self.value(
                Type("i32", 2),
                f"insertelement <2 x i32> poison, {word}, i32 {self.rng.randrange(2)}",
            )
            return self.cast("bitcast", half, I64)
        if choice == 1:
            slot = self.slot(I32)
            self.emit(f"store volatile {word}, {SLOT} {slot}")
            return self.value(I32, f"load volatile i32, {SLOT} {slot}, !range !{{i32 0, i32 200}}")
        if choice == 2:
            return self.value(I64, f"zext nneg {word} to i64")
        if choice == 3:
            return self.select(self.condition(False), word, Value(I32, "poison"))
        return self.binary(
            self.rng.choice(("add nuw", "mul nsw", "shl nuw", "or disjoint", "lshr exact")),
            word,
            self.leaf(I32, False),
        )

    def freeze(self) -> None:
        """All readers of a frozen value see the same bits."""
        source = self.poisoned()
        frozen = self.value(source.type, f"freeze {source}")
        copy = self.through_memory(frozen)
        readers: list[tuple[str, Value | int]] = [
            ("and", 255),
            ("lshr", 8),
            ("ashr", 31),
            ("mul", 3),
            ("add", self.convert(self.leaf(I32, True), frozen.type, True)),
        ]
        opcode, operand = self.rng.choice(readers)
        first, second = (
            self.through_memory(self.binary(opcode, each, operand)) for each in (frozen, copy)
        )
        self.expect_zero(self.binary("xor", first, second))

    def aggregate(self) -> None:
        """A structure goes through memory or a selection, and comes back whole or by members."""
        kinds = self.rng.choices(self.types, k=self.rng.randint(1, 4))
        members, values = (
            [str(kind) for kind in kinds],
            [str(self.leaf(kind, False)) for kind in kinds],
        )
        if "buffer" in self.features and self.chance(0.5):
            place = self.rng.randint(0, len(members))
            members.insert(place, pointer(7))
            values.insert(place, f"{pointer(7)} {self.fat_pointer()}")
        inner = f"{{{', '.join(members)}}}"
        whole = f"[2 x {inner}]" if self.chance(0.4) else f"{{i8, {inner}}}"
        built = "zeroinitializer"
        for index, value in enumerate(values):
            built = self.define(f"insertvalue {whole} {built}, {value}, 1, {index}")
        if pointer(7) not in members and self.chance(0.5):
            built = self.define(
                f"select {self.condition(False)}, {whole} {built}, {whole} zeroinitializer"
            )
        slot, volatile = self.slot(whole, 32), self.rng.choice(("", "volatile "))
        self.emit(f"store {volatile}{whole} {built}, {SLOT} {slot}")
        loaded = self.define(f"load {volatile}{whole}, {SLOT} {slot}") if self.chance(0.5) else ""
        rest = iter(kinds)
        for index, member in enumerate(members):
            at = self.define(f"getelementptr {whole}, {SLOT} {slot}, i32 0, i32 1, i32 {index}")
            back = self.define(
                f"extractvalue {whole} {loaded}, 1, {index}"
                if loaded
                else f"load {member}, {SLOT} {at}"
            )
            self.absorb(
                self.value(I32, f"load i32, {member} {back}")
                if member == pointer(7)
                else Value(next(rest), back),
                False,
            )

    def descriptor(self, space: int) -> tuple[str, Value]:
        """Return it, and where in it the lane's memory starts. If each lane has its own, an access
        takes a loop over the lanes."""
        base = next(r.base for r in self.regions if r.space == GLOBAL and not r.uniform)
        start, size = constant(I32, 0), REGION_BYTES
        if self.shares_descriptor:
            own, first = (
                self.value(I32, f"ptrtoint {pointer(GLOBAL)} {each} to i32")
                for each in (base, "%out")
            )
            base, start, size = "%out", self.binary("sub", own, first), 1 << 20
        return self.define(
            f"call {pointer(space)} @llvm.amdgcn.make.buffer.rsrc.p{space}.p1("
            f"{pointer(GLOBAL)} {base}, i16 0, i64 {size}, i32 {DESCRIPTOR_FLAGS})"
        ), start

    def buffer_offset(self, start: Value) -> Value:
        offset = self.binary("shl", self.index(REGION_BYTES // 4, False), 2)
        return self.binary("add", start, offset)

    def fat_pointer(self) -> str:
        base, start = self.descriptor(7)
        return self.element_address(base, 7, "i8", self.buffer_offset(start))

    def buffer(self) -> None:
        base, start = self.descriptor(8)
        resource, name = f"{pointer(8)} {base}", "@llvm.amdgcn.raw.ptr.buffer"
        results = []
        for _ in range(self.rng.randint(1, 4)):
            offset = self.buffer_offset(start)
            where, data = f"{resource}, {offset}, i32 0, i32 0", self.operand(I32, False, 0)
            choice = self.rng.choice(
                ("load", "store", "atomic.add", "atomic.cmpswap", "fat", "other")
            )
            if choice == "store":
                self.emit(f"call void {name}.store.i32({data}, {where})")
            elif choice == "fat":
                self.emit(f"store {data}, {pointer(7)} {self.fat_pointer()}")
            elif choice == "other":
                self.access(self.rng.choice(self.regions))
            else:
                given = {
                    "load": "",
                    "atomic.add": f"{data}, ",
                    "atomic.cmpswap": f"{data}, i32 0, ",
                }
                results.append(
                    self.value(I32, f"call i32 {name}.{choice}.i32({given[choice]}{where})")
                )
        for result in results:
            self.absorb(result, False)

    def assembly(self) -> None:
        constraint = self.rng.choice(("=v,v", "=v,r", "=&v,v", "=v,sv"))
        self.absorb(
            self.value(
                I32,
                f'call i32 asm "v_mov_b32 $0, $1", "{constraint}"('
                f"{self.leaf(I32, self.chance(0.3))})",
            ),
            False,
        )

    def helper(self, head: str, parameters: str, *lines: str) -> str:
        name = f"@{self.name}.{self.fresh('helper')}"
        self.helpers.append(
            "\n  ".join([f"define {head} {name}({parameters}) noinline {{", *lines]) + "\n}\n"
        )
        return name

    def byval(self) -> None:
        """A copy has its alignment and its contents, and the callee's stores stay in it."""
        count, align = self.rng.randint(1, 6), self.rng.choice((4, 16, 32, 64))
        passed = f"{SLOT} byval([{count} x i32]) align {align}"
        small = f"{SLOT} byval(i32) align 4"
        name = self.helper(
            "internal {i32, i32}",
            f"{small} %first, {passed} %copy",
            f"%value = load volatile i32, {SLOT} %copy",
            f"store volatile i32 0, {SLOT} %copy",
            f"%cell = alloca {SLOT}, addrspace({PRIVATE})",
            f"store volatile {SLOT} %copy, {SLOT} %cell",
            f"%back = load volatile {SLOT}, {SLOT} %cell",
            f"%bits = ptrtoint {SLOT} %back to i32",
            f"%low = and i32 %bits, {align - 1}",
            "%half = insertvalue {i32, i32} poison, i32 %value, 0",
            "%both = insertvalue {i32, i32} %half, i32 %low, 1",
            "ret {i32, i32} %both",
        )
        slot = self.slot(f"[{count} x i32]", align)
        self.emit(f"store {self.leaf(I32, False)}, {SLOT} {slot}")
        both = self.define(f"call {{i32, i32}} {name}({small} {slot}, {passed} {slot})")
        self.absorb(self.value(I32, f"extractvalue {{i32, i32}} {both}, 0"), False)
        self.absorb(self.value(I32, f"load i32, {SLOT} {slot}"), False)
        self.expect_zero(self.value(I32, f"extractvalue {{i32, i32}} {both}, 1"))

    def long_result(self) -> None:
        """It reaches the registers that a callee otherwise preserves."""
        kind = Type("i32", self.rng.choice((4, 16, 33, 48, 64)))
        convention = self.rng.choice(("ccc", "amdgpu_gfx"))
        at = self.rng.randrange(kind.length)
        name = self.helper(
            f"{self.rng.choice(('internal', 'hidden'))} {convention} {kind}",
            "i32 %a",
            f"%all = insertelement {self.literal(kind)}, i32 %a, i32 {at}",
            f"ret {kind} %all",
        )
        result = self.value(kind, f"call {convention} {kind} {name}({self.leaf(I32, False)})")
        for index in [at, *self.rng.sample(range(kind.length), 4)]:
            self.absorb(self.value(I32, f"extractelement {result}, i32 {index}"), False)

    def stack(self) -> None:
        """Some lanes give a dynamic array up while the others call a function with a frame."""
        scribble = self.helper(
            "internal void",
            "",
            f"%own = alloca [16 x i32], addrspace({PRIVATE})",
            f"call void @llvm.memset({SLOT} %own, i8 -1, i32 64, i1 true)",
            "ret void",
        )
        leave = [f"call void @llvm.stackrestore({SLOT} %saved)", "ret i32 1"]
        stay = [
            f"call void {scribble}()",
            f"%value = load volatile i32, {SLOT} %array",
            leave[0],
            "ret i32 %value",
        ]
        sides = self.rng.sample([leave, stay], 2)
        name = self.helper(
            "internal i32",
            "i32 %count, i32 %a, i1 %test",
            f"%saved = call {SLOT} @llvm.stacksave()",
            f"%array = alloca i32, i32 %count, addrspace({PRIVATE})",
            f"store volatile i32 %a, {SLOT} %array",
            "br i1 %test, label %yes, label %no",
            "yes:",
            *sides[0],
            "no:",
            *sides[1],
        )
        count = self.binary("add", self.below(self.leaf(I32, self.chance(0.5)), 8), 1)
        self.absorb(
            self.value(
                I32, f"call i32 {name}({count}, {self.leaf(I32, False)}, {self.condition(False)})"
            ),
            False,
        )

    def budget(self, lanes: int) -> str:
        return (
            f'"amdgpu-flat-work-group-size"="1,{lanes}"' if self.helpers else super().budget(lanes)
        )


def make_typed_kernel(seed: int) -> Kernel:
    rng = random.Random(f"typed {seed}")
    shares = {
        "branches": 0.8,
        "loops": 0.6,
        "narrow": 0.5,
        "i64": 0.5,
        "vectors": 0.3,
        "division": 0.3,
        "intrinsics": 0.6,
        "private": 0.5,
        "lds": 0.3,
        "pressure": 0.3,
        "budget": 0.5,
        "odd": 0.6,
        "wide": 0.25,
        **dict.fromkeys(STATEMENTS, 0.25),
        "buffer": 0.4,
        "shared descriptor": 0.5,
    }
    features = frozenset(name for name, share in shares.items() if rng.random() < share)
    types = choose_types(rng, features)
    types += [Type(f"i{bits}") for bits in rng.sample(ODD_WIDTHS, 2 * ("odd" in features))]
    types += [Type(f"i{bits}") for bits in rng.sample(WIDE_WIDTHS, "wide" in features)]
    name, lanes = f"seed{seed}", rng.choice((5, 20, 37, 70))
    function = TypedFunction(rng, types, features, name)
    kernel = function.generate(name, lanes)
    return Kernel("\n".join([*function.helpers, kernel]), launch_of(rng, name, lanes))
