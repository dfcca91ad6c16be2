"""Sends SIGKILL during a user's write, whose clone shares its files with the source table."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from ..process import build_command
from . import invariants
from .phases import CHILD_FINISHED, TIMER_STARTED, Phase
from .trial import PhaseEndedError, Trial
from .workspace import InvariantError, Run, Workspace

CATALOG_TYPES = {"iceberg": "local", "delta": "delta"}
# DuckDB only appends to Delta tables.
STATEMENTS = {
    "iceberg": (
        "merge into orders as t using (select o_orderkey + 1 as id from orders) as s"
        " on t.o_orderkey = s.id when matched then update set o_comment = 'merged'"
    ),
    "delta": "insert into orders select * from orders where o_orderkey % 2 = 0",
}
SUITE = "--suite shop.yml -wi 0"
WRITE = Phase("write", None, f"{SUITE} -i 40", ("source",), TIMER_STARTED, CHILD_FINISHED, 0.5)

type Fault = Callable[[Workspace, Run], None]


def create_source_table(workspace: Workspace, table_format: str, clone_path: str) -> Path:
    """Returns the warehouse that has the table orders of the suite file shop.yml."""
    workspace.copy_dataset("tpch")
    dataset = "work/data/tpch/sf0.01/orders"
    workspace.write_file("sql/count.sql", "select count(*) from orders")
    workspace.write_file("files.yml", f"tables: {{orders: {dataset}}}\nqueries: sql")
    workspace.write_file("lake.yml", f"type: {CATALOG_TYPES[table_format]}\nwarehouse_path: lake")
    load = "--suite files.yml -wi 0 -i 1 --namespace shop --keep-tables"
    invariants.check_run_succeeds(workspace, load, "lake.yml")

    workspace.write_file("dml/change.sql", STATEMENTS[table_format])
    clone_key = f"\nclone_path: {clone_path}" if clone_path else ""
    workspace.write_file("shop.yml", "tables: {orders: lake/shop/orders}\nwrites: dml" + clone_key)
    return workspace.directory / "lake"


def hash_files(directory: Path) -> set[tuple[Path, str]]:
    files = (file for file in directory.rglob("*") if file.is_file())
    return {(file, hashlib.sha256(file.read_bytes()).hexdigest()) for file in files}


def list_clones(workspace: Workspace) -> list[Path]:
    """Includes the records of clones. A kill may leave a lock file without a record."""
    paths = workspace.directory.rglob("lakemark-clone-*")
    return [path for path in paths if path.suffix != ".lock"]


def check_no_clones(workspace: Workspace, event: str) -> None:
    if clones := list_clones(workspace):
        raise InvariantError(f"{clones[0]} still exists after {event}")


def kill_both(workspace: Workspace, run: Run) -> None:
    """Kills the child too, which would otherwise delete its clone when the parent has exited."""
    run.stop()
    invariants.check_clean_exit(run)
    if not any(path.is_dir() for path in list_clones(workspace)):
        raise PhaseEndedError


def kill_both_and_clean(workspace: Workspace, run: Run) -> None:
    kill_both(workspace, run)
    clean = workspace.start_process("clean", build_command("clean --yes --work-dir work"))
    if invariants.check_clean_exit(clean) != 0:
        raise InvariantError(f"clean failed:\n{clean.read_output()}")
    check_no_clones(workspace, "clean")


def kill_child(workspace: Workspace, run: Run) -> None:
    run.kill_children()
    invariants.check_clean_exit(run)
    check_no_clones(workspace, "its run")


def interrupt_write(
    table_format: str, clone_path: str, inject: Fault, workspace: Workspace, phase_fraction: float
) -> None:
    warehouse = create_source_table(workspace, table_format, clone_path)
    expected_hashes = hash_files(warehouse)

    run = WRITE.run_until(workspace, "source", phase_fraction)
    inject(workspace, run)
    invariants.check_same_rows("the source table", expected_hashes, hash_files(warehouse))

    invariants.check_recovery(workspace, run, f"{SUITE} -i 2", "source")
    check_no_clones(workspace, "the next run")
    invariants.check_same_rows("the source table", expected_hashes, hash_files(warehouse))


def create_trials(random: Random) -> list[Trial]:
    combinations: list[tuple[str, str, str, Fault]] = [
        ("iceberg", "", "both JVMs, then clean", kill_both_and_clean),
        ("delta", "clones", "both JVMs, then clean", kill_both_and_clean),
        ("iceberg", "clones", "both JVMs", kill_both),
        ("delta", "", "child", kill_child),
    ]
    return [
        Trial(
            table_format,
            description + (", clone_path" if clone_path else ""),
            partial(interrupt_write, table_format, clone_path, inject),
            random.random(),
        )
        for table_format, clone_path, description, inject in combinations
    ]
