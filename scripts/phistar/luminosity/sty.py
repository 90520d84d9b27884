"""Parametric luminosity functions by maximum likelihood, whatever the density field (STY)."""

from collections.abc import Mapping

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError, attempt, notify
from phistar.luminosity.binned import bin_index
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.luminosity_cut import require_uncut
from phistar.luminosity.models import LN10, Model
from phistar.luminosity.parametric import Normalisation, ParametricFit, fit_shape
from phistar.luminosity.poisson import by_counts, sample_likelihood
from phistar.luminosity.sty_likelihood import StyLikelihood
from phistar.luminosity.vmax import number_densities, vmax_lf
from phistar.luminosity.volume_likelihood import VolumeLikelihood
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample


def fit_sty(
    sample: Sample,
    form: type[Model],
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

    Parameters
    ----------
    sample
        The galaxies.
    form
        The class of the model, such as `Schechter` or `Saunders`.
    bounds
        The range of log luminosity to fit, in dex, faint end first. By default, all galaxies.
    fixed
        Shape parameters to hold, with the names and units of `Model.to_user`.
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
        If `fixed` names anything but a shape parameter, or leaves none free.

    References
    ----------
    Sandage, Tammann & Yahil (1979).
    Wang & Rowan-Robinson (2010), Eqs. 2 and 3.
    Cole (2011) and Obreschkow et al. (2018), beyond one band.
    """
    likelihood: StyLikelihood | VolumeLikelihood
    if sample.beyond_common_limit:
        volumes = volumes or attempt(CorrectedVolumes, sample)
        if isinstance(volumes, FitError) and errors:
            notify("uniform_density", f"the fit takes the density as uniform, since {volumes}")
        volume = sample.vmax if isinstance(volumes, FitError) else volumes.volume
        likelihood = sample_likelihood(sample, volume, bounds)
        normalisation = by_counts(likelihood)
    else:
        likelihood, volumes = StyLikelihood(sample, bounds), None
        normalisation = sample.weight * likelihood.in_bounds, likelihood.expected_count
    shape = fit_shape(likelihood, form, fixed, sample.selection.scale.knee)
    model = shape.normalised(normalisation)
    within = volumes.density.volume_within if isinstance(volumes, CorrectedVolumes) else None
    require_uncut(sample, model, bounds, advice="end the range of the fit there", within=within)
    by_vmax = None if vmax_edges is None else _vmax_normalisation(sample, model, vmax_edges)
    model = shape.normalised(by_vmax) if by_vmax else model
    if not errors:
        return shape.result(model, Estimate(model.vector))

    influence = shape.influence(normalisation)
    if isinstance(volumes, CorrectedVolumes):
        influence = volumes.with_density(influence)
    if by_vmax:
        normalisation, influence = by_vmax, shape.influence(by_vmax, influence)
    uncertainty = Estimate.from_influence(model.vector, influence, region)
    if isinstance(likelihood, StyLikelihood):  # only the amplitude depends on the density
        influence = normalisation[0] / normalisation[0].sum() / LN10
    return shape.result(model, with_cosmic_variance(uncertainty, sample, region, influence))


def _vmax_normalisation(sample: Sample, model: Model, edges: Floats) -> Normalisation:
    """C = Σ φ_obs φ_model / σ² over Σ φ_model² / σ², with the model averaged over each bin."""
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
