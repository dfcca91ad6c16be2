"""Injects faults into Lakemark runs, and checks the invariants afterwards."""

import argparse
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable
from random import Random

from ..process import COMMAND_HELP
from . import (
    clone_kill,
    concurrency,
    corruption,
    disk_full,
    process_kill,
    self_test,
    server_outage,
    simulated_store,
)
from .trial import PhaseEndedError, Trial
from .workspace import FAULTS_DIR, InjectionError, InvariantError, Workspace

CASES: dict[str, Callable[[Random, int], list[Trial]]] = {
    "checks": lambda random, _: self_test.create_trials(),
    "kill": process_kill.create_trials,
    "disk": lambda random, _: disk_full.create_trials(random),
    "s3": lambda random, _: server_outage.create_trials(random, "s3-ducklake", "s3-iceberg"),
    "rest": lambda random, _: server_outage.create_trials(random, "rest"),
    "store": lambda random, _: simulated_store.create_trials(random),
    "clone": lambda random, _: clone_kill.create_trials(random),
    "together": lambda random, _: concurrency.create_trials(),
    "damage": lambda random, _: corruption.create_trials(),
}


def run_trial(name: str, trial: Trial) -> str:
    """Retries with an earlier injection if the phase ends first. A failure keeps the workspace."""
    for multiplier in (1, 1 / 2, 1 / 8, 0):
        phase_fraction = trial.phase_fraction * multiplier
        workspace = Workspace(FAULTS_DIR / name)
        try:
            trial.run(workspace, phase_fraction)
        except PhaseEndedError:
            continue
        finally:
            workspace.stop_processes()
        shutil.rmtree(workspace.directory)
        return f"at {phase_fraction:.2f}, " if trial.phase_fraction else ""
    raise InjectionError("The phase ended before the injection in every attempt.")


def parse_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/faults", description=__doc__, epilog=COMMAND_HELP
    )
    parser.add_argument("--seed", type=int, default=Random().randrange(10**6))
    parser.add_argument("--kills", type=int, default=50, help="trial count of the case kill (50)")
    parser.add_argument(
        "--trials", type=parse_range, metavar="N[-M]", help="run only these trials of each case"
    )
    parser.add_argument(
        "cases", nargs="*", choices=CASES, metavar="CASE", help="any of %(choices)s (default: all)"
    )
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    print(f"Seed {arguments.seed}", flush=True)
    pass_counts: Counter[str] = Counter()
    violation_count = not_injected_count = 0
    for case in arguments.cases or CASES:
        trials = CASES[case](Random(f"{arguments.seed} {case}"), arguments.kills)
        for number, trial in enumerate(trials, 1):
            if arguments.trials and number not in arguments.trials:
                continue
            name, start = f"{case}-{number}", time.monotonic()
            try:
                outcome = f"ok ({run_trial(name, trial)}{time.monotonic() - start:.0f} s)"
                pass_counts[f"{case} {trial.category}"] += 1
            except InvariantError as error:
                outcome = f"VIOLATION, see {FAULTS_DIR / name}: {error}"
                violation_count += 1
            except InjectionError as error:
                outcome = f"NOT INJECTED. {error}"
                not_injected_count += 1
            print(f"{name:<12}{trial.category:<14}{trial.description:<36}{outcome}", flush=True)
    print("Passed:", ", ".join(f"{category} {count}" for category, count in pass_counts.items()))
    print(
        f"Seed {arguments.seed}: {violation_count} violations,"
        f" {not_injected_count} faults not injected."
    )
    return 1 if violation_count else 2 if not_injected_count else 0


if __name__ == "__main__":
    sys.exit(main())
