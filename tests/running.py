"""The real command, run in a real process, and what it writes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "fitsheet"]


def run(*arguments, cwd, status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the public test file shared/{name} is not beside this checkout")
    return path


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def questions_by_id(folder):
    return {student["id"]: student["questions"] for student in manifest(folder)["students"]}


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def pdf_text(path):
    command = ["pdftotext", "-layout", str(path), "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def roster(path, ids):
    return write(path, "id,name\n" + "".join(f"{id},Student {id}\n" for id in ids))
