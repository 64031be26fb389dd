"""The k-NN explorer on a user's own data."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ... import live, neighbors
from ..._input import checks
from ..._input.checks import Floats, Ints
from ..._input.sentences import shortened
from ..style import GREY
from .error_curves import ErrorCurves, error_rates
from .maps import PLANE_METRICS, ClassMap, Grid, limits_around, name_axes
from .parts import course_figure, panel
from .sliders import threshold_slider
from .text import heading

MOST_POINTS = 10_000
LARGEST_K = 200  # for a user's own data
_LOPSIDED = "One input swamps the other: try mahalanobis"
_AXIS_TOPS = (0.11, 0.29, 0.58, 1.08)  # The error axis ends at the first that has room.


def explore_own_data(X: ArrayLike, y: ArrayLike) -> live.LiveFigure:
    """Draw k-NN on two inputs and two classes, beside its errors for every k."""
    names, labels = _two_classes(y)
    checks.same_order(X=X, y=y)
    points, _ = checks.sample(checks.inputs(X, p=2), labels)
    N = len(points)
    if not 3 <= N <= MOST_POINTS:
        raise ValueError(
            f"X has {N:,} rows: it must have 3 to {MOST_POINTS:,} (for more, take a sample)"
        )
    most = min(N - 1, LARGEST_K)
    narrow, wide = np.sort(points.std(axis=0))
    lopsided = wide > 10 * narrow > 0
    across, up = limits_around(points)
    grid = Grid(across, up)

    @lru_cache(maxsize=1)
    def averages(metric: str) -> tuple[Floats, Floats, Floats]:
        """Return the average label, for each k, on the grid, at the points, and leaving one out."""
        model = neighbors.KNN(most, metric).fit(points, labels)
        left_out = model.leave_one_out_each_k()
        return model.predict_each_k(grid.points), model.predict_each_k(points), left_out

    @lru_cache(maxsize=1)
    def errors(metric: str, threshold: float) -> list[Floats]:
        """Return the training error and the leave-one-out error, for each k."""
        _, at_points, left_out = averages(metric)
        return [error_rates(table, labels, threshold) for table in (at_points, left_out)]

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.9, 3.45, bottom=0.85, top=3.75), grid, layers=6)
        plane.legend((shortened(names[0], 16), shortened(names[1], 16)))
        name_axes(plane.ax, getattr(X, "columns", []))
        plane.show_points(points, labels)
        title = heading(plane.ax, x=1, ha="right")
        hint = heading(plane.ax, line=1.2, x=-0.22, size=12, color=GREY)
        curves = ErrorCurves(figure, N, 1, "leave-one-out")
        if len(np.unique(points, axis=0)) < N:
            curves.ax.set_xlabel("$N/k$ (some points coincide)")

        def update(k: int, threshold: float, metric: str) -> dict[str, float]:
            on_grid, _, _ = averages(metric)
            training, left_out = errors(metric, threshold)
            plane.show_fit(on_grid[:, k - 1], threshold)
            curves.show(N, k, training, left_out, None)
            highest = max(training.max(), left_out.max())
            top = next(top for top in _AXIS_TOPS if top > 1.04 * highest)
            if top != curves.ax.get_ylim()[1]:  # seldom, since new limits redraw the whole figure
                curves.ax.set_ylim(-top / 50, top)
            hint.set_text(_LOPSIDED if lopsided and metric != "mahalanobis" else "")
            title.set_text(f"{k}-NN, N = {N:,}")
            return {"training_error": training[k - 1], "leave_one_out_error": left_out[k - 1]}

        return update

    return course_figure(
        setup,
        "The map of k nearest neighbours on the given data, beside its training error and "
        "leave-one-out error for every k.",
        k=live.slider(min(15, (most + 1) // 2), 1, most),
        threshold=threshold_slider(),
        metric=live.choice(PLANE_METRICS),
    )


def _two_classes(y: ArrayLike) -> tuple[list[Any], Ints]:
    """Return the two labels in order, and y written as 0 and 1."""
    values = np.asarray(y, dtype=object)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(
            f"y has shape {values.shape}: it must be a column of labels, one for each row"
        )
    for i, value in enumerate(values):
        if not isinstance(value, str | int | float | np.number | np.bool_) or value != value:
            raise ValueError(f"y[{i}] is {value!r}: a label must be a number or text, not NaN")
    names = sorted(set(values), key=lambda name: (isinstance(name, str), name))
    if len(names) != 2:
        shown = ", ".join(map(repr, names[:5]))
        if len(names) > 5:
            shown += ", ..."
        raise ValueError(f"y has the labels {shown}: it must have exactly two, not {len(names)}")
    return names, (values == names[1]).astype(np.int64)
