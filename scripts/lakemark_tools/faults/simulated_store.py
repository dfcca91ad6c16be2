"""Sends SIGKILL to one of the three JVMs of a run on the simulated store."""

from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

from . import invariants
from .phases import CONCURRENT_WRITERS, INGEST, LOAD, METADATA_REGISTRATION, REFRESH, Phase
from .trial import PhaseEndedError, Trial
from .workspace import Workspace

MAIN_CLASSES = {
    "child": "dev.lakemark.launch.ChildMain",
    "server": "dev.lakemark.storage.simulator.ServerMain",
}
WRITABLE_CATALOGS = ("ducklake-s3sim", "iceberg-s3sim")
PHASES = (
    replace(LOAD, catalogs=(*WRITABLE_CATALOGS, "delta-s3sim"), duration_seconds=2.0),
    replace(REFRESH, catalogs=WRITABLE_CATALOGS, duration_seconds=6.0),
    replace(INGEST, catalogs=WRITABLE_CATALOGS, duration_seconds=10.0),
    replace(CONCURRENT_WRITERS, catalogs=WRITABLE_CATALOGS, duration_seconds=6.0),
    replace(METADATA_REGISTRATION, catalogs=WRITABLE_CATALOGS),
)


def kill_process(
    phase: Phase, catalog: str, target: str, workspace: Workspace, phase_fraction: float
) -> None:
    run = phase.run_until(workspace, catalog, phase_fraction)
    if target == "parent":
        run.kill_parent()
    elif not run.kill_jvms(MAIN_CLASSES[target]):
        raise PhaseEndedError
    # The server is in the run's session, so the check for orphaned processes includes it.
    invariants.check_recovery(workspace, run, phase.benchmarks, catalog)


def create_trials(random: Random) -> list[Trial]:
    trials = []
    for phase, target in product(PHASES, ("parent", *MAIN_CLASSES)):
        catalog = random.choice(phase.catalogs)
        run = partial(kill_process, phase, catalog, target)
        trials.append(Trial(phase.name, f"{target}, {catalog}", run, random.random()))
    return trials
