"""A survey's results in the order of its page: a section for each analysis of each sample."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from phistar.io.text import Text, joined, markup
from phistar.report.built import Built, Picture
from phistar.report.fits import HEADINGS, FitTable, branch, fit_tables, heading
from phistar.report.methods import luminosity, pairs, sample
from phistar.report.methods.run import Run, Sentences
from phistar.results import Measurement, Summary, failures_in, leaves

type Analyses = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""The full settings of each analysis, by population and then by name. "" is the whole sample."""

_ANALYSES: dict[str, Callable[[Run], Sentences]] = {
    "luminosity_function": luminosity.luminosity_function,
    "jswml": luminosity.jswml,
    "density_evolution": luminosity.density_evolution,
    "selection_function": luminosity.selection_function,
    "clustering": pairs.clustering,
    "angular_clustering": pairs.angular_clustering,
    "bivariate": pairs.bivariate,
}
_WITHOUT_SETTINGS: dict[str, Callable[[Run], Sentences]] = {
    "sample": sample.sample,
    "photometry": sample.photometry,
    "hrs": sample.hrs,
    "iifscz": sample.iifscz,
    "validation": sample.validation,
}
# The figures that may open a page, the most telling first.
_MAIN_FIGURES = ("estimators", "luminosity_function", "density", "correlation_functions", "w_theta")


@dataclass(frozen=True)
class Section:
    """One analysis of the whole sample, or of a `population`.

    Attributes
    ----------
    name
        The analysis's key, which is also its folder.
    failures
        Why it gave no result, if it did not.
    left_out
        Why any of its estimators was not used.
    data
        Its tables' files, by their paths in its folder without a suffix.
    raw
        Its part of the summary, by dotted path.
    """

    name: str
    population: str | None
    heading: str
    method: Text
    tables: list[FitTable]
    pictures: list[Picture]
    failures: list[str]
    left_out: list[str]
    data: dict[str, list[str]]
    raw: dict[str, Measurement]

    @property
    def anchor(self) -> str:
        """Its id in the page."""
        return f"{self.population}/{self.name}" if self.population else self.name


def sections(survey: Built, analyses: Analyses) -> list[Section]:
    """The sections of a `survey` that ran the `analyses`: the whole sample's, then each part's."""
    return [
        section
        for population, settings in analyses.items()
        for section in _sections_of(survey, population or None, settings)
    ]


def main_figure(every: list[Section]) -> Picture | None:
    """The figure that opens the page, from `every` section of an analysis that has results."""
    chosen = [each for each in every if each.name in _ANALYSES and each.raw and each.pictures]
    pictures = next((each.pictures for each in chosen + every if each.pictures), [])
    by_name = {PurePosixPath(each.file).stem: each for each in reversed(pictures)}
    return next((by_name[name] for name in _MAIN_FIGURES if name in by_name), None) or next(
        iter(pictures), None
    )


def _sections_of(
    survey: Built, population: str | None, settings: Mapping[str, Mapping[str, Any]]
) -> Iterator[Section]:
    root = ("populations", population) if population else ()
    summary = branch(survey.summary, *root)
    files: dict[str, list[PurePosixPath]] = {"sample": []}
    for file in map(PurePosixPath, survey.provenance.results):
        inner = file.parts[len(root) :]
        if file.parts[: len(root)] == root and len(inner) > 1 and inner[0] != "populations":
            files.setdefault(inner[0], []).append(file)
    order = [*HEADINGS, *files]
    # A folder without settings holds figures across the populations, which follow the rest.
    is_across = {name: name in _ANALYSES and name not in settings for name in files}
    for name in sorted(files, key=lambda name: (is_across[name], order.index(name))):
        own = branch(summary, name)
        run = Run(
            settings.get(name, {}), survey.provenance.settings, own, survey.origin, population
        )
        write = _ANALYSES.get(name) if name in settings else _WITHOUT_SETTINGS.get(name)
        has_failed = not own and (name in settings or name == "sample")
        yield Section(
            name,
            population,
            "The populations compared" if is_across[name] else heading(name, summary),
            joined(" ", map(markup, write(run))) if write else Text(),
            fit_tables(name, summary, survey.origin.H0),
            [survey.picture(str(file)) for file in files[name] if file.suffix == ".png"],
            _failures(summary, survey.summary) if has_failed else [],
            [str(reason.value) for _, reason in leaves(branch(own, "left_out"))],
            _data(files[name], PurePosixPath(*root, name)),
            dict(leaves(own)),
        )


def _failures(of_sample: Summary, whole: Summary) -> list[str]:
    own = failures_in({"failures": branch(of_sample, "failures")})
    return list(own or failures_in(whole))


def _data(files: list[PurePosixPath], folder: PurePosixPath) -> dict[str, list[str]]:
    data: dict[str, list[str]] = {}
    for file in files:
        if file.suffix in (".ecsv", ".tex"):
            data.setdefault(str(file.relative_to(folder).with_suffix("")), []).append(str(file))
    return data
