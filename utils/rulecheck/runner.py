"""Compiles and runs cases, many to a process. Code that has passed before is not run again."""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harness.toolchain import LLC, LLVM, Failure, Target, cached, digest, run
from rulecheck.cases import Case, module

# What any kernel may have around the instructions that matter, and what only paces them.
SCAFFOLD = re.compile(
    r"v_(mov|add|lshl|ashr|readfirst|cmp|cndmask|or|and|dual|mad|xor)"
    r"|s_(load|mov|add|lshl|ashr|cmp|cbranch|branch|cselect|and|or|xor|bfe|mul"
    r"|wait(cnt|_(load|store|ds|xcnt)|_kmcnt 0x0)|nop|endpgm|sext|bitset)"
    r"|(global|flat)_(load|store)"
    r"|s_setreg_b32 hwreg\(HW_REG_FLAT_SCR|s_lshr_b32 flat_scratch"
)
# llc hands a barrier's number over in a register.
REGISTER = re.compile(
    r"\b[sv](\d+|\[[\d:]+\])|\b(vcc\w*|m0|off\b)|(?<=s_get_barrier_state s\d, )\S+"
)
# Whatever computes M0, and a scalar instruction of constants alone, is no scaffold.
INTO_M0 = re.compile(r"s_mov_b32 m0, (s\d+)$")
SETS_BIT = re.compile(r"s_bitset1_b32 (\w+), (\d+)$")
COMPUTES = re.compile(r"s_(lsh|ashr|bfe|mul|add|sub|and|or|xor)")
OF_CONSTANTS = re.compile(r"s_cmp\w+ -?\d+, -?\d+$|s_cselect\w+ r, (-?\d+), \1$")
# llc leaves a wave to end while the answer to a message is still on its way.
AWAITS_ANSWER = {"s_wait_kmcnt 0x0"}
PACING = re.compile(
    r"v_nop|s_(nop 0$|set_vgpr_msb 0$)"
    r"|s_(delay_alu|code_end|clause|wait_alu|waitcnt_depctr|set_inst|inst_prefetch)"
)


@dataclass(frozen=True)
class Tools:
    compiler: Path
    simulator: Path
    work: Path
    version: str  # Changes with whatever else decides a verdict.


@dataclass(frozen=True)
class Failed:
    tag: str
    message: str
    fired: frozenset[str]


@dataclass
class Outcome:
    """By tag: the oracles by which it was judged after firing, and the first failure."""

    judged: dict[str, set[str]] = field(default_factory=dict)
    failures: dict[str, Failed] = field(default_factory=dict)
    refused_by_llc: set[str] = field(default_factory=set)


def with_m0_marked(lines: list[str]) -> list[str]:
    writers: dict[str, int] = {}
    # llc has a shorter way to set one bit.
    marked = [
        SETS_BIT.sub(lambda bit: f"s_or_b32 {bit[1]}, {bit[1]}, {1 << int(bit[2]):#x}", line)
        for line in lines
    ]
    for at, line in enumerate(lines):
        result = line.partition(" ")[2].partition(",")[0]
        source = writers.get(copy[1], at) if (copy := INTO_M0.match(line)) else at
        if result == "m0" and COMPUTES.match(marked[source]):
            marked[source] = f"for M0: {marked[source]}"
        writers[result] = at
    return marked


def listings(code: Path) -> dict[str, list[str]]:
    """Return each kernel's instructions, with the numbers of registers left out."""
    found, text = {}, run([LLVM / "llvm-objdump", "-d", code])
    for name, body in re.findall(r"^\w+ <(k\d+)>:\n((?:.+\n)*)", text, re.M):
        lines = with_m0_marked([line.partition("//")[0].strip() for line in body.splitlines()])
        found[name] = [re.sub(REGISTER, "r", line) for line in lines if not PACING.match(line)]
        while found[name][-1] == "...":
            found[name].pop()
    return found


def compare_listings(ours: list[str], theirs: list[str]) -> str | None:
    is_bare = not any(re.match(r"s_load|s_c?branch", line) for line in ours)

    def counts(line: str) -> bool:
        return bool(
            is_bare or "src_" in line or OF_CONSTANTS.match(line) or not SCAFFOLD.match(line)
        )

    a, b = (set(filter(counts, each)) for each in (ours, theirs))
    a -= AWAITS_ANSWER - b
    return (
        None
        if a == b
        else (f"it gives '{'; '.join(sorted(a - b))}' where llc gives '{'; '.join(sorted(b - a))}'")
    )


class Batch:
    def __init__(self, cases: Sequence[Case], tools: Tools, name: str) -> None:
        self.cases, self.tools, self.outcome = cases, tools, Outcome()
        self.folder = tools.work / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self.names = {case: f"k{index}" for index, case in enumerate(cases)}
        self.starts, start = {}, 0
        for case in cases:
            self.starts[case] = start
            start += case.input_bytes
        self.texts = {case: case.kernel(self.names[case], self.starts[case]) for case in cases}

    @cached_property
    def input(self) -> Path:
        path = self.folder / "input"
        path.write_bytes(b"".join(case.input() for case in self.cases) + bytes(4096))
        return path

    def run(self) -> Outcome:
        by_target: dict[Target, list[Case]] = defaultdict(list)
        for case in self.cases:
            for target in case.targets:
                by_target[target].append(case)
        record = self.folder / "passed.json"
        self.earlier = json.loads(record.read_text()) if record.exists() else {}
        self.passed: dict[str, list[str]] = {}
        for target, cases in by_target.items():
            self.check(
                [case for case in cases if case.claim.tag not in self.outcome.failures], target
            )
        record.write_text(json.dumps(self.passed))
        (self.folder / "input").unlink(missing_ok=True)
        return self.outcome

    def fail(self, case: Case, target: Target, message: str, fired: set[str]) -> None:
        if case.claim.tag in self.outcome.failures:
            return
        path = self.folder / f"{self.names[case]}.ll"
        path.write_text(module([self.texts[case]]))
        self.outcome.failures[case.claim.tag] = Failed(
            case.claim.tag,
            f"is wrong on {target.name}: {message}\nits kernel is {path}",
            frozenset(fired),
        )

    def compile(self, cases: Sequence[Case], target: Target) -> tuple[bytes, str]:
        done = subprocess.run(
            [
                self.tools.compiler,
                *target.flags,
                "-verify-machineinstrs",
                "-stats",
                "-print-after=select",
                "-filetype=obj",
                "-o",
                "-",
            ],
            check=False,
            input=module(self.texts[case] for case in cases).encode(),
            capture_output=True,
        )
        trace = done.stderr.decode(errors="replace")
        if done.returncode:
            error = re.search(r"gfx-llc: error: (.*)", trace)
            raise Failure(
                error[1] if error else f"the compiler ends with status {done.returncode}", trace
            )
        return done.stdout, trace

    def check(self, cases: list[Case], target: Target) -> None:
        if not cases:
            return
        try:
            code, trace = self.compile(cases, target)
        except Failure as error:
            if len(cases) == 1:
                named = set(re.findall(r"#\w+", " ".join(error.args)))
                self.fail(cases[0], target, error.args[0], named | {cases[0].claim.tag})
            else:
                for half in cases[: len(cases) // 2], cases[len(cases) // 2 :]:
                    self.check(
                        [c for c in half if c.claim.tag not in self.outcome.failures], target
                    )
            return
        fired: dict[str, set[str]] = defaultdict(set)
        totals = re.search(r"^ {3,}\d+  ", trace, re.M)
        parts = re.split(
            r"^; (k\d+)\S* after select$", trace[: totals.start()] if totals else trace, flags=re.M
        )
        for name, text in zip(parts[1::2], parts[2::2], strict=True):
            fired[name].update(re.findall(r"#\w+|\b[A-Z]+_\w+", text))
        key = digest(self.tools.version, code, [case.identity() for case in cases])
        refused = self.earlier.get(key)
        if refused is None:
            (self.folder / "code.o").write_bytes(code)
            verdicts = self.execute(cases, target)
            refused = [self.names[case] for case in cases if case not in verdicts]
            for case, verdict in verdicts.items():
                if verdict:
                    self.fail(case, target, verdict, fired[self.names[case]])
        if not any(case.claim.tag in self.outcome.failures for case in cases):
            self.passed[key] = refused
        for case in cases:
            tag, name = case.claim.tag, self.names[case]
            if name in refused:
                self.outcome.refused_by_llc.add(tag)
            elif tag.partition("@")[0] in fired[name] or tag[0] in "=+":
                self.outcome.judged.setdefault(tag, set()).add(case.oracle)

    def by_llc(self, cases: list[Case], target: Target) -> list[tuple[Path, list[Case]]]:
        """Return llc's outputs, which lack the kernels that it cannot compile."""
        if not cases:
            return []
        text = module(case.kernel(self.names[case], self.starts[case], True) for case in cases)

        def make(path: Path) -> None:
            done = subprocess.run(
                [LLC, *target.flags, "-filetype=obj", "--disable-symbolication"],
                input=text.encode(),
                capture_output=True,
                check=False,
            )
            path.write_bytes(b"" if done.returncode else done.stdout)

        path = cached(f"rules/{digest(text, target.flags)}", make)
        if path.stat().st_size:
            return [(path, cases)]
        halves = (cases[: len(cases) // 2], cases[len(cases) // 2 :]) if len(cases) > 1 else ()
        return [each for half in halves for each in self.by_llc(half, target)]

    def simulate(self, code: Path, cases: list[Case], *options: str) -> dict[Case, bytes | str]:
        """Return each case's output, or its fault."""
        results: dict[Case, bytes | str] = {}
        alike = defaultdict(list)
        for case in cases:
            alike[case.lanes, case.output_bytes, case.options].append(case)
        for (lanes, size, own), some in alike.items():
            output = self.folder / "output"
            try:
                run(
                    [
                        self.tools.simulator,
                        code,
                        ",".join(self.names[case] for case in some),
                        f"--block={lanes}",
                        "--max-steps=1000000",
                        *own,
                        *options,
                        f"in:{self.input}",
                        f"out:{output}:{size}",
                    ]
                )
            except Failure as error:
                if len(some) == 1:
                    results[some[0]] = str(error).splitlines()[0]
                else:
                    for half in some[: len(some) // 2], some[len(some) // 2 :]:
                        results |= self.simulate(code, half, *options)
                continue
            data = output.read_bytes()
            results |= {case: data[at * size : (at + 1) * size] for at, case in enumerate(some)}
        return results

    def execute(self, cases: list[Case], target: Target) -> dict[Case, str | None]:
        verdicts: dict[Case, str | None] = {}
        listed = [case for case in cases if case.oracle == "listing"]
        code = self.folder / "code.o"
        ours = listings(code) if listed else {}
        for path, some in self.by_llc(listed, target):
            theirs = listings(path)
            verdicts |= {
                case: compare_listings(ours[self.names[case]], theirs[self.names[case]])
                for case in some
            }
        plain = [case for case in cases if case.oracle == "meaning"]
        references: dict[Case, bytes | str] = dict.fromkeys(plain, b"")
        compared = [case for case in cases if case.oracle == "llc"]
        for path, some in self.by_llc(compared, target):
            references |= self.simulate(path, some, "--ignore=xnack-replay,hazard,erratum")
        outputs = self.simulate(code, plain + compared)
        for case, reference in references.items():
            output = outputs[case]
            if isinstance(reference, bytes):
                verdicts[case] = (
                    output if isinstance(output, str) else case.judge(output, reference)
                )
        return verdicts
