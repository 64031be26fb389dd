"""The class changes while a tab is open, or after it was marked."""

import re
import shutil
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from slt_teach._grading.record.database import STATE
from slt_teach._grading.record.results import COMMENT, ELSEWHERE, PENALTY, Student

from ...support.marking import press, serving, settled
from ...support.term import work
from .steps import alter, fields, give, mark, marks, resubmit, said, who, write


def test_a_mark_that_looks_unchanged_is_still_checked_against_the_record(record, start):
    give(record, "s0", "q2", 4)
    give(record, "s1", "q2", 4)
    page = start()
    press(page, "ArrowLeft", "ArrowLeft")
    give(record, "s0", "q2", 2)
    mark(page, "4")
    assert page.locator(".both td").all_inner_texts()[:2] == ["2", "4"]
    press(page, "m", "ArrowLeft")
    assert marks(record, "q2")[:2] == [4, 4]

    resubmit(record, "s1")
    mark(page, "4")
    assert "the work has changed" in page.inner_text("#problem")
    assert (who(page), record.grade("s1").unconfirmed) == ("Bo Okafor", ["q2"])
    press(page, "Enter", "ArrowLeft", "Enter")
    assert record.grade("s1").unconfirmed == []
    assert record.grade("s1").mark("q2").version == 2  # The last Enter had nothing to store.


def test_a_mark_goes_to_its_student_when_others_come_and_go(record, start):
    page = start()
    press(page, "ArrowRight")
    record.save(Student("new", "Al First"))
    alter(record, "s0", removed=True)
    alter(record, "s1", name="Zed Okafor")
    mark(page, "5 Still yours.")
    assert said(record, "s1", "q2") == (5, "Still yours.", "")


def test_a_mark_with_no_place_says_why_and_can_still_be_read(record, start):
    page = start()
    alter(record, "s0", removed=True)
    mark(page, "3 For Ana.")
    assert "Not saved: this student is no longer in the class" in page.inner_text("#problem")
    press(page, "Escape", ";n")
    assert who(page) == "Bo Okafor"

    record.set_fact("questions", [asdict(q) for q in record.questions if q.id != "q2"])
    mark(page, "2 For Bo.")
    assert "Not saved: the homework no longer has" in page.inner_text("#problem")
    press(page, "Escape", ";l", "u")
    assert page.locator("dialog .said").all_inner_texts() == ["3", "For Ana."]
    press(page, "Escape", "u")
    assert page.locator("dialog .said").all_inner_texts() == ["2", "For Bo."]
    press(page, "x")
    assert page.inner_text("#tools .tag") == "1 unsaved"


def test_a_comment_on_an_earlier_answer_is_confirmed_with_its_mark(record, start):
    for key in "s0", "s1", "s2", "s3":
        give(record, key, "q2", 2, "No last step.")
        resubmit(record, key)
    page = start()
    assert "Enter confirms the mark and its comment" in page.inner_text(".notice")
    assert "on the earlier work" in page.inner_text(".form")
    press(page, "Enter")
    mark(page, "6")  # With other points, Enter alone does not keep the comment.
    press(page, "Enter")
    assert "No last step." in page.inner_text("dialog")
    assert said(record, "s1", "q2") == (2, "No last step.", "")
    press(page, "x", "3", "Enter", "y")
    mark(page, "4 Nearly.")  # A comment that was edited has been read.
    assert [said(record, f"s{i}", "q2")[:2] for i in range(4)] == [
        (2, "No last step."),
        (6, ""),
        (3, "No last step."),
        (4, "No last step. Nearly."),
    ]
    assert not any(grade.unconfirmed for grade in record.grades())
    assert fields(page) == ["", "", ""]


def test_a_comment_with_no_points_is_brought_up_when_its_work_changes(record, start):
    give(record, "s2", "q1", None, "Avoid the loop.")
    resubmit(record, "s2", "q1")
    page = start()
    press(page, ";l")
    assert "confirm" in page.locator(".class tbody tr").first.inner_text()
    press(page, *["ArrowUp"] * 6, "Enter")
    assert "Enter confirms the comment" in page.inner_text(".work")
    press(page, "Enter")
    assert "confirm" not in page.inner_text("main")
    assert said(record, "s2", "q1") == (None, "Avoid the loop.", "")


def test_text_under_no_question_is_open_when_it_may_be_what_changed(record, start):
    give(record, "s0", "q2", 0)
    resubmit(record, "s0")
    write(record, "s0", ELSEWHERE, "Here is my proof at last.")
    assert "Here is my proof at last." in start().inner_text(".work")


def test_a_penalty_is_confirmed_or_refused_when_the_lateness_is_gone(record, start):
    alter(record, "s2", late=True)
    for key in "s0", "s1":
        give(record, key, PENALTY, 4, "Late.")
        alter(record, key, doubted_penalty=1)
    page = start()
    press(page, ";l", "Enter")
    assert "This penalty was for an earlier copy" in page.inner_text(".work")
    press(page, "Enter", ";n", "0", "Enter", "x", ";n")
    assert [said(record, key, PENALTY)[:2] for key in ("s0", "s1")] == [(4, "Late."), (0, "")]
    assert not any(grade.unconfirmed for grade in record.grades())

    alter(record, "s2", late=False)  # An on-time copy turns up while the student is open.
    mark(page, "4")
    assert "the work has changed" in page.inner_text("#problem")
    assert (who(page), marks(record, PENALTY)[2]) == ("Cy Novak", None)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot replace an open file")
def test_a_mark_is_refused_if_the_class_was_made_anew(record, start):
    page = start()
    path = record.out / STATE / "class.sqlite"
    copy = shutil.copy(path, record.out / "copy")
    Path(copy).replace(path)  # The server still has the old file open.
    mark(page, "3")
    assert re.match("Not saved: .*Start slt mark again", page.inner_text("#problem"))
    assert fields(page)[0] == "3"


def test_a_tab_stays_open_while_slt_grade_changes_the_class(term, chromium):
    page = chromium
    term.grade({"Bo.ipynb": work(), "Cy.ipynb": work()})
    term.mark("Bo", COMMENT, None, "Check q1 again.")
    with serving(term.out) as (address, _):
        page.goto(address)
        settled(page)
        term.grade({"Ana.ipynb": work(), "Bo.ipynb": work(q1="one = 1")})
        mark(page, "5 Good.")
        assert (who(page), term.rows().keys()) == ("Cy", {"Ana", "Bo", "Cy"})
        press(page, ";l")
        assert "confirm the comment in Overall" in page.inner_text(".class tbody tr >> nth=0")
    term.grade()
    assert term.rows("q2") == {"Ana": "", "Bo": "5", "Cy": ""}
