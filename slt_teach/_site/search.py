"""A Sphinx extension that replaces its search, which finds only whole pages.

It writes the text of every section into one file, and `browser/ranking.js` searches that.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

from slt_helpers.course.files import write

from .packing import pack

INDEX = "searchindex.js"  # at the top of the site
_PAGE = "search"
_GLOSSARY = "glossary"
# How much a match counts, by the beginning of the page's name. A page that teaches counts 1.
_PAGE_WEIGHTS = {
    "labs/": 0.4,
    "homework/": 0.3,
    "reference/": 0.3,
    "capstone": 0.6,
    _GLOSSARY: 0.25,
    "results": 0.2,
    "schedule": 0.2,
    "index": 0.2,
    "data": 0.5,
}
_SUMMING_UP = re.compile(r"Recap|Exercises|Further reading|The road ahead")  # such headings
_SUMMING_UP_WEIGHT = 0.4
_WORD = re.compile(r"\w{2,}")


def setup(app: Any) -> dict[str, bool]:
    """Sphinx calls this when it loads the extension."""
    app.connect("config-inited", _add_page)
    app.connect("builder-inited", _turn_off_sphinx_search)
    app.connect("html-page-context", _ask_for_mathjax, priority=400)  # before MathJax looks
    app.connect("build-finished", _write_index)
    return {"parallel_read_safe": True}


def _add_page(_app: Any, config: Any) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("templates"))]
    config.html_additional_pages = config.html_additional_pages | {_PAGE: "search.html"}


def _turn_off_sphinx_search(app: Any) -> None:
    app.builder.search = False


def _ask_for_mathjax(_app: Any, page: str, _template: str, context: Any, _tree: Any) -> None:
    if page == _PAGE:
        context["has_maths_elements"] = True


def _write_index(app: Any, error: Exception | None) -> None:
    if error:
        return
    sections = []
    glossary: list[dict[str, str]] = []
    for page in sorted(app.env.found_docs):
        tree = app.env.get_doctree(page)
        title = _read_text(app.env.titles[page])
        weight = next((w for start, w in _PAGE_WEIGHTS.items() if page.startswith(start)), 1)
        for section in _list_sections(tree):
            if _SUMMING_UP.search(section["heading"]):
                section["weight"] = weight * _SUMMING_UP_WEIGHT
            sections.append({"page": page, "title": title, "weight": weight} | section)
        if page == _GLOSSARY:
            glossary += _list_glossary_entries(tree)
    content = json.dumps({"sections": sections, "glossary": glossary}, ensure_ascii=False)
    write(Path(app.outdir, INDEX), pack(content.encode()))


def _list_sections(tree: nodes.document) -> Iterator[dict[str, Any]]:
    """Yield each section of a page, and each function or class that it documents."""
    for section in tree.findall(nodes.section):
        body = [child for child in section[1:] if not isinstance(child, nodes.section)]
        prose = [child for child in body if not isinstance(child, addnodes.desc)]
        yield _describe_section(_read_text(section[0]), section["ids"][0], prose)
    for entry in tree.findall(addnodes.desc):
        signature, content = entry[0], entry[-1]
        if signature["ids"]:
            prose = [child for child in content if not isinstance(child, addnodes.desc)]
            yield _describe_section(signature["fullname"], signature["ids"][0], prose)


def _describe_section(heading: str, anchor: str, body: list[nodes.Element]) -> dict[str, Any]:
    """Return a section's paragraphs, its terms in bold type, and its other words.

    The other words are those of code and of folded answers. They are found, and never quoted.
    """
    paragraphs: list[str] = []
    terms = []
    unquoted: list[str] = []
    is_folded = False
    for block in body:
        for node in block.findall(nodes.TextElement):
            if isinstance(node, nodes.raw):
                tags = re.findall(r"</?details", node.astext())
                is_folded = tags[-1] == "<details" if tags else is_folded
            elif isinstance(node, nodes.literal_block):
                unquoted.append(node.astext())
            elif isinstance(node, nodes.paragraph):
                (unquoted if is_folded else paragraphs).append(_read_text(node))
            elif isinstance(node, nodes.strong) and not is_folded:
                terms.append(_read_text(node))
    words = " ".join(dict.fromkeys(_WORD.findall(" ".join(unquoted))))
    paragraphs = [text for text in paragraphs if not text.startswith("Download this notebook")]
    return {
        "heading": heading,
        "anchor": anchor,
        "paragraphs": paragraphs,
        "terms": terms,
        "words": words,
    }


def _list_glossary_entries(tree: nodes.document) -> Iterator[dict[str, str]]:
    """Yield each term of the glossary, with the page that its entry links to."""
    for paragraph in tree.findall(nodes.paragraph):
        links = list(paragraph.findall(addnodes.pending_xref))
        if links and isinstance(term := paragraph.next_node(nodes.strong), nodes.strong):
            page = links[-1]["reftarget"].removesuffix(".ipynb")
            yield {"term": _read_text(term), "page": page}


def _read_text(node: nodes.Node) -> str:
    """Return a node's text, with each formula between the brackets that MathJax looks for."""
    if isinstance(node, nodes.math):
        return rf"\({node.astext()}\)"
    if isinstance(node, nodes.raw):
        return ""
    if isinstance(node, nodes.Text):
        return node.astext().replace("\n", " ")
    return "".join(_read_text(child) for child in node.children)
