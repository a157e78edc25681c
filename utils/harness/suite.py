"""What all execution suites share: options, the choice of cases, parallel runs and the report."""

import argparse
import json
import os
import re
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.toolchain import LLVM, ROOT, Failure, Program, Target

DEFAULT_PROCESSORS = "gfx90a,gfx1100"
# One processor of each design, in each wave size.
DESIGNS = ("gfx803,gfx900,gfx906,gfx908,gfx90a,gfx942,gfx950,gfx1012,gfx1012:wave64,gfx1030,"
           "gfx1030:wave64,gfx1100,gfx1100:wave64,gfx1151,gfx1151:wave64,gfx1201,gfx1201:wave64,"
           "gfx1250")


@dataclass(frozen=True)
class Result:
    target: Target
    case: str
    error: str | None = None
    skipped: bool = False


def attempt(target: Target, case: str, check: Callable[[], object]) -> Result:
    try:
        check()
    except Failure as error:
        return Result(target, case, str(error))
    return Result(target, case)


@dataclass(frozen=True)
class Job:
    """What a unit, the cases that are compiled together, needs in order to run."""

    compiler: Path
    simulator: Path
    targets: tuple[Target, ...]
    folder: Path
    pattern: str = ""
    only: frozenset[tuple[str, str]] | None = None
    caches: bool = True  # Whether generated programs are worth keeping.

    def wants(self, target: Target, case: str) -> bool:
        chosen = self.only is None or (str(target), case) in self.only
        return chosen and re.search(self.pattern, case) is not None

    def on(self, target: Target) -> "Job":
        return replace(self, targets=(target,))

    def program(self, target: Target, *subfolders: str) -> Program:
        return Program(target, self.folder.joinpath(str(target), *subfolders))


Unit = Callable[[Job], Iterable[Result]]


def executable(name: str) -> Path:
    """Find a program by its path, or by its name among LLVM's and on PATH."""
    found = shutil.which(name, path=f"{LLVM}{os.pathsep}{os.environ['PATH']}")
    return Path(found or name).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def seed_range(text: str) -> range:
    first, _, count = text.rpartition(":")
    return range(int(first or 0), int(first or 0) + positive(count))


def levels(text: str) -> list[int]:
    return [int(level) for level in text.split(",")]


def tool_options(description: str | None, default_levels: str = "2") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    option = parser.add_argument
    option("--compiler", type=executable, default=str(ROOT / "build/bin/gfx-llc"),
           help="a program with llc's command line, such as llc (default: build/bin/gfx-llc)")
    option("--simulator", type=executable, default=str(ROOT / "build/bin/gfx-sim"))
    option("--mcpu", default=DEFAULT_PROCESSORS, metavar="LIST",
           type=lambda text: DESIGNS if text == "all" else text,
           help="processors, as in gfx90a,gfx1100:wave64, or all for one of each design "
                "(default: %(default)s)")
    option("-O", dest="levels", type=levels, default=default_levels, metavar="LIST",
           help="the compiler's optimisation levels, as in -O0,2 (default: %(default)s)")
    option("--simplify", action="store_true", help="pass -simplify to gfx-llc")
    option("--work", type=Path, default=ROOT / "build/execution", metavar="DIR",
           help="where the files of failing cases stay (default: build/execution)")
    return parser


def suite_options(description: str | None, default_levels: str = "2") -> argparse.ArgumentParser:
    parser = tool_options(description, default_levels)
    option = parser.add_argument
    option("--filter", default="", metavar="REGEX", help="run the cases whose names match")
    option("--every", type=positive, default=1, metavar="N", help="run every Nth module")
    option("--start", type=int, default=0, metavar="K", help="with --every, begin at the Kth")
    option("--rotate", action="store_true", help="run each module on one target, taking turns")
    option("--failed", action="store_true", help="run only the cases that failed last time")
    option("--brief", action="store_true", help="print one line for each failure")
    option("-j", "--jobs", type=positive, default=os.cpu_count())
    return parser


def add_seeds(parser: argparse.ArgumentParser, count: int) -> argparse.ArgumentParser:
    parser.add_argument("--seeds", type=seed_range, default=str(count), metavar="[FIRST:]COUNT",
                        help="default: %(default)s, from 0")
    return parser


def make_job(options: argparse.Namespace, folder: Path) -> Job:
    targets = tuple(Target(name, level, options.simplify)
                    for name in options.mcpu.split(",") for level in options.levels)
    return Job(options.compiler, options.simulator, targets, folder.absolute())


def seed_units(seeds: range, size: int,
               run_seeds: Callable[[range, Job], Iterable[Result]]) -> dict[str, Unit]:
    """Divide the seeds into units, each named after its first."""
    return {f"seed{seeds[at]}": partial(run_seeds, seeds[at : at + size])
            for at in range(0, len(seeds), size)}


def run_unit(unit: Unit, job: Job) -> list[Result]:
    results = list(unit(job))
    if not any(result.error for result in results):
        shutil.rmtree(job.folder, ignore_errors=True)
    return results


def run_units(units: list[Unit], jobs: list[Job], workers: int) -> Iterator[list[Result]]:
    if workers == 1:
        yield from map(run_unit, units, jobs)
        return
    pool = ProcessPoolExecutor(workers)
    try:
        yield from pool.map(run_unit, units, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def report(result: Result, brief: bool = False) -> str:
    """Print the result if it is a failure, and return its word in the summary."""
    if not result.error:
        return "skipped" if result.skipped else "passed"
    title = f"FAIL {result.target} {result.case}"
    if brief:
        print(f"{title}: {result.error.splitlines()[0]}", flush=True)
    else:
        print(title, textwrap.indent(result.error, "    "), sep="\n", flush=True)
    return "failed"


def finish(counts: Counter[str]) -> None:
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    sys.exit(int(counts["failed"] > 0))


def run_suite(suite: str, units: Mapping[str, Unit], options: argparse.Namespace) -> None:
    """Run the chosen cases, print the failures and a summary, and exit."""
    folder = options.work / suite
    folder.mkdir(parents=True, exist_ok=True)
    # For each unit, the targets and cases that failed when they last ran.
    record = folder / "failed.json"
    earlier = json.loads(record.read_text()) if record.exists() else {}
    failed = {name: {(target, case) for target, case in earlier.get(name, ())} for name in units}

    names = list(units)[options.start % options.every :: options.every]
    turns = {name: turn for turn, name in enumerate(names)}
    names = [name for name in names if failed[name] or not options.failed]
    jobs = [replace(make_job(options, folder / name), pattern=options.filter,
                    only=frozenset(failed[name]) if options.failed else None) for name in names]
    if options.rotate:
        jobs = [replace(job.on(job.targets[turns[name] % len(job.targets)]), caches=False)
                for name, job in zip(names, jobs, strict=True)]
    counts: Counter[str] = Counter()
    try:
        outcomes = run_units([units[name] for name in names], jobs, options.jobs)
        for name, results in zip(names, outcomes, strict=True):
            for result in results:
                counts[report(result, options.brief)] += 1
                update = failed[name].add if result.error else failed[name].discard
                update((str(result.target), result.case))
    finally:
        earlier.update((name, sorted(cases)) for name, cases in failed.items())
        record.write_text(json.dumps({name: cases for name, cases in earlier.items() if cases}))
    if not counts and not options.failed:
        sys.exit("error: the options choose no case")
    finish(counts)
