"""The environment variables that S3 clients read besides their explicit options."""

import os

from adapter import S3

_INHERITED_ENVIRONMENT = dict(os.environ)


def reset_environment(s3: S3 | None) -> None:
    """Restores the inherited variables, without the user's AWS settings if `s3` is simulated.

    A client would send an inherited session token with the store's keys, and may prefer an
    inherited endpoint or proxy to the store's endpoint.
    """
    for name in list(os.environ):
        if _is_client_variable(name):
            del os.environ[name]
    if s3 and s3.simulated:
        os.environ.update(
            AWS_EC2_METADATA_DISABLED="true",
            # With a trailing checksum, PyArrow stalls for a second after each uploaded part.
            AWS_REQUEST_CHECKSUM_CALCULATION="when_required",
            AWS_CONFIG_FILE=os.devnull,
            AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        )
    else:
        os.environ.update(
            (name, value)
            for name, value in _INHERITED_ENVIRONMENT.items()
            if _is_client_variable(name)
        )


def _is_client_variable(name: str) -> bool:
    return name.upper().startswith("AWS_") or name.upper() in ("HTTP_PROXY", "ALL_PROXY")
