"""Markdown and plain text as HTML.

Formulas are left as typed for the MathJax that goes with a marker's page. The functions named
`typeset_...` make MathML of them instead, for a page that must stand alone.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from ..._formulas import mathjax_folder
from .mathml import typeset

LONGEST = 50_000  # characters of a student's cell; a longer one is shown as it was typed

_DELIMITER = re.compile(
    r"\\(?:begin|end)\{[A-Za-z]+\*?\}|\\\\?[()\[\]]|\\.|\$\$?|[{}]|`+|~~~+|\n(?=[ \t>]*\n)",
    re.DOTALL,
)
_CLOSER = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_PLACEHOLDER = "\ue000"  # a character for private use, which Markdown takes for a letter
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|def|let|DeclareMathOperator|definecolor)(?![a-z])")


@lru_cache(maxsize=64)  # the marking page asks for an answer shortly before it shows it
def students_markdown(text: str) -> Markup:
    """Return a student's Markdown as safe HTML.

    Any HTML in it stays text, a picture is only mentioned, and a link can lead only to a website.
    """
    if len(text) > LONGEST:
        return Markup("<pre>{}</pre>").format(text)
    return _render(_students_parser, text, _set_apart)


def our_markdown(text: str) -> Markup:
    """Return the instructor's Markdown as HTML. Any HTML in it is kept."""
    return _render(_our_parser, text, _set_apart)


@lru_cache(maxsize=256)  # every student's page has the same titles
def typeset_markdown(text: str) -> Markup:
    """Return one paragraph of the instructor's Markdown as HTML and MathML, with no <p>."""
    return _render(_our_parser, text, typeset, inline=True)


def typeset_text(text: str) -> Markup:
    """Return plain text as HTML, with MathML for its formulas. All the rest stays as typed."""
    parts: list[str] = []
    done = 0
    for start, end in _find_formulas(text):
        is_prices = text[start + 1].isdigit() and text[end : end + 1].isdigit()  # $5 or $6
        if not is_prices:
            parts += [text[done:start], typeset(_for_mathjax(text[start:end]))]
            done = end
    return Markup().join([*parts, text[done:]])


def definitions(text: str) -> list[str]:
    """Return the formulas that define TeX commands. In a notebook they hold for later cells too."""
    formulas = (text[start:end] for start, end in _find_formulas(text[:LONGEST]))
    return [_for_mathjax(formula) for formula in formulas if _DEFINES.search(formula)]


def mathjax_files() -> dict[str, bytes]:
    """Return the scripts that typeset a page, by file name, in the order in which it loads them."""
    return {
        "typeset.js": (Path(__file__).parent / "templates/typeset.js").read_bytes(),
        "tex-svg.js": (mathjax_folder() / "tex-svg-full.js").read_bytes(),
    }


def _set_apart(formula: str) -> Markup:
    """Give a formula its own element, so that a broken one cannot run into the next."""
    return Markup("<span>{}</span>").format(formula)


def _render(
    parser: MarkdownIt, text: str, show_formula: Callable[[str], Markup], inline: bool = False
) -> Markup:
    """Return the HTML. As in Jupyter, placeholders keep the formulas from the Markdown parser."""
    text = text.replace(_PLACEHOLDER, "\ufffd")
    formulas: dict[str, str] = {}
    rest = []
    done = 0
    for start, end in _find_formulas(text):
        formula = text[start:end]
        line_start = text.rfind("\n", 0, start) + 1
        quote = re.match(r"(?: *>)+", text[line_start:start])
        if quote:  # In a block quote, the > on its later lines is no part of the formula.
            formula = formula.replace("\n" + quote[0], "\n")
        placeholder = f"{_PLACEHOLDER}{len(formulas)}{_PLACEHOLDER}"
        formulas[placeholder] = _for_mathjax(formula)
        rest += [text[done:start], placeholder]
        done = end
    render = parser.renderInline if inline else parser.render
    html = render("".join(rest) + text[done:])
    html = re.sub(r'<(t[dh]) style="text-align:', r'<\1 align="', html)  # a CSP may forbid styles

    def put_back(match: re.Match[str]) -> str:
        return show_formula(formulas[match[0]]) if match[0] in formulas else match[0]

    return Markup(re.sub(f"<[^<>]*>|{_PLACEHOLDER}[0-9]+{_PLACEHOLDER}", put_back, html))


def _find_formulas(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each formula, or escaped dollar, that is outside code."""
    found = []
    depth = 0  # of braces
    # Where each delimiter occurs, and where it occurs at each depth.
    places: dict[object, list[int]] = defaultdict(list)
    for match in _DELIMITER.finditer(text):
        if match[0] == "{":
            depth += 1
        elif match[0] == "}":
            depth -= 1
        found.append((match, depth))
        delimiters = ["$$", "$"] if match[0] == "$$" else [match[0]]  # as in $a$$b$
        for delimiter in delimiters:
            places[delimiter].append(match.start())
            places[delimiter, depth].append(match.start())

    def find_next(delimiter: object, place: int) -> int:
        i = bisect_right(places[delimiter], place)
        return places[delimiter][i] if i < len(places[delimiter]) else len(text)

    done = 0
    for match, depth in found:
        if match.end() <= done:
            continue
        start = max(match.start(), done)
        opener = text[start : match.end()]
        is_code = opener[0] in "`~"
        closer = _CLOSER.get(opener, opener if is_code else "")
        if opener.startswith(r"\begin"):
            closer = opener.replace("begin", "end", 1)
        if opener == r"\$":
            yield start, match.end()
        elif closer:
            spans_paragraphs = len(opener) >= 3 or opener == "$$"
            limit = len(text) if spans_paragraphs else find_next("\n", start)
            end = find_next((closer, depth), start)  # which passes over those in \text{if $x$}
            if is_code or end >= limit:
                end = find_next(closer, start)
            if end < limit:
                done = end + len(closer)
                if not is_code:
                    yield start, done


def _for_mathjax(formula: str) -> str:
    r"""Turn Jupyter's delimiters \\( and \\[ into MathJax's \( and \[."""
    return formula[1:-3] + formula[-2:] if formula.startswith("\\\\") else formula


def _open_link(address: object) -> str:
    if not str(address).lower().startswith(("http://", "https://")):
        return "<a>"
    return f'<a href="{escape(address)}" target="_blank" rel="noreferrer">'


def _render_link(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    return _open_link(tokens[i].attrs["href"])


def _render_picture(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    source = str(tokens[i].attrs["src"])
    if source == "below" or source.startswith("attachment:"):
        return '<em class="quiet">[picture below]</em>'
    return f'<em class="quiet">{_open_link(source)}[a picture that is not in the notebook]</a></em>'


_our_parser = MarkdownIt("js-default", {"html": True})
# One long address, referred to many times, would make a page far larger than its text.
_students_parser = MarkdownIt("js-default", {"html": False}).disable("reference")
_students_parser.add_render_rule("link_open", _render_link)
_students_parser.add_render_rule("image", _render_picture)
