"""The C interfaces of LLVM and gfxgen, for asking thousands of questions in one process."""

import ctypes as c
import json
import os
import re
import resource
import signal
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from harness.toolchain import LLVM

RETURN_STATUS, OPTIMISE = 2, 2
CPU_SECONDS = 5
T = TypeVar("T")


def in_children(functions: Sequence[Callable[[], T]]) -> list[T | None]:
    """Return what each function does, or None if it hangs or ends its process, as LLVM's errors do.
    A new process goes on from there."""
    results: list[T | None] = []
    while len(results) < len(functions):
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                with open(writer, "w", buffering=1) as pipe:
                    for function in functions[len(results) :]:
                        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
                        print(json.dumps(function()), file=pipe)
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader) as pipe:
            results += map(json.loads, pipe)
        os.waitpid(child, 0)
        results += [None] * (len(results) < len(functions))
    return results


def in_child(function: Callable[[], str]) -> str:
    return in_children([function])[0] or ""


class Gfxgen:
    class Result(c.Structure):
        _fields_ = (("error", c.c_char_p),)

    def __init__(self, build: Path) -> None:
        self.library = c.CDLL(str(build / "lib/libgfxgen.so"))
        self.library.gfxgen_compile.restype = c.POINTER(self.Result)

    def refusal(self, module: str | bytes, *options: str) -> str:
        """Return the error, or nothing if the module compiles."""
        words = (c.c_char_p * len(options))(*map(str.encode, options))
        data = module.encode() if isinstance(module, str) else module
        result = self.library.gfxgen_compile(
            data, c.c_size_t(len(data)), words, c.c_size_t(len(options))
        )
        error = bytes(result.contents.error or b"").decode()
        self.library.gfxgen_free(result)
        return error


class Llvm:
    def __init__(self) -> None:
        self.library = c.CDLL(str(LLVM.parent / "lib/libLLVM.so"))
        for part in "TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser":
            self.call(f"InitializeAMDGPU{part}")
        self.context = self.call("ContextCreate")
        self.machines: dict[tuple[str, str], c.c_void_p] = {}

    def call(self, name: str, *arguments: Any) -> c.c_void_p:
        function = self.library[f"LLVM{name}"]
        function.restype = c.c_void_p
        return c.c_void_p(function(*arguments))

    def fails(self, name: str, *arguments: Any) -> bool:
        return bool(self.library[f"LLVM{name}"](*arguments))

    def parse(self, text: str) -> c.c_void_p | None:
        module, message = c.c_void_p(), c.c_char_p()
        buffer = self.call(
            "CreateMemoryBufferWithMemoryRangeCopy", text.encode(), c.c_size_t(len(text)), b""
        )
        failed = self.fails(
            "ParseIRInContext", self.context, buffer, c.byref(module), c.byref(message)
        )
        return None if failed else module

    def is_valid(self, text: str) -> bool:
        module = self.parse(text)
        return module is not None and not self.fails("VerifyModule", module, RETURN_STATUS, None)

    def signature(self, name: str, overloads: list[str]) -> tuple[str, list[str]]:
        """Return the types of an intrinsic's result and parameters."""
        holder = self.call(
            "GetFirstFunction", self.parse(f"declare void @f({', '.join(overloads)})")
        )
        types = (c.c_void_p * len(overloads))()
        self.call("GetParamTypes", self.call("GlobalGetValueType", holder), types)
        number = self.library.LLVMLookupIntrinsicID(name.encode(), c.c_size_t(len(name)))
        made = self.call(
            "IntrinsicGetType", self.context, number, types, c.c_size_t(len(overloads))
        )
        parameters = (c.c_void_p * self.library.LLVMCountParamTypes(made))()
        self.call("GetParamTypes", made, parameters)
        result, *rest = (
            c.string_at(self.call("PrintTypeToString", each)).decode()
            for each in [self.call("GetReturnType", made), *map(c.c_void_p, parameters)]
        )
        return result, rest

    def machine(self, text: str, processor: str) -> c.c_void_p:
        """Return the target machine for a module's triple."""
        triple = re.findall(r'target triple = "(.*)"', text)[0]
        if (triple, processor) not in self.machines:
            self.machines[triple, processor] = self.call(
                "CreateTargetMachine",
                self.call("GetTargetFromName", b"amdgcn"),
                triple.encode(),
                processor.encode(),
                b"",
                OPTIMISE,
                0,
                0,
            )
        return self.machines[triple, processor]

    def emit(self, machine: c.c_void_p, module: c.c_void_p | None, as_object: bool = False) -> bool:
        """Return whether the module compiles."""
        message, output = c.c_char_p(), c.c_void_p()
        failed = self.fails("TargetMachineEmitToMemoryBuffer", machine, module, int(as_object),
                            c.byref(message), c.byref(output))
        self.call("DisposeMemoryBuffer", output)
        return not failed

    def compile(self, text: str, processor: str) -> str:
        machine, module = self.machine(text, processor), self.parse(text)
        self.call("SetModuleDataLayout", module, self.call("CreateTargetDataLayout", machine))
        return "compiled" if self.emit(machine, module) else ""
