"""The overhead that Lakemark adds to TPC-H queries on DuckDB."""

import re
import statistics
from collections import defaultdict
from pathlib import Path

from ..process import PROJECT_ROOT
from .generation import run_tpcgen
from .timing import (
    Measurement,
    create_scratch_directory,
    get_median_seconds,
    get_timed_seconds,
    print_ratio,
    read_time_rows,
    run_alternately,
    run_lakemark,
    run_process,
)

NAMESPACE = "lakemark_tpch_sf1_duckdb"


def download_driver(directory: Path) -> Path:
    version = re.findall(r"<duckdb.version>(.*)<", (PROJECT_ROOT / "pom.xml").read_text())[0]
    artifact = f"-Dartifact=org.duckdb:duckdb_jdbc:{version}"
    run_process(
        ["mvn", "-q", "dependency:copy", artifact, f"-DoutputDirectory={directory}"], directory
    )
    return directory / f"duckdb_jdbc-{version}.jar"


def compute_geomean_of_medians(samples: list[tuple[str, float]]) -> float:
    by_query = defaultdict(list)
    for query, millis in samples:
        by_query[query].append(millis)
    return statistics.geometric_mean(statistics.median(times) for times in by_query.values())


def measure_loaded_tables(round_count: int) -> None:
    directory = create_scratch_directory("loaded")
    run_lakemark(directory, "TpchAnalytical.q06 --results-dir first")
    (directory / "queries.sql").write_text(run_lakemark(directory, "sql tpch").output)
    run_process(["javac", "-d", directory, Path(__file__).with_name("BareJdbc.java")], directory)
    metadata = directory / "work" / "lakes" / "ducklake" / f"{NAMESPACE}.ducklake"
    baseline_command = [
        "java",
        # Prevents a JVM warning in the output, which is parsed below.
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        f"{directory}:{download_driver(directory)}",
        "BareJdbc",
        metadata,
        NAMESPACE,
        "queries.sql",
    ]

    runs, baseline_runs = run_alternately(
        round_count,
        lambda: run_lakemark(directory, "TpchAnalytical"),
        lambda: run_process(baseline_command, directory),
    )

    print_ratio(
        "loaded tables: wall time / bare JDBC's",
        get_median_seconds(runs),
        get_median_seconds(baseline_runs),
        "s",
        1.08,
    )
    query_times = [(row["query"], float(row["duration_ms"])) for row in read_time_rows(directory)]
    lines = [
        line.split() for measurement in baseline_runs for line in measurement.output.splitlines()
    ]
    baseline_times = [(query, float(millis)) for query, millis in lines]
    print_ratio(
        "loaded tables: geometric mean of queries / bare JDBC's",
        compute_geomean_of_medians(query_times),
        compute_geomean_of_medians(baseline_times),
        "ms",
        1.03,
    )


def get_untimed_seconds(directory: Path, measurement: Measurement) -> float:
    return measurement.seconds - get_timed_seconds(directory)


def measure_first_run(scale: int, max_ratio: float, round_count: int, options: str = "") -> None:
    def measure_once() -> float:
        directory = create_scratch_directory("first-run")
        return get_untimed_seconds(
            directory, run_lakemark(directory, f"TpchAnalytical -p sf={scale} {options}")
        )

    runs, baseline_runs = run_alternately(
        round_count, measure_once, lambda: run_tpcgen("tpch", scale)
    )
    label = f"first run, SF {scale}{options and ' '}{options}: untimed / tpcgen-cli's"
    print_ratio(label, statistics.median(runs), get_median_seconds(baseline_runs), "s", max_ratio)


def measure_telemetry(_round_count: int) -> None:
    for engine, iterations in (("duckdb", 3), ("spark", 1)):
        directory = create_scratch_directory("telemetry")
        run_lakemark(directory, f"TpchAnalytical -p engine={engine} -wi 0 -i {iterations}")
        rows = read_time_rows(directory)
        telemetry_ms = sum(int(row["telemetry_us"]) for row in rows) / 1000
        timed_ms = sum(float(row["duration_ms"]) for row in rows)
        print_ratio(
            f"telemetry / 1 % of the query time, {engine}", telemetry_ms, timed_ms / 100, "ms", 1
        )
