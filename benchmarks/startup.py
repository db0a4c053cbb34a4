"""Times the commands that agents run beside a bare Python start: `python -m benchmarks.startup`."""

import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

ROUNDS = 21
TARGET = 25


def seconds(command: list[str], folder: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    signalbox = str(Path(sysconfig.get_path("scripts"), "signalbox"))
    with tempfile.TemporaryDirectory() as home:
        Path(home, "signalbox.toml").write_text('window = "7d"\n', encoding="utf-8")
        commands = {
            "bare": [sys.executable, "-c", "pass"],
            "signalbox --help": [signalbox, "--help"],
            "signalbox signal": [signalbox, "--home", home, "signal", "done", "--tsg-gap", "A gap"],
        }
        rounds = [[seconds(command, home) for command in commands.values()] for _ in range(ROUNDS)]
    medians = dict(zip(commands, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    bare = medians.pop("bare")
    for name, median in medians.items():
        print(
            f"{name}: {median * 1000:.0f} ms, {median / bare:.1f} times {bare * 1000:.0f} ms "
            f"(target {TARGET})"
        )


if __name__ == "__main__":
    main()
