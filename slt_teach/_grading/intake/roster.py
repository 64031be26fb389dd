"""Which row of the class a submission belongs to, from one run to the next."""

import hashlib
import itertools
import re
from collections import Counter, defaultdict
from functools import cache

from ..record.results import Student
from . import lms, names
from .files import File, plain
from .submissions import Submission, folder_doubt, people, two_readings

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # file names, on Windows


class Roster:
    """Everybody whom the class has seen. It grows, and nothing here writes to the record."""

    def __init__(self, students: list[Student]) -> None:
        self.students = {student.key: student for student in students}
        self._keys = {key.casefold() for key in self.students}
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            self._file(student)

    def called(self, name: str) -> Student | None:
        """The student whom the instructor means: by id, by name, or as "Ana (section-a)"."""
        name = plain(name)
        found = [s for s in self.students.values() if name in (s.lms_id, s.label)]
        found = found or self._index["name", name]
        if not found:  # Canvas writes Ana Díaz as diazana
            canvas = [student for student in self.students.values() if student.lms == "canvas"]
            spellings = names.orders(name)
            found = [student for student in canvas if names.letters(student.name) in spellings]
        if len(found) > 1:
            labels = ", ".join(sorted(student.label for student in found))
            raise ValueError(f"{name!r} could be any of {labels}: give one of these in full")
        return next(iter(found), None)

    def owner(self, name: str, files: list[File]) -> tuple[Student, list[Student]]:
        """The student who is given these files, and any nameless rows that hold them as well."""
        rows = [s for file in files for s in self._index["digest", file.digest()] if is_nameless(s)]
        if (student := self.called(name)) is None:
            student = rows[0] if rows else self.enrol(Submission(plain(name)))
            self._rename(student, plain(name))
        return student, [row for row in rows if row is not student and not row.removed]

    def place(self, submissions: list[Submission], settled: set[str]) -> dict[str, list[File]]:
        """Each student's files, by their key. New students join the roster."""
        placed: dict[str, list[File]] = defaultdict(list)
        taken: set[str] = set()
        namesakes = Counter(submission.name for submission in submissions)
        personal = sum(f"/{s.name}/" in f"/{s.file}" for s in self.students.values()) > 1

        def turn(new: Submission) -> tuple[bool, bool, bool, str]:
            """A bare name finds its owner, and of two namesakes the earlier one finds their row."""
            rows = self._index["name", new.name] if namesakes[new.name] > 1 else []
            digests = [file.digest() for file in new.files] if rows else []
            returning = any(digest in row.seen for row in rows for digest in digests)
            return not new.lms, not new.section, not returning, new.name

        for submission in sorted(submissions, key=turn):
            student = self._match(submission, taken)
            doubt = _second_person(student, submission, personal) if student else None
            if doubt and not settled & {"files", "folders"}:
                raise two_readings([doubt])
            if doubt and "files" in settled:
                student = None
                submission.nameless = True
            if student is None:
                student = self._graded_on(submission) or self.enrol(submission)
            else:
                self._update_name(student, submission)
            student.lms = student.lms or submission.lms
            student.lms_id = student.lms_id or submission.lms_id
            student.section = student.section or submission.section
            self._file(student)
            taken.add(student.key)
            placed[student.key] += submission.files
        return placed

    def enrol(self, submission: Submission) -> Student:
        name = submission.name
        if submission.nameless:  # the sheets need some way to tell these apart
            numbered = (f"{name} #{i}" if i > 1 else name for i in itertools.count(1))
            name = next(each for each in numbered if not self._index["name", each])
        student = Student("", name, submission.lms, submission.lms_id, section=submission.section)
        usual, unique = file_names(name, student.lms_id)
        others = (f"{unique}_{i}" for i in itertools.count(2))
        options = itertools.chain([usual] if _is_safe(usual) else [], [unique], others)
        student.key = next(key for key in options if key.casefold() not in self._keys)
        self._keys.add(student.key.casefold())
        self.students[student.key] = student
        self._file(student)
        return student

    def _match(self, new: Submission, taken: set[str]) -> Student | None:
        def free(students: list[Student]) -> list[Student]:
            return [student for student in students if student.key not in taken]

        if new.lms_id:
            same = [s for s in self._index["id", new.lms_id] if s.lms in ("", new.lms)]
            same = free(same or self._index["sender", _sender(new.files[0].handed_in)])
            if same:  # the first release made two rows of a changed name
                return min(same, key=lambda student: student.name != new.name)
        if new.nameless:
            digests = (file.digest() for file in new.files)
            if same := [s for d in digests for s in free(self._index["digest", d])]:
                return next((s for s in same if s.name.startswith(new.name)), None)
        # A row from the first release goes with the file that it was graded on.
        tails = ("/".join(f.parts[i:]) for f in new.files for i in range(len(f.parts)))
        earlier = (s for tail in tails for s in free(self._index["file", tail]))
        if student := next((s for s in earlier if _may_have_been(s, new)), None):
            return student
        namesakes = [] if new.nameless else self._index["name", new.name]
        if new.lms:
            namesakes = free([student for student in namesakes if not student.lms_id])
            return namesakes[0] if len(namesakes) == 1 else None
        here = [s for s in namesakes if _path(s.section) == _path(new.section) and not s.lms_id]
        near = [s for s in namesakes if _may_share(s.section, new.section)]
        namesakes = here or [s for s in near if not (s.section and new.section) or free([s])]
        if len(namesakes) > 1:
            labels = " or ".join(student.label for student in namesakes)
            advice = "Grade it by itself, with --student and one of these"
            raise ValueError(f"{new.files[0].name} could be from {labels}. {advice}.")
        return next(iter(namesakes), None)

    def _graded_on(self, new: Submission) -> Student | None:
        """The row with one of these very files, from when its name was read in another way."""
        for file in new.files:
            for student in self._index["source", file.name]:
                if student.source == file.digest() and _may_share(student.section, new.section):
                    if student.name in file.parts[:-1] and not new.nameless:
                        self._rename(student, new.name)
                    return student
        return None

    def _update_name(self, student: Student, new: Submission) -> None:
        newest = max(file.order for file in new.files) >= student.order
        informative = new.name != new.lms_id or student.name == student.lms_id
        if informative and not new.nameless and (newest if new.lms else not student.lms):
            self._rename(student, new.name)

    def _rename(self, student: Student, name: str) -> None:
        if name != student.name:
            student.former_names.append(student.name)
            student.name = name
            self._file(student)

    def _file(self, student: Student) -> None:
        entries = [("name", student.name), ("id", student.lms_id)]
        entries += [("sender", _sender(student.handed_in))]
        entries += [("digest", digest) for digest in student.seen]
        entries += [("source", path) for path in student.seen.get(student.source, [])]
        entries += [("file", student.file)] * (not student.copy)
        for entry in entries:
            if entry[1] and all(other is not student for other in self._index[entry]):
                self._index[entry].append(student)


def file_names(name: str, lms_id: str) -> tuple[str, str]:
    """For the files that we write about a student: the usual name, and one for when it is taken."""
    usual = re.sub(r"[^\w-]+", "_", f"{name} {lms_id}").strip("_")
    return usual, f"{usual[:50]}_{hashlib.sha256(repr((name, lms_id)).encode()).hexdigest()[:8]}"


def _is_safe(name: str) -> bool:
    return 0 < len(name) <= 50 and not _RESERVED.fullmatch(name)


def is_nameless(student: Student) -> bool:
    name = student.name.partition(" #")[0]
    return not student.lms and (names.is_nameless(name) or names.is_collection(name))


@cache
def _path(section: str) -> list[str]:
    """From the inside out, and the same for every spelling."""
    return [names.section(part) or part for part in section.split("/")[::-1] if part]


def _may_share(one: str, other: str) -> bool:
    """Whether these are one section, with more of the folders around it in one of its names."""
    return all(a == b for a, b in zip(_path(one), _path(other), strict=False))


def _sender(handed_in: str) -> str:
    """Blackboard's title and user together, since a file with no receipt may be split otherwise."""
    origin = lms.recognise(handed_in)
    return origin.id if origin and origin.lms == "blackboard" else ""


def _may_have_been(student: Student, new: Submission) -> bool:
    """A tail such as hw1.ipynb says nothing, unless it was the whole path."""
    whole = any(student.file == file.name for file in new.files)
    return whole or (bool(people([tuple(student.file.split("/"))], "")) and not student.section)


def _second_person(student: Student, new: Submission, personal: bool) -> str | None:
    """monday/Ana.ipynb passed for a student called monday, and now monday/Bo.ipynb has come.

    Returns both readings. `personal` says that other students have folders of their own.
    """

    def inside(paths: list[str]) -> list[tuple[str, ...]]:
        tails = (f"/{path}".partition(f"/{student.name}/")[2] for path in paths)
        return [tuple(tail.split("/")) for tail in tails if names.is_notebook(tail)]

    then = inside([path for paths in student.seen.values() for path in paths])
    now = inside([file.name for file in new.files])
    before = people(then, student.name, nameless_too=not personal)
    if before and people(now, student.name, nameless_too=not personal) - before:
        return folder_doubt(student.name, map("/".join, then + now))
    return None
