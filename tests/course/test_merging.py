"""The three-way merge of a notebook."""

import copy
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from slt_helpers.merging import NOTE, find_notes, merge_lines, merge_notebooks


def notebook(**sources):
    return new_notebook(cells=[new_code_cell(source, id=id) for id, source in sources.items()])


def sources(merged):
    return [cell.source for cell in merged.cells]


def edit_at_random(base, side, rng):
    """Return an edited copy. Each line that is written begins with the side's name."""
    edited = copy.deepcopy(base)
    cells = edited.cells
    for count in range(rng.randrange(6)):
        line = f"{side}{count}."
        place = rng.randrange(len(cells))
        lines = cells[place].source.split("\n")
        action = rng.choice(["reword", "extend", "add", "delete", "move", "repeat", "renew", "tag"])
        if action == "reword":
            lines[rng.randrange(len(lines))] = line
        if action == "extend":
            lines.insert(rng.randrange(len(lines) + 1), line)
        cells[place].source = "\n".join(lines)
        if action == "add":
            cells.insert(place, new_markdown_cell(line, id=f"added{count}"))
        if action == "delete":
            del cells[place]
        if action == "move":
            cells.insert(rng.randrange(len(cells)), cells.pop(place))
        if action == "repeat" and side == "mine":
            cells.insert(place, new_code_cell(line, id=cells[place].id))
        if action == "renew":
            cells[place].id = f"{side}{count}"
        if action == "tag":
            cells[place].metadata[side] = count
    return edited


def lines_of(cells):
    return {line for cell in cells for line in cell.source.split("\n")}


@pytest.mark.parametrize("has_base", [True, False])
def test_no_edit_is_ever_lost(has_base):
    base = notebook(**{name: f"{name}1\n{name}2\n{name}3" for name in "abcdef"})
    known = base if has_base else new_notebook()
    for seed in range(300):
        rng = random.Random(seed)
        mine = edit_at_random(base, "mine", rng)
        new = edit_at_random(base, "new", rng)
        merged = merge_notebooks(*copy.deepcopy((known, mine, new)))
        again = merge_notebooks(*copy.deepcopy((known, merged, new)))  # as after an interruption
        for result in merged, again:
            assert len({cell.id for cell in result.cells}) == len(result.cells), seed
            nbformat.validate(result)
            running = [cell for cell in result.cells if not cell.source.startswith(NOTE)]
            assert lines_of(mine.cells) - lines_of(base.cells) <= lines_of(running), seed
            shown = {line.removeprefix("> ") for line in lines_of(result.cells)}
            assert lines_of(new.cells) - lines_of(base.cells) <= shown, seed
        for one, other in (mine, base), (base, new):
            alone = merge_notebooks(*copy.deepcopy((base, one, other)))
            assert sources(alone) == sources(other if one is base else one), seed


def test_outputs_and_metadata_never_clash():
    base, mine, new = notebook(a="1", b="2"), notebook(a="1", b="2"), notebook(a="1", b="3")
    for version, text in (mine, "mine"), (new, "new"):
        version.metadata.kernel = text
        for cell in version.cells:
            cell.outputs = [new_output("stream", text=text)]
            cell.metadata[text] = True
    merged = merge_notebooks(base, mine, new)
    assert [cell.outputs[0].text for cell in merged.cells] == ["mine", "new"]
    assert merged.cells[1].metadata == {"mine": True, "new": True}
    assert merged.metadata.kernel == "mine"


def test_where_both_changed_a_line_mine_runs_and_the_new_is_shown_once():
    base, new = notebook(a="k = 1"), notebook(a="k = 3")
    merged = merge_notebooks(base, notebook(a="k = 2"), new)
    merged = merge_notebooks(base, merged, new)
    assert [cell.cell_type for cell in merged.cells] == ["code", "markdown"]
    assert merged.cells[0].source == "k = 2" and "> k = 3" in merged.cells[1].source
    assert find_notes(merged) == [2]


def test_an_added_cell_stays_below_the_cell_that_it_followed():
    mine = notebook(a="a", note="note", b="b")
    merged = merge_notebooks(notebook(a="a", b="b"), mine, notebook(a="a", c="c", b="b"))
    assert sources(merged) == ["a", "note", "c", "b"]


def test_a_pasted_picture_is_kept_in_a_cell_that_is_reworded_or_removed():
    base = new_notebook(cells=[new_markdown_cell("old", id="a")])
    mine = copy.deepcopy(base)
    mine.cells[0].attachments = {"photo": {"image/png": "AAAA"}}
    for cells in [new_markdown_cell("new", id="a")], []:
        merged = merge_notebooks(base, mine, new_notebook(cells=cells))
        assert merged.cells[0].attachments == mine.cells[0].attachments


@pytest.mark.parametrize(
    ("mine", "new", "merged"),
    [
        ("A b c", "a b C", "A b C"),
        ("a b c d", "a b C", "a b C d"),
        ("A b c", "A b", "A b"),
        ("a B c", "a c", None),
        ("a b c d", "a b c e", None),
    ],
)
def test_lines_are_merged_unless_both_changed_the_same(mine, new, merged):
    texts = [text.replace(" ", "\n") for text in ("a b c", mine, new)]
    assert merge_lines(*texts) == (merged and merged.replace(" ", "\n"))
