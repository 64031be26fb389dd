"""`slt assign`: the students' copies of the homework and labs, and the zips for Gradescope."""

from pathlib import Path

from slt_helpers.course.files import write

from .._sources import homework_sources, students_copy
from .gradescope import write_autograder
from .handouts import is_untouched
from .homework import build


def assign(names: list[str]) -> None:
    """Generate the named assignments, or all of them."""
    sources = homework_sources(names, labs=True)
    root = sources[0].parents[2]
    # Building is slow. It comes first, so that nobody saves a copy between the check and the write.
    built = [build(source) for source in sources]
    for source in sources:
        handout = root / students_copy(source)
        if handout.exists() and not is_untouched(handout):
            raise ValueError(
                f"{handout} has been edited, and would be overwritten. Rename or delete it first. "
                f"To change the assignment, edit {source}."
            )
    for source, homework in zip(sources, built, strict=True):
        handout = Path(students_copy(source))
        write(root / handout, homework.handout_bytes)
        if source.parent.name == "labs":
            print(f"Wrote {handout}")
            continue
        autograder = Path("instructor/autograders", f"{homework.name}.zip")
        write_autograder(homework, source, root / autograder)
        print(f"Wrote {handout} and {autograder}")
