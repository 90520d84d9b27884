"""One fit to several redshift slices, which have some parameters in common."""

from collections.abc import Collection, Mapping

import numpy as np

from phistar.errors import PhistarError
from phistar.luminosity.maximum import Maximum, climb
from phistar.luminosity.objective import Objective, Part
from phistar.luminosity.own_model import Kind
from phistar.luminosity.parametric import Bounds, FitData, ParametricFit, vector_slopes
from phistar.models.forms import InSlice


def fit_together(
    slices: Mapping[str, FitData],
    whole: FitData,
    kind: Kind,
    *,
    shared: Collection[str],
    bounds: Bounds | None,
    fixed: Mapping[str, float],
) -> dict[str, ParametricFit]:
    """Fit a `kind` of model to the `slices` of a `whole` sample, with some parameters `shared`.

    Each slice's errors include what the other slices' galaxies do to those parameters.
    """
    for name in set(shared) & set(fixed):
        raise PhistarError(f"{name} cannot be both fixed and shared")
    common = whole.form(kind, bounds)
    alone = {label: data.climb(common, bounds, fixed) for label, data in slices.items()}
    parts = [
        Part(summit.objective.parts[0].likelihood, InSlice(common, label, {*shared, *fixed}))
        for label, summit in alone.items()
    ]
    objective = Objective(parts, fixed)
    maximum = Maximum.near(objective, climb(objective))

    assert whole.sample is not None
    place = np.zeros(whole.sample.row.max() + 1, dtype=np.intp)
    place[whole.sample.row] = np.arange(len(whole.sample))
    fits = {}
    for (label, summit), (likelihood, form) in zip(alone.items(), parts, strict=True):
        model, slopes = form.model(maximum.values), vector_slopes(maximum, form)
        influences = np.zeros((2, len(slopes), len(whole.x)))
        for data, part in zip(slices.values(), parts, strict=True):
            assert data.sample is not None
            influences[..., place[data.sample.row]] += data.on_parameters(maximum, part, slopes)
        fits[label] = ParametricFit(
            model,
            whole.estimate(model.vector, influences),
            len(likelihood.weight),
            likelihood(model),
            summit.outliers,
            summit.bounds,
            slices[label],
            maximum,
        )
    return fits
