"""What a paragraph of method is written from, and the phrases that several share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from string.templatelib import Template
from typing import Any

from phistar.io.symbols import label
from phistar.io.text import Text, joined, literal, markup
from phistar.report.fits import branch
from phistar.results import Measurement, Origin, Summary

type Sentences = Iterator[str | Template]
"""Sources for `markup`. A plain string is ours alone; values go into a t-string."""


@dataclass(frozen=True)
class Run:
    """One analysis of one sample.

    Attributes
    ----------
    settings
        Those of the analysis, with every default.
    survey
        The keys of the survey file that differ from their defaults.
    summary
        The analysis's part of the summary.
    population
        The population's name, or None for the whole sample.
    """

    settings: Mapping[str, Any]
    survey: Mapping[str, Any]
    summary: Summary
    origin: Origin
    population: str | None = None

    def found(self, *path: str) -> Any:
        """The value at a `path` of the summary, or None."""
        leaf = branch(self.summary, *path[:-1]).get(path[-1])
        return leaf.value if isinstance(leaf, Measurement) else None

    def stated(self, *path: str) -> Any:
        """The value at a `path` of the survey file, or None if it has its default."""
        found: Any = self.survey
        for key in path:
            found = found.get(key) if isinstance(found, Mapping) else None
        return found

    @property
    def megaparsec(self) -> Text:
        """The unit of distance."""
        return label("distance", "Mpc", self.origin.H0).unit


def listed(parts: Iterable[Text], conjunction: str = "and") -> Text:
    """The `parts` as in "a, b and c"."""
    *others, last = [*parts] or [Text()]
    return joined(f" {conjunction} ", [joined(", ", others), last])


def redshifts(bounds: list[float]) -> Text:
    """A range of redshift."""
    return markup(t"{bounds[0]} < $z$ ≤ {bounds[1]}")


def redshift_range(run: Run) -> Sentences:
    """The analysis's own range of redshift, if it has one."""
    if run.settings["redshift"]:
        yield t"The galaxies used have {redshifts(run.settings['redshift'])}."


def model_in_words(model: str | Mapping[str, Any]) -> Text:
    """A `model` of the luminosity function, with its source."""
    if not isinstance(model, str):
        return markup(t"the model log φ = {model['log_phi']}")
    known = {
        "schechter": "a Schechter function (@[Schechter 1976])",
        "double_schechter": "a double Schechter function (@[Schechter 1976])",
        "modified_schechter": "a modified Schechter function",
        "saunders": "a Saunders function (@[Saunders et al. 1990])",
    }
    return markup(known[model]) if model in known else literal(f"a {model.replace('_', ' ')}")
