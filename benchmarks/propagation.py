"""Expander beside scikit-learn's LabelSpreading, on a graph with planted clusters.

    python benchmarks/propagation.py [NODES] [LABELS]

Each method runs in a process of its own, so that its peak memory is its own.
"""

import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.semi_supervised import LabelSpreading

from smartreply_graph.expander import propagate

EDGES_PER_NODE = 10
STRAY_SHARE = 0.2
SEED_SHARE = 0.01
ITERATIONS = 5
DENSE_LIMIT = 2 * 10**8
"""LabelSpreading holds several dense arrays of nodes × labels, 1.6 GB each at this many cells."""


def planted_graph(nodes: int, labels: int) -> sparse.csr_array:
    """Node i belongs to cluster i mod `labels`. Most edges stay within a cluster; the rest go anywhere."""
    random = np.random.default_rng(0)
    starts = np.repeat(np.arange(nodes, dtype=np.int32), EDGES_PER_NODE)
    ends = random.integers(nodes // labels, size=len(starts), dtype=np.int32) * labels + starts % labels
    stray = random.random(len(starts), dtype=np.float32) < STRAY_SHARE
    ends[stray] = random.integers(nodes, size=stray.sum())
    weights = sparse.csr_array((random.random(len(starts), dtype=np.float32), (starts, ends)), (nodes, nodes))
    return weights + weights.T


def expander(weights: sparse.csr_array, given: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(given >= 0).astype(np.int32)
    seeds = sparse.csr_array((np.ones(len(rows), np.float32), (rows, given[rows])), (len(given), given.max() + 1))
    return propagate(weights, seeds, iterations=ITERATIONS).argmax(axis=1)


def label_spreading(weights: sparse.csr_array, given: np.ndarray) -> np.ndarray:
    warnings.simplefilter("ignore", ConvergenceWarning)  # Both methods get the same few iterations.
    model = LabelSpreading(kernel=lambda *_: weights, max_iter=ITERATIONS)
    return model.fit(np.zeros((len(given), 1)), given).transduction_


def measure(method: Callable[[sparse.csr_array, np.ndarray], np.ndarray], nodes: int, labels: int) -> str:
    weights, truth = planted_graph(nodes, labels), np.arange(nodes, dtype=np.int32) % labels
    given = np.where(np.arange(nodes) < SEED_SHARE * nodes, truth, -1)
    wall, cpu = time.perf_counter(), time.process_time()
    found = method(weights, given)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    right = (found == truth)[given < 0].mean()
    return f"{method.__name__:16}{wall:6.1f} s{cpu:6.1f} s of CPU{peak:6.2f} GB{right:8.1%} right"


def main(nodes: int = 1_000_000, labels: int = 100) -> None:
    print(f"{nodes:,} nodes, {nodes * EDGES_PER_NODE:,} edges, {labels:,} labels, {ITERATIONS} iterations")
    for method in (expander, label_spreading)[: 1 + (nodes * labels <= DENSE_LIMIT)]:
        with ProcessPoolExecutor(1) as pool:
            print(pool.submit(measure, method, nodes, labels).result(), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
