"""What a PDF of ours says about itself in its keywords: how much it holds, and on what paper."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from pypdf import PdfReader

from .._plan.extent import Extent

_PREFIX = "slt book "


@dataclass(frozen=True)
class Record:
    extent: Extent
    chapter: str | None  # the notebook of a handout
    paper: str

    def to_keyword(self) -> str:
        return _PREFIX + json.dumps(asdict(self))


def read_record(path: Path) -> Record | None:
    """Return the record of a file, or None if there is no file. Raise if it may not be replaced."""
    if path.suffix.lower() != ".pdf" or path.is_dir():
        raise ValueError(f"{path} must name a PDF file, such as course.pdf")
    if not path.exists():
        return None
    with path.open("rb") as file:
        try:
            reader = PdfReader(file, strict=True)
            keywords = (reader.metadata.keywords if reader.metadata else None) or ""
            fields = json.loads(keywords.partition(_PREFIX)[2])
            record = Record(Extent(**fields["extent"]), fields["chapter"], fields["paper"])
            has_notes = _has_notes(reader)
        except Exception:  # A file that is damaged, or is no PDF, can cause any error.
            problem = f"{path} was not written by slt book, so it is left as it is"
            raise ValueError(f"{problem}. Give another name, or move that file.") from None
    if has_notes:
        problem = f"somebody has made notes in {path}, which would be lost"
        raise ValueError(f"{problem}. Give another name, or move that file.")
    return record


def _has_notes(reader: PdfReader) -> bool:
    """Return whether a page has a comment or a highlight. Our own annotations are all links."""
    for page in reader.pages:
        for annotation in page.annotations or []:
            if annotation.get_object()["/Subtype"] != "/Link":
                return True
    return False
