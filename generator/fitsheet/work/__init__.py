"""Stage 3: from declarations and data to answers, worked steps and marks."""
