"""The fit of φ(x, z) that the survey file asks for, and what it gives against redshift."""

from dataclasses import dataclass

import numpy as np

from phistar.analyses.luminosity_function.fit import fit_options
from phistar.analyses.luminosity_function.notices import notice_poor_fit
from phistar.analyses.luminosity_function.quoting import Quoting, goodness_summary, parameter_units
from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.analyses.luminosity_function.tables import parameter_table, quantity_notes
from phistar.arrays import Floats
from phistar.luminosity.evolving import fit_evolving
from phistar.luminosity.goodness import goodness_of_fit
from phistar.models.base import Model
from phistar.models.forms import Evolving, Member
from phistar.results import Analysis, Measurement, ResultTable
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample

REDSHIFTS = 21


@dataclass(frozen=True)
class EvolvingResult:
    """The evolving `model`; and its `trends` at each `redshift`, as rows of values and errors."""

    model: Model
    redshift: Floats
    trends: dict[str, Floats]


def analyse_evolving(
    sample: Sample, settings: LuminosityFunctionSettings, whole: LuminosityResult
) -> Analysis[EvolvingResult]:
    """Fit one evolving function to all the galaxies, by `fit_evolving`.

    Parameters
    ----------
    sample, settings
        As for `analyse`. The model takes the place of the corrections P and Q.
    whole
        The result of `analyse`, whose outliers and range hold here too.

    Returns
    -------
    Analysis
        The model; the tables `evolving`, of its coefficients, and `evolving_trends`, of its
        parameters and integrated density against redshift; and the summary's `evolving`.

    Raises
    ------
    FitError
        If the data do not determine the fit.
    """
    sample, settings = whole.as_fitted(sample.sliced(settings.redshift), settings)
    options, selection = fit_options(sample, settings, whole.edges), sample.selection
    fit = fit_evolving(
        sample, orders=settings.evolving, region=sample.regions(settings.regions), **options
    )
    notice_poor_fit(fit, goodness := goodness_of_fit(fit))
    quoting, redshift = (
        Quoting.of(selection, settings, whole.edges),
        np.linspace(*selection.redshift_range, REDSHIFTS),
    )

    def values(model: Model, z: float) -> dict[str, float]:
        assert isinstance(model, Member) and isinstance(model.form, Evolving)
        parameters = model.form.at(model.values, z)
        shown = {} if settings.model_evolves else parameters
        return (
            shown
            | {name: parameters[name] for name in settings.evolving}
            | quoting.integrated(model.at(z))
        )

    found = fit.through(lambda model: np.ravel([list(values(model, z).values()) for z in redshift]))
    by_name = np.reshape([found.value, found.error], (2, REDSHIFTS, -1)).transpose(2, 0, 1)
    trends = dict(zip(values(fit.model, redshift[0]), by_name, strict=True))

    measured, estimate = quoting.measured(fit)
    pivot, units = selection.evolution.pivot, parameter_units(whole.scale, fit.model)
    notes = (
        quantity_notes(whole.scale) | quoting.notes | {"redshift": whole.redshift, "pivot": pivot}
    )
    columns = {
        name + suffix: row
        for name, rows in trends.items()
        for suffix, row in zip(("", "_error"), rows, strict=True)
    }
    tables = {
        "evolving": parameter_table(
            f"The {fit.model.title} function, and its integrated density at the pivot redshift. "
            "A parameter p_n multiplies (z - pivot)^n.",
            measured,
            estimate,
            **notes,
        ),
        "evolving_trends": ResultTable(
            f"The {fit.model.title} function and its integrated density, against redshift.",
            {"z": redshift, **columns},
            {name: units.get(name.removesuffix("_error"), "") for name in columns},
            notes,
        ),
    }
    facts = {"pivot": pivot, "count": fit.count, "outliers": len(fit.outliers)}
    summary = {**measured, **{name: Measurement(each) for name, each in facts.items()}}
    return Analysis(
        EvolvingResult(fit.model, redshift, trends),
        tables,
        {"luminosity_function": {"evolving": {**summary, "goodness": goodness_summary(goodness)}}},
    )
