"""Where the instructor's sources are, and which files of the package go to students."""

from pathlib import Path

# The notebooks beside the chapters, each with the last chapter that it needs.
COMPANIONS = {"capstone.ipynb": 12, "glossary.ipynb": 0, "results.ipynb": 0}


def homework_sources(names: list[str], *, labs: bool = False) -> list[Path]:
    """The sources of the named assignments, or of all, found from the current folder upwards.

    With `labs`, those count as assignments too. They carry no marks, so grading leaves them out.
    """
    folders = (root / "instructor/homework" for root in (Path.cwd(), *Path.cwd().parents))
    if (folder := next(filter(Path.is_dir, folders), None)) is None:
        raise ValueError(
            f"there is no instructor/homework in {Path.cwd()} or above it. Run this inside the "
            "instructor's edition: a student edition or a wheel has no solutions or hidden tests."
        )
    if not (sources := _by_name(folder, "hw")):
        raise ValueError(f"{folder} has no notebook with a name like hw1_title.ipynb")
    if labs:
        sources |= _by_name(folder.with_name("labs"), "lab")
    for name in names:
        if name not in sources:
            raise ValueError(f"there is no assignment {name!r}: choose from {', '.join(sources)}")
    return [sources[name] for name in names or sources]


def students_copy(source: Path) -> str:
    """Where the copy of a homework or a lab goes, from the root of an edition."""
    return f"notebooks/{source.parent.name}/{source.name}"


def _by_name(folder: Path, prefix: str) -> dict[str, Path]:
    sources: dict[str, Path] = {}
    for path in sorted(folder.glob(f"{prefix}*_*.ipynb")):
        if (other := sources.setdefault(path.stem.split("_")[0], path)) != path:
            raise ValueError(f"{folder} has both {other.name} and {path.name}: move one out")
    return sources


def package_files(root: Path) -> dict[str, Path]:
    """The code, data and templates of the `slt_helpers` in `root`, by their paths from there."""
    kinds = {".py", ".csv", ".md", ".json", ".typed", ".txt"}
    kinds |= {".html", ".css", ".js", ".svg", ".woff2"}
    files = {path.relative_to(root).as_posix(): path for path in root.glob("slt_helpers/**/*")}
    return {n: files[n] for n in sorted(files) if files[n].suffix in kinds and "/." not in n}
