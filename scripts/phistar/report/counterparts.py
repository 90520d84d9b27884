"""A paper's figures, tables and numbers in their order, each with our counterpart."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phistar.report.built import Built, Picture
from phistar.report.published import Comparison, Exhibit, Paper, Published, compare, read_paper
from phistar.results import Measurement


@dataclass(frozen=True)
class Counterpart:
    """An `exhibit` of a paper, the `survey` that has our files for it if any, and its numbers."""

    exhibit: Exhibit
    survey: Built | None
    comparisons: list[Comparison]

    @property
    def pictures(self) -> list[Picture]:
        """Our figures."""
        files = [file for file in self.exhibit.files if file.endswith(".png")]
        return [self.survey.picture(file) for file in files] if self.survey else []

    @property
    def rows(self) -> dict[str, dict[str, Comparison]]:
        """The numbers as the paper's table has them: by row, and then by column."""
        rows: dict[str, dict[str, Comparison]] = {}
        for each in self.comparisons:
            row, _, column = each.published.label.partition(" ")
            rows.setdefault(row, {})[column] = each
        return rows


@dataclass(frozen=True)
class Reproduction:
    """A `paper` that is described in the file `name`.yaml, and the built `surveys` by name."""

    name: str
    paper: Paper
    surveys: Mapping[str, Built]

    @property
    def page(self) -> str:
        """The name of its page, which lies beside the overview."""
        return f"published_{self.name}.html"

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Each published number with its verdict, which no simulation decides."""
        real = {
            name: each.leaves for name, each in self.surveys.items() if not each.origin.simulated
        }
        return [compare(published, real) for published in self.paper.values]

    @property
    def tested(self) -> list[Comparison]:
        """Those that a real survey has measured."""
        return [each for each in self.comparisons if each.ours]

    @property
    def tally(self) -> Counter[str]:
        """The number of each verdict."""
        return Counter(each.verdict for each in self.comparisons)

    @cached_property
    def counterparts(self) -> list[Counterpart]:
        """Those of the paper's contents, and last of any numbers that belong to none."""
        pending, found = self.comparisons, []
        for exhibit in self.paper.contents:
            sources = {exhibit.label, *exhibit.sources}
            own = [each for each in pending if each.published.source in sources]
            pending = [each for each in pending if each.published.source not in sources]
            found.append(Counterpart(exhibit, self._survey_with(exhibit), own))
        if pending:
            title = "Other numbers" if found else "The published numbers"
            found.append(Counterpart(Exhibit(title, ""), None, pending))
        return found

    def simulated(self, published: Published) -> Measurement | None:
        """The value in the simulation of the paper's own sample, if the number is of that."""
        simulation = self.surveys.get(self.paper.simulation or "")
        if not simulation or self.paper.surveys[0] not in published.surveys:
            return None
        return simulation.leaves.get(published.path or "")

    def _survey_with(self, exhibit: Exhibit) -> Built | None:
        names = exhibit.surveys or self.paper.surveys
        built = (self.surveys[name] for name in names if name in self.surveys and exhibit.files)
        return next(
            (each for each in built if {*exhibit.files} <= {*each.provenance.results}), None
        )


def reproductions(papers: list[Path], surveys: list[Built]) -> list[Reproduction]:
    """Those `papers`, as files for `read_paper`, on which any of the `surveys` bears."""
    found = []
    for file in papers:
        paper = read_paper(file)
        if own := {each.name: each for each in surveys if each.name in paper.surveys}:
            found.append(Reproduction(file.stem, paper, own))
    return found
