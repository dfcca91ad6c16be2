"""S3 options for Rust's object_store crate, which delta-rs and Polars both use."""

from adapter import S3


def get_storage_options(s3: S3 | None) -> dict[str, str]:
    if s3 is None:
        return {}
    options = {
        "aws_region": s3.region,
        "aws_virtual_hosted_style_request": str(not s3.path_style).lower(),
        "aws_endpoint_url": s3.endpoint,
        "aws_allow_http": "true" if (s3.endpoint or "").startswith("http:") else None,
        "aws_access_key_id": s3.key_id,
        "aws_secret_access_key": s3.secret,
        "aws_session_token": s3.session_token,
    }
    return {key: value for key, value in options.items() if value is not None}
