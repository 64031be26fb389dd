"""Figures for chapter 18."""

from functools import cache, partial

import numpy as np
from matplotlib.figure import Figure

from .. import bounds, certificates, datasets, live, losses, networks
from .._input.checks import Floats
from ._shared.bars import segments
from ._shared.error_curves import training_and_risk
from ._shared.maps import PLANE, mixture_with_signs, risk_on_plane, sample
from ._shared.named_curves import NamedCurves
from ._shared.parts import course_figure, cursor, line, log_axis, panel
from ._shared.text import heading, label, legend, rounded
from ._shared.traces import Trace, Traces
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE

_PALE = "#d0d0d0"
_ERRORS = Trace("training error", BLUE, "D"), Trace("test error", ORANGE, "v")


def _error(theta: Floats, X: Floats, y: Floats) -> float:
    return losses.error_rate(y > 0, networks.scores(theta, X) > 0)


def _creases(theta: Floats) -> tuple[Floats, Floats]:
    """The lines across the plane along which each unit switches on."""
    length = np.hypot(*theta[:, :2].T)[:, np.newaxis]
    normal = theta[:, :2] / length
    nearest = -normal * theta[:, [2]] / length
    along = np.array([-8, 8])
    return segments(
        nearest[:, [0]] - normal[:, [1]] * along, nearest[:, [1]] + normal[:, [0]] * along
    )


@cache
def _digits() -> tuple[Floats, Floats, Floats]:
    """In the chapter's order: the pictures, whether each is 5 or more, and a coin flip for each."""
    (pixels, digit) = datasets.digits()
    rng = np.random.default_rng(0)
    order = rng.permutation(len(digit))
    return pixels[order], np.where(digit[order] >= 5, 1, -1), rng.choice([-1, 1], len(digit))


def relu_by_hand() -> live.LiveFigure:
    """A network built to join points on a curve, beside the units that it adds up."""
    x = np.linspace(0, 1, 1201)
    steepest = 6 * np.pi

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.7, 3.8, xlim=(0, 1), ylim=(-1.15, 1.15), xlabel="$x$")
        parts = panel(figure, 5.2, 3.6, xlim=(0, 1), ylim=(-6, 6), xlabel="$x$")
        ax.set_yticks([-1, 0, 1])
        ax.plot(x, datasets.chirp_mean(x), "--", color=PURPLE, linewidth=1.8)
        fit = line(ax, color=GREEN)
        dots = line(ax, "o", color=GREEN, markersize=5)
        units = line(parts, color=GREEN, linewidth=1.2)
        heading(ax, "- - target", line=1, color=PURPLE)
        heading(ax, "— network", line=1, x=0.45, color=GREEN)
        heading(parts, "Each unit's part of the sum", line=1)
        gap_text = heading(ax)
        count_text = heading(parts)

        def update(pieces: int) -> dict[str, float]:
            knots = np.linspace(0, 1, pieces + 1)
            theta = networks.interpolant(knots, datasets.chirp_mean(knots))
            at = np.union1d(x, knots)
            gap = np.abs(networks.scores(theta, at) - datasets.chirp_mean(at)).max()
            for artist in fit, dots:
                artist.set_data(knots, networks.scores(theta, knots))
            corners = np.column_stack([np.r_[0, knots[:-1]], np.ones(pieces + 1)])
            alone = [networks.scores([unit], at) for unit, at in zip(theta, corners, strict=True)]
            units.set_data(*segments(corners, np.array(alone) / np.sqrt(pieces + 1)))
            promise = steepest / (2 * pieces)
            gap_text.set_text(f"largest error {rounded(gap)} ≤ {rounded(promise)}")
            count_text.set_text(f"{pieces + 1} units")
            return {"largest_error": gap, "bound": promise}

        return update

    return course_figure(
        setup,
        "Straight pieces follow a curve that swings ever faster. Beside them are the ramps that "
        "add up to those pieces, one starting at each knot.",
        pieces=live.slider(6, 1, 40),
    )


_TIMES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


@cache
def _training(P: int) -> tuple[Floats, Floats, Floats]:
    """At each time: the weights, the scores over the plane, and training error and risk."""
    X = sample().X
    y = 2.0 * sample().y - 1
    path = networks.train(networks.random_start(P, 2), X, y, steps=_TIMES)
    fits = np.array([networks.scores(theta, PLANE.points) for theta in path])
    errors = [[_error(theta, X, y) for theta in path], [risk_on_plane(fit, 0) for fit in fits]]
    return path, fits, np.array(errors)


def network_training() -> live.LiveFigure:
    """A network on the mixture as it is trained, with the line on which each unit switches on."""

    def setup(figure: Figure) -> live.Update:
        plane = mixture_with_signs(figure)
        ax = panel(figure, 5.2, 3.6, top=3.5)
        creases = line(plane.ax, color=GREY, linewidth=0.6, alpha=0.6, zorder=1.2)
        title = heading(plane.ax, line=1)
        heading(plane.ax, "— where a unit switches on", color=GREY)
        log_axis(ax, "x", (0.8, 6500), [1, 10, 100, 1000], "steps $T$")
        ax.set(ylim=(-0.01, 0.7), ylabel="error rate")
        traces = training_and_risk(ax, x=1.2, below=0.05)

        def update(T: int, P: int) -> dict[str, float]:
            (path, fits, errors) = _training(P)
            now = _TIMES.index(T)
            plane.show_fit(fits[now], 0)
            creases.set_data(*_creases(path[now]))
            traces.show(np.array(_TIMES), errors, now)
            traces.say([f"{error:.3f}" for error in errors[:, now]])
            title.set_text(f"{P} units, after {T:,} step{'s' * (T > 1)}")
            return {"training_error": errors[0, now], "risk": errors[1, now]}

        return update

    return course_figure(
        setup,
        "Early in training, a network divides the mixture by a nearly straight boundary. The "
        "boundary bends only where it crosses the line of a unit.",
        T=live.steps(20, _TIMES),
        P=live.steps(64, (2, 8, 64)),
    )


_WIDTHS = (1, 2, 4, 8, 16, 32, 64, 128)


@cache
def _by_width(flipped: float) -> tuple[Floats, list[list[Floats]]]:
    """For 400 training pictures and for the others: the error and the margins at each width."""
    pixels, y, _ = _digits()
    X = pixels - pixels[:400].mean(axis=0)
    given = np.where(np.random.default_rng(1).random(400) < flipped, -y[:400], y[:400])
    starts = [networks.random_start(P, 64, seed=1) for P in _WIDTHS]
    fits = [networks.train(start, X[:400], given, 0.1, 400, batch=None) for start in starts]
    parts = (X[:400], given), (X[400:], y[400:])
    errors = np.array([[_error(theta, *part) for theta in fits] for part in parts])
    return errors, [[signs * networks.scores(theta, at) for theta in fits] for at, signs in parts]


def width_and_noise() -> live.LiveFigure:
    """Networks of growing width on 400 digits, of which a share have had their label flipped."""
    levels = np.linspace(-20, 40, 241)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.8, 3.6, top=3.5)
        spread = panel(figure, 5.3, 3.5, top=3.5)
        log_axis(ax, "x", (0.85, 150), [1, 4, 16, 64], "hidden units $P$")
        ax.set(ylim=(-0.01, 0.6), ylabel="error rate")
        traces = Traces(ax, _ERRORS)
        spread.set(xlim=(-20, 40), ylim=(-0.02, 1.02), xlabel="margin $y\\,f(x)$")
        spread.set_ylabel("share below it")
        spread.axvline(0, color=_PALE, linewidth=1.2)
        shares = line(spread, color=BLUE), line(spread, "--", color=ORANGE)
        heading(spread, "— training", color=BLUE)
        heading(spread, "- - test", x=0.5, color=ORANGE)
        title = heading(spread, line=1)

        def update(P: int, flipped: float) -> dict[str, float]:
            (errors, margins) = _by_width(flipped)
            here = _WIDTHS.index(P)
            tested = len(margins[1][here])
            band = bounds.interval(bounds.clopper_pearson, errors[1] * tested, tested)
            traces.show(np.array(_WIDTHS), errors, here, band)
            traces.say([f"{error:.3f}" for error in errors[:, here]])
            for curve, each in zip(shares, margins, strict=True):
                curve.set_data(levels, np.mean(each[here] < levels[:, np.newaxis], axis=1))
            title.set_text(f"{66 * P:,} weights, 400 points")
            return {"training_error": errors[0, here], "test_error": errors[1, here]}

        return update

    return course_figure(
        setup,
        "A few hidden units fit all 400 training digits. More units then lower the test error, "
        "although the weights far outnumber the points.",
        P=live.steps(4, _WIDTHS),
        flipped=live.steps(0.0, (0.0, 0.1, 0.2, 0.5), label="labels flipped"),
    )


_WIDE = (4, 16, 64, 256, 1024, 4096)


@cache
def _beside_its_linearisation(P: int) -> tuple[Floats, Floats, Floats, Floats]:
    """The start, the weights of the network and of its linearisation, and three distances."""
    X = sample().X
    y = 2 * sample().y - 1
    start = networks.random_start(P, 2, seed=1)
    theta = networks.train(start, X, y, 2, 100, "plain")
    linear = networks.train_linearised(start, X, y, 2, 100)
    gaps = networks.scores(theta, X) - networks.linearised_scores(linear, X, start)
    before = networks.tangent_kernel(start, X)
    after = networks.tangent_kernel(theta, X)
    distances = (
        np.linalg.norm(theta - start) / np.sqrt(P),
        np.linalg.norm(gaps) / np.sqrt(len(y)),
        np.linalg.norm(after - before) / np.linalg.norm(before),
    )
    return start, theta, linear, np.array(distances)


@cache
def _both_on_plane(P: int) -> tuple[Floats, Floats]:
    (start, theta, linear, _) = _beside_its_linearisation(P)
    points = PLANE.points
    return networks.scores(theta, points), networks.linearised_scores(linear, points, start)


def linearisation() -> live.LiveFigure:
    """A network and its linearisation, trained alike from one start, as the width grows."""
    table = np.transpose([_beside_its_linearisation(P)[-1] for P in _WIDE])

    def setup(figure: Figure) -> live.Update:
        plane = mixture_with_signs(figure)
        ax = panel(figure, 5.2, 3.6, top=3.5)
        other = plane.outline(ec=GREEN, lw=2.4, linestyle="--", zorder=3)
        heading(plane.ax, "— the network", line=1)
        heading(plane.ax, "- - its linearisation", color=GREEN)
        log_axis(ax, "x", (3.3, 5000), [4, 64, 1024], "hidden units $P$")
        log_axis(ax, "y", (0.004, 4), [0.01, 0.1, 1])
        ax.plot([64, 4096], [2.4, 0.3], color=_PALE, linewidth=1.5)
        label(ax, 500, 1.05, "slope −½", color=GREY, size=12)
        looks = {"— a unit moves": BLUE, "- - scores differ": GREEN, "-· kernel changes": INK}
        curves = NamedCurves(partial(line, ax), looks, legend(ax, 0, 1.3, looks, size=14))
        move = cursor(ax)

        def update(P: int) -> dict[str, float]:
            network, linear = _both_on_plane(P)
            plane.show_fit(network, 0)
            other.set_path(PLANE.above(linear, 0))
            curves.show(_WIDE, table, here := table[:, _WIDE.index(P)])
            move(P)
            return dict(zip(("moved", "score_gap", "kernel_change"), here, strict=True))

        return update

    return course_figure(
        setup,
        "With four hidden units, a network and its linearisation have quite different boundaries. "
        "Three measures of their distance fall as the width grows.",
        P=live.steps(4, _WIDE),
    )


_CASES = ("random start", "learned", "random start, coin flips")
_DISTANCES = (0, 0.2, 0.4, 0.6, 0.8, 1, 1.25, 1.5, 2)
_SPREADS = (0.5, 0.75, 1, 1.25)
_TRIALS = 20_000


@cache
def _trained(case: str) -> tuple[certificates.Gaussian, certificates.Gaussian, slice, Floats]:
    """The prior at one of the listed scales, its Q, the rows that Q saw, and all the labels."""
    (X, y, coins) = _digits()
    start = networks.random_start(32, 64)
    prior = certificates.Gaussian(start, 1)
    rows = slice(1400)
    if case == "learned":
        centre = networks.train(start, X[:700], y[:700])
        prior = certificates.Gaussian(centre, 0.03)
        rows = slice(700, 1400)
    labels = coins if case == _CASES[2] else y
    return prior, certificates.train_posterior(prior, X[rows], labels[rows]), rows, labels


@cache
def _along_the_way(case: str, spread: float) -> Floats:
    """For each distance: the bound, the test error, the training error, and KL/N."""
    (prior, best, rows, y) = _trained(case)
    X = _digits()[0]
    columns = []
    N = len(y[rows])
    settings = len(_DISTANCES) * len(_SPREADS)
    for distance in _DISTANCES:
        mean = prior.mean + distance * (best.mean - prior.mean)
        Q = certificates.Gaussian(mean, spread * best.sd)
        errors = certificates.count_errors(Q, X[rows], y[rows], _TRIALS)
        test = certificates.count_errors(Q, X[1400:], y[1400:], _TRIALS // 4) / (_TRIALS // 4)
        KL = certificates.divergence(Q, prior)
        priors = len(certificates.SCALES)
        top = certificates.bound(
            errors, _TRIALS, N, divergence=KL, priors=priors, posteriors=settings
        )
        columns.append([float(top), test, errors / _TRIALS, KL / N])
    return np.transpose(columns)


def network_certificate() -> live.LiveFigure:
    """The two terms of a network's PAC-Bayes bound, as Q is moved and narrowed by hand."""

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.8, 3.5, top=3.5)
        terms = panel(figure, 5.3, 3.5, top=3.5)
        ax.set(xlim=(-0.03, 2.03), ylim=(0, 1), xlabel="distance of $Q$ from the prior")
        ax.set(ylabel="error rate", yticks=[0, 0.25, 0.5, 0.75, 1])
        ax.axhline(0.5, color=_PALE, linewidth=1.2)
        looks = {"— bound": GREEN, "- - test error": ORANGE, "— training error": BLUE}
        curves = NamedCurves(partial(line, ax), looks, legend(ax, 0, 1.3, looks, size=14))
        curves.lines[1].set_zorder(2.1)  # the dashes show where the two errors coincide
        move = cursor(ax)

        terms.set(xlim=(-0.05, 1.35), ylim=(-0.06, 0.56), xlabel="divergence per point, KL$/N$")
        terms.set(ylabel="training error of $Q$")
        for top in 0.3, 0.5, 0.7:
            errors = np.linspace(0, top, 60)
            terms.plot(bounds.kl(errors, top), errors, color=GREEN, linewidth=1, alpha=0.7)
            label(terms, -np.log(1 - top), -0.042, f"{top:g}", color=GREEN, size=12, ha="center")
        path = line(terms, ".-", color=INK, linewidth=1.2)
        dot = line(terms, "o", color=GREEN, markersize=11, markeredgecolor="white")
        heading(terms, "— lines of equal bound", color=GREEN)
        title = heading(terms, line=1)

        def update(distance: float, spread: float, prior: str) -> dict[str, float]:
            _, _, rows, y = _trained(prior)
            table = _along_the_way(prior, spread)
            N = len(y[rows])
            top, test, training, per_point = here = table[:, _DISTANCES.index(distance)]
            curves.show(_DISTANCES, table[:3], here[:3])
            move(distance)
            path.set_data(table[3], table[2])
            dot.set_data([per_point], [training])
            title.set_text(f"KL = {rounded(N * per_point)}, N = {N:,}")
            errors = {"training_error": training, "test_error": test}
            return errors | {"divergence": N * per_point, "bound": top}

        return update

    return course_figure(
        setup,
        "As a cloud of networks moves away from its prior, its training error falls and its "
        "divergence grows. Between the two, the bound dips well below one half.",
        distance=live.steps(0.4, _DISTANCES),
        spread=live.steps(1, _SPREADS),
        prior=live.choice(_CASES),
    )
