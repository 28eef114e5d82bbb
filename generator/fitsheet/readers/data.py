"""A user's own x and y, read exactly."""

import re
from collections.abc import Sequence
from pathlib import Path

from gmpy2 import mpq
from msgspec import Struct

from fitsheet.errors import InputError
from fitsheet.readers.cells import Stored, quoted, spreadsheet_error
from fitsheet.readers.data_layout import Choice, Layout, cell_number, find_layout, holds_data
from fitsheet.readers.limits import MAX_DATA_ROWS
from fitsheet.readers.numerals import MAX_DIGITS, MAX_EXPONENT, Mark, Numeral
from fitsheet.readers.table import MARGIN, Row, column_title, read_table, skipped, too_many

_TOTAL = re.compile(
    r"\W*(?:(?:grand|sub)[ -]?)?(?:totals?|totale|totaal|sums?|summe|somme|suma|gesamt)"
    r"(?:\W*|\s*[:=(].*|\s+(?:of|for)\s.*)|[Σ∑](?:[\sxy=(:].*)?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"(?:means?|averages?|avg|median|s\.?d|st(?:d|andard)?\.? ?dev\w*|variance|count|overall)\W*",
    re.IGNORECASE,
)
_ALSO_A_NAME = re.compile(r"(?:min|max)(?:imum)?\W*|n\W*", re.IGNORECASE)
_SIMPLE: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?"),
    ",": re.compile(r"-?[0-9]{1,20}(?:,[0-9]{1,20})?"),
}


class Data(Struct, frozen=True):
    """`notes` are sentences that say which columns were used and which rows were skipped."""

    x_name: str
    y_name: str
    x: tuple[mpq, ...]
    y: tuple[mpq, ...]
    notes: tuple[str, ...]


def read_data(
    path: str | Path,
    x: Choice = None,
    y: Choice = None,
    decimal: Mark | None = None,
    sheet: str | None = None,
) -> Data:
    """Two columns of numbers. A column is given by its heading or its number, from 1."""
    layout = find_layout(read_table(path, sheet, wanted=holds_data), x, y)
    table, header = layout.table, layout.header
    rows, left_out = _data_rows(layout)
    if len(rows) > MAX_DATA_ROWS:
        raise too_many(table.source, (MAX_DATA_ROWS, "rows"))
    (xs, x_unit), (ys, y_unit) = (_values(layout, rows, c, decimal) for c in (layout.x, layout.y))
    count = len(rows) - _unlabelled_totals(layout, rows, xs, ys)
    if count < 3:
        raise InputError(
            f"{table.source} has {count} row{'s' * (count != 1)} of data. "
            "A regression needs at least 3."
        )
    if min(xs[:count]) == max(xs[:count]):
        raise InputError(
            f"{table.source}: x is constant, {rows[0].cells[layout.x]} all through "
            f"{_title(layout, layout.x)}, so no line can be fitted. Check the choice of --x."
        )
    notes = (
        *table.notes,
        f"x from {_title(layout, layout.x)}; y from {_title(layout, layout.y)}.",
        *(
            f"{v} is in per cent: 45% counts as 45."
            for v, u in zip("xy", (x_unit, y_unit), strict=True)
            if u == "%"
        ),
        *skipped([*layout.above, *left_out, *rows[count:]], "column" if layout.turned else "row"),
    )
    x_name, y_name = (
        " ".join(header.cells[column].split()).rstrip(":= ") or default if header else default
        for column, default in ((layout.x, "x"), (layout.y, "y"))
    )
    return Data(x_name, y_name, tuple(xs[:count]), tuple(ys[:count]), notes)


def _title(layout: Layout, column: int) -> str:
    title = column_title(layout.header, column)
    return title.replace("column", "row", 1) if layout.turned else title


def _fault(layout: Layout, row: Row, column: int, cause: str) -> InputError:
    line = f"{'column' if layout.turned else 'row'} {row.number}"
    return InputError(f"{layout.table.source}, {line}, {_title(layout, column)}: {cause}.")


def _data_rows(layout: Layout) -> tuple[list[Row], list[Row]]:
    """The rows of data, and those left out: totals, footers, comments and repeated headers."""
    body, x, y = layout.body, layout.x, layout.y
    end, summarised = len(body), False
    for index in reversed(range(max(len(body) - MARGIN, 0), len(body))):
        cells = [cell for cell in body[index].cells if cell]
        if any(_TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell) for cell in cells[:2]):
            end, summarised = index, True
        elif (
            (not any(map(cell_number, cells))
            and not (body[index].cells[x] and body[index].cells[y]))
            or _is_footer(cells)
        ):
            end = index if end == index + 1 else end
        elif not _ALSO_A_NAME.fullmatch(cells[0]):
            break
        elif summarised:
            end = index
    heading = layout.header.cells if layout.header else None
    labels = [c for c in range(min(len(layout.table.rows[0].cells), 4)) if c not in (x, y)]
    spill = _first_unheaded_column(layout)
    rows, left_out = [], list(body[end:])
    for row in body[:end]:
        cells_ = row.cells
        if (
            not (cells_[x] or cells_[y])
            or cells_ == heading
            or cells_[0].startswith("# ")
            or (not cells_[x][:1].isdigit() and _TOTAL.fullmatch(cells_[x]))
            or (labels and any(_TOTAL.fullmatch(cells_[c]) for c in labels))
        ):
            left_out.append(row)
        elif spill and cells_[spill][:1].isdigit():
            raise layout.table.fault(
                row,
                "it has more cells than there are headings. If a number has a comma in it, "
                "put it in quotation marks or separate the columns with semicolons",
            )
        else:
            rows.append(row)
    return rows, left_out


def _is_footer(cells: Sequence[str]) -> bool:
    """Such as "Source: census, 2021"."""
    return bool(re.match(r"[^\W\d_][^:]*:|# ", cells[0])) and not all(map(cell_number, cells[-2:]))


def _first_unheaded_column(layout: Layout) -> int | None:
    if not layout.header or layout.turned or not layout.table.separator.startswith(","):
        return None
    headings = layout.header.cells
    after = max(column for column, heading in enumerate(headings) if heading) + 1
    return after if after < len(headings) else None


def _values(
    layout: Layout, rows: Sequence[Row], column: int, decimal: Mark | None
) -> tuple[list[mpq], str]:
    """A column's numbers, and their unit."""
    cells = [row.cells[column] for row in rows]
    # Most columns are plain figures, with one cell at least that shows what the mark means.
    for mark, simple in _SIMPLE.items():
        if decimal in (None, mark) and all(map(simple.fullmatch, cells)):
            marked = [cell for cell in cells if mark in cell]
            if decimal or not marked or mark in _marks(marked[:MARGIN]):
                return [mpq(cell.replace(",", ".")) for cell in cells], ""
    known: dict[str, Numeral | None] = {}
    numbers = []
    for row, cell in zip(rows, cells, strict=True):
        if cell not in known:
            known[cell] = cell_number(cell)
        if (number := known[cell]) is None:
            raise _fault(layout, row, column, _why_unreadable(cell, layout.turned))
        numbers.append(number)
    unit = _unit(layout, rows, column, numbers)
    chosen = decimal or _decimal_mark(layout, rows, cells, numbers)
    values = []
    for row, cell, number in zip(rows, cells, numbers, strict=True):
        readings = number.values
        if isinstance(cell, Stored):
            values.append(readings["."])
        elif chosen in readings:
            values.append(readings[chosen])
        elif decimal:
            cause = (
                f'{quoted(cell)} is not a number with --decimal "{decimal}". Correct one of them'
            )
            raise _fault(layout, row, column, cause)
        elif len(number.readings) == 1:
            values.append(number.readings[0])
        else:
            raise _fault(layout, row, column, _why_ambiguous(cell))
    return values, unit


def _marks(cells: Sequence[str]) -> set[Mark]:
    """The decimal marks that these cells leave no doubt about."""
    numbers = (cell_number(cell) for cell in cells)
    return {mark for n in numbers if n and len(n.values) == 1 for mark in n.values}


def _decimal_mark(
    layout: Layout, rows: Sequence[Row], cells: Sequence[str], numbers: Sequence[Numeral]
) -> Mark | None:
    """From the column's own text, or else from the rest of the file."""
    written = [(c, n) for c, n in zip(cells, numbers, strict=True) if not isinstance(c, Stored)]
    marks = {mark for _, number in written if len(number.values) == 1 for mark in number.values}
    if not marks:
        others = [c for row in rows[: 10 * MARGIN] for c in row.cells if not isinstance(c, Stored)]
        marks = _marks([cell for cell in others if re.search(r"[.,]\d", cell)])
    # Semicolons are the separator just where 1.234 may be a thousand and more.
    if not marks and layout.table.separator != ";" and not any("," in c for c, _ in written):
        return "."
    return marks.pop() if len(marks) == 1 else None


def _unit(layout: Layout, rows: Sequence[Row], column: int, numbers: Sequence[Numeral]) -> str:
    """A currency sign may be left off some cells, but 0.45 among percentages is in doubt."""
    unit = next((number.unit for number in numbers if number.unit), "")
    for row, number in zip(rows, numbers, strict=True):
        if number.unit != unit and (number.unit or unit == "%"):
            cause = f"{quoted(row.cells[column])} is among numbers in {unit}. Write them all alike"
            raise _fault(layout, row, column, cause)
    return unit


def _why_unreadable(cell: str, turned: bool) -> str:
    fix = f"or delete the {'column' if turned else 'row'}"
    if not cell:
        return f"the cell is empty. Fill it in {fix}"
    if re.fullmatch(r"\d{4}-\d\d-\d\d.*", cell):
        return f"{quoted(cell)} is a date, not a number. Enter a number, such as a count of days"
    if re.fullmatch(rf"[-+]?[\d.]{{{MAX_DIGITS},}}|[-+]?[\d.]+[eE][-+]?\d+", cell):
        return (
            f"{quoted(cell)} has over {MAX_DIGITS} digits or an exponent beyond {MAX_EXPONENT}. "
            "Round it or use another unit"
        )
    return spreadsheet_error(cell) or f"{quoted(cell)} is not a number. Correct it {fix}"


def _why_ambiguous(cell: str) -> str:
    mark, name, other = (",", "comma", ".") if "," in cell else (".", "point", ",")
    return (
        f'{quoted(cell)} is ambiguous. Use --decimal "{mark}" if the {name} marks decimals, '
        f'or --decimal "{other}" if it separates thousands'
    )


def _unlabelled_totals(layout: Layout, rows: Sequence[Row], xs: list[mpq], ys: list[mpq]) -> int:
    """How many last rows are the totals of those above, or the totals and then the means."""
    for extra in (1, 2):
        n = len(rows) - extra
        if n < 3 or any(
            v[n] != sum(v[:n]) or (extra == 2 and not _is_mean(v[-1], v[n] / n)) for v in (xs, ys)
        ):
            continue
        # Few rows, values that cancel, or y in proportion to x can add up by chance.
        pairs = list(zip(xs[:n], ys[:n], strict=True))
        if extra == 1 and (
            n < 4 or min(map(min, pairs)) < 0 or all(x * ys[n] == y * xs[n] for x, y in pairs)
        ):
            raise _fault(
                layout,
                rows[n],
                layout.x,
                "x and y are both the sums of those before. If they are totals, delete them; "
                "if they are data, move them to the start",
            )
        return extra
    return 0


def _is_mean(value: mpq, mean: mpq) -> bool:
    return abs(value - mean) <= mpq(1, 20)
