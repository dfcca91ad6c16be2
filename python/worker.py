"""Runs one engine for Lakemark. Each request and each response is one line of JSON."""

import datetime
import decimal
import importlib
import json
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from adapter import S3, Adapter, Column, Context, Namespace, Source, Table
from aws_environment import reset_environment

type Json = dict[str, Any]

MAX_ROW_COUNT = 10_000_000
# The results of warm-up executions are never fetched.
MAX_RETAINED_RESULTS = 2000
PYTHON_QUERY_PATTERN = re.compile(r"^def query\(", re.MULTILINE)


def decode_column(fields: Json) -> Column:
    return Column(**{**fields, "children": tuple(map(decode_column, fields["children"]))})


def decode_table(fields: Json) -> Table:
    return Table(**{**fields, "columns": [decode_column(column) for column in fields["columns"]]})


def decode_s3(fields: Json) -> S3 | None:
    return S3(**fields["s3"]) if "s3" in fields else None


def decode_source(fields: Json) -> Source:
    keys = fields.keys() & {"table", "stored_table"}
    tables = {key: decode_table(fields[key]) for key in keys}
    decoded: Json = {**fields, **tables, "s3": decode_s3(fields)}
    return Source(**decoded)


def encode_value(value: object, arrow_type: Any) -> object:
    """Encodes a scalar as a type tag followed by its exact text. See ResultValues.decode."""
    match value:
        case None:
            return None
        case bool():
            return f"b{value}"
        case int() | decimal.Decimal():
            return f"n{value}"
        case float():
            # Python widens a 32-bit float, which is compared with a wider tolerance.
            return ("r" if str(arrow_type) == "float" else "f") + json.dumps(value)
        case datetime.datetime():
            utc = value.astimezone(datetime.UTC) if value.tzinfo else value
            return f"t{utc.replace(tzinfo=None).isoformat()}"
        case datetime.date():
            return f"d{value.isoformat()}"
        case datetime.time():
            return f"c{value.isoformat()}"
        case bytes():
            return f"x{value.hex()}"
        case dict():
            return [
                encode_value(item, arrow_type[index].type)
                for index, item in enumerate(value.values())
            ]
        # Arrow returns a map as a list of tuples.
        case list([tuple(), *_]):
            key_type, item_type = arrow_type.key_type, arrow_type.item_type
            return {
                "map": [
                    [encode_value(key, key_type), encode_value(item, item_type)]
                    for key, item in value
                ]
            }
        case list():
            return [encode_value(element, arrow_type.value_type) for element in value]
        case _:
            return f"s{value}"


class Worker:
    """Has one method for each request type."""

    def __init__(self, module: str, context: Json) -> None:
        self.engine: Adapter = importlib.import_module(f"adapters.{module}").Engine(
            Context(**context)
        )
        self.rewritten_sql: dict[str, str] = {}
        self.functions: dict[str, Callable[[Any], Any]] = {}
        self.results: dict[int, Any] = {}

    def describe(self) -> Json:
        settings = {"version.python": sys.version.split()[0], **self.engine.get_settings()}
        return {"version": self.engine.get_version(), "settings": settings}

    def attach(self, namespace: Json) -> Mapping[str, str]:
        s3 = decode_s3(namespace)
        reset_environment(s3)
        self.engine.attach(Namespace(**{**namespace, "s3": s3}))
        return self.engine.get_delegate_libraries()

    def renew_credentials(self) -> None:
        self.engine.renew_credentials()

    def register_tables(self, tables: Sequence[Json]) -> None:
        self.engine.register_tables([decode_table(table) for table in tables])

    def register_sources(self, sources: Sequence[Json]) -> None:
        self.engine.register_sources([decode_source(source) for source in sources])

    def register_csv(self, table: Json, file: str) -> None:
        self.engine.register_csv(decode_table(table), file)

    def stage_files(self, table: Json, files: Sequence[str]) -> None:
        self.engine.stage_files(decode_table(table), files)

    def rewrite_sql(self, sql: str, tables: Sequence[Json]) -> str:
        if not PYTHON_QUERY_PATTERN.search(sql):
            return self.rewrite_and_cache(sql, [decode_table(table) for table in tables])
        variables: Json = {}
        exec(compile(sql, "the query", "exec"), variables)
        self.functions[sql] = variables["query"]
        return sql

    def check_read_only(self, sql: str) -> str:
        return "" if sql in self.functions else self.engine.check_read_only(sql)

    def run(self, sql: str, statement_id: int) -> bool:
        """Returns whether there is a result to fetch for `statement_id`."""
        if sql in self.functions:
            result = self.engine.collect(self.functions[sql](self.engine.get_query_source()))
        else:
            cached_sql = self.rewritten_sql.get(sql)
            result = self.engine.run(
                cached_sql or self.rewrite_and_cache(sql, [*self.engine.tables.values()])
            )
        if result is not None:
            self.results[statement_id] = result
        self.results.pop(statement_id - MAX_RETAINED_RESULTS, None)
        return result is not None

    def fetch(self, statement_id: int) -> Json:
        table = self.engine.to_arrow(self.results.pop(statement_id))
        if table.num_rows > MAX_ROW_COUNT:
            raise ValueError(f"The result exceeds the limit of {MAX_ROW_COUNT:,} rows.")
        values = [
            [encode_value(value, arrow_type) for value in column.to_pylist()]
            for column, arrow_type in zip(table.columns, table.schema.types, strict=True)
        ]
        return {"columns": table.column_names, "rows": list(zip(*values, strict=True))}

    def explain(self, sql: str) -> str:
        return "" if sql in self.functions else self.engine.explain(sql)

    def load(self, table: Json, files: Sequence[str]) -> None:
        self.engine.load(decode_table(table), files)

    def write_table(self, table: Json, select: str) -> None:
        self.engine.write_table(decode_table(table), select)

    def compact(self, table: str) -> Sequence[str]:
        return self.engine.compact(table)

    def vacuum(self, table: str) -> Sequence[str]:
        return self.engine.vacuum(table)

    def rewrite_and_cache(self, sql: str, tables: Sequence[Table]) -> str:
        if sql not in self.rewritten_sql:
            rewritten = self.engine.rewrite_sql(sql, tables)
            self.rewritten_sql.update({sql: rewritten, rewritten: rewritten})
        return self.rewritten_sql[sql]


def exit_with_parent(parent_pid: int) -> None:
    """Polls for the exit of `parent_pid`, because a busy worker does not detect EOF on stdin."""
    while os.getppid() == parent_pid:
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    # Engine output, from Python or from native code, must not be mixed into the responses.
    responses = os.fdopen(os.dup(1), "w", encoding="ascii")
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=exit_with_parent, args=(os.getppid(),), daemon=True).start()
    worker: Worker | None = None
    for line in requests:
        arguments = json.loads(line)
        name = arguments.pop("request")
        try:
            if name == "start":
                worker = Worker(**arguments)
                name, arguments = "describe", {}
            response = {"value": getattr(worker, name)(**arguments)}
        # A panic in an engine's Rust code is not an Exception.
        except BaseException as error:
            traceback.print_exc(limit=-3)
            message = f"{type(error).__name__}: {error}"
            response = {"error": message, "out_of_memory": isinstance(error, MemoryError)}
        responses.write(json.dumps(response) + "\n")
        responses.flush()
    if worker is not None:
        worker.engine.close()
    # Engines leave threads that would block a normal exit.
    os._exit(0)


if __name__ == "__main__":
    main()
