"""What generators share: a periodic lattice of cells, each with its own random numbers."""

from collections.abc import Iterator

from .. import trace as p
from ..ops import clamp, fraction, smooth, step
from ..trace import Operand, Value, X, Y, fma

MAX_CELLS = 4096
_CELL_NAMES = 256
TOP = 0.9999
WHOLE = ("across", "down", "seed")


def lerp(a: Value, b: Value, amount: Operand) -> Value:
    return fma(b - a, amount, a)


def wrapped(whole: Value, count: Value) -> Value:
    return whole - p.floor((whole + 0.5) / count) * count


@step
def count(cells: Value) -> Value:
    return clamp(p.floor(cells + 0.5), 1.0, MAX_CELLS)


@step
def lattice(coordinate: Value, offset: Value, cells: Value) -> Value:
    """The position in cells, within one period."""
    return fraction(fma(coordinate, 0.5, p.limit(offset, 1024.0) + 0.5)) * cells


@step
def salt(seed: Value) -> Value:
    return fraction(p.floor(p.limit(seed, 2.0**20) + 0.5) * 2.0**-10) * (2.0**10 * 2 * MAX_CELLS)


def _keys(at: Value, cells: Value, salt: Value, before: bool) -> tuple[Value, dict[int, Value]]:
    """The position within its cell, and random bits for that cell and its neighbours."""
    cell = p.minimum(p.floor(at), cells - 1.0)
    numbers = {0: cell, 1: p.select(cell < cells - 1.5, cell + 1.0, 0.0)}
    if before:
        numbers[-1] = p.select(cell < 0.5, cells, cell) - 1.0
    return at - cell, {offset: p.scramble(number + salt) for offset, number in numbers.items()}


def _randoms(bits: Value) -> Iterator[Value]:
    """Numbers from 1 up to 2."""
    while True:
        bits = p.stir(bits)
        yield p.unit(bits)


def around(
    u: Value, v: Value, across: Value, down: Value, salt: Value, before: bool
) -> Iterator[tuple[Value, Value, Iterator[Value]]]:
    """For each of 2 x 2 or 3 x 3 cells: the way from its corner to the point, and its randoms."""
    right, columns = _keys(u, across, salt, before)
    lower, rows = _keys(v, down, salt + MAX_CELLS, before)
    for row, row_key in rows.items():
        for column, column_key in columns.items():
            yield (
                right - column if column else right,
                lower - row if row else lower,
                _randoms(p.xor(row_key, column_key)),
            )


def between_corners(corners: list[tuple[Value, Value, Value]]) -> Value:
    (right, lower, a), (_, _, b), (_, _, c), (_, _, d) = corners
    right, lower = smooth(right), smooth(lower)
    return lerp(lerp(a, b, right), lerp(c, d, right), lower)


def packed(name: Value, height: Value) -> Value:
    return p.floor(fma(name, _CELL_NAMES, -_CELL_NAMES)) + clamp(height, 0.0, TOP)


def place(dx: Value, dy: Value, across: Value, down: Value, seed: Value) -> list[Value]:
    across, down = count(across), count(down)
    return [lattice(X, dx, across), lattice(Y, dy, down), across, down, salt(seed)]
