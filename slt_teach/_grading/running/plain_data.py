"""Values on their way from a student's process to the judge.

Only plain data crosses: numbers, text, arrays, tables and containers of these. Decoding runs no
code of the sender's, as a pickle would. So the judge never meets an object that claims to equal
everything. Any other object stays where it is, and the judge gets a reference to it.
"""

import base64
import re
from collections import deque, namedtuple
from collections.abc import Callable, Mapping, MappingView, Set
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

MOST_BYTES = 100 * 2**20  # of one message to the judge
# Booleans, numbers, text and dates, as NumPy writes their types. Never objects or records.
_PLAIN_DTYPE = re.compile(r"[<>|][biufcSUMm]\d+(\[\w+\])?")


def encode(value: Any, refer: Callable[[Any], int]) -> Any:
    """Return the value in a form that JSON can hold. `refer` numbers an object that is not data."""

    def encode_all(values: Any) -> list[Any]:
        return [encode(each, refer) for each in values]

    if isinstance(value, np.generic) and _PLAIN_DTYPE.fullmatch(value.dtype.str):
        return ["scalar", encode(np.asarray(value), refer)]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if value is ...:
        return ["ellipsis"]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    if callable(value):
        return ["reference", refer(value)]
    if isinstance(value, pd.DataFrame):
        columns = [column.to_numpy() for _, column in value.items()]
        return ["table", *encode_all([columns, list(value.columns), list(value.index)])]
    if isinstance(value, pd.Series):
        return ["series", *encode_all([value.to_numpy(), list(value.index), value.name])]
    if hasattr(value, "__array__"):
        array = _as_array(value)
        if _PLAIN_DTYPE.fullmatch(array.dtype.str):
            return [
                "array",
                array.dtype.str,
                array.shape,
                base64.b64encode(array.tobytes()).decode(),
            ]
        return ["objects", array.shape, encode_all(array.ravel().tolist())]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return ["named", value._fields, encode_all(value)]
    if isinstance(value, tuple):
        return ["tuple", encode_all(value)]
    if isinstance(value, list | range | deque | MappingView):
        return ["list", encode_all(value)]
    if isinstance(value, Set):
        return ["set", encode_all(value)]
    if isinstance(value, Mapping):
        return ["dict", encode_all(value.keys()), encode_all(value.values())]
    with suppress(TypeError):  # A formula of SymPy has `__float__` even if it is not a number.
        if hasattr(value, "__index__"):  # such as an integer of SymPy, which a float may not hold
            return int(value)
        if hasattr(value, "__float__"):  # such as a Fraction, or a number of mpmath or SymPy
            return float(value)
    return ["reference", refer(value)]


def _as_array(value: Any) -> np.ndarray:
    """Return a plain array. A masked entry is no answer, so it becomes NaN."""
    if np.ma.is_masked(value):
        return np.ma.filled(value.astype(float), np.nan)
    return np.asarray(value)


def decode(encoded: Any, follow: Callable[[int], Any]) -> Any:
    """Undo `encode`, or raise an error. `follow` gives what stands for a reference."""

    def decode_all(values: list[Any]) -> list[Any]:
        return [decode(each, follow) for each in values]

    match encoded:
        case None | bool() | int() | float() | str():
            return encoded
        case ["ellipsis"]:
            return ...
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["reference", int(number)]:
            return follow(number)
        case ["array", str(dtype), list(shape), str(content)] if _PLAIN_DTYPE.fullmatch(dtype):
            return np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
        case ["scalar", ["array", *_] as array]:
            return decode(array, follow)[()]
        case ["objects", list(shape), list(entries)]:
            return np.fromiter(decode_all(entries), object).reshape(shape)
        case ["table", *parts]:
            columns, names, index = decode_all(parts)
            return pd.DataFrame(dict(enumerate(columns)), index=index).set_axis(names, axis=1)
        case ["series", *parts]:
            values, index, name = decode_all(parts)
            return pd.Series(values, index=index, name=name)
        case ["named", list(fields), list(entries)]:
            return namedtuple("Named", fields, rename=True)(*decode_all(entries))
        case ["tuple", list(entries)]:
            return tuple(decode_all(entries))
        case ["list", list(entries)]:
            return decode_all(entries)
        case ["set", list(entries)]:
            return set(decode_all(entries))
        case ["dict", list(keys), list(values)]:
            return dict(zip(decode_all(keys), decode_all(values), strict=True))
    raise ValueError("this is not plain data")
