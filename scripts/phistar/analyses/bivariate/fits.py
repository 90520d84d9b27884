"""Every fit that a survey file asks of a pair of columns, in the sample and in its replicates."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.fit import COPULAS, BivariateFit, fit_bivariate, fit_copula
from phistar.bivariate.goodness import copula_residuals
from phistar.bivariate.marginal_fit import SHIFTED, MarginalFit, MarginalMethod, fit_marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.psi import BivariateLF
from phistar.bivariate.volumes import PairInVolume
from phistar.errors import FitError, attempt, required
from phistar.resampling.replicates import bootstrap_multiplicities
from phistar.settings.bivariate import (
    BivariateBootstrap,
    BivariateFitSettings,
    Method,
    Pair,
)

# By default y is described in about this many bins of x.
X_BINS = 4
IN_VOLUME = "lognormal", "schechter", "saunders", "double_power_law"
# A model that is worse by this has essentially no support (Burnham & Anderson 2002).
DECISIVE_AIC = 10
MOST_TO_CHOOSE_BY = 50_000


class MarginalChoice(NamedTuple):
    """A fit to one column: its `axis` (x or y), the `family`, and `likelihood` or `ecdf`."""

    axis: str
    family: str
    method: MarginalMethod = "likelihood"


class ModelChoice(NamedTuple):
    """A bivariate model, by the families of its `copula` and of the `marginals` of x and y.

    `method` is `joint`, which fits all parameters together, or `two_step`, which fits the marginals
    first (Andreani et al. 2014, §2.2).
    """

    method: Method
    copula: str = "gaussian"
    marginals: tuple[str, str] = ("lognormal", "lognormal")


@dataclass(frozen=True)
class PairFits:
    """The fits to one pair, in the sample or a replicate. One that failed holds its FitError.

    Attributes
    ----------
    marginals
        The fits to each column alone.
    models
        The bivariate fits.
    residuals
        The observed less the expected joint cumulative fraction on `PairProblem.grid`, for the
        copula's goodness-of-fit test.
    psi
        The model from which results are derived: per volume if that is wanted, or else the adopted
        one, normalised to 1.
    """

    marginals: dict[MarginalChoice, MarginalFit | FitError]
    models: dict[ModelChoice, BivariateFit | FitError]
    residuals: dict[ModelChoice, Floats | FitError]
    psi: BivariateLF | FitError


@dataclass(frozen=True)
class PairProblem:
    """One pair's data, and the fits that are wanted of it.

    Attributes
    ----------
    rows
        The indices of the sample's rows that have both values.
    x, y
        The values in their columns' units, with their limits and errors.
    volume
        With `per_volume`, the same under the survey's selection, as joint fits take them.
    families
        Those of the adopted marginals.
    grid
        The values of x and of y at which the copula's goodness of fit is tested.
    """

    pair: Pair
    settings: BivariateFitSettings
    rows: Integers
    x: Measurements
    y: Measurements
    volume: PairInVolume | None
    families: tuple[str, str]
    grid: tuple[Floats, Floats]

    def fitted_by(self, method: Method) -> tuple[Measurements, Measurements]:
        """x and y as a `method` of fitting sees them."""
        if method == "two_step":
            return self.x.without_selection(), self.y.without_selection()
        return (self.volume.x, self.volume.y) if self.volume else (self.x, self.y)

    def rows_fitted_by(self, method: Method) -> Integers:
        """The indices in the sample of the galaxies of `fitted_by`."""
        return self.rows[self.volume.kept] if self.volume and method == "joint" else self.rows

    def resampled(self, multiplicities: Integers) -> PairProblem:
        """The bootstrap replicate that draws each galaxy `multiplicities` times."""
        x, y = self.x.resampled(multiplicities), self.y.resampled(multiplicities)
        return replace(
            self, x=x, y=y, volume=self.volume.resampled(multiplicities) if self.volume else None
        )

    def edges(self, axis: int) -> Floats:
        """The bins of log₁₀ x (`axis` 0) or y (1) that hold the galaxies of a joint fit."""
        width, log_value = self.pair.bin_width, np.log10(self.fitted_by("joint")[axis].value)
        edges = width * np.arange(log_value.min() // width, log_value.max() // width + 2)
        return np.maximum(edges, self.volume.complete[axis] if self.volume else -np.inf)

    @property
    def x_bins(self) -> Floats:
        """The edges in log₁₀ x of the bins in which y is described."""
        if self.pair.x_bins:
            return np.array(self.pair.x_bins)
        edges = self.edges(0)
        return edges.take(np.unique(np.linspace(0, len(edges) - 1, X_BINS + 1).round().astype(int)))

    @property
    def x_range(self) -> tuple[float, float]:
        """The range of log₁₀ x over which ψ is integrated."""
        return float(self.x_bins[0]), float(self.x_bins[-1])

    @property
    def standard(self) -> ModelChoice:
        """The Gaussian copula with lognormal marginals, whose ρ is always reported."""
        return ModelChoice(self.settings.method)

    @property
    def adopted(self) -> ModelChoice:
        """The model with the survey file's copula, and the marginals' `families`."""
        return ModelChoice(self.settings.method, self.pair.copula, self.families)

    @property
    def integrated(self) -> ModelChoice:
        """The model behind `PairFits.psi`. Only a joint fit allows for the selection."""
        return self.adopted._replace(method="joint") if self.volume else self.adopted

    @property
    def copulas(self) -> list[ModelChoice]:
        """The adopted model, or with `compare`, its marginals with each family of copula."""
        families = COPULAS if self.settings.compare else [self.pair.copula]
        return [self.adopted._replace(copula=family) for family in families]

    @property
    def methods(self) -> list[ModelChoice]:
        """The standard model; by each method with `compare`, or if one would ignore a selection."""
        is_selected = self.volume or any(
            each.selection_limit is not None for each in (self.x, self.y)
        )
        every: list[Method] = list(get_args(Method)) if self.settings.compare else []
        every += [self.settings.method, "joint" if is_selected else self.settings.method]
        return list(map(ModelChoice, dict.fromkeys(every)))

    @property
    def marginals(self) -> list[MarginalChoice]:
        """The standard and adopted marginals; with `compare`, the paper's too, by every method."""
        families = *self.standard.marginals, *self.adopted.marginals
        choices = list(map(MarginalChoice, "xyxy", families, strict=True))
        if self.settings.compare:
            compared = product("xy", SHIFTED, get_args(MarginalMethod))
            choices = [MarginalChoice(*choice) for choice in compared] + choices
        return list(dict.fromkeys(choices))


def choose_families(pair: Pair, volume: PairInVolume | None) -> tuple[str, str]:
    """The marginals that the `pair` names, or else lognormals.

    A density depends on the shapes far more than ρ does. So in a `volume`, those not named are the
    best by AIC, of the lognormal and the luminosity functions, judged on at most 50,000 galaxies.
    """
    free = IN_VOLUME if volume else IN_VOLUME[:1]
    choices = list(
        product(*([each.marginal] if each.marginal else free for each in (pair.x, pair.y)))
    )
    if not volume or len(choices) == 1:
        return choices[0][0], choices[0][1]
    rows = np.sort(np.random.default_rng(0).permutation(len(volume.x))[:MOST_TO_CHOOSE_BY])
    x, y = volume.x.subset(rows), volume.y.subset(rows)

    def aic(families: tuple[str, ...]) -> float:
        fit = attempt(fit_bivariate, x, y, copula=pair.copula, marginals=families)
        departures = sum(each != IN_VOLUME[0] for each in families)
        return np.inf if isinstance(fit, FitError) else fit.aic + DECISIVE_AIC * departures

    first, second = min(choices, key=aic)
    return first, second


def fit_pair(problem: PairProblem) -> PairFits:
    """Make every wanted fit to the sample; raise only if the standard or adopted model fails."""
    fits = _fit_all(problem, None)
    required(fits.models[problem.standard])
    required(fits.models[problem.adopted])
    required(fits.psi)
    return fits


def bootstrap_pair(
    problem: PairProblem,
    best: PairFits,
    replicates: Iterable[int],
    settings: BivariateBootstrap,
    *,
    seed: int,
) -> dict[int, PairFits]:
    """Repeat the fits, marginals included, in each of the numbered bootstrap `replicates`.

    Each starts from the sample's fit in `best`. Only replicates numbered below `settings.compared`
    refit the models that serve for comparison.
    """
    lean = replace(problem, settings=problem.settings.model_copy(update={"compare": False}))
    # A column's own fits are comparisons too, unless there are no others or two steps need them.
    each_alone = not problem.settings.compare or problem.settings.method == "two_step"
    count = len(problem.x)

    def refit(replicate: int) -> PairFits:
        times = bootstrap_multiplicities(count, seed, replicate, draws=min(settings.draws, count))
        if replicate < settings.compared:
            return _fit_all(problem.resampled(times), best)
        return _fit_all(lean.resampled(times), best, each_alone=each_alone)

    return {replicate: refit(replicate) for replicate in replicates}


def with_replicates(
    problem: PairProblem,
    best: PairFits,
    batches: Iterable[dict[int, PairFits]],
    settings: BivariateBootstrap,
) -> Bootstrapped[PairFits]:
    """The sample's fits with the wanted number of replicates, from `bootstrap_pair`."""
    made = {number: each for batch in batches for number, each in batch.items()}
    replicates = [made[number] for number in range(settings.replicates)]
    return Bootstrapped(best, replicates, settings.fraction(len(problem.x)))


def outcomes(fits: Bootstrapped[PairFits], kind: str, *choices: Any) -> Bootstrapped[Any]:
    """The fit for one of the `choices`, or a list for several, in the sample and its replicates.

    `kind` names an attribute of `PairFits`. Replicates that did not try every choice are left out.
    """

    def part(each: PairFits) -> Any:
        found = [required(getattr(each, kind)[choice]) for choice in choices]
        return found if len(found) > 1 else found[0]

    tried = [each for each in fits.replicates if set(choices) <= set(getattr(each, kind))]
    return replace(fits, replicates=tried).select(lambda each: attempt(part, each))


def _fit_all(problem: PairProblem, best: PairFits | None, *, each_alone: bool = True) -> PairFits:
    """In a replicate each fit starts from `best`, and one that failed there is not tried."""
    fit_minimum = problem.settings.fit_minimum

    def marginal(choice: MarginalChoice) -> MarginalFit:
        return fit_marginal(
            getattr(problem, choice.axis),
            family=choice.family,
            method=choice.method,
            fit_minimum=fit_minimum,
            start=required(best.marginals[choice]).marginal if best else None,
        )

    def model(choice: ModelChoice) -> BivariateFit:
        x, y = problem.fitted_by(choice.method)
        start = required(best.models[choice]).model if best else None
        if choice.method == "joint":
            return fit_bivariate(x, y, **choice._asdict(), fit_minimum=fit_minimum, start=start)
        first, second = (
            required(marginals[each])
            for each in map(MarginalChoice, "xy", choice.marginals, strict=True)
        )
        return fit_copula(x, y, (first, second), start.copula if start else COPULAS[choice.copula])

    def residuals(choice: ModelChoice) -> Floats:
        fitted = required(models[choice]).model
        return copula_residuals(fitted, *problem.fitted_by(choice.method), problem.grid)

    def psi() -> BivariateLF:
        fitted = required(models[problem.integrated]).model
        return problem.volume.normalised(fitted) if problem.volume else BivariateLF(fitted)

    marginals = {choice: attempt(marginal, choice) for choice in problem.marginals if each_alone}
    choices = dict.fromkeys([*problem.methods, *problem.copulas, problem.integrated])
    models = {choice: attempt(model, choice) for choice in choices}
    left = {choice: attempt(residuals, choice) for choice in problem.copulas}
    return PairFits(marginals, models, left, attempt(psi))
