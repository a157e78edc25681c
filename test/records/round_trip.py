"""Has llvm-mc assemble samples of every instruction, and compares bytes and text."""

import re
import subprocess
import sys

# llvm-mc has names for these numbers, and takes either.
NAMED_NUMBERS = re.compile(r" format:\S+| offset:swizzle\S+|(?<=ds_swizzle_b32)(.*) offset:\d+")


def run(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def tidy(line):
    return NAMED_NUMBERS.sub(lambda match: match[1] or "", " ".join(line.split()))


def faults(cpu, features):
    samples = run("encoding-samples", cpu, features)
    yield from samples.stderr.splitlines()
    ours = samples.stdout.splitlines()
    if samples.returncode or not ours:
        yield "encoding-samples failed"
    command = ["llvm-mc", "-triple=amdgcn", f"-mcpu={cpu}", f"-mattr={features}", "-show-encoding"]
    result = run(*command, text=samples.stdout)
    refused = {
        int(line) - 1: why for line, why in re.findall(r":(\d+):\d+: (error.*)", result.stderr)
    }
    theirs = (line for line in result.stdout.splitlines() if "encoding:" in line)
    for index, line in enumerate(ours):
        answer = refused.get(index) or next(theirs, "nothing")
        if line.split() != answer.split() and tidy(line) != tidy(answer):
            yield f"{tidy(line)}\n    llvm-mc: {tidy(answer)}"


def main(wanted):
    targets = [line.split() for line in run("encoding-samples").stdout.splitlines()]
    assert targets
    failed = False
    for cpu, features in targets:
        if wanted and cpu not in wanted:
            continue
        for fault in faults(cpu, features):
            print(f"{cpu} {features}: {fault}")
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
