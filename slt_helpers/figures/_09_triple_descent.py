"""Figures for chapter 09."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from ipywidgets import ValueWidget
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from .. import descent, live
from .._input.checks import Floats
from ._shared.parts import area, course_figure, cursor, line, log_axis, panel, with_panel
from ._shared.text import heading, label, rounded
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALE_BLUE

_RATIOS = np.geomspace(0.1, 100, 601)
_RIDGES = (1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1)
_NOISES = (0, 0.1, 0.25, 0.5, 1, 2, 5, 10)
_INPUTS = 50
_FITS = 3  # D in the simulations, and the fits at each size


def triple_descent() -> live.LiveFigure:
    """The excess risk of random features against P, against N, and over both."""
    simulated: dict[tuple[str, str, float], tuple[Floats, Floats]] = {}  # 160 small tables at most

    def simulate(P: float, N: float, activation: str, **_: float) -> None:
        for cut in (activation, "P", N), (activation, "N", P):
            simulated[cut] = _simulated_cut(*cut)

    controls = _controls()
    simulate(**{name: control.value for name, control in controls.items()})
    shades = ListedColormap(colormaps["magma_r"](0.85 * np.linspace(0, 1, 256) ** 1.8))
    coarse = _RATIOS[::5]

    def setup(figure: Figure) -> live.Update:
        cuts = {"P": panel(figure, 0.8, 2.45), "N": panel(figure, 3.4, 2.45)}
        parts = {}
        for name, ax in cuts.items():
            _risk_axes(ax, name)
            curve = line(ax, color=ORANGE, linewidth=3)
            dots = line(ax, "o", color=INK, markersize=3.5, markeredgewidth=0)
            title = heading(ax, line=1)
            note = heading(ax, size=12, color=GREY)
            parts[name] = curve, dots, cursor(ax), title, note
        cuts["N"].set(ylabel="", yticklabels=[])

        plane = panel(figure, 6.55, 2.3, top=2.85)
        scale = panel(figure, 6.55, 2.3, 3.45, 3.6)
        image = plane.imshow([[0]], origin="lower", extent=(-1.0125, 2.0125) * 2, aspect="auto")
        image.set_interpolation("none")
        for axis in plane.xaxis, plane.yaxis:
            axis.set_ticks([-1, 0, 1], ["0.1", "1", "10"])
        plane.set(xlabel="$P/D$", xlim=(-1, 2), ylim=(-1, 2))
        plane.set_ylabel("$N/D$", labelpad=-4)
        cross = line(plane, ":", color=INK, linewidth=1.5)
        scale.imshow([np.linspace(0, 1, 256)], shades, extent=(-2.2, 1.4, 0, 1), aspect="auto")
        scale.set(yticks=[])
        scale.set_xticks([-2, -1, 0, 1], ["0.01", "0.1", "1", "10"])
        risk_text = heading(scale, line=1.5, color=ORANGE)

        def show_map(ridge: float, activation: str, noise: float) -> None:
            risks = _risk(ridge, activation, noise)(coarse, coarse[:, np.newaxis])
            image.set_data(shades((np.log10(risks) + 2.2) / 3.6, bytes=True))

        def update(
            N: float, P: float, activation: str, noise: float, ridge: float
        ) -> dict[str, float]:
            risk = _risk(ridge, activation, noise)
            for name, here, fixed, ratios in ("P", P, N, (_RATIOS, N)), ("N", N, P, (P, _RATIOS)):
                curve, dots, move, title, note = parts[name]
                curve.set_data(_RATIOS, risk(*ratios))
                move(here)
                title.set_text(f"{'N' if name == 'P' else 'P'}/D = {fixed:g}")
                if found := simulated.get((activation, name, fixed)):
                    dots.set_data(found[0], found[1][:, _RIDGES.index(ridge), _NOISES.index(noise)])
                dots.set_visible(bool(found))
                note.set_text(f"● real fits, D = {_INPUTS}" if found else "not simulated yet")
            x, y = np.log10([P, N])
            cross.set_data([x, x, np.nan, -1, 2], [-1, 2, np.nan, y, y])
            risk_text.set_text(f"excess risk {rounded(float(risk(P, N)))}")
            return {"excess": float(risk(P, N))}

        return with_panel(show_map, update)

    return course_figure(
        setup,
        "Against the number of features the risk has one peak. Against the number of points it "
        "has two, at N = D and N = P. A map over both shows them as a level and a diagonal ridge.",
        **controls,
        buttons={"Simulate": simulate},
    )


def spectrum() -> live.LiveFigure:
    """The eigenvalues of the features, and the part of the risk that each kind of error causes."""
    values = np.geomspace(1e-9, 100, 900)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.75, 4.2)
        log_axis(ax, "x", (5e-9, 30), [1e-8, 1e-6, 1e-4, 0.01, 1])
        ax.set(ylim=(0, 2.1), xlabel="eigenvalue", ylabel="how densely they lie")
        ax.set_yticks(np.sqrt([0, 0.1, 1, 2, 4]), ["0", "0.1", "1", "2", "4"])
        density = area(ax, facecolor=PALE_BLUE, edgecolor=BLUE, linewidth=1.8)
        ridge_line = ax.axvline(1, color=GREY, linestyle="--", linewidth=1.6)
        title = heading(ax, line=1)
        heading(ax, "- - the ridge λ", color=GREY)

        errors = panel(figure, 5.85, 3.0)
        _risk_axes(errors, "N")
        curves = line(errors, "--", color=BLUE), line(errors, color=GREEN, linewidth=2.6)
        texts = heading(errors, color=BLUE), heading(errors, line=1, color=GREEN)
        move = cursor(errors)

        def update(
            N: float, P: float, activation: str, noise: float, ridge: float
        ) -> dict[str, float]:
            heights = descent.random_features_spectrum(values, P, N, activation=activation)
            outline = np.pad(values, 1, "edge"), np.pad(np.sqrt(heights), 1)
            density.set_xy(np.column_stack(outline))
            ridge_line.set_xdata([ridge] * 2)
            title.set_text(f"N/D = {N:g}, P/D = {P:g}")
            both = np.array([[0], [noise]])
            quiet, noisy = _risk(ridge, activation, both)(P, np.append(_RATIOS, N))
            parts = {"without noise": quiet, "added by noise": noisy - quiet}
            for i, (name, risks) in enumerate(parts.items()):
                curves[i].set_data(_RATIOS, np.maximum(risks[:-1], 1e-30))
                texts[i].set_text(f"{'—' if i else '- -'} {name} {rounded(risks[-1])}")
            move(N)
            return {"without_noise": quiet[-1], "from_noise": noisy[-1] - quiet[-1]}

        return update

    return course_figure(
        setup,
        "The eigenvalues form two groups, large ones from the linear part of the activation and "
        "small ones from the rest. Noise adds two peaks to the risk; without it there is one.",
        **_controls(),
    )


def how_linear() -> live.LiveFigure:
    """An activation that bends from |z| through ReLU to z, and the peaks that it makes."""
    z = np.array([-3, 0, 3])

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.7, 2.9)
        ax.set(xlim=(-3, 3), ylim=(-3.1, 3.1), yticks=[-2, 0, 2])
        ax.set(xlabel="$z$", ylabel=r"$\varphi(z)$")
        ax.grid(color="#ececec")
        straight = line(ax, "--", color=BLUE)
        bent = line(ax, color=INK, linewidth=3)
        share_text = heading(ax, line=1)
        heading(ax, "- - its linear part", color=BLUE)
        errors = panel(figure, 4.6, 4.2)
        _risk_axes(errors, "N")
        for at, name in (1, "N = D"), (10, "N = P"):
            errors.axvline(at, color="#e2e2e2", linewidth=4, zorder=1)
            label(errors, at, 0.004, name, ha="center", color=GREY, zorder=1.5)
        curve = line(errors, color=ORANGE, linewidth=3)
        texts = heading(errors, line=1, color=ORANGE), heading(errors, color=ORANGE)

        def update(slope: float, noise: float, ridge: float) -> dict[str, float]:
            def activation(z: Floats) -> Floats:
                return np.maximum(z, slope * z)

            mean, linear, nonlinear = descent.activation_moments(activation)
            risks = _risk(ridge, activation, noise)(10, _RATIOS)
            bent.set_data(z, activation(z))
            straight.set_data(z, mean + np.sqrt(linear) * z)
            curve.set_data(_RATIOS, risks)
            share = linear / (linear + nonlinear)
            (at_D, at_P) = np.interp([1, 10], _RATIOS, risks)
            share_text.set_text(f"{share:.1%} linear")
            texts[0].set_text(f"at N = D: {rounded(at_D)}")
            texts[1].set_text(f"at N = P: {rounded(at_P)}")
            return {"linear_share": share, "at_N_equal_D": at_D, "at_N_equal_P": at_P}

        return update

    controls = _controls()
    return course_figure(
        setup,
        "The ReLU activation is 73 percent linear, and its risk has one peak, at N = P.",
        slope=live.slider(0.0, -1, 1, 0.05, label="slope on the left"),
        **{name: controls[name] for name in ("noise", "ridge")},
    )


_STOPS = (0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20)


def _controls() -> dict[str, ValueWidget]:
    return {
        "N": live.steps(4, _STOPS, label="N/D"),
        "P": live.steps(10, _STOPS, label="P/D"),
        "activation": live.choice(descent.ACTIVATIONS),
        "noise": live.steps(5, _NOISES, label="σ²"),
        "ridge": live.steps(1e-4, _RIDGES, label="λ"),
    }


def _risk(ridge: float, activation: Any, noise: Floats | float) -> partial[Floats]:
    """The excess risk as a function of P/D and N/D."""
    model = {"ridge": ridge, "activation": activation, "noise_variance": noise}
    return partial(descent.random_features_risk, **model)


def _risk_axes(ax: Axes, along: str) -> None:
    log_axis(ax, "x", (0.1, 100), [0.1, 1, 10], f"${along}/D$")
    log_axis(ax, "y", (0.003, 130), [0.01, 0.1, 1, 10, 100], "excess risk")
    ax.yaxis.labelpad = -4


@lru_cache(maxsize=2)
def _simulated_cut(activation: str, along: str, fixed: float) -> tuple[Floats, Floats]:
    """Real fits as P/D or N/D varies and the other is fixed: the ratios, and risks by λ and σ²."""
    ratios = np.repeat(np.unique([0.2, 0.5, 1, 2, 3, 6, 16, 30, fixed]), _FITS)
    risks = [
        descent.simulate_random_features(
            *((ratio, fixed) if along == "P" else (fixed, ratio)),
            ridge=np.array(_RIDGES)[:, np.newaxis],
            activation=activation,
            noise_variance=_NOISES,
            inputs=_INPUTS,
            seed=seed,
        )
        for seed, ratio in enumerate(live.progress(ratios, f"Fitting along {along}"))
    ]
    return ratios, np.array(risks)
