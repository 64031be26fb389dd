"""The seven assignments, and `slt assign`. nbval runs their sources as well."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from otter.test_files import ExceptionTestFile

from slt_helpers.course import _assign, main

from ..conftest import ROOT, homework
from ..support.submissions import submission

each = pytest.mark.parametrize("name", [f"hw{i}" for i in range(1, 8)])


def checked(name, kind):
    """Otter's results for each automatic question. The experiments are left out, to save time."""
    names = {}
    for cell in submission(name, kind).cells:
        if cell.cell_type == "code" and not cell.source.startswith(("grader.", "# Your exp")):
            exec(re.sub(r"^grader = .*", "", cell.source, flags=re.MULTILINE), names)
    files = [ExceptionTestFile.from_string(question.tests) for question in homework(name).automatic]
    for file in files:
        file.run(names)
    return files


@each
def test_the_solution_earns_every_automatic_point(name):
    assert [file.summary() for file in checked(name, "solved") if file.score < file.possible] == []


@each
def test_a_blank_earns_nothing(name):
    assert not any(
        case.passed for file in checked(name, "blank") for case in file.test_case_results
    )


@each
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_plausible_mistake_loses_points_by_being_wrong_and_not_by_crashing(name):
    for question, file in zip(homework(name).automatic, checked(name, "mistaken"), strict=True):
        assert "**A plausible mistake.**" in question.guide
        failed = [case for case in file.test_case_results if not case.passed]
        assert any(case.test_case.hidden and "AssertionError" in case.message for case in failed)


@each
def test_points_hints_and_rubrics(name):
    made = homework(name)
    assert sum(question.points for question in made.questions) == 40
    assert "worth 40 points" in made.handout.cells[0].source
    assert len({question.name[:2] for question in made.questions}) >= 6
    assert all("**Solution.**" in question.guide for question in made.questions)
    for question in made.written:
        rubric = question.guide.split("**Rubric.**")[1]
        assert sum(map(int, re.findall(r"^- (\d):", rubric, re.MULTILINE))) == question.points
    for question in made.automatic:
        cases = ExceptionTestFile.from_string(question.tests).test_cases
        assert {case.hidden for case in cases} == {False, True}
        assert all(case.hidden or len(case.failure_message) > 40 for case in cases)


@each
def test_the_committed_copy_is_fresh(name):
    committed = nbformat.read(ROOT / "notebooks/homework" / homework(name).file_name, 4)
    assert committed == homework(name).handout, "run `slt assign`"


@pytest.fixture
def edition(tmp_path, monkeypatch):
    folder = tmp_path / "instructor/homework"
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "instructor/homework" / homework("hw1").file_name, folder)
    monkeypatch.chdir(folder)
    return tmp_path


def test_assign_follows_the_source_but_never_overwrites_work(edition):
    source = next(edition.glob("instructor/homework/*"))
    copy = edition / "notebooks/homework" / source.name
    main(["assign"])
    source.write_bytes(source.read_bytes().replace(b"A laboratory", b"A brewery"))
    main(["assign", "hw1"])
    assert b"A brewery" in copy.read_bytes()
    assert (edition / "instructor/autograders/hw1.zip").exists()

    nbformat.write(work := submission("hw1", q1="my own answer"), copy)
    with pytest.raises(SystemExit, match="has been edited"):
        main(["assign"])
    assert nbformat.read(copy, 4) == work


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# END TESTS", "", "otter cannot use"),
        ("name: hw1", "name: hw9", "name: hw1"),
        ("manual: true", "manual: false", "question q2"),
        ("last_chapter", "chapter", "last_chapter"),
    ],
)
def test_a_slip_in_a_source_is_named(edition, old, new, message):
    source = next(edition.glob("instructor/homework/*"))
    source.write_bytes(source.read_bytes().replace(old.encode(), new.encode(), 1))
    with pytest.raises(SystemExit, match=message):
        main(["assign"])


@pytest.mark.parametrize("slip", ["rubric outside its block", "code without its markers"])
def test_a_source_that_would_leak_is_refused(edition, slip):
    source = next(edition.glob("instructor/homework/*"))
    cells = (notebook := nbformat.read(source, 4)).cells
    if slip.startswith("rubric"):
        i = next(i for i, cell in enumerate(cells) if cell.source.startswith("**Rubric"))
        cells.insert(i + 1, cells.pop(i))
    else:
        cell = next(cell for cell in cells if cell.source.startswith("def fit_through"))
        cell.source = re.sub(r" *# \w+ SOLUTION\n?", "", cell.source)
    nbformat.write(notebook, source)
    with pytest.raises(SystemExit, match="students would see"):
        main(["assign"])


@pytest.mark.parametrize("command", ["assign", "release out", "grade hw1 . --out out"])
def test_without_the_instructors_folder_each_command_says_so(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="no instructor/homework"):
        main(command.split())


def test_gradescopes_zip_grades_a_renamed_file_with_its_own_copy_of_the_package(tmp_path):
    _assign.write_autograder(homework("hw1"), tmp_path / "hw1.zip")
    own = "import slt_helpers\nif 'submission' not in slt_helpers.__file__: del fit_through"
    nbformat.write(submission("hw1", q3b=own, q4="..."), tmp_path / "mine.ipynb")
    command = [sys.executable, "-m", "otter", "run", "-a", "hw1.zip", "mine.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    public, *tests = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert {t["name"]: t["score"] for t in tests} == {"q1": 4, "q3a": 5, "q4": 0, "q6b": 4}
    assert public["visibility"] == "visible" and {t["visibility"] for t in tests} == {"hidden"}
