"""Sail, or any other Spark Connect server, through PySpark's client."""

import os
import signal
import traceback
import uuid
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from adapter import S3, Adapter, Column, Context, Namespace, Source, Table, get_versions
from delta_namespace import DELTA_RS, DeltaNamespace
from sail_rewriter import find_table_names, widen_divisions
from sail_server import ICEBERG_CATALOG, SailServer, get_url_safe_path
from spark_connect import Connection, SparkConnectError

SERVER_PREFIX = "sail."
# WorkerProcess has the same exit code, and kills the worker 5 seconds after SIGTERM.
CANCELLATION_CONFIRMED_EXIT_CODE = 75
CANCELLATION_TIMEOUT_SECONDS = 3
SPARK_TYPES = {"integer": "int", "text": "string", "timestamp": "timestamp_ntz"}


class Engine(Adapter):
    spark: Connection
    pending_namespace: str | None
    """The tables' namespace, until USE NAMESPACE has been executed for it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.remote = context.keys.get("remote")
        self.exit_stack = ExitStack()
        self.source_frames: dict[str, Any] = {}
        """Delta and Iceberg sources by name. A view would cache their metadata."""
        self.server_settings: dict[str, str] = {}
        self.session_settings = {
            "spark.sql.ansi.enabled": "false",
            "spark.sql.session.timeZone": "UTC",
        }
        if not self.remote:
            self.server_settings = {
                "execution.default_parallelism": str(context.threads),
                # A repeated query must read the files' footers again.
                "parquet.file_metadata_cache.type": "none",
                "parquet.file_statistics_cache.type": "none",
                # The session holds the tables, and may be idle while answers are computed.
                "spark.session_timeout_secs": str(7 * 24 * 3600),
            }
        for key, value in context.settings.items():
            if not key.startswith(SERVER_PREFIX):
                self.session_settings[key] = value
            elif self.remote:
                raise ValueError(f"{key} cannot be set on a remote server. Remove it.")
            else:
                self.server_settings[key.removeprefix(SERVER_PREFIX)] = value

    def get_version(self) -> str:
        if not self.remote:
            return version("pysail")
        with closing(Connection(self.remote, {})) as spark:
            return spark.query_string("select version()").split()[0]

    def get_settings(self) -> Mapping[str, str]:
        return {
            **{SERVER_PREFIX + key: value for key, value in self.server_settings.items()},
            **self.session_settings,
            **get_versions("pyspark-client", "deltalake"),
        }

    def attach(self, namespace: Namespace) -> None:
        self.close()
        if namespace.format == "delta" and not namespace.s3 and not self.remote:
            namespace = replace(
                namespace, root=self.exit_stack.enter_context(get_url_safe_path(namespace.root))
            )
        super().attach(namespace)
        self.source_frames = {}
        if self.remote:
            self._connect(self.remote)
            signal.signal(signal.SIGTERM, self._interrupt_and_exit)
        else:
            server = SailServer(self.server_settings, self.namespace)
            self.exit_stack.callback(server.stop)
            with server.admit_client() as address:
                self._connect(address)
        if namespace.format == "iceberg":
            catalog = self.context.keys.get("remote_catalog") if self.remote else ICEBERG_CATALOG
            if not catalog:
                raise ValueError("Iceberg needs remote_catalog, the server's name for the catalog.")
            self.spark.run(f"use catalog {quote_identifier(catalog)}")
            # The namespace may not exist until its first table does.
            self.pending_namespace = quote_identifier(namespace.root)
        else:
            # Other clients may use the same server. Dropping these tables leaves their files.
            temporary_namespace = f"lakemark_{uuid.uuid4().hex}"
            self.spark.run(f"create namespace {temporary_namespace}")
            self.exit_stack.callback(
                self.spark.run, f"drop namespace {temporary_namespace} cascade"
            )
            self.pending_namespace = temporary_namespace

    def get_delegate_libraries(self) -> Mapping[str, str]:
        return {"compact": DELTA_RS, "vacuum": DELTA_RS} if self.namespace.format == "delta" else {}

    def register_tables(self, tables: Sequence[Table]) -> None:
        super().register_tables(tables)
        for table in tables:
            self._declare_table(table)

    def register_sources(self, sources: Sequence[Source]) -> None:
        if not self.remote:
            self._use_credentials({source.s3 for source in sources if source.s3})
        super().register_sources(sources)
        for source in sources:
            location = source.location
            if source.format == "delta" and not source.s3 and not self.remote:
                location = self.exit_stack.enter_context(get_url_safe_path(location))
            read = partial(read_source, replace(source, location=location))
            frame = self.spark.create_view(source.table.name, read)
            if not source.files:
                self.source_frames[source.table.name.lower()] = frame

    def register_csv(self, table: Table, file: str) -> None:
        super().register_csv(table, file)
        self.spark.create_csv_view(table.name, format_columns(table), to_uri(file))

    def stage_files(self, table: Table, files: Sequence[str]) -> None:
        super().stage_files(table, files)
        self.spark.create_parquet_view(table.name, [to_uri(file) for file in files])

    def rewrite_sql(self, sql: str, tables: Sequence[Table]) -> str:
        rewritten = widen_divisions(sql)
        # Fills the cache, so that SQLGlot never runs inside a timer.
        find_table_names(rewritten)
        return rewritten

    def check_read_only(self, sql: str) -> str:
        try:
            # Only a query may be a common table expression.
            self.spark.parse_query(f"with lakemark_query as ({sql}\n) select 1")
        except SparkConnectError as error:
            return str(error)
        return ""

    def run(self, sql: str) -> Any:
        return self.spark.run(sql, self._find_source_frames(sql))

    def explain(self, sql: str) -> str:
        return self.spark.query_string(f"explain {sql}", self._find_source_frames(sql))

    def load(self, table: Table, files: Sequence[str]) -> None:
        self.spark.create_parquet_view("lakemark_load", [to_uri(file) for file in files])
        types = {quote_identifier(column.name): format_type(column) for column in table.columns}
        casts = ", ".join(
            f"cast({name} as {sql_type}) as {name}" for name, sql_type in types.items()
        )
        self.write_table(table, f"select {casts} from lakemark_load")

    def write_table(self, table: Table, select: str) -> None:
        self._declare_table(table)
        if table.sorted_by:
            # Without the offset, Sail drops the sort from an insert into Delta or Iceberg.
            order = ", ".join(map(quote_identifier, table.sorted_by))
            select = f"select * from ({select}\norder by {order} offset 0)"
        self.spark.run(f"insert into {quote_identifier(table.name)} {select}")

    def compact(self, table: str) -> Sequence[str]:
        return DeltaNamespace.of(self.namespace).compact(table)

    def vacuum(self, table: str) -> Sequence[str]:
        return DeltaNamespace.of(self.namespace).vacuum(table)

    def close(self) -> None:
        self.exit_stack.close()

    def _find_source_frames(self, sql: str) -> dict[str, Any]:
        names = find_table_names(sql) if self.source_frames else ()
        frames = self.source_frames
        return {name: frames[name.lower()] for name in names if name.lower() in frames}

    def _use_credentials(self, required: set[S3]) -> None:
        """Restarts the server if necessary, since it reads one S3 configuration at startup."""
        if not required or required == {self.namespace.s3}:
            return
        if len(required) > 1 or self.namespace.s3:
            raise ValueError("Sail needs the same S3 endpoint and credentials for all tables.")
        sources = list(self.sources.values())
        tables = [table for name, table in self.tables.items() if name not in self.sources]
        self.attach(replace(self.namespace, s3=required.pop()))
        self.register_tables(tables)
        self.register_sources(sources)

    def _connect(self, address: str) -> None:
        """Applying the session settings opens the connection."""
        self.spark = self.exit_stack.enter_context(
            closing(Connection(address, self.session_settings))
        )

    def _interrupt_and_exit(self, signal_number: int, _frame: object) -> None:
        """Exits with CANCELLATION_CONFIRMED_EXIT_CODE only if the server ends the statement."""
        unconfirmed_exit_code = 128 + signal_number
        try:
            self.spark.interrupt()
        except Exception:
            traceback.print_exc(limit=-3)
            self._close_and_exit(unconfirmed_exit_code)
        signal.signal(signal.SIGALRM, lambda *_: self._close_and_exit(unconfirmed_exit_code))
        signal.alarm(CANCELLATION_TIMEOUT_SECONDS)
        self.spark.call_when_idle(lambda: self._close_and_exit(CANCELLATION_CONFIRMED_EXIT_CODE))

    def _close_and_exit(self, exit_code: int) -> None:
        signal.alarm(0)
        self.spark.call_when_idle(None)
        try:
            self.close()
        except Exception:
            traceback.print_exc(limit=-3)
        finally:
            os._exit(exit_code)

    def _declare_table(self, table: Table) -> None:
        if self.pending_namespace:
            self.spark.run(f"use namespace {self.pending_namespace}")
            self.pending_namespace = None
        if self.namespace.format == "iceberg":
            return
        if self.namespace.format == "parquet":
            columns = f"({format_columns(table)})"
            option = f"compression '{self.namespace.compression}'"
        else:
            columns, option = "", f"target_file_size '{self.namespace.target_file_size}'"
        location = to_uri(self.namespace.get_table_location(table.name)) + "/"
        self.spark.run(
            f"create table if not exists {quote_identifier(table.name)} {columns}"
            f" using {self.namespace.format} options ({option}) location {quote_literal(location)}"
        )


def read_source(source: Source, reader: Any) -> Any:
    """Returns the columns of `source`, from the DataFrameReader `reader`."""
    files = [to_uri(file) for file in source.files]
    if source.stored_table and source.format == "csv":
        frame = reader.csv(
            files,
            schema=format_columns(source.stored_table),
            header=True,
            sep=source.delimiter,
            escape='"',
            multiLine=source.is_multiline,
        )
    elif source.stored_table:
        frame = reader.json(files, schema=format_columns(source.stored_table))
    elif files:
        frame = reader.parquet(*files)
    else:
        # Sail opens an Iceberg table only by its directory, so the id pins even a current snapshot.
        option = (
            {"versionAsOf": source.version}
            if source.format == "delta"
            else {"snapshotId": source.snapshot_id}
        )
        frame = reader.load(to_uri(source.location), source.format, **option)
    names = (quote_identifier(column.name) for column in source.table.columns)
    return frame.selectExpr(*(f"{name} as {name}" for name in names))


def to_uri(address: str) -> str:
    """Sail would read brackets and question marks in a plain path as a glob."""
    return address if "://" in address else Path(address).absolute().as_uri()


def quote_identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def quote_literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def format_columns(table: Table) -> str:
    return ", ".join(
        f"{quote_identifier(column.name)} {format_type(column)}" for column in table.columns
    )


def format_type(column: Column) -> str:
    if column.kind == "decimal":
        return f"decimal({column.precision}, {column.scale})"
    if column.kind == "struct":
        fields = (f"{quote_identifier(c.name)}: {format_type(c)}" for c in column.children)
        return f"struct<{', '.join(fields)}>"
    if column.children:
        name = "array" if column.kind == "list" else "map"
        return f"{name}<{', '.join(map(format_type, column.children))}>"
    return SPARK_TYPES.get(column.kind, column.kind)
