"""`fitsheet quiz`: a paper and a key for each student, now or later."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct, structs

from fitsheet.bank.schema import Method, Notation, Numbers
from fitsheet.errors import InputError
from fitsheet.exam.pattern import own_bank
from fitsheet.issued import folder as files
from fitsheet.issued.issue import fresh_seed, issue, numbered, start
from fitsheet.issued.manifest import NAME, Manifest, Sitting, read_manifest
from fitsheet.issued.papers import Papers
from fitsheet.jobs.library import Location, one_of, opened, overrides, own_templates
from fitsheet.paper import Student
from fitsheet.readers.limits import MAX_STUDENTS
from fitsheet.saving import save


class QuizResult(Struct, frozen=True):
    """`students` is the whole class; `issued` are those given a new paper by this run.

    `pages` counts the students whose paper and key were written, `files` lists the other files
    written, and `notes` has what the teacher should be told.
    """

    folder: Path
    exam: str
    students: tuple[Student, ...]
    issued: tuple[Student, ...]
    pages: int
    files: tuple[Path, ...]
    notes: tuple[str, ...]


def quiz(
    *,
    students: int | None = None,
    roster: Location | None = None,
    exam: Location | None = None,
    seed: str | int | None = None,
    jobs: int | None = None,
    format: Literal["pdf", "html", "none"] | None = None,
    out: Location | None = None,
    bank: Location | None = None,
    templates: Location | None = None,
    notation: Notation | None = None,
    method: Method | None = None,
    numbers: Numbers | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    sheet: str | None = None,
    reprint: Sequence[str] = (),
    resit: Sequence[str] = (),
    progress: bool = False,
) -> QuizResult:
    """Make a quiz folder or, where `out` is one already, add to it and finish it.

    The format is PDF unless the folder so far has HTML pages only.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     made = quiz(students=2, format="none", out=folder)
    >>> [student.id for student in made.students]
    ['S001', 'S002']
    """
    settings = overrides(notation=notation, method=method, numbers=numbers)
    listed, notes = _class_list(students, roster, id_column, name_column, sheet)
    format = format or _format_so_far(out)
    one_of("format", format, ("pdf", "html", "none"))
    if format == "pdf":
        from fitsheet.writers.pdf import require

        require()
    if reprint or resit:
        if not out:
            raise InputError("Name the quiz folder with --out to reprint a paper or give a resit.")
        read_manifest(Path(out))
    with files.claimed(Path(out) if out else None) as folder:
        if (folder / NAME).exists():
            before = read_manifest(folder)
            _refuse_changes(before, folder, exam, seed, settings, students)
            notes += ["The questions and templates are those stored in the quiz."] * bool(
                bank or templates
            )
            papers, new = _extended(before, listed, resit, folder, jobs, progress)
        else:
            name = exam if isinstance(exam, str) else Path(exam or "standard")
            with opened(bank or own_bank(name)) as library:
                overlay = own_templates(templates)
                before = start(
                    library, name if exam else "standard", fresh_seed(seed), settings, overlay
                )
                papers, new = _extended(before, listed or numbered(1), (), folder, jobs, progress)
                files.try_pages(papers, new[0], format)
        manifest = papers.manifest
        notes += _kept_as_issued(before, listed)
        again = [_find(manifest, id) for id in reprint]
        if manifest is not before:
            files.record(folder, manifest, {s.id: s.sitting for s in new if s.sitting > 1})
        done, written = files.complete(papers, folder, format, jobs, progress)
        written += _reprint(papers, folder, again, format)
    if format == "pdf":
        notes += _unprintable(new)
    return QuizResult(
        folder,
        manifest.exam.name,
        tuple(Student(s.id, s.name) for s in manifest.students),
        tuple(Student(s.id, s.name) for s in new),
        len(done),
        (*written, *[folder / NAME] * (manifest is not before)),
        tuple(notes),
    )


def _class_list(
    students: int | None,
    roster: Location | None,
    id_column: str | None,
    name_column: str | None,
    sheet: str | None,
) -> tuple[tuple[Student, ...], list[str]]:
    if roster is not None:
        if students is not None:
            raise InputError("Give either --students or --roster, not both.")
        from fitsheet.readers.roster import read_roster

        read = read_roster(Path(roster), id_column, name_column, sheet=sheet)
        return read.students, list(read.notes)
    if id_column or name_column or sheet:
        raise InputError("--id-column, --name-column and --sheet need a --roster.")
    if students is not None and not 1 <= students <= MAX_STUDENTS:
        raise InputError(f"The number of students must be from 1 to {MAX_STUDENTS:,}.")
    return numbered(students or 0), []


def _format_so_far(out: Location | None) -> Literal["pdf", "html"]:
    suffixes = {path.suffix for path in Path(out).glob("papers/*")} if out else set()
    return "html" if ".html" in suffixes and ".pdf" not in suffixes else "pdf"


def _refuse_changes(
    manifest: Manifest,
    folder: Path,
    exam: Location | None,
    seed: str | int | None,
    settings: dict[str, str],
    students: int | None,
) -> None:
    """Options that ask for another quiz than the one in the folder."""
    differs = {
        "seed": seed is not None and str(seed) != manifest.seed,
        "exam": exam and Path(exam).stem.lower() != manifest.exam.name.lower(),
        "class list": students and not all(re.fullmatch(r"S\d+", s.id) for s in manifest.students),
    } | {name: value != getattr(manifest.exam.settings, name) for name, value in settings.items()}
    for what in filter(differs.get, differs):
        raise InputError(
            f"{folder}: the quiz in this folder has another {what}, and a quiz is never "
            "overwritten. Choose a new --out, or leave that option out to add to this quiz."
        )


def _find(manifest: Manifest, id: str) -> Sitting:
    for sitting in manifest.students:
        if sitting.id == id:
            return sitting
    ids = ", ".join(sitting.id for sitting in manifest.students[:3])
    raise InputError(f'No student in this quiz has the id "{id}". Its ids are such as {ids}.')


def _extended(
    before: Manifest,
    listed: Sequence[Student],
    resit: Sequence[str],
    folder: Path,
    jobs: int | None,
    progress: bool,
) -> tuple[Papers, list[Sitting]]:
    """The quiz with late students and resits added, and the papers that are new."""
    current = {sitting.id: sitting for sitting in before.students}
    wanted = [(student, 1) for student in listed if student.id not in current]
    if len(current) + len(wanted) > MAX_STUDENTS:
        raise InputError(f"A quiz may have at most {MAX_STUDENTS:,} students.")
    begun = files.unfinished_resits(folder)
    replaced = [_find(before, id) for id in dict.fromkeys(resit)]
    replaced = [sitting for sitting in replaced if begun.get(sitting.id) != sitting.sitting]
    wanted += [(Student(s.id, s.name), s.sitting + 1) for s in replaced]
    papers = Papers(before)
    new = issue(papers, wanted, jobs, progress) if wanted else []
    current |= {sitting.id: sitting for sitting in new}
    # A list of the late students alone must not move them to the front.
    order = [student.id for student in listed] if len(listed) == len(current) else list(current)
    if new or order != list(current):
        papers.manifest = structs.replace(
            before,
            students=tuple(map(current.__getitem__, order)),
            earlier=(*before.earlier, *replaced),
        )
    return papers, new


def _kept_as_issued(before: Manifest, listed: Sequence[Student]) -> list[str]:
    names = {student.id: student.name for student in listed}
    left = [s.id for s in before.students if listed and s.id not in names]
    renamed = [s.id for s in before.students if names.get(s.id, s.name) != s.name]
    notes = {"Not in this list, but kept in the quiz": left, "Names kept as first issued": renamed}
    return [f"{what}: {_some(ids)}." for what, ids in notes.items() if ids]


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:10]) + f" and {len(ids) - 10:,} more" * (len(ids) > 10)


def _reprint(papers: Papers, folder: Path, sittings: list[Sitting], format: str) -> list[Path]:
    if sittings and format == "none":
        raise InputError("A reprint needs --format pdf or html.")
    return [
        save(folder / "reprints" / f"{sitting.file}-{kind}.{format}", content)
        for sitting in sittings
        for kind, content in files.pages(papers, sitting, format).items()
    ]


def _unprintable(sittings: Sequence[Sitting]) -> list[str]:
    from fitsheet.writers.pdf import unprintable

    ids = [sitting.id for sitting in sittings if unprintable(sitting.name)]
    note = "No font on this computer has the letters of these students' names, so their papers"
    return [f"{note} have a line to write the name on: {_some(ids)}."] if ids else []
