"""Run Sphinx. If only the text of some pages has changed since its last run, it reads only those.

Sphinx by itself would leave old titles in the navigation, and old pages in its output. So its
earlier work is used only while all that the pages share is the same.
"""

import hashlib
import html
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from sphinx.cmd.build import build_main

from slt_helpers.course.files import write

from .._plan.course import Course
from .digests import digest, digest_path

_FINISHED = "finished"  # This file has the digest of what the pages share, after a good run.
_LINK_INTO_PAGE = b".ipynb#"
_PICTURE = re.compile(r'"(?:\.\./)*_images/([^"]+)"')


def render(
    sources: dict[str, bytes], titles: dict[str, str], course: Course, software: str, folder: Path
) -> dict[str, bytes]:
    """Return the files that Sphinx makes from the sources, by their paths.

    `titles` has the title of each source that is a notebook. Sphinx works in `folder`.
    """
    others = {name: _hash(content) for name, content in sources.items() if name not in titles}
    shared = digest(software, str(folder), course.title, titles, others).encode()
    finished = folder / _FINISHED
    can_reuse = finished.exists() and finished.read_bytes() == shared + _digest_output(folder)
    finished.unlink(missing_ok=True)  # Sphinx would not repeat a warning, or finish a page.
    if not can_reuse and folder.exists():
        shutil.rmtree(folder)

    for name, content in sources.items():
        path = folder / "source" / name
        # A link to a heading must be checked again, since the other page may have changed.
        is_outdated = name in titles and _LINK_INTO_PAGE in content
        if is_outdated or not path.exists() or path.read_bytes() != content:
            write(path, content)
            # This makes Sphinx read the page, whatever the file's date is.
            (folder / "doctrees" / name).with_suffix(".doctree").unlink(missing_ok=True)

    # MyST-NB writes this last. A page would link to it in another way if it were already there.
    for path in folder.glob("built/_static/mystnb.*.css"):
        path.unlink()

    print("Running Sphinx", flush=True)
    options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(folder / "doctrees")]
    options += ["--define", f"html_title={html.escape(course.title)}"]
    if build_main([*options, str(folder / "source"), str(folder / "built")]):
        raise ValueError("Sphinx gave the warnings above, so nothing was written")
    _remove_unused_pictures(folder)
    write(finished, shared + _digest_output(folder))
    return {name: path.read_bytes() for name, path in _list_output(folder).items()}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _list_output(folder: Path) -> dict[str, Path]:
    paths = filter(Path.is_file, (folder / "built").rglob("*"))
    return {path.relative_to(folder / "built").as_posix(): path for path in paths}


def _digest_output(folder: Path) -> bytes:
    digests = {name: digest_path(path) for name, path in _list_output(folder).items()}
    return digest(digests).encode()


def _remove_unused_pictures(folder: Path) -> None:
    """Delete the pictures that an earlier text of a page had, and Sphinx's own copies of them."""
    pages = [path.read_text("utf-8") for path in (folder / "built").rglob("*.html")]
    addresses = _PICTURE.findall("\n".join(pages))
    used = {unquote(html.unescape(address)) for address in addresses}
    for path in [*folder.glob("built/_images/*"), *folder.glob("jupyter_execute/*")]:
        if path.name not in used and path.suffix != ".ipynb" and path.is_file():
            path.unlink()
