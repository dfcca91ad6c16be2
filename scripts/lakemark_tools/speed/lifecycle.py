"""End-to-end runs in an empty directory, and the time that restores and sweeps save."""

import shutil
import statistics
import sys
from pathlib import Path

from .overhead import get_untimed_seconds
from .timing import (
    PEER_BIN_DIRECTORY,
    Measurement,
    create_scratch_directory,
    get_median_seconds,
    print_ratio,
    read_time_rows,
    run_alternately,
    run_lakemark,
    run_process,
)

DM_ROUNDS = range(1, 11)
FILE_COUNT_COLUMNS = ("files_before", "delete_files_before")


def run_lakebench(workload: str) -> Measurement:
    directory = create_scratch_directory("lakebench")
    # Installs DuckDB's Delta extension, which LakeBench would try to download.
    run_lakemark(directory, "TpchAnalytical.q06 -p catalog=delta -p sf=0.01")
    return run_process(
        [PEER_BIN_DIRECTORY / "python", Path(__file__).with_name("lakebench_peer.py"), workload],
        directory,
    )


def measure_tpcds_first_run(round_count: int) -> None:
    def measure_once() -> float:
        directory = create_scratch_directory("first-run")
        return get_untimed_seconds(directory, run_lakemark(directory, "TpcdsAnalytical -wi 0 -i 1"))

    runs, baseline_runs = run_alternately(round_count, measure_once, lambda: run_lakebench("load"))
    label = "TPC-DS first run: untimed time / LakeBench's"
    print_ratio(label, statistics.median(runs), get_median_seconds(baseline_runs), "s", 0.6)


def measure_elt_first_run(round_count: int) -> None:
    runs, baseline_runs = run_alternately(
        round_count,
        lambda: run_lakemark(create_scratch_directory("elt"), "EltPipeline"),
        lambda: run_lakebench("elt"),
    )
    label = "verified ELT first run / LakeBench's generation and pass"
    print_ratio(label, get_median_seconds(runs), get_median_seconds(baseline_runs), "s", 0.6)


def measure_restore(round_count: int) -> None:
    """The column reset_ms holds the duration of the restore before each repetition."""
    for engine, catalog in (("duckdb", "ducklake"), ("spark", "iceberg")):
        directory = create_scratch_directory("restore")
        target_options = f"-p engine={engine} -p catalog={catalog}"
        run_lakemark(directory, f"TpchLoad {target_options}")
        run_lakemark(directory, f"TpchRefresh.rf1 -i {round_count + 1} {target_options}")
        rows = read_time_rows(directory)
        load_ms = next(float(row["duration_ms"]) for row in rows if row["query"] == "load")
        reset_times_ms = [float(row["reset_ms"]) for row in rows if row["query"] == "RF1_set1"][1:]
        label = f"restoring between repetitions / a load, {engine} on {catalog}"
        print_ratio(label, statistics.median(reset_times_ms), load_ms, "ms", 0.2)


def read_file_counts(directory: Path) -> set[tuple[str, ...]]:
    columns = ("dm_rounds", "query", *FILE_COUNT_COLUMNS)
    return {tuple(row[column] for column in columns) for row in read_time_rows(directory)}


def check_sweep(_round_count: int) -> None:
    """Runs once, because it takes minutes. Excludes the generation of data and answers."""
    directory = create_scratch_directory("sweep")
    sweep_arguments = (
        f"TpcdsCompaction --dm-rounds-start {DM_ROUNDS[0]} --dm-rounds-end {DM_ROUNDS[-1]}"
    )

    def measure_without_tables(arguments: str) -> float:
        shutil.rmtree(directory / "work" / "lakes", ignore_errors=True)
        return run_lakemark(directory, arguments).seconds

    measure_without_tables(f"{sweep_arguments} --results-dir first")
    sweep_seconds = measure_without_tables(sweep_arguments)
    sweep_counts = read_file_counts(directory)
    shutil.rmtree(directory / "results")
    separate_seconds = sum(
        measure_without_tables(f"TpcdsCompaction --dm-rounds {dm_rounds}")
        for dm_rounds in DM_ROUNDS
    )
    if read_file_counts(directory) != sweep_counts:
        sys.exit(f"The sweep's file counts differ: {read_file_counts(directory) ^ sweep_counts}")
    print(
        f"sweep of rounds 1..10: {sweep_seconds:.1f} s;"
        f" ten separate runs: {separate_seconds:.1f} s; equal file counts",
        flush=True,
    )
