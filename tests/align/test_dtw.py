import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from espnet_shadower.align.dtw import content_path, dtw


@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 99))
def test_a_wide_radius_is_exact_and_a_narrow_one_still_gives_a_path(n, m, seed):
    x, y = np.split(np.random.default_rng(seed).integers(3, size=(n + m, 2)).astype(float), [n])
    i, j = dtw(x, y, radius=40).T
    exact = librosa.sequence.dtw(x.T, y.T, backtrack=False)[-1, -1]
    assert np.linalg.norm(x[i] - y[j], axis=1).sum() == pytest.approx(exact)
    path = dtw(x, y, radius=1)
    assert path[[0, -1]].tolist() == [[0, 0], [n - 1, m - 1]]
    assert set(map(tuple, np.diff(path, axis=0))) <= {(0, 1), (1, 0), (1, 1)}


def test_a_planted_warp_is_recovered_despite_another_gain_and_offset():
    random = np.random.default_rng(0)
    x = random.standard_normal((3000, 32)).astype(np.float32)
    source = np.repeat(np.arange(3000), random.integers(1, 4, 3000))
    path, distance = content_path(x, 3 * x[source] + 5)
    assert (path[:, 0] == source[path[:, 1]]).all()
    assert distance.max() < 0.01
