"""Parses DML statements for engines that write through an API instead of SQL."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from sqlglot import exp

from adapter import Table
from sql_rewriter import SuiteDialect, parse

INSERT_PATTERN = re.compile(r"\s*insert\s+into\s+(\"?)(\w+)\1\s+(?=values\b)", re.IGNORECASE)
WRITE_PATTERN = re.compile(r"\s*(insert|update|delete|merge)\b", re.IGNORECASE)
UNSUPPORTED_MERGE_MESSAGE = (
    "Only this form of MERGE can be handed to delta-rs: USING a table, or (query) AS alias, ON a"
    " condition; then WHEN clauses whose action is DELETE, UPDATE SET or INSERT"
)


class DataFusionDialect(SuiteDialect):
    """For the expressions that delta-rs evaluates. A quotient of integers needs a cast there."""

    TYPED_DIVISION = True


@dataclass(frozen=True)
class Insert:
    """An INSERT of literal rows that has no column list."""

    table: str
    values: str
    """The VALUES clause, with its keyword."""


@dataclass(frozen=True)
class Append:
    """Any other INSERT."""

    table: Table
    source: str
    """The query that returns each column of the table under its name."""


@dataclass(frozen=True)
class Update:
    """An UPDATE, or a DELETE if there are no assignments."""

    table: str
    predicate: str | None
    assignments: dict[str, str]


@dataclass(frozen=True)
class Clause:
    """A WHEN clause of a MERGE."""

    action: Literal[
        "delete",
        "update",
        "update_all",
        "insert",
        "insert_all",
        "delete_unmatched",
        "update_unmatched",
    ]
    predicate: str | None
    assignments: dict[str, str]
    """The expression of each column that is updated or inserted."""


@dataclass(frozen=True)
class Upsert:
    """A MERGE."""

    table: str
    table_alias: str
    source: str
    """The query whose rows are merged."""
    source_alias: str
    condition: str
    clauses: list[Clause]


type Write = Append | Update | Upsert


@dataclass(frozen=True)
class _Scope:
    """Formats expressions for delta-rs, in which the names of columns are case-sensitive."""

    target_alias: str
    target_columns: Mapping[str, str]
    """Keyed by the name in lower case, as is source_columns."""
    source_alias: str | None
    source_columns: Mapping[str, str]
    default_alias: str | None = None
    """The qualifier of an unqualified column, if only one relation is visible."""

    def format(self, expression: exp.Expr) -> str:
        return expression.transform(self._rewrite_node).sql(dialect=DataFusionDialect)

    def format_assignments(self, pairs: Iterable[tuple[str, exp.Expr]]) -> dict[str, str]:
        names = self.target_columns
        return {
            _quote_key(names.get(name.lower(), name)): self.format(value) for name, value in pairs
        }

    def _rewrite_node(self, node: exp.Expr) -> exp.Expr:
        if (
            isinstance(node, exp.Literal)
            and re.fullmatch(r"\d*\.\d+", node.name)
            and node.is_number
        ):
            # DataFusion would read it as a double.
            scale = len(node.name.partition(".")[2])
            precision = max(scale, len(Decimal(node.name).as_tuple().digits))
            return exp.cast(exp.Literal.string(node.name), f"decimal({precision}, {scale})")
        if not isinstance(node, exp.Column) or node.db:
            return node
        alias, name = node.table.lower() or self.default_alias, node.name.lower()
        if alias not in (None, self.target_alias, self.source_alias):
            # A field of a struct.
            return node
        is_target = alias == self.target_alias or (alias is None and name in self.target_columns)
        columns = self.target_columns if is_target else self.source_columns
        qualifier = alias if self.source_alias else None
        return exp.column(columns.get(name, node.name), table=qualifier, quoted=True)


def parse_insert(sql: str) -> Insert | None:
    """Returns None for any other statement. It is timed, so it does not read the values."""
    match = INSERT_PATTERN.match(sql)
    return Insert(match[2].lower(), sql[match.end() :].rstrip("; \n")) if match else None


def is_write(sql: str) -> bool:
    return WRITE_PATTERN.match(sql) is not None


def parse_write(sql: str, tables: Sequence[Table], rewrite_query: Callable[[str], str]) -> Write:
    """Rejects a clause that it cannot pass on, because omitting it would change the workload.

    `rewrite_query` returns the engine's text for the query that computes the source rows.
    """
    statement = parse(sql)
    target = statement.this if isinstance(statement.this, exp.Table) else statement.this.this
    name = target.name.lower()
    table = next((each for each in tables if each.name == name), Table(name, (), ()))
    if isinstance(statement, exp.Merge):
        upsert = _parse_merge(statement, table, tables)
        return replace(upsert, source=rewrite_query(upsert.source))
    if isinstance(statement, exp.Insert):
        _reject_other_clauses(statement, ("this", "expression"))
        return Append(replace(table, sorted_by=()), rewrite_query(_build_rows(statement, table)))

    _reject_other_clauses(statement, ("this", "expressions", "where"))
    scope = _Scope(target.alias_or_name.lower(), _index_columns([table]), None, {})
    where = statement.args.get("where")
    return Update(
        name,
        scope.format(where.this) if where else None,
        scope.format_assignments(_list_assignments(statement)),
    )


def _reject_other_clauses(statement: exp.Expr, supported: Sequence[str]) -> None:
    for key, value in statement.args.items():
        if value and key not in supported:
            clause = key.replace("_", " ").strip().upper()
            raise ValueError(f"This engine has no {clause} clause in {statement.key.upper()}.")


def _build_rows(insert: exp.Insert, table: Table) -> str:
    """Maps the source's columns by position, and fills the table's other columns with NULL."""
    listed = insert.this.expressions if isinstance(insert.this, exp.Schema) else table.columns
    aliases = {column.name.lower(): f"column_{index}" for index, column in enumerate(listed)}
    projections = [
        f"{aliases.get(column.name.lower(), 'null')} as {_quote_identifier(column.name)}"
        for column in table.columns
    ]
    source = insert.expression.unnest().sql(dialect=SuiteDialect)
    names = ", ".join(aliases.values())
    return f"select {', '.join(projections)} from ({source}) as inserted_rows({names})"


def _parse_merge(merge: exp.Merge, table: Table, tables: Sequence[Table]) -> Upsert:
    _reject_other_clauses(merge, ("this", "using", "on", "whens"))
    relation = merge.args["using"]
    source_alias = relation.alias_or_name.lower()
    if not source_alias:
        raise ValueError(UNSUPPORTED_MERGE_MESSAGE)
    if isinstance(relation, exp.Subquery) and not relation.alias_column_names:
        source = relation.this
    else:
        source = exp.select("*").from_(relation.copy())

    referenced = {each.name.lower() for each in source.find_all(exp.Table)}
    source_columns = _index_columns(each for each in tables if each.name in referenced)
    aliases = [alias.alias for alias in source.find_all(exp.Alias)] + relation.alias_column_names
    source_columns.update((alias.lower(), alias) for alias in aliases)
    scope = _Scope(
        merge.this.alias_or_name.lower(), _index_columns([table]), source_alias, source_columns
    )
    return Upsert(
        table=table.name,
        table_alias=scope.target_alias,
        source=source.sql(dialect=SuiteDialect),
        source_alias=source_alias,
        condition=scope.format(merge.args["on"]),
        clauses=[_parse_clause(when, scope) for when in merge.find_all(exp.When)],
    )


def _parse_clause(when: exp.When, scope: _Scope) -> Clause:
    then = when.args["then"]
    is_matched, lacks_source = bool(when.args.get("matched")), bool(when.args.get("source"))
    if not is_matched:
        visible_alias = scope.target_alias if lacks_source else scope.source_alias
        scope = replace(scope, default_alias=visible_alias)
    condition = when.args.get("condition")
    predicate = scope.format(condition) if condition else None
    if then.args.get("where"):
        raise ValueError(UNSUPPORTED_MERGE_MESSAGE)

    match then:
        case exp.Var() if then.name.lower() == "delete":
            return Clause("delete" if is_matched else "delete_unmatched", predicate, {})
        case exp.Update() if is_matched and then.expressions in ([], [exp.Star()]):
            return Clause("update_all", predicate, {})
        case exp.Update():
            assignments = scope.format_assignments(_list_assignments(then))
            return Clause("update" if is_matched else "update_unmatched", predicate, assignments)
        case exp.Insert(this=exp.Star() | None, expression=None):
            return Clause("insert_all", predicate, {})
        case exp.Insert(expression=exp.Tuple() as values):
            listed = [column.name for column in then.this.expressions] if then.this else []
            names = listed or list(scope.target_columns)
            if len(names) == len(values.expressions):
                pairs = zip(names, values.expressions, strict=True)
                return Clause("insert", predicate, scope.format_assignments(pairs))
    raise ValueError(UNSUPPORTED_MERGE_MESSAGE)


def _list_assignments(update: exp.Expr) -> list[tuple[str, exp.Expr]]:
    for item in update.expressions:
        if not isinstance(item, exp.EQ) or not isinstance(item.left, exp.Column):
            raise ValueError(f"delta-rs needs SET column = value, but got {item.sql()}.")
    return [(item.left.name, item.right) for item in update.expressions]


def _index_columns(tables: Iterable[Table]) -> dict[str, str]:
    return {column.name.lower(): column.name for table in tables for column in table.columns}


def _quote_identifier(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql(dialect=SuiteDialect)


def _quote_key(column: str) -> str:
    """delta-rs documents backticks for the target of an assignment."""
    return column if re.fullmatch(r"[A-Za-z_]\w*", column, re.ASCII) else f"`{column}`"
