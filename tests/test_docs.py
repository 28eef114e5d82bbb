"""Each page's files, commands and programs, run in order as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from running import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.S | re.M)


def runnable(page):
    """The scripts set up the machine and run these tests, so they are not run from here."""
    blocks = BLOCK.findall(page.read_text())
    return [b for b in blocks if (b[1] or b[0] in ("sh", "python")) and "scripts/" not in b[2]]


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_work(page, tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, file, text in runnable(page):
        if file:
            write(tmp_path / file, text)
            continue
        command = ["sh", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, text + done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
