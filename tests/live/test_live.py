import base64
import gc

import ipywidgets
import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.artist import Artist
from traitlets import TraitError

from slt_helpers import live

from ..support.pictures import assert_frame_is_a_full_redraw, pixels


def recorder(calls):
    def setup(figure):
        (curve,) = figure.subplots().plot([0, 10], [0, 10])

        def update(k, N):
            calls.append((k, N))
            if k == 7:
                raise ZeroDivisionError("<b>seven</b>")
            curve.set_ydata([k, N])
            return {"ratio": np.float64(N / k)}

        return update

    controls = {"k": live.slider(5, 1, 10), "N": live.slider(8, 1, 20)}
    return live.LiveFigure(setup, controls, at_most={"k": "N"}, size=(3, 2), alt="a <line>")


def test_a_move_draws_one_frame_and_k_follows_N():
    calls = []
    figure = recorder(calls)
    first = figure.frame
    figure.controls["N"].value = 2
    assert figure.numbers == {"ratio": 1} and figure.frame != first
    figure.set(k=9, N=20)
    assert figure.controls["k"].max == 10
    figure.set(N=1)
    figure.reset()
    assert calls == [(5, 8), (2, 2), (9, 20), (1, 1), (5, 8)]
    assert figure.frame == first


def test_an_error_is_shown_and_raised_and_then_cleared():
    figure = recorder([])
    good = figure.frame
    layers = figure._view.shown["frame"]["layers"]
    with pytest.raises(ZeroDivisionError):
        figure.controls["k"].value = 7
    assert "ZeroDivisionError: <b>seven" in figure._view.shown["error"]
    assert figure.frame == good and figure._view.shown["frame"]["layers"] == layers
    figure.controls["k"].value = 4
    assert not figure._view.shown["error"]
    assert figure.numbers == {"ratio": 2}


def test_the_frame_after_an_error_is_the_last_good_one_even_if_nobody_had_read_it():
    def setup(figure):
        (curve,) = figure.subplots().plot([0, 1], [0, 1])

        def update(a):
            curve.set_ydata([0, a])
            return {"inverse": 1 / a}

        return update

    broken, sound = (live.LiveFigure(setup, {"a": live.slider(1, 0, 1)}) for _ in range(2))
    with pytest.raises(ZeroDivisionError):
        broken.set(a=0)
    assert broken.frame == sound.frame


def test_the_output_holds_a_widget_a_picture_and_the_numbers():
    figure = recorder([])
    data, metadata = figure._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert data["text/plain"] == "k = 5, N = 8 | ratio = 1.6"
    assert np.abs(pixels(base64.b64decode(data["image/png"])) - pixels(figure.frame)).mean() < 1
    assert metadata["image/png"] == {"width": 300, "alt": "a <line>"}


def test_each_panel_keeps_its_state_while_the_other_moves():
    def setup(figure):
        titles = [ax.set_title("") for ax in figure.subplots(2)]

        def update(a, b):
            for title, value in zip(titles, (a, b), strict=True):
                title.set_text(str(value))

        return update

    figure = live.LiveFigure(setup, {name: live.slider(1, 1, 9) for name in "ab"}, size=(3, 3))
    for move in {"a": 2}, {"a": 3}, {"b": 4}, {"a": 5}, {"a": 6, "b": 7}, {"b": 8}, {}:
        figure.set(**move)
        assert_frame_is_a_full_redraw(figure)


def test_only_what_moves_is_recorded_and_moves_leave_no_artists_behind(monkeypatch):
    def artists():
        gc.collect()
        return sum(issubclass(type(thing), Artist) for thing in gc.get_objects())

    figure = recorder([])
    recorded = set()
    record = figure.frames._drawing.recorder.record
    monkeypatch.setattr(
        figure.frames._drawing.recorder, "record", lambda a: recorded.add(a) or record(a)
    )
    before = artists()
    for N in [*range(9, 21)] * 5:
        figure.controls["N"].value = N
    assert recorded == set(figure.figure.axes[0].lines) and artists() <= before
    assert len(figure._view.shown["layers"]) == 1


def test_a_figure_drawn_with_pyplot_is_named_as_the_mistake():
    def setup(figure, mine=False):
        pyplot.subplots()
        if mine:
            figure.subplots()
        return lambda: None

    with pytest.raises(ValueError, match=r"figure\.subplots\(\) for plt\.subplots"):
        live.LiveFigure(setup, {})
    assert not pyplot.get_fignums()
    live.LiveFigure(lambda figure: setup(figure, mine=True), {})  # a second figure is no mistake
    pyplot.close()


def test_matplotlibs_settings_are_neither_changed_nor_used():
    plain = recorder([]).frame
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        before = dict.copy(matplotlib.rcParams)
        figure = recorder([])
        figure.set(k=2)
        figure.reset()
        assert dict.copy(matplotlib.rcParams) == before
    assert figure.frame == plain


def test_a_sliders_rounding_error_does_not_reach_update():
    figure = live.LiveFigure(lambda _: lambda t: {"t": t}, {"t": live.slider(0, 0, 1, 0.1)})
    figure.set(t=0.1 + 0.2)
    assert figure.numbers == {"t": 0.3}


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: live.slider(11, 0, 10), ValueError, "value = 11"),
        (lambda: live.log_slider(1, 0, 10), ValueError, "low = 0"),
        (lambda: live.LiveFigure(lambda figure: None, {}), TypeError, "return the update"),
        (lambda: live.LiveFigure(lambda figure: lambda: [1], {}), TypeError, "dict of numbers"),
        (lambda: live.LiveFigure(print, {"k": (1, 9)}), TypeError, "live.slider"),
        (lambda: live.LiveFigure(print, {}, at_most={"k": "N"}), ValueError, "'k'"),
        (lambda: live.LiveFigure(lambda _: lambda: {"w": np.ones(3)}, {}), TypeError, r"3,.*'w'"),
        (lambda: live.LiveFigure(lambda _: lambda: {"w": None}, {}), TypeError, "None for 'w'"),
        (lambda: live.LiveFigure(print, {}, drag={0: ("x", "y")}), ValueError, "drag names 'x'"),
        (lambda: recorder([]).set(q=1), ValueError, "'q'"),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_steps_and_whole_log_sliders_give_the_values_they_show():
    seen = []
    controls = {"a": live.steps(0, [0, 1e-4, 5]), "N": live.log_slider(9, 1, 99, 1.5, whole=True)}
    figure = live.LiveFigure(lambda _: lambda a, N: seen.append((a, N)), controls, size=(1, 1))
    figure.set(a=1e-4, N=13.6)
    assert seen == [(0, 9), (1e-4, 14)] and isinstance(seen[1][1], int)
    with pytest.raises(ValueError, match=r"value = 3.*one of the options"):
        live.steps(3, [1, 2])


def test_a_button_works_under_a_bar_then_draws_and_is_not_a_control():
    results = []
    bars = []

    def work(n):
        for i in live.progress(range(n)):
            bars.append(figure._view.progress)
            results.append(1 / (3 - i))

    figure = live.LiveFigure(
        lambda _: lambda n: {"done": len(results)},
        {"n": live.slider(2, 1, 5)},
        buttons={"Go": work},
        size=(1, 1),
    )
    figure.press("Go")
    assert figure.numbers == {"done": 2} and list(figure.controls) == ["n"]
    assert bars == [0, 0.5] and figure._view.progress is None

    figure.set(n=5)
    with pytest.raises(ZeroDivisionError):
        figure.press("Go")
    assert "ZeroDivisionError" in figure._view.shown["error"] and figure._view.progress is None
    with pytest.raises(ValueError, match=r"'Stop'.*\['Go'\]"):
        figure.press("Stop")


def test_progress_is_silent_outside_jupyter(capsys):
    assert list(live.progress("abc")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("make", "wanted", "reached"),
    [
        (lambda: live.slider(5, 1, 200), 999, 200),
        (lambda: live.slider(5, 1, 200), 7.6, 7),
        (lambda: live.slider(0.5, 0, 1, 0.1), -3, 0),
        (lambda: live.log_slider(1, 0.5, 8), 100, 8),
        (lambda: live.log_slider(4, 1, 64, whole=True), 100, 64),
        (lambda: live.steps(1, [1, 10, 100]), 18, 10),
        (lambda: live.steps(1, [1, 10, 100]), 999, 100),
    ],
)
def test_a_slider_that_cannot_reach_a_value_goes_near_it_and_warns_once(make, wanted, reached):
    figure = live.LiveFigure(lambda _: lambda k: {"k": k}, {"k": make()}, size=(1, 1))
    for move in (
        lambda: figure.set(k=wanted),
        lambda: setattr(figure.controls["k"], "value", wanted),
    ):
        with pytest.warns(UserWarning, match=f"k = {wanted} is not on .* now {reached}$") as caught:
            move()
        assert figure.numbers == {"k": reached} and [w.filename for w in caught] == [__file__]
        figure.reset()
    with pytest.raises(ValueError, match="k = nan"):
        figure.set(k=np.nan)


def test_set_warns_of_a_limit_by_another_slider_and_of_a_plain_ipywidget():
    figure = recorder([])
    with pytest.warns(UserWarning, match=r"k = 9 is not on .* now 4"):
        figure.set(k=9, N=4)
    plain = live.LiveFigure(lambda _: lambda a: None, {"a": ipywidgets.IntSlider(1)}, size=(1, 1))
    with pytest.warns(UserWarning, match=r"a = 101 is not on .* now 100"):
        plain.set(a=101)


def test_steps_reach_an_infinite_option_and_a_menu_lists_its_own():
    controls = {"a": live.steps(1, [1, 10, np.inf]), "b": live.choice(["max", "sum"])}
    figure = live.LiveFigure(lambda _: lambda a, b: {"a": a}, controls, size=(1, 1))
    controls["a"].index = 2
    assert figure.numbers == {"a": np.inf}
    with pytest.raises(TraitError, match=r"b = 'Max': use \['max', 'sum'\]"):
        figure.set(b="Max")
