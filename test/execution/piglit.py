#!/usr/bin/env python3
"""Runs piglit's OpenCL execution cases in gfx-sim."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from harness.launch import Buffer, Launch
from harness.suite import Job, Result, attempt, run_suite
from harness.toolchain import Program, is_llc
from runners.debian_cases import parse_options, unpacked
from runners.opencl import compile_opencl
from runners.piglit_format import parse_launch, read_test_file

FOLDERS = ("tests/cl/program/execute", "generated_tests/cl")


@dataclass(frozen=True)
class Listed:
    """An entry of piglit.toml, which explains its fields."""

    cause: str
    cases: list[str] = field(default_factory=list)
    values: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    clang_level: int | None = None
    also_with_llc: bool = False
    processors: list[str] | None = None


def excuse(launch: Launch, values: dict[str, list[int]]) -> Launch:
    arguments = list(launch.arguments)
    for position, indices in values.items():
        buffer = arguments[int(position)]
        assert isinstance(buffer, Buffer) and buffer.expected
        expected = replace(buffer.expected, excused=tuple(indices))
        arguments[int(position)] = replace(buffer, expected=expected)
    return replace(launch, arguments=tuple(arguments))


def run_file(
    path: Path, name: str, clang_level: int, listed: list[Listed], job: Job
) -> Iterator[Result]:
    tests = read_test_file(path)
    values = {case: each for entry in listed for case, each in entry.values.items()}
    failing = {case for entry in listed for case in entry.cases}
    sections = {f"{name}: {title}": section for title, section in tests.cases.items()}
    for case in failing | values.keys():
        if case.startswith(f"{name}: ") and case not in sections:
            yield Result(job.targets[0], case, "piglit.toml lists it, but there is no such case")

    def check(case: str, program: Program, number: int) -> None:
        launch = excuse(parse_launch(sections[case]), values.get(case, {}))
        program.simulate(job.simulator, launch, str(number))

    def build(program: Program) -> None:
        bitcode = compile_opencl(tests.source, (*tests.flags, f"-O{clang_level}"), program.target)
        program.link(program.compile(job.compiler, bitcode))

    for target in job.targets:
        cases, program = [case for case in sections if job.wants(target, case)], job.program(target)
        if not cases:
            continue
        built = attempt(target, name, partial(build, program))
        for number, case in enumerate(cases):
            result = (
                replace(built, case=case)
                if built.error
                else attempt(target, case, partial(check, case, program, number))
            )
            if not any(
                case in entry.cases and target.name in (entry.processors or [target.name])
                for entry in listed
            ):
                yield result
            # The list is of what fails with our code; llc's may lay memory out otherwise.
            elif result.error or is_llc(job.compiler):
                yield Result(target, case, skipped=True)
            else:
                yield Result(target, case, "it passes, so piglit.toml must not list it")


def main() -> None:
    options = parse_options(__doc__, clang_level=2)
    patterns = " ".join(f"'*/piglit/{name}'" for name in FOLDERS)
    root = unpacked("piglit", f"tar -x --strip-components=5 --wildcards {patterns}", "piglit")
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["listed"]
    listed = [
        entry
        for entry in (Listed(**fields) for fields in entries)
        if entry.clang_level in (None, options.clang_level)
        or (entry.also_with_llc and is_llc(options.compiler))
    ]
    units = {}
    for folder in FOLDERS:
        for path in sorted((root / folder).rglob("*")):
            if path.suffix in (".cl", ".program_test"):
                name = str(path.relative_to(root / folder).with_suffix(""))
                units[name] = partial(run_file, path, name, options.clang_level, listed)
    run_suite(f"piglit-clang-O{options.clang_level}", units, options)


if __name__ == "__main__":
    main()
