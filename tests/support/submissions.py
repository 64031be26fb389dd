"""Made-up submissions, from the homework's own solutions and plausible mistakes."""

import re
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]


def submission(name: str, kind: str = "solved", **replaced: str) -> nbformat.NotebookNode:
    """The students' copy of a homework: "blank", "solved", or "mistaken" in every coded answer.

    A keyword such as q1="..." replaces the answer to that question.
    """
    handout = nbformat.read(next(ROOT.glob(f"notebooks/homework/{name}_*.ipynb")), 4)
    answers = _answers(next(ROOT.glob(f"instructor/homework/{name}_*.ipynb")), kind)
    blanks = [cell for cell in handout.cells if cell.metadata.get("tags")]
    for cell in blanks:
        cell.source = answers.get((cell.id.split("-")[0], cell.cell_type), cell.source)
    for question, answer in replaced.items():
        next(cell for cell in blanks if cell.id.startswith(f"{question}-")).source = answer
    return handout


def _answers(source: Path, kind: str) -> dict[tuple[str, str], str]:
    answers, question = {}, ""
    mistaken = set()  # Of a question's mistakes, the first is taken.
    for cell in nbformat.read(source, 4).cells if kind != "blank" else []:
        if opening := re.match(r"# BEGIN QUESTION\nname: (\w+)", cell.source):
            question = opening[1]
        elif cell.cell_type == "code" and "SOLUTION" in cell.source:
            if kind == "solved" or "Your experiment" not in cell.source:
                answers[question, "code"] = cell.source
        elif cell.source.startswith("**Solution.**"):
            answers[question, "markdown"] = cell.source.removeprefix("**Solution.** ")
        elif kind == "mistaken" and cell.source.startswith("**A plausible mistake.**"):
            if question not in mistaken:
                answers[question, "code"] = cell.source.split("```python\n")[1].removesuffix("```")
            mistaken.add(question)
    return answers
