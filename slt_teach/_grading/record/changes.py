"""The homework's source may be edited during term. A mark stays with the question it was for."""

import itertools
from dataclasses import asdict

from ..._assigning.homework import Homework
from ..intake.editions import ALIKE, Edition, Editions, likeness
from .database import Record
from .results import ELSEWHERE, Grade, Question


def todays_questions(record: Record, homework: Homework) -> list[Question]:
    """Each keeps the id of the earlier question with its prompt, or else with its name."""
    earlier = record.questions + record.retired
    pairs = []
    current = {question.id for question in record.questions}
    for (i, new), old in itertools.product(enumerate(homework.questions), earlier):
        if old.automatic == (new.tests is not None):
            same = old.prompt == new.prompt
            alike = same or max(likeness(old.prompt, new.prompt), likeness(old.guide, new.guide))
            if alike >= ALIKE or (old.name == new.name and old.id in current):
                rank = same, alike >= ALIKE and likeness(old.prompt, new.prompt) + alike
                pairs.append((rank, old.name == new.name, old.id in current, i, old.id))
    ids: dict[int, str] = {}
    for *_, i, id in sorted(pairs, reverse=True):
        if i not in ids and id not in ids.values():
            ids[i] = id
    used = {ELSEWHERE, *(question.id for question in earlier)}
    questions = []
    for i, q in enumerate(homework.questions):
        options = (f"{q.name}~{n}" if n > 1 else q.name for n in itertools.count(1))
        id = ids.get(i) or next(option for option in options if option not in used)
        questions.append(Question(id, q.name, q.points, q.prompt, q.guide, q.tests is not None))
    return questions


def adopt(record: Record, homework: Homework, questions: list[Question]) -> Editions:
    """Make these the class's questions, and remember the handout that goes with them."""
    ids = {question.id for question in questions}
    retired = [q for q in record.questions + record.retired if q.id not in ids]
    today = Edition.of(homework, questions)
    stored = map(Edition.from_json, record.fact("editions", []))
    editions = [*(e for e in stored if e.fingerprint != today.fingerprint), today]
    record.set_fact("homework", homework.name)
    record.set_fact("questions", list(map(asdict, questions)))
    record.set_fact("retired", list(map(asdict, retired)))
    record.set_fact("editions", list(map(asdict, editions)))
    return Editions(homework.name, questions, editions)


def describe(before: list[Question], after: list[Question], grades: list[Grade]) -> list[str]:
    """What is different in the homework, and for whom."""

    def marked(question: Question) -> list[Grade]:
        return [grade for grade in grades if grade.mark(question.id).points is not None]

    said = []
    old = {q.id: q for q in before}
    new = {q.id: q for q in after}
    for gone in (question for question in before if question.id not in new):
        kept = f" Its marks are kept in case it returns: {some(marked(gone))}."
        said.append(f"{gone.name} has gone, and counts for nobody." + kept * bool(marked(gone)))
    for q in after if before else []:
        if (was := old.get(q.id)) is None:
            said.append(f"{q.name} is new, and is worth {q.points:g}.")
            continue
        if was.name != q.name:
            moved = f" Its marks follow it: {some(marked(q))}."
            said.append(f"{was.name} is now called {q.name}." + moved * bool(marked(q)))
        if was.points != q.points:
            scaled = f" Its marks are rescaled in proportion: {some(marked(q))}."
            worth = f"{q.name} was worth {was.points:g} points, and is now worth {q.points:g}."
            said.append(worth + scaled * bool(marked(q)))
        for part, same in (
            ("prompt", was.prompt == q.prompt),
            ("solution or rubric", was.guide == q.guide),
        ):
            if not same:
                stay = f" Its marks stay: {some(marked(q))}."
                said.append(f"The {part} of {q.name} has changed." + stay * bool(marked(q)))
    return said


def some(grades: list[Grade], most: int = 8) -> str:
    """Their names, or the first few."""
    labels = [grade.student.label for grade in grades]
    return ", ".join(labels[:most]) + f" and {len(labels) - most} more" * (len(labels) > most)
