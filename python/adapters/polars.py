"""Polars, through its SQL interface or, for an override, its lazy frames."""

import glob
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from inspect import signature
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from adapter import Adapter, Column, Context, Namespace, Source, Table, get_versions
from object_store import get_storage_options
from polars_rewriter import rewrite_sql
from sql_rewriter import find_table_names
from upsert import Append, Write, is_write, parse_insert, parse_write

if TYPE_CHECKING:
    from delta_namespace import DeltaNamespace
    from iceberg_namespace import IcebergNamespace

# Polars limits a file by the in-memory size of its rows. Its Iceberg sink assumes this ratio too.
COMPRESSION_RATIO = 4
# The fixed codec and target file size of Polars' own Delta writer.
NATIVE_DELTA_SETTINGS = ("zstd", 512 << 20)
# Disables COPY ... TO. The user's own interpreter may have a Polars from before that option.
SQL_CONTEXT_OPTIONS: dict[str, Any] = (
    {"allow_file_writes": False}
    if "allow_file_writes" in signature(pl.SQLContext.__init__).parameters
    else {}
)

TYPES: dict[str, pl.DataType] = {
    "smallint": pl.Int16(),
    "integer": pl.Int32(),
    "bigint": pl.Int64(),
    "float": pl.Float32(),
    "double": pl.Float64(),
    "boolean": pl.Boolean(),
    "date": pl.Date(),
    "timestamp": pl.Datetime("us"),
    "text": pl.String(),
    "binary": pl.Binary(),
}
# Iceberg has no 16-bit integer.
ICEBERG_TYPES = {**TYPES, "smallint": pl.Int32()}


def get_data_type(column: Column, types: Mapping[str, pl.DataType] = TYPES) -> pl.DataType:
    if column.kind == "decimal":
        return pl.Decimal(column.precision, column.scale)
    children = {child.name: get_data_type(child, types) for child in column.children}
    if column.kind == "list":
        return pl.List(children["element"])
    if column.kind == "map":
        return pl.Map(children["key"], children["value"])
    return pl.Struct(children) if children else types[column.kind]


def get_schema(columns: Sequence[Column]) -> dict[str, pl.DataType]:
    return {column.name: get_data_type(column) for column in columns}


def scan_files(files: Sequence[str]) -> pl.LazyFrame:
    return pl.scan_parquet(list(files), glob=False, hive_partitioning=False)


def scan_source(source: Source) -> pl.LazyFrame:
    """Returns every stored column. A cast would keep filters from reaching the scan."""
    options = get_storage_options(source.s3) or None
    if source.format == "delta":
        return pl.scan_delta(source.location, version=source.version, storage_options=options)
    if source.format == "iceberg":
        from iceberg_namespace import open_source

        return pl.scan_iceberg(open_source(source), snapshot_id=source.version)
    files = list(source.files)
    if source.stored_table is None:
        return pl.scan_parquet(
            files,
            glob=False,
            hive_partitioning=bool(source.partition_keys),
            hive_schema=get_schema(source.get_partition_columns()) or None,
            storage_options=options,
        )
    schema = get_schema(source.stored_table.columns)
    if source.format == "json":
        return pl.scan_ndjson(list(map(glob.escape, files)), schema=schema, storage_options=options)
    return pl.scan_csv(
        files,
        glob=False,
        schema=schema,
        separator=source.delimiter,
        null_values="",
        storage_options=options,
    )


class Engine(Adapter):
    delta: DeltaNamespace
    iceberg: IcebergNamespace

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.source_columns: dict[str, list[pl.Expr]] = {}
        # Always passed explicitly, because Polars defaults to streaming.
        self.mode: Literal["streaming", "in-memory"] = (
            "streaming" if context.keys.get("mode", "").lower() == "streaming" else "in-memory"
        )
        self.writes: dict[str, Write] = {}
        self.is_iceberg = False

    def get_version(self) -> str:
        return pl.__version__

    def get_settings(self) -> Mapping[str, str]:
        return {
            **self.context.settings,
            "mode": self.mode,
            "threads": str(pl.thread_pool_size()),
            **get_versions("deltalake", "pyiceberg", "sqlglot"),
            # Without this optional package, Polars plans Iceberg scans with PyIceberg.
            **(get_versions("polars-iceberg") if find_spec("polars_iceberg") else {}),
        }

    def attach(self, namespace: Namespace) -> None:
        """Imports only the format's own library: the other would count against a memory cap."""
        super().attach(namespace)
        self.is_iceberg = namespace.format == "iceberg"
        if namespace.format == "delta":
            from delta_namespace import DeltaNamespace

            self.delta = DeltaNamespace.of(namespace)
        elif namespace.format == "iceberg":
            from iceberg_namespace import IcebergNamespace

            self.iceberg = IcebergNamespace(namespace)

    def register_sources(self, sources: Sequence[Source]) -> None:
        """Opens each table, which also imports its format's library outside a timer."""
        super().register_sources(sources)
        for source in sources:
            names = source.match_columns(scan_source(source).collect_schema().names())
            self.source_columns[source.table.name] = [
                pl.col(stored) if stored == name else pl.col(stored).alias(name)
                for name, stored in names.items()
            ]

    def get_delegate_libraries(self) -> Mapping[str, str]:
        if self.namespace.format != "delta":
            return {}
        loader = (
            {}
            if self.uses_native_delta_sink()
            else {"load": self.delta.get_delegate_libraries()["merge"]}
        )
        return {**loader, **self.delta.get_delegate_libraries()}

    def uses_native_delta_sink(self) -> bool:
        return (
            self.namespace.compression,
            self.namespace.target_file_size,
        ) == NATIVE_DELTA_SETTINGS

    def rewrite_sql(self, sql: str, tables: Sequence[Table]) -> str:
        """Fills the caches, so that SQLGlot never runs inside a timer."""
        if not is_write(sql):
            rewritten = rewrite_sql(sql, tables)
            find_table_names(rewritten)
            return rewritten
        if self.is_iceberg or not parse_insert(sql):
            self.writes[sql] = parse_write(sql, tables, lambda q: self.rewrite_sql(q, tables))
        return sql

    def check_read_only(self, sql: str) -> str:
        # Other statements change only the SQLContext, which lasts for one query.
        return "it is a DML statement" if is_write(sql) else ""

    def run(self, sql: str) -> pl.DataFrame | None:
        write = self.writes.get(sql)
        if isinstance(write, Append):
            self.write_table(write.table, write.source)
        elif write:
            self.delta.execute(write, lambda query: self.collect(self.build_frame(query)))
        elif insert := parse_insert(sql):
            self.delta.insert(insert, self.tables[insert.table])
        else:
            return self.collect(self.build_frame(sql))
        return None

    def collect(self, frame: pl.LazyFrame) -> pl.DataFrame:
        return frame.collect(engine=self.mode)

    def to_arrow(self, result: pl.DataFrame) -> Any:
        return result.to_arrow()

    def explain(self, sql: str) -> str:
        return self.build_frame(sql).explain(engine=self.mode)

    def load(self, table: Table, files: Sequence[str]) -> None:
        self.write(table, scan_files(files))

    def write_table(self, table: Table, select: str) -> None:
        self.write(table, self.build_frame(select))

    def compact(self, table: str) -> Sequence[str]:
        return self.delta.compact(table)

    def vacuum(self, table: str) -> Sequence[str]:
        return self.delta.vacuum(table)

    def scan(self, name: str) -> pl.LazyFrame:
        """Reopens the table, so each query reads its metadata. Users' query functions call this."""
        if name in self.sources:
            return scan_source(self.sources[name]).select(self.source_columns[name])
        if name in self.staged_files:
            return scan_files(self.staged_files[name])
        if name in self.csv_files:
            schema = get_schema(self.tables[name].columns)
            return pl.scan_csv(self.csv_files[name], schema=schema, glob=False)
        if self.namespace.format == "iceberg":
            return pl.scan_iceberg(self.iceberg.open_table(name))
        options = get_storage_options(self.namespace.s3) or None
        if self.namespace.format == "delta":
            return pl.scan_delta(self.namespace.get_table_location(name), storage_options=options)
        return pl.scan_parquet(
            self.namespace.get_table_location(name) + "/",
            glob=False,
            hive_partitioning=False,
            storage_options=options,
        )

    def build_frame(self, sql: str) -> pl.LazyFrame:
        frames = {name: self.scan(name) for name in find_table_names(sql) & self.tables.keys()}
        return pl.SQLContext(frames, **SQL_CONTEXT_OPTIONS).execute(sql, eager=False)

    def write(self, table: Table, rows: pl.LazyFrame) -> None:
        types = ICEBERG_TYPES if self.namespace.format == "iceberg" else TYPES
        rows = rows.select(
            pl.col(column.name).cast(get_data_type(column, types)) for column in table.columns
        )
        if table.sorted_by:
            rows = rows.sort(table.sorted_by)
        directory = self.namespace.get_table_location(table.name)
        options = get_storage_options(self.namespace.s3) or None
        codec: Any = self.namespace.compression
        if self.namespace.format == "iceberg":
            target = self.iceberg.open_table(table.name)
            rows.sink_iceberg(target, mode="append", compression=codec, engine=self.mode)
        elif self.namespace.format == "delta" and self.uses_native_delta_sink():
            rows.sink_delta(directory, mode="append", storage_options=options, engine=self.mode)
        elif self.namespace.format == "delta":
            # Given write options, sink_delta also calls delta-rs, but discards the sort order.
            batches: Any = rows.collect_batches(
                maintain_order=bool(table.sorted_by), lazy=True, engine=self.mode
            )
            self.delta.append(table.name, batches)
        else:
            size = COMPRESSION_RATIO * self.namespace.target_file_size
            rows.sink_parquet(
                pl.PartitionBy(directory, approximate_bytes_per_file=size),
                compression=codec,
                mkdir=True,
                storage_options=options,
                engine=self.mode,
            )
