"""Stage 2: seeded data for a question."""
