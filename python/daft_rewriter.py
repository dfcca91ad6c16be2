"""Rewrites a query for Daft's SQL, which has fewer functions and stricter name resolution."""

from collections.abc import Callable, Iterable, Mapping, Set
from datetime import UTC, datetime

import sqlglot
from sqlglot import Dialect, exp
from sqlglot.helper import find_new_name
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import traverse_scope

from adapter import Table
from daft_numeric_casts import add_casts
from sql_rewriter import parse, replace_timestamp_literals

MIN_JOINS_TO_REORDER = 12


class Daft(Dialect):
    """Plain SQL, in which NULL sorts after every value."""

    NULL_ORDERING = "nulls_are_large"


def rewrite_sql(sql: str, tables: Mapping[str, Table]) -> str:
    columns: dict[str, object] = {
        name: {column.name: "unknown" for column in table.columns} for name, table in tables.items()
    }
    tree = parse(sql)
    quoted_names = {name.name.lower() for name in tree.find_all(exp.Identifier) if name.quoted}
    query = qualify(tree, schema=columns, quote_identifiers=False)
    _restore_case(query, tables)
    _rename_conflicting_tables(query)
    _apply_bottom_up(
        query,
        _expand_shorthand,
        _reorder_joins,
        _deduplicate_aliases,
        _align_union_aliases,
        _push_down_aggregates,
        _push_down_windows,
    )
    add_casts(query, tables)
    _apply_bottom_up(query, _translate_function, _unparenthesize_branch)
    # The aliases and references that qualify() adds for a quoted name need quotes too.
    for name in query.find_all(exp.Identifier):
        if name.name.lower() in quoted_names:
            name.set("quoted", True)
    return query.sql(dialect=Daft, pretty=True, comments=False)


def add_time_zones(rewritten_sql: str, zoned_columns: Set[str]) -> str:
    """Daft compares a column that has a time zone only with a timestamp that has one too."""

    def build_literal(value: datetime) -> exp.Expr:
        text = exp.Literal.string(value.replace(tzinfo=UTC).isoformat())
        return _build_call("to_datetime", text, exp.Literal.string("%+"))

    if not zoned_columns or "AS TIMESTAMP" not in rewritten_sql:
        return rewritten_sql
    query = sqlglot.parse_one(rewritten_sql, read=Daft)
    for predicate in list(query.find_all(exp.Predicate)):
        replace_timestamp_literals(zoned_columns, build_literal, predicate)
    return query.sql(dialect=Daft, pretty=True)


def _apply_bottom_up(query: exp.Expr, *rewrites: Callable[[exp.Expr], None]) -> None:
    for rewrite in rewrites:
        for node in reversed(list(query.dfs())):
            rewrite(node)


def _restore_case(query: exp.Expr, tables: Mapping[str, Table]) -> None:
    """Names are case-sensitive in Daft, and SQLGlot has converted them to lower case."""
    original_names = {
        column.name.lower(): column.name for table in tables.values() for column in table.columns
    }
    for name in query.find_all(exp.Identifier):
        name.set("this", original_names.get(name.name, name.name))


def _rename_conflicting_tables(query: exp.Expr) -> None:
    """Daft reads `nation.n_name` as a struct's field if some value is called `nation`."""
    values = {alias.alias for alias in query.find_all(exp.Alias)}
    for scope in traverse_scope(query):
        for name, (source, _) in scope.selected_sources.items():
            if name in values and isinstance(source, exp.Table):
                source.set("alias", exp.TableAlias(this=exp.to_identifier(f"_{name}")))
                for column in scope.source_columns(name):
                    column.set("table", exp.to_identifier(f"_{name}"))


def _expand_shorthand(node: exp.Expr) -> None:
    match node:
        case exp.Case():
            node.set("default", node.args.get("default") or exp.null())
            if node.this:
                subject = node.this.pop()
                for when in node.args["ifs"]:
                    when.set("this", subject.eq(when.this))
        case exp.Nullif():
            node.replace(exp.case().when(node.this.eq(node.expression), "null").else_(node.this))
        case exp.Join() if node.kind == "CROSS":
            node.set("kind", None)


def _reorder_joins(node: exp.Expr) -> None:
    """Orders a long FROM list so that each table joins an earlier one. Prevents an OOM in Daft."""
    pending_joins: list[exp.Join] = list(node.args.get("joins") or [])
    if len(pending_joins) < MIN_JOINS_TO_REORDER or any(
        join.args.get("on") for join in pending_joins
    ):
        return
    joined_pairs = [exp.column_table_names(equality) for equality in node.find_all(exp.EQ)]
    ordered_names = {node.args["from_"].alias_or_name}
    node.set("joins", [])
    while pending_joins:
        candidates = (
            j
            for j in pending_joins
            if any({j.alias_or_name, n} in joined_pairs for n in ordered_names)
        )
        join = next(candidates, pending_joins[0])
        pending_joins.remove(join)
        ordered_names.add(join.alias_or_name)
        node.append("joins", join)


def _deduplicate_aliases(node: exp.Expr) -> None:
    """Daft cannot return two columns of one name."""
    if isinstance(node, exp.Select):
        used_aliases: set[str] = set()
        for value in node.selects:
            if value.alias in used_aliases:
                value.set("alias", exp.to_identifier(find_new_name(used_aliases, value.alias)))
            used_aliases.add(value.alias)


def _align_union_aliases(node: exp.Expr) -> None:
    """Daft can drop a column that the branches of a UNION name differently."""
    if not isinstance(node, exp.Union):
        return
    right = node.right.unnest()
    if isinstance(right, exp.Select) and not right.args.get("order"):
        for name, value in zip(node.named_selects, right.selects, strict=True):
            value.set("alias", exp.to_identifier(name))


def _push_down_aggregates(node: exp.Expr) -> None:
    """Daft cannot resolve keys and aggregates that HAVING, ORDER BY or a window repeats."""
    group = node.args.get("group")
    if not isinstance(node, exp.Select) or not group or group.find(exp.Rollup):
        return
    keys = list(dict.fromkeys(group.expressions))
    group.set("expressions", keys)
    _move_to_subquery(
        node,
        "_grouped",
        keys,
        lambda part: isinstance(part, exp.AggFunc) and not isinstance(part.parent, exp.Window),
    )
    if having := node.args.pop("having", None):
        node.where(having.this, copy=False)


def _push_down_windows(node: exp.Expr) -> None:
    """Daft computes a window only if it is a top-level select expression."""
    if isinstance(node, exp.Select) and any(
        window.parent_select is node and not isinstance(window.parent, exp.Alias)
        for window in node.find_all(exp.Window)
    ):
        _move_to_subquery(
            node,
            "_windowed",
            [],
            lambda part: isinstance(part, exp.Window | exp.Column),
        )


def _move_to_subquery(
    select: exp.Select,
    alias: str,
    keys: Iterable[exp.Expr],
    should_move: Callable[[exp.Expr], bool],
) -> None:
    """Moves FROM, WHERE, GROUP BY, `keys` and the nodes matching `should_move` to a subquery."""
    names = {key.copy(): f"_{index}" for index, key in enumerate(keys)}

    def replace_with_reference(part: exp.Expr) -> exp.Expr:
        is_output = isinstance(part, exp.Column) and not part.table
        if part.parent_select is select and not is_output and (part in names or should_move(part)):
            return exp.column(names.setdefault(part.copy(), f"_{len(names)}"), alias)
        return part

    for clause in [*select.selects, select.args.get("having"), select.args.get("order")]:
        if clause:
            clause.transform(replace_with_reference, copy=False)
    subquery = exp.select(*(value.as_(name) for value, name in names.items()))
    for key in ("from_", "joins", "where", "group"):
        subquery.set(key, select.args.pop(key, None))
    select.from_(subquery.subquery(alias, copy=False), copy=False)


def _translate_function(node: exp.Expr) -> None:
    match node:
        case exp.If():
            # Daft's CASE is NULL as soon as a condition is, whereas SQL evaluates the next branch.
            node.set("this", _build_call("coalesce", node.this, exp.false()))
        case exp.DPipe():
            node.replace(_build_call("concat", node.left, node.right))
        case exp.StrPosition():
            node.replace(exp.paren(_build_position(node.this, node.args["substr"])))
        case exp.BitLength():
            node.replace(exp.paren(_build_call("length_bytes", node.this) * 8))
        case exp.DataType(this=exp.DataType.Type.TIMESTAMPNTZ):
            # SQLGlot reads TIMESTAMP as this type, whose name Daft does not know.
            node.set("this", exp.DataType.Type.TIMESTAMP)
        case exp.TimestampTrunc() | exp.DateTrunc():
            node.replace(
                _build_call("date_trunc", exp.Literal.string(node.text("unit").lower()), node.this)
            )


def _build_position(text: exp.Expr, part: exp.Expr) -> exp.Expr:
    """Daft's find counts bytes, so the prefix before a literal is measured in characters."""
    byte_position = _build_call("find", text.copy(), part.copy()) + 1
    if not (part.is_string and part.name):
        return byte_position
    prefix_length = _build_call(
        "length", _build_call("split_part", text, part, exp.Literal.number(1))
    )
    return exp.cast(byte_position > 0, "bigint") * (exp.cast(prefix_length, "bigint") + 1)


def _build_call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _unparenthesize_branch(node: exp.Expr) -> None:
    """Daft accepts no parentheses around a branch of a UNION or INTERSECT."""
    if isinstance(node, exp.Subquery) and isinstance(node.parent, exp.SetOperation):
        node.replace(exp.subquery(node.unnest(), "_branch").select("*"))
