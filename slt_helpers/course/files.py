"""Reading a notebook, and writing a file so that an interruption never leaves half of it."""

import errno
import hashlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat

DRAFTS = ".slt-draft-"  # begins the name of a folder that holds a file while it is written
NO_ROOM = errno.ENOSPC, errno.EDQUOT  # the errors of a full disk, and of a quota that is used up


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Return the notebook in a file. Raise a ValueError that names the file if it is not one."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook in UTF-8: {error}") from None


def digest_file(content: bytes) -> str:
    """Return a hash of a file's content that ignores its line ends, which git may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def full_disk_error(path: Path | str) -> OSError:
    """Return the error to raise when there is no room to write this file or folder."""
    return OSError(
        f"the disk is full, or your quota on it is, so {path} could not be written. What was saved "
        "before is kept. Free some space on that disk, and try again."
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give the path of a draft to write. If the block succeeds, the draft replaces `path`."""
    # On Windows, a file that was made in a folder from `tempfile` keeps its private permissions.
    scratch = path.parent / f"{DRAFTS}{secrets.token_hex(4)}"
    try:
        scratch.mkdir(parents=True)
    except PermissionError:
        raise PermissionError(f"you may not write in the folder {path.parent}") from None
    draft = scratch / path.name
    try:
        yield draft
        try:
            draft.replace(path)
        except PermissionError:
            raise PermissionError(
                f"{path} could not be replaced, and is as it was. If it is open in Excel or "
                "another program, close it and run this again. Otherwise it may be read-only."
            ) from None
    except OSError as error:
        if error.errno in NO_ROOM:
            raise full_disk_error(path) from None
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write(path: Path, content: bytes) -> None:
    """Write a whole file, or else leave it as it was. Missing folders are made."""
    with replacing(path) as draft:
        draft.write_bytes(content)
