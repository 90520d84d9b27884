"""The STY fit that a survey file asks for, and its bins."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError, attempt
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.luminosity_cut import CutOffError
from phistar.luminosity.own_model import kind_of
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.poisson import fit_poisson
from phistar.luminosity.sty import fit_sty
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample

# Smaller samples get default bins that are twice as wide.
LARGE_SAMPLE = 5000
FEWEST_DEFAULT_BINS, MOST_DEFAULT_BINS = 8, 200

Volumes = CorrectedVolumes | FitError | None


def luminosity_edges(sample: Sample, settings: LuminosityFunctionSettings) -> Floats:
    """Ascending bin edges in `log_luminosity`, from the `range` and `bins` of the `settings`.

    By default the bins cover every galaxy and are 0.25 mag or 0.2 dex wide, or twice that for fewer
    than 5000 galaxies. Those of a quantity that spans little are halved until there are eight.
    """
    scale = sample.selection.scale
    if not len(sample):
        raise FitError("no galaxies lie in the luminosity function's redshift range")
    width = (0.25 if scale.is_magnitude else 0.2) * (1 if len(sample) >= LARGE_SAMPLE else 2)
    while scale.name == "log_x" and 0 < np.ptp(sample.log_luminosity) < FEWEST_DEFAULT_BINS * width:
        width /= 2
    steps = scale.to_user(sample.log_luminosity) / width
    low, high = settings.range or (
        width * (np.ceil(steps.min()) - 1),
        width * (steps.max() // 1 + 1),
    )
    default = int(np.clip(round((high - low) / width), 2, MOST_DEFAULT_BINS))
    return scale.edges((low, high), settings.bins or default)


def fit_model(
    sample: Sample,
    settings: LuminosityFunctionSettings,
    edges: Floats,
    region: Integers | None = None,
    volumes: Volumes = None,
    *,
    errors: bool = True,
) -> ParametricFit:
    """The density-free fit of the model in `settings`, or else of the `usual_model`.

    `edges`, in `log_luminosity`, bound the fit if `settings.range` is given, and are the bins of
    the `vmax` normalisation. `region`, `volumes` and `errors` are as for `fit_sty`.
    """
    vmax_edges = edges if settings.normalisation == "vmax" else None
    options = fit_options(sample, settings, edges)
    return fit_sty(
        sample, **options, vmax_edges=vmax_edges, region=region, volumes=volumes, errors=errors
    )


def fit_uniform(
    sample: Sample, settings: LuminosityFunctionSettings, edges: Floats, region: Integers
) -> ParametricFit | FitError:
    """As `fit_model`, for a uniform density. A failure is returned, not raised."""
    return attempt(fit_poisson, sample, **fit_options(sample, settings, edges), region=region)


def fit_options(
    sample: Sample, settings: LuminosityFunctionSettings, edges: Floats
) -> dict[str, Any]:
    """The `form`, `bounds` and `fixed` that the `settings` give to a fit with these bin `edges`."""
    return {
        "form": kind_of(settings.model or sample.selection.scale.usual_model),
        "bounds": (edges[0], edges[-1]) if settings.range else None,
        "fixed": settings.fixed,
    }


def fit_within_cuts(
    sample: Sample,
    settings: LuminosityFunctionSettings,
    region: Integers | None = None,
    volumes: Volumes = None,
) -> tuple[LuminosityFunctionSettings, Floats, ParametricFit]:
    """`fit_model`, ending the luminosity range at any cut in luminosity, stated or detected.

    Returns the settings with that `range`, the bin edges in `log_luminosity`, and the fit.
    """
    cut = np.array(sample.selection.luminosity_cut)
    while True:  # a range that ends at the last galaxy cannot be cut again on that side
        edges = luminosity_edges(sample, settings)
        if np.isfinite(cut).any():
            ends = sample.selection.scale.to_user(np.clip(cut, edges[0], edges[-1]))
            settings = settings.model_copy(update={"range": tuple(sorted(ends.tolist()))})
            edges = luminosity_edges(sample, settings)
        try:
            return settings, edges, fit_model(sample, settings, edges, region, volumes)
        except CutOffError as found:
            cut = found.ends


@dataclass(frozen=True, eq=False)
class MainFit:
    """The density-free `fit` of a `sample` less its `outliers`, and what went into it.

    `part` is the sample in the settings' redshift range, and `main` that corrected for evolution.
    `curve` is the fit, or else the usual model's: it shapes the bins and their Eddington bias.
    """

    sample: Sample
    part: Sample
    main: Sample
    region: Integers
    volumes: CorrectedVolumes | FitError
    settings: LuminosityFunctionSettings
    edges: Floats
    fit: ParametricFit | FitError
    curve: ParametricFit | None
    outliers: Integers

    @classmethod
    def of(cls, sample: Sample, asked: LuminosityFunctionSettings) -> Self:
        """Fit a `sample` as `asked`, and again without any outliers."""
        outliers = sample.row[:0]
        while True:
            part = sample.sliced(asked.redshift)
            main = part.corrected(P=asked.P, Q=asked.Q)
            region, volumes = main.regions(asked.regions), attempt(CorrectedVolumes, main)
            edges, settings, curve = luminosity_edges(main, asked), asked, None
            found = outcome = attempt(fit_within_cuts, main, asked, region, volumes)
            if isinstance(found, FitError) and asked != asked.with_usual_model:
                found = attempt(fit_within_cuts, main, asked.with_usual_model, region, volumes)
            if not isinstance(found, FitError):
                narrowed, edges, curve = found
                settings = asked.model_copy(update={"range": narrowed.range})
            if curve is None or not len(curve.outliers):
                fit = outcome if isinstance(outcome, FitError) else outcome[2]
                return cls(
                    sample, part, main, region, volumes, settings, edges, fit, curve, outliers
                )
            outliers = np.append(outliers, main.row[curve.outliers])
            sample = sample.subset(~np.isin(sample.row, outliers))

    @property
    def is_eddington_corrected(self) -> bool:
        """Whether the bins can be corrected for errors of measurement, which takes a curve."""
        return self.main.log_luminosity_error is not None and self.curve is not None
