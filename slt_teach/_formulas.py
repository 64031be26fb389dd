"""The formula renderer for pages that must work offline."""

from importlib.metadata import distribution
from pathlib import Path


def mathjax_folder() -> Path:
    """Return the folder of MathJax 3's components, in the package that ships them."""
    package = distribution("sphinx-mathjax-offline")
    return Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
