"""Every benchmark that needs no mail of yours, one after the other. Arguments go to those that suggest."""

import subprocess
import sys
from pathlib import Path

PASSED_ON = sys.argv[1:]
BENCHMARKS = {
    "latency": PASSED_ON,
    "candidates": PASSED_ON,
    "search": PASSED_ON,
    "server": PASSED_ON,
    "startup": [],
    "propagation": [],
}

for name, arguments in BENCHMARKS.items():
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]).returncode:
        sys.exit(f"the {name} benchmark failed")
