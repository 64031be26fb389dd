"""Refuse at once a job that would fill the memory, or run for hours."""

import math

MOST_ENTRIES = 500_000_000  # in one array, which then takes 4 GB
MOST_PAIRS = 100_000_000_000  # of a new point and a training point, measured in one call
MOST_DRAWS = 10_000_000_000  # random numbers in one simulation
MOST_OPERATIONS = 100_000_000_000_000  # multiplications in the matrix algebra of one call
MOST_REPEATS = 1_000_000  # samples in a simulation that fits a learner to each


def check_array(what: str, shape: tuple[int, ...], advice: str) -> None:
    """Raise ValueError if an array of this shape is too large. `what` names the array."""
    entries = math.prod(int(length) for length in shape)
    if entries > MOST_ENTRIES:
        lengths = " x ".join(f"{length:,}" for length in shape)
        raise ValueError(
            f"{what} would have {lengths} entries, and take {8 * entries / 1e9:,.1f} GB. "
            f"The limit is {MOST_ENTRIES:,} entries: {advice}"
        )


def check_pairs(new_points: int, training_points: int) -> None:
    """Raise ValueError if it would take too long to measure the distance of every such pair."""
    if new_points * training_points > MOST_PAIRS:
        raise ValueError(
            f"each of {new_points:,} points would be compared with {training_points:,} training "
            f"points. The limit is {MOST_PAIRS:,} pairs: use fewer points"
        )


def check_draws(draws: int, advice: str) -> None:
    """Raise ValueError if a simulation would need too many random numbers."""
    if draws > MOST_DRAWS:
        raise ValueError(
            f"this simulation would draw {draws:,} random numbers. "
            f"The limit is {MOST_DRAWS:,}: {advice}"
        )


def check_operations(operations: int, advice: str) -> None:
    """Raise ValueError if matrix algebra would need too many multiplications."""
    if operations > MOST_OPERATIONS:
        raise ValueError(
            f"this would take about {operations:.1e} multiplications. "
            f"The limit is {MOST_OPERATIONS:.0e}: {advice}"
        )


def check_at_most(limit: int, amount: int, what: str, advice: str) -> None:
    """Raise ValueError if `amount` is above the caller's own limit. `what` names the amount."""
    if amount > limit:
        raise ValueError(f"{what} would be {amount:,}, and the limit is {limit:,}: {advice}")
