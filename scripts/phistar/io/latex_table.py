"""A result table as LaTeX floats that fit a two-column journal, and need no packages.

It takes one column if it can, and else both. One that is wider still is cut into several, each
led by the columns that name its rows. One that is longer than a page is continued.
"""

import math
from collections.abc import Iterator
from itertools import groupby, takewhile
from statistics import median
from typing import NamedTuple

from phistar.io.captions import caption, prose
from phistar.io.latex import FONT_SIZE, as_latex, width
from phistar.io.printed_columns import REMARKS, Cell, Column, printed_columns
from phistar.io.symbols import Label
from phistar.io.text import Text, joined, literal, markup
from phistar.results import Origin, ResultTable

# In points.
COLUMN_WIDTH, PAGE_WIDTH = 238, 494  # 84 and 174 mm
PAGE_HEIGHT = 620  # 218 mm
WIDEST_TEXT = 150
GAP = 8
LINE = 10


class _Row(NamedTuple):
    """A row's `place` in its table, the `heading` of its group, and the numbers of its `notes`."""

    place: int
    heading: Text
    notes: list[int]


def latex_table(table: ResultTable, origin: Origin) -> str:
    """The LaTeX of `table`, whose every caption marks a simulated `origin`."""
    columns = printed_columns(table, origin.H0)
    remarks = [table.arrays[name].tolist() for name in REMARKS if name in table.columns]
    mark = literal("SIMULATED. " * origin.simulated)
    title = mark + caption(table, origin)
    if not (columns and columns[0].cells):
        reason = " ".join(each for column in remarks for each in column) or "There are none."
        return _float(title, [_paragraph(literal(reason))], is_wide=False)
    headings, columns = _grouped(columns)
    notes = list(dict.fromkeys(each for column in remarks for each in column if each))
    rows = [
        _Row(n, heading, [notes.index(column[n]) + 1 for column in remarks if column[n]])
        for n, heading in enumerate(headings)
    ]
    if notes:
        numbers = [Cell(literal(", ".join(map(str, row.notes)))) for row in rows]
        columns.append(Column(Label(literal("Note"), Text()), numbers))
    is_wide = sum(map(_width, columns)) > COLUMN_WIDTH
    room = PAGE_WIDTH if is_wide else COLUMN_WIDTH
    floats: list[str] = []
    for block in _blocks(columns):
        pending = rows
        while pending:
            heading = mark + literal("Continued.") if floats else title
            # A caption is in the document's font, which may be half as large again.
            height = PAGE_HEIGHT - 1.5 * _height(heading, room / 1.5) - 4 * LINE
            own_notes = notes if notes and block[-1] is columns[-1] else []
            page = _page(pending, block, own_notes, room, height)
            body = [*_tabular(block, page), *map(_paragraph, _footnotes(page, own_notes))]
            floats.append(_float(heading, body, is_wide=is_wide, continues=bool(floats)))
            pending = pending[len(page) :]
    return "".join(floats)


def _grouped(columns: list[Column]) -> tuple[list[Text], list[Column]]:
    """Each row's heading, from the first columns if they seldom change; and the other columns."""
    count = len(columns[0].cells)
    headings = [Text()] * count
    for place, column in enumerate(columns[:-2]):
        longer = [
            joined("; ", [heading, _as_heading(column, cell)])
            for heading, cell in zip(headings, column.cells, strict=True)
        ]
        sizes = [len(list(group)) for _, group in groupby(longer)]
        if (
            min(count / len(sizes), 1.5 * median(sizes)) < 3
            or max(map(width, longer)) > COLUMN_WIDTH - GAP
        ):
            return headings, columns[place:]
        headings = longer
    return headings, columns[-2:]


def _as_heading(column: Column, cell: Cell) -> Text:
    return markup(t"{column.label.whole}: {cell.left}{cell.right}")


def _blocks(columns: list[Column]) -> Iterator[list[Column]]:
    """The `columns` in as few sets as fit the page, of like widths."""
    keys = [columns[0], *takewhile(lambda column: column.is_text, columns[1:3])]
    keys = keys[:2] if sum(map(_width, keys)) > PAGE_WIDTH / 2 else keys
    room = PAGE_WIDTH - sum(map(_width, keys))
    rest = columns[len(keys) :]
    total = sum(map(_width, rest))
    share = total / max(math.ceil(total / room), 1)
    block: list[Column] = []
    for column in rest:
        taken = sum(map(_width, block))
        if block and (taken >= share or taken + _width(column) > room):
            yield keys + block
            block = []
        block.append(column)
    yield keys + block


def _page(
    rows: list[_Row], columns: list[Column], notes: list[str], room: float, height: float
) -> list[_Row]:
    """The first of `rows` that fit in `height`, with their headings and notes."""
    stretch = _stretch(columns)
    height -= stretch * max(_height(each.label.symbol, WIDEST_TEXT) for each in columns) + LINE
    for count, row in enumerate(rows):
        if row.heading and not (count and row.heading == rows[count - 1].heading):
            height -= stretch * LINE + 1
        texts = [each.cells[row.place].right for each in columns if each.is_text]
        height -= stretch * max((_height(text, WIDEST_TEXT) for text in texts), default=LINE)
        below = _footnotes(rows[: count + 1], notes)
        if count and height < sum(_height(note, room) for note in below):
            return rows[: _break(rows, count)]
    return rows


def _break(rows: list[_Row], most: int) -> int:
    """Where to break `rows`, of which `most` fit: between groups, or else into even parts."""
    starts = (n for n in range(most, most // 2, -1) if rows[n].heading != rows[n - 1].heading)
    return next(starts, math.ceil(len(rows) / math.ceil(len(rows) / most)))


def _footnotes(rows: list[_Row], notes: list[str]) -> list[Text]:
    numbers = sorted({number for row in rows for number in row.notes}) if notes else []
    return [markup(t"({number}) {prose(notes[number - 1])}") for number in numbers]


def _tabular(columns: list[Column], rows: list[_Row]) -> Iterator[str]:
    span = sum(1 + column.has_halves for column in columns)
    yield rf"\renewcommand{{\arraystretch}}{{{_stretch(columns)}}}"
    layout = "".join(
        "r@{}l" if each.has_halves else "l" if each.is_text else "r" for each in columns
    )
    yield rf"\begin{{tabular}}{{{layout}}}"
    yield r"\hline"
    units = [each.label.unit and markup(t"[{each.label.unit}]") for each in columns]
    for line in [each.label.symbol for each in columns], units:
        if any(line):
            yield _line(
                rf"\multicolumn{{2}}{{c}}{{{_boxed(text)}}}" if column.has_halves else _boxed(text)
                for column, text in zip(columns, line, strict=True)
            )
    for heading, group in groupby(rows, lambda row: row.heading):
        yield r"\hline"
        if heading:
            yield rf"\multicolumn{{{span}}}{{l}}{{{as_latex(heading)}}} \\"
        for row in group:
            yield _line(_cell(column, column.cells[row.place]) for column in columns)
    yield r"\hline"
    yield r"\end{tabular}"


def _cell(column: Column, cell: Cell) -> str:
    if not column.has_halves:
        return _boxed(cell.left + cell.right)
    # TeX would drop the space that opens a cell.
    right = as_latex(cell.right)
    return f"{as_latex(cell.left)} & {'~' + right[1:] if right.startswith(' ') else right}"


def _line(cells: Iterator[str]) -> str:
    return " & ".join(cells) + r" \\"


def _boxed(text: Text) -> str:
    if width(text) <= WIDEST_TEXT:
        return as_latex(text)
    return rf"\parbox[t]{{{WIDEST_TEXT}pt}}{{\raggedright {as_latex(text, wraps=True)}\strut}}"


def _paragraph(text: Text) -> str:
    return rf"\par\smallskip{{\raggedright {as_latex(text, wraps=True)}\par}}"


def _float(title: Text, body: list[str], *, is_wide: bool, continues: bool = False) -> str:
    environment = "table*" if is_wide else "table"
    lines = [
        rf"\begin{{{environment}}}",
        *[r"\addtocounter{table}{-1}"] * continues,
        rf"\sloppy\frenchspacing\caption{{{as_latex(title, wraps=True)}}}",
        rf"\smallskip\centering\fontsize{{{FONT_SIZE}}}{{{LINE}}}\selectfont",
        rf"\setlength{{\tabcolsep}}{{{GAP / 2:g}pt}}",
        *body,
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _stretch(columns: list[Column]) -> float:
    return 1.4 if any(column.has_intervals for column in columns) else 1.15


def _width(column: Column) -> float:
    left, right = (max(map(width, half)) for half in zip(*column.cells, strict=True))
    heading = min(max(width(column.label.symbol), width(column.label.unit) + 5), WIDEST_TEXT + 5)
    return GAP + max(heading, min(right, WIDEST_TEXT) if column.is_text else left + right)


def _height(text: Text, room: float) -> float:
    """That of `text` in lines `room` wide, which are ragged if it takes more than one."""
    needed = width(text) / room
    return LINE * (1 if needed <= 1 else math.ceil(1.15 * needed))
