"""What the grader, a supervisor and the judge tell each other about one notebook."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from ..record.results import Run

PRIVATE = "private"  # a folder inside each supervisor's own, which holds these two files
JOB_FILE = "job.json"
RUN_FILE = "run.json"


class Isolation(StrEnum):
    """How a student's process is kept from the rest of the machine."""

    CONFINED = "confined"
    OTHER_USER = "other user"  # For a container of one student, in which the grader is root.
    NONE = "none"


@dataclass(frozen=True)
class Limits:
    seconds: float = 300
    gigabytes: float = 2


@dataclass(frozen=True)
class Checks:
    """The checks of one automatic question."""

    question: str  # its name
    source: str  # plain Python, which defines the functions
    functions: list[str]  # the name of each check's function, in order
    points: list[float]  # of each check
    stubs: list[str]  # the question's code cells, as they were handed out
    mistakes: dict[str, str]  # the code of each plausible mistake, by its name

    def total(self, passed: list[bool]) -> float:
        """Return the points of the checks that passed."""
        return sum(points for points, each in zip(self.points, passed, strict=True) if each)


@dataclass(frozen=True)
class Job:
    """All that the judge needs."""

    code: list[str]  # the student's cells
    checks: list[Checks]
    solution: list[str]  # the instructor's cells, whose names the plausible mistakes may use

    def save(self, folder: Path) -> None:
        (folder / JOB_FILE).write_bytes(json.dumps(asdict(self)).encode())

    @classmethod
    def load(cls, folder: Path) -> "Job":
        stored = json.loads((folder / JOB_FILE).read_bytes())
        checks = [Checks(**each) for each in stored["checks"]]
        return cls(stored["code"], checks, stored["solution"])


def encode_run(run: Run) -> bytes:
    return json.dumps(asdict(run)).encode()


def read_run(path: Path) -> Run:
    return Run(**json.loads(path.read_bytes()))
