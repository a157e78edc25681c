"""A kernel that is meant to make one record fire, and the judge of what it stores."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field

from harness.ir_text import DESCRIPTOR_FLAGS, Builder, pointer
from harness.toolchain import TRIPLE, Target
from rulecheck.claims import Claim

PARAMETERS = ("ptr addrspace(4) noalias %in", "ptr addrspace(1) noalias %out")
TILE_BYTES = 16384
HEAD = f"""target triple = "{TRIPLE}"
@tile = addrspace(3) global [{TILE_BYTES} x i8] poison, align 256
@gds = internal addrspace(2) global [8192 x i8] poison, align 16
"""
# LLVM declares only its own intrinsics by itself. By name, those that kernels have called.
DECLARATIONS: dict[str, str] = {}


def module(kernels: Iterable[str]) -> str:
    text = "".join(kernels)
    called = sorted(set(re.findall(r"@llvm\.gfxgen\.(\w+)", text)))
    return "".join([HEAD, *(DECLARATIONS[name] for name in called), text])


@dataclass(eq=False)
class Case(ABC):
    claim: Claim
    targets: list[Target]
    lanes: int = field(default=1, init=False)
    input_bytes: int = field(default=0, init=False)
    output_bytes: int = field(default=0, init=False)
    options: tuple[str, ...] = field(default=(), init=False)  # For gfx-sim.
    # "meaning"; "llc" if its values are compared with llc's; "listing" if its instructions are.
    oracle: str = field(default="meaning", init=False)

    @abstractmethod
    def kernel(self, name: str, start: int, for_llc: bool = False) -> str:
        """Its input lies `start` bytes into %in."""

    @abstractmethod
    def input(self) -> bytes:
        pass

    @abstractmethod
    def judge(self, output: bytes, from_llc: bytes) -> str | None:
        """Return what is wrong."""

    @abstractmethod
    def identity(self) -> object:
        """Return all that decides the input and the judgement, besides the kernel."""


def begin_kernel(start: int) -> Builder:
    builder = Builder()
    builder.emit("%lane = call i32 @llvm.amdgcn.workitem.id.x()")
    builder.emit(f"%own = getelementptr i8, ptr addrspace(4) %in, i32 {start}")
    return builder


def end_kernel(builder: Builder, name: str, attributes: str = "") -> str:
    builder.emit("ret void")
    return builder.function(f"amdgpu_kernel void @{name}", PARAMETERS, attributes)


def unknown(builder: Builder, value: str, kind: str, bank: str = "v") -> str:
    """Return a copy of which the compiler knows nothing."""
    return builder.define(f'call {kind} asm sideeffect "", "={bank},0"({kind} {value})')


def descriptor(builder: Builder, address: str, space: int = 8) -> str:
    return builder.define(
        f"call {pointer(space)} @llvm.amdgcn.make.buffer.rsrc({address}, i16 0, "
        f"i64 {1 << 24}, i32 {DESCRIPTOR_FLAGS})"
    )
