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

# NumPy takes an array, even one of no dimensions, in less time than it takes a plain number.
_STEP, _FIRST_FACTOR, _SECOND_FACTOR, _30, _27, _31, _11 = (
    np.array(number, dtype=np.uint64)
    for number in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 30, 27, 31, 11)
)


def derive(keys: Keys, label: int | Ints) -> Keys:
    """New keys, unrelated to the old: SplitMix64 (Steele, Lea and Flood, 2014)."""
    z: Keys = keys + np.array(label + 1, dtype=np.uint64, ndmin=1) * _STEP
    z ^= z >> _30
    z *= _FIRST_FACTOR
    z ^= z >> _27
    z *= _SECOND_FACTOR
    z ^= z >> _31
    return z


def seed_from(random_state: int | None) -> int:
    """The seed that was asked for, or else a new one."""
    return secrets.randbits(32) if random_state is None else random_state


def tree_keys(seed: int, n_trees: int) -> Keys:
    """One key for each tree."""
    return derive(derive(np.array([seed], dtype=np.uint64), 0), np.arange(n_trees))


def uniform(keys: Keys, label: int | Ints) -> Floats:
    """One number in [0, 1) for each key."""
    return (derive(keys, label) >> _11).view(np.int64) * 2.0**-53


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
        kept, starts = np.ones(len(keys) * n, dtype=bool), np.arange(len(keys))[:, None] * n
        kept[starts + subsamples(keys, n, n - psi)] = False
        return kept.nonzero()[0].reshape(len(keys), psi) - starts
    keys, trees = derive(keys, SAMPLE), np.arange(len(keys))
    # Sorting 32 bits takes half the time.
    rows = below(keys[:, None], np.arange(psi), n).astype(np.int32 if n < 2**31 else np.intp)
    samples = np.empty_like(rows)
    while rows.size:  # Draw each repeat again, in the trees that still have one.
        rows.sort(axis=1)
        samples[trees] = rows
        repeats = (rows[:, 1:] == rows[:, :-1]).ravel().nonzero()[0]
        tree = repeats // (psi - 1)
        place = repeats - tree * (psi - 1)
        keys = derive(keys, psi)
        rows[tree, place] = below(keys[tree], place, n)
        again = np.bincount(tree).nonzero()[0]
        rows, keys, trees = rows.take(again, axis=0), keys[again], trees[again]
    return samples.astype(np.intp)
