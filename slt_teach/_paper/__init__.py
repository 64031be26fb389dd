"""Markdown with formulas as a PDF, with no TeX installation. It knows nothing of the course.

`markdown` reads a text into a tree of HTML elements, which the caller may change. `document`
writes such trees as Typst and compiles them. The author's text reaches Typst only through the
functions in `literals`, so it is never run as code.
"""
