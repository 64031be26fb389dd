"""Time the move from one answer to the next, beside loading a page for each answer."""

import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from slt_teach._assigning import homework
from slt_teach._grading.record.database import Record, opened
from slt_teach._grading.record.results import GRADED, Mark, Question, Student
from slt_teach._grading.reporting.markup import mathjax_files, our_markdown, students_markdown
from tests.support import jupyterlab
from tests.support.marking import serving, settled

SIZE = 300  # students
ROUNDS = 20  # presses of each key
READING = 500  # milliseconds before each press
_SOURCE = Path(__file__).parents[1] / "instructor/homework/hw1_two_learners.ipynb"

# From a key press until the frame after the one that first holds the typeset answer of that number.
# Both times are the clock's, so that the second may be taken in another page.
_STOPWATCH = """
addEventListener("keydown", event => {
    sessionStorage.pressed = performance.timeOrigin + event.timeStamp;
    window.lap = undefined;
}, true);
let last;
new MutationObserver(() => {
    const answer = document.querySelector(".answer:has(mjx-container)");
    const number = answer?.textContent.match(/Answer \\d+/)[0];
    if (!number || number === last) return;
    last = number;
    requestAnimationFrame(() => setTimeout(() => {
        window.lap = performance.timeOrigin + performance.now() - sessionStorage.pressed;
        window.shown = number;
    }));
}).observe(document, {subtree: true, childList: true});
"""
_PAGE = """<!doctype html><meta charset="utf-8">
<script src="typeset.js"></script><script src="tex-svg.js"></script>
<div class="answer formulas">{}</div><div class="formulas">{}</div>
<script>onkeydown = () => location = "{}.html"</script>"""


def measure() -> tuple[list[float], dict[str, list[float]]]:
    """Return the milliseconds of each move: the baseline's, and ours by the kind of move."""
    questions = [
        Question(q.name, q.name, q.points, q.prompt, q.guide, q.tests is not None)
        for q in homework.build(_SOURCE).questions
    ]
    asked = next(question for question in questions if not question.automatic)
    with TemporaryDirectory() as scratch, jupyterlab.chromium() as page:
        out = Path(scratch)
        with opened(out) as record, record.together():
            _enrol(record, questions, asked)
        for name, content in mathjax_files().items():
            (out / name).write_bytes(content)
        rubric = our_markdown(asked.guide.partition("**Rubric.**")[2])
        for i in range(ROUNDS + 1):
            html = _PAGE.format(students_markdown(_make_answer(asked, i)), rubric, i + 1)
            (out / f"{i}.html").write_text(html, encoding="utf-8")

        page.add_init_script(_STOPWATCH)
        page.goto((out / "0.html").as_uri())
        baseline = [_time_key_press(page, "Enter") for _ in range(ROUNDS)]
        ours = defaultdict(list)
        with serving(out) as (address, _):
            page.goto(address)
            settled(page)
            for _ in range(ROUNDS):  # backwards from the first, so each is new to the page
                ours["to the one before"].append(_time_key_press(page, "ArrowLeft"))
            page.keyboard.type(";q")
            settled(page)
            for _ in range(ROUNDS):
                page.keyboard.press("4")
                ours["save and go on"].append(_time_key_press(page, "Enter"))
                ours["to the one after"].append(_time_key_press(page, "ArrowRight"))
        return baseline, ours


def _make_answer(question: Question, i: int) -> str:
    """Return student i's answer: the worked proof, with some thirty formulas of its own."""
    return f"Answer {i}. " + re.sub(r"_i\b", f"_{{{i}}}", question.guide.partition("**Rubric")[0])


def _enrol(record: Record, questions: list[Question], asked: Question) -> None:
    """Fill the record with a class in which every written question but `asked` is marked."""
    record.set_fact("homework", "hw1")
    record.set_fact("questions", list(map(asdict, questions)))
    points = {question.id: question.points for question in questions if question.automatic}
    for i in range(SIZE):
        key = f"s{i}"
        record.save(Student(key, f"Student {i:03}", file=key, status=GRADED, points=points))
        for question in questions:
            if not question.automatic:
                cell = {
                    "kind": "markdown",
                    "text": _make_answer(question, i),
                    "out": "",
                    "images": [],
                }
                record.save_answer(key, question.id, [cell])
                if question != asked:
                    record.add(key, question.id, Mark(3, f"Comment {i % 20}", version=1))


def _time_key_press(page: Page, key: str) -> float:
    """Press the key, and return the milliseconds until another answer is on the screen."""
    page.wait_for_function("() => window.shown")
    before = page.evaluate("window.shown")
    page.wait_for_timeout(READING)
    page.keyboard.press(key)
    page.wait_for_function("old => window.shown && window.shown !== old", arg=before, polling=200)
    return page.evaluate("window.lap")
