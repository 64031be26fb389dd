"""What the rows and columns of each LMS's export mean.

Moodle and Blackboard translate their headers, so their columns are known by place and content.
"""

import re
from dataclasses import dataclass, field

from .tables import Table

_NUMBER = r"\d+(?:[.,]\d+)*"
_LOGINS = "username", "login", "sis login id", "email", "email address"
_STUDENT_NUMBERS = "student id", "sis user id", "id number", "orgdefinedid", "org defined id"
_FULL = ("student", "name", "full name")
_FIRST = ("first name", "firstname")
_LAST = ("last name", "lastname", "surname")
_SECTION = ("section", "sections")


@dataclass
class Row:
    """A student in the export."""

    cells: list[str]  # the table's own list
    lms_id: str  # the id that this LMS puts in the names of files, if the export has it
    name: str
    logins: list[str]  # and addresses, and student numbers
    section: str

    @property
    def label(self) -> str:
        other = next(iter(self.logins), self.lms_id)
        return f"{self.name} ({other})" if self.name and other else self.name or other


@dataclass(frozen=True)
class Column:
    """One that takes points."""

    index: int
    name: str  # its title, without what the LMS adds
    most: str = ""


@dataclass
class Export:
    lms: str  # empty for any other table of students
    table: Table
    rows: list[Row]
    columns: list[Column]
    # Only in Moodle's worksheet:
    modified: int | None = None
    comments: int | None = None
    groups: list[int] = field(default_factory=list)  # where a group's name may be

    def column(self, wanted: str) -> Column:
        def same(title: str) -> bool:
            return title.casefold().split() == wanted.casefold().split()

        header = self.table.header
        found = (
            [c for c in self.columns if header[c.index] == wanted]
            or [c for c in self.columns if same(header[c.index])]
            or [c for c in self.columns if same(c.name)]
        )
        if len(found) == 1:
            return found[0]
        titles = ", ".join(repr(header[c.index]) for c in found or self.columns)
        if found:
            raise ValueError(f"{wanted!r} could be any of {titles}. Give one title in full.")
        others = f"Those that take points are: {titles}." if titles else "None takes points."
        if any(same(t) or same(re.split(r" [(\[<]| Points Grade", t)[0]) for t in header):
            cause = "it is read-only, a total, or not in points"
            raise ValueError(f"the column {wanted!r} cannot be filled in: {cause}. {others}")
        raise ValueError(f"it has no column {wanted!r}. {others}")

    @property
    def decimal_mark(self) -> str:
        """The one in the export's own grades. Three digits after a mark settle nothing."""
        grades = [cell for c in self.columns for cell in [*self.table.column(c.index), c.most]]
        grades += [cell for row in self.table.rows for cell in row]  # such as totals
        found = (re.fullmatch(r"[\d.,]*([.,])(\d\d?|\d{4,})", grade) for grade in grades)
        return next((match[1] for match in found if match), ".")


def read(text: str) -> Export:
    table = Table.parse(text)
    if [title.strip() for title in table.header[:2]] == ["student", "lms_id"]:
        raise ValueError("it was written by slt grade. Give the LMS's own export.")
    export = _canvas(table) or _moodle(table) or _blackboard(table) or _by_titles(table)
    if not export.rows:
        raise ValueError("it has no students")
    return export


def _canvas(table: Table) -> Export | None:
    header = [title.strip() for title in table.header]
    if header[:2] != ["Student", "ID"] and header[:3] != ["LastName", "FirstName", "ID"]:
        return None
    user = header.index("ID")
    most = next((row for row in table.rows if "Points Possible" in row[0]), [""] * len(header))
    columns = [
        Column(i, title[1], most[i].strip())
        for i, whole in enumerate(header)
        if (title := re.fullmatch(r"(.*) \(\d+\)", whole))
        and re.fullmatch(f"({_NUMBER})?", most[i].strip())  # and not "(read only)"
    ]
    rows = _rows(table, [row[user].strip() for row in table.rows])
    return Export("canvas", table, [row for row in rows if row.lms_id], columns)


def _moodle(table: Table) -> Export | None:
    """The grading worksheet: "Participant 311", who that is, a status, any group and marker, the
    grade, its maximum, and in the end the time of grading and any feedback comments."""
    ids = [re.fullmatch(r"(\D+)(\d+)", cell) for cell in table.column(0)]
    width = len(table.header)

    def all_are(pattern: str, index: int) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in table.column(index))

    time = r"'?-|(?=.{0,80}$)(?=.*\d{4}).*\d[:.h]\d\d.*"
    times = [i for i in range(4, width) if all_are(time, i)]
    if not (ids and all(ids) and times and len({id[1] for id in ids if id}) == 1):
        return None
    grades = [
        i
        for i in range(2, times[-1] - 2)
        if all_are(f"({_NUMBER})?", i) and all_are(_NUMBER, i + 1) and all_are(r"\D+", i + 2)
    ]
    if not grades:
        raise ValueError(
            "this worksheet's grades and their maximum are not all numbers. In Moodle, set the "
            "grade to points, and give the worksheet as it was downloaded."
        )
    grade = grades[-1]  # a username and an ID number may look like a grade and its maximum
    rows = _rows(table, [id[2] for id in ids if id])
    for row in rows:
        row.name = row.cells[1 if grade > 2 else 0].strip()  # blind marking has no names
        row.logins += [cell for cell in row.cells[2:grade] if "@" in cell]
    column = Column(grade, table.header[grade], table.rows[0][grade + 1].strip())
    comments = times[-1] + 1 if times[-1] + 1 < width else None
    groups = list(range(max(grade - 2, 2), grade))
    return Export("moodle", table, rows, [column], times[-1], comments, groups)


def _blackboard(table: Table) -> Export | None:
    """A title is like "hw1 [Total Pts: 10 Score] |4711". A total's has "up to" before its 10."""
    if len(table.header) < 4 or not any(re.search(r"\] ?\|\d+\s*$", t) for t in table.header):
        return None
    columns = [
        Column(i, title[1], title[2])
        for i, whole in enumerate(table.header)
        if (title := re.fullmatch(rf"(.*) \[[^:]*: ({_NUMBER})(.*)\] ?\|\d+", whole.strip()))
        and title[3].strip() not in ("Percentage", "Letter", "Complete/Incomplete")
    ]
    english = table.find("username")
    rows = _rows(table, table.column(english[0] if english else 2))
    for row in rows if not english else []:
        last, first, *logins = (cell.strip() for cell in row.cells[:4])
        row.name = f"{first} {last}"
        row.logins = list(filter(None, logins))
    return Export("blackboard", table, rows, columns)


def _by_titles(table: Table) -> Export:
    """Brightspace's export, or any table that has students under titles that we know."""
    if table.find("last modified (grade)") or len(table.find("id", "sis login id")) > 1:
        raise ValueError("its rows or columns have been changed. Give it as it was downloaded.")
    about = table.find(*_LOGINS, *_STUDENT_NUMBERS, *_FULL, *_FIRST, *_LAST)
    if not about:
        titles = ", ".join(map(repr, table.header[:8]))[:300]
        raise ValueError(
            "it is not an export of Canvas, Moodle, Blackboard or Brightspace, and has no column "
            f"Name, Username or Email. Its first line starts with {titles}."
        )
    rows = _rows(table, [""] * len(table.rows))
    end = table.find("end-of-line indicator")
    if not end and not any(" Points Grade" in title for title in table.header):
        columns = [
            Column(i, re.sub(r"^Assignment: | \(Real\)$", "", title))  # Moodle's own gradebook
            for i, title in enumerate(table.header)
            if i not in [*about, *table.find("", *_SECTION)]
            and not re.search(r"\btotal\b|\((Percentage|Letter)\)$", title, re.I)
        ]
        return Export("", table, rows, columns)
    for cells in [] if end else [table.header, *table.rows]:
        cells.append("End-of-Line Indicator")
    for cells in table.rows:  # Brightspace refuses a row that lacks this
        cells[end[0] if end else -1] = "#"
    numeric = rf"(.*) Points Grade(?: <Numeric(?: MaxPoints:({_NUMBER}))?.*>)?"
    columns = [
        Column(i, title[1], title[2] or "")
        for i, whole in enumerate(table.header)
        if (title := re.fullmatch(numeric, whole.strip()))
    ]
    return Export("brightspace", table, rows, columns)


def _rows(table: Table, ids: list[str]) -> list[Row]:
    places = [table.find(*each) for each in (_FULL, _FIRST, _LAST, _SECTION)]
    known_as = table.find(*_LOGINS) + table.find(*_STUDENT_NUMBERS)
    rows = []
    for cells, lms_id in zip(table.rows, ids, strict=True):
        full, first, last, section = (cells[found[0]].strip() if found else "" for found in places)
        if "," in full and not last:
            last, first = (part.strip() for part in full.split(",", 1))
        name = f"{first} {last}" if first and last else full or first or last
        logins = [cells[i].strip().removeprefix("#") for i in known_as]
        rows.append(Row(cells, lms_id, name, [*filter(None, logins)], section))
    return rows
