"""The manual's links lead somewhere, and it explains every notice."""

import re

import pytest

from helpers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[cr]*/README.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            anchors = [re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings]
            assert anchor in anchors, f"{target}#{anchor}"


def test_every_notice_is_explained():
    code = "".join(module.read_text() for module in ROOT.glob("scripts/phistar/**/*.py"))
    given = set(re.findall(r'notify\(\s*"(\w+)"', code))
    section = (ROOT / "docs/checks.md").read_text().partition("## Given a notice")[2]
    first_cells = "".join(re.findall(r"(?m)^\| (`.*?) \|", section))
    assert given == set(re.findall(r"`(\w+)`", first_cells))
