"""Which of a student's copies is graded: the newest that can be read and has work in it."""

from dataclasses import dataclass
from pathlib import Path

from slt_helpers.course.files import write

from ..record.database import STATE
from ..record.results import Failure, Student
from . import lms, names, notebooks
from .editions import Editions
from .files import File

MOST_VERSIONS = 50


@dataclass(frozen=True)
class _Copy:
    file: File  # the notebook
    outer: File  # what was handed in: the notebook, or a zip around it
    has_work: bool
    length: int


def stored_copy(out: Path, student: Student) -> Path:
    return out / STATE / "notebooks" / f"{student.copy}.ipynb"


def receive(
    student: Student, files: list[File], editions: Editions, out: Path, insist: bool = False
) -> list[str]:
    """Bring the student's copy up to date from these files. Returns what the instructor is told.

    A file that was seen before is not taken again, so an old download never undoes a resubmission.
    `insist` takes the best of these files whatever came before.
    """
    digests = {file: file.digest() for file in files}
    new = [file for file in files if _is_new(file, digests[file], student)]
    for file, digest in digests.items():
        student.seen[digest] = sorted({*student.seen.get(digest, []), file.name})
    current = [file for file in files if digests[file] == student.source]
    for file in current:  # the LMS may have granted an extension since
        if student.lms == "canvas" and file.order == student.order:
            student.late = file.late
    said = []
    if student.removed and (new or insist):
        student.removed = False
        said.append("was removed, and is back with a new file")
    if student.copy and not (new or insist):
        if not current and any(names.is_work(file.name) for file in files):
            said.append(f"nothing new; {student.file} stays, unless you give --student")
        return said
    offered = files if insist or not student.copy else new + current
    copies, failures = _read(offered, editions)
    best = max(copies, key=lambda c: (c.has_work, c.file.order, c.file.age, c.length), default=None)
    kept = _kept_against(best, student, bool(current), editions, out) and not (insist and best)
    if best is None and not kept:
        _fail(student, files, failures)
        return said
    if best is not None and not kept and digests[best.outer] != student.source:
        if student.copy or student.file not in ("", *_tails(best.file)):
            earlier = "an earlier copy" if student.file == best.file.name else student.file
            said.append(f"{best.file.name} replaces {earlier}")
            student.history.append(said[-1])
        elif not student.file and len(student.seen) > len(digests):
            said.append(f"{best.file.name} replaces what could not be graded")
        _take(student, best, digests[best.outer], out)
    passed = [c.file.name for c in copies if c.outer in new and (kept or c is not best)]
    notes = [f"another version, not graded: {name}" for name in passed]
    notes += [f"not graded: {failure}" for failure in failures]
    extras = [f for f in new if f.parts[-1] and not (names.is_work(f.name) or lms.is_receipt(f))]
    notes += [f"also handed in: {file.name}" for file in extras[:5]]
    student.history = list(dict.fromkeys(student.history + notes))
    return said + [f"{student.file} stays; {'; '.join(notes)}"] * (kept and bool(notes))


def _is_new(file: File, digest: str, student: Student) -> bool:
    """An earlier copy that the student has uploaded again is new too."""
    later = bool(file.handed_in) and file.order > student.order > 0 and digest != student.source
    return digest not in student.seen or (later and file.name not in student.seen[digest])


def _kept_against(
    best: _Copy | None, student: Student, compared: bool, editions: Editions, out: Path
) -> bool:
    """Whether the copy from an earlier run stays. `compared` says that it was among the files."""
    if not student.file or best is None:
        return bool(student.file)
    if compared or (not student.copy and student.file in _tails(best.file)):
        return False
    had_work = not student.copy or editions.has_work(notebooks.stored(stored_copy(out, student)))
    if had_work != best.has_work:
        return had_work
    return 0 < best.file.order < student.order and bool(best.file.handed_in)


def _read(files: list[File], editions: Editions) -> tuple[list[_Copy], list[Failure]]:
    found = []
    copies = []
    failures = []
    for outer in files:
        try:
            inside = outer.members() if names.is_zip(outer.name) else [outer]
            found += [(file, outer) for file in inside if names.is_notebook(file.name)]
        except Failure as failure:
            failures.append(Failure(failure.status, str(failure)))  # without the bytes it refers to
    if len(found) >= MOST_VERSIONS:
        return [], [Failure("too_large", f"there are {MOST_VERSIONS} notebooks or more")]
    for file, outer in found:
        try:
            notebook = notebooks.read(file.read(), file.name)
            editions.check(notebook, file.name)
            length = sum(len(cell.source.strip()) for cell in notebook.cells)
            copies.append(_Copy(file, outer, editions.has_work(notebook), length))
        except Failure as failure:
            failures.append(Failure(failure.status, str(failure)))
    return copies, failures


def _take(student: Student, copy: _Copy, source: str, out: Path) -> None:
    student.file = copy.file.name
    student.copy = copy.file.digest()
    student.source = source
    student.late = copy.outer.late
    student.order = copy.outer.order
    student.handed_in = copy.outer.handed_in or student.handed_in
    passed_over = f"another version, not graded: {student.file}"
    student.history = [note for note in student.history if note != passed_over]
    write(stored_copy(out, student), copy.file.read())


def _fail(student: Student, files: list[File], failures: list[Failure]) -> None:
    listed = ", ".join(file.name for file in files[:5])
    none = Failure("no_notebook", f"there is no .ipynb file in what was handed in: {listed}")
    student.status = min(failure.status for failure in failures or [none])
    student.reason = "; ".join(map(str, failures or [none]))
    student.late = all(file.late for file in files)
    newest = max(files, key=lambda file: file.order)
    student.handed_in = newest.handed_in or student.handed_in


def _tails(file: File) -> list[str]:
    """The first release left a folder around the class out of a file's name."""
    return ["/".join(file.parts[i:]) for i in range(len(file.parts))]
