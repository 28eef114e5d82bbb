"""Pages made ready for WeasyPrint to print as tagged PDF."""

import logging
import re
from functools import cache

from markupsafe import escape

from fitsheet.typeset.boxes import HEIGHTS, boxes
from fitsheet.writers import documents, fonts, plots, press, runs
from fitsheet.writers.environment import BUILT_IN, Medium, Templates, render, source
from fitsheet.writers.lean import fewer_boxes, fewer_tokens
from fitsheet.writers.margins import Margins, lifted
from fitsheet.writers.proofs import Proof
from fitsheet.writers.ruled import ruled

_TALL = "".join(f".tall{fifths}{{line-height:{fifths / 5}}}" for fifths in HEIGHTS)


def draft(document: object, kind: str, templates: Templates = BUILT_IN) -> Proof:
    """A document through the template `kind`, such as "paper", "key", "handout" or "pack".

    Letters that no font has are left as a line to write on.
    """
    html = render(f"{kind}.html", PRINT, templates, **documents.context(document, kind))
    html = fewer_boxes(html)
    css = _TALL + "".join(source(f"{name}.css", templates) for name in ("page", "pdf", "custom"))
    # A teacher's files may move or restyle what stands in the margins.
    html, css, margins = (html, css, Margins()) if templates else lifted(html, css)
    html, placed = runs.reserved(html)
    names, foreign = fonts.further(html)
    if names or foreign:
        html = runs.as_latin(html, restyled=bool(templates))
    if missing := _missing(foreign):
        letters = f"[{re.escape(''.join(missing))}]"
        html = re.sub(f"{letters}(?: *{letters})*", "_" * 16, html)
    return Proof(fewer_tokens(html), css, names, placed, margins, bool(templates))


def unprintable(text: str) -> bool:
    """Whether some letters are in none of our fonts and none of the system's."""
    return bool(_missing(fonts.further(text)[1]))


PRINT = Medium("pdf", boxes, plots.printed, unprintable, ruled)


def _missing(characters: set[str]) -> set[str]:
    return {character for character in characters if _has_no_glyph(character)}


class _Unknown(Exception):
    pass


@cache
def _has_no_glyph(character: str) -> bool:
    """WeasyPrint tells of a missing glyph only in its log, as it draws.

    No font has U+10FFFF, so drawing always stops before the slow work of embedding a font.
    """

    def stop(record: logging.LogRecord) -> bool:
        if ".notdef" in str(record.msg):
            raise _Unknown(record.getMessage())
        return True

    probe = press.parsed(f"<p>{escape(character)}<p>\U0010ffff")
    logger = logging.getLogger("weasyprint")
    level = logger.level
    logger.setLevel(logging.WARNING)
    logger.addFilter(stop)
    try:
        probe.write_pdf(font_config=press.configuration())
    except _Unknown as first:
        return "10FFFF" not in str(first)
    finally:
        logger.removeFilter(stop)
        logger.setLevel(level)
    return False
