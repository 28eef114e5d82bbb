"""Which questions count, where a paper has either/or pairs or says "answer any k"."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct, structs

from fitsheet.exam.layout import Layout
from fitsheet.marking.results import MarkedQuestion


class _Standing(Struct, frozen=True):
    """`question` is the best so far in its place, where `ceiling` marks may yet be reached."""

    question: MarkedQuestion
    marks: Decimal
    ceiling: Decimal
    attempted: bool


def counted(
    exam: Layout, questions: Sequence[MarkedQuestion]
) -> tuple[tuple[MarkedQuestion, ...], Decimal, Decimal]:
    """The questions with `counted` set, the total so far, and the most that it can rise by."""
    standings = {
        q.label: _Standing(q, marks := q.marks, marks + q.unmarked, q.attempted) for q in questions
    }
    kept: list[_Standing] = []
    ceiling = Decimal(0)
    for section in exam.sections:
        places = []
        for place in section.places:
            (best,), most = _best([standings[item.label] for item in place.items], 1)
            places.append(structs.replace(best, ceiling=most))
        chosen, most = _best(places, section.counted)
        kept += chosen
        ceiling += most
    labels = {standing.question.label for standing in kept}
    total = sum((standing.marks for standing in kept), Decimal(0))
    marked = (q if q.label in labels else structs.replace(q, counted=False) for q in questions)
    return tuple(marked), total, ceiling - total


def _best(rivals: list[_Standing], count: int) -> tuple[list[_Standing], Decimal]:
    """The best `count`, and the most that any `count` may come to.

    One with nothing entered is needed only to make up the number: it may have been answered in
    words alone, so its written marks are still to come.
    """
    if len(rivals) > count:
        tried = [rival for rival in rivals if rival.attempted]
        rest = sorted((r for r in rivals if not r.attempted), key=lambda r: -r.ceiling)
        rivals = tried + rest[: max(0, count - len(tried))]
    best = sorted(rivals, key=lambda rival: (-rival.marks, -rival.ceiling))[:count]
    return best, sum(sorted((rival.ceiling for rival in rivals), reverse=True)[:count], Decimal(0))
