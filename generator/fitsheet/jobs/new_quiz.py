"""A quiz that has no folder yet: its manifest, and drafts of its first student's pages."""

from collections.abc import Sequence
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
    exam, seed, settings, bank, templates = source
    wanted = [(student, 1) for student in enrolled]
    load = partial(require_format, format)
    aside = not is_ready(format) and len(enrolled) <= _SMALL_CLASS and jobs != 1

    def work() -> tuple[Papers, Drafts]:
        drafts: Drafts = {}

        def trial(sitting: Sitting) -> None:
            if not aside:
                load()
            drafts.update(try_pages(papers, sitting, folder, format))

        with opened(bank or own_bank(exam)) as library:
            papers = Papers(start(library, exam, seed, settings, own_templates(templates)))
            sittings = issue(papers, wanted, 1 if aside else jobs, progress and not aside, trial)
        papers.manifest = structs.replace(
            papers.manifest, students=tuple(sittings), sources=digests(exam, bank, templates)
        )
        return papers, drafts

    return beside(work, load) if aside else work()
