"""Dynamic time warping in linear time and memory, from coarse to fine (FastDTW's scheme)."""

import numba
import numpy as np

_CONTENT_RADIUS = 50


def dtw(x: np.ndarray, y: np.ndarray, radius: int, squared: bool = False) -> np.ndarray:
    """The (steps, 2) path of least Euclidean distance between (frames, dim) sequences.

    The search keeps within `radius` frames of the path found at half the frame rate, so it is
    exact for sequences of at most `radius` + 1 frames.
    """
    low, high = np.zeros(len(x), np.int64), np.full(len(x), len(y))
    if min(len(x), len(y)) >= radius + 2:
        rows, columns = dtw(_halve(x), _halve(y), radius, squared).T
        coarse = np.arange(len(x)) // 2
        first = np.searchsorted(rows, coarse - radius).clip(max=len(rows) - 1)
        last = np.searchsorted(rows, coarse + radius, "right") - 1
        low = (2 * (columns[first] - radius)).clip(min=0)
        high = (2 * (columns[last] + radius + 1)).clip(max=len(y))
    return _search(np.ascontiguousarray(x), np.ascontiguousarray(y), low, high, squared)


def content_path(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """PPG-DTW: the path between two takes' features, and the cosine distance at each step.

    Each take's mean is removed first, and with it most of the voice and the room.
    """
    x, y = unit_rows(x), unit_rows(y)
    path = dtw(x, y, _CONTENT_RADIUS, squared=True)
    parts = np.array_split(path, len(path) // 1000 + 1)  # bounds the memory that indexing takes
    return path, 1 - np.concatenate([np.vecdot(x[part[:, 0]], y[part[:, 1]]) for part in parts])


def unit_rows(x: np.ndarray) -> np.ndarray:
    x = x - x.mean(axis=0)
    x /= np.sqrt(np.vecdot(x, x))[:, None] + 1e-6
    return x


def _halve(x: np.ndarray) -> np.ndarray:
    return (x[: len(x) - 1 : 2] + x[1::2]) / 2


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _search(
    x: np.ndarray, y: np.ndarray, low: np.ndarray, high: np.ndarray, squared: bool
) -> np.ndarray:
    starts = np.cumsum(high - low) - high  # cell (i, j) is at starts[i] + j
    moves = np.zeros(starts[-1] + high[-1], np.int8)
    above, row = np.full(len(y), np.inf), np.full(len(y), np.inf)
    for i in range(len(x)):
        for j in range(low[i], high[i]):
            distance = x[i, 0] - x[i, 0]
            for k in range(x.shape[1]):
                difference = x[i, k] - y[j, k]
                distance += difference * difference
            best, move = (0.0 if i == j == 0 else np.inf), 0
            if i and low[i - 1] < j <= high[i - 1]:
                best = above[j - 1]
            if i and low[i - 1] <= j < high[i - 1] and above[j] < best:
                best, move = above[j], 1
            if j > low[i] and row[j - 1] < best:
                best, move = row[j - 1], 2
            row[j] = best + (distance if squared else np.sqrt(distance))
            moves[starts[i] + j] = move
        above, row = row, above
    path = np.zeros((len(x) + len(y), 2), np.int64)
    i, j, step = len(x) - 1, len(y) - 1, len(path) - 1
    while i or j:
        path[step, 0], path[step, 1] = i, j
        move = moves[starts[i] + j]
        i, j, step = i - int(move != 2), j - int(move != 1), step - 1
    return path[step:]
