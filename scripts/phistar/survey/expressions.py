"""Conditions and arithmetic over columns, such as `abs(PETRO - SERSIC) <= 2`.

The text is parsed, never executed: only the operations listed here exist.
"""

import ast
import re
import unicodedata
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from phistar.errors import PhistarError

if TYPE_CHECKING:
    from phistar.survey.catalogue import Catalogue

MAX_LENGTH = 500
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    # True is 1, false is 0 and unknown is ½, so that `not` keeps a missing value unknown.
    ast.And: np.minimum,
    ast.Or: np.maximum,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": np.abs, "log10": np.log10, "sqrt": np.sqrt}


def evaluate(expression: str, catalogue: Catalogue, *, condition: bool) -> NDArray[Any]:
    """A number or a flag for each row. A condition on a missing value does not hold."""
    if len(expression) > MAX_LENGTH:
        raise PhistarError(f"an expression may have {MAX_LENGTH} characters: {expression:.40}…")
    # Backticks quote a column whose name is not a word.
    quoted = re.sub(r"`([^`]*)`", lambda name: f"column({name[1]!r})", expression.strip())
    try:
        tree = ast.parse(quoted, mode="eval").body
        with np.errstate(all="ignore"):
            values = _truth(tree, catalogue) == 1 if condition else _value(tree, catalogue)
    except SyntaxError, KeyError:
        example = "NQ >= 3 and `60F` > 1.2" if condition else "G - R"
        raise PhistarError(f"cannot read {expression!r}; write it like {example}") from None
    return np.broadcast_to(values, len(catalogue))


def _truth(node: ast.expr, catalogue: Catalogue) -> Any:
    match node:
        case ast.BoolOp(operator, parts):
            return reduce(_OPERATORS[type(operator)], (_truth(part, catalogue) for part in parts))
        case ast.UnaryOp(ast.Not(), operand):
            return 1 - _truth(operand, catalogue)
        case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.List(options)]) if options:
            matches = (_compare(left, ast.Eq(), option, catalogue) for option in options)
            found = reduce(np.maximum, matches)
            return found if isinstance(test, ast.In) else 1 - found
        case ast.Compare(first, operators, others):
            links = zip(pairwise([first, *others]), operators, strict=True)
            return reduce(np.minimum, (_compare(a, test, b, catalogue) for (a, b), test in links))
    return catalogue.flags(_column_name(node)).astype(float)


def _compare(left: ast.expr, operator: ast.cmpop, right: ast.expr, catalogue: Catalogue) -> Any:
    compare = _OPERATORS[type(operator)]
    if isinstance(right, ast.Constant) and isinstance(right.value, str):
        return compare(_labels(_column_name(left), right.value, catalogue), right.value).astype(
            float
        )
    first, second = _value(left, catalogue), _value(right, catalogue)
    return np.where(np.isnan(first) | np.isnan(second), 0.5, compare(first, second))


def _labels(name: str, wanted: str, catalogue: Catalogue) -> NDArray[np.str_]:
    """A column of text, unless it spells the wanted label in a way that would silently miss."""

    def bare(label: str) -> str:
        return unicodedata.normalize("NFKC", label).casefold().rstrip(".")

    labels = catalogue.text(name)
    spellings = [label for label in np.unique(labels).tolist() if bare(label) == bare(wanted)]
    if others := [label for label in spellings if label != wanted]:
        raise catalogue.fault(name, f"has {others[0]!r}: is that {wanted!r}? Spell them alike")
    return labels


def _value(node: ast.expr, catalogue: Catalogue) -> Any:
    match node:
        case ast.Constant(int() | float() as number):
            return np.float64(number)
        case ast.BinOp(left, operator, right):
            return _OPERATORS[type(operator)](_value(left, catalogue), _value(right, catalogue))
        case ast.UnaryOp(operator, operand):
            return _OPERATORS[type(operator)](_value(operand, catalogue))
        case ast.Call(ast.Name(function), [argument], []) if function in _FUNCTIONS:
            return _FUNCTIONS[function](_value(argument, catalogue))
    return catalogue.numbers(_column_name(node))


def _column_name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Call(ast.Name("column"), [ast.Constant(str() as name)], []):
            return name
    raise SyntaxError
