"""What the summary and the feedback say of a class."""

import re

import pytest

from slt_teach._grading.record.database import opened
from slt_teach._grading.reporting import pages
from slt_teach._grading.reporting.gradebook import remember

from ..conftest import homework
from ..support.classes import enrol
from ..support.lms import Canvas, people


@pytest.fixture
def record(tmp_path):
    with opened(tmp_path) as record:
        yield record


def test_the_summary_starts_with_those_who_have_no_score_or_no_work(record):
    untouched = {"blank": ["q2", "q3b", "q5", "q6a"], "points": {"q1": 0}}
    students = [{"name": "Ana", "late": True}, {"name": "Bo"} | untouched, {"name": "Cy"}]
    enrol(record, homework("hw1"), [*students, {"name": "Di", "status": "timeout"}])
    pages.write_summary(record, record.grades(), [], [])
    listed = re.findall(r">(\w+)</a>: (.*)</p>", (record.out / "summary.html").read_text("utf-8"))
    assert [name for name, _ in listed] == ["Di", "Bo", "Ana"]
    assert "the wrong file" in listed[1][1]


def test_feedback_for_canvas_has_the_name_from_the_gradebook(record):
    lms = Canvas(people())
    enrol(record, homework("hw1"), [lms.student(lms.people[0]), {"name": "Ed", "lms_id": "312"}])
    (export := record.out / "export.csv").write_bytes(lms.export())
    remember(record, export, "hw1")
    pages.write_feedback(record, record.grades())
    for key, name in ("s0", "Ana Díaz"), ("s1", "Ed"):
        assert f"<h1>hw1: {name}</h1>" in (record.out / f"feedback/{key}.html").read_text("utf-8")
