"""The picture of a curve fitted to the chirp, which chapters 06 to 08 share."""

from typing import Self

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ..._input.checks import Floats
from ..style import GREEN, GREY, PURPLE
from .parts import line
from .text import heading

# No point of the grid is midway between two of N < 512 evenly spaced inputs, so k-NN has no ties.
GRID = (np.arange(512) + 0.5) / 512
TRUTH = datasets.chirp_mean(GRID)


def excess(fit: Floats) -> Floats:
    """Return the mean squared distance from the truth of a fit on GRID, or of each row of fits."""
    return np.mean((fit - TRUTH) ** 2, axis=-1)


class CurveFit:
    """Grey points, the true curve in dashed purple, and a fit in green."""

    def __init__(self, ax: Axes, reach: float = 2.3) -> None:
        self.ax = ax
        ax.set(xlim=(0, 1), ylim=(-reach, reach), xlabel="$x$", ylabel="$y$")
        ax.set(xticks=[0, 0.5, 1], yticks=[-2, 0, 2])
        ax.plot(GRID, TRUTH, "--", color=PURPLE, linewidth=1.8)
        self._fit = line(ax, color=GREEN, linewidth=2.6)
        self._points = line(ax, "o", color=GREY, markeredgewidth=0)

    def legend(self) -> Self:
        """Name the two curves above the axes, and return this plot."""
        heading(self.ax, "— fit", line=1, x=1, ha="right", color=GREEN)
        heading(self.ax, "- - truth", x=1, ha="right", color=PURPLE)
        return self

    def show(self, x: Floats, y: Floats, fit: Floats, at_x: Floats | None = None) -> None:
        """Draw a sample, and a fit on GRID. A spiky fit needs its values `at_x` as well."""
        self._points.set(data=(x, y), markersize=np.clip(6 * (30 / len(x)) ** 0.25, 2.5, 7))
        places = GRID
        if at_x is not None:
            places = np.concatenate([GRID, x])
            fit = np.concatenate([fit, at_x])
        order = places.argsort()
        self._fit.set_data(places[order], np.clip(fit[order], -1e3, 1e3))
