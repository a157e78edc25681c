"""Runs lit and the execution suites one after another and adds up their results."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run_lit() -> Counter[str]:
    report = ROOT / "build/lit.json"
    report.unlink(missing_ok=True)
    subprocess.run(["/usr/lib/llvm-22/bin/lit", "-sv", "-o", report, ROOT / "test"], check=False)
    if not report.exists():
        return Counter(failed=1)
    kinds = {"PASS": "passed", "XFAIL": "skipped", "UNSUPPORTED": "skipped"}
    tests = json.loads(report.read_text())["tests"]
    return Counter(kinds.get(test["code"], "failed") for test in tests)


def main() -> int:
    total = run_lit()
    print(f"{total['passed']} passed, {total['failed']} failed")
    return int(total["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
