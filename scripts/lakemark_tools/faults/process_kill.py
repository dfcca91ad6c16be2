"""Sends SIGKILL to the parent or the child JVM, in each phase in round-robin order."""

from functools import partial
from random import Random

from . import invariants, phases
from .phases import RESULTS, Phase
from .trial import Trial
from .workspace import Workspace

PHASES = (
    phases.GENERATE,
    phases.LOAD,
    phases.REFRESH,
    RESULTS,
    phases.PROVISION,
    phases.COMPACTION,
    phases.INGEST,
    phases.STREAMING,
    phases.CONCURRENT_WRITERS,
    phases.METADATA_REGISTRATION,
    phases.METADATA_COMMIT,
    phases.WRITER_LOAD,
    phases.CUSTOM_WRITE,
)


def kill_process(
    phase: Phase, catalog: str, target: str, workspace: Workspace, phase_fraction: float
) -> None:
    run = phase.run_until(workspace, catalog, phase_fraction)
    if target == "parent":
        run.kill_parent()
    else:
        run.kill_children()
        invariants.check_clean_exit(run)
        invariants.check_no_data_files(workspace.external_directory)
    invariants.check_recovery(workspace, run, phase.benchmarks, catalog)


def create_trials(random: Random, trial_count: int) -> list[Trial]:
    trials = []
    for index in range(trial_count):
        phase = PHASES[index % len(PHASES)]
        catalog = random.choice(phase.catalogs)
        # The child exits before the results are written.
        target = "parent" if phase is RESULTS else random.choice(("parent", "child"))
        run = partial(kill_process, phase, catalog, target)
        trials.append(Trial(phase.name, f"{target}, {catalog}", run, random.random()))
    return trials
