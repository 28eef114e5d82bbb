"""Believable (x, y) data for a context, tidy by construction.

The work is in whole steps: x = u × x.step and y = v × y.step. A whole mean of u, a total of v
that divides well and a suitable Σ(u − ū)v make the means, the slope, the intercept, the fitted
values and the residuals all end within one decimal place, or two where the scale needs it.
"""

from itertools import combinations, pairwise, product
from math import sqrt
from random import Random

from gmpy2 import mpq

from fitsheet.bank.schema import Context, Variable
from fitsheet.draw.unsuitable import UnsuitableError
from fitsheet.exact.irrational import Rational
from fitsheet.exact.rounding import decimals
from fitsheet.formula.parse import FormulaError

_NUDGES = sorted(product(range(-2, 3), repeat=2), key=lambda pair: abs(pair[0]) + abs(pair[1]))


def _step(variable: Variable, tidy: bool) -> Rational:
    """Realistic measurements have one more digit than tidy ones; counts stay whole."""
    step = mpq(variable.step)
    if tidy:
        return step
    return min(step, max(step / 10, mpq(1))) if variable.whole else step / 10


def _steps_within(variable: Variable, step: Rational) -> range:
    return range(int(-(-mpq(variable.low) // step)), int(mpq(variable.high) // step) + 1)


def context_x(rng: Random, context: Context, tidy: bool, count: int) -> tuple[Rational, ...]:
    """Distinct values in order, spread over the context's range, with a tidy mean if asked."""
    step = _step(context.x, tidy)
    choices = _steps_within(context.x, step)
    if len(choices) <= count:
        raise UnsuitableError(f"the context's x has too few steps for {count} different values")
    for _ in range(60):
        u = sorted(rng.sample(choices, count))
        spread = u[-1] - u[0]
        gap = max(b - a for a, b in pairwise(u))
        even = spread >= 0.4 * (len(choices) - 1) and gap <= max(1, 0.5 * spread)
        if even and not (tidy and sum(u) % count):
            return tuple(value * step for value in u)
    raise UnsuitableError("no well-spread x values with a tidy mean were found")


def context_y(
    rng: Random, context: Context, tidy: bool, x: tuple[Rational, ...], fit: tuple[float, float]
) -> tuple[Rational, ...]:
    """Values about a line of the context, with honest noise, and with R² within `fit`."""
    step = _step(context.y, tidy)
    allowed = _steps_within(context.y, step)
    count, mean = len(x), sum(x, mpq(0)) / len(x)
    if count < 4 or len(set(x)) < 2:
        raise FormulaError("context_y needs at least 4 values of x, not all the same.")
    d = [float(value - mean) for value in x]
    spread = sum(value * value for value in d)
    slopes = sorted(float(mpq(end) / step) for end in context.slope)
    # The line must stay believable over the whole context, and at 0 where 0 means something.
    reach = [float(mpq(end) - mean) for end in (context.x.low, context.x.high)]
    reach += [float(-mean)] * bool(context.zero)
    lattice = _lattice(context, x, mean) if tidy else None
    problem = "no line with the context's slope stays within its range of y"
    for _ in range(25):
        slope, share = rng.uniform(*slopes), rng.uniform(*fit)
        low = allowed[0] - min(slope * end for end in reach)
        high = allowed[-1] - max(slope * end for end in reach)
        if low > high:
            continue
        level = rng.uniform(low, high)
        noise = abs(slope) * sqrt(spread * (1 / share - 1) / (count - 2))
        v = [round(level + slope * value + rng.gauss(0, noise)) for value in d]
        if lattice and not _nudge(rng, v, *lattice):
            problem = "no small change to y made the slope tidy"
            continue
        level = sum(v) / count
        slope = sum(a * b for a, b in zip(d, v, strict=True)) / spread
        heights = [*v, *(level + slope * end for end in reach)]
        if min(heights) < allowed[0] or max(heights) > allowed[-1]:
            continue
        residuals = [b - level - slope * a for a, b in zip(d, v, strict=True)]
        explained = slope * slope * spread
        if not slopes[0] - 1e-9 <= slope <= slopes[1] + 1e-9:
            problem = "the fitted slope left the context's range"
        elif not fit[0] <= explained / (explained + sum(e * e for e in residuals)) <= fit[1]:
            problem = "the fit was too weak or too close to perfect"
        elif not _looks_random(d, residuals):
            problem = "the residuals showed a pattern"
        else:
            return tuple(value * step for value in v)
    raise UnsuitableError(problem)


def _lattice(
    context: Context, x: tuple[Rational, ...], mean: Rational
) -> tuple[list[int], int, int] | None:
    """Whole deviations d of x, and what Σv and Σdv must be multiples of. None for untidy x."""
    x_step, y_step = mpq(context.x.step), mpq(context.y.step)
    deviations = [(value - mean) / x_step for value in x]
    if any(value.denominator != 1 for value in (*deviations, mean / x_step)):
        return None
    width = abs(mpq(context.slope[1]) - mpq(context.slope[0]))
    for places in (1, 2):
        unit = mpq(1, 10**places)
        # The smallest tidy slope that also gives a tidy rise over one step of x.
        slope = unit * x_step.denominator
        if width >= 5 * slope and max(decimals(x_step) or 0, decimals(y_step) or 0) <= places:
            break
    d = [int(value) for value in deviations]
    total = len(x) * unit / y_step
    products = slope * sum(value * value for value in d) * x_step / y_step
    return d, int(total.numerator), int(products.numerator)


def _nudge(rng: Random, v: list[int], d: list[int], total: int, products: int) -> bool:
    """Move two values by a step or two, so that both sums divide well."""
    have, cross = sum(v), sum(a * b for a, b in zip(d, v, strict=True))
    pairs = list(combinations(rng.sample(range(len(v)), min(len(v), 12)), 2))
    for a, b in _NUDGES:
        if (have + a + b) % total == 0:
            for i, j in pairs:
                if (cross + a * d[i] + b * d[j]) % products == 0:
                    v[i] += a
                    v[j] += b
                    return True
    return False


def _looks_random(d: list[float], e: list[float]) -> bool:
    """A key says that these residuals show no pattern, so a student must not see one."""
    size = sum(value * value for value in e)
    signs = [value > 0 for value in e if abs(value) > 1e-9]
    changes = sum(a != b for a, b in pairwise(signs))
    sizes = [abs(value) for value in e]
    return (
        len(signs) >= len(e) - 1 - len(e) // 10
        and len({round(value, 6) for value in sizes}) > len(e) // 2
        and 3 <= changes < max(len(e) - 1, 4)
        and max(sizes) ** 2 < 0.6 * size
        and abs(_correlation([value * value for value in d], e)) < 0.55
        and abs(_correlation(d, sizes)) < 0.55
    )


def _correlation(a: list[float], b: list[float]) -> float:
    count, sum_a, sum_b = len(a), sum(a), sum(b)
    both = sum(p * q for p, q in zip(a, b, strict=True)) - sum_a * sum_b / count
    spread = (sum(p * p for p in a) - sum_a**2 / count) * (sum(q * q for q in b) - sum_b**2 / count)
    return both / sqrt(spread) if spread > 0 else 0
