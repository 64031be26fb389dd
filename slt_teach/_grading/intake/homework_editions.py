"""Every edition of the homework that was handed out, and how a student's copy is read against them.

A student keeps the edition that they began with. So each of their cells is traced to a question's
id, which stays the same when the question is renamed, renumbered or reworded.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from ..._assigning.cell_ids import owner_in
from ..._assigning.homework import Homework
from ..._assigning.otter_internals import ANSWER_TAG, passed_in
from ..._plan.markdown import without_links
from ..record.results import ELSEWHERE, Failure, Question
from .code_cells import CHECK_CALL, find_code
from .notebooks import Cell, Notebook

REWORDED = 0.6  # Two texts with at least this `word_similarity` are one text, reworded.
_MOST_WORDS_COMPARED = 2000


@dataclass(frozen=True)
class HandoutCell:
    """A cell as it was handed out."""

    id: str
    owner: str  # the id of its question, or ""
    kind: str
    source: str
    blank: bool  # whether the student is to write an answer in it


@dataclass(frozen=True)
class Edition:
    """One version of the students' copy."""

    fingerprint: str
    ids: dict[str, str]  # each question's id, by the name that it had in this edition
    cells: list[HandoutCell]

    @classmethod
    def from_homework(cls, homework: Homework, questions: list[Question]) -> "Edition":
        ids = {question.name: question.id for question in questions}
        cells = []
        for cell in homework.handout.cells:
            owner = ids.get(owner_in(cell.id), "")
            blank = ANSWER_TAG in cell.metadata.get("tags", [])
            cells.append(HandoutCell(cell.id, owner, cell.cell_type, cell.source, blank))
        return cls(homework.handout.metadata.slt.fingerprint, ids, cells)

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Edition":
        cells = [HandoutCell(**cell) for cell in value["cells"]]
        return cls(value["fingerprint"], value["ids"], cells)


@dataclass(frozen=True)
class Reading:
    """A student's copy, in terms of today's questions."""

    answers: dict[str, list[Cell]]  # for each written question's id, and for ELSEWHERE
    lacks: list[str]  # the ids of the questions that the student's edition does not have
    code: list[str]  # the cells to run, with today's names in their calls to `grader.check`
    shown_passing: list[str]  # today's names of the questions whose saved check shows a pass


_Originals = list[HandoutCell | None]  # for each cell of a student's, the cell that it began as


def word_similarity(one: str, other: str) -> float:
    """Return the share of their words, from 0 to 1, that two texts have in the same order."""
    one_words = _words(one)
    other_words = _words(other)
    if not one_words or not other_words:
        return 0
    return SequenceMatcher(None, one_words, other_words, autojunk=False).ratio()


class Editions:
    """All the editions of one homework, oldest first. The last is today's."""

    def __init__(self, name: str, questions: list[Question], editions: list[Edition]) -> None:
        self.name = name
        self.questions = questions
        self.editions = editions
        self.cells = [cell for edition in editions for cell in edition.cells]
        self._sources = {cell.source.strip() for cell in self.cells} | {""}

    def check_assignment(self, notebook: Notebook, file_name: str) -> None:
        """Raise Failure if the notebook is not this homework.

        Work may be pasted into another notebook, so it is enough to define one of our functions.
        """
        if notebook.homework == self.name:
            return
        if _function_names(notebook.code) & _function_names(self._sources):
            return
        reason = f"{file_name} is not {self.name}"
        if re.fullmatch(r"\w{1,20}", notebook.homework):
            reason = f"{file_name} is a copy of {notebook.homework}, not {self.name}"
        raise Failure("wrong_assignment", reason)

    def has_work(self, notebook: Notebook) -> bool:
        """Return whether the student has changed any code, or added any line of text."""
        # Text is compared by lines, because the edition for Colab leaves some lines out.
        given_lines = _lines_of(self._sources)
        for cell in notebook.cells:
            source = cell.source.strip()
            if cell.ignored or source in self._sources:
                continue
            if cell.kind == "code" or _lines_of([source]) - given_lines:
                return True
        return False

    def read(self, notebook: Notebook) -> Reading:
        """Return the notebook's written answers and code, and the questions that it lacks."""
        edition = self._find_edition(notebook)
        originals = self._trace_cells(notebook.cells, edition)
        id_by_old_name = edition.ids if edition else _ids_from_checks(notebook.cells, originals)
        traced_ids = {original.owner for original in originals if original}
        present_ids = traced_ids | set(id_by_old_name.values())
        todays_names = {question.id: question.name for question in self.questions}

        def rename_check(check: re.Match[str]) -> str:
            """Return the code of this call to `grader.check`, with today's name in it."""
            call, old_name = check[0], check[1]
            if old_name not in id_by_old_name:
                return call
            name = todays_names.get(id_by_old_name[old_name])
            if name == old_name:
                return call
            if name is None:  # The question has been removed, so the call must do nothing.
                return "None"
            return f"grader.check({name!r})"

        shown_passing = []
        for cell in notebook.cells:
            for old_name in passed_in(cell.printed):
                shown_passing.append(todays_names.get(id_by_old_name.get(old_name, ""), old_name))
        stubs = {cell.source for cell in self.cells if cell.kind == "code" and cell.blank}
        given_code = {cell.source for cell in self.cells if cell.kind == "code"} - stubs
        code = find_code(notebook.cells, stubs, given_code)
        return Reading(
            answers=self._find_answers(notebook.cells, originals, edition is not None),
            lacks=[id for id in todays_names if id not in present_ids],
            code=[CHECK_CALL.sub(rename_check, source) for source in code],
            shown_passing=shown_passing,
        )

    def _find_edition(self, notebook: Notebook) -> Edition | None:
        """Return the edition that the notebook began as.

        Return None if that edition was replaced before the class was first graded. A notebook that
        has lost its metadata gets the newest of the editions with which it shares most cells.
        """
        if notebook.fingerprint:
            by_fingerprint = {edition.fingerprint: edition for edition in self.editions}
            return by_fingerprint.get(notebook.fingerprint)
        sources = {cell.source for cell in notebook.cells}

        def count_shared(edition: Edition) -> int:
            return sum(cell.source in sources for cell in edition.cells)

        return max(reversed(self.editions), key=count_shared)

    def _trace_cells(self, cells: list[Cell], edition: Edition | None) -> _Originals:
        """Return the handout's cell that each of these began as, or None for an added cell.

        A cell is known by its text, or else by its id, or else by the question that its id names.
        The text comes first because some editors renew ids.
        """
        handout = (edition or self.editions[-1]).cells
        by_id = {cell.id: cell for cell in handout}
        originals = self._trace_by_text(cells, handout, edition is not None)

        ids_in_copy = {cell.id for cell in cells}
        for prompt in handout:
            is_prompt = prompt.kind == "markdown" and not prompt.blank
            will_be_found_by_id = edition is not None and prompt.id in ids_in_copy
            if is_prompt and not will_be_found_by_id and prompt not in originals:
                _trace_reworded(prompt, cells, originals, skipped_ids=by_id if edition else {})

        # The ids of an unknown edition may name other questions, if those were renumbered since.
        ids_hold = edition is not None or _ids_agree(cells, originals, by_id)
        owners = dict(edition.ids) if edition else {}
        for cell, original in zip(cells, originals, strict=True):
            if original and not edition:
                owners[owner_in(cell.id)] = original.owner
        blanks = {(cell.owner, cell.kind): cell for cell in handout if cell.blank}
        for i, cell in enumerate(cells):
            if originals[i] is None and ids_hold:
                originals[i] = by_id.get(cell.id)
            if originals[i] is None:
                originals[i] = blanks.get((owners.get(owner_in(cell.id), ""), cell.kind))
        return originals

    def _trace_by_text(
        self, cells: list[Cell], handout: list[HandoutCell], edition_is_known: bool
    ) -> _Originals:
        """Trace the cells that still have the whole text, or the first line, of one of ours."""
        by_first_line = {}
        by_source = {}
        for given in self.cells + handout:  # The student's own edition comes last, and so wins.
            # A check names its question, and in another edition that name may be another's.
            is_doubtful = CHECK_CALL.match(given.source) and not (
                edition_is_known and given in handout
            )
            if not given.blank and not is_doubtful:
                by_first_line[_first_line(given.source)] = given
                by_source[given.source] = given
        by_text = by_first_line | by_source
        return [by_text.get(c.source) or by_text.get(_first_line(c.source)) for c in cells]

    def _find_answers(
        self, cells: list[Cell], originals: _Originals, edition_is_known: bool
    ) -> dict[str, list[Cell]]:
        """Return what the student put in each written question's cells, or added beside them."""
        placeholders = {cell.source for cell in self.cells if cell.blank}
        answers: dict[str, list[Cell]] = {q.id: [] for q in self.questions if not q.automatic}
        answers[ELSEWHERE] = []
        owner = ""  # An added cell belongs to the question of the last traced cell above it.
        seen = set()
        last_traced = max((i for i, given in enumerate(originals) if given), default=len(cells))
        for i, (cell, original) in enumerate(zip(cells, originals, strict=True)):
            if original:
                owner = original.owner
                cell = self._remove_given_lines(cell, original, edition_is_known)
            cell = replace(cell, source=cell.source.strip())
            place = owner if owner in answers else ELSEWHERE
            has_text = cell.source and cell.source not in placeholders
            if not (has_text or cell.pictures):
                continue
            # Other code is an import, or the answer to an automatic question.
            may_be_written_answer = i > last_traced or (cell.pictures and not original)
            if place == ELSEWHERE and cell.kind == "code" and not may_be_written_answer:
                continue
            content = (place, cell.source, *cell.pictures)
            if content not in seen:
                seen.add(content)
                answers[place].append(cell)
        return answers

    def _remove_given_lines(
        self, cell: Cell, original: HandoutCell, edition_is_known: bool
    ) -> Cell:
        """Return the cell with only the lines that the student added."""
        if original.blank:
            given = _lines_of([original.source])
        else:
            fixed = [c for c in self.cells if c.owner == original.owner and not c.blank]
            given = _lines_of(c.source for c in fixed)
        added = [line for line in cell.source.split("\n") if without_links(line) not in given]
        if not edition_is_known and not original.blank:
            added = [line for line in added if not _is_older_wording(line, given)]
        kind = cell.kind if original.blank or cell.kind == "code" else "question"
        return replace(cell, kind=kind, source="\n".join(added))


def _trace_reworded(
    prompt: HandoutCell,
    cells: list[Cell],
    originals: _Originals,
    skipped_ids: dict[str, HandoutCell],
) -> None:
    """Enter the prompt in `originals` for the untraced cell that is most like it, if any is."""
    scores = {}
    for i, cell in enumerate(cells):
        if cell.kind == "markdown" and originals[i] is None and cell.id not in skipped_ids:
            scores[i] = word_similarity(prompt.source, cell.source)
    if scores and max(scores.values()) >= REWORDED:
        best = max(scores, key=lambda i: scores[i])
        originals[best] = prompt


def _ids_agree(cells: list[Cell], originals: _Originals, by_id: dict[str, HandoutCell]) -> bool:
    """Return whether every cell that was traced to a question has an id of that question."""
    for cell, original in zip(cells, originals, strict=True):
        if original and original.owner:
            with_that_id = by_id.get(cell.id)
            if with_that_id is None or with_that_id.owner != original.owner:
                return False
    return True


def _ids_from_checks(cells: list[Cell], originals: _Originals) -> dict[str, str]:
    """Return the questions' ids by their names in an unknown edition.

    The first call to `grader.check` below a prompt gives the name of that prompt's question.
    """
    ids: dict[str, str] = {}
    owner = ""
    for cell, original in zip(cells, originals, strict=True):
        if original:
            owner = original.owner
        check = CHECK_CALL.fullmatch(cell.source.strip())
        if check and owner:
            ids.setdefault(check[1], owner)
            owner = ""
    return ids


def _is_older_wording(line: str, given: set[str]) -> bool:
    """Return whether the line is like a given one, and is not that one with words added."""
    return any(
        word_similarity(line, ours) >= REWORDED and not line.startswith(ours) for ours in given
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())[:_MOST_WORDS_COMPARED]


def _first_line(text: str) -> str:
    return text.partition("\n")[0]


def _lines_of(texts: Iterable[str]) -> set[str]:
    """Return the lines of these texts that are not empty.

    A link counts as its text, because an edition drops the links to chapters that it lacks.
    """
    return {without_links(line) for text in texts for line in text.split("\n") if line}


def _function_names(sources: Iterable[str]) -> set[str]:
    return set(re.findall(r"^def (\w+)", "\n".join(sources), re.MULTILINE))
