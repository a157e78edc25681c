"""Makes Triton compile for AMD GPUs with gfxgen: `gfxgen.triton.enable()`."""

import dataclasses
import os
import tempfile
import types
import warnings
from pathlib import Path
from typing import Any

from triton import knobs
from triton._C.libtriton import amd, llvm, passes
from triton.backends import backends
from triton.backends.amd.compiler import HIPBackend

from . import _simulator
from ._compiler import Compiled, compile_quietly, identity
from ._errors import CompileError, CompileWarning

__all__ = ["disable", "enable", "run"]


class _Changed:
    """A module with some of its members replaced."""

    def __init__(self, module: Any, **members: Any) -> None:
        vars(self).update(members, _module=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


def _skip(*arguments: Any) -> None:
    """Takes the place of a step that is left out."""


def _lower(manager: Any, processor: str, flushes: bool) -> None:
    """Expanding the built-in calls also folds all it sees, so do that where Triton cleans up."""
    amd.passes.ttgpuir.add_to_llvmir(manager, processor, flushes)
    amd.passes.ttgpuir.add_builtin_func_to_llvmir(manager, flushes)


def _expand_instrumentation(manager: Any, flushes: bool) -> None:
    if HIPBackend.instrumentation:
        amd.passes.ttgpuir.add_builtin_func_to_llvmir(manager, flushes)


# Triton's own function, in a name space of its own, so that its backend is left as it is.
# gfxgen's -simplify takes the place of what is left out.
_make_unoptimised_llir = types.FunctionType(
    HIPBackend.make_llir.__code__,
    HIPBackend.make_llir.__globals__ | {
        "llvm": _Changed(llvm, optimize_module=_skip),
        "passes": _Changed(passes, common=_Changed(
            passes.common, add_cse=_skip, add_symbol_dce=_skip, add_canonicalizer=_skip)),
        "amd": _Changed(amd, passes=_Changed(amd.passes, ttgpuir=_Changed(
            amd.passes.ttgpuir, add_to_llvmir=_lower,
            add_builtin_func_to_llvmir=_expand_instrumentation)))})


class Backend(HIPBackend):  # type: ignore[misc]
    """Triton's own backend, up to LLVM's optimiser."""

    llvm_optimiser = False
    _compiled: Compiled | None = None

    def _optimises(self) -> bool:
        # These are passes of the optimiser, or work on what it leaves.
        return bool(self.llvm_optimiser or knobs.compilation.enable_asan
                    or knobs.amd.scalarize_packed_fops or os.environ.get("LLVM_PASS_PLUGIN_PATH"))

    def hash(self) -> str:
        return f"{super().hash()}-{identity()}-{self._optimises()}"

    def make_llir(self, src: Any, metadata: dict[str, Any], options: Any) -> Any:
        make = HIPBackend.make_llir if self._optimises() else _make_unoptimised_llir
        return make(src, metadata, options)

    def make_amdgcn(self, src: str, metadata: dict[str, Any], options: Any) -> str:
        words = [f"-mcpu={options.arch}", "-O3", "-keep-assembly",
                 f"-simplify={int(not self._optimises())}",
                 f"-fp-contract={'fast' if options.enable_fp_fusion else 'on'}"]
        compiled, messages = compile_quietly(src.encode(), "object", words)
        for message in messages:
            warnings.warn(message, CompileWarning, stacklevel=2)
        if len(compiled.kernels) != 1:
            raise CompileError(f"Triton takes one kernel, not {len(compiled.kernels)}")
        (metadata["name"],) = compiled.kernels
        if knobs.amd.dump_amdgcn:
            print(compiled.text)
        self._compiled = compiled
        return compiled.text

    def make_hsaco(self, src: str, metadata: dict[str, Any], options: Any) -> Any:
        # The user may have put other assembly in the place of ours.
        if not self._compiled or src != self._compiled.text:
            return HIPBackend.make_hsaco(src, metadata, options)
        with tempfile.TemporaryDirectory(prefix="gfxgen-") as folder:
            unlinked, linked = Path(folder, "kernel.o"), Path(folder, "kernel.hsaco")
            unlinked.write_bytes(self._compiled.data)
            amd.link_hsaco(str(unlinked), str(linked))
            return linked.read_bytes()


def _install(compiler: type) -> None:
    backends["amd"] = dataclasses.replace(backends["amd"], compiler=compiler)


def enable(*, llvm_optimiser: bool = False) -> None:
    """Call it before the first launch: a kernel that has run keeps its code for this process.

    With `llvm_optimiser`, LLVM's optimiser runs first, as in Triton itself.
    """
    Backend.llvm_optimiser = llvm_optimiser
    _install(Backend)


def disable() -> None:
    _install(HIPBackend)


def run(kernel: Any, grid: _simulator.Size, *arguments: object) -> _simulator.Statistics:
    """Run what `triton.compile` returned in the simulator, on numpy arrays.

    The arguments are as for `gfxgen.run`, without those that are constexpr.
    """
    metadata = kernel.metadata
    # Triton appends two pointers to scratch memory, which only its profiler uses on AMD GPUs.
    return _simulator.run(kernel.asm["hsaco"], metadata.name, *arguments, None, None, grid=grid,
                          block=metadata.num_warps * metadata.warp_size,
                          dynamic_lds=metadata.shared)
