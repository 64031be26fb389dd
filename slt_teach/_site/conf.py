"""Sphinx's settings for the website."""

import re
from typing import Any

project = html_title = "Statistical learning theory, live"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx.ext.githubpages"]
exclude_patterns = ["_downloads", "_extra", "_static"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "amsmath", "attrs_block"]
myst_heading_anchors = 3
smartquotes_action = "q"
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_default_options = {"exclude-members": "set_score_request"}  # scikit-learn adds it
autodoc_preserve_defaults = True
viewcode_follow_imported_members = True

# A page must load under 1.5 MB. That leaves no room for a Bootstrap theme, or for one of MathJax's
# all-in-one files, so we use a light theme and load only the components that the chapters need.
html_theme = "furo"
html_static_path = ["_static"]
html_extra_path = ["_extra"]
html_css_files = ["figure.css", "course.css"]
html_js_files = [("site.js", {"defer": "defer"})]
html_copy_source = html_show_copyright = False
html_show_search_summary = False  # summaries are fetched, which a page opened from disk may not do
mathjax_path = "mathjax/startup.js"
mathjax4_config = {  # Sphinx's name for it; the components are those of MathJax 3
    "loader": {
        "load": [
            "input/tex-base",
            "[tex]/ams",
            "[tex]/boldsymbol",
            "output/chtml",
            "a11y/assistive-mml",
        ]
    },
    "tex": {"packages": ["base", "ams", "boldsymbol"]},
}


def _plain_docstring(
    _app: Any, _what: str, _name: str, _obj: Any, _options: Any, lines: list[str]
) -> None:
    """Our docstrings are plain text, for `KNN??`. Keep their tables, and escape their formulas."""
    result: list[str] = []
    for paragraph in filter(None, "\n".join(lines).strip("\n").split("\n\n")):
        if re.search(r"^ |\S  +\S", paragraph, re.MULTILINE):
            result += [
                ".. code-block:: text",
                "",
                *(f"   {line}" for line in paragraph.split("\n")),
            ]
        else:
            parts = re.split(r"(`[^`]*`)", " ".join(paragraph.split()))
            parts[::2] = [re.sub(r"([|*_\\])", r"\\\1", part) for part in parts[::2]]
            result.append("".join(parts))
        result.append("")
    lines[:] = result


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", _plain_docstring)
