"""Text as LaTeX that prints it, in ASCII and without packages; and the room that it takes."""

import re
import unicodedata
from itertools import groupby

from phistar.io.text import ITALIC, SUBSCRIPT, SUPERSCRIPT, Span, Text

FONT_SIZE = 8
"""In points. A table sets it, so that its width does not depend on the document's class."""

_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # else they extend a row's end
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "§": r"\S{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "…": r"\ldots{}",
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
    "″": "''",
    "·": r"\cdot",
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
_ESCAPES = _SPECIAL | {sign: f"${code}$" for sign, code in _MATHEMATICS.items()}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "`'^~=u.", strict=True))
_ACCENTS |= dict(zip("\u0308\u030a\u030b\u030c\u0327", '"rHvc', strict=True))

# Upper bounds in ems, for Computer Modern, which is wider than Times.
_WIDTHS = {
    **dict.fromkeys("il.,:;'![]|", 0.3),
    **dict.fromkeys(" fj-", 0.36),
    **dict.fromkeys("rt()sI", 0.42),
    **dict.fromkeys("acegoz0123456789/*", 0.54),
    **dict.fromkeys('bdhknpquvxy_$?{}\\~^"`', 0.6),
    **dict.fromkeys("mMW%—…∞", 1.1),
}
_LONG_WORD = re.compile(r"\S{14}(?=\S{4})")


def escape(text: str) -> str:
    """`text` as LaTeX, with special characters escaped, and Greek and symbols in math mode.

    A character that LaTeX's own fonts lack is given by its code point, as in U+661F.
    """
    text = re.sub(r"(?<![^\s(])-(?=\d)", "−", unicodedata.normalize("NFC", text))
    # TeX would join these pairs into dashes and inverted marks.
    return "{}".join(map(_escaped, re.split(r"(?<=-)(?=-)|(?<=[!?])(?=`)", text)))


def as_latex(text: Text, *, wraps: bool = False) -> str:
    """Styled `text` as LaTeX. If it `wraps`, a very long word may be broken anywhere."""
    parts = []
    for is_math, spans in groupby(text.spans, lambda span: bool(span.style)):
        if is_math:
            parts.append(f"${''.join(map(_mathematics, spans))}$")
        else:
            plain = "".join(span.characters for span in spans).replace("\0", " ")
            pieces = _LONG_WORD.sub("\\g<0>\0", plain).split("\0") if wraps else [plain]
            parts.append(r"\hspace{0pt}".join(map(escape, pieces)))
    return "".join(parts).replace(" = ", "~=~")


def width(text: Text) -> float:
    """The most that `text` is wide at `FONT_SIZE`, in points."""
    scripts = (SUBSCRIPT, SUPERSCRIPT)
    return FONT_SIZE * sum(
        sum(map(_width, span.characters)) * (0.87 if span.style in scripts else 1)
        + 0.1 * bool(span.style)
        for span in text.spans
    )


def _escaped(text: str) -> str:
    return "".join(map(_character, text))


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace():
        return " "
    if " " < character <= "~":
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"U+{ord(character):04X}"


def _mathematics(span: Span) -> str:
    symbols = _MATHEMATICS | {"☉": r"\odot"}
    code = "".join(f"{{{symbols[each]}}}" if each in symbols else each for each in span.characters)
    if span.style == ITALIC:
        return code
    is_upright = re.search("[A-Za-z]", span.characters)
    return span.style + (
        rf"{{\mathrm{{{code}}}}}" if is_upright else f"{{{code.replace('{-}', '-')}}}"
    )


def _width(character: str) -> float:
    return 3.9 if _character(character).startswith("U+") else _WIDTHS.get(character, 0.86)
