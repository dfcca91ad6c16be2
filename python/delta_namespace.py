"""A directory of Delta tables, and the operations that engines delegate to delta-rs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from arro3.core import DataType
from arro3.core import Table as ArrowTable
from arro3.core.types import ArrowStreamExportable
from deltalake import DeltaTable, QueryBuilder, WriterProperties, write_deltalake

from adapter import Namespace, Table
from object_store import get_storage_options
from upsert import Insert, Update, Upsert

DELTA_RS = "delta-rs"
# By default DataFusion reads a decimal literal as a double.
EXACT_LITERALS = {"datafusion.sql_parser.parse_float_as_decimal": "true"}


@dataclass(frozen=True)
class DeltaNamespace:
    root: str
    storage_options: dict[str, str] = field(repr=False)
    writer_properties: WriterProperties
    target_file_size: int
    session_config: dict[str, str] | None = None
    """Settings of the DataFusion session in which delta-rs merges and compacts."""

    @staticmethod
    def of(namespace: Namespace) -> DeltaNamespace:
        properties = WriterProperties(compression=namespace.compression.upper())
        return DeltaNamespace(
            namespace.root,
            get_storage_options(namespace.s3),
            properties,
            namespace.target_file_size,
        )

    def get_delegate_libraries(self) -> dict[str, str]:
        return dict.fromkeys(("merge", "compact", "vacuum"), DELTA_RS)

    def get_table_location(self, table: str) -> str:
        return f"{self.root}/{table}"

    def open_table(self, table: str) -> DeltaTable:
        return DeltaTable(self.get_table_location(table), storage_options=self.storage_options)

    def has_deletion_vectors(self, table: str) -> bool:
        return any(batch.num_rows for batch in self.open_table(table).deletion_vectors())

    def append(self, table: str, rows: ArrowStreamExportable) -> None:
        write_deltalake(
            self.open_table(table),
            rows,
            mode="append",
            target_file_size=self.target_file_size,
            writer_properties=self.writer_properties,
        )

    def insert(self, insert: Insert, table: Table) -> None:
        """Appends the rows of `insert.values`, which delta-rs evaluates and casts to `table`."""
        rows = QueryBuilder(session_config=EXACT_LITERALS).execute(insert.values).read_all()
        arrays = [
            # DataFusion returns text as Utf8View. Daft cannot read a file that is marked so.
            values.cast(DataType.string()) if column.kind == "text" else values
            for column, values in zip(table.columns, rows.columns, strict=True)
        ]
        names = [column.name for column in table.columns]
        self.append(table.name, ArrowTable.from_arrays(arrays, names=names))

    def update(self, update: Update) -> None:
        table = self.open_table(update.table)
        if update.assignments:
            table.update(
                update.assignments,
                predicate=update.predicate,
                writer_properties=self.writer_properties,
                session_config=self.session_config,
            )
        else:
            table.delete(
                update.predicate, self.writer_properties, session_config=self.session_config
            )

    def execute(
        self, write: Update | Upsert, run_query: Callable[[str], ArrowStreamExportable]
    ) -> None:
        """Executes `write`. The engine's `run_query` computes the source of a merge."""
        if isinstance(write, Update):
            self.update(write)
        else:
            self.merge(write, run_query(write.source))

    def merge(self, upsert: Upsert, rows: ArrowStreamExportable) -> None:
        """Merges the rows that the engine has computed from `upsert.source`."""
        merger = self.open_table(upsert.table).merge(
            rows,
            upsert.condition,
            source_alias=upsert.source_alias,
            target_alias=upsert.table_alias,
            writer_properties=self.writer_properties,
            session_config=self.session_config,
        )
        for clause in upsert.clauses:
            match clause.action:
                case "delete":
                    merger = merger.when_matched_delete(clause.predicate)
                case "update":
                    merger = merger.when_matched_update(clause.assignments, clause.predicate)
                case "update_all":
                    merger = merger.when_matched_update_all(clause.predicate)
                case "delete_unmatched":
                    merger = merger.when_not_matched_by_source_delete(clause.predicate)
                case "update_unmatched":
                    merger = merger.when_not_matched_by_source_update(
                        clause.assignments, clause.predicate
                    )
                case "insert":
                    merger = merger.when_not_matched_insert(clause.assignments, clause.predicate)
                case "insert_all":
                    merger = merger.when_not_matched_insert_all(clause.predicate)
        merger.execute()

    def compact(self, table: str) -> list[str]:
        """Returns the executed call, which is recorded with the results."""
        self.open_table(table).optimize.compact(
            target_size=self.target_file_size,
            writer_properties=self.writer_properties,
            session_config=self.session_config,
        )
        return [f"DeltaTable({table!r}).optimize.compact()"]

    def vacuum(self, table: str) -> list[str]:
        """Returns the executed call, which is recorded with the results."""
        self.open_table(table).vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
        return [f"DeltaTable({table!r}).vacuum(retention_hours=0, full=True)"]
