"""The page that lists the weeks of a plan."""

from collections.abc import Callable

import nbformat

from .contents import Entry
from .links import address
from .markdown import escape
from .plan_file import Plan, Week

SCHEDULE = "schedule.ipynb"


def name_week(week: Week) -> str:
    """Return the week's heading, as plain text."""
    return f"Week {week.number}: {week.title}" if week.title else f"Week {week.number}"


def list_weeks(plan: Plan, released: list[Entry], link: Callable[[str], str], level: int) -> str:
    """Return Markdown with a heading of this level for each week, and its notebooks below it.

    `link` gives the address of a released notebook from its name. The others have only a title.
    """
    sections = []
    for week in plan.weeks:
        lines = [f"{'#' * level} {escape(name_week(week))}", ""]
        for entry in week.entries:
            if entry in released:
                lines.append(f"- [{entry.title}]({link(entry.name)})")
            else:
                lines.append(f"- {entry.title} (not released yet)")
        sections.append("\n".join(lines).strip())
    return "\n\n".join(sections)


def make_schedule(
    plan: Plan, released: list[Entry], references: list[Entry]
) -> nbformat.NotebookNode:
    """Return the schedule as a notebook, so that JupyterLab opens it as it does a chapter."""

    def link(name: str) -> str:
        return address(name, SCHEDULE)

    revision = [f"- [{entry.title}]({link(entry.name)})" for entry in references]
    sources = {
        "opening": f"# Schedule\n\nThese are the weeks of **{escape(plan.title)}**.",
        "weeks": list_weeks(plan, released, link, level=2),
        "revision": "\n".join(["## For revision", "", *revision]),
    }
    cells = [nbformat.v4.new_markdown_cell(source, id=id) for id, source in sources.items()]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
