"""A homework's problems. Each has a heading, and one question or several, such as q3a and q3b."""

import re

import nbformat

_FENCED_CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^## +(.+?)[ #]*$", re.MULTILINE)
_NUMBER_WORDS = [
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
]
_NUMBER_WORDS += ["eleven", "twelve"]
_SUBJECT = r"\b(?:It|This homework|This assignment)\s+"
_COUNT = re.compile(
    rf"({_SUBJECT}has\s+)(?:\d+|{'|'.join(_NUMBER_WORDS)})\s+(problem|question)s?\b"
)
_POINTS = re.compile(
    rf"({_SUBJECT}(?:is|has\s+\w+\s+(?:problem|question)s?,?(?:\s+and\s+is)?)\s+worth\s+)"
    r"\d[\d.]*\s+points?\b"
)


def find_heading(cells: list[str]) -> str:
    """Return the last heading of the second level in these Markdown cells, or ""."""
    headings = _HEADING.findall(_FENCED_CODE.sub("", "\n".join(cells)))
    return headings[-1] if headings else ""


def title_questions(headings: dict[str, str]) -> tuple[dict[str, str], int]:
    """Return each question's title by its name, and the number of problems.

    `headings` has the heading that comes just before each question or in its prompt, or "". A
    question continues the problem before it if it has no heading, and has the same number in its
    name. It then has that problem's title.
    """
    titles = {}
    count = 0
    title = ""
    last_number = None
    for name, heading in headings.items():
        number = re.findall(r"\d+", name)[:1]
        if heading or number != last_number:
            count += 1
            title = heading
        titles[name] = title
        last_number = number
    return titles, count


def restate_totals(handout: nbformat.NotebookNode, problems: int, points: float) -> None:
    """Put these totals into the opening cell's sentence "It has six problems, worth 40 points"."""
    count = _NUMBER_WORDS[problems] if problems < len(_NUMBER_WORDS) else str(problems)
    plural = "" if problems == 1 else "s"
    worth = "1 point" if points == 1 else f"{points:g} points"
    opening = next((cell for cell in handout.cells if cell.cell_type == "markdown"), None)
    if opening is not None:
        opening.source = _COUNT.sub(rf"\g<1>{count} \g<2>{plural}", opening.source)
        opening.source = _POINTS.sub(rf"\g<1>{worth}", opening.source)
