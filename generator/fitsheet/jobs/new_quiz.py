"""A quiz that has no folder yet: its manifest, and drafts of its first student's pages."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from fitsheet.exam.pattern import own_bank
from fitsheet.issued.issue import issue, start
from fitsheet.issued.manifest import Sitting
from fitsheet.issued.pages import Drafts, try_pages
from fitsheet.issued.papers import Papers
from fitsheet.issued.sources import digests
from fitsheet.jobs.library import Location, opened, own_templates
from fitsheet.paper import Student
from fitsheet.parallel import beside
from fitsheet.writers.formats import is_ready, require_format

_SMALL_CLASS = 30


class Source(NamedTuple):
    """What a new quiz is made from."""

    exam: str | Path
    seed: str
    settings: dict[str, str]
    bank: Location | None
    templates: Location | None


def begun(
    source: Source,
    enrolled: Sequence[Student],
    folder: Path,
    format: str,
    jobs: int | None,
    progress: bool,
) -> tuple[Papers, Drafts]:
    """Loading WeasyPrint takes as long as drawing a small class, so they overlap."""
    draw = partial(_drawn, source, enrolled, folder, format)
    load = partial(require_format, format)
    if is_ready(format) or len(enrolled) > _SMALL_CLASS or jobs == 1:
        return draw(jobs, progress, load)
    return beside(partial(draw, 1, False, None), load)


def _drawn(
    source: Source,
    enrolled: Sequence[Student],
    folder: Path,
    format: str,
    jobs: int | None,
    progress: bool,
    meanwhile: Callable[[], None] | None,
) -> tuple[Papers, Drafts]:
    exam, seed, settings, bank, templates = source
    drafts: Drafts = {}

    def trial(sitting: Sitting) -> None:
        if meanwhile:
            meanwhile()
        drafts.update(try_pages(papers, sitting, folder, format))

    with opened(bank or own_bank(exam)) as library:
        papers = Papers(start(library, exam, seed, settings, own_templates(templates)))
        sittings = issue(papers, [(student, 1) for student in enrolled], jobs, progress, trial)
    papers.manifest = structs.replace(
        papers.manifest, students=tuple(sittings), sources=digests(exam, bank, templates)
    )
    return papers, drafts
