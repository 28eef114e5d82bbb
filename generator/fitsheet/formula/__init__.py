"""Formulas from the bank: parsed against an allow-list, evaluated exactly, printed as LaTeX."""
