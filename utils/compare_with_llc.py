#!/usr/bin/env python3
"""Runs the kernels and shaders in a folder of LLVM IR as compiled by gfx-llc and by llc, on the
same made-up inputs in gfx-sim, and compares what they store. docs/simulator.md gives the method."""

import argparse
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import geometric_mean

from comparison.excuses import read_excuses
from comparison.ir_callers import CALLER, runnable_modules, with_trap_for
from comparison.ir_entries import Entry, Launch, Module
from comparison.ir_rewrites import exact, without_poison, without_undefined
from comparison.store_listing import close, differences, without_upper_halves
from harness.suite import positive, tool_options
from harness.toolchain import LLC, LLVM, TRIPLE, Failure, Target, cached, digest, is_llc, run

LLC_STEPS = 400_000
LAUNCHES_PER_ENTRY = 2
DOUBTFUL = 3
NO_LAUNCH = "no launch"
# llc's own slips must not hide what its code computes.
LLC_SLIPS = "--ignore=xnack-replay,erratum"
# Combining a wave's atomics changes the order of floating-point sums.
LLC_EXACT = "-amdgpu-atomic-optimizer-strategy=None"
LLC_ARRAYS_IN_MEMORY = ("-disable-promote-alloca-to-vector", "-disable-promote-alloca-to-lds")
# With this pass, llc's whole-wave code gives other results than without it, or at -O0.
LLC_WHOLE_WAVE = "-amdgpu-opt-vgpr-liverange=0"
LLC_OTHER_WAYS: dict[str, tuple[int, list[str]]] = {
    "-O0": (0, []), "GlobalISel": (2, ["-global-isel"])}

AGREES = "agree"
AGREES_OTHERWISE = "agree with llc's code from other options, which differs from its -O2"
STOPS_LIKEWISE = "set aside: llc's code from other options stops as ours does"
AGREES_IF_DEFINED = "agree once undefined values are defined"
APPROXIMATE = "differ by an approximate operation"
DIFFERS = "differ"
FAULTS = "fault in our code alone"
REFUSED = "do not compile"
STALE = "are listed, but do not fail so"
FAILURES = (DIFFERS, FAULTS, REFUSED, STALE)


@dataclass
class Run:
    status: int
    error: str
    stores: str = ""
    executed: int = 0
    cycles: int = 0

    @property
    def ended(self) -> bool:
        return self.status in (0, DOUBTFUL)

    def differences(self, other: "Run", entry: Entry) -> list[tuple[str, bytes, bytes]]:
        return differences(self.stores, other.stores, entry.has_halves)

    @property
    def rule(self) -> str:
        named = re.match(r"([a-z-]+):", self.error)
        return named[1] if named else NO_LAUNCH


@dataclass
class Reference:
    """The launches worth comparing and the one to measure, or why there is none to compare."""

    launches: list[Launch]
    measured: Launch | None
    obstacle: str


@dataclass
class Verdict:
    name: str
    kind: str
    detail: str = ""
    # Executed instructions and modelled cycles, ours over llc's.
    ratios: tuple[float, float] | None = None


def as_text(path: Path) -> Path:
    """Return a module as LLVM prints it, which is the form that ir_entries reads."""
    content = hashlib.sha256(path.read_bytes()).hexdigest()
    return cached(f"compare/{content}.ll",
                  lambda out: run([LLVM / "opt", "-S", "-disable-verify", path, "-o", out]))


def saved_module(text: str) -> Path:
    return cached(f"compare/{digest(text)}.ll", lambda out: out.write_text(text))


class Comparison:
    """Everything about one module on one target."""

    def __init__(self, options: argparse.Namespace, target: Target, name: str, text: str) -> None:
        self.options, self.target, self.name, self.text = options, target, name, text
        self.folder: Path = options.work / "compare" / str(target) / name
        self.folder.mkdir(parents=True, exist_ok=True)
        # It is treated differently, so it must be another file even if no rewrite changes it.
        self.plain = saved_module(text + "; Unmodified.\n")
        self.whole_wave = "wwm." in text
        self.flags = [] if "\ntarget triple" in text else [f"-mtriple={TRIPLE}"]
        entries = Module(text, target.processor, options.random_bits).entries()
        self.entries = [e for e in entries if re.search(options.filter, f"{name}: {e.name}")]
        # Nearly every shader exports or returns some undefined value.
        shaders = any(entry.is_shader for entry in self.entries)
        self.exact = saved_module(without_undefined(exact(text)) if shaders else exact(text))

    def llc(self, source: Path, level: int, *extra: str) -> Path:
        flags = [*self.flags, *Target(self.target.name, level).flags, "-filetype=obj", *extra]
        flags += [LLC_EXACT, *[LLC_WHOLE_WAVE] * self.whole_wave] * (source != self.plain)
        return cached(f"compare/{digest(source.name, flags)}.o",
                      lambda out: run([LLC, source, *flags, "-o", out]))

    def ours(self, source: Path) -> Path:
        if is_llc(self.options.compiler):
            return self.llc(source, self.target.level)
        out = self.folder / f"{source.stem[:8]}.o"
        run([self.options.compiler, source, *self.flags, *self.target.flags,
             "-verify-machineinstrs", "-filetype=obj", "-o", out])
        return out

    @cached_property
    def defined(self) -> Path:
        return saved_module(without_poison(without_undefined(self.exact.read_text())))

    @cached_property
    def defined_code(self) -> Path:
        return self.ours(self.defined)

    def command(self, code: Path, entry: Entry, launch: Launch) -> list[str]:
        slips = [] if code.parent == self.folder else [LLC_SLIPS]
        return [str(self.options.simulator), str(code), entry.name, *launch, *slips]

    def simulate(self, code: Path, entry: Entry, launch: Launch, steps: int = LLC_STEPS) -> Run:
        command = [*self.command(code, entry, launch), f"--max-steps={steps}", "--stats",
                   "--stores=-"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        stores, _, stats = done.stdout.rpartition("executed=")
        error = done.stderr.partition("\n")[0].removeprefix("error: ")
        stores = without_upper_halves(stores, entry.narrow_results)
        return Run(done.returncode, error or f"status {done.returncode}", stores,
                   *map(int, re.findall(r"\d+", stats)[:2]))

    def peer(self, source: Path, entry: Entry, launch: Launch) -> Run:
        code = self.llc(source, 2)
        key = digest(self.options.simulator_digest, code.name, entry.name, launch)
        saved = cached(f"compare/runs/{key}.json", lambda out: out.write_text(
            json.dumps(asdict(self.simulate(code, entry, launch)))))
        return Run(**json.loads(saved.read_text()))

    def obstacle(self, entry: Entry, launch: Launch, first: Run) -> str | None:
        """Say why llc's result for a launch is nothing to compare with."""
        if not first.ended:
            return f"llc's code stops: {first.rule}"
        # Mesa relies on the lanes of a wave running together.
        if first.status == DOUBTFUL and not (entry.is_shader and first.rule == "data-race"):
            return first.rule
        if not first.stores:
            return "nothing is stored"
        # Other junk and another order of the waves expose what depends on either.
        second = self.simulate(self.llc(self.exact, 1), entry, [*launch, "--seed=2"], 4 * LLC_STEPS)
        if not second.ended or first.differences(second, entry):
            return "llc's -O1 and -O2 differ"
        return None

    def search(self, entry: Entry) -> Reference:
        found: list[Launch] = []
        measured, longest = None, 0
        obstacles: Counter[str] = Counter()
        for launches in entry.attempts:
            here: Counter[str] = Counter()
            for launch in launches:
                first = self.simulate(self.llc(self.exact, 2), entry, launch)
                if first.executed > longest:
                    measured, longest = launch, first.executed
                if obstacle := self.obstacle(entry, launch, first):
                    here[obstacle] += 1
                else:
                    found.append(launch)
                if len(found) == LAUNCHES_PER_ENTRY or here["llc's code stops: step-limit"] == 4:
                    break
            obstacles += here
            if found:
                return Reference(found, found[-1], "")
        return Reference([], measured, obstacles.most_common(1)[0][0])

    def reference(self, entry: Entry) -> Reference:
        # A search outlives a rebuild of the simulator, unless its first run changes.
        first = self.peer(self.exact, entry, entry.attempts[0][0])
        key = digest(self.llc(self.exact, 2).name, entry.name, entry.attempts, first.error,
                     first.stores)
        saved = cached(f"compare/launches/{key}.json",
                       lambda out: out.write_text(json.dumps(asdict(self.search(entry)))))
        return Reference(**json.loads(saved.read_text()))

    def check(self, entry: Entry, launch: Launch, code: Path, source: Path) -> Verdict:
        """Run both compilers' code once. The unmodified module's stores are not compared."""
        name = f"{self.name}: {entry.name}"
        theirs = self.peer(source, entry, launch)
        if not theirs.ended:
            return Verdict(name, f"set aside: llc's code stops: {theirs.rule}")
        ours = self.simulate(code, entry, launch, 50 * LLC_STEPS)
        repeat = "".join(f"\n    $ {shlex.join(self.command(path, entry, launch))} --stores=-"
                         for path in (code, self.llc(source, 2))) + f"\n    from {source}"
        if ours.rule == "scratch-limit":
            # An array that llc keeps in registers can overflow unnoticed.
            in_memory = self.simulate(self.llc(source, 2, *LLC_ARRAYS_IN_MEMORY), entry, launch)
            if in_memory.rule == ours.rule:
                return Verdict(name, "set aside: the program overflows a private array")
        if not ours.ended:
            return Verdict(name, FAULTS, ours.error + repeat)
        ratios = (ours.executed / theirs.executed, ours.cycles / theirs.cycles)
        wrong = ours.differences(theirs, entry) if source != self.plain else []
        if not wrong:
            return Verdict(name, AGREES, ratios=ratios)
        if theirs.status == DOUBTFUL:
            return Verdict(name, f"set aside: {theirs.rule}")
        causes = ", ".join(entry.approximations)
        if causes and all(close(a, b) for _, a, b in wrong):
            return Verdict(name, APPROXIMATE, causes)
        place, a, b = wrong[0]
        mine, other = (word[::-1].hex() or "nothing" for word in (a, b))
        detail = f"{len(wrong)} words, first at {place}: {mine}, but {other} from llc"
        detail += f" (uses {causes})" if causes else ""
        return Verdict(name, DIFFERS, detail + repeat)

    def once_defined(self, entry: Entry, launch: Launch, first: Verdict) -> Verdict:
        try:
            self.llc(self.defined, 2)
        except Failure:
            return first
        second = self.check(entry, launch, self.defined_code, self.defined)
        if second.kind in FAILURES:
            return self.by_other_options(entry, launch, self.defined_code, self.defined, second)
        if second.kind != AGREES:
            return second
        return Verdict(first.name, AGREES_IF_DEFINED, first.detail.partition("\n")[0])

    def by_other_options(self, entry: Entry, launch: Launch, code: Path, source: Path,
                         first: Verdict) -> Verdict:
        """Where llc contradicts itself, our code must do as one of its versions does."""
        ours = self.simulate(code, entry, launch, 50 * LLC_STEPS)
        for way, (level, flags) in LLC_OTHER_WAYS.items():
            try:
                other = self.llc(source, level, *flags)
            except Failure:
                continue
            theirs = self.simulate(other, entry, launch, 50 * LLC_STEPS)
            if ours.ended and theirs.ended and not ours.differences(theirs, entry):
                return Verdict(first.name, AGREES_OTHERWISE, f"{way}: {first.detail}")
            if not ours.ended and ours.rule == theirs.rule != NO_LAUNCH:
                return Verdict(first.name, STOPS_LIKEWISE, f"{way}: {first.detail}")
        return first

    def judge(self, entry: Entry, exact_code: Path, plain_code: Path) -> Verdict:
        reference = self.reference(entry)
        verdict = Verdict(f"{self.name}: {entry.name}", f"set aside: {reference.obstacle}")
        for launch in reference.launches:
            outcome = self.check(entry, launch, exact_code, self.exact)
            if outcome.kind in FAILURES:
                outcome = self.once_defined(entry, launch, outcome)
            if outcome.kind in FAILURES:
                outcome = self.by_other_options(entry, launch, exact_code, self.exact, outcome)
            if outcome.kind != AGREES or launch is reference.launches[0]:
                verdict = outcome
            if verdict.kind in FAILURES:
                break
        verdict.ratios = None
        if reference.measured and verdict.kind not in FAILURES:
            plain = self.check(entry, reference.measured, plain_code, self.plain)
            if plain.kind == FAULTS and verdict.kind != AGREES_IF_DEFINED:
                return self.by_other_options(entry, reference.measured, plain_code, self.plain,
                                             plain)
            verdict.ratios = plain.ratios
        return verdict

    def verdicts(self) -> Iterator[Verdict]:
        if not self.entries:
            return
        kind = "set aside: llc does not compile it"
        try:
            for source, level in ((self.plain, 2), (self.exact, 2), (self.exact, 1)):
                self.llc(source, level)
            kind = REFUSED
            codes = self.ours(self.exact), self.ours(self.plain)
        except Failure as error:
            yield from self.without_culprit(kind, str(error).replace("\n", "\n    "))
            return
        yield from (self.judge(entry, *codes) for entry in self.entries)

    def without_culprit(self, kind: str, message: str) -> Iterator[Verdict]:
        """One function that is refused must not hide the rest of its module."""
        named = re.search(r"in function '(.*?)': ", message)
        if not named or (rest := with_trap_for(named[1], self.text)) == self.text:
            yield from (Verdict(f"{self.name}: {e.name}", kind, message) for e in self.entries)
            return
        name = f"{self.name}: {named[1]}"
        yield Verdict(name, kind, message)
        others = Comparison(self.options, self.target, self.name, rest).verdicts()
        yield from (verdict for verdict in others if verdict.name not in (name, name + CALLER))


def compare_file(options: argparse.Namespace, target: Target, path: Path) -> list[Verdict]:
    name = str(path.relative_to(options.folder) if path != options.folder else path.name)
    modules = [as_text(path).read_text(errors="replace")]
    if options.functions:
        modules = [as_text(saved_module(module)).read_text(errors="replace")
                   for module in runnable_modules(modules[0], target.processor)]
    comparisons = [Comparison(options, target, name, module) for module in modules]
    verdicts = [verdict for comparison in comparisons for verdict in comparison.verdicts()]
    if not any(verdict.kind in FAILURES for verdict in verdicts):
        shutil.rmtree(comparisons[0].folder)
    return with_excuses(verdicts, name, options, target) if options.listed else verdicts


def with_excuses(verdicts: list[Verdict], file: str, options: argparse.Namespace,
                 target: Target) -> list[Verdict]:
    """An excuse that no failure of the file needs is itself a failure."""
    excuses = read_excuses(options.listed, target.processor)
    results, used = [], []
    for verdict in verdicts:
        how = f"{verdict.kind}: {verdict.detail}"
        for excuse in excuses.get(verdict.name, []) if verdict.kind in FAILURES else []:
            if excuse.fails in how.partition("\n")[0] and excuse.random_bits <= options.random_bits:
                used.append((verdict.name, excuse))
                verdict = Verdict(verdict.name, f"listed: {excuse.cause}", how)
        results.append(verdict)
    return results + [
        Verdict(case, STALE, excuse.fails) for case, some in excuses.items() for excuse in some
        if case.startswith(f"{file}: ") and re.search(options.filter, case)
        and excuse.random_bits == options.random_bits and (case, excuse) not in used]


def summarise(target: Target, verdicts: list[Verdict], worst: int) -> None:
    print(f"{target}: {len(verdicts)} kernels and shaders")
    for kind, count in Counter(verdict.kind for verdict in verdicts).most_common():
        print(f"{count:6} {100 * count / len(verdicts):5.1f}%  {kind}")
    measured = sorted(((v.ratios, v.name) for v in verdicts if v.ratios), reverse=True)
    if measured:
        executed, cycles = (geometric_mean(ratios[n] for ratios, _ in measured) for n in (0, 1))
        print(f"ours over llc's, geometric mean of {len(measured)}: "
              f"executed={executed:.3f} cycles={cycles:.3f}")
    for (executed, cycles), name in measured[:worst]:
        print(f"  executed={executed:.2f} cycles={cycles:.2f}  {name}")


def parse_options() -> argparse.Namespace:
    parser = tool_options(__doc__)
    option = parser.add_argument
    option("folder", type=Path, help="a folder of .ll and .bc files, or one file")
    option("--filter", default="", metavar="REGEX", help="run only 'file: function' that match")
    option("--every", type=positive, default=1, metavar="N", help="run every Nth file")
    option("--functions", action="store_true", help="also call each function from a new kernel")
    option("--random-bits", action="store_true", help="fill buffers with bits, not tame numbers")
    option("--listed", type=Path, metavar="FILE", help="failures with a known cause, as TOML")
    option("--worst", type=int, default=0, metavar="N", help="list the N highest ratios")
    option("--brief", action="store_true", help="print one line for each failure")
    option("--set-aside", action="store_true", help="list what is set aside, too")
    option("-j", "--jobs", type=positive, default=1)
    parser.set_defaults(mcpu=None)
    options = parser.parse_args()
    if not options.mcpu:
        parser.error("--mcpu must name the processor that the IR is for")
    options.simulator_digest = hashlib.sha256(options.simulator.read_bytes()).hexdigest()
    return options


def main() -> None:
    options = parse_options()
    files = [options.folder] if options.folder.is_file() else sorted(
        path for path in options.folder.rglob("*") if path.suffix in (".ll", ".bc"))
    failed = False
    for target in (Target(n, level) for n in options.mcpu.split(",") for level in options.levels):
        verdicts: list[Verdict] = []
        with ProcessPoolExecutor(options.jobs) as pool:
            for batch in pool.map(partial(compare_file, options, target), files[::options.every]):
                verdicts += batch
                for v in batch:
                    if v.kind != AGREES and (options.set_aside or "set aside" not in v.kind):
                        detail = v.detail.partition("\n")[0] if options.brief else v.detail
                        print(f"{v.name}: {v.kind}: {detail}".removesuffix(": "), flush=True)
        if not verdicts:
            sys.exit(f"error: no kernel or shader in {options.folder} is chosen")
        summarise(target, verdicts, options.worst)
        failed |= any(verdict.kind in FAILURES for verdict in verdicts)
    sys.exit(failed)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
