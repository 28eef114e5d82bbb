"""An exam file, and the questions that a seed picks for it."""
