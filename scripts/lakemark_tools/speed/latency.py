"""Compares the latency of commands with that of another build, or with fixed limits."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..process import LAKEMARK_COMMAND
from .timing import (
    Measurement,
    create_scratch_directory,
    print_ratio,
    read_timed_intervals,
    run_lakemark,
    run_process,
)

EXPECTED_EXIT_CODES = {"--help": 0, "-l": 0, "--dry": 2, "TpchAnalytcal": 2, "-p engine=duckbd": 2}
MAX_BASELINE_RATIO = 0.5


@dataclass(frozen=True)
class Build:
    command: list[str]
    directory: Path

    def run_command(self, arguments: str) -> Measurement:
        command = [*self.command, *arguments.split()]
        return run_process(command, self.directory, EXPECTED_EXIT_CODES.get(arguments, 0))


def measure_command(arguments: str, build: Build) -> float:
    return build.run_command(arguments).seconds


def measure_first_query_delay(build: Build) -> float:
    seconds = build.run_command("TpchAnalytical -wi 0 -i 1").seconds
    started = time.time() - seconds
    return read_timed_intervals(build.directory)[0][0] - started


def build_startup_cache() -> None:
    """A jar's second run builds the cache, which would otherwise be part of a case's time."""
    directory = create_scratch_directory("start")
    for _ in range(2):
        run_lakemark(directory, "TpchAnalytical.q06 -p sf=0.01")


def measure_startup(round_count: int) -> None:
    builds = [Build(LAKEMARK_COMMAND, create_scratch_directory("start"))]
    if baseline_jar := os.environ.get("SPEED_BASELINE_JAR"):
        if not Path(baseline_jar).is_file():
            sys.exit(f"SPEED_BASELINE_JAR must be a file, but is {baseline_jar}.")
        command = ["java", "-jar", str(Path(baseline_jar).resolve())]
        builds.append(Build(command, create_scratch_directory("start-baseline")))
    for build in builds:
        # The first run loads the tables, and the second may write the JVMs' class archives.
        build.run_command("TpchAnalytical.q06")
        build.run_command("TpchAnalytical.q06")

    def compare_builds(label: str, measure: Callable[[Build], float], limit_seconds: float) -> None:
        rounds = [[measure(build) for build in builds] for _ in range(round_count)]
        seconds, *baseline = map(statistics.median, zip(*rounds, strict=True))
        if baseline:
            print_ratio(f"{label} / baseline jar's", seconds, baseline[0], "s", MAX_BASELINE_RATIO)
        else:
            print_ratio(f"{label} / limit", seconds, limit_seconds, "s", 1)

    for arguments in EXPECTED_EXIT_CODES:
        compare_builds(f"lakemark {arguments}", partial(measure_command, arguments), 0.5)
    compare_builds("until the first query on loaded tables", measure_first_query_delay, 1.2)


def measure_default_run(_round_count: int) -> None:
    seconds = run_lakemark(create_scratch_directory("default"), "-p engine=duckdb").seconds
    print_ratio("-p engine=duckdb from an empty directory / limit", seconds, 240, "s", 1)
