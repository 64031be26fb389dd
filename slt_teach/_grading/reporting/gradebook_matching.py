"""Which rows of an export belong to which student. If there is any doubt, no row is filled."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..intake.file_names import letters, name_orders, personal_words
from ..record.results import Student
from .lms_exports import Export, Row

_Index = dict[str, list[Row]]


@dataclass
class Match:
    """The rows found for a student. If it is `sure`, all are theirs: a group has several."""

    rows: list[Row]
    sure: bool


def match_students(export: Export, students: list[Student]) -> dict[str, Match]:
    """Return each student's match, by key.

    A student whose files came from the export's own LMS is matched by id alone, and never to
    another row of the same name. Any other student is matched by name or login.
    """
    has_ids = export.lms in ("canvas", "moodle", "blackboard")
    with_ids = [student for student in students if has_ids and student.lms == export.lms]
    by_id = _index_rows((row.lms_id.casefold(), row) for row in export.rows)
    id_matches = {s.key: Match(by_id.get(s.lms_id.casefold(), []), sure=True) for s in with_ids}
    if export.lms == "moodle":
        id_matches = _match_in_moodle(export, with_ids, id_matches)
    _doubt_shared_rows(id_matches, id_matches.values())

    by_name = _index_rows((name, row) for row in export.rows for name in name_orders(row.name))
    by_login = _index_rows((login, row) for row in export.rows for login in _login_spellings(row))
    name_matches = {}
    for student in students:
        if student.key not in id_matches:
            rows = _find_by_name(student, by_name, by_login)
            name_matches[student.key] = Match(rows, sure=len(rows) == 1)
    matches = id_matches | name_matches
    _doubt_shared_rows(name_matches, matches.values())
    return matches


def _login_spellings(row: Row) -> list[str]:
    """Return the row's logins in lower case. An e-mail address also counts without its domain."""
    logins = [login.casefold() for login in row.logins]
    return logins + [login.partition("@")[0] for login in logins]


def _find_by_name(student: Student, by_name: _Index, by_login: _Index) -> list[Row]:
    """Return the rows with the student's name or login, preferring those in their section."""
    rows = []
    for name in _all_names(student):
        rows += by_name.get(letters(name), [])
        rows += by_login.get(name.casefold(), [])
    if not rows and not student.lms:  # The name may be like "hw1_ana_diaz_final".
        words = " ".join(personal_words(student.name))
        rows += by_name.get(letters(words), [])
        # "Ed New" is a name, and not the new copy of whoever has the login ed.
        if re.search(r"hw.?\d|homework", student.name, re.IGNORECASE):
            rows += by_login.get(words, [])
    rows = _distinct(rows)
    return [row for row in rows if _is_in_section(student, row)] or rows


def _match_in_moodle(
    export: Export, students: list[Student], by_number: dict[str, Match]
) -> dict[str, Match]:
    """Return the matches by number, or by group if the folders turn out to be groups'.

    The number in a folder's name is a participant's or a group's. Only the names can tell which.
    """
    agreeing = {s.key for s in students if _has_name_of(s, by_number[s.key].rows)}
    for column in export.groups:
        by_group = _match_by_group(export, students, column)
        found = sum(bool(match.rows) for match in by_group.values())
        if found >= max(len(agreeing), 1):
            return by_group
    if 2 * len(agreeing) >= len(students):  # These are participants, and some were renamed.
        return by_number
    return {key: by_number[key] if key in agreeing else Match([], sure=False) for key in by_number}


def _has_name_of(student: Student, rows: list[Row]) -> bool:
    """Return whether the student's name ends with that of one of these rows of Moodle's.

    Before Moodle 4.1, a member's folder is "Group-Name". With blind marking, it is "Participant".
    """
    endings = []
    for row in rows:
        anonymous = re.sub(r"\d+$", "", row.cells[0].strip())
        endings += [letters(row.name), letters(anonymous)]
    non_empty = tuple(ending for ending in endings if ending)
    return any(letters(name).endswith(non_empty) for name in _all_names(student))


def _match_by_group(export: Export, students: list[Student], column: int) -> dict[str, Match]:
    """Match each student, taken as a group, to the rows that have its name in this column."""
    members = _index_rows((letters(row.cells[column]), row) for row in export.rows)
    matches = {}
    for student in students:
        rows = []
        for name in _all_names(student):
            # Moodle writes a group's "&" as "&amp;", and then drops the "&" from a file's name.
            rows += members.get(letters(name.replace("amp;", "")), [])
        rows = _distinct(rows)
        rows = [row for row in rows if row.cells[column] == student.name] or rows
        group_names = {row.cells[column] for row in rows}
        matches[student.key] = Match(rows, sure=len(group_names) == 1)
    return matches


def _doubt_shared_rows(matches: dict[str, Match], all_matches: Iterable[Match]) -> None:
    """Make a match unsure if it has no row, or has a row that another match has too."""
    claims = Counter(id(row) for match in all_matches for row in match.rows)
    for match in matches.values():
        if not match.rows or any(claims[id(row)] > 1 for row in match.rows):
            match.sure = False


def _is_in_section(student: Student, row: Row) -> bool:
    """Return whether a folder such as "section-a" fits a section such as "STAT 435 Section A"."""
    folder = _words_and_numbers(student.section)
    return bool(folder) and f" {folder} " in f" {_words_and_numbers(row.section)} "


def _words_and_numbers(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


def _all_names(student: Student) -> list[str]:
    return [student.name, *student.former_names]


def _index_rows(pairs: Iterable[tuple[str, Row]]) -> _Index:
    """Group the rows by the text that each is paired with. An empty text is skipped."""
    index = defaultdict(list)
    for text, row in pairs:
        if text:
            index[text].append(row)
    return index


def _distinct(rows: Iterable[Row]) -> list[Row]:
    return list({id(row): row for row in rows}.values())
