"""The ops of materials: periodic patterns, and the layers made of them.

A generator reads x and y itself and repeats over the square -1..1, whatever its arguments. So a
tree with no x or y of its own tiles, under every operator.

Generators share one signature, `(dx, dy, across, down, seed, a, b, c)`: an offset in periods,
whole counts of cells, a whole seed, and three parameters from 0 to 1. In the result the whole part
names a cell, and the fraction is the height there, from 0 at the cell's edge.
"""

import math
from collections.abc import Iterator

from . import trace as p
from .ops import TINY, clamp, op, saturate, step
from .trace import Operand, Value, X, Y, fma

MAX_CELLS = 4096
_CELL_NAMES = 256
_TOP = 0.9999
_WHOLE = ("across", "down", "seed")


def _fract(a: Value) -> Value:
    return a - p.floor(a)


def _smooth(a: Value) -> Value:
    return a * a * fma(a, -2.0, 3.0)


def _lerp(a: Value, b: Value, amount: Operand) -> Value:
    return fma(b - a, amount, a)


def _unit(a: Value) -> Value:
    return clamp(a, 0.0, 1.0)


@step
def count(cells: Value) -> Value:
    return clamp(p.floor(cells + 0.5), 1.0, MAX_CELLS)


@step
def lattice(coordinate: Value, offset: Value, cells: Value) -> Value:
    """The position in cells, within one period."""
    return _fract(fma(coordinate, 0.5, p.limit(offset, 1024.0) + 0.5)) * cells


@step
def salt(seed: Value) -> Value:
    return _fract(p.floor(p.limit(seed, 2.0**20) + 0.5) * 2.0**-10) * (2.0**10 * 2 * MAX_CELLS)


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


def _around(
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


def _between_corners(corners: list[tuple[Value, Value, Value]]) -> Value:
    (right, lower, a), (_, _, b), (_, _, c), (_, _, d) = corners
    right, lower = _smooth(right), _smooth(lower)
    return _lerp(_lerp(a, b, right), _lerp(c, d, right), lower)


def _packed(name: Value, height: Value) -> Value:
    return p.floor(fma(name, _CELL_NAMES, -_CELL_NAMES)) + clamp(height, 0.0, _TOP)


@step
def gradient_noise(u: Value, v: Value, across: Value, down: Value, salt: Value) -> Value:
    # Corners have a value as well as a slope, or the lattice would show as a grid of zeros.
    corners = [
        (dx, dy, fma(next(r) - 1.5, dx, fma(next(r) - 1.5, dy, fma(next(r), 0.35, -0.525))))
        for dx, dy, r in _around(u, v, across, down, salt, False)
    ]
    return _between_corners(corners) * 7.0


@step
def stagger(offset: Value, seed: Value, turn: Value) -> Value:
    """Moves a lattice by its seed, so that octaves do not line up."""
    return p.limit(offset, 1024.0) + _fract(p.limit(seed, 2.0**20) * turn)


@step
def twice(a: Value) -> Value:
    return p.limit(a, 2.0**20) * 2.0 + 1.0


def _place(dx: Value, dy: Value, across: Value, down: Value, seed: Value) -> list[Value]:
    across, down = count(across), count(down)
    return [lattice(X, dx, across), lattice(Y, dy, down), across, down, salt(seed)]


@op(whole=_WHOLE)
def noise(dx: Value, dy: Value, across: Value, down: Value, seed: Value) -> Value:
    """Gradient noise with a mean of 0 and a deviation of about 1."""
    dx, dy = stagger(dx, seed, 0.618034), stagger(dy, seed, 0.754878)
    return gradient_noise(*_place(dx, dy, across, down, seed))


@step
def octaves(n1: Value, n2: Value, n3: Value, gain: Value, ridges: Value, billows: Value) -> Value:
    gain, billows = _unit(gain), _unit(billows)
    n1, n2, n3 = (_lerp(n, fma(abs(n), 1.6, -1.3), billows) for n in (n1, n2, n3))
    total = fma(fma(n3, gain, n2), gain, n1)
    return clamp(_lerp(fma(total, 0.15, 0.5), abs(total) * 0.3, _unit(ridges)), 0.0, _TOP)


@op(whole=_WHOLE)
def fractal(
    dx: Value, dy: Value, across: Value, down: Value, seed: Value,
    gain: Value, ridges: Value, billows: Value,
) -> Value:  # fmt: skip
    """Three octaves of noise. `ridges` folds their sum into veins, and `billows` folds each."""
    layers = []
    for _ in range(3):
        layers.append(noise(dx, dy, across, down, seed))
        across, down, seed = twice(across), twice(down), twice(seed)
    return octaves(*layers, gain, ridges, billows)


@step
def gabor_noise(
    u: Value, v: Value, across: Value, down: Value, salt: Value,
    cycles: Value, angle: Value, spread: Value,
) -> Value:  # fmt: skip
    rate, turn = fma(_unit(cycles), 8 * math.pi, math.pi), _unit(angle) * math.pi
    along_x, along_y, spread = p.cos(turn), p.sin(turn), _unit(spread) * 2.0
    shape = p.sqrt(across / down)
    corners = []
    for dx, dy, r in _around(u, v, across, down, salt, False):
        sway, x, y = (next(r) - 1.5) * spread, dx / shape, dy * shape
        distance = fma(sway, y * along_x - x * along_y, fma(x, along_x, y * along_y))
        corners.append((dx, dy, p.sin(fma(distance, rate, next(r) * math.tau))))
    return clamp(fma(_between_corners(corners), 0.5, 0.5), 0.0, _TOP)


@op(whole=_WHOLE)
def waves(
    dx: Value, dy: Value, across: Value, down: Value, seed: Value,
    cycles: Value, angle: Value, spread: Value,
) -> Value:  # fmt: skip
    """Oriented noise: 0.5 to 4.5 waves a cell, at up to half a turn, straying by `spread`."""
    return gabor_noise(*_place(dx, dy, across, down, seed), cycles, angle, spread)


@step
def nearest_cells(
    u: Value, v: Value, across: Value, down: Value, salt: Value,
    jitter: Value, roundness: Value, variety: Value,
) -> Value:  # fmt: skip
    jitter, variety = _unit(jitter), _unit(variety) * 0.5
    centre = fma(jitter, 1.5, -0.5)
    first: Operand = 9.0
    second: Operand = 9.0
    third: Operand = 9.0
    name: Operand = 1.0
    for dx, dy, r in _around(u, v, across, down, salt, True):
        x, y, own = dx + centre - next(r) * jitter, dy + centre - next(r) * jitter, next(r)
        distance = fma(x, x, fma(y, y, fma(own, variety, 0.0 - variety)))
        name = p.select(distance < first, own, name)
        third = p.minimum(p.maximum(distance, second), third)
        second = p.minimum(p.maximum(distance, first), second)
        first = p.minimum(distance, first)
    edge, other = p.sqrt(second) - p.sqrt(first), p.sqrt(third) - p.sqrt(first)
    rounded = edge * other / p.sqrt(fma(edge, edge, fma(other, other, TINY)))
    rounded = rounded * fma(p.sqrt(first), -1.6, 1.6)
    return _packed(p.unit(p.stir(name)), _lerp(edge, rounded, _unit(roundness)))


@op(whole=_WHOLE)
def cells(
    dx: Value, dy: Value, across: Value, down: Value, seed: Value,
    jitter: Value, roundness: Value, variety: Value,
) -> Value:  # fmt: skip
    """Cellular noise: cracked mud, crazy paving or, when round, cobbles."""
    return nearest_cells(*_place(dx, dy, across, down, seed), jitter, roundness, variety)


@step
def topmost_shape(
    u: Value, v: Value, across: Value, down: Value, salt: Value,
    size: Value, thinness: Value, depth: Value,
) -> Value:  # fmt: skip
    radius = fma(_unit(size), 0.85, 0.15)
    curve, squeeze = 1.0 / (radius * radius), p.exp2(_unit(thinness) * 9.0) - 1.0
    top: Operand = 0.0
    inside: Operand = 0.0
    for dx, dy, r in _around(u, v, across, down, salt, True):
        x, y = dx + 1.0 - next(r), dy + 1.0 - next(r)
        sideways = fma(next(r) - 1.5, x, (next(r) - 1.5) * y)
        shrink = next(r)
        dome = 1.0 - fma(sideways * squeeze, sideways, fma(x, x, y * y)) * (curve * shrink)
        level = p.select(dome > 0.0, next(r), 0.0)
        inside = p.select(level > top, dome, inside)
        top = p.maximum(level, top)
    height = p.sqrt(inside) * fma(top - 2.0, _unit(depth), 1.0)
    return _packed(p.unit(p.stir(top)), height)


@op(whole=_WHOLE)
def scatter(
    dx: Value, dy: Value, across: Value, down: Value, seed: Value,
    size: Value, thinness: Value, depth: Value,
) -> Value:  # fmt: skip
    """Overlapping domes, one a cell, from pebbles to blades. `depth` sinks the lower ones."""
    return topmost_shape(*_place(dx, dy, across, down, seed), size, thinness, depth)


@step
def courses(
    u: Value, v: Value, across: Value, down: Value, salt: Value,
    bond: Value, disorder: Value, joints: Value,
) -> Value:  # fmt: skip
    row = p.minimum(p.floor(v), down - 1.0)
    row_key = p.scramble(row + salt + MAX_CELLS)
    shift = fma(_fract(row * 0.5) * 2.0, _unit(bond), p.unit(p.stir(row_key)) * _unit(disorder))
    along = u + shift
    column = p.floor(along)
    column = column - p.floor((column + 0.5) / across) * across
    finest, bias = p.maximum(across, down) * 2.0, fma(_unit(joints), 2.0, -1.0)
    bias = bias * bias * bias
    to_end = fma(0.5 - abs(_fract(along) - 0.5), finest / across, p.maximum(bias, 0.0))
    to_side = fma(0.5 - abs(v - row - 0.5), finest / down, p.maximum(0.0 - bias, 0.0))
    # A lone brick in its row or column is a plank, which has no ends.
    to_end, to_side = (
        p.select(across < 1.5, to_end + _unit(bias * 9.0), to_end),
        p.select(down < 1.5, to_side + _unit(bias * -9.0), to_side),
    )
    name = p.unit(p.stir(p.stir(p.xor(row_key, p.scramble(column + salt)))))
    return _packed(name, p.minimum(to_end, to_side))


@op(whole=_WHOLE)
def bricks(
    dx: Value, dy: Value, across: Value, down: Value, seed: Value,
    bond: Value, disorder: Value, joints: Value,
) -> Value:  # fmt: skip
    """Tiles, bricks or planks. Odd rows move by `bond`. `joints` keeps only the upright joints at
    0, both at 0.5 and only the level ones at 1."""
    return courses(*_place(dx, dy, across, down, seed), bond, disorder, joints)


@step
def threads(
    u: Value, v: Value, across: Value, down: Value, salt: Value,
    twill: Value, balance: Value, sag: Value,
) -> Value:  # fmt: skip
    column, row = p.minimum(p.floor(u), across - 1.0), p.minimum(p.floor(v), down - 1.0)
    repeat = p.floor(fma(_unit(twill), 2.99, 2.0))
    is_warp = _fract((column + row + 0.5) / repeat) < fma(_unit(balance), 0.5, 0.26)
    x, y = fma(u - column, 2.0, -1.0), fma(v - row, 2.0, -1.0)
    sideways, lengthways = p.select(is_warp, x, y), p.select(is_warp, y, x)
    height = (1.0 - sideways * sideways) * (1.0 - lengthways * lengthways * _unit(sag))
    thread = p.scramble(p.select(is_warp, column, row + MAX_CELLS) + salt)
    return _packed(p.unit(p.stir(thread)), height)


@op(whole=_WHOLE)
def weave(
    dx: Value, dy: Value, across: Value, down: Value, seed: Value,
    twill: Value, balance: Value, sag: Value,
) -> Value:  # fmt: skip
    """Threads over and under, from a plain weave to a twill of four."""
    return threads(*_place(dx, dy, across, down, seed), twill, balance, sag)


@op(whole=("pattern",))
def relief(pattern: Value, low: Value, width: Value) -> Value:
    """A pattern's height as a smooth step, from 0 at `low` to 1 at `low + width`."""
    return _smooth(_unit((_fract(pattern) - low) * (1.0 / p.maximum(width, TINY))))


@op(whole=("pattern",))
def coat(
    under: Value, pattern: Value, mask: Value,
    cover: Value, level: Value, slope: Value, tone: Value, shuffle: Value,
) -> Value:  # fmt: skip
    """Adds a layer. Within the mask come `level` and each cell's own random `tone`; outside it,
    `cover` hides what is under. `slope` adds the pattern's height everywhere."""
    name, mask = p.floor(pattern), _unit(mask)
    own = fma(
        _fract(p.limit(name, 2.0**20) * _unit(shuffle)) - 0.5,
        p.limit(tone, 1e6),
        p.limit(level, 1e6),
    )
    shown = under * fma(mask - 1.0, _unit(cover), 1.0)
    return saturate(fma(pattern - name, slope, fma(mask, own, shown)))


@op()
def layer(under: Value, field: Value, amount: Value) -> Value:
    """`under + field * amount`."""
    return saturate(fma(field, amount, under))


@op()
def light(surface: Value, height: Value, nearer: Value) -> Value:
    """Emboss: adds how far the height drops toward the light. `nearer` is the height there."""
    return saturate(surface + height - nearer)


@op()
def squash(a: Value) -> Value:
    """Any value into 0..1, smoothly."""
    return fma(a / (abs(a) + 1.0), 0.5, 0.5)
