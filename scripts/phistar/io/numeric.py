"""Small files of bare numbers: spectra, responses, K-correction tables and rectangles."""

import re
from pathlib import Path

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.cells import TEXT, CellError, parse_numbers
from phistar.io.formats.rows import Lines, is_row

_STARTS_WITH_TWO_NUMBERS = re.compile(r'[\s|"]*([-+−]?[.\d][-+−.,\deEdD]*[\s,;|"]+){2}')


def read_numbers(path: Path, *, columns: int) -> tuple[Floats, list[str]]:
    """The first `columns` numbers of each row of a file, as a 2-D array, and its lines of words.

    White space, commas, semicolons or bars may separate the numbers, and # starts a comment.
    """
    rows, words = [], []
    for number, line in enumerate(Lines(path).stream(), 1):
        if "\0" in line:
            raise PhistarError(f"{path.name} is not UTF-8 text")
        line = line.partition("#")[0]
        if _STARTS_WITH_TWO_NUMBERS.match(f"{line} "):
            has_decimal_commas = "." not in line and re.search(r"\d[;\t ]+[-+−\d]", line)
            cells = re.split(
                r'[\s;|"]+' if has_decimal_commas else r'[\s,;|"]+', line.strip(' \t\n|"')
            )
            if len(cells) < columns:
                raise PhistarError(f"{path.name}: line {number} needs {columns} numbers")
            rows.append([cell.replace(",", ".") for cell in cells[:columns]])
        elif is_row(line):
            if rows and re.match(r"\s*[-+−.\d]", line):
                raise PhistarError(f"{path.name}: line {number} needs {columns} numbers")
            words.append(line.strip())
    try:
        numbers = parse_numbers(np.array(rows, dtype=TEXT).ravel()).reshape(-1, columns)
    except CellError as error:
        row, column = divmod(error.row, columns)
        raise PhistarError(f"{path.name}: {rows[row][column]!r:.40} {error}") from None
    if not rows or not np.isfinite(numbers).all():
        raise PhistarError(f"{path.name} needs rows of {columns} numbers, none of them missing")
    return numbers, words
