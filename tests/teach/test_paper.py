"""Markdown and TeX as a PDF, read back by pypdf."""

import io
import random
import string
import unicodedata

import nbformat
import pytest

pytest.importorskip("typst", reason="it has no wheel for Windows on ARM")

from PIL import Image
from pypdf import PdfReader

from slt_teach._paper.document import Document
from slt_teach._paper.markdown import FORMULA, make_element, read_markdown

from ..support import shipped


def typeset(tree, definitions=""):
    document = Document("", {})
    document.add(tree, "the test", definitions=definitions)
    return PdfReader(io.BytesIO(document.compile()))


def squeezed(pdf):
    """The text without spaces, and with the letters of formulas as plain ones."""
    text = unicodedata.normalize("NFKC", "".join(page.extract_text() for page in pdf.pages))
    return "".join(text.replace("\u200b", "").replace("\ufe00", "").split())


def locate_letters(tex):
    """The height on the page of each piece of a displayed formula."""
    heights = {}

    def visit(text, matrix, text_matrix, *_):
        height = matrix[3] * text_matrix[5] + matrix[5]
        heights.update(dict.fromkeys(unicodedata.normalize("NFKC", text), height))

    typeset(read_markdown(f"$${tex}$$")).pages[0].extract_text(visitor_text=visit)
    return heights


def test_a_column_keeps_its_side_and_a_picture_its_width():
    def find_left_edge(rule):
        edges = {}

        def visit(text, matrix, text_matrix, *_):
            edges[text.strip()] = matrix[0] * text_matrix[4] + matrix[4]

        table = read_markdown(f"| A long heading |\n|{rule}|\n| 7 |")
        typeset(table).pages[0].extract_text(visitor_text=visit)
        return edges["7"]

    assert find_left_edge("--") < find_left_edge(":-:") < find_left_edge("--:")

    picture = io.BytesIO()
    Image.new("RGB", (900, 90)).save(picture, "png")
    document = Document("", {})
    document.add(read_markdown('<img src="a" width="200">'), "", lambda _: picture.getvalue())
    steps = PdfReader(io.BytesIO(document.compile())).pages[0].get_contents().operations
    assert [150, 15] in [[values[0], abs(values[3])] for values, name in steps if name == b"cm"]


def test_every_formula_of_the_course_is_set():
    formulas = {}
    for path in shipped.FOR_STUDENTS:
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "markdown":
                tree = read_markdown(cell.source)
                assert "$" not in tree.get_text(), path
                formulas |= {each["tex"]: each for each in tree.find_all(FORMULA)}
    assert len(formulas) > 3000
    paragraphs = [make_element("p", formula) for formula in formulas.values()]
    assert len(typeset(make_element("div", *paragraphs)).pages) > 50


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\bigl\|x\bigr\| \le \ln 1{,}000", "‖x‖≤ln1,000"),
        (r"1 + \dots + n, \dots", "1+⋯+n,..."),
        (r"\begin{cases} a & \text{if $b$} \\[2ex] c \end{cases}", "acifb"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "a=bc=d"),
        (r"\arg\max x \label{eq} \tag{7}", "argmaxx(7)"),
        (r"\boxed{a} \phantom{b} \textcolor{red}{c}", "ac"),
        (r"\risk", "R"),
        (r"\begin{bmatrix} a \end{bmatrix}^2", "[a]2"),
        (r"\DeclareMathOperator*{\am}{arg\,min} \am_x", "argminx"),
        (r"\def\f#1#2{#2-#1} \f a{\risk b}", "Rb−a"),
    ],
)
def test_a_formula_shows_what_tex_would(tex, shown):
    pdf = typeset(read_markdown(f"$${tex}$$"), r"\newcommand{\risk}{\mathcal R}")
    assert squeezed(pdf).removeprefix("{") == shown


def test_a_letter_is_italic_unless_it_is_asked_to_be_upright():
    text = typeset(read_markdown(r"$\mathrm{d}x$")).pages[0].extract_text()
    assert "".join(text.split()) == "d\N{MATHEMATICAL ITALIC SMALL X}"


def test_indices_and_fractions_are_the_right_way_up():
    at = locate_letters(r"x_i^n + \frac ab + f''^2")
    assert at["n"] > at["x"] > at["i"]
    assert at["a"] > at["x"] > at["b"]
    assert at["2"] > at["f"]


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\foo x", r"the command \\foo is not known"),
        (r"\frac{a", "braces do not match"),
        (r"\frac a", "lacks one of its parts|not complete"),
        (r"\def\a{\a} \a", "by means of itself"),
        ("x^", "not complete"),
        (r"\begin{tikzcd}a\end{tikzcd}", "environment tikzcd"),
        (r"\hspace{1ex}", "the space"),
    ],
)
def test_a_formula_that_cannot_be_set_is_named_with_its_place(tex, cause):
    with pytest.raises(ValueError, match=f"the test: the formula .* cannot be set: .*({cause})"):
        typeset(read_markdown(f"${tex}$"))


def test_any_text_stays_text():
    rng = random.Random(0)
    pieces = [*string.punctuation, "#panic()", "//", "/*", "\\u{41}", "<a>", "@a", "1. ", "\n= "]
    pieces = [piece for piece in pieces if piece not in "'\""]  # Those are curled.
    texts = ["".join(rng.choices(pieces, k=8)) for _ in range(40)]
    for name in "p", "code", "pre", "strong", "h2", "ul", "unknown":
        tree = make_element("div", *[make_element("p", make_element(name, t)) for t in texts])
        shown = squeezed(typeset(tree)).replace("•", "")
        assert shown == "".join("".join(texts).split()), name


def test_typst_in_a_formula_or_in_html_is_not_run():
    source = r"""
$\text{a") #panic() ("}$ $\operatorname{std.panic}()$ $\#panic()$

<typst call function="panic">b</typst> <script>hidden</script><!-- hidden -->
<a href='https://example.org/")#panic()'>c</a> <ol start="panic()"><li>d</li></ol>

```{=typst}
#panic()
```
"""
    shown = squeezed(typeset(read_markdown(source)))
    assert shown == 'a")#panic()("std.panic()#panic()bc1.d#panic()'


def test_dollars_in_code_are_no_formula_and_a_bar_in_a_formula_ends_no_cell():
    source = "`$a$` \\$5\n\n    $b$\n\n| h |\n|---|\n| $|x|$ |"
    assert squeezed(typeset(read_markdown(source))) == "$a$$5$b$h|x|"
