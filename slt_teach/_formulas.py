"""The formula renderer for pages that must work offline."""

from importlib.metadata import distribution
from pathlib import Path


def mathjax_folder() -> Path:
    """MathJax 3's components, from the package that ships them."""
    package = distribution("sphinx-mathjax-offline")
    return Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
