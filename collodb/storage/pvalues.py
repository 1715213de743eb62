"""The tails behind the p-values, as vectorised UDFs. Each gives a base-10 logarithm."""

import math
from collections.abc import Callable
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import PythonUDFType
from duckdb.sqltypes import DOUBLE
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def log10_normal_tail(z: pa.ChunkedArray) -> pa.Array:
    """The right tail of the standard normal distribution.

    It equals SciPy's `log_ndtr(-z)`, whose import would double the time of a plain `top`.
    """
    scores = z.to_numpy()
    size = np.abs(scores)
    near = size < 30
    tail = np.empty(len(size))
    tail[near] = np.log(np.fromiter(map(math.erfc, (size[near] / 2**0.5).tolist()), float) / 2)
    # Where erfc would underflow: the asymptotic series, Abramowitz and Stegun 26.2.12.
    far = size[~near]
    series = np.polyval([-945, 105, -15, 3, -1, 1], far**-2)
    tail[~near] = -(far**2) / 2 + np.log(series / (far * math.sqrt(2 * math.pi)))
    return _base_10(np.where(scores < 0, np.log1p(-np.exp(tail)), tail))


def log10_hypergeometric_tail(
    freq: pa.ChunkedArray, left: pa.ChunkedArray, right: pa.ChunkedArray, total: pa.ChunkedArray
) -> pa.Array:
    """The chance of `freq` or more, given the margins: Fisher's exact test."""
    o, a, b, n = (column.to_numpy() for column in (freq, left, right, total))
    # Terms only shrink away from the mean. Below it, sum the other tail, of the mirrored table.
    below = o * n <= a * b
    o, b = np.where(below, a - o + 1, o), np.where(below, n - b, b)
    possible = o <= np.minimum(a, b)
    tail = np.full(len(o), -np.inf)
    tail[possible] = _log_tail(o[possible], a[possible], b[possible], n[possible])
    tail[below] = np.log1p(-np.exp(tail[below]))
    return _base_10(np.minimum(tail, 0))


def _log_tail(o: Floats, a: Floats, b: Floats, n: Floats) -> Floats:
    from scipy.special import betaln

    def log_choose(things: Floats, taken: Floats) -> Floats:
        return -np.log1p(things) - betaln(things - taken + 1, taken + 1)

    first = log_choose(b, o) + log_choose(n - b, a - o) - log_choose(n, a)
    series, term = np.ones(len(o)), np.ones(len(o))
    rows, done, width = np.arange(len(o)), 0, 4
    while len(rows):
        k = o[rows] + np.arange(done, done + width)[:, None]
        ratios = np.maximum(a[rows] - k, 0) * np.maximum(b[rows] - k, 0)
        ratios /= (k + 1) * (k + 1 + (n - a - b)[rows])
        terms = term[rows] * ratios.cumprod(axis=0)
        series[rows] += terms.sum(axis=0)
        term[rows] = terms[-1]
        rows = rows[terms[-1] > 1e-16 * series[rows]]
        done, width = done + width, min(2 * width, 1024)
    return first + np.log(series)


def _base_10(logarithms: Floats) -> pa.Array:
    # `pa.array` would import numpy.ma, a tenth of a small command's time.
    buffers = [None, pa.py_buffer(logarithms / math.log(10))]
    return pa.Array.from_buffers(pa.float64(), len(logarithms), buffers)


def register(connection: duckdb.DuckDBPyConnection) -> None:
    """Add the UDFs to a database. They die with this connection, so it must close last."""
    udfs: list[Callable[..., pa.Array]] = [log10_normal_tail, log10_hypergeometric_tail]
    for udf in udfs:
        parameters: list[Any] = [DOUBLE] * udf.__code__.co_argcount
        connection.create_function(udf.__name__, udf, parameters, DOUBLE, type=PythonUDFType.ARROW)
