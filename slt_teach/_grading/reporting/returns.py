"""`feedback.zip`: the feedback pages, under the names by which Canvas or Moodle hands them back."""

import io
import re
import zipfile

import nbformat

from slt_helpers.course.files import replacing

from ..record.database import Record
from ..record.results import Student
from .gradebook import waiting

FEEDBACK_ZIP = "feedback.zip"
_KINDS = ".ipynb", ".json", ".zip", ".html", ".htm"  # that a page can be dressed as


def write_feedback_zip(record: Record) -> list[str]:
    """Zip the pages in feedback/ whose scores are final, and say who is left out."""
    path = record.out / FEEDBACK_ZIP
    grades = record.grades()
    systems = sorted({grade.student.lms for grade in grades} & {"canvas", "moodle"})
    ready = []
    provisional = []
    nameless = []
    foreign = []
    for grade in grades:
        student = grade.student
        name = {"canvas": _in_canvas, "moodle": _in_moodle}.get(student.lms, lambda _: "")(student)
        if not name:
            nameless.append(student.label)
        elif not grade.final:
            provisional.append(student.label)
        elif student.lms == "canvas" and not student.handed_in.lower().endswith(_KINDS):
            foreign.append(student.label)
        else:
            ready.append((name, record.out / "feedback" / f"{student.key}.html"))
    if not ready:
        path.unlink(missing_ok=True)
        said = [f"There is no {FEEDBACK_ZIP}, because no final score can go into it yet."]
    else:
        with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, page in ready:
                archive.writestr(name, _dressed(page.read_bytes(), name))
        where = " and ".join(system.title() for system in systems)
        said = [f"{FEEDBACK_ZIP} has {len(ready)} of the {len(grades)} pages, for {where}."]
        if provisional:
            said.append(f"Not final yet, so not in the zip: {'; '.join(waiting(provisional))}.")
    if nameless:
        said.append(
            "The zip cannot reach these, whose files' names lack the LMS's numbers: "
            f"{'; '.join(nameless)}. Send them their pages from feedback/."
        )
    if foreign:
        said.append(
            "Canvas would name the page after what these handed in, such as a PDF, and it would "
            f"not open: {'; '.join(foreign)}. Send them their pages from feedback/."
        )
    return said if systems else []


def _in_canvas(student: Student) -> str:
    """Canvas takes the first two numbers in a name for the user's and the upload's."""
    user = re.escape(student.lms_id)
    parts = re.fullmatch(
        rf"(\w*?_)??({user}_\d+)_.*?(\.ipynb|\.json|\.zip)?", student.handed_in, re.I
    )
    if parts is None:
        return ""
    name = re.sub(r"(?<![^_])\d+_", "", parts[1] or "")  # a group may be called "12"
    return f"{name}{parts[2]}_feedback{(parts[3] or '.html').lower()}"


def _in_moodle(student: Student) -> str:
    """The download's own folder, or the start of its file's name if it had no folders."""
    parts = re.fullmatch(r"([^/\\]*?_\d+_assignsubmission_[a-z]+)(_.*)?", student.handed_in)
    if parts is None:
        return ""
    if parts[2] in (None, "_"):
        return f"{student.handed_in}/feedback.html"
    return f"{parts[1]}_feedback.html"


def _dressed(page: bytes, name: str) -> bytes:
    """Canvas renames a returned file to what the student uploaded, so it must be of that kind."""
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
