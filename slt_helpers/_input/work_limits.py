"""Refuse at once a computation that would run out of memory, or would run for hours."""

MOST_NUMBERS = 100_000_000  # in one table: 800 MB


def require_room(numbers: int, what: str, advice: str) -> None:
    """Raise a ValueError that ends in `advice`, if a table of so many numbers is too large."""
    require_at_most(MOST_NUMBERS, numbers, f"the count of numbers in {what}", advice)


def require_at_most(limit: int, amount: int, what: str, advice: str) -> None:
    """Raise a ValueError that ends in `advice`, if the `amount` of `what` is above the limit."""
    if amount > limit:
        raise ValueError(f"{what} would be {amount:,}, and the limit is {limit:,}: {advice}")
