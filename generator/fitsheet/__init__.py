"""Exam papers, marked keys and revision sheets from exact arithmetic."""
