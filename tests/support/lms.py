"""Small models of what each LMS exports and imports. They share no code with the package.

Canvas's and Moodle's follow their source, and the others their manuals. See docs/lms.md.
"""

import csv
import html
import io
import re
import time
import zipfile
from dataclasses import dataclass
from datetime import datetime


@dataclass
class Person:
    first: str
    last: str
    login: str
    id: int
    section: str = "STAT 435 Section A"
    group: str = ""
    grade: float | str | None = None
    comment: str = ""
    graded_at: float | None = None
    hw0: float | None = 7.5  # another column of the gradebook


def people():
    return [
        Person("Ana", "Díaz", "adiaz", 311),
        Person("Bo", "O'Neil, Jr.", "boneil", 312),
        Person("Cy", "Young", "cyoung", 313),
        Person("Di", "Wu", "dwu", 314),
    ]


def sheet(rows, encoding="utf-8", **form):
    text = io.StringIO()
    csv.writer(text, **form).writerows(rows)
    return text.getvalue().encode(encoding)


def rows_of(content, encoding="utf-8-sig", delimiter=","):
    return list(csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=delimiter))


class Lms:
    def __init__(self, people, most=40, decimal="."):
        self.people, self.most, self.decimal = people, most, decimal

    def shown(self, grade):
        if grade is None or isinstance(grade, str):
            return grade or ""
        return f"{grade:.2f}".replace(".", self.decimal)

    @property
    def grades(self):
        return {p.login: p.grade for p in self.people if p.grade is not None}


class Canvas(Lms):
    name, column = "canvas", "hw1"

    def student(self, p):
        name = re.sub(r"\W", "", p.last + p.first).lower()
        file = f"{name}_{p.id}_{9000 + p.id}_hw1.ipynb"
        return {"lms": "canvas", "lms_id": str(p.id), "name": name, "handed_in": file}

    def export(self):
        who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows = [
            [*who, "hw0 (70)", "hw1 (71)", "Current Score", "Final Score (2026)"],
            [*[""] * 6, "Manual Posting", "", ""],
            ["    Points Possible", *[""] * 4, *map(self.shown, [10, self.most])]
            + ["(read only)"] * 2,
        ]
        for p in self.people:
            who = [f"{p.last}, {p.first}", p.id, f"00{p.id + 1}", p.login, p.section]
            rows.append([*who, *map(self.shown, [p.hw0, p.grade, 75, 75])])
        return sheet(rows, delimiter=";" if self.decimal == "," else ",", lineterminator="\n")

    def upload(self, content):
        """Every cell that differs is a change, and an empty one clears the grade."""
        header, *rows = max((rows_of(content, delimiter=d) for d in ",;"), key=lambda r: len(r[0]))
        assert header[:2] == ["Student", "ID"] and header[4] == "Section"
        for row in rows:
            cell = row[header.index("hw1 (71)")].replace(",", ".")
            if "Points Possible" in row[0]:
                self.most = float(cell)
            elif row[1]:
                (person,) = (p for p in self.people if p.id == int(row[1]))
                person.grade = cell if cell in ("EX", "N/A") else float(cell) if cell else None
                if "hw0 (70)" in header:
                    person.hw0 = float(row[header.index("hw0 (70)")].replace(",", "."))

    def upload_zip(self, path, uploads):
        """By login, the name that the student sees and the content. `uploads` has that name."""
        returned = {}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                parts = name.split("/")[-1].split("_")
                user, upload = [int(part) for part in parts if part.isdigit()][:2]
                if not parts[-1].startswith("link") and (user, upload) in uploads:
                    (person,) = (p for p in self.people if p.id == user)
                    returned[person.login] = uploads[user, upload], archive.read(name)
        return returned


class Moodle(Lms):
    """With a decimal comma, the site is in German."""

    name = "moodle"
    ENGLISH = (
        "Participant |Identifier|Full name|Email address|Status|Group|Marker 1|Marker 2|Grade|"
        "Maximum Grade|Grade can be changed|Last modified (submission)|Online text|"
        "Last modified (grade)|Feedback comments|Marker 1 comment|Marker 2 comment"
    )
    GERMAN = (
        "Teilnehmer/in|ID|Vollständiger Name|E-Mail-Adresse|Status|Gruppe|Bewerter 1|Bewerter 2|"
        "Bewertung|Bestwertung|"
        "Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Texteingabe online|"
        "Zuletzt geändert (Bewertung)|Feedback als Kommentar|Kommentar 1|Kommentar 2"
    )

    def __init__(self, people, most=40, decimal=".", without=(), markers=False):
        super().__init__(people, most, decimal)
        words = self.GERMAN if decimal == "," else self.ENGLISH
        self.participant, *titles = words.split("|")
        self.titles = dict(zip(self.ENGLISH.split("|")[1:], titles, strict=True))
        self.column = self.titles["Grade"]
        self.without = {*without, *["Group"] * (not any(p.group for p in people))}
        self.markers = markers
        if not markers:
            self.without |= {title for title in self.titles if title.startswith("Marker")}

    def student(self, p):
        name = f"{p.first} {p.last}".replace("'", "")
        folder = f"{name}_{p.id}_assignsubmission_file"
        return {"lms": "moodle", "lms_id": str(p.id), "name": name, "handed_in": folder}

    def date(self, seconds):
        form = "Montag, %d. Oktober %Y, %H:%M" if self.decimal == "," else "%A, %d %B %Y, %I:%M %p"
        return time.strftime(form, time.localtime(seconds)) if seconds else "-"

    def export(self):
        rows = [list(self.titles.values())]
        for p in self.people:
            who = [f"{self.participant}{p.id}", f"{p.first} {p.last}", f"{p.login}@example.edu"]
            grade = [self.shown(p.grade), self.shown(self.most), "Yes"]
            times = [self.date(1e9), "see\nthe file", self.date(p.graded_at)]
            markers = ["Mo Lee", "Jo Kim"]
            rows.append([*who, "Submitted", p.group, *markers, *grade, *times, p.comment, "", ""])
        kept = [i for i, title in enumerate(self.titles) if title not in self.without]
        return sheet([[row[i] for i in kept] for row in rows], "utf-8-sig", lineterminator="\n")

    def upload(self, content):
        """A row older than the grade is skipped, and so is an empty grade or one out of range.

        The releases with several markers skip a grade of 0 too. Five decimal places are stored.
        """
        header, *rows = rows_of(content)
        needed = "Identifier", "Grade", "Last modified (grade)"
        assert all(self.titles[title] in header for title in needed)
        for cells in rows:
            row = dict(zip(header, cells, strict=True))
            row = {english: row.get(title) for english, title in self.titles.items()}
            number = int(row["Identifier"][len(self.participant) :])
            (person,) = (p for p in self.people if p.id == number)
            if person.graded_at and person.graded_at > _seconds(row["Last modified (grade)"]) + 60:
                continue
            grade = float(row["Grade"].replace(",", ".") or -1)
            if 0 <= grade <= self.most and (grade or not self.markers):
                person.grade, person.graded_at = round(grade, 5), time.time()
            if row["Feedback comments"] is not None:
                person.comment = row["Feedback comments"]

    def upload_zip(self, path, groups=None):
        """By login, the file's name and content. In group work, `groups` has their ids."""
        returned = {}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                first, _, inside = name.partition("/")
                _, number, *plugin = first.split("_", 4)
                assert plugin[:2] == ["assignsubmission", "file"]
                for p in self.people:
                    if int(number) == (groups.get(p.group) if groups else p.id):
                        returned[p.login] = "".join(plugin[2:]) + inside, archive.read(name)
        return returned

    @staticmethod
    def as_seen(comment):
        return html.unescape(re.sub(r"<[^>]*>", "", comment.replace("<br>", "\n")))


def _seconds(text):
    """As PHP's strtotime, which knows only English."""
    for form in "%A, %d %B %Y, %I:%M %p", "%Y-%m-%d %H:%M:%S %z":
        try:
            return datetime.strptime(text, form).timestamp()
        except ValueError:
            pass
    return 0


class Blackboard(Lms):
    """With a decimal comma, the site is in German, and the export is the tab-separated .xls."""

    name, column = "blackboard", "hw1"

    def student(self, p):
        return {"lms": "blackboard", "lms_id": p.login, "name": f"{p.first} {p.last}"}

    def export(self):
        header = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
        header += ["Total [Total Pts: up to 50 Score] |6", f"hw1 [Total Pts: {self.most} Score] |7"]
        if self.decimal == ",":
            header[:6] = "Nachname", "Vorname", "Benutzername", "ID", "Da", "Summe [P: bis 50] |6"
        rows = [
            [p.last, p.first, p.login, f"00{p.id + 1}", "Yes", *map(self.shown, [p.hw0, p.grade])]
            for p in self.people
        ]
        encoding, delimiter = ("utf-16", "\t") if self.decimal == "," else ("utf-8-sig", ",")
        return sheet([header, *rows], encoding, delimiter=delimiter, quoting=csv.QUOTE_ALL)

    def upload(self, content):
        header, *rows = rows_of(content, *(("utf-16", "\t") if self.decimal == "," else ()))
        (column,) = (i for i, title in enumerate(header) if title.endswith("|7"))
        for row in rows:
            (person,) = (p for p in self.people if p.login == row[2])
            person.grade = float(row[column].replace(self.decimal, ".")) if row[column] else None


class Brightspace(Lms):
    name, column = "brightspace", "hw1"

    def student(self, p):
        """The number is not in the export. Here it is the next student's OrgDefinedId."""
        return {"lms": "brightspace", "lms_id": str(p.id + 1), "name": f"{p.first} {p.last}"}

    def export(self):
        header = ["OrgDefinedId", "Username", "Last Name", "First Name"]
        header += [f"hw1 Points Grade <Numeric MaxPoints:{self.most} Weight:5>"]
        header += ["Homework Subtotal Numerator", "End-of-Line Indicator"]
        rows = [
            [f"#{p.id}", f"#{p.login}", p.last, p.first, self.shown(p.grade), "", "#"]
            for p in self.people
        ]
        return sheet([header, *rows], "utf-8-sig")

    def upload(self, content):
        header, *rows = rows_of(content)
        assert header[-1] == "End-of-Line Indicator" and all(row[-1] == "#" for row in rows)
        (column,) = (i for i, title in enumerate(header) if title.startswith("hw1 Points Grade"))
        for row in rows:
            (person,) = (p for p in self.people if f"#{p.login}" == row[1])
            person.grade = float(row[column]) if row[column] else None
