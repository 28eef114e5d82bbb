"""What a class was given: the manifest, the papers that it records, and their folder."""
