"""Which of a student's files is graded, and where their written answers are."""

import base64
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from slt_teach._grading.record.database import opened

from ..support.submissions import submission
from ..support.term import saved, work, zipped

WORK, OLDER, BLANK = work(), work("mistaken"), work("blank")
EMPTY_CELL = b'{"cell_type": "code", "source": ""},'


def answers(term, notebook):
    term.grade({"s.ipynb": saved(notebook)})
    with opened(term.out) as record:
        return {item: record.answer("s", item) for item in ["q2", "q3b", "q5", "q6a", "elsewhere"]}


def test_the_newest_sound_version_with_work_in_it_is_chosen(term):
    files = {
        "a/z.ipynb": OLDER,
        "a/b.ipynb": WORK,
        "a/untouched.ipynb": BLANK.replace(b'"cells": [', b'"cells": [' + EMPTY_CELL),
        "a/cut.ipynb": WORK[:900],
        "a/other.ipynb": saved(submission("hw2")),
        "a/scan.pdf": b"%PDF",
        "c_7_20_second.ipynb": OLDER,
        "c_7_3_first.ipynb": WORK,
        "d (1).ipynb": WORK,
        "d.ipynb": OLDER,
        "5-6 - e - Oct 1, 2026 105 PM - hw1.ipynb": WORK,
        "5-6 - e - Oct 1, 2026 1159 AM - hw1.ipynb": OLDER,
        "HW_f_attempt_2026-10-02-09-00-00_hw1.ipynb": WORK,
        "HW_f_attempt_2026-10-01-11-00-00_hw1.ipynb": OLDER,
    }
    term.grade(files, "--students", "folders")
    assert term.rows("score") == {"a": "18", "c": "2", "d": "18", "e": "18", "f": "18"}
    notes = term.rows("notes")["a"]
    assert all(name in notes for name in ["z.ipynb", "cut.ipynb", "other.ipynb", "scan.pdf"])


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
        ("s.zip", zipped({f"v{i}.ipynb": b"" for i in range(60)}), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_students_hand_in(term, name, content, outcome):
    term.grade({name: content})
    (row,) = term.rows().values()
    assert (row["student"], row["file"] or row["status"]) == ("s", outcome)
    assert not list(term.folder.rglob("a.ipynb"))


def test_a_link_is_not_followed_and_an_empty_folder_gets_a_row(term):
    (term.folder / "in0/empty").mkdir(parents=True)
    (term.folder / "in0/s.ipynb").symlink_to(term.source)
    term.grade()
    assert term.rows("status") == {"s": "unreadable", "empty": "no_notebook"}


@pytest.mark.parametrize("renew_ids", [False, True])
def test_written_answers_are_found_however_the_cells_were_handled(term, renew_ids):
    notebook = submission("hw1", "blank", q2="first", q6a="twice")
    cells = notebook.cells

    def at(prefix):
        return next(i for i, cell in enumerate(cells) if cell.id.startswith(prefix))

    cells.insert(at("q2-answer") + 1, new_markdown_cell("second"))
    cells.insert(at("q3a-"), new_code_cell("scratch work for problem 3"))
    cells[at("q5-")].source += "\ntyped under the question"
    del cells[at("q5-answer")]
    cells.insert(at("q6a-answer") + 1, new_markdown_cell("twice"))
    cells.append(new_markdown_cell("Problem 5, at the very end"))
    for i, cell in enumerate(cells if renew_ids else []):
        cell.id, cell.metadata = f"new{i}", {}
    found = answers(term, notebook)
    assert {name: [cell["text"] for cell in answer] for name, answer in found.items()} == {
        "q2": ["first", "second"],
        "q3b": [],
        "q5": ["typed under the question"],
        "q6a": ["twice"],
        "elsewhere": ["Problem 5, at the very end"],
    }


def test_every_photograph_is_kept(term):
    notebook = submission("hw1", "blank", q2="![p](data:image/png;base64,AAAA)")
    at = [cell.id for cell in notebook.cells].index("q2-answer")
    for page in "CCCC", "BBBB":
        photo = new_markdown_cell("![p](attachment:p)", attachments={"p": {"image/png": page}})
        notebook.cells.insert(at + 1, photo)
    answer = answers(term, notebook)["q2"]
    pictures = [(term.out / "answers_files" / p).read_bytes() for c in answer for p in c["images"]]
    assert pictures == [base64.b64decode(4 * page) for page in "ABC"]
    assert "AAAA" not in answer[0]["text"]
