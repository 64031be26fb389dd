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
    """Return the cases in the source of one question's test file."""
    cases = ExceptionTestFile.from_string(tests).test_cases
    return [Case(case.points, case.hidden, case.failure_message) for case in cases]


def assign(master: nbformat.NotebookNode, file_name: str) -> tuple[nbformat.NotebookNode, bytes]:
    """Return the students' copy and the autograder's zip. This runs none of the cells."""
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
    if assignment_name(handout):
        _convert_messages_to_html(handout.metadata.otter.get("tests", {}), messages)
    for cell in handout.cells:
        cell.source = re.sub(r"<!-- \w+ QUESTION -->\s*", "", cell.source)  # for otter's PDFs
    return handout, autograder


def _convert_messages_to_html(tests: dict[str, str], messages: list[str]) -> None:
    """Rewrite these messages inside the tests' sources, since a notebook shows them as HTML."""
    for message in messages:
        as_html = re.sub(r"[<&](?=\S)", lambda sign: html.escape(sign[0]), message)
        old = _escaped(message)
        new = _escaped(as_html.replace("\n", "<br>"))
        for name in tests:
            tests[name] = tests[name].replace(f'_message="{old}"', f'_message="{new}"')


def _quote_messages(cell: nbformat.NotebookNode) -> list[str]:
    """Escape a test cell's messages, which otter pastes between double quotes. Returns them."""
    block = _TEST_CONFIG.match(cell.source)
    if cell.cell_type != "code" or block is None:
        return []
    config = yaml.safe_load(block[1])
    if not isinstance(config, dict):
        raise ValueError(f"a test's config must be lines such as `points: 1`, not {block[1]!r}")
    keys = [key for key in ("failure_message", "success_message") if config.get(key) is not None]
    messages = {key: str(config[key]).strip() for key in keys}
    config |= {key: _escaped(message) for key, message in messages.items()}
    quoted = f'""" # BEGIN TEST CONFIG\n{json.dumps(config)}\n""" # END TEST CONFIG'
    cell.source = quoted + cell.source[block.end() :]
    return list(messages.values())


def _escaped(text: str) -> str:
    """Return the text as it must be written between double quotes in Python."""
    return text.encode("unicode_escape").decode("ascii").replace('"', r"\"")


def assignment_name(handout: nbformat.NotebookNode) -> str | None:
    """Return the name that the source sets, or None unless it also sets `ok_format: false`."""
    config = handout.metadata.get("otter", {})
    return config.get("assignment_name") if config.get("OK_FORMAT") is False else None


def test_files(autograder: bytes) -> dict[str, str]:
    """Return the source of each automatic question's tests, hidden ones included."""
    with zipfile.ZipFile(io.BytesIO(autograder)) as archive:
        paths = [path for path in archive.namelist() if path.startswith("tests/")]
        return {Path(path).stem: archive.read(path).decode("utf-8") for path in paths}


def grade(notebook: Path, tests: Path) -> tuple[Checks, nbformat.NotebookNode]:
    """Run a notebook in a kernel named python3. Return its checks, and the executed notebook."""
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
    return _to_checks(list(results.results.values())), results.notebook


def keep_log_here() -> None:
    """Make otter, in a kernel, log to the current folder even if the notebook leaves it."""
    otter.check.notebook.OTTER_LOG_FILENAME = str(Path(_LOG).resolve())


def logged_checks(folder: Path) -> Checks:
    """Return the checks that finished before a failure, from the log in the kernel's folder."""
    try:
        entries = Log.from_file(str(folder / _LOG)).entries
    except Exception:  # there is no log, or it was cut off by the failure
        return {}
    return _to_checks([e.results for e in entries if e.event_type == EventType.CHECK and e.success])


def _to_checks(files: list[TestFile]) -> Checks:
    checks = {}
    for file in files:
        passes = [bool(case.passed) for case in file.test_case_results]
        if file.all_or_nothing:
            passes = [bool(file.passed_all)] * len(passes)
        checks[file.name] = passes
    return checks
