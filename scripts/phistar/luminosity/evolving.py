"""One fit of φ(x, z) to all the galaxies."""

from collections.abc import Mapping

from phistar.arrays import Integers
from phistar.luminosity.evolving_likelihood import EvolvingLikelihood
from phistar.luminosity.own_model import Kind
from phistar.luminosity.parametric import Bounds, FitData, ParametricFit, finish
from phistar.luminosity.poisson import where_complete
from phistar.models.forms import Evolving
from phistar.survey.sample import Sample


def fit_evolving(
    sample: Sample,
    form: Kind,
    orders: Mapping[str, int] | None = None,
    *,
    bounds: Bounds | None = None,
    fixed: Mapping[str, float] | None = None,
    region: Integers | None = None,
) -> ParametricFit:
    """Fit a luminosity function that evolves, by the Poisson likelihood in x and z.

        p(z) = p + p_1 (z − z₀) + p_2 (z − z₀)² + …

    z₀ is the survey's `evolution.pivot`. The model takes the place of any correction for evolution,
    so luminosities are those at each galaxy's own redshift.

    Parameters
    ----------
    sample
        The galaxies, under any selection, and not divided by any density evolution.
    form
        The class of the model, or an `OwnModel`, which may itself depend on z.
    orders
        The order of the polynomial for each parameter that evolves, such as `{"M_star": 2}`.
    bounds, fixed, region
        As for `fit_sty`. Coefficients such as `M_star_1` can be fixed too.

    Returns
    -------
    fit
        Its `model.at(z)` gives φ in Mpc⁻³ dex⁻¹, and its `parameters` the coefficients.

    Raises
    ------
    FitError
        If fewer than ten galaxies are usable, or they do not determine the parameters.

    References
    ----------
    Marshall et al. (1983).
    """
    data, evolving = evolving_data(sample, form, orders or {}, bounds, region)
    return finish(data, data.climb(evolving, bounds, fixed))


def evolving_data(
    sample: Sample,
    kind: Kind,
    orders: Mapping[str, int],
    bounds: Bounds | None,
    region: Integers | None,
) -> tuple[FitData, Evolving]:
    """The galaxies and the form that `fit_evolving` takes."""
    sample = sample.at_Q(0.0)
    data = FitData.of(
        sample, lambda ends: EvolvingLikelihood(sample, where_complete(sample, ends)), region
    )
    return data, Evolving(data.form(kind, bounds), dict(orders), sample.selection.evolution.pivot)
