"""The usual way: `interact`, a scikit-learn refit and a new pyplot figure at every step."""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import IntSlider, interact
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import datasets

DATA = datasets.esl_mixture()


def draw(k: int) -> Figure:
    """Draw one k-NN map on a 150 x 150 grid, at the size and pixel density of a live figure."""
    x1, x2 = np.meshgrid(np.linspace(-3.2, 4.85, 150), np.linspace(-2.55, 3.8, 150))
    model = KNeighborsClassifier(k).fit(DATA.X, DATA.y)
    grid = np.column_stack([x1.ravel(), x2.ravel()])
    fit = model.predict_proba(grid)[:, 1].reshape(x1.shape)
    figure, ax = plt.subplots(figsize=(9, 4.5), dpi=200)
    ax.contourf(x1, x2, fit, [-1, 0.5, 2], colors=["#e0eefa", "#fdebd2"])
    ax.contour(x1, x2, fit, [0.5], colors="black")
    ax.scatter(DATA.X[:, 0], DATA.X[:, 1], c=np.where(DATA.y, "#dd7200", "#1f77c4"))
    ax.set_title(f"k = {k}")
    return figure


def show() -> None:
    """Show the map under a slider for k. Call this in a notebook."""

    def step(k: int) -> None:
        draw(k)
        plt.show()

    interact(step, k=IntSlider(15, min=1, max=200))
