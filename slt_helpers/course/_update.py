"""`slt update`: take the newest version of the course, from git or from a zip or a folder."""

import json
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from .files import write
from .folders import checkout_notebooks
from .updating import EDITION_RECORD, merge_file, read_record, update_folder

_MERGE_MESSAGE = "Take the course's update"
_AUTHOR = ["-c", "user.name=slt update", "-c", "user.email=slt@localhost"]
_GENERATED = ("notebooks/homework/", "notebooks/labs/")  # in the instructor's edition


def update(source: str | None) -> None:
    """Update the checkout. `source` is a zip, a folder, or a repository other than the usual."""
    notebooks = checkout_notebooks()
    if notebooks is None:
        raise ValueError(
            "there is no folder of the course here. If you installed it with pip, install the "
            "new version in the same way: `slt lab` then updates your copy."
        )
    root = notebooks.parent
    if (root / ".git").exists() and not (source and source.lower().endswith(".zip")):
        _update_from_git(root, source)
    elif (root / "instructor").is_dir():
        raise ValueError("the instructor's edition is updated with git: see docs/updating.md")
    elif source is None:
        raise ValueError("this folder is not from git: name the new edition's zip or folder")
    elif Path(source).is_dir():
        _update_from_edition(root, Path(source), source)
    else:
        with tempfile.TemporaryDirectory() as folder:
            try:
                with zipfile.ZipFile(source) as archive:
                    archive.extractall(folder)
            except zipfile.BadZipFile:
                raise ValueError(f"{source} is not a whole zip: download it again") from None
            _update_from_edition(root, Path(folder), source)
    print("The course is up to date.")


def _update_from_edition(root: Path, folder: Path, source: str) -> None:
    """Merge the student edition that is in the folder, or one level below it."""
    records = [*folder.glob(EDITION_RECORD), *folder.glob(f"*/{EDITION_RECORD}")]
    if len(records) != 1:
        raise ValueError(f"{source} must hold one student edition, with its {EDITION_RECORD}")
    if records[0].parent.samefile(root):
        raise ValueError(f"{source} holds the folder that is to be updated: name the new edition")
    record = read_record(records[0])
    files = {name: (records[0].parent / name).read_bytes() for name in record["files"]}
    update_folder(root, files, read_record(root / EDITION_RECORD))
    write(root / EDITION_RECORD, json.dumps(record, indent=1).encode())


def _update_from_git(root: Path, source: str | None) -> None:
    """Commit the user's work, and merge. Git then holds every version, whatever happens."""
    if shutil.which("git") is None:
        raise ValueError("git is not installed. Install it, or name the new edition's zip")
    if _find_git_file(root, "MERGE_HEAD").exists():
        _finish_merge(root)
    if source and Path(source).exists():
        source = str(Path(source).resolve())
    _git(root, "fetch", *(["--", source, "HEAD"] if source else []))
    newest = _git(root, "rev-parse", "FETCH_HEAD" if source else "@{upstream}").decode().strip()
    if not _git(root, "rev-list", f"HEAD..{newest}"):
        return
    if _list_files(root, "--diff-filter=U"):
        raise ValueError("git has conflicts that are not settled: `git status` lists them")
    added = _list_files(root, "--diff-filter=A", f"HEAD...{newest}")
    in_the_way = [name for name in added if (root / name).is_file()]
    _git(root, "add", "--update")
    _git(root, "add", "--force", "--", *in_the_way)
    if _list_files(root, "--cached"):
        _git(root, "commit", "--message", "Keep my work before an update")

    before = _git(root, "rev-parse", "HEAD").decode().strip()
    # As "binary", a file that both sides changed stays as the user has it, for us to merge.
    attributes = _find_git_file(root, "slt-attributes")
    write(attributes, b"* merge=binary\n")
    merge = ["merge", "--ff", "--no-commit", "--message", _MERGE_MESSAGE, newest]
    try:
        _git(root, "-c", f"core.attributesFile={attributes}", *merge)
    except ValueError:
        if not _find_git_file(root, "MERGE_HEAD").exists():
            raise
    changed_by_both = _list_files(root, "--diff-filter=U")
    if _find_git_file(root, "MERGE_HEAD").exists():
        _finish_merge(root)
    for verb, kind in ("Added", "A"), ("Updated", "M"), ("Removed", "D"):
        for name in _list_files(root, f"--diff-filter={kind}", before, "HEAD", "--", "notebooks"):
            if name not in changed_by_both:  # The merge has named those.
                print(f"{verb} {root / name}")


def _finish_merge(root: Path) -> None:
    """Merge each file that both sides changed, and commit."""
    if not _find_git_file(root, "MERGE_MSG").read_bytes().startswith(_MERGE_MESSAGE.encode()):
        raise ValueError("a merge by git is unfinished. Finish it, or run `git merge --abort`")
    for name in _list_files(root, "--diff-filter=U"):
        path = root / name
        base = _read_version(root, f":1:{name}")
        new = _read_version(root, f":3:{name}")
        if new is None:
            if path.exists():
                print(f"Kept your {path}, which the course no longer has")
        elif not path.exists() or _read_version(root, f":2:{name}") is None:
            if not path.exists():
                write(path, new)
            print(f"Restored {path}, which you had deleted and the course has changed")
        elif name.startswith(_GENERATED) and (root / "instructor").is_dir():
            print(f"Kept your {path}. Run `slt assign` to make it again from its source")
        else:
            merge_file(path, base, new)
        _git(root, "add", "--all", "--force", "--", name)
    _git(root, "commit", "--message", _MERGE_MESSAGE)


def _read_version(root: Path, version: str) -> bytes | None:
    """Return a version of a file in a merge, or None if that side does not have the file."""
    try:
        return _git(root, "cat-file", "blob", version)
    except ValueError:
        return None


def _list_files(root: Path, *arguments: str) -> list[str]:
    """Return the files that `git diff` names with these arguments."""
    names = _git(root, "diff", "--name-only", "--no-renames", "-z", *arguments).decode()
    return [name for name in dict.fromkeys(names.split("\0")) if name]


def _find_git_file(root: Path, name: str) -> Path:
    return root / _git(root, "rev-parse", "--git-path", name).decode().strip()


def _git(root: Path, *arguments: str) -> bytes:
    """Run git, and return what it prints. Raise a ValueError with its message if it fails."""
    command = ["git", "--literal-pathspecs", *_AUTHOR, *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True)
    if done.returncode:
        message = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise ValueError(f"your work is kept, but git stopped and said:\n{message}")
    return done.stdout
