"""Finish the fonts of a PDF, so that its formulas and names can be searched and copied."""

import zlib
from functools import cache, lru_cache
from io import BytesIO
from typing import Any

import pydyf
from fontTools.ttLib import TTFont

from fitsheet.typeset.glyphs import metrics
from fitsheet.typeset.ruler import LATIN
from fitsheet.writers.tagging import target


def describe_fonts(document: Any, pdf: Any) -> None:
    """A font that is embedded whole is described from its character
    map, which knows neither the ligatures of Indian scripts nor what our private characters
    stand for. This describes the glyphs that were drawn, by the text that they were drawn for.
    """
    drawn = {font.name: font for font in document.fonts.values()}
    for entry in pdf.objects:
        if not (isinstance(entry, pydyf.Dictionary) and entry.get("Subtype") == "/Type0"):
            continue
        font = drawn[entry["BaseFont"]]
        _describe(target(pdf, entry["ToUnicode"]), font.to_unicode)
        descendant = target(pdf, entry["DescendantFonts"][0])
        descriptor = target(pdf, descendant["FontDescriptor"])
        if "Fitsheet" in font.family:
            # Viewers clip glyphs to this box, which WeasyPrint takes from the line's extents.
            descriptor["FontBBox"] = pydyf.Array((-1200, -3900, 6100, 2200))
            program = target(pdf, descriptor["FontFile2"])
            length, data = _compressed(program.stream[0])
            program.stream, program.compress = [data], False
            program.extra.update(Length1=length, Filter="/FlateDecode")


def _describe(cmap: Any, texts: dict[int, str]) -> None:
    pairs = [
        f"<{glyph:04x}> <{text.translate(_private()).encode('utf-16-be').hex()}>"
        for glyph, text in sorted(texts.items())
    ]
    start = cmap.stream.index(b"endcodespacerange") + 1
    # The format allows 100 pairs to a block.
    blocks = (pairs[first : first + 100] for first in range(0, len(pairs), 100))
    cmap.stream[start : cmap.stream.index(b"endcmap")] = [
        "\n".join((f"{len(block)} beginbfchar", *block, "endbfchar")) for block in blocks
    ]


@cache
def _private() -> dict[int, str]:
    return {ord(glyph.code): glyph.text for glyph in metrics().glyphs} | {ord(LATIN): ""}


@lru_cache(maxsize=16)
def _compressed(program: bytes) -> tuple[int, bytes]:
    """The outlines of a font. A viewer has no use for the tables that shape text."""
    font = TTFont(BytesIO(program), recalcBBoxes=False, recalcTimestamp=False)
    for table in {"GDEF", "GPOS", "GSUB", "post"}.intersection(font.keys()):
        del font[table]
    font.save(outlines := BytesIO())
    return outlines.tell(), zlib.compress(outlines.getvalue())
