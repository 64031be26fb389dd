"""`slt export`, and its choice of frames."""

from xml.etree import ElementTree

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from slt_helpers import live
from slt_helpers.course import _figure_files, main, sweeps
from slt_helpers.course._export_record import CATALOG, write_picture
from slt_helpers.live._controls import stops


@given(st.integers(0, 300), st.integers(0, 300), st.integers(3, 40))
def test_frames_are_in_order_and_hold_both_ends_and_the_opening_value(start, more, count):
    control = live.slider(start, 0, start + more)
    values = sweeps.values(control, count)
    assert values == sorted(set(values)) and len(values) == min(count, len(stops(control)))
    assert {0, start, start + more} <= set(values)


@pytest.mark.parametrize(
    ("control", "labels"),
    [
        (live.slider(0.0, -0.3, 0.3, 0.1), ["−0.3", "0.0", "0.3"]),
        (live.log_slider(200, 10, 10_000, 10**0.1, whole=True), ["10", "200", "10,000"]),
        (live.choice(["a", "b"]), ["a", "b"]),
    ],
)
def test_each_kind_of_control_is_swept_and_labelled(control, labels):
    shown = []
    for value in sweeps.values(control, 3):
        control.value = value
        shown.append(_figure_files._readout(control))
    assert shown == labels


def test_export_writes_four_forms_and_keeps_a_file_that_is_there(tmp_path, capsys):
    (tmp_path / "esl-2.6.svg").write_text("retouched")
    main(["export", str(tmp_path), "esl-2.2", "esl-2.6", "--frames", "5"])
    assert (tmp_path / "esl-2.6.svg").read_text() == "retouched"
    assert "Wrote 7 files" in capsys.readouterr().out and len(list(tmp_path.glob("e*"))) == 8
    assert (tmp_path / "esl-2.2.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "esl-2.2.svg").getroot().tag.endswith("svg")

    def orange(picture):
        red, _, blue = np.asarray(picture.convert("RGB"), int).T
        return np.mean((red - blue > 20)[: len(red) // 2])

    with Image.open(tmp_path / "esl-2.2.png") as still, Image.open(tmp_path / "esl-2.2.gif") as gif:
        shares = [orange(frame) for frame in ImageSequence.Iterator(gif)]
        assert still.size == (1800, 900) and orange(still) > 0.2
    assert len(shares) == 5 and shares[0] > 0.2 and shares[-1] < 0.05  # k = 200 paints all blue


MINE = [
    """
import ipywidgets as widgets
from slt_helpers import live

def dots(**controls):
    def setup(figure):
        (dots,) = figure.subplots(subplot_kw={"xlim": (0, 9), "ylim": (0, 9)}).plot([], "o")
        return lambda X, rise=0: dots.set_data(X[:, 0], X[:, 1] + rise)

    return live.LiveFigure(setup, {"X": live.points([[1, 1], [4, 2]]), **controls}, size=(3, 2))

unseen = dots()""",
    "rising = dots(rise=live.slider(2, 0, 6))\nrising",
    "assert rising.controls['rise'].value == 2\nwidgets.HBox([dots().widget])",
]


def write_notebook(path, sources):
    cells = [nbformat.v4.new_markdown_cell("# Mine"), *map(nbformat.v4.new_code_cell, sources)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def test_the_figures_of_ones_own_notebook_are_exported(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week 1").mkdir()
    path = tmp_path / "week 1/it's mine.ipynb"
    write_notebook(path, MINE)
    before = path.read_bytes()
    out = tmp_path / "out"
    out.mkdir()
    (out / "it's mine-2.svg").write_text("retouched")
    main(["export", "out", "week 1/it's mine.ipynb", "--frames", "4"])
    ends = sorted(file.name.removeprefix("it's mine-") for file in out.glob("it*"))
    assert ends == ["1.gif", "1.pdf", "1.png", "1.svg", "2.pdf", "2.png", "2.svg"]
    assert "Wrote 6 files to out\nKept your own it's mine-2.svg. " in capsys.readouterr().out
    assert (out / "it's mine-2.svg").read_text() == "retouched" and path.read_bytes() == before
    with Image.open(out / "it's mine-1.gif") as gif:
        assert gif.n_frames == 4

    write_notebook(path, ["1 + 1"])
    with pytest.raises(SystemExit, match="shows no live figure"):
        main(["export", "out", str(path)])


def test_a_second_export_leaves_no_stale_picture_and_spares_the_users_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_notebook("a.ipynb", MINE)
    main(["export", "out", "a.ipynb", "./a.ipynb", str(tmp_path / "a.ipynb"), "--frames", "3"])
    out = tmp_path / "out"
    second = (out / "a-2.png").read_bytes()
    assert (out / "a-1.png").read_bytes() != second
    own = ["a-1.svg", "a-2.pdf", "a-3.png"]
    for name in own:
        (out / name).write_text("mine")

    write_notebook("a.ipynb", [MINE[0], "dots()"])  # The second figure is now the first.
    main(["export", "out", "a.ipynb"])
    assert (out / "a-1.png").read_bytes() == second
    assert {path.name for path in out.glob("a*")} == {"a-1.pdf", "a-1.png", *own}
    assert {(out / name).read_text() for name in own} == {"mine"}

    (tmp_path / "old").mkdir()
    write_notebook("old/a.ipynb", MINE)
    with pytest.raises(SystemExit, match="export this one to another folder"):
        main(["export", "out", "old/a.ipynb"])


def test_the_courses_figures_are_drawn_again_and_a_withdrawn_one_is_removed(tmp_path):
    for name in "esl-2.6.pdf", "esl-2.2.pdf", "withdrawn.pdf":
        write_picture(tmp_path / name, CATALOG, lambda draft: draft.write_text("old"))
    main(["export", str(tmp_path), "esl-2.6", "--frames", "3"])
    assert (tmp_path / "esl-2.6.pdf").read_bytes().startswith(b"%PDF")
    assert {path.name for path in tmp_path.glob("*.pdf")} == {"esl-2.6.pdf", "esl-2.2.pdf"}


@pytest.mark.parametrize(
    ("control", "frames"),
    [
        (lambda: widgets.Checkbox(True), 2),
        (lambda: widgets.Dropdown(options=[("one", 1), ("two", 2), ("six", 6)]), 3),
        (lambda: widgets.Dropdown(options={"one": [1], "two": [2]}), 2),
        (lambda: widgets.IntRangeSlider(), 0),
        (lambda: widgets.SelectMultiple(options="ab"), 0),
        (lambda: widgets.FloatText(step=1), 0),
        (lambda: widgets.Text(), 0),
    ],
)
def test_any_ipywidget_is_swept_or_passed_over(tmp_path, control, frames):
    figure = live.LiveFigure(lambda _: lambda a: None, {"a": control()}, size=(2, 1))
    _figure_files.write_figure(figure.frames, tmp_path, "a", "a.ipynb", 5)
    assert (tmp_path / "a.gif").exists() == bool(frames)
    if frames:
        with Image.open(tmp_path / "a.gif") as gif:
            assert gif.n_frames == frames


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["out", "esl-2.12"], "no figure is named 'esl-2.12'. For a figure of your own, name"),
        (["out", "--frames", "2"], "from 3 to 200"),
        (["out", "lost.ipynb"], "there is no notebook lost.ipynb"),
        (["out", "mine.ipynb", "old/mine.ipynb"], "would have the same names"),
        (["out", "mine.ipynb"], "is not a notebook"),
        (["mine.ipynb"], "DIR must be a folder"),
    ],
)
def test_mistakes_are_named(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").mkdir()
    for name in "mine.ipynb", "old/mine.ipynb":
        (tmp_path / name).write_text("words")
    with pytest.raises(SystemExit, match=message):
        main(["export", *arguments])
    assert not (tmp_path / "out").exists()
