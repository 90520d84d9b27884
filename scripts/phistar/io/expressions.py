"""Conditions and arithmetic over columns, such as `abs(PETRO - SERSIC) <= 2`.

The text is parsed, never executed: only the operations listed here exist. Values are floats, but
integers beyond 2⁵³ are Python's own, in arrays of objects, so that long ids stay exact.
"""

import ast
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Flags
from phistar.errors import PhistarError
from phistar.io.cells import LARGEST_EXACT, Texts

MAX_LENGTH = 1000
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_ON_FLOATS: dict[type, Callable[..., Any]] = {ast.Div: np.divide, ast.Pow: np.power}
_ON_BITS: dict[type, Callable[..., Any]] = {ast.BitAnd: np.bitwise_and, ast.BitOr: np.bitwise_or}
# True is 1, false is 0 and unknown is ½, so that `not` keeps a missing value unknown.
_LOGIC: dict[type, Callable[..., Any]] = {
    **dict.fromkeys((ast.And, ast.BitAnd), np.minimum),
    **dict.fromkeys((ast.Or, ast.BitOr), np.maximum),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "exp": np.exp,
    "log10": np.log10,
    "sqrt": np.sqrt,
}
_EXTREMES: dict[str, Callable[..., Any]] = {"min": np.minimum, "max": np.maximum}


@dataclass(frozen=True)
class Reference:
    """A column, or the element of an array column that `NAME[2]` picks.

    Attributes
    ----------
    name
        The column's name.
    element
        The indices within each row's array, counted from 0; empty for a plain column.
    """

    name: str
    element: tuple[int, ...] = ()

    def __str__(self) -> str:
        return self.name + "".join(f"[{index}]" for index in self.element)


class Columns(Protocol):
    """Where an expression finds its columns. `Catalogue` implements it."""

    def read_numbers(self, column: Reference) -> NDArray[Any]:
        """A column's numbers, with NaN for a null."""
        ...

    def read_text(self, column: Reference) -> Texts:
        """A column as stripped text."""
        ...

    def read_flags(self, column: Reference) -> Flags:
        """Whether a column of flags is set in each row."""
        ...

    def fault(self, name: str, cause: str) -> PhistarError:
        """The error that names the column `name` and the `cause`."""
        ...


@cache
def parse(expression: str) -> ast.expr:
    """The syntax tree of an expression, in which backticks quote a name that is not a word."""
    if len(expression) > MAX_LENGTH:
        raise PhistarError(f"an expression may have {MAX_LENGTH} characters: {expression:.40}…")
    quoted = re.sub(
        r"`([^`]*)`", lambda name: f"column({name[1]!r})", expression.strip().replace("\n", " ")
    )
    return ast.parse(quoted, mode="eval").body


def as_reference(node: ast.AST) -> Reference | None:
    """The column or element that `node` names, or None if it does anything more."""
    match node:
        case ast.Name(name) | ast.Call(ast.Name("column"), [ast.Constant(str() as name)], []):
            return Reference(name)
        case ast.Subscript(array, ast.Constant(int() as index)) if column := as_reference(array):
            return Reference(column.name, (*column.element, index))
    return None


def references(node: ast.AST) -> list[Reference]:
    """Every column that the expression `node` uses."""
    if column := as_reference(node):
        return [column]
    parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return [column for part in parts for column in references(part)]


def terms(node: ast.expr) -> list[Reference] | None:
    """The columns of an expression that only adds, subtracts or picks among them; otherwise None.

    Such an expression has the unit of its columns.
    """
    match node:
        case _ if column := as_reference(node):
            return [column]
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            parts = [left, right]
        case ast.Call(ast.Name("abs" | "min" | "max"), parts) | ast.Call(
            ast.Name("where"), [_, *parts]
        ):
            pass
        case _:
            return None
    found = [terms(part) for part in parts]
    return None if None in found else [column for part in found for column in part or ()]


@dataclass(frozen=True)
class Evaluator:
    """Evaluates syntax trees, and raises SyntaxError or KeyError on what is not in the language.

    Attributes
    ----------
    columns
        The source of the columns.
    convert
        Puts a column's numbers into the unit of the result. Conditions see them as stored.
    """

    columns: Columns
    convert: Callable[[Reference, NDArray[Any]], NDArray[Any]] | None = None

    def truth(self, node: ast.expr) -> Any:
        """For each row, 1 if the condition `node` holds, 0 if it fails, ½ if a value is missing."""
        match node:
            case ast.BoolOp(operator, parts):
                return reduce(_LOGIC[type(operator)], map(self.truth, parts))
            case ast.UnaryOp(ast.Not(), operand):
                return 1 - self.truth(operand)
            case ast.BinOp(left, operator, right) if _is_condition(left) and _is_condition(right):
                return _LOGIC[type(operator)](self.truth(left), self.truth(right))
            case ast.BinOp(_, ast.BitAnd() | ast.BitOr(), _):
                return self._compare(node, ast.NotEq(), ast.Constant(0))
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.List([_, *_] as listed)]):
                found = reduce(np.maximum, (self._compare(left, ast.Eq(), each) for each in listed))
                return found if isinstance(test, ast.In) else 1 - found
            case ast.Compare(first, operators, others):
                # `A > 1 & B < 2` parses as A > (1 & B) < 2, which nobody means.
                if any(type(getattr(middle, "op", None)) in _ON_BITS for middle in others[:-1]):
                    raise SyntaxError
                links = zip(pairwise([first, *others]), operators, strict=True)
                return reduce(np.minimum, (self._compare(a, test, b) for (a, b), test in links))
        return self.columns.read_flags(_reference(node)).astype(float)

    def value(self, node: ast.expr) -> Any:
        """The expression `node` for each row, or once for all; NaN where a value is missing."""
        match node:
            case ast.Constant(int() | float() as number):
                is_long = isinstance(number, int) and number > LARGEST_EXACT
                return np.array([number], dtype=object if is_long else float)
            case ast.BinOp(left, operator, right) if type(operator) in _ON_BITS:
                return self._bits(left, operator, right)
            case ast.BinOp(left, operator, right) if type(operator) in _ON_FLOATS:
                return _ON_FLOATS[type(operator)](self._floats(left), self._floats(right))
            case ast.BinOp(left, operator, right):
                return _OPERATORS[type(operator)](self.value(left), self.value(right))
            case ast.UnaryOp(operator, operand):
                return _OPERATORS[type(operator)](self.value(operand))
            case ast.Call(ast.Name(function), [argument], []) if function in _FUNCTIONS:
                return _FUNCTIONS[function](self._floats(argument))
            case ast.Call(ast.Name(function), [_, _, *_] as parts, []) if function in _EXTREMES:
                return reduce(_EXTREMES[function], map(self._floats, parts))
            case ast.Call(ast.Name("where"), [condition, chosen, otherwise], []):
                holds = Evaluator(self.columns).truth(condition)
                other = np.where(holds == 0, self.value(otherwise), np.nan)
                return np.where(holds == 1, self.value(chosen), other)
        column = _reference(node)
        numbers = self.columns.read_numbers(column)
        return self.convert(column, numbers.astype(float)) if self.convert else numbers

    def _floats(self, node: ast.expr) -> Any:
        return self.value(node).astype(float, copy=False)

    def _compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> Any:
        compare = _OPERATORS[type(operator)]
        if isinstance(right, ast.Constant) and isinstance(right.value, str):
            return compare(self._labels(_reference(left), right.value), right.value).astype(float)
        first, second = self.value(left), self.value(right)
        if isinstance(operator, ast.Eq | ast.NotEq) and object in (first.dtype, second.dtype):
            self._require_digits(left, first)
            self._require_digits(right, second)
        return np.where((first != first) | (second != second), 0.5, compare(first, second))

    def _bits(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> Any:
        operands = []
        for node in (left, right):
            values = self.value(node)
            self._require_digits(node, values)
            known = np.where(values == values, values, 0)
            if np.any(known % 1):
                raise self.columns.fault(ast.unparse(node), "is no integer, so it has no bits")
            is_long = known.dtype == object or np.abs(known).max(initial=0) > LARGEST_EXACT
            integers = np.frompyfunc(int, 1, 1)(known) if is_long else known.astype(np.int64)
            operands.append((integers, values != values))
        (first, first_missing), (second, second_missing) = operands
        bits = _ON_BITS[type(operator)](first, second)
        return np.where(first_missing | second_missing, np.nan, bits)

    def _require_digits(self, node: ast.expr, values: NDArray[Any]) -> None:
        if values.dtype != object and references(node) and np.any(np.abs(values) > LARGEST_EXACT):
            cause = "holds floats beyond 2⁵³, which lose their last digits; save it as integers"
            raise self.columns.fault(ast.unparse(node), cause)

    def _labels(self, column: Reference, wanted: str) -> Texts:
        """A column of text, unless it spells the wanted label in a way that would silently miss."""

        def bare(label: str) -> str:
            return unicodedata.normalize("NFKC", label).casefold().rstrip(".")

        labels = self.columns.read_text(column)
        for label in sorted(set(labels.tolist()) - {wanted}):
            if bare(label) == bare(wanted):
                cause = f"has {label!r}: is that {wanted!r}? Spell them alike"
                raise self.columns.fault(str(column), cause)
        return labels


def _is_condition(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_condition(node.left) and _is_condition(node.right)
    return isinstance(node, ast.Compare | ast.BoolOp)


def _reference(node: ast.expr) -> Reference:
    if column := as_reference(node):
        return column
    raise SyntaxError
