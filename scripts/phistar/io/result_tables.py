"""Result tables as ECSV and as LaTeX, with their conventions in the header.

Both are written directly: importing astropy would cost most jobs more than their work does.
"""

import csv
import io
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from phistar.io.files import one_or_many, write_text
from phistar.io.latex_table import latex_table
from phistar.results import Origin, ResultTable


def write_table(paths: str | Path | list[str], table: ResultTable, origin: Origin) -> None:
    """Write `table` to each of `paths`: as LaTeX if it ends in .tex, and otherwise as ECSV.

    The header or the caption states the `origin`.
    """
    for path in one_or_many(paths):
        write_text(path, (latex_table if path.suffix == ".tex" else _as_ecsv)(table, origin))


def _as_ecsv(table: ResultTable, origin: Origin) -> str:
    """ECSV 1.0 (astropy's APE 6). Its header is YAML, of which JSON is a subset."""
    columns = table.arrays
    header = ["%ECSV 1.0", "---", "datatype:"]
    for name, values in columns.items():
        datatype = values.dtype.name if values.dtype.kind in "biuf" else "string"
        unit = {"unit": table.units[name]} if table.units.get(name) else {}
        header.append(f"- {_as_yaml({'name': name, **unit, 'datatype': datatype})}")
    stated = {key: value for key, value in asdict(origin).items() if value is not None}
    meta = {"description": table.description, **stated, **table.notes}
    header += ["meta:", *(f"  {_as_yaml(key)}: {_as_yaml(value)}" for key, value in meta.items())]
    body = io.StringIO()
    # Text is always quoted, so that a cell that opens with # is no comment.
    writer = csv.writer(body, delimiter=" ", lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows(zip(*(values.tolist() for values in columns.values()), strict=True))
    return "".join(f"# {line}\n" for line in header) + body.getvalue()


def _as_yaml(value: Any) -> str:
    plain = json.loads(json.dumps(value, default=lambda array: array.tolist()))
    flow = yaml.safe_dump(
        [plain], default_flow_style=True, width=2**30, sort_keys=False, allow_unicode=True
    )
    return re.sub(r"\n\s*", " ", flow.strip())[1:-1]
