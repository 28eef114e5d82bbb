"""Tag the rows and cells of the tables that `fitsheet.writers.ruled` sets as lines of text."""

import re
import zlib
from typing import Any

import pydyf

from fitsheet.typeset.glyphs import metrics

# The offset of a glyph is in thousandths of an em; its 13 decimals are half of the file.
_EXCESS_DIGITS = re.compile(rb"(?<=\.\d)\d{8,}<")


def target(pdf: Any, reference: bytes) -> Any:
    """The object that a reference such as b"12 0 R" stands for."""
    return pdf.objects[int(reference.split()[0])]


def tag_tables(document: Any, pdf: Any) -> None:
    """Each cell starts with a blank glyph that says whether it is a heading. Cut the marked
    content of a row at those glyphs, and make the row's span a TR that holds the pieces.
    """
    tags = {glyph.code: tag for tag, glyph in metrics().openers.items()}
    parents = target(pdf, target(pdf, pdf.catalog["StructTreeRoot"])["ParentTree"])["Nums"]
    for font in document.fonts.values():
        openers = {b"%04x" % id: tags[text] for id, text in font.to_unicode.items() if text in tags}
        for number, page in enumerate(pdf.page_references if openers else ()):
            stream = target(pdf, target(pdf, page)["Contents"])
            _tag_page(pdf, stream, parents[2 * number + 1], font.hash.encode(), openers)


def _tag_page(pdf: Any, stream: Any, owners: Any, font: bytes, openers: dict[bytes, str]) -> None:
    opener = b"|".join(openers)
    rows = re.compile(
        rb"/Span\n<</MCID (\d+)>>\nBDC\n((?:[^\nB]*\n)*BT\n[^\n]*\n/%b [\d.]+ Tf\n)"
        rb"(\[<(?:[0-9a-f]{4}(?:>-?\d+<)?)?(?:%b).*?\n)ET\nEMC" % (font, opener),
        re.S,
    )
    # A string of glyphs has four digits for each.
    cells = re.compile(rb"<((?:[0-9a-f]{4})*?)(%b)" % opener)

    def row(match: re.Match[bytes]) -> bytes:
        line = target(pdf, owners[int(match[1])])
        target(pdf, line["P"])["S"], line["S"], line["K"] = "/Table", "/TR", pydyf.Array()

        def cell(start: re.Match[bytes]) -> bytes:
            tag, first = openers[start[2]], not line["K"]
            mark = int(match[1]) if first else len(owners)
            element = pydyf.Dictionary(
                {
                    "Type": "/StructElem",
                    "S": f"/{tag}",
                    "K": mark,
                    "Pg": line["Pg"],
                    "P": line.reference,
                }
            )
            pdf.add_object(element)
            line["K"].append(element.reference)
            owners[mark : mark + 1] = [element.reference]
            ending = b"" if first else b"EMC\n"
            return b"<%b>] TJ\n%b/%b <</MCID %d>> BDC\n[<" % (start[1], ending, tag.encode(), mark)

        return match[2] + cells.sub(cell, match[3]) + b"EMC\nET"

    content = b"\n".join([op if type(op) is bytes else _bytes(op) for op in stream.stream])
    content = _EXCESS_DIGITS.sub(b"<", rows.sub(row, content))
    # pydyf would compress as hard as it can, which takes longer than it is worth.
    stream.stream, stream.compress = [zlib.compress(content, 4)], False
    stream.extra["Filter"] = "/FlateDecode"


def _bytes(operation: Any) -> bytes:
    data: bytes = operation.data if isinstance(operation, pydyf.Object) else f"{operation}".encode()
    return data
