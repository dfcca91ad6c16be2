"""DuckDB reads and computes; delta-rs performs all writes to Delta tables."""

import glob
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import duckdb

from adapter import S3, Adapter, Column, Context, Namespace, Source, Table, get_versions
from delta_namespace import DELTA_RS, DeltaNamespace
from upsert import Append, Write, is_write, parse_insert, parse_write


def quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def format_type(column: Column) -> str:
    if column.kind == "decimal":
        return f"decimal({column.precision}, {column.scale})"
    return column.kind


def build_secret_sql(s3: S3, scope: str) -> str:
    """An empty `scope` makes it the default secret."""
    options = ["type s3", f"region {quote_literal(s3.region)}"]
    options.append(f"url_style {quote_literal('path' if s3.path_style else 'vhost')}")
    if s3.key_id and s3.secret:
        options.append(f"key_id {quote_literal(s3.key_id)}, secret {quote_literal(s3.secret)}")
        if s3.session_token:
            options.append(f"session_token {quote_literal(s3.session_token)}")
    else:
        options.append("provider credential_chain, refresh auto")
    if s3.endpoint:
        address = urlsplit(s3.endpoint)
        options.append(
            f"endpoint {quote_literal(address.netloc)}, use_ssl {address.scheme == 'https'}"
        )
    if scope:
        options.append(f"scope {quote_literal(scope + '/')}")
    name = quote_identifier(f"lakemark_s3{scope}")
    return f"create or replace temporary secret {name} ({', '.join(options)})"


def build_parquet_scan(patterns: Iterable[str], hive_types: str = "") -> str:
    option = f"hive_types = {{{hive_types}}}" if hive_types else "hive_partitioning = false"
    return f"read_parquet([{', '.join(map(quote_literal, patterns))}], {option})"


def build_source_scan(source: Source) -> str:
    if source.format == "delta":
        return f"delta_scan({quote_literal(source.location)}, version => {source.version})"
    types = ", ".join(
        f"{quote_literal(column.name)}: {quote_literal(format_type(column))}"
        for column in source.get_partition_columns()
    )
    return build_parquet_scan(map(glob.escape, source.files), types)


class Engine(Adapter):
    delta: DeltaNamespace

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # The settings of the engine duckdb, so that the two differ only in the writer.
        self.effective_settings = {
            "autoinstall_known_extensions": "false",
            "enable_external_file_cache": "false",
            "timezone": "UTC",
            "threads": str(context.threads),
            "temp_directory": context.spill_dir,
            "default_null_order": "nulls_first_on_asc_last_on_desc",
            **context.settings,
        }
        self.writes: dict[str, Write] = {}
        self.chain_secret_statements: list[str] = []
        """The statements that create secrets from AWS's credential chain."""
        self.database = duckdb.connect()
        self.load_extension("delta")
        for key, value in self.effective_settings.items():
            self.database.execute(f"set global {quote_identifier(key)} = {quote_literal(value)}")
        self.session = self.database.cursor()

    def get_version(self) -> str:
        return version("duckdb")

    def get_settings(self) -> Mapping[str, str]:
        return {**self.effective_settings, **get_versions("deltalake")}

    def attach(self, namespace: Namespace) -> None:
        super().attach(namespace)
        self.delta = DeltaNamespace.of(namespace)
        # The tables are temporary views, which end with the session.
        self.session.close()
        self.session = self.database.cursor()
        self.chain_secret_statements = []
        if namespace.s3:
            self.create_secret(namespace.s3, scope="")

    def create_secret(self, s3: S3, scope: str) -> None:
        statement = build_secret_sql(s3, scope)
        self.load_extension("httpfs")
        if not s3.key_id:
            self.load_extension("aws")
            self.chain_secret_statements.append(statement)
        self.session.execute(statement)

    def renew_credentials(self) -> None:
        # `refresh auto` does not act on S3's status 400 for an expired token.
        for statement in self.chain_secret_statements:
            self.session.execute(statement)

    def get_delegate_libraries(self) -> Mapping[str, str]:
        return (
            {"load": DELTA_RS, **self.delta.get_delegate_libraries()}
            if self.namespace.format == "delta"
            else {}
        )

    def register_tables(self, tables: Sequence[Table]) -> None:
        super().register_tables(tables)
        for table in tables:
            if table.name not in self.csv_files:
                self.create_view(
                    table, self.build_scan(self.namespace.get_table_location(table.name))
                )

    def register_sources(self, sources: Sequence[Source]) -> None:
        super().register_sources(sources)
        for source in sources:
            if source.s3:
                self.create_secret(source.s3, source.location)
            names = (quote_identifier(column.name) for column in source.table.columns)
            columns = ", ".join(f"{name} as {name}" for name in names)
            self.create_view(source.table, f"(select {columns} from {build_source_scan(source)})")

    def register_csv(self, table: Table, file: str) -> None:
        super().register_csv(table, file)
        types = ", ".join(
            f"{quote_literal(c.name)}: {quote_literal(format_type(c))}" for c in table.columns
        )
        name = quote_literal(glob.escape(file))
        self.create_view(table, f"read_csv({name}, header = true, columns = {{{types}}})")

    def stage_files(self, table: Table, files: Sequence[str]) -> None:
        super().stage_files(table, files)
        self.create_view(table, build_parquet_scan(map(glob.escape, files)))

    def rewrite_sql(self, sql: str, tables: Sequence[Table]) -> str:
        if is_write(sql) and not parse_insert(sql):
            # Parsed here, so that SQLGlot never runs inside a timer.
            self.writes[sql] = parse_write(sql, tables, lambda query: query)
        return sql

    def check_read_only(self, sql: str) -> str:
        try:
            # Only a query is valid in parentheses.
            self.database.extract_statements(f"({sql}\n)")
        except duckdb.ParserException as error:
            return str(error).splitlines()[0]
        return ""

    def run(self, sql: str) -> Any:
        write = self.writes.get(sql)
        if isinstance(write, Append):
            self.write_table(write.table, write.source)
        elif write:
            self.delta.execute(write, self.run)
        elif insert := parse_insert(sql):
            self.delta.insert(insert, self.tables[insert.table])
        else:
            return self.session.execute(sql).to_arrow_table()
        return None

    def explain(self, sql: str) -> str:
        return str(self.session.execute(f"explain {sql}").fetchall()[0][1])

    def load(self, table: Table, files: Sequence[str]) -> None:
        self.write_table(table, f"from {build_parquet_scan(map(glob.escape, files))}")

    def write_table(self, table: Table, select: str) -> None:
        columns = ", ".join(quote_identifier(column.name) for column in table.columns)
        order = (
            f"order by {', '.join(map(quote_identifier, table.sorted_by))}"
            if table.sorted_by
            else ""
        )
        rows = f"select {columns} from (\n{select}\n) {order}"
        if self.namespace.format == "delta":
            self.delta.append(table.name, self.session.execute(rows).to_arrow_reader())
        else:
            directory = self.namespace.get_table_location(table.name)
            if not self.namespace.s3:
                Path(directory).parent.mkdir(parents=True, exist_ok=True)
            self.session.execute(
                f"copy ({rows}) to {quote_literal(directory)} (format parquet,"
                f" compression {quote_literal(self.namespace.compression)},"
                f" file_size_bytes {self.namespace.target_file_size})"
            )

    def compact(self, table: str) -> Sequence[str]:
        return self.delta.compact(table)

    def vacuum(self, table: str) -> Sequence[str]:
        return self.delta.vacuum(table)

    def build_scan(self, directory: str) -> str:
        if self.namespace.format == "delta":
            return f"delta_scan({quote_literal(directory)})"
        return build_parquet_scan([f"{glob.escape(directory)}/*.parquet"])

    def create_view(self, table: Table, scan: str) -> None:
        name = quote_identifier(table.name)
        self.session.execute(f"create or replace temporary view {name} as from {scan}")

    def load_extension(self, name: str) -> None:
        """Loads from the pinned wheel, or else the installed copy. DuckDB checks the signature."""
        wheel = find_spec(f"duckdb_extension_{name}")
        if wheel and wheel.origin:
            name = str(next(Path(wheel.origin).parent.rglob(f"{name}.duckdb_extension")))
        self.database.load_extension(name)
