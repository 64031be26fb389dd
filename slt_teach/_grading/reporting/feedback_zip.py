"""`feedback.zip`: the feedback pages, under the names by which Canvas or Moodle hands them back."""

import io
import re
import zipfile

import nbformat

from slt_helpers.course.files import replacing

from ..record.database import Record
from ..record.results import Grade, Student
from .gradebook import shorten_list

FEEDBACK_ZIP = "feedback.zip"
_KINDS = ".ipynb", ".json", ".zip", ".html", ".htm"  # the kinds of file that can hold a page


def write_feedback_zip(record: Record, grades: list[Grade]) -> list[str]:
    """Zip the pages in feedback/ whose scores are final, and return messages on who is not.

    `grades` are those from which the pages were written. A marker may have changed one since.
    """
    path = record.out / FEEDBACK_ZIP
    systems = sorted({grade.student.lms for grade in grades} & {"canvas", "moodle"})
    ready = []
    provisional = []
    unreachable = []
    cannot_wrap = []
    for grade in grades:
        student = grade.student
        name = _name_in_zip(student)
        if not name:
            unreachable.append(student.label)
        elif not grade.final:
            provisional.append(student.label)
        elif student.lms == "canvas" and not student.handed_in.lower().endswith(_KINDS):
            cannot_wrap.append(student.label)
        else:
            ready.append((name, record.out / "feedback" / f"{student.key}.html"))
    if not ready:
        path.unlink(missing_ok=True)
        messages = [f"There is no {FEEDBACK_ZIP}, because no final score can go into it yet."]
    else:
        with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, page in ready:
                archive.writestr(name, _wrap_page(page.read_bytes(), name))
        where = " and ".join(system.title() for system in systems)
        messages = [f"{FEEDBACK_ZIP} has {len(ready)} of the {len(grades)} pages, for {where}."]
        if provisional:
            messages.append(
                f"Not final yet, so not in the zip: {'; '.join(shorten_list(provisional))}."
            )
    if unreachable:
        messages.append(
            "The zip cannot reach these, whose files' names lack the LMS's numbers: "
            f"{'; '.join(unreachable)}. Send them their pages from feedback/."
        )
    if cannot_wrap:
        messages.append(
            "Canvas would name the page after what these handed in, such as a PDF, and it would "
            f"not open: {'; '.join(cannot_wrap)}. Send them their pages from feedback/."
        )
    return messages if systems else []


def _name_in_zip(student: Student) -> str:
    """Return the name under which the LMS gives a file to this student, or "" if there is none."""
    if student.lms == "canvas":
        return _name_for_canvas(student)
    if student.lms == "moodle":
        return _name_for_moodle(student)
    return ""


def _name_for_canvas(student: Student) -> str:
    """Canvas takes the first two numbers in a name for the user's and the upload's."""
    user = re.escape(student.lms_id)
    pattern = rf"(?P<name>\w*?_)??(?P<numbers>{user}_\d+)_.*?(?P<ending>\.ipynb|\.json|\.zip)?"
    parts = re.fullmatch(pattern, student.handed_in, re.IGNORECASE)
    if parts is None:
        return ""
    name = re.sub(r"(?<![^_])\d+_", "", parts["name"] or "")  # A group may be called "12".
    ending = (parts["ending"] or ".html").lower()
    return f"{name}{parts['numbers']}_feedback{ending}"


def _name_for_moodle(student: Student) -> str:
    """Moodle needs the download's own folder, or the start of the file's name if it had none."""
    parts = re.fullmatch(r"([^/\\]*?_\d+_assignsubmission_[a-z]+)(_.*)?", student.handed_in)
    if parts is None:
        return ""
    if parts[2] in (None, "_"):
        return f"{student.handed_in}/feedback.html"
    return f"{parts[1]}_feedback.html"


def _wrap_page(page: bytes, name: str) -> bytes:
    """Return the page inside a file of the kind that `name` has.

    Canvas gives a returned file the name of the student's upload, so it must be of that kind.
    """
    if name.endswith(".zip"):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("feedback.html", page)
        return content.getvalue()
    if name.endswith((".ipynb", ".json")):
        # The page's own style would restyle all of Jupyter.
        body = re.sub(r"(?is)<(head|title|style|script)\b.*?</\1>", "", page.decode("utf-8"))
        body = body.replace('class="typed"', 'style="white-space: pre-wrap"')
        output = nbformat.v4.new_output("display_data", {"text/html": body})
        note = "# This is your feedback, under the name that Canvas gives it. Do not run this cell."
        cell = nbformat.v4.new_code_cell(note, outputs=[output], id="feedback")
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
        return nbformat.writes(notebook).encode("utf-8")
    return page
