"""Rounding as students are taught it, half away from zero, and numbers as text."""

from gmpy2 import mpq, remove

from fitsheet.exact.irrational import Irrational, Number, Rational, approximate, closed_form


def rounded(number: Number, places: int) -> Rational:
    """The number to so many decimal places.

    >>> fixed(mpq(1, 8), 2), fixed(mpq(-1, 8), 2)
    ('0.13', '-0.13')
    """
    value = approximate(number)
    scale = 10**places
    units = (2 * abs(value.numerator) * scale + value.denominator) // (2 * value.denominator)
    return mpq(-units if value < 0 else units, scale)


def half_unit(places: int) -> Rational:
    """The most that rounding to so many places can change a number by."""
    return mpq(1, 2 * 10**places)


def decimals(number: Number) -> int | None:
    """How many decimal places the number has, or None if they never end."""
    if isinstance(number, Irrational):
        return None
    rest, twos = remove(number.denominator, 2)
    rest, fives = remove(rest, 5)
    return int(max(twos, fives)) if rest == 1 else None


def ends_within(number: Number, places: int) -> bool:
    return not isinstance(number, Irrational) and 10**places % number.denominator == 0


def fixed(number: Number, places: int) -> str:
    """Rounded, with exactly so many decimal places, and never "-0.00"."""
    units = int(rounded(number, places) * 10**places)
    digits = str(abs(units)).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"-{text}" if units < 0 else text


def printed(number: Number, places: int) -> str:
    """Exact and without trailing zeros if it ends within `places`, otherwise rounded.

    >>> printed(mpq(23, 5), 2), printed(mpq(4599, 1000), 2)
    ('4.6', '4.60')
    """
    own = decimals(number)
    return fixed(number, places if own is None else min(own, places))


def places_for(number: Number, places: int, figures: int) -> int:
    """At least `places`, and more where a small number needs them to show `figures` digits."""
    size = abs(approximate(number))
    while size and size * 10**places < 10 ** (figures - 1):
        places += 1
    return places


def exact_text(number: Number) -> str | None:
    """The exact value for a file: "23/5" or "sqrt(30)/10". None where there is no closed form."""
    return closed_form(number) if isinstance(number, Irrational) else str(number)


def plain(number: Rational) -> str:
    """A decimal where the number is one, otherwise a fraction. `mpq` reads either back."""
    own = decimals(number)
    return str(number) if own is None else fixed(number, own)
