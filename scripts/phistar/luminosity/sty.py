"""Parametric luminosity functions by maximum likelihood, whatever the density field (STY)."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError, PhistarError, attempt, notify
from phistar.luminosity.binned import bin_index
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.luminosity_cut import require_uncut
from phistar.luminosity.own_model import Kind
from phistar.luminosity.parametric import (
    FitData,
    ParametricFit,
    climb_unevolving,
    finish,
    vector_slopes,
)
from phistar.luminosity.poisson import uniform_data
from phistar.luminosity.sty_likelihood import StyLikelihood
from phistar.luminosity.vmax import number_densities, vmax_lf
from phistar.models.base import LN10, Model
from phistar.models.standard import StandardModel
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample


def fit_sty(
    sample: Sample,
    form: Kind,
    *,
    bounds: tuple[float, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    vmax_edges: Floats | None = None,
    region: Integers | None = None,
    volumes: CorrectedVolumes | FitError | None = None,
    errors: bool = True,
) -> ParametricFit:
    """Fit a parametric luminosity function by maximum likelihood, whatever the radial density.

    For one band with one limit and one K(z), this is the STY method:

        ln L = Σ_i w_i ln[φ(x_i) / ∫ φ(x) dx]

    Each integral covers the log luminosities that are visible at the galaxy's redshift, so the
    shape does not depend on the density field. If the sample has flux errors, φ is convolved with
    them, which removes Eddington bias. The amplitude cancels from the likelihood; by default it
    makes the model predict the weighted number of galaxies.

    STY is biased if the limit at a given redshift varies with x, as for a mass, another band, or a
    K-correction by type. The likelihood is then that of `fit_poisson`, with each Vmax corrected for
    the density that JSWML finds, and the errors include that density's.

    Galaxies that lie far from all others, where the model makes them all but impossible, are set
    aside as `outliers`.

    Parameters
    ----------
    sample
        The galaxies.
    form
        The class of the model, such as `Schechter` or `Saunders`; or an `OwnModel`.
    bounds
        The range of log luminosity to fit, in dex, faint end first. By default, all galaxies.
    fixed
        Parameters to hold, with the names and units of `Model.quoted`. Saunders' C is `log_C`.
    vmax_edges
        Bin edges in log luminosity (dex). If given, the amplitude is instead the χ² fit to the
        1/Vmax estimate in those bins (Wang & Rowan-Robinson 2010, Eq. 22).
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.
    volumes
        This sample's corrected volumes, or the failure to find them, if those are known already.
    errors
        Whether to work out the errors, which take half of the time.

    Returns
    -------
    fit
        The model, in Mpc⁻³ dex⁻¹, and the errors of its parameters.

    Raises
    ------
    FitError
        If fewer than ten galaxies are usable, the fit does not converge or constrain the shape, or
        the sample appears to be cut in luminosity within `bounds` (`CutOffError`).
    PhistarError
        If `fixed` names an unknown parameter or leaves none free, or `bounds` are not in dex.

    References
    ----------
    Sandage, Tammann & Yahil (1979).
    Wang & Rowan-Robinson (2010), Eqs. 2 and 3.
    Cole (2011) and Obreschkow et al. (2018), beyond one band.
    """
    data = density_free_data(sample, region, volumes, is_quiet=not errors)
    summit = climb_unevolving(data, form, bounds, fixed)
    # This comes first, since a cut can drive a slope to its bound, and the fit then fails.
    within = data.volumes.density.volume_within if data.volumes else None
    advice = "end the range of the fit there"
    require_uncut(sample, summit.model, summit.bounds, advice=advice, within=within)
    fit = finish(data, summit, errors=errors and vmax_edges is None)
    return fit if vmax_edges is None else _normalised_to_vmax(fit, sample, vmax_edges, errors)


def density_free_data(
    sample: Sample,
    region: Integers | None,
    volumes: CorrectedVolumes | FitError | None = None,
    *,
    is_quiet: bool = False,
) -> FitData:
    """The galaxies with the likelihood of `fit_sty`, whose arguments these are."""
    if not sample.beyond_common_limit:
        return FitData.of(sample, partial(StyLikelihood, sample), region, is_conditional=True)
    volumes = volumes or attempt(CorrectedVolumes, sample)
    if not isinstance(volumes, FitError):
        return uniform_data(sample, region, volumes)
    if not is_quiet:
        notify("uniform_density", f"the fit takes the density as uniform, since {volumes}")
    return uniform_data(sample, region)


def has_free_amplitude(fit: ParametricFit) -> bool:
    """Whether a `fit` is of a named model that can be scaled, as no amplitude is held."""
    is_held = {"log_phi_star", "log_phi_star_2", "log_C"} & set(fit.maximum.objective.fixed)
    return isinstance(fit.model, StandardModel) and not is_held


def _normalised_to_vmax(
    fit: ParametricFit, sample: Sample, edges: Floats, errors: bool
) -> ParametricFit:
    maximum, data, model = fit.maximum, fit.data, fit.model
    if not (isinstance(model, StandardModel) and has_free_amplitude(fit)):
        raise PhistarError("the vmax normalisation needs a named model, whose amplitude is free")
    contributions, predict = _vmax_normalisation(sample, model, edges)
    model = model.scaled(contributions.sum() / predict(model))
    if not errors:
        return replace(fit, model=model, uncertainty=Estimate(model.vector))
    [part] = maximum.objective.parts
    slopes = vector_slopes(maximum, part.form)
    slopes[0] -= (
        jacobian(lambda at: np.log10(predict(model.with_vector(at))), model.vector) @ slopes
    )
    influences = data.on_parameters(maximum, part, slopes)
    influences[:, 0] += contributions / contributions.sum() / LN10
    return replace(fit, model=model, uncertainty=data.estimate(model.vector, influences))


def _vmax_normalisation(
    sample: Sample, model: Model, edges: Floats
) -> tuple[Floats, Callable[[Model], float]]:
    """C = Σ φ_obs φ_model / σ² over Σ φ_model² / σ², with the model averaged over each bin.

    Returns what each galaxy adds to the first sum, and the second as a function of the model.
    """
    binned, bias = vmax_lf(sample, edges), EddingtonBias(sample, model)
    filled = np.flatnonzero(binned.error > 0)
    lower, upper = binned.lower[filled], binned.upper[filled]

    def observed(trial: Model) -> Floats:
        return trial.bin_average(lower, upper) * bias.factor(lower, upper, trial)

    emphasis = observed(model) / binned.error[filled] ** 2
    by_bin = np.zeros(len(edges))
    by_bin[filled] = emphasis / (upper - lower)
    index = bin_index(sample.log_luminosity, np.r_[binned.lower, binned.upper[-1]])
    contributions = by_bin[index] * number_densities(sample)
    return contributions, lambda trial: float(emphasis @ observed(trial))
