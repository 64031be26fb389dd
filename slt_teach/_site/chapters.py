"""A notebook as a page of the website."""

import copy
import html
import re
from contextlib import chdir
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from markdown_it import MarkdownIt
from traitlets.config import Config

from slt_helpers.course.files import write
from slt_helpers.live import LiveFigure

from .._plan.contents import HOMEWORK, LAB, OWN
from .._plan.course import Course, Page
from .._plan.links import address
from .._plan.markdown import Link, escape, replace_links
from . import figures, routes
from .packing import pack

_DOWNLOADS = "_downloads"
_WIDGET = "application/vnd.jupyter.widget-view+json"
_LINK_TO_HEADING = re.compile(r"(?<=\]\()([^()\s:]*\.ipynb)?(#[^()\s]+)(?=\))")


def name_document(page: Page) -> str:
    """Return the page's path in the site, without a suffix."""
    return page.name.removesuffix(".ipynb")


def stage(page: Page, course: Course, drawn: dict[int, str], source: Path) -> None:
    """Write a page and its download into Sphinx's source folder.

    `drawn` has the HTML of each live figure, by the index of its cell.
    """
    write(source / "_extra" / _DOWNLOADS / page.name, page.content)
    write(source / "_extra" / _DOWNLOADS / f"{page.name}.js", pack(page.content))
    notebook = copy.deepcopy(page.notebook)
    for index, figure in drawn.items():
        cell = notebook.cells[index]
        cell.outputs = [output for output in cell.outputs if not _is_live(output)]
        cell.outputs.append(nbformat.v4.new_output("display_data", {"text/html": figure}))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            _adapt_links(cell, page, course)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(_WIDGET, None)
    notebook.metadata.pop("widgets", None)  # To show those, a page would load from another host.
    notebook.metadata.setdefault("language_info", {"name": "python", "pygments_lexer": "ipython3"})
    _set_title(notebook, page, _make_download_note(page, course))
    write(source / page.name, nbformat.writes(notebook).encode())


def _adapt_links(cell: nbformat.NotebookNode, page: Page, course: Course) -> None:
    """Rewrite the links and the pictures that work in JupyterLab and would not on the site."""
    pages = {other.name for other in course.pages}

    def relink(link: Link) -> str:
        name = link.resolve(str(PurePosixPath(page.name).parent))
        target = address(name, page.name) + link.anchor
        if link.is_picture:
            return f"![{link.text}]({target})"
        if name in course.files:
            return _link_to_file(link.text, name, page)
        if name in pages:
            return f"[{link.text}]({target})"
        return link.text  # It leads to a page of the manual, which only an edition has.

    cell.source = replace_links(cell.source, relink)
    # JupyterLab keeps a heading's capitals in its anchor, and Sphinx does not.
    cell.source = _LINK_TO_HEADING.sub(lambda link: (link[1] or "") + link[2].lower(), cell.source)
    for name, picture in cell.pop("attachments", {}).items():
        for mime_type, content in picture.items():
            inline = f"data:{mime_type};base64,{''.join(content.split())}"
            for spelling in name, address(name, ""):
                cell.source = cell.source.replace(f"attachment:{spelling}", inline)


def _link_to_file(text: str, name: str, page: Page) -> str:
    """Return a link in HTML, since in Markdown Sphinx would take some files for pages."""
    return f'<a href="{address(name, page.name)}">{text}</a>'


def _make_download_note(page: Page, course: Course) -> str:
    """Return the Markdown that offers the notebook's file, and any other file that it names."""
    link = html.escape(address(f"{_DOWNLOADS}/{page.name}", page.name))
    front_page = address("index.md", page.name)
    note = f'<a class="reference download" href="{link}" download>Download this notebook</a>'
    code = "\n".join(cell.source for cell in page.notebook.cells if cell.cell_type == "code")
    if page.kind in (LAB, HOMEWORK):
        note += f", and [work on it in JupyterLab]({front_page})."
    elif not code:
        note += "."
    else:
        note += f" to [run its code]({front_page})."
    if page.kind != OWN and _list_live_cells(page.notebook):
        note += " On this page, the figures move with nothing to run."
    used = []
    for name in course.files:
        word = PurePosixPath(name).name.removesuffix(".py")
        if re.search(rf"(?<!\w){re.escape(word)}(?!\w)", code):
            used.append(_link_to_file(escape(name), name, page))
    if used:
        note += f" It also needs {', '.join(used)}."
    return f"{{.download-note}}\n{note}"


def _set_title(notebook: nbformat.NotebookNode, page: Page, note: str) -> None:
    """Begin the notebook with its only heading of the first level, and put the note under that."""
    title = None
    for cell in notebook.cells:
        if cell.cell_type != "markdown":
            continue
        lines = cell.source.split("\n")
        for token in MarkdownIt().parse(cell.source):
            if (
                token.type == "heading_open"
                and token.markup == "#"
                and token.map
                and not token.level
            ):
                number = token.map[0]
                if title is None:
                    title = lines[number]
                    lines[number] = ""
                else:
                    lines[number] = f"#{lines[number].lstrip()}"
        cell.source = "\n".join(lines)
    title = title or f"# {escape(PurePosixPath(page.name).stem)}"
    opening = nbformat.v4.new_markdown_cell(f"{title}\n\n{note}", id="title-on-the-website")
    if "id" not in notebook.cells[0]:  # The notebook's format is older than ids.
        del opening["id"]
    notebook.cells.insert(0, opening)


def _is_live(output: nbformat.NotebookNode) -> bool:
    return bool(output.get("metadata", {}).get("live_figure"))


def _list_live_cells(notebook: nbformat.NotebookNode) -> list[int]:
    cells = enumerate(notebook.cells)
    return [i for i, cell in cells if any(map(_is_live, cell.get("outputs", [])))]


def draw_figures(page: Page, source: Path, frames: int) -> dict[int, str]:
    """Write the files of the page's live figures, and return their HTML by their cells' indices."""
    live = _list_live_cells(page.notebook)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.reset()
    drawn: dict[int, str] = {}
    for i, cell in enumerate(page.notebook.cells[: max(live, default=-1) + 1]):
        if cell.cell_type != "code":
            continue
        with capture_output(), chdir(page.folder):
            ran = shell.run_cell(cell.source)
        if not ran.success:
            error = ran.error_before_exec or ran.error_in_exec
            raise ValueError(f"cell {i + 1} of {page.name} raised {error!r}")
        if i not in live:
            continue
        if not isinstance(ran.result, LiveFigure):
            raise ValueError(f"cell {i + 1} of {page.name} must end with its live figure")
        try:
            steps = routes.read(cell.metadata.get("routes", []), ran.result.frames)
            path = PurePosixPath(page.name)
            name = f"{quote(path.stem).replace('%', '_')}-{len(drawn) + 1}"
            root = source / "_extra" / path.parent
            drawn[i] = figures.stage(ran.result.frames, steps, root, name, frames)
        except ValueError as error:
            raise ValueError(f"the figure in cell {i + 1} of {page.name}: {error}") from None
    return drawn
