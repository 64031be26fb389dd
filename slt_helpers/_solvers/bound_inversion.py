"""How `bounds` reads its arguments, and solves for r to full precision.

Both solvers use Newton's method in w = ln((1 − r̂)/(1 − r)). In w the equations are convex, so
from a start above the root every step stays above it, and nothing overflows as r nears 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr, xlog1py
from scipy.stats import binom

from .._input import checks
from .._input.checks import Bools, Floats


class Summed(np.ndarray[Any, Any]):
    """Numbers that are known to be sums of losses, however small they are."""


def log_one_over(delta: ArrayLike | None, log_delta: ArrayLike | None) -> Floats:
    """t = ln(1/δ), from whichever of the two was given."""
    if log_delta is None:
        chance = checks.floats("delta", 0.05 if delta is None else delta)
        if (bad := chance[(chance <= 0) | (chance >= 1)]).size:
            raise ValueError(
                f"delta = {bad[0]:g}: it is the chance of failure, strictly between 0 and 1, so "
                "0.05 for 95% confidence. If it is too small for a float, give log_delta instead"
            )
        return -np.log(chance)
    if delta is not None:
        raise ValueError("give delta or log_delta, not both")
    t = -checks.floats("log_delta", log_delta)
    if (bad := -t[t <= 0]).size:
        raise ValueError(f"log_delta = {bad[0]:g}: it is ln δ, so it must be negative")
    return t


def counts(
    errors: ArrayLike, n: ArrayLike, t: Floats, *, whole: bool = False, least: int = 1
) -> tuple[Floats, ...]:
    """The errors, n and one more array, checked and broadcast to one shape."""
    known_to_be_sums = isinstance(errors, Summed)
    errors = checks.floats("errors", errors)
    n = checks.counts("n", n, least)
    if not known_to_be_sums:
        _refuse_losses(errors, n)
    errors, n, t = checks.broadcast(errors=errors, n=n, others=t)
    must_be_whole = whole | (errors < 0) | (errors > n)
    errors = checks.within("errors", np.where(must_be_whole, checks.mended(errors, n), errors), 0)
    if (over := errors > n).any():
        raise ValueError(
            f"errors = {errors[over][0]:g} with n = {n[over][0]:g}: it cannot exceed n"
        )
    if whole and (bad := errors[errors % 1 != 0]).size:
        raise ValueError(
            f"errors = {bad[0]}: this needs a whole number of errors, and not a rate. "
            "For losses between 0 and 1, give chernoff their sum"
        )
    if not known_to_be_sums:
        _refuse_rates(errors, n)
    return errors, n, t


def _refuse_losses(errors: Floats, n: Floats) -> None:
    """Refuses the n losses in place of their sum."""
    if n.ndim == 0 and n >= 10 and errors.shape in ((n,), (n, 1)) and errors.max() <= 1:
        raise ValueError(
            f"errors looks like the {n:g} losses themselves: pass their sum, or use "
            "bounds.from_losses(bound, losses). If each entry is a sum, pass bounds.summed(errors)"
        )


def _refuse_rates(errors: Floats, n: Floats) -> None:
    """Refuses the losses' average in place of their sum. It would give far too low a bound."""
    if errors.max(initial=0) > 1:
        return
    like_a_rate = (checks.mended(errors, n) % 1 != 0) & (n > 1)
    if like_a_rate.any():
        rate = errors[like_a_rate][0]
        size = n[like_a_rate][0]
        raise ValueError(
            f"errors = {rate:g} looks like a rate, but it must be the sum of the n losses. For a "
            f"rate of {rate:g} on {size:,.0f} points, pass {rate * size:g}. If the losses really "
            f"add up to {rate:g}, pass bounds.summed({rate:g})"
        )


def tails_term(q: Floats, r: Floats) -> Floats:
    """(1 − q) ln((1 − q)/(1 − r)). 1 − r rounds away the digits of a tiny r; log1p keeps them."""
    small = np.maximum(q, r) < 0.5
    return xlog1py(1 - q, (r - q) * small / (1 - r * small)) + ~small * rel_entr(1 - q, 1 - r)


def kl_inverse(q: Floats, allowed: Floats) -> Floats:
    """The largest r with kl(q, r) ≤ allowed."""
    below = np.where(q < 1, q, 0)
    return np.where(q < 1, _rate(below, _kl_root(below, allowed)), 1)[()]


def binomial_inverse(errors: Floats, n: Floats, t: Floats) -> Floats:
    """The r with P[Binomial(n, r) ≤ errors] = exp(−t), or 1 if every point is an error.

    It is a quantile of a beta law, but SciPy's underflows, and loses digits when n is large.
    """
    r = np.ones(t.shape)
    some_right = errors < n
    errors = errors[some_right]
    n = n[some_right]
    t = t[some_right]
    # Above δ = 1/2, solve for the other tail, with errors and successes exchanged.
    flip = t < np.log(2)
    errors = np.where(flip, n - errors - 1, errors)
    t = np.where(flip, -np.log(-np.expm1(-t)), t)
    blocks = (slice(start, start + 2000) for start in range(0, len(t), 2000))
    w = np.concatenate([[], *(_binomial_root(errors[i], n[i], t[i]) for i in blocks)])
    r[some_right] = np.where(flip, (n - errors) / n * np.exp(-w), _rate(errors / n, w))
    return r[()]


def least_count(enough: Callable[[Floats], Bools], low: Floats, high: Floats) -> Floats:
    """By bisection, the least whole number above `low` that is enough, or else `high`."""
    first = low + 1
    last = np.maximum(high - 1, low + 1)
    while (unsettled := high - low > 1).any():
        middle = np.clip(np.ceil((low + high) / 2), first, last)
        yes = enough(middle)
        low, high = np.where(unsettled & [~yes, yes], middle, [low, high])
    return high


def _rate(q: Floats, w: Floats) -> Floats:
    return np.minimum(q - (1 - q) * np.expm1(-w), 1)


def _kl(q: Floats, rest: Floats, w: Floats) -> tuple[Floats, Floats]:
    """kl(q, r) and r − q. `rest` is 1 − q, which the caller may know to more digits."""
    gap = -rest * np.expm1(-w)
    return rest * w - q * np.log1p(gap / np.maximum(q, 1e-300)), gap


def _kl_root(q: Floats, allowed: Floats) -> Floats:
    # Start from the better of two upper bounds: one from kl ≥ (r − q)²/2r, one from ln r ≤ 0.
    allowed = np.maximum(allowed, 1e-28)
    share = (np.sqrt(2 * q * allowed) + 2 * allowed) / (1 - q)
    with np.errstate(divide="ignore"):
        w = np.minimum(-np.log1p(-np.minimum(share, 1)), (allowed + entr(q)) / (1 - q))
    for _ in range(100):
        divergence, gap = _kl(q, 1 - q, w)
        step = (divergence - allowed) * (q + gap) / gap
        w = w - step
        if (step <= 1e-7 * w + 1e-15 * q).all():  # the error left is about the square of that
            break
    return w


# Gauss's rule in u, for an integral over x = u² from 0 to 49.
_U, _WEIGHTS = np.polynomial.legendre.leggauss(48)
_NODES = (3.5 * (_U + 1)) ** 2
_WEIGHTS = _WEIGHTS * 24.5 * (_U + 1)


def _binomial_root(errors: Floats, n: Floats, t: Floats) -> Floats:
    # As a function of w the tail has the derivative −(n − errors) P[Binomial(n, r) = errors].
    # So it is that, times the integral onwards of the derivative's decay, which never underflows.
    q = errors / n
    right = n - errors
    fewer = np.minimum(errors, right)
    level = np.log(right * binom.pmf(fewer, n, fewer / n)) + t
    w = _kl_root(q, t / n)
    for _ in range(100):
        divergence, gap = _kl(q, right / n, w)
        r = q + gap
        odds = right / n * np.exp(-w) / r
        scale = 1 / (n * gap / r + np.sqrt(errors * odds / r))  # of the decay
        s = _NODES[:, np.newaxis] * scale
        onwards = scale * (_WEIGHTS @ np.exp(errors * np.log1p(-odds * np.expm1(-s)) - right * s))
        step = (n * divergence - level - np.log(onwards)) * onwards
        w = w - step
        if (step <= 1e-6 * (scale + 1e-6 * w)).all():
            break
    return w
