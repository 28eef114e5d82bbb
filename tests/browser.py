"""A real headless Chromium, and what every page in it must pass."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True}
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Chromium is not on PATH; scripts/test installs it."
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def visit(browser, file, device, prelude=""):
    """The file in a new profile. It must raise no error and ask for nothing else."""
    context = browser.new_context(**device)
    context.add_init_script(prelude)
    page, faults = context.new_page(), []
    own = (file.as_uri(), "data:")
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    try:
        page.goto(file.as_uri())
        yield page
    finally:
        context.close()
    assert faults == []


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    return [
        (finding["id"], finding["nodes"][0]["html"][:200])
        for finding in found
        if finding["impact"] in ("serious", "critical")
    ]
