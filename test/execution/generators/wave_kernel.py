"""Random cross-lane and atomic operations in nested divergent loops, and waves with roles.

Each statement is written as IR and, beside that, as a function that runs it on a whole wave.
Control flow is structured, so which lanes run together is beyond doubt.
"""

import operator
import random
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from typing import Any

from harness import launch
from harness.ir_text import GLOBAL, I1, I32, I64, LDS, Builder, Value, barrier, constant, pointer
from harness.launch import Buffer, Expected, Launch
from runners.generated import Kernel

VARIABLES, CELLS, MOST_WAVES = 6, 16, 3
TRIPS = VARIABLES  # One more variable only adds up the trips of loops, so it looks uniform.
MASK = 0xFFFFFFFF
SIGN = 1 << 31
START = 0x35A61C47  # What the shared cells hold at first.
# Any order of the lanes gives these the same final value.
REDUCTIONS: dict[str, Callable[[int, int], int]] = {
    "add": lambda a, b: a + b & MASK,
    "xor": operator.xor,
    "or": operator.or_,
    "and": operator.and_,
    "umax": max,
    "umin": min,
    "max": lambda a, b: max(a ^ SIGN, b ^ SIGN) ^ SIGN,
    "min": lambda a, b: min(a ^ SIGN, b ^ SIGN) ^ SIGN,
}
ATOMICS: dict[str, Callable[[int, int], int]] = {**REDUCTIONS, "sub": lambda a, b: a - b & MASK}
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    **ATOMICS,
    "mul": lambda a, b: a * b & MASK,
    "lshr": operator.rshift,
    "icmp ult": operator.lt,
}
INTRINSICS = {"umax": "umax", "umin": "umin", "max": "smax", "min": "smin"}
# In the output: shared cells, each wave's counter, the mailboxes, and then each lane's variables.
COUNTERS, MAILBOXES, RESULTS = CELLS, CELLS + MOST_WAVES, 64


@dataclass
class Wave:
    number: int
    memory: dict[tuple[int, int], int]  # By address space and dword; all waves share it.
    variables: dict[str, dict[int, int]] = field(default_factory=dict)


Lanes = list[int]
# Gives the value of each active lane, in their order.
Evaluate = Callable[[Wave, Lanes], dict[int, int]]
Summary = Callable[[dict[int, int]], int]
# Runs a statement, and returns the lanes that go on to the next.
Run = Callable[[Wave, Lanes], Lanes]


@dataclass(frozen=True)
class Expression:
    value: Value
    evaluate: Evaluate


def choose_dpp(rng: random.Random) -> tuple[int, list[int | None]]:
    """Return a control that all processors have, and the lane that each lane reads, if any."""
    quad, by = rng.randrange(256), rng.choice((1, 2, 4, 8, rng.randint(1, 15)))
    controls: dict[int, Callable[[int], int | None]] = {
        quad: lambda lane: lane & ~3 | quad >> lane % 4 * 2 & 3,
        0x100 + by: lambda lane: lane + by if lane % 16 + by < 16 else None,
        0x110 + by: lambda lane: lane - by if lane % 16 >= by else None,
        0x120 + by: lambda lane: lane & ~15 | lane - by & 15,
        0x140: lambda lane: lane ^ 15,
        0x141: lambda lane: lane ^ 7,
    }
    control = rng.choice(list(controls))
    return control, list(map(controls[control], range(64)))


class WaveProgram(Builder):
    def __init__(self, rng: random.Random, name: str, size: int, lanes: int) -> None:
        super().__init__()
        self.rng, self.name, self.size, self.lanes = rng, name, size, lanes
        self.slots: list[str] = []
        self.exits: list[str] = []
        self.next_box = MAILBOXES
        self.atomics = ["add", *rng.choices(list(ATOMICS), k=3)]
        self.has_whole_wave = rng.random() < 0.25
        self.mask_type = I64 if size == 64 else I32

    def variable(self) -> str:
        self.slots.append(self.fresh("%x"))
        return self.slots[-1]

    def read(self, slot: str) -> Expression:
        return Expression(
            self.value(I32, f"load i32, ptr addrspace(5) {slot}"),
            lambda wave, lanes: {lane: wave.variables[slot][lane] for lane in lanes},
        )

    def write(self, slot: str, source: Expression) -> Run:
        self.emit(f"store {source.value}, ptr addrspace(5) {slot}")

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            wave.variables.setdefault(slot, {}).update(source.evaluate(wave, lanes))
            return lanes

        return run

    @staticmethod
    def literal(number: int) -> Expression:
        return Expression(constant(I32, number), lambda _, lanes: dict.fromkeys(lanes, number))

    @staticmethod
    def derive(value: Value, function: Callable[..., Any], *operands: Expression) -> Expression:
        """`function` takes a lane, and then each operand's values in all active lanes."""

        def evaluate(wave: Wave, lanes: Lanes) -> dict[int, int]:
            values = [operand.evaluate(wave, lanes) for operand in operands]
            return {lane: function(lane, *values) for lane in lanes}

        return Expression(value, evaluate)

    @staticmethod
    def summarise(value: Value, function: Summary, a: Expression) -> Expression:
        """`function` takes the values of all active lanes, and each gets its result."""
        return Expression(
            value, lambda wave, lanes: dict.fromkeys(lanes, function(a.evaluate(wave, lanes)))
        )

    def apply(self, opcode: str, a: Expression, b: Expression | int) -> Expression:
        other, function = self.literal(b) if isinstance(b, int) else b, OPERATIONS[opcode]

        def evaluate(wave: Wave, lanes: Lanes) -> dict[int, int]:
            x, y = a.evaluate(wave, lanes).values(), other.evaluate(wave, lanes).values()
            return dict(zip(lanes, map(function, x, y), strict=True))

        if opcode in INTRINSICS:
            return Expression(
                self.intrinsic(INTRINSICS[opcode], I32, a.value, other.value), evaluate
            )
        return Expression(self.binary(opcode, a.value, other.value), evaluate)

    def leaf(self) -> Expression:
        return self.read(self.rng.choice(self.slots[:VARIABLES]))

    def first(self, a: Expression) -> Expression:
        return self.summarise(
            self.intrinsic("amdgcn.readfirstlane", I32, a.value), lambda x: x[min(x)], a
        )

    def condition(self) -> Expression:
        tested = self.first(self.leaf()) if self.rng.random() < 0.2 else self.leaf()
        bits = self.apply("and", self.apply("lshr", tested, self.rng.randrange(4)), 7)
        return self.apply("icmp ult", bits, self.rng.randint(1, 7))

    def ballot(self, test: Value) -> Value:
        return self.intrinsic("amdgcn.ballot", self.mask_type, test)

    def count(self) -> Expression:
        test = self.condition()
        ones = self.intrinsic("ctpop", self.mask_type, self.ballot(test.value))
        return self.summarise(self.resize(ones, I32), lambda x: sum(x.values()), test)

    def rank(self) -> Expression:
        test = self.condition()
        mask = self.resize(self.ballot(test.value), I64)
        below = self.intrinsic("amdgcn.mbcnt.lo", I32, self.resize(mask, I32), "i32 0")
        below = self.intrinsic(
            "amdgcn.mbcnt.hi", I32, self.resize(self.binary("lshr", mask, 32), I32), below
        )

        def evaluate(wave: Wave, lanes: Lanes) -> dict[int, int]:
            sums = accumulate(test.evaluate(wave, lanes).values(), initial=0)
            return dict(zip(lanes, sums, strict=False))

        return Expression(below, evaluate)

    def last(self) -> Expression:
        a = self.leaf()
        zeros = self.intrinsic("ctlz", self.mask_type, self.ballot(constant(I1, 1)), "i1 true")
        lane = self.binary("xor", self.resize(zeros, I32), self.size - 1)
        return self.summarise(
            self.intrinsic("amdgcn.readlane", I32, a.value, lane), lambda x: x[max(x)], a
        )

    def write_lane(self) -> Expression:
        """The lane may be inactive, and then nothing may change."""
        new, old, target = (
            self.first(self.leaf()),
            self.leaf(),
            self.rng.randrange(min(self.lanes, self.size)),
        )
        return self.derive(
            self.intrinsic("amdgcn.writelane", I32, new.value, f"i32 {target}", old.value),
            lambda lane, x, y: x[lane] if lane == target else y[lane],
            new,
            old,
        )

    def dpp(self, old: Value, a: Value, *controls: int) -> Value:
        *numbers, zeroes = controls
        return self.intrinsic(
            "amdgcn.update.dpp", I32, old, a, *(f"i32 {each}" for each in numbers), f"i1 {zeroes}"
        )

    def shuffle(self) -> Expression:
        """A lane that the masks leave out keeps the old value. So does one whose source is inactive
        or beyond the row, unless it is to get 0."""
        rng, (control, sources) = self.rng, choose_dpp(self.rng)
        identity = rng.choice((0, 0, 1, MASK, SIGN, SIGN - 1))
        old, a = self.leaf() if rng.random() < 0.5 else self.literal(identity), self.leaf()
        rows, banks = (rng.choice((15, 15, rng.randrange(16))) for _ in range(2))
        zeroes = rng.randrange(2)
        return self.derive(
            self.dpp(old.value, a.value, control, rows, banks, zeroes),
            lambda lane, x, y: (
                y.get(sources[lane], 0 if zeroes else x[lane])
                if rows >> lane // 16 & banks >> lane // 4 % 4 & 1
                else x[lane]
            ),
            old,
            a,
        )

    def whole_wave(self) -> Expression:
        """Inactive lanes take part, with a value of their own, and must lose nothing by it."""
        a, filler = self.leaf(), self.rng.randrange(100)
        steps = [choose_dpp(self.rng) for _ in range(self.rng.randint(1, 2))]
        value = self.intrinsic("amdgcn.set.inactive", I32, a.value, constant(I32, filler))
        for control, _ in steps:
            value = self.binary("add", value, self.dpp(constant(I32, 0), value, control, 15, 15, 0))

        def evaluate(wave: Wave, lanes: Lanes) -> dict[int, int]:
            row = dict.fromkeys(range(self.size), filler) | a.evaluate(wave, lanes)
            for _, sources in steps:
                row = {
                    lane: own + (0 if (source := sources[lane]) is None else row[source]) & MASK
                    for lane, own in row.items()
                }
            return {lane: row[lane] for lane in lanes}

        return Expression(self.intrinsic("amdgcn.strict.wwm", I32, value), evaluate)

    def swizzle(self) -> Expression:
        """An inactive lane gives 0."""
        a, (keep, sets, flip) = self.leaf(), (self.rng.randrange(32) for _ in range(3))
        pattern = keep | sets << 5 | flip << 10
        return self.derive(
            self.intrinsic("amdgcn.ds.swizzle", I32, a.value, f"i32 {pattern}"),
            lambda lane, x: x.get((lane & (keep | 32) | sets) ^ flip, 0),
            a,
        )

    def selection(self) -> Expression:
        test, a, b = self.condition(), self.leaf(), self.first(self.leaf())
        return self.derive(
            self.select(test.value, a.value, b.value),
            lambda lane, holds, x, y: x[lane] if holds[lane] else y[lane],
            test,
            a,
            b,
        )

    def permute(self) -> Expression:
        """Within 32 lanes, as all processors can. An inactive lane gives 0."""
        a, flip = self.leaf(), self.rng.randrange(1, 32)
        address = self.binary("shl", self.binary("xor", Value(I32, "%lane"), flip), 2)
        return self.derive(
            self.intrinsic("amdgcn.ds.bpermute", I32, address, a.value),
            lambda lane, x: x.get(lane ^ flip, 0),
            a,
        )

    def reduction(self, a: Expression | None = None, name: str = "") -> Expression:
        a, name = a or self.leaf(), name or self.rng.choice(list(REDUCTIONS))
        return self.summarise(
            self.intrinsic(f"amdgcn.wave.reduce.{name}", I32, a.value, "i32 0"),
            lambda x: reduce(REDUCTIONS[name], x.values()),
            a,
        )

    def cell(self, space: int, index: Value) -> str:
        base = "%out" if space == GLOBAL else f"@{self.name}.lds"
        return f"{pointer(space)} {self.element_address(base, space, I32, index)}"

    def assign(self) -> Run:
        slot = self.rng.choice(self.slots[:VARIABLES])
        kinds: list[Callable[[], Expression]] = [
            self.leaf,
            self.leaf,
            self.count,
            self.rank,
            self.last,
            self.write_lane,
            self.shuffle,
            self.shuffle,
            *[self.whole_wave] * 2 * self.has_whole_wave,
            self.swizzle,
            self.selection,
            self.permute,
            self.reduction,
            lambda: self.first(self.leaf()),
        ]
        source = self.rng.choice(kinds)()
        if self.rng.random() < 0.8:
            # Most operations would soon leave all lanes with one value.
            opcodes = ("add", "sub", "xor") if self.rng.random() < 0.8 else (*ATOMICS, "mul")
            operands = self.rng.sample((self.read(slot), source), 2)
            source = self.apply(self.rng.choice(opcodes), *operands)
        if self.rng.random() < 0.3:
            source = self.apply("add", self.apply("mul", source, 5), self.rng.randrange(9))
        return self.write(slot, source)

    def atomic(self) -> Run:
        """Each quarter of the cells has one operation, so the waves may come in any order."""
        quarter, space = self.rng.randrange(4), self.rng.choice((GLOBAL, GLOBAL, LDS))
        name = self.atomics[quarter]
        pickers: list[Callable[[], Expression]] = [
            *[self.leaf] * 2,
            lambda: self.first(self.leaf()),
            lambda: self.read(self.slots[TRIPS]),
        ]
        picker = self.rng.choice(pickers)()
        index = self.apply("add", self.apply("and", picker, 3), 4 * quarter)
        operand = self.leaf() if self.rng.random() < 0.5 else self.literal(self.rng.randint(1, 9))
        self.define(
            f"atomicrmw {name} {self.cell(space, index.value)}, {operand.value} "
            'syncscope("agent") monotonic'
        )

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            cells, values = index.evaluate(wave, lanes), operand.evaluate(wave, lanes)
            for lane in lanes:
                key = space, cells[lane]
                wave.memory[key] = ATOMICS[name](wave.memory[key], values[lane])
            return lanes

        return run

    def ticket(self) -> Run:
        """The lanes draw numbers from their wave's counter. In any order, the sum of
        (old + step)^2 - old^2 is the same."""
        step = self.leaf() if self.rng.random() < 0.5 else self.literal(self.rng.randint(1, 3))
        index = self.binary("add", Value(I32, "%wave"), COUNTERS)
        address = self.cell(GLOBAL, index)
        drawn = self.value(
            I32, f'atomicrmw add {address}, {step.value} syncscope("agent") monotonic'
        )

        def draw(wave: Wave, lanes: Lanes) -> dict[int, int]:
            key, steps = (GLOBAL, COUNTERS + wave.number), step.evaluate(wave, lanes).values()
            *olds, wave.memory[key] = accumulate(
                steps, ATOMICS["add"], initial=wave.memory.get(key, 0)
            )
            return dict(zip(lanes, olds, strict=True))

        twice = self.apply("mul", Expression(drawn, draw), 2)
        total = self.reduction(self.apply("mul", self.apply("add", twice, step), step), "add")
        slot = self.rng.choice(self.slots[:VARIABLES])
        return self.write(slot, self.apply("add", self.read(slot), total))

    def label(self, name: str) -> None:
        self.lines.append(f"{name}:")

    def conditional(self, size: int) -> Run:
        test, names = self.condition(), [self.fresh(stem) for stem in ("then", "else", "join")]
        self.emit(f"br {test.value}, label %{names[0]}, label %{names[1]}")
        sides, exits, self.exits = [], self.exits, []
        for name, share in zip(names, (size - size // 2, size // 2), strict=False):
            self.label(name)
            sides.append(self.block(share))
            self.emit(f"br label %{names[2]}")
        self.label(names[2])
        self.exits = exits

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            taken = test.evaluate(wave, lanes)
            for side, wanted in zip(sides, (1, 0), strict=True):
                side(wave, [lane for lane in lanes if taken[lane] == wanted])
            return lanes

        return run

    def leave(self) -> Run:
        test, stay = self.condition(), self.fresh("stay")
        self.emit(f"br {test.value}, label %{stay}, label %{self.exits[-1]}")
        self.label(stay)
        return lambda wave, lanes: [
            lane for lane, stays in test.evaluate(wave, lanes).items() if stays
        ]

    def loop(self, size: int) -> Run:
        trips, limit, head, end = (
            self.variable(),
            self.variable(),
            self.fresh("loop"),
            self.fresh("exit"),
        )
        bound = self.apply("and", self.leaf(), 3) if self.rng.random() < 0.7 else self.literal(2)
        before = [self.write(trips, self.literal(0)), self.write(limit, bound)]
        self.emit(f"br label %{head}")
        self.label(head)
        self.exits.append(end)
        body = self.block(size)
        count = self.write(trips, self.apply("add", self.read(trips), 1))
        self.exits.pop()
        again = self.apply("icmp ult", self.read(trips), self.read(limit))
        self.emit(f"br {again.value}, label %{head}, label %{end}")
        self.label(end)
        # A value that is uniform in the loop differs between the lanes that have left it.
        slot = self.rng.choice([*self.slots[:VARIABLES], *[self.slots[TRIPS]] * VARIABLES])
        after = self.write(slot, self.apply("add", self.read(slot), self.read(trips)))

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            for statement in before:
                statement(wave, lanes)
            inside = lanes
            while inside := body(wave, inside):
                inside = [
                    lane for lane, more in again.evaluate(wave, count(wave, inside)).items() if more
                ]
            return after(wave, lanes)

        return run

    def block(self, size: int) -> Run:
        statements = []
        while size > 0:
            inner = (
                self.rng.randint(1, min(size, 8)) if size > 1 and self.rng.random() < 0.45 else 0
            )
            if inner:
                statements.append(
                    self.rng.choice((self.conditional, self.loop, self.loop))(inner - 1 or 1)
                )
            else:
                statements.append(
                    self.rng.choice(
                        [
                            *[self.assign] * 5,
                            *[self.atomic] * 3,
                            self.ticket,
                            *[self.leave] * bool(self.exits),
                        ]
                    )()
                )
            size -= inner or 1
        return lambda wave, lanes: reduce(
            lambda active, statement: active and statement(wave, active), statements, lanes
        )

    def roles(self) -> Callable[[Wave, Lanes], Iterator[None]]:
        """One wave posts a value before a barrier, and the others read it after another one."""
        writer, space = (
            self.rng.randrange(-(-self.lanes // self.size)),
            self.rng.choice((GLOBAL, GLOBAL, LDS)),
        )
        box = self.next_box = self.next_box + 1
        names = {role: self.fresh(role) for role in ("writer", "reader", "met")}
        order = self.rng.sample(("writer", "reader"), 2)
        test = self.binary(
            "icmp eq" if order[0] == "writer" else "icmp ne", Value(I32, "%wave"), writer
        )
        self.emit(f"br {test}, label %{names[order[0]]}, label %{names[order[1]]}")
        parts = {}
        for role in order:
            self.label(names[role])
            parts[role] = self.block(self.rng.randint(0, 3))
            if role == "writer":
                posted = self.first(self.leaf())
                self.emit(f"store {posted.value}, {self.cell(space, constant(I32, box))}")
            barrier(self)
            if role == "reader":
                mail = Expression(
                    self.value(I32, f"load i32, {self.cell(space, constant(I32, box))}"),
                    lambda wave, lanes: dict.fromkeys(lanes, wave.memory[space, box]),
                )
                receive = self.write(
                    self.slots[0], self.apply("xor", self.read(self.slots[0]), mail)
                )
            self.emit(f"br label %{names['met']}")
        self.label(names["met"])

        def run(wave: Wave, lanes: Lanes) -> Iterator[None]:
            parts["writer" if wave.number == writer else "reader"](wave, lanes)
            if wave.number == writer:
                wave.memory[space, box] = posted.evaluate(wave, lanes)[lanes[0]]
            yield
            if wave.number != writer:
                receive(wave, lanes)

        return run

    def generate(self) -> Kernel:
        self.emit("%item = call i32 @llvm.amdgcn.workitem.id.x()")
        self.emit(f"%lane = and i32 %item, {self.size - 1}")
        self.emit(
            f"%wave = call i32 @llvm.amdgcn.readfirstlane(i32 "
            f"{self.binary('udiv', Value(I32, '%item'), self.size).name})"
        )
        item = Expression(
            Value(I32, "%item"),
            lambda wave, lanes: {lane: wave.number * self.size + lane for lane in lanes},
        )
        own = self.binary("and", item.value, CELLS - 1)
        self.emit(f"store i32 {START}, {self.cell(LDS, own)}")
        barrier(self)
        starts = [item, self.apply("mul", item, self.rng.getrandbits(12) | 1)]
        start = [
            self.write(
                self.variable(), starts[at] if at < 2 else self.literal(self.rng.randrange(8))
            )
            for at in range(TRIPS + 1)
        ]
        stages = [
            (self.block(self.rng.randint(4, 16)), self.roles() if self.rng.random() < 0.4 else None)
            for _ in range(self.rng.randint(1, 2))
        ]
        barrier(self)
        shared = self.value(I32, f"load i32, {self.cell(LDS, own)}")
        first = self.binary("mul", item.value, VARIABLES + 1)
        for at, value in enumerate(
            [shared, *(self.read(slot).value for slot in self.slots[:VARIABLES])]
        ):
            self.emit(
                f"store {value}, {self.cell(GLOBAL, self.binary('add', first, RESULTS + at))}"
            )
        self.emit("ret void")
        self.lines[:0] = [f"  {slot} = alloca i32, addrspace(5)" for slot in self.slots]

        def life(wave: Wave, lanes: Lanes) -> Iterator[None]:
            for statement in start:
                statement(wave, lanes)
            for block, roles in stages:
                block(wave, lanes)
                if roles:
                    yield from roles(wave, lanes)

        memory = {(space, at): START for space in (GLOBAL, LDS) for at in range(CELLS)}
        waves = [Wave(number, memory) for number in range(-(-self.lanes // self.size))]
        lives = [
            life(wave, list(range(min(self.size, self.lanes - wave.number * self.size))))
            for wave in waves
        ]
        while [each for each in lives if next(each, True) is None]:
            pass
        words = [memory.get((GLOBAL, at), 0) for at in range(RESULTS)]
        for at in range(self.lanes):
            words += [
                memory[LDS, at % CELLS],
                *(
                    waves[at // self.size].variables[slot][at % self.size]
                    for slot in self.slots[:VARIABLES]
                ),
            ]
        data = struct.pack(f"<{len(words)}I", *words)
        initial = (launch.I32.encode(START) * CELLS).ljust(len(data), b"\0")
        budget = self.rng.choice(("", "", ' "amdgpu-num-vgpr"="12" "amdgpu-num-sgpr"="32"'))
        text = (
            f"@{self.name}.lds = internal addrspace(3) global [{RESULTS} x i32] poison\n"
            + self.function(
                f"amdgpu_kernel void @{self.name}",
                [f"{pointer(GLOBAL)} %out"],
                f'"amdgpu-flat-work-group-size"="1,{self.size * MOST_WAVES}"{budget}',
            )
        )
        return Kernel(
            text,
            Launch(
                self.name,
                (1,),
                (self.lanes,),
                (Buffer(initial, Expected(launch.I32, data)),),
            ),
        )


def make_wave_kernel(seed: int, size: int) -> Kernel:
    rng = random.Random(f"waves {seed}")
    lanes = rng.choice((rng.randint(CELLS, size), size, rng.randint(size + 1, size * MOST_WAVES)))
    return WaveProgram(rng, f"seed{seed}", size, lanes).generate()
