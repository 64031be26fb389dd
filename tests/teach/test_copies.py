"""Leads on copies, in made-up classes where it is known who copied."""

import random
import re
import shutil
from dataclasses import replace

import pytest

from slt_teach._grading.reporting import similarity
from slt_teach._grading.reporting.similarity import Work, find_copies

from ..conftest import ROOT, homework
from ..support.authors import author, copied_code, copied_prose, handout
from ..support.term import work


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
        ["a2", "prose"],
        ["a3", "answer"],
        ["a1", "code"],
    ]
    words = ["code", "prose", "one long answer"]
    named = [[word for word in words if word in lead.description] for lead in leads]
    assert "prose" in named[0] and named[1:] == [["prose"], ["one long answer"], ["code"]]
    assert "share 100% of one long answer" in leads[2].description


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


def solutions():
    return Work("the solutions", homework("hw1").solution_code, homework("hw1").solution_prose)


@pytest.mark.parametrize("size", [2, 60])
def test_a_copy_of_the_solutions_is_a_lead_and_honest_work_is_not(size):
    draw = random.Random(size)
    works = honest(size, draw, usual=0.5)
    assert find_copies(works, handout(), [solutions()]) == []
    for copied in {"code": copied_code(solutions().code, draw)}, {"prose": solutions().prose[1:2]}:
        (lead,) = find_copies(
            [*works, replace(author("b", draw), **copied)], handout(), [solutions()]
        )
        assert lead.keys == ["b"] and lead.description.startswith("Alike with the solutions. ")


def test_sharing_code_with_a_copier_of_the_solutions_prose_is_a_separate_lead():
    draw = random.Random(1)
    works = honest(12, draw)
    works.append(Work("b", copied_code(works[0].code, draw), solutions().prose))
    prose, code = find_copies(works, handout(), [solutions()])
    assert (prose.keys, code.keys) == (["b"], ["a0", "b"])
    assert "solutions" in prose.description and "solutions" not in code.description


def test_the_solutions_own_short_functions_are_no_lead_if_many_arrive_at_them():
    functions = [cell for cell in solutions().code if cell.startswith("def")]
    works = honest(12, random.Random(5)) + [Work(f"n{i}", functions, []) for i in range(8)]
    assert find_copies(works, handout(), [solutions()]) == []


def test_copies_within_an_earlier_term_are_no_lead():
    draw = random.Random(6)
    old = author("old", draw)
    assert find_copies(honest(5, draw), handout(), [old, replace(old, key="twin")]) == []


def contents(folder):
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in folder.rglob("*")}


@pytest.mark.parametrize("format", [1, 2])
def test_an_earlier_term_is_only_read_and_is_remembered(term, format):
    shutil.unpack_archive(ROOT / f"tests/released/format{format}.zip", old := term.folder / "old")
    before = contents(old)
    term.grade({"Bo.ipynb": work("blank")}, "--earlier-term", str(old / "out"))
    assert contents(old) == before
    theirs = next(old.glob("class/*4021*")).read_bytes()
    shutil.rmtree(old)
    term.grade({"Cy.ipynb": theirs})
    summary = (term.out / "summary.html").read_text("utf-8")
    assert re.search(r">Cy</a>: Alike with [^.]*4021\)? of old/out", summary)
    assert "Alike" not in term.feedback("Cy")


def test_the_code_of_an_earlier_term_is_compared_too(term):
    code = [free_code(random.Random(seed)) for seed in range(2)]
    term.grade({"Ana.ipynb": work("blank", q1=code[0])})
    old = term.out.rename(term.folder / "spring #1")
    now = {"Bo.ipynb": work("blank", q1=code[0]), "Cy.ipynb": work("blank", q1=code[1])}
    term.grade(now, "--earlier-term", str(old))
    leads = re.findall(r">(\w+)</a>: (Alike.*?)\.", (term.out / "summary.html").read_text("utf-8"))
    assert leads == [("Bo", f"Alike with Ana of {term.folder.name}/spring #1")]


def test_a_wrong_earlier_term_is_named_and_changes_nothing(term):
    term.grade({"Ana.ipynb": work("blank")})
    label = shutil.copytree(term.out, term.folder / "other") / ".slt-grading/class.json"
    label.write_text(label.read_text().replace("hw1", "hw2"))
    (shutil.copytree(term.out, term.folder / "lost") / ".slt-grading/class.sqlite").unlink()
    causes = {"in1": "not the --out", "out": "this term's", "other": "holds hw2", "lost": "open"}
    for folder, cause in causes.items():
        with pytest.raises(SystemExit, match=f"--earlier-term .*{folder} cannot be used.*{cause}"):
            term.grade({"Bo.ipynb": work("blank")}, "--earlier-term", folder)
    assert list(term.rows()) == ["Ana"]
