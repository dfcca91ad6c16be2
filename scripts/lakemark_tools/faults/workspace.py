"""The directory of one trial, and the processes that are started in it."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from ..process import build_command, read_process_stat, read_text, recreate_directory, wait_until

FAULTS_DIR = Path(os.environ["FAULTS_DIR"]).resolve()
RUN_TIMEOUT_SECONDS = 240


class InvariantError(Exception):
    """Lakemark violated an invariant."""


class InjectionError(Exception):
    """The fault cannot be injected on this machine."""


class Run:
    """A command in its own session. The session ID also identifies its orphaned processes."""

    def __init__(self, command: list[str], cwd: Path, log: Path) -> None:
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def read_output(self) -> str:
        return read_text(self.log)

    def has_exited(self) -> bool:
        return self.process.poll() is not None

    def wait_for_exit(self) -> int:
        if not wait_until(self.has_exited, RUN_TIMEOUT_SECONDS):
            raise InvariantError(f"{self.log.name} did not exit within {RUN_TIMEOUT_SECONDS} s")
        return self.process.returncode

    def list_live_pids(self) -> list[int]:
        pids = []
        for directory in Path("/proc").glob("[0-9]*"):
            fields = read_process_stat(pid := int(directory.name))
            if fields and fields[0] != "Z" and int(fields[3]) == self.process.pid:
                pids.append(pid)
        return pids

    def kill_parent(self) -> None:
        self.process.kill()

    def kill_children(self) -> None:
        for pid in set(self.list_live_pids()) - {self.process.pid}:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def kill_jvms(self, main_class: str) -> bool:
        """Kills the JVMs of this session that run `main_class`. Returns False if there is none."""
        killed = False
        for pid in self.list_live_pids():
            if main_class in read_text(Path(f"/proc/{pid}/cmdline")).split("\0"):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                    killed = True
        return killed

    def stop(self) -> None:
        self.kill_parent()
        self.process.wait()
        self.kill_children()


class Workspace:
    """Contains a work directory, a results directory, and a directory for external tables."""

    def __init__(self, directory: Path) -> None:
        self.directory = recreate_directory(directory)
        self.work_directory = directory / "work"
        self.results_directory = directory / "results"
        self.external_directory = directory / "external"
        self.runs: list[Run] = []
        self.write_file("external-ducklake.yml", "type: ducklake\ndata_path: external")
        self.write_file("external-iceberg.yml", "type: local\nwarehouse_path: external")

    def write_file(self, name: str, text: str) -> None:
        (self.directory / name).parent.mkdir(exist_ok=True)
        (self.directory / name).write_text(text + "\n", encoding="utf-8")

    def start_process(self, name: str, command: list[str]) -> Run:
        log = self.directory / f"{name}-{len(self.runs)}.log"
        self.runs.append(Run(command, self.directory, log))
        return self.runs[-1]

    def start_benchmarks(self, benchmarks: str, catalog: str) -> Run:
        options = f"-p sf=0.01 -p catalog={catalog} --work-dir work --results-dir results"
        return self.start_process("run", build_command(f"{benchmarks} {options}"))

    def copy_dataset(self, suite: str) -> None:
        """Copies a cached dataset into the work directory, so that the trial skips generation."""
        cache_directory = FAULTS_DIR / f"data-{suite}"
        if not cache_directory.exists():
            workspace = Workspace(self.directory / "generating")
            arguments = f"generate --suite {suite} --sf 0.01 --dm-sets 1 --work-dir work"
            run = workspace.start_process("generate", build_command(arguments))
            self.runs.append(run)
            if run.wait_for_exit() != 0:
                raise InvariantError(f"generate --suite {suite} failed: {run.read_output()}")
            workspace.work_directory.rename(cache_directory)
        shutil.copytree(cache_directory, self.work_directory, dirs_exist_ok=True)

    def list_run_directories(self) -> set[Path]:
        return set(self.results_directory.glob("runs/*"))

    def stop_processes(self) -> None:
        for run in self.runs:
            run.stop()
