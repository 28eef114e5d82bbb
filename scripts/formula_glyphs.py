"""Add to a text font the glyphs that `fitsheet.typeset.layout` sets formulas in."""

import unicodedata
from string import ascii_letters, ascii_lowercase, digits
from typing import Any

from fontTools.misc.transform import Identity, Transform
from fontTools.otlLib import builder
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from msgspec.structs import replace

from fitsheet.typeset import ruler, symbols
from fitsheet.typeset.glyphs import Glyph, Metrics
from fitsheet.typeset.symbols import styled

# Upright letters and figures match the text around them.
FROM_TEXT = ascii_letters + digits + symbols.PUNCTUATION + ".,;:!?%&#$£€"
ITALIC = "".join(styled(letter, "italic") for letter in ascii_letters + symbols.GREEK + "∂")
BOLD = "".join(styled(letter, "bold") for letter in ascii_letters + "βεμ")
SMALLEST = digits + "+−" + "".join(styled(letter, "italic") for letter in ascii_lowercase)
# Characters that the bank's prose, or a table, has outside any formula.
IN_PROSE = "αβεμρσχΣΔ≈≤≥≠→⇒∑⋮√′↓"
# WeasyPrint takes the offset of a mark, in Pango's 1024ths, for thousandths.
STRETCH = 1.024
# Each root sign: which of STIX's it is made from, and its height.
ROOTS = {0: (800, 1050, 1300), 1: (1600, 1950), 2: (2350, 2650), 3: (3100, 3800)}
MARK_CLASS = 3


def maths_characters() -> str:
    return "".join([*symbols.ROLES, *symbols.ACCENTS, ITALIC, BOLD, IN_PROSE])


class Foundry:
    """Adds glyphs to a font, each under the next private character."""

    def __init__(self, font: TTFont, stix: TTFont) -> None:
        self.font, self.stix = font, stix
        self.count = 0
        self.ends: dict[str, tuple[int, int]] = {}

    def add(self, pen: TTGlyphPen, text: str, width: int) -> Glyph:
        code = chr(0xE000 + self.count)
        self.count += 1
        outlines = self.font["glyf"]
        outlines[_name(code)] = outline = pen.glyph()
        outline.recalcBounds(outlines)
        self.font["hmtx"][_name(code)] = width, outline.xMin
        self.map(code, code)
        middle = (outline.xMin + outline.xMax) // 2
        return Glyph(code, text, width, outline.yMax, outline.yMin, 0, middle)

    def map(self, character: str, code: str) -> None:
        for table in self.font["cmap"].tables:
            table.cmap.setdefault(ord(character), _name(code))

    def blank(self, text: str, width: int = 0) -> Glyph:
        return self.add(TTGlyphPen(None), text, width)

    def copy(self, name: str, text: str, transform: Transform = Identity, width: int = 0) -> Glyph:
        outlines = self.stix.getGlyphSet()
        outlines[name].draw(recording := DecomposingRecordingPen(outlines))
        recording.replay(TransformPen(pen := TTGlyphPen(None), transform))
        return self.add(pen, text, width or outlines[name].width)

    def refer(self, name: str, text: str, scale: float = 1) -> Glyph:
        pen = TTGlyphPen(self.font["glyf"])
        pen.addComponent(name, Identity.scale(scale))
        return self.add(pen, text, round(self.font["hmtx"][name][0] * scale))

    def mark(self, glyph: Glyph, across: int = 0, up: int = 0) -> Glyph:
        """Have the next glyph attach at this one's end, or that far from it."""
        self.ends[_name(glyph.code)] = round((glyph.width + across) / STRETCH), round(up / STRETCH)
        return glyph

    def join(self) -> None:
        self.font.setGlyphOrder(self.font["glyf"].glyphOrder)
        lookup = builder.MarkMarkPosBuilder(self.font, None)
        for name, end in self.ends.items():
            lookup.marks[name] = "pen", builder.buildAnchor(0, 0)
            lookup.baseMarks[name] = {"pen": builder.buildAnchor(*end)}
            self.font["GDEF"].table.GlyphClassDef.classDefs[name] = MARK_CLASS
        table = self.font["GPOS"].table
        table.LookupList.Lookup.append(lookup.build())
        for record in table.FeatureList.FeatureRecord:
            if record.FeatureTag == "kern":
                record.Feature.LookupListIndex.append(len(table.LookupList.Lookup) - 1)


def _name(code: str) -> str:
    return f"uni{ord(code):04X}"


def add_formula_glyphs(font: TTFont, stix: TTFont) -> Metrics:
    font.ensureDecompiled()
    foundry = Foundry(font, stix)
    characters = [*symbols.ROLES, *symbols.PUNCTUATION, *symbols.ACCENTS, *ITALIC, *BOLD]
    sized = {c: _sizes(foundry, c) for c in characters if c not in symbols.GREEK + "∂"}
    sized |= {letter: sized[styled(letter, "italic")] for letter in symbols.GREEK + "∂"}
    for character in (c for c in IN_PROSE if ord(c) not in font.getBestCmap()):
        foundry.map(character, foundry.copy(stix.getBestCmap()[ord(character)], character).code)
    foundry.map(ruler.LATIN, foundry.blank("").code)
    # A space as wide as a full stop, for aligning decimals.
    foundry.map("\u2008", foundry.blank(" ", sized["."][0].width).code)
    for space, like in ("\u2007", "0"), ("\u2008", "."):
        sized[space] = (foundry.mark(foundry.blank(" ", sized[like][0].width)),)

    def across(step: int) -> Glyph:
        # A reader's copy has a space at each gap, and where the pen goes back for a denominator.
        length = step * ruler.ACROSS
        return foundry.mark(foundry.blank("" if -512 < length < 150 else " "), across=length)

    metrics = Metrics(
        sized=sized,
        grown={c: tuple(map(foundry.mark, sizes)) for c, sizes in _grown(foundry).items()},
        across={n: across(n) for step in ruler.STEPS_ACROSS for n in (step, -step)},
        up={
            n: foundry.mark(foundry.blank(""), up=n * ruler.UP)
            for step in ruler.STEPS_UP
            for n in (step, -step)
        },
        widths={step: foundry.blank("", step * ruler.ACROSS) for step in ruler.STEPS_WIDE},
        rules=tuple(foundry.mark(_rule(foundry, n + 1)) for n in range(ruler.RULE_LENGTHS)),
        posts=tuple(foundry.mark(_post(foundry, height)) for height in (600, 1260, 1620, 1950)),
        openers={tag: foundry.mark(foundry.blank(" ")) for tag in ("TH", "TD")},
        coverage={},
    )
    foundry.join()
    return metrics


def _sizes(foundry: Foundry, character: str) -> tuple[Glyph, ...]:
    text = unicodedata.normalize("NFKC", character) if character in ITALIC + BOLD else character
    if character in FROM_TEXT:
        base = foundry.font.getBestCmap()[ord(character)]
        first = foundry.refer(base, text)
    else:
        name = foundry.stix.getBestCmap()[ord(character)]
        first = foundry.copy(name, text)
        base = _name(first.code)
    if character in ITALIC:
        info = foundry.stix["MATH"].table.MathGlyphInfo
        slants, tops = info.MathItalicsCorrectionInfo, info.MathTopAccentAttachment
        first = replace(
            first,
            slant=_values(slants.Coverage, slants.ItalicsCorrection).get(name, 0),
            middle=_values(tops.TopAccentCoverage, tops.TopAccentAttachment).get(
                name, first.middle
            ),
        )
    scales = ruler.SCALES[1 : 1 if character in BOLD else 3 if character in SMALLEST else 2]
    smaller = (
        replace(
            foundry.refer(base, text, scale),
            slant=round(first.slant * scale),
            middle=round(first.middle * scale),
        )
        for scale in scales
    )
    return tuple(map(foundry.mark, (first, *smaller)))


def _values(coverage: Any, records: list[Any]) -> dict[str, int]:
    return {name: record.Value for name, record in zip(coverage.glyphs, records, strict=True)}


def _grown(foundry: Foundry) -> dict[str, list[Glyph]]:
    stix = foundry.stix
    table = stix["MATH"].table.MathVariants
    names = table.VertGlyphCoverage.glyphs + table.HorizGlyphCoverage.glyphs
    constructions = table.VertGlyphConstruction + table.HorizGlyphConstruction

    def variants(character: str) -> list[str]:
        construction = constructions[names.index(stix.getBestCmap()[ord(character)])]
        return [record.VariantGlyph for record in construction.MathGlyphVariantRecord]

    def copies(character: str, chosen: slice) -> list[Glyph]:
        return [foundry.copy(name, character) for name in variants(character)[chosen]]

    def root(name: str, height: int) -> Glyph:
        outline = stix["glyf"][name]
        narrow, tall = 0.8, height / (outline.yMax - outline.yMin)
        # Its top comes level with that of a rule on the same baseline.
        hang = Transform(narrow, 0, 0, tall, 0, ruler.RULE_THICKNESS / 2 - outline.yMax * tall)
        return foundry.copy(name, "√", hang, round(outline.xMax * narrow) - 40)

    grown = {fence: copies(fence, slice(1, None, 2)) for fence in symbols.FENCES if fence != "|"}
    grown |= {sign: copies(sign, slice(1, 2)) for sign in symbols.LARGE}
    grown |= {accent: copies(accent, slice(1, 5)) for accent in (symbols.HAT, symbols.TILDE)}
    grown["|"] = [
        foundry.copy(variants("|")[0], "|", Transform(1, 0, 0, tall, 0, 250 * (1 - tall)))
        for tall in (1.4, 1.9, 2.4, 3, 3.8)
    ]
    grown["√"] = [root(variants("√")[size], height) for size in ROOTS for height in ROOTS[size]]
    return grown


def _rule(foundry: Foundry, units: int) -> Glyph:
    length, half = units * ruler.RULE_UNIT, ruler.RULE_THICKNESS // 2
    return foundry.add(_rectangle(0, -half, length + 12, half), "", length)


def _post(foundry: Foundry, height: int) -> Glyph:
    half = ruler.RULE_THICKNESS // 2
    return foundry.add(_rectangle(-half, -half, half, height + half), "", 0)


def _rectangle(left: int, bottom: int, right: int, top: int) -> TTGlyphPen:
    pen = TTGlyphPen(None)
    pen.moveTo((left, bottom))
    for corner in (left, top), (right, top), (right, bottom):
        pen.lineTo(corner)
    pen.closePath()
    return pen
