"""Runs every speed benchmark at full size, or those named: `python -m benchmarks [NAME…]`."""

import subprocess
import sys

FULL_SIZE = {
    "startup": [],
    "hooks": [],
    "intake": ["--million"],
    "scan": ["--tenfold"],
    "spans": [],
    "masking": [],
    "grouping_speed": ["--older", "900000"],
    "latency": [],
    "page_times": ["--uncached"],
    "session_pages": [],
}


def main(names: list[str]) -> int:
    if unknown := set(names) - FULL_SIZE.keys():
        raise SystemExit(f"No benchmark is named {min(unknown)}. Try {', '.join(FULL_SIZE)}.")
    failures = 0
    for name in names or FULL_SIZE:
        print(f"\n{name}", flush=True)
        failures += (
            subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *FULL_SIZE[name]]) != 0
        )
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
