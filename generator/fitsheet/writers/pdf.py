"""Pages as tagged PDF, through WeasyPrint, which is imported only when one is wanted."""

import gc
import logging
import os
import re
import sys
from contextlib import redirect_stdout
from functools import cache, lru_cache, partial
from importlib import import_module
from io import StringIO
from typing import Any

from markupsafe import escape

from fitsheet.errors import FitsheetError
from fitsheet.typeset.boxes import HEIGHTS, boxes
from fitsheet.typeset.ruler import LATIN, MARKER
from fitsheet.writers import documents, fonts, plots, runs
from fitsheet.writers.environment import BUILT_IN, Medium, Templates, render, source
from fitsheet.writers.headroom import with_headroom
from fitsheet.writers.ruled import ruled

# Each of these would be one more box to lay out.
_BETWEEN_BLOCKS = re.compile(r"(</?(?:p|div|section|h[1-6]|ul|table|tr)\b[^<>]*>)\s+(?=<)")
_TALL_LINE = re.compile(
    r'<p class="(line|display|answer)">([^<]*)<span class="(tall\d+)">([^<]*)</span></p>'
)


_CONFIGURATIONS: dict[int, dict[tuple[str, ...], Any]] = {}

_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-x86_64-pango (in MSYS2, from https://www.msys2.org)",
    "apt-get": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0",
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
}


def require() -> None:
    """Raise FitsheetError, saying how to install it, where Pango is missing."""
    try:
        # WeasyPrint prints advice of its own before it fails.
        with redirect_stdout(StringIO()):
            with_headroom(partial(import_module, "weasyprint"))
    except OSError:
        from shutil import which

        ways = [way for name, way in _PANGO.items() if name == sys.platform or which(name)]
        how = f"Install it with: {ways[0]}" if ways else "Install your system's pango package"
        raise FitsheetError(
            f"PDF needs the Pango library, which was not found. {how}\n"
            "Or use --format html, which needs nothing more."
        ) from None


def page(document: object, kind: str, templates: Templates = BUILT_IN) -> bytes:
    """A document through the template `kind`, such as "paper", "key", "handout" or "pack".

    Letters that no font has are left as a line to write on.
    """
    require()
    import weasyprint

    from fitsheet.writers.finishing import finish
    from fitsheet.writers.margins import Margins, lifted

    html = render(f"{kind}.html", PRINT, templates, **documents.context(document, kind))
    html = _TALL_LINE.sub(r'<p class="\1 \3">\2\4</p>', _BETWEEN_BLOCKS.sub(r"\1", html))
    # A teacher's files may move or restyle what stands in the margins.
    html, margins = (html, Margins()) if templates else lifted(html)
    html, placed = runs.reserved(html)
    names, foreign = fonts.further(html)
    if names or foreign:
        html = html.replace(chr(MARKER), LATIN + chr(MARKER))
    if missing := _missing(foreign):
        letters = f"[{re.escape(''.join(missing))}]"
        html = re.sub(f"{letters}(?: *{letters})*", "_" * 16, html)
    sheets = (source(f"{name}.css", templates) for name in ("page", "pdf", "custom"))
    data: bytes = with_headroom(
        lambda: weasyprint.HTML(string=html, url_fetcher=_fetcher()).write_pdf(
            font_config=_fonts(names),
            stylesheets=[_stylesheet(*sheets)],
            pdf_tags=True,
            # Our fonts are small, and cutting them down would take longer than the page does.
            full_fonts=foreign == missing,
            finisher=partial(finish, placed, margins, bool(templates)),
        )
    )
    return data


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
    require()
    import weasyprint

    def stop(record: logging.LogRecord) -> bool:
        if ".notdef" in str(record.msg):
            raise _Unknown(record.getMessage())
        return True

    logger = logging.getLogger("weasyprint")
    level = logger.level
    logger.setLevel(logging.WARNING)
    logger.addFilter(stop)
    try:
        probe = weasyprint.HTML(
            string=f"<p>{escape(character)}<p>\U0010ffff", url_fetcher=_fetcher()
        )
        probe.write_pdf(font_config=_fonts(()))
    except _Unknown as first:
        return "10FFFF" not in str(first)
    finally:
        logger.removeFilter(stop)
        logger.setLevel(level)
    return False


def _fonts(further: tuple[str, ...]) -> Any:
    """A process has configurations of its own, as Pango's threads do not survive a fork."""
    from multiprocessing.util import Finalize

    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration

    if os.getpid() not in _CONFIGURATIONS:
        # A configuration removes its temporary folder when it is dropped, which a worker process
        # never does by itself, and the main process does too late.
        Finalize(None, _drop_fonts, exitpriority=0)
    ours = _CONFIGURATIONS.setdefault(os.getpid(), {})
    if further not in ours:
        ours[further] = FontConfiguration()
        rules = fonts.faces(("print", "bold", "italic", *further), "font:{}".format)
        CSS(string=rules, font_config=ours[further], url_fetcher=_fetcher())
    return ours[further]


def _drop_fonts() -> None:
    del _CONFIGURATIONS[os.getpid()]
    gc.collect()


@lru_cache(maxsize=4)
def _stylesheet(*sheets: str) -> Any:
    from weasyprint import CSS

    heights = "".join(f".tall{fifths}{{line-height:{fifths / 5}}}" for fifths in HEIGHTS)
    return CSS(string=heights + "".join(sheets), url_fetcher=_fetcher())


@cache
def _fetcher() -> Any:
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class Offline(URLFetcher):  # type: ignore[misc]
        """Gives our fonts and data: URIs, and refuses every file and address."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if re.fullmatch("font:[a-z-]+", url):
                return URLFetcherResponse(url, fonts.read(url.removeprefix("font:")))
            return super().fetch(url, headers)

    return Offline(allowed_protocols={"data"})
