"""Injects a temporary outage of an S3 server or a REST catalog."""

import http.client
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

from ..process import build_source_command, wait_until
from . import invariants
from .proxy import LOOPBACK, OUTAGE_SECONDS, Outage, Proxy
from .trial import PhaseEndedError, Trial
from .workspace import FAULTS_DIR, InjectionError, InvariantError, Run, Workspace

BENCHMARKS = "TpchLoad TpchRefresh.rf1 TpchAnalytical.q01 -wi 0 -i 1"
# Short enough that a stall makes the parent kill the child.
TIMEOUT_OPTION = "--timeout 4s"
# The approximate number of requests that BENCHMARKS sends.
REQUEST_COUNTS = {"s3-ducklake": 100, "s3-iceberg": 300, "rest": 150}


def wait_for_output(server: Run, pattern: str) -> re.Match[str]:
    wait_until(lambda: bool(re.search(pattern, server.read_output())) or server.has_exited(), 120)
    match = re.search(pattern, server.read_output())
    if not match:
        raise InjectionError(
            f"The server of {server.log.name} did not start:\n{server.read_output()}"
        )
    return match


def send_request(port: int, method: str, path: str) -> str:
    connection = http.client.HTTPConnection(LOOPBACK, port)
    connection.request(method, path)
    return connection.getresponse().read().decode()


def start_s3(workspace: Workspace) -> int:
    moto = Path(os.environ.get("LAKEMARK_TEST_MOTO", FAULTS_DIR / "moto")).resolve()
    if not (moto / "bin/moto_server").exists():
        subprocess.run([sys.executable, "-m", "venv", moto], check=True)
        packages = ["moto[s3]==5.2.7", "flask", "flask-cors"]
        subprocess.run(
            [moto / "bin/pip", "install", "--quiet", "--only-binary=:all:", *packages], check=True
        )
    server = workspace.start_process(
        "s3", [str(moto / "bin/moto_server"), "-H", LOOPBACK, "-p", "0"]
    )
    port = int(wait_for_output(server, r"Running on http://[\d.]+:(\d+)\s")[1])
    send_request(port, "PUT", "/faults")
    return port


def start_catalog(workspace: Workspace, s3_port: int) -> tuple[int, str]:
    workspace.write_file(
        "server.yml", f"type: local\nwarehouse_path: s3://faults/lake\n{format_s3_config(s3_port)}"
    )
    command = build_source_command(Path(__file__).with_name("CatalogServer.java"), "server.yml")
    server = workspace.start_process("catalog", command)
    match = wait_for_output(server, r"Serving (\d+) (\S+) now")
    return int(match[1]), match[2]


def format_s3_config(port: int) -> str:
    return (
        f"s3_endpoint: http://{LOOPBACK}:{port}\n"
        "s3_access_key_id: dummy-key-id\ns3_secret_access_key: dummy-secret-key"
    )


def inject_outage(kind: str, outage: Outage, workspace: Workspace, phase_fraction: float) -> None:
    workspace.copy_dataset("tpch")
    s3_port = start_s3(workspace)
    upstream_port, token = start_catalog(workspace, s3_port) if kind == "rest" else (s3_port, "")
    proxy = Proxy(upstream_port, outage, round(phase_fraction * REQUEST_COUNTS[kind]))
    port = proxy.server_port
    configs = {
        "s3-ducklake": f"type: ducklake\ndata_path: s3://faults/lake\n{format_s3_config(port)}",
        "s3-iceberg": f"type: local\nwarehouse_path: s3://faults/lake\n{format_s3_config(port)}",
        "rest": f"type: iceberg_rest\nuri: http://{LOOPBACK}:{port}\ntoken: {token}\n"
        + format_s3_config(s3_port),
    }
    workspace.write_file("remote.yml", configs[kind])
    try:
        run = workspace.start_benchmarks(f"{BENCHMARKS} {TIMEOUT_OPTION}", "remote.yml")
        run.wait_for_exit()
        if proxy.outage_end_time is None:
            raise PhaseEndedError
        proxy.end_outage()
        invariants.check_recovery(workspace, run, BENCHMARKS, "remote.yml")
        # A file whose commit was not acknowledged is in no table, so a REST purge cannot find it.
        if kind != "rest" and "<Key>" in send_request(s3_port, "GET", "/faults?list-type=2"):
            raise InvariantError("objects still exist on S3 after the run")
    finally:
        proxy.shutdown()
        proxy.server_close()


def create_trials(random: Random, *kinds: str) -> list[Trial]:
    return [
        Trial(outage, kind, partial(inject_outage, kind, outage), random.random())
        for kind in kinds
        for outage in OUTAGE_SECONDS
    ]
