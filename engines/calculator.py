"""Decimal arithmetic on an expression, which is parsed and never executed."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext

from pydantic import Field

from .refusals import Refusal
from .requests import Query
from .world import World

_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: Decimal.__add__,
    ast.Sub: Decimal.__sub__,
    ast.Mult: Decimal.__mul__,
    ast.Div: Decimal.__truediv__,
    ast.Pow: Decimal.__pow__,
    ast.USub: Decimal.__neg__,
    ast.UAdd: Decimal.__pos__,
}


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return +Decimal(str(number))
        case ast.UnaryOp() if type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](_value(node.operand))
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
        case _:
            raise SyntaxError


def evaluate(expression: str) -> Decimal:
    """Returns an expression's value, to 15 significant digits. It may have `$`, `,` and `%`."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|\$", "", expression).replace("^", "**")
    text = re.sub(r"([\d.]+) *%", r"(\1/100)", text).strip().removeprefix("=").strip()
    with localcontext(Context(prec=28, Emax=60, Emin=-60)):
        value = Context(prec=15).normalize(_value(ast.parse(text, mode="eval").body))
    if not value.is_finite():
        raise OverflowError
    return value


@dataclass(frozen=True)
class Computed:
    expression: str
    value: str


class Compute(Query[Computed]):
    """Work out an expression of numbers, brackets and + - * / ^, to 15 significant digits."""

    expression: str = Field(min_length=1, max_length=300)

    def read(self, world: World) -> Computed:
        try:
            value = evaluate(self.expression)
        except (SyntaxError, ValueError):
            raise Refusal("Use only numbers, brackets and + - * / ^.", field="expression") from None
        except ArithmeticError:
            raise Refusal("The result is undefined or too large.", field="expression") from None
        return Computed(self.expression, f"{value or abs(value):f}")
