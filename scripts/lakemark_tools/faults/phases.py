"""The phases of a run, and the conditions on its output and files that delimit them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ..process import read_text, wait_until
from .trial import PhaseEndedError
from .workspace import RUN_TIMEOUT_SECONDS, Run, Workspace

type Condition = Callable[[Workspace, Run], bool]

POLL_SECONDS = 0.004


def match_output(pattern: str) -> Condition:
    return lambda _, run: re.search(pattern, run.read_output()) is not None


def match_file(glob: str, pattern: str) -> Condition:
    def is_met(workspace: Workspace, _: Run) -> bool:
        try:
            files = workspace.directory.glob(glob)
            return any(re.search(pattern, read_text(file)) for file in files)
        except FileNotFoundError:
            return False  # The run deleted its scratch directory during the scan.

    return is_met


def match_events(*kinds: str) -> Condition:
    """Matches when the child's event log has events of these `kinds`, in this order."""
    pattern = ".*".join(f'"{kind}":' for kind in kinds)
    return match_file("work/tmp/*/*/events.jsonl", f"(?s){pattern}")


@dataclass(frozen=True)
class Phase:
    name: str
    suite: str | None
    """The suite whose dataset is copied into the workspace before the run."""
    benchmarks: str
    catalogs: tuple[str, ...]
    has_started: Condition
    has_ended: Condition
    duration_seconds: float
    """The approximate duration on two idle cores."""
    files: dict[str, str] = field(default_factory=dict)
    """The text of each file that is written into the workspace before the run."""

    def run_until(self, workspace: Workspace, catalog: str, phase_fraction: float) -> Run:
        """Starts a run, and returns when `phase_fraction` of this phase has elapsed."""
        if self.suite:
            workspace.copy_dataset(self.suite)
        for name, text in self.files.items():
            workspace.write_file(name, text)
        run = workspace.start_benchmarks(self.benchmarks, catalog)

        def wait_for(condition: Condition, timeout_seconds: float) -> bool:
            return wait_until(
                lambda: condition(workspace, run) or run.has_exited(), timeout_seconds, POLL_SECONDS
            )

        wait_for(self.has_started, RUN_TIMEOUT_SECONDS)
        load_factor = max(1.0, os.getloadavg()[0] / (os.cpu_count() or 1))
        if wait_for(self.has_ended, phase_fraction * self.duration_seconds * load_factor):
            raise PhaseEndedError
        return run


QUERIES = "TpchAnalytical.q0[16] -wi 0 -i 1"
DEFAULT_CATALOGS = ("ducklake", "iceberg")
EXTERNAL_CATALOGS = ("external-ducklake.yml", "external-iceberg.yml")

STEP_STARTED = match_events("CaseStarted")
TIMER_STARTED = match_events("Timing")
TIMER_STOPPED = match_events("Timing", "Untimed")
CHILD_FINISHED = match_events("Done")

GENERATE = Phase(
    "generate",
    None,
    f"{QUERIES} TpchRefresh.rf1",
    DEFAULT_CATALOGS,
    match_output("Generating"),
    STEP_STARTED,
    1.0,
)
# The untimed load of the tables that the queries read.
PROVISION = Phase(
    "provision",
    "tpch",
    QUERIES,
    (*DEFAULT_CATALOGS, *EXTERNAL_CATALOGS),
    STEP_STARTED,
    TIMER_STARTED,
    0.9,
)
LOAD = Phase(
    "load",
    "tpch",
    f"TpchLoad {QUERIES}",
    (*DEFAULT_CATALOGS, "delta", *EXTERNAL_CATALOGS),
    TIMER_STARTED,
    TIMER_STOPPED,
    0.4,
)
REFRESH = Phase(
    "refresh",
    "tpch",
    "TpchRefresh TpchAnalytical.q01 -wi 0 -i 3",
    (*DEFAULT_CATALOGS, *EXTERNAL_CATALOGS),
    match_file("results/runs/*/*.log", "TpchRefresh.rf1"),
    CHILD_FINISHED,
    1.0,
)
COMPACTION = Phase(
    "compaction",
    "tpcds",
    "TpcdsCompaction -p dmRounds=1",
    ("ducklake", "external-ducklake.yml", "iceberg"),
    TIMER_STARTED,
    TIMER_STOPPED,
    0.4,
)
INGEST = Phase(
    "ingest",
    None,
    "CdcIngest -p commitCount=12 -p batchRows=200 -p compactEvery=4",
    (*DEFAULT_CATALOGS, *EXTERNAL_CATALOGS),
    TIMER_STARTED,
    TIMER_STOPPED,
    2.0,
)
STREAMING = Phase(
    "streaming",
    None,
    "StreamingIngest -p commitCount=30",
    (*DEFAULT_CATALOGS, "ducklake-inlined", *EXTERNAL_CATALOGS),
    TIMER_STARTED,
    CHILD_FINISHED,
    2.5,
)
CONCURRENT_WRITERS = Phase(
    "concurrent",
    None,
    "ConcurrentWriters -p commitCount=4 -p writerCount=3",
    (*DEFAULT_CATALOGS, *EXTERNAL_CATALOGS),
    TIMER_STARTED,
    CHILD_FINISHED,
    2.5,
)
METADATA_BENCHMARKS = "MetadataScale.(count|commit) -p fileCount=400 -wi 0 -i 5"
# Lakemark writes the table's files itself, and registers them in the catalog.
METADATA_REGISTRATION = Phase(
    "registration",
    None,
    METADATA_BENCHMARKS,
    (*DEFAULT_CATALOGS, "delta", *EXTERNAL_CATALOGS),
    match_output("Loading"),
    TIMER_STARTED,
    1.0,
)
METADATA_COMMIT = Phase(
    "metadata",
    None,
    METADATA_BENCHMARKS,
    METADATA_REGISTRATION.catalogs,
    match_file("results/runs/*/*.log", "MetadataScale.commit"),
    CHILD_FINISHED,
    1.0,
)
# Two writers load their copies in turn, each in its own JVM.
WRITER_LOAD = Phase(
    "writer",
    "tpch",
    f"{QUERIES} --writer generator,duckdb",
    (*DEFAULT_CATALOGS, *EXTERNAL_CATALOGS),
    match_output("Loading"),
    match_file("results/runs/*/journal.jsonl", "q01"),
    3.0,
)
# The case `clone` covers writes to tables in place.
CUSTOM_WRITE = Phase(
    "custom write",
    "tpch",
    "CustomWrite --suite shop.yml -wi 0 -i 6",
    (*DEFAULT_CATALOGS, *EXTERNAL_CATALOGS),
    TIMER_STARTED,
    CHILD_FINISHED,
    1.5,
    {
        "shop.yml": "tables: {orders: work/data/tpch/sf0.01/orders}\nwrites: dml",
        "dml/change.sql": "update orders set o_totalprice = o_totalprice + 1 where o_custkey < 99",
    },
)
RESULTS = Phase(
    "results",
    "tpch",
    QUERIES,
    DEFAULT_CATALOGS,
    match_file("results/runs/*/passed.txt", ""),
    match_file("results/.converted", "journal "),
    0.06,
)
