"""Updates in mid-term: from us to an instructor, and from an instructor to students."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from slt_helpers.course import _lab, _update, main, updating
from slt_helpers.merging import find_notes
from slt_teach._plan import contents

from ..conftest import ROOT
from ..support import shipped, term
from ..support.submissions import submission

CHAPTER = "01_least_squares.ipynb"
LAB = "labs/lab01_weigh_a_penguin.ipynb"
HOMEWORK = "homework/hw1_two_learners.ipynb"
PLAN = """assume = ["00", "02", "03"]
[[week]]
notebooks = ["01", "lab01", "hw1"]
[[week]]
notebooks = ["02"]
"""
STUB = '"""The intercept and the array of slopes."""'


def git(folder, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder):
    git(folder, "init", "-b", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "More")


def slt_in(folder, *arguments):
    with chdir(folder):
        main([*map(str, arguments)])


def edit(path, *pairs):
    notebook = nbformat.read(path, 4)
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        cell = next(cell for cell in notebook.cells if old in cell.source)
        cell.source = cell.source.replace(old, new, 1)
    nbformat.write(notebook, path)


def run_and_add_a_cell(path, words):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count = 99
            cell.outputs = [new_output("stream", text=f"printed by {words}")]
    notebook.cells.insert(3, new_markdown_cell(words))
    nbformat.write(notebook, path)


def text_of(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)


@pytest.fixture
def course(tmp_path, monkeypatch):
    shipped.copy_folder(ROOT, tmp_path / "course")
    (tmp_path / "course/course.toml").write_text(PLAN)
    monkeypatch.setattr(contents, "build", term._build)
    return tmp_path / "course"


@pytest.mark.parametrize("route", ["git", "zip", "copy", "nbgitpuller"])
def test_a_student_takes_the_next_week_and_keeps_their_work(course, tmp_path, route, capsys):
    edition, student = tmp_path / "edition", tmp_path / "student"
    slt_in(course, "release", edition, "--week", 1)
    commit(edition)
    notebooks = student / "notebooks"
    if route == "copy":
        with chdir(edition):
            _lab.prepare_folder(notebooks)
    elif route == "zip":
        shutil.copytree(edition, student, ignore=shutil.ignore_patterns(".git"))
    else:
        git(tmp_path, "clone", edition, student)
    run_and_add_a_cell(notebooks / CHAPTER, "my note")
    edit(notebooks / LAB, "    ...", "    'my step'")
    edit(notebooks / HOMEWORK, f"{STUB}\n    ...", f"{STUB}\n    return 'my fit'")

    edit(course / "instructor" / HOMEWORK, "A laboratory knows", "A chemist knows")
    with (course / "slt_helpers/linear.py").open("a") as module:
        module.write("# corrected\n")
    slt_in(course, "release", edition, "--week", 2)
    assert re.search(r"^Updated .*hw1_two_learners", capsys.readouterr().out, re.MULTILINE)
    commit(edition)
    if route == "copy":
        with chdir(edition):
            _lab.prepare_folder(notebooks)
    elif route == "zip":
        git(edition, "archive", "--prefix=course-main/", "-o", tmp_path / "new.zip", "HEAD")
        slt_in(student, "update", tmp_path / "new.zip")
    elif route == "git":
        slt_in(student, "update")
    else:
        git(student, "commit", "-am", "Automatic commit")
        git(student, "pull", "--no-rebase", "--no-edit", "-Xours")

    if route != "nbgitpuller":
        said = capsys.readouterr().out
        assert f"Updated {notebooks / 'schedule.ipynb'}" in said
        assert said.count(CHAPTER) == 1
    released = nbformat.read(edition / "notebooks" / CHAPTER, 4).cells
    cells = nbformat.read(notebooks / CHAPTER, 4).cells
    assert cells.pop(3).source == "my note"
    assert [cell.source for cell in cells] == [cell.source for cell in released]
    assert "Next: [" in cells[-1].source
    assert {c.outputs[0].text for c in cells if c.cell_type == "code"} == {"printed by my note"}
    assert "'my step'" in text_of(notebooks / LAB)
    assert "'my fit'" in text_of(notebooks / HOMEWORK)
    assert "A chemist knows" in text_of(notebooks / HOMEWORK)
    for name in "02_nearest_neighbours.ipynb", "schedule.ipynb", "glossary.ipynb":
        assert (notebooks / name).read_bytes() == (edition / "notebooks" / name).read_bytes()
    if route != "copy":
        assert (student / "slt_helpers/linear.py").read_text("utf-8").endswith("# corrected\n")


def test_an_instructor_takes_our_update_even_after_an_interruption(
    course, tmp_path, monkeypatch, capsys
):
    (course / "course.toml").unlink()
    commit(course)
    theirs = tmp_path / "theirs"
    git(tmp_path, "clone", course, theirs)
    (theirs / "course.toml").write_text(PLAN)
    source = Path("instructor", HOMEWORK)
    edit(theirs / source, STUB, '"""Their words."""', "A laboratory knows", "A chemist knows")
    edit(theirs / "notebooks" / HOMEWORK, "A laboratory knows", "A chemist knows")
    git(theirs, "commit", "-am", "Reword")
    run_and_add_a_cell(theirs / "notebooks" / CHAPTER, "their note")
    (theirs / "docs/hosts.md").unlink()
    (theirs / "added.txt").write_text("theirs")
    (theirs / "README.md").write_text("Their line\n" + (course / "README.md").read_text("utf-8"))

    edit(course / source, STUB, '"""Our words."""', "Return the pair", "Give the pair")
    edit(course / "notebooks" / HOMEWORK, "Return the pair", "Give the pair")
    run_and_add_a_cell(course / "notebooks" / CHAPTER, "our note")
    for name in "README.md", "docs/hosts.md", "added.txt":
        with (course / name).open("a") as file:
            file.write("Our line\n")
    commit(course)

    def merge_and_stop(*arguments):
        updating.merge_file(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="interrupted"):
        patch.setattr(_update, "merge_file", merge_and_stop)
        slt_in(theirs, "update")
    slt_in(theirs, "update")

    assert "Run `slt assign`" in capsys.readouterr().out
    assert git(theirs, "status", "--short", "--untracked-files=no") == ""
    assert git(theirs, "rev-list", "HEAD..origin/main") == ""
    for words in "Their words", "Our words", "A chemist knows", "Give the pair":
        assert text_of(theirs / source).count(words) == 1
    for words in "their note", "our note":
        assert text_of(theirs / "notebooks" / CHAPTER).count(words) == 1
    readme = (theirs / "README.md").read_text("utf-8")
    assert readme.count("Their line") == readme.count("Our line") == 1
    assert (theirs / "docs/hosts.md").exists() and (theirs / "course.toml").read_text() == PLAN
    assert sorted(path.read_text() for path in theirs.glob("added*")) == ["Our line\n", "theirs"]
    with pytest.raises(SystemExit, match="is a note from `slt update`"):  # It holds a solution.
        slt_in(theirs, "release", tmp_path / "edition")


def test_an_updated_homework_is_graded_like_one_that_was_begun_afresh(tmp_path, monkeypatch):
    now = term.Term(tmp_path, monkeypatch)
    base = term.saved(now.handout())
    path = tmp_path / "hw1.ipynb"
    path.write_bytes(term.work(q2="My proof.", q5="My flaw.", q6a="My forecast."))
    # Written and coded questions swap names, a stub is reworded, and question 6(a) is removed.
    now.edit("name: q2", "name: x", "name: q5", "name: q2", "name: x", "name: q5")
    now.edit("name: q1", "name: x", "name: q4", "name: q1", "name: x", "name: q4")
    now.edit(STUB, '"""Reworded."""', "A laboratory knows", "A chemist knows")
    source = nbformat.read(now.source, 4)
    start = next(i for i, cell in enumerate(source.cells) if "name: q6a" in cell.source)
    end = next(i for i, cell in enumerate(source.cells) if "name: q6b" in cell.source)
    del source.cells[start:end]
    nbformat.write(source, now.source)

    updating.merge_file(path, base, term.saved(now.handout()))
    merged = nbformat.read(path, 4)
    assert len(find_notes(merged)) == 2 and merged.metadata == now.handout().metadata
    assert merged.cells[-2].source == "My forecast."
    afresh = now.handout()
    swapped = {"q1": "q4", "q4": "q1", "q2": "q5", "q5": "q2"}
    solved = submission("hw1", q2="My proof.", q5="My flaw.").cells
    answers = {
        (c.id.split("-")[0], c.cell_type): c.source for c in solved if c.metadata.get("tags")
    }
    for cell in afresh.cells:
        if cell.metadata.get("tags"):
            name = cell.id.split("-")[0]
            cell.source = answers[swapped.get(name, name), cell.cell_type]
    expected = [(cell.id, cell.source) for cell in afresh.cells]
    kept = [(cell.id, cell.source) for cell in merged.cells[:-2] if cell.source[0] != ">"]
    assert kept == expected

    now.grade({"ann.ipynb": path.read_bytes(), "bob.ipynb": term.saved(afresh)})
    rows = now.rows("q1", "q4", "q3a", "q6b")
    assert rows["ann"] == rows["bob"] and "0" not in rows["ann"].split()
    assert "My forecast." in pages(now.out)
    assert "Update." not in pages(now.out)


def pages(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*.html"))


def test_a_copy_with_no_record_keeps_both_versions_and_merges_from_then_on(course, tmp_path):
    copy = shutil.copytree(course / "notebooks", tmp_path / "copy")
    run_and_add_a_cell(copy / CHAPTER, "my note")
    edit(copy / LAB, "    ...", "    'my step'")
    older = nbformat.read(copy / HOMEWORK, 4)
    del older.metadata["slt"]  # as in the first release
    nbformat.write(older, copy / HOMEWORK)
    before = {name: (copy / name).read_bytes() for name in (LAB, HOMEWORK)}
    edit(course / "notebooks" / CHAPTER, "Next: ", "Then: ")
    with chdir(course):
        _lab.prepare_folder(copy)
        assert all(words in text_of(copy / CHAPTER) for words in ("my note", "Next: ", "Then: "))
        assert {name: (copy / name).read_bytes() for name in before} == before
        assert len(list(copy.glob("homework/hw1_two_learners.new-*.ipynb"))) == 1
        edit(course / "notebooks" / CHAPTER, "# ", "# Corrected ")
        _lab.prepare_folder(copy)
    merged = nbformat.read(copy / CHAPTER, 4)
    assert merged.cells[0].source.startswith("# Corrected") and len(find_notes(merged)) == 1


def test_mistakes_are_named(tmp_path):
    student = term.lay_out(tmp_path / "a", {"slt_helpers/x": b"", "notebooks/schedule.ipynb": b""})
    files = {"cut.zip": b"PK", "other.zip": term.zipped({"a.txt": ""})}
    term.lay_out(tmp_path, files)
    for arguments, message in [
        ([], "name the new edition's zip"),
        (["../cut.zip"], "not a whole zip"),
        (["../other.zip"], "must hold one student edition"),
        (["../absent.zip"], "absent.zip"),
    ]:
        with pytest.raises(SystemExit, match=message):
            slt_in(student, "update", *arguments)


def test_own_files_reach_git_a_wheel_a_copy_and_colab(course, tmp_path):
    files = {"mine/build/a.lock": b"1", "mine/tools/__init__.py": b"", "mine/a b.png": b"2"}
    term.lay_out(course, files)
    with (course / ".gitignore").open("a") as rules:
        rules.write("mine/\n*.csv\n")
    cells = [new_markdown_cell("# Mine\n![A](a%20b.png)"), new_code_cell("import tools")]
    nbformat.write(new_notebook(cells=cells), course / "mine/own.ipynb")
    plan = f'[[week]]\nnotebooks = ["mine/own.ipynb"]\nfiles = {json.dumps(list(files))}'
    (course / "course.toml").write_text(plan)
    edition, site = tmp_path / "edition", tmp_path / "site"
    slt_in(course, "release", edition, "--colab", "teacher/course")
    commit(edition)
    assert git(edition, "status", "--short", "--ignored") == ""

    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=edition, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    own = nbformat.read(edition / "notebooks/mine/own.ipynb", 4)
    assert (
        "githubusercontent.com/teacher/course/main/notebooks/mine/a%20b.png" in own.cells[0].source
    )
    script = [
        "import sys; sys.modules['google.colab'] = sys",
        *(cell.source for cell in own.cells[1:]),
        "from slt_helpers.course import _lab",
        "print(_lab.jupyter_arguments(_lab.prepare_folder(None), []))",
    ]
    (tmp_path / "mine").mkdir()
    environment = os.environ | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-c", "\n".join(script)]
    said = subprocess.check_output(command, cwd=tmp_path / "mine", env=environment, text=True)
    assert "/lab/tree/schedule.ipynb" in said
    for name, content in files.items():
        assert (tmp_path / name).read_bytes() == content
        assert (tmp_path / "mine/slt-course" / name).read_bytes() == content


@pytest.mark.parametrize("is_answered", [True, False])
def test_a_homework_of_the_first_release_keeps_each_answer_in_its_place(tmp_path, is_answered):
    def number_cells(notebook):
        """That release numbered the cells of each question."""
        counts = Counter()
        for cell in notebook.cells:
            question = cell.id.split("-")[0]
            cell.id = f"{question}-{counts[question]}"
            counts[question] += 1
        return notebook

    kind = "solved" if is_answered else "blank"
    path = tmp_path / "hw1.ipynb"
    mine = number_cells(submission("hw1", kind))
    path.write_bytes(term.saved(mine))
    new, expected = submission("hw1", "blank"), submission("hw1", kind)
    for notebook in new, expected:
        notebook.metadata.slt.fingerprint = "reworded"
        for cell in notebook.cells:
            if cell.cell_type == "markdown" and cell.metadata.get("editable") is False:
                cell.source = f"Now: {cell.source}"
    # A copy that nobody has worked in is its own base.
    base = term.saved(number_cells(submission("hw1", "blank"))) if is_answered else None
    updating.merge_file(path, base, term.saved(new))
    assert nbformat.read(path, 4) == expected
