"""The zip of feedback, as models of Canvas and Moodle hand it back."""

import io
import zipfile

import nbformat
import pytest

from slt_teach._grading.record.database import opened
from slt_teach._grading.record.results import TOTAL
from slt_teach._grading.reporting.feedback_zip import write_feedback_zip

from ..conftest import homework
from ..support.classes import enrol
from ..support.lms import Blackboard, Canvas, Moodle, Person, people

PAGE = '<!doctype html><title>hw1</title><style>p {{}}</style><p class="typed">Für {}: k &lt; n'


def page(key):
    return PAGE.format(key).encode()


def zipped(out, students, final):
    (out / "feedback").mkdir(exist_ok=True)
    with opened(out) as record:
        enrol(record, homework("hw1"), students)
        for i in range(len(students)):
            (out / f"feedback/s{i}.html").write_bytes(page(f"s{i}"))
            version = record.grade(f"s{i}").mark(TOTAL).version
            points = 30 if i < final else None
            record.put(f"s{i}", TOTAL, points, reason="why", version=version, digest="first")
        return write_feedback_zip(record, record.grades())


def test_canvas_hands_back_a_file_that_opens_under_the_name_it_gives(tmp_path):
    lms = Canvas(people())
    names = [
        "diazana_LATE_311_71_hw_1_2_linkage.ipynb",
        "12_312_72_hw1.ZIP",
        "young_cy_313_73_hw1.ipynb.json",
        "wudi_314_74_hw1.ipynb",
    ]
    students = [lms.student(p) | {"handed_in": n} for p, n in zip(lms.people, names, strict=True)]
    said = zipped(tmp_path, [*students, {"name": "Ed"}], final=3)
    uploads = {(311, 71): "a.ipynb", (312, 72): "b.zip", (313, 73): "c.json", (314, 74): "d.ipynb"}
    returned = lms.upload_zip(tmp_path / "feedback.zip", uploads)
    assert set(returned) == {"adiaz", "boneil", "cyoung"}
    for login, key in ("adiaz", "s0"), ("cyoung", "s2"):
        nbformat.validate(notebook := nbformat.reads(returned[login][1].decode(), 4))
        shown = notebook.cells[0].outputs[0].data["text/html"]
        assert f'pre-wrap">Für {key}: k &lt; n' in shown and "<style" not in shown
    with zipfile.ZipFile(io.BytesIO(returned["boneil"][1])) as archive:
        assert archive.read("feedback.html") == page("s1")
    assert "3 of the 5" in said[0] and "wudi" in said[1] and ": Ed." in said[2]


@pytest.mark.parametrize("file", ["hw1.pdf", "hw1.py", "hw1"])
def test_no_page_goes_back_under_a_name_that_would_not_open_it(tmp_path, file):
    lms = Canvas(people())
    ana, bo = map(lms.student, lms.people[:2])
    ana["handed_in"], bo["handed_in"] = f"diazana_311_71_{file}", "bo_312_72_hw1.HTML"
    said = zipped(tmp_path, [ana, bo], final=2)
    returned = lms.upload_zip(tmp_path / "feedback.zip", {(311, 71): file, (312, 72): "a.html"})
    assert returned == {"boneil": ("a.html", page("s1"))}
    assert "díazana (311)" in said[-1] and "would not open" in said[-1]


def test_a_class_that_is_not_marked_yet_is_counted_and_not_listed(tmp_path):
    lms = Canvas([Person("Al", f"B{i}", f"u{i}", i + 1) for i in range(40)])
    said = zipped(tmp_path, [lms.student(p) for p in lms.people], final=1)
    assert len(said[1]) < 200 and "39 students" in said[1]


def test_an_anonymous_name_keeps_its_ids(tmp_path):
    anonymous = {"lms": "canvas", "name": "", "lms_id": "anon_X1y2Z"}
    zipped(tmp_path, [anonymous | {"handed_in": "LATE_anon_X1y2Z_75_hw1.ipynb"}], final=1)
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == ["LATE_anon_X1y2Z_75_feedback.ipynb"]


@pytest.mark.parametrize("ending", ["", "_", "_hw_1.ipynb"])
def test_moodle_hands_back_each_page_with_folders_or_without(tmp_path, ending):
    lms = Moodle(people())
    students = [lms.student(p) for p in lms.people]
    zipped(tmp_path, [s | {"handed_in": s["handed_in"] + ending} for s in students], final=2)
    expected = {"adiaz": ("feedback.html", page("s0")), "boneil": ("feedback.html", page("s1"))}
    assert lms.upload_zip(tmp_path / "feedback.zip") == expected


def test_moodle_hands_a_groups_page_to_its_members(tmp_path):
    lms = Moodle(people())
    lms.people[0].group = lms.people[2].group = "Team"
    folders = {"Team": "Team_312", "Default group": "Default group"}
    groups = [
        {"lms": "moodle", "name": name, "handed_in": f"{start}_assignsubmission_file"}
        for name, start in folders.items()
    ]
    said = zipped(tmp_path, groups, final=2)
    returned = lms.upload_zip(tmp_path / "feedback.zip", {"Team": 312})
    assert returned == dict.fromkeys(["adiaz", "cyoung"], ("feedback.html", page("s0")))
    assert "Default group" in said[-1]


@pytest.mark.parametrize(("system", "final", "sentences"), [(Canvas, 0, 1), (Blackboard, 4, 0)])
def test_no_zip_outlives_the_scores_in_it(tmp_path, system, final, sentences):
    zipped(tmp_path, [Canvas([]).student(p) for p in people()], final=4)
    assert (tmp_path / "feedback.zip").exists()
    assert len(zipped(tmp_path, [system([]).student(p) for p in people()], final)) == sentences
    assert not (tmp_path / "feedback.zip").exists()
