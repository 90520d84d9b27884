"""Pages in a real browser, and tables in pdflatex. A test that lacks the program is skipped."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

WIDTHS = (360, 760, 1280)  # pixels

JOURNAL = r"""\documentclass[twocolumn]{article}
\setlength{\textwidth}{174mm}\setlength{\columnsep}{6mm}\setlength{\textheight}{230mm}
\begin{document}
"""

# Loads each page in a frame of each width, with everything unfolded, and writes what it finds.
INSPECTOR = """<!DOCTYPE html><meta charset="utf-8"><body><script>
const found = [];
function inspect(frame, width) {
  const page = frame.contentDocument, root = page.documentElement, faults = [];
  const all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(each => each.open = true);
  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  for (const each of all(".table, figure, pre, th, td"))
    if (each.clientWidth && each.scrollWidth > each.clientWidth + 1)
      faults.push("cut off: " + each.textContent.trim().slice(0, 60));
  for (const each of all("img"))
    if (!each.naturalWidth) faults.push("no image: " + each.src.slice(0, 200));
  const ids = all("[id]").map(each => each.id);
  if (new Set(ids).size < ids.length) faults.push("an id is repeated");
  for (const each of all("a[href^='#']"))
    if (!page.getElementById(decodeURIComponent(each.hash.slice(1))))
      faults.push("no anchor " + each.hash);
  const links = all("a:not([href^='#'])").map(each => each.href);
  found.push({page: frame.src, width, faults, links, text: page.body.innerText});
  document.querySelector("output").textContent = JSON.stringify(found);
}
document.body.append(document.createElement("output"));
for (const page of PAGES) for (const width of WIDTHS) {
  const frame = Object.assign(document.createElement("iframe"), {src: page, width, height: 800});
  frame.onload = () => inspect(frame, width);
  document.body.append(frame);
}
</script>"""


def required(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def chromium(folder, *options):
    """What headless Chromium prints, with a new profile in a folder."""
    command = [
        required("chromium"),
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        f"--user-data-dir={folder / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),  # it will not start as root otherwise
        *options,
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout


def in_browser(pages, folder):
    """For each page at each width: its `faults`, its `links` and its visible `text`."""
    addresses = json.dumps([page.resolve().as_uri() for page in pages])
    inspector = folder / "inspector.html"
    inspector.write_text(INSPECTOR.replace("WIDTHS", str([*WIDTHS])).replace("PAGES", addresses))
    shown = chromium(folder, "--allow-file-access-from-files", "--dump-dom", inspector.as_uri())
    found = json.loads(html.unescape(re.search(r"(?s)<output>(.*)</output>", shown)[1]))
    assert len(found) == len(pages) * len(WIDTHS)
    for each in found:
        each["faults"] += [
            f"no file {to}" for to in each["links"] if not Path.from_uri(to).exists()
        ]
    return found


def page_faults(pages, folder):
    """What is broken or cut off in any of the pages."""
    return [
        f"{each['page']} at {each['width']}: {fault}"
        for each in in_browser(pages, folder)
        for fault in each["faults"]
    ]


def latex_faults(tables, folder):
    """The errors, and all that overflows, when the tables are set in a journal with no packages."""
    body = "".join(f"{table}\\clearpage\n" for table in tables)
    (folder / "tables.tex").write_text(f"{JOURNAL}Text.\n{body}\\end{{document}}\n")
    command = [required("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "tables.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "tables.log").read_text(errors="replace")
    faults = re.findall(r"(?m)^(?:!|Overfull|Missing character|.*Float too large).*", log)
    return faults if "Output written" in log else [*faults, "no PDF"]
