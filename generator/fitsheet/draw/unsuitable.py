"""The signal to draw again."""


class UnsuitableError(Exception):
    """These numbers would make a poor question. The message completes "because ..."."""
