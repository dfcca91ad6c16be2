"""Runs the suites on the SQL engines, and writes the coverage section of docs/support.md."""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..process import COMMAND_HELP, LAKEMARK_COMMAND, PROJECT_ROOT, read_text
from ..results import read_csv
from .markdown import replace_section
from .outcomes import Outcome, Outcomes, classify_steps, load_outcomes, save_outcomes

OUTCOMES_FILE = Path(__file__).with_name("outcomes.json")
PAGE = PROJECT_ROOT / "docs" / "support.md"
ENGINES = [
    "duckdb",
    "duckdb-deltars",
    "sail",
    "polars",
    "polars-streaming",
    "daft",
    "clickhouse",
    "spark",
]
COMMON_OPTIONS = ["-p", "sf=0.01", "-wi", "0", "-i", "1", "--timeout", "2m"]


@dataclass(frozen=True)
class Workload:
    title: str
    benchmark: str
    catalog: str
    options: tuple[str, ...] = ()


WORKLOADS = [
    Workload("TPC-H", "TpchAnalytical", "parquet"),
    Workload("TPC-DS", "TpcdsAnalytical", "parquet"),
    Workload("ClickBench", "ClickBenchAnalytical", "parquet", ("--synthetic",)),
    Workload("ELT on Parquet", "EltPipeline", "parquet"),
    Workload("ELT on Delta", "EltPipeline", "delta"),
    Workload("ELT on Iceberg", "EltPipeline", "iceberg"),
    Workload("ELT on DuckLake", "EltPipeline", "ducklake"),
]


def run_lakemark(*arguments: str) -> str:
    """Returns stdout and stderr. Ignores the exit code, because a failed step is an outcome."""
    return subprocess.run(
        [*LAKEMARK_COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


@cache
def list_steps(benchmark: str) -> list[str]:
    output = run_lakemark("-l", benchmark)
    steps = [line.rpartition(".")[2] for line in output.splitlines() if f".{benchmark}." in line]
    if not steps:
        raise LookupError(f"{benchmark} has no steps:\n{output}")
    return steps


def run_workload(engine: str, workload: Workload) -> Outcome:
    steps = list_steps(workload.benchmark)
    with tempfile.TemporaryDirectory() as results_directory:
        output = run_lakemark(
            workload.benchmark,
            *["-p", f"engine={engine}", "-p", f"catalog={workload.catalog}"],
            *["--results-dir", results_directory, *COMMON_OPTIONS, *workload.options],
        )
        outcome = classify_steps(steps, read_csv(Path(results_directory, "time.csv")), output)
    summary = f"{outcome.correct_count} of {len(steps)} correct"
    print(f"{engine}, {workload.title}: {summary}", flush=True)
    return outcome


def write_page(outcomes: Outcomes) -> None:
    try:
        page = replace_section(read_text(PAGE), outcomes)
    except LookupError as error:
        sys.exit(f"Cannot update {PAGE}: {error}.")
    PAGE.write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/coverage", description=__doc__, epilog=COMMAND_HELP
    )
    parser.add_argument(
        "engines",
        nargs="*",
        choices=ENGINES,
        metavar="ENGINE",
        help="any of %(choices)s (default: all)",
    )
    parser.add_argument(
        "--no-run", action="store_true", help="write the section from the stored outcomes only"
    )
    arguments = parser.parse_args()
    outcomes = load_outcomes(OUTCOMES_FILE)
    write_page(outcomes)
    if arguments.no_run:
        return
    for engine in arguments.engines or ENGINES:
        try:
            outcomes[engine] = {
                workload.title: run_workload(engine, workload) for workload in WORKLOADS
            }
        except LookupError as error:
            sys.exit(f"The outcomes of {engine} were not updated: {error}")
        save_outcomes(outcomes, OUTCOMES_FILE)
        write_page(outcomes)


if __name__ == "__main__":
    main()
