"""The files of a quiz folder.

The manifest is written first and every other file follows from it, so a run that stops at any
point is finished by writing what is missing. A paper or key that exists is never written again.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock

from fitsheet.errors import InputError
from fitsheet.issued.manifest import NAME, Manifest, Sitting, encode
from fitsheet.issued.papers import Papers
from fitsheet.paper import MarkersPack, Student
from fitsheet.parallel import spread
from fitsheet.readers.table import read_table
from fitsheet.saving import OUTPUT, UNFINISHED, make_folder, replacing, save, unused
from fitsheet.writers.formats import rendered
from fitsheet.writers.spreadsheet import csv_bytes, xlsx_bytes

KINDS = {"paper": "papers", "key": "keys"}
_PACK = "markers-pack"
_WORTH_JOINING_APART = 20
_LOCK = ".lock"
# Present from a change of the manifest until the files of the whole class have caught up with it.
_PENDING = ".pending"
_SPECIMEN = Student("Specimen", "")

# Whose pages to write, and which kinds. The marker's pack is nobody's.
_Task: TypeAlias = tuple[Sitting | None, list[str]]


@contextmanager
def claimed(out: Path | None) -> Iterator[Path]:
    """A quiz folder, or a new one, that no other run is using. It waits for one that is."""
    folder = out or _new_folder()
    is_new = out is None or not folder.exists()
    make_folder(folder)
    try:
        with FileLock(folder / _LOCK), _removed(folder / _LOCK):
            if not (folder / NAME).exists() and any(folder.glob("[!.]*")):
                raise InputError(
                    f"{folder}: this folder has other files and is not a quiz. Choose a new --out."
                )
            for draft in (*folder.glob(f".*{UNFINISHED}"), *folder.glob(f"*/.*{UNFINISHED}")):
                draft.unlink()
            yield folder
    except (KeyboardInterrupt, OSError) as stop:
        if is_unfinished(folder) and (folder / NAME).exists():
            stop.add_note(f"To finish this quiz, run the command again with --out {folder}")
        raise
    finally:
        if is_new and not (folder / NAME).exists():
            with suppress(OSError):
                (folder / _PENDING).unlink(missing_ok=True)
                folder.rmdir()


@contextmanager
def _removed(lock: Path) -> Iterator[None]:
    """Safe while the lock is held: a waiting FileLock sees that its file has gone, and retries."""
    try:
        yield
    finally:
        with suppress(OSError):
            lock.unlink()


def _new_folder() -> Path:
    make_folder(OUTPUT)
    while True:
        with suppress(FileExistsError):
            (folder := unused(OUTPUT, "quiz")).mkdir()
            return folder


def is_unfinished(folder: Path) -> bool:
    return (folder / _PENDING).exists()


def unfinished_resits(folder: Path) -> dict[str, int]:
    """The sittings that a stopped run was issuing, so that its repeat does not add more."""
    pending = folder / _PENDING
    return dict(json.loads(pending.read_text())) if pending.exists() else {}


def record(folder: Path, manifest: Manifest, resits: dict[str, int]) -> None:
    save(folder / _PENDING, json.dumps(unfinished_resits(folder) | resits))
    save(folder / NAME, encode(manifest))


def page_path(folder: Path, sitting: Sitting, kind: str, format: str) -> Path:
    return folder / KINDS[kind] / f"{sitting.file}.{format}"


def pages(papers: Papers, sitting: Sitting, format: str) -> dict[str, bytes]:
    paper = papers.paper(sitting)
    return {kind: rendered(paper, kind, format, papers.manifest.templates) for kind in KINDS}


def _write_pages(papers: Papers, folder: Path, format: str, task: _Task) -> None:
    sitting, kinds = task
    document = papers.paper(sitting) if sitting else _markers_pack(papers)
    for kind in kinds:
        path = page_path(folder, sitting, kind, format) if sitting else folder / f"{_PACK}.{format}"
        save(path, rendered(document, kind, format, papers.manifest.templates))


def complete(
    papers: Papers, folder: Path, format: str, jobs: int | None, progress: bool
) -> tuple[set[str], list[Path]]:
    """Write what the folder lacks. Returns the stems of those pages, and the other files."""
    manifest, stale = papers.manifest, is_unfinished(folder)
    # Pages made earlier in the other format are kept up to date too.
    formats = [f for f in ("pdf", "html") if f == format or (folder / f"papers.{f}").exists()]
    done: set[str] = set()
    files = []
    for each in formats:
        stems, written = _complete_pages(papers, folder, each, jobs, progress)
        done |= stems
        files += written
    if stale or not (folder / "answers.csv").exists():
        files.append(save(folder / "answers.csv", csv_bytes(_answer_rows(manifest))))
    if formats and (stale or not any(folder.glob("responses*.xlsx"))):
        files += _write_responses(papers, folder)
    (folder / _PENDING).unlink(missing_ok=True)
    return done, files


def _complete_pages(
    papers: Papers, folder: Path, format: str, jobs: int | None, progress: bool
) -> tuple[set[str], list[Path]]:
    """The same for one format: the students' pages, then the files that hold them all."""
    manifest, stale = papers.manifest, is_unfinished(folder)
    lacking: list[_Task] = [
        (sitting, kinds)
        for sitting in manifest.sittings
        if (kinds := [k for k in KINDS if not page_path(folder, sitting, k, format).exists()])
    ]
    done = {sitting.file for sitting, _ in lacking if sitting}
    if len(lacking) == 1:
        lacking = [(sitting, [kind]) for sitting, kinds in lacking for kind in kinds]
    # A lone student's key is all the marker's pack there need be.
    pack = [_PACK] * (len(manifest.sittings) > 1)
    names = (folder / f"{name}.{format}" for name in (*KINDS.values(), *pack))
    due = [path for path in names if stale or not path.exists()]
    joined = [path for path in due if path.stem != _PACK]
    tasks = [(None, ["pack"]), *lacking] if len(due) > len(joined) else lacking
    # A PDF is worth a process of its own, and inherits nothing from an earlier one.
    least, warm_up = (1, 0) if format == "pdf" else (8, 1)
    title = "Writing papers and keys" if progress and lacking else ""
    list(spread(partial(_write_pages, papers, folder, format), tasks, jobs, title, least, warm_up))
    few = len(manifest.students) < _WORTH_JOINING_APART or format == "html"
    list(spread(partial(_join, manifest), joined, 1 if few else jobs, least=1, warm_up=0))
    return done, due


def _join(manifest: Manifest, target: Path) -> None:
    """Everybody's paper, or everybody's key, in one file."""
    kind, format = next(k for k, name in KINDS.items() if name == target.stem), target.suffix[1:]
    files = [
        (f"{s.id} {s.name}" if s.name not in ("", s.id) else s.id,
         page_path(target.parent, s, kind, format))
        for s in manifest.students
    ]  # fmt: skip
    with replacing(target) as draft:
        if format == "pdf":
            from fitsheet.writers.merge import merge

            merge(files, draft)
        else:
            from fitsheet.writers.html import combined

            texts = (path.read_text("utf-8") for _, path in files)
            with draft.open("w", encoding="utf-8") as whole:
                whole.writelines(combined(texts, f"{manifest.exam.cover.title}: {target.stem}"))


def try_pages(papers: Papers, sitting: Sitting, format: str) -> None:
    """Fail now, before anything is written, on a faulty text or template."""
    papers.paper(sitting)
    if papers.manifest.templates:
        format = "pdf" if format == "pdf" else "html"
        pages(papers, sitting, format)
        rendered(_markers_pack(papers), "pack", format, papers.manifest.templates)


def _markers_pack(papers: Papers) -> MarkersPack:
    questions = tuple(papers.draw(item, _SPECIMEN.id, 0) for item in papers.items.values())
    specimen = papers.paper(Sitting(_SPECIMEN.id, _SPECIMEN.name, "", 1, questions))
    resat = {sitting.id for sitting in papers.manifest.earlier}
    rows = tuple(
        (Student(s.id + f" (sitting {s.sitting})" * (s.id in resat), s.name), _printed(s))
        for s in papers.manifest.sittings
    )
    return MarkersPack(specimen, rows)


def _printed(sitting: Sitting) -> tuple[str, ...]:
    return tuple(answer.printed for question in sitting.questions for answer in question.answers)


def _answer_rows(manifest: Manifest) -> Iterator[tuple[str, ...]]:
    yield "id", "name", *(a.label for q in manifest.students[0].questions for a in q.answers)
    yield from ((s.id, s.name, *_printed(s)) for s in manifest.students)


def _write_responses(papers: Papers, folder: Path) -> list[Path]:
    """A teacher may have typed into the sheet where it lies, so only our own is replaced."""
    students, columns = papers.manifest.students, list(papers.columns())
    resits = bool(papers.manifest.earlier)
    blank = xlsx_bytes(
        [
            ("id", "name", *["sitting"] * resits, *columns),
            *((s.id, s.name, *[str(s.sitting)] * resits, *[""] * len(columns)) for s in students),
        ]
    )
    untouched = (path for path in sorted(folder.glob("responses*.xlsx")) if _is_untouched(path))
    return [save(next(untouched, None) or unused(folder, "responses", ".xlsx"), blank)]


def _is_untouched(sheet: Path) -> bool:
    """Whether it is, byte for byte, a sheet of ours with nothing after the students' details."""
    try:
        head, *rows = (row.cells for row in read_table(sheet).rows)
    except InputError:
        return False
    start = 2 + ("sitting" in head)
    blank = [head, *((*row[:start], *[""] * (len(head) - start)) for row in rows)]
    return sheet.read_bytes() == xlsx_bytes(blank)
