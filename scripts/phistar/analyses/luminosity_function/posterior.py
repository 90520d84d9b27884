"""The posterior that the survey file asks for, as tables and a summary."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phistar.analyses.luminosity_function.fit import fit_options
from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.analyses.luminosity_function.tables import quantity_notes
from phistar.arrays import Floats
from phistar.luminosity.posterior import Posterior
from phistar.models.forms import Form
from phistar.results import Analysis, Measurement, ResultTable
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.sampling import Chain
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale

QUANTILES = 0.158655, 0.5, 0.841345


@dataclass(frozen=True)
class PosteriorResult:
    """The samples of a `form`: its `free` parameters, and all of them as `Posterior.values`."""

    form: Form
    free: dict[str, Floats]
    values: dict[str, Any]
    includes_cosmic_variance: bool

    @property
    def scope(self) -> str:
        """What the widths include, as a sentence."""
        if self.includes_cosmic_variance:
            return "It includes shot noise, clustering and cosmic variance."
        return "It includes shot noise, but not cosmic variance."


def prepare(
    sample: Sample, settings: LuminosityFunctionSettings, whole: LuminosityResult
) -> Posterior:
    """The posterior of the evolving fit if the `settings` have one, and else that of `sty`.

    The outliers and range of the `whole` sample's result hold here too.
    """
    sample, settings = whole.as_fitted(sample.sliced(settings.redshift), settings)
    assert settings.posterior is not None
    sample = sample if settings.evolves else sample.corrected(P=settings.P, Q=settings.Q)
    return Posterior(
        sample,
        orders=settings.evolving,
        priors=settings.posterior.priors,
        region=sample.regions(settings.regions),
        **fit_options(sample, settings, whole.edges),
    )


def summarise(posterior: Posterior, chains: list[Chain], scale: Scale) -> Analysis[PosteriorResult]:
    """The tables `posterior` and `posterior_samples`, and the summary, of converged `chains`.

    The summary gives each parameter's median and half its central 68% interval.
    """
    samples, form = posterior.combined(chains), posterior.form
    values = posterior.values(samples)
    free = {name: samples[name] for name in samples.names}
    result = PosteriorResult(form, free, values, posterior.includes_cosmic_variance)
    units = form.units(scale.knee, scale.unit)
    low, median, high = np.quantile(samples.values, QUANTILES, axis=0)
    notes = quantity_notes(scale) | {"includes_cosmic_variance": result.includes_cosmic_variance}
    mean, sigma = posterior.normal_priors
    tables = {
        "posterior": ResultTable(
            f"The posterior of the {form.title} function, with 68% intervals. {result.scope}",
            {
                "parameter": samples.names,
                "median": median,
                "low": low,
                "high": high,
                "r_hat": samples.r_hat,
                "effective_samples": samples.effective,
                "prior_min": posterior.bounds[0],
                "prior_max": posterior.bounds[1],
                "prior_mean": mean,
                "prior_sigma": sigma,
                "unit": [units.get(name, "") for name in samples.names],
            },
            notes=notes,
        ),
        "posterior_samples": ResultTable(
            f"Samples of the posterior of the {form.title} function. {result.scope}",
            {"chain_number": samples.chain, **free},
            {name: units.get(name, "") for name in free},
            notes,
        ),
    }
    summary = {}
    for name, drawn in form.quoted(values).items():
        lower, middle, upper = np.quantile(drawn, QUANTILES).tolist()
        summary[name] = Measurement(middle, (upper - lower) / 2 or None, units.get(name) or None)
    summary |= {
        "includes_cosmic_variance": Measurement(result.includes_cosmic_variance),
        "r_hat": Measurement(samples.r_hat.max()),
        "effective_samples": Measurement(round(samples.effective.min())),
    }
    return Analysis(result, tables, {"luminosity_function": {"posterior": summary}})
