"""The interface between the worker and an engine. Each adapters/ module has a subclass Engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from typing import Any


@dataclass(frozen=True)
class Context:
    threads: int
    memory_cap: int
    """The limit on the resident memory in bytes, or 0 for none."""
    spill_dir: str
    settings: Mapping[str, str]
    """The settings block of the engine config."""
    keys: Mapping[str, str]
    """The keys of the engine config that are specific to its type."""


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """The name of a ColumnType.Kind in lower case, such as bigint, text, binary or struct."""
    precision: int
    scale: int
    children: Sequence[Column] = ()
    """A list's element, a map's key and value, or a struct's fields."""


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[Column]
    sorted_by: Sequence[str]


@dataclass(frozen=True)
class S3:
    region: str
    path_style: bool
    endpoint: str | None = None
    key_id: str | None = None
    """None selects the default AWS credential chain."""
    secret: str | None = None
    session_token: str | None = None
    simulated: bool = False
    """Whether this is Lakemark's own store, for which no AWS variable applies."""


@dataclass(frozen=True)
class Namespace:
    format: str
    """parquet, delta or iceberg."""
    root: str
    """The path or URI of the parent of the table directories; for Iceberg, the namespace name."""
    catalog: Mapping[str, str]
    """For Iceberg, the REST client properties, with the keys of Iceberg's Java library."""
    s3: S3 | None
    compression: str
    """The Parquet codec of written files, in lower case, or "uncompressed"."""
    target_file_size: int
    """The size in bytes at which a writer starts a new file."""

    def get_table_location(self, table: str) -> str:
        return f"{self.root}/{table}"


@dataclass(frozen=True)
class Source:
    """A user's table at one snapshot. Nothing may be written in or beside it."""

    table: Table
    """Its name in SQL, and the columns that queries see."""
    format: str
    """delta, iceberg, parquet, csv or json."""
    location: str
    """The path or URI of its directory."""
    s3: S3 | None
    version: int | None = None
    """A Delta version, or an Iceberg snapshot id. None for the current state of metadata_file."""
    metadata_file: str = ""
    snapshot_id: int | None = None
    """The Iceberg snapshot, even if it is the current one. None if nothing was committed."""
    files: Sequence[str] = ()
    """The path or URI of each plain file."""
    partition_keys: Sequence[str] = ()
    """The Hive partition keys of plain files, in the letter case of their directories."""
    stored_table: Table | None = None
    """Every column of CSV or JSON files, as they name it. See TextLayout for this and the rest."""
    delimiter: str = ","
    is_multiline: bool = False

    def get_partition_columns(self) -> list[Column]:
        """Returns a column for each of partition_keys. One that the table omits is text."""
        columns = {column.name.lower(): column for column in self.table.columns}
        return [
            replace(columns.get(key.lower(), Column(key, "text", 0, 0)), name=key)
            for key in self.partition_keys
        ]

    def match_columns(self, stored_names: Iterable[str]) -> dict[str, str]:
        """Maps each column to its name in `stored_names`, which may differ in letter case."""
        names = {name.lower(): name for name in stored_names}
        return {column.name: names[column.name.lower()] for column in self.table.columns}


def get_versions(*packages: str) -> dict[str, str]:
    """Returns the versions of `packages` as settings to record with the results."""
    return {f"version.{name}": metadata.version(name) for name in packages}


class Adapter(ABC):
    """Created once, outside the timer. Put all imports in the module or in __init__."""

    namespace: Namespace

    def __init__(self, context: Context) -> None:
        self.context = context
        self.tables: dict[str, Table] = {}
        self.csv_files: dict[str, str] = {}
        """Keyed by table name. These shadow the namespace's tables. Each query rereads them."""
        self.staged_files: dict[str, Sequence[str]] = {}
        """Parquet files, keyed by the name under which statements read them."""
        self.sources: dict[str, Source] = {}
        """Keyed by table name. These shadow the namespace's tables."""

    @abstractmethod
    def get_version(self) -> str: ...

    def get_settings(self) -> Mapping[str, str]:
        """Returns the effective settings and the dependency versions to record with the results."""
        return self.context.settings

    def attach(self, namespace: Namespace) -> None:
        """Switches to `namespace`, and discards all state of the previous one."""
        self.namespace = namespace
        self.tables = {}
        self.csv_files = {}
        self.staged_files = {}
        self.sources = {}

    def renew_credentials(self) -> None:  # noqa: B027
        """Replaces temporary credentials that the engine does not renew itself. Not timed."""

    def get_delegate_libraries(self) -> Mapping[str, str]:
        """Maps load, merge, compact or vacuum to the library to which the engine delegates it."""
        return {}

    def register_tables(self, tables: Sequence[Table]) -> None:
        """Makes the name of each of `tables` resolve to its latest version, also after writes."""
        self.tables.update((table.name, table) for table in tables)

    def register_sources(self, sources: Sequence[Source]) -> None:
        """Makes the name of each of `sources` resolve to its snapshot, in any namespace."""
        for source in sources:
            self.tables[source.table.name] = source.table
            self.sources[source.table.name] = source

    def register_csv(self, table: Table, file: str) -> None:
        self.tables[table.name] = table
        self.csv_files[table.name] = file

    def stage_files(self, table: Table, files: Sequence[str]) -> None:
        """Makes the name of `table` resolve to the Parquet `files`, instead of earlier ones."""
        self.tables[table.name] = table
        self.staged_files[table.name] = files

    def rewrite_sql(self, sql: str, tables: Sequence[Table]) -> str:
        """Returns `sql` in the engine's dialect. May be called before attach."""
        return sql

    def check_read_only(self, sql: str) -> str:
        """Returns the reason that the rewritten `sql` is not read-only, or "". Executes nothing."""
        return ""

    @abstractmethod
    def run(self, sql: str) -> Any:
        """Timed. Executes the rewritten `sql`, and returns the materialized result, or None."""

    def get_query_source(self) -> Any:
        """Returns the argument for the query function of a Python override."""
        return self

    def collect(self, frame: Any) -> Any:
        """Timed. Materializes the `frame` that a query function returned."""
        return frame

    def to_arrow(self, result: Any) -> Any:
        """Not timed. Converts the `result` of run or collect to a pyarrow.Table."""
        return result

    def explain(self, sql: str) -> str:
        return ""

    def load(self, table: Table, files: Sequence[str]) -> None:
        """Writes the rows of the local Parquet `files`. A Delta or Iceberg table exists, empty."""
        raise NotImplementedError("this engine cannot load")

    def write_table(self, table: Table, select: str) -> None:
        """Writes the rows of the rewritten `select`. This and load must sort by table.sorted_by."""
        raise NotImplementedError("this engine cannot write")

    def compact(self, table: str) -> Sequence[str]:
        """Returns the executed calls, which are recorded with the results."""
        raise NotImplementedError("this engine cannot compact")

    def vacuum(self, table: str) -> Sequence[str]:
        raise NotImplementedError("this engine cannot vacuum")

    def close(self) -> None:  # noqa: B027
        """Stops the servers and sessions that the adapter started."""
