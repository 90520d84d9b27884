"""The fits in a summary that a reader is shown, and the few that are a survey's main results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from phistar.io.symbols import Label, label, slice_in_words
from phistar.io.text import Text, joined, literal, markup
from phistar.results import Measurement, Summary
from phistar.rounding import with_error

MOST_MAIN_FITS = 3
MOST_MAIN_VALUES = 16

HEADINGS = {
    "sample": "The sample",
    "photometry": "Photometry and completeness",
    "luminosity_function": "The luminosity function",
    "jswml": "The joint fit of the luminosity function, density and evolution",
    "density_evolution": "Density and luminosity evolution",
    "selection_function": "The selection function",
    "clustering": "Clustering",
    "angular_clustering": "Angular clustering",
    "bivariate": "The bivariate distribution",
    "hrs": "Comparisons for the Herschel Reference Survey",
    "iifscz": "Infrared templates and K-corrections",
    "validation": "Recovery of the inputs in mocks",
}

_BOOKKEEPING = ("count", "outliers", "pivot", "chi2", "freedom")
_POWER_LAW = ("r0", "gamma", "r0_fixed_gamma", "relative_bias")
_MARGINAL = ("L_min", "mu", "L_star", "alpha", "beta", "sigma", "shape")
_RATES = ("P", "Q")
_CAUSES = ("failure", "left_out")


class _Choice(NamedTuple):
    """The branches of an analysis at the `path`, where `*` is any name, and their `names` to show.

    Without `names` it shows every parameter, and marks those that have no error as held. A branch
    goes by the name at `*`, and the `title`. The `main` names, or all, are among the main results.
    """

    path: str
    title: str = ""
    names: tuple[str, ...] | None = None
    main: tuple[str, ...] | bool = False


# For each analysis: the titles of its tables, and the fits in each.
_TABLES: dict[str, dict[str, list[_Choice]]] = {
    "luminosity_function": {
        "Parametric fits": [
            _Choice("sty", "Density-free fit", main=True),
            _Choice("poisson", "Uniform-density fit"),
        ],
        "The evolving fit": [_Choice("evolving", "Evolving fit", main=True)],
        "The posterior": [_Choice("posterior", "Median, and half the 68% interval")],
        **{
            f"{kind} fits in redshift slices": [
                _Choice(f"slices.*.{method}"),
                _Choice(f"corrected_slices.*.{method}", "corrected for evolution"),
            ]
            for method, kind in [("sty", "Density-free"), ("poisson", "Uniform-density")]
        },
        "Models, ranked": [_Choice("models.*", names=("parameters", "delta_AIC", "delta_BIC"))],
        "Goodness of fit": [
            _Choice(path, title, ("chi_square", "freedom", "p_value"))
            for path, title in [("goodness", "No evolution"), ("evolving.goodness", "Evolving")]
        ],
        "Tests of completeness": [_Choice("", "At the survey's limit", ("v_over_vmax", "T_c"))],
    },
    "jswml": {
        "Rates of evolution": [
            _Choice("held", "Evolution, as held", _RATES),
            _Choice("lf_redshift", "LF–redshift method", _RATES, main=True),
            _Choice("mean_probability", "Mean-probability method", _RATES),
            _Choice("jackknife_variances", "With jackknife variances", _RATES),
        ],
        "Fits to the binned function": [
            _Choice(name, title, main=name != "double_schechter")
            for name, title in {
                "schechter": "Schechter function",
                "double_schechter": "Double Schechter function",
                "modified_schechter": "Modified Schechter function",
                "double_power_law": "Double power law",
                "saunders": "Saunders function",
            }.items()
        ],
    },
    "density_evolution": {
        "Density evolution, or else luminosity evolution": [
            _Choice("", "Main range", ("count", *_RATES), main=_RATES),
            _Choice("slices.*", names=("count", *_RATES)),
        ]
    },
    "selection_function": {
        "The smooth form": [
            _Choice("", "Smooth form", ("alpha", "beta", "gamma", "z_star", "psi"), main=True)
        ]
    },
    "clustering": {
        "Power laws and relative bias": [
            _Choice("*", names=("count", *_POWER_LAW), main=("r0", "gamma"))
        ],
        "By the recipe of Wang & Rowan-Robinson (2010)": [_Choice("*.paper", names=_POWER_LAW)],
        "Ratios of bias": [_Choice("bias_ratios.*", names=("ratio",))],
    },
    "bivariate": {
        "Correlation, for a Gaussian copula with lognormal marginals": [
            _Choice("*", names=("count", "rho"), main=("rho",))
        ],
        **{f"The marginal of {axis}": [_Choice(f"*.{axis}", names=_MARGINAL)] for axis in "xy"},
        "Per volume": [_Choice("*.per_volume", names=("tau", "rho", "number_density"))],
        "The ratio of the two quantities": [_Choice("*.ratio", names=("log_median", "scatter"))],
    },
    "hrs": {
        "Gehan's test of late against early types": [_Choice("gehan.*", names=("z", "p_value"))]
    },
    "photometry": {"Redshift success": [_Choice("redshift_success", "Fit")]},
}


@dataclass(frozen=True)
class Value:
    """A `measured` value under its `label`, with a simulation's input, `given`, if it has one."""

    label: Label
    measured: Measurement
    given: Measurement | None = None
    is_held: bool = False

    @property
    def text(self) -> str:
        """The value, rounded to its error."""
        return as_text(self.measured) + " (held)" * self.is_held

    @property
    def input(self) -> str:
        """The simulation's input, and how many errors the value lies from it; or else ""."""
        if self.given is None:
            return ""
        value, error, given = self.measured.value, self.measured.error, self.given.value
        text = f"input {as_text(self.given)}"
        if error and isinstance(value, float) and isinstance(given, int | float):
            text += f", {(value - given) / error:+.1f}σ".replace("-", "−")
        return text


@dataclass(frozen=True)
class Fit:
    """One fit's `values` by name, and the cause if it, or a part of it, `failed` or is left out."""

    title: Text
    values: dict[str, Value]
    failed: str | None = None
    main: Sequence[str] | None = None


@dataclass(frozen=True)
class FitTable:
    """Fits that share a table."""

    title: str
    fits: list[Fit]

    @property
    def labels(self) -> dict[str, Label]:
        """The label of each value that any of them has, by its name."""
        return {name: each.label for fit in self.fits for name, each in fit.values.items()}


def as_text(measured: Measurement) -> str:
    """A number rounded to its error, or whatever else was `measured`."""
    if isinstance(measured.value, float):
        return with_error(measured.value, measured.error)
    return "not determined" if measured.value is None else str(measured.value)


def branch(summary: Summary, *names: str) -> Summary:
    """The part of `summary` under `names`, which is empty if there is none."""
    for name in names:
        found = summary.get(name, {})
        summary = found if isinstance(found, Mapping) else {}
    return summary


def heading(analysis: str, of_sample: Summary) -> str:
    """An `analysis` in words. The summary `of_sample` shows whether it is of a mass, say."""
    words = HEADINGS.get(analysis, analysis.replace("_", " ").capitalize())
    limit = branch(of_sample, analysis, "completeness_limit").get("faint")
    unit = (limit.unit or "") if isinstance(limit, Measurement) else "mag"
    fitted = [each for _, each in _matching(branch(of_sample, analysis), ["*"])]
    if unit == "dex(solMass)":
        return words.replace("luminosity function", "mass function")
    if any(name.startswith("log_x") for each in fitted for name in each):
        return words.replace("luminosity function", "distribution function")
    return words


def fit_tables(analysis: str, of_sample: Summary, H0: float | None) -> list[FitTable]:
    """The tables of an `analysis`, from the summary `of_sample`, for `H0` in km/s/Mpc."""
    root, tables = branch(of_sample, analysis), []
    for title, choices in _TABLES.get(analysis, {}).items():
        fits = [
            _fit(choice, keys, found, H0, is_named=analysis in ("clustering", "bivariate"))
            for choice in choices
            for keys, found in _matching(root, choice.path.split(".") if choice.path else [])
        ]
        if shown := [fit for fit in fits if fit.values or fit.failed]:
            tables.append(FitTable(title, shown))
    return tables


def main_results(summary: Summary) -> list[Fit]:
    """A survey's few main results: the whole sample's, and its populations' if there is room."""
    stated = branch(summary, "survey").get("H0")
    H0 = stated.value if isinstance(stated, Measurement) else None
    H0 = H0 if isinstance(H0, int | float) else None
    whole = list(_main_fits(summary, "", H0))
    parts = [
        fit
        for (name,), of_sample in _matching(summary, ["populations", "*"])
        for fit in _main_fits(of_sample, f"Population {name}", H0)
    ]
    if sum(len(fit.values) or 1 for fit in whole + parts) <= MOST_MAIN_VALUES:
        return whole + parts
    return whole or parts[:MOST_MAIN_FITS]


def _main_fits(of_sample: Summary, population: str, H0: float | None) -> Iterator[Fit]:
    for analysis in _TABLES:
        every = [fit for table in fit_tables(analysis, of_sample, H0) for fit in table.fits]
        fits = [fit for fit in every if fit.main is not None]
        words = heading(analysis, of_sample).removeprefix("The ")
        words = "JSWML" if analysis == "jswml" else words[0].upper() + words[1:]
        for fit in fits[:MOST_MAIN_FITS]:
            values = {name: fit.values[name] for name in fit.main or () if name in fit.values}
            is_whole = values and all(each.measured.value is not None for each in values.values())
            own = fit.title
            if len(fits) > MOST_MAIN_FITS:
                own = markup(t"{own}, one of {len(fits)}")
            title = joined(". ", [literal(population), markup(t"{words}: {own}")])
            yield replace(fit, title=title, values=values, failed=None if is_whole else fit.failed)


def _matching(summary: Summary, steps: list[str]) -> Iterator[tuple[list[str], Summary]]:
    """The branches at a path, each after the names that took the place of its `*`."""
    if not steps:
        yield [], summary
        return
    for name, found in summary.items():
        if steps[0] in (name, "*") and isinstance(found, Mapping):
            for keys, each in _matching(found, steps[1:]):
                yield [name] * (steps[0] == "*") + keys, each


def _fit(
    choice: _Choice, keys: list[str], found: Summary, H0: float | None, *, is_named: bool
) -> Fit:
    """If it `is_named` by the user, its `keys` are given as they are."""
    known = {name: each for name, each in found.items() if isinstance(each, Measurement)}
    parameters = [
        name
        for name, each in known.items()
        if name not in (*_BOOKKEEPING, "r_hat")
        and not name.endswith("_input")
        and (isinstance(each.value, float) or each.value is None)
    ]
    values = {
        name: Value(
            label(name, known[name].unit, H0),
            known[name],
            known.get(f"{name}_input"),
            is_held=not choice.names and not known[name].error and known[name].value is not None,
        )
        for name in choice.names or parameters
        if name in known
    }
    cause = next((known[name].value for name in _CAUSES if name in known), None)
    names = map(literal if is_named else slice_in_words, keys)
    title = joined(", ", [*names, literal(choice.title)])
    main = tuple(values) if choice.main is True else choice.main or None
    return Fit(title, values, str(cause) if cause else None, main)
