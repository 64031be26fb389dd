"""Figures for chapter 07."""

from functools import lru_cache

import numpy as np
from ipywidgets import ValueWidget
from matplotlib.figure import Figure
from scipy.stats import norm

from .. import datasets, linear, live, neighbors, smoothing, tradeoff
from .._input.checks import Floats
from ._shared.bars import segments
from ._shared.curve_fit import GRID, TRUTH, CurveFit, excess
from ._shared.parts import area, course_figure, cursor, line, log_axis, panel, with_panel
from ._shared.text import heading, label, legend, rounded
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALE_ORANGE, PURPLE


def _samples(N: int, sigma: float, count: int) -> tuple[Floats, Floats]:
    """N evenly spaced inputs, and a column of responses for each draw of the noise."""
    x = (np.arange(N) + 0.5) / N
    noise = np.random.default_rng(0).standard_normal((N, count))
    return x, datasets.chirp_mean(x)[:, np.newaxis] + sigma * noise


def _sigma_slider(most: float) -> ValueWidget:
    return live.slider(0.5, 0, most, 0.05, label="σ")


def many_fits() -> live.LiveFigure:
    """Twenty k-NN fits around their mean, and squared bias and variance for every k."""
    most = 50

    @lru_cache(maxsize=1)
    def squared_bias(N: int) -> Floats:
        """For each k. The mean fit is the fit to data without noise."""
        x, signal = _samples(N, 0, 1)
        return excess(neighbors.KNN(min(N, most)).fit(x, signal[:, 0]).predict_each_k(GRID).T)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.65, 4.1)
        ax.set(xlim=(0, 1), ylim=(-2.6, 2.6), xlabel="$x$", ylabel="$y$", xticks=[0, 0.5, 1])
        fits = line(ax, color="#9ad0bb", linewidth=0.7)
        ax.plot(GRID, TRUTH, "--", color=PURPLE)
        mean = line(ax, color=BLUE, linewidth=2.6)
        title = heading(ax, line=1, color=GREEN)
        heading(ax, "— their expectation", color=BLUE)
        heading(ax, "- - truth", x=1, ha="right", color=PURPLE)

        errors = panel(figure, 5.6, 3.2, top=3.55)
        errors.set(ylim=(0, 0.6), xlabel="neighbours, $k$", ylabel="excess risk")
        log_axis(errors, "x", (0.9, 55), [1, 2, 5, 10, 20, 50])
        looks = ("--", BLUE), ("-.", GREEN), ("-", ORANGE)
        curves = [line(errors, style, color=colour) for style, colour in looks]
        best = line(errors, "o", color=ORANGE, markeredgecolor=INK, markersize=8, clip_on=False)
        best_text = label(errors, 52, 0.56, ha="right")
        move = cursor(errors)
        texts = legend(errors, 0.02, 1.27, {"b": BLUE, "v": GREEN, "s": ORANGE}, size=14)

        def update(k: int, N: int, sigma: float) -> dict[str, float]:
            x, Y = _samples(N, sigma, 20)
            S = neighbors.KNN(k).fit(x, Y).weights(GRID)
            signal = datasets.chirp_mean(x)
            fits.set_data(*segments(GRID, (S @ Y).T))
            mean.set_data(GRID, S @ signal)
            title.set_text(f"{k}-NN on 20 samples of {N}")

            every_k = np.arange(1, min(N, most) + 1)
            by_k = squared_bias(N), sigma**2 / every_k, squared_bias(N) + sigma**2 / every_k
            bias2, variance = np.mean(tradeoff.from_weights(S, signal, TRUTH, sigma**2), axis=1)
            numbers = {"bias2": bias2, "variance": variance, "excess": bias2 + variance}
            for i, name in enumerate(["- - bias²", "-· variance", "— their sum"]):
                curves[i].set_data(every_k, by_k[i])
                texts[i].set_text(f"{name} {list(numbers.values())[i]:.3f}")
            move(k)
            best_k = int(by_k[2].argmin()) + 1
            best.set_data([best_k], [by_k[2][best_k - 1]])
            best_text.set_text(f"● best k = {best_k}")
            return numbers | {"best_k": best_k}

        return update

    return course_figure(
        setup,
        "Twenty ragged nearest-neighbour fits scatter around a mean that is close to the truth. "
        "Beside them, variance falls with k, squared bias rises, and their sum is U-shaped.",
        k=live.slider(3, 1, most),
        N=live.slider(50, 20, 200, 10),
        sigma=_sigma_slider(1),
    )


def complexity() -> live.LiveFigure:
    """Figure 2.11, from real fits: training and test error against a polynomial's degree."""
    degrees = np.arange(21)
    on_grid = smoothing.expand(GRID, "polynomial", len(degrees))

    @lru_cache(maxsize=1)
    def experiment(N: int, sigma: float) -> tuple[Floats, Floats, Floats]:
        """Training and test errors by degree and sample, and the first sample's fits."""
        x, Y = _samples(N, sigma, 100)
        H = smoothing.expand(x, "polynomial", len(degrees))
        training = []
        test = []
        first = []
        for degree in degrees:
            model = linear.LeastSquares(intercept=False).fit(H[:, : degree + 1], Y)
            fitted, fits = (at[:, : degree + 1] @ model.coefficients for at in (H, on_grid))
            training.append(np.mean((Y - fitted) ** 2, axis=0))
            test.append(sigma**2 + np.mean((fits.T - TRUTH) ** 2, axis=1))
            first.append(fits[:, 0])
        return np.array(training), np.array(test), np.array(first)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.75, 5.0, bottom=0.85)
        ax.set(xlim=(0, 20), ylim=(0, 1.6), xticks=range(0, 21, 5), yticks=[0, 0.5, 1, 1.5])
        ax.set(xlabel="model complexity: the polynomial's degree", ylabel="mean squared error")
        legend(ax, -0.04, -0.2, {"← high bias, low variance": GREY})
        legend(ax, 1.04, -0.2, {"low bias, high variance →": GREY}, ha="right")
        pale = [line(ax, color=c, linewidth=0.7, zorder=1) for c in ("#bcd9f2", "#f8d5ab")]
        floor = line(ax, "--", color=PURPLE, linewidth=1.5)
        means = [line(ax, color=colour, linewidth=3) for colour in (BLUE, ORANGE)]
        best = line(ax, "o", color=ORANGE, markeredgecolor=INK, markersize=9, clip_on=False)
        move = cursor(ax)
        test_text = heading(ax, line=1, color=ORANGE)
        training_text = heading(ax, color=BLUE)
        heading(ax, "- - σ²", x=1, ha="right", color=PURPLE)
        plot = CurveFit(panel(figure, 6.5, 2.35, bottom=0.85), reach=2.9)
        heading(plot.ax, "One of the fits", line=1, color=GREEN)
        verdict = heading(plot.ax)

        def show_curves(N: int, sigma: float) -> None:
            for errors, some, mean in zip(experiment(N, sigma), pale, means, strict=False):
                some.set_data(*segments(degrees, np.minimum(errors[:, :15].T, 1e3)))
                mean.set_data(degrees, np.minimum(errors.mean(axis=1), 1e3))
            floor.set_data([0, 20], [sigma**2] * 2)

        def update(degree: int, N: int, sigma: float) -> dict[str, float]:
            training, test, first = experiment(N, sigma)
            training = training.mean(axis=1)
            test = test.mean(axis=1)
            x, Y = _samples(N, sigma, 100)
            lowest = int(test.argmin())
            best.set_data([lowest], [test[lowest]])
            move(degree)
            plot.show(x, Y[:, 0], first[degree])
            test_text.set_text(f"test error {rounded(test[degree])}")
            training_text.set_text(f"training error {training[degree]:.3f}")
            regime = "overfitting" if degree > lowest else "underfitting"
            verdict.set_text("the best degree" if degree == lowest else regime)
            errors = {"training_error": training[degree], "test_error": test[degree]}
            return errors | {"best_degree": lowest}

        return with_panel(show_curves, update)

    return course_figure(
        setup,
        "As the degree of a polynomial grows, training error falls steadily, while test error "
        "falls and then rises: high bias on the left, high variance on the right.",
        degree=live.slider(3, 0, 20),
        N=live.slider(40, 25, 200, 5),
        sigma=_sigma_slider(0.8),
    )


def variance_helps() -> live.LiveFigure:
    """At one point with η = 0.8: the squared error of a Gaussian estimate, and its rule's risk."""
    eta = 0.8
    values = np.linspace(-0.5, 1.5, 401)
    spreads = np.linspace(0.005, 0.5, 100)

    def risks(mean: float, sd: Floats | float) -> tuple[Floats | float, Floats]:
        return (mean - eta) ** 2 + sd**2, 1 - eta + (2 * eta - 1) * norm.cdf(0.5, mean, sd)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.3, 4.2, xlim=(-0.5, 1.5), ylim=(0, 1.2), yticks=[], xticks=[0, 0.5, 1])
        ax.set_xlabel(r"the estimate $\hat f(x)$, over many samples")
        ax.spines["left"].set_visible(False)
        ax.axvline(0.5, color=INK, linewidth=1.2)
        ax.axvline(eta, color=PURPLE, linestyle="--")
        label(ax, 0.85, 1.1, "η = 0.8", color=PURPLE)
        wrong = area(ax, facecolor=PALE_ORANGE)
        bell = line(ax, color=GREEN, linewidth=2.6)
        wrong_text = heading(ax)

        errors = panel(figure, 5.3, 3.5)
        errors.set(xlim=(0, 0.5), ylim=(0, 0.9), xlabel="standard deviation", ylabel="error")
        errors.axhline(1 - eta, color=PURPLE, linewidth=1.2)
        heading(errors, "— Bayes", line=1, x=1, ha="right", color=PURPLE)
        squared = line(errors, "--", color=BLUE)
        zero_one = line(errors, color=ORANGE, linewidth=3)
        move = cursor(errors)
        texts = heading(errors, color=BLUE), heading(errors, line=1, color=ORANGE)

        def update(sd: float, mean: float) -> dict[str, float]:
            height = np.exp(-(((values - mean) / sd) ** 2) / 2)
            left = values <= 0.5
            bell.set_data(values, height)
            wrong.set_xy([(-0.5, 0), *np.column_stack([values, height])[left], (0.5, 0)])
            for curve, y in zip((squared, zero_one), risks(mean, spreads), strict=True):
                curve.set_data(spreads, y)
            move(sd)
            mse, risk = map(float, risks(mean, sd))
            wrong_text.set_text(f"On the wrong side of 0.5: {norm.cdf(0.5, mean, sd):.0%}")
            texts[0].set_text(f"- - bias² + variance {mse:.3f}")
            texts[1].set_text(f"— error rate {risk:.3f}")
            return {"squared_error": mse, "risk": risk}

        return update

    return course_figure(
        setup,
        "An estimate is centred on the wrong side of one half. As its spread grows, its squared "
        "error rises but the error rate of its decisions falls.",
        sd=live.slider(0.1, 0.02, 0.5, 0.02, label="standard deviation"),
        mean=live.slider(0.4, 0.1, 1, 0.05),
    )
