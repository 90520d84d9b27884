"""A parametric fit from any of the likelihoods: outliers, the maximum, and its errors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.display import Plotted
from phistar.errors import PhistarError
from phistar.luminosity.cosmic_variance import FEWEST_IN_SECTOR, cell_covariance, cosmic_modes
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.likelihood import EVERYTHING, Likelihood, fitted_range
from phistar.luminosity.maximum import Maximum, climb
from phistar.luminosity.objective import Objective, Part
from phistar.luminosity.outliers import IMPOSSIBLE, SIGMAS, isolated, short_of
from phistar.luminosity.own_model import Kind, form_of
from phistar.models.base import Model
from phistar.models.forms import Form
from phistar.settings.models import Prior
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import ANY_QUANTITY, Scale

Bounds = tuple[float, float]


class Summit(NamedTuple):
    """Where `climb` ended, in an `objective` whose `bounds` leave the `outliers` out."""

    objective: Objective
    vector: Floats
    bounds: Bounds
    outliers: Integers

    @property
    def model(self) -> Model:
        """The function there."""
        return self.objective.parts[0].form.model(self.objective.values(self.vector))


@dataclass(frozen=True, eq=False, kw_only=True)
class FitData:
    """Galaxies as a fit takes them.

    Attributes
    ----------
    likelihood
        Makes their likelihood, within any bounds in dex.
    x, error, volume, redshift
        Each one's value and its error in dex, Vmax in Mpc³, and redshift.
    knee
        The `Scale.knee` of their measure.
    sample, region
        Their sample, and each one's jackknife region, as far as those are known.
    volumes
        The radial density, if the likelihood is corrected for it.
    is_conditional
        Whether the likelihood is conditional on redshift, so that density moves only the count.
    """

    likelihood: Callable[[Bounds], Likelihood]
    x: Floats
    error: Floats | None
    volume: Floats
    redshift: Floats | None = None
    knee: str
    sample: Sample | None = None
    region: Integers | None = None
    volumes: CorrectedVolumes | None = None
    is_conditional: bool = False

    @classmethod
    def of(
        cls,
        sample: Sample,
        likelihood: Callable[[Bounds], Likelihood],
        region: Integers | None,
        *,
        volumes: CorrectedVolumes | None = None,
        is_conditional: bool = False,
    ) -> Self:
        """The galaxies of a `sample`."""
        return cls(
            likelihood=likelihood,
            x=sample.log_luminosity,
            error=sample.log_luminosity_error,
            volume=sample.vmax,
            redshift=sample.redshift,
            knee=sample.selection.scale.knee,
            sample=sample,
            region=region,
            volumes=volumes,
            is_conditional=is_conditional,
        )

    @property
    def scale(self) -> Scale:
        """The user's measure of `x`."""
        if self.sample is not None:
            return self.sample.selection.scale
        return {"M_star": Scale(), "log_L_star": replace(ANY_QUANTITY, name="log_L")}.get(
            self.knee, ANY_QUANTITY
        )

    @property
    def simulated(self) -> bool:
        """Whether the galaxies are known to be simulated."""
        return self.sample is not None and self.sample.selection.simulated

    def form(self, kind: Kind, bounds: Bounds | None) -> Form:
        """The form of a `kind` of model, with starts that suit the galaxies within `bounds`."""
        used = fitted_range(self.x, self.volume > 0, bounds or EVERYTHING)[0]
        return form_of(kind, self.knee, self.x[used])

    def climb(
        self,
        form: Form,
        bounds: Bounds | None,
        fixed: Mapping[str, float] | None,
        priors: Mapping[str, Prior] | None = None,
    ) -> Summit:
        """The best parameters of a `form`, with any outliers set aside."""
        low, high = bounds = bounds or EVERYTHING

        def without(outliers: Integers) -> Summit:
            narrowed = short_of(self.x, outliers, bounds)
            objective = Objective([Part(self.likelihood(narrowed), form)], fixed, priors)
            return Summit(objective, climb(objective), narrowed, outliers)

        within = np.flatnonzero((self.x >= low) & (self.x <= high))
        trial = without(suspects := within[isolated(self.x[within])])
        if not len(suspects):
            return trial
        x, model = self.x[suspects], trial.model
        if self.error is not None:
            reach = SIGMAS * self.error[suspects]
            x = np.clip(np.median(self.x), x - reach, x + reach)
        model = model if self.redshift is None else model.at(self.redshift[suspects])
        with np.errstate(over="ignore"):
            is_possible = model(x) * self.volume[suspects] > IMPOSSIBLE
        if not is_possible.any():
            return trial
        kept = np.append(self.x[suspects[is_possible]], np.median(self.x[within]))
        return without(suspects[(self.x[suspects] < kept.min()) | (self.x[suspects] > kept.max())])

    def influences(self, likelihood: Likelihood, by_node: Floats, mean: Floats) -> Floats:
        """What each galaxy adds to some values; and the part of that which cosmic variance scales.

        `by_node` is what a unit weight adds, by value and node, and `mean` is its expected value.
        """
        both = np.zeros((1 + self.is_conditional, len(by_node), len(self.x)))
        for row, values in zip(both[0], by_node, strict=True):
            row[likelihood.used] = likelihood.weight * values[likelihood.nearest_node]
        if self.is_conditional:
            weight = np.zeros(len(self.x))
            weight[likelihood.used] = likelihood.weight
            np.outer(mean, weight, out=both[1])
        return self.volumes.with_density(both[0])[None] if self.volumes else both

    def estimate(self, value: Floats, influences: Floats) -> Estimate:
        """The `value`s with their errors from each source, given their `influences`."""
        # A jackknife of galaxies without positions would only add noise.
        is_unplaced = self.sample is not None and np.isnan(self.sample.ra[:1]).all()
        estimate = Estimate.from_influence(
            value, influences[0], None if is_unplaced else self.region
        )
        if self.sample is None:
            return estimate
        modes = np.zeros((len(value),) * 2)
        if self.region is not None:
            modes = cosmic_modes(*self._cells, influences[-1])
        return estimate.with_modes("cosmic_variance", modes)

    @property
    def has_cosmic_variance(self) -> bool:
        """Whether some part of the sky has the regions and the galaxies to measure it."""
        if self.sample is None or self.region is None or not self.region.any():
            return False
        return bool(np.bincount(self.sample.sector).max() >= FEWEST_IN_SECTOR)

    @cached_property
    def _cells(self) -> tuple[Integers, Floats]:
        assert self.sample is not None and self.region is not None
        return cell_covariance(self.sample, self.region)

    def on_parameters(self, maximum: Maximum, part: Part, slopes: Floats) -> Floats:
        """The `influences` on values that change with the free parameters at these `slopes`."""
        score, mean = maximum.objective.scores(part, maximum.vector)
        response = slopes @ maximum.covariance / maximum.objective.mean_weight
        return self.influences(part.likelihood, response @ score, response @ mean)


@dataclass(frozen=True)
class ParametricFit(Plotted):
    """A parametric luminosity function, fitted by maximum likelihood.

    Attributes
    ----------
    model
        The best fit, which gives φ in Mpc⁻³ dex⁻¹. One that evolves gives it `at` any redshift.
    uncertainty
        `model.vector` with its errors. A fixed parameter has zero error.
    count
        The number of galaxies in the likelihood.
    ln_likelihood
        Σ w ln p at the maximum, for p per dex.
    outliers
        The indices of the galaxies that were set aside as all but impossible.
    bounds
        The range that was fitted, in dex, which ends short of any outliers.
    """

    model: Model
    uncertainty: Estimate
    count: int
    ln_likelihood: float
    outliers: Integers
    bounds: Bounds
    data: FitData = field(repr=False)
    maximum: Maximum = field(repr=False)

    def through(self, function: Callable[[Model], ArrayLike]) -> Estimate:
        """Any `function` of the model, with its errors, to first order."""
        vector = self.model.vector
        # Steps of a fixed size would not suit a parameter such as a φ* of 10⁻⁶.
        error = np.nan_to_num(self.uncertainty.error)
        unit = np.where(error > 0, np.minimum(100 * error, 1), 0)

        def shifted(shift: Floats) -> Floats:
            return np.atleast_1d(function(self.model.with_vector(vector + shift * unit)))

        origin = np.zeros(len(vector))
        slopes = jacobian(shifted, origin) / np.where(unit > 0, unit, 1)
        return self.uncertainty.mapped(slopes, shifted(origin))

    @property
    def parameters(self) -> dict[str, tuple[float, float]]:
        """Each parameter as papers quote it, with its 1σ error."""
        found = self.through(lambda model: list(model.quoted(self.data.knee).values()))
        pairs = zip(found.value.tolist(), found.error.tolist(), strict=True)
        return dict(zip(self.model.quoted(self.data.knee), pairs, strict=True))


def vector_slopes(maximum: Maximum, form: Form) -> Floats:
    """∂(the model's `vector`)/∂(the free parameters) at the `maximum`."""
    objective = maximum.objective

    def vector(shift: Floats) -> Floats:
        return form.model(objective.values(maximum.vector + shift * objective.unit)).vector

    return np.round(jacobian(vector, np.zeros(len(objective.unit))) / objective.unit, 9)


def finish(data: FitData, summit: Summit, *, errors: bool = True) -> ParametricFit:
    """The fit at a `summit`, with its `errors` if wanted. Raises `FitError` if undetermined."""
    maximum = Maximum.near(summit.objective, summit.vector)
    [part] = maximum.objective.parts
    model = part.form.model(maximum.values)
    uncertainty = Estimate(model.vector)
    if errors:
        influences = data.on_parameters(maximum, part, vector_slopes(maximum, part.form))
        uncertainty = data.estimate(model.vector, influences)
    count, ln_likelihood = len(part.likelihood.weight), part.likelihood(model)
    return ParametricFit(
        model, uncertainty, count, ln_likelihood, summit.outliers, summit.bounds, data, maximum
    )


def climb_unevolving(
    data: FitData, kind: Kind, bounds: Bounds | None, fixed: Mapping[str, float] | None
) -> Summit:
    """`FitData.climb` for a `kind` of model that is the same at every redshift."""
    if (form := data.form(kind, bounds)).evolves:
        raise PhistarError("this model depends on z, so fit it with `fit_evolving`")
    return data.climb(form, bounds, fixed)
