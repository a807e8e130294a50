import numpy as np
import pytest
import pywt
from measure_samples import samples
from numpy.testing import assert_allclose

from texgen.native.measure import haar

REC_601 = [0.299, 0.587, 0.114]


@pytest.mark.parametrize("shape", [(1, 1), (1, 8), (4, 2), (32, 64), (128, 128), (512, 16)])
def test_powers_of_two_match_pywavelets(shape):
    pixels = samples(*shape, 3)[0]
    expected = pixels @ REC_601
    for axis in (1, 0):
        expected = np.concatenate(pywt.wavedec(expected, "haar", axis=axis), axis=axis)
    assert_allclose(haar(pixels), expected, rtol=1e-6, atol=2e-3)


@pytest.mark.parametrize("shape", [(1, 3), (5, 7), (6, 12), (19, 10), (2, 75), (75, 2)])
def test_other_sizes_are_orthonormal(shape):
    count = shape[0] * shape[1]
    impulses = (255 * np.eye(count, dtype=np.uint8)).reshape(count, *shape, 1)
    basis = np.array([haar(impulse).ravel() / 255 for impulse in impulses])
    assert_allclose(basis @ basis.T, np.eye(count), atol=1e-6)


def test_a_large_odd_picture_keeps_its_mean_and_energy():
    pixels = samples(333, 517, 3)[0]
    grey, coefficients = pixels @ REC_601, haar(pixels).astype(float)
    assert coefficients[0, 0] == pytest.approx(grey.mean() * grey.size**0.5, rel=1e-6)
    assert np.sum(coefficients.ravel()[1:] ** 2) == pytest.approx(grey.var() * grey.size, rel=1e-6)


def test_a_flat_picture_has_no_detail():
    assert np.count_nonzero(haar(np.full((45, 99, 3), (201, 7, 93), np.uint8))) == 1
