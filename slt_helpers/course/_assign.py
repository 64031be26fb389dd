"""`slt assign`: the students' copies of the homework, and the zips for Gradescope."""

from pathlib import Path

from ._files import write
from ._folders import homework_sources
from ._gradescope import write_autograder
from ._handouts import is_untouched
from ._homework import build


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
