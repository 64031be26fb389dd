"""A notebook in the shape of a printed chapter, with its answers at the end."""

import re
from dataclasses import dataclass, field, replace

from bs4 import Tag

from .._paper.markdown import CALL, is_displayed, make_call, make_element
from .._plan.contents import OWN, REFERENCE
from .._plan.course import Page
from .cells import Part

RESULT_KINDS = "Theorem|Proposition|Lemma|Corollary|Definition"

_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_NUMBERED_TITLE = re.compile(r"(\d+) · ")
_RESULT = re.compile(rf"({RESULT_KINDS})\b(?: (\d+(?:\.\d+)?))?")
_QUESTION = re.compile("Predict")
_EXERCISE = re.compile(r"(\d+)\.(?!\d)")
_ENDS_A_STATEMENT = re.compile(rf"Proof|Predict|The proof|(?:{RESULT_KINDS}) [\d.]+(?:\.| \()")
# In our notebooks only an answer is hidden. In the instructor's, any fold may hide one.
_ANSWER = re.compile("Answer|Solution", re.IGNORECASE)
_EXPLANATION = re.compile("Step by step|Proof", re.IGNORECASE)


@dataclass
class Chapter:
    """A page of the course on paper.

    `targets` has the places that a link may lead to, such as "Theorem 7.1" and "Section 2".
    """

    page: Page
    parts: list[Part]
    number: str = ""
    targets: set[str] = field(default_factory=set)

    def name_label(self, target: str = "") -> str:
        """Return the label in the PDF of one of the targets, or of the chapter's beginning."""
        return f"{self.page.name}#{target}"

    def mark(self, element: Tag, target: str) -> None:
        """Make an element the place of a target, unless an earlier one has that name."""
        if target not in self.targets:
            self.targets.add(target)
            element.insert(0, make_call("anchor", key=self.name_label(target)))


def shape_chapter(page: Page, parts: list[Part]) -> Chapter:
    """Return the chapter with its opening, its framed statements and its answers."""
    chapter = Chapter(page, parts)
    prose = [part for part in parts if part.is_prose]
    _drop_pointer_to_next(prose)
    opening = _make_opening(chapter, prose)
    for part in prose:
        _mark_headings(chapter, part.tree)
        _frame_statements(chapter, part.tree)
    answers = _move_answers(chapter, prose)
    chapter.parts = [opening, *parts, *answers]
    return chapter


def _drop_pointer_to_next(prose: list[Part]) -> None:
    """Remove the closing line "Next: ...". In a book, that is on the next page."""
    paragraphs = prose[-1].tree.find_all("p", recursive=False) if prose else []
    if paragraphs and paragraphs[-1].get_text().startswith("Next: "):
        paragraphs[-1].extract()


def _make_opening(chapter: Chapter, prose: list[Part]) -> Part:
    """Take the first heading as the title. Any other of the first level becomes a section."""
    headings = [heading for part in prose for heading in part.tree.find_all("h1")]
    title = headings[0].extract() if headings else make_element("h1", chapter.page.title)
    for other in headings[1:]:
        other.name = "h2"
    first = next(iter(title.children), None)
    numbered = _NUMBERED_TITLE.match(first) if isinstance(first, str) else None
    if first and numbered:
        chapter.number = numbered[1]
        first.replace_with(numbered.string[numbered.end() :])
    arguments = {"key": chapter.name_label(), "number": chapter.number}
    arguments["listed"] = "" if chapter.page.kind == REFERENCE else "yes"  # its sections
    call = make_call("chapter", *title.contents, part=chapter.page.section, **arguments)
    chapter.targets.add("")
    return Part(call, f"the title of {chapter.page.name}")


def _mark_headings(chapter: Chapter, tree: Tag) -> None:
    for heading in tree.find_all(_HEADINGS):
        text = heading.get_text()
        anchors = make_element("span")
        numbered = _EXERCISE.match(text)
        if numbered and heading.name == "h2":
            chapter.mark(anchors, f"Section {numbered[1]}")
        chapter.mark(anchors, text.replace(" ", "-").lower())  # as a link in Jupyter names it
        heading.insert_after(anchors)  # Inside the heading, the contents would repeat them.


def _read_bold_opening(block: Tag) -> str:
    """Return the bold words with which a paragraph begins, or ""."""
    first = next(iter(block.children), None)
    is_bold = block.name == "p" and isinstance(first, Tag) and first.name == "strong"
    return first.get_text() if first and is_bold else ""


def _frame_statements(chapter: Chapter, tree: Tag) -> None:
    """Set off each theorem and each "Predict, then slide" in a frame."""
    for block in tree.find_all("p", recursive=False):
        opening = _read_bold_opening(block)
        result = _RESULT.match(opening)
        if block.parent is not tree or not (result or _QUESTION.match(opening)):
            continue
        blocks = _list_blocks_of_statement(block)
        frame = make_call("result" if result else "question")
        block.insert_before(frame)
        frame.extend(blocks)
        if result and result[2]:
            chapter.mark(block, f"{result[1]} {result[2]}")


def _list_blocks_of_statement(first: Tag) -> list[Tag]:
    """Return a statement's first paragraph, its formulas and lists, and what follows a formula."""
    blocks = [first]
    for block in first.find_next_siblings():
        goes_on = block.name == "p" and is_displayed(blocks[-1])
        if goes_on and _ENDS_A_STATEMENT.match(block.get_text()):
            break
        if not (goes_on or block.name in ("ol", "ul") or is_displayed(block)):
            break
        blocks.append(block)
    return blocks


def _move_answers(chapter: Chapter, prose: list[Part]) -> list[Part]:
    """Return the answers, and leave a pointer to each. Other folded text is opened in its place."""
    answers: list[Part] = []
    questions = 0
    is_in_exercises = False
    exercise = ""
    unanswered: list[Tag] = []  # the frames of the questions since the last answer or section
    for part in prose:
        for block in part.tree.find_all(["h2", "p", "details", CALL]):
            if block.name == CALL:
                if block["function"] == "question":
                    unanswered.append(block)
            elif block.name == "h2":
                unanswered = []
                is_in_exercises = block.get_text().startswith("Exercise")
                exercise = ""
            elif block.name == "p":
                numbered = _EXERCISE.match(_read_bold_opening(block))
                if numbered and is_in_exercises and block.parent is part.tree:
                    exercise = f"Exercise {numbered[1]}"
                    chapter.mark(block, exercise)
            elif _open_fold(block, chapter.page):
                questions += not exercise
                name = exercise or f"Question {questions}"
                key = chapter.name_label(f"answer {len(answers)}")
                answers.append(replace(part, tree=_take_answer(block, name, key, unanswered)))
                unanswered = []
    if not answers:
        return []
    return [Part(make_call("answers"), f"the answers of {chapter.page.name}"), *answers]


def _open_fold(fold: Tag, page: Page) -> bool:
    """Set folded text as an aside. Return True, and leave it, if it must go among the answers."""
    summary = fold.find("summary")
    words = summary.get_text().strip() if summary else ""
    is_hidden = _ANSWER.match(words) or (page.kind == OWN and not _EXPLANATION.match(words))
    is_in_answer = any(parent.get("function") == "answer" for parent in fold.parents)
    if is_hidden and not is_in_answer:
        return True
    heading = [make_call("aside-title", *summary.extract().contents)] if summary else []
    fold.replace_with(make_call("aside", *heading, *fold.contents))
    return False


def _take_answer(fold: Tag, name: str, key: str, questions: list[Tag]) -> Tag:
    """Return the fold as an answer. A pointer to it goes at the end of its question."""
    summary = fold.find("summary")
    title = " ".join(summary.extract().get_text().split()) if summary else ""
    arguments = {"key": key, "name": name, "title": title or "Answer"}
    pointer = make_call("answer-pointer", **arguments)
    before = questions[0].find_all(recursive=False)[-1] if len(questions) == 1 else None
    before = before or fold.find_previous_sibling()
    if before is None:
        fold.insert_before(make_element("p", pointer))
    elif before.name == "p" and not is_displayed(before):
        before.append(pointer)
    elif before.name in ("ol", "ul") and not before.find("p") and before.find("li"):
        before.find_all("li")[-1].append(pointer)
    else:
        before.insert_after(make_element("p", pointer))
    return make_call("answer", *fold.extract().contents, **arguments)
