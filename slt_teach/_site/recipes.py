"""What each live figure of a page is drawn from."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import nbformat

from slt_helpers.live import LiveFigure

from .._plan.contents import OWN
from .._plan.course import Course, Page
from . import figures
from .digests import digest, digest_path
from .routes import read as read_routes

_IMPORT_OF_OUR_FIGURES = re.compile(r"^from slt_helpers import (\([^)]*|.*)\bfigures\b", re.M)


@dataclass(frozen=True)
class Recipe:
    """All that is used to draw one figure. The figure is drawn again whenever `key` changes."""

    page: str  # the name of its page
    name: str  # that of its files
    folder: Path  # where the code is run
    code: dict[int, str]  # the cells to run, by index. The last one gives the figure.
    routes: object
    frames: int  # the value of `--frames`
    key: str
    # It takes the recipe, the value of each cell by its index, and a folder for any files.
    draw: Callable[["Recipe", Iterator[tuple[int, object]], Path], str]

    @property
    def cell(self) -> int:
        return max(self.code)

    def locate(self, index: int) -> str:
        return f"cell {index + 1} of {self.page}"

    def check_figure(self, index: int, value: object) -> LiveFigure:
        """Return the value of a cell, which must be a live figure."""
        if not isinstance(value, LiveFigure):
            raise ValueError(f"{self.locate(index)} must end with its live figure")
        return value


def is_live(output: nbformat.NotebookNode) -> bool:
    """Return whether a cell's output is the stored picture of a live figure."""
    return bool(output.get("metadata", {}).get("live_figure"))


def list_recipes(page: Page, course: Course, frames: int, software: str) -> list[Recipe]:
    """Return a recipe for each live figure of the page. `software` is a digest of what draws."""
    recipes: list[Recipe] = []
    stem = quote(PurePosixPath(page.name).stem).replace("%", "_")  # It is part of an address.
    folder = page.folder.relative_to(course.root).as_posix()
    earlier: dict[int, str] = {}
    for index, cell in enumerate(page.notebook.cells):
        if cell.cell_type != "code":
            continue
        if any(is_live(output) for output in cell.outputs):
            name = f"{stem}-{len(recipes) + 1}"
            code = earlier | {index: cell.source}
            routes = cell.metadata.get("routes", [])
            listed = digest_listed_files(page, course, "\n".join(code.values()))
            key = digest(software, name, folder, list(code.values()), routes, frames, listed)
            recipes.append(Recipe(page.name, name, page.folder, code, routes, frames, key, _draw))
        is_ours = any(_IMPORT_OF_OUR_FIGURES.search(source) for source in earlier.values())
        if not (is_ours and _only_shows_figure(cell.source)):
            earlier[index] = cell.source
    return recipes


def _draw(recipe: Recipe, values: Iterator[tuple[int, object]], scratch: Path) -> str:
    """Write the files of the last cell's figure, and return its HTML."""
    frames = recipe.check_figure(recipe.cell, dict(values)[recipe.cell]).frames
    try:
        steps = read_routes(recipe.routes, frames)
        return figures.stage(frames, steps, scratch, recipe.name, recipe.frames)
    except ValueError as error:
        raise ValueError(f"the figure in {recipe.locate(recipe.cell)}: {error}") from None


def _only_shows_figure(source: str) -> bool:
    """Return whether a cell is one call such as `figures.knn_map(k=3)`, with only constants.

    Such a cell changes nothing for the cells after it, so their figures are drawn without it.
    """
    try:
        match ast.parse(source).body:
            case [ast.Expr(ast.Call(ast.Attribute(ast.Name("figures")), arguments, keywords))]:
                for argument in [*arguments, *(keyword.value for keyword in keywords)]:
                    ast.literal_eval(argument)
                return True
    except (SyntaxError, ValueError, TypeError):
        pass
    return False


def digest_listed_files(page: Page, course: Course, code: str) -> dict[str, str | None]:
    """Return the digests of the plan's files that the code may use, whichever week has them.

    What Python opens is recorded during the drawing. A library may open these without Python.
    """
    digests = {}
    for week in course.plan.weeks if course.plan else []:
        for name, path in week.files.items():
            if page.kind == OWN or path.name in code:
                digests[name] = digest_path(path)
    return digests
