"""Compare a chapter's text with its table of numbers, and the table with the code.

Only the numbers of the text are read, never the words around them, so any rewording passes.
Each check returns a list of sentences, one for each fault.
"""

from collections import Counter
from itertools import chain

from . import prose
from .precision import agrees

SMALL = 12  # whole numbers up to this are in every formula, so a new one means nothing by itself
LARGE = 100  # whole numbers from this up must be listed, as decimals and percentages must
CONTEXT = 40  # characters shown on each side of a number


def check_values(table, include_slow):
    """Find the results whose numbers in the table differ from what the code computes."""
    faults = []
    for cell_id, cell in table.CELLS.items():
        for result in cell.results:
            if result.is_slow and not include_slow:
                continue
            values = result.compute()
            if not isinstance(values, tuple):
                values = (values,)
            assert len(values) == len(result.numbers), f"{result.name!r} has the values {values}"
            for number, value in zip(result.numbers, values, strict=True):
                if not agrees(number, value):
                    faults.append(
                        f'In the cell with id {cell_id}, "{result.name}" has {number.text}, '
                        f"but the code gives {value}."
                    )
    return faults


def check_text(chapter, table):
    """Find the numbers of the text that have replaced a result, or that the table does not know."""
    found = {cell_id: prose.find_numbers(text) for cell_id, text in chapter.text.items()}
    unlisted = {}
    for cell_id, numbers in found.items():
        unlisted[cell_id] = _subtract(numbers, _list_numbers(table.CELLS.get(cell_id)))

    known = _count_values(_list_given(table))
    for cell in table.CELLS.values():
        known += _count_values(_list_numbers(cell))
    present = _count_values(chain(*found.values()))
    results = list(chain(*(cell.quoted for cell in table.CELLS.values())))

    faults = []
    for cell_id in found:
        reasons = _find_unknown(unlisted[cell_id], known, results, present, chapter)
        reasons |= _find_replacements(cell_id, found, unlisted, table)
        for number, reason in reasons.items():
            faults.append(f"{_describe_place(chapter, cell_id, number)}\n    {reason}")
    return faults


def _find_replacements(cell_id, found, unlisted, table):
    """Return a reason for each number that is new in a cell which has lost a result of its kind.

    A lost result alone is a deleted sentence, and a new number alone is an added one.
    """
    cell = table.CELLS.get(cell_id)
    if cell is None:
        return {}
    present = _count_values(found[cell_id])
    listed = _count_values(_list_numbers(cell))
    lost = [quoted for quoted in cell.quoted if present[quoted.value] < listed[quoted.value]]
    reasons = {}
    for number in unlisted[cell_id]:
        if number.text.lower() == "one" or any(_is_rounded(number, quoted) for quoted in lost):
            continue
        for quoted in lost:
            if _kind(number) != _kind(quoted) or _has_moved(quoted, unlisted, table):
                continue
            if present[quoted.value] and listed[number.value]:
                continue  # both were here and still are, and rewording often repeats a number
            reasons[number] = f"It has {number.text} where the code gives {quoted.text}."
    return reasons


def _find_unknown(numbers, known, results, present, chapter):
    """Return a reason for each of these numbers that must be in the chapter's table, and is not.

    `known` counts the values in the table, and `present` those in the whole text.
    """
    reasons = {}
    for number in numbers:
        if known[number.value] or any(_is_rounded(number, quoted) for quoted in results):
            continue
        if _must_be_listed(number) and not _is_printed(number, chapter):
            reasons[number] = f"Nothing in this chapter gives {number.text}."
        for quoted in results:  # it may have been changed after it left its cell
            if _is_medium(number) and _is_medium(quoted) and not present[quoted.value]:
                reasons[number] = f"It has {number.text} where the code gives {quoted.text}."
    return reasons


def _has_moved(quoted, unlisted, table):
    """Whether another cell has gained this result. A number that is common cannot show that."""
    is_given = quoted.value in _count_values(_list_given(table))
    if is_given or not (_must_be_listed(quoted) or _is_medium(quoted)):
        return False
    return quoted.value in _count_values(chain(*unlisted.values()))


def _kind(number):
    if number.is_word:
        return "word"
    return "decimal" if number.unit < 1 else "whole"


def _must_be_listed(number):
    return _kind(number) == "decimal" or (_kind(number) == "whole" and abs(number.value) >= LARGE)


def _is_medium(number):
    return _kind(number) == "whole" and SMALL < abs(number.value) < LARGE


def _is_rounded(number, exact):
    """Whether `number` is `exact` with fewer decimals, as 0.25 is of 0.247."""
    is_shorter = exact.unit < number.unit < 1
    return is_shorter and abs(number.value - exact.value) < 0.499 * number.unit


def _is_printed(number, chapter):
    """Whether it has three significant digits, and an output of the chapter rounds to it."""
    if round(abs(number.value) / number.unit) < 100:
        return False
    printed = prose.find_digits(" ".join(chapter.outputs))
    return any(other.value == number.value or _is_rounded(number, other) for other in printed)


def _list_given(table):
    return [prose.Number(text) for text in table.GIVEN.split()]


def _list_numbers(cell):
    return cell.quoted + cell.others if cell else []


def _count_values(numbers):
    return Counter(number.value for number in numbers)


def _subtract(numbers, listed):
    """Return the numbers whose value occurs more often than it is listed."""
    surplus = _count_values(numbers) - _count_values(listed)
    return [number for number in numbers if surplus[number.value]]


def _describe_place(chapter, cell_id, number):
    start = max(number.start - CONTEXT, 0)
    words = chapter.text[cell_id][start : number.start + CONTEXT]
    return f'Cell {chapter.positions[cell_id]} from the top (id {cell_id}): "...{words}..."'
