"""The student edition as one file, for a reader who has only the website."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from slt_helpers.course.updating import EDITION_RECORD, make_record

from .._editions.edition_files import make_files
from .._plan.course import Course
from .._plan.extent import Extent

ARCHIVE = "_downloads/course.zip"  # from the top of the site
_READABLE_FILE = 0o100644 << 16  # its mode on Unix, as a zip stores it


def make_archive(course: Course) -> bytes:
    """Return a zip of what `slt release` would write. The same course gives the same bytes."""
    folder = _name_folder(course.extent)
    files = make_files(course, colab=None)
    record = {"format": 1, "extent": course.extent.to_json()} | make_record(files)
    files[EDITION_RECORD] = json.dumps(record, indent=1).encode()  # `slt update` needs it.
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(f"{folder}/{name}")
            entry.external_attr = _READABLE_FILE
            archive.writestr(entry, data, ZIP_DEFLATED)
    return content.getvalue()


def _name_folder(extent: Extent) -> str:
    """Return a name that changes each week, so that a later zip never unpacks over earlier work."""
    if extent.week is not None:
        return f"course-week-{extent.week}"
    if extent.through is not None:
        return f"course-through-{extent.through:02}"
    return "course"
