"""Reading a figure's curves back from the artists that draw them."""

import numpy as np


def lines(ax, colour, **properties):
    """The visible lines of this colour whose other properties, such as `marker`, are as given."""
    wanted = properties | {"color": colour, "visible": True}
    return [
        line
        for line in ax.lines
        if all(getattr(line, f"get_{name}")() == value for name, value in wanted.items())
    ]


def drawn(ax, colour, **properties):
    """The points of the one such line, as rows of (x, y). A NaN row is a gap in the line."""
    found = lines(ax, colour, **properties)
    assert len(found) == 1, f"{len(found)} lines are {colour} with {properties}"
    return found[0].get_xydata()


def pieces(points):
    """The parts of a line between its gaps, such as the separate bars of a bar chart."""
    parts = np.split(points, np.flatnonzero(np.isnan(points).any(axis=1)))
    return [kept for part in parts if len(kept := part[~np.isnan(part).any(axis=1)])]
