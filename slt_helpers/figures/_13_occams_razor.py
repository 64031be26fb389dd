"""Figures for chapter 13."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from scipy.special import ndtr

from .. import bounds, live, penalized, trees
from .._input.checks import Floats, Ints
from ._shared.bars import segments
from ._shared.maps import ClassMap, polygons, sample
from ._shared.named_curves import NamedCurves
from ._shared.parts import course_figure, cursor, line, log_axis, panel
from ._shared.sliders import delta_slider
from ._shared.text import heading, label, legend, rounded
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE

_QUESTIONS = [(j, cut) for j in (0, 1) for cut in np.linspace(-2, 4, 16).round(1).tolist()]
_SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)
_MOST = 40


@lru_cache(maxsize=len(_SIZES))
def _prunings(N: int) -> tuple[list[trees.Tree], Ints, Floats]:
    """The best cut of each size of one large tree, with their training errors and true risks."""
    data = sample(N, 0)
    cuts = trees.Tree(_QUESTIONS, 60).fit(data.X, data.y).prunings()[: _MOST + 1]
    risks = [data.mixture.box_risk(*cut.boxes()) for cut in cuts]
    return cuts, np.array([cut.root.errors for cut in cuts]), np.array(risks)


def _show_sample(plane: ClassMap, N: int) -> None:
    """The first 1,000 points at most: more would hide the map."""
    data = sample(min(N, 1000), 0)
    plane.show_points(data.X, data.y)


class _Partition:
    """A tree's boxes over the first points of its sample."""

    def __init__(self, figure: Figure) -> None:
        for N in _SIZES:  # now, so that the slider need not wait
            _prunings(N)
        self.plane = ClassMap(panel(figure, 0.6, 3.7))
        self.plane.legend()
        self.plane.region.set_linewidth(0)
        self._walls = self.plane.outline(ec=INK, lw=1.3, zorder=3)

    def show(self, tree: trees.Tree, N: int) -> None:
        low, high, says = tree.boxes()
        (a, b) = np.clip(low, -9, 9).T
        (c, d) = np.clip(high, -9, 9).T
        boxes = np.array([[a, b], [c, b], [c, d], [a, d]]).transpose(2, 0, 1)
        self.plane.region.set_path(polygons(list(boxes[says == 1])))
        self._walls.set_path(polygons(list(boxes)))
        _show_sample(self.plane, N)


def _laid_out(root: trees.Node) -> list[tuple[trees.Node, float, int, float]]:
    """Each node with its place across, its depth, and its parent's place. Leaves are 2 apart."""

    def place(node: trees.Node, left: int, depth: int, parent: float) -> None:
        x = left + (2 * node.children[0].splits + 1 if node.children else 0)
        found.append((node, x, depth, x if depth == 0 else parent))
        for child, start in zip(node.children, (left, x + 1), strict=False):
            place(child, start, depth + 1, x)

    found: list[tuple[trees.Node, float, int, float]] = []
    place(root, 0, 0, 0)
    return found


def tree() -> live.LiveFigure:
    """A decision tree, its partition of the plane, and the length of its code."""

    def setup(figure: Figure) -> live.Update:
        partition = _Partition(figure)
        ax = panel(figure, 4.6, 4.3, bottom=0.35)
        ax.set(xlim=(-0.1, 1.1), ylim=(1.05, -0.12))
        ax.set_axis_off()
        label(ax, 0.5, 1.13, "no to the left, yes to the right", ha="center", color=GREY, size=12)
        branches = line(ax, color=GREY, linewidth=1.5)
        leaves = line(ax, "o", color=BLUE), line(ax, "^", color=ORANGE)
        names = [label(ax, 0, 0, size=12) for _ in range(7)]
        training_text = heading(partition.plane.ax, line=1, color=BLUE)
        risk_text = heading(partition.plane.ax, color=PURPLE)
        size_text = heading(ax, line=1, x=0.05)
        bound_text = heading(ax, x=0.05, color=GREEN)

        def update(splits: int, N: int) -> dict[str, float]:
            cuts, errors, risks = _prunings(N)
            s = min(splits, len(cuts) - 1)
            partition.show(cuts[s], N)
            nodes, *columns = zip(*_laid_out(cuts[s].root), strict=True)
            x, depth, parent = np.array(columns, float)
            x, parent = (np.array([x, parent]) + 0.5) / (2 * s + 1)
            y, above = np.array([depth, np.maximum(depth - 1, 0)]) / max(depth.max(), 3)
            across = np.column_stack([parent, x, x])
            down = np.column_stack([above, above, y])
            branches.set_data(*segments(across, down))
            for g, dots in enumerate(leaves):
                chosen = [not node.children and node.label == g for node in nodes]
                dots.set(data=(x[chosen], y[chosen]), markersize=np.clip(150 / (s + 1), 5, 11))

            # Questions are written from the top down, wherever there is room.
            taken: list[Bbox] = []
            for name in names:
                name.set_text("")
            asking = [i for i in depth.argsort(kind="stable") if nodes[i].question]
            for name, i in zip(names, asking if s <= len(names) else asking[:1], strict=False):
                j, cut = nodes[i].question
                side = "left" if parent[i] < x[i] < 0.85 or x[i] < 0.15 else "right"
                words = f" x{'₁₂'[j]} > {cut:zg} ".replace("-", "−")
                name.set(x=x[i], y=y[i] - 0.02, text=words, ha=side if i else "center")
                if name.get_window_extent().count_overlaps(taken):
                    name.set_text("")
                else:
                    taken.append(name.get_window_extent())

            bits = float(trees.log_prior(s, len(_QUESTIONS)) / -np.log(2))
            bound = cuts[s].bound()
            training_text.set_text(f"training error {errors[s] / N:.3f}")
            risk_text.set_text(f"true risk {risks[s]:.3f}")
            size_text.set_text(f"{s} split{'s' * (s != 1)}: {bits:.0f} bits")
            bound_text.set_text(f"Occam's bound {bound:.3f}")
            return {"training_error": errors[s] / N, "risk": risks[s], "bits": bits, "bound": bound}

        return update

    return course_figure(
        setup,
        "A tree with four questions cuts the plane into five boxes, each given one class. The tree "
        "is drawn beside them.",
        splits=live.slider(4, 0, _MOST),
        N=live.steps(200, _SIZES),
    )


def pruning() -> live.LiveFigure:
    """Training error, true risk and Occam's bound against a tree's size, and the tree it picks."""

    def setup(figure: Figure) -> live.Update:
        partition = _Partition(figure)
        ax = panel(figure, 5.2, 3.6, top=3.5)
        ax.set(xlim=(-0.5, _MOST), ylim=(0, 1.02), xlabel="splits", ylabel="error rate")
        looks = {"— bound": GREEN, "- - true risk": PURPLE, "— training error": BLUE}
        curves = NamedCurves(partial(line, ax), looks, legend(ax, 0, 1.3, looks, size=14))
        move = cursor(ax)
        heading(partition.plane.ax, "The tree with the lowest bound", line=1)
        title = heading(partition.plane.ax)

        def update(N: int, rho: float, delta: float) -> dict[str, float]:
            cuts, errors, risks = _prunings(N)
            sizes = np.arange(len(cuts))
            prior = trees.log_prior(sizes, len(_QUESTIONS), rho=rho)
            tops = bounds.occam(bounds.clopper_pearson, errors, N, delta, log_prior=prior)
            s = int(tops.argmin())
            table = np.array([tops, risks, errors / N])
            curves.show(sizes, table, table[:, s])
            partition.show(cuts[s], N)
            move(s)
            title.set_text(f"N = {N:,}: {s} split{'s' * (s != 1)}")
            bound, risk, training_error = table[:, s]
            return {"splits": s, "bound": bound, "risk": risk, "training_error": training_error}

        return update

    return course_figure(
        setup,
        "With 200 points, training error falls as splits are added but the bound soon rises, "
        "so it picks a tree with two splits.",
        N=live.steps(200, _SIZES),
        rho=live.slider(0.5, 0.05, 0.95, 0.05, label="ρ"),
        delta=delta_slider(),
    )


def pac_bayes() -> live.LiveFigure:
    """A Gaussian cloud of straight boundaries: its average errors and its PAC-Bayes bound."""
    lengths = np.geomspace(0.25, 32, 29)
    ends = np.array([-4.0, 6.0])
    draws = np.random.default_rng(0).standard_normal((30, 3))
    new = sample().mixture.sample(10_000, seed=1000)

    def margins(X: Floats, y: Ints, direction: Floats) -> Floats:
        Z = np.column_stack([np.ones(len(X)), X])
        return (2 * y - 1) * (Z @ direction) / np.linalg.norm(Z, axis=1)

    @lru_cache(maxsize=1)
    def fitted(N: int) -> tuple[Floats, Floats, Floats]:
        """The logistic fit's direction, and the margins of the training and of the new points."""
        data = sample(N, 0)
        beta = penalized.Logistic(1e-3).fit(data.X, data.y).coefficients
        beta = beta / np.linalg.norm(beta)
        return beta, margins(data.X, data.y, beta), margins(new.X, new.y, beta)

    def errors(N: int, at: Floats) -> Floats:
        """Training and test error, averaged over the cloud, for each length of its mean."""
        return np.array([ndtr(-np.outer(at, margin)).mean(axis=1) for margin in fitted(N)[1:]])

    on_grid = lru_cache(maxsize=1)(lambda N: errors(N, lengths))

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.6, 3.7))
        ax = panel(figure, 5.2, 3.6, top=3.5)
        plane.legend()
        plane.ax.set_facecolor("white")
        cloud = line(plane.ax, color=GREEN, linewidth=0.8, zorder=1.5)
        heading(plane.ax, "30 boundaries drawn from Q", line=1, color=GREEN)
        title = heading(plane.ax)
        log_axis(ax, "x", (0.25, 32), [0.25, 1, 4, 16], "length of the mean of $Q$")
        ax.set(ylim=(0.2, 1), ylabel="error rate", yticks=[0.25, 0.5, 0.75, 1])
        ax.axhline(0.5, color="#d0d0d0", linewidth=1.2)
        looks = {"— bound": GREEN, "- - test error": ORANGE, "— training error": BLUE}
        curves = NamedCurves(partial(line, ax), looks, legend(ax, 0, 1.3, looks, size=14))
        curves.lines[1].set_zorder(2.1)  # the dashes show where the two errors coincide
        move = cursor(ax)

        def update(length: float, N: int, delta: float) -> dict[str, float]:
            at = np.append(lengths, length)
            training, test = np.hstack([on_grid(N), errors(N, at[-1:])])
            tops = bounds.pac_bayes(bounds.summed(N * training), N, delta, divergence=at**2 / 2)
            table = np.array([tops, test, training])
            curves.show(lengths, table[:, :-1], table[:, -1])
            w = length * fitted(N)[0] + draws
            cloud.set_data(*segments(ends, -(w[:, [0]] + w[:, [1]] * ends) / w[:, [2]]))
            _show_sample(plane, N)
            move(length)
            title.set_text(f"KL(Q‖π) = {rounded(length**2 / 2)}")
            return {"training_error": training[-1], "test_error": test[-1], "bound": tops[-1]}

        return update

    return course_figure(
        setup,
        "Thirty random straight boundaries cross the mixture. As they are gathered together, "
        "their average error falls, while the bound falls below one half and then rises.",
        length=live.log_slider(1, 0.25, 32, 2**0.25),
        N=live.steps(200, _SIZES),
        delta=delta_slider(),
    )
