"""A course of a few short notebooks, whose website is built in a second or two."""

import os
import shutil
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from sphinx.builders.html._assets import _file_checksum_inner

from slt_helpers.course import main
from slt_teach._site import sources

from . import shipped


def figure_cell(source, **metadata):
    """Return a cell that has the stored output of a live figure."""
    output = new_output("display_data", {"text/plain": "stored"}, metadata={"live_figure": True})
    return new_code_cell(source, outputs=[output], metadata=metadata)


class SmallSite:
    def __init__(self, tmp_path, monkeypatch, capsys):
        self.root = tmp_path / "course"
        self.folder = tmp_path / "site"
        self._capsys = capsys
        shipped.copy_folder(shipped.ROOT, self.root)
        (self.root / "course.toml").unlink(missing_ok=True)
        shutil.rmtree(self.root / "notebooks")
        shutil.rmtree(self.root / "instructor/labs")
        for path in shipped.HOMEWORK_SOURCES[1:]:
            (self.root / "instructor/homework" / path.name).unlink()
        self.write("notebooks/00_start_here.ipynb", "# Opening")
        monkeypatch.chdir(self.root)
        monkeypatch.setattr(os, "environ", os.environ.copy())
        # The reference for the package takes most of the time of a small build.
        reference = {"data.md": b"# Data", "reference/index.rst": b"Package\n======="}
        monkeypatch.setattr(sources, "_make_reference", reference.copy)

    def write(self, name, *cells):
        """Write a notebook. A text stands for a cell of Markdown."""
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=cells), self.root / name)

    def plan(self, text):
        (self.root / "course.toml").write_text(text, "utf-8")

    def build(self, *options):
        """Build the site, and return the names of the figures that were drawn."""
        _file_checksum_inner.cache_clear()  # as in a new process
        self._capsys.readouterr()
        main(["site", str(self.folder), "--frames", "3", *options])
        lines = self._capsys.readouterr().out.splitlines()
        return sorted(line.split("] ")[1] for line in lines if line.startswith("["))

    def read_page(self, name):
        return BeautifulSoup((self.folder / name).read_bytes(), "html.parser")

    def read_files(self):
        paths = filter(Path.is_file, self.folder.rglob("*"))
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}
