"""The duration, error rates and bias of paired comparisons."""

import math
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from ..process import build_command
from ..results import read_csv
from .overhead import compute_geomean_of_medians
from .timing import print_ratio
from .trials import (
    TRIALS_DIRECTORY,
    TrialOptions,
    TrialRunner,
    print_count,
    read_json,
    set_slowdown,
)

RUN_OPTIONS = "--precision 2 --max-time 5m"
TRIAL_COUNT = 20
MAX_ERROR_RATE = 1 / 20
MEAN_LOAD_PHASE_SECONDS = 3


@dataclass(frozen=True)
class Outcome:
    """The result of `compare` for one engine against `base`."""

    fails_gate: bool
    is_mean_slower: bool
    slower_steps: list[str]
    summary: str


def compare_engine(runner: TrialRunner, trial: int, engine: str) -> Outcome:
    [run_directory] = (runner.results_directory / str(trial)).glob("runs/*/")
    # At a small scale factor, the default floor of 1 ms would hide both errors and slowdowns.
    options = f"--base base --new {engine} --threshold 2 --floor 0".split()
    output, exit_code = read_json("compare", run_directory, *options)
    [comparison] = output["comparisons"]
    mean = comparison["geomean"]
    slower_steps = [step["name"] for step in comparison["steps"] if step["verdict"] == "slower"]
    summary = (
        f"{engine} {mean['ratio']:.3f} ({mean['low']:.3f} to {mean['high']:.3f})"
        f" {mean['verdict']}, slower steps [{' '.join(slower_steps)}], exit code {exit_code}"
    )
    return Outcome(exit_code != 0, mean["verdict"] == "slower", slower_steps, summary)


def run_comparison(runner: TrialRunner, trial: int) -> tuple[float, list[Outcome]]:
    """Returns the invocation's seconds, and the outcome of each engine after the first."""
    seconds = runner.run_trial(str(trial)).seconds
    outcomes = [compare_engine(runner, trial, engine) for engine in runner.engines[1:]]
    rows = read_csv(runner.results_directory / str(trial) / "time.csv")
    round_count = len({row.get("fork") for row in rows})
    summaries = "; ".join(outcome.summary for outcome in outcomes)
    print(f"  trial {trial + 1}: {seconds:.0f} s, {round_count} rounds; {summaries}", flush=True)
    return seconds, outcomes


def print_error_count(label: str, errors: list[bool]) -> None:
    print_count(label, sum(errors), len(errors), sum(errors) <= MAX_ERROR_RATE * len(errors))


def measure_precision_time(options: TrialOptions) -> None:
    runner = TrialRunner(options, ["base", "identical"], RUN_OPTIONS)
    seconds = [run_comparison(runner, trial)[0] for trial in range(options.trial_count or 3)]
    print_ratio("two identical targets: longest invocation / limit", max(seconds), 180, "s", 1)


def measure_error_rates(options: TrialOptions) -> None:
    percent = options.get_slowdown(5)
    runner = TrialRunner(options, ["base", "identical", "slowed"], RUN_OPTIONS)
    set_slowdown("slowed", percent)
    trials = [
        run_comparison(runner, trial)[1] for trial in range(options.trial_count or TRIAL_COUNT)
    ]
    print_error_count("false alarms", [identical.fails_gate for identical, _ in trials])
    print_error_count(
        f"missed slowdowns of {percent:g} %", [not slowed.is_mean_slower for _, slowed in trials]
    )


def measure_single_query(options: TrialOptions) -> None:
    """Slows another query in each trial."""
    percent = options.get_slowdown(25)
    runner = TrialRunner(options, ["base", "slowed"], RUN_OPTIONS)
    queries = list(options.queries) or [f"q{number:02}" for number in range(1, 23)]
    random.Random(1).shuffle(queries)
    misses = []
    for trial in range(options.trial_count or 3):
        query = queries[trial % len(queries)]
        command = build_command(f"sql tpch {query} --sf {options.scale}")
        sql = subprocess.check_output(command, cwd=TRIALS_DIRECTORY, text=True)
        set_slowdown("slowed", percent, sql.strip(";\n"))
        print(f"  slowing {query}", flush=True)
        _, [outcome] = run_comparison(runner, trial)
        misses.append(outcome.slower_steps != [query])
    print_error_count(f"trials that did not name exactly the query slowed by {percent:g} %", misses)


@contextmanager
def run_switching_load() -> Iterator[None]:
    """Keeps one core alternately busy and idle, for exponentially distributed times."""
    stopped = Event()

    def switch_load() -> None:
        generator = random.Random(1)
        while not stopped.wait(generator.expovariate(1 / MEAN_LOAD_PHASE_SECONDS)):
            end = time.monotonic() + generator.expovariate(1 / MEAN_LOAD_PHASE_SECONDS)
            while time.monotonic() < end and not stopped.is_set():
                pass

    thread = Thread(target=switch_load)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def measure_false_alarms_under_load(options: TrialOptions) -> None:
    runner = TrialRunner(options, ["base", "identical"], RUN_OPTIONS)
    with run_switching_load():
        alarms = [
            run_comparison(runner, trial)[1][0].fails_gate
            for trial in range(options.trial_count or TRIAL_COUNT)
        ]
    print_error_count("false alarms beside a switching load", alarms)


def measure_geomean(runner: TrialRunner, name: str, engines: list[str]) -> float:
    """Returns the geometric mean of the queries' median times on `engines`, in milliseconds."""
    runner.run_trial(name, engines)
    directory = runner.results_directory / name
    schedules = {row.get("schedule") for row in read_csv(directory / "logs.csv")}
    if len(engines) > 1 and schedules != {"interleaved"}:
        sys.exit(f"The schedule in {directory} is {schedules}; expected interleaved.")
    rows = [row for row in read_csv(directory / "time.csv") if row["engine"] == engines[0]]
    return compute_geomean_of_medians([(row["query"], float(row["duration_ms"])) for row in rows])


def measure_interleaving_bias(engine_type: str, options: TrialOptions) -> None:
    """Each trial is one invocation of an engine alone, and one beside an identical engine."""
    engines = ["base", "identical"] if engine_type == "duckdb" else ["spark-a", "spark-b"]
    runner = TrialRunner(options, engines, "-i 3", engine_type)
    log_ratios = []
    for trial in range(options.trial_count or 10):
        sides = [("alone", engines[:1]), ("interleaved", engines)]
        millis = {
            side: measure_geomean(runner, f"{trial}-{side}", side_engines)
            for side, side_engines in (sides if trial % 2 == 0 else sides[::-1])
        }
        ratio = millis["interleaved"] / millis["alone"]
        log_ratios.append(math.log(ratio))
        print(
            f"  trial {trial + 1}: interleaved {millis['interleaved']:.1f} ms"
            f" / alone {millis['alone']:.1f} ms = {ratio:.3f}",
            flush=True,
        )
    ratio = math.exp(statistics.mean(log_ratios))
    error = statistics.stdev(log_ratios) / len(log_ratios) ** 0.5 if log_ratios[1:] else math.nan
    print(
        f"{engine_type}: interleaved / alone = {ratio:.3f}, standard error {error:.3f}"
        f"  target 0.98 to 1.02  {'met' if abs(ratio - 1) <= 0.02 else 'MISSED'}",
        flush=True,
    )
