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
    cells = notebook.cells
    for number, (i, figure) in enumerate(_live_figures(path, notebook).items(), 1):
        try:
            steps = routes.read(cells[i].metadata.get("routes", []), figure.frames)
            page = figures.stage(
                figure.frames, steps, source / "_extra", f"{name}-{number}", frames
            )
        except ValueError as error:
            raise ValueError(f"the figure in cell {i + 1} of {path}: {error}") from None
        others = [output for output in cells[i].outputs if not _is_live(output)]
        cells[i].outputs = [*others, nbformat.v4.new_output("display_data", {"text/html": page})]
    note = f"{{download}}`Download this notebook </_downloads/{path.name}>`"
    if name.startswith(("homework/", "labs/")):
        note += ", and [work on it in JupyterLab](../index.md)."
    elif all(cell.cell_type != "code" for cell in cells):
        note += "."
    else:
        note += " to [run its code](index.md). On this page, the figures move with nothing to run."
    title, _, rest = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{{.download-note}}\n{note}\n{rest}"
    write(source / f"{name}.ipynb", nbformat.writes(notebook).encode())


def _is_live(output: nbformat.NotebookNode) -> bool:
    return bool(output.get("metadata", {}).get("live_figure"))


def _live_figures(path: Path, notebook: nbformat.NotebookNode) -> dict[int, LiveFigure]:
    """Run the notebook as far as its last figure, since a figure may be given earlier results."""
    live = [
        i for i, cell in enumerate(notebook.cells) if any(map(_is_live, cell.get("outputs", [])))
    ]
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.reset()
    figures = {}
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
            figures[i] = ran.result
    return figures
