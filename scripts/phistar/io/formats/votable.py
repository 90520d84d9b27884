"""VOTables."""

from functools import partial
from pathlib import Path
from typing import Any

from phistar.io.stored import StoredTable, check_query_status, distinct, incomplete, opened


def tables(path: Path) -> list[StoredTable]:
    """Each table that has columns."""
    from astropy.utils.xml.iterparser import get_xml_iterator

    # astropy's own model of the file drops the INFO that follows a table's rows.
    heads: list[dict[str, str]] = []
    fields: list[list[dict[str, str]]] = []
    with opened(path) as file, get_xml_iterator(file.read) as events:
        for starts, tag, attributes, _ in events:
            if starts and tag == "INFO":
                check_query_status(
                    path.name, attributes.get("name", ""), attributes.get("value", "")
                )
            elif starts and tag == "TABLE":
                heads.append(attributes)
                fields.append([])
            elif starts and tag == "FIELD":
                fields[-1].append(attributes)
    found = []
    for place, (head, columns) in enumerate(zip(heads, fields, strict=True)):
        names = distinct(column.get("name") or column.get("ID", "") for column in columns)
        units = {name: column.get("unit", "") for name, column in zip(names, columns, strict=True)}
        read = partial(_read, path, place, names, int(head.get("nrows", 0)), min(map(len, fields)))
        found += [StoredTable(names, read, units, head.get("name", ""))] if names else []
    return found


def _read(
    path: Path, place: int, names: list[str], rows: int, narrowest: int, wanted: list[str]
) -> dict[str, Any]:
    from astropy.io.votable import parse

    places = sorted(map(names.index, wanted))
    # astropy checks the chosen columns against the tables that it skips, too.
    chosen = places if places[-1] < narrowest else None
    with opened(path) as file:
        document = parse(file, columns=chosen, table_number=place, verify="ignore")
    array = list(document.iter_tables())[place].array
    if len(array) < rows:
        raise incomplete(path.name, f"it has {len(array):,} of the {rows:,} rows that it states")
    stored = zip(chosen or range(len(names)), array.dtype.names, strict=True)
    return {names[at]: array[name] for at, name in stored if at in places}
