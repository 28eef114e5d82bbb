"""A part of a question as something to do: tables to fill in, answers to give, steps to reveal."""

from collections.abc import Iterator

from msgspec import Struct

from fitsheet.exam.choose import PRECISION
from fitsheet.exercises.cells import Grid, grid
from fitsheet.paper import Block, Line, Part, Question, Table
from fitsheet.work.answers import is_share
from fitsheet.work.blueprint import Stage
from fitsheet.work.values import Working
from fitsheet.work.wording import Wording


class Reveal(Struct, frozen=True):
    """A step of the solution. Students give themselves `written` marks against it, and once it
    is shown, the answers named in `gives` can earn nothing.
    """

    blocks: tuple[Block, ...]
    written: int
    gives: tuple[str, ...]


class Task(Struct, frozen=True):
    """The first part with a calculation has the `rubric` on rounding. `units` says of each
    numeric answer what a per cent sign means in it.
    """

    part: Part
    rubric: str
    grids: tuple[Grid, ...]
    reveals: tuple[Reveal, ...]
    units: dict[str, str]


def tasks(working: Working, worked: Question) -> Iterator[Task]:
    wording, blueprint = Wording(working), working.blueprint
    first = next((stage for stage in blueprint.stages if stage.targets), None)
    for stage, part in zip(blueprint.stages, worked.parts, strict=True):
        blocks = (block for step in part.steps for block in step.blocks)
        tables = (b for b in blocks if isinstance(b, Table) and b.kind == "working")
        yield Task(
            part,
            PRECISION if stage is first else "",
            tuple(grid(wording, table) for table in tables),
            tuple(_reveals(stage, part)),
            {target.name: _unit(working, target.name) for target in stage.targets},
        )


def _unit(working: Working, name: str) -> str:
    """A "share" of a whole, such as R², may be typed in per cent; "percent" is in it already."""
    if working.blueprint.quantities[name].percent:
        return "percent"
    return "share" if is_share(working, name) else ""


def _reveals(stage: Stage, part: Part) -> Iterator[Reveal]:
    # The steps of a model answer stand before and after the working, in the bank's order.
    coded = [number for number, step in enumerate(part.steps) if step.codes]
    points = [point for point in stage.task.point if point.marks]
    before = sum(point.first for point in points)
    own = {*coded[:before], *coded[len(coded) - len(points) + before :]}
    for number, step in enumerate(part.steps):
        boxed = {block.symbol for block in step.blocks if isinstance(block, Line) and block.boxed}
        yield Reveal(
            step.blocks,
            sum(int(digit) for digit in step.codes if digit.isdigit()) if number in own else 0,
            tuple(a.quantity for a in part.answers if a.options or a.symbol in boxed),
        )
