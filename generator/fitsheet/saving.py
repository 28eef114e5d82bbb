"""Write files so that a final name never holds half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from fitsheet.errors import InputError

OUTPUT = Path("output")
UNFINISHED = ".unfinished"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A temporary path beside `target`, which takes its name once it is safely on the disk."""
    make_folder(target.parent)
    if target.is_dir():
        raise InputError(f"{target}: this is a folder, and a file is to be written here.")
    draft = target.with_name(f".{target.name}.{os.getpid()}{UNFINISHED}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        error.filename = str(target)
        raise
    finally:
        draft.unlink(missing_ok=True)


def save(target: Path, content: bytes | str) -> Path:
    with replacing(target) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
    return target


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{folder}: a file is in the way. Choose another --out.") from None


def unused(folder: Path, stem: str, suffix: str = "") -> Path:
    """The first free name among sheet.pdf, sheet-2.pdf and so on."""
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
