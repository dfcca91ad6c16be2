"""Timed and untimed time of every suite on DuckDB at several scale factors."""

import os
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from .timing import (
    Measurement,
    create_scratch_directory,
    get_timed_seconds,
    print_ratio,
    run_lakemark,
)

SCALES = (0.01, 1, 3, 10)
MAX_PARENT_MEMORY_MIB = 1024
# Each case name starts with the name of its suite.
BENCHMARKS = {
    "tpch": "Tpch(Load|Analytical|Refresh)",
    "tpch-scores": "TpchScore",
    "tpcds": "Tpcds(Load|Analytical|Maintenance.rounds|Compaction)",
    "tpcds-ageing": "TpcdsAgeing -p dmRounds=1",
    "elt": "EltPipeline",
    "taxi": "TaxiSmall",
    "taxi-large": "TaxiLarge",
    "clickbench": "ClickBench",
}


@dataclass(frozen=True)
class Breakdown:
    generation: Measurement
    timed_seconds: float
    untimed_seconds: float
    parent_mib: float

    @property
    def overhead_seconds(self) -> float:
        return self.generation.seconds + self.untimed_seconds


def format_scale_factor(suite: str, scale: float) -> str:
    """ClickBench's SF 1 is 100 million rows, so its `scale` is in millions of rows."""
    return f"{max(0.001, scale / 100) if suite == 'clickbench' else scale:g}"


def format_dataset_options(suite: str, scale: float) -> str:
    options = f"--suite {suite} --sf {format_scale_factor(suite, scale)}"
    return f"{options} --synthetic" if suite in ("taxi", "clickbench") else options


def measure_breakdowns(case: str, scale: float, round_count: int) -> list[Breakdown]:
    """Generates the data once. Each round starts with only the files of that generation."""
    dataset_options = format_dataset_options(case.split("-")[0], scale)
    generated = create_scratch_directory("generated")
    generation = run_lakemark(generated, f"generate {dataset_options} --no-answers")
    breakdowns = []
    for _ in range(round_count):
        directory = create_scratch_directory("breakdown")
        shutil.copytree(generated, directory, copy_function=os.link, dirs_exist_ok=True)
        breakdowns.append(measure_run(directory, case, scale, generation))
    return breakdowns


def measure_run(directory: Path, case: str, scale: float, generation: Measurement) -> Breakdown:
    suite = case.split("-")[0]
    dataset_options = format_dataset_options(suite, scale)
    benchmark_run = run_lakemark(directory, f"{BENCHMARKS[case]} {dataset_options} -wi 0 -i 1")
    timed_seconds = get_timed_seconds(directory)
    untimed_seconds = benchmark_run.seconds - timed_seconds
    print(
        f"{case} SF {format_scale_factor(suite, scale)}:"
        f" generation {generation.seconds:.1f} s, {generation.peak_mib:.0f} MiB;"
        f" timed {timed_seconds:.1f} s; untimed {untimed_seconds:.1f} s;"
        f" parent {benchmark_run.parent_peak_mib:.0f} MiB",
        flush=True,
    )
    return Breakdown(generation, timed_seconds, untimed_seconds, benchmark_run.parent_peak_mib)


def measure_untimed_share(case: str, scale: float, max_ratio: float, round_count: int) -> None:
    runs = measure_breakdowns(case, scale, round_count)
    label = f"{case} SF {format_scale_factor(case, scale)}"
    print_ratio(
        f"{label}: untimed / timed work",
        statistics.median(run.untimed_seconds for run in runs),
        statistics.median(run.timed_seconds for run in runs),
        "s",
        max_ratio,
    )
    parent_mib = max(run.parent_mib for run in runs)
    print_ratio(
        f"{label}: parent's peak memory / limit", parent_mib, MAX_PARENT_MEMORY_MIB, "MiB", 1
    )


def measure_growth(case: str, _round_count: int) -> None:
    breakdowns = {scale: measure_breakdowns(case, scale, 1)[0] for scale in SCALES}
    small, large = breakdowns[1], breakdowns[10]
    print_ratio(
        f"{case}: overhead, SF 10 / SF 1", large.overhead_seconds, small.overhead_seconds, "s", 10
    )
    for label, large_mib, small_mib in (
        ("generation's", large.generation.peak_mib, small.generation.peak_mib),
        ("the parent's", large.parent_mib, small.parent_mib),
    ):
        print_ratio(f"{case}: {label} memory, SF 10 / SF 1", large_mib, small_mib, "MiB", 1.5)
