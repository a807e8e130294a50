import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import texgen
from texgen.compiler.program import Level
from texgen.native.lower import lower
from texgen.native.workers import Workers


def lowered(text, shared=None, tree=-1):
    return lower(texgen.parse(text, shared).genome, Workers(), tree)


def steps_by_level(program):
    return [[at.step for at in program.structure.section(level)] for level in Level]


def test_each_step_runs_at_the_level_of_what_it_depends_on():
    program = lowered("pow(mul(x, sin(2)), cos(y))")
    assert steps_by_level(program) == [["sin"], ["mul", "log_of_base"], ["cos"], ["power_from_log"]]


def test_equal_subtrees_are_computed_once_across_channels():
    program = lowered(["sin(mul(x, y))", "cos(mul(x, y))", "sin(mul(x, y))"])
    assert steps_by_level(program)[Level.PIXEL] == ["mul", "sin", "cos"]


def test_registers_are_reused():
    program = lowered("sin(" * 50 + "add(x, y)" + ")" * 50)
    assert len({at.result for at in program.structure.instructions}) == 1


def test_textures_that_differ_in_constants_share_a_structure():
    first, second = lowered("sin(mul(x, 3))"), lowered("sin(mul(x, 7))")
    assert first.structure == second.structure
    assert (first.constants, second.constants) == ((3,), (7,))


def test_one_channel_borrows_only_what_it_needs_from_the_others():
    program = lowered(["add(cos(y), s)", "0", "mul(s, s)"], {"s": "sin(add(x, y))"}, tree=2)
    assert steps_by_level(program) == [[], [], [], ["add", "sin", "mul"]]


def test_doubling_through_shared_subtrees_stays_linear():
    shared = {f"s{k}": f"mul(0.5, add(s{k - 1}, s{k - 1}))" for k in range(1, 200)}
    texture = texgen.parse("s199", shared | {"s0": "mul(x, y)"})
    assert np.array_equal(texgen.render(texture, 9), texgen.render(texgen.parse("mul(x, y)"), 9))


@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "mul", "sub", "div"]), *[st.integers(0, 99)] * 2),
        min_size=1,
        max_size=12,
    )
)
def test_lowering_never_changes_a_pixel(lines):
    """These ops are exactly rounded, so node-by-node NumPy must agree to the bit."""
    x, y = np.meshgrid(*[np.arange(-9, 10, 2, dtype=np.float32) / np.float32(10)] * 2)
    values, shared = {"x": x, "y": y, "0.75": np.full_like(x, 0.75)}, {}
    for number, (op, *picks) in enumerate(lines):
        first, second = (list(values)[pick % len(values)] for pick in picks)
        a, b = values[first], values[second]
        with np.errstate(all="ignore"):
            results = {"add": a + b, "sub": a - b, "mul": a * b}
            result = results.get(op, np.where(abs(b) < 1e-6, 0, a / b))
        values[f"s{number}"] = result.clip(-(2.0**126), 2.0**126)
        shared[f"s{number}"] = f"{op}({first}, {second})"
    outputs = list(values)[-3:]
    expected = np.dstack([np.rint(255 * values[name].clip(0, 1).astype(float)) for name in outputs])
    assert np.array_equal(
        texgen.render(texgen.parse(outputs, shared), 10, backend="tape"), expected
    )
