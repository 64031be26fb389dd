"""Students as the page knows them. A key may spell a name, so the page gets a handle instead."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from .._grading.record.database import Record
from .._grading.record.results import Grade, Student
from .._grading.reporting.lms_exports import Row

MASK = "▒▒▒"
_WORD = re.compile(r"[^\W_]+")
_ACCOUNT = re.compile(  # in a home folder, or an e-mail address, which X@beta.T is not
    r"(?:(?<=Users[/\\])|(?<=/home/))[^/\\\s]+"
    r"|\b[\w.]{3,64}@[\w.-]{2,64}\.(?:edu|com|org|net|[a-z]{2})\b(?!\()"
)
_MOST_WORDS = 5  # in a name


@dataclass(frozen=True)
class Names:
    """How students are named in the reply to one request."""

    homework: str
    hidden: bool
    canvas: dict[str, Row]  # the rows of Canvas's export, by id

    def handle(self, student: Student) -> str:
        """Return an id for the student that does not show their name."""
        return hashlib.sha256(f"{self.homework}/{student.key}".encode()).hexdigest()[:16]

    def label(self, student: Student) -> str:
        """Return what the page calls the student."""
        if self.hidden:
            return f"Student {self.handle(student)[:5].upper()}"
        row = self._row(student)
        return row.name if row and row.name else student.name

    def detail(self, student: Student) -> str:
        """Return what else the student is known by in grades.csv."""
        if self.hidden:
            return ""
        parts = [student.lms_id, student.section]
        if student.name != self.label(student):
            parts.insert(0, student.name)
        return " ".join(part for part in parts if part)

    def _row(self, student: Student) -> Row | None:
        return self.canvas.get(student.lms_id) if student.lms == "canvas" else None

    def in_order(self, record: Record) -> list[Student]:
        """Return the students by name, or if hidden, shuffled in the same way for every marker."""
        return sorted(record.cached_students(), key=self._rank)

    def grades(self, record: Record) -> list[Grade]:
        """Return the grades in the same order as `in_order`."""
        return sorted(record.grades(), key=lambda grade: self._rank(grade.student))

    def _rank(self, student: Student) -> str:
        return self.handle(student) if self.hidden else ""

    def index_of(self, students: list[Student], handle: str) -> int:
        """Return the index of the student who has this handle."""
        for i, student in enumerate(students):
            if self.handle(student) == handle:
                return i
        raise ValueError("this student is no longer in the class")

    def shown(self, student: Student, text: str) -> str:
        """Return the text for the page: masked if names are hidden."""
        return self.masked(student, text) if self.hidden else text

    def masked(self, student: Student, text: str) -> str:
        return masked(student, text, self._row(student))


def masked(student: Student, text: str, row: Row | None = None) -> str:
    """Return the text with MASK for the student's name, id and account, and for those in `row`.

    One part of a name is masked only where it is written as a name, so that Max keeps `np.max`.
    The whole is masked in any case and order, since Canvas knows Ana Smith only as smithana.
    """
    names = [student.name, *student.former_names, student.lms_id, row.name if row else ""]
    logins = {_fold(login.partition("@")[0]) for login in (row.logins if row else [])}
    spellings = [list(map(_fold, _WORD.findall(name))) for name in names]
    whole_names = {"".join(parts) for parts in spellings}
    name_parts = whole_names | {part for parts in spellings for part in parts if len(part) > 2}
    all_names = " ".join(whole_names)

    text = _ACCOUNT.sub(MASK, text)
    words = list(_WORD.finditer(text))
    folded = [_fold(word[0]) for word in words]
    hidden: set[int] = set()  # indices of words
    for i, word in enumerate(words):
        if len(word[0]) > 3 and folded[i] in logins:
            hidden.add(i)
        is_tex_command = text[word.start() - 1 : word.start()] == "\\"
        if is_tex_command or folded[i] not in all_names:
            continue
        if folded[i] in name_parts and _is_written_as_name(word[0]):
            hidden.add(i)
        for end in range(i + 2, min(i + _MOST_WORDS, len(words)) + 1):
            if _spells_a_name(folded[i:end], whole_names):
                hidden.update(range(i, end))
    starts = {words[i].start() for i in hidden}
    return _WORD.sub(lambda word: MASK if word.start() in starts else word[0], text)


def _is_written_as_name(word: str) -> bool:
    """Return whether a word is too long, or too capitalised, to be a variable or a small number."""
    if word.isdigit():
        return len(word) > 3
    return len(word) > 5 or (len(word) > 1 and not word.islower())


def _spells_a_name(words: list[str], whole_names: set[str]) -> bool:
    """Return whether these words, in some rotation, spell one of the names."""
    if max(map(len, words)) <= 1 or "".join(words).isdigit():
        return False
    return any("".join(words[i:] + words[:i]) in whole_names for i in range(len(words)))


def _fold(word: str) -> str:
    """Return the word in lower case and without accents."""
    if word.isascii():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))
