"""A table's caption, from its description, its header and its origin."""

import re
from collections.abc import Iterator

from phistar.io.symbols import GREEK, SYMBOLS, in_words, label, unit_text
from phistar.io.text import Text, joined, literal, markup
from phistar.results import Origin, ResultTable

# A description names the ECSV's columns. These are the printed table's words for them.
_PHRASES = {
    **{name: symbol for name, symbol in SYMBOLS.items() if "_" in name or name in GREEK},
    **{f"{name}_error": f"The error of {SYMBOLS[name]}" for name in ("phi", "wp")},
    "from log_x_low to log_x_high": "in the range shown",
    "from low to high": "as shown",
    "1 sigma": "1σ",
    "V/Vmax": "$V$/$V$_[max]",
    "Vmax": "$V$_[max]",
    "log10": "log_[10]",
    "(1 + z)^P": "(1 + $z$)^[P]",
    "]^−c": "]^[−c]",
    "z^-alpha (1 + (z / z_star)^gamma)^(-beta / gamma)": "$z$^[−α] [1 + ($z$/$z$^[*])^[γ]]^[−β/γ]",
    "p_n multiplies (z - pivot)^n": "$p$_[n] multiplies ($z$ − pivot)^[n]",
    ", and the weighted pair counts behind it": "",
    "w_p": SYMBOLS["wp"],
    "r0": SYMBOLS["r0"],
}
_PHRASE = re.compile(
    "({})".format(
        "|".join(
            r"\b" * each[0].isalnum() + re.escape(each) + r"\b" * each[-1].isalnum()
            for each in sorted(_PHRASES, key=len, reverse=True)
        )
    )
)


def caption(table: ResultTable, origin: Origin) -> Text:
    """What `table` holds, and what its header says of the conditions under which that holds."""
    sentences = [prose(table.description), *_conditions(table, origin.H0)]
    if isinstance(errors := table.notes.get("errors"), str) and " " in errors:
        sentences.append(prose(errors))
    if table.columns.keys() >= {"slope", "jackknife_error"}:
        sentences.append(
            literal("The slope's error is the larger of Poisson's and the jackknife's")
        )
    sentences += [source(origin), cosmology(origin)]
    return joined(" ", (each + literal("." * (str(each)[-1] != ".")) for each in sentences if each))


def source(origin: Origin) -> Text:
    """The survey, population and band, as a sentence without its full stop."""
    parts = [f"Survey {origin.survey}", origin.population and f"population {origin.population}"]
    parts += [origin.band and f"band {origin.band}"]
    parts += [origin.selected_in and f"selected in {origin.selected_in}", origin.wavelength]
    return literal(", ".join(filter(None, parts)))


def cosmology(origin: Origin) -> Text:
    """The cosmology in symbols, which defines h if results carry it. Empty if none is used."""
    if not origin.H0:
        return Text()
    hubble = markup("100 $h$" if origin.H0 == 100 else t"{float(origin.H0)}")
    stated = markup(t"$H$_[0] = {hubble} km s^[−1] Mpc^[−1], Ω_[m] = {origin.Om0:g}")
    return joined(", ", [stated, literal(origin.cosmology or "")])


def _conditions(table: ResultTable, H0: float | None) -> Iterator[Text]:
    notes = table.notes
    if "quantity" in notes:
        yield markup(t"Quantity: {notes['quantity']}")
    units = notes.get("units")
    for axis in filter(notes.__contains__, "xy"):
        unit = unit_text(units.get(axis) or "") if isinstance(units, dict) else Text()
        yield joined(", in ", [markup(t"{in_words(axis)} is {notes[axis]}"), unit])
    if isinstance(units, str):
        yield markup(t"Units are {units}")
    if isinstance(estimator := notes.get("estimator"), str):
        yield markup(t"Estimator: {in_words(estimator)}")
    if "pi_max" in notes:
        symbol, unit = label("pi_max", "Mpc", H0)
        yield markup(t"{symbol} = {notes['pi_max']} {unit}")
    if isinstance(evolution := notes.get("evolution"), str):
        if "corrected" not in table.columns:
            yield markup(t"This assumes {evolution}")
        elif table.arrays["corrected"].any():
            yield markup(t"The corrected slices assume {evolution}")
    rates = [
        markup(f"${name}$ = ") + markup(t"{notes[name]:.3g}") for name in "PQ" if name in notes
    ]
    if rates:
        yield markup(t"At {joined(' and ', rates)}")
    if "pivot" in notes:
        yield markup(t"The pivot is $z$ = {notes['pivot']}")
    if "density_range" in notes:
        low, high = map(float, notes["density_range"])
        yield markup(t"Densities are integrated from {low:.4g} to {high:.4g}")


def prose(description: str) -> Text:
    """A `description` with symbols in place of the names of columns."""
    pieces = _PHRASE.split(description)
    styled = (markup(_PHRASES[each]) if n % 2 else literal(each) for n, each in enumerate(pieces))
    return sum(styled, Text())
