"""Builds Lakemark command lines, and reads the state of processes and their files."""

import os
import shlex
import shutil
import time
from collections.abc import Callable
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parents[2]
LAKEMARK_COMMAND = shlex.split(os.environ.get("LAKEMARK_COMMAND", "")) or [
    "java",
    "-jar",
    str(PROJECT_ROOT / "target" / "benchmarks.jar"),
]
COMMAND_HELP = (
    "To run a build other than target/benchmarks.jar, set"
    " LAKEMARK_COMMAND='java -jar /absolute/path/benchmarks.jar'."
)


def build_command(arguments: str) -> list[str]:
    """Returns the Lakemark command line for whitespace-separated `arguments`."""
    return [*LAKEMARK_COMMAND, *arguments.split()]


def get_class_path() -> str:
    option_index = LAKEMARK_COMMAND.index("-jar" if "-jar" in LAKEMARK_COMMAND else "-cp")
    return LAKEMARK_COMMAND[option_index + 1]


def build_source_command(source: Path, *arguments: str) -> list[str]:
    """Returns the command that runs the Java file `source` on Lakemark's class path."""
    return ["java", "-cp", get_class_path(), str(source), *arguments]


def wait_until(
    condition: Callable[[], bool], timeout_seconds: float, poll_seconds: float = 0.05
) -> bool:
    """Returns False if `condition` is still false after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(poll_seconds)
    return True


def read_text(file: Path) -> str:
    """Returns an empty string if `file` does not exist, as for a process that has exited."""
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError, ProcessLookupError:
        return ""


def read_process_stat(pid: int) -> list[str]:
    """Returns the fields of /proc/PID/stat that follow the command name."""
    return read_text(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()


def recreate_directory(directory: Path) -> Path:
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    return directory
