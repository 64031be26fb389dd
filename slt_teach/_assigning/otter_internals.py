"""All that we use of otter-grader's internals. No other module imports otter.

`pyproject.toml` caps its version. Before raising the cap, read this file against its source.
"""

import copy
import html
import io
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import otter.assign
import otter.check.notebook
import otter.execute.preprocessor  # otter would load it anew in each process that grades
import yaml
from nbclient.exceptions import DeadKernelError
from otter.assign.utils import AssignNotebookFormatException
from otter.check.logs import EventType, Log
from otter.test_files import ExceptionTestFile, TestFile

Checks = dict[str, list[bool]]  # for each question, whether each test case passed

ANSWER_TAG = "otter_answer_cell"
_LOG = ".OTTER_LOG"

_TEST_CONFIG = re.compile(
    r'(?:.\s*=\s*)?r?"+\s*#\s*BEGIN\s*TEST\s*CONFIG.*?\n(.*?)^"+\s*#\s*END\s*TEST\s*CONFIG',
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


class Crash(Exception):
    """A notebook's own code kept its run from ending in results."""


@dataclass(frozen=True)
class Case:
    """One test of a question. `failure_message` is its hint, as typed."""

    points: float
    hidden: bool
    failure_message: str | None


def test_cases(tests: str) -> list[Case]:
    """The cases in the source of one question's test file."""
    cases = ExceptionTestFile.from_string(tests).test_cases
    return [Case(case.points, case.hidden, case.failure_message) for case in cases]


def assign(master: nbformat.NotebookNode, file_name: str) -> tuple[nbformat.NotebookNode, bytes]:
    """The students' copy and the autograder's zip. This runs none of the cells."""
    master = copy.deepcopy(master)
    with TemporaryDirectory() as scratch:
        source = Path(scratch, file_name).resolve()
        made = source.with_name("made")
        try:
            messages = [message for cell in master.cells for message in _quote_messages(cell)]
            nbformat.write(master, source)
            otter.assign.main(str(source), str(made), no_pdfs=True, no_run_tests=True)
        except (AssignNotebookFormatException, AssertionError, yaml.YAMLError) as error:
            raise ValueError(str(error)) from None
        handout = nbformat.read(made / "student" / file_name, 4)
        autograder = next(made.glob("autograder/*.zip")).read_bytes()
    tests = handout.metadata.get("otter", {}).get("tests", {})
    for name in tests if assignment_name(handout) else []:
        for message in messages:  # a notebook shows them as HTML
            shown = re.sub(r"[<&](?=\S)", lambda sign: html.escape(sign[0]), message)
            typed = _escaped(message)
            marked_up = _escaped(shown.replace("\n", "<br>"))
            tests[name] = tests[name].replace(f'_message="{typed}"', f'_message="{marked_up}"')
    for cell in handout.cells:
        cell.source = re.sub(r"<!-- \w+ QUESTION -->\s*", "", cell.source)  # for otter's PDFs
    return handout, autograder


def _quote_messages(cell: nbformat.NotebookNode) -> list[str]:
    """Escape a test cell's messages, which otter pastes between double quotes. Returns them."""
    if cell.cell_type != "code" or not (block := _TEST_CONFIG.match(cell.source)):
        return []
    if not isinstance(config := yaml.safe_load(block[1]), dict):
        raise ValueError(f"a test's config must be lines such as `points: 1`, not {block[1]!r}")
    keys = [key for key in ("failure_message", "success_message") if config.get(key) is not None]
    messages = {key: str(config[key]).strip() for key in keys}
    config |= {key: _escaped(message) for key, message in messages.items()}
    quoted = f'""" # BEGIN TEST CONFIG\n{json.dumps(config)}\n""" # END TEST CONFIG'
    cell.source = quoted + cell.source[block.end() :]
    return list(messages.values())


def _escaped(text: str) -> str:
    return text.encode("unicode_escape").decode("ascii").replace('"', r"\"")


def assignment_name(handout: nbformat.NotebookNode) -> str | None:
    """The name that the source gave it, provided that its tests are functions."""
    config = handout.metadata.get("otter", {})
    return config.get("assignment_name") if config.get("OK_FORMAT") is False else None


def test_files(autograder: bytes) -> dict[str, str]:
    """The source of each automatic question's tests, hidden ones included."""
    with zipfile.ZipFile(io.BytesIO(autograder)) as archive:
        paths = [path for path in archive.namelist() if path.startswith("tests/")]
        return {Path(path).stem: archive.read(path).decode("utf-8") for path in paths}


def grade(notebook: Path, tests: Path) -> tuple[Checks, nbformat.NotebookNode]:
    """Run a notebook in a kernel named python3. Returns its checks, and it with its outputs."""
    files = sorted(path.as_posix() for path in tests.iterdir())
    try:
        try:
            results = otter.execute.grade_notebook(
                str(notebook), tests_glob=files, test_dir=tests.as_posix()
            )
        except PermissionError as error:
            # After any failure otter removes a file that it still has open, which Windows refuses.
            raise error.__context__ or error from None
    except DeadKernelError:
        raise Crash("its kernel died") from None
    if results.has_catastrophic_failure():
        raise Crash("its code kept otter from collecting the results")
    return _passed(list(results.results.values())), results.notebook


def keep_log_here() -> None:
    """In a kernel: go on logging to the current folder, even if the notebook leaves it."""
    otter.check.notebook.OTTER_LOG_FILENAME = str(Path(_LOG).resolve())


def logged_checks(folder: Path) -> Checks:
    """The checks that ran to their end before a failure, from the log in the kernel's folder."""
    try:
        entries = Log.from_file(str(folder / _LOG)).entries
    except Exception:  # there is no log, or it was cut off by the failure
        return {}
    return _passed([e.results for e in entries if e.event_type == EventType.CHECK and e.success])


def _passed(files: list[TestFile]) -> Checks:
    return {
        file.name: [
            bool(file.passed_all if file.all_or_nothing else case.passed)
            for case in file.test_case_results
        ]
        for file in files
    }
