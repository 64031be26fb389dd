"""How much of the course is given out. A run that does not say gives no more than the last did."""

from dataclasses import asdict, dataclass
from typing import Any

from .plan_file import PLAN_FILE, Plan


@dataclass(frozen=True)
class Request:
    """The options --week, --through and --all. At most one is given."""

    week: int | None = None
    through: int | None = None
    all: bool = False


@dataclass(frozen=True)
class Extent:
    """What a run gave out. With no week and no chapter it was all of the plan, or of the course."""

    has_plan: bool
    week: int | None = None
    through: int | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        if self.week is not None:
            return "week 1" if self.week == 1 else f"weeks 1 to {self.week}"
        if self.through is not None:
            return f"the chapters through {self.through:02}"
        return "every week of the plan" if self.has_plan else "the whole course"


def settle_extent(request: Request, earlier: Extent | None, plan: Plan | None, last: int) -> Extent:
    """Return the extent that is asked for, or else the earlier one. `last` is the last chapter."""
    if request.week is not None:
        if plan is None:
            raise ValueError(f"--week needs a plan: copy one from instructor/plans to {PLAN_FILE}")
        if not 1 <= request.week <= len(plan.weeks):
            raise ValueError(f"--week is {request.week}: the plan has weeks 1 to {len(plan.weeks)}")
    if request.through is not None:
        if plan is not None:
            raise ValueError(f"{PLAN_FILE} sets the order, so give --week in place of --through")
        if not 0 <= request.through <= last:
            raise ValueError(f"--through is {request.through}: give a chapter from 0 to {last}")
    if earlier is None or request != Request():
        return Extent(plan is not None, request.week, request.through)

    if earlier.has_plan and plan is None:
        advice = "Put it back, or give --through CHAPTER or --all"
        raise ValueError(f"the last run followed {PLAN_FILE}, which is missing now. {advice}.")
    if plan is not None and not earlier.has_plan:
        problem = f"the last run gave out {earlier}, and now there is a plan"
        raise ValueError(f"{problem}. Say how much of it to give out: --week N, or --all.")
    return earlier
