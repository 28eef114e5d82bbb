"""Wrong answers that are right on another student's paper, where chance hardly explains it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import comb, prod
from typing import TypeAlias

from gmpy2 import mpq
from msgspec import Struct

from fitsheet.exact.irrational import Rational
from fitsheet.exact.rounding import rounded
from fitsheet.issued.manifest import Sitting
from fitsheet.issued.papers import Papers
from fitsheet.marking.results import MarkedAnswer, MarkedQuestion
from fitsheet.readers.typed import read_number

# An answer's label, and its value to the places asked for.
Entry: TypeAlias = tuple[str, Rational]

# The most students of a class that chance would report, even if every wrong answer looked like a
# key. Few do, so the true figure is far lower.
_FALSE_ALARMS = 1
# Withholding follow-through in one question accuses nobody, and needs less.
_LIKELY_ENOUGH = 0.25
# A few papers say little of how common a value is, so a class counts as at least this large.
_SMALLEST_CLASS = 100
# Only so many papers are looked at for each student, which keeps the time in proportion.
_MOST_CANDIDATES = 3000


class Match(Struct, frozen=True):
    """The wrong answers `labels` are right on the paper `other`."""

    other: Sitting
    labels: tuple[str, ...]


class Keys:
    """Which papers have each numeric answer."""

    def __init__(self, papers: Papers) -> None:
        self._sittings = (*papers.manifest.students, *papers.manifest.earlier)
        self._places = {
            answer.label: papers.blueprints[question.label].places(answer.quantity)
            for question in self._sittings[0].questions
            for answer in question.answers
            if answer.low
        }

    @cached_property
    def _holders(self) -> dict[Entry, set[int]]:
        by_text: dict[tuple[str, str], list[int]] = {}
        for number, sitting in enumerate(self._sittings):
            for answer in (a for q in sitting.questions for a in q.answers if a.low):
                by_text.setdefault((answer.label, answer.printed), []).append(number)
        holders: dict[Entry, set[int]] = {}
        for (label, text), numbers in by_text.items():
            holders.setdefault(self._entry(label, mpq(text)), set()).update(numbers)
        return holders

    def across_paper(self, questions: Sequence[MarkedQuestion]) -> Match | None:
        """A match that is worth the teacher's time."""
        answers = [answer for question in questions for answer in question.answers]
        match = self._best(answers, min(0.005, _FALSE_ALARMS / len(self._sittings)))
        return match if match and len(match.labels) > 2 else None

    def within(self, question: MarkedQuestion) -> Match | None:
        """Another paper that has every one of a question's wrong answers, two or more."""
        wrong = len(list(self._wrong(question.answers)))
        match = self._best(question.answers, _LIKELY_ENOUGH) if wrong > 1 else None
        return match if match and len(match.labels) == wrong else None

    def _entry(self, label: str, value: Rational) -> Entry:
        return label, rounded(value, self._places[label])

    def _wrong(self, answers: Sequence[MarkedAnswer]) -> Iterator[tuple[MarkedAnswer, set[int]]]:
        for answer in answers:
            if (
                answer.verdict in ("wrong", "slip", "follow-through")
                and answer.label in self._places
            ):
                read = read_number(answer.typed)
                values = [read.readings[0], *[read.readings[0] * 100] * read.percent]
                found = (self._holders.get(self._entry(answer.label, value)) for value in values)
                yield answer, next(filter(None, found), set())

    def _best(self, answers: Sequence[MarkedAnswer], chance: float) -> Match | None:
        """A slip, or an answer that follows from another, has its own cause and is no evidence."""
        wrong = list(self._wrong(answers))
        evidence = sorted((h for a, h in wrong if a.verdict == "wrong" and not a.follows), key=len)
        votes: Counter[int] = Counter()
        budget = _MOST_CANDIDATES
        for holders in evidence:
            if (budget := budget - len(holders)) >= 0:
                votes.update(holders)
        size = len(self._sittings)
        for number, _ in votes.most_common(3):
            shares = [len(h) / max(size, _SMALLEST_CLASS) for h in evidence if number in h]
            if (size - 1) * comb(len(evidence), len(shares)) * prod(shares) < chance:
                labels = tuple(answer.label for answer, holders in wrong if number in holders)
                return Match(self._sittings[number], labels)
        return None
