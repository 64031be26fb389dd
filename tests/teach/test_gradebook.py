"""The upload, as models of the LMSs take it."""

import random
import time

import pytest

from slt_teach._grading.record.database import opened
from slt_teach._grading.record.results import COMMENT, PENALTY, TOTAL
from slt_teach._grading.reporting import lms_csv
from slt_teach._grading.reporting.gradebook import remember, write_upload

from ..conftest import homework
from ..support.classes import enrol
from ..support.lms import Blackboard, Brightspace, Canvas, Moodle, Person, people, rows_of, sheet

SYSTEMS = [Canvas, Moodle, Blackboard, Brightspace]
FORMS = [(system, ".") for system in SYSTEMS] + [(system, ",") for system in SYSTEMS[:3]]


@pytest.fixture
def record(tmp_path):
    with opened(tmp_path / "out") as record:
        yield record


def mark(record, key, item, points, comment="", reason="a private reason"):
    version, digest = record.grade(key).mark(item).version, record.student(key).digests.get(item)
    record.put(key, item, points, comment, reason, version=version, digest=digest or "")


def graded(record, students, scores):
    with record.together():
        enrol(record, homework("hw1"), students)
        for i, score in enumerate(scores):
            mark(record, f"s{i}", TOTAL, score)


def give(record, content, column="hw1"):
    (file := record.out.parent / "export.csv").write_bytes(content)
    remember(record, file, column)


def upload(record, lms, fresh=True):
    if fresh:
        give(record, lms.export(), lms.column)
    said = write_upload(record)
    for path in sorted(record.out.glob("upload*.csv")):
        lms.upload(path.read_bytes())
    return said


def line(said, start):
    (found,) = (sentence for sentence in said if sentence.startswith(start))
    return found


def test_without_an_export_nothing_is_written(record):
    graded(record, [{"name": "Ana"}], [30])
    assert write_upload(record) == []
    assert not (record.out / "upload.csv").exists()


@pytest.mark.parametrize(("system", "decimal"), FORMS)
def test_final_scores_go_in_and_everybody_else_is_named(record, system, decimal):
    lms = system(people(), decimal=decimal)
    ana, bo, cy, di = lms.people
    cy.grade, di.grade = 11, 12
    stranger = Person("Ed", "Late", "elate", 400)
    graded(record, map(lms.student, [ana, bo, cy, stranger]), [33.125, 0, None, 20])
    said = upload(record, lms)
    assert lms.grades == {"adiaz": 33.125, "boneil": 0, "cyoung": 11, "dwu": 12}
    assert f"33{decimal}125" in (record.out / "upload.csv").read_bytes().decode(
        "utf-16" if (system, decimal) == (Blackboard, ",") else "utf-8"
    )
    assert "2 of the gradebook's 4" in said[0]
    assert "young" in line(said, "Not final").lower()
    assert "Di Wu" in line(said, "In the gradebook")
    assert "who scored 20" in line(said, "Graded, but not")
    assert not any("rescaled" in sentence for sentence in said)


@pytest.mark.parametrize(
    ("system", "header"),
    [
        (Canvas, "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (71)"),
        (Moodle, "Identifier,Full name,Grade,Last modified (grade)"),
        (Blackboard, "Last Name,First Name,Username,Student ID,hw1 [Total Pts: 40 Score] |7"),
        (
            Brightspace,
            "OrgDefinedId,Username,hw1 Points Grade <Numeric MaxPoints:40 Weight:5>,"
            "End-of-Line Indicator",
        ),
    ],
)
def test_the_upload_has_only_the_final_rows_and_our_column(record, system, header):
    lms = system(people())
    graded(record, map(lms.student, lms.people), [None, 31.25])
    upload(record, lms)
    titles, row = rows_of((record.out / "upload.csv").read_bytes())
    assert ",".join(titles) == header and "31.25" in row


@pytest.mark.parametrize(("system", "decimal"), FORMS)
def test_what_was_entered_in_the_lms_since_the_export_stays(record, system, decimal):
    lms = system(people(), decimal=decimal)
    ana, bo, cy, di = lms.people
    graded(record, map(lms.student, [ana, bo, cy]), [30, 31, None])
    mark(record, "s1", COMMENT, None, "Neat.")
    give(record, lms.export(), lms.column)
    ana.hw0, ana.comment, cy.grade, di.grade, lms.most = 9, "Typed since.", 11, 12, 50
    upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30, "boneil": 31, "cyoung": 11, "dwu": 12}
    assert (ana.hw0, ana.comment, lms.most) == (9, "Typed since.", 50)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_score_that_is_no_longer_final_is_named_after_a_new_export(record, system):
    lms = system(people())
    graded(record, map(lms.student, lms.people), [30, 31])
    upload(record, lms)
    mark(record, "s0", TOTAL, None)
    lms.people.reverse()
    said = line(upload(record, lms), "An earlier upload")
    assert "Ana Díaz" in said and ";" not in said
    assert lms.grades == {"adiaz": 30, "boneil": 31}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "title", ["Grades\n", "STAT 435, autumn; section A\r\n\r\n", "Grades,,,\nSaved,1 May,,\n"]
)
def test_a_title_above_the_header_is_skipped(record, system, title):
    lms = system(people())
    graded(record, map(lms.student, lms.people), [30])
    give(record, (title + lms.export().decode("utf-8-sig")).encode("utf-8-sig"), lms.column)
    upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30}


@pytest.mark.parametrize("decimal", ".,")
def test_a_worksheet_with_two_markers_takes_a_groups_score_and_a_zero(record, decimal):
    lms = Moodle(in_groups("A", "B", "A", "B"), decimal=decimal, markers=True)
    groups = [{"lms": "moodle", "name": name, "lms_id": id} for name, id in ["A1", "B2"]]
    graded(record, groups, [30, 0])
    upload(record, lms)
    assert lms.grades == {"adiaz": 30, "boneil": 0, "cyoung": 30, "dwu": 0}


def test_a_comment_that_is_taken_back_leaves_moodle_without_a_new_export(record):
    lms = Moodle(people())
    graded(record, map(lms.student, lms.people), [30])
    mark(record, "s0", COMMENT, None, "Meant for Bo.")
    upload(record, lms)
    assert "Meant for Bo." in lms.people[0].comment
    mark(record, "s0", COMMENT, None, "")
    upload(record, lms, fresh=False)
    assert (lms.people[0].comment, lms.grades) == ("", {"adiaz": 30})


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_old_export_does_not_clear_a_score_that_went_in_before(record, system):
    lms = system(people())
    graded(record, map(lms.student, lms.people), [30, 31])
    exported = lms.export()
    upload(record, lms)
    ana = record.student("s0")
    ana.digests[TOTAL] = "resubmitted"
    record.save(ana)
    mark(record, "s1", PENALTY, 4)
    give(record, exported, lms.column)
    said = upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30, "boneil": 27}
    assert "Ana Díaz" in line(said, "An earlier upload")
    mark(record, "s0", TOTAL, 35)
    assert "35 for 30.00" in line(upload(record, lms), "These get")
    assert lms.grades == {"adiaz": 35, "boneil": 27}


@pytest.mark.parametrize("system", SYSTEMS)
def test_another_maximum_is_pointed_out_and_not_changed(record, system):
    lms = system(people(), most=100)
    graded(record, map(lms.student, lms.people), [30])
    assert "out of 40" in line(upload(record, lms), "That column is out of 100")
    assert (lms.most, lms.grades) == (100, {"adiaz": 30})


def test_late_work_that_goes_in_with_no_penalty_is_named(record):
    lms = Canvas(people())
    graded(record, [lms.student(p) | {"late": True} for p in lms.people], [30, 31, 32, None])
    mark(record, "s0", PENALTY, 0)
    mark(record, "s1", PENALTY, 4)
    assert ": Cy Young (313). " in line(upload(record, lms), "Late, and")
    assert lms.grades == {"adiaz": 30, "boneil": 27, "cyoung": 32}


def test_a_class_that_is_not_marked_yet_is_counted_and_not_listed(record):
    lms = Canvas([Person("Al", f"B{i}", f"u{i}", i + 1) for i in range(300)])
    graded(record, map(lms.student, lms.people), [])
    said = line(upload(record, lms), "Not final")
    assert len(said) < 200 and "300 students" in said


def test_canvas_keeps_the_excused_and_never_takes_a_namesake_for_an_id(record):
    lms = Canvas(people())
    ana, bo, cy, _ = lms.people
    ana.grade, bo.grade = "EX", "N/A"
    dropped = lms.student(cy) | {"lms_id": "999"}
    anonymous = {"lms": "canvas", "lms_id": "anon_Xy12Z", "name": "anon_Xy12Z"}
    graded(record, [lms.student(ana), lms.student(bo), dropped, anonymous], [30, 31, 32, 33])
    said = upload(record, lms)
    assert lms.grades == {"adiaz": "EX", "boneil": "N/A"}
    assert "Ana Díaz" in line(said, "Excused")
    assert "anon_Xy12Z" in line(said, "Canvas hides")


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize(
    "without",
    [
        [],
        ["Feedback comments"],
        ["Email address", "Online text", "Last modified (submission)"],
        ["Full name", "Email address"],
    ],
)
def test_moodle_takes_a_score_for_somebody_graded_after_the_export(record, decimal, without):
    lms = Moodle(people(), decimal=decimal, without=without)
    ana, bo, *_ = lms.people
    blind = {"name": lms.participant.replace("/", "")} if "Full name" in without else {}
    graded(record, [lms.student(p) | blind for p in lms.people], [30, 31])
    ana.grade, ana.graded_at = 5, time.time() - 9000
    give(record, lms.export(), lms.column)
    bo.grade, bo.graded_at = 6, time.time() - 600
    upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30, "boneil": 31}


@pytest.mark.parametrize("decimal", ".,")
def test_moodles_comments_are_text_and_hold_nothing_meant_for_the_marker(record, decimal):
    lms = Moodle(people(), decimal=decimal)
    ana, bo, cy, _ = lms.people
    bo.comment = cy.comment = "Typed in Moodle."
    private = {"notes": ["a private note"], "history": ["a private history"]}
    graded(record, [lms.student(p) | private for p in lms.people], [30, 31, 32, None])
    mark(record, "s0", COMMENT, None, '=1+1, "so"\nk<n & <b>')
    mark(record, "s1", "q2", 3, "Why?")
    mark(record, "s3", "q2", 3, "Not final.")
    upload(record, lms)
    assert lms.as_seen(ana.comment) == 'Comments on hw1:\n=1+1, "so"\nk<n & <b>'
    assert b"private" not in (record.out / "upload-comments.csv").read_bytes()
    mark(record, "s0", COMMENT, None, "")
    mark(record, "s1", "q2", 3, "I see.")
    upload(record, lms)
    seen = [lms.as_seen(p.comment) for p in lms.people]
    assert seen == ["", "Typed in Moodle.\nComments on hw1:\nq2: I see.", "Typed in Moodle.", ""]


def test_moodles_numeric_usernames_and_id_numbers_are_not_a_grade_and_its_maximum(record):
    lms = Moodle(people())
    graded(record, map(lms.student, lms.people), [30])
    more = [["Username", "ID number"], *([p.id + 7000, p.id + 8000] for p in lms.people)]
    rows = zip(rows_of(lms.export()), more, strict=True)
    give(record, sheet([*row[:2], *extra, *row[2:]] for row, extra in rows), "Grade")
    upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30}


@pytest.mark.parametrize("system", [Canvas, Moodle])
@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-16", "\t"), ("utf-8", ";")])
def test_an_export_saved_again_goes_back_in_a_form_that_the_lms_reads(
    record, system, encoding, delimiter
):
    lms = system(people())
    graded(record, map(lms.student, lms.people), [30.5])
    give(record, sheet(rows_of(lms.export()), encoding, delimiter=delimiter), lms.column)
    assert not any("Tab" in sentence for sentence in upload(record, lms, fresh=False))
    assert lms.grades == {"adiaz": 30.5}
    with pytest.raises(ValueError, match="the upload that slt grade wrote"):
        remember(record, record.out / "upload.csv", lms.column)


def in_groups(*groups):
    everybody = people()
    for person, group in zip(everybody, groups, strict=True):
        person.group = group
    return everybody


@pytest.mark.parametrize("decimal", ".,")
def test_every_member_gets_the_groups_score_though_its_id_is_a_participants(record, decimal):
    lms = Moodle(in_groups("R&D_1", "Team 1.1", "R&D_1", "Team 11"), decimal=decimal)
    groups = [("Ramp;D 1", "312"), ("Team 1.1", "311"), ("Gone", "314")]
    graded(record, [{"lms": "moodle", "name": n, "lms_id": i} for n, i in groups], [30, 31, 32])
    said = upload(record, lms)
    assert lms.grades == {"adiaz": 30, "boneil": 31, "cyoung": 30}
    assert "Gone" in line(said, "Graded, but not")


def test_a_groups_id_is_no_participants_in_a_worksheet_without_groups(record):
    lms = Moodle(people())
    graded(record, [{"lms": "moodle", "name": "Team Ana", "lms_id": "311"}], [30])
    assert "Team Ana" in line(upload(record, lms), "Graded, but not")
    assert lms.grades == {}


def test_older_moodle_has_a_folder_for_each_member_and_a_participant_may_be_renamed(record):
    lms = Moodle(in_groups("A", "A", "B", "B"))
    students = [lms.student(p) | {"name": f"{p.group}-{p.first} {p.last}"} for p in lms.people]
    graded(record, students, [30, 31, 32, 33])
    lms.people[0].last = "Smith"
    upload(record, lms)
    assert lms.grades == {"adiaz": 30, "boneil": 31, "cyoung": 32, "dwu": 33}


@pytest.mark.parametrize(("system", "decimal"), FORMS)
@pytest.mark.parametrize(
    "fields",
    [
        {"name": "Ana Di\u0301az"},
        {"name": "ana_diaz"},
        {"name": "ADiaz"},
        {"name": "Ana Smith", "former_names": ["ana-díaz"]},
    ],
)
def test_a_file_from_no_lms_is_matched_by_name_or_login(record, system, decimal, fields):
    lms = system(people(), decimal=decimal)
    graded(record, [fields], [30])
    upload(record, lms)
    assert lms.grades == {"adiaz": 30}


def test_the_homeworks_own_words_in_a_files_name_are_passed_over(record):
    lms = Canvas([*people(), Person("Ed", "Li", "ed", 320)])
    names = ["hw1_two_learners_ana_diaz", "Young, Cy - HW1 final", "dwu-hw1", "Ed New", "Jo Ed Li"]
    graded(record, [{"name": name} for name in names], range(30, 35))
    said = upload(record, lms)
    assert lms.grades == {"adiaz": 30, "cyoung": 31, "dwu": 32}
    assert "--student" in line(said, "Graded, but not")


def test_a_student_number_is_matched_but_not_canvass_own_id(record):
    lms = Canvas(people())
    graded(record, [{"name": "00312"}, {"name": "313"}], [30, 31])
    upload(record, lms)
    assert lms.grades == {"adiaz": 30}


def test_namesakes_are_told_apart_by_section_or_not_at_all(record):
    lms = Canvas(people())
    lms.people += [Person("Ana", "Diaz", "adiaz2", 320, "STAT 435 Section B")]
    lms.people += [Person("Cy", "Young", "cyoung2", 321)]
    students = [{"name": "Ana Diaz", "section": f"section-{s}"} for s in "ba"]
    students += [{"name": "Cy Young", "section": "section-a"}, {"name": "Di Wu"}, {"name": "dwu"}]
    graded(record, students, [30, 31, 32, 33, 34])
    said = line(upload(record, lms), "Left out, because")
    assert lms.grades == {"adiaz2": 30, "adiaz": 31}
    assert "scored 32, may be Cy Young (cyoung) or Cy Young (cyoung2)" in said
    assert "Di Wu, who scored 33" in said and "dwu, who scored 34" in said


@pytest.mark.parametrize("seed", range(24))
def test_no_score_lands_in_another_students_row(record, seed):
    """Names repeat, ids of different systems collide, and some students have no submission."""
    draw = random.Random(seed)
    names = ["Li", "Wei", "An", "Lian", "Ána", "Ana", "Bo", "Eve", "Sam", "Kim"]
    ids = draw.sample(range(300, 325), 25)
    everybody = [Person(*draw.choices(names, k=2), f"u{i}", n) for i, n in enumerate(ids)]
    lms = SYSTEMS[seed % 4](everybody)
    source = draw.choice([type(lms), *SYSTEMS])(draw.sample(everybody, 20))
    students = [
        source.student(p)
        if draw.random() < 0.8
        else {"name": draw.choice([p.login, f"{p.first}_{p.last}"])}
        for p in source.people
    ]
    graded(record, students, range(20))
    said = " ".join(upload(record, lms))
    truth = {p.login: score for score, p in enumerate(source.people)}
    assert len(lms.grades) >= 3 and lms.grades.items() <= truth.items()
    assert said.count("who scored") == 20 - len(lms.grades)


def test_brightspace_gets_its_end_of_line_column(record):
    lms = Brightspace(people())
    graded(record, map(lms.student, lms.people), [30])
    give(record, sheet(row[:-1] for row in rows_of(lms.export())))
    upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30}


def test_any_table_of_students_with_known_titles_will_do(record):
    graded(record, [{"name": "Ana Díaz"}], [30])
    header = ["First name", "Last name", "Assignment: hw1 (Real)", "Course total (Real)"]
    give(record, sheet([header, ["Bo", "Li", "-", "-"], ["Ana", "Díaz", "-", "-"]]))
    write_upload(record)
    assert rows_of((record.out / "upload.csv").read_bytes()) == [header[:3], ["Ana", "Díaz", "30"]]


CANVAS = Canvas(people()).export()


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (CANVAS, "hw2", r"no column 'hw2'.*: 'hw0 \(70\)', 'hw1 \(71\)'\.$"),
        (CANVAS.replace(b"hw0", b"HW1"), "hw1", r"any of 'HW1 \(70\)', 'hw1 \(71\)'"),
        (CANVAS, "Current Score", "read-only"),
        (CANVAS, "Final Score", "read-only"),
        (CANVAS, "ID", "read-only"),
        (Moodle(people()).export(), "Maximum Grade", r"read-only.*: 'Grade'\.$"),
        (Moodle(people(), most="bad\ngood").export(), "Grade", "set the grade to points"),
        (Moodle(people()).export() + b"Total" + b"," * 10, "Grade", "rows or columns have been"),
        (sheet(row[::-1] for row in rows_of(CANVAS)), "hw1 (71)", "rows or columns have been"),
        (Blackboard(people()).export(), "Total", "a total"),
        (Blackboard(people()).export().replace(b"40 Score", b"40 Letter"), "hw1", "not in points"),
        (Brightspace(people()).export(), "Homework Subtotal Numerator", "a total"),
        (CANVAS.decode().encode("cp1252"), "hw1", "not in UTF-8"),
        (CANVAS[:-8], "hw1", "line 7 has 8 cells"),
        (CANVAS + b'"Open, ', "hw1", "line 8 is not CSV"),
        (CANVAS.split(b"\n")[0], "hw1", "no students"),
        (b"Grades\n" + CANVAS[:-8], "hw1", "line 8 has 8 cells"),
        (Moodle(people()).export().partition(b"\n")[2], "40.00", "not an export"),
        (b"PK\x03\x04", "hw1", "a workbook"),
        (b"\xef\xbb\xbf,,\r\n", "hw1", "empty"),
        (b"x,hw1\n1,2\n", "hw1", "not an export"),
        (b"student,lms_id,score\nAna,,2\n", "score", "written by slt grade"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_export_is_refused_and_the_last_good_one_is_kept(record, content, column, message):
    lms = Canvas(people())
    graded(record, map(lms.student, lms.people), [30])
    give(record, CANVAS, "hw1 (71)")
    with pytest.raises(ValueError, match=f"export.csv cannot be the gradebook: .*{message}"):
        give(record, content, column)
    upload(record, lms, fresh=False)
    assert lms.grades == {"adiaz": 30}


def test_our_own_upload_and_a_huge_file_are_refused(record, monkeypatch):
    lms = Canvas(people())
    graded(record, map(lms.student, lms.people), [30])
    upload(record, lms)
    with pytest.raises(ValueError, match="the upload that slt grade wrote"):
        remember(record, record.out / "upload.csv", "hw1")
    monkeypatch.setattr(lms_csv, "LARGEST_EXPORT", 100)
    with pytest.raises(ValueError, match="larger than the limit"):
        give(record, CANVAS)
