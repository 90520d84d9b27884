"""Plots of samples, luminosity functions, selection functions and evolution."""

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.binned_fit import BinnedFit
from phistar.luminosity.jswml.density import RadialDensity
from phistar.luminosity.jswml.evolution import EvolutionFit
from phistar.luminosity.jswml.smoothed import SmoothedLF
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.selection_fit import SelectionFit
from phistar.luminosity.selection_function import StepwiseSelection
from phistar.notebook.canvas import DOTS, Canvas, draw
from phistar.notebook.luminosity_views import fit_title, selection_at_edges
from phistar.survey.sample import Sample
from phistar.survey.scale import ANY_QUANTITY, Scale

CURVE_POINTS = 200
SELECTION_LABELS = "$z$", "$S(z)$ [Mpc$^{-3}$]"


def _curve(canvas: Canvas, x: Floats, phi: Floats, scale: Scale, label: str) -> None:
    scale = canvas.style.pop("scale", scale)
    canvas.line(scale.to_user(x), scale.density_to_user(phi), label)
    canvas.frame_phi(scale)


@draw.register
def _sample(sample: Sample, canvas: Canvas) -> None:
    scale = sample.selection.scale
    measure = scale.to_user(sample.log_luminosity)
    canvas.line(sample.redshift, measure, f"{len(sample):,} galaxies", **DOTS, rasterized=True)
    canvas.label("$z$", scale.label)
    canvas.axes.yaxis.set_inverted(scale.is_magnitude)


@draw.register
def _binned(binned: BinnedLF, canvas: Canvas) -> None:
    scale = canvas.style.pop("scale", binned.scale)
    phi, error = scale.density_to_user(binned.phi), scale.density_to_user(binned.error)
    canvas.log_points(scale.to_user(binned.centre), phi, error, binned.estimator)
    canvas.frame_phi(scale)


@draw.register
def _parametric(fit: ParametricFit, canvas: Canvas) -> None:
    model, label, data = fit.model, fit_title(fit.model), fit.data
    redshift = canvas.style.pop("redshift", None)
    if fit.maximum.objective.parts[0].form.evolves and data.redshift is not None:
        redshift = float(np.median(data.redshift)) if redshift is None else redshift
        model, label = model.at(redshift), f"{label} at z = {redshift:.3g}"
    elif redshift is not None:
        raise PhistarError("this fit does not evolve, so its plot takes no `redshift`")
    fitted = data.x[(data.x >= fit.bounds[0]) & (data.x <= fit.bounds[1])]
    x = np.linspace(fitted.min(), fitted.max(), CURVE_POINTS)
    _curve(canvas, x, model(x), data.scale, label)


@draw.register
def _binned_fit(fit: BinnedFit, canvas: Canvas) -> None:
    used = fit.response.any(axis=0)
    x = np.linspace(fit.lf.lower[used].min(), fit.lf.upper[used].max(), CURVE_POINTS)
    _curve(canvas, x, fit.model(x), fit.lf.scale, fit_title(fit.model))


@draw.register
def _smoothed(lf: SmoothedLF, canvas: Canvas) -> None:
    # Far from every galaxy, the kernel's tails would stretch the axis over many decades.
    phi = np.where(lf.phi > 1e-7 * lf.phi.max(), lf.phi, np.nan)
    _curve(canvas, np.linspace(*lf.bounds, len(phi)), phi, ANY_QUANTITY, "Smoothed")


@draw.register
def _stepwise(stepwise: StepwiseSelection, canvas: Canvas) -> None:
    redshift, density = selection_at_edges(stepwise)
    canvas.log_points(redshift, density.value, density.error, "Stepwise")
    canvas.log_x()
    canvas.label(*SELECTION_LABELS)


@draw.register
def _selection_fit(fit: SelectionFit, canvas: Canvas) -> None:
    redshift = np.geomspace(fit.stepwise.edges[0], fit.stepwise.edges[-1], CURVE_POINTS)
    canvas.line(redshift, np.exp(fit.model.ln_density(redshift)), "Double power law")
    canvas.axes.set_yscale("log")
    canvas.log_x()
    canvas.label(*SELECTION_LABELS)


@draw.register
def _radial_density(density: RadialDensity, canvas: Canvas) -> None:
    delta = np.append(density.delta, density.delta[-1])
    canvas.line(density.shells.edges, delta, f"P = {density.P:g}", drawstyle="steps-post")
    canvas.label("$z$", r"$\Delta(z)$")


@draw.register
def _evolution(fit: EvolutionFit, canvas: Canvas) -> None:
    """The minimum, within the ellipse whose extents are the errors of P and Q."""
    found = fit.lf_redshift
    variances, directions = np.linalg.eigh(found.covariance)
    angle = np.linspace(0, 2 * np.pi, CURVE_POINTS)
    offsets = directions * np.sqrt(variances.clip(0)) @ np.array([np.cos(angle), np.sin(angle)])
    P, Q = found.value[:, None] + offsets
    ellipse = canvas.line(P, Q, "LF–redshift method")
    canvas.axes.plot(*found.value, marker="+", color=ellipse.get_color())
    canvas.label("$P$", "$Q$ [mag per unit $z$]")
