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

_MOST_NEWTON_STEPS = 100
_ROOTS_PER_BLOCK = 2000


class Summed(np.ndarray[Any, Any]):
    """Numbers that are known to be sums of losses, however small they are."""


def log_one_over(delta: ArrayLike | None, log_delta: ArrayLike | None) -> Floats:
    """t = ln(1/δ), from whichever of the two was given."""
    if log_delta is None:
        chance = checks.floats("delta", 0.05 if delta is None else delta)
        bad = chance[(chance <= 0) | (chance >= 1)]
        if bad.size:
            raise ValueError(
                f"delta = {bad[0]:g}: it is the chance of failure, strictly between 0 and 1, so "
                "0.05 for 95% confidence. If it is too small for a float, give log_delta instead"
            )
        return -np.log(chance)
    if delta is not None:
        raise ValueError("give delta or log_delta, not both")
    t = -checks.floats("log_delta", log_delta)
    bad = -t[t <= 0]
    if bad.size:
        raise ValueError(f"log_delta = {bad[0]:g}: it is ln δ, so it must be negative")
    return t


def counts(
    errors: ArrayLike, n: ArrayLike, t: Floats, *, whole: bool = False, least: int = 1
) -> tuple[Floats, ...]:
    """Return the errors, n and any other array t, checked and broadcast to one shape.

    With `whole`, the errors must be whole numbers. n must be at least `least`.
    """
    known_to_be_sums = isinstance(errors, Summed)
    errors = checks.floats("errors", errors)
    n = checks.counts("n", n, least)
    if not known_to_be_sums:
        _refuse_losses(errors, n)
    errors, n, t = checks.broadcast(errors=errors, n=n, others=t)
    must_be_whole = whole | (errors < 0) | (errors > n)
    errors = np.where(must_be_whole, checks.mended(errors, n), errors)  # undo any rounding error
    errors = checks.within("errors", errors, 0)
    over = errors > n
    if over.any():
        raise ValueError(
            f"errors = {errors[over][0]:g} with n = {n[over][0]:g}: it cannot exceed n"
        )
    if whole:
        _refuse_fractions(errors)
    if not known_to_be_sums:
        _refuse_rates(errors, n)
    return errors, n, t


def _refuse_fractions(errors: Floats) -> None:
    """Refuses a count of errors that is not a whole number."""
    fractions = errors[errors % 1 != 0]
    if fractions.size:
        raise ValueError(
            f"errors = {fractions[0]}: this needs a whole number of errors, and not a rate. "
            "For losses between 0 and 1, give chernoff their sum"
        )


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
    denominator = np.where(small, 1 - r, 1)  # elsewhere it could be 0, and is not used
    ratio_minus_one = np.where(small, r - q, 0) / denominator
    return np.where(small, xlog1py(1 - q, ratio_minus_one), rel_entr(1 - q, 1 - r))


def kl_inverse(q: Floats, allowed: Floats) -> Floats:
    """The largest r with kl(q, r) ≤ allowed."""
    safe_q = np.where(q < 1, q, 0)  # at q = 1 the answer is 1, and the solver would divide by 0
    w = _kl_root(safe_q, allowed)
    return np.where(q < 1, _rate(safe_q, w), 1)[()]


def binomial_inverse(errors: Floats, n: Floats, t: Floats) -> Floats:
    """The r with P[Binomial(n, r) ≤ errors] = exp(−t), or 1 if every point is an error.

    It is a beta quantile, but SciPy's underflows, and loses digits when n is large.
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
    w = np.empty(len(t))
    for start in range(0, len(t), _ROOTS_PER_BLOCK):
        block = slice(start, start + _ROOTS_PER_BLOCK)
        w[block] = _binomial_root(errors[block], n[block], t[block])
    r[some_right] = np.where(flip, (n - errors) / n * np.exp(-w), _rate(errors / n, w))
    return r[()]


def least_count(enough: Callable[[Floats], Bools], low: Floats, high: Floats) -> Floats:
    """Return the least whole number above `low` at which `enough` is True, or else `high`.

    This is a bisection for every entry at once. Once True, `enough` must stay True.
    """
    first = low + 1
    last = np.maximum(high - 1, low + 1)
    unsettled = high - low > 1
    while unsettled.any():
        middle = np.clip(np.ceil((low + high) / 2), first, last)
        is_enough = enough(middle)
        low = np.where(unsettled & ~is_enough, middle, low)
        high = np.where(unsettled & is_enough, middle, high)
        unsettled = high - low > 1
    return high


def _rate(q: Floats, w: Floats) -> Floats:
    """Return the r for which w = ln((1 − q)/(1 − r))."""
    return np.minimum(q - (1 - q) * np.expm1(-w), 1)


def _kl(q: Floats, rest: Floats, w: Floats) -> tuple[Floats, Floats]:
    """kl(q, r) and r − q. `rest` is 1 − q, which the caller may know to more digits."""
    gap = -rest * np.expm1(-w)
    return rest * w - q * np.log1p(gap / np.maximum(q, 1e-300)), gap


def _kl_root(q: Floats, allowed: Floats) -> Floats:
    """Return the w at which kl(q, r) = allowed, with r above q."""
    # Start from the better of two upper bounds: one from kl ≥ (r − q)²/2r, one from ln r ≤ 0.
    allowed = np.maximum(allowed, 1e-28)
    share = (np.sqrt(2 * q * allowed) + 2 * allowed) / (1 - q)
    with np.errstate(divide="ignore"):
        first_bound = -np.log1p(-np.minimum(share, 1))
    second_bound = (allowed + entr(q)) / (1 - q)
    w = np.minimum(first_bound, second_bound)
    for _ in range(_MOST_NEWTON_STEPS):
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
    """Return the w at which P[Binomial(n, r) ≤ errors] = exp(−t).

    As a function of w, that tail has the derivative −(n − errors) P[Binomial(n, r) = errors].
    So the tail is the size of its derivative, times the integral from w to infinity of the
    derivative relative to its value at w. Written so, its logarithm never underflows.
    """
    q = errors / n
    right = n - errors
    fewer = np.minimum(errors, right)
    level = np.log(right * binom.pmf(fewer, n, fewer / n)) + t
    w = _kl_root(q, t / n)
    for _ in range(_MOST_NEWTON_STEPS):
        divergence, gap = _kl(q, right / n, w)
        r = q + gap
        odds = right / n * np.exp(-w) / r
        scale = 1 / (n * gap / r + np.sqrt(errors * odds / r))  # over which the derivative decays
        s = _NODES[:, np.newaxis] * scale
        relative_derivative = np.exp(errors * np.log1p(-odds * np.expm1(-s)) - right * s)
        integral = scale * (_WEIGHTS @ relative_derivative)
        step = (n * divergence - level - np.log(integral)) * integral
        w = w - step
        if (step <= 1e-6 * (scale + 1e-6 * w)).all():
            break
    return w
