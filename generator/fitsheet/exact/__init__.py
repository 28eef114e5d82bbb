"""Exact numbers: rationals, roots and logarithms, and how they are rounded and printed."""
