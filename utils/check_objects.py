#!/usr/bin/env python3
"""Checks the objects that gfx-llc makes of IR files, or of all IR in folders.

Each must pass -verify-machineinstrs, be the same bytes on a second run with two threads, and
link with `ld.lld -shared` if it is for HSA. Its assembly, put through llvm-mc, must give the same
sections, symbols and relocations. With --llc, its header, global symbols, kernel metadata and
shader registers must also agree with llc's, apart from counts of registers and memory.
"""

import argparse
import difflib
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
SHT_PROGBITS, SHT_NOTE, SHT_NOBITS = 1, 7, 8
ELFOSABI_HSA = 64
PIXEL_INPUT_REGISTERS = (0x286CC, 0x286D0)
# The assembler builds its own line table, and makes no listing.
UNASSEMBLED = (".debug_line", ".AMDGPU.disasm")
COUNTS = re.compile(
    r"gpr_(spill_)?count|_fixed_size|uses_dynamic_stack|scratch_|stack_|{}$|^ +\d+: "
)


class Failure(Exception):
    pass


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise Failure(f"{Path(command[0]).name}: {done.stderr.strip()[:400] or done.returncode}")
    return done.stdout


def readelf(path: Path, option: str) -> list[str]:
    return run(LLVM / "llvm-readelf", "--wide", option, path).splitlines()


def sections(path: Path) -> dict[str, bytes]:
    data = path.read_bytes()
    (table,), (count, names) = (
        struct.unpack_from("<Q", data, 40),
        struct.unpack_from("<HH", data, 60),
    )
    headers = [struct.unpack_from("<IIQQQQ", data, table + 64 * index) for index in range(count)]
    found = {}
    for name, kind, flags, _, offset, size in headers:
        start = headers[names][4] + name
        key = f"{data[start : data.index(0, start)].decode(errors='replace')} flags {flags:#x}"
        if kind in (SHT_PROGBITS, SHT_NOTE):
            found[key] = data[offset : offset + size]
        elif kind == SHT_NOBITS:
            found[key] = size.to_bytes(8, "little")
    return found


def header(path: Path) -> list[str]:
    return [line for line in readelf(path, "--file-header") if "ABI" in line or "Flags" in line]


def symbols(path: Path) -> list[list[str]]:
    """Value, size, type, binding, visibility, whether defined, and name."""
    rows = (line.split(None, 7) for line in readelf(path, "--symbols") if re.match(r" +\d+:", line))
    return [[*row[1:6], str(row[6] != "UND"), row[7]] for row in rows if len(row) == 8]


def contents(path: Path) -> Iterator[str]:
    yield from header(path)
    for name, data in sorted(sections(path).items()):
        if not name.startswith(UNASSEMBLED):
            yield from (
                f"{name} +{at:#x}: {data[at : at + 16].hex()}" for at in range(0, len(data), 16)
            )
    yield from sorted(" ".join(row) for row in symbols(path) if row[2] != "SECTION")
    listing = run(LLVM / "llvm-objdump", "--reloc", path).split("RELOCATION RECORDS FOR ")[1:]
    for block in sorted(listing):
        if not block[1:].startswith(UNASSEMBLED):
            yield from block.strip().splitlines()


def interface(path: Path) -> Iterator[str]:
    """What a loader relies on, and two correct compilers therefore agree on."""
    yield from header(path)
    yield from sorted(
        " ".join(row[2:]) for row in symbols(path) if row[3] != "LOCAL" and row[5] == "True"
    )
    yield from (
        re.sub(r"0x[0-9a-f]{8}\t", "", line)
        for line in readelf(path, "--notes")
        if not COUNTS.search(line)
    )
    for register, value in struct.iter_unpack(
        "<II", sections(path).get(".AMDGPU.config flags 0x0", b"")
    ):
        yield (
            f"{register:#x} = {value:#x}" if register in PIXEL_INPUT_REGISTERS else f"{register:#x}"
        )


def compare(what: str, ours: Iterator[str], theirs: Iterator[str]) -> None:
    changes = list(difflib.unified_diff(list(ours), list(theirs), n=0, lineterm=""))[2:]
    if changes:
        raise Failure("\n  ".join([f"ours (-) differs from {what} (+)", *changes[:12]]))


def check(source: Path, options: argparse.Namespace, folder: Path) -> None:
    flags = [f"-mcpu={options.mcpu}", *options.flag, source]
    first, second, text = folder / "first.o", folder / "second.o", folder / "text.s"
    run(options.compiler, *flags, "-verify-machineinstrs", "-filetype=obj", "-o", first)
    run(options.compiler, *flags, "-j2", "-filetype=obj", "-o", second)
    if first.read_bytes() != second.read_bytes():
        raise Failure("a second run gives other bytes")
    if first.read_bytes()[7] == ELFOSABI_HSA and not options.no_link:
        run(LLVM / "ld.lld", "-shared", first, "-o", folder / "linked.so")

    run(options.compiler, *flags, "-o", text)
    assembly = text.read_text(errors="replace")
    target = re.findall(r'\.(?:amdgcn_target|amd_amdgpu_isa) "(.*?)-+gfx(.*)"', assembly)[0]
    modes = [setting[-1] + setting[:-1] for setting in target[1].split(":")[1:]]
    modes += [
        f"+wavefrontsize{size}"
        for size in re.findall(r"^; WavefrontSize: (\d+)", assembly, re.M)[:1]
    ]
    run(
        LLVM / "llvm-mc",
        f"-triple={target[0]}",
        f"-mcpu={options.mcpu}",
        f"-mattr={','.join(modes)}",
        "-filetype=obj",
        text,
        "-o",
        second,
    )
    compare("its assembled text", contents(first), contents(second))

    if options.llc:
        run(LLVM / "llc", *flags, "-O0", "-filetype=obj", "-o", second)
        compare("llc's object", interface(first), interface(second))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--mcpu", required=True)
    parser.add_argument("--compiler", default=Path(__file__).parent.parent / "build/bin/gfx-llc")
    parser.add_argument("--flag", action="append", default=[], help="as in --flag=-mattr=+cumode")
    parser.add_argument("--llc", action="store_true", help="compare with llc too")
    parser.add_argument("--no-link", action="store_true", help="for objects that need others")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    options = parser.parse_args()
    files = sorted(
        path
        for root in options.inputs
        for path in (root.rglob("*") if root.is_dir() else [root])
        if path == root or path.suffix in (".ll", ".bc")
    )[:: options.every]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for source in files:
            try:
                check(source, options, Path(folder))
            except Failure as failure:
                failures += 1
                print(f"{source}: {failure}", flush=True)
    print(f"{len(files) - failures} of {len(files)} files pass")
    return int(failures > 0 or not files)


if __name__ == "__main__":
    sys.exit(main())
