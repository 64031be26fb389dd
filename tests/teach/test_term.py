"""The class accumulates: late work, resubmissions, removals, and what each reader is told."""

import pytest

from slt_teach._grading.record.results import COMMENT, PENALTY, TOTAL

from ..support.term import table, work, zipped

SOLVED, MISTAKEN, BLANK = work(), work("mistaken"), work("blank")
ALL_MARKED = "student,q2,q3b,q5,q6a\nAna,6,5,6,5\n"


def test_a_late_file_alone_adds_to_the_class(term):
    term.grade({"Ana.ipynb": SOLVED, "Bo.ipynb": MISTAKEN, "roster.csv": b""})
    (term.folder / "in1/Ana.ipynb").unlink()
    said = term.grade({"Cy.ipynb": BLANK}, "--late")
    assert term.rows("score", "notes") == {"Ana": "18 ", "Bo": "2 ", "Cy": "0 late"}
    assert "New in the class: Cy." in said
    assert "3 graded" in (term.out / "summary.html").read_text("utf-8")
    assert (term.out / "answers.html").read_text("utf-8").count("<h3>Ana") == 4
    assert {
        row["file"]: (row["student"], row["outcome"]) for row in table(term.out / "files.csv")
    } == {
        "Ana.ipynb": ("Ana", "graded"),
        "Bo.ipynb": ("Bo", "graded"),
        "Cy.ipynb": ("Cy", "graded"),
        "roster.csv": ("", "nobody's"),
    }


def test_a_resubmission_replaces_its_forerunner_and_the_old_download_does_not_undo_it(term):
    term.grade({"Ana.ipynb": MISTAKEN})
    assert "Ana (1).ipynb replaces Ana.ipynb" in term.grade({"Ana (1).ipynb": SOLVED})
    assert "Ana (1).ipynb stays" in term.grade({"Ana.ipynb": MISTAKEN})
    assert term.rows("score", "notes") == {"Ana": "18 Ana (1).ipynb replaces Ana.ipynb"}
    term.grade(None, "--student", "Ana")
    assert term.rows("score", "file") == {"Ana": "2 Ana.ipynb"}


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("newer", [SOLVED[:500], BLANK], ids=["cut", "blank"])
def test_a_useless_late_copy_neither_replaces_the_sound_one_nor_makes_it_late(
    term, newer, together
):
    first = {"roe_12_70001_hw1.ipynb": SOLVED}
    if not together:
        term.grade(first)
    term.grade((first if together else {}) | {"roe_LATE_12_70009_hw1.ipynb": newer})
    row = term.rows()["roe"]
    assert (row["score"], row["file"]) == ("18", "roe_12_70001_hw1.ipynb")
    assert "late" not in row["notes"].split("; ") and "70009" in row["notes"]


def test_an_older_upload_that_is_graded_afterwards_does_not_replace_the_newer(term):
    term.grade({"lee_LATE_12_70009_hw1.ipynb": SOLVED})
    term.grade({"roe_12_70001_hw1.ipynb": MISTAKEN})
    assert term.rows("score") == {"lee": "18"} and term.rows("notes")["lee"].startswith("late;")
    term.grade({"lee_12_70009_hw1.ipynb": SOLVED})  # an extension
    assert not term.rows("notes")["lee"].startswith("late")


def test_a_changed_name_keeps_its_row_and_its_marks(term):
    term.grade({"roe_12_70001_hw1.ipynb": SOLVED})
    term.sheet("student,lms_id,q2\nroe,12,5\n")
    assert "roe (12) is now called lee" in term.grade({"lee_12_70001_hw1.ipynb": SOLVED})
    assert term.rows("lms_id", "score", "notes") == {"lee": "12 23 "}


def test_an_emailed_file_goes_to_the_student_who_is_named(term):
    term.grade({"roe_12_70001_hw1.ipynb": MISTAKEN, "roe_13_70002_hw1.ipynb": MISTAKEN})
    with pytest.raises(SystemExit, match=r"could be from roe \(12\) or roe \(13\)"):
        term.grade({"roe.ipynb": SOLVED})
    term.grade(None, "--student", "13")
    assert [row["score"] for row in table(term.out / "grades.csv")] == ["2", "18"]
    with pytest.raises(SystemExit, match="look like a class"):
        term.grade({"a_1_70001_x.ipynb": SOLVED, "b_2_70002_x.ipynb": SOLVED}, "--student", "13")


def test_files_without_a_name_are_never_taken_for_one_student(term):
    assert "does not say whose" in term.grade({"hw1.ipynb": SOLVED})
    term.grade({"hw1.ipynb": MISTAKEN})
    term.grade()
    assert term.rows("score") == {"hw1": "18", "hw1 #2": "2"}


def test_namesakes_in_two_sections_have_two_rows_and_their_own_marks(term):
    term.grade({"section-a/Ana.ipynb": SOLVED})
    term.grade({"section-b/Ana.ipynb": MISTAKEN})
    for name, mark in ("marks.csv", 1), ("marks-2.csv", 2):
        term.sheet((term.out / name).read_text("utf-8").replace(",,,,,", f",{mark},,,,"), name)
    term.grade()
    found = {row["section"]: row["score"] for row in table(term.out / "grades.csv")}
    assert found == {"section-a": "19", "section-b": "4"}


def test_removal_is_explicit_and_lasts_until_a_new_file(term):
    term.grade({"Ana.ipynb": SOLVED, "Bo.ipynb": MISTAKEN})
    term.mark("Bo", "q2", 3)
    with pytest.raises(SystemExit, match="no student 'Bob'"):
        term.grade(None, "--remove", "Bob")
    term.grade(None, "--remove", "Bo")
    term.grade()
    assert list(term.rows()) == ["Ana"] and not (term.out / "feedback/Bo.html").exists()
    assert "is back" in term.grade({"Bo.ipynb": work("mistaken", q4="")})
    assert term.rows("q2")["Bo"] == "3"


def test_a_score_is_provisional_until_every_mark_is_given_and_confirmed(term):
    def standing():
        term.grade()
        pages = term.feedback("Ana"), (term.out / "summary.html").read_text("utf-8")
        return term.rows("score", "score_is")["Ana"], ["Provisional" in page for page in pages]

    term.grade({"Ana.ipynb": SOLVED})
    assert standing() == ("18 provisional", [True, True])
    term.sheet(ALL_MARKED)
    assert standing() == ("40 final", [False, False])
    term.grade({"Ana.ipynb": work(q2="Another proof.")})
    assert standing() == ("40 provisional", [True, True])
    assert "the answer to q2 has changed" in term.rows("notes")["Ana"]
    term.mark("Ana", "q2", 6)
    assert standing() == ("40 final", [False, False])
    assert "changed" not in term.rows("notes")["Ana"]


def test_a_student_sees_comments_and_penalties_but_no_note_or_reason(term):
    term.grade({"Ana.ipynb": MISTAKEN, "Bo.ipynb": work(q1="while True: pass")})
    term.mark("Ana", "q2", 4, "Where is <H> used?")
    term.mark("Ana", "q1", 3, "Nearly.", "SECRET check is unfair")
    term.mark("Ana", PENALTY, 2, reason="SECRET third time")
    term.mark("Ana", COMMENT, None, "Keep going.")
    term.mark("Bo", TOTAL, 30, reason="SECRET ran it myself")
    term.grade({"Ana (1).ipynb": work("mistaken", q2="New."), "Ana (2).ipynb": b"{"})
    assert term.rows("status", "score") == {"Ana": "graded 6", "Bo": "timeout 30"}
    assert "SECRET" in term.rows("notes")["Ana"]
    page = term.feedback("Ana")
    assert all(
        s in page for s in ["Where is &lt;H&gt; used?", "Nearly.", "Keep going.", "of 2 has"]
    )
    assert "30 of 40" in term.feedback("Bo")
    for words in ["SECRET", "replaces", "not graded", "has changed since", "answers.html"]:
        assert words not in page + term.feedback("Bo")


def test_a_mistake_in_the_input_changes_nothing(term):
    term.grade({"Ana.ipynb": MISTAKEN})
    term.sheet("student,q2\nAna,60\n")
    with pytest.raises(SystemExit, match="more than"):
        term.grade({"Ana.ipynb": SOLVED, "Bo.ipynb": SOLVED})
    term.sheet("student,q2\n")
    term.grade({"Cy.ipynb": BLANK})
    assert term.rows("score") == {"Ana": "2", "Cy": "0"}


def owners(term):
    """The student of each file."""
    return {row["file"]: row["student"] for row in table(term.out / "files.csv")}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("stat_435_10001_ana.ipynb", "stat_435_10002_bo.ipynb"),
        ("ana_435_20261001_hw1.ipynb", "bo_435_20261002_hw1.ipynb"),
        ("monday/Ana.ipynb", "monday/Bo.ipynb"),
        ("monday/hw1.ipynb", "monday/Bo.ipynb"),
        ("monday/Ana.ipynb", "monday/hw1.ipynb"),
    ],
)
def test_a_second_person_in_a_later_run_never_passes_for_a_resubmission(term, first, second):
    term.grade({first: SOLVED})
    term.sheet(f"student,q2\n{owners(term)[first]},5\n")
    with pytest.raises(SystemExit, match="two ways"):
        term.grade({second: MISTAKEN})
    term.grade(None, "--students", "files")
    term.grade({first: SOLVED, second: MISTAKEN}, "--students", "files")
    assert set(term.rows("file", "score").values()) == {f"{first} 23", f"{second} 2"}
    assert len(term.rows()) == 2


@pytest.mark.parametrize(
    "names", [("Ana_435_1_hw1.ipynb", "Bo_435_1_hw1.ipynb"), ("final.ipynb", "final.ipynb")]
)
def test_names_that_show_no_resubmission_get_two_rows(term, names):
    term.grade({names[0]: SOLVED})
    term.grade({names[1]: MISTAKEN})
    assert sorted(term.rows("score").values()) == ["18", "2"]


@pytest.mark.parametrize(
    ("first", "other", "again"),
    [
        ("roe_12_70001_mine.ipynb", "bo_13_70002_x.ipynb", "lee_12_70003_redone.ipynb"),
        ("roe_12_1_hw1.ipynb", "bo_13_2_hw1.ipynb", "roe_12_3_redone.ipynb"),
        ("Ana/hw1.ipynb", "Bo/hw1.ipynb", "Ana/redone.ipynb"),
        ("Ana.ipynb.json", "Bo.ipynb", "Ana.ipynb (1).json"),
        ("section-a/Ana.ipynb", "section-b/Bo.ipynb", "Section A (1)/Ana.ipynb"),
        ("section-a/Ana.ipynb", "section-b/Bo.ipynb", "section-a late/Ana.ipynb"),
        ("class_hw1/Ana.ipynb", "class_hw1/Bo.ipynb", "class_late/Ana.ipynb"),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_a_resubmission_by_itself_finds_its_row(term, first, other, again, packed):
    term.grade({first: MISTAKEN, other: BLANK})
    (term.folder / "late.zip").write_bytes(zipped({again: SOLVED}))
    term.grade("late.zip" if packed else {again: SOLVED})
    assert sorted(term.rows("score").values()) == ["0", "18"]


def test_a_late_file_beside_the_folder_around_the_sections_doubles_nobody(term):
    files = {"fall/section-a/Ana.ipynb": SOLVED, "fall/section-b/Ana.ipynb": MISTAKEN}
    term.grade(files)
    term.grade(files | {"Cy.ipynb": BLANK})
    assert [row["score"] for row in table(term.out / "grades.csv")] == ["18", "2", "0"]


def test_namesakes_in_two_labs_that_are_graded_in_turn_have_two_rows(term):
    term.grade({"lab 1/Ana.ipynb": SOLVED})
    term.grade({"lab 2/Ana.ipynb": MISTAKEN})
    assert [row["score"] for row in table(term.out / "grades.csv")] == ["18", "2"]


def test_a_row_stays_with_its_own_work_when_a_namesake_turns_up(term):
    term.grade({"Ana.ipynb": SOLVED})
    term.mark("Ana", "q2", 5)
    term.grade({"section-a/Ana.ipynb": MISTAKEN, "section-b/Ana.ipynb": SOLVED})
    found = {row["section"]: row["score"] for row in table(term.out / "grades.csv")}
    assert found == {"section-a": "2", "section-b": "23"}


def test_naming_the_owner_of_a_nameless_file_keeps_one_row_and_its_marks(term):
    files = {"hw1.ipynb": SOLVED, "Bo.ipynb": MISTAKEN}
    term.grade(files)
    term.mark("hw1", "q2", 5)
    term.grade({"hw1.ipynb": SOLVED}, "--student", "Ana")
    assert "does not say whose" not in term.grade(files)
    assert term.rows("score") == {"Ana": "23", "Bo": "2"}


def test_a_nameless_file_that_goes_to_a_known_student_leaves_a_row_that_is_named(term):
    term.grade({"hw1.ipynb": SOLVED, "Bo.ipynb": MISTAKEN})
    assert '--remove "hw1"' in term.grade({"hw1.ipynb": SOLVED}, "--student", "Bo")


def test_a_student_may_go_back_to_an_earlier_copy_by_uploading_it_again(term):
    term.grade({"roe_12_70001_hw1.ipynb": SOLVED})
    term.grade({"roe_12_70002_hw1.ipynb": MISTAKEN})
    term.grade({"roe_12_70003_hw1.ipynb": SOLVED})
    assert term.rows("score", "file") == {"roe": "18 roe_12_70003_hw1.ipynb"}


@pytest.mark.parametrize("left", [None, "student,q5\nAna,\n", "student,q2,comment\n"])
def test_a_sheet_column_or_row_that_has_gone_takes_nothing_back_in_later_runs(term, left):
    term.grade({"Ana.ipynb": SOLVED})
    term.sheet("student,q2,comment\nAna,5,Neat\n")
    term.grade()
    term.sheet(left) if left else (term.out / "marks.csv").unlink()
    term.grade()
    term.grade()
    assert term.rows("q2") == {"Ana": "5"} and "Neat" in term.feedback("Ana")
    term.sheet("student,q2,comment\nAna,5,Neat\n")
    term.grade()
    term.sheet("student,q2,comment\nAna,,\n")
    term.grade()
    assert term.rows("q2") == {"Ana": ""} and "Neat" not in term.feedback("Ana")


def test_a_canvas_student_is_found_by_their_real_name(term):
    term.grade({"diazana_4021_88113_hw1.ipynb": MISTAKEN, "libo_4022_88114_hw1.ipynb": SOLVED[:99]})
    term.grade({"hw1.ipynb": SOLVED}, "--student", "Ana Díaz")
    assert "replaces what could not" in term.grade({"libo_4022_88120_hw1.ipynb": SOLVED})
    assert term.rows("score") == {"diazana": "18", "libo": "18"}
