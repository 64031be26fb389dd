"""The checks on a kernel and its Gram matrix, for kernels.py and svm.py."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Floats

Kernel = str | Callable[[Floats, Floats], ArrayLike]

KERNELS = ("linear", "polynomial", "gaussian", "laplace")
MOST_POINTS = 5000  # a fit takes N² numbers of memory, and up to N³ steps
_MOST_POINTS_TO_CHECK = 10_000  # checking a user's kernel takes several copies of its matrix


def check_settings(kernel: Kernel, bandwidth: Any, degree: Any) -> None:
    """Raise an error that names the first bad setting of a kernel."""
    if not callable(kernel):
        checks.one_of("kernel", kernel, KERNELS, "a function of two tables, or ")
    checks.number("bandwidth", bandwidth, 1e-50, 1e50)
    checks.whole("degree", degree, 1, 100)


def check_sample_size(X: Floats) -> None:
    """Raise ValueError if X has too many rows for a kernel method to fit."""
    if len(X) > MOST_POINTS:
        raise ValueError(
            f"X has {len(X):,} rows: a kernel method here takes at most {MOST_POINTS:,}. "
            "Use a part of the sample, or a linear fit to descent.fourier_features"
        )


def check_finite(K: Floats) -> None:
    """Raise ValueError if the kernel's values are too large to compute with."""
    largest = np.maximum(K.max(initial=0), -K.min(initial=0))
    if np.isnan(largest) or largest > checks.LARGEST:
        raise ValueError("the kernel overflows on these inputs: rescale them, or lower the degree")


def call_kernel(kernel: Callable[[Floats, Floats], ArrayLike], X: Floats, Z: Floats) -> Floats:
    """Return the matrix that a user's kernel gives for X and Z, after checking its shape."""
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


def checked_gram(kernel: Callable[[Floats, Floats], ArrayLike], X: Floats) -> Floats:
    """Return the Gram matrix of a user's kernel on X.

    Raises ValueError unless it is symmetric and positive semi-definite, up to rounding.
    """
    if len(X) > _MOST_POINTS_TO_CHECK:
        raise ValueError(
            f"X has {len(X):,} rows: a kernel of your own can be checked on at most "
            f"{_MOST_POINTS_TO_CHECK:,}. Use fewer, or call gram(X, X, ...), which does not check"
        )
    K = call_kernel(kernel, X, X)
    size = np.abs(K).max(initial=0)
    if size == 0:
        return K
    asymmetry = np.abs(K - K.T)
    if asymmetry.max() > 1e-9 * size:
        i, j = np.unravel_index(asymmetry.argmax(), K.shape)
        raise ValueError(
            f"the kernel is not symmetric: it gives {K[i, j]:.10g} for rows {i} and {j} of X, "
            f"but {K[j, i]:.10g} for rows {j} and {i}"
        )
    K = (K + K.T) / 2
    try:
        np.linalg.cholesky(K / size + 1e-11 * len(K) * np.eye(len(K)))
    except np.linalg.LinAlgError:
        least = np.linalg.eigvalsh(K)[0]
        hint = ""
        if -least < 1e-6 * len(K) * size:
            hint = ". If it works in float32, use float64"
        raise ValueError(
            "the kernel is not positive semi-definite: its Gram matrix on these points has the "
            f"eigenvalue {least:.3g}, so it is the inner product of no features{hint}"
        ) from None
    return K
