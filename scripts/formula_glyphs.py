"""Add to a text font the glyphs that `fitsheet.typeset.layout` sets formulas in."""

import unicodedata
from string import ascii_letters, ascii_lowercase, digits

from fontTools.misc.transform import Identity, Transform
from fontTools.otlLib import builder
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from fitsheet.typeset import ruler, symbols
from fitsheet.typeset.glyphs import Glyph, Metrics
from fitsheet.typeset.symbols import styled

# Upright letters and figures match the text around them.
FROM_TEXT = ascii_letters + digits + symbols.PUNCTUATION + ".,;:!?%&#$£€"
ITALIC = "".join(styled(letter, "italic") for letter in ascii_letters + symbols.GREEK + "∂")
BOLD = "".join(styled(letter, "bold") for letter in ascii_letters + "βεμ")
SMALLEST = digits + "+−" + "".join(styled(letter, "italic") for letter in ascii_lowercase)
# Characters that the bank's prose, or a table, has outside any formula.
IN_PROSE = symbols.GREEK + symbols.GREEK_CAPITALS + "≈≤≥≠→⇒∑⋮√′↓"


def maths_characters() -> str:
    return "".join([*symbols.ROLES, *symbols.ACCENTS, ITALIC, BOLD, IN_PROSE])


class Foundry:
    """Adds glyphs to a font, each under the next private character."""

    def __init__(self, font: TTFont) -> None:
        self.font = font
        self.exits: dict[str, tuple[int, int]] = {}

    def add(self, pen: TTGlyphPen, text: str, width: int, move: tuple[int, int] = (0, 0)) -> Glyph:
        code = 0xE000 + len(self.exits)
        name = f"uni{code:04X}"
        outlines = self.font["glyf"]
        outlines[name] = outline = pen.glyph()
        outline.recalcBounds(outlines)
        self.font["hmtx"][name] = width, outline.xMin
        self.exits[name] = width + move[0], move[1]
        self.map(chr(code), name)
        middle = (outline.xMin + outline.xMax) // 2
        return Glyph(chr(code), text, width, outline.yMax, outline.yMin, 0, middle)

    def map(self, character: str, name: str) -> None:
        for table in self.font["cmap"].tables:
            table.cmap.setdefault(ord(character), name)

    def copy(
        self, source: TTFont, name: str, text: str, width: int, transform: Transform = Identity
    ) -> Glyph:
        recording = DecomposingRecordingPen(source.getGlyphSet())
        source.getGlyphSet()[name].draw(recording)
        recording.replay(TransformPen(pen := TTGlyphPen(None), transform))
        return self.add(pen, text, width)

    def refer(self, name: str, text: str, scale: float = 1) -> Glyph:
        pen = TTGlyphPen(self.font["glyf"])
        pen.addComponent(name, Identity.scale(scale))
        return self.add(pen, text, round(self.font["hmtx"][name][0] * scale))

    def join(self) -> None:
        """Start each glyph where the one before it left the pen."""
        self.font.setGlyphOrder(self.font["glyf"].glyphOrder)
        anchors = {
            name: (builder.buildAnchor(0, 0), builder.buildAnchor(*end))
            for name, end in self.exits.items()
        }
        subtable = builder.buildCursivePosSubtable(anchors, self.font.getReverseGlyphMap(True))
        table = self.font["GPOS"].table
        table.LookupList.Lookup.append(builder.buildLookup([subtable]))
        for record in table.FeatureList.FeatureRecord:
            if record.FeatureTag == "kern":
                record.Feature.LookupListIndex.append(len(table.LookupList.Lookup) - 1)


def add_formula_glyphs(font: TTFont, stix: TTFont) -> Metrics:
    font.ensureDecompiled()
    foundry = Foundry(font)
    characters = [*symbols.ROLES, *symbols.PUNCTUATION, *symbols.ACCENTS, *ITALIC, *BOLD]
    sized = {c: _sizes(foundry, stix, c) for c in characters if c not in symbols.GREEK + "∂"}
    for letter in symbols.GREEK + "∂":
        sized[letter] = sized[styled(letter, "italic")]
    for character in IN_PROSE:
        name = stix.getBestCmap()[ord(character)]
        [glyph, *_] = sized.get(character) or [
            foundry.copy(stix, name, character, stix["hmtx"][name][0])
        ]
        foundry.map(character, f"uni{ord(glyph.code):04X}")
    # A space as wide as a full stop, for aligning decimals.
    stop = foundry.add(TTGlyphPen(None), " ", sized["."][0].width)
    foundry.map("\u2008", f"uni{ord(stop.code):04X}")

    def moves(steps: tuple[int, ...], across: int, up: int) -> dict[int, Glyph]:
        return {
            n: foundry.add(
                TTGlyphPen(None),
                " " * (n * across >= 150 or n * across <= -512),
                0,
                (n * across, n * up),
            )
            for step in steps
            for n in (step, -step)
        }

    metrics = Metrics(
        sized=sized,
        grown=_grown(foundry, stix),
        across=moves(ruler.STEPS_ACROSS, ruler.ACROSS, 0),
        up=moves(ruler.STEPS_UP, 0, ruler.UP),
        rules=tuple(_rule(foundry, n + 1) for n in range(ruler.RULE_LENGTHS)),
        coverage={},
    )
    foundry.join()
    return metrics


def _sizes(foundry: Foundry, stix: TTFont, character: str) -> tuple[Glyph, ...]:
    text = unicodedata.normalize("NFKC", character) if character.isalpha() else character
    slant = middle = None
    if character in FROM_TEXT:
        # A copy of its own, so that the kerning of text leaves it alone.
        base = foundry.font.getBestCmap()[ord(character)]
        first = foundry.refer(base, text)
    else:
        name = stix.getBestCmap()[ord(character)]
        first = foundry.copy(stix, name, text, stix["hmtx"][name][0])
        base = f"uni{ord(first.code):04X}"
        if character in ITALIC:
            info = stix["MATH"].table.MathGlyphInfo
            slants, tops = info.MathItalicsCorrectionInfo, info.MathTopAccentAttachment
            slant = _value(slants.Coverage.glyphs, slants.ItalicsCorrection, name)
            middle = _value(tops.TopAccentCoverage.glyphs, tops.TopAccentAttachment, name)
    scales = ruler.SCALES[: 1 if character in BOLD else 3 if character in SMALLEST else 2]
    glyphs = [first, *(foundry.refer(base, text, scale) for scale in scales[1:])]
    return tuple(
        Glyph(
            g.code,
            text,
            g.width,
            g.top,
            g.bottom,
            round((slant or 0) * scale),
            round(middle * scale) if middle else g.middle,
        )
        for g, scale in zip(glyphs, scales, strict=True)
    )


def _value(names: list[str], records: list, name: str) -> int | None:
    return records[names.index(name)].Value if name in names else None


def _grown(foundry: Foundry, stix: TTFont) -> dict[str, tuple[Glyph, ...]]:
    table = stix["MATH"].table.MathVariants
    constructions = dict(
        zip(
            table.VertGlyphCoverage.glyphs + table.HorizGlyphCoverage.glyphs,
            table.VertGlyphConstruction + table.HorizGlyphConstruction,
            strict=True,
        )
    )

    def variants(character: str) -> list[str]:
        records = constructions[stix.getBestCmap()[ord(character)]].MathGlyphVariantRecord
        return [record.VariantGlyph for record in records]

    def copies(character: str, chosen: slice) -> tuple[Glyph, ...]:
        names = variants(character)[chosen]
        return tuple(foundry.copy(stix, n, character, stix["hmtx"][n][0]) for n in names)

    grown = {fence: copies(fence, slice(1, None, 2)) for fence in symbols.FENCES if fence != "|"}
    grown |= {sign: copies(sign, slice(1, 2)) for sign in symbols.LARGE}
    grown |= {accent: copies(accent, slice(1, 5)) for accent in (symbols.HAT, symbols.TILDE)}
    bar = stix.getBestCmap()[ord("|")]
    grown["|"] = tuple(
        foundry.copy(stix, bar, "|", stix["hmtx"][bar][0], Transform(1, 0, 0, k, 0, 250 * (1 - k)))
        for k in (1.4, 1.9, 2.4, 3, 3.8)
    )
    roots = []
    for index, height in (0, 800), (0, 1050), (0, 1300), (1, 1600), (1, 1950), (2, 2350), (2, 2650), (3, 3100), (3, 3800):  # fmt: skip
        name = variants("√")[index]
        outline = stix["glyf"][name]
        scale = height / (outline.yMax - outline.yMin)
        narrow = 0.8
        # Its top comes level with that of a rule on the same baseline.
        hang = Transform(narrow, 0, 0, scale, 0, ruler.RULE_THICKNESS / 2 - outline.yMax * scale)
        roots.append(foundry.copy(stix, name, "√", round(outline.xMax * narrow) - 40, hang))
    return grown | {"√": tuple(roots)}


def _rule(foundry: Foundry, units: int) -> Glyph:
    length, half = units * ruler.RULE_UNIT, ruler.RULE_THICKNESS // 2
    pen = TTGlyphPen(None)
    pen.moveTo((0, -half))
    for corner in (0, half), (length + 12, half), (length + 12, -half):
        pen.lineTo(corner)
    pen.closePath()
    return foundry.add(pen, "", length)
