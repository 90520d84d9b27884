"""How the sample was selected and corrected, and the steps that are particular to a paper."""

from collections.abc import Iterator, Mapping
from typing import Any

from phistar.io.captions import cosmology
from phistar.io.text import Text, joined, literal, markup
from phistar.report.fits import branch
from phistar.report.methods.run import Run, Sentences, listed, redshifts
from phistar.results import leaves

_K_CORRECTIONS = {
    "polynomial": "a polynomial in redshift",
    "polynomial_columns": "each galaxy's own polynomial in redshift",
    "spectral_index": "a power-law spectrum",
    "template": "a template spectrum and the band's response",
    "by_type": "each galaxy's type",
    "colour_tables": "tables by rest-frame colour (@[Smith et al. 2017])",
    "sed_fit": "a fit of templates to each galaxy's photometry (@[Blanton & Roweis 2007])",
}
_WEIGHTS = {
    "imaging": "the completeness of the imaging",
    "redshift_success": "the rate of redshift success",
    "flux_bins": "the fraction of targets that have a redshift, in bins of flux",
}


def sample(run: Run) -> Sentences:
    """The selection, the corrections and the cosmology; or what sets a population apart."""
    if run.population:
        yield from _population(run)
    else:
        yield from _selection(run)
        yield from _corrections(run)
    corrections = (str(each.value) for _, each in leaves(branch(run.summary, "corrections")))
    for correction in dict.fromkeys(corrections):  # fields repeat them
        yield t"{correction.rstrip('.')}."


def _selection(run: Run) -> Sentences:
    if run.origin.simulated:
        yield "The catalogue is simulated, so no result here describes the real sky."
    if (count := run.found("count")) is not None:
        area = run.found("area")
        sky = markup(t" over {float(area):.5g} deg^[2]") if area else Text()
        yield t"The sample holds {count} galaxies{sky}."
    if (median := run.found("median_redshift")) is not None:
        yield t"Their median redshift is {median:.3g}."
    if limits := list(_limits(run.stated("limits") or {})):
        yield t"It is limited to {listed(limits)}."
    if others := run.stated("other_limits"):
        yield f"It is also limited in {'other bands' if others[1:] else 'another band'}."
    if fields := run.stated("fields"):
        yield (
            t"It joins {len(fields)} fields, each with its own selection, and a galaxy's volume is "
            t"summed over those in which it could be seen (@[Avni & Bahcall 1980])."
        )
    if quantity := run.stated("quantity"):
        yield t"The quantity measured is {_quantity(quantity)}."


def _corrections(run: Run) -> Sentences:
    if run.stated("columns", "distance"):
        yield "Distances are the catalogue's own, and space is taken to be Euclidean."
    if frame := {"local_group": "Local Group", "cmb": "CMB"}.get(run.stated("redshift_frame")):
        yield t"Redshifts are converted to the frame of the {frame}."
    parts = [run.survey, *(run.stated("fields") or {}).values()]
    kinds = dict.fromkeys(key for part in parts for key in part.get("k_correction") or ())
    if sources := [markup(_K_CORRECTIONS[key]) for key in kinds if key in _K_CORRECTIONS]:
        yield t"K-corrections come from {listed(sources, 'or')}."
    elif run.stated("limits") and not run.stated("columns", "absolute_magnitude"):
        yield "No K-correction is applied."
    if rate := run.stated("evolution", "Q"):
        law = "linear in redshift (@[Lin et al. 1999])"
        if run.stated("evolution", "law") == "lookback":
            law = "exponential in look-back time (@[Wang & Rowan-Robinson 2010])"
        yield (
            t"Unless an analysis fits or replaces it, luminosity evolution is {markup(law)}, with "
            t"$Q$ = {rate} about $z$ = {run.stated('evolution', 'pivot') or 0}."
        )
    stated = dict.fromkeys(key for part in parts for key in part.get("completeness") or ())
    if run.stated("columns", "weight"):
        yield "Each galaxy has the catalogue's weight."
    if losses := [markup(words) for key, words in _WEIGHTS.items() if key in stated]:
        cap = run.stated("completeness", "cap")
        capped = markup(t", and are capped at {cap}") if cap else Text()
        yield t"Weights correct for {listed(losses)}{capped}."
    if "detection" in stated:
        yield "Volumes allow for a tabulated probability of detection."
    if run.origin.H0:
        yield t"The cosmology has {cosmology(run.origin)}."


def _population(run: Run) -> Sentences:
    own = run.stated("populations", run.population or "") or {}
    if "where" in own:
        yield t"These are the galaxies with {own['where']}."
    if (count := run.found("count")) is not None:
        yield t"The population holds {count} galaxies."
    if "quantity" in own:
        yield t"The quantity measured is {_quantity(own['quantity'])}."
    elif band := own.get("band", {}).get("name"):
        yield t"Luminosities are those of the band {band}."
    elif column := own.get("magnitude") or own.get("flux", {}).get("name"):
        yield t"Luminosities come from {column}."
    yield "Its selection is that of the whole survey."


def _limits(limits: Mapping[str, Any]) -> Iterator[Text]:
    symbols = {"magnitude": "$m$", "flux": "$S$", "absolute_magnitude": "$M$", "distance": "$D$"}
    for key, symbol in symbols.items():
        ends = limits.get(key) or [None, None]
        low, high = (
            Text() if end is None or isinstance(end, dict) else markup(t"{end}") for end in ends
        )
        if low or high:
            unit = literal(" Mpc" * (key == "distance"))
            yield joined(" ≤ ", [low, markup(symbol), high]) + unit
        if any(isinstance(end, dict) for end in ends):
            yield markup(t"each galaxy's own limit in {key.replace('_', ' ')}")
    if "redshift" in limits:
        yield redshifts(limits["redshift"])


def _quantity(quantity: Mapping[str, Any]) -> Text:
    name, column = quantity.get("label"), quantity["column"]
    return literal(f"“{name}”, from {column}" if name else column)


def photometry(run: Run) -> Sentences:
    """The cuts and weights of GAMA's archive."""
    yield (
        "Targets are compared in their Petrosian and Sérsic magnitudes, the rate of redshift "
        "success is fitted against fibre magnitude, and the weights follow from it "
        "(@[Loveday et al. 2015], section 2)."
    )


def hrs(run: Run) -> Sentences:
    """The comparisons that the HRS's paper makes."""
    yield (
        "These follow the comparisons of @[Andreani et al. (2014)]. Counts in the survey's volume "
        "are set against the K-band luminosity function of @[Kochanek et al. (2001)], late and "
        "early types are compared by Gehan's test (@[Gehan 1965]), and ρ is fitted again under "
        "other treatments of the limits."
    )


def iifscz(run: Run) -> Sentences:
    """The IIFSCz's K-corrections."""
    yield (
        "Each galaxy's K-correction comes from its type's infrared template, and is compared with "
        "that of a power law (@[Wang & Rowan-Robinson 2010])."
    )


def validation(run: Run) -> Sentences:
    """The mocks."""
    yield (
        "The analyses are repeated on simulated mocks with known inputs. The bias of each estimate "
        "is set against its quoted error, and the coverage of that error against 68%."
    )
