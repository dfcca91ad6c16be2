"""Unlike Spark, Sail truncates a decimal quotient to the dividend's scale plus 4."""

import re
from functools import cache

import sqlglot
from sqlglot import exp


def widen_divisions(spark_sql: str) -> str:
    """Divides in doubles, as DuckDB does, where a product or a sum would magnify the error."""
    if "/" not in spark_sql:
        return spark_sql
    try:
        tree = sqlglot.parse_one(spark_sql, read="spark")
    except sqlglot.errors.SqlglotError:
        # The server may support more syntax than SQLGlot, and has better error messages.
        return spark_sql
    magnified = [division for division in tree.find_all(exp.Div) if _is_magnified(division)]
    for division in magnified:
        division.set("this", exp.cast(division.this, "double"))
    return tree.sql(dialect="spark", pretty=True) if magnified else spark_sql


@cache
def find_table_names(spark_sql: str) -> frozenset[str]:
    """Returns the names of the tables and CTEs as `spark_sql` spells them, or else every word."""
    try:
        tree = sqlglot.parse_one(spark_sql, read="spark")
    except sqlglot.errors.SqlglotError:
        return frozenset(re.findall(r"\w+", spark_sql))
    return frozenset(table.name for table in tree.find_all(exp.Table))


def _is_magnified(value: exp.Expr) -> bool:
    if isinstance(value.parent, exp.Paren):
        return _is_magnified(value.parent)
    return isinstance(value.parent, exp.Mul | exp.Sum)
