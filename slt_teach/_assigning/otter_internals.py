"""All that we use of otter-grader's internals. No other module imports otter.

`pyproject.toml` caps its version. Before raising the cap, read this file against its source.
"""

import ast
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
import yaml
from otter.assign.utils import AssignNotebookFormatException
from otter.test_files import ExceptionTestFile

ANSWER_TAG = "otter_answer_cell"
_PASSED = re.compile(r"^(.{1,100}) results: All test cases passed!", re.MULTILINE)

_TEST_CONFIG = re.compile(
    r'(?:.\s*=\s*)?r?"+\s*#\s*BEGIN\s*TEST\s*CONFIG.*?\n(.*?)^"+\s*#\s*END\s*TEST\s*CONFIG',
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Case:
    """One test of a question. `failure_message` is its hint, as typed."""

    function: str  # its name
    points: float
    hidden: bool
    failure_message: str | None


def test_cases(tests: str) -> list[Case]:
    """Return the cases in the source of one question's test file."""
    cases = []
    for case in ExceptionTestFile.from_string(tests).test_cases:
        function = case.body.test_func.__name__
        cases.append(Case(function, case.points, case.hidden, case.failure_message))
    return cases


def remove_otter(tests: str) -> str:
    """Return a test file as plain Python, without otter's import and its decorators."""
    module = ast.parse(tests)
    for statement in list(module.body):
        if isinstance(statement, ast.ImportFrom) and statement.module == "otter.test_files":
            module.body.remove(statement)
        elif isinstance(statement, ast.FunctionDef):
            statement.decorator_list = statement.decorator_list[1:]
    return ast.unparse(module)


def passed_in(printed: str) -> list[str]:
    """Return the questions that this output of `grader.check` reports as passed."""
    return _PASSED.findall(printed)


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
