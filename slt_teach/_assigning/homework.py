"""One homework or lab, as otter makes it from its source in `instructor/`."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml

from slt_helpers.merging import fingerprint

from .._sources import read_source
from . import cell_ids, otter_internals, problems
from .otter_internals import ANSWER_TAG

# Each question has a column in the sheets, beside these.
_COLUMNS = {"student", "lms_id", "comment", "status", "score", "score_is", "max_score", "unmarked"}
_COLUMNS |= {"reason", "notes", "file", "penalty", "section", "elsewhere"}
_TELL = "**Tell the student.**"
# Text that shows a cell to be for the instructor only.
_SECRET_MARKERS = [
    "# BEGIN SOLUTION",
    "**Solution.**",
    "**Rubric.**",
    "**A plausible",
    "**Tell the student",
    "**Another right answer.**",
    "BEGIN TEST CONFIG",
]
_MISTAKE = re.compile(
    r"\*\*A plausible mistake\.\*\*\s*(?P<name>.+?)(?:\.\s|\n\n).*?```python\n(?P<code>.*?)```",
    re.DOTALL,
)
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:\n|```)")


@dataclass(frozen=True)
class _Block:
    """A question as it stands in the source: otter's settings, and its paragraphs."""

    config: dict[str, Any]
    preamble: list[str]  # what stands between the question before and this one
    prompt: list[str]
    guide: list[str]


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that the source foresees, under the heading "A plausible mistake"."""

    name: str  # the first sentence after the heading
    code: str
    advice: str  # the paragraph "Tell the student", or "". No other part is for students.


@dataclass(frozen=True)
class Question:
    """A question is written, and marked by hand, or else has `tests`: the source of otter's file.

    `title`, `prompt` and `guide` are Markdown. The title is the heading of the question's problem,
    or "". The guide is the worked solution, with any rubric.
    """

    name: str
    points: float
    prompt: str
    guide: str
    tests: str | None
    mistakes: list[Mistake]
    title: str


@dataclass(frozen=True)
class Homework:
    name: str
    file_name: str
    last_chapter: int
    questions: list[Question]
    handout: nbformat.NotebookNode  # the students' copy
    autograder: bytes  # otter's zip
    code: list[str]  # the source's code cells, without the checks
    solution_code: list[str]  # the cells of the solutions
    solution_prose: list[str]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.tests is None]

    @property
    def automatic(self) -> list[Question]:
        return [question for question in self.questions if question.tests is not None]

    @property
    def handout_bytes(self) -> bytes:
        return (nbformat.writes(self.handout) + "\n").encode("utf-8")


def build(source: Path) -> Homework:
    """Run otter's Assign on one source. This runs none of its cells."""
    name = source.stem.split("_")[0]
    master = read_source(source)
    try:
        blocks = _read_blocks(master)
        _check_names([block.config["name"] for block in blocks])
    except (ValueError, yaml.YAMLError) as error:
        raise ValueError(f"cannot use {source}: {error}") from None
    try:
        handout, autograder = otter_internals.assign(master, source.name)
    except ValueError as error:
        raise ValueError(f"otter cannot use {source}: {error}") from None
    if otter_internals.assignment_name(handout) != name:
        raise ValueError(
            f"the first cell of {source} must set `name: {name}` and `ok_format: false`"
        )
    last_chapter = master.metadata.get("slt", {}).get("last_chapter")
    if not isinstance(last_chapter, int):
        raise ValueError(f'the metadata of {source} lacks "slt": {{"last_chapter": NUMBER}}')
    headings = {b.config["name"]: problems.find_heading(b.preamble + b.prompt) for b in blocks}
    titles, problem_count = problems.title_questions(headings)
    questions = _make_questions(source, blocks, titles, otter_internals.test_files(autograder))
    _refuse_leaks(source, master, handout)
    problems.restate_totals(handout, problem_count, sum(q.points for q in questions))
    _finish_handout(handout)
    return Homework(
        name,
        source.name,
        last_chapter,
        questions,
        handout,
        autograder,
        code=_read_code(master, "", "SOLUTION"),
        solution_code=_read_code(master, "SOLUTION"),
        solution_prose=[c.source for c in master.cells if c.source.startswith("**Solution.**")],
    )


def _read_blocks(master: nbformat.NotebookNode) -> list[_Block]:
    """Return the source's questions, and label each cell with the question that it is in."""
    blocks: list[_Block] = []
    prose: list[str] | None = None  # the prompt or the guide that is being read
    preamble: list[str] = []
    owner = None
    for cell in master.cells:
        marker = cell.source.split("\n")[0].upper().split() if cell.cell_type == "raw" else []
        if marker == ["#", "BEGIN", "QUESTION"]:
            config = yaml.safe_load(cell.source)
            if not isinstance(config, dict) or not isinstance(config.get("name"), str):
                raise ValueError(f"the cell {cell.source!r} needs a line such as `name: q1`")
            owner = config["name"]
            blocks.append(_Block(config, preamble, prompt=[], guide=[]))
            preamble = []
            prose = blocks[-1].prompt
        elif marker == ["#", "END", "QUESTION"]:
            prose = None
            owner = None
        elif marker == ["#", "BEGIN", "SOLUTION"] and owner:
            prose = blocks[-1].guide
        elif marker:
            prose = None
        elif prose is not None and cell.cell_type == "markdown":
            prose.append(cell.source)
        elif prose is not None:  # what an experiment printed is part of its solution
            prose += [f"```\n{out.text}```" for out in cell.outputs if "text" in out]
        elif owner is None and cell.cell_type == "markdown":
            preamble.append(cell.source)
        cell_ids.label_source_cell(cell, owner)
    return blocks


def _check_names(names: list[str]) -> None:
    """Refuse names that clash. Sheets, and on some systems file names, ignore case."""
    seen: dict[str, str] = {}
    for name in names:
        folded = name.casefold()
        if folded in _COLUMNS:
            raise ValueError(f"the sheets have a column {folded}, so rename the question {name}")
        if re.fullmatch(r"start|text\d*", name):
            raise ValueError(f"{name} stands for cells outside any question, so rename that one")
        if folded in seen:
            raise ValueError(
                f"two questions are named {seen[folded]} and {name}: give them names that differ "
                "by more than capitals"
            )
        seen[folded] = name


def _make_questions(
    source: Path, blocks: list[_Block], titles: dict[str, str], test_files: dict[str, str]
) -> list[Question]:
    questions = []
    for block in blocks:
        name = block.config["name"]
        points = block.config.get("points")
        tests = test_files.get(name)
        if tests is not None:
            points = sum(case.points for case in otter_internals.test_cases(tests))
        is_manual = bool(block.config.get("manual"))
        if not points or not block.prompt or is_manual == (tests is not None):
            needs = "a prompt, points, and either tests or `manual: true`"
            raise ValueError(f"question {name} of {source} needs {needs}")
        prompt = "\n\n".join(block.prompt)
        guide = "\n\n".join(block.guide)
        try:
            mistakes = _read_mistakes(block.guide)
        except ValueError as error:
            raise ValueError(f"question {name} of {source} {error}") from None
        questions.append(Question(name, points, prompt, guide, tests, mistakes, titles[name]))
    return questions


def _read_mistakes(guide: list[str]) -> list[Mistake]:
    """Return the plausible mistakes that these cells give with their code."""
    mistakes: list[Mistake] = []
    for cell in guide:
        found = _MISTAKE.match(cell)
        if found:
            if any(mistake.name == found["name"] for mistake in mistakes):
                raise ValueError(f"has two mistakes that begin {found['name']!r}: reword one")
            advice = _PARAGRAPH_END.split(cell.partition(_TELL)[2].strip())[0]
            mistakes.append(Mistake(found["name"], found["code"], advice))
        elif _TELL in cell:
            raise ValueError(
                f"has a {_TELL} that no student would get: put it in the cell that begins "
                "**A plausible mistake.**, with the mistake's code in a ```python block"
            )
    return mistakes


def _read_code(master: nbformat.NotebookNode, *blocks: str) -> list[str]:
    """Return the code cells in these kinds of block: "SOLUTION", "TESTS", or "" for neither."""
    code = []
    block = ""
    for cell in master.cells:
        if cell.cell_type == "raw":
            opening = re.match(r"#\s*BEGIN\s+(SOLUTION|TESTS)", cell.source.upper())
            block = opening[1] if opening else ""
        elif cell.cell_type == "code" and block in blocks and cell.source.strip():
            code.append(cell.source.strip())
    return code


def find_secret(notebook: nbformat.NotebookNode) -> str | None:
    """Return a marker which shows that the notebook is a source with solutions, or None."""
    for cell in notebook.cells:
        for marker in "# BEGIN SOLUTION", "BEGIN TEST CONFIG", "**Rubric.**":
            if marker in cell.source:
                return marker
    return None


def _refuse_leaks(
    source: Path, master: nbformat.NotebookNode, handout: nbformat.NotebookNode
) -> None:
    """Raise an error if the students' copy holds a solution.

    Otter copies a solution that is outside its block, or that has lost its markers.
    """
    secrets = _SECRET_MARKERS + _read_code(master, "SOLUTION")
    for cell in handout.cells:
        if any(secret in cell.source for secret in secrets):
            raise ValueError(
                f"students would see the cell of {source} that begins {cell.source[:40]!r}: put it "
                "inside its block, and mark a solution's code with # BEGIN and # END SOLUTION"
            )


def _finish_handout(handout: nbformat.NotebookNode) -> None:
    """Remove empty cells, order the cells for answers, and set the ids and the fingerprint."""
    cells = [cell for cell in handout.cells if cell.source]
    for i, (first, second) in enumerate(itertools.pairwise(list(cells))):
        are_blanks = all(ANSWER_TAG in cell.metadata.get("tags", []) for cell in (first, second))
        if are_blanks and (first.cell_type, second.cell_type) == ("markdown", "code"):
            cells[i : i + 2] = second, first  # An experiment comes before what is said about it.
    cell_ids.set_ids(cells)
    handout.cells = cells
    handout.metadata.pop("widgets", None)
    handout.metadata.slt = {"format": 1, "fingerprint": fingerprint(handout)}
