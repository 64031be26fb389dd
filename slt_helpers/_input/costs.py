"""The loss matrix of chapter 03, from a dict of costs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import checks, labels
from .checks import Floats
from .labels import Labels

Costs = Mapping[tuple[Any, Any], float]
_EXAMPLE = '{("ill", "well"): 20, ("well", "ill"): 1}'


def loss_matrix(costs: Costs | None, classes: Labels) -> Floats:
    """The cost of each pair of classes: a row for the true one, and a column for the prediction.

    A mistake that is not in `costs` costs 1, and a right answer costs 0.
    """
    matrix = 1 - np.eye(len(classes))
    if costs is None:
        return matrix
    if not isinstance(costs, Mapping):
        raise TypeError(
            f"costs must be a dict from (true label, predicted label) to a cost, like {_EXAMPLE}"
        )
    places = {label: g for g, label in enumerate(classes.tolist())}
    for pair, cost in costs.items():
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError(
                f"costs has the key {pair!r}: each key must be (true label, predicted label), "
                f"as in {_EXAMPLE}"
            )
        for label in pair:
            if label not in places:
                raise ValueError(f"costs names {label!r}, but y has {labels.listed(classes)}")
        matrix[places[pair[0]], places[pair[1]]] = checks.number(f"costs[{pair!r}]", cost)
    if not matrix.any():
        raise ValueError("costs are all 0: at least one mistake must cost something")
    return matrix
