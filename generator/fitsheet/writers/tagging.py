"""Tag the rows and cells of the tables that `fitsheet.writers.ruled` sets as lines of text."""

import re
from typing import Any

import pydyf

from fitsheet.writers.embedding import target

# What WeasyPrint writes for a line of text, where the line holds cells.
_ROW = re.compile(
    rb"/Span\n<</MCID (\d+)>>\nBDC\n((?:(?!EMC\n|%T).*\n)*+)(%T.*\n(?:(?!ET\n).*\n)*+)ET\nEMC"
)
_CELL = re.compile(rb"%(T[HD])\n")


def tagged(content: bytes, pdf: Any, page: int) -> bytes:
    """A page's content with each row cut into cells. The row's span becomes a TR of those."""
    tree = target(pdf, target(pdf, pdf.catalog["StructTreeRoot"])["ParentTree"])
    owners = tree["Nums"][2 * page + 1]

    def row(match: re.Match[bytes]) -> bytes:
        line = target(pdf, owners[int(match[1])])
        target(pdf, line["P"])["S"], line["S"], line["K"] = "/Table", "/TR", pydyf.Array()

        def cell(start: re.Match[bytes]) -> bytes:
            first = not line["K"]
            mark = int(match[1]) if first else len(owners)
            element = pydyf.Dictionary({"Type": "/StructElem", "S": b"/" + start[1], "K": mark})
            element.update(Pg=line["Pg"], P=line.reference)
            pdf.add_object(element)
            line["K"].append(element.reference)
            owners[mark : mark + 1] = [element.reference]
            return b"%b/%b <</MCID %d>> BDC\n" % (b"" if first else b"EMC\n", start[1], mark)

        return match[2] + _CELL.sub(cell, match[3]) + b"EMC\nET"

    return _ROW.sub(row, content) if b"\n%T" in content else content
