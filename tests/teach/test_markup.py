"""Students' Markdown and TeX, as text and then in a page opened from disk."""

import re
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise
from string import ascii_letters

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slt_teach._grading.reporting.markup import (
    LONGEST,
    definitions,
    mathjax_files,
    our_markdown,
    students_markdown,
)

from ..conftest import ROOT


def formulas(text):
    return list(map(unescape, re.findall("<span>(.*?)</span>", students_markdown(text), re.DOTALL)))


@pytest.mark.parametrize(
    "formula",
    [
        r"$a_1 * b_1 * c_{*}$",
        r"$\{x < y\} \\ \|z\|$",
        r"$\text{if $x_1$ and $y_1$}$",
        "$$\na\n\n- b\n=\n$$",
        "\\begin{align*}\na &= b \\\\[2pt]\n+ c\n\\end{align*}",
        r"\(a_1 * b * c\)",
        r"$\frac{1$",
    ],
)
def test_markdown_leaves_a_formula_as_typed(formula):
    assert formulas(f"So *this* {formula} and $z$.") == [formula, "$z$"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`$a` and `b$`", []),
        ("```\n$a$\n\n$b$\n```\n$c$", ["$c$"]),
        ("It costs $5.\n\nOr *$6*.", []),
        (r"\$5 and $a$", [r"\$", "$a$"]),
        ("$a$$b$", ["$a$", "$b$"]),
        (r"\\(a\\) \\[b\\]", [r"\(a\)", r"\[b\]"]),
        ("> $$\n> a\n> $$", ["$$\n a\n $$"]),
        ("| a |\n|--|\n| $|x|$ |", ["$|x|$"]),
    ],
)
def test_what_is_a_formula(text, expected):
    assert formulas(text) == expected


def test_only_our_own_html_is_html():
    text = "<details>**a**</details>"
    assert "<details>" in our_markdown(text)
    assert students_markdown(text) == "<p>&lt;details&gt;<strong>a</strong>&lt;/details&gt;</p>\n"


def test_a_cell_past_the_limit_is_shown_as_typed():
    assert students_markdown("*<" * LONGEST) == f"<pre>{'*&lt;' * LONGEST}</pre>"


def test_definitions_are_the_formulas_that_define():
    text = r"$\newcommand{\R}{\mathbb R}$ $x \in \R$ `$\def\a{b}$` $\left(\right)$"
    assert definitions(text) == [r"$\newcommand{\R}{\mathbb R}$"]


PIECES = [
    *"$`\n\"'<>[]()!\\*|{} \ue0000",
    *["$$", "```", "\n\n", "<script>", "<img src=x onerror=f()>", "&#xe000;", "javascript:f()"],
    *["[a](", "![a](", "http://a.test/", '$" onclick="f()$', "<http://a.test>", "```$<i>$\n"],
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=20))
def test_no_text_becomes_anything_but_prose(texts):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert re.fullmatch("p|span|a|em|strong|code|pre|br|hr|ul|ol|li|blockquote", tag)
            for name, value in attributes:
                assert name in {"href", "target", "rel", "class", "start"}
                assert name != "href" or value.startswith("http://")
                assert "<span" not in value

    for text in texts:
        Reader().feed(students_markdown(text))


@pytest.fixture
def typeset(chromium, tmp_path):
    """Each text in an element of its own, in a page with the policy of answers.html."""
    template = (ROOT / "slt_teach/_grading/reporting/templates/page.html").read_text("utf-8")
    policy = re.search("<meta http-equiv.*", template)[0]
    for name, content in mathjax_files().items():
        (tmp_path / name).write_bytes(content)

    def show(*texts):
        body = "".join(f'<div class="formulas">{students_markdown(text)}</div>' for text in texts)
        scripts = '<script src="typeset.js"></script><script src="tex-svg.js"></script>'
        page = f'<!doctype html><meta charset="utf-8">{policy}{body}{scripts}'
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        chromium.goto((tmp_path / "page.html").as_uri())
        chromium.wait_for_selector(".formulas:last-of-type mjx-container", state="attached")
        return chromium.locator(".formulas").all()

    return show


def glyphs(element):
    codes = element.locator("[data-c]").evaluate_all("all => all.map(each => each.dataset.c)")
    return "".join(chr(int(code, 16)) for code in codes)


def test_formulas_are_typeset_from_disk(typeset):
    bold, struck, red, aligned, broken = typeset(
        r"$\boldsymbol\beta$",
        r"$\require{cancel}\cancel{x}$",
        r"$\color{red}{x}$",
        r"\begin{align} 1 &= 2 \\ 3 &= 4 \end{align}",
        r"\$5, $\frac{1$, $x^1^2$ and $7$",
    )
    assert glyphs(bold) == "\N{MATHEMATICAL BOLD ITALIC SMALL BETA}"
    assert struck.locator("[data-mml-node=menclose] line").count() == 1
    assert glyphs(struck) == "\N{MATHEMATICAL ITALIC SMALL X}"
    assert red.locator("path").evaluate("path => getComputedStyle(path).fill") == "rgb(255, 0, 0)"
    assert (glyphs(aligned), aligned.locator("[data-mml-node=mtr]").count()) == ("1=23=4", 2)
    assert (glyphs(broken), broken.inner_text().strip()) == ("7", r"$5, $\frac{1$, $x^1^2$ and")


def test_a_formula_reaches_nothing_outside_its_answer(typeset, chromium):
    doubling = "".join(
        rf"\def\{a}{{\sqrt{{\{b}}}\sqrt{{\{b}}}}}" for a, b in pairwise(ascii_letters[:35])
    )
    runaways = [
        r"$\def\a{\a}\a$",
        r"$\def\a{\frac\a\a}\a$",
        rf"${doubling}\a$",
        r"\begin{alignat}{9999999999} a \end{alignat}",
    ]
    defining, *stopped, _, later = typeset(
        r"$\def\pi{3}\newcommand{\two}{2}\DeclareMathOperator{\sin}{1}\definecolor{red}{rgb}{0,0,1}"
        r"\label{a}$ $\pi\two\sin$",
        *runaways,
        r"$\href{javascript:f()}{x}$"
        r" $\mmlToken{mi}[href='javascript:f()',style='position:fixed']{x}$"
        r" $\bbox[position:fixed]{x}$ $\require{html}\style{position:fixed}{x}$",
        r"$\pi\sin\two\color{red}4\label{a}$",
    )
    assert glyphs(defining) == "321"
    assert [each.inner_text().strip() for each in stopped] == runaways
    assert chromium.locator("a, [style*=fixed]").count() == 0
    assert glyphs(later).replace("\u2061", "") == "\N{MATHEMATICAL ITALIC SMALL PI}sin\\two4"
    assert later.locator("[fill=red] [data-c='34']").count() == 1
