"""Roots, logarithms and whatever is built on them.

Rationals are `gmpy2.mpq`, the element type of SymPy's field QQ. A value outside that field keeps
the operations that made it, which are its exact form, beside 77 digits for comparing and
rounding. SymPy takes a third of a second to import, so that waits until a form is to be reduced.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import gmpy2
from gmpy2 import mpq

Rational: TypeAlias = mpq

_DIGITS = gmpy2.context(precision=256)
_NOISE = mpq(1, 10**60)
# Beyond this many operations a closed form is too long to be of use to a reader.
_LONGEST_FORM = 24
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/"}
_FUNCTIONS = ("sqrt", "log", "exp")


class UndefinedError(ArithmeticError):
    """A formula has no value on this data. The message completes "because it ..."."""


def _arithmetic(name: str, swapped: bool = False) -> Callable[["Irrational", Any], "Number"]:
    def method(self: "Irrational", other: Any) -> "Number":
        operands = (other, self) if swapped else (self, other)
        left, right = map(approximate, operands)
        value = getattr(operator, name)(left, right)
        if not value or (name in ("add", "sub") and abs(value) < _NOISE * abs(left)):
            return mpq(0)
        return _settled(value, name, operands, isinstance(other, Irrational))

    return method


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[["Irrational", Any], bool]:
    return lambda self, other: compare(self.near, approximate(other))


class Irrational:
    """A real number known by how it was made. `how` is None where there is no closed form."""

    __slots__ = ("how", "near", "operands", "size")

    def __init__(self, near: Any, how: str | None = None, operands: tuple[Any, ...] = ()) -> None:
        self.near: Rational = mpq(gmpy2.mpfr(near, _DIGITS.precision))
        self.size: int = 1
        for operand in operands:
            if isinstance(operand, Irrational):
                self.size += operand.size if operand.how else _LONGEST_FORM
        closed = self.size <= _LONGEST_FORM
        self.how: str | None = how if closed else None
        self.operands = operands if closed else ()

    __add__, __radd__ = _arithmetic("add"), _arithmetic("add", True)
    __sub__, __rsub__ = _arithmetic("sub"), _arithmetic("sub", True)
    __mul__, __rmul__ = _arithmetic("mul"), _arithmetic("mul", True)
    __truediv__, __rtruediv__ = _arithmetic("truediv"), _arithmetic("truediv", True)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Irrational) and self.near == other.near

    def __hash__(self) -> int:
        return hash(self.near)

    def __neg__(self) -> "Number":
        return self * mpq(-1)

    def __abs__(self) -> "Number":
        return -self if self.near < 0 else self

    def __float__(self) -> float:
        return float(self.near)


Number: TypeAlias = Rational | Irrational


def approximate(number: Number) -> Rational:
    """The number itself if it is rational, otherwise its first 77 digits."""
    return number.near if isinstance(number, Irrational) else number


def _settled(near: Any, how: str, operands: tuple[Any, ...], may_cancel: bool) -> Number:
    """Roots can cancel, as in √2 × √2. A decimal that results must round as that decimal."""
    value = Irrational(near, how, operands)
    if may_cancel:
        decimal = mpq(round(value.near * 10**20), 10**20)
        if abs(value.near - decimal) < _NOISE * abs(decimal):
            return decimal
    return value


def sqrt(number: Number) -> Number:
    """The square root: a rational wherever there is one.

    >>> sqrt(mpq(9, 25))
    mpq(3,5)
    """
    if number < 0:
        raise UndefinedError("takes the square root of a negative number")
    if isinstance(number, mpq) and gmpy2.is_square(number.numerator * number.denominator):
        return mpq(gmpy2.isqrt(number.numerator), gmpy2.isqrt(number.denominator))
    return Irrational(_DIGITS.sqrt(approximate(number)), "sqrt", (number,))


def ln(number: Number) -> Number:
    if number <= 0:
        raise UndefinedError("takes the logarithm of a number that is not positive")
    if number == 1:
        return mpq(0)
    return _settled(_DIGITS.log(approximate(number)), "log", (number,), True)


def exp(number: Number) -> Number:
    if abs(number) > 500:
        raise UndefinedError("gives a number too large or too small to work with")
    return _settled(_DIGITS.exp(approximate(number)), "exp", (number,), True)


def closed_form(number: Number) -> str | None:
    """The exact value as it was made, in SymPy's syntax. None where there is no closed form.

    >>> closed_form(1 - sqrt(mpq(3, 10)))
    '1 - sqrt(3/10)'
    """
    if not isinstance(number, Irrational):
        return str(number)
    if not number.how:
        return None
    texts = [str(closed_form(operand)) for operand in number.operands]
    if number.how not in _SIGNS:
        return f"{number.how}({texts[0]})"
    left, right = (
        text if text.isdigit() or getattr(operand, "how", "") in _FUNCTIONS else f"({text})"
        for text, operand in zip(texts, number.operands, strict=True)
    )
    return f"{left} {_SIGNS[number.how]} {right}"


def simplest_form(number: Number) -> str | None:
    """The same value as SymPy reduces it.

    >>> simplest_form(sqrt(mpq(3, 10)))
    'sqrt(30)/10'
    """
    if isinstance(number, Irrational) and number.how:
        return str(_expression(number))
    return closed_form(number)


def _expression(number: Number) -> Any:
    import sympy

    if not isinstance(number, Irrational):
        return sympy.Rational(int(number.numerator), int(number.denominator))
    build = getattr(operator if number.how in _SIGNS else sympy, str(number.how))
    return build(*map(_expression, number.operands))
