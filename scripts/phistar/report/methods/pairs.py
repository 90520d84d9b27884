"""The methods of clustering, and of bivariate distributions."""

from collections.abc import Mapping
from typing import Any

from phistar.io.symbols import in_words
from phistar.io.text import Text, literal, markup
from phistar.report.methods.run import Run, Sentences, listed

_ESTIMATORS = {
    "landy_szalay": "@[Landy & Szalay (1993)]",
    "hamilton": "@[Hamilton (1993)]",
    "blanchard_alimi": "@[Blanchard & Alimi (1988)]",
}
_RESAMPLING = {
    "jackknife": "a jackknife",
    "matched_jackknife": "a matched jackknife (@[Mohammad & Percival 2022])",
    "bootstrap": "a bootstrap",
}
_RADIAL = {
    "selection_function": "the stepwise selection function (@[Springel & White 1998]), or "
    "density-corrected volumes (@[Cole 2011]) where that is not defined",
    "luminosity_function": "the fitted luminosity function",
    "jswml": "each galaxy's density-corrected volume (@[Cole 2011])",
    "observed": "the sample's own counts in shells, which lowers $w$_[p]",
}
_FIT_WEIGHTS = {
    "smooth": "smoothed errors",
    "diagonal": "each bin's own error",
    "covariance": "the inverse covariance",
}


def clustering(run: Run) -> Sentences:
    """The projected correlation function, and its fits."""
    settings, unit = run.settings, run.megaparsec
    bins, samples = settings["rp"], settings["samples"].values()
    estimator = markup(_ESTIMATORS[settings["estimator"]])
    yield (
        t"ξ($r$_[p], π) is measured by the estimator of {estimator}, "
        t"in {bins['bins']} logarithmic bins from {bins['min']} to {bins['max']} {unit}, and is "
        t"integrated to π_[max] = {settings['pi_max']} {unit} to give $w$_[p] "
        t"(@[Davis & Peebles 1983])."
    )
    if settings["where"]:
        yield t"Only galaxies with {settings['where']} are used."
    yield from _randoms(settings)
    if any(each["volume_limited"] for each in samples):
        yield "A volume-limited sample keeps the galaxies that could be seen at its far edge."
    if any(each["cross"] or not each["volume_limited"] for each in samples):
        own = isinstance(settings["randoms"], dict) and settings["randoms"]["redshift"]
        which = "A population's" if own else "A flux-limited sample's"
        yield t"{which} randoms take their redshifts from {markup(_RADIAL[settings['radial']])}."
        if settings["j3_weights"]:
            yield "Flux-limited samples have minimum-variance $J$_[3] weights."
    if crossed := [literal(name) for name, each in settings["samples"].items() if each["cross"]]:
        yield t"The results of {listed(crossed)} are cross-correlations."
    yield from _power_law(run)
    yield (
        t"Errors come from {_resampling(settings)}, with the cosmic variance that resampling "
        t"misses added in quadrature."
    )
    if replicates := settings["galaxy_bootstraps"]:
        yield (
            t"The recipe of @[Wang & Rowan-Robinson (2010)], with {replicates} bootstraps of "
            t"single galaxies and none of those corrections, is given for comparison."
        )
    if bins := settings["s"]:
        yield (
            t"The multipoles of ξ($s$, μ) (@[Hamilton 1992]) are measured from {bins['min']} to "
            t"{bins['max']} {unit}, in {bins['mu_bins']} bins of μ."
        )


def _power_law(run: Run) -> Sentences:
    settings, unit = run.settings, run.megaparsec
    ends, fiducial = settings["fit_range"], settings["fiducial"]
    span = markup(t" from {ends[0]} to {ends[1]} {unit}") if ends else Text()
    yield (
        t"A power law ξ = ($r$/$r$_[0])^[−γ] is fitted{span} by least squares, weighted by "
        t"{_FIT_WEIGHTS[settings['fit_weights']]}, with γ free and with γ = {fiducial['gamma']}."
    )
    infall = Text()
    if amplitude := settings["f_sigma8"]:
        infall = markup(t", for coherent infall (@[Kaiser 1987]) at $f$σ_[8] = {amplitude},")
    yield t"The model allows for π_[max]{infall} and for the integral constraint."
    yield (
        t"Bias is relative to a power law with $r$_[0] = {fiducial['r0']} {unit} "
        t"(@[Wang & Rowan-Robinson 2010])."
    )


def angular_clustering(run: Run) -> Sentences:
    """The angular correlation function."""
    settings, bins = run.settings, run.settings["theta"]
    yield (
        t"$w$(θ) is measured by the estimator of {markup(_ESTIMATORS[settings['estimator']])}, in "
        t"{bins['bins']} logarithmic bins from {bins['min']}° to {bins['max']}°."
    )
    yield from _randoms(settings)
    yield t"Errors come from {_resampling(settings)}. The integral constraint is not corrected."


def _randoms(settings: Mapping[str, Any]) -> Sentences:
    if isinstance(randoms := settings["randoms"], dict):
        yield "The randoms are the survey's own."
    else:
        yield t"At least {randoms} randoms per galaxy follow the footprint."


def _resampling(settings: Mapping[str, Any]) -> Text:
    return markup(t"{markup(_RESAMPLING[settings['errors']])} of {settings['regions']} regions")


def bivariate(run: Run) -> Sentences:
    """The marginals and the copula of each pair."""
    settings, pairs = run.settings, run.settings["pairs"]
    yield "A copula joins two marginals (@[Takeuchi 2010]; @[Andreani et al. 2014])."
    for name, pair in pairs.items():
        x, y = (_marginal(pair[axis], run.found(name, axis, "marginal")) for axis in "xy")
        yield t"In {name}, $x$ is {x} and $y$ is {y}, with the {in_words(pair['copula'])} copula."
    if settings["method"] == "joint":
        yield "The marginals and the copula are fitted at once, by maximum likelihood."
    else:
        yield "Each marginal is fitted alone by maximum likelihood, and then the copula."
    axes = [pair[axis] for pair in pairs.values() for axis in "xy"]
    if any(each["upper_limit"] or each["lower_limit"] for each in axes):
        yield (
            "A galaxy with a limit enters by its probability, and the marginals are compared with "
            "Kaplan–Meier curves (@[Kaplan & Meier 1958])."
        )
    if any(each["selection_limit"] is not None for each in axes):
        yield {
            "joint": "Each galaxy's term is divided by its chance of passing the selection limits.",
            "two_step": "This describes the sample, and ignores its selection limits.",
        }[settings["method"]]
    if any(each["error"] for each in axes):
        yield "The marginals are convolved with the errors of measurement."
    if any(pair["per_volume"] for pair in pairs.values()):
        yield (
            "Results per volume come from a joint fit under the survey's selection, and from sums "
            "of 1/$V$ in bins, among which a galaxy with a limit is shared (@[Turnbull 1976])."
        )
    if settings["compare"]:
        yield "The data files rank other marginals and copulas by AIC."
    yield t"Errors come from {settings['bootstrap']['replicates']} bootstrap replicates."


def _marginal(quantity: Mapping[str, Any], family: str | None) -> Text:
    name = literal(quantity["label"] or quantity["column"])
    return markup(t"{name} ({in_words(family)})") if family else name
