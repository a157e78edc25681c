#!/usr/bin/env python3
"""Compiles LLVM IR through gfxgen's C library.

usage: compile.py LIBRARY INPUT OUTPUT [OPTION...]
"""

import sys
from ctypes import CDLL, POINTER, Structure, c_char_p, c_size_t, c_uint32, c_void_p, string_at
from pathlib import Path

FIGURES = ("sgprs", "vgprs", "agprs", "lds", "scratch", "dynamic_stack", "occupancy")


class Kernel(Structure):
    _fields_ = (("name", c_char_p), *((figure, c_uint32) for figure in FIGURES))


class Result(Structure):
    _fields_ = (("error", c_char_p), ("bytes", c_void_p), ("size", c_size_t),
                ("kernels", POINTER(Kernel)), ("kernel_count", c_size_t))


def main(library: str, source: str, output: str, *options: str) -> None:
    gfxgen = CDLL(library)
    gfxgen.gfxgen_compile.argtypes = (c_char_p, c_size_t, POINTER(c_char_p), c_size_t)
    gfxgen.gfxgen_compile.restype = POINTER(Result)

    ir = Path(source).read_bytes()
    arguments = (c_char_p * len(options))(*(option.encode() for option in options))
    handle = gfxgen.gfxgen_compile(ir, len(ir), arguments, len(options))
    try:
        result = handle.contents
        if result.error:
            sys.exit(f"error: {result.error.decode(errors='replace')}")
        Path(output).write_bytes(string_at(result.bytes, result.size))
        for kernel in result.kernels[:result.kernel_count]:
            print(f"{kernel.name.decode()}: {kernel.vgprs} VGPRs, occupancy {kernel.occupancy}")
    finally:
        gfxgen.gfxgen_free(handle)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
