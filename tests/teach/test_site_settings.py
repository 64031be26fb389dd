"""Which settings of a figure the website holds."""

import base64
import io
import json
from itertools import product

import numpy as np
import pytest
from PIL import Image

from slt_helpers import live
from slt_teach._site import figures, packing, routes
from slt_teach._site.settings import MOST_STOPS, Settings

from ..support.site import unpacked


def figure_with(check=lambda **_: None, at_most=None, drag=None, **controls):
    def setup(figure):
        figure.subplots()
        return check

    return live.LiveFigure(setup, controls, at_most=at_most, drag=drag, size=(2, 2))


def cube(**more):
    return figure_with(**{name: live.slider(0, 0, 4) for name in "abc"}, **more)


def settings_of(figure, *texts):
    return Settings(figure.frames, routes.read(list(texts), figure.frames))


def test_a_route_adds_the_whole_track_of_each_step_and_nothing_else():
    alone = set(settings_of(cube()).needed())
    assert alone == {s for s in product(range(5), repeat=3) if s.count(0) >= 2}
    walked = set(settings_of(cube(), "a = 2; b; c = 3; b = 1").needed())
    assert walked - alone == {
        s for i in range(5) for s in [(2, i, 0), (2, 0, i), (2, i, 3)] if s != (2, 0, 0)
    }


def test_a_control_whose_stops_were_all_tried_may_be_left_at_any():
    needed = set(settings_of(cube(), "a; b = 2; c = 3").needed())
    assert needed >= {(a, 2, c) for a in range(5) for c in (0, 3)}


def test_a_point_can_be_dragged_wherever_a_route_pauses_if_that_fits():
    settings = settings_of(cube(drag={0: ("a", "b")}), "c = 3")
    assert set(settings.dragged(50)) == set(product(range(5), range(5), (0, 3)))
    assert set(settings.dragged(49)) == set(product(range(5), range(5), [0]))


def test_further_settings_keep_to_their_number_and_in_the_end_are_all():
    settings = settings_of(cube(), "a = 3")
    assert settings.further(9) == sorted(
        [s for i in range(1, 5) for s in [(3, i, 0), (3, 0, i)]], key=lambda s: s[::-1]
    )
    assert 45 < len(settings.further(50)) <= 50
    assert sorted(settings.needed() + settings.further(999)) == list(product(range(5), repeat=3))


def test_a_limited_slider_has_all_its_stops_and_never_passes_its_limit():
    figure = figure_with(k=live.slider(2, 0, 9), N=live.slider(4, 0, 9), at_most={"k": "N"})
    settings = settings_of(figure)
    assert {k for k, _ in settings.needed()} == set(range(10))
    assert all(k <= N for k, N in settings.needed() + settings.further(999))


def test_a_very_long_slider_is_thinned_and_may_open_between_stops():
    needed = settings_of(figure_with(x=live.slider(0.5, 0, 10**9))).needed()
    assert len(needed) == MOST_STOPS + 1 and {(0,), (0.5,), (10**9,)} <= set(needed)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("a = 1", "must be a list"),
        (["d = 1"], r"are \['a', 'b', 'c'\]"),
        *((["b = 1; a = " + text], "a has no such stop") for text in ("1.5", "5", "-1", "many")),
    ],
)
def test_a_route_that_cannot_be_taken_is_named(given, message):
    with pytest.raises(ValueError, match=message):
        routes.read(given, cube().frames)


def test_a_dragged_point_is_held_everywhere_if_that_fits(tmp_path):
    for frames, whole in (3, False), (4, True):
        figure = figure_with(x=live.slider(0, 0, 18), y=live.slider(0, 0, 18), drag={0: ("x", "y")})
        figures.stage(figure.frames, [], tmp_path, "point", frames)
        assert (len(unpacked(tmp_path / "frames/point-held.js")["frames"]) == 19 * 19) == whole


def test_an_error_stops_the_build_only_at_a_setting_that_is_needed(tmp_path):
    def check(a, b, c):
        return {"ratio": 1 / (a + b - 8)}

    figures.stage(cube(check=check).frames, [], tmp_path, "cube", 32)
    assert len(unpacked(tmp_path / "frames/cube-held.js")["frames"]) == 125 - 5
    with pytest.raises(ValueError, match=r"'a': 4, 'b': 4.*ZeroDivisionError"):
        figures.stage(cube(check=check).frames, [[("a", 4), ("b", 4)]], tmp_path, "cube", 32)


def test_a_large_image_is_compressed_and_looks_the_same():
    ramp = (
        np.linspace(0, 250, 400)[:, None, None] + np.random.default_rng(0).random((400, 400, 3)) * 4
    )
    png = io.BytesIO()
    Image.fromarray(ramp.astype(np.uint8)).save(png, "png")
    layer = json.dumps({"image": base64.b64encode(png.getvalue()).decode()}, separators=(",", ":"))
    light = packing.compress_images(layer)
    after = Image.open(io.BytesIO(base64.b64decode(json.loads(light)["image"])))
    assert len(light) < len(layer) / 4 and np.abs(np.asarray(after) - ramp).max() < 10
