"""The IIFSCz's templates and their K-corrections (Wang & Rowan-Robinson 2010, Figs 1 and 4)."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.arrays import Floats
from phistar.figures import GREY, ink, new_figure, plain, styles
from phistar.results import Origin
from phistar.survey.sample import Sample

NAMES = {"1": "Cirrus", "2": "M82", "3": "Arp 220", "4": "AGN torus", "5": "60 µm only"}
POWER_LAW = r"$S_\nu \propto \nu^{-2}$"
MICRON = 1e4  # Å


def templates_figure(spectra: Mapping[str, Floats], response: Floats) -> Figure:
    """Plot the infrared templates as S_ν / S_ν(60 µm), with the band's response (Fig. 1).

    `spectra` holds the templates by type code. Each, and `response`, has two rows: the wavelength
    in Å, and F_λ or the band's response in any normalisation.
    """
    figure, axes = new_figure(
        "The infrared templates, each scaled to 1 at 60 µm, and the band's response (shaded)."
    )
    for code, (wavelength, f_lambda) in spectra.items():
        f_nu = f_lambda * wavelength**2
        scaled = f_nu / np.interp(60 * MICRON, wavelength, f_nu)
        axes.loglog(wavelength / MICRON, scaled, label=_name(code))
    span = np.array([25.0, 120.0])
    axes.plot(span, (span / 60) ** 2, ":", color=ink(), label=POWER_LAW)
    height = 0.3 * response[1] / response[1].max()
    across = axes.get_xaxis_transform()
    axes.fill_between(response[0] / MICRON, height, color=GREY, alpha=0.25, lw=0, transform=across)
    axes.set(xlim=(3, 1000), ylim=(1e-4, 10), xlabel="Rest wavelength [µm]")
    axes.set_ylabel(r"$S_\nu\ /\ S_\nu$(60 µm)")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def k_corrections_figure(sample: Sample, codes: list[str], origin: Origin) -> Figure:
    """Plot luminosities with template K-corrections against those for S_ν ∝ ν⁻² (Fig. 4).

    `codes` are the template types, in the order of the sample's K-correction curves.
    """
    figure, (compared, excess) = new_figure(
        "Luminosities with each galaxy's template K-correction, against those with a power law. "
        "The right panel shows their difference; lines follow each template.",
        columns=2,
    )
    selection = sample.selection
    grid = np.geomspace(*selection.redshift_range, 200)
    for (number, code), look in zip(enumerate(codes), styles(), strict=False):
        own = np.eye(len(codes))[[number]]
        part = sample.subset(sample.k_coefficients[:, number] == 1)
        style = {**look, "ls": "", "ms": 1.8, "rasterized": True}
        shift = _power_law_excess(selection.k_correction(part.redshift, own), part.redshift)
        label = f"{_name(code)} ({len(part):,})"
        compared.plot(part.log_luminosity, part.log_luminosity + shift, label=label, **style)
        excess.plot(part.redshift, shift, **style)
        curve = _power_law_excess(selection.k_correction(grid, own), grid)
        excess.plot(grid, curve, color=look["color"], linewidth=0.7)
    middle = float(np.median(sample.log_luminosity))
    compared.axline((middle, middle), slope=1, color=ink(), linestyle=":", linewidth=0.8)
    measure = axis_labels.measure(selection.scale, origin)
    compared.set(xlabel=f"Template: {measure}", ylabel=f"With {POWER_LAW}:\n{measure}")
    compared.legend()
    excess.axhline(0, color=ink(), linestyle=":", linewidth=0.8)
    excess.set(xscale="log", xlabel="Redshift", ylabel="Power law − template [dex]")
    return figure


def _power_law_excess(k: Floats, redshift: Floats) -> Floats:
    """log L for S_ν ∝ ν⁻², whose K is 2.5 log10(1 + z), less log L for `k` in mag; in dex."""
    return np.asarray(np.log10(1 + redshift) - 0.4 * k)


def _name(code: str) -> str:
    return NAMES.get(code, plain(code))
