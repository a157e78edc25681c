#!/usr/bin/env python3
"""Says what is missing or wrong in the records of a processor that llc knows. The status is 1 if
something is wrong; instructions that have no record are only listed."""

import argparse
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from bringup.sweep import LLVM, compare, output, own_program

TESTS = Path(__file__).resolve().parents[1] / "test"
# It uses every input, so that neither compiler leaves one out.
KERNEL = """target triple = "amdgcn-amd-amdhsa"
@lds = addrspace(3) global [1000 x i32] poison
declare void @anything(ptr)
define amdgpu_kernel void @k(ptr addrspace(1) %out, i16 %small) {
  call void @anything(ptr addrspacecast (ptr addrspace(3) @lds to ptr))
  ret void
}
"""
# These follow from the code, in which the compilers differ.
OF_THE_CODE = re.compile(r"next_free|reserve_|accum_offset|inst_pref|private_segment_fixed"
                         r"|[sva]gpr_count|spill_count")
SUITES = [
    ["execute.py", str(TESTS / "generations/launch.ll")],
    ["operations.py", "--brief", "--every", "20"],
    ["random_programs.py", "--brief", "--seeds", "20"],
    ["signatures.py", "--brief", "--seeds", "4"],
    ["memory_model.py", "--brief", "--every", "4"],
    ["atomics_matrix.py", "--brief", "--every", "40"],
]


def run(*command: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def features(options: argparse.Namespace) -> Iterator[str]:
    """What clang says of the processor is true, so none of it may be refused."""
    module = output(LLVM / "clang", "-x", "cl", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-S",
                    f"-mcpu={options.processor}", "-emit-llvm", "-o", "-", "-",
                    text="int f(int x) { return x; }")
    done = run(options.compiler, text=module)
    if done.returncode or "\nf:" not in done.stdout:
        yield done.stderr.strip() or "a function with clang's features is left out"


def launch_fields(assembly: str) -> dict[str, str]:
    fields = dict(re.findall(r"^\s*(\.amdhsa_\w+|\.\w+:)\s+(\S+)$", assembly, re.MULTILINE))
    hidden = re.findall(r"\.offset:\s+(\d+)\s+\.size:\s+(\d+)\s+\.value_kind:\s+(\w+)", assembly)
    fields |= {kind: f"{size} bytes at {offset}" for offset, size, kind in hidden}
    return {name: value for name, value in fields.items() if not OF_THE_CODE.search(name)}


def descriptors(options: argparse.Namespace) -> Iterator[str]:
    ours, theirs = (launch_fields(output(compiler, f"-mcpu={options.processor}", text=KERNEL))
                    for compiler in (options.compiler, LLVM / "llc"))
    for name in sorted(ours.keys() | theirs.keys()):
        # The assembler takes 0 for most fields that are left out.
        if ours.get(name, "0") != theirs.get(name, "0"):
            yield f"{name} is {ours.get(name, 'missing')}, and llc's {theirs.get(name, 'missing')}"


def intrinsics(options: argparse.Namespace) -> Iterator[str]:
    """Yield those that llc compiles, we refuse, and the list of such does not name."""
    from harness.intrinsic_calls import refused_on  # noqa: PLC0415  It is not installed.

    def refuse(module: str, flag: str) -> str:
        done = run(options.compiler, flag, "-filetype=null", text=module)
        return (done.stderr or "it crashes") if done.returncode else ""

    listed = (TESTS.parent / "docs/unsupported-intrinsics.md").read_text()
    for name, types in refused_on(refuse, options.processor):
        if f"| `{name}` |" not in listed:
            yield f"{name} is refused" + f" for {types}" * bool(types)


def suites(options: argparse.Namespace) -> Iterator[str]:
    for script, *arguments in SUITES:
        done = run(sys.executable, TESTS / "execution" / script, *arguments, "--mcpu",
                   options.processor, "--compiler", options.compiler)
        if done.returncode:
            yield from (f"{script}: {line}" for line in (done.stdout + done.stderr).splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("processor")
    parser.add_argument("--compiler", type=Path, default=own_program("gfx-llc"))
    parser.add_argument("--tblgen", type=Path, default=own_program("gfx-tblgen"),
                        help="the one that was built with that compiler")
    parser.add_argument("--no-run", action="store_true",
                        help="leave out the intrinsics and the suites, which need the source tree")
    options = parser.parse_args()
    if not options.no_run and not TESTS.is_dir():
        parser.error("the execution suites are in the source tree: run this from there, "
                     "or with --no-run")

    missing, misnumbered = compare(options.tblgen, options.processor)
    print(f"Instructions without a record: {len(missing)}")
    print(textwrap.indent(textwrap.fill(" ".join(missing), 98), "  "))
    checks = {"Encodings": misnumbered, "Features": list(features(options)),
              "Descriptor and metadata": list(descriptors(options))}
    if not options.no_run:
        checks["Intrinsics"] = list(intrinsics(options))
        checks["Execution"] = list(suites(options))
    for title, faults in checks.items():
        print(f"{title}: {'wrong' if faults else 'right'}", *faults, sep="\n  ")
    sys.exit(any(checks.values()))


if __name__ == "__main__":
    main()
