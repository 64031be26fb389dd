"""Finding each student's notebook and written answers, short of running anything."""

import io
import os
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from slt_helpers.course._grading import notebooks, submissions
from slt_helpers.course._grading.results import Failure

from ..conftest import homework
from ..support.submissions import submission


def saved(notebook):
    return nbformat.writes(notebook).encode()


WORK, BLANK = saved(submission("hw1")), saved(submission("hw1", "blank"))
EMPTY_CELL = b'{"cell_type": "code", "source": ""},'
OLDER = saved(submission("hw1", "mistaken"))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def lay_out(folder, files):
    for age, (name, content) in enumerate(files.items()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        os.utime(folder / name, (1e9 + age, 1e9 + age))
    return folder


def outcomes(source):
    """(student, id) -> the file chosen, or the status of the failure."""
    found = {}
    with submissions.find(source, source.parent / "out") as students:
        for student in students:
            try:
                outcome = notebooks.choose(student, homework("hw1"))[0].name
            except Failure as failure:
                outcome = failure.status
            found[student.student, student.lms_id] = outcome
    return found


EXPORT = "hw1_two_learners_2026_10_05T09_15_02_123456.zip"


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of the folder"])
@pytest.mark.parametrize(
    ("name", "student", "lms_id"),
    [
        ("Zoe\u0308 A.B.ipynb", "Zoë A.B", ""),
        ("a_2026_10_05_final.ipynb", "a_2026_10_05_final", ""),
        ("b c/week 3/renamed.IPYNB", "b c", ""),
        ("d/hw1.ipynb.json", "d", ""),
        (EXPORT, EXPORT[:-4], ""),
        ("ångström_4021_88113_hw1_two_learners-1.ipynb", "ångström", "4021"),
        ("van_e_LATE_17_5_hw_1_2_x.ipynb", "van_e", "17"),
        (f"f_4022_88114_{EXPORT}", "f", "4022"),
        ("LATE_anon_a3Xk9_7_hw1.ipynb", "anon_a3Xk9", "anon_a3Xk9"),
        ("G H_311_assignsubmission_file_/hw1.ipynb", "G H", "311"),
        (f"Participant_312_assignsubmission_file/{EXPORT}", "Participant", "312"),
        ("I J_313_assignsubmission_file_hw_1_2_x.ipynb", "I J", "313"),
    ],
)
def test_layouts(tmp_path, packing, name, student, lms_id):
    export = zipped({"hw1.ipynb": WORK, ".OTTER_LOG": b"", "__zip_filename__": b""})
    litter = [".DS_Store", "__MACOSX/._z.ipynb", ".ipynb_checkpoints/z-checkpoint.ipynb"]
    files = {name: export if name.endswith(".zip") else WORK, "z.ipynb": WORK}
    files |= dict.fromkeys(litter, b"")
    source = tmp_path / "class"
    if packing == "folder":
        lay_out(source, files)
    else:
        top = "" if packing == "zip" else "handed in/"
        source.write_bytes(zipped({top + name: content for name, content in files.items()}))
    found = outcomes(source)
    assert found.keys() == {(student, lms_id), ("z", "")}
    assert "ipynb" in found[student, lms_id].lower()


def test_the_newest_sound_version_with_work_in_it_is_chosen(tmp_path):
    files = {
        "a/z.ipynb": OLDER,
        "a/b.ipynb": WORK,
        "a/untouched.ipynb": BLANK.replace(b'"cells": [', b'"cells": [' + EMPTY_CELL),
        "a/cut.ipynb": WORK[:900],
        "a/other.ipynb": saved(submission("hw2")),
        "c_7_20_second.ipynb": OLDER,
        "c_7_3_first.ipynb": WORK,
    }
    assert outcomes(lay_out(tmp_path, files)) == {
        ("a", ""): "a/b.ipynb",
        ("c", "7"): "c_7_20_second.ipynb",
    }
    with submissions.find(tmp_path, tmp_path / "out") as (a, _):
        notes = " ".join(notebooks.choose(a, homework("hw1"))[2])
    assert all(name in notes for name in ["z.ipynb", "cut.ipynb", "other.ipynb"])


@pytest.mark.parametrize(
    ("name", "content", "outcome"),
    [
        ("s.ipynb", b"\xef\xbb\xbf" + WORK.replace(b"\n", b"\r\n"), "s.ipynb"),
        ("s.ipynb", WORK.decode().encode("utf-16"), "s.ipynb"),
        ("s.ipynb", WORK.replace(b'"otter"', b'"lost"'), "s.ipynb"),
        ("s.ipynb", WORK[:5000], "unreadable"),
        ("s.ipynb", b"", "unreadable"),
        ("s.ipynb", b"[" * 100_000, "unreadable"),
        ("s.ipynb", b'{"cells": [3]}', "unreadable"),
        ("s.ipynb", b'{"cells": []}', "wrong_assignment"),
        ("s.ipynb", saved(submission("hw2")), "wrong_assignment"),
        ("s.pdf", b"%PDF", "no_notebook"),
        ("s.zip", zipped({"a.ipynb": WORK})[:300], "unreadable"),
        ("s.zip", zipped({"a.ipynb": WORK}, zipfile.ZIP_BZIP2), "unreadable"),
        ("s.zip", zipped({"../../a.ipynb": WORK}), "s.zip/a.ipynb"),
        ("s.zip", zipped({str(i): b"" for i in range(1001)}), "too_large"),
        ("s.zip", zipped({"a.ipynb": bytes(51 * 2**20)}), "too_large"),
        ("s.zip", zipped({f"{i}.ipynb": b"" for i in range(60)}), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_students_hand_in(tmp_path, name, content, outcome):
    source = lay_out(tmp_path / "deep/class", {name: content})
    assert outcomes(source) == {("s", ""): outcome}
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [source / name]


def test_a_link_is_not_followed_and_an_empty_folder_gets_a_row(tmp_path):
    lay_out(tmp_path, {"solution.ipynb": WORK})
    (tmp_path / "class/empty").mkdir(parents=True)
    (tmp_path / "class/s.ipynb").symlink_to(tmp_path / "solution.ipynb")
    assert outcomes(tmp_path / "class") == {("s", ""): "unreadable", ("empty", ""): "no_notebook"}


def test_a_class_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST_CLASS", (2**20, 10))
    (tmp_path / "class.zip").write_bytes(zipped({"a.ipynb": bytes(2**21)}))
    with pytest.raises(ValueError, match="the limit is 1 MB"):
        outcomes(tmp_path / "class.zip")


def test_each_student_has_a_safe_file_name_of_their_own(tmp_path):
    names = ["Ann", "ann", "a b", "a_b", "CON", "=<>", "字" * 80]
    (tmp_path / "class.zip").write_bytes(zipped({f"{name}.ipynb": b"" for name in names}))
    with submissions.find(tmp_path / "class.zip", tmp_path / "out") as students:
        stems = {student.file_stem.casefold() for student in students}
    assert len(stems) == len(names) and "con" not in stems
    assert all(stem.replace("_", "").isalnum() and len(stem.encode()) < 240 for stem in stems)


@pytest.mark.parametrize("renew_ids", [False, True])
def test_written_answers_are_found_however_the_cells_were_handled(tmp_path, renew_ids):
    notebook = submission("hw1", "blank", q2="first", q6a="twice")
    cells = notebook.cells

    def at(name):
        return [cell.id for cell in cells].index(name)

    cells.insert(at("q2-1") + 1, new_markdown_cell("second"))
    cells.insert(at("q3a-0"), new_code_cell("scratch work for problem 3"))
    cells[at("q5-0")].source += "\ntyped under the question"
    del cells[at("q5-1")]
    cells.insert(at("q6a-1") + 1, new_markdown_cell("twice"))
    cells.append(new_markdown_cell("Problem 5, at the very end"))
    for i, cell in enumerate(cells if renew_ids else []):
        cell.id, cell.metadata = f"new{i}", {}
    with submissions.find(lay_out(tmp_path, {"s.ipynb": saved(notebook)}), tmp_path) as (student,):
        _, read, _ = notebooks.choose(student, homework("hw1"))
    answers = notebooks.written_answers(read, homework("hw1"))
    assert {name: [cell.source for cell in answer] for name, answer in answers.items()} == {
        "q2": ["first", "second"],
        "q3b": [],
        "q5": ["typed under the question"],
        "q6a": ["twice"],
        "elsewhere": ["Problem 5, at the very end"],
    }


def test_every_photograph_is_kept(tmp_path):
    notebook = submission("hw1", "blank", q2="![p](data:image/png;base64,AAAA)")
    at = [cell.id for cell in notebook.cells].index("q2-1")
    for page in "CCCC", "BBBB":
        photo = new_markdown_cell("![p](attachment:p)", attachments={"p": {"image/png": page}})
        notebook.cells.insert(at + 1, photo)
    with submissions.find(lay_out(tmp_path, {"s.ipynb": saved(notebook)}), tmp_path) as (student,):
        _, read, _ = notebooks.choose(student, homework("hw1"))
    answer = notebooks.written_answers(read, homework("hw1"))["q2"]
    assert [cell.pictures for cell in answer] == [[("image/png", 4 * page)] for page in "ABC"]
    assert "AAAA" not in answer[0].source


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["all/a/hw1.ipynb", "all/b/hw1.ipynb"], ["a", "b"]),
        (["all/a_12_88113_x.ipynb", "late/b_LATE_13_88114_x.ipynb"], ["a", "b"]),
        (["a/hw_1_2_x.ipynb", "b/hw_1_2_x.ipynb"], ["a", "b"]),
        (["a/first.ipynb", "a/second.ipynb"], ["a"]),
    ],
)
def test_a_folder_around_the_class_is_not_a_student(tmp_path, names, students):
    found = outcomes(lay_out(tmp_path, dict.fromkeys(names, WORK)))
    assert [student for student, _ in found] == students


def test_one_folder_of_many_notebooks_is_a_class_in_a_zip_and_ambiguous_on_disk(tmp_path):
    files = {f"all/hw1_{name}.ipynb": WORK for name in "abc"}
    (tmp_path / "class.zip").write_bytes(zipped(files))
    assert len(outcomes(tmp_path / "class.zip")) == 3
    with pytest.raises(ValueError, match="give that folder"):
        outcomes(lay_out(tmp_path / "class", files))
