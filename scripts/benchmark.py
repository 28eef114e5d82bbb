"""Time fitsheet as whole processes, beside a peer if one is given, and print Markdown tables.

The peer's command is run as `COMMAND N pdf|html|moodle`, and must make N students' worth.
"""

import argparse
import compileall
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

FITSHEET = [sys.executable, "-m", "fitsheet"]
SIDE_BY_SIDE = {
    "PDF papers and keys, 60 students": ("quiz --students 60", "60 pdf"),
    "HTML papers and keys, 60 students": ("quiz --students 60 --format html", "60 html"),
    "Moodle export, 100 variants": ("export moodle --variants 100 --out m.xml", "100 moodle"),
    "One paper and key, cold start": ("quiz", "1 pdf"),
}
NAMES = ("கவிதா முருகன்", "अनन्या शर्मा", "مريم حسن", "శ్రీనివాస్ రావు", "Ελένη Παππά", "Иван Петров")


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def once(command: Sequence[str]) -> Cost:
    """CPU time includes every worker; memory is that of the largest process."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{shlex.join(command)} failed:\n{log.read().decode(errors='replace')}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def side_by_side(peer: list[str], runs: int) -> Iterator[str]:
    """The two take turns, and ours has a new seed each time, so that neither is favoured."""
    yield "| job | wall s | CPU s |" + " peer wall s | peer CPU s | less wall | less CPU |" * bool(
        peer
    )
    yield "|---" * (7 if peer else 3) + "|"
    for job, (ours, theirs) in SIDE_BY_SIDE.items():
        commands = [FITSHEET + ours.split(), *[peer + theirs.split()] * bool(peer)]
        rounds = [[once(command) for command in commands] for _ in range(runs)]
        own, *others = map(middle, zip(*rounds, strict=True))
        cells = [f"{seconds:.2f}" for cost in (own, *others) for seconds in cost[:2]]
        cells += [f"{other[i] / own[i]:.1f}×" for other in others for i in (0, 1)]
        yield f"| {job} | {' | '.join(cells)} |"


def data_file(folder: Path, rows: int) -> Path:
    xs = (random.uniform(0, 100) for _ in range(rows))
    path = folder / f"data-{rows}.csv"
    path.write_text("x,y\n" + "".join(f"{x:.2f},{random.gauss(3 * x, 20):.3f}\n" for x in xs))
    return path


def names_file(folder: Path, count: int) -> Path:
    path = folder / f"names-{count}.csv"
    rows = (f"{1000 + i},{NAMES[i % len(NAMES)]}\n" for i in range(count))
    path.write_text("id,name\n" + "".join(rows), "utf-8")
    return path


def answered_quiz(folder: Path, count: int) -> str:
    """A quiz and its responses, of which about a third are wrong."""
    quiz = folder / f"quiz-{count}"
    if not quiz.exists():
        once([*FITSHEET, "quiz", "--students", str(count), "--format", "none", "--out", str(quiz)])
        head, *rows = (quiz / "answers.csv").read_text().splitlines()
        spoilt = (
            ",".join(
                c + "1" * (i > 1 and random.random() < 0.4) for i, c in enumerate(r.split(","))
            )
            for r in rows
        )
        (quiz / "typed.csv").write_text("\n".join((head, *spoilt)))
    return f"{quiz} {quiz / 'typed.csv'} --out marked"


def every_command(folder: Path, runs: int) -> Iterator[str]:
    jobs: dict[str, tuple[Callable[[int], str], tuple[int, ...]]] = {
        "`--help`": (lambda _: "--help", (1,)),
        "`list`": (lambda _: "list", (1,)),
        "`quiz`, PDF": (lambda n: f"quiz --students {n}", (60, 600)),
        "`quiz`, HTML": (lambda n: f"quiz --students {n} --format html", (60, 600)),
        "`quiz --format none`": (lambda n: f"quiz --students {n} --format none", (600, 6000)),
        "`quiz --exam semester`": (lambda n: f"quiz --students {n} --exam semester", (6, 60)),
        "`quiz --exam anna`": (lambda n: f"quiz --students {n} --exam anna", (6, 60)),
        "`quiz`, non-Latin names": (lambda n: f"quiz --roster {names_file(folder, n)}", (6, 60)),
        "`sheet`, whole course": (lambda _: "sheet", (1,)),
        "`solve --json`": (lambda n: f"solve {data_file(folder, n)} --json", (10, 10**4, 10**5)),
        "`solve`, PDF": (lambda n: f"solve {data_file(folder, n)}", (10, 10**4, 10**5)),
        "`mark --format none`": (
            lambda n: f"mark {answered_quiz(folder, n)} --format none",
            (600, 6000),
        ),
        "`mark`, PDF feedback": (lambda n: f"mark {answered_quiz(folder, n)}", (6, 60)),
        "`practice`, whole bank": (lambda _: "practice", (1,)),
        "`export moodle`": (lambda n: f"export moodle --variants {n} --out m.xml", (100, 1000)),
        "`export canvas`": (lambda n: f"export canvas --variants {n} --out c.zip", (100, 1000)),
        "`check --draws`": (lambda n: f"check --draws {n}", (20, 200)),
    }
    yield "| command | size | wall s | CPU s | MB a process |\n|---|---|---|---|---|"
    for job, (arguments, sizes) in jobs.items():
        for size in sizes:
            command = FITSHEET + arguments(size).split()
            costs = [once(command)]
            costs += [once(command) for _ in range(runs - 1) if costs[0].wall < 10]
            wall, cpu, megabytes = middle(costs)
            shown = f"{size:,}" * (len(sizes) > 1)
            yield f"| {job} | {shown} | {wall:.2f} | {cpu:.2f} | {megabytes:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", default="", metavar="COMMAND", help="with absolute paths")
    parser.add_argument("--runs", type=int, default=3, help="the median of so many is shown")
    parser.add_argument("--all", action="store_true", help="time every command at several sizes")
    options = parser.parse_args()
    # An install compiles the package. An editable one may be told never to.
    compileall.compile_dir(Path(__file__).parents[1] / "generator", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        if options.all:
            lines = every_command(Path(folder), options.runs)
        else:
            lines = side_by_side(shlex.split(options.peer), options.runs)
        for line in lines:
            print(line, flush=True)


if __name__ == "__main__":
    main()
