"""Figures for chapter 06."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import norm

from .. import datasets, linear, live, losses, penalized, smoothing
from .._input.checks import Floats
from ._shared.bars import segments, stem_segments
from ._shared.curve_fit import GRID, TRUTH, CurveFit, excess
from ._shared.maps import PLANE, ClassMap, risk_on_plane, sample
from ._shared.parts import course_figure, line, panel, with_panel
from ._shared.sliders import seed_slider
from ._shared.text import heading, label, legend, rounded
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE


def basis_fit() -> live.LiveFigure:
    """A family of basis functions, and the least squares combination of them."""
    on_grid = lru_cache(maxsize=1)(partial(smoothing.expand, GRID))

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.75, 3.2)
        ax.set(xlim=(0, 1), ylim=(-1.1, 1.1), xlabel="$x$", xticks=[0, 0.5, 1], yticks=[-1, 0, 1])
        ax.set_ylabel("$z_j(x)$")
        family = line(ax, color="#8fbfe8", linewidth=1.2)
        one = line(ax, color=BLUE, linewidth=3)
        title = heading(ax)
        plot = CurveFit(panel(figure, 4.7, 4.1)).legend()
        training_text = heading(plot.ax, line=1, color=BLUE)
        excess_text = heading(plot.ax, color=ORANGE)

        def show_basis(basis: str, P: int) -> None:
            H = on_grid(basis, P)
            family.set_data(*segments(GRID[::2], H[::2].T))
            one.set_data(GRID, H[:, P // 2])
            title.set_text(f"The {basis} basis, P = {P}")

        def update(P: int, basis: str, N: int, seed: int) -> dict[str, float]:
            x, y = datasets.chirp(N, seed)
            H = smoothing.expand(x, basis, P)
            model = linear.LeastSquares(intercept=False).fit(H, y)
            fit = model.predict(on_grid(basis, P))
            training = losses.squared(y, model.predict(H)).mean()
            plot.show(x, y, fit)
            training_text.set_text(f"training error {training:.3f}")
            excess_text.set_text(f"excess risk {rounded(excess(fit).item())}")
            return {"training_error": training, "excess": excess(fit).item()}

        return with_panel(show_basis, update)

    return course_figure(
        setup,
        "Six polynomial basis functions, and their least squares combination, which follows the "
        "calm part of the true curve and misses the lively part.",
        P=live.slider(6, 1, 20),
        basis=live.choice(smoothing.BASES),
        N=live.slider(50, 20, 400, 10),
        seed=seed_slider(6),
    )


def kernels() -> live.LiveFigure:
    """Kernel regression and a kernel density estimate, from one sample with two clusters."""
    centres = np.array([0.3, 0.75])
    spreads = np.array([0.12, 0.06])
    density = norm.pdf(GRID[:, np.newaxis], centres, spreads).mean(axis=1)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.65, 3.7)
        ax.set(xlim=(0, 1), ylim=(-0.3, 6), xlabel="$x$", ylabel="density", xticks=[0, 0.5, 1])
        ax.plot(GRID, density, "--", color=PURPLE, linewidth=1.8)
        rug = line(ax, "|", color=GREY, markersize=9)
        estimate = line(ax, color=GREEN, linewidth=2.6)
        heading(ax, "Where the inputs lie", line=1)
        density_text = heading(ax, color=ORANGE)
        plot = CurveFit(panel(figure, 5.1, 3.7))
        heading(plot.ax, "The average response there", line=1)
        kernel = line(plot.ax, color=BLUE, linewidth=1.6)
        excess_text = heading(plot.ax, color=ORANGE)
        legend(plot.ax, 0.03, 0.98, {"— the kernel at x = 0.5": BLUE})

        def update(bandwidth: float, N: int, seed: int) -> dict[str, float]:
            draws = np.random.default_rng(seed).standard_normal((N, 2))
            cluster = np.arange(N) % 2
            x = centres[cluster] + spreads[cluster] * draws[:, 0]
            y = datasets.chirp_mean(x) + 0.3 * draws[:, 1]
            guess = smoothing.kernel_density(GRID, x, bandwidth)
            fit = smoothing.KernelRegression(bandwidth).fit(x, y).predict(GRID)
            errors = {
                "density_error": losses.squared(density, guess).mean(),
                "excess": np.average(losses.squared(TRUTH, fit), weights=density),
            }
            rug.set_data(x, np.full(N, -0.13))
            estimate.set_data(GRID, guess)
            plot.show(x, y, fit)
            kernel.set_data(GRID, 0.6 * np.exp(-(((GRID - 0.5) / bandwidth) ** 2) / 2) - 2.25)
            density_text.set_text(f"squared error {errors['density_error']:.3f}")
            excess_text.set_text(f"excess risk {errors['excess']:.3f}")
            return errors

        return update

    return course_figure(
        setup,
        "With a wide kernel, the density estimate blurs two clusters of inputs together and the "
        "regression flattens the peaks of the true curve.",
        bandwidth=live.log_slider(0.1, 10**-2.7, 1, 10**0.1, label="bandwidth h"),
        N=live.slider(100, 20, 600, 20),
        seed=seed_slider(),
    )


def penalties() -> live.LiveFigure:
    """Ridge and the lasso on 40 cosines, and the smoothing spline."""
    order = np.arange(1, 41)
    cosines = smoothing.expand(GRID, "cosine", 41)[:, 1:]

    def amplitudes(curve: Floats) -> Floats:
        return 2 * curve @ cosines / len(GRID)

    def setup(figure: Figure) -> live.Update:
        plot = CurveFit(panel(figure, 0.65, 4.1)).legend()
        training_text = heading(plot.ax, line=1, color=BLUE)
        excess_text = heading(plot.ax, color=ORANGE)
        ax = panel(figure, 5.65, 3.15)
        ax.set(xlim=(0, 41), ylim=(-0.85, 0.85), yticks=[-0.5, 0, 0.5], xlabel="$j$")
        ax.set_ylabel(r"amount of $\cos\, j\pi x$")
        ax.axhline(0, color=GREY, linewidth=0.8)
        stems = line(ax, color=GREEN, linewidth=3, solid_capstyle="butt")
        ax.plot(order, amplitudes(TRUTH), "o", color=PURPLE, markersize=4, markerfacecolor="none")
        heading(ax, "■ fit", color=GREEN)
        heading(ax, "○ truth", x=0.3, color=PURPLE)
        count_text = heading(ax, line=1)

        def update(penalty: float, method: str, N: int, seed: int) -> dict[str, float]:
            x, y = datasets.chirp(N, seed)
            if method == "smoothing spline":
                spline = smoothing.SmoothingSpline(penalty).fit(x, y)
                fitted = spline.predict(x)
                fit = spline.predict(GRID)
            else:
                H = smoothing.expand(x, "cosine", 41)[:, 1:]
                learner = penalized.Ridge if method == "ridge" else penalized.Lasso
                model = learner(penalty).fit(H, y)
                fitted = model.predict(H)
                fit = model.predict(cosines)
            amounts = amplitudes(fit)
            training = losses.squared(y, fitted).mean()
            used = int(np.sum(np.abs(amounts) > 1e-12))
            plot.show(x, y, fit)
            stems.set_data(*stem_segments(order, amounts))
            training_text.set_text(f"training error {training:.3f}")
            excess_text.set_text(f"excess risk {rounded(excess(fit).item())}")
            count_text.set_text("" if "spline" in method else f"{used} of 40 are not zero")
            return {"training_error": training, "excess": excess(fit).item()}

        return update

    return course_figure(
        setup,
        "With a small ridge penalty, a sum of forty cosines swings wildly between the points. "
        "Bars show its coefficients beside the true ones.",
        penalty=live.log_slider(0.1, 1e-7, 1e4, 10**0.25, label="λ"),
        method=live.choice(["ridge", "lasso", "smoothing spline"]),
        N=live.slider(40, 20, 100, 5),
        seed=seed_slider(6),
    )


def logistic_map() -> live.LiveFigure:
    """Logistic regression on the mixture, with a grid of radial features and a ridge penalty."""

    def features(X: Floats, size: int) -> Floats:
        return smoothing.expand((X - [-3.2, -2.55]) / [8.05, 6.35], "radial", size)

    on_plane = lru_cache(maxsize=1)(lambda size: features(PLANE.points, size))
    posterior = sample().mixture.posterior(PLANE.points)

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.65, 4.05)).legend()
        plane.outline(ec=PURPLE, lw=1.6, ls="--").set_path(PLANE.above(posterior, 0.5))
        title = heading(plane.ax, line=1)
        risk_text = heading(plane.ax, color=ORANGE)
        ax = panel(figure, 5.6, 3.2)
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        ax.set(xlabel=r"true probability $\eta(x)$", ylabel="fitted probability")
        ax.plot([0, 1], [0, 1], "--", color=PURPLE, linewidth=1.6)
        cloud = line(ax, "o", color=GREEN, markersize=3.5, markeredgewidth=0, alpha=0.6)
        heading(ax, "At 400 new points", line=1)
        new = sample().mixture.sample(400, seed=1000)
        eta = new.mixture.posterior(new.X)
        entropy_text = heading(ax, color=ORANGE)

        def update(size: int, penalty: float, N: int) -> dict[str, float]:
            data = sample(N, 0)
            model = penalized.Logistic(penalty).fit(features(data.X, size), data.y)
            intercept = model.coefficients[0]
            slopes = model.coefficients[1:]
            fit, odds = (intercept + H @ slopes for H in (on_plane(size), features(new.X, size)))
            entropy = np.mean(np.logaddexp(0, odds) - eta * odds)
            risk = risk_on_plane(fit, 0)
            plane.show_points(data.X, data.y)
            plane.show_fit(fit, 0)
            cloud.set_data(eta, expit(odds))
            title.set_text(f"{size} × {size} bumps, N = {N}")
            risk_text.set_text(f"risk {risk:.3f}")
            entropy_text.set_text(f"cross-entropy {entropy:.3f}")
            return {"risk": risk, "cross_entropy": entropy}

        return update

    return course_figure(
        setup,
        "Logistic regression on 64 bumps draws a boundary close to the Bayes boundary. Beside it, "
        "its fitted probabilities lie near the true ones.",
        penalty=live.log_slider(0.01, 1e-6, 10, 10**0.5, label="λ"),
        size=live.slider(8, 2, 10),
        N=live.slider(200, 50, 600, 50),
    )


_CELLS = 20
_REACH = 1.7  # squares along an edge, and the heights that are drawn
_SHADES = LinearSegmentedColormap.from_list("height", ["#5aa98c", "#d5efe3", "#fffbe8"])


def surface() -> live.LiveFigure:
    """Figure 2.10: a surface fitted by least squares, with the points and their residuals."""
    mesh = np.mgrid[0 : 1 : (_CELLS + 1) * 1j, 0 : 1 : (_CELLS + 1) * 1j].reshape(2, -1).T
    lower_left = (np.arange(_CELLS)[:, np.newaxis] * (_CELLS + 1) + np.arange(_CELLS)).ravel()
    squares = lower_left[:, np.newaxis] + [0, 1, _CELLS + 2, _CELLS + 1]
    middles = mesh[squares].mean(axis=1)
    floor = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])

    @lru_cache(maxsize=1)
    def fit(
        basis: str, size: int, N: int
    ) -> tuple[Floats, Floats, Floats, Floats, dict[str, float]]:
        X, y = datasets.hills(N, seed=0)
        H, on_mesh, on_middles = (smoothing.expand(at, basis, size) for at in (X, mesh, middles))
        model = linear.LeastSquares(intercept=False).fit(H, y)
        excess = losses.squared(datasets.hills_mean(middles), model.predict(on_middles)).mean()
        rss = losses.squared(y, model.predict(H)).sum()
        numbers = {"features": H.shape[1], "rss": rss, "excess": excess}
        return X, y, model.predict(H), model.predict(on_mesh), numbers

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 2.5, 6.4, bottom=0.05, top=4.45, xlim=(-0.86, 0.86), ylim=(-0.8, 0.76))
        ax.set_axis_off()
        frame = line(ax, color=GREY, linewidth=1.2, zorder=0)
        names = [label(ax, 0, 0, n, ha="center", va="center", size=15) for n in ("x₁", "x₂", "y")]
        tiles = PolyCollection([], edgecolors="#3f7d66", linewidths=0.5, alpha=0.68, zorder=2)
        ax.add_collection(tiles, autolim=False)
        layers = [  # the points below the surface show through it
            (
                line(ax, color=c, linewidth=1.3, zorder=z),
                line(ax, m, color=c, markersize=6, zorder=z),
            )
            for m, c, z in (("v", BLUE, 1), ("o", ORANGE, 3))
        ]
        side = panel(figure, 0.15, 2.3, top=4.3)
        side.set_axis_off()
        texts = legend(side, 0, 1, {"features": INK, "rss": INK, "excess": INK}, size=14)
        legend(side, 0, 0.7, {"● above the surface": ORANGE, "▼ below it": BLUE})

        (warning,) = legend(side, 0, 0.5, {f"cut off beyond y = ±{_REACH}": GREY}, size=12)

        def update(view: int, basis: str, size: int, N: int) -> dict[str, float]:
            X, y, fitted, heights, numbers = fit(basis, size, N)
            c = np.cos(np.radians(view))
            s = np.sin(np.radians(view))

            def on_screen(at: Floats, height: Floats | float) -> tuple[Floats, Floats]:
                across, depth = ((at - 0.5) @ [[c, -s], [s, c]]).T
                return across, 0.38 * depth + 0.27 * np.clip(height, -_REACH, _REACH)

            far_first = squares[np.argsort(-on_screen(middles, 0)[1], kind="stable")]
            tiles.set_verts(np.column_stack(on_screen(mesh, heights))[far_first])
            tiles.set_facecolor(_SHADES(heights[far_first].mean(axis=1) / 2.2 + 0.45))
            for (residuals, dots), chosen in zip(layers, (y < fitted, y >= fitted), strict=True):
                across, up = on_screen(X[chosen], y[chosen])
                dots.set_data(across, up)
                ends = np.column_stack([up, on_screen(X[chosen], fitted[chosen])[1]])
                residuals.set_data(*segments(across[:, np.newaxis], ends))

            across, up = on_screen(floor, -_REACH)
            left = across.argmin()
            top = float(on_screen(floor[left], 1.3)[1])
            frame.set_data([*across, np.nan, *across[[left, left]]], [*up, np.nan, up[left], top])
            sides = np.array([[0.5, 0.5 - 0.62 * np.sign(c)], [0.5 + 0.62 * np.sign(s or 1), 0.5]])
            places = [*np.column_stack(on_screen(sides, -_REACH)), (across[left], top + 0.06)]
            for name, (at_x, at_y) in zip(names, places, strict=True):
                name.set(x=at_x, y=at_y)
            warning.set_visible(bool(np.abs(heights).max() > _REACH))
            texts[0].set_text(f"{numbers['features']} basis function{'s' * (size > 1)}")
            texts[1].set_text(f"RSS {numbers['rss']:.2f}")
            texts[2].set_text(f"excess risk {rounded(numbers['excess'])}")
            return numbers

        return update

    return course_figure(
        setup,
        "A smooth surface with a hill and a hollow, over two inputs. Each of eighty simulated "
        "points is joined to it by an upright line, its residual.",
        view=live.slider(30, -180, 180, 5),
        basis=live.choice(["radial", "polynomial", "spline"]),
        size=live.slider(4, 1, 7),
        N=live.slider(80, 50, 300, 10),
    )
