"""Axis labels, as mathtext, that name the band or quantity, its unit and the Hubble constant.

Results are in the survey's H₀. For H₀ = 100 km/s/Mpc a label carries the powers of h. For any
other, and for a user's quantity, whose dependence on h is not known, it ends with that H₀.
"""

import re

from phistar.results import Origin
from phistar.survey.scale import FluxScale, Scale

_SUNS = {"solLum": r"L_\odot", "solMass": r"M_\odot"}
_LOG_LUMINOSITY = re.compile(r"\$\\log_\{10\}\((.*?) / (.*)\)\$")


def plain(text: str) -> str:
    """A user's `text`, so that matplotlib reads no mathematics and a legend does not skip it."""
    return " " * text.startswith("_") + text.replace("$", r"\$")


def with_unit(symbol: str, origin: Origin, *, mpc: int, per: str | None = None) -> str:
    """The label of a `symbol` in Mpc to the power `mpc`, and `per` mag or dex."""
    return _at_h0(f"{symbol} [${_mpc(mpc, origin, per)}$]", origin)


def density(scale: Scale, origin: Origin) -> str:
    """The label of φ, per unit of the `scale`."""
    return with_unit(r"$\phi$", origin, mpc=-3, per="mag" if scale.is_magnitude else "dex")


def log_density(symbol: str, origin: Origin, per: str | None = None, times: int = 1) -> str:
    """The label of log₁₀ of a number density, `per` mag or dex so many `times`. `symbol` is TeX."""
    return _at_h0(rf"$\log_{{10}}({symbol}\,/\,{_mpc(-3, origin, per, times)})$", origin)


def measure(scale: Scale, origin: Origin, mark: str = "") -> str:
    """The label of the absolute magnitude, log luminosity or log quantity that is the `scale`.

    `mark` is TeX to follow its symbol, such as `^*`.
    """
    if scale.is_magnitude:
        symbol = f"$M{mark}$" if mark else plain(scale.title or "")
        return magnitude(symbol if scale.title else _in_band(f"M{mark}", origin.band), origin)
    if parts := _LOG_LUMINOSITY.fullmatch(scale.label):
        symbol, unit = parts.groups()
        band = f"$({plain(origin.band)})$" if origin.band else ""
        return _at_h0(rf"$\log_{{10}}[{symbol}{mark}{band}\,/\,{_h(-2, origin)}{unit}]$", origin)
    name = scale.title and plain(scale.title)
    label = scale.label.replace(f"({name}", f"({name}${mark}$", 1) if mark else scale.label
    return _at_h0(label, origin, has_h=False)


def magnitude(symbol: str, origin: Origin) -> str:
    """The label of an absolute magnitude with this `symbol`."""
    return _at_h0(symbol + r" $-\ 5\,\log_{10} h$" * _is_in_h(origin) + " [mag]", origin)


def log_quantity(name: str, unit: str | None, origin: Origin) -> str:
    """The label of log₁₀ of a user's quantity, from its `name` and `unit` as text."""
    if not unit:
        return rf"$\log_{{10}}$ {plain(name)}"
    shown = rf"$\log_{{10}}$({plain(name)} / {plain(unit)})"
    return _at_h0(shown.replace("☉", r"$_\odot$"), origin, has_h=False)


def integrated_density(scale: Scale, origin: Origin, unit: str, *, log: bool = False) -> str:
    """The label of ∫ L φ or ∫ x φ, in `unit` Mpc⁻³. For magnitudes, no unit is L at M = 0."""
    symbol = _in_band(r"\rho", scale.title or origin.band)
    if unit in _SUNS or (scale.is_magnitude and not unit):
        written = _SUNS.get(unit, "L_{M=0}")
    else:
        powers = (re.sub(r"(?<=[^\d\W])(-?\d+)$", r"^{\1}", each) for each in unit.split())
        written = r"\ ".join(rf"\mathrm{{{each}}}" for each in powers)
        written = re.sub("|".join(_SUNS), lambda sun: _SUNS[sun[0]], written)
    has_h = scale.name != "log_x"
    written = rf"${_h(1, origin) * has_h}{written}\ \mathrm{{Mpc}}^{{-3}}$"
    label = rf"$\log_{{10}}$({symbol} / {written})" if log else f"{symbol} [{written}]"
    return _at_h0(label, origin, has_h=has_h)


def parameter(name: str, symbol: str | None, unit: str | None, scale: Scale, origin: Origin) -> str:
    """The label of a fit's parameter or integrated density, from its `name` in the summary.

    `symbol` is TeX, and `unit` is in astropy's spelling.
    """
    from phistar.models.forms import SYMBOLS

    per = next((each for each in ("mag", "dex") if f"{each}-1" in (unit or "")), None)
    # A name alone does not tell a model's own parameter from a user's, or from a coefficient.
    is_standard = symbol is None or (unit and symbol == SYMBOLS.get(name))
    match name if is_standard else None:
        case "M_star" | "log_L_star" | "log_x_star":
            return measure(scale, origin, "^*")
        case "log_phi_star" | "log_phi_star_2":
            return log_density(r"\phi^*" + "_2" * name.endswith("2"), origin, per)
        case "log_C":
            return log_density("C", origin, per)
        case "C":
            return with_unit("$C$", origin, mpc=-3, per=per)
        case "magnitude_density":
            band = _in_band("M", scale.title or origin.band)
            return magnitude(f"{band} of $1\\ {_mpc(3, origin)}$", origin)
        case "log_luminosity_density" | "log_x_density":
            return integrated_density(scale, origin, scale.linear_unit, log=True)
        case "Omega":
            return _at_h0(_in_band(r"\Omega", scale.title), origin, has_h=False)
    return f"${symbol}$" if symbol else plain(name)


def trial_limit(band: FluxScale, origin: Origin) -> str:
    """The label of a trial limit in the selection `band`. `origin` is the whole survey's."""
    name = origin.selected_in or origin.band
    if band.is_absolute:
        return f"Trial limit in {magnitude(_in_band('M', name), origin)}"
    return f"Trial limit in {_in_band('m' if band.is_magnitude else 'S', name)} [{band.unit}]"


def in_two_lines(label: str) -> str:
    """The `label` with any H₀ on a line of its own, for a short axis."""
    return label.replace(", $H_0", ",\n$H_0")


def _in_band(symbol: str, band: str | None) -> str:
    """The `symbol` with the band as its subscript; or after it, if the name is long or not TeX."""
    if not band:
        return f"${symbol}$"
    if not re.fullmatch(r"[A-Za-z\d .µÅ]{1,8}", band, re.ASCII):
        return f"${symbol}$({plain(band)})"
    upright = band.replace(" ", r"\,")
    return f"${symbol}_{band}$" if len(band) == 1 else rf"${symbol}_\mathrm{{{upright}}}$"


def _is_in_h(origin: Origin) -> bool:
    return origin.H0 == 100


def _h(power: int, origin: Origin) -> str:
    return rf"{_raised('h', power)}\," if _is_in_h(origin) else ""


def _mpc(power: int, origin: Origin, per: str | None = None, times: int = 1) -> str:
    inverse = rf"\ \mathrm{{{per}}}^{{-{times}}}" if per else ""
    return _h(-power, origin) + _raised(r"\mathrm{Mpc}", power) + inverse


def _raised(symbol: str, power: int) -> str:
    return symbol if power == 1 else f"{symbol}^{{{power}}}"


def _at_h0(label: str, origin: Origin, *, has_h: bool = True) -> str:
    """The `label`, followed by H₀ unless its powers of h state that."""
    is_stated = not origin.H0 or (has_h and _is_in_h(origin))
    return label if is_stated else f"{label}, $H_0 = {origin.H0:g}$"
