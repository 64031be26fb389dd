"""`slt export`: the figures as files, for a lecturer's own slides."""

import json
from pathlib import Path
from typing import Any

import nbformat
from IPython import get_ipython
from IPython.display import display

from .. import figures
from ..live import LiveFigure
from ..live._stored import views_in
from ..live.frames import Frames
from . import sweeps
from ._export_record import CATALOG, check_origin, remove_stale
from ._figure_files import Written, write_figure
from ._refresh import run
from .files import read_notebook


def export(folder: Path, names: list[str], frames: int) -> None:
    """Write the named figures and those of the named notebooks, or all of the catalog.

    The files of an earlier export are replaced or removed. A file of the user's own is kept.
    """
    sweeps.check_frames(frames)
    catalog = figures.catalog()
    names = list(dict.fromkeys(names or catalog))
    notebooks = [Path(name) for name in names if name.lower().endswith(".ipynb")]
    for name in names:
        if name not in catalog and Path(name) not in notebooks:
            raise ValueError(
                f"no figure is named {name!r}. For a figure of your own, name the .ipynb file "
                f"that shows it. Otherwise choose from {', '.join(catalog)}"
            )
    notebooks = _choose_notebooks(notebooks)
    if folder.is_file() or folder.suffix == ".ipynb":
        raise ValueError(f"{folder} is a file: DIR must be a folder, or a name for a new one")

    files = _from_catalog([name for name in names if name in catalog], folder, frames)
    for path in notebooks:
        files |= _from_notebook(path, folder, frames)
    print(f"Wrote {sum(files.values())} files to {folder}")
    kept = [name for name, was_written in files.items() if not was_written]
    if kept:
        print(f"Kept your own {', '.join(kept)}. Delete a file to have it made again.")


def _choose_notebooks(paths: list[Path]) -> list[Path]:
    """Return each notebook once. Raise if one is missing, or two would give the same file names."""
    # Names are compared in lower case, because some file systems ignore case.
    by_stem: dict[str, Path] = {}
    for path in paths:
        if not path.is_file():
            raise ValueError(f"there is no notebook {path}")
        other = by_stem.setdefault(path.stem.lower(), path)
        if not other.samefile(path):
            raise ValueError(
                f"the figures of {other} and {path} would have the same names: "
                "export them to two folders"
            )
    return list(by_stem.values())


def _from_catalog(names: list[str], folder: Path, frames: int) -> Written:
    """Write the files of these figures of the course."""
    if not names:
        return {}
    files: Written = {}
    jobs = {name: (name, folder, frames) for name in names}
    for written in sweeps.on_every_core(_build_and_write, jobs).values():
        files |= written
    others = figures.catalog().keys() - set(names)
    remove_stale(folder, CATALOG, lambda path: path.name in files or path.stem in others)
    return files


def _build_and_write(name: str, folder: Path, frames: int) -> Written:
    figure = figures.catalog()[name]()
    return write_figure(figure.frames, folder, name, CATALOG, frames)


def _from_notebook(path: Path, folder: Path, frames: int) -> Written:
    """Write the files of the figures that a notebook shows.

    A copy of the notebook is run. After each of its cells, a cell of ours writes what was shown.
    """
    notebook = read_notebook(path)
    new_cell = nbformat.v4.new_code_cell
    origin = str(path.resolve())
    check_origin(folder / f"{path.stem}-1.png", origin)
    arguments = (str(folder.resolve()), path.stem, origin, frames)
    start = f"_slt_export = __import__({__name__!r}, fromlist=['_'])._Watcher{arguments!r}"
    cells = [new_cell(start)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells.append(cell)
            cells.append(new_cell("_slt_export.write()"))
    cells.append(new_cell("_slt_export.report()"))
    notebook.cells = cells

    report = run(notebook, path).cells[-1].outputs[-1]
    by_figure = json.loads(report.data["text/plain"])
    files = {name: written[name] for written in by_figure for name in written}
    remove_stale(folder, origin, lambda picture: picture.name in files)
    if not by_figure:
        raise ValueError(f"{path} shows no live figure: leave one on the last line of a cell")
    noun = "figure" if len(by_figure) == 1 else "figures"
    print(f"{path.name}: {len(by_figure)} {noun}")
    return files


class _Watcher:
    """Runs in the notebook's kernel, and notes each figure that is shown, alone or in a layout."""

    def __init__(self, folder: str, stem: str, origin: str, frames: int) -> None:
        self._folder = Path(folder)
        self._stem = stem
        self._origin = origin
        self._most_frames = frames
        self._shown: list[Frames] = []
        self._written: list[Written] = []
        shell: Any = get_ipython()
        usual_format = shell.display_formatter.format

        def note_and_format(thing: object, *arguments: Any, **keywords: Any) -> Any:
            if isinstance(thing, LiveFigure):
                self._shown.append(thing.frames)
            else:
                self._shown += [view.frames for view in views_in(thing)]
            return usual_format(thing, *arguments, **keywords)

        shell.display_formatter.format = note_and_format

    def write(self) -> None:
        """Write the files of the figures that have been shown since the last call."""
        for frames in dict.fromkeys(self._shown):  # A cell may show a figure twice.
            name = f"{self._stem}-{len(self._written) + 1}"
            files = write_figure(frames, self._folder, name, self._origin, self._most_frames)
            self._written.append(files)
        self._shown = []

    def report(self) -> None:
        """Show the files of every figure as JSON, for `_from_notebook` to read."""
        display({"text/plain": json.dumps(self._written)}, raw=True)
