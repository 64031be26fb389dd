"""The homework as it was handed out, in every edition, and a student's copy read against them.

Students keep the edition they began with, so their cells are traced to the questions' ids, which
outlive new names, new numbers and new wording.
"""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from ..._assigning.homework import Homework
from ..._assigning.otter_internals import ANSWER_TAG
from ..record.results import ELSEWHERE, Failure, Question
from .notebooks import Cell, Notebook

ALIKE = 0.6  # two prompts that share this much of their words are one prompt, reworded
_CHECK = re.compile(r"""\bgrader\.check\(\s*["']([^"'\n]*)["']\s*\)""")


@dataclass(frozen=True)
class Given:
    """A cell of a handout. Its `owner` is a question's id, or "". A `blank` is for an answer."""

    id: str
    owner: str
    kind: str
    source: str
    blank: bool


@dataclass(frozen=True)
class Edition:
    fingerprint: str
    ids: dict[str, str]  # of its questions, by the names that they had in it
    cells: list[Given]

    @classmethod
    def of(cls, homework: Homework, questions: list[Question]) -> "Edition":
        ids = {question.name: question.id for question in questions}
        cells = []
        for cell in homework.handout.cells:
            owner = ids.get(cell.id.rsplit("-", 1)[0], "")
            blank = ANSWER_TAG in cell.metadata.get("tags", [])
            cells.append(Given(cell.id, owner, cell.cell_type, cell.source, blank))
        return cls(homework.handout.metadata.slt.fingerprint, ids, cells)

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Edition":
        return cls(value["fingerprint"], value["ids"], [Given(**c) for c in value["cells"]])


@dataclass(frozen=True)
class Reading:
    """A student's copy, in terms of today's questions."""

    answers: dict[str, list[Cell]]  # for each written question's id, and ELSEWHERE
    lacks: list[str]  # the questions that their edition does not have
    code: list[str]  # with today's names in its checks


def likeness(one: str, other: str) -> float:
    a, b = (re.findall(r"[^\W\d_]+", text.casefold())[:2000] for text in (one, other))
    return SequenceMatcher(None, a, b, autojunk=False).ratio() if a and b else 0


class Editions:
    def __init__(self, name: str, questions: list[Question], editions: list[Edition]) -> None:
        """The last of the editions is today's."""
        self.name = name
        self.questions = questions
        self.editions = editions
        self.given = [cell for edition in editions for cell in edition.cells]
        self._sources = {"", *(cell.source.strip() for cell in self.given)}

    def check(self, notebook: Notebook, file: str) -> None:
        """Work may be pasted into a new notebook, or over another homework, so its cells count."""

        def defined(sources: list[str]) -> set[str]:
            return set(re.findall(r"^def (\w+)", "\n".join(sources), re.MULTILINE))

        name = notebook.homework
        if name != self.name and not defined(notebook.code) & defined(list(self._sources)):
            other = f"a copy of {name}, " if re.fullmatch(r"\w{1,20}", name) else ""
            raise Failure("wrong_assignment", f"{file} is {other}not {self.name}")

    def has_work(self, notebook: Notebook) -> bool:
        cells = [cell for cell in notebook.cells if not cell.ignored]  # such as Colab's set-up
        # The edition for Colab also takes some lines out of the opening text.
        given = {line for text in self._sources for line in text.split("\n")} | {""}
        changed = [cell for cell in cells if cell.source.strip() not in self._sources]
        return any(c.kind == "code" or set(c.source.strip().split("\n")) - given for c in changed)

    def read(self, notebook: Notebook) -> Reading:
        edition = self._edition(notebook)
        traced = list(zip(notebook.cells, self._trace(notebook.cells, edition), strict=True))
        ids = edition.ids if edition else _checked_questions(traced)
        present = {original.owner for _, original in traced if original} | set(ids.values())
        names = {question.id: question.name for question in self.questions}

        def renamed(check: re.Match[str]) -> str:
            name = names.get(ids[check[1]]) if check[1] in ids else check[1]
            return check[0] if name == check[1] else f"grader.check({name!r})" if name else "None"

        code = [_CHECK.sub(renamed, source) for source in notebook.code]
        return Reading(
            self._answers(traced, edition is not None),
            [id for id in names if id not in present],
            code,
        )

    def _edition(self, notebook: Notebook) -> Edition | None:
        """None for one that was handed out, and changed, before the class was first graded."""
        sources = {cell.source for cell in notebook.cells}
        shared = (sum(cell.source in sources for cell in e.cells) for e in self.editions)
        scores = [
            (edition.fingerprint == notebook.fingerprint, count, age)
            for age, (edition, count) in enumerate(zip(self.editions, shared, strict=True))
        ]
        exact, _, age = max(scores)
        return self.editions[age] if exact or not notebook.fingerprint else None

    def _trace(self, cells: list[Cell], edition: Edition | None) -> list[Given | None]:
        """The cell of ours that each one began as.

        It is known by its text or its first line, or else by its id, if the ids can be trusted:
        some editors renew them, and they shift when questions are renumbered.
        """
        theirs = (edition or self.editions[-1]).cells
        fixed = [cell for cell in self.given + theirs if not cell.blank]
        # A check names its question, and that name may since have passed to another.
        fixed = [c for c in fixed if not _CHECK.match(c.source) or (edition and c in theirs)]
        by_text = {c.source.split("\n")[0]: c for c in fixed} | {c.source: c for c in fixed}
        traced = [by_text.get(c.source) or by_text.get(c.source.split("\n")[0]) for c in cells]
        for prompt in (
            [] if edition else [c for c in theirs if c.kind == "markdown" and not c.blank]
        ):
            if prompt not in traced:
                open_ = [i for i, c in enumerate(cells) if c.kind == "markdown" and not traced[i]]
                scores = [(likeness(prompt.source, cells[i].source), -i) for i in open_]
                if scores and max(scores)[0] >= ALIKE:
                    traced[-max(scores)[1]] = prompt
        by_id = {cell.id: cell for cell in theirs}
        pairs = [(by_id.get(c.id), found) for c, found in zip(cells, traced, strict=True) if found]
        if edition or all(ours and ours.owner == it.owner for ours, it in pairs if it.owner):
            return [found or by_id.get(c.id) for c, found in zip(cells, traced, strict=True)]
        blanks = {(cell.owner, cell.kind): cell for cell in theirs if cell.blank}
        owners = {_name(c): it.owner for c, it in zip(cells, traced, strict=True) if it}
        return [
            found or blanks.get((owners.get(_name(cell), ""), cell.kind))
            for cell, found in zip(cells, traced, strict=True)
        ]

    def _answers(
        self, traced: list[tuple[Cell, Given | None]], known: bool
    ) -> dict[str, list[Cell]]:
        """For each written question, what the student put in its cells or added beside them."""
        placeholders = {cell.source for cell in self.given if cell.blank}
        answers: dict[str, list[Cell]] = {q.id: [] for q in self.questions if not q.automatic}
        answers[ELSEWHERE] = []
        owner = ""
        seen = set()
        for cell, original in traced:
            if original:
                owner = original.owner
                editions = (c for c in self.given if (c.owner, c.blank) == (owner, original.blank))
                ours = [original.source] if original.blank else [c.source for c in editions]
                given = {line for source in ours for line in source.split("\n")} - {""}
                added = [line for line in cell.source.split("\n") if line not in given]
                if not (known or original.blank):
                    added = [line for line in added if not _is_reworded(line, given)]
                kind = cell.kind if original.blank or cell.kind == "code" else "question"
                cell = replace(cell, kind=kind, source="\n".join(added))
            cell = replace(cell, source=cell.source.strip())
            said = cell.pictures or (cell.source and cell.source not in placeholders)
            place = owner if owner in answers else ELSEWHERE
            if said and (place != ELSEWHERE or cell.kind != "code"):
                if (content := (place, cell.source, *cell.pictures)) not in seen:
                    answers[place].append(cell)
                seen.add(content)
        return answers


def _name(cell: Cell) -> str:
    """Of its question, as it was in the student's edition."""
    return cell.id.rsplit("-", 1)[0]


def _is_reworded(line: str, ours: set[str]) -> bool:
    """Whether this is a line of ours in an older wording, and not one that the student added to."""
    return any(likeness(line, each) >= ALIKE and not line.startswith(each) for each in ours)


def _checked_questions(traced: list[tuple[Cell, Given | None]]) -> dict[str, str]:
    """The names that an unknown edition used: the first check under a prompt is its own."""
    ids: dict[str, str] = {}
    owner = ""
    for cell, original in traced:
        owner = original.owner if original else owner
        if (check := _CHECK.fullmatch(cell.source.strip())) and owner:
            ids.setdefault(check[1], owner)
            owner = ""
    return ids
