"""Students as the page knows them. A key may spell a name, so the page gets a handle instead."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from .._grading.record.database import Record
from .._grading.record.results import Grade, Student
from .._grading.reporting.exports import Row

MASK = "▒▒▒"
_WORD = re.compile(r"[^\W_]+")
_ACCOUNT = re.compile(  # in a home folder, or an e-mail address, which X@beta.T is not
    r"(?:(?<=Users[/\\])|(?<=/home/))[^/\\\s]+"
    r"|\b[\w.]{3,64}@[\w.-]{2,64}\.(?:edu|com|org|net|[a-z]{2})\b(?!\()"
)
_MOST_WORDS = 5  # in a name


@dataclass(frozen=True)
class Names:
    homework: str
    hidden: bool
    canvas: dict[str, Row]  # the gradebook's, by id

    def handle(self, student: Student) -> str:
        return hashlib.sha256(f"{self.homework}/{student.key}".encode()).hexdigest()[:16]

    def label(self, student: Student) -> str:
        if self.hidden:
            return f"Student {self.handle(student)[:5].upper()}"
        return row.name if (row := self._row(student)) and row.name else student.name

    def detail(self, student: Student) -> str:
        """What else the student is known by, as in grades.csv."""
        parts = [student.name * (student.name != self.label(student)), student.lms_id]
        return "" if self.hidden else " ".join(filter(None, [*parts, student.section]))

    def _row(self, student: Student) -> Row | None:
        return self.canvas.get(student.lms_id) if student.lms == "canvas" else None

    def in_order(self, record: Record) -> list[Student]:
        """By name, or else shuffled in a way that is the same for every marker."""
        return sorted(record.roll(), key=self._rank)

    def grades(self, record: Record) -> list[Grade]:
        return sorted(record.grades(), key=lambda grade: self._rank(grade.student))

    def _rank(self, student: Student) -> str:
        return self.handle(student) if self.hidden else ""

    def place(self, students: list[Student], handle: str) -> int:
        for i, student in enumerate(students):
            if self.handle(student) == handle:
                return i
        raise ValueError("this student is no longer in the class")

    def shown(self, student: Student, text: str) -> str:
        return self.masked(student, text) if self.hidden else text

    def masked(self, student: Student, text: str) -> str:
        return masked(student, text, self._row(student))


def masked(student: Student, text: str, row: Row | None = None) -> str:
    """Without the student's name, id or account, or those in their `row` of the gradebook.

    A lone part of a name goes only where it is written as a name, so that Max keeps `np.max`.
    The whole goes in any case and order, since Canvas knows Ana Smith only as smithana.
    """
    names = [student.name, *student.former_names, student.lms_id, row.name if row else ""]
    logins = {_plain(login.partition("@")[0]) for login in (row.logins if row else [])}
    spellings = [list(map(_plain, _WORD.findall(name))) for name in names]
    wholes = {"".join(parts) for parts in spellings}
    lone = wholes | {part for parts in spellings for part in parts if len(part) > 2}
    everything = " ".join(wholes)

    text = _ACCOUNT.sub(MASK, text)
    words = list(_WORD.finditer(text))
    plain = [_plain(word[0]) for word in words]
    secret: set[int] = set()
    for i, word in enumerate(words):
        if len(word[0]) > 3 and plain[i] in logins:
            secret.add(i)
        if plain[i] not in everything or text[word.start() - 1 : word.start()] == "\\":
            continue
        if word[0].isdigit():
            is_name = len(word[0]) > 3
        else:
            is_name = len(word[0]) > 1 and (len(word[0]) > 5 or not word[0].islower())
        if is_name and plain[i] in lone:
            secret.add(i)
        for end in range(i + 2, min(i + _MOST_WORDS, len(words)) + 1):
            run = plain[i:end]
            turns = {"".join(run[k:] + run[:k]) for k in range(len(run))}
            if max(map(len, run)) > 1 and not "".join(run).isdigit() and turns & wholes:
                secret.update(range(i, end))
    starts = {words[i].start() for i in secret}
    return _WORD.sub(lambda word: MASK if word.start() in starts else word[0], text)


def _plain(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))
