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
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from comparison.limits import add_limits, report_misses
from comparison.scores import LLVM, Result, corpus_files, figures, measure, start_up_seconds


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
    add_limits(parser)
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
    return report_misses(args, row)


if __name__ == "__main__":
    sys.exit(main())
