"""Formulas as HTML for WeasyPrint, which has no MathML: plain runs of text in our own font."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import groupby
from math import ceil

from fitsheet.paper import Latex
from fitsheet.typeset.breaks import pieces
from fitsheet.typeset.glyphs import Glyph, metrics
from fitsheet.typeset.layout import AXIS, Style, gap, row
from fitsheet.typeset.ruler import ACROSS, UP
from fitsheet.typeset.tree import Node, read, shape

# As many characters, and as many thousandths of an em, as fit across the column of a page.
_ROOM, _COLUMN = 56, 33_000
# The width of a space, and how far from the axis a line of prose has room for.
_SPACE, _REACH = 230, 760
# The stylesheet has a class of line height for each of these, in fifths of an em.
HEIGHTS = range(8, 61)


def check(latex: Latex) -> None:
    r"""Raise ValueError, with a plain reason, for a formula that cannot be typeset.

    >>> check(r"\href{x}{y}")
    Traceback (most recent call last):
    ValueError: the command \href cannot be typeset
    """
    boxes(latex)


@lru_cache(maxsize=4096)
def boxes(latex: Latex, display: bool = False) -> str:
    """A formula, with a space wherever it may wrap, in a span if it needs a taller line."""
    skeleton, numbers = shape(latex)
    style = Style(numbers, display)
    found, reach, widest = [], 0.0, 0.0
    for lead, atoms in _parts(skeleton, max(map(len, numbers), default=0)):
        if atoms and _is_prose(atoms[0]):
            found.append(lead + escape(atoms[0].text))
            continue
        box = row(atoms, style)
        found.append(lead + run(box.glyphs, box.width + box.slant))
        reach = max(reach, box.top - AXIS, AXIS - box.bottom)
        widest = max(widest, box.width)
    html = "".join(found)
    if reach > _REACH:
        height = min(ceil((reach + 100) / 100), HEIGHTS[-1])
        html = f'<span class="tall{height}">{html}</span>'
    if widest > _COLUMN:
        html = f'<span style="font-size:{_COLUMN / widest:.0%}">{html}</span>'
    return html


def run(glyphs: Iterable[tuple[float, float, Glyph]], width: float) -> str:
    """Text that draws glyphs at (x, y), and is `width` wide."""
    text = []
    x = y = 0
    for left, height, glyph in glyphs:
        across, up = round((left - x) / ACROSS), round(height / UP) - y
        text.append(_move(across, up, y == 0) + glyph.code)
        x, y = x + across * ACROSS + glyph.width, y + up
    return "".join(text) + _room(round(width / ACROSS))


@lru_cache(maxsize=4096)
def _parts(skeleton: str, digits: int) -> Sequence[tuple[str, tuple[Node, ...]]]:
    """The stretches that are each set as one, with the text that leads up to them."""
    found = []
    before = None
    for piece in pieces(read(skeleton), digits, _ROOM):
        space = " " if before else ""
        stretches = groupby(piece, lambda a: id(a) if _is_prose(a) else 0)
        for _, stretch in stretches:
            atoms = tuple(stretch)
            width = gap(before, atoms[0]) - _SPACE * len(space) if before else 0
            found.append((_room(round(width / ACROSS)) + space, atoms))
            before, space = atoms[-1], ""
    return found


def _is_prose(atom: Node) -> bool:
    """Words in another script are left to the fonts of the page."""
    return atom.kind == "words" and not metrics().sized.keys() >= set(atom.text)


@lru_cache(maxsize=8192)
def _move(across: int, up: int, from_baseline: bool) -> str:
    """A glyph off the baseline costs more to draw, so the pen travels along it where it can."""
    along, away = _steps(across, metrics().across), _steps(up, metrics().up)
    return along + away if from_baseline else away + along


@cache
def _room(width: int) -> str:
    return _steps(max(0, width), metrics().widths)


def _steps(length: int, blanks: dict[int, Glyph]) -> str:
    codes = []
    while length:
        step = max(step for step in blanks if step <= abs(length)) * (1 if length > 0 else -1)
        codes.append(blanks[step].code)
        length -= step
    return "".join(codes)
