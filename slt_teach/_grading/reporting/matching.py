"""Which rows of an export belong to which student. In any doubt, none does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..intake.names import letters, orders, personal
from ..record.results import Student
from .exports import Export, Row


@dataclass
class Match:
    """Sure rows are all the student's, as a group has several. Others are only candidates."""

    rows: list[Row]
    sure: bool


def match(export: Export, students: list[Student]) -> dict[str, Match]:
    """By student's key. An id that is not in the export never falls back on a namesake's row."""
    has_ids = export.lms in ("canvas", "moodle", "blackboard")
    own = [s for s in students if has_ids and s.lms == export.lms]
    by_id = _index((row.lms_id.casefold(), row) for row in export.rows if row.lms_id)
    found = {s.key: Match(by_id.get(s.lms_id.casefold(), []), True) for s in own}
    if export.lms == "moodle":
        found = _in_moodle(export, own, found)
    _doubt_shared_rows(found, found.values())

    by_name = _index((name, row) for row in export.rows for name in orders(row.name))
    by_login = _index(
        (login, row)
        for row in export.rows
        for whole in row.logins
        for login in (whole.casefold(), whole.casefold().partition("@")[0])
    )
    named = {}
    for student in students:
        if student.key not in found:
            names = [student.name, *student.former_names]
            rows = _distinct(
                row
                for name in names
                for row in by_name.get(letters(name), []) + by_login.get(name.casefold(), [])
            )
            if not (rows or student.lms):  # such as "hw1_ana_diaz_final"
                words = " ".join(personal(student.name))
                # "Ed New" is a name, and not the new copy of whoever has the login ed.
                login = words if re.search(r"(?i)hw.?\d|homework", student.name) else ""
                rows = _distinct(by_name.get(letters(words), []) + by_login.get(login, []))
            rows = [row for row in rows if _in_section(student, row)] or rows
            named[student.key] = Match(rows, len(rows) == 1)
    _doubt_shared_rows(named, (found | named).values())
    return found | named


def _in_moodle(
    export: Export, students: list[Student], by_number: dict[str, Match]
) -> dict[str, Match]:
    """A folder's number is a participant's or a group's, and only the names can tell which."""

    def agrees(student: Student) -> bool:
        # Before 4.1, a member's folder is "Group-Name". With blind marking, it is "Participant".
        names = [letters(name) for name in [student.name, *student.former_names]]
        for row in by_number[student.key].rows:
            anonymous = re.sub(r"\d+$", "", row.cells[0].strip())
            ends = tuple(filter(None, map(letters, [row.name, anonymous])))
            if any(name.endswith(ends) for name in names):
                return True
        return False

    agreeing = {student.key for student in students if agrees(student)}
    for column in export.groups:
        members = _index((letters(row.cells[column]), row) for row in export.rows)
        groups = {}
        for student in students:
            # Moodle writes a group's "&" as "&amp;", and then drops the "&" from a file's name.
            names = [name.replace("amp;", "") for name in [student.name, *student.former_names]]
            rows = _distinct(row for name in names for row in members.get(letters(name), []))
            rows = [row for row in rows if row.cells[column] == student.name] or rows
            groups[student.key] = Match(rows, len({row.cells[column] for row in rows}) == 1)
        if sum(bool(group.rows) for group in groups.values()) >= max(len(agreeing), 1):
            return groups
    if 2 * len(agreeing) >= len(students):  # so these are participants, and some were renamed
        return by_number
    return {key: by_number[key] if key in agreeing else Match([], False) for key in by_number}


def _doubt_shared_rows(matches: dict[str, Match], everybody: Iterable[Match]) -> None:
    claims = Counter(id(row) for each in everybody for row in each.rows)
    for each in matches.values():
        each.sure = each.sure and bool(each.rows) and all(claims[id(r)] == 1 for r in each.rows)


def _in_section(student: Student, row: Row) -> bool:
    """The folder "section-a" is the LMS's "STAT 435 Section A"."""
    folder, section = (
        " ".join(re.findall(r"[^\W\d_]+|\d+", name.casefold()))
        for name in (student.section, row.section)
    )
    return bool(folder) and f" {folder} " in f" {section} "


def _index(pairs: Iterable[tuple[str, Row]]) -> dict[str, list[Row]]:
    index = defaultdict(list)
    for key, row in pairs:
        if key:
            index[key].append(row)
    return index


def _distinct(rows: Iterable[Row]) -> list[Row]:
    return list({id(row): row for row in rows}.values())
