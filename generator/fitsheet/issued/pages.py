"""The pages of a quiz folder. A paper or key that exists is never written again."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from fitsheet.issued.folder import is_unfinished, mark_finished
from fitsheet.issued.manifest import Manifest, Sitting
from fitsheet.issued.papers import Papers, printed_answers
from fitsheet.issued.sheets import complete_sheets
from fitsheet.paper import MarkersPack, Student
from fitsheet.parallel import spread, spread_in_batches
from fitsheet.saving import Staged, replacing, save, stage
from fitsheet.writers.formats import Draft, drafted, finished, rendered

KINDS = {"paper": "papers", "key": "keys"}
_PACK = "markers-pack"
_WORTH_JOINING_APART = 20
_SPECIMEN = Student("Specimen", "")

# Whose pages to write, and which kinds. The marker's pack is nobody's.
_Task: TypeAlias = tuple[Sitting | None, list[str]]
Drafts: TypeAlias = dict[Path, Draft]


def page_path(folder: Path, sitting: Sitting, kind: str, format: str) -> Path:
    return folder / KINDS[kind] / f"{sitting.file}.{format}"


def try_pages(papers: Papers, sitting: Sitting, folder: Path, format: str) -> Drafts:
    """Fail now, before anything is written, on a faulty text or template."""
    paper, templates = papers.paper(sitting), papers.manifest.templates
    if not templates and format == "none":
        return {}
    tried = "html" if format == "none" else format
    # Some faults in a teacher's files show only once the page is laid out.
    make = rendered if templates else drafted
    drafts: Drafts = {
        page_path(folder, sitting, kind, tried): make(paper, kind, tried, templates)
        for kind in KINDS
    }
    if templates:
        rendered(_markers_pack(papers, [sitting]), "pack", tried, templates)
    return drafts


def reprinted(papers: Papers, sitting: Sitting, folder: Path, format: str) -> list[Path]:
    paper, templates = papers.paper(sitting), papers.manifest.templates
    made = {kind: rendered(paper, kind, format, templates) for kind in KINDS}
    return [save(folder / "reprints" / f"{sitting.file}-{k}.{format}", made[k]) for k in KINDS]


def complete(
    papers: Papers, folder: Path, format: str, drafts: Drafts, jobs: int | None, progress: bool
) -> tuple[set[str], list[Path]]:
    """Write what the folder lacks. Returns the stems of those pages, and the other files."""
    # Pages made earlier in the other format are kept up to date too.
    formats = [f for f in ("pdf", "html") if f == format or (folder / f"papers.{f}").exists()]
    sheets = cache(partial(complete_sheets, papers, folder, bool(formats)))
    done: set[str] = set()
    files = []
    for each in formats:
        stems, written = _complete_pages(papers, folder, each, drafts, jobs, progress, sheets)
        done |= stems
        files += written
    files += sheets()
    mark_finished(folder)
    return done, files


def _complete_pages(
    papers: Papers,
    folder: Path,
    format: str,
    drafts: Drafts,
    jobs: int | None,
    progress: bool,
    sheets: Callable[[], object],
) -> tuple[set[str], list[Path]]:
    """The same for one format: the students' pages, then the files that hold them all.

    `sheets` writes the spreadsheets when it is first called.
    """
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
    tasks = [(None, []), *lacking] if len(due) > len(joined) else lacking
    # A PDF is worth a process of its own.
    least = 1 if format == "pdf" else 8
    title = "Writing papers and keys" if progress and lacking else ""
    write = partial(_staged, papers, folder, format, drafts)
    # Waiting for the disk, and the work that comes after the pages, hold up no worker here.
    with closing(spread_in_batches(write, tasks, jobs, title, least)) as results:
        for staged in chain.from_iterable(results):
            staged.publish()
            sheets()
            if format == "pdf":
                import_module("fitsheet.writers.merge")
    few = len(manifest.students) < _WORTH_JOINING_APART
    list(spread(partial(_join, manifest), joined, 1 if few else jobs, least=1, warm_up=0))
    return done, due


def _staged(
    papers: Papers, folder: Path, format: str, ready: Drafts, tasks: Sequence[_Task]
) -> list[list[Staged]]:
    each = [_drafts(papers, folder, format, ready, task) for task in tasks]
    contents = iter(finished(*(draft for drafts in each for draft in drafts.values())))
    return [[stage(path, next(contents)) for path in drafts] for drafts in each]


def _drafts(papers: Papers, folder: Path, format: str, ready: Drafts, task: _Task) -> Drafts:
    sitting, kinds = task
    templates = papers.manifest.templates
    if not sitting:
        pack = _markers_pack(papers, papers.manifest.sittings)
        return {folder / f"{_PACK}.{format}": drafted(pack, "pack", format, templates)}
    paper = cache(partial(papers.paper, sitting))
    paths = {kind: page_path(folder, sitting, kind, format) for kind in kinds}
    return {
        path: ready.get(path) or drafted(paper(), kind, format, templates)
        for kind, path in paths.items()
    }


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

            texts = (path.read_bytes() for _, path in files)
            with draft.open("wb") as whole:
                whole.writelines(combined(texts, f"{manifest.exam.cover.title}: {target.stem}"))


def _markers_pack(papers: Papers, sittings: Sequence[Sitting]) -> MarkersPack:
    questions = tuple(papers.draw(item, _SPECIMEN.id, 0) for item in papers.items.values())
    specimen = papers.paper(Sitting(_SPECIMEN.id, _SPECIMEN.name, "", 1, questions))
    resat = {sitting.id for sitting in papers.manifest.earlier}
    rows = tuple(
        (Student(s.id + f" (sitting {s.sitting})" * (s.id in resat), s.name), printed_answers(s))
        for s in sittings
    )
    return MarkersPack(specimen, rows)
