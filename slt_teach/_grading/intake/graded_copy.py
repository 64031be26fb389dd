"""Which of a student's copies is graded: the newest that can be read and has work in it."""

from dataclasses import dataclass
from pathlib import Path

from slt_helpers.course.files import write

from ..record.database import STATE
from ..record.results import Failure, Student
from . import file_names, lms_names, notebooks
from .files import File
from .homework_editions import Editions

MOST_VERSIONS = 50
_MOST_LISTED = 5  # names of files in a note


@dataclass(frozen=True)
class Copy:
    """A notebook that can be graded."""

    file: File
    outer: File  # what was handed in: the notebook itself, or a zip around it
    has_work: bool
    length: int  # characters in its cells


def stored_copy_path(out: Path, student: Student) -> Path:
    """Return where the output folder keeps the student's graded notebook."""
    return out / STATE / "notebooks" / f"{student.copy}.ipynb"


def update_graded_copy(
    student: Student, files: list[File], editions: Editions, out: Path, force: bool = False
) -> list[str]:
    """Replace the student's copy if these files hold a better one. Return messages to print.

    A file that was seen before is not taken again, so an old download never undoes a resubmission.
    With `force`, the best of these files is taken whatever came before.
    """
    digests = {file: file.digest() for file in files}
    new = [file for file in files if _is_new(file, digests[file], student)]
    # A file that is known may come again under another name, which may say more of it.
    newly_named = [file for file in files if file.name not in student.seen.get(digests[file], [])]
    for file, digest in digests.items():
        student.seen[digest] = sorted({*student.seen.get(digest, []), file.name})

    messages = _choose_copy(student, digests, new, editions, out, force)
    if not student.file and newly_named:
        student.late = all(file.late for file in files)
    for file in sorted(newly_named, key=lambda file: (file.late, file.order), reverse=True):
        if digests[file] == student.source:
            _note_other_name(student, file, force)
    if not student.handed_in:  # An e-mailed copy is graded, and feedback needs the LMS's name.
        student.handed_in = max(files, key=lambda f: (bool(f.handed_in), f.order)).handed_in
    return messages


def _note_other_name(student: Student, file: File, force: bool) -> None:
    """Take in what this name of the graded copy says: where the LMS has it, and if it is late.

    Work is on time if it was ever handed in on time, or if Canvas has granted an extension.
    """
    is_labelled = student.lms == "canvas" and bool(file.handed_in)
    if is_labelled and file.order == student.order:
        student.late = file.late
    elif (is_labelled or force) and not file.late:
        student.late = False
    is_latest = file.order >= student.order or not student.handed_in
    if file.handed_in and is_latest:
        student.handed_in = file.handed_in
        student.order = file.order


def _choose_copy(
    student: Student,
    digests: dict[File, str],
    new: list[File],
    editions: Editions,
    out: Path,
    force: bool,
) -> list[str]:
    """Choose between the present copy and the files in `digests`. Return messages to print."""
    files = list(digests)
    current = [file for file in files if digests[file] == student.source]
    messages = []
    if student.removed and (new or force):
        student.removed = False
        messages.append("was removed, and is back with a new file")
    if student.copy and not (new or force):
        if not current and any(file_names.is_work(file.name) for file in files):
            messages.append(f"nothing new; {student.file} stays, unless you give --student")
        return messages

    candidates = files if force or not student.copy else list(dict.fromkeys(new + current))
    copies, failures = read_copies(candidates, editions)
    best = max(copies, key=_rank, default=None)
    if best is None and not student.file:
        _record_failure(student, files, failures)
        return messages
    # If the present copy is among the files, it has been compared with the others already.
    must_compare = student.file and not current and not force
    if best and must_compare and _is_worse_than_present(best, student, editions, out):
        best = None

    if best and digests[best.outer] != student.source:
        if student.file:
            earlier = "an earlier copy" if student.file == best.file.name else student.file
            note = f"{best.file.name} replaces {earlier}"
            messages.append(note)
            student.history.append(note)
        elif len(student.seen) > len(digests):
            messages.append(f"{best.file.name} replaces what could not be graded")
        follows_late_copy = student.late and best.outer.order > student.order and not force
        store_copy(student, best, out)
        if follows_late_copy and student.lms != "canvas":  # Only Canvas says what is late.
            student.late = True

    passed_over = [copy for copy in copies if copy.outer in new and copy is not best]
    notes = _describe_ungraded(passed_over, failures, new)
    student.history = list(dict.fromkeys(student.history + notes))
    if best is None and notes:
        messages.append(f"{student.file} stays; {'; '.join(notes)}")
    return messages


def read_copies(files: list[File], editions: Editions) -> tuple[list[Copy], list[Failure]]:
    """Return the notebooks in these files that can be graded, and why the others cannot."""
    found = []
    failures = []
    for outer in files:
        try:
            inside = outer.members() if file_names.is_zip(outer.name) else [outer]
            found += [(file, outer) for file in inside if file_names.is_notebook(file.name)]
        except Failure as failure:
            # A new exception has no traceback, which would keep the file's bytes in memory.
            failures.append(Failure(failure.status, str(failure)))
    if len(found) >= MOST_VERSIONS:
        return [], [Failure("too_large", f"there are {MOST_VERSIONS} notebooks or more")]

    copies = []
    for file, outer in found:
        try:
            notebook = notebooks.read(file.read(), file.name)
            editions.check_assignment(notebook, file.name)
            length = sum(len(cell.source.strip()) for cell in notebook.cells)
            copies.append(Copy(file, outer, editions.has_work(notebook), length))
        except Failure as failure:
            failures.append(Failure(failure.status, str(failure)))
    return copies, failures


def store_copy(student: Student, copy: Copy, out: Path) -> None:
    """Make this the student's graded copy, and keep it in the output folder."""
    student.file = copy.file.name
    student.copy = copy.file.digest()
    student.source = copy.outer.digest()
    student.late = copy.outer.late
    student.order = copy.outer.order
    student.handed_in = copy.outer.handed_in or student.handed_in
    outdated_note = f"another version, not graded: {student.file}"
    student.history = [note for note in student.history if note != outdated_note]
    write(stored_copy_path(out, student), copy.file.read())


def _rank(copy: Copy) -> tuple[bool, int, tuple[int, ...], int]:
    return copy.has_work, copy.file.order, copy.file.age, copy.length


def _is_new(file: File, digest: str, student: Student) -> bool:
    """Return whether the content is new, or is an earlier copy that was uploaded again."""
    if digest not in student.seen:
        return True
    is_later_upload = bool(file.handed_in) and file.order > student.order > 0
    return is_later_upload and digest != student.source and file.name not in student.seen[digest]


def _is_worse_than_present(copy: Copy, student: Student, editions: Editions, out: Path) -> bool:
    """Return whether the student's copy from an earlier run should stay in place of this one."""
    present_has_work = True  # assumed if its notebook is not in the output folder
    if student.copy:
        present_has_work = editions.has_work(notebooks.read_stored(stored_copy_path(out, student)))
    if present_has_work != copy.has_work:
        return present_has_work
    return bool(copy.file.handed_in) and 0 < copy.file.order < student.order


def _describe_ungraded(copies: list[Copy], failures: list[Failure], new: list[File]) -> list[str]:
    """Return notes for the marker on all that was handed in and is not graded."""
    notes = [f"another version, not graded: {copy.file.name}" for copy in copies]
    notes += [f"not graded: {failure}" for failure in failures]
    extras = []
    for file in new:
        is_empty_folder = not file.parts[-1]
        if not (is_empty_folder or file_names.is_work(file.name) or lms_names.is_receipt(file)):
            extras.append(f"also handed in: {file.name}")
    return notes + extras[:_MOST_LISTED]


def _record_failure(student: Student, files: list[File], failures: list[Failure]) -> None:
    """Set the status and the reason of a student who has no notebook that can be graded."""
    if not failures:
        listed = ", ".join(file.name for file in files[:_MOST_LISTED])
        reason = f"there is no .ipynb file in what was handed in: {listed}"
        failures = [Failure("no_notebook", reason)]
    student.status = min(failure.status for failure in failures)
    student.reason = "; ".join(map(str, failures))
    newest = max(files, key=lambda file: file.order)
    student.handed_in = newest.handed_in or student.handed_in
