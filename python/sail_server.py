"""Sail's server, on loopback and inside this process, so that it cannot outlive the worker."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory
from urllib.parse import quote

from pysail.spark import SparkConnectServer  # type: ignore[import-untyped]

from adapter import Namespace
from aws_environment import reset_environment
from listener import close_listener
from object_store import get_storage_options
from private_listener import UNREACHABLE_HOST, admit_one_client

ICEBERG_CATALOG = "lake"

_INHERITED_ENVIRONMENT = dict(os.environ)
_IS_LINUX = sys.platform == "linux"


class SailServer:
    """One server per namespace, since Sail reads catalogs and credentials only at startup."""

    def __init__(self, settings: Mapping[str, str], namespace: Namespace) -> None:
        variables = {key.upper(): value for key, value in get_storage_options(namespace.s3).items()}
        for key, value in settings.items():
            variables["SAIL_" + key.upper().replace(".", "__")] = value
        if namespace.format == "iceberg":
            variables["SAIL_CATALOG__LIST"] = _format_catalog_list(namespace.catalog)
        for name in os.environ.keys() - _INHERITED_ENVIRONMENT.keys():
            del os.environ[name]
        os.environ.update(_INHERITED_ENVIRONMENT)
        reset_environment(namespace.s3)
        os.environ.update(variables)
        if "AWS_ACCESS_KEY_ID" in variables and "AWS_SESSION_TOKEN" not in variables:
            # An inherited token belongs to other credentials.
            os.environ.pop("AWS_SESSION_TOKEN", None)
        self._server = SparkConnectServer(UNREACHABLE_HOST if _IS_LINUX else "127.0.0.1", 0)
        self._server.start()

    @contextmanager
    def admit_client(self) -> Iterator[str]:
        """Yields the URL for the one connection that Sail, which has no authentication, accepts."""
        server_address = self._server.listening_address
        with (
            admit_one_client(server_address)
            if _IS_LINUX
            else nullcontext(server_address) as address
        ):
            yield "sc://{}:{}".format(*address)
        close_listener(address)

    def stop(self) -> None:
        self._server.stop()


@contextmanager
def get_url_safe_path(directory: str) -> Iterator[str]:
    """Sail finds no Delta log below a path that a URL must escape, so this yields a symlink."""
    if quote(directory) == directory:
        yield directory
        return
    # TMPDIR is in the work directory, and would need escaping too.
    with TemporaryDirectory(prefix="lakemark-", dir="/tmp") as link_directory:
        os.symlink(directory, f"{link_directory}/lake")
        yield f"{link_directory}/lake"


def _format_catalog_list(properties: Mapping[str, str]) -> str:
    if "credential" in properties or properties.get("rest.auth.type") == "sigv4":
        raise ValueError("Sail signs in to an Iceberg catalog only with a token.")
    options = {
        "name": ICEBERG_CATALOG,
        "type": "iceberg-rest",
        "uri": properties["uri"],
        "warehouse": properties.get("warehouse"),
        "bearer_access_token": properties.get("token"),
    }
    pairs = (
        f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in options.items() if value
    )
    return "[{" + ", ".join(pairs) + "}]"
