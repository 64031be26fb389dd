"""Reverse-mode automatic differentiation, so that an oracle needs no derivative worked by hand."""

import numpy as np


class Traced:
    """An array that remembers how it was computed.

    `sources` holds pairs: an operand, and the function that turns the derivative of the final
    result in this array into its derivative in that operand.
    """

    __array_ufunc__ = None  # so that `array * traced` comes to `__rmul__`

    def __init__(self, value, *sources):
        self.value = np.asarray(value, float)
        self.sources = [source for source in sources if isinstance(source[0], Traced)]

    def __len__(self):
        return len(self.value)

    def __add__(self, other):
        return Traced(self.value + value_of(other), (self, lambda d: d), (other, lambda d: d))

    def __mul__(self, other):
        factor = value_of(other)
        return Traced(
            self.value * factor, (self, lambda d: d * factor), (other, lambda d: d * self.value)
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other):
        return self + -1 * other

    def __pow__(self, power):
        return Traced(self.value**power, (self, lambda d: d * power * self.value ** (power - 1)))

    def __matmul__(self, table):
        """Multiply this matrix by a constant matrix."""
        return Traced(self.value @ table, (self, lambda d: d @ table.T))

    def __getitem__(self, index):
        def scatter(d):
            whole = np.zeros_like(self.value)
            whole[index] = d
            return whole

        return Traced(self.value[index], (self, scatter))

    def sum(self):
        """Add along the first axis."""
        return Traced(
            self.value.sum(axis=0), (self, lambda d: np.broadcast_to(d, self.value.shape))
        )

    def relu(self):
        return Traced(np.maximum(self.value, 0), (self, lambda d: d * (self.value > 0)))

    def exp(self):
        result = np.exp(self.value)
        return Traced(result, (self, lambda d: d * result))

    def log_one_plus_exp(self):
        result = np.logaddexp(0, self.value)
        return Traced(result, (self, lambda d: d * np.exp(self.value - result)))


def value_of(operand):
    return operand.value if isinstance(operand, Traced) else operand


def differentiate(function, point):
    """Return the gradient at `point` of a function from a Traced array to one Traced number."""
    start = Traced(point)
    result = function(start)
    order = []  # each array comes after its operands

    def visit(node):
        if node not in order:
            for operand, _ in node.sources:
                visit(operand)
            order.append(node)

    visit(result)
    derivatives = {result: np.ones_like(result.value)}
    for node in reversed(order):
        for operand, pull_back in node.sources:
            part = pull_back(derivatives[node])
            if part.shape != operand.value.shape:  # a column was broadcast along the rows
                part = part.sum(axis=1, keepdims=True)
            derivatives[operand] = derivatives.get(operand, 0) + part
    return derivatives[start]
