"""A document as the bytes of either format. WeasyPrint is imported only for PDF."""

import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from fitsheet.writers.proofs import Proof

# A file's bytes, or a filled template that may be sent to another process to be finished.
Draft: TypeAlias = "bytes | Proof"


def is_ready(format: str) -> bool:
    return format != "pdf" or "weasyprint" in sys.modules


def require_format(format: str) -> None:
    """Load what the format needs, or say how to install it."""
    if format == "pdf":
        from fitsheet.writers import press

        press.loaded()


def drafted(document: Any, kind: str, format: str, templates: Mapping[str, str]) -> Draft:
    if format == "pdf":
        from fitsheet.writers import pdf

        return pdf.draft(document, kind, templates)
    from fitsheet.writers import html

    return html.page(document, kind, templates)


def finished(*drafts: Draft) -> list[bytes]:
    """The files' contents. PDFs are made sooner together than apart."""
    made: Iterator[bytes] = iter(())
    if waiting := [draft for draft in drafts if not isinstance(draft, bytes)]:
        from fitsheet.writers.proofs import printed

        made = iter(printed(waiting))
    return [draft if isinstance(draft, bytes) else next(made) for draft in drafts]


def rendered(document: Any, kind: str, format: str, templates: Mapping[str, str]) -> bytes:
    return finished(drafted(document, kind, format, templates))[0]
