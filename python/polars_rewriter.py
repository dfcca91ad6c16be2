"""Rewrites a query for Polars, whose numeric types are narrower than the suites expect."""

from collections.abc import Sequence, Set
from functools import partial

from sqlglot import exp

from adapter import Table
from sql_rewriter import NullsLargeDialect, apply_rewrites, parse, replace_timestamp_literals


def rewrite_sql(sql: str, tables: Sequence[Table]) -> str:
    integer_columns = {
        column.name.lower()
        for table in tables
        for column in table.columns
        if column.kind in ("smallint", "integer")
    }
    timestamp_columns = {
        column.name.lower()
        for table in tables
        for column in table.columns
        if column.kind == "timestamp"
    }
    # An alias may give a column's name to a value of another type.
    integer_columns -= {alias.alias.lower() for alias in parse(sql).find_all(exp.Alias)}
    return apply_rewrites(
        sql,
        NullsLargeDialect,
        [
            partial(_widen_sum, integer_columns),
            _widen_date_part,
            _widen_division,
            # Polars compares a column that has a time zone with a string, but not with a TIMESTAMP.
            partial(replace_timestamp_literals, timestamp_columns, exp.Literal.string),
        ],
    )


def _widen_sum(integer_columns: Set[str], node: exp.Expr) -> exp.Expr:
    """Polars sums 32-bit integers in 32 bits."""
    if isinstance(node, exp.Sum) and _is_integer(node.this, integer_columns):
        node.set("this", exp.cast(node.this, "bigint"))
    return node


def _widen_date_part(node: exp.Expr) -> exp.Expr:
    """A month or an hour has 8 bits, so that 31 times December is 116."""
    if isinstance(node, exp.Mul | exp.Add | exp.Sub):
        for side in ("this", "expression"):
            if _is_integer_date_part(node.args[side]):
                node.set(side, exp.cast(node.args[side], "bigint"))
    return node


def _widen_division(node: exp.Expr) -> exp.Expr:
    """A quotient of decimals is rounded to 8 places, and multiplying it would magnify the error."""
    if isinstance(node, exp.Div) and isinstance(node.find_ancestor(exp.Mul, exp.Select), exp.Mul):
        node.set("this", exp.cast(node.this, "double"))
    return node


def _is_integer_date_part(node: exp.Expr) -> bool:
    integer_parts = ("year", "quarter", "month", "day", "hour", "minute")
    return isinstance(node, exp.Extract) and node.name.lower() in integer_parts


def _is_integer(node: exp.Expr, integer_columns: Set[str]) -> bool:
    """Returns False if the type is unknown, because a cast would truncate a fraction."""
    match node:
        case exp.Column():
            return node.name.lower() in integer_columns
        case exp.Literal():
            return node.is_int
        case exp.Null() | exp.Length() | exp.StrPosition():
            return True
        case exp.Case():
            parts = [when.args["true"] for when in node.args["ifs"]]
            parts.append(node.args.get("default") or exp.null())
        case exp.Paren() | exp.Neg() | exp.Add() | exp.Sub() | exp.Mul() | exp.Mod():
            parts = list(node.iter_expressions())
        case _:
            return _is_integer_date_part(node)
    return all(_is_integer(part, integer_columns) for part in parts)
