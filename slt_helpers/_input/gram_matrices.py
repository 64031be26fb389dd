"""The checks on a kernel and its Gram matrix, for kernels.py and svm.py."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Floats

Kernel = str | Callable[[Floats, Floats], ArrayLike]

KERNELS = ("linear", "polynomial", "gaussian", "laplace")
MOST_POINTS = 5000  # a fit takes N² numbers of memory, and about N³ steps


def check_settings(kernel: Kernel, bandwidth: Any, degree: Any) -> None:
    if not callable(kernel):
        checks.one_of("kernel", kernel, KERNELS, "a function of two tables, or ")
    checks.number("bandwidth", bandwidth, 1e-50, 1e50)
    checks.whole("degree", degree, 1, 100)


def check_size(X: Floats) -> None:
    if len(X) > MOST_POINTS:
        raise ValueError(
            f"X has {len(X):,} rows: a kernel method here takes at most {MOST_POINTS:,}. "
            "Use a part of the sample, or a linear fit to descent.fourier_features"
        )


def finite(K: Floats) -> Floats:
    if not (np.abs(K) <= checks.LARGEST).all():
        raise ValueError("the kernel overflows on these inputs: rescale them, or lower the degree")
    return K


def called(kernel: Callable[[Floats, Floats], ArrayLike], X: Floats, Z: Floats) -> Floats:
    """A user's kernel on every pair of a row of X and a row of Z."""
    expected = (
        "kernel(X, Z) is given two tables, and must return a matrix with a row for each row of X "
        "and a column for each row of Z"
    )
    try:
        values = kernel(X.copy(), Z.copy())
    except Exception as error:
        error.add_note(expected)
        raise
    if np.shape(values) != (len(X), len(Z)):
        raise ValueError(f"{expected}: expected shape {len(X), len(Z)}, found {np.shape(values)}")
    return checks.floats("kernel(X, Z)", values)


def semi_definite(K: Floats) -> Floats:
    """K, if it is symmetric and has no negative eigenvalue, but for rounding."""
    size = np.abs(K).max(initial=0)
    lopsided = np.abs(K - K.T)
    if size == 0:
        return K
    if lopsided.max() > 1e-9 * size:
        i, j = np.unravel_index(lopsided.argmax(), K.shape)
        raise ValueError(
            f"the kernel is not symmetric: it gives {K[i, j]:.10g} for rows {i} and {j} of X, "
            f"but {K[j, i]:.10g} for rows {j} and {i}"
        )
    K = (K + K.T) / 2
    try:
        np.linalg.cholesky(K / size + 1e-11 * len(K) * np.eye(len(K)))
    except np.linalg.LinAlgError:
        least = np.linalg.eigvalsh(K)[0]
        hint = ". If it works in float32, use float64" if -least < 1e-6 * len(K) * size else ""
        raise ValueError(
            "the kernel is not positive semi-definite: its Gram matrix on these points has the "
            f"eigenvalue {least:.3g}, so it is the inner product of no features{hint}"
        ) from None
    return K


def spectrum(K: Floats, penalty: float) -> tuple[Floats, Floats]:
    """s and U with K = U diag(s) Uᵀ. With no penalty, an s that is only rounding is left out."""
    s, U = np.linalg.eigh(K)
    rounding = max(len(K) * np.finfo(float).eps * s[-1], -2 * s[0])
    if penalty == 0:
        return s[s > rounding], U[:, s > rounding]
    if max(s[0], 0) + penalty <= rounding:
        raise ValueError(
            f"penalty = {penalty:g} is lost in rounding at the scale of this Gram matrix: it must "
            f"be 0, or above {rounding:.2g}. If the inputs are large, standardise them"
        )
    return np.maximum(s, 0), U
