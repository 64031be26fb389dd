"""Links and plain text in Markdown."""

import posixpath
import re
import string
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

# Code and displayed formulas are matched too, so that what looks like a link in them is skipped.
_CODE_OR_LINK = re.compile(
    r"(?s:^```.*?^```|\$\$.*?\$\$)|`[^`\n]*`"
    r"|(?P<picture>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\((?:<(?P<spaced>[^<>\n]*)>|(?P<address>[^()\s]*))(?:\s+\"[^\"\n]*\")?\)",
    re.MULTILINE,
)
# In a heading: code, a formula or an escaped sign, which stay; then what would end or nest a link.
_PART_OF_HEADING = re.compile(
    r"(?P<kept>\\.|`[^`]*`|\$[^$]+\$)"
    r"|(?P<picture>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?:[^()]|\([^()]*\))*\)"
    r"|<(?P<address>https?://[^<>\s]*)>"
    r"|(?P<bracket>[\[\]])"
    r"|</?(?:a|img)\b[^<>]*>"
)
_HEADING_OR_CODE = re.compile(r"(?s:^```.*?^```)|^# +(?P<heading>.+?)(?: +#+)? *$", re.MULTILINE)


@dataclass(frozen=True)
class Link:
    """A link to, or a picture in, a file that is given by a relative path."""

    text: str
    path: str
    anchor: str  # with its "#", or ""
    is_picture: bool

    @property
    def is_notebook(self) -> bool:
        return self.path.endswith(".ipynb")

    def resolve(self, folder: str) -> str:
        """Return the path of its file, if the link stands in a page in this folder."""
        return posixpath.normpath(posixpath.join(folder, self.path))


def find_links(markdown: str) -> list[Link]:
    """Return the links to files. Links to the web or within the page are left out."""
    links = map(_read_link, _CODE_OR_LINK.finditer(markdown))
    return [link for link in links if link]


def replace_links(markdown: str, replace: Callable[[Link], str]) -> str:
    """Return the Markdown with each link to a file replaced by what the function gives for it."""

    def replace_match(match: re.Match[str]) -> str:
        link = _read_link(match)
        return replace(link) if link else match[0]

    return _CODE_OR_LINK.sub(replace_match, markdown)


def without_links(markdown: str) -> str:
    """Return the Markdown with only the text of each link to a file."""
    return replace_links(markdown, lambda link: link.text)


def find_title(markdown: str) -> str:
    """Return the first heading with one "#", in a form that can be a link's text, or else ""."""
    for match in _HEADING_OR_CODE.finditer(markdown):
        if match["heading"]:
            return " ".join(_PART_OF_HEADING.sub(_unlink_part, match["heading"]).split())
    return ""


def escape(text: str) -> str:
    """Return Markdown that shows this text as it is, on one line.

    A character's number is safe where a backslash is not: Jupyter takes `\\(` for a formula.
    """
    special = set(string.punctuation) - set(",.:;?'\"-/%")
    return "".join(f"&#{ord(c)};" if c in special else c for c in " ".join(text.split()))


def _unlink_part(match: re.Match[str]) -> str:
    if match["text"] and not match["picture"]:
        return _PART_OF_HEADING.sub(_unlink_part, match["text"])
    return match["kept"] or escape(match["address"] or match["bracket"] or "")


def _read_link(match: re.Match[str]) -> Link | None:
    address = match["spaced"] or match["address"]
    if not address or re.match(r"[a-zA-Z][\w+.-]*:|[/#]", address):
        return None
    path, sign, anchor = address.partition("#")
    return Link(match["text"], unquote(path), sign + anchor, bool(match["picture"]))
