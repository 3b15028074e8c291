"""The fault script: every seeded fault, one after another. It stops with a failure at the first that is not survived.

    python -m benchmarks.faults

It takes about half an hour. Short versions of each step are among the tests.
"""

from __future__ import annotations

import argparse
import subprocess
import sys

STEPS = (
    ("damaged, newer, full and read-only storage; fuzzed records", "pytest -q tests/storage"),
    (
        "lost devices, a second copy, a clock that jumps",
        "pytest -q tests/app tests/camera tests/session tests/panel tests/voice",
    ),
    ("100,000 random presses", "benchmarks.random_presses 100000"),
    ("200 kills of the whole program", "benchmarks.service_kills 200"),
    ("1,000 kills with damage", "benchmarks.kills 1000"),
    ("eight simulated hours", "benchmarks.night 8"),
    ("10 stored games against 10,000", "benchmarks.storage"),
)


def main() -> None:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    for title, module in STEPS:
        print(f"== {title}", flush=True)
        if subprocess.run([sys.executable, "-m", *module.split()], check=False).returncode:
            sys.exit(f"Not survived: {title}")


if __name__ == "__main__":
    main()
