"""Whether `history` locates a known step in real runs, and finds none in flat series."""

import csv
import random
import shutil
import sys
from pathlib import Path
from typing import Any

from ..results import read_csv
from .timing import create_scratch_directory
from .trials import TrialOptions, TrialRunner, print_count, read_json, set_slowdown

FLAT_SERIES_COUNT = 20
# `history` tests no shorter series, so a flat one would pass without a test.
MIN_RUN_COUNT = 12


def find_changes(results: Path, engine: str, *options: str) -> list[dict[str, Any]]:
    output, _ = read_json("history", "--results-dir", results, "--engine", engine, *options)
    [series] = output["series"]
    return list(series["changes"])


def describe_changes(changes: list[dict[str, Any]]) -> str:
    descriptions = [
        f"run {change['run']['number']} {time['name']} {time['after_ms'] / time['before_ms']:.3f}"
        for change in changes
        for time in change["times"]
    ]
    return ", ".join(descriptions) or "no change"


def shuffle_runs(results: Path, generator: random.Random) -> Path:
    """Returns a copy of `results` in which the runs have each other's start times."""
    directory = create_scratch_directory("shuffled")
    shutil.copy(results / "time.csv", directory)
    rows = read_csv(results / "logs.csv")
    start_times = generator.sample([row["benchmark_start_time"] for row in rows], len(rows))
    with (directory / "logs.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for row, start_time in zip(rows, start_times, strict=True):
            writer.writerow(row | {"benchmark_start_time": start_time})
    return directory


def measure_change_points(options: TrialOptions) -> None:
    """Each trial adds a run to the flat series `identical` and the stepped series `slowed`."""
    percent = options.get_slowdown(10)
    run_count = options.trial_count or 50
    if run_count < MIN_RUN_COUNT:
        sys.exit(f"--trials must be at least {MIN_RUN_COUNT} for history, but is {run_count}.")
    first_slow_run = run_count * 3 // 5 + 1
    runner = TrialRunner(options, ["base", "identical", "slowed"], "-wi 1 -i 3")
    for number in range(1, run_count + 1):
        set_slowdown("slowed", percent if number >= first_slow_run else 0)
        seconds = runner.run_trial("series", extra_options=f"--label run-{number}").seconds
        print(f"  run {number}: {seconds:.0f} s", flush=True)

    results = runner.results_directory / "series"
    for history_options in ([], ["--control", "base"]):
        print(" ".join(["history", *history_options]), flush=True)
        check_step(results, history_options, percent, first_slow_run)
        check_flat_series(results, history_options)


def check_step(results: Path, options: list[str], percent: float, first_slow_run: int) -> None:
    changes = find_changes(results, "slowed", *options)
    is_met = len(changes) == 1 and abs(changes[0]["run"]["number"] - first_slow_run) <= 1
    print(
        f"a step of {percent:g} % at run {first_slow_run}: {describe_changes(changes)}"
        f"  {'met' if is_met else 'MISSED'}",
        flush=True,
    )


def check_flat_series(results: Path, options: list[str]) -> None:
    """Only the first series includes the machine's drift. The others reorder its runs."""
    generator = random.Random(1)
    alarm_count = 0
    for index in range(FLAT_SERIES_COUNT):
        directory = shuffle_runs(results, generator) if index else results
        changes = find_changes(directory, "identical", *options)
        alarm_count += bool(changes)
        order = "shuffled" if index else "as measured"
        print(f"  flat series, {order}: {describe_changes(changes)}", flush=True)
    print_count("flat series with a change", alarm_count, FLAT_SERIES_COUNT, alarm_count <= 1)
