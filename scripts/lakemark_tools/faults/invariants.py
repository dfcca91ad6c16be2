"""The invariants that must hold after any fault. Each check raises InvariantError."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from ..process import read_text, wait_until
from ..results import CsvRow, Execution, read_csv, read_journals
from .workspace import InvariantError, Run, Workspace

# TPC-H at SF 0.01. These are independent of Lakemark's own verification.
EXPECTED_ROW_COUNTS = {"q01": 4, "q06": 1, "load_orders": 15000, "load_lineitem": 60175}
# An orphaned child JVM has 20 seconds to clean up.
ORPHAN_TIMEOUT_SECONDS = 30.0


def read_complete_rows(file: Path) -> list[CsvRow]:
    rows = read_csv(file)
    if any(None in row or None in row.values() for row in rows):
        raise InvariantError(f"{file.name} has a row whose field count differs from the header's")
    return rows


def check_same_rows(source: str, expected: Iterable[object], actual: Iterable[object]) -> None:
    differences = Counter(actual)
    differences.subtract(expected)
    for row, difference in differences.items():
        if difference:
            problem = "has an extra row" if difference > 0 else "is missing the row"
            raise InvariantError(f"{source} {problem} {row}")


def get_execution_key(execution: Execution) -> tuple[object, ...]:
    return (
        execution["run"]["id"],
        *(execution.get(name) for name in ("step", "part_of", "repetition", "warmup")),
        *(execution["details"].get(name) for name in ("commit_index", "writer_index")),
    )


def check_recorded_once(workspace: Workspace, earlier_executions: Iterable[Execution] = ()) -> None:
    """Each execution is in its journal and in time.csv once, and its run is in logs.csv once."""
    executions = read_journals(*workspace.list_run_directories())
    if any(execution not in executions for execution in earlier_executions):
        raise InvariantError("a journal is missing an execution that it had earlier")
    keys = [get_execution_key(execution) for execution in executions]
    check_same_rows("a journal", set(keys), keys)
    check_same_rows(
        "time.csv",
        (
            (e["run"]["id"], e["step"], e["status"], datetime.fromisoformat(e["start"]))
            for e in executions
            if not e["warmup"] or e["status"] != "ok"
        ),
        (
            (r["run_id"], r["query"], r["status"], datetime.fromisoformat(r["query_start_time"]))
            for r in read_complete_rows(workspace.results_directory / "time.csv")
        ),
    )
    failed_run_ids = {e["run"]["id"] for e in executions if e["status"] != "ok"}
    check_same_rows(
        "logs.csv",
        {(e["run"]["id"], e["run"]["id"] not in failed_run_ids) for e in executions},
        (
            (r["run_id"], r["status"] == "ok")
            for r in read_complete_rows(workspace.results_directory / "logs.csv")
        ),
    )


def check_times_are_verified(workspace: Workspace) -> None:
    """Only a verified row has a duration, and only a benchmark without failures has a score."""
    for row in read_complete_rows(workspace.results_directory / "time.csv"):
        row_count = row["rows_returned"]
        expected = ("ok", "true", str(EXPECTED_ROW_COUNTS.get(row["query"], row_count)))
        if row["duration_ms"] and (row["status"], row["result_correct"], row_count) != expected:
            raise InvariantError(f"time.csv has a duration for a wrong or unchecked {row['query']}")
    for directory in workspace.list_run_directories():
        failures = [e for e in read_journals(directory) if e["status"] != "ok"]
        for score in json.loads(read_text(directory / "jmh.json") or "[]"):
            method = score["benchmark"].rpartition(".")[2]
            # With --writer, each writer's copy has its own score.
            writer = score["params"].get("writer")
            if any(
                e["step"].lower().startswith(method) and writer in (None, e["run"]["writer"])
                for e in failures
            ):
                raise InvariantError(f"jmh.json has a score for the failed benchmark {method}")


def check_clean_exit(run: Run, timeout_seconds: float = ORPHAN_TIMEOUT_SECONDS) -> int:
    """Checks that `run` leaves no process and prints no stack trace. Returns its exit code."""
    exit_code = run.wait_for_exit()
    if not wait_until(lambda: not run.list_live_pids(), timeout_seconds):
        raise InvariantError(f"{run.log.name} left orphaned processes: {run.list_live_pids()}")
    if "\n\tat " in run.read_output():
        raise InvariantError(f"{run.log.name} contains a stack trace")
    return exit_code


def check_run_succeeds(workspace: Workspace, benchmarks: str, catalog: str) -> None:
    earlier_directories = workspace.list_run_directories()
    run = workspace.start_benchmarks(benchmarks, catalog)
    exit_code = check_clean_exit(run)
    executions = read_journals(*workspace.list_run_directories() - earlier_directories)
    if exit_code != 0 or not executions or not all(e.get("correct") for e in executions):
        raise InvariantError(
            f"{run.log.name} failed or has unverified results (exit code {exit_code}):\n"
            + run.read_output()
        )


def check_no_data_files(directory: Path) -> None:
    for file in directory.rglob("*.parquet"):
        raise InvariantError(f"{file} still exists after the run")


def check_recovery(workspace: Workspace, run: Run, benchmarks: str, catalog: str) -> None:
    """Runs the benchmarks again after the fault in `run` has ended, and checks all invariants."""
    exit_code = check_clean_exit(run)
    executions = read_journals(*workspace.list_run_directories())
    if exit_code == 0 and any(e["status"] not in ("ok", "oom") for e in executions):
        raise InvariantError(f"{run.log.name} has exit code 0 although a step failed")
    check_run_succeeds(workspace, benchmarks, catalog)
    check_recorded_once(workspace, executions)
    check_times_are_verified(workspace)
    check_no_data_files(workspace.external_directory)
