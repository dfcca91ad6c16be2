"""Rewrites a query for ClickHouse, where no setting selects the standard behavior."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from functools import partial

from sqlglot import exp
from sqlglot.errors import SqlglotError

from adapter import Table
from sql_rewriter import Rewrite, apply_rewrites, parse

TO_DECIMAL = "toDecimal128"
# The functions with the standard names count bytes, or convert only ASCII letters.
UTF8_FUNCTIONS: dict[type[exp.Expr], tuple[str, tuple[str, ...]]] = {
    exp.Substring: ("substringUTF8", ("this", "start", "length")),
    exp.StrPosition: ("positionUTF8", ("this", "substr", "position")),
    exp.Left: ("leftUTF8", ("this", "expression")),
    exp.Right: ("rightUTF8", ("this", "expression")),
    exp.Upper: ("upperUTF8", ("this",)),
    exp.Lower: ("lowerUTF8", ("this",)),
}
# ClickHouse's DATE and TIMESTAMP begin in 1970, and its TIMESTAMP has whole seconds.
WIDE_TYPES = {
    exp.DataType.Type.DATE: "Date32",
    exp.DataType.Type.TIMESTAMP: "DateTime64(6)",
    exp.DataType.Type.TIMESTAMPNTZ: "DateTime64(6)",
    exp.DataType.Type.TIMESTAMPTZ: "DateTime64(6)",
}


def rewrite_sql(sql: str, tables: Sequence[Table]) -> str:
    """Returns `sql` unchanged if SQLGlot cannot parse it, as with ClickHouse's own syntax."""
    try:
        tree = parse(sql)
    except SqlglotError:
        return sql
    if not isinstance(tree, exp.Query):
        return sql
    float_columns = _collect_columns(tables, "float", "double")
    rewrites: list[Rewrite] = [
        partial(_match_letter_case, _collect_declared_names(tree, tables)),
        _name_outputs,
        _order_by_position,
        _widen_cast,
        _make_operand_exact,
        partial(_unify_branches, float_columns, _collect_columns(tables, "decimal")),
        partial(_round_half_up, float_columns),
        _divide_in_doubles,
        partial(_widen_average, _collect_columns(tables, "bigint")),
        _restore_nulls,
        _return_booleans,
        _use_utf8_function,
        _replace_first_match,
    ]
    return apply_rewrites(sql, "clickhouse", rewrites)


def _collect_columns(tables: Sequence[Table], *kinds: str) -> set[str]:
    return {column.name for table in tables for column in table.columns if column.kind in kinds}


def _collect_declared_names(tree: exp.Expr, tables: Sequence[Table]) -> dict[str, str]:
    """Maps a lower-case name to its declared spelling, unless tables declare several."""
    declared_names = defaultdict[str, set[str]](set)
    for table in tables:
        for name in (table.name, *(column.name for column in table.columns)):
            declared_names[name.lower()].add(name)
    for node in tree.find_all(exp.Alias, exp.TableAlias):
        name = node.alias or node.name
        declared_names.setdefault(name.lower(), {name})
    return {key: names.pop() for key, names in declared_names.items() if len(names) == 1}


def _call(function: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=[argument.copy() for argument in arguments])


def _match_letter_case(declared_names: Mapping[str, str], node: exp.Expr) -> exp.Expr:
    """ClickHouse's names are case-sensitive."""
    if isinstance(node, exp.Identifier):
        node.set("this", declared_names.get(node.name.lower(), node.name))
    return node


def _name_outputs(node: exp.Expr) -> exp.Expr:
    """If a joined table has a column of the same name, ClickHouse names the output `t.column`."""
    if isinstance(node, exp.Select) and node.args.get("joins") and not node.is_star:
        names = [output.output_name for output in node.selects]
        for output in list(node.selects):
            if isinstance(output, exp.Column) and output.table and names.count(output.name) == 1:
                output.replace(exp.Alias(this=output.copy(), alias=output.this.copy()))
    return node


def _order_by_position(node: exp.Expr) -> exp.Expr:
    """With prefer_column_name_to_alias, ORDER BY too would prefer the table's column."""
    if not isinstance(node, exp.Select) or node.is_star or not node.args.get("order"):
        return node
    aliases = [output.alias for output in node.selects]
    for key in node.args["order"].expressions:
        if isinstance(key.this, exp.Column) and not key.this.table and key.this.name in aliases:
            key.set("this", exp.Literal.number(aliases.index(key.this.name) + 1))
    return node


def _widen_cast(node: exp.Expr) -> exp.Expr:
    if type(node) is exp.Cast:
        if node.to.this in WIDE_TYPES:
            node.set("to", exp.DataType.build(WIDE_TYPES[node.to.this], dialect="clickhouse"))
        # With cast_keep_nullable, the result is nullable only if the operand is.
        node.to.set("nullable", False)
    return node


def _convert_literal(node: exp.Expr) -> exp.Expr:
    """Returns a literal such as 0.06, which ClickHouse reads as a double, as a decimal."""
    fraction = node.name.partition(".")[2]
    if isinstance(node, exp.Literal) and node.is_number and fraction.isdigit():
        return _call(TO_DECIMAL, exp.convert(node.name), exp.convert(len(fraction)))
    return node


def _make_operand_exact(node: exp.Expr) -> exp.Expr:
    """In doubles, 0.06 + 0.01 is less than 0.07."""
    return _convert_literal(node) if isinstance(node.parent, exp.Add | exp.Sub | exp.Mul) else node


def _uses_columns(node: exp.Expr, columns: Set[str]) -> bool:
    return any(column.name in columns for column in node.find_all(exp.Column))


def _uses_floats(node: exp.Expr, float_columns: Set[str]) -> bool:
    return bool(node.find(exp.Div, exp.Avg)) or _uses_columns(node, float_columns)


def _unify_branches(float_columns: Set[str], decimal_columns: Set[str], node: exp.Expr) -> exp.Expr:
    """A decimal and a double have no common type."""
    if isinstance(node, exp.Case):
        values = [*(when.args["true"] for when in node.args["ifs"]), node.args.get("default")]
    elif node.key in ("coalesce", "greatest", "least"):
        values = [node.this, *node.expressions]
    else:
        return node
    branches = [value for value in values if value]
    decimals = [
        branch
        for branch in branches
        if not _uses_floats(branch, float_columns)
        and (
            _uses_columns(branch, decimal_columns)
            or any(call.name == TO_DECIMAL for call in branch.find_all(exp.Anonymous))
        )
        # The columns of a nested CASE may be only in its conditions.
        and not branch.find(exp.Predicate)
    ]
    if any(_uses_floats(branch, float_columns) for branch in branches):
        for branch in decimals:
            branch.replace(_call("toFloat64", branch))
    elif decimals:
        for branch in branches:
            branch.replace(_convert_literal(branch))
    return node


def _round_half_up(float_columns: Set[str], node: exp.Expr) -> exp.Expr:
    """ClickHouse rounds a float half to even, and a decimal half away from zero."""
    if not isinstance(node, exp.Round) or not _uses_floats(node.this, float_columns):
        return node
    factor = _call("pow", exp.Literal.number(10), node.args.get("decimals") or exp.convert(0))
    scaled = _call("multiply", _call("abs", node.this), factor)
    magnitude = _call("divide", _call("floor", _call("plus", scaled, exp.convert(0.5))), factor)
    return _call("multiply", _call("sign", node.this), magnitude)


def _divide_in_doubles(node: exp.Expr) -> exp.Expr:
    """A quotient of decimals is truncated to the dividend's scale, so 1.00 / 3 is 0.33."""
    if isinstance(node, exp.Div):
        node.set("this", _call("toFloat64", node.this))
    return node


def _widen_average(bigint_columns: Set[str], node: exp.Expr) -> exp.Expr:
    """The sum inside avg has 64 bits, and overflows silently."""
    is_column_average = isinstance(node, exp.Avg) and isinstance(node.this, exp.Column)
    if is_column_average and node.this.name in bigint_columns:
        node.set("this", _call("toFloat64", node.this))
    return node


def _restore_nulls(node: exp.Expr) -> exp.Expr:
    """Instead of NULL, lag and lead return 0 or '', and the variance of one value is NaN."""
    if isinstance(node, exp.Lag | exp.Lead):
        node.set("this", _call("toNullable", node.this))
    statistic = node.this if isinstance(node, exp.Window | exp.Filter) else node
    if isinstance(statistic, exp.Stddev | exp.StddevSamp | exp.Variance) and not (
        isinstance(node.parent, exp.Window | exp.Filter) and node.arg_key == "this"
    ):
        return _call("ifNotFinite", _call("toNullable", node), exp.null())
    return node


def _return_booleans(node: exp.Expr) -> exp.Expr:
    """The value of a condition is an 8-bit integer."""
    if isinstance(node, exp.Select):
        for output in list(node.selects):
            value = output.unalias()
            if isinstance(value.unnest(), exp.Predicate | exp.Connector | exp.Not):
                value.replace(_call("toBool", value))
    return node


def _use_utf8_function(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.BitLength):
        return _call("multiply", _call("length", node.this), exp.convert(8))
    if type(node) not in UTF8_FUNCTIONS:
        return node
    function, keys = UTF8_FUNCTIONS[type(node)]
    return _call(function, *(node.args[key] for key in keys if node.args.get(key)))


def _replace_first_match(node: exp.Expr) -> exp.Expr:
    """ClickHouse's regexp_replace replaces every match, and its dot matches a line feed."""
    if not isinstance(node, exp.RegexpReplace) or not node.expression.is_string:
        return node
    flags = node.text("modifiers")
    function = "replaceRegexpAll" if "g" in flags else "replaceRegexpOne"
    prefix = ("(?i)" if "i" in flags else "") + ("(?s)" if "s" in flags else "(?-s)")
    pattern = exp.Literal.string(prefix + node.expression.name)
    return _call(function, node.this, pattern, node.args["replacement"])
