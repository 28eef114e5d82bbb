"""The private characters through which one run of text draws a whole formula.

WeasyPrint's time goes with the number of boxes, and a formula built of boxes has dozens. So the
font has blank glyphs that move the pen, and its cursive attachment carries each move on to the
glyphs that follow. Lengths are in thousandths of an em. `scripts/build_fonts.py` draws the glyphs
and numbers them.
"""

ACROSS = 16
UP = 30
# A move of any length is made of the longest of these steps that fit.
STEPS_ACROSS = (*range(1, 32), *range(32, 257, 32))
STEPS_UP = tuple(range(1, 25))

RULE_THICKNESS = 52
RULE_UNIT = 125
RULE_LENGTHS = 48

# Ordinary, script and second-level script.
SCALES = (1.0, 0.72, 0.58)
