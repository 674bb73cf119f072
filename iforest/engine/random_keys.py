"""Random draws that depend on a key alone, never on the draws made before them.

Each tree has a key made from the seed and its number, and each node a key made from its
parent's. So all trees can grow at once, more trees leave the earlier ones as they were, and a
seed gives the same forest under any version of NumPy.
"""

import secrets

import numpy as np

from iforest.utils.arrays import Floats, Ints, Keys

# What a key is used for. Each use gets a stream of its own.
LEFT, RIGHT, SAMPLE, COLUMN, OTHER_COLUMN, THRESHOLD, WEIGHT, INSERT = range(8)


def derive(keys: Keys, label: int | Ints) -> Keys:
    """New keys, unrelated to the old: SplitMix64 (Steele, Lea and Flood, 2014)."""
    z: Keys = keys + np.array(label + 1, dtype=np.uint64, ndmin=1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def seed_from(random_state: int | None) -> int:
    """The seed that was asked for, or else a new one."""
    return secrets.randbits(32) if random_state is None else random_state


def tree_keys(seed: int, n_trees: int) -> Keys:
    """One key for each tree."""
    return derive(derive(np.array([seed], dtype=np.uint64), 0), np.arange(n_trees))


def uniform(keys: Keys, label: int | Ints) -> Floats:
    """One number in [0, 1) for each key."""
    return (derive(keys, label) >> np.uint64(11)).astype(np.float64) * 2.0**-53


def uniforms(keys: Keys, label: int, count: int) -> Floats:
    """Keys x count numbers in [0, 1)."""
    return uniform(derive(keys, label)[..., None], np.arange(count))


def gaussians(keys: Keys, label: int, count: int) -> Floats:
    """Keys x count standard normal numbers, by the Box-Muller transform."""
    u, turn = np.split(uniforms(keys, label, count + count % 2), 2, axis=-1)
    radius, angle = np.sqrt(-2 * np.log(1 - u)), 2 * np.pi * turn
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)[..., :count]


def below(keys: Keys, label: int | Ints, n: int | Ints) -> Ints:
    """One whole number in [0, n) for each key."""
    return (uniform(keys, label) * n).astype(np.intp)


def subsamples(keys: Keys, n: int, psi: int) -> Ints:
    """For each key, psi of the n row numbers, drawn without replacement and sorted."""
    if 2 * psi > n:  # Repeats would be common, so draw the rows to leave out.
        kept = np.ones((len(keys), n), dtype=bool)
        np.put_along_axis(kept, subsamples(keys, n, n - psi), False, axis=1)
        return np.flatnonzero(kept).reshape(len(keys), psi) % n
    keys = derive(keys, SAMPLE)
    rows = below(keys[:, None], np.arange(psi), n)
    while True:
        rows.sort(axis=1)
        tree, place = np.nonzero(rows[:, 1:] == rows[:, :-1])
        if not len(tree):
            return rows
        keys = derive(keys, psi)
        rows[tree, place] = below(keys[tree], place, n)
