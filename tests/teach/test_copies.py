"""Leads on copies, in made-up classes where it is known who copied."""

import random
import re
from dataclasses import replace

import pytest

from slt_teach._grading.reporting import similarity
from slt_teach._grading.reporting.similarity import Work, find_copies

from ..support.authors import author, copied_code, copied_prose, handout


def honest(size, draw, usual=0.0):
    return [author(f"a{i}", draw, draw.random() < usual) for i in range(size)]


def groups(works):
    return [lead.keys for lead in find_copies(iter(works), iter(handout()))]


def free_code(draw, lines=25):
    """Statements that no two students would write alike."""
    terms = [
        "x",
        "x.T",
        "x[0]",
        "np.exp(x)",
        "x.sum()",
        "len(x)",
        "x[:, 1]",
        "2",
        "0.5",
        "x.mean()",
    ]
    signs = ["+", "-", "*", "/", "@", "**"]
    picks = ((*draw.choices(terms, k=3), *draw.choices(signs, k=2)) for _ in range(lines))
    return "\n".join(f"x = {a} {s} {b} {t} {c}" for a, b, c, s, t in picks)


@pytest.mark.parametrize("seed", range(3))
def test_planted_copies_are_the_only_leads(seed):
    draw = random.Random(seed)
    works = honest(60, draw)
    ring, code, prose, answer = works[:4]
    for i in range(9):
        works.append(Work(f"r{i}", copied_code(ring.code, draw), copied_prose(ring.prose, draw)))
    works.append(replace(author("code", draw), code=copied_code(code.code, draw)))
    works.append(replace(author("prose", draw), prose=copied_prose(prose.prose, draw)))
    works.append(author("answer", draw))
    works[-1].prose[0] = max(answer.prose, key=len).upper()
    draw.shuffle(works)
    leads = find_copies(works, handout())
    assert [lead.keys for lead in leads] == [
        ["a0", *(f"r{i}" for i in range(9))],
        ["a1", "code"],
        ["a2", "prose"],
        ["a3", "answer"],
    ]
    words = ["code", "prose", "one long answer"]
    named = [[word for word in words if word in lead.description] for lead in leads]
    assert "prose" in named[0] and named[1:] == [["code"], ["prose"], ["one long answer"]]
    assert "share 100% of one long answer" in leads[3].description


@pytest.mark.parametrize("size", [8, 100])
@pytest.mark.parametrize("experiment", [True, False])
def test_the_usual_solution_of_half_the_class_is_no_lead(size, experiment):
    draw = random.Random(size)
    works = [author(f"a{i}", draw, usual=i % 2) for i in range(size)]
    if not experiment:
        works = [
            replace(work, code=[cell for cell in work.code if i % 2 and cell.startswith("def")])
            for i, work in enumerate(works)
        ]
    assert groups(works) == []


def test_the_handout_is_nobodys_own_even_if_quoted_or_renamed():
    draw = random.Random(0)
    starter = free_code(draw)
    prompts = [f"> {text}" for text in handout()]
    works = [Work(key, [re.sub(r"\bx\b", key, starter) + "\nx = 1"], prompts) for key in "ab"]
    assert find_copies(works, [*handout(), starter]) == []
    assert "prose" in find_copies(works, [starter])[0].description
    assert "code" in find_copies(works, handout())[0].description


def test_code_that_does_not_parse_is_still_compared():
    draw = random.Random(1)
    works = [Work(f"a{i}", [free_code(draw, 12), free_code(draw, 12)], []) for i in range(20)]
    first, second = works[0].code
    broken = [f"%%time\n!pip list\nprint 'oops\n{first}", f"def (:\n{second}\n'''never closed"]
    assert groups([*works, Work("b", broken, ["\ud800 $"])]) == [["a0", "b"]]


def test_one_long_cell_is_a_lead_among_other_work():
    draw = random.Random(2)
    works = [Work(f"a{i}", [free_code(draw) for _ in range(4)], []) for i in range(6)]
    works[1].code[3] = works[0].code[0]
    (lead,) = find_copies(works, [])
    assert lead.keys == ["a0", "a1"] and "one long cell" in lead.description


def test_a_ring_may_be_most_of_a_small_class():
    draw = random.Random(3)
    works = honest(3, draw)
    works += [Work(f"r{i}", works[0].code, copied_prose(works[0].prose, draw)) for i in range(9)]
    assert groups(works) == [["a0", *(f"r{i}" for i in range(9))]]


def test_empty_classes_short_answers_and_a_students_own_repeats_are_no_leads():
    work = author("a", random.Random(4))
    assert groups([]) == groups([Work("a", [], []), Work("b", [""], [""])]) == []
    assert groups([replace(work, prose=work.prose * 2)]) == []
    assert groups([Work(key, ["x = 1"], ["It is biased, by Theorem 1.2."]) for key in "ab"]) == []


def test_comparisons_grow_with_the_class_even_if_all_of_it_is_one_ring(monkeypatch):
    compared, neighbours = [], similarity._neighbours
    monkeypatch.setattr(
        similarity, "_neighbours", lambda t: compared.extend(p := neighbours(t)) or p
    )
    answer = " ".join(f"w{i}" for i in range(45))
    (keys,) = groups([Work(str(i), [], [f"{answer} {i}"]) for i in range(400)])
    assert len(keys) == 400 and len(compared) <= similarity.HASHES * 400
