"""Builds the query with which ClickHouse reads a user's table at its snapshot."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from urllib.parse import quote

from adapter import Column, Source
from clickhouse_tables import (
    build_delta_scan,
    format_location,
    format_settings,
    format_structure,
    format_type,
    link_special_path,
    quote_identifier,
    quote_literal,
)

TEXT_SETTINGS = {
    "date_time_input_format": "best_effort",
    "format_csv_null_representation": "",
    "input_format_csv_trim_whitespaces": "0",
    "input_format_with_names_use_header": "0",
}


def build_source_select(source: Source, list_columns: Callable[[str], Iterable[str]]) -> str:
    """`list_columns` returns the column names of a query."""
    scan = _build_scan(source)
    stored_names = [*list_columns(f"select * from {scan}"), *source.partition_keys]
    names = source.match_columns(stored_names)
    outputs = ", ".join(
        f"{_build_value(source, column, names[column.name])} as {quote_identifier(column.name)}"
        for column in source.table.columns
    )
    return f"select {outputs} from {scan}"


def _build_value(source: Source, column: Column, stored_name: str) -> str:
    if stored_name in source.partition_keys:
        # ClickHouse's own Hive partitioning infers types, which makes a number of the text 007.
        pattern = quote_literal(f".*/{re.escape(stored_name)}=([^/]*)/")
        text = f"decodeURLComponent(extract(_path, {pattern}))"
        return f"cast(nullIf({text}, '__HIVE_DEFAULT_PARTITION__') as {format_type(column)})"
    if source.format == "csv" and column.kind == "text":
        # ClickHouse reads a quoted empty field as an empty string.
        return f"nullIf({quote_identifier(stored_name)}, '')"
    return quote_identifier(stored_name)


def _build_scan(source: Source) -> str:
    """Returns a table function, followed by the settings that apply to it."""
    settings = {}
    if source.format == "delta":
        function = build_delta_scan(source.location, source.s3)
        settings["delta_lake_snapshot_version"] = str(source.version)
    elif source.format == "iceberg":
        function = _build_iceberg_function(source)
        if source.version is not None:
            settings["iceberg_snapshot_id"] = str(source.version)
    else:
        function = _build_file_function(source)
        settings["glob_expansion_max_elements"] = str(len(source.files) + 1)
        if source.stored_table:
            settings.update(TEXT_SETTINGS, format_csv_delimiter=source.delimiter)
    return f"{function} settings {format_settings(settings)}" if settings else function


def _get_relative_path(address: str, directory: str) -> str:
    """Ignores the schemes, because s3a:// and file: name the same files as s3:// and a path."""
    return address.partition(directory.rpartition("://")[2] + "/")[2]


def _build_iceberg_function(source: Source) -> str:
    function = "icebergS3" if source.s3 else "icebergLocal"
    location = format_location(source.location, source.s3)
    metadata_file = quote_literal(_get_relative_path(source.metadata_file, source.location))
    return f"{function}({location}, settings iceberg_metadata_file_path = {metadata_file})"


def _build_file_function(source: Source) -> str:
    file_format = _describe_file_format(source)
    if source.s3 is None:
        paths = ", ".join(quote_literal(link_special_path(file)) for file in source.files)
        return f"file([{paths}], {file_format})"
    keys = [quote(_get_relative_path(file, source.location)) for file in source.files]
    pattern = keys[0] if len(keys) == 1 else "{" + ",".join(keys) + "}"
    return f"s3({format_location(source.location, source.s3, pattern)}, {file_format})"


def _describe_file_format(source: Source) -> str:
    """Returns the arguments for the format and, for text files, their columns."""
    if source.stored_table is None:
        return "'Parquet'"
    names = {column.name for column in source.table.columns}
    columns = [
        column if column.name.lower() in names else replace(column, kind="text")
        for column in source.stored_table.columns
    ]
    file_format = "CSVWithNames" if source.format == "csv" else "JSONEachRow"
    return f"'{file_format}', {format_structure(columns)}"
