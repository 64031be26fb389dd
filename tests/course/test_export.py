"""`slt export`, and the choice of frames that it shares with the website."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from slt_helpers import live
from slt_helpers.course import _sweeps, main
from slt_helpers.live._controls import stops


@given(st.integers(0, 300), st.integers(0, 300), st.integers(3, 40), st.sets(st.integers(0, 600)))
def test_frames_are_in_order_and_hold_both_ends_and_the_opening_value(start, more, count, wanted):
    control = live.slider(start, 0, start + more)
    values = _sweeps.values(control, count, set(map(str, wanted)))
    assert values == sorted(set(values)) and len(values) == min(count, len(stops(control)))
    assert {0, start, start + more} <= set(values)


@pytest.mark.parametrize(
    ("control", "labels"),
    [
        (live.slider(0.0, -0.3, 0.3, 0.1), ["−0.3", "0", "0.3"]),
        (live.log_slider(200, 10, 10_000, 10**0.1, whole=True), ["10", "200", "10,000"]),
        (live.choice(["a", "b"]), ["a", "b"]),
    ],
)
def test_each_kind_of_control_is_swept_and_labelled(control, labels):
    shown = []
    for value in _sweeps.values(control, 3):
        control.value = value
        shown.append(_sweeps.shown(control))
    assert shown == labels


def test_export_writes_four_forms_and_keeps_a_file_that_is_there(tmp_path, capsys):
    (tmp_path / "esl-2.6.svg").write_text("retouched")
    main(["export", str(tmp_path), "esl-2.2", "esl-2.6", "--frames", "5"])
    assert (tmp_path / "esl-2.6.svg").read_text() == "retouched"
    assert "Wrote 7 files" in capsys.readouterr().out and len(list(tmp_path.iterdir())) == 8
    assert (tmp_path / "esl-2.2.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "esl-2.2.svg").getroot().tag.endswith("svg")

    def orange(picture):
        red, _, blue = np.asarray(picture.convert("RGB"), int).T
        return np.mean((red - blue > 20)[: len(red) // 2])

    with Image.open(tmp_path / "esl-2.2.png") as still, Image.open(tmp_path / "esl-2.2.gif") as gif:
        shares = [orange(frame) for frame in ImageSequence.Iterator(gif)]
        assert still.size == (1800, 900) and orange(still) > 0.2
    assert len(shares) == 5 and shares[0] > 0.2 and shares[-1] < 0.05  # k = 200 paints all blue


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["esl-2.12"], "no figure is named 'esl-2.12'"), (["--frames", "2"], "from 3 to 200")],
)
def test_mistakes_are_named(tmp_path, arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(["export", str(tmp_path), *arguments])
