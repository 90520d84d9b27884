"""The symbols and units of results: one vocabulary for pages, LaTeX tables and the terminal.

At H₀ = 100 km/s/Mpc, distances, luminosities and absolute magnitudes carry their powers of h. A
quantity from a catalogue's column carries none, since only its owner knows how it scales.
"""

import re
from collections import Counter
from typing import NamedTuple

from phistar.io.text import Text, joined, literal, markup

GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ", "mu": "μ", "nu": "ν", "xi": "ξ"}
GREEK |= {"rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "psi": "ψ"}

# By the name of a table's column, or of a leaf of the summary.
SYMBOLS = {
    **GREEK,
    **{letter: f"${letter}$" for letter in ("M", "C", "P", "Q", "S", "s", "w", "x", "y", "z")},
    "count": "$N$",
    "redshift": "$z$",
    "ra": "RA",
    "magnitude": "$m$",
    "Om0": "Ω_[m]",
    # Luminosity functions
    "M_K": "$M$_[K]",
    "M_star": "$M$^[*]",
    "log_L": "log $L$",
    "log_L_star": "log $L$^[*]",
    "log_x": "log $x$",
    "log_x_star": "log $x$^[*]",
    "log_phi_star": "log φ^[*]",
    "log_C": "log $C$",
    "phi_uncorrected": "φ, uncorrected",
    "log_luminosity_density": "log ρ_[L]",
    "log_x_density": "log ρ",
    "magnitude_density": "$M$(1 Mpc^[3])",
    "Omega": "Ω",
    "T_c": "$T$_[c]",
    "v_over_vmax": "⟨$V$/$V$_[max]⟩",
    "z_max": "$z$_[max]",
    "z_star": "$z$^[*]",
    "P_plus_Q": "$P$ + $Q$",
    "delta": "Δ",
    "density": "ρ_[L]",
    "kochanek": "φ, Kochanek",
    "kochanek_rescaled": "φ, rescaled",
    # Fits and their errors
    **dict.fromkeys(("chi_square", "chi2"), "χ^[2]"),
    **dict.fromkeys(("degrees_of_freedom", "freedom"), "d.o.f."),
    **dict.fromkeys(("delta_aic", "delta_AIC"), "ΔAIC"),
    "delta_BIC": "ΔBIC",
    "ln_likelihood": "ln $L$",
    "p_value": "$p$",
    "r_hat": "Split $R$",
    "effective_samples": "$N$_[eff]",
    "prior": "Prior's range",
    "prior_mean": "Normal prior",
    "poisson_error": "σ_[Poisson]",
    "jackknife_error": "σ_[jackknife]",
    "structure_error": "σ_[cosmic]",
    # Clustering
    "rp": "$r$_[p]",
    "wp": "$w$_[p]",
    "wp_model": "Model",
    "wp_error_regions": "σ_[regions]",
    "pi_max": "π_[max]",
    "r0": "$r$_[0]",
    "r0_fixed_gamma": "$r$_[0], fixed γ",
    "relative_bias": "$b$/$b$_[fid]",
    "integral_constraint": "Int. constraint",
    "volume_limited": "Vol.-limited",
    "M_limit": "$M$_[lim]",
    "M_mean": "⟨$M$⟩",
    "M_scatter": "σ($M$)",
    **{f"log_{each}_limit": f"log ${each}$_[lim]" for each in "Lx"},
    **{f"log_{each}_mean": f"⟨log ${each}$⟩" for each in "Lx"},
    **{f"log_{each}_scatter": f"σ(log ${each}$)" for each in "Lx"},
    "SFR": "SFR",
    # Bivariate functions
    "L_min": "$L$_[min]",
    "L_star": "$L$^[*]",
    "L_nu": "$L$_[ν]",
    "L_K": "$L$_[K]",
    "per_dex": "Fraction per dex",
    "number_density": "$n$",
    "log_median": "Median log($y$/$x$)",
    "model_in_field": "Model in the field",
    **{f"low_{share}": f"{share}%, low" for share in (68, 95)},
    **{f"high_{share}": f"{share}%, high" for share in (68, 95)},
}

# The names of methods and models, as they appear in cells and in paths of the summary.
NAMES = {
    "1/Vmax": "1/$V$_[max]",
    **{name: name.upper() for name in ("sty", "swml", "jswml", "ecdf")},
    **{name: name.title() for name in ("poisson", "schechter", "saunders", "weibull", "gaussian")},
    **{name: name.title() for name in ("student", "clayton", "gumbel", "frank", "hamilton")},
    "double_schechter": "double Schechter",
    "modified_schechter": "modified Schechter",
    "landy_szalay": "Landy–Szalay",
    "blanchard_alimi": "Blanchard–Alimi",
    "lf_redshift": "LF–redshift",
    "luminosity_function": "LF",
    "two_step": "two-step",
    "x": "$x$",
    "y": "$y$",
}

_UNITS = {"solMass": "M_[☉]", "solLum": "L_[☉]", "L☉": "L_[☉]", "M☉": "M_[☉]"}
_UNITS |= {"um": "µm", "uJy": "µJy"}
_FACTOR = re.compile(r"([^\W\d_]+☉?)\^?(-?\d+)?")
_ABSOLUTE_MAGNITUDES = ("M_K", "M_star", "M_limit", "M_mean")
_FROM_A_CATALOGUE = re.compile(r"log_x|^L_(min|star)$|^[xy](_|$)")


class Label(NamedTuple):
    """A quantity's symbol, and its unit, which is empty for a pure number."""

    symbol: Text
    unit: Text

    @property
    def whole(self) -> Text:
        """The symbol, and then any unit in brackets."""
        return markup(t"{self.symbol} [{self.unit}]") if self.unit else self.symbol


def label(name: str, unit: str | None = None, H0: float | None = None) -> Label:
    """The label of the column or leaf `name`, with its `unit` in astropy's spelling.

    `H0` is the survey's, in km/s/Mpc. An unknown name is spelt out. A logarithm's unit is that of
    its argument.
    """
    symbol, has_h = _symbol(name, "solMass" in (unit or "")), H0 == 100
    # Without a unit, M may be any parameter of a user's model.
    if has_h and (name in _ABSOLUTE_MAGNITUDES or (name, unit) == ("M", "mag")):
        symbol += markup(" − 5 log $h$")
    if has_h and name.endswith("magnitude_density"):  # as ρ_L ∝ h
        symbol += markup(" + 2.5 log $h$")
    powers_of_h = {"Mpc": -1} if has_h else {}
    if has_h and not _FROM_A_CATALOGUE.search(name):
        powers_of_h |= {"solMass": -2} if name == "SFR" else {"solLum": -2}
        powers_of_h |= {"W": -2, "erg": -2} if re.search("log_L|density|model", name) else {}
    return Label(symbol, unit_text(unit or "", powers_of_h))


def unit_text(unit: str, powers_of_h: dict[str, int] | None = None) -> Text:
    """A `unit` such as `dex(solLum Mpc-3)` or `km / s`, as a product of powers.

    `powers_of_h` says how each base unit scales. What cannot be read so is given as it is written.
    """
    unit = re.sub(r"^dex\((.*)\)$", r"\1", unit)
    powers: Counter[str] = Counter()
    for place, side in enumerate(unit.split("/")):
        for word in re.sub(r"^\s*\((.*)\)\s*$", r"\1", side).split():
            if factor := _FACTOR.fullmatch(word):
                powers[factor[1]] += int(factor[2] or 1) * (-1 if place else 1)
            elif word != "1":
                return literal(unit)
    h = sum(power * (powers_of_h or {}).get(base, 0) for base, power in powers.items())
    ordered = sorted(powers.items(), key=lambda item: (item[1] < 0, item[0] in ("mag", "dex")))
    factors = [
        (markup(_UNITS[base]) if base in _UNITS else literal(base), n) for base, n in ordered
    ]
    return joined(" ", (_raised(base, n) for base, n in [(markup("$h$"), h), *factors] if n))


def in_words(name: str) -> Text:
    """The `name` of a method or a model, as it is written in a sentence."""
    return markup(NAMES[name]) if name in NAMES else literal(name.replace("_", " "))


def slice_in_words(key: str) -> Text:
    """The redshift range that a key of the summary, such as `z0p1_0p3`, stands for."""
    ends = re.fullmatch(r"z([\dp]+)_([\dp]+)", key)
    if not ends:
        return in_words(key)
    near, far = (end.replace("p", ".") for end in ends.groups())
    return markup(t"{near} < $z$ ≤ {far}")


def _symbol(name: str, is_mass: bool) -> Text:
    if name in SYMBOLS:
        source = SYMBOLS[name]
        return markup(source.replace("$x$", "$M$") if is_mass and "log_x" in name else source)
    # A second component, a multipole, or the coefficient of a polynomial in redshift.
    if (numbered := re.fullmatch(r"(.+?)_(z?\d)", name)) and numbered[1] in SYMBOLS:
        return _symbol(numbered[1], is_mass) + markup(f"_[{numbered[2]}]")
    estimator, _, rest = name.partition("_")
    if estimator in ("swml", "jswml") and rest in SYMBOLS:
        return markup(t"{in_words(estimator)} {_symbol(rest, is_mass)}")
    is_ours = name.islower() and len(name) > 2
    return literal(name.replace("_", " ").capitalize() if is_ours else name)


def _raised(base: Text, power: int) -> Text:
    return base if power == 1 else base + markup(f"^[{power}]".replace("-", "−"))
