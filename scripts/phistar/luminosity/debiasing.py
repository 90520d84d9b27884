"""The correction of binned luminosity functions for Eddington bias, by way of a fitted model."""

from dataclasses import replace

import numpy as np

from phistar.arrays import Floats
from phistar.display import Printed
from phistar.luminosity.binned import POINTS_PER_BIN, BinnedLF
from phistar.luminosity.likelihood import EVERYTHING
from phistar.luminosity.maximum import ADAPTATIONS
from phistar.luminosity.volume_likelihood import VolumeLikelihood
from phistar.models.base import Model
from phistar.survey.sample import Sample


class EddingtonBias(Printed):
    """The factor by which errors of measurement raise φ in each bin.

    It is a model's φ after the errors, over its φ before them, each averaged over the bin.

    Parameters
    ----------
    sample
        The galaxies. If they have no errors, the factor is 1.
    model
        A fit that allows for the errors, such as that of `fit_sty`. With None, the factor is 1.

    References
    ----------
    Eddington (1913).
    """

    def __init__(self, sample: Sample, model: Model | None) -> None:
        self._model, self._kernel = model, None
        if model and sample.log_luminosity_error is not None:
            likelihood = VolumeLikelihood.of(sample, sample.vmax, EVERYTHING)
            for _ in range(ADAPTATIONS):
                likelihood.adapt(model.ln_density(likelihood.x))
            self._kernel = likelihood.errors

    @property
    def is_absent(self) -> bool:
        """Whether the factor is 1, for lack of errors or of a model."""
        return self._kernel is None

    def factor(self, lower: Floats, upper: Floats, model: Model | None = None) -> Floats:
        """The factor in bins from `lower` to `upper` (dex), for the fit or another `model`."""
        if self._kernel is None or (model := model or self._model) is None:
            return np.ones(len(lower))
        nodes = self._kernel.nodes
        steps = (np.arange(POINTS_PER_BIN) + 0.5) / POINTS_PER_BIN
        points = np.clip(lower[:, None] + (upper - lower)[:, None] * steps, nodes[0], nodes[-1])
        ln_observed = self._kernel.ln_observed(model.ln_density(self._kernel.true_nodes))
        observed = np.exp(np.interp(points, nodes, ln_observed))
        true = np.exp(np.clip(model.ln_density(points), -500, 300))
        return np.asarray(observed.sum(axis=1) / true.sum(axis=1))

    def corrected(self, binned: BinnedLF) -> BinnedLF:
        """Divide a binned estimate, its errors and its upper limits by the factor.

        Parameters
        ----------
        binned
            An estimate from the same galaxies, or from a redshift slice of them.

        Returns
        -------
        BinnedLF
            With the factor as `eddington`. Its errors leave out those of the model.
        """
        if self._kernel is None:
            return binned
        factor = self.factor(binned.lower, binned.upper)
        estimate = binned.estimate.scaled(1 / factor)
        return replace(
            binned, estimate=estimate, upper_limit=binned.upper_limit / factor, eddington=factor
        )
