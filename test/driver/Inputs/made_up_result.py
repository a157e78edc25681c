"""Prints a result as of gfx-bench --track, with noise and with a machine's drift.

usage: made_up_result.py SEED DRIFT [SLOWER PASS]
"""

import json
import random
import sys

random.seed(sys.argv[1])
TIMES = {"read": 500, "translate": 200, "select": 150, "allocate": 300, "encode": 60}
rows = []
for name in ("first", "second"):
    for _ in range(48):
        speed = float(sys.argv[2]) * random.uniform(1, 1.1)
        times = {key: time * speed * random.gauss(1.05 if key in sys.argv else 1, 0.01)
                 for key, time in TIMES.items()}
        rows.append({"name": name, "run_type": "iteration", "IR": 1000, "Bytes": 4000, "KiB": 900,
                     "all": sum(times.values()) - times["read"], **times})
json.dump({"benchmarks": rows}, sys.stdout)
