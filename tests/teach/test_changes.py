"""The homework's source is edited during term, and no mark is misplaced."""

import nbformat
import pytest

from ..support.submissions import submission
from ..support.term import saved, work

MARKS = "student,lms_id,q2,q3b,q5,q6a,comment\nAna,,6,1,3,2,\nBo,,,,,,\n"
SWAP = "name: q2", "name: x", "name: q5", "name: q2", "name: x", "name: q5"
SWAP_CODED = "name: q1", "name: x", "name: q6b", "name: q1", "name: x", "name: q6b"
REWORD = (
    "## 2. Leaving a point out, without refitting",
    "## 2. One point left out",
    "Let $\\hat y_i$ be",
    "Write $\\hat y_i$ for",
)


@pytest.fixture
def marked(term):
    term.grade({"Ana.ipynb": work(), "Bo.ipynb": work("mistaken")})
    term.sheet(MARKS)
    term.grade()
    assert term.rows("score", "score_is")["Ana"] == "30 final"
    return term


def add_a_coded_question(term):
    notebook = nbformat.read(term.source, 4)
    raw, code = nbformat.v4.new_raw_cell, nbformat.v4.new_code_cell
    notebook.cells[-1:-1] = [
        raw("# BEGIN QUESTION\nname: q7\npoints: 2"),
        nbformat.v4.new_markdown_cell("## 7. A gift\n\nSet `gift` to one."),
        *(raw("# BEGIN SOLUTION"), code("gift = 1  # SOLUTION"), raw("# END SOLUTION")),
        raw("# BEGIN TESTS"),
        code("def test_q7(gift):\n    assert gift == 1\n\n\ntest_q7(gift)  # IGNORE"),
        *(raw("# END TESTS"), raw("# END QUESTION")),
    ]
    nbformat.write(notebook, term.source)


def test_a_reworded_prompt_flags_no_answer(marked):
    marked.edit(*REWORD)
    assert "The prompt of q2 has changed. Its marks stay: Ana." in marked.grade()
    marked.grade({"Ana.ipynb": work(q1="")})  # a resubmission, still on the old wording
    assert marked.rows("score", "score_is")["Ana"] == "26 final"
    assert "own cell" not in (marked.out / "answers.html").read_text("utf-8")


def test_changed_points_rescale_the_marks_once_and_say_so(marked):
    marked.edit("name: q2\nmanual: true\npoints: 6", "name: q2\nmanual: true\npoints: 4")
    said = marked.grade()
    assert (
        "q2 was worth 6 points, and is now worth 4. Its marks are rescaled in proportion: Ana."
        in said
    )
    marked.sheet(MARKS.replace("Bo,,", "Bo,,3"))
    assert "worth" not in marked.grade()
    assert marked.rows("q2", "max_score") == {"Ana": "4 38", "Bo": "3 38"}
    assert "is now worth 4" in (marked.out / "summary.html").read_text("utf-8")


def test_marks_follow_their_questions_when_names_are_swapped(marked):
    marked.edit(*SWAP)
    assert "q2 is now called q5. Its marks follow it: Ana." in marked.grade()
    assert marked.rows("q5", "q2", "score_is")["Ana"] == "6 3 final"
    marked.sheet(MARKS.replace("Bo,,", "Bo,,4"))  # the marker goes on under the old headings
    marked.grade()
    assert marked.rows("q5", "q2") == {"Ana": "6 3", "Bo": "4 "}
    marked.sheet(MARKS.replace("q2,q3b,q5", "q5,q3b,q2").replace("Bo,,", "Bo,,5"))  # or mends them
    marked.grade()
    assert marked.rows("q5", "q2") == {"Ana": "6 3", "Bo": "5 "}


@pytest.mark.parametrize("graded_before", [True, False])
def test_an_old_copy_is_read_by_its_prompts_and_not_by_its_names(term, graded_before):
    files = {"Ana.ipynb": work(q2="On leaving out.", q5="On the flaw.")}
    if graded_before:
        term.grade(files)
    term.edit(*SWAP, *SWAP_CODED, *REWORD)
    term.grade(files)
    assert term.rows("score", "notes") == {"Ana": "18 "}
    page = (term.out / "answers.html").read_text("utf-8")
    places = [
        page.index(s) for s in ['id="q5"', "On leaving out.", 'id="q3b"', 'id="q2"', "On the flaw."]
    ]
    assert places == sorted(places)


@pytest.mark.parametrize("graded_before", [True, False])
def test_a_new_question_is_no_zero_for_those_who_never_had_it(term, graded_before):
    if graded_before:
        term.grade({"Ana.ipynb": work()})
    add_a_coded_question(term)
    solved, skipped = term.handout(), term.handout()
    next(cell for cell in solved.cells if cell.source == "gift = ...").source = "gift = 1"
    skipped.cells = [cell for cell in skipped.cells if not cell.id.startswith("q7")]
    said = term.grade({"Ana.ipynb": work(), "Bo.ipynb": saved(solved), "Cy.ipynb": saved(skipped)})
    assert term.rows("q7") == {"Ana": "", "Bo": "2", "Cy": "0"}
    assert "q7 is not in the copy that was handed in by Ana." in said
    term.sheet(MARKS)
    term.grade()
    assert term.rows("score", "score_is")["Ana"] == "30 provisional"


def drop_the_first_two_questions(term):
    notebook = nbformat.read(term.source, 4)
    starts = [i for i, cell in enumerate(notebook.cells) if "BEGIN QUESTION" in cell.source]
    del notebook.cells[starts[0] : starts[2]]
    nbformat.write(notebook, term.source)


def test_marks_that_are_typed_while_their_question_is_away_keep_its_scale(marked):
    whole = marked.source.read_bytes()
    drop_the_first_two_questions(marked)
    marked.grade()
    marked.sheet(MARKS.replace("Bo,,", "Bo,,3"))
    marked.grade()
    marked.source.write_bytes(whole)
    marked.grade()
    assert marked.rows("q2") == {"Ana": "6", "Bo": "3"}


def test_a_new_question_does_not_inherit_the_marks_of_a_dropped_namesake(marked):
    marked.mark("Ana", "q1", 1, reason="Copied.")
    drop_the_first_two_questions(marked)
    marked.grade()
    add_a_coded_question(marked)
    marked.edit("name: q7", "name: q1")
    assert "q1 is not in the copy that was handed in by Ana, Bo." in marked.grade()
    assert marked.rows("q1") == {"Ana": "", "Bo": ""}


def test_a_dropped_question_keeps_its_marks_for_its_return(marked):
    whole = marked.source.read_bytes()
    drop_the_first_two_questions(marked)
    marked.edit("name: q5", "name: q2")
    assert "q2 has gone" in marked.grade()
    assert marked.rows("q2", "score", "max_score", "notes")["Ana"] == "3 20 30 "
    marked.source.write_bytes(whole)
    marked.grade()
    assert marked.rows("q2", "q5", "score", "score_is")["Ana"] == "6 3 30 final"


def test_a_changed_check_regrades_the_whole_class_and_names_whom_it_moved(marked):
    marked.edit("assert_allclose([intercept, *np.ravel(slopes)], expected, atol=1e-4)", "pass")
    assert "The automatic points have changed for Bo." in marked.grade({"Cy.ipynb": work()})
    assert marked.rows("q1") == {"Ana": "4", "Bo": "3", "Cy": "4"}


def test_a_name_in_capitals_gets_its_marks(term):
    term.edit("name: q2", "name: Q7")
    term.grade({"Ana.ipynb": saved(submission("hw1"))})
    term.sheet((term.out / "marks.csv").read_text("utf-8").replace("Ana,,", "Ana,,5"))
    term.grade()
    assert term.rows("Q7") == {"Ana": "5"}
