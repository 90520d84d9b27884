"""The workflow's fit of a luminosity function, in one call."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from phistar.analyses.luminosity_function.fit import MainFit
from phistar.analyses.luminosity_function.notices import notice_poor_fit, notice_small_sample
from phistar.analyses.luminosity_function.quoting import Quoting
from phistar.errors import PhistarError, require_known, required
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.goodness import goodness_of_fit
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.models.standard import MODELS
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample

KEYS = (
    *("range", "bins", "fixed", "normalisation", "redshift", "P", "Q"),
    *("regions", "density_range", "solar_magnitude"),
)
"""Those of the `luminosity_function` block that bear on the fit or its bins."""


@dataclass(frozen=True)
class LuminosityFunction(ParametricFit):
    """A `ParametricFit` with the binned estimates of the same galaxies.

    Its `outliers` are indices in the sample that was given. Each binned estimate is made when it is
    first used, and is corrected for any errors of measurement.

    Attributes
    ----------
    made_from
        The galaxies, regions, bins and settings behind the fit.
    quoting
        How its integrated density is given.
    """

    made_from: MainFit
    quoting: Quoting

    @cached_property
    def vmax(self) -> BinnedLF:
        """The 1/Vmax estimate."""
        found = self.made_from
        return self._bias.corrected(vmax_lf(found.main, found.edges, region=found.region))

    @cached_property
    def swml(self) -> BinnedLF:
        """The SWML estimate. Raises `NotDefinedError` under a selection that would bias it."""
        found = self.made_from
        binned = swml_lf(found.main, found.edges, within=self.model, region=found.region)
        return self._bias.corrected(binned)

    @cached_property
    def jswml(self) -> BinnedLF:
        """The JSWML estimate. Raises `FitError` if the radial density cannot be solved for."""
        found = self.made_from
        binned = required(found.volumes).luminosity_function(found.edges, found.region)
        return self._bias.corrected(binned)

    @cached_property
    def _bias(self) -> EddingtonBias:
        return EddingtonBias(self.made_from.main, self.model)


def fit_luminosity_function(sample: Sample, model: Any = None, **keys: Any) -> LuminosityFunction:
    """Fit a sample's luminosity function as the workflow does, with errors from every source.

    This is `fit_sty` with jackknife regions and cosmic variance. The range ends at any cut in
    luminosity, and the fit is made again without any outliers. The values and errors are those of
    `luminosity_function.sty` in summary.json, for the same keys.

    Parameters
    ----------
    sample
        The galaxies.
    model
        A class such as `Schechter`, or the survey file's `model`: a name or an expression. By
        default Saunders' function for luminosities from fluxes, and otherwise Schechter's.
    **keys
        Those of the survey file's `luminosity_function` block, in its units: `range`, `bins`,
        `fixed`, `normalisation`, `redshift`, `P`, `Q`, `regions`, `density_range` and
        `solar_magnitude`.

    Returns
    -------
    LuminosityFunction
        The `parameters` as papers quote them, and the binned `vmax`, `swml` and `jswml`.

    Raises
    ------
    FitError
        If the data do not determine the fit.
    PhistarError
        If a key is unknown or invalid, or the model depends on redshift.

    References
    ----------
    Sandage, Tammann & Yahil (1979).
    """
    require_known("key of this fit called", KEYS, *keys)
    model = next((name for name, kind in MODELS.items() if kind is model), model)
    settings = LuminosityFunctionSettings.checked({"model": model, **keys})
    if settings.evolves:
        raise PhistarError("this model depends on z, so fit it with `fit_evolving`")
    found = MainFit.of(sample, settings)
    fit = required(found.fit)
    notice_poor_fit(fit, goodness_of_fit(fit))
    notice_small_sample(fit)
    fit = replace(fit, outliers=np.flatnonzero(np.isin(sample.row, found.outliers)))
    quoting = Quoting.of(found.main.selection, found.settings, found.edges)
    return LuminosityFunction(**vars(fit), made_from=found, quoting=quoting)
