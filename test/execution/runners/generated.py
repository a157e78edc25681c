"""Runs generated kernels. They share modules, since starting a linker costs more than a kernel,
and the modules and the host's answers are cached, since they serve every processor."""

import gzip
import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from harness.launch import Launch
from harness.suite import Job, Result, Unit, attempt
from harness.toolchain import LLVM, ROOT, TRIPLE, Program, Target, cached, digest, run
from runners.host import ask_host
from runners.kernel_file import can_spell, spell_test


@dataclass(frozen=True)
class Kernel:
    ir: str  # Its symbols differ from those of every other kernel of the suite.
    launch: Launch


# It is a partial of a module's function, so that a worker can receive it, and its arguments
# decide the kernel.
Maker = partial[Kernel]


def run_program(program: Program, source: Path, launches: Sequence[Launch], job: Job) -> None:
    program.link(program.compile(job.compiler, source))
    for number, launch in enumerate(launches):
        program.simulate(job.simulator, launch, str(number))


@cache
def generators_digest() -> str:
    sources = (path for folder in ("test/execution", "utils/harness")
               for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".c"))
    return digest(*(path.read_bytes() for path in sorted(sources)))


def generate(makers: Sequence[Maker], passes: str, folder: Path) -> list[Launch]:
    folder.mkdir(parents=True, exist_ok=True)
    kernels = [make() for make in makers]
    module = folder / "kernels.ll"
    module.write_text("\n".join([f'target triple = "{TRIPLE}"', *(k.ir for k in kernels)]))
    if passes:
        module.write_text(run([LLVM / "opt", "-S", f"-passes={passes}", module.name], cwd=folder))
    return ask_host(module.read_text(), [kernel.launch for kernel in kernels])


def prepare(makers: Sequence[Maker], passes: str, job: Job) -> tuple[Path, list[Launch]]:
    """Return the module of the kernels after opt's passes, and its launches."""

    def keep(folder: Path) -> None:
        launches = generate(makers, passes, folder)
        (folder / "launches").write_bytes(gzip.compress(pickle.dumps(launches), compresslevel=1))

    key = digest(passes, [(make.func.__name__, make.args) for make in makers])
    if not job.caches:
        return job.folder / key / "kernels.ll", generate(makers, passes, job.folder / key)
    folder = cached(f"generated/{generators_digest()}/{key}", keep)
    return folder / "kernels.ll", pickle.loads(gzip.decompress((folder / "launches").read_bytes()))


def run_alone(case: str, make: Maker, passes: str, target: Target, job: Job) -> Result:
    """Run one kernel from a file of its own, which is a lit test if comments can state it."""
    module, launches = prepare([make], passes, job)
    program = job.program(target, launches[0].kernel)
    source = program.folder / f"{launches[0].kernel}.ll"
    text = module.read_text()
    source.write_text(spell_test(text, launches) if can_spell(launches[0]) else text)
    return attempt(target, case, partial(run_program, program, source, launches, job))


def run_together(makers: Mapping[str, Maker], passes: str, target: Target,
                 job: Job) -> list[Result]:
    cases = list(makers)
    module, launches = prepare(list(makers.values()), passes, job)
    program = job.program(target, launches[0].kernel + "-on")
    built = attempt(target, cases[0], partial(run_program, program, module, [], job))
    if built.error and len(cases) == 1:
        return [run_alone(cases[0], makers[cases[0]], passes, target, job)]
    if built.error:
        halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        results = [result for half in halves for result in
                   run_together({case: makers[case] for case in half}, passes, target, job)]
        # A failure that no half shows is still a failure.
        explained = any(result.error for result in results)
        return results if explained else [replace(built, case=case) for case in cases]
    results, passing = [], program.passing(job.simulator, launches)
    for case, launch, passed in zip(cases, launches, passing, strict=True):
        result = Result(target, case) if passed else attempt(
            target, case, partial(program.simulate, job.simulator, launch, launch.kernel))
        if result.error and (alone := run_alone(case, makers[case], passes, target, job)).error:
            result = alone
        results.append(result)
    return results


def run_batch(makers: Mapping[str, Maker], passes: str, job: Job) -> Iterator[Result]:
    for target in job.targets:
        if wanted := {case: make for case, make in makers.items() if job.wants(target, case)}:
            yield from run_together(wanted, passes, target, job)


def batches(makers: Mapping[str, Maker], size: int, passes: str = "") -> dict[str, Unit]:
    """Divide the cases into units, each named after its first case."""
    cases = list(makers)
    return {cases[at]: partial(run_batch, {case: makers[case] for case in cases[at : at + size]},
                               passes) for at in range(0, len(cases), size)}
