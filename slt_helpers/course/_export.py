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
from ._figure_files import paths_of, write_missing
from ._refresh import run
from .files import read_notebook

Counts = tuple[int, int]  # of a figure's files: those written, and those kept


def export(folder: Path, names: list[str], frames: int) -> None:
    """Write the named figures and those of the named notebooks, or all of the catalog.

    A file that is already there is kept.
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
    _check_notebooks(notebooks)
    if folder.is_file() or folder.suffix == ".ipynb":
        raise ValueError(f"{folder} is a file: DIR must be a folder, or a name for a new one")

    counts = _from_catalog([name for name in names if name in catalog], folder, frames)
    for path in notebooks:
        counts += _from_notebook(path, folder, frames)
    written = sum(count for count, _ in counts)
    kept = sum(count for _, count in counts)
    print(f"Wrote {written} files to {folder}")
    if kept:
        print(f"Kept {kept} that were already there. Delete a file to have it made again.")


def _check_notebooks(paths: list[Path]) -> None:
    """Raise if a notebook is missing, or if two would give their figures the same file names."""
    # Names are compared in lower case, because some file systems ignore case.
    by_stem: dict[str, Path] = {}
    for path in paths:
        if not path.is_file():
            raise ValueError(f"there is no notebook {path}")
        other = by_stem.setdefault(path.stem.lower(), path)
        if other is not path:
            raise ValueError(
                f"the figures of {other} and {path} would have the same names: "
                "export them to two folders"
            )


def _from_catalog(names: list[str], folder: Path, frames: int) -> list[Counts]:
    """Write the files of these figures. One that has all its files already is not built."""
    counts = []
    jobs = {}
    for name in names:
        paths = paths_of(folder, name)
        if all(path.exists() for path in paths):
            counts.append((0, len(paths)))
        else:
            jobs[name] = (name, paths, frames)
    counts += sweeps.on_every_core(_build_and_write, jobs).values()
    return counts


def _build_and_write(name: str, paths: list[Path], frames: int) -> Counts:
    figure = figures.catalog()[name]()
    return write_missing(figure.frames, paths, frames)


def _from_notebook(path: Path, folder: Path, frames: int) -> list[Counts]:
    """Write the files of the figures that a notebook shows.

    A copy of the notebook is run. After each of its cells, a cell of ours writes what was shown.
    """
    notebook = read_notebook(path)
    new_cell = nbformat.v4.new_code_cell
    arguments = (str(folder.resolve()), path.stem, frames)
    start = f"_slt_export = __import__({__name__!r}, fromlist=['_'])._Watcher{arguments!r}"
    cells = [new_cell(start)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells.append(cell)
            cells.append(new_cell("_slt_export.write()"))
    cells.append(new_cell("_slt_export.report()"))
    notebook.cells = cells

    report = run(notebook, path).cells[-1].outputs[-1]
    counts = json.loads(report.data["text/plain"])
    if not counts:
        raise ValueError(f"{path} shows no live figure: leave one on the last line of a cell")
    noun = "figure" if len(counts) == 1 else "figures"
    print(f"{path.name}: {len(counts)} {noun}")
    return counts


class _Watcher:
    """Runs in the notebook's kernel, and notes each figure that is shown, alone or in a layout."""

    def __init__(self, folder: str, stem: str, frames: int) -> None:
        self._folder = Path(folder)
        self._stem = stem
        self._most_frames = frames
        self._shown: list[Frames] = []
        self._counts: list[Counts] = []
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
            paths = paths_of(self._folder, f"{self._stem}-{len(self._counts) + 1}")
            self._counts.append(write_missing(frames, paths, self._most_frames))
        self._shown = []

    def report(self) -> None:
        """Show the counts of every figure as JSON, for `_from_notebook` to read."""
        display({"text/plain": json.dumps(self._counts)}, raw=True)
