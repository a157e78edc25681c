#!/usr/bin/env python3
"""Judge the matrix loops of an llc-compatible compiler beside LLVM 22's llc, by llvm-mca.

Both compile every .ll and .bc file under CORPUS as Triton does: -O3, with products
and sums contracted. A kernel's hot loops are its innermost loops that hold an MFMA
or a WMMA. The table gives, for each subfolder:

  kernels    those with a hot loop in llc's code
  compiled   percent of them that the compiler compiles
  cycles     llvm-mca's cycles for each matrix instruction, the compiler's over llc's,
             geometric mean; "worst" is the highest ratio
  occupancy  waves that the vector registers allow, over llc's, geometric mean
  scratch    scratch accesses in hot loops over llc's, summed, each side plus one a kernel
  moves      the same for moves to and from accumulation registers

llvm-mca models one wave with fixed latencies, and predicts no GPU's time.
It does not run the code. The exit status is 1 if a --min or --max is missed.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from comparison.limits import add_limits, report_misses
from harness.toolchain import LLVM

MATRIX = r"v_(s?mfma|s?wmma)"
SCRATCH = r"scratch_|buffer_(load|store)_\w+ \S+, off, "
# Vector registers of a SIMD, their granule, and the most waves; on RDNA, of 32 lanes.
REGISTER_FILES = {
    "gfx90a": (512, 8, 8),
    "gfx942": (512, 8, 8),
    "gfx950": (512, 8, 8),
    "gfx1100": (1536, 24, 16),
    "gfx1201": (1536, 24, 16),
}

Graph = dict[int, list[int]]


@dataclass
class Loops:
    cycles: float
    occupancy: int
    scratch: int
    moves: int


def output(*command: object, text: str | None = None) -> str:
    return subprocess.run(
        [str(word) for word in command],
        input=text,
        capture_output=True,
        text=True,
        check=True,
        timeout=60,
    ).stdout


def successors(code: dict[int, str]) -> Graph:
    addresses = list(code)
    graph: Graph = {}
    for address, following in zip(addresses, [*addresses[1:], None], strict=True):
        text = code[address]
        graph[address] = (
            [] if following is None or re.match("s_(branch|endpgm|setpc)", text) else [following]
        )
        if branch := re.match(r"s_c?branch\w* (\d+)", text):
            graph[address].append(address + 4 + 4 * ((int(branch[1]) ^ 0x8000) - 0x8000))
    return graph


def cycles_of(graph: Graph, nodes: set[int]) -> list[set[int]]:
    """The strongly connected parts, by Kosaraju's two walks."""
    finished: list[int] = []
    seen: set[int] = set()
    stack = [(node, False) for node in sorted(nodes, reverse=True)]
    while stack:
        node, done = stack.pop()
        if done:
            finished.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((after, False) for after in graph[node] if after in nodes)]
    before: Graph = defaultdict(list)
    for node in nodes:
        for after in graph[node]:
            before[after].append(node)
    parts = []
    for root in reversed(finished):
        part, work = set(), [root]
        while work:
            if (node := work.pop()) in seen:
                seen.remove(node)
                part.add(node)
                work += before[node]
        parts.append(part)
    return [part for part in parts if len(part) > 1]


def hot_loops(code: dict[int, str], graph: Graph, nodes: set[int]) -> list[list[str]]:
    found = []
    for loop in cycles_of(graph, nodes):
        if any(re.match(MATRIX, code[node]) for node in loop):
            entries = {after for node in graph.keys() - loop for after in graph[node]} & loop
            found += hot_loops(code, graph, loop - (entries or {min(loop)})) or [
                [code[node] for node in sorted(loop)]
            ]
    return found


def count(loops: list[list[str]], pattern: str) -> int:
    return sum(bool(re.match(pattern, text)) for loop in loops for text in loop)


def with_one_result(text: str) -> str:
    """llvm-mca 22 can hang on an instruction with two results, so a plain one stands in."""
    if not re.match(r"v_(mad_[iu]64|\w+_co_[uc]|div_scale|permlane\d+_swap)", text):
        return text
    registers = [f"v{number}" for number in re.findall(r"\bv\[?(\d+)", text)]
    return "v_or3_b32 " + ", ".join([*registers, "0", "0", "0"][:4])


def modelled_cycles(loop: list[str], mcpu: str) -> int:
    body = "\n".join(with_one_result(text) for text in loop if not re.match("s_c?branch", text))
    report = output(
        LLVM / "llvm-mca",
        "-mtriple=amdgcn-amd-amdhsa",
        f"-mcpu={mcpu}",
        "-iterations=4",
        "-instruction-info=0",
        "-resource-pressure=0",
        text=body,
    )
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0])


def measure(compiler: Path, ir: str, mcpu: str, out: Path) -> Loops | None:
    if subprocess.run(
        [compiler, f"-mcpu={mcpu}", "-O3", "-filetype=obj", "-o", out],
        input=ir,
        text=True,
        stderr=subprocess.DEVNULL,
    ).returncode:
        return None
    listing = output(LLVM / "llvm-objdump", "-d", out)
    code = {
        int(address, 16): text
        for text, address in re.findall(r"(?m)^\t(.*?) *// ([0-9A-F]{12})", listing)
    }
    loops = hot_loops(code, successors(code), set(code))
    if not loops:
        return None
    registers, granule, most = REGISTER_FILES[mcpu]
    used = max(
        map(int, re.findall(r"\.vgpr_count: +(\d+)", output(LLVM / "llvm-readelf", "--notes", out)))
    )
    return Loops(
        sum(modelled_cycles(loop, mcpu) for loop in loops) / count(loops, MATRIX),
        min(most, registers // (-(-used // granule) * granule)),
        count(loops, SCRATCH),
        count(loops, "v_accvgpr"),
    )


def figures(pairs: list[tuple[Loops | None, Loops]]) -> dict[str, float]:
    good = [(ours, peer) for ours, peer in pairs if ours]
    row: dict[str, float] = {"kernels": len(pairs), "compiled": 100 * len(good) / len(pairs)}
    if good:
        row["cycles"] = geometric_mean(ours.cycles / peer.cycles for ours, peer in good)
        row["worst"] = max(ours.cycles / peer.cycles for ours, peer in good)
        row["occupancy"] = geometric_mean(ours.occupancy / peer.occupancy for ours, peer in good)
        row["scratch"] = sum(ours.scratch + 1 for ours, _ in good) / sum(
            peer.scratch + 1 for _, peer in good
        )
        row["moves"] = sum(ours.moves + 1 for ours, _ in good) / sum(
            peer.moves + 1 for _, peer in good
        )
    return row


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("compiler", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mcpu", required=True, choices=REGISTER_FILES)
    parser.add_argument("--each", action="store_true", help="print each kernel's figures")
    add_limits(parser)
    args = parser.parse_args()

    suites: dict[str, list[tuple[Loops | None, Loops]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for source in sorted(p for p in args.corpus.rglob("*") if p.suffix in (".ll", ".bc")):
            ir = (
                source.read_text()
                if source.suffix == ".ll"
                else output(LLVM / "llvm-dis", source, "-o", "-")
            )
            if not re.search(r"@llvm\.amdgcn\.s?(mfma|wmma)", ir):
                continue
            ir = re.sub(r"= (fmul|fadd|fsub) ", r"= \1 contract ", ir)
            if peer := measure(LLVM / "llc", ir, args.mcpu, Path(folder, "peer.o")):
                ours = measure(args.compiler.absolute(), ir, args.mcpu, Path(folder, "ours.o"))
                suites[source.parent.name].append((ours, peer))
                if args.each:
                    print(f"{source.stem}\n  ours {ours}\n  llc  {peer}")
    if not suites:
        sys.exit(f"no matrix loop under {args.corpus}")
    for name, group in [
        *suites.items(),
        ("all", [pair for suite in suites.values() for pair in suite]),
    ]:
        row = figures(group)
        print(f"{name:14}", *(f"{column}={value:.4g}" for column, value in row.items()))
    return report_misses(args, row)


if __name__ == "__main__":
    sys.exit(main())
