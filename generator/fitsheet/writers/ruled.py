"""Small tables for WeasyPrint, with each row as one run of text.

A table's cells would take a third of the time of a key. Here the columns are measured and the
rules drawn as in a formula, and `fitsheet.writers.tagging` gives each cell its tag again.
Lengths are in thousandths of an em.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Literal, TypeAlias

from fitsheet import markup
from fitsheet.paper import Rich
from fitsheet.typeset import layout
from fitsheet.typeset.boxes import run
from fitsheet.typeset.glyphs import metrics
from fitsheet.typeset.layout import Box, Style
from fitsheet.typeset.ruler import RULE_UNIT
from fitsheet.typeset.tree import read, shape
from fitsheet.writers.display import signed

# "totals" is a working table whose last row is its totals; "grid" is boxed; "list" has no rules.
Look: TypeAlias = Literal["working", "totals", "data", "grid", "list"]

# The edges of a row, whose height pdf.css repeats.
_TOP, _BOTTOM = 1080, -520
_MOST_ROWS = 26
_COLUMN, _PAGE = 34_000, 47_000
_PADDING = 650


def ruled(rows: Sequence[Sequence[Rich]], look: Look) -> str:
    """The table, or "" where it is too large or its cells hold more than the formulas' font has."""
    if len(rows) > _MOST_ROWS:
        return ""
    try:
        cells = [[_cell(text) for text in row] for row in rows]
    except ValueError:
        return ""
    columns = list(zip(*cells, strict=True))
    widths = [_whole(max(cell.width for cell in column) + 2 * _PADDING) for column in columns]
    room = _PAGE if look in ("grid", "list") else _COLUMN
    if sum(widths) > room:
        return ""
    if room == _PAGE:
        spare = (_PAGE - sum(widths)) // len(widths) // RULE_UNIT * RULE_UNIT
        widths = [width + spare for width in widths]
    # Numbers stand flush right in a block as wide as the longest, in the middle of their column.
    blocks = [max((cell.width for cell in column[1:]), default=0) for column in columns]
    lines = (_row(row, index, len(rows), widths, blocks, look) for index, row in enumerate(cells))
    return '<p class="ruled">' + "\n".join(lines) + "</p>"


def _whole(width: float) -> int:
    return -int(-width // RULE_UNIT) * RULE_UNIT


def _row(
    cells: list[Box], index: int, count: int, widths: list[int], blocks: list[float], look: Look
) -> str:
    edges = [0, *accumulate(widths)]
    placed: list[tuple[float, float, Box]] = []
    for column, (cell, x, width, block) in enumerate(
        zip(cells, edges, widths, blocks, strict=False)
    ):
        side = column == 0 and look in ("data", "grid")
        heading = side or (index == 0 and look not in ("data", "list"))
        placed.append((x, 0, layout.alone(metrics().openers["TH" if heading else "TD"])))
        if column == 0:
            # First, as each glyph adds a rounding error that would stagger the rules of two rows.
            placed += _rules(edges, index, index == count - 1, look)
        if side or look == "list":
            left: float = _PADDING * side
        elif look in ("working", "totals") and index:
            left = (width + block) / 2 - cell.width
        else:
            left = (width - cell.width) / 2
        placed.append((x + left, 0, cell))
    return run(layout.joined(edges[-1], placed).glyphs, edges[-1])


def _rules(edges: list[int], index: int, last: bool, look: Look) -> list[tuple[float, float, Box]]:
    if look == "list":
        return []
    upright = edges if look == "grid" else edges[1:2] if look == "data" else []
    totals = last and look == "totals"
    above = index == 0 or (index == 1 and look != "data") or look == "grid" or totals
    return [
        *((x, _BOTTOM, layout.post(_TOP - _BOTTOM)) for x in upright),
        *((0, y, layout.rule(edges[-1])) for y in [_TOP] * above + [_BOTTOM] * last),
        *[(-_cell("Total").width - 400, 0, _cell("Total"))] * totals,
    ]


@lru_cache(maxsize=4096)
def _cell(text: Rich) -> Box:
    placed = []
    x = 0.0
    for kind, content in markup.spans(signed(text)):
        if kind == "maths":
            skeleton, numbers = shape(content)
            box = layout.row(read(skeleton), Style(numbers))
        elif kind == "text":
            box = layout.characters(content)
        else:
            raise ValueError("bold and italic are other fonts")
        placed.append((x, 0, box))
        x += box.width + box.slant
    cell = layout.joined(x, placed)
    if cell.top > _TOP or cell.bottom < _BOTTOM:
        raise ValueError("the cell is taller than a row")
    return cell
