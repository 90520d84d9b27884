"""Text with italics, subscripts and superscripts, for a page, a LaTeX table or the terminal."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from string.templatelib import Template
from typing import NamedTuple

ITALIC, SUBSCRIPT, SUPERSCRIPT, CITATION = "$", "_", "^", "@"

_MARKUP = re.compile(r"(\$)([^$]+)\$|([_^@])\[([^\]]*)\]")
_TAGS = {ITALIC: "i", SUBSCRIPT: "sub", SUPERSCRIPT: "sup"}
_RAISED = str.maketrans("−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Span(NamedTuple):
    """Characters in one style, which is "" for ordinary text."""

    characters: str
    style: str = ""


@dataclass(frozen=True)
class Text:
    """Styled text. `str` gives it for a terminal, and a Jinja template as HTML."""

    spans: tuple[Span, ...] = ()

    def __add__(self, other: Text) -> Text:
        return Text(self.spans + other.spans)

    def __bool__(self) -> bool:
        return any(span.characters for span in self.spans)

    def __str__(self) -> str:
        return "".join(map(_plain, self.spans))

    def __html__(self) -> str:
        return "".join(map(_html, self.spans))

    @property
    def citations(self) -> list[str]:
        """The works that it cites."""
        return [_work(span.characters) for span in self.spans if span.style == CITATION]


def literal(characters: str) -> Text:
    """Text that means just what it says, as a user's does."""
    return Text((Span(characters),))


def markup(source: str | Template) -> Text:
    """Text from our `source`: `$x$` is italic, `_[a]` low, `^[2]` high and `@[Cole 2011]` cited.

    What a t-string interpolates is never read as markup, so users' text goes there.
    """
    spans: list[Span] = []
    for part in [source] if isinstance(source, str) else source:
        if isinstance(part, str):
            end = 0
            for found in _MARKUP.finditer(part):
                styled = Span(found[2] or found[4], found[1] or found[3])
                spans += [Span(part[end : found.start()]), styled]
                end = found.end()
            spans.append(Span(part[end:]))
        elif isinstance(part.value, Text):
            spans += part.value.spans
        elif isinstance(part.value, float):
            spans.append(Span(format(part.value, part.format_spec or "g").replace("-", "−")))
        else:
            spans.append(Span(format(part.value, part.format_spec)))
    return Text(tuple(span for span in spans if span.characters))


def joined(separator: str, parts: Iterable[Text]) -> Text:
    """Those `parts` that are not empty, with `separator` between them."""
    spans = [span for part in parts if part for span in (Span(separator), *part.spans)]
    return Text(tuple(spans[1:]))


def anchor(citation: str) -> str:
    """The id of a work in a page's list of references."""
    return "reference-" + re.sub(r"[^A-Za-z0-9]+", "-", _work(citation))


def _work(citation: str) -> str:
    """Both "Cole (2011)" and "Cole 2011" cite the latter."""
    return re.sub(r"[()]", "", citation)


def _plain(span: Span) -> str:
    characters, style = span
    if style == SUPERSCRIPT:
        is_simple = re.fullmatch(r"[−\d*]+", characters)
        return characters.translate(_RAISED) if is_simple else f"^({characters})"
    if style == SUBSCRIPT and characters != "☉":
        return characters.translate(_LOWERED) if characters.isdigit() else f"_{characters}"
    return characters


def _html(span: Span) -> str:
    escaped = html.escape(span.characters)
    if span.style == CITATION:
        return f'<a href="#{anchor(span.characters)}">{escaped}</a>'
    return f"<{tag}>{escaped}</{tag}>" if (tag := _TAGS.get(span.style)) else escaped
