#!/usr/bin/env python3
"""Compare an llc-compatible compiler with LLVM 22's llc on a folder of IR.

Both compile every .ll and .bc file under CORPUS, in turn, to an object file. A
manifest.tsv beside the files limits each to the processors listed for it. The
table gives, for each subfolder:

  compiled  files that gave an object which defines every global function of
            llc's, and in which llvm-objdump decodes every instruction
  crashed   signals, time-outs, and failures without an "error" message
  speedup   llc's CPU time over the compiler's, all threads counted, short runs
            best of three, each less its own start-up time on an empty module,
            at most half llc's for the compiler ("process": with start-up)
  slowest   the lowest whole-process speedup of any file
  memory, instrs, vgprs   the compiler's over llc's, geometric mean
  spills    percent of kernels or shaders that use scratch where llc's use none

It does not run the code. The exit status is 1 if a --min or --max is missed.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
CPU_LIMIT_S = 120
TIMER_FLOOR_S = 1e-4
SHORT_RUN_S = 0.1
SCRATCH_SIZE_REGISTERS = (0x286E8, 0xB860)


@dataclass
class Run:
    status: int
    seconds: float
    peak_kib: int
    message: str


@dataclass
class Code:
    functions: set[str]
    instructions: int
    undecoded: bool
    vgprs: dict[str, int]
    scratch: dict[str, int]


@dataclass
class Result:
    path: Path
    ours: Run
    peer: Run
    our_code: Code | None
    peer_code: Code
    failure: str
    crashed: bool


def compile_once(compiler: Path, source: Path, flags: list[str], out: Path) -> Run:
    out.unlink(missing_ok=True)
    peak = out.with_suffix(".peak")
    # GNU time reads the peak: a direct child would inherit this process's own.
    child = subprocess.Popen(
        ["/usr/bin/time", "-f%M", "-o", peak, compiler, *flags, "-filetype=obj", source, "-o", out],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_S, CPU_LIMIT_S)),
    )
    assert child.stderr
    message = child.stderr.read().decode(errors="replace")
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return Run(
        child.returncode,
        usage.ru_utime + usage.ru_stime,
        int(peak.read_text().split()[-1]),
        message,
    )


def compile_file(compiler: Path, source: Path, flags: list[str], out: Path) -> Run:
    first = compile_once(compiler, source, flags, out)
    if first.status != 0 or first.seconds > SHORT_RUN_S:
        return first
    runs = [first, *(compile_once(compiler, source, flags, out) for _ in range(2))]
    return min(runs, key=lambda run: (run.status == 0, run.seconds))


def tool_output(tool: str, *arguments: str | Path) -> str:
    return subprocess.run(
        [LLVM / tool, *arguments], capture_output=True, text=True, errors="replace"
    ).stdout


def shader_resources(path: Path, listing: str) -> list[tuple[int, str, int]]:
    """Mesa's objects have no notes: scratch is in the config section, and VGPRs in the code."""
    config = path.with_suffix(".config")
    config.write_bytes(b"")
    tool_output("llvm-objcopy", "--dump-section", f".AMDGPU.config={config}", path, "/dev/null")
    words = memoryview(config.read_bytes()).cast("I").tolist()
    scratch = sum(
        value
        for key, value in zip(words[::2], words[1::2], strict=True)
        if key in SCRATCH_SIZE_REGISTERS
    )
    highest = max(map(int, re.findall(r"\bv(?:\[\d+:)?(\d+)\b", listing)), default=0)
    return [(scratch, "shader", highest + 1)] if words else []


def inspect(path: Path) -> Code:
    listing = tool_output("llvm-objdump", "-d", path)
    mnemonics = re.findall(r"^\t(\S+).*// [0-9A-F]{12}", listing, re.M)
    elf = tool_output("llvm-readelf", "--symbols", "--notes", path)
    functions = set(re.findall(r" FUNC +(?:GLOBAL|WEAK) +\w+ +\d+ +(.+)", elf))
    kernels = re.findall(
        r"\.private_segment_fixed_size: (\d+).*?\.symbol: +(\S+).*?\.vgpr_count: +(\d+)", elf, re.S
    )
    kernels = kernels or shader_resources(path, listing)
    return Code(
        functions,
        sum(m not in ("s_nop", "s_code_end", "s_delay_alu") for m in mnemonics),
        any(m in (".long", ".byte", "<unknown>") for m in mnemonics),
        {name: int(vgprs) for _, name, vgprs in kernels},
        {name: int(scratch) for scratch, name, _ in kernels},
    )


def measure(compiler: Path, source: Path, flags: list[str], scratch: Path) -> Result:
    peer = compile_file(LLVM / "llc", source, flags, scratch / "peer.o")
    if peer.status != 0:
        sys.exit(f"llc cannot compile {source}: {peer.message[:200]}")
    peer_code = inspect(scratch / "peer.o")
    ours = compile_file(compiler, source, flags, scratch / "ours.o")
    if ours.status != 0:
        error = re.search(r"error:.*", ours.message)
        crashed = ours.status != 1 or not error
        return Result(
            source,
            ours,
            peer,
            None,
            peer_code,
            error[0] if error else f"status {ours.status}",
            crashed,
        )
    code = inspect(scratch / "ours.o")
    failure = (
        "an instruction does not decode"
        if code.undecoded and not peer_code.undecoded
        else "a function is missing"
        if peer_code.functions - code.functions
        else "a kernel has no metadata"
        if peer_code.vgprs.keys() - code.vgprs.keys()
        else ""
    )
    return Result(source, ours, peer, None if failure else code, peer_code, failure, False)


def start_up_seconds(compiler: Path, flags: list[str], scratch: Path) -> float:
    empty = scratch / "empty.ll"
    empty.write_text('target triple = "amdgcn-amd-amdhsa"\n')
    return median(
        compile_file(compiler, empty, flags, scratch / "empty.o").seconds for _ in range(9)
    )


def figures(results: list[Result], our_start: float, peer_start: float) -> dict[str, float]:
    good = [(r, r.our_code) for r in results if r.our_code]
    row: dict[str, float] = {
        "files": len(results),
        "compiled": 100 * len(good) / len(results),
        "crashed": sum(r.crashed for r in results),
    }
    if not good:
        return row
    ours, peer = sum(r.ours.seconds for r, _ in good), sum(r.peer.seconds for r, _ in good)
    floor = TIMER_FLOOR_S * len(good)
    row["speedup"] = max(peer - peer_start * len(good), floor) / max(
        ours - our_start * len(good), floor
    )
    row["process"] = peer / ours
    row["slowest"] = min(r.peer.seconds / r.ours.seconds for r, _ in good)
    row["memory"] = geometric_mean(r.ours.peak_kib / r.peer.peak_kib for r, _ in good)
    row["instrs"] = geometric_mean(
        max(c.instructions, 1) / max(r.peer_code.instructions, 1) for r, c in good
    )
    kernels = [(name, c, r.peer_code) for r, c in good for name in r.peer_code.vgprs]
    if kernels:
        row["vgprs"] = geometric_mean(
            max(c.vgprs[k], 1) / max(p.vgprs[k], 1) for k, c, p in kernels
        )
        row["spills"] = (
            100 * sum(c.scratch[k] > 0 and p.scratch[k] == 0 for k, c, p in kernels) / len(kernels)
        )
    return row


def corpus_files(root: Path, mcpu: str) -> list[Path]:
    excluded = {
        manifest.parent / name
        for manifest in root.rglob("manifest.tsv")
        for name, cpus in (line.split("\t") for line in manifest.read_text().splitlines())
        if mcpu not in cpus.split(",")
    }
    return sorted(p for p in root.rglob("*") if p.suffix in (".ll", ".bc") and p not in excluded)


def limit(text: str) -> tuple[str, float]:
    column, value = text.split("=")
    return column, float(value)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("compiler", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mcpu", required=True)
    parser.add_argument("--opt", default="2", help="optimisation level of both (default 2)")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    parser.add_argument("--failures", action="store_true", help="list every file that failed")
    parser.add_argument("--min", type=limit, action="append", default=[], metavar="COLUMN=VALUE")
    parser.add_argument("--max", type=limit, action="append", default=[], metavar="COLUMN=VALUE")
    args = parser.parse_args()
    files = corpus_files(args.corpus, args.mcpu)[:: args.every]
    if not files or not args.compiler.is_file():
        sys.exit(f"no compiler at {args.compiler}" if files else f"no IR under {args.corpus}")

    flags = [f"-mcpu={args.mcpu}", f"-O{args.opt}"]
    with tempfile.TemporaryDirectory() as folder:
        compiler = args.compiler.absolute()
        starts = [start_up_seconds(c, flags, Path(folder)) for c in (compiler, LLVM / "llc")]
        results = [measure(compiler, source, flags, Path(folder)) for source in files]
    starts[0] = min(starts[0], starts[1] / 2, *(r.ours.seconds for r in results))

    failed = [r for r in results if r.failure]
    if args.failures:
        print(*(f"{r.path}: {r.failure}" for r in failed), sep="\n")
    for reason, count in Counter(r.failure[-70:] for r in failed).most_common(10):
        print(f"{count:5} x {reason}")
    suites: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        suites[result.path.parent.name].append(result)
    for name, group in [*(suites.items() if len(suites) > 1 else []), ("all", results)]:
        row = figures(group, *starts)
        print(f"{name:14}", *(f"{column}={value:.4g}" for column, value in row.items()))
    missed = [c for c, v in args.min if c not in row or row[c] < v]
    missed += [c for c, v in args.max if c not in row or row[c] > v]
    if missed:
        print("missed:", *(f"{c}={row[c]:.4g}" if c in row else c for c in missed))
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
