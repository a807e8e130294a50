import pytest

import texgen

PAIRS = [(scene, *pair) for scene in ("forest", "water") for pair in ("11", "12", "13", "23")]
TABLES = {
    "wavelet": [0, 770.000017, 2268.002049, 1752.002032, 0, 1158.000038, 2486.002083, 1550.002044],
    "ssim": [0, 0.0407031, 0.5788680, 0.5620242, 0, 0.0578977, 0.6423053, 0.6163985],
    "chistq": [0, 7.542184e-4, 1.838178, 1.788074, 0, 2.575008e-3, 1.788774, 1.703211],
}


def table(folder, fitness, suffix=""):
    def path(scene, number):
        return folder / f"{scene}{number}{suffix}.png"

    return [texgen.score(path(s, a), path(s, b), fitness, "thesis") for s, a, b in PAIRS]


def test_table_3_6(thesis_images):
    values, published = table(thesis_images, "wavelet"), TABLES["wavelet"]
    assert values == pytest.approx(published, abs=6)  # rounding moves a tie or two
    assert [v % 2 for v in values] == pytest.approx([v % 2 for v in published], abs=1e-6)


def test_table_3_8(thesis_images):
    assert table(thesis_images, "ssim", "-grey") == pytest.approx(TABLES["ssim"], abs=5e-4)


def test_table_3_10(thesis_images):
    assert table(thesis_images, "chistq") == pytest.approx(TABLES["chistq"], rel=1e-4)
