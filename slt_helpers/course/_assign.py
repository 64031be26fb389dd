"""`slt assign`: the students' copies of the homework, and the zips for Gradescope."""

import zipfile
from pathlib import Path

from ._files import replacing, write
from ._folders import homework_sources, package_files
from ._handouts import is_untouched
from ._homework import Homework, build


def assign(names: list[str]) -> None:
    """Generate the named assignments, or all of them."""
    sources = homework_sources(names)
    root = sources[0].parents[2]
    made = list(map(build, sources))  # before the check, so that nothing is saved in between
    for source in sources:
        handout = root / "notebooks/homework" / source.name
        if handout.exists() and not is_untouched(handout):
            raise ValueError(
                f"{handout} has been edited, and would be overwritten. Rename or delete it first. "
                f"To change the assignment, edit {source}."
            )
    for homework in made:
        handout = Path("notebooks/homework", homework.file_name)
        autograder = Path("instructor/autograders", f"{homework.name}.zip")
        write(root / handout, homework.handout_bytes)
        write_autograder(homework, root / autograder)
        print(f"Wrote {handout} and {autograder}")


def write_autograder(homework: Homework, path: Path) -> None:
    """Otter's zip, with a copy of `slt_helpers` that otter puts beside each submission."""
    with replacing(path) as draft:
        draft.write_bytes(homework.autograder)
        with zipfile.ZipFile(draft, "a", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, file in package_files(Path(__file__).parents[2]).items():
                if not name.startswith("slt_helpers/course/"):
                    archive.write(file, f"files/{name}")
