"""A homework's checks in the form that the judge takes, which needs nothing of otter's."""

from ..._assigning import otter_internals
from ..._assigning.cell_ids import owner_in
from ..._assigning.homework import Homework
from .job import Checks


def read_checks(homework: Homework) -> list[Checks]:
    """Return the checks of each automatic question."""
    found = []
    for question in homework.automatic:
        assert question.tests is not None
        cases = otter_internals.test_cases(question.tests)
        stubs = []
        for cell in homework.handout.cells:
            if cell.cell_type == "code" and owner_in(cell.id) == question.name:
                stubs.append(cell.source.strip())
        found.append(
            Checks(
                question=question.name,
                source=otter_internals.remove_otter(question.tests),
                functions=[case.function for case in cases],
                points=[case.points for case in cases],
                stubs=stubs,
                mistakes={mistake.name: mistake.code for mistake in question.mistakes},
            )
        )
    return found
