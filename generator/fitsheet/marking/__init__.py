"""From typed answers and a manifest to verdicts, totals, feedback and a class report."""
