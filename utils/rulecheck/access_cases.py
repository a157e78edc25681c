"""Runs each route to memory: every load and store in it, every addressing mode, and offsets on
both sides of what the instructions hold."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from harness.ir_text import Builder, pointer
from harness.toolchain import Target
from rulecheck.cases import PARAMETERS, Case, begin_kernel, descriptor, end_kernel, unknown
from rulecheck.claims import Claim, Claims, Fields
from rulecheck.spelling import convert

# An address is an object, a distance that the compiler does not know, and an offset that it does.
SHAPES = ("vector", "scalar", "sum", "signed sum", "vector sum", "object", "frame")
OFFSETS = (0, 48, 4080, 4112, -48)
SIZE, ORIGIN = 8192, 512  # Of an object, and where in it the distances start.
Plan = tuple[str, int, int, str, int]  # The last five fields of an AccessCase.
PATTERN = random.Random(0).randbytes(SIZE)


@dataclass(eq=False)
class AccessCase(Case):
    space: int
    is_scalar: bool
    direction: str
    size: int
    align: int
    shape: str
    offset: int

    def __post_init__(self) -> None:
        self.is_read_only = self.is_scalar or self.space == 8
        self.input_bytes = SIZE if self.is_read_only else 64
        self.output_bytes = 256 if self.is_read_only else SIZE
        self.distance = 0 if self.shape in ("object", "frame") else 64 + self.align
        # The results go to the start of a global object.
        self.start = ORIGIN if self.distance or self.offset < 0 or self.space in (0, 1) else 0
        self.part = self.size // 2 if "Pair" in self.direction else self.size
        stride = self.part * (64 * 5 if "Far" in self.direction else 3)
        self.places = [self.offset, *[self.offset + stride] * ("Pair" in self.direction)]
        # The dwords that are filled beforehand, and read afterwards.
        firsts = (self.start + self.distance + place & -4 for place in self.places)
        self.window = (
            []
            if self.is_read_only
            else sorted({at for first in firsts for at in range(first, first + self.part + 4, 4)})
        )

    def identity(self) -> object:
        return self.direction, self.size, self.align, self.shape, self.offset

    def input(self) -> bytes:
        return PATTERN if self.is_read_only else PATTERN[-64:]

    def base(self, builder: Builder) -> str:
        if self.is_read_only:
            return "%own"
        if self.space == 5:
            return builder.define(f"alloca [{SIZE} x i8], align 16, addrspace(5)")
        if self.space == 0:
            flat = builder.define("addrspacecast ptr addrspace(1) %out to ptr")
            return unknown(builder, flat, "ptr", "s")
        return {2: "@gds", 3: "@tile"}.get(self.space, "%out")

    def address(self, builder: Builder, base: str, kind: str) -> str:
        """Return it without the offset."""

        def step(start: str, distance: str) -> str:
            return builder.define(f"getelementptr inbounds i8, {kind} {start}, {distance}")

        bank = "s" if self.is_scalar or self.shape == "scalar" else "v"
        if self.shape in ("vector", "scalar"):
            return unknown(builder, step(base, f"i32 {self.start + self.distance}"), kind, bank)
        if not self.distance:
            return step(base, f"i32 {self.start}")
        if self.shape == "vector sum":
            base = unknown(builder, base, kind, bank)
        back = 256 * (self.shape == "signed sum")
        distance = unknown(builder, str(self.distance - back), "i32", bank)
        if not back and 0 <= self.distance < 1 << 31:  # Some modes ask for a clear sign.
            distance = builder.define(f"and i32 {distance}, {(1 << 31) - 1}")
        wide = builder.define(f"{'sext' if back else 'zext'} i32 {distance} to i64")
        return step(step(base, f"i32 {self.start + back}"), f"i64 {wide}")

    def load(self, builder: Builder, address: str, place: int, value: str) -> str:
        if self.space != 8:
            kind = pointer(4 if self.is_read_only else self.space)
            at = builder.define(f"getelementptr inbounds i8, {kind} {address}, i32 {place}")
            return builder.define(f"load {value}, {kind} {at}, align {self.align}")
        resource = descriptor(builder, "ptr addrspace(4) %own")
        if not self.is_scalar and not self.distance:
            return builder.define(
                f"call {value} @llvm.amdgcn.raw.ptr.buffer.load({pointer(8)} {resource}, "
                f"i32 {self.start + place}, i32 0, i32 0)"
            )
        words = convert(builder, resource, pointer(8), "<4 x i32>")
        at = builder.define(
            f"add nuw nsw i32 {address}, {place}" if place >= 0 else f"add i32 {address}, {place}"
        )
        return builder.define(
            f"call {value} @llvm.amdgcn.s.buffer.load(<4 x i32> {words}, i32 {at}, i32 0)"
        )

    def write_body(self, builder: Builder) -> None:
        kind, base = pointer(4 if self.is_read_only else self.space), self.base(builder)
        cells = [
            f"{kind} "
            + unknown(builder, builder.define(f"getelementptr i8, {kind} {base}, i32 {at}"), kind)
            for at in self.window
        ]
        for at, cell in zip(self.window, cells, strict=True):
            builder.emit(
                f"store volatile i32 {int.from_bytes(PATTERN[at : at + 4], 'little')}, {cell}"
            )
        address = str(self.start + self.distance)
        if self.space != 8:
            address = self.address(builder, base, kind)
        elif self.distance:
            address = unknown(builder, address, "i32", "s" if self.is_scalar else "v")
        value = f"i{8 * self.part}" if self.part <= 4 else f"<{self.part // 4} x i32>"
        results = []
        if self.direction.startswith("Writing"):
            data = [
                builder.define(
                    f"load volatile {value}, ptr addrspace(4) "
                    + builder.define(f"getelementptr i8, ptr addrspace(4) %own, i32 {16 * index}")
                )
                for index in range(len(self.places))
            ]
            for place, each in zip(self.places, data, strict=True):
                to = builder.define(f"getelementptr inbounds i8, {kind} {address}, i32 {place}")
                builder.emit(f"store {value} {each}, {kind} {to}, align {self.align}")
        else:
            results = [(value, self.load(builder, address, place, value)) for place in self.places]
        if self.part < 4:
            cast = "sext" if "Signed" in self.direction else "zext"
            results = [
                ("i32", builder.define(f"{cast} {value} {each} to i32")) for _, each in results
            ]
        sizes = [max(4, self.part)] * len(results) + [4] * len(cells)
        results += [("i32", builder.define(f"load volatile i32, {cell}")) for cell in cells]
        for at, (each, name) in zip(itertools.accumulate([0, *sizes]), results, strict=False):
            to = builder.define(f"getelementptr i8, ptr addrspace(1) %out, i32 {at}")
            builder.emit(f"store volatile {each} {name}, ptr addrspace(1) {to}, align 4")

    def kernel(self, name: str, start: int, for_llc: bool = False) -> str:
        builder = begin_kernel(start)
        self.write_body(builder)
        if self.shape != "frame":
            return end_kernel(builder, name)
        builder.emit("ret void")
        caller = Builder()
        caller.emit(f"call void @{name}.callee(ptr addrspace(4) %in, ptr addrspace(1) %out)")
        return builder.function(
            f"internal void @{name}.callee", PARAMETERS, "noinline"
        ) + end_kernel(caller, name)

    def judge(self, output: bytes, from_llc: bytes) -> str | None:
        memory, wanted = bytearray(PATTERN), b""
        for index, place in enumerate(self.places):
            at = self.start + self.distance + place
            if self.direction.startswith("Writing"):
                memory[at : at + self.part] = self.input()[16 * index :][: self.part]
                continue
            is_negative = "Signed" in self.direction and memory[at + self.part - 1] > 127
            wanted += memory[at : at + self.part].ljust(4, b"\xff" if is_negative else b"\0")
        wanted += b"".join(memory[at : at + 4] for at in self.window)
        if output.startswith(wanted):
            return None
        return (
            f"{self.direction} of {self.size} bytes at offset {self.offset} from an address of the "
            f"form '{self.shape}' gives the bytes {output[: len(wanted)].hex()}, not {wanted.hex()}"
        )


def targets_of(claims: Claims, chosen: Fields) -> list[Target]:
    """Return the targets on which this `Reaches` record is the last that holds."""
    modes = {each["name"]: each["Spelling"] for each in claims.records["Mode"]}
    rivals = [each for each in claims.records["Reaches"] if each["Memory"] == chosen["Memory"]]
    later = rivals[rivals.index(chosen) + 1 :]
    settings = {name: "-" for each in later for name in each["When"] if name in modes}
    settings |= {
        name: "-" * (name in chosen["Unless"])
        for name in chosen["When"] + chosen["Unless"]
        if name in modes
    }

    def holds(record: Fields, name: str) -> bool:
        has = {
            *claims.processors[name]["has"],
            *(mode for mode, off in settings.items() if not off),
        }
        return (
            has >= set(record["When"])
            and not has & set(record["Unless"])
            and name.replace("-", "_") in (record["Only"] or [name.replace("-", "_")])
        )

    names = [
        name
        for name in claims.processors
        if holds(chosen, name)
        and not any(holds(each, name) for each in later)
        and (chosen["Memory"] != "GdsMemory" or "GlobalDataShare" in claims.processors[name]["has"])
    ]
    features = "".join(f":{modes[name]}{off}" for name, off in settings.items() if modes[name])
    return [Target(each.name + features) for each in claims.targets(names)]


def claims_of_route(
    claims: Claims, reaches: Fields
) -> Iterator[tuple[Claim, Callable[[bool], Iterator[Case]]]]:
    def named(kind: str, name: str) -> Fields:
        return dict(next(each for each in claims.records[kind] if each["name"] == name))

    route, memory = named("Route", reaches["Way"]), named("MemoryKind", reaches["Memory"])
    space, targets = memory["Spaces"][0], targets_of(claims, reaches)
    shapes = [shape for shape in SHAPES if shape != "frame" or space == 5]
    directions = [
        "Reading",
        *["Writing"] * any(each["Way"] == "Writing" for each in route["Forms"]),
    ]

    def cases(claim: Claim, plans: list[Plan], spread: int, persist: bool) -> Iterator[Case]:
        for number, plan in enumerate([] if persist else plans):
            step = min(spread, len(targets)) or 1
            yield AccessCase(
                claim, targets[number % step :: step], space, memory["OnScalarUnit"], *plan
            )

    for form in route["Forms"]:
        align = {"Unaligned": 1, "ToSize": 1 << (form["Bytes"] - 1).bit_length()}.get(
            route["Aligned"], form["Align"]
        )
        claim = Claim(
            f"{form['By']}@{reaches['name']}",
            route["places"] + form["places"][:1],
            f"{form['By']} for {form['Way']} of {form['Bytes']} bytes",
        )
        # Of a narrow load, one of these has the sign bit set.
        offsets = (
            range(48, 176, 16)
            if form["Bytes"] < 4 and form["Way"] != "Writing"
            else [512 if "Far" in form["Way"] else 48]
        )
        plans = [(form["Way"], form["Bytes"], align, "vector", offset) for offset in offsets]
        yield claim, partial(cases, claim, plans, len(plans))
    for name in route["Modes"]:
        claim = Claim(
            f"#{route['name']}_{name}@{reaches['name']}",
            named("AddressMode", name)["places"] + route["places"],
            "this addressing mode",
        )
        yield claim, partial(cases, claim, [("Reading", 4, 4, shape, 48) for shape in shapes], 1)
    claim = Claim(f"+{reaches['name']}", reaches["places"], "this route")
    yield (
        claim,
        partial(
            cases,
            claim,
            [
                (direction, 4, 4, shape, offset)
                for direction in directions
                for shape in shapes
                for offset in OFFSETS
            ],
            3,
        ),
    )


def claims_of_accesses(
    claims: Claims,
) -> Iterator[tuple[Claim, str, Callable[[bool], Iterator[Case]]]]:
    for index, reaches in enumerate(claims.records["Reaches"]):
        # One that later records override everywhere serves a combination that no processor has yet.
        if not targets_of(claims, reaches) and any(
            each["Memory"] == reaches["Memory"] for each in claims.records["Reaches"][index + 1 :]
        ):
            continue
        for claim, cases in claims_of_route(claims, reaches):
            yield claim, f"accesses-{reaches['Memory']}", cases
