"""Print docs/library-reference.md, from the packages' stubs and docstrings."""

import annotationlib
import inspect
import re
import sys
from importlib import import_module

from phistar.workflow.digest import LIBRARY

HEAD = """# The library's public names

Import each from its package, as `from phistar.luminosity import fit_sty`. `help()` gives its
parameters, units and sources, and [the tutorial](library.md) shows the usual path. The last
column is what a function returns, and whether that has `to_table()` and `plot()`.

`python tests/library_reference.py > docs/library-reference.md` writes this page from the code.
"""
METHODS = {
    "survey": "[the survey file](survey-file.md) and [selection](selection.md)",
    "notebook": "[the tutorial](library.md)",
    "luminosity": "[estimators](estimators.md), [selection](selection.md), "
    "[models](models.md) and [JSWML](jswml.md)",
    "clustering": "[clustering](clustering.md), [other correlations](correlations.md) and "
    "[pair counting](pair-counting.md)",
    "bivariate": "[bivariate functions](bivariate.md)",
    "resampling": "[conventions](conventions.md)",
}


def public_names():
    """What each package's stub exports, by its dotted name."""
    packages = [import_module(f"phistar.{stub.parent.name}") for stub in LIBRARY.glob("*/*.pyi")]
    return {
        f"{package.__name__}.{name}": getattr(package, name)
        for package in packages
        for name in package.__all__
    }


def types_of(public):
    """A class itself, or those of the library that a function is declared to return."""
    if inspect.isclass(public):
        return [public]
    returned = annotationlib.get_annotations(public, format=annotationlib.Format.STRING)["return"]
    words = dict.fromkeys(re.findall(r"\w+", returned))
    found = (getattr(sys.modules[public.__module__], word, None) for word in words)
    return [each for each in found if inspect.isclass(each) and "phistar" in each.__module__]


def row(name, public):
    summary = " ".join(public.__doc__.split("\n\n")[0].split())
    summary = re.sub(r"([|*])", r"\\\1", summary)
    kinds = types_of(public)
    gives = [] if inspect.isclass(public) else [f"`{each.__name__}`" for each in kinds]
    words = {"to_table": "table", "plot": "plot"}
    gives += [word for key, word in words.items() if any(hasattr(each, key) for each in kinds)]
    return f"| `{name}` | {summary} | {', '.join(gives)} |"


def reference():
    lines, names = [HEAD], public_names()
    for package, methods in METHODS.items():
        lines += [f"## phistar.{package}\n", f"See {methods}.\n"]
        lines += ["| Name | What it is or does | Result |", "|---|---|---|"]
        lines += [
            row(name.rpartition(".")[2], public)
            for name, public in names.items()
            if name.startswith(f"phistar.{package}.")
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference(), end="")
