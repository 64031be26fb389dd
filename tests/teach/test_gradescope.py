"""The zip for Gradescope, unpacked and run in the folders that Gradescope makes."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest
import yaml

from slt_teach._assigning.gradescope import write_autograder
from slt_teach._grading import on_gradescope
from slt_teach._grading.record.results import Run
from slt_teach._grading.running.runs import Runs

from ..conftest import ROOT, homework
from ..support.submissions import submission
from ..support.term import saved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture(scope="module")
def autograder(tmp_path_factory):
    path = tmp_path_factory.mktemp("gradescope") / "hw1.zip"
    write_autograder(homework("hw1"), next(ROOT.glob("instructor/homework/hw1_*")), path)
    return path


@pytest.fixture
def root(autograder, tmp_path):
    for name in "submission", "results":
        (tmp_path / name).mkdir()
    (tmp_path / "submission_metadata.json").write_text("{}")
    shutil.unpack_archive(autograder, tmp_path / "source")
    return tmp_path


def results(root):
    return json.loads((root / "results/results.json").read_bytes())


def test_the_zip_scores_as_slt_grade_does_and_shows_nothing_hidden(root, term):
    untidy = (
        "import os, slt_helpers\n"
        "if '/source/' not in slt_helpers.__file__: os._exit(1)\n"
        f"open('{root}/source/instructor/hw1_two_learners.ipynb') and os._exit(1)\n"
        "fit_through = None"
    )
    mistake = homework("hw1").automatic[2].mistakes[0].code
    notebook = submission("hw1", q3a="def condense(X, y):\n    return [0]", q4=mistake)
    term.grade({"Ana.ipynb": saved(notebook)})
    notebook.cells[1].source = "import a_library_of_mine\n" + notebook.cells[1].source
    notebook.cells.insert(-2, notebook.cells[1] | {"source": untidy})
    for part in notebook, *notebook.cells:
        del part["metadata"]
    (root / "submission/my own name (1).ipynb").write_text(json.dumps(notebook), "utf-8-sig")
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([sys.executable, root / "source/run_otter.py"], cwd=root, env=bare, check=True)

    tests = results(root)["tests"]
    scores = {test["name"]: test["score"] for test in tests}
    assert scores == {"q1": 4, "q3a": 0, "q4": 1, "q6b": 4}
    assert term.rows(*scores)["Ana"] == "4 0 1 4"
    assert sum(test["max_score"] for test in tests) == 18
    assert {test["visibility"] for test in tests} == {"after_published"}
    at_once = results(root)["output"]
    assert "Follow these five points" in at_once
    assert "q4: The check in your notebook passes." in at_once
    assert not any(word in json.dumps(results(root)) for word in ["assert", "trapezoid", "test_q"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(submission("hw1"))[:900], "is cut short"),
        (saved(submission("hw2")), "is a copy of hw2, not hw1"),
    ],
    ids=["truncated", "another homework"],
)
def test_a_file_that_cannot_be_graded_gets_results_that_say_why(root, content, message):
    (root / "submission/hw1.ipynb").write_bytes(content)
    (root / "source/otter_config.json").write_text('{"show_hidden": false}')
    on_gradescope.grade_submission(root)
    assert message in results(root)["output"]
    assert {(t["score"], t["visibility"]) for t in results(root)["tests"]} == {(0, "hidden")}


def test_a_broken_autograder_blames_itself_and_gives_no_partial_score(root):
    source = next(root.glob("source/instructor/*"))
    source.write_bytes(source.read_bytes().replace(b"from scipy import stats", b"import absent", 1))
    (root / "submission/hw1.ipynb").write_bytes(saved(submission("hw1")))
    on_gradescope.grade_submission(root)
    assert "The autograder is not working" in results(root)["output"]
    assert "tests" not in results(root)


def test_a_judge_that_fails_is_not_put_down_to_the_notebook(root, monkeypatch):
    monkeypatch.setattr(on_gradescope, "_confine", lambda *_: None)
    monkeypatch.setattr(Runs, "require_solution_to_pass", lambda *_: None)
    monkeypatch.setattr(Runs, "run", lambda *_: Run("grader_error", "the judge ended"))
    (root / "submission/hw1.ipynb").write_bytes(saved(submission("hw1")))
    on_gradescope.grade_submission(root)
    assert results(root)["output"].startswith("The autograder is not working")
    assert results(root)["output"].endswith("the judge ended")


def test_the_zip_asks_for_all_that_the_course_needs_in_the_versions_that_grade_here(autograder):
    with zipfile.ZipFile(autograder) as archive:
        *conda, pip = yaml.safe_load(archive.read("environment.yml"))["dependencies"]
    pins = dict(requirement.split("==") for requirement in pip["pip"])
    assert pins == {name: version(name.split("[")[0]) for name in pins}
    assert {"numpy", "scikit-learn", "ipython", "anywidget", "landlock", "pyseccomp"} < set(pins)
    assert "python={}.{}".format(*sys.version_info) in conda
