"""ClickHouse inside the worker, through chDB. It only queries."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import chdb
import pyarrow as pa  # type: ignore[import-untyped]

from adapter import S3, Adapter, Context, Namespace, Source, Table, get_versions
from clickhouse_rewriter import rewrite_sql
from clickhouse_sources import build_source_select
from clickhouse_tables import (
    build_catalog_engine,
    build_csv_scan,
    build_delta_scan,
    build_parquet_scan,
    format_settings,
    quote_identifier,
    quote_literal,
)

VIEW_DATABASE = "lakemark"
CATALOG_DATABASE = "lakemark_catalog"
# The share of a container's memory that ClickHouse takes by default.
MEMORY_CAP_RATIO = 0.9
SERVER_CONFIG = """\
<clickhouse>
  <send_crash_reports><enabled>false</enabled></send_crash_reports>
  <max_server_memory_usage>{}</max_server_memory_usage>
</clickhouse>
"""


def set_default_region(s3: S3 | None) -> None:
    """The table functions have no argument for the region of a custom endpoint."""
    if s3:
        os.environ["AWS_REGION"] = s3.region


class Engine(Adapter):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.session_settings = {
            "max_threads": str(context.threads),
            "max_parsing_threads": str(context.threads),
            # By default, ClickHouse uses fewer threads unless each has 1 GiB of free memory.
            "max_threads_min_free_memory_per_thread": "0",
            "session_timezone": "UTC",
            "use_hive_partitioning": "0",
            "output_format_arrow_compression_method": "none",
            **context.settings,
            # An inlined view loses its settings, which select the snapshot.
            "analyzer_inline_views": "0",
        }
        # Only the owner can read this directory.
        # It is the working directory, because a connection string cannot escape "?" or "&".
        os.chdir(tempfile.mkdtemp(prefix="clickhouse-", dir=context.spill_dir))
        # An explicit file also keeps ClickHouse from reading one in the home directory.
        memory_limit = int(context.memory_cap * MEMORY_CAP_RATIO)
        Path("config.xml").write_text(SERVER_CONFIG.format(memory_limit), encoding="ascii")
        self.ddl_session = self.open_session()
        self.query_session = self.open_session()
        self.query_session.query("set readonly = 2")

    def open_session(self) -> Any:
        session = chdb.connect("data?config-file=config.xml")  # type: ignore[no-untyped-call]
        session.query(f"set {format_settings(self.session_settings)}")
        return session

    def get_version(self) -> str:
        return self.query_text("select version()")

    def get_settings(self) -> Mapping[str, str]:
        memory_limit = self.query_text("select getServerSetting('max_server_memory_usage')")
        return {
            **self.session_settings,
            **({"max_server_memory_usage": memory_limit} if self.context.memory_cap else {}),
            **get_versions("chdb", "chdb-core", "sqlglot"),
        }

    def attach(self, namespace: Namespace) -> None:
        super().attach(namespace)
        set_default_region(namespace.s3)
        for statement in (
            f"drop database if exists {VIEW_DATABASE}",
            f"drop database if exists {CATALOG_DATABASE}",
            "system drop schema cache",
            f"create database {VIEW_DATABASE} engine = Memory",
        ):
            self.ddl_session.query(statement)
        self.query_session.query(f"use {VIEW_DATABASE}")
        if namespace.format == "iceberg":
            self.attach_catalog(vends_credentials=namespace.s3 is None)

    def attach_catalog(self, vends_credentials: bool) -> None:
        engine = build_catalog_engine(self.namespace, vends_credentials)
        self.ddl_session.query(f"drop database if exists {CATALOG_DATABASE}")
        self.ddl_session.query(f"create database {CATALOG_DATABASE} {engine}")
        # ClickHouse has stored that statement, with its secrets, and reads it only at startup.
        Path(f"data/metadata/{CATALOG_DATABASE}.sql").unlink()

    def register_tables(self, tables: Sequence[Table]) -> None:
        super().register_tables(tables)
        for table in tables:
            if table.name in self.csv_files or table.name in self.sources:
                continue
            select = f"select * from {self.build_scan(table.name)}"
            try:
                self.create_view(table.name, select)
            except RuntimeError as error:
                if "vended credentials need to be enabled" not in str(error):
                    raise
                # The catalog vends none, because the table is on local disk.
                self.attach_catalog(vends_credentials=False)
                self.create_view(table.name, select)

    def register_sources(self, sources: Sequence[Source]) -> None:
        super().register_sources(sources)
        for source in sources:
            set_default_region(source.s3)
            select = build_source_select(source, self.list_columns)
            self.create_view(source.table.name, select)

    def register_csv(self, table: Table, file: str) -> None:
        super().register_csv(table, file)
        self.create_view(table.name, f"select * from {build_csv_scan(table, file)}")

    def rewrite_sql(self, sql: str, tables: Sequence[Table]) -> str:
        return rewrite_sql(sql, tables)

    def check_read_only(self, sql: str) -> str:
        try:
            # Only a query without INTO OUTFILE is valid as a subquery.
            self.query_text(f"select formatQuery({quote_literal(f'select * from ({sql}\n)')})")
        except RuntimeError as error:
            return str(error).partition(" Expected one of")[0]
        return ""

    def run(self, sql: str) -> Any:
        try:
            return self.query_session.query(sql, "Arrow")
        except RuntimeError as error:
            if "(MEMORY_LIMIT_EXCEEDED)" in str(error):
                raise MemoryError(str(error)) from None
            raise

    def to_arrow(self, result: Any) -> Any:
        return pa.ipc.open_file(result.bytes()).read_all()

    def explain(self, sql: str) -> str:
        return self.query_text(f"explain {sql}")

    def query_text(self, sql: str) -> str:
        return str(self.query_session.query(sql, "TabSeparatedRaw")).rstrip("\n")

    def list_columns(self, select: str) -> list[str]:
        return list(self.to_arrow(self.run(f"describe ({select})"))["name"].to_pylist())

    def build_scan(self, table: str) -> str:
        namespace = self.namespace
        if namespace.format == "iceberg":
            return f"{CATALOG_DATABASE}.{quote_identifier(f'{namespace.root}.{table}')}"
        build = build_delta_scan if namespace.format == "delta" else build_parquet_scan
        return build(namespace.get_table_location(table), namespace.s3)

    def create_view(self, name: str, select: str) -> None:
        view = f"{VIEW_DATABASE}.{quote_identifier(name)}"
        self.ddl_session.query(f"drop view if exists {view}")
        self.ddl_session.query(f"create view {view} as {select}")
