"""The library's tutorial runs and prints what it shows, and its reference is the code's."""

import re

from astropy.table import Table
from matplotlib import pyplot

from helpers import ROOT
from library_reference import METHODS, public_names, reference


def test_the_tutorial_prints_what_it_shows_and_recovers_its_simulation(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in re.findall(
        r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/library.md").read_text()
    ):
        if kind == "python":
            exec(block, names)
        else:
            assert capsys.readouterr().out == block
    pyplot.close("all")
    fitted, power_law = Table.read("schechter.ecsv")[:3], names["power_law"].parameters
    found, errors = [*fitted["value"], *power_law.value], [*fitted["error"], *power_law.error]
    for value, error, truth in zip(found, errors, [-1.2, -20.5, -2, 5, 1.8], strict=True):
        assert abs(value - truth) < 3 * error
    assert (tmp_path / "luminosity_function.pdf").exists() and (tmp_path / "wp.pdf").exists()


def test_the_reference_is_what_the_code_gives():
    assert {name.split(".")[1] for name in public_names()} == set(METHODS)
    remedy = "run: python tests/library_reference.py > docs/library-reference.md"
    assert (ROOT / "docs/library-reference.md").read_text() == reference(), remedy
