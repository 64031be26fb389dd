"""The folder that gets the website. It records how much was published, and which files are ours."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from slt_helpers.course.files import DRAFTS, write

from .._plan.course import Course
from .._plan.extent import Extent

_RECORD = ".slt-site"
_ALLOWED_IN_NEW_FOLDER = [".git", "CNAME"]
# A build that left an empty record wrote these, and the pages that load our style sheet.
_UNRECORDED_FOLDERS = "frames homework labs reference _downloads _images _modules _static"
_UNRECORDED_FILES = ".buildinfo .nojekyll objects.inv searchindex.js"
_STYLE_SHEET = b"_static/course.css"
_ASK_FOR_EXTENT = "Say how much to publish: --week N, --through CHAPTER or --all."


@dataclass(frozen=True)
class EarlierBuild:
    """What a folder holds before a build. A new folder has no extent and no files."""

    extent: Extent | None
    files: set[str]  # paths from the top of the folder
    is_inferred: bool = False  # True if its record was empty


def read_earlier_build(folder: Path) -> EarlierBuild:
    """Return the build that is in the folder. Raise if the folder is used for something else."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file: DIR must be a folder, or a name for a new one")
    path = folder / _RECORD
    if not path.exists():
        for other in folder.glob("*"):
            if other.name not in _ALLOWED_IN_NEW_FOLDER and not other.name.startswith(DRAFTS):
                problem = f"{folder} has files of its own, such as {other.name}"
                raise ValueError(f"{problem}: name a new DIR")
        return EarlierBuild(None, set())
    if not path.read_bytes():
        return _infer_earlier_build(folder)
    try:
        record = json.loads(path.read_bytes())
        return EarlierBuild(Extent(**record["extent"]), set(record["files"]))
    except (ValueError, KeyError, TypeError):
        advice = "Restore that file, or build into a new DIR"
        raise ValueError(f"{path} is damaged, so the last build is unknown. {advice}.") from None


def check_inferred_extent(course: Course, earlier: EarlierBuild, folder: Path) -> None:
    """Raise if the course has a page that the earlier build did not publish."""
    for page in course.pages:
        if Path(page.name).with_suffix(".html").as_posix() not in earlier.files:
            raise ValueError(f"the site in {folder} does not have {page.name}. {_ASK_FOR_EXTENT}")


def publish(files: dict[str, bytes], folder: Path, extent: Extent, earlier: EarlierBuild) -> None:
    """Replace the earlier build by these files. The folder's other files are kept."""
    new = set(files)
    names = new | earlier.files
    for name in sorted(names):
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            problem = f"a link, or a line of {folder / _RECORD}, leads outside {folder}"
            raise ValueError(f"{problem}: remove it")
        if name not in earlier.files and path.exists() and not _has_content(path, files[name]):
            raise ValueError(f"nothing was written, because your own {path} would be lost: move it")

    # After an interruption, the next build must know the files of both builds as ours.
    _write_record(folder, extent, names)
    for parent in {(folder / name).parent for name in names}:
        for draft in parent.glob(f"{DRAFTS}*"):
            shutil.rmtree(draft)
    for name in earlier.files - new:
        _remove_file(folder, name)
    for name, content in files.items():
        if not _has_content(folder / name, content):
            write(folder / name, content)
    _write_record(folder, extent, new)


def _infer_earlier_build(folder: Path) -> EarlierBuild:
    """Return a build whose record is empty. Its last chapter shows how far it went."""
    files = set(_UNRECORDED_FILES.split())
    for name in _UNRECORDED_FOLDERS.split():
        files |= _list_files(folder, f"{name}/**/*")
    pages = [page for page in folder.glob("*.html") if _STYLE_SHEET in page.read_bytes()]
    files |= {page.name for page in pages}
    chapters = [int(page.name[:2]) for page in pages if page.match("[0-9][0-9]_*")]
    extent = Extent(has_plan=False, through=max(chapters, default=0))
    return EarlierBuild(extent, files, is_inferred=True)


def _list_files(folder: Path, pattern: str) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file()}


def _has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _write_record(folder: Path, extent: Extent, files: set[str]) -> None:
    record = {"format": 1, "extent": extent.to_json(), "files": sorted(files)}
    write(folder / _RECORD, json.dumps(record, indent=1).encode())


def _remove_file(folder: Path, name: str) -> None:
    """Remove a file, and any folder that this leaves empty."""
    (folder / name).unlink(missing_ok=True)
    for parent in Path(name).parents:
        path = folder / parent
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
