"""Draw labels, marks and mark codes in the margins of a PDF, level with the line that they precede.

As paragraphs of their own they would take a sixth of the time. Each is taken out of the HTML, and
a run of no width at the start of the next line shows where it belongs. The measures repeat those
of page.css, so this is only for pages in the built-in style.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from fitsheet.typeset.boxes import run
from fitsheet.typeset.glyphs import NOTE, Glyph, metrics
from fitsheet.writers.runs import operators
from fitsheet.writers.tagging import Tags

# In pixels.
_PAGE_MARGIN, _EM = 16 * 96 / 25.4, 10 * 96 / 72
# Where a label starts, in ems from the margin of the page.
_INDENTS = {"number": 0, "letter": 2.5}
_RED = b"0.545 0.102 0.102 rg"

_BEFORE_A_LINE = re.compile(
    r'<(?:p|h3) class="(codes|number|letter(?= marked))(?: marked)?">([\w ()\[\]]+)</(?:p|h3)>'
    r'((?:<div[^<>]*>|<ul>)*<(?:p|li)(?: class="(?:line|display|ruled)[^<>]*)?>)',
    re.ASCII,
)
_PLACE = re.compile(rb"%Note (\d+)\n")
_LINE = re.compile(rb"/Span\n<</MCID (\d+)>>.*? (\S+) Tm\n", re.DOTALL)


class Note(NamedTuple):
    """`kind` is the class that it had in the HTML."""

    kind: str
    text: str


def lifted(html: str) -> tuple[str, list[Note]]:
    """The HTML without the notes that a line follows, and those notes."""
    notes: list[Note] = []

    def lift(match: re.Match[str]) -> str:
        if "_" in match[2]:
            return match[0]
        notes.append(Note(match[1], match[2]))
        return match[3] + run([(len(notes) - 1, 0, NOTE)], 0)

    return _BEFORE_A_LINE.sub(lift, html), notes


def annotated(content: bytes, notes: list[Note], width: float, tags: Tags) -> bytes:
    """The content of a page `width` pixels wide, with each note drawn just before its line."""
    pieces, done = [], 0
    for place in _PLACE.finditer(content):
        line: Any = _LINE.match(content, content.rindex(b"/Span\n", 0, place.start()))
        note = notes[int(place[1])]
        start = tags.before(int(line[1]), b"H3" if note.kind == "number" else b"P")
        origin = b"1 0 0 -1 %f %b Tm\n" % (_PAGE_MARGIN, line[2])
        colour = _RED if note.kind == "codes" else b"0 g"
        text = b"q %b BT\n%b%bET Q\nEMC\n" % (colour, origin, _drawing(note, width))
        pieces += [content[done : line.start()], start, text]
        done = line.start()
    return b"".join([*pieces, content[done:]])


@lru_cache(maxsize=256)
def _drawing(note: Note, width: float) -> bytes:
    """Codes, and marks that follow a label, end at the right margin."""
    if note.kind == "codes":
        left, right = [], [metrics().sized[character][0] for character in note.text]
    else:
        label, _, marks = note.text.partition(" [")
        left, right = (list(map(_bold, text)) for text in (label, marks and f"[{marks}"))
    end = (width - 2 * _PAGE_MARGIN) / _EM * 1000
    placed = [
        *_in_a_row(left, _INDENTS.get(note.kind, 0) * 1000),
        *_in_a_row(right, end - sum(glyph.width for glyph in right)),
    ]
    return operators(run(placed, 0), b"%f" % _EM)


def _bold(character: str) -> Glyph:
    return metrics().bold.get(character) or metrics().sized[character][0]


def _in_a_row(glyphs: list[Glyph], x: float) -> list[tuple[float, float, Glyph]]:
    placed = []
    for glyph in glyphs:
        placed.append((x, 0.0, glyph))
        x += glyph.width
    return placed
