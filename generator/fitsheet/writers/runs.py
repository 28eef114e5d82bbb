"""Have WeasyPrint leave room for each run of placed glyphs, then draw the run in that room.

In the HTML a run becomes seven blank characters that are as wide as it is and spell its number.
When the PDF is finished, their glyphs are found in the content of each page and replaced.
"""

import re
from functools import cache, lru_cache
from typing import Any

from fitsheet.errors import InputError
from fitsheet.typeset.boxes import RUN
from fitsheet.typeset.glyphs import CELL, HEADING, NOTE, ROW, Glyph, metrics
from fitsheet.typeset.ruler import BASE, COARSE, DIGITS, FINE, MARKER, STEP

# The name of the formulas' font among the resources of a page.
FONT = "Formulas"

_COMMENTS = {glyph.id: glyph.text for glyph in (ROW, HEADING, CELL, NOTE)}
_SET_FONT = rb"/([A-Z]{6}) ([\d.]+) Tf"
# The marker's four digits can occur in a coordinate, or across two glyphs. They are the marker only
# where whole glyphs follow them to the end of a string. Then come the six other blanks.
_AFTER_MARKER = rb"(?=(?:[0-9a-f]{4})*+>(?!>))((?:(?:>-?\d+<)?[0-9a-f]{4}){6})?"
_KERN = re.compile(rb">-?\d+<")
# PDFium loses its place at an empty string, which replacing a glyph can leave.
_EMPTY = re.compile(rb"\[<>(?:-?\d*\] TJ\n?|(?=-?\d*<))")


def reserved(html: str) -> tuple[str, list[str]]:
    """The HTML with blanks in place of its runs, and those runs in order of their numbers."""
    runs: list[str] = []

    def blanks(match: re.Match[str]) -> str:
        number = len(runs)
        runs.append(match[0])
        coarse, fine = divmod(_steps(match[1]), BASE)
        digits = (DIGITS + number // BASE**place % BASE for place in (2, 1, 0))
        width = COARSE + coarse // 2, COARSE + (coarse + 1) // 2, FINE + fine
        return "".join(map(chr, (MARKER, *digits, *width)))

    return RUN.sub(blanks, html), runs


def drawn(content: bytes, fonts: dict[bytes, Any], runs: list[str]) -> tuple[bytes, set[int]]:
    """A content stream with runs in place of their blanks, and the numbers of those runs.

    `fonts` are by resource name.
    """
    blanks = {name: _blanks(font) for name, font in fonts.items()}
    markers = [id for ids in blanks.values() for id, code in ids.items() if code == MARKER]
    if not markers:
        return content, set()
    marker = markers[0]
    font, size = b"", b""
    found = set()

    def replace(match: re.Match[bytes]) -> bytes:
        nonlocal font, size
        if match[1]:
            font, size = match[1], match[2]
        if match[1] or blanks[font].get(marker) != MARKER:
            return match[0]
        if not match[3]:
            raise InputError(
                "A stylesheet breaks a formula apart. Take word-break and overflow-wrap out of it."
            )
        ids = _KERN.sub(b"", match[3])
        number = 0
        for start in 0, 4, 8:
            number = number * BASE + blanks[font][ids[start : start + 4]] - DIGITS
        found.add(number)
        return b">] TJ\n%b/%b %b Tf\n[<" % (operators(runs[number], size), font, size)

    content = re.sub(b"|".join((_SET_FONT, marker + _AFTER_MARKER)), replace, content)
    return _EMPTY.sub(lambda match: b"[" * (match[0] == b"[<>"), content), found


def _blanks(font: Any) -> dict[bytes, int]:
    texts = font.to_unicode.items()
    return {b"%04x" % id: ord(text[0]) for id, text in texts if text >= chr(MARKER)}


def _steps(width: str) -> int:
    return min(round(int(width) / STEP), 2 * BASE * (BASE - 1))


@cache
def _glyphs() -> dict[int, Glyph]:
    return metrics().glyphs


@lru_cache(maxsize=4096)
def operators(run: str, size: bytes) -> bytes:
    """What draws a run. A glyph that draws nothing becomes a comment, for a later step to find."""
    width, *numbers = run[1:-1].split()
    glyphs, scale = _glyphs(), float(size) / 1000
    found = [f"/{FONT} {size.decode()} Tf\n["]
    pen = rise = 0
    for id, x, y in zip(*[map(int, numbers)] * 3, strict=False):
        if id < 0:
            found.append(f"] TJ\n%{_COMMENTS[id].format(x)}\n[")
            continue
        if y != rise:
            found.append(f"] TJ\n{y * scale:.2f} Ts\n[")
        found.append(f"<{id:04x}>" if x == pen else f"{pen - x}<{id:04x}>")
        pen, rise = x + glyphs[id].width, y
    found.append(f"{pen - _steps(width) * STEP}] TJ\n" + "0 Ts\n" * bool(rise))
    return "".join(found).replace("><", "").replace("[] TJ\n", "").encode()
