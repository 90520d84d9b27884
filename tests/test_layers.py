"""Imports point one way, and jobs import only what they need."""

import ast
import re
import subprocess
import sys

import pytest

from helpers import ROOT
from phistar.workflow.digest import LIBRARY, imported_closure, imported_modules

LAYERS = [
    {"errors.py", "arrays.py", "rounding.py", "display.py"},
    {"resampling", "results.py"},
    {"statistics"},
    {"models"},
    {"settings"},
    {"io"},
    {"survey"},
    {"axis_labels.py"},
    {"figures.py"},
    {"luminosity", "clustering", "bivariate"},
    {"simulate"},
    {"analyses"},
    {"papers"},
    {"validation", "report", "notebook"},
    {"workflow"},
    {"cli"},
    {"__main__.py", "__init__.py"},
]
SCRIPTS = sorted(
    path for path in ROOT.glob("scripts/*/*.py") if not path.with_name("__init__.py").exists()
)


def part_of(module):
    return module.relative_to(LIBRARY).parts[0]


def level(part):
    return next(number for number, layer in enumerate(LAYERS) if part in layer)


def test_imports_point_down():
    wrong = [
        f"{module.relative_to(LIBRARY)} imports {imported.relative_to(LIBRARY)}"
        for module in LIBRARY.rglob("*.py")
        for imported in imported_modules(module)
        if part_of(imported) != part_of(module)
        and level(part_of(imported)) >= level(part_of(module))
    ]
    assert not wrong


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_script_has_the_rule_of_its_name_and_tracks_its_code(script):
    rules = (ROOT / f"workflow/rules/{script.parent.name}.smk").read_text()
    rule = rules.partition(f"rule {script.stem}:")[2].partition("\nrule ")[0]
    assert f"scripts/{script.parent.name}/{script.name}" in rule
    assert "conda:" in rule and "log:" in rule
    # A download is never repeated, and verification always is.
    assert f'recipe("{script.stem}")' in rule or script.stem in ("download", "verify")


def test_a_script_that_draws_saves_nothing_for_later_jobs():
    """So restyling a figure refits nothing."""
    for script in SCRIPTS:
        if LIBRARY / "figures.py" in imported_closure(script):
            assert "save(" not in script.read_text(), script.name
            assert "write_summary(" not in script.read_text(), script.name


def test_no_job_depends_on_how_results_print_or_plot():
    for script in SCRIPTS:
        assert "notebook" not in map(part_of, imported_closure(script)), script.name
    assert not imported_closure(LIBRARY / "display.py")


def test_printing_a_result_loads_neither_matplotlib_nor_astropy():
    program = """if True:
        import sys, numpy
        from phistar.statistics.estimate import Estimate
        repr(Estimate(numpy.ones(2)))
        assert not {"matplotlib", "astropy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], check=True, cwd=LIBRARY.parent)


def test_a_kernel_compiles_in_nothing_from_another_folder():
    """Its cache notices edits within its own folder only."""
    for module in LIBRARY.rglob("*.py"):
        tree = ast.parse(module.read_bytes())
        imported = {
            alias.asname or alias.name
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("phistar")
            if LIBRARY.parent.joinpath(*node.module.split(".")[:-1]) != module.parent
            for alias in node.names
        }
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            if any(re.match("kernel|inner", ast.unparse(each)) for each in function.decorator_list):
                nodes = (node for statement in function.body for node in ast.walk(statement))
                used = {node.id for node in nodes if isinstance(node, ast.Name)}
                assert used & imported <= {"Floats", "Integers", "Flags"}, (module, function.name)


def test_a_cached_kernel_follows_an_edit_to_a_kernel_in_another_file(tmp_path):
    head = "from phistar.arrays import kernel\n"
    (tmp_path / "outer.py").write_text(
        f"{head}from called import number\n@kernel()\ndef twice(): return 2 * number()\n"
    )
    for number in (1, 25):
        (tmp_path / "called.py").write_text(f"{head}@kernel()\ndef number(): return {number}\n")
        program = (
            f"import sys; sys.path.append({str(tmp_path)!r}); import outer; print(outer.twice())"
        )
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=LIBRARY.parent)
        assert int(printed) == 2 * number


def test_no_module_hides_an_import_behind_a_lazy_package():
    """The digests follow concrete modules, so `from phistar.survey import Sample` escapes them."""
    lazy = [f"from phistar.{stub.parent.name} import " for stub in LIBRARY.glob("*/__init__.pyi")]
    for module in ROOT.glob("scripts/**/*.py"):
        for line in module.read_text().splitlines():
            for opening in filter(line.strip().startswith, lazy):
                package = LIBRARY / opening.split()[1].removeprefix("phistar.")
                names = [name.split()[0] for name in line.strip().removeprefix(opening).split(", ")]
                assert all((package / f"{name}.py").exists() for name in names), (module, line)


def test_importing_the_library_leaves_matplotlibs_settings_alone():
    program = """if True:
        import importlib, pkgutil, matplotlib, phistar
        before = matplotlib.rcParams.copy()
        for module in pkgutil.walk_packages(phistar.__path__, "phistar."):
            if module.name != "phistar.__main__":
                importlib.import_module(module.name)
        assert matplotlib.rcParams.copy() == before
    """
    subprocess.run([sys.executable, "-c", program], check=True, cwd=LIBRARY.parent)
