"""The homework's source may be edited during term. A mark stays with the question it was for."""

import itertools
from dataclasses import asdict

from ..._assigning.homework import Homework
from ..intake.homework_editions import REWORDED, Edition, Editions, word_similarity
from .database import Record
from .results import ELSEWHERE, Grade, Question

_MOST_STUDENTS_LISTED = 8


def identify_questions(record: Record, homework: Homework) -> list[Question]:
    """Return the homework's questions, each with the id of the earlier question that it continues.

    A question that continues none gets a new id.
    """
    earlier = record.questions + record.retired
    current_ids = {question.id for question in record.questions}
    ids = _match_questions(homework, earlier, current_ids)
    used = {ELSEWHERE, *(question.id for question in earlier)}
    questions = []
    for i, new in enumerate(homework.questions):
        id = ids.get(i) or _unused_id(new.name, used)
        automatic = new.tests is not None
        advice = {mistake.name: mistake.advice for mistake in new.mistakes}
        questions.append(
            Question(id, new.name, new.points, new.prompt, new.guide, automatic, new.title, advice)
        )
    return questions


def _match_questions(
    homework: Homework, earlier: list[Question], current_ids: set[str]
) -> dict[int, str]:
    """Return earlier ids by the index of the question in the homework. Each id is used once.

    The same prompt is the best match. Next comes a similar prompt or guide, and last the same name.
    """
    candidates = []
    for (i, new), old in itertools.product(enumerate(homework.questions), earlier):
        if old.automatic != (new.tests is not None):
            continue
        same_prompt = old.prompt == new.prompt
        same_name = old.name == new.name
        is_current = old.id in current_ids
        prompt_similarity = word_similarity(old.prompt, new.prompt)
        similarity = 1.0
        if not same_prompt:
            similarity = max(prompt_similarity, word_similarity(old.guide, new.guide))
        if similarity >= REWORDED:
            score = prompt_similarity + similarity
        elif same_name and is_current:
            score = 0
        else:
            continue
        rank = same_prompt, score, same_name, is_current
        candidates.append((rank, i, old.id))
    ids: dict[int, str] = {}
    for _, i, id in sorted(candidates, reverse=True):
        if i not in ids and id not in ids.values():
            ids[i] = id
    return ids


def _unused_id(name: str, used: set[str]) -> str:
    id = name
    numbers = itertools.count(2)
    while id in used:
        id = f"{name}~{next(numbers)}"
    return id


def save_questions(record: Record, homework: Homework, questions: list[Question]) -> Editions:
    """Store these as the class's questions, with their handout. Return all the editions so far."""
    ids = {question.id for question in questions}
    retired = [q for q in record.questions + record.retired if q.id not in ids]
    today = Edition.from_homework(homework, questions)
    stored = map(Edition.from_json, record.fact("editions", []))
    editions = [edition for edition in stored if edition.fingerprint != today.fingerprint]
    editions.append(today)
    record.set_fact("homework", homework.name)
    record.set_fact("questions", list(map(asdict, questions)))
    record.set_fact("retired", list(map(asdict, retired)))
    record.set_fact("editions", list(map(asdict, editions)))
    return Editions(homework.name, questions, editions)


def describe(before: list[Question], after: list[Question], grades: list[Grade]) -> list[str]:
    """Return a message for each change to the questions, with the students whom it affects."""
    if not before:
        return []
    messages = []

    def add(question: Question, change: str, effect: str) -> None:
        marked = [grade for grade in grades if grade.mark(question.id).points is not None]
        if marked:
            change += f" Its marks {effect}: {list_students(marked)}."
        messages.append(change)

    new_ids = {question.id for question in after}
    for old in before:
        if old.id not in new_ids:
            add(old, f"{old.name} has gone, and counts for nobody.", "are kept in case it returns")
    old_by_id = {question.id: question for question in before}
    for new in after:
        if new.id not in old_by_id:
            messages.append(f"{new.name} is new, and is worth {new.points:g}.")
            continue
        old = old_by_id[new.id]
        if old.name != new.name:
            add(new, f"{old.name} is now called {new.name}.", "follow it")
        if old.points != new.points:
            change = f"{new.name} was worth {old.points:g} points, and is now worth {new.points:g}."
            add(new, change, "are rescaled in proportion")
        if old.prompt != new.prompt:
            add(new, f"The prompt of {new.name} has changed.", "stay")
        if old.guide != new.guide:
            add(new, f"The solution or rubric of {new.name} has changed.", "stay")
    return messages


def list_students(grades: list[Grade]) -> str:
    """Return the names of these students, or of the first few, for a message."""
    text = ", ".join(grade.student.label for grade in grades[:_MOST_STUDENTS_LISTED])
    if len(grades) > _MOST_STUDENTS_LISTED:
        text += f" and {len(grades) - _MOST_STUDENTS_LISTED} more"
    return text
