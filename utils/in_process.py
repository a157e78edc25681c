#!/usr/bin/env python3
"""Compile time as a driver or a JIT meets it: gfxgen's C library beside LLVM's, in one process.

Each file of IR under CORPUS goes from bitcode in memory to an object in memory, at -O2. LLVM's
target machine is kept from file to file. The figure is LLVM's CPU time over gfxgen's, summed over
the files, each the best of three runs.
"""

import argparse
import ctypes as c
import subprocess
import sys
import time
import timeit
from functools import partial
from pathlib import Path

from comparison.scores import corpus_files
from harness.llvm_library import Gfxgen, Llvm
from harness.toolchain import LLVM, ROOT, run


def with_gfxgen(gfxgen: Gfxgen, bitcode: bytes, processor: str) -> None:
    if error := gfxgen.refusal(bitcode, f"-mcpu={processor}", "-filetype=obj"):
        sys.exit(error)


def with_llvm(llvm: Llvm, bitcode: bytes, machine: c.c_void_p) -> None:
    context, module = llvm.call("ContextCreate"), c.c_void_p()
    source = llvm.call("CreateMemoryBufferWithMemoryRange", bitcode, c.c_size_t(len(bitcode)),
                       b"", 0)
    if llvm.fails("ParseBitcodeInContext2", context, source, c.byref(module)) or not llvm.emit(
            machine, module, as_object=True):
        sys.exit("LLVM does not compile it")
    llvm.call("DisposeMemoryBuffer", source)
    llvm.call("ContextDispose", context)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mcpu", required=True)
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR")
    options = parser.parse_args()
    files = corpus_files(options.corpus, options.mcpu)
    if not files:
        sys.exit(f"no IR under {options.corpus}")
    gfxgen, llvm, totals = Gfxgen(options.build), Llvm(), [0.0, 0.0]
    for path in files:
        bitcode = (path.read_bytes() if path.suffix == ".bc"
                   else subprocess.check_output([LLVM / "llvm-as", path, "-o", "-"]))
        machine = llvm.machine(run([LLVM / "opt", "-S", path]), options.mcpu)
        for index, compile_once in enumerate((partial(with_gfxgen, gfxgen, bitcode, options.mcpu),
                                              partial(with_llvm, llvm, bitcode, machine))):
            totals[index] += min(timeit.repeat(compile_once, timer=time.process_time, repeat=3,
                                               number=1))
    ours, theirs = (1000 * total / len(files) for total in totals)
    print(f"files={len(files)} ours={ours:.3f}ms llvm={theirs:.2f}ms speedup={theirs / ours:.1f}")


if __name__ == "__main__":
    main()
