"""The sliders that many figures have."""

from ipywidgets import ValueWidget

from ... import live


def seed_slider(start: int = 0) -> ValueWidget:
    """Return a slider for the seed of a random sample."""
    return live.slider(start, 0, 30)


def delta_slider() -> ValueWidget:
    """Return a slider for δ, the probability that a bound fails."""
    return live.steps(0.05, (1e-6, 1e-4, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5), label="δ")


def count_slider(start: int, low: int, high: int) -> ValueWidget:
    """Return a logarithmic slider of whole numbers, with ten steps to each factor of ten."""
    return live.log_slider(start, low, high, 10**0.1, whole=True)


def threshold_slider() -> ValueWidget:
    """Return a slider for the threshold above which a fit says class 1."""
    return live.slider(0.5, 0.05, 0.95, 0.05)
