import numpy as np


def blurred(values, deviation):
    """An exact Gaussian blur of the first two axes, with the edges repeated."""
    reach = int(5 * deviation) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    for axis in 0, 1:
        count = values.shape[axis]
        matrix = np.zeros((count, count))
        rows = np.arange(count)[:, None]
        np.add.at(matrix, (rows, (rows + np.arange(-reach, reach + 1)).clip(0, count - 1)), weights / weights.sum())
        values = np.moveaxis(np.tensordot(matrix, values.astype(float), (1, axis)), 0, axis)
    return values
