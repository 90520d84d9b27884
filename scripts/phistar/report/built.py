"""A survey's folder of results, as the pages read it."""

import base64
import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phistar.io.summary import read_summary
from phistar.report.provenance import Provenance
from phistar.results import Measurement, Origin, Summary, failures_in, leaves, notices_in


@dataclass(frozen=True)
class Picture:
    """A PNG figure. `file` is relative to the survey's `folder`, and its size is in pixels."""

    folder: Path
    file: str
    caption: str
    width: int
    height: int

    @property
    def embedded(self) -> str:
        """Its content, as a URL."""
        content = (self.folder / self.file).read_bytes()
        return f"data:image/png;base64,{base64.b64encode(content).decode()}"


@dataclass(frozen=True)
class Built:
    """A survey's folder of results, with the contents of its provenance.json."""

    folder: Path
    provenance: Provenance

    @property
    def origin(self) -> Origin:
        """Its name, band and cosmology, and whether it is simulated."""
        return self.provenance.origin

    @property
    def name(self) -> str:
        """The survey's name."""
        return self.origin.survey

    @cached_property
    def summary(self) -> Summary:
        """The contents of summary.json."""
        return read_summary(self.folder / "summary.json")

    @cached_property
    def leaves(self) -> dict[str, Measurement]:
        """The measurements in summary.json, by dotted path."""
        return dict(leaves(self.summary))

    @property
    def notices(self) -> list[str]:
        """What its checks found suspicious."""
        return notices_in(self.summary)

    @property
    def failures(self) -> list[str]:
        """The fits and populations that failed, each with its cause."""
        return list(failures_in(self.summary))

    @property
    def cuts(self) -> list[list[str]]:
        """Each cut's name, and the numbers of rows lost and left, as text."""
        lines = (self.folder / "sample/cuts.ecsv").read_text(encoding="utf-8").splitlines(True)
        return list(csv.reader((line for line in lines if line[0] != "#"), delimiter=" "))[1:]

    def picture(self, file: str) -> Picture:
        """The figure in `file`, with the caption that it carries."""
        from PIL import Image

        with Image.open(self.folder / file) as image:
            return Picture(self.folder, file, str(image.info.get("Description", "")), *image.size)


def built_surveys(results: Path) -> list[Built]:
    """The surveys in a `results` folder whose report and files all exist, real ones first."""
    records = [page.with_name("provenance.json") for page in sorted(results.glob("*/report.html"))]
    built = [Built(record.parent, Provenance.read(record)) for record in records if record.exists()]
    whole = [
        each for each in built if all((each.folder / f).exists() for f in each.provenance.results)
    ]
    return sorted(whole, key=lambda survey: survey.origin.simulated)
