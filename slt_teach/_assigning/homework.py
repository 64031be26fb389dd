"""One homework or lab, as otter makes it from its source in `instructor/`."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml

from slt_helpers.course.files import read_notebook

from . import cell_ids, otter_internals
from .handouts import fingerprint
from .otter_internals import ANSWER_TAG as ANSWER_TAG

# Each question has a column in the sheets, beside these.
_COLUMNS = {
    *("student", "lms_id", "comment", "status", "score", "score_is", "max_score", "unmarked"),
    *("reason", "notes", "file", "penalty", "section", "elsewhere"),
}

_Block = tuple[dict[str, Any], list[str], list[str]]  # a question's config, prompt and guide


@dataclass(frozen=True)
class Question:
    """A question is written, and marked by hand, or else has `tests`: the source of otter's file.

    `prompt` and `guide` are Markdown. The guide is the worked solution, with any rubric.
    """

    name: str
    points: float
    prompt: str
    guide: str
    tests: str | None


@dataclass(frozen=True)
class Homework:
    name: str
    file_name: str
    last_chapter: int
    questions: list[Question]
    handout: nbformat.NotebookNode  # the students' copy
    autograder: bytes  # otter's zip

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
    master = read_notebook(source)
    try:
        blocks = _read_blocks(master)
        _check_names([config["name"] for config, _, _ in blocks])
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
    if not isinstance(last := master.metadata.get("slt", {}).get("last_chapter"), int):
        raise ValueError(f'the metadata of {source} lacks "slt": {{"last_chapter": NUMBER}}')
    questions = _questions(source, blocks, otter_internals.test_files(autograder))
    _refuse_leaks(source, master, handout)
    _tidy(handout, name)
    return Homework(name, source.name, last, questions, handout, autograder)


def _read_blocks(master: nbformat.NotebookNode) -> list[_Block]:
    """The source's questions. On the way, each cell is labelled with the one that it is in."""
    blocks: list[_Block] = []
    prose: list[str] | None = None
    owner = None
    for cell in master.cells:
        marker = cell.source.split("\n")[0].upper().split() if cell.cell_type == "raw" else []
        if marker == ["#", "BEGIN", "QUESTION"]:
            config = yaml.safe_load(cell.source)
            if not isinstance(config, dict) or not isinstance(owner := config.get("name"), str):
                raise ValueError(f"the cell {cell.source!r} needs a line such as `name: q1`")
            blocks.append((config, prose := [], []))
        elif marker == ["#", "END", "QUESTION"]:
            prose = owner = None
        elif marker == ["#", "BEGIN", "SOLUTION"] and owner:
            prose = blocks[-1][2]
        elif marker:
            prose = None
        elif prose is not None and cell.cell_type == "markdown":
            prose.append(cell.source)
        elif prose is not None:  # what an experiment printed is part of its solution
            prose += [f"```\n{out.text}```" for out in cell.outputs if "text" in out]
        cell_ids.label(cell, owner)
    return blocks


def _check_names(names: list[str]) -> None:
    """Sheets are read, and on some systems files are named, without regard to case."""
    seen: dict[str, str] = {}
    for name in names:
        if (folded := name.casefold()) in _COLUMNS:
            raise ValueError(f"the sheets have a column {folded}, so rename the question {name}")
        if re.fullmatch(r"start|text\d*", name):
            raise ValueError(f"{name} stands for cells outside any question, so rename that one")
        if folded in seen:
            raise ValueError(
                f"two questions are named {seen[folded]} and {name}: give them names that differ "
                "by more than capitals"
            )
        seen[folded] = name


def _questions(source: Path, blocks: list[_Block], test_files: dict[str, str]) -> list[Question]:
    questions = []
    for config, prompt, guide in blocks:
        name = config["name"]
        points = config.get("points")
        if (tests := test_files.get(name)) is not None:
            points = sum(case.points for case in otter_internals.test_cases(tests))
        if not points or not prompt or bool(config.get("manual")) == (tests is not None):
            needs = "a prompt, points, and either tests or `manual: true`"
            raise ValueError(f"question {name} of {source} needs {needs}")
        questions.append(Question(name, points, "\n\n".join(prompt), "\n\n".join(guide), tests))
    return questions


def _refuse_leaks(
    source: Path, master: nbformat.NotebookNode, handout: nbformat.NotebookNode
) -> None:
    """Otter passes on a solution that has slipped out of its block, or has lost its markers."""
    secret = ["**Solution.**", "**Rubric.**", "**A plausible", "**Another right answer.**"]
    secret = [*secret, "BEGIN TEST CONFIG"]
    solving = False
    for cell in master.cells:
        if cell.cell_type == "raw":
            solving = cell.source.upper().startswith("# BEGIN SOLUTION")
        elif solving and cell.cell_type == "code" and cell.source.strip():
            secret.append(cell.source.strip())
    for cell in handout.cells:
        if "# BEGIN SOLUTION" in cell.source or any(text in cell.source for text in secret):
            raise ValueError(
                f"students would see the cell of {source} that begins {cell.source[:40]!r}: put it "
                "inside its block, and mark a solution's code with # BEGIN and # END SOLUTION"
            )


def _tidy(handout: nbformat.NotebookNode, name: str) -> None:
    cells = handout.cells = [cell for cell in handout.cells if cell.source]
    for i, (this, following) in enumerate(itertools.pairwise(list(cells))):
        blanks = all(ANSWER_TAG in cell.metadata.get("tags", []) for cell in (this, following))
        if blanks and (this.cell_type, following.cell_type) == ("markdown", "code"):
            cells[i : i + 2] = following, this  # an experiment comes before what is said about it
    cell_ids.settle(cells, name)
    handout.metadata.pop("widgets", None)
    handout.metadata.slt = {"format": 1, "fingerprint": fingerprint(handout)}
