"""The measurements of the glyphs that formulas are set in."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

FONTS = Path(__file__).parent / "fonts"


class Glyph(Struct, frozen=True, array_like=True):
    """`code` is the private character that draws it, and `text` what a reader copies from it.

    `slant` is how far its top leans past its width; an accent goes above `middle`.
    """

    code: str
    text: str
    width: int
    top: int = 0
    bottom: int = 0
    slant: int = 0
    middle: int = 0


class Metrics(Struct, frozen=True):
    """`sized` lists a character's glyphs from the ordinary size down, `grown` from it up.

    `across`, `up` and `widths` are the blank glyphs, by their steps; `rules` and upright `posts`
    grow in length. `openers` are blanks that start the cells of a table, by the cell's tag.
    `coverage` is the characters of each text font, by the name of its file.
    """

    sized: dict[str, tuple[Glyph, ...]]
    grown: dict[str, tuple[Glyph, ...]]
    across: dict[int, Glyph]
    up: dict[int, Glyph]
    widths: dict[int, Glyph]
    rules: tuple[Glyph, ...]
    posts: tuple[Glyph, ...]
    openers: dict[str, Glyph]
    coverage: dict[str, str]

    @property
    def glyphs(self) -> list[Glyph]:
        families = (*self.sized.values(), *self.grown.values(), self.rules, self.posts)
        moves = (
            *self.across.values(),
            *self.up.values(),
            *self.widths.values(),
            *self.openers.values(),
        )
        return [*(glyph for family in families for glyph in family), *moves]


@cache
def metrics() -> Metrics:
    return msgspec.json.decode((FONTS / "metrics.json").read_bytes(), type=Metrics)
