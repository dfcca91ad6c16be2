"""Times Lakemark and its baselines, and prints the ratios."""

import argparse
import shutil
from collections.abc import Callable
from functools import partial

from ..process import COMMAND_HELP
from . import (
    breakdown,
    cdc,
    comparison,
    generation,
    history,
    latency,
    lifecycle,
    memory,
    overhead,
    own_tables,
    reporting,
    scaling,
    simulated_store,
    survey,
)
from .timing import SPEED_DIR
from .trials import TrialOptions

# Each function takes the value of --rounds. Bound numbers are a scale factor and a target ratio.
CASES: dict[str, Callable[[int], None]] = {
    "tpch-generate-1": partial(generation.measure_generation, "tpch", 1, 0.5),
    "tpch-generate-10": partial(generation.measure_generation, "tpch", 10, 0.35),
    "tpcds-generate-1": partial(generation.measure_generation, "tpcds", 1, 0.6),
    "tpcds-generate-10": partial(generation.measure_generation, "tpcds", 10, 0.4),
    "tpch-loaded": overhead.measure_loaded_tables,
    "telemetry": overhead.measure_telemetry,
    "tpch-from-nothing": partial(overhead.measure_first_run, 1, 1.8),
    "tpch-from-nothing-10": partial(overhead.measure_first_run, 10, 1.2),
    "generator-from-nothing": partial(
        overhead.measure_first_run, 1, 0.9, options="--writer generator"
    ),
    "generator-from-nothing-10": partial(
        overhead.measure_first_run, 10, 0.5, options="--writer generator"
    ),
    **{
        f"untimed-{case}-{scale}": partial(breakdown.measure_untimed_share, case, scale, max_ratio)
        for scale, max_ratio in ((10, 0.5), (3, 1.2))
        for case in ("tpch", "tpch-scores", "tpcds", "elt")
    },
    "untimed-clickbench": partial(breakdown.measure_untimed_share, "clickbench", 10, 1.2),
    "own-tables": own_tables.measure_in_place,
    "start-up": latency.measure_startup,
    "default-run": latency.measure_default_run,
    "store-overhead": simulated_store.measure_overhead,
    "store-latency": simulated_store.measure_latency,
    "store-formats": simulated_store.measure_formats,
    "cdc-from-nothing": cdc.measure_first_run,
    "cdc-growth": cdc.measure_growth,
    "metadata-provision": cdc.measure_provisioning,
    "tpcds-from-nothing": lifecycle.measure_tpcds_first_run,
    "tpch-restore": lifecycle.measure_restore,
    "elt-from-nothing": lifecycle.measure_elt_first_run,
    "taxi-large": memory.check_taxi_large,
    "memory-spikes": memory.count_detected_spikes,
    "memory-watchdog": memory.measure_watchdog,
    "worker-round-trip": memory.measure_round_trip,
    **{f"shares-{case}": partial(breakdown.measure_growth, case) for case in breakdown.BENCHMARKS},
    "tpch-scales": scaling.measure_tpch,
    "tpcds-sweep": lifecycle.check_sweep,
    "plot-million": partial(reporting.measure_command, "plot results"),
    "report-million": partial(reporting.measure_command, "report"),
}

# These run only if they are named, because together they take hours at the default scale factor.
TRIAL_CASES: dict[str, Callable[[TrialOptions], None]] = {
    "compare-precision": comparison.measure_precision_time,
    "compare-errors": comparison.measure_error_rates,
    "compare-one-query": comparison.measure_single_query,
    "compare-under-load": comparison.measure_false_alarms_under_load,
    "interleaved-duckdb": partial(comparison.measure_interleaving_bias, "duckdb"),
    "interleaved-spark": partial(comparison.measure_interleaving_bias, "spark"),
    "cdc-sweep-duckdb": partial(cdc.measure_recommendation, "duckdb", "ducklake"),
    "cdc-sweep-spark": partial(cdc.measure_recommendation, "spark", "iceberg"),
    "history": history.measure_change_points,
}

# These also run only if they are named.
SURVEY_CASES: dict[str, Callable[[survey.SurveyOptions], None]] = {
    "every-command": survey.measure_subcommands,
    "every-benchmark": survey.measure_benchmarks,
}


def parse_scales(text: str) -> list[float]:
    return [float(scale) for scale in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/speed", description=__doc__, epilog=COMMAND_HELP)
    parser.add_argument(
        "--rounds", type=int, help="runs of each side, of which the median is used (3; 1 at SF 10)"
    )
    parser.add_argument(
        "cases",
        nargs="*",
        choices=[*CASES, *TRIAL_CASES, *SURVEY_CASES],
        metavar="CASE",
        help="any of %(choices)s (default: all but the trial and survey cases)",
    )
    group = parser.add_argument_group("trial cases", ", ".join(TRIAL_CASES))
    group.add_argument("--trials", type=int, help="the number of trials (default: by case)")
    group.add_argument("--scale", default="1", help="the scale factor (1)")
    group.add_argument("--queries", default="", help="such as q01,q06 (default: all)")
    group.add_argument("--slowdown", type=float, help="in percent (default: by case)")
    group.add_argument(
        "--run-options", help="replaces the case's options, as in --run-options='--repeats 4 -i 2'"
    )
    group = parser.add_argument_group("survey cases", ", ".join(SURVEY_CASES))
    group.add_argument(
        "--scales", type=parse_scales, default="0.01,1,3,10", help="scale factors (%(default)s)"
    )
    group.add_argument("--engines", default="duckdb,spark,polars", help="engines (%(default)s)")
    group.add_argument("--classes", default="", help="a regular expression (default: all classes)")
    group.add_argument(
        "--short", action="store_true", help="run one method per class, with few commits and rounds"
    )
    arguments = parser.parse_args()
    for option, count in (("--trials", arguments.trials), ("--rounds", arguments.rounds)):
        if count is not None and count < 1:
            parser.error(f"{option} must be at least 1, but is {count}")
    latency.build_startup_cache()
    for case in arguments.cases or CASES:
        if case in TRIAL_CASES:
            TRIAL_CASES[case](TrialOptions.from_arguments(case, arguments))
        elif case in SURVEY_CASES:
            engines = arguments.engines.split(",")
            SURVEY_CASES[case](
                survey.SurveyOptions(arguments.scales, engines, arguments.classes, arguments.short)
            )
        else:
            CASES[case](arguments.rounds or (1 if case.endswith("-10") else 3))
        shutil.rmtree(SPEED_DIR / "scratch", ignore_errors=True)


if __name__ == "__main__":
    main()
