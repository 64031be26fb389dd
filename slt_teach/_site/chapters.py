"""A notebook as a page of the website."""

from contextlib import chdir
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from slt_helpers.course.files import read_notebook, write
from slt_helpers.live import LiveFigure

from . import figures, routes
from .packing import pack


def stage(path: Path, name: str, source: Path, frames: int) -> None:
    """Write the page `name`, its figures and its download into Sphinx's source folder."""
    notebook = read_notebook(path)
    write(source / "_downloads" / path.name, path.read_bytes())
    write(source / "_extra/_downloads" / f"{path.name}.js", pack(path.read_bytes()))
    for number, (index, figure) in enumerate(_live_figures(path, notebook).items(), 1):
        cell = notebook.cells[index]
        try:
            steps = routes.read(cell.metadata.get("routes", []), figure.frames)
            figure_name = f"{name}-{number}"
            html = figures.stage(figure.frames, steps, source / "_extra", figure_name, frames)
        except ValueError as error:
            raise ValueError(f"the figure in cell {index + 1} of {path}: {error}") from None
        cell.outputs = [output for output in cell.outputs if not _is_live(output)]
        cell.outputs.append(nbformat.v4.new_output("display_data", {"text/html": html}))
    _add_download_note(notebook, path, name)
    write(source / f"{name}.ipynb", nbformat.writes(notebook).encode())


def _add_download_note(notebook: nbformat.NotebookNode, path: Path, name: str) -> None:
    """Put a link to the notebook's file under its title."""
    note = f"{{download}}`Download this notebook </_downloads/{path.name}>`"
    if name.startswith(("homework/", "labs/")):
        note += ", and [work on it in JupyterLab](../index.md)."
    elif all(cell.cell_type != "code" for cell in notebook.cells):
        note += "."
    else:
        note += " to [run its code](index.md). On this page, the figures move with nothing to run."
    first = notebook.cells[0]
    title, _, rest = first.source.partition("\n")
    first.source = f"{title}\n\n{{.download-note}}\n{note}\n{rest}"


def _is_live(output: nbformat.NotebookNode) -> bool:
    return bool(output.get("metadata", {}).get("live_figure"))


def _live_figures(path: Path, notebook: nbformat.NotebookNode) -> dict[int, LiveFigure]:
    """Return the notebook's live figures, by the index of their cells.

    Every cell up to the last figure is run, since a figure may be given earlier results.
    """
    live = []
    for i, cell in enumerate(notebook.cells):
        if any(_is_live(output) for output in cell.get("outputs", [])):
            live.append(i)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.reset()
    by_cell = {}
    for i, cell in enumerate(notebook.cells[: max(live, default=-1) + 1]):
        if cell.cell_type != "code":
            continue
        with capture_output(), chdir(path.parent):
            ran = shell.run_cell(cell.source)
        if not ran.success:
            error = ran.error_before_exec or ran.error_in_exec
            raise ValueError(f"cell {i + 1} of {path} raised {error!r}")
        if i in live:
            if not isinstance(ran.result, LiveFigure):
                raise ValueError(f"cell {i + 1} of {path} must end with its live figure")
            by_cell[i] = ran.result
    return by_cell
