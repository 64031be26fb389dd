"""What the rows and columns of each LMS's export mean.

Moodle and Blackboard translate their headers, so their columns are known by place and content.
"""

import re
from dataclasses import dataclass, field

from .lms_csv import Table, possible_tables

_NUMBER = r"\d+(?:[.,]\d+)*"
_LOGINS = "username", "login", "sis login id", "email", "email address"
_STUDENT_NUMBERS = "student id", "sis user id", "id number", "orgdefinedid", "org defined id"
_FULL = ("student", "name", "full name")
_FIRST = ("first name", "firstname")
_LAST = ("last name", "lastname", "surname")
_SECTION = ("section", "sections")
_IDENTIFYING = *_LOGINS, *_STUDENT_NUMBERS, *_FULL, *_FIRST, *_LAST
_CANVAS_IDENTIFYING = *_IDENTIFYING, "id", "integration id", "root account", "section"
_BRIGHTSPACE_KEYS = "orgdefinedid", "org defined id", "username"  # It imports no names.
_NOT_POINTS = ("Percentage", "Letter", "Complete/Incomplete")  # how Blackboard may show a grade


@dataclass
class Row:
    """A student in the export."""

    cells: list[str]  # the same list as in the table, so a change here changes the table
    lms_id: str  # the id that this LMS puts in the names of files, if the export has it
    name: str
    logins: list[str]  # including e-mail addresses and student numbers
    section: str

    @property
    def label(self) -> str:
        other = self.logins[0] if self.logins else self.lms_id
        return f"{self.name} ({other})" if self.name and other else self.name or other


@dataclass(frozen=True)
class Column:
    """A column that takes points."""

    index: int
    name: str  # its title, without what the LMS adds
    most: str = ""  # its maximum, as the export writes it


@dataclass
class Export:
    """A gradebook as an LMS exported it."""

    lms: str  # empty for any other table of students
    table: Table
    rows: list[Row]
    columns: list[Column]
    needed: list[int]  # the columns that say who a student is, or that the LMS needs in an upload
    # The indices of columns that only Moodle's worksheet has:
    modified: int | None = None  # the time of grading
    comments: int | None = None
    groups: list[int] = field(default_factory=list)  # where a group's name may be

    def column(self, wanted: str) -> Column:
        """Return the column that --column names. Raise an error that lists the choices if none."""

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
        short_titles = [re.split(r" [(\[<]| Points Grade", title)[0] for title in header]
        if any(map(same, header + short_titles)):
            cause = "it is read-only, a total, or not in points"
            raise ValueError(f"the column {wanted!r} cannot be filled in: {cause}. {others}")
        raise ValueError(f"it has no column {wanted!r}. {others}")

    @property
    def decimal_mark(self) -> str:
        """The point or comma in the export's own numbers, or else a point."""
        cells = []
        for column in self.columns:
            cells += [*self.table.column(column.index), column.most]
        for row in self.table.rows:  # If no grade has decimals, a total may.
            cells += row
        for cell in cells:
            # A mark with three digits after it may separate thousands.
            match = re.fullmatch(r"[\d.,]*([.,])(\d\d?|\d{4,})", cell)
            if match:
                return match[1]
        return "."


def read(text: str) -> Export:
    """Parse an export from any LMS that we know, or a plain table of students.

    A title above the header is skipped.
    """
    errors = []
    for table in possible_tables(text):
        try:
            return _read_table(table)
        except ValueError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return _read_table(text)


def _read_table(text: str) -> Export:
    """Parse an export whose first line is its header."""
    table = Table.parse(text)
    if [title.strip() for title in table.header[:2]] == ["student", "lms_id"]:
        raise ValueError("it was written by slt grade. Give the LMS's own export.")
    export = (
        _read_canvas(table) or _read_moodle(table) or _read_blackboard(table) or _read_other(table)
    )
    if not export.rows:
        raise ValueError("it has no students")
    return export


def _read_canvas(table: Table) -> Export | None:
    """Read Canvas's export, in which a title is like "hw1 (71)". Return None for any other."""
    header = [title.strip() for title in table.header]
    if header[:2] != ["Student", "ID"] and header[:3] != ["LastName", "FirstName", "ID"]:
        return None
    maxima = next((row for row in table.rows if "Points Possible" in row[0]), [""] * len(header))
    columns = []
    for i, title in enumerate(header):
        assignment = re.fullmatch(r"(.*) \(\d+\)", title)
        most = maxima[i].strip()
        if assignment and re.fullmatch(f"({_NUMBER})?", most):  # It may be "(read only)".
            columns.append(Column(i, assignment[1], most))
    rows = _read_students(table, table.column(header.index("ID")))
    students = [row for row in rows if row.lms_id]
    return Export("canvas", table, students, columns, table.find(*_CANVAS_IDENTIFYING))


def _read_moodle(table: Table) -> Export | None:
    """Read Moodle's grading worksheet. Return None for any other export.

    Its columns are "Participant 311", who that is, a status, any group, any markers, the grade,
    its maximum, and at the end the time of grading and any feedback comments.
    """

    def all_match(pattern: str, index: int) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in table.column(index))

    words = set()  # "Participant", in the site's language
    ids = []
    for cell in table.column(0):
        match = re.fullmatch(r"(\D+)(\d+)", cell)
        if match is None:
            return None
        words.add(match[1])
        ids.append(match[2])
    width = len(table.header)
    time_or_dash = r"'?-|(?=.{0,80}$)(?=.*\d{4}).*\d[:.h]\d\d.*"
    time_columns = [i for i in range(4, width) if all_match(time_or_dash, i)]
    lacks_header = re.search(r"\d$", table.header[0].strip())
    if len(words) != 1 or not time_columns or lacks_header:
        return None
    modified = time_columns[-1]

    grade_columns = []
    for i in range(2, modified - 2):
        if all_match(f"({_NUMBER})?", i) and all_match(_NUMBER, i + 1) and all_match(r"\D+", i + 2):
            grade_columns.append(i)
    if not grade_columns:
        raise ValueError(
            "this worksheet's grades and their maximum are not all numbers. In Moodle, set the "
            "grade to points, and give the worksheet as it was downloaded."
        )
    grade = grade_columns[-1]  # A username and an ID number may look like a grade and its maximum.
    name_column = 1 if grade > 2 else 0  # With blind marking there are no names.
    rows = _read_students(table, ids)
    for row in rows:
        row.name = row.cells[name_column].strip()
        row.logins += [cell for cell in row.cells[2:grade] if "@" in cell]
    column = Column(grade, table.header[grade], table.rows[0][grade + 1].strip())
    comments = modified + 1 if modified + 1 < width else None
    groups = list(range(2, grade))
    needed = [0, name_column, modified]
    return Export("moodle", table, rows, [column], needed, modified, comments, groups)


def _read_blackboard(table: Table) -> Export | None:
    """Read Blackboard's export. Return None for any other.

    A title is like "hw1 [Total Pts: 10 Score] |4711". That of a total has "up to" before the 10.
    """
    if len(table.header) < 4 or not any(re.search(r"\] ?\|\d+\s*$", t) for t in table.header):
        return None
    pattern = rf"(?P<name>.*) \[[^:]*: (?P<most>{_NUMBER})(?P<display>.*)\] ?\|\d+"
    columns = []
    for i, title in enumerate(table.header):
        match = re.fullmatch(pattern, title.strip())
        if match and match["display"].strip() not in _NOT_POINTS:
            columns.append(Column(i, match["name"], match["most"]))
    usernames = table.find("username")
    if usernames:
        rows = _read_students(table, table.column(usernames[0]))
        needed = table.find(*_IDENTIFYING)
    else:  # The titles are not in English, so go by the usual order of the columns.
        rows = _read_students(table, table.column(2))
        needed = [0, 1, 2]
        for row in rows:
            last, first, *logins = (cell.strip() for cell in row.cells[:4])
            row.name = f"{first} {last}"
            row.logins = [login for login in logins if login]
    return Export("blackboard", table, rows, columns, needed)


def _read_other(table: Table) -> Export:
    """Read Brightspace's export, or any table that has students under titles that we know."""
    if table.find("last modified (grade)") or len(table.find("id", "sis login id")) > 1:
        raise ValueError("its rows or columns have been changed. Give it as it was downloaded.")
    identifying = table.find(*_IDENTIFYING)
    if not identifying:
        titles = ", ".join(map(repr, table.header[:8]))[:300]
        raise ValueError(
            "it is not an export of Canvas, Moodle, Blackboard or Brightspace, and has no column "
            f"Name, Username or Email. Its first line starts with {titles}."
        )
    rows = _read_students(table, [""] * len(table.rows))
    if table.find("end-of-line indicator") or any(" Points Grade" in t for t in table.header):
        return _read_brightspace(table, rows)
    not_for_points = identifying + table.find("", *_SECTION)
    columns = []
    for i, title in enumerate(table.header):
        is_derived = re.search(r"\btotal\b|\((Percentage|Letter)\)$", title, re.IGNORECASE)
        if i not in not_for_points and not is_derived:
            name = re.sub(r"^Assignment: | \(Real\)$", "", title)  # as in Moodle's own gradebook
            columns.append(Column(i, name))
    return Export("", table, rows, columns, identifying + table.find(*_SECTION))


def _read_brightspace(table: Table, rows: list[Row]) -> Export:
    """Find Brightspace's columns, and end each row with the # without which it refuses a row."""
    if not table.find("end-of-line indicator"):
        for cells in table.header, *table.rows:
            cells.append("End-of-Line Indicator")
    end = table.find("end-of-line indicator")[0]
    for cells in table.rows:
        cells[end] = "#"
    pattern = rf"(?P<name>.*) Points Grade(?: <Numeric(?: MaxPoints:(?P<most>{_NUMBER}))?.*>)?"
    columns = []
    for i, title in enumerate(table.header):
        match = re.fullmatch(pattern, title.strip())
        if match:
            columns.append(Column(i, match["name"], match["most"] or ""))
    identifying = table.find(*_BRIGHTSPACE_KEYS) or table.find(*_IDENTIFYING)
    return Export("brightspace", table, rows, columns, [*identifying, end])


def _read_students(table: Table, ids: list[str]) -> list[Row]:
    """Return a Row for each row of the table, with the given LMS ids."""

    def column_titled(titles: tuple[str, ...]) -> list[str]:
        found = table.find(*titles)
        return table.column(found[0]) if found else [""] * len(table.rows)

    full_names = column_titled(_FULL)
    first_names = column_titled(_FIRST)
    last_names = column_titled(_LAST)
    sections = column_titled(_SECTION)
    login_columns = table.find(*_LOGINS) + table.find(*_STUDENT_NUMBERS)
    rows = []
    for i, cells in enumerate(table.rows):
        name = _join_name(full_names[i], first_names[i], last_names[i])
        logins = [cells[column].strip().removeprefix("#") for column in login_columns]
        rows.append(Row(cells, ids[i], name, [login for login in logins if login], sections[i]))
    return rows


def _join_name(full: str, first: str, last: str) -> str:
    """Return "First Last" from whichever cells are filled. The full name may be "Last, First"."""
    if "," in full and not last:
        last, first = (part.strip() for part in full.split(",", 1))
    if first and last:
        return f"{first} {last}"
    return full or first or last
