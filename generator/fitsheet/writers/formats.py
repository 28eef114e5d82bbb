"""A document as the bytes of either format. WeasyPrint is imported only for PDF."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fitsheet.paper import Handout
from fitsheet.saving import save


def require_format(format: str) -> None:
    """Load what the format needs, or say how to install it."""
    if format == "pdf":
        from fitsheet.writers import press

        press.loaded()


def rendered(document: Any, kind: str, format: str, templates: Mapping[str, str]) -> bytes:
    if format == "pdf":
        from fitsheet.writers import pdf

        return pdf.page(document, kind, templates)
    from fitsheet.writers import html

    return html.page(document, kind, templates).encode()


def save_handout(handout: Handout, target: Path, templates: Mapping[str, str]) -> Path:
    """In the format that the file's name ends with."""
    return save(target, rendered(handout, "handout", target.suffix[1:], templates))
