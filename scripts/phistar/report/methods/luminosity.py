"""The methods of luminosity functions, their evolution, and the selection function."""

import re

from phistar.io.symbols import label
from phistar.io.text import Text, markup
from phistar.report.fits import branch
from phistar.report.methods.run import (
    Run,
    Sentences,
    listed,
    model_in_words,
    redshift_range,
    redshifts,
)
from phistar.results import Measurement, leaves


def luminosity_function(run: Run) -> Sentences:
    """The binned estimates, the fits and their errors."""
    settings, left_out = run.settings, branch(run.summary, "left_out")
    yield from redshift_range(run)
    estimators = [
        "1/$V$_[max] (@[Schmidt 1968])",
        "stepwise maximum likelihood (SWML; @[Efstathiou et al. 1988])" * ("swml" not in left_out),
        "the joint stepwise method (JSWML; @[Cole 2011]; @[Loveday et al. 2015])"
        * ("jswml" not in left_out),
    ]
    bins = markup(t" in {settings['bins']} bins") if settings["bins"] else Text()
    ends = settings["range"]
    span = markup(t" for {_measure(run)} from {ends[0]} to {ends[1]},") if ends else Text()
    methods = listed(markup(each) for each in estimators if each)
    yield t"The function is estimated{bins}{span} by {methods}."
    yield "Each estimate keeps within the sample's completeness limit (@[Pozzetti et al. 2010])."
    yield from _fits(run)
    if settings["Q"] is not None:
        yield t"Luminosity evolution is corrected with $Q$ = {settings['Q']}."
    if settings["P"]:
        yield t"A density evolution (1 + $z$)^[P] with $P$ = {settings['P']} is divided out."
    if run.found("eddington_corrected"):
        yield "The estimates are corrected for errors of measurement (@[Eddington 1913])."
    if outliers := run.found("outliers"):
        yield t"Galaxies that lie far from all others are set aside: {outliers} here."
    yield from _errors(run)
    rauzy = markup(" and with $T$_[c] (@[Rauzy 2001])" * ("T_c" not in left_out))
    yield t"Completeness is tested with ⟨$V$/$V$_[max]⟩{rauzy}."
    yield from _further_fits(run)


def _fits(run: Run) -> Sentences:
    settings, model = run.settings, run.settings["model"]
    if model is None or _evolves(model):
        # The default depends on what is measured, which the fitted parameters show.
        names = {*branch(run.summary, "sty"), *branch(run.summary, "poisson")}
        model = "saunders" if "sigma" in names else "schechter" if "alpha" in names else None
    fitted = model_in_words(model) if model else markup("the default model")
    likelihood = "the likelihood of each luminosity at its redshift (STY; @[Sandage et al. 1979])"
    # SWML is biased just where STY is, beyond one band with one limit and one K(z).
    is_beyond_sty = "is biased" in (run.found("left_out", "swml") or "")
    if is_beyond_sty:
        likelihood = (
            "a likelihood with density-corrected effective volumes "
            "(@[Cole 2011]; @[Obreschkow et al. 2018])"
        )
    yield (
        t"We fit {fitted} in two ways: free of the radial density, by {markup(likelihood)}; and "
        t"for a uniform density (@[Marshall et al. 1983])."
    )
    if is_beyond_sty and run.found("left_out", "jswml"):
        yield "The radial density could not be solved for, so here the first takes it as uniform."
    if settings["normalisation"] == "vmax":
        yield "The first takes its amplitude from the 1/$V$_[max] estimate."
    held = [markup(t"{label(name).symbol} = {value}") for name, value in settings["fixed"].items()]
    if held:
        yield t"We hold {listed(held)}."
    ends = [run.found("density_range", end) for end in ("faint", "bright")]
    if None not in ends:
        span = markup(t"{_measure(run)} from {min(ends):.4g} to {max(ends):.4g}")
        yield t"Densities are integrated over {span}."


def _further_fits(run: Run) -> Sentences:
    settings = run.settings
    slices = [*(settings["slices"] or []), *settings["corrected_slices"]]
    if slices and settings["fit_slices"]:
        shared = listed(label(name).symbol for name in settings["shared"])
        common = shared and markup(t", with one value of {shared} in all")
        yield t"The fits are repeated for {listed(dict.fromkeys(map(redshifts, slices)))}{common}."
    if settings["evolving"]:
        orders = listed(
            markup(t"{label(name).symbol} (order {order})")
            for name, order in settings["evolving"].items()
        )
        pivot = run.stated("evolution", "pivot") or 0
        yield t"In the evolving fit, polynomials in $z$ − {pivot} give {orders}."
    elif _evolves(own := settings["model"]):
        yield t"The evolving fit is of {model_in_words(own)}."
    if settings["compare"]:
        yield "Other models are ranked by AIC and BIC."
    if posterior := settings["posterior"]:
        given = listed(label(name).symbol for name in posterior["priors"])
        priors = given and markup(t", but for those stated for {given}")
        yield (
            t"The posterior is sampled by {posterior['chains']} chains of emcee "
            t"(@[Foreman-Mackey et al. 2013]), with uniform priors{priors}, and its convergence is "
            t"tested by the split $R$ statistic (@[Vehtari et al. 2021])."
        )
        if (has_variance := run.found("posterior", "includes_cosmic_variance")) is not None:
            yield f"It {'includes' if has_variance else 'leaves out'} cosmic variance."
    if photometric := settings["photometric_redshifts"]:
        yield (
            t"Photometric redshifts are redrawn {photometric['realisations']} times with a scatter "
            t"of {photometric['sigma']} (@[Wang & Rowan-Robinson 2010])."
        )


def _measure(run: Run) -> Text:
    """The symbol of what is measured, as the summary's units and names show it."""
    end = branch(run.summary, "density_range").get("faint")
    if not isinstance(end, Measurement):
        return markup("values")
    is_quantity = any("log_x" in path for path, _ in leaves(run.summary))
    name = "M" if end.unit == "mag" else "log_x" if is_quantity else "log_L"
    return label(name, end.unit, run.origin.H0).symbol


def _evolves(model: object) -> bool:
    return isinstance(model, dict) and bool(re.search(r"\bz\b", model["log_phi"]))


def _errors(run: Run) -> Sentences:
    yield (
        t"Each error is the larger of Poisson's and that of a jackknife of "
        t"{run.settings['regions']} regions, with cosmic variance added in quadrature."
    )
    yield from _without_positions(run)


def _without_positions(run: Run) -> Sentences:
    parts = [run.survey, *(run.stated("fields") or {}).values()]
    if not any(part.get("columns", {}).keys() & {"ra", "glon"} for part in parts):
        yield "Without positions, regions are random sets of galaxies, so errors miss clustering."


def jswml(run: Run) -> Sentences:
    """The joint fit."""
    settings = run.settings
    yield (
        t"The function and the radial overdensity, in up to {settings['redshift_bins']} bins of "
        t"redshift, are fitted together by joint stepwise maximum likelihood (@[Cole 2011]), as "
        t"adapted by @[Loveday et al. (2015)]."
    )
    pivot = run.stated("evolution", "pivot") or 0
    yield (
        t"Density evolves as 10^[0.4 P z] and luminosity at the rate $Q$ (@[Lin et al. 1999]), so "
        t"luminosities refer to $z$ = {pivot} and densities to $z$ = 0."
    )
    for name in "PQ":
        rate, symbol = settings[name], label(name).symbol
        if isinstance(rate, list):
            yield t"The search for {symbol} starts from a grid between {rate[0]} and {rate[1]}."
        else:
            yield t"{symbol} is held at {rate}."
    if any(isinstance(settings[name], list) for name in "PQ"):
        yield (
            "The adopted evolution is that of the LF–redshift method, which makes the overdensity "
            "nearest to one and the functions of two redshift slices most alike."
        )
    if run.found("mean_probability", "P") is not None:
        priors = listed(
            markup(t"{label(name).symbol} = {prior[0]} ± {prior[1]}")
            for name in "PQ"
            if isinstance(settings[name], list) and (prior := settings[f"{name}_prior"])
        )
        yield t"The mean-probability method has Gaussian priors of {priors}."
    yield (
        t"Errors come from a jackknife of {settings['regions']} regions, and from the fluctuations "
        t"of density that the regions share."
    )
    yield from _without_positions(run)
    yield "Models are averaged over each bin, and fitted to those with 5 galaxies or more."


def density_evolution(run: Run) -> Sentences:
    """The constant-density method."""
    yield from redshift_range(run)
    yield (
        "$P$ maximises the likelihood of each redshift at its luminosity, for a density in "
        "proportion to (1 + $z$)^[P] (@[Saunders et al. 1990]; @[Wang & Rowan-Robinson 2010]). "
        "It assumes the survey's luminosity evolution. "
        "$Q$ is the luminosity evolution at which the best $P$ is zero."
    )
    if slices := run.settings["slices"]:
        yield t"The fits are repeated for {listed(map(redshifts, slices))}."
    if others := [markup(t"{each}") for each in run.settings["other_Om0"]]:
        yield t"The data files also give them for Ω_[m] = {listed(others)}."
    yield from _errors(run)


def selection_function(run: Run) -> Sentences:
    """The stepwise selection function, and its smooth form."""
    yield from redshift_range(run)
    yield (
        t"The selection function is a power law in each of up to {run.settings['bins']} bins of ln "
        t"$z$ (@[Springel & White 1998]), for a density evolution of $P$ = {run.settings['P']}. "
        t"The form ψ $z$^[−α] [1 + ($z$/$z$^[*])^[γ]]^[−β/γ] is fitted to their slopes "
        t"(@[Wang & Rowan-Robinson 2010]). Its parameters are strongly degenerate."
    )
    yield from _errors(run)
