"""The measures that the layout of formulas shares with the font that draws them.

WeasyPrint's time goes with the number of boxes, and a formula built of boxes has dozens. So a
formula is one run of private characters. To the font each is a mark, which attaches where the one
before it ends; blank ones move the pen in any direction. Marks take no room, so blank glyphs of
the formula's width close the run. Lengths are in thousandths of an em.
"""

ACROSS = 16
UP = 30
# A move of any length is made of the longest of these steps that fit.
STEPS_ACROSS = (*range(1, 32), *range(32, 257, 32))
STEPS_WIDE = (*STEPS_ACROSS, 512, 1024)
STEPS_UP = (*range(1, 25), 32, 44, 56)

RULE_THICKNESS = 52
RULE_UNIT = 125
RULE_LENGTHS = 48

# A rare Latin letter that the font draws as nothing. Private characters belong to no script, so
# next to Arabic they would be shaped as Arabic, from right to left, unless this leads them.
LATIN = "\ua7ff"

# Ordinary, script and second-level script.
SCALES = (1.0, 0.72, 0.58)
