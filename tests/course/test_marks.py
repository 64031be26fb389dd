"""The sheet of marks, as it comes back from a spreadsheet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slt_helpers.course._grading import sheets
from slt_helpers.course._grading.submissions import Submission, plain

from ..conftest import homework

CLASS = {("Zoë", "12"), ("Zoë", "13"), ("=1+1", "")}
CLEAN = "student,lms_id,q2,q5,comment\nZoë,12,1.5,0,Neat\nZoë,13,,,\n'=1+1,,,6,\n"


def read(folder, text, encoding="utf-8"):
    (folder / "marks.csv").write_bytes(text.encode(encoding))
    marks = sheets.read_marks(folder, homework("hw1"), CLASS)
    return {key: (entry.points, entry.comments) for key, entry in marks.items()}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("1.5", "1,5"),
        CLEAN.replace(",", "\t"),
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
def test_every_way_of_saving_gives_the_same_marks(tmp_path, text):
    assert read(tmp_path, text) == {
        ("Zoë", "12"): ({"q2": 1.5, "q5": 0}, ["Neat"]),
        ("Zoë", "13"): ({}, []),
        ("=1+1", ""): ({"q5": 6}, []),
    }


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
def test_a_slip_is_named_and_never_guessed_at(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, CLEAN.replace(old, new))


def test_the_id_is_needed_only_between_namesakes(tmp_path):
    (tmp_path / "marks.csv").write_text("student,q2\nZoë,3", encoding="utf-8")
    assert (
        sheets.read_marks(tmp_path, homework("hw1"), {("Zoë", "12")})["Zoë", "12"].points["q2"] == 3
    )
    with pytest.raises(ValueError, match="with lms_id blank"):
        sheets.read_marks(tmp_path, homework("hw1"), CLASS)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(tmp_path, CLEAN, "cp1252")


@given(st.text("=+-@0123.,;\"' eé字", min_size=1).map(plain).filter(bool))
def test_any_name_comes_back_from_its_own_sheet_and_is_never_a_formula(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("marks")
    sheet = sheets.add_marks_sheet(folder, homework("hw1"), [Submission(name, "")])
    assert sheet.read_text("utf-8-sig").split("\n")[1].lstrip('"')[0] not in "=+-@"
    assert list(sheets.read_marks(folder, homework("hw1"), {(name, "")})) == [(name, "")]
