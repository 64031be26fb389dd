"""The curves that Part II's figures draw, as opposed to the numbers that they report."""

import numpy as np
import pytest
from pytest import approx

from slt_helpers import datasets, figures, smoothing
from slt_helpers.figures.style import BLUE, GREEN, INK, ORANGE

from ..conftest import read_reference
from ..oracles.random_features import limit

CURSE = read_reference("curse")


def drawn(ax, colour, **properties):
    """The points of the first line that has this colour and these properties."""
    wanted = properties | {"color": colour}
    return next(
        line.get_xydata()
        for line in ax.lines
        if line.get_visible() and all(line.properties()[k] == v for k, v in wanted.items())
    )


@pytest.mark.parametrize(("name", "target"), [("esl-2.7", "bump"), ("esl-2.8", "cubic")])
def test_figures_2_7_and_2_8_draw_the_reference(name, target):
    *_, before, ax = figures.catalog()[name]().figure.axes
    rows = CURSE["figures_2_7_and_2_8"]
    bias2, variance = ([row[f"{target}_{part}"] for row in rows] for part in ("bias2", "variance"))
    for colour, values in (BLUE, bias2), (GREEN, variance), (ORANGE, np.add(bias2, variance)):
        assert drawn(ax, colour)[:10] == approx(np.column_stack([range(1, 11), values]), abs=5e-4)
    if target == "bump":
        assert drawn(before, INK, marker="o")[:10, 1] == approx(
            [row["mean_distance"] for row in rows], abs=5e-4
        )


def test_a_simulation_lies_over_the_curves_at_its_own_N_only():
    live = figures.cubic_error([[0.5, 0.0], [0.7, 0.6]], N=50)
    ax = live.figure.axes[1]
    assert drawn(ax, ORANGE, marker="o")[:, 1] == approx([0.02, 0.13])
    assert drawn(ax, BLUE, marker="s")[:, 1] == approx([0.01, 0.04])
    live.set(N=60)
    assert not any(line.get_visible() and line.get_marker() == "o" for line in ax.lines)
    with pytest.raises(ValueError, match="a row for each of two or more trials"):
        figures.bump_error(np.ones((10, 400)))


def test_figure_2_9_draws_the_reference():
    ax = figures.error_ratio().figure.axes[0]
    for colour, target in (ORANGE, "linear"), (BLUE, "cubic"):
        expected = [[row["p"], row[target]] for row in CURSE["figure_2_9"]]
        assert drawn(ax, colour) == approx(np.array(expected), abs=5e-3)


def test_figure_2_9_takes_a_simulation():
    live = figures.error_ratio([[[1.5, 1.0]], [[-0.5, 0.0]]])
    ax = live.figure.axes[0]
    assert drawn(ax, INK, marker="o")[0] == approx([1, 2 / 1.25])
    live.set(sigma=0.5)
    with pytest.raises(StopIteration):
        drawn(ax, INK, marker="o")
    with pytest.raises(ValueError, match="simulated has shape"):
        figures.error_ratio(np.ones((5, 10)))


def test_figure_2_10_draws_each_residual_upright_and_to_scale():
    live, (X, y) = figures.surface(), datasets.hills(80, 0)
    H = smoothing.expand(X, "radial", 4)
    residuals = y - H @ np.linalg.lstsq(H, y)[0]
    for view in 30, -115:
        live.set(view=view)
        ax, scales = live.figure.axes[0], []
        for colour, side in (ORANGE, residuals > 0), (BLUE, residuals < 0):
            point, foot, _ = drawn(ax, colour, linestyle="-").reshape(-1, 3, 2).transpose(1, 0, 2)
            assert point[:, 0] == approx(foot[:, 0])
            scales += list((point - foot)[:, 1] / residuals[side])
        assert scales[0] > 0 and scales == approx(scales[:1] * 80)


def test_figure_2_11_has_a_falling_training_error_and_a_u():
    live = figures.complexity()
    training, test = (drawn(live.figure.axes[0], colour)[:, 1] for colour in (BLUE, ORANGE))
    assert (np.diff(training) < 0).all() and test[0] > 2 * test.min() < test[-1]
    # Once the bias is gone, the training error is σ²(1 − P/N).
    assert training[10:] == approx(0.25 * (1 - np.arange(11, 22) / 40), rel=0.06)


def test_the_digits_descend_twice_and_a_tuned_ridge_does_not():
    ax = figures.digit_descent().figure.axes[0]
    plain, tuned = dict(drawn(ax, ORANGE)), dict(drawn(ax, GREEN))
    assert max(plain, key=plain.get) == 400 and plain[400] > 0.7
    assert plain[4000] < 0.03 < plain[200] < 0.07 < plain[10]
    assert tuned[400] < tuned[200] < 0.06


def test_triple_descent_draws_the_limit_and_simulates_on_its_button():
    live = figures.triple_descent()
    by_p, by_n, plane, _ = live.figure.axes
    model = {"activation": "relu", "noise": 1, "ridge": 0.01}
    live.set(N=2, P=0.5, **model)
    with pytest.raises(StopIteration):
        drawn(by_n, INK, marker="o")
    live.press("Simulate")
    for ax, exact in (
        (by_p, lambda P: limit(2, P, **model)),
        (by_n, lambda N: limit(N, 0.5, **model)),
    ):
        ratios, curve = drawn(ax, ORANGE)[::100].T
        assert curve == approx([exact(ratio) for ratio in ratios])
        ratios, fits = drawn(ax, INK, marker="o").T
        assert np.median(fits / [exact(ratio) for ratio in ratios]) == approx(1, abs=0.1)

    live.reset()
    # The linear peak is at N = D with many features, and not at P = D with many points.
    lightness = plane.images[0].get_array()[..., :3].sum(axis=-1)
    assert lightness[40, -1] < lightness[80, -1] and lightness[40, -1] < lightness[-1, 40]
