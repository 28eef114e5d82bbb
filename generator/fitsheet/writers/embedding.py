"""The fonts of a PDF, described so that its formulas and names can be searched and copied."""

import zlib
from functools import cache, lru_cache
from io import BytesIO
from typing import Any

import pydyf
from fontTools.ttLib import TTFont

from fitsheet.typeset.glyphs import metrics
from fitsheet.typeset.ruler import LATIN
from fitsheet.writers import fonts
from fitsheet.writers.runs import FONT

_NAME = "/Fitsheet-Formulas"
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def target(pdf: Any, reference: bytes) -> Any:
    """The object that a reference such as b"12 0 R" stands for."""
    return pdf.objects[int(reference.split()[0])]


def describe_fonts(document: Any, pdf: Any) -> None:
    """WeasyPrint describes a whole font from its character map, which knows nothing of ligatures
    or joined letters. This describes the glyphs that were drawn, by the text they were drawn for.
    """
    drawn = {font.name: font for font in document.fonts.values()}
    for entry in pdf.objects:
        if not (isinstance(entry, pydyf.Dictionary) and entry.get("Subtype") == "/Type0"):
            continue
        font = drawn[entry["BaseFont"]]
        texts = {id: text.replace(LATIN, " ") for id, text in font.to_unicode.items()}
        target(pdf, entry["ToUnicode"]).stream = [_cmap(texts)]
        if "Fitsheet" in font.family:
            descriptor = target(pdf, target(pdf, entry["DescendantFonts"][0])["FontDescriptor"])
            program = target(pdf, descriptor["FontFile2"])
            data, program.extra = _outlines(program.stream[0])
            program.stream, program.compress = [data], False


def add_formula_font(pdf: Any) -> None:
    def added(item: Any) -> bytes:
        pdf.add_object(item)
        reference: bytes = item.reference
        return reference

    data, extra = _outlines(fonts.read("formulas"))
    widths, cmap = _formula_tables()
    descriptor = pydyf.Dictionary({"Type": "/FontDescriptor", "FontName": _NAME, "Flags": 4})
    descriptor.update(Ascent=880, Descent=-320, CapHeight=670, ItalicAngle=0, StemV=80)
    descriptor.update(
        FontBBox="[-1200 -3900 9100 5700]", FontFile2=added(pydyf.Stream([data], extra))
    )
    glyphs = pydyf.Dictionary({"Type": "/Font", "Subtype": "/CIDFontType2", "BaseFont": _NAME})
    glyphs.update(W=widths, CIDToGIDMap="/Identity", FontDescriptor=added(descriptor))
    glyphs["CIDSystemInfo"] = "<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>"
    font = pydyf.Dictionary({"Type": "/Font", "Subtype": "/Type0", "BaseFont": _NAME})
    font.update(Encoding="/Identity-H", DescendantFonts=pydyf.Array([added(glyphs)]))
    font["ToUnicode"] = added(pydyf.Stream([cmap], {"Filter": "/FlateDecode"}))
    # Every page has the same resources.
    resources = target(pdf, target(pdf, pdf.page_references[0])["Resources"])
    target(pdf, resources["Font"])[FONT] = added(font)


@cache
def _formula_tables() -> tuple[str, bytes]:
    glyphs = metrics().glyphs
    widths = " ".join(str(glyphs[id].width if id in glyphs else 0) for id in range(max(glyphs) + 1))
    return f"[0 [{widths}]]", zlib.compress(_cmap({id: g.text for id, g in glyphs.items()}))


def _cmap(texts: dict[int, str]) -> bytes:
    pairs = [f"<{id:04x}> <{text.encode('utf-16-be').hex()}>" for id, text in sorted(texts.items())]
    # The format allows 100 pairs to a block.
    blocks = (pairs[first : first + 100] for first in range(0, len(pairs), 100))
    lines = (line for b in blocks for line in (f"{len(b)} beginbfchar", *b, "endbfchar"))
    return _CMAP.format("\n".join(lines)).encode()


@lru_cache(maxsize=16)
def _outlines(program: bytes) -> tuple[bytes, dict[str, Any]]:
    """A font as a compressed stream. A viewer has no use for the tables that shape text."""
    font = TTFont(BytesIO(program), recalcBBoxes=False, recalcTimestamp=False)
    font.flavor = None
    for table in {"GDEF", "GPOS", "GSUB", "post"}.intersection(font.keys()):
        del font[table]
    font.save(outlines := BytesIO())
    extra = {"Length1": outlines.tell(), "Filter": "/FlateDecode"}
    return zlib.compress(outlines.getvalue()), extra
