"""`slt release --colab`. tests/hosts/test_colab.py runs its notebooks on Colab's versions."""

import csv
import json
import re
import subprocess
import sys

import nbformat
import pytest

from slt_helpers.course import main
from slt_teach._editions.colab import Repository
from slt_teach._grading.record.database import opened

from ..conftest import ROOT, homework, slt
from ..support import shipped
from ..support.solutions import leaks
from ..support.submissions import submission
from ..support.term import work

IN_COLAB = "https://colab.research.google.com/github/teacher/course/blob/main/"


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    assert not slt("release", folder, "--colab", "teacher/course").returncode
    return folder


@pytest.fixture
def handout(edition):
    return nbformat.read(edition / "notebooks/homework" / homework("hw1").file_name, 4)


def test_each_notebook_opens_from_a_link_and_has_one_more_cell(edition):
    paths = sorted(edition.glob("notebooks/**/*.ipynb"))
    assert leaks(path.read_bytes() for path in paths) == []
    for original in shipped.FOR_STUDENTS:
        path = edition / original.relative_to(ROOT)
        name, notebook = path.relative_to(edition).as_posix(), nbformat.read(path, 4)
        nbformat.validate(notebook)
        assert f"]({IN_COLAB}{name})" in (edition / "README.md").read_text(encoding="utf-8")
        links = re.findall(r"\]\((\S+\.ipynb)\)", "\n".join(c.source for c in notebook.cells))
        assert links and all(link.startswith(IN_COLAB) for link in links)
        assert all((edition / link.removeprefix(IN_COLAB)).exists() for link in links)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        if code:
            set_up = code.pop(0).source
            assert "set_up_colab()" in set_up
            assert (f"'{name}'" in set_up) == ("otter" in notebook.metadata)
            assert ("To hand in" in set_up) == ("homework/" in name)
        assert code == [c for c in nbformat.read(ROOT / name, 4).cells if c.cell_type == "code"]


def test_the_set_up_cell_does_nothing_elsewhere(handout, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(subprocess, "run")
    exec(handout.cells[1].source, names := {})
    assert names.keys() == {"__builtins__", "set_up_colab"}
    assert not list(tmp_path.iterdir()) and not capsys.readouterr().out


def test_the_set_up_cell_asks_only_for_what_is_missing_and_says_why_it_failed(handout, monkeypatch):
    def pip(command, **_):
        assert command[-2:] == ["--no-deps", "git+https://github.com/teacher/course@main"]
        return subprocess.CompletedProcess(command, 1, stderr="repository not found")

    monkeypatch.setitem(sys.modules, "google.colab", sys)
    monkeypatch.setitem(sys.modules, "slt_helpers", None)
    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(RuntimeError, match=r"teacher/course@main public\?\nrepository not found"):
        exec(handout.cells[1].source, {})


def as_colab_saves(notebook, keeps_metadata):
    cells = [
        {key: value for key, value in cell.items() if key != "id"}
        | {"metadata": (cell.metadata if keeps_metadata else {}) | {"id": f"Xy{i}z"}}
        for i, cell in enumerate(notebook.cells)
    ]
    metadata = (notebook.metadata if keeps_metadata else {}) | {"colab": {"provenance": []}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 0})


def test_a_blank_download_from_colab_replaces_nobodys_work(handout, term):
    term.grade({"Ana.ipynb": work()})
    assert "Ana.ipynb stays" in term.grade(
        {"Ana (1).ipynb": as_colab_saves(handout, True).encode()}
    )


def test_a_download_from_colab_is_graded_as_any_other_copy(handout, tmp_path):
    (folder := tmp_path / "class").mkdir()
    nbformat.write(usual := submission("hw1", q3b="1 + 1"), folder / "usual.ipynb")
    answers = {cell.id: cell.source for cell in usual.cells if cell.metadata.get("tags")}
    for cell in handout.cells:
        cell.source = answers.get(cell.id, cell.source)
    for name in "whole", "bare":
        (folder / f"{name}.ipynb").write_text(as_colab_saves(handout, name == "whole"))
    out = tmp_path / "out"
    assert not slt("grade", "hw1", folder, "--out", out).returncode

    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = [row | {"student": "", "file": ""} for row in csv.DictReader(sheet)]
    assert rows == [rows[0]] * 3 and float(rows[0]["q1"]) == 4
    with opened(out) as record:
        items = ["elsewhere", *(q.id for q in record.questions if not q.automatic)]
        written = [[record.answer(s.key, item) for item in items] for s in record.students()]
    assert written == [written[0]] * 3 and not written[0][0] and all(written[0][1:])


def test_a_later_release_stays_on_colab_until_it_is_told_otherwise(tmp_path, monkeypatch):
    def release(*options):
        main(["release", str(tmp_path), "--through", "0", *options])
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    monkeypatch.chdir(ROOT)
    plain = release()
    assert "colab" not in json.loads(plain[tmp_path / ".slt-release.json"])
    assert release("--colab", "teacher/course@term") == release() != plain
    assert release("--no-colab") == plain


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Me/slt.2027", "Me/slt.2027@main"),
        ("https://github.com/me/slt.git", "me/slt@main"),
        ("https://github.com/me/slt/tree/fall-1.0/", "me/slt@fall-1.0"),
        ("git@github.com:me/slt.git@master", "me/slt@master"),
    ],
)
def test_a_repository_may_be_named_as_github_shows_it(text, meant):
    assert str(Repository.named(text)) == meant


@pytest.mark.parametrize(
    "text", ["slt", "../slt", 'me/slt"', "me/slt\n", "a/b@c/d", "x.org/me/slt"]
)
def test_anything_else_is_refused_before_a_file_is_written(text, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with pytest.raises(SystemExit, match="must be a repository on GitHub"):
        main(["release", str(tmp_path), "--colab", text])
    assert not list(tmp_path.iterdir())
