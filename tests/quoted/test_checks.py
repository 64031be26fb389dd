"""The checks themselves, on a made-up chapter."""

from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from . import checks, prose
from .precision import Down, Each, Near, Up
from .stored import Chapter
from .tables import Cell

VARIANCE = "A rate of 0.01 has a variance 25 times smaller."
BEST = "The best of 3 is $k = 7$, and its risk is 0.247."
SETTING = "Take $N = 200$ and $k = 9$, with 0.3 for testing."
TEXT = {"first": f"{VARIANCE} {BEST}", "second": SETTING}
TABLE = SimpleNamespace(
    CELLS={
        "first": Cell(
            {
                "variance <25> times smaller": lambda: 0.25 / (0.01 * 0.99),
                "best k <7>, with risk <0.247>": lambda: (7, 0.2468),
            },
            others="0.01 3",
        )
    },
    GIVEN="0.3 200",
)


def check(text, printed=""):
    cells = [new_code_cell(outputs=[new_output("stream", text=printed)])]
    cells += [new_markdown_cell(source, id=cell_id) for cell_id, source in text.items()]
    return checks.check_text(Chapter(cells), TABLE)


def replace(old, new):
    assert old in " ".join(TEXT.values())
    return {cell_id: source.replace(old, new) for cell_id, source in TEXT.items()}


REWORDINGS = {
    "none": TEXT,
    "another word": replace("25 times smaller", "25 times lower"),
    "other words": replace(VARIANCE, "Divide the variance by **25** if the rate is 1 per cent."),
    "a number as a word": replace("$k = 7$", "seven neighbours"),
    "fewer decimals": replace("0.247", "about 0.25"),
    "a percentage": replace("0.247", "24.7%"),
    "sentences reordered": TEXT | {"first": f"{BEST} {VARIANCE}"},
    "a sentence added": replace(BEST, f"{BEST} Spend 20 minutes on it, in groups of 4."),
    "a reference added": replace(BEST, f"{BEST} See Thm. 3.2 on page 140 of the book of 2014."),
    "a sentence repeated": TEXT | {"second": f"{SETTING} {BEST}"},
    "a sentence deleted": replace(VARIANCE, ""),
    "a sentence moved": {"first": BEST, "second": f"{VARIANCE} {SETTING}"},
    "sentences exchanged": {"first": f"{BEST} {SETTING}", "second": VARIANCE},
    "a cell split": {"first": VARIANCE, "new": BEST, "second": SETTING},
    "a cell split into two new ones": {"new": VARIANCE, "newer": BEST, "second": SETTING},
    "cells merged": {"first": f"{VARIANCE} {BEST} {SETTING}"},
    "a cell moved": dict(reversed(TEXT.items())),
    "a cell deleted": {"second": SETTING},
}


@pytest.mark.parametrize("text", REWORDINGS.values(), ids=REWORDINGS)
def test_rewording_breaks_nothing(text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("25", "35"),
        ("7", "8"),
        ("7", "9"),  # which another cell has
        ("7", "3"),  # which this cell has
        ("0.247", "0.274"),
        ("0.247", "0.24"),
        ("0.247", "0.3"),  # which is given
    ],
)
def test_a_changed_result_is_reported_with_its_cell_and_the_right_number(right, wrong):
    faults = check(replace(f" {right}", f" {wrong}"))
    assert faults
    for fault in faults:
        assert fault.startswith("Cell 2 from the top (id first)")
        assert fault.endswith(f"It has {wrong} where the code gives {right}.")


def test_a_result_that_has_left_its_cell_is_still_checked():
    text = {"new": VARIANCE.replace("25", "35"), "newer": BEST.replace("0.247", "0.274")}
    variance, risk = check(text)
    assert "35 times smaller" in variance and variance.endswith("where the code gives 25.")
    assert risk.endswith("Nothing in this chapter gives 0.274.")


def test_a_change_is_caught_even_if_the_cell_has_the_same_number_for_another_reason():
    table = SimpleNamespace(CELLS={"a": Cell({"best <7>": lambda: 7}, others="7")}, GIVEN="")
    chapter = Chapter([new_markdown_cell("Of the 7, the best is 8.", id="a")])
    (fault,) = checks.check_text(chapter, table)
    assert fault.endswith("It has 8 where the code gives 7.")


def test_a_new_number_must_be_listed_or_printed_with_three_digits():
    text = TEXT | {"new": "We find 0.164, 0.16, 0.555, 12.5% and 300."}
    faults = check(text, printed="0.1637 0.125")
    assert [fault.split()[-1] for fault in faults] == ["0.16.", "0.555.", "300."]


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (0.06655, "0.067", "0.066"),
        (0.2501, "0.25", "0.251"),
        (0.145, "14.5%", "14.6%"),
        (-0.524, "-0.52", "0.52"),
        (14_979, "14,979", "14,978"),
        (6.3, "six", "seven"),
        (Near(5612, 100), "5,600", "5,601"),
        (Up(0.021), "0.03", "0.02"),
        (Down(4.9), "4", "5"),
        (Each([0.18, 0.22]), "0.2", "0.18"),
    ],
)
def test_a_result_is_compared_with_the_code_as_precisely_as_it_is_quoted(value, right, wrong):
    cell = Cell({f"it is <{right}>": lambda: value, f"it is <{wrong}>": lambda: value})
    (fault,) = checks.check_values(SimpleNamespace(CELLS={"a": cell}), include_slow=False)
    assert f"has {wrong}, but the code gives {value}" in fault


def test_a_slow_result_is_computed_only_on_request():
    table = SimpleNamespace(CELLS={"a": Cell(slow={"it is <0.4>": lambda: 0.3})})
    assert checks.check_values(table, include_slow=False) == []
    assert len(checks.check_values(table, include_slow=True)) == 1


def test_references_years_addresses_and_code_hold_no_numbers():
    text = (
        r"By Theorem 10.1, Figures 2.6, 2.7 and 2.8 and [it](a1.5.html), *PNAS* 116 (2019), "
        r"(Springer, 2009): 12 of 2000 have $x \le0.5$ in $[0,0.25]$, or 5%. See Section 2.3, 0.75."
        " Since 1958, six are $-1{,}400$.\n```python\nprint(0.123)\n```"
    )
    found = [number.text for number in prose.find_numbers(prose.plain(text))]
    assert found == ["12", "2000", "0.5", "0", "0.25", "5%", "0.75", "six", "-1,400"]


def test_the_code_of_a_folded_answer_is_found_by_its_code_and_not_by_its_words():
    answer = new_markdown_cell("It doubles x.\n```python\nprint(2 * x)\n```")
    chapter = Chapter([new_code_cell("x = 21"), answer])
    assert chapter.run("2 * x").printed == (42,)
    with pytest.raises(AssertionError, match="0 pieces of code"):
        chapter.run("It doubles")
