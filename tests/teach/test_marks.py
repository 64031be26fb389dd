"""The sheets of marks, as they come back from a spreadsheet, and beside marks from the browser."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slt_teach._grading.intake.files import normalize_name
from slt_teach._grading.record import mark_sheets
from slt_teach._grading.record.database import opened

from ..conftest import homework
from ..support.classes import enrol
from ..support.term import table

CLASS = [{"name": "Zoë", "lms_id": "12"}, {"name": "Zoë", "lms_id": "13"}, {"name": "=1+1"}]
CLEAN = "student,lms_id,q2,q5,comment\nZoë,12,1.5,0,Neat\nZoë,13,,,\n'=1+1,,,6,\n"


@pytest.fixture
def record(tmp_path):
    with opened(tmp_path) as record:
        enrol(record, homework("hw1"), CLASS)
        yield record


def read(record, text=None, name="marks.csv", encoding="utf-8"):
    """Each student's marks and comment, once this sheet is taken in."""
    if text is not None:
        (record.out / name).write_bytes(text.encode(encoding))
    with record.together():
        found = mark_sheets.read(record, record.students(), record.questions)
        mark_sheets.take_in(record, found, record.questions, {})
    grades = map(record.grade, ["s0", "s1", "s2"])
    return [
        ({id: m.points for id, m in g.marks.items() if m.points is not None}, g.student.comment)
        for g in grades
    ]


def in_browser(record, points):
    record.put(
        "s0", "q2", points, "Why?", version=record.grade("s0").mark("q2").version, digest="first"
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("1.5", "1,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("\n", ";marker, if any\n"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("1.5", '"1,50"'),
        CLEAN.replace("\n", "\n,,,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", ",marker\n").replace("1.5", "1.5E+00"),
        "sep=,\nMarks for each student,,,,\n\n" + CLEAN,
        CLEAN.replace("'", "").replace("ë", "e\u0308").replace("student", "Student"),
        "q5,q2,comment,lms_id,student\n6,,,,=1+1\n,,,13,Zoë\n0,1.5,Neat,12,Zoë",
    ],
)
def test_every_way_of_saving_gives_the_same_marks(record, text):
    assert read(record, text) == [({"q2": 1.5, "q5": 0}, "Neat"), ({}, ""), ({"q5": 6}, "")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5", "7", "row 2, column q2: 7 is more than the question's 6"),
        ("1.5", "-1", "'-1' is not a mark"),
        ("1.5", "nan", "'nan' is not a mark"),
        ("1.5", "01-May", "'01-May' is not a mark"),
        ("1.5", "1,5", "row 2 has a cell under no heading"),
        ("Zoë,12", "Zoe,12", "no student is called 'Zoe'"),
        ("Zoë,13,", "Zoë,12,2", "two marks for q2"),
        ("q5", "q1", "has a column 'q1'"),
        ("q5", "q2", "once each"),
        ("student", "name", "has no header"),
        ("Neat", '"Neat', "line 4"),
    ],
)
def test_a_slip_is_named_and_never_guessed_at(record, old, new, message):
    with pytest.raises(ValueError, match=message):
        read(record, CLEAN.replace(old, new))


def test_the_id_is_needed_only_between_namesakes(record):
    with pytest.raises(ValueError, match="with lms_id blank"):
        read(record, "student,q2\nZoë,3")
    record.save(replace(record.student("s1"), name="Zoe"))
    assert read(record)[0] == ({"q2": 3}, "")


def test_another_encoding_is_named(record):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(record, CLEAN, encoding="cp1252")


@pytest.mark.parametrize("name", ["Marks.csv", "MARKS-2.CSV", "marks.tsv"])
def test_a_sheet_under_a_like_name_is_read(record, name):
    assert read(record, CLEAN.replace(",", "\t"), name)[2] == ({"q5": 6}, "")


@pytest.mark.parametrize("name", ["marks.xlsx", "Marks.ods", "marks-2.xls", "marks (1).numbers"])
def test_a_workbook_is_named_and_never_ignored(record, name):
    with pytest.raises(ValueError, match=re.escape(name)):
        read(record, "PK", name)


def test_a_sheet_and_the_browser_never_silently_overwrite_each_other(record):
    read(record, CLEAN)
    in_browser(record, 4)
    assert read(record, CLEAN.replace("Neat", "Tidy"))[0] == ({"q2": 4, "q5": 0}, "Tidy")
    with pytest.raises(
        ValueError, match=r"row 2, column q2 gives Zoë \(12\) 2, and `slt mark` has 4"
    ):
        read(record, CLEAN.replace("1.5", "2"))
    assert read(record, CLEAN.replace("1.5", ""))[0][0] == {"q2": 4, "q5": 0}
    assert record.grade("s0").mark("q2").comment == "Why?"


def test_only_an_emptied_cell_takes_a_mark_back(record):
    read(record, CLEAN)
    assert read(record, CLEAN.replace("1.5", "2").replace(",0,", ",,"))[0][0] == {"q2": 2}
    (record.out / "marks.csv").unlink()
    assert read(record, "student,lms_id,q2\nZoë,12,", "marks-2.csv")[0][0] == {"q2": 2}


@given(st.text("=+-@0123.,;\"' eé字", min_size=1).map(normalize_name).filter(bool))
def test_any_name_comes_back_from_its_own_sheet_and_is_never_a_formula(tmp_path_factory, name):
    with opened(tmp_path_factory.mktemp("marks")) as record:
        enrol(record, homework("hw1"), [{"name": name}])
        sheet = mark_sheets.add_sheet(record, set())
        assert table(sheet)[0]["student"][0] not in "=+-@"
        record.set_fact("sheets", {})
        assert mark_sheets.read(record, record.students(), record.questions).listed == {"s0"}
