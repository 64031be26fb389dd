"""Which module may import which. Every import counts, also inside a function or an `if`."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def find_modules():
    """Return the path of each module of the two packages, by its full name."""
    modules = {}
    for package in "slt_helpers", "slt_teach":
        for path in (ROOT / package).rglob("*.py"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            modules[name.removesuffix(".__init__")] = path
    return modules


def imported_names(path):
    """Return the full name of all that a file imports: `from a import b` gives "a.b"."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    names = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names.update(f"{source}.{alias.name}" for alias in node.names)
    return names


MODULES = find_modules()
IMPORTS = {module: imported_names(path) for module, path in MODULES.items()}
TOPICS = [f"slt_helpers.{path.stem}" for path in sorted(ROOT.glob("slt_helpers/[a-z]*.py"))]


def modules_imported_by(module):
    """Return our own modules that this one imports, or imports a name from."""
    found = set()
    for name in IMPORTS[module]:
        source = name if name in MODULES else name.rpartition(".")[0]
        if source in MODULES:
            found.add(source)
    return found


def names_reached_from(modules):
    """Return all that these modules import, directly or through other modules of ours."""
    seen = set(modules)
    waiting = list(modules)
    names = set()
    while waiting:
        module = waiting.pop()
        names |= IMPORTS[module]
        new = modules_imported_by(module) - seen
        seen |= new
        waiting += new
    return names


def inside(package, names):
    """Return those of the names that are the package, or are in it."""
    return sorted(name for name in names if f"{name}.".startswith(f"{package}."))


def test_there_is_no_import_cycle():
    graph = {module: modules_imported_by(module) for module in MODULES}
    order = list(TopologicalSorter(graph).static_order())  # A cycle raises, and is named.
    assert order.index("slt_helpers.live.frames") < order.index("slt_teach._site.figures")


def test_slt_teach_imports_only_public_names_of_slt_helpers():
    private = []
    for module in inside("slt_teach", MODULES):
        for name in inside("slt_helpers", IMPORTS[module]):
            if "._" in name and not name.endswith("__"):
                private.append((module, name))
    assert private == []


@pytest.mark.parametrize("library", ["matplotlib", "ipywidgets"])
def test_the_topics_do_not_import_what_draws(library):
    assert "slt_helpers.neighbors" in TOPICS
    assert inside(library, names_reached_from(TOPICS)) == []


def test_live_imports_nothing_else_of_ours():
    names = names_reached_from(inside("slt_helpers.live", MODULES))
    assert inside("slt_helpers", names) == inside("slt_helpers.live", names)
    assert inside("slt_teach", names) == []
