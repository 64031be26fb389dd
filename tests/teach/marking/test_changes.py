"""The class changes while a tab is open, or after it was marked."""

from dataclasses import asdict

from slt_teach._grading.record.results import Student

from ...support.marking import press
from .steps import alter, fields, give, mark, marks, resubmit, said, who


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
