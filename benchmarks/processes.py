"""The time and the memory that a command takes."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

import psutil


def run_measured(
    command: Sequence[object], stdout: IO | int | None = subprocess.DEVNULL
) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all of the command's processes together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=stdout)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - started, peak / 1e6
