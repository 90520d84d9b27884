"""Plain text, as LaTeX that prints it."""

import unicodedata

_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # else they extend a row's end
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "\n": " ",
}
_MATHEMATICS = {
    "−": "-",
    "⁻": "^-",
    "±": r"\pm",
    "×": r"\times",
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "∝": r"\propto",
    "∞": r"\infty",
    "√": r"\surd",
    "∫": r"\int",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "☉": r"_\odot",
    "°": r"^\circ",
    "′": "'",
    "µ": r"\mu",
    **{
        letter: f"\\{unicodedata.name(letter).split()[-1].lower()}"
        for letter in "αβγδεζηθκμνξπρστφχψω"
    },
    **{letter: f"\\{unicodedata.name(letter).split()[-1].title()}" for letter in "ΓΔΘΞΠΣΦΨΩ"},
    "λ": r"\lambda",
    "Λ": r"\Lambda",
    **{raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_ESCAPES = str.maketrans(_SPECIAL | {sign: f"${code}$" for sign, code in _MATHEMATICS.items()})


def escape(text: str) -> str:
    """`text` as LaTeX, with special characters escaped, and Greek and symbols in math mode."""
    return text.translate(_ESCAPES)
