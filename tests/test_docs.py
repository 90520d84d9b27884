"""The manual runs, and its links lead somewhere."""

import re

import pytest

from helpers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[cr]*/README.md")]


def test_the_tutorial_recovers_its_simulation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text()):
        exec(block, names)
    inputs = [-1.2, -20.5, -2, 5, 1.8]
    found = [*names["parameters"].values(), *names["power_law"].parameters.value]
    errors = [*names["errors"], *names["power_law"].parameters.error]
    for value, error, truth in zip(found, errors, inputs, strict=True):
        assert abs(value - truth) < 3 * error


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            anchors = [re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings]
            assert anchor in anchors, f"{target}#{anchor}"
