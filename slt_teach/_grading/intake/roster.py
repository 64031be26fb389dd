"""The list of students, and which of them each submission belongs to, from run to run."""

import hashlib
import itertools
import re
from collections import Counter, defaultdict
from functools import cache

from ..record.results import Student
from . import file_names, lms_names
from .files import File, normalize_name
from .namesakes import Namesakes
from .submissions import Submission, ambiguous_layout_error, describe_folder_doubt, people_named

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_LONGEST_KEY = 50  # characters


class Roster:
    """Every student whom the class has ever had. Nothing here writes to the record."""

    def __init__(self, students: list[Student]) -> None:
        self.students = {student.key: student for student in students}
        self._used_keys = {key.casefold() for key in self.students}
        # For example, ("name", "Ana") gives the students who are or were called Ana.
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            self._add_to_index(student)

    def find(self, name: str) -> Student | None:
        """Return the student with this id, name, or label such as "Ana (section-a)", or None."""
        name = normalize_name(name)
        students = self.students.values()
        found = [student for student in students if name in (student.lms_id, student.label)]
        if not found:
            found = self._index["name", name]
        if not found:  # Canvas writes Ana Díaz as diazana, and Moodle drops an apostrophe.
            spellings = file_names.name_orders(name)
            from_lms = [student for student in students if student.lms]
            found = [s for s in from_lms if file_names.letters(s.name) in spellings]
        if len(found) > 1:
            labels = ", ".join(sorted(student.label for student in found))
            raise ValueError(f"{name!r} could be any of {labels}: give one of these in full")
        return found[0] if found else None

    def find_or_enrol(self, name: str, files: list[File]) -> tuple[Student, list[Student]]:
        """Return the student with this name, and any other nameless rows that hold these files.

        If nobody has the name, it is given to a nameless row that holds the files, or to a new row.
        """
        nameless = [row for row in self._holders_of(files) if is_nameless(row)]
        student = self.find(name)
        if student is None:
            student = nameless[0] if nameless else self.enrol(Submission(normalize_name(name)))
            self._rename(student, normalize_name(name))
        return student, [row for row in nameless if row is not student and not row.removed]

    def adopt_moodle_id(self, student: Student, files: list[File]) -> None:
        """Give a student who has no id the one on these files, if Moodle named them."""
        origin = lms_names.recognise(files[0].handed_in)
        if origin is None or origin.lms != "moodle":
            return
        if not student.lms_id and not self._index["id", origin.id]:
            student.lms = origin.lms
            student.lms_id = origin.id

    def place(
        self,
        submissions: list[Submission],
        choices: set[str],
        batch: str = "",
        same_name: str | None = None,
    ) -> dict[str, list[File]]:
        """Return each student's files, by the student's key. New students join the roster.

        `choices` holds the values of --students, and `same_name` that of --same-name. `batch` is
        the path of the folder or zip that holds the submissions.
        """
        namesakes = Namesakes(list(self.students.values()), submissions, batch, same_name)
        placed: dict[str, list[File]] = defaultdict(list)
        taken: set[str] = set()
        in_own_folder = [s for s in self.students.values() if f"/{s.name}/" in f"/{s.file}"]
        have_own_folders = len(in_own_folder) > 1
        self._link_emailed_work(submissions)
        for submission in self._surest_first(submissions):
            student = self._match(submission, taken)
            doubt = _doubt_about_folder(student, submission, have_own_folders) if student else None
            if doubt and "files" in choices:
                student = None
                submission.nameless = True
            elif doubt and "folders" not in choices:
                raise ambiguous_layout_error([doubt])
            if student is None:
                student = self._match_by_graded_file(submission) or self.enrol(submission)
            elif (owner := namesakes.choose_owner(student, submission)) is student:
                self._update_name(student, submission)
            else:
                student = owner or self.enrol(submission)
            student.lms = student.lms or submission.lms
            student.lms_id = student.lms_id or submission.lms_id
            student.section = student.section or submission.section
            student.batch = batch
            self._add_to_index(student)
            taken.add(student.key)
            placed[student.key] += submission.files
        namesakes.raise_if_in_doubt()
        return placed

    def enrol(self, submission: Submission) -> Student:
        """Add a new student for this submission, with a key that nobody else has."""
        name = submission.name
        has_only_a_name = not (submission.lms or submission.section)
        if submission.nameless or has_only_a_name:  # The sheets need a different name for each row.
            numbers = itertools.count(2)
            while self._index["name", name]:
                name = f"{submission.name} #{next(numbers)}"
        key = self._unused_key(name, submission.lms_id)
        student = Student(key, name, submission.lms, submission.lms_id, section=submission.section)
        self._used_keys.add(key.casefold())
        self.students[key] = student
        self._add_to_index(student)
        return student

    def _unused_key(self, name: str, lms_id: str) -> str:
        usual, unique = possible_keys(name, lms_id)
        is_safe = 0 < len(usual) <= _LONGEST_KEY and not _RESERVED_ON_WINDOWS.fullmatch(usual)
        if is_safe and usual.casefold() not in self._used_keys:
            return usual
        key = unique
        numbers = itertools.count(2)
        while key.casefold() in self._used_keys:
            key = f"{unique}_{next(numbers)}"
        return key

    def _link_emailed_work(self, submissions: list[Submission]) -> None:
        """Set the `owner` of each LMS's submission whose student is in the class without an id.

        Such a student has sent their work by e-mail. If a row fits several submissions, it goes to
        the one that has its file. If that does not decide, it goes to none.
        """
        unknown = [
            new
            for new in submissions
            if new.lms and not new.owner and not self._index["id", new.lms_id]
        ]
        rows = [student for student in self.students.values() if not student.lms_id]
        if not (unknown and rows):
            return
        by_clue = defaultdict(list)
        for new in unknown:
            for clue in _clues_to_sender(new):
                by_clue[clue].append(new)
        links: list[tuple[Student, Submission]] = []
        for student in rows:
            words = " ".join(file_names.personal_words(student.name))
            spellings = {student.name, *file_names.name_orders(words)}
            by_name = [new for spelling in spellings for new in by_clue[spelling]]
            by_file = [new for digest in student.seen for new in by_clue[digest]]
            by_both = [new for new in by_file if _may_name(student, new)]
            fitting = by_both or by_name
            if fitting and all(new is fitting[0] for new in fitting):
                links.append((student, fitting[0]))
        claims = Counter(id(new) for _, new in links)
        for student, new in links:
            if claims[id(new)] == 1:
                new.owner = student.key

    def _surest_first(self, submissions: list[Submission]) -> list[Submission]:
        """Sort the submissions so that those which say most about their owner are matched first.

        Of two with the same name, the first is the one with a file that was seen under that name.
        """
        name_counts = Counter(submission.name for submission in submissions)

        def rank(new: Submission) -> tuple[bool, bool, bool, bool, str]:
            seen_before = False
            if name_counts[new.name] > 1:
                for row in self._index["name", new.name]:
                    if any(file.digest() in row.seen for file in new.files):
                        seen_before = True
            return not new.lms, not new.owner, not new.section, not seen_before, new.name

        return sorted(submissions, key=rank)

    def _match(self, new: Submission, taken: set[str]) -> Student | None:
        """Return the student whom this submission belongs to, or None.

        `taken` holds the keys of the students who already have a submission in this run.
        """
        if new.owner:
            return self.students[new.owner]
        if new.lms_id:
            same_id = [s for s in self._index["id", new.lms_id] if s.lms in ("", new.lms)]
            if not same_id:
                same_id = self._index["sender", _blackboard_sender(new.files[0].handed_in)]
            for student in same_id:
                if student.key not in taken:
                    return student
        if new.nameless:
            for student in self._holders_of(new.files):
                if student.key not in taken and student.name.startswith(new.name):
                    return student
            return None
        return self._match_by_name(new, taken)

    def _match_by_name(self, new: Submission, taken: set[str]) -> Student | None:
        same_name = self._index["name", new.name]
        if new.lms:  # Moodle's default group has no id.
            free = [s for s in same_name if s.lms and not s.lms_id and s.key not in taken]
            return free[0] if len(free) == 1 else None

        section = _section_path(new.section)
        found = [s for s in same_name if _section_path(s.section) == section and not s.lms_id]
        if not found:
            for student in same_name:
                taken_by_other_section = student.key in taken and student.section and new.section
                if _may_be_one_section(student.section, new.section) and not taken_by_other_section:
                    found.append(student)
        if len(found) > 1:
            labels = " or ".join(student.label for student in found)
            advice = "Grade it by itself, with --student and one of these"
            raise ValueError(f"{new.files[0].name} could be from {labels}. {advice}.")
        return found[0] if found else None

    def _match_by_graded_file(self, new: Submission) -> Student | None:
        """Return the student whose graded copy is one of these files, by path and content, or None.

        This finds a row that was named after a folder, before that folder held several students.
        """
        for file in new.files:
            for student in self._index["source", file.name]:
                same_section = _may_be_one_section(student.section, new.section)
                if same_section and student.source == file.digest():
                    if student.name in file.parts[:-1] and not new.nameless:
                        self._rename(student, new.name)
                    return student
        return None

    def _holders_of(self, files: list[File]) -> list[Student]:
        """Return the students who have handed in a file with the content of one of these."""
        holders = []
        for file in files:
            holders += self._index["digest", file.digest()]
        return holders

    def _update_name(self, student: Student, new: Submission) -> None:
        """Give the student the name on this submission, unless the present one is better."""
        only_an_id = new.name == new.lms_id and student.name != student.lms_id
        if new.nameless or only_an_id:
            return
        if new.lms:
            is_better = max(file.order for file in new.files) >= student.order
        else:
            is_better = not student.lms
        if is_better:
            self._rename(student, new.name)

    def _rename(self, student: Student, name: str) -> None:
        if name != student.name:
            student.former_names.append(student.name)
            student.name = name
            self._add_to_index(student)

    def _add_to_index(self, student: Student) -> None:
        entries = [
            ("name", student.name),
            ("id", student.lms_id),
            ("sender", _blackboard_sender(student.handed_in)),
        ]
        entries += [("digest", digest) for digest in student.seen]
        entries += [("source", path) for path in student.seen.get(student.source, [])]
        for kind, value in entries:
            listed = self._index[kind, value]
            if value and not any(other is student for other in listed):
                listed.append(student)


def possible_keys(name: str, lms_id: str) -> tuple[str, str]:
    """Return two file names for a student: the usual one, and one for when that is taken."""
    usual = re.sub(r"[^\w-]+", "_", f"{name} {lms_id}").strip("_")
    digest = hashlib.sha256(repr((name, lms_id)).encode()).hexdigest()[:8]
    return usual, f"{usual[:_LONGEST_KEY]}_{digest}"


def is_nameless(student: Student) -> bool:
    """Return whether this row is named after a file, such as hw1.ipynb, that could be anybody's."""
    name = student.name.partition(" #")[0]
    return not student.lms and (file_names.is_nameless(name) or file_names.is_collection(name))


def _clues_to_sender(new: Submission) -> set[str]:
    """Return the spellings of the sender's name, their id, and the digests of their work."""
    digests = {file.digest() for file in new.files if file_names.is_work(file.name)}
    return {*file_names.name_orders(new.name), new.name, new.lms_id, *digests} - {""}


def _may_name(student: Student, new: Submission) -> bool:
    """Return whether each word of the row's name is in the sender's, as "Ana" is in "diazana".

    The same file does not prove the same student, since one may have copied it from the other.
    """
    words = file_names.personal_words(student.name)
    sender = file_names.letters(new.name)
    return bool(words) and all(file_names.letters(word) in sender for word in words)


@cache
def _section_path(section: str) -> list[str]:
    """Return the folders of a section, innermost first, each in a standard spelling."""
    folders = reversed(section.split("/"))
    return [file_names.section(folder) or folder for folder in folders if folder]


def _may_be_one_section(one: str, other: str) -> bool:
    """Return whether two sections agree, apart from outer folders that only one of them has."""
    return all(a == b for a, b in zip(_section_path(one), _section_path(other), strict=False))


def _blackboard_sender(handed_in: str) -> str:
    """Return the title and the user in a name from Blackboard, as one text, or else "".

    Without a receipt we may split the two at the wrong place, but together they stay the same.
    """
    origin = lms_names.recognise(handed_in)
    return origin.id if origin and origin.lms == "blackboard" else ""


def _doubt_about_folder(student: Student, new: Submission, have_own_folders: bool) -> str | None:
    """Return a question for the instructor if a student's folder now names somebody else.

    For example, monday/Ana.ipynb was taken for a student called monday, and now monday/Bo.ipynb
    has come. `have_own_folders` says that other students have folders of their own.
    """

    def notebooks_in_folder(paths: list[str]) -> list[tuple[str, ...]]:
        inner = [f"/{path}".partition(f"/{student.name}/")[2] for path in paths]
        return [tuple(path.split("/")) for path in inner if file_names.is_notebook(path)]

    old_paths = notebooks_in_folder([path for paths in student.seen.values() for path in paths])
    new_paths = notebooks_in_folder([file.name for file in new.files])
    old_people = people_named(old_paths, student.name, nameless_too=not have_own_folders)
    new_people = people_named(new_paths, student.name, nameless_too=not have_own_folders)
    if old_people and new_people - old_people:
        return describe_folder_doubt(student.name, map("/".join, old_paths + new_paths))
    return None
