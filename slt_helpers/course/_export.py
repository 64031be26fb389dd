"""`slt export`: the figures as files, for a lecturer's own slides."""

import json
from pathlib import Path
from typing import Any

import nbformat
from IPython import get_ipython
from IPython.display import display

from .. import figures
from ..live import LiveFigure
from ..live._stored import figures_in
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
    if unknown := [name for name in names if name not in catalog and Path(name) not in notebooks]:
        raise ValueError(
            f"no figure is named {unknown[0]!r}. For a figure of your own, name the .ipynb file "
            f"that shows it. Otherwise choose from {', '.join(catalog)}"
        )
    _check_notebooks(notebooks)
    if folder.is_file() or folder.suffix == ".ipynb":
        raise ValueError(f"{folder} is a file: DIR must be a folder, or a name for a new one")

    paths = {name: paths_of(folder, name) for name in names if name in catalog}
    jobs = {n: (n, paths[n], frames) for n in paths if not all(map(Path.exists, paths[n]))}
    counts = [(0, len(paths[name])) for name in paths if name not in jobs]
    counts += sweeps.on_every_core(_from_catalog, jobs).values()
    for path in notebooks:
        counts += _from_notebook(path, folder, frames)
    written, kept = map(sum, zip(*counts, strict=True))
    print(f"Wrote {written} files to {folder}")
    if kept:
        print(f"Kept {kept} that were already there. Delete a file to have it made again.")


def _check_notebooks(paths: list[Path]) -> None:
    by_stem: dict[str, Path] = {}
    for path in paths:
        if not path.is_file():
            raise ValueError(f"there is no notebook {path}")
        if (other := by_stem.setdefault(path.stem.lower(), path)) is not path:
            raise ValueError(
                f"the figures of {other} and {path} would have the same names: "
                "export them to two folders"
            )


def _from_catalog(name: str, paths: list[Path], frames: int) -> Counts:
    return write_missing(figures.catalog()[name](), paths, frames)


def _from_notebook(path: Path, folder: Path, frames: int) -> list[Counts]:
    """Run a copy of the notebook, in which a cell after each of its own writes what that shows."""
    notebook = read_notebook(path)
    new = nbformat.v4.new_code_cell
    theirs = [cell for cell in notebook.cells if cell.cell_type == "code"]
    arguments = str(folder.resolve()), path.stem, frames
    start = f"_slt_export = __import__({__name__!r}, fromlist=['_'])._Watcher{arguments!r}"
    pairs = [cell for their in theirs for cell in (their, new("_slt_export.write()"))]
    notebook.cells = [new(start), *pairs, new("_slt_export.report()")]
    counts = json.loads(run(notebook, path).cells[-1].outputs[-1].data["text/plain"])
    if not counts:
        raise ValueError(f"{path} shows no live figure: leave one on the last line of a cell")
    print(f"{path.name}: {len(counts)} figure{'s' * (len(counts) > 1)}")
    return counts


class _Watcher:
    """In the notebook's kernel. It notes each figure that is shown, alone or in a layout."""

    def __init__(self, folder: str, stem: str, frames: int) -> None:
        self._folder = Path(folder)
        self._stem = stem
        self._frames = frames
        self._shown: list[LiveFigure] = []
        self._counts: list[Counts] = []
        shell: Any = get_ipython()
        format_ = shell.display_formatter.format

        def watching(thing: object, *arguments: Any, **keywords: Any) -> Any:
            self._shown += [thing] if isinstance(thing, LiveFigure) else figures_in(thing)
            return format_(thing, *arguments, **keywords)

        shell.display_formatter.format = watching

    def write(self) -> None:
        for figure in dict.fromkeys(self._shown):
            paths = paths_of(self._folder, f"{self._stem}-{len(self._counts) + 1}")
            self._counts.append(write_missing(figure, paths, self._frames))
        self._shown = []

    def report(self) -> None:
        display({"text/plain": json.dumps(self._counts)}, raw=True)
