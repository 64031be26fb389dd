"""TeX as MathML, which a browser typesets with no script and no file beside the page."""

import html
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_DELIMITED = re.compile(r"(\$\$?|\\[(\[])(.*?)(?:\$\$?|\\[)\]])", re.DOTALL)
# With these attributes a formula could link to an address, or cover the rest of the page.
_FORBIDDEN_ATTRIBUTES = ["href", "src", "style", "class", "id"]
# Chromium ignores the attribute mathvariant. These are Unicode's names for its alphabets.
_ALPHABETS = {
    "bold": ["MATHEMATICAL BOLD"],
    "bold-italic": ["MATHEMATICAL BOLD ITALIC", "MATHEMATICAL BOLD"],
    "double-struck": ["MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"],
    "script": ["MATHEMATICAL SCRIPT", "SCRIPT"],
    "fraktur": ["MATHEMATICAL FRAKTUR", "BLACK-LETTER"],
}


@lru_cache(maxsize=1024)  # many students get the same advice or comment
def typeset(formula: str) -> Markup:
    """Return a formula, given with its delimiters, as MathML. A wrong one is shown as typed."""
    if formula == r"\$":
        return Markup("$")
    delimited = _DELIMITED.fullmatch(formula)
    tex = delimited[2] if delimited else formula  # An environment needs no delimiters.
    is_inline = delimited is not None and delimited[1] in ("$", r"\(")
    tex = tex.replace("{aligned}", "{align*}")  # The converter knows only the second.
    as_typed = Markup("<code>{}</code>").format(formula)
    if len(re.findall(r"(?<!\\)\{", tex)) != len(re.findall(r"(?<!\\)\}", tex)):
        return as_typed
    try:
        root = convert_to_element(tex, display="inline" if is_inline else "block")
    except Exception:  # The converter's errors have no class in common.
        return as_typed
    for element in root.iter():
        if element.tag == "mi" and re.match(r"\\[A-Za-z]", element.text or ""):
            return as_typed  # It is an unknown command.
        _prepare_for_browser(element)
    return Markup(tostring(root, encoding="unicode", method="html"))


def _prepare_for_browser(element: Element) -> None:
    for name in _FORBIDDEN_ATTRIBUTES:
        element.attrib.pop(name, None)
    text = html.unescape(element.text or "")  # The converter writes "=" as "&#x0003D;".
    variant = element.get("mathvariant", "")
    element.text = "".join(_restyle_letter(letter, variant) for letter in text)


def _restyle_letter(letter: str, variant: str) -> str:
    """Return the letter in this variant, such as "bold", or unchanged if Unicode lacks that."""
    name = re.sub(r"^LATIN |^GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for alphabet in _ALPHABETS.get(variant, []):
        with suppress(KeyError):
            return unicodedata.lookup(f"{alphabet} {name}")
    return letter
