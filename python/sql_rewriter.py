"""Rewrites a suite's SQL for an engine. A rewrite changes the syntax, never the workload."""

from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from datetime import datetime
from functools import cache

import sqlglot
from sqlglot import exp
from sqlglot.dialects.dialect import DialectType
from sqlglot.dialects.duckdb import DuckDB

type Rewrite = Callable[[exp.Expr], exp.Expr]
"""Takes a node of the syntax tree, and returns it or its replacement."""


class SuiteDialect(DuckDB):
    """DuckDB's dialect, with NULL sorting before every value."""

    NULL_ORDERING = "nulls_are_small"


class NullsLargeDialect(DuckDB):
    """For engines that sort NULL after every value. Each ORDER BY gets a NULLS clause."""

    NULL_ORDERING = "nulls_are_large"


def parse(sql: str) -> exp.Expr:
    return sqlglot.parse_one(sql, read=SuiteDialect)


def apply_rewrites(sql: str, dialect: DialectType, rewrites: Iterable[Rewrite] = ()) -> str:
    """Applies each rewrite to every node, innermost first, and returns the SQL in `dialect`."""
    tree = parse(sql)
    for rewrite in rewrites:
        tree = exp.replace_tree(tree, rewrite)
    return tree.sql(dialect=dialect, pretty=True, comments=False)


def replace_timestamp_literals(
    columns: Set[str], build_literal: Callable[[datetime], exp.Expr], node: exp.Expr
) -> exp.Expr:
    """Replaces each TIMESTAMP literal that `node` compares with one of the lower-case `columns`."""
    operands = list(node.iter_expressions()) if isinstance(node, exp.Predicate) else []
    if any(isinstance(each, exp.Column) and each.name.lower() in columns for each in operands):
        for cast in operands:
            is_literal = isinstance(cast, exp.Cast) and cast.this.is_string
            if is_literal and cast.is_type("timestamp", "timestampntz"):
                # The engine reports a text that is no timestamp.
                with suppress(ValueError):
                    cast.replace(build_literal(datetime.fromisoformat(cast.this.name)))
    return node


@cache
def find_table_names(sql: str) -> frozenset[str]:
    """Returns the lower-case names of the tables and CTEs that `sql` references."""
    return frozenset(table.name.lower() for table in parse(sql).find_all(exp.Table))
