import base64
import gc

import ipywidgets
import matplotlib
import numpy as np
import pytest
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
    figure.widget.children[0].children[-1].click()  # Reset
    assert calls == [(5, 8), (2, 2), (9, 20), (1, 1), (5, 8)]
    assert figure.frame == first


def test_an_error_is_shown_as_text_and_raised_and_then_cleared():
    figure = recorder([])
    good, message = figure.frame, figure.widget.children[-1]
    with pytest.raises(ZeroDivisionError):
        figure.controls["k"].value = 7
    assert "ZeroDivisionError: &lt;b&gt;seven" in message.value
    assert figure.frame == good
    figure.controls["k"].value = 4
    assert "seven" not in message.value and "a &lt;line&gt;" in message.value
    assert figure.numbers == {"ratio": 2}


def test_the_output_holds_a_widget_a_picture_and_the_numbers():
    figure = recorder([])
    data, metadata = figure._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert data["text/plain"] == "k = 5, N = 8 | ratio = 1.6"
    assert np.abs(pixels(base64.b64decode(data["image/png"])) - pixels(figure.frame)).mean() < 1
    assert metadata["image/png"] == {"width": 300, "alt": "a <line>"}


def changes_limits(figure):
    ax = figure.subplots()
    ax.plot([0, 1])
    return lambda a: ax.set_xlim(0, a)


def clears_and_replots(figure):
    ax = figure.subplots()
    return lambda a: (ax.clear(), ax.plot([0, a, 1]), ax.set_title(a))


def replaces_a_contour_under_still_points(figure):
    ax = figure.subplots()
    ax.plot([1, 2], [1, 2], "ko", markersize=20)
    ax.set(xlim=(0, 3), ylim=(0, 3))

    def update(a):
        for old in ax.collections:
            old.remove()
        ax.contourf(np.eye(4) * a, [0.5, 9])

    return update


def changes_an_image_and_its_colorbar(figure):
    image = figure.subplots().imshow(np.eye(3))
    figure.colorbar(image)
    return lambda a: image.set(data=np.tri(3, k=a - 2) * a, clim=(0, a))


def changes_a_legend(figure):
    ax = figure.subplots()
    ax.plot([0, 1], label="curve")
    (text,) = ax.legend(loc="upper left").get_texts()
    return lambda a: text.set_text(f"a = {a}")


def changes_labels_and_titles(figure):
    figure.set_layout_engine("constrained")
    ax = figure.subplots()
    return lambda a: (ax.set_xlabel(a), ax.set_title(a), figure.suptitle(a))


def changes_what_matplotlib_does_not_mark_stale(figure):
    note = figure.subplots().annotate("here", (0, 0), (0.5, 0.5), arrowprops={"width": 3})
    return lambda a: setattr(note, "xy", (a / 4, 0.1))


def hides_an_artist(figure):
    lines = figure.subplots().plot(np.eye(3))
    return lambda a: [line.set_visible(i != a - 1) for i, line in enumerate(lines)]


def turns_in_three_dimensions(figure):
    ax = figure.add_subplot(projection="3d")
    ax.scatter(*np.eye(3))
    return lambda a: ax.view_init(azim=30 * a)


def moves_in_an_inset(figure):
    (line,) = figure.subplots().inset_axes((0.3, 0.3, 0.6, 0.6), ylim=(0, 4)).plot([0, 1])
    return lambda a: line.set_ydata([0, a])


@pytest.mark.parametrize(
    "scene",
    [
        changes_limits,
        clears_and_replots,
        replaces_a_contour_under_still_points,
        changes_an_image_and_its_colorbar,
        changes_a_legend,
        changes_labels_and_titles,
        changes_what_matplotlib_does_not_mark_stale,
        hides_an_artist,
        turns_in_three_dimensions,
        moves_in_an_inset,
    ],
)
def test_whatever_update_does_the_frame_is_right(scene):
    def setup(figure):
        change = scene(figure)

        def update(a):
            change(a)

        return update

    figure = live.LiveFigure(setup, {"a": live.slider(1, 1, 3)}, size=(4, 3))
    frames = {figure.frame}
    for a in 2, 3:
        figure.controls["a"].value = a
        frames.add(figure.frame)
    assert len(frames) == 3
    assert_frame_is_a_full_redraw(figure)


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


def test_the_background_is_drawn_once_and_moves_leave_no_artists_behind():
    def artists():
        gc.collect()
        return sum(issubclass(type(thing), Artist) for thing in gc.get_objects())

    figure, full_draws = recorder([]), []
    figure.figure.canvas.mpl_connect("draw_event", full_draws.append)
    before = artists()
    for N in [*range(9, 21)] * 5:
        figure.controls["N"].value = N
    assert not full_draws and artists() <= before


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
    results, bars = [], []

    def work(n):
        for i in live.progress(range(n)):
            bars.append((place.children[0], place.children[0].value))
            results.append(1 / (3 - i))

    figure = live.LiveFigure(
        lambda _: lambda n: {"done": len(results)},
        {"n": live.slider(2, 1, 5)},
        buttons={"Go": work},
        size=(1, 1),
    )
    _, button, place, _ = figure.widget.children[0].children
    button.click()
    assert figure.numbers == {"done": 2} and list(figure.controls) == ["n"]
    assert [value for _, value in bars] == [0, 1]
    assert place.children == () and bars[0][0].comm is None

    figure.set(n=5)
    with pytest.raises(ZeroDivisionError):
        figure.press("Go")
    assert "ZeroDivisionError" in figure.widget.children[-1].value and place.children == ()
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
