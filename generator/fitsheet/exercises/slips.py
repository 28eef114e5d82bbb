"""What known mistakes make of a column of working."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from fitsheet.exact.irrational import UndefinedError
from fitsheet.formula.functions import Value
from fitsheet.formula.parse import Node, number
from fitsheet.paper import Rich
from fitsheet.work.bands import rework
from fitsheet.work.blueprint import SlipPlan, Target
from fitsheet.work.routes import Use
from fitsheet.work.wording import Wording


def column_slips(
    wording: Wording, column: Use, target: Target, table: Sequence[str]
) -> Iterator[tuple[Rich, Value]]:
    """The feedback and the column of each slip that has no earlier blank in which to show."""
    working, blueprint = wording.working, wording.working.blueprint
    steps = blueprint.ancestors(column.name, (*target.earlier, *table))
    declared = (slip for step in steps for slip in blueprint.slips(step))
    alone = structs.replace(target, name=column.name, chain=steps)
    for slip in (*declared, *_arithmetic_slips(column)):
        try:
            values = rework(working, alone, {}, {}, slip)[column.name]
        except UndefinedError:
            continue
        true = working.known[column.name]
        if isinstance(values, tuple) and isinstance(true, tuple) and len(values) == len(true):
            key = f"quantity.{slip.id.replace('.', '.slips.', 1)}"
            yield wording.rich(slip.feedback, key), values


def _arithmetic_slips(column: Use) -> Iterator[SlipPlan]:
    """Slips that follow from the form of a column's formula, whatever it stands for."""
    formula = column.formula
    negated, two = Node("negate", args=(formula,)), number("2")
    found: dict[str, tuple[Node, str]] = {}
    if formula.kind == "-":
        found["reversed"] = negated, "The subtraction is the wrong way round."
    elif formula.kind == "*":
        found["sign"] = negated, "Check the sign: like signs multiply to plus, unlike to minus."
    elif formula.kind == "^" and formula.args[1] == two:
        doubled = Node("*", args=formula.args)
        found["negative"] = negated, "A square is never negative."
        found["doubled"] = doubled, "To square a number, multiply it by itself, not by 2."
    for id, (wrong, feedback) in found.items():
        yield SlipPlan(f"{column.name}.{id}", column.name, wrong, None, (), feedback)
