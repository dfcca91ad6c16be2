"""Runs and times whole processes, and prints ratios and their targets."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import Thread

from ..process import build_command, read_text, recreate_directory
from ..results import CsvRow, read_csv, read_journals

SPEED_DIR = Path(os.environ["SPEED_DIR"]).resolve()
PEER_BIN_DIRECTORY = SPEED_DIR / "peers" / "bin"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mib: float
    """The largest peak RSS among the process and its descendants."""
    parent_peak_mib: float
    output: str
    exit_code: int


def sample_peak_memory(pid: int, peaks_mib: list[float]) -> None:
    """Samples `pid` alone, because wait4 reports the maximum of a process and its descendants."""
    while match := re.search(r"VmHWM:\s*(\d+)", read_text(Path(f"/proc/{pid}/status"))):
        peaks_mib.append(int(match[1]) / 1024)
        time.sleep(0.2)


def measure_process(command: Sequence[object], cwd: Path) -> Measurement:
    arguments = [str(argument) for argument in command]
    # Flushes earlier writes, so that they do not overlap this measurement.
    os.sync()
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(arguments, cwd=cwd, stdout=output, stderr=output)
        peaks_mib = [0.0]
        Thread(target=sample_peak_memory, args=(process.pid, peaks_mib), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read()
    exit_code = os.waitstatus_to_exitcode(status)
    return Measurement(seconds, usage.ru_maxrss / 1024, peaks_mib[-1], text, exit_code)


def run_process(command: Sequence[object], cwd: Path, expected_exit_code: int = 0) -> Measurement:
    """Exits on an unexpected exit code, because the duration of a failed command is invalid."""
    run = measure_process(command, cwd)
    if run.exit_code != expected_exit_code:
        sys.exit(
            f"{' '.join(map(str, command))} exited with {run.exit_code};"
            f" expected {expected_exit_code}:\n{run.output}"
        )
    return run


def run_lakemark(cwd: Path, arguments: str, expected_exit_code: int = 0) -> Measurement:
    return run_process(build_command(arguments), cwd, expected_exit_code)


def create_scratch_directory(name: str) -> Path:
    return recreate_directory(SPEED_DIR / "scratch" / name)


def run_alternately[A, B](
    round_count: int, run_subject: Callable[[], A], run_baseline: Callable[[], B]
) -> tuple[list[A], list[B]]:
    pairs = [(run_subject(), run_baseline()) for _ in range(round_count)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def get_median_seconds(runs: Sequence[Measurement]) -> float:
    return statistics.median(run.seconds for run in runs)


def read_time_rows(directory: Path) -> list[CsvRow]:
    file = directory / "results" / "time.csv"
    return read_csv(file) or sys.exit(f"{file} has no rows.")


def read_timed_intervals(directory: Path) -> list[tuple[float, float]]:
    """Returns the sorted (start, end) of the latest run's executions, including warm-ups."""
    journal = max(directory.glob("results/runs/*/journal.jsonl"), key=os.path.getmtime)
    intervals = []
    for execution in read_journals(journal.parent):
        start = datetime.fromisoformat(execution["start"]).timestamp()
        intervals.append((start, start + int(execution["nanos"]) / 1e9))
    return sorted(intervals)


def get_timed_seconds(directory: Path) -> float:
    """Returns the length of the union of the intervals, since sub-steps and streams overlap."""
    total = latest_end = 0.0
    for start, end in read_timed_intervals(directory):
        total += max(0.0, end - max(start, latest_end))
        latest_end = max(latest_end, end)
    return total


def print_ratio(
    label: str, value: float, baseline: float, unit: str, max_ratio: float, min_ratio: float = 0
) -> None:
    ratio = value / baseline
    status = "met" if min_ratio <= ratio <= max_ratio else "MISSED"
    equation = f"{value:9.2f} /{baseline:9.2f} {unit:<4}= {ratio:5.2f}"
    target = f"{min_ratio:.2f} to {max_ratio:.2f}" if min_ratio else f"{max_ratio:.2f}"
    print(f"{label:<62}{equation}  target {target}  {status}", flush=True)
