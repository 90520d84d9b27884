"""docs/survey-file.md lists every key of the survey file, with its default, and no other.

A heading in backticks is the path of a block, and its tables' keys continue that path. A block that
appears in several places is described in one. To add a block, give it such a heading and a table.
"""

import re
from functools import cache
from itertools import accumulate
from typing import Literal, get_args, get_origin, get_type_hints

import pytest
import yaml
from pydantic import TypeAdapter

from helpers import ROOT
from phistar.settings.base import Settings
from phistar.settings.survey import Survey

PAGE = (ROOT / "docs/survey-file.md").read_text(encoding="utf-8")
MANUAL = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
hints = cache(get_type_hints)


def kinds_in(kind):
    yield kind
    for inner in get_args(kind):
        yield from kinds_in(inner)


def blocks_in(block, key):
    """The blocks that a key may hold, in any list, mapping or union."""
    kinds = kinds_in(hints(block)[key])
    return [each for each in kinds if isinstance(each, type) and issubclass(each, Settings)]


def every_key():
    """The shortest path of each (block, key)."""
    paths, waiting = {}, [(Survey, "")]
    for block, place in waiting:
        for key in block.model_fields:
            if (block, key) not in paths:
                paths[block, key] = place + key
                waiting += [(inner, f"{place}{key}.") for inner in blocks_in(block, key)]
    return paths


def steps_of(path):
    """For each step of a path, the (block, key) that it may mean."""
    blocks, steps = [Survey], []
    for key in re.sub(r"\.<\w+>", "", path).split("."):
        steps.append([(block, key) for block in blocks if key in block.model_fields])
        blocks = [inner for pair in steps[-1] for inner in blocks_in(*pair)]
    return steps


def written_out(previous, key):
    """In "`rp.min`, `.max`", the second key is `rp.max`."""
    return previous.rpartition(".")[0] + key if key.startswith(".") else key


def rows_of(page):
    """Each path, with its default: YAML if it is in backticks, "required", or else None."""
    for heading, body in re.findall(r"(?ms)^##+ (.*?)$(.*?)(?=^##|\Z)", page):
        place = heading.strip("`") + "." if heading.startswith("`") else ""
        for table in re.findall(r"(?m)^\| Key \| Default \|.*\n.*\n((?:\|.*\n)+)", body):
            for row in table.splitlines():
                keys, default, meaning = (cell.strip() for cell in row.strip("|").split("|", 2))
                keys = list(accumulate(re.findall(r"`(.*?)`", keys), written_out))
                assert keys and meaning, row
                values = re.findall(r"`(.*?)`", re.match(r"(`.*?`(, )?)*", default)[0])
                values = values or ["required" if default == "required" else None]
                values *= len(keys) if len(values) == 1 else 1
                yield from zip([place + key for key in keys], values, strict=True)


def is_default(stated, block, key):
    field = block.model_fields[key]
    if stated == "required" or field.is_required():
        return stated == "required" and field.is_required()
    if stated is None:  # unset, or worked out from the data
        return field.default in (None, [], {})
    kind = TypeAdapter(hints(block)[key])
    value = kind.validate_python(yaml.safe_load(stated))
    return kind.dump_python(value) == kind.dump_python(field.default)


def faults_of(page):
    faults, missing = [], every_key()
    for path, stated in rows_of(page):
        steps = steps_of(path)
        if not steps[-1]:
            faults.append(f"{path} is no key")
        elif not all(is_default(stated, *pair) for pair in steps[-1]):
            faults.append(f"{path} has another default")
        for pair in (pair for step in steps for pair in step):
            missing.pop(pair, None)
    return faults + [f"{path} is missing" for path in missing.values()]


def test_the_reference_agrees_with_the_settings():
    assert faults_of(PAGE) == []


@pytest.mark.parametrize(
    ("old", "new", "faults"),
    [
        ("| `seed` | `1` |", "| `seed` | `2` |", ["seed has another default"]),
        ("| `seed` | `1` |", "| `seed` | |", ["seed has another default"]),
        ("| `title` | |", "| `title` | required |", ["title has another default"]),
        (
            "| `s.linear` |",
            "| `s.even` |",
            ["analyses.clustering.s.even is no key", "analyses.clustering.s.linear is missing"],
        ),
    ],
)
def test_a_wrong_row_is_found(old, new, faults):
    assert set(faults_of(PAGE.replace(old, new))) - set(faults_of(PAGE)) == set(faults)


def test_the_manual_names_every_choice():
    for (block, key), path in every_key().items():
        for kind in kinds_in(hints(block)[key]):
            for choice in get_args(kind) if get_origin(kind) is Literal else ():
                assert f"`{choice}`" in MANUAL, path
