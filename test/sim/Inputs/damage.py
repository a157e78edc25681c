#!/usr/bin/env python3
"""Damages a code object in seeded ways, and checks that gfx-sim runs it or says why not."""

import random
import subprocess
import sys
from pathlib import Path

TRIALS = 300


def damage(whole: bytes, seed: int) -> bytes:
    choose = random.Random(seed)
    if seed % 10 == 0:
        return whole[:choose.randrange(len(whole))]
    data = bytearray(whole)
    # Most of a small object is padding.
    used = [at for at, byte in enumerate(whole[:-8]) if byte]
    for at in choose.sample(used, choose.randint(1, 6)):
        byte = choose.choice((0, 255, choose.randrange(256)))
        data[at + choose.choice((0, 0, 0, 1, 3, 7))] = byte
    return bytes(data)


def main() -> None:
    path, kernel = Path(sys.argv[1]), sys.argv[2]
    damaged = path.with_suffix(".damaged")
    refused = 0
    for seed in range(int(sys.argv[3]) if sys.argv[3:] else TRIALS):
        damaged.write_bytes(damage(path.read_bytes(), seed))
        done = subprocess.run(["gfx-sim", damaged, kernel, "--synthetic=1", "--block=1",
                               "--max-steps=10000"], capture_output=True, check=False)
        if done.returncode not in (0, 1, 3) or bool(done.returncode) != (b"error:" in done.stderr):
            sys.exit(f"seed {seed}: status {done.returncode}: {done.stderr!r}")
        refused += done.returncode == 1
    if not refused:
        sys.exit("no damage was noticed")


if __name__ == "__main__":
    main()
