"""Stage 1: the declarations in TOML files, read and validated."""
