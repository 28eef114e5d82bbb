"""The failures that are reported to the user as one message, without a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class FitsheetError(Exception):
    """A job could not be done, through no fault in the user's input (exit status 1)."""


class InputError(FitsheetError):
    """The user's file or option is at fault (exit status 2)."""


def some(items: Sequence[str], most: int = 10) -> str:
    """The first few of what may be a long list, for a message.

    >>> some(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def suggestion(word: str, known: Iterable[str], most: int = 20) -> str:
    """The likely fix for a word that is not among the known ones.

    >>> suggestion("slpoe", ["slope", "intercept"])
    'Did you mean "slope"?'
    >>> suggestion("z", ["slope", "intercept"])
    'Choose from: intercept, slope.'
    """
    names = sorted(known)
    if close := get_close_matches(word.lower(), names, n=1):
        return f'Did you mean "{close[0]}"?'
    more = ", ..." if len(names) > most else "."
    return f"Choose from: {', '.join(names[:most])}{more}" if names[:most] else ""
