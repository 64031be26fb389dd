"""The zip for Gradescope, unpacked and run in the folders that Gradescope makes."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version

import nbformat
import pytest
import yaml

from slt_teach._assigning.gradescope import write_autograder

from ..conftest import homework
from ..support.submissions import submission


@pytest.fixture(scope="module")
def autograder(tmp_path_factory):
    write_autograder(homework("hw1"), path := tmp_path_factory.mktemp("gradescope") / "hw1.zip")
    return path


def results(autograder, notebook, folder, encoding="utf-8"):
    for name in "submission", "results":
        (folder / name).mkdir()
    (folder / "submission_metadata.json").write_text("{}")
    (folder / "submission/my own name (1).ipynb").write_text(json.dumps(notebook), encoding)
    shutil.unpack_archive(autograder, folder / "source")
    script = folder / "source/run_otter.py"
    script.write_text(script.read_text().replace('"/autograder"', repr(str(folder))))
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([sys.executable, script], cwd=folder, env=bare, check=True)
    return json.loads((folder / "results/results.json").read_bytes())["tests"]


def test_a_renamed_notebook_without_metadata_is_scored_at_its_checks(autograder, tmp_path):
    own = "import slt_helpers\nif 'submission' not in slt_helpers.__file__: del grader"
    notebook = submission("hw1", q3b=f"{own}\nfit_through = None", q4="...")
    notebook.cells.append(nbformat.v4.new_code_cell("best_forecast = None"))
    for part in notebook, *notebook.cells:
        del part["metadata"]
    public, *tests = results(autograder, notebook, tmp_path, "utf-8-sig")
    scores = {test["name"]: test["score"] for test in tests}
    assert scores == {"q1": 4, "q3a": 5, "q4": 0, "q6b": 4, "file": 0}
    assert sum(test["max_score"] for test in tests) == 18
    assert {test["visibility"] for test in tests} == {"after_published"}
    assert public["visibility"] == "visible" and "another homework" not in public["output"]


def test_a_student_who_uploads_another_homework_is_told_at_once(autograder, tmp_path):
    notebook = submission("hw2", "blank")
    notebook.metadata.kernelspec.name = "conda-env-of-the-student"
    public, *_ = results(autograder, notebook, tmp_path)
    assert "another homework. Did you mean to upload hw1_two_learners.ipynb?" in public["output"]


def test_the_zip_asks_for_the_versions_that_grade_here(autograder):
    with zipfile.ZipFile(autograder) as archive:
        *conda, pip = yaml.safe_load(archive.read("environment.yml"))["dependencies"]
    pins = dict(requirement.split("==") for requirement in pip["pip"])
    assert pins == {name: version(name.split("[")[0]) for name in pins}
    assert {"numpy", "scipy", "scikit-learn", "pandas", "ipykernel"} < set(pins)
    assert "python={}.{}".format(*sys.version_info) in conda
