"""Times every command and every benchmark class, to locate Lakemark's largest overhead."""

import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..process import build_command, get_class_path
from ..results import read_journals
from .breakdown import format_dataset_options, format_scale_factor
from .timing import (
    create_scratch_directory,
    get_timed_seconds,
    measure_process,
    run_lakemark,
    run_process,
)

SUITES_BY_CLASS_PREFIX = {
    "Tpch": "tpch",
    "Tpcds": "tpcds",
    "Elt": "elt",
    "Taxi": "taxi",
    "ClickBench": "clickbench",
    "Cdc": "cdc",
    "Streaming": "cdc",
    "Concurrent": "cdc",
    # The suite file's table is TPC-H's orders.
    "Custom": "tpch",
    # Its files are written when the table is provisioned.
    "Metadata": None,
}
# Catalogs that support writes. Other engines use their default.
CATALOGS_BY_ENGINE = {"duckdb": "ducklake", "spark": "iceberg", "polars": "delta-cow"}
CUSTOM_STATEMENTS = {
    "sql/q01.sql": "select o_orderstatus, count(*) as order_count from orders group by 1",
    "dml/w01.sql": "insert into orders select * from orders where o_orderkey % 100 = 0",
}
# With --short, these replace the defaults that set the length of a workload.
SHORT_PARAMETERS = {
    "CdcIngest": "commitCount=10",
    "StreamingIngest": "commitCount=10",
    "ConcurrentWriters": "commitCount=3",
    "TpcdsAgeing": "dmRounds=1",
    "TpcdsCompaction": "dmRounds=1",
}
# With --short, a class runs this method, or else the first in alphabetical order.
SHORT_METHODS = {"TpchScore": "power", "TpcdsAgeing": "resilience", "EltPipeline": "merge"}
FILES_PER_SCALE_FACTOR = 10_000
SECONDS_BY_UNIT = {"ms": 0.001, "s": 1, "min": 60, "h": 3600}
USAGE_EXIT_CODE = 2


@dataclass(frozen=True)
class SurveyOptions:
    scales: list[float]
    engines: list[str]
    class_pattern: str
    is_short: bool


def build_jmh_command() -> list[str]:
    return ["java", "-cp", get_class_path(), "org.openjdk.jmh.Main"]


def list_methods_by_class(directory: Path, pattern: str) -> dict[str, list[str]]:
    output = run_process([*build_jmh_command(), "-l"], directory).output
    methods_by_class = defaultdict(list)
    for name, method in sorted(re.findall(r"\.bench\.(?:\w+\.)?([A-Z]\w+)\.(\w+)", output)):
        methods_by_class[name].append(method)
    selected = {
        name: methods for name, methods in methods_by_class.items() if re.search(pattern, name)
    }
    return selected or sys.exit(f"--classes {pattern} matches none of {list(methods_by_class)}.")


def get_suite(class_name: str) -> str | None:
    for prefix, suite in SUITES_BY_CLASS_PREFIX.items():
        if class_name.startswith(prefix):
            return suite
    sys.exit(f"SUITES_BY_CLASS_PREFIX has no entry for {class_name}.")


def write_suite_file(directory: Path, scale: float) -> None:
    for name, statement in CUSTOM_STATEMENTS.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(statement)
    table = f"work/data/tpch/sf{scale:g}/orders"
    (directory / "suite.yml").write_text(f"tables: {{orders: {table}}}\nqueries: sql\nwrites: dml")


def build_commands(
    class_name: str, short_method: str | None, engine: str, scale: float
) -> dict[str, list[str]]:
    """Returns the equivalent commands of the jar and of stock JMH by launcher, in run order."""
    suite = get_suite(class_name)
    arguments = rf"\.{class_name}\.{short_method or '.+'}$ -p engine={engine} -wi 0 -i 1"
    if short_method and class_name in SHORT_PARAMETERS:
        arguments += f" -p {SHORT_PARAMETERS[class_name]}"
    if suite is None:
        arguments += f" -p fileCount={max(100, round(scale * FILES_PER_SCALE_FACTOR))}"
    else:
        arguments += f" -p sf={format_scale_factor(suite, scale)}"
    if engine in CATALOGS_BY_ENGINE:
        arguments += f" -p catalog={CATALOGS_BY_ENGINE[engine]}"
    jar_options, variables = "", []
    if class_name.startswith("Custom"):
        jar_options, variables = "--suite suite.yml", ["LAKEMARK_SUITE=suite.yml"]
    elif suite in ("taxi", "clickbench"):
        jar_options, variables = "--synthetic", ["LAKEMARK_SYNTHETIC=1"]
    jar_command = build_command(f"{arguments} {jar_options}")
    return {
        "jar, first run": jar_command,
        **({} if short_method else {"jar": jar_command}),
        "stock JMH": ["env", *variables, *build_jmh_command(), *arguments.split()],
    }


def parse_load_seconds(output: str) -> float:
    """Returns the total duration of the untimed loads that `output` reports."""
    durations = " ".join(re.findall(r"Loaded \S+ in (.+)", output))
    return sum(
        float(value) * SECONDS_BY_UNIT[unit]
        for value, unit in re.findall(r"([\d.]+) (ms|s|min|h)\b", durations)
    )


def measure_class(
    directory: Path, class_name: str, short_method: str | None, engine: str, scale: float
) -> bool:
    """Returns False if a run failed, or did not execute the same steps as the first run."""
    shutil.rmtree(directory / "work" / "answers", ignore_errors=True)
    expected_steps: set[str] = set()
    for launcher, command in build_commands(class_name, short_method, engine, scale).items():
        label = f"{class_name:<22}SF {scale:<6g}{engine:<9}{launcher:<16}"
        shutil.rmtree(directory / "results", ignore_errors=True)
        run = measure_process(command, directory)
        if run.exit_code == USAGE_EXIT_CODE and "There is nothing to run" in run.output:
            print(f"{label}not supported", flush=True)
            return True
        executions = read_journals(*directory.glob("results/runs/*"))
        steps = {execution["step"] for execution in executions}
        expected_steps = expected_steps or steps
        has_failure = any(execution["status"] not in ("ok", "oom") for execution in executions)
        if run.exit_code != 0 or has_failure or not steps or steps != expected_steps:
            print(
                f"{label}FAILED with exit code {run.exit_code} and {len(steps)} of"
                f" {len(expected_steps)} steps:\n{run.output[-2000:]}",
                flush=True,
            )
            return False
        timed_seconds = get_timed_seconds(directory)
        load_seconds = parse_load_seconds(run.output)
        print(
            f"{label}timed {timed_seconds:7.2f} s  untimed loads {load_seconds:7.2f} s"
            f"  Lakemark {run.seconds - timed_seconds - load_seconds:7.2f} s",
            flush=True,
        )
    return True


def measure_benchmarks(options: SurveyOptions) -> None:
    failure_count = 0
    for scale in options.scales:
        directory = create_scratch_directory("survey")
        write_suite_file(directory, scale)
        generated_suites: set[str] = set()
        methods_by_class = list_methods_by_class(directory, options.class_pattern)
        # A timed load leaves the tables that the suite's other classes then reuse.
        for class_name in sorted(methods_by_class, key=lambda name: name.replace("Load", "")):
            methods = methods_by_class[class_name]
            method = SHORT_METHODS.get(class_name, methods[0]) if options.is_short else None
            suite = get_suite(class_name)
            if suite and suite not in generated_suites:
                generated_suites.add(suite)
                dataset_options = format_dataset_options(suite, scale)
                measure_commands(directory, scale, [f"generate {dataset_options} --no-answers"])
            for engine in options.engines:
                failure_count += not measure_class(directory, class_name, method, engine, scale)
    if failure_count:
        sys.exit(f"{failure_count} combinations of class, engine and scale factor failed.")


def measure_commands(directory: Path, scale: float, commands: Sequence[str]) -> None:
    for command in commands:
        seconds = run_lakemark(directory, command).seconds
        label = re.sub(r"results/runs/\S+", "RUN", command)
        print(f"{label:<72}SF {scale:<6g}{seconds:7.2f} s", flush=True)


def measure_subcommands(options: SurveyOptions) -> None:
    """Runs each subcommand on the data, tables and results of one TPC-H run of all engines."""
    engines = ",".join(options.engines)
    for scale in options.scales:
        directory = create_scratch_directory("survey")
        dataset_options = format_dataset_options("tpch", scale)
        pattern = "TpchAnalytical.q06" if options.is_short else "TpchAnalytical"
        benchmarks = f"{pattern} -p engine={engines} -p sf={scale:g} -wi 0 -i 2"
        measure_commands(
            directory, scale, [f"generate {dataset_options}", f"{benchmarks} --dry-run"]
        )
        run_lakemark(directory, benchmarks)
        [run] = (path.relative_to(directory) for path in directory.glob("results/runs/*/"))
        commands = [
            f"compare {run} {run}",
            f"compare {run} {run} --explain",
            f"convert {run}",
            "history",
            "report",
            "plot results",
            "export",
            "export --jmh bencher.json",
            "export --catalog ducklake",
            "sql tpch",
            f"init work/data/tpch/sf{scale:g}",
            f"answers {dataset_options} --engine {engines} --only q06",
            *(f"doctor --engine {engine}" for engine in options.engines),
            "clean --yes",
        ]
        measure_commands(directory, scale, commands)
