"""Markdown as HTML, with its formulas left as typed for the MathJax that goes with the page."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from ..._formulas import mathjax_folder

LONGEST = 50_000  # characters of a student's cell; a longer one is shown as it was typed

_DELIMITER = re.compile(
    r"\\(?:begin|end)\{[A-Za-z]+\*?\}|\\\\?[()\[\]]|\\.|\$\$?|[{}]|`+|~~~+|\n(?=[ \t>]*\n)",
    re.DOTALL,
)
_CLOSER = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_STAND_IN = "\ue000"  # a character for private use, which Markdown takes for a letter
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|def|let|DeclareMathOperator|definecolor)(?![a-z])")


@lru_cache(maxsize=64)  # the marking page asks for an answer shortly before it shows it
def students_markdown(text: str) -> Markup:
    """HTML stays text, a picture is only mentioned, and a link can lead only to a website."""
    if len(text) > LONGEST:
        return Markup("<pre>{}</pre>").format(text)
    return _render(_students, text)


def our_markdown(text: str) -> Markup:
    return _render(_ours, text)


def definitions(text: str) -> list[str]:
    """The formulas that define commands. In a notebook these hold for the later cells too."""
    formulas = (text[start:end] for start, end in _formulas(text[:LONGEST]))
    return [_for_mathjax(formula) for formula in formulas if _DEFINES.search(formula)]


def mathjax_files() -> dict[str, bytes]:
    """A page loads typeset.js and then tex-svg.js, which holds every package of TeX."""
    return {
        "typeset.js": (Path(__file__).parent / "templates/typeset.js").read_bytes(),
        "tex-svg.js": (mathjax_folder() / "tex-svg-full.js").read_bytes(),
    }


def _render(parser: MarkdownIt, text: str) -> Markup:
    """As in Jupyter, the formulas are lifted out first, so that Markdown cannot misread them."""
    text = text.replace(_STAND_IN, "\ufffd")
    lifted: dict[str, str] = {}
    rest = []
    done = 0
    for start, end in _formulas(text):
        formula = text[start:end]
        if quote := re.match(r"(?: *>)+", text[text.rfind("\n", 0, start) + 1 : start]):
            formula = formula.replace("\n" + quote[0], "\n")
        lifted[stand_in := f"{_STAND_IN}{len(lifted)}{_STAND_IN}"] = _for_mathjax(formula)
        rest += [text[done:start], stand_in]
        done = end
    html = parser.render("".join(rest) + text[done:])
    html = re.sub(r'<(t[dh]) style="text-align:', r'<\1 align="', html)  # a CSP may forbid styles

    def put_back(match: re.Match[str]) -> str:
        """In an element of its own, so that a broken formula cannot swallow the next."""
        return f"<span>{escape(lifted[match[0]])}</span>" if match[0] in lifted else match[0]

    return Markup(re.sub(f"<[^<>]*>|{_STAND_IN}[0-9]+{_STAND_IN}", put_back, html))


def _formulas(text: str) -> Iterator[tuple[int, int]]:
    """Where each formula, or escaped dollar, starts and ends. Code holds none."""
    found = []
    depth = 0
    places: dict[object, list[int]] = defaultdict(list)
    for match in _DELIMITER.finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        found.append((match, depth))
        for delimiter in {match[0], "$" if match[0] == "$$" else match[0]}:  # as in $a$$b$
            places[delimiter].append(match.start())
            places[delimiter, depth].append(match.start())

    def following(delimiter: object, place: int) -> int:
        i = bisect_right(places[delimiter], place)
        return places[delimiter][i] if i < len(places[delimiter]) else len(text)

    done = 0
    for match, depth in found:
        if match.end() <= done:
            continue
        start = max(match.start(), done)
        opener = text[start : match.end()]
        code = opener[0] in "`~"
        closer = _CLOSER.get(opener, opener if code else "")
        if opener.startswith(r"\begin"):
            closer = opener.replace("begin", "end", 1)
        if opener == r"\$":
            yield start, match.end()
        elif closer:
            spans_paragraphs = len(opener) >= 3 or opener == "$$"
            limit = len(text) if spans_paragraphs else following("\n", start)
            end = following((closer, depth), start)  # which passes over those in \text{if $x$}
            if code or end >= limit:
                end = following(closer, start)
            if end < limit:
                done = end + len(closer)
                if not code:
                    yield start, done


def _for_mathjax(formula: str) -> str:
    r"""Jupyter's \\( and \\[ are MathJax's \( and \[."""
    return formula[1:-3] + formula[-2:] if formula.startswith("\\\\") else formula


def _anchor(address: object) -> str:
    if not str(address).lower().startswith(("http://", "https://")):
        return "<a>"
    return f'<a href="{escape(address)}" target="_blank" rel="noreferrer">'


def _link(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    return _anchor(tokens[i].attrs["href"])


def _picture(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    source = str(tokens[i].attrs["src"])
    if source == "below" or source.startswith("attachment:"):
        return '<em class="quiet">[picture below]</em>'
    return f'<em class="quiet">{_anchor(source)}[a picture that is not in the notebook]</a></em>'


_ours = MarkdownIt("js-default", {"html": True})
# One long address, referred to many times, would make a page far larger than its text.
_students = MarkdownIt("js-default", {"html": False}).disable("reference")
_students.add_render_rule("link_open", _link)
_students.add_render_rule("image", _picture)
