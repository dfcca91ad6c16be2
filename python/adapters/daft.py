"""Daft's native runner. It reads and writes all three formats; delta-rs maintains Delta tables."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version
from io import StringIO
from typing import Any

import daft
from daft.io import IOConfig, S3Config

from adapter import S3, Adapter, Context, Namespace, Source, Table, get_versions
from daft_rewriter import add_time_zones, rewrite_sql
from sql_rewriter import find_table_names
from upsert import Append, Write, is_write, parse_insert, parse_write

# Otherwise delta-rs marks its files' text as Utf8View, which Daft cannot read.
NO_STRING_VIEWS = {"datafusion.execution.parquet.schema_force_view_types": "false"}

# The modules that Daft would import inside the first timer, keyed by table format.
LAZY_IMPORTS = {
    "delta": (
        "daft.io.delta_lake.delta_lake_scan",
        "daft.io.writer",
        "daft.io.iceberg.iceberg_write",
    ),
    "iceberg": ("daft.io.iceberg.iceberg_scan", "daft.io.writer", "daft.io.iceberg.iceberg_write"),
}

PARTITION_TYPES = {
    "smallint": daft.DataType.int16(),
    "integer": daft.DataType.int32(),
    "bigint": daft.DataType.int64(),
    "date": daft.DataType.date(),
    "timestamp": daft.DataType.timestamp("us"),
    "text": daft.DataType.string(),
}


class Engine(Adapter):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        daft.set_runner_native(context.threads)
        daft.set_execution_config(
            **{key: _parse_setting(text) for key, text in context.settings.items()}
        )
        # The first query imports PyArrow and NumPy.
        daft.from_pydict({"one": [1]}).sum("one").to_arrow()
        # Cached by rewrite_sql for each statement, so that SQLGlot never runs inside a timer.
        self._table_names_by_sql: dict[str, set[str]] = {}
        self._zoned_sql: dict[str, str] = {}
        self._zoned_columns: dict[str, set[str]] = {}
        self._writes_by_sql: dict[str, Write] = {}

    def get_version(self) -> str:
        return version("daft")

    def get_settings(self) -> Mapping[str, str]:
        dependency_versions = get_versions("deltalake", "pyiceberg", "sqlglot")
        return {
            **super().get_settings(),
            **dependency_versions,
            "threads": str(self.context.threads),
        }

    def attach(self, namespace: Namespace) -> None:
        # Daft does not decode the percent-encoded URI that it gets from delta-rs.
        if namespace.format == "delta" and re.search(r"[^!-~]|[#%?{}]", namespace.root):
            raise ValueError(
                f"Daft cannot read Delta tables in {namespace.root}. Choose a directory whose path"
                " is ASCII, without spaces or any of # % ? { }."
            )
        super().attach(namespace)
        self._zoned_sql = {}
        self._io = _create_io_config(namespace.s3) if namespace.s3 else None
        daft.set_execution_config(parquet_target_filesize=namespace.target_file_size)
        # Imported here, as their memory should not count against a run on Parquet.
        for module in LAZY_IMPORTS.get(namespace.format, ()):
            import_module(module)
        if namespace.format == "delta":
            from delta_namespace import DeltaNamespace

            self._delta = replace(DeltaNamespace.of(namespace), session_config=NO_STRING_VIEWS)
        elif namespace.format == "iceberg":
            from iceberg_namespace import IcebergNamespace

            self._iceberg = IcebergNamespace(namespace)

    def register_tables(self, tables: Sequence[Table]) -> None:
        if self.namespace.format == "delta":
            for table in tables:
                if self._delta.has_deletion_vectors(table.name):
                    raise ValueError(
                        f"The Delta table {table.name} has deletion vectors, which Daft cannot"
                        " apply. Compact the table with another engine first."
                    )
        super().register_tables(tables)

    def register_sources(self, sources: Sequence[Source]) -> None:
        super().register_sources(sources)
        for source in sources:
            for module in LAZY_IMPORTS.get(source.format, ()):
                import_module(module)
            self._zoned_columns[source.table.name] = {
                field.name.lower()
                for field in _read_source(source).schema().to_pyarrow_schema()
                if getattr(field.type, "tz", None)
            }
        for sql in self._table_names_by_sql:
            self._cache_zoned_sql(sql)

    def get_delegate_libraries(self) -> Mapping[str, str]:
        return self._delta.get_delegate_libraries() if self.namespace.format == "delta" else {}

    def rewrite_sql(self, sql: str, tables: Sequence[Table]) -> str:
        if parse_insert(sql):
            return sql
        if is_write(sql):
            write = parse_write(sql, tables, lambda query: self.rewrite_sql(query, tables))
            self._writes_by_sql[sql] = write
            return sql
        tables_by_name = {table.name: table for table in tables}
        rewritten = rewrite_sql(sql, tables_by_name)
        self._table_names_by_sql[rewritten] = tables_by_name.keys() & find_table_names(sql)
        self._cache_zoned_sql(rewritten)
        return rewritten

    def _cache_zoned_sql(self, sql: str) -> None:
        """A statement may be rewritten before or after its tables are registered."""
        names = self._table_names_by_sql[sql] & self.sources.keys()
        columns = {column for name in names for column in self._zoned_columns[name]}
        self._zoned_sql[sql] = add_time_zones(sql, columns)

    def check_read_only(self, sql: str) -> str:
        # Daft's own SQL writes only to a catalog, and none is attached.
        return "it is a DML statement" if is_write(sql) else ""

    def run(self, sql: str) -> daft.DataFrame | None:
        write = self._writes_by_sql.get(sql)
        if isinstance(write, Append):
            raise NotImplementedError("Daft inserts only literal rows, without a column list.")
        if write:
            self._delta.execute(write, lambda query: self._build_frame(query).to_arrow())
        elif insert := parse_insert(sql):
            self._delta.insert(insert, self.tables[insert.table])
        else:
            return self._build_frame(sql).collect()
        return None

    def collect(self, frame: daft.DataFrame) -> daft.DataFrame:
        return frame.collect()

    def to_arrow(self, result: daft.DataFrame) -> Any:
        return result.to_arrow()

    def explain(self, sql: str) -> str:
        text = StringIO()
        self._build_frame(sql).explain(show_all=True, file=text)
        return text.getvalue()

    def load(self, table: Table, files: Sequence[str]) -> None:
        self._write(table, _read_files(files))

    def write_table(self, table: Table, select: str) -> None:
        self._write(table, self._build_frame(select))

    def compact(self, table: str) -> Sequence[str]:
        return self._delta.compact(table)

    def vacuum(self, table: str) -> Sequence[str]:
        return self._delta.vacuum(table)

    def table(self, name: str) -> daft.DataFrame:
        """Returns a lazy scan of the latest version. Users' query functions also call this."""
        if name in self.sources:
            return _read_source(self.sources[name])
        if name in self.staged_files:
            return _read_files(self.staged_files[name])
        if name in self.csv_files:
            return daft.read_csv(_escape_glob(self.csv_files[name]))
        match self.namespace.format:
            case "iceberg":
                return daft.read_iceberg(self._iceberg.open_table(name), io_config=self._io)
            case "delta":
                # Daft rejects a table that enables deletion vectors, even if it has none.
                # register_tables rejects a table that has any.
                return daft.read_deltalake(
                    self.namespace.get_table_location(name),
                    io_config=self._io,
                    ignore_deletion_vectors=True,
                )
        files = f"{_escape_glob(self.namespace.get_table_location(name))}/*.parquet"
        return daft.read_parquet(files, io_config=self._io)

    def _build_frame(self, sql: str) -> daft.DataFrame:
        # Files are staged after the statements that read them have been rewritten.
        names = self._table_names_by_sql[sql] | {name for name in self.staged_files if name in sql}
        frames = {name: self.table(name) for name in names}
        return daft.sql(self._zoned_sql.get(sql, sql), register_globals=False, **frames)

    def _write(self, table: Table, rows: daft.DataFrame) -> None:
        if table.sorted_by:
            rows = rows.sort(list(table.sorted_by), nulls_first=True)
        match self.namespace.format:
            case "iceberg":
                rows.write_iceberg(self._iceberg.open_table(table.name), io_config=self._io)
            case "delta":
                rows.write_deltalake(self._delta.open_table(table.name), io_config=self._io)
            case _:
                directory = self.namespace.get_table_location(table.name)
                rows.write_parquet(directory, self.namespace.compression, io_config=self._io)


def _read_source(source: Source) -> daft.DataFrame:
    io_config = _create_io_config(source.s3) if source.s3 else None
    if source.format == "delta":
        # DaftEngineFactory rejects a snapshot that has a deletion vector.
        frame = daft.read_deltalake(
            source.location, source.version, io_config=io_config, ignore_deletion_vectors=True
        )
    elif source.format == "iceberg":
        from iceberg_namespace import open_source

        frame = daft.read_iceberg(open_source(source), source.version, io_config=io_config)
    else:
        columns = source.get_partition_columns()
        frame = daft.read_parquet(
            [_escape_glob(file) for file in source.files],
            schema={column.name: PARTITION_TYPES[column.kind] for column in columns} or None,
            hive_partitioning=bool(columns),
            io_config=io_config,
        )
    names = source.match_columns(frame.column_names)
    return frame.select(
        *(
            daft.col(stored) if stored == name else daft.col(stored).alias(name)
            for name, stored in names.items()
        )
    )


def _read_files(files: Sequence[str]) -> daft.DataFrame:
    return daft.read_parquet([_escape_glob(file) for file in files])


def _escape_glob(path: str) -> str:
    """Daft treats every path as a glob."""
    return re.sub(r"[][{}*?]", r"\\\g<0>", path)


def _parse_setting(setting: str) -> Any:
    try:
        return json.loads(setting)
    except ValueError:
        return setting


def _create_io_config(s3: S3) -> IOConfig:
    return IOConfig(
        s3=S3Config(
            region_name=s3.region,
            endpoint_url=s3.endpoint,
            key_id=s3.key_id,
            access_key=s3.secret,
            session_token=s3.session_token,
            use_ssl=not (s3.endpoint or "").startswith("http:"),
            force_virtual_addressing=not s3.path_style,
        )
    )
