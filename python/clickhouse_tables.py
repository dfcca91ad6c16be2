"""Builds the SQL with which ClickHouse reads files, tables and catalogs."""

import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote, urlsplit

from adapter import S3, Column, Namespace, Table

# ClickHouse has no escape for its glob characters, and "::" selects a file in an archive.
SPECIAL_PATH_PATTERN = re.compile(r"[*?{}]|::")
# ClickHouse requires a warehouse, and a scheme in a table's location. For this name, the embedded
# catalog adds file:// to local paths. The same constant is in RestCatalogHandler.
FILE_URI_WAREHOUSE = "file-uris"
TYPES = {
    "smallint": "Int16",
    "integer": "Int32",
    "bigint": "Int64",
    "float": "Float32",
    "double": "Float64",
    "boolean": "Bool",
    "date": "Date32",
    "timestamp": "DateTime64(6)",
    "text": "String",
}


def quote_literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def quote_identifier(name: str) -> str:
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def format_settings(settings: Mapping[str, str]) -> str:
    return ", ".join(
        f"{quote_identifier(key)} = {quote_literal(value)}" for key, value in settings.items()
    )


def link_special_path(path: str) -> str:
    """Returns `path`, or a symbolic link to it if ClickHouse would read it as a pattern."""
    if not SPECIAL_PATH_PATTERN.search(path):
        return path
    # The link keeps the names in the path, which may be Hive partitions or end in ".gz".
    escaped = SPECIAL_PATH_PATTERN.sub(lambda match: quote(match[0]), path)
    link = Path(tempfile.mkdtemp() + escaped)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(path)
    return str(link)


def get_s3_endpoint(s3: S3) -> str:
    domain = "amazonaws.com.cn" if s3.region.startswith("cn-") else "amazonaws.com"
    return s3.endpoint or f"https://s3.{s3.region}.{domain}"


def format_s3_keys(s3: S3 | None) -> list[str]:
    """Returns no arguments for the AWS credential chain."""
    if s3 and s3.key_id and s3.secret:
        return [quote_literal(key) for key in (s3.key_id, s3.secret, s3.session_token) if key]
    return []


def format_location(directory: str, s3: S3 | None, pattern: str = "") -> str:
    """Returns the leading arguments of a table function for `pattern` below `directory`."""
    if s3 is None:
        return quote_literal(f"{link_special_path(directory)}/{pattern}")
    bucket, _, prefix = directory.partition("://")[2].partition("/")
    endpoint = urlsplit(get_s3_endpoint(s3))
    authority = f"{endpoint.netloc}/{bucket}" if s3.path_style else f"{bucket}.{endpoint.netloc}"
    url = f"{endpoint.scheme}://{authority}/{quote(prefix)}".rstrip("/")
    return ", ".join([quote_literal(f"{url}/{pattern}"), *format_s3_keys(s3)])


def build_parquet_scan(directory: str, s3: S3 | None) -> str:
    location = format_location(directory, s3, "*.parquet")
    return f"{'s3' if s3 else 'file'}({location}, 'Parquet')"


def build_delta_scan(directory: str, s3: S3 | None) -> str:
    return f"{'deltaLakeS3' if s3 else 'deltaLakeLocal'}({format_location(directory, s3)})"


def format_type(column: Column) -> str:
    if column.kind == "decimal":
        return f"Nullable(Decimal({column.precision}, {column.scale}))"
    return f"Nullable({TYPES[column.kind]})"


def format_structure(columns: Iterable[Column]) -> str:
    fields = (f"{quote_identifier(column.name)} {format_type(column)}" for column in columns)
    return quote_literal(", ".join(fields))


def build_csv_scan(table: Table, file: str) -> str:
    path = quote_literal(link_special_path(file))
    return f"file({path}, 'CSVWithNames', {format_structure(table.columns)})"


def build_catalog_engine(namespace: Namespace, vends_credentials: bool) -> str:
    """Returns the ENGINE clause of a database for the Iceberg REST catalog of `namespace`."""
    catalog = namespace.catalog
    settings = {
        "catalog_type": "rest",
        "warehouse": catalog.get("warehouse", FILE_URI_WAREHOUSE),
        "vended_credentials": str(int(vends_credentials)),
    }
    if "token" in catalog:
        settings["auth_header"] = f"Authorization: Bearer {catalog['token']}"
    elif "credential" in catalog:
        settings["catalog_credential"] = catalog["credential"]
        settings["oauth_server_uri"] = catalog["oauth2-server-uri"]
        settings["auth_scope"] = catalog["scope"]
    arguments = [quote_literal(catalog["uri"].rstrip("/") + "/v1")]
    if namespace.s3:
        settings["storage_endpoint"] = get_s3_endpoint(namespace.s3)
        settings["storage_uri_style"] = "path" if namespace.s3.path_style else "virtual_hosted"
        # They go to each table's engine. Without any, ClickHouse refuses the credential chain.
        arguments += format_s3_keys(namespace.s3) or ["'Parquet'"]
    return f"engine = DataLakeCatalog({', '.join(arguments)}) settings {format_settings(settings)}"
