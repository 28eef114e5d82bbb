"""A document as the bytes of either format. WeasyPrint is imported only for PDF."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

# A filled template, which gives the file's bytes when called. It may be sent to another process.
Draft: TypeAlias = Callable[[], bytes]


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

    return partial(bytes, html.page(document, kind, templates))


def rendered(document: Any, kind: str, format: str, templates: Mapping[str, str]) -> bytes:
    return drafted(document, kind, format, templates)()
