"""An instructor's term in a temporary folder. Notebooks run in this process, to be quick."""

import copy
import csv
import io
import os
import shutil
import zipfile
from contextlib import redirect_stdout
from functools import cache

import nbformat

from slt_helpers.course import main
from slt_teach._assigning import homework as _homework
from slt_teach._grading import batch
from slt_teach._grading.record.database import opened
from slt_teach._grading.record.results import Run
from slt_teach._grading.running import self_test

from .judging import judge_here
from .submissions import ROOT, submission

_built = {}
_judged = {}


def saved(notebook):
    return nbformat.writes(notebook).encode()


@cache
def work(kind="solved", **replaced):
    return saved(submission("hw1", kind, **replaced))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def lay_out(folder, files):
    """Each file is newer than the one before."""
    for age, (name, content) in enumerate(files.items()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        os.utime(folder / name, (1e9 + age, 1e9 + age))
    return folder


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


class Term:
    def __init__(self, folder, monkeypatch):
        self.folder, self.out, self.count = folder, folder / "out", 0
        self.source = folder / "instructor/homework/hw1_two_learners.ipynb"
        self.source.parent.mkdir(parents=True)
        shutil.copy(ROOT / self.source.relative_to(folder), self.source)
        monkeypatch.chdir(folder)
        monkeypatch.setattr(batch, "build", _build)
        monkeypatch.setattr(batch, "Workers", _Workers)
        monkeypatch.setattr(self_test, "require_confinement", lambda *_: None)

    def grade(self, files=None, *options, same_name="resubmission"):
        """Grade these files, or the last ones again, or a path. Returns what was printed."""
        if same_name:
            options = (*options, "--same-name", same_name)
        self.count += isinstance(files, dict)
        folder = self.folder / f"in{self.count}"
        source = files if isinstance(files, str) else lay_out(folder, files or {})
        with redirect_stdout(said := io.StringIO()):
            main(["grade", "hw1", str(source), "--out", str(self.out), "--jobs=1", *options])
        return said.getvalue()

    def rows(self, *columns):
        """By student: the whole row of grades.csv, or these columns of it."""
        rows = table(self.out / "grades.csv")
        assert len({row["student"] for row in rows}) == len(rows)
        return {r["student"]: " ".join(r[c] for c in columns) if columns else r for r in rows}

    def sheet(self, text, name="marks.csv"):
        (self.out / name).write_text(text, encoding="utf-8")

    def mark(self, key, item, points, comment="", reason=""):
        """As the page of `slt mark` does."""
        with opened(self.out) as record:
            grade = record.grade(key)
            seen = {"version": grade.mark(item).version}
            seen["digest"] = grade.student.digests.get(item, "")
            record.put(key, item, points, comment, reason, **seen)

    def feedback(self, key):
        return (self.out / f"feedback/{key}.html").read_text("utf-8")

    def edit(self, *pairs):
        """Replace text in the homework's source."""
        notebook = nbformat.read(self.source, 4)
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert any(old in cell.source for cell in notebook.cells), old
            for cell in notebook.cells:
                cell.source = cell.source.replace(old, new)
        nbformat.write(notebook, self.source)

    def handout(self):
        return nbformat.reads(_build(self.source).handout_bytes.decode(), 4)


def _build(source):
    if (content := source.read_bytes()) not in _built:
        _built[content] = _homework.build(source)
    return _built[content]


class _Workers:
    """Runs the real judge, against a thread of this process."""

    def __init__(self, isolation):
        self.isolation = isolation

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def stop(self):
        pass

    def run(self, job, limits):
        if any("while True: pass" in source for source in job.code):
            return Run("timeout", "it was still running after 300 seconds")
        if repr(job) not in _judged:
            _judged[repr(job)] = judge_here(job)
        return copy.deepcopy(_judged[repr(job)])
