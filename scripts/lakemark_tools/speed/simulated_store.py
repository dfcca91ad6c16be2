"""The simulated store's overhead and accuracy, and TPC-H on each of its catalogs."""

import re
from pathlib import Path

from ..process import build_source_command
from ..results import CsvRow, read_csv
from .overhead import compute_geomean_of_medians
from .timing import create_scratch_directory, print_ratio, read_time_rows, run_lakemark, run_process

CATALOGS = ("ducklake-s3sim", "iceberg-s3sim", "delta-s3sim", "parquet-s3sim")
QUERY_COUNT = 22
MAX_OVERHEAD_RATIO = 1.5
MAX_DELAY_ERROR = 0.1


def read_rows_by_catalog(directory: Path) -> dict[str, list[CsvRow]]:
    rows = read_time_rows(directory)
    return {
        run["catalog_name"]: [row for row in rows if row["run_id"] == run["run_id"]]
        for run in read_csv(directory / "results" / "logs.csv")
    }


def compute_geomean_millis(rows: list[CsvRow]) -> float:
    return compute_geomean_of_medians([(row["query"], float(row["duration_ms"])) for row in rows])


def sum_column(rows: list[CsvRow], column: str) -> float:
    return sum(float(row[column]) for row in rows)


def measure_overhead(round_count: int) -> None:
    directory = create_scratch_directory("store-overhead")
    (directory / "no-delay.yml").write_text("type: ducklake\nsimulated_store: {latency: none}\n")
    options = f"--schedule interleaved --repeats {round_count}"
    run_lakemark(directory, f"TpchAnalytical -p catalog=ducklake,no-delay.yml {options}")
    rows_by_catalog = read_rows_by_catalog(directory)
    local_rows = rows_by_catalog.pop("ducklake")
    (simulated_rows,) = rows_by_catalog.values()
    print_ratio(
        "store without delays: geometric mean / local disk's",
        compute_geomean_millis(simulated_rows),
        compute_geomean_millis(local_rows),
        "ms",
        MAX_OVERHEAD_RATIO,
    )


def measure_latency(_round_count: int) -> None:
    command = build_source_command(Path(__file__).with_name("ObservedLatency.java"))
    output = run_process(command, create_scratch_directory("store-latency")).output
    for name, observed, configured in re.findall(r"(?m)^(\w+ p\d+) ([\d.]+) ([\d.]+)$", output):
        print_ratio(
            f"store, 64 in flight: {name} observed / configured",
            float(observed),
            float(configured),
            "ms",
            1 + MAX_DELAY_ERROR,
            min_ratio=1 - MAX_DELAY_ERROR,
        )


def measure_formats(_round_count: int) -> None:
    directory = create_scratch_directory("store-formats")
    run_lakemark(directory, f"TpchAnalytical -p catalog={','.join(CATALOGS)} -wi 0 -i 1")
    rows_by_catalog = read_rows_by_catalog(directory)
    for catalog in CATALOGS:
        rows = rows_by_catalog[catalog]
        correct_count = sum(row["result_correct"] == "true" for row in rows)
        print(
            f"{catalog}, DuckDB {rows[0]['engine_version']}:"
            f" {correct_count} of {QUERY_COUNT} correct;"
            f" {sum_column(rows, 'duration_ms') / 1000:.1f} s,"
            f" geometric mean {compute_geomean_millis(rows):.0f} ms;"
            f" {sum_column(rows, 'store_requests'):.0f} requests,"
            f" {sum_column(rows, 'metadata_requests'):.0f} of them for metadata;"
            f" {sum_column(rows, 'catalog_requests'):.0f} catalog calls;"
            f" {sum_column(rows, 'request_cost_usd') * 1000:.2f} USD per 1,000 passes",
            flush=True,
        )
