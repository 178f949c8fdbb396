import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from smartreply_graph import expander
from smartreply_graph.expander import MU_NP, MU_PP, propagate

NODES, LABELS = 40, 4


@pytest.fixture
def problem():
    random = np.random.default_rng(0)
    weights = np.triu(random.random((NODES, NODES)) * (random.random((NODES, NODES)) < 0.1), 1)
    seeds = np.zeros((NODES, LABELS))
    seeds[np.arange(8), np.arange(8) % LABELS] = 1
    return weights + weights.T, seeds


def least_squares(weights, seeds):
    """The objective, written out term by term as rows of one linear system."""
    unit = np.eye(NODES)
    terms = [(unit[i], seeds[i]) for i in np.flatnonzero(seeds.any(axis=1))]
    for i, j in zip(*np.triu(weights).nonzero(), strict=True):
        terms.append((np.sqrt(MU_NP * weights[i, j]) * (unit[i] - unit[j]), np.zeros(LABELS)))
    terms += [(np.sqrt(MU_PP) * row, np.sqrt(MU_PP) * np.full(LABELS, 1 / LABELS)) for row in unit]
    left, right = map(np.array, zip(*terms, strict=True))
    return np.linalg.lstsq(left, right)[0]


def test_propagation_converges_to_the_minimum_of_the_objective(problem):
    scores = propagate(*map(sparse.csr_array, problem), iterations=500, top=LABELS).toarray()
    distributions = scores + (1 - scores.sum(axis=1, keepdims=True)) / LABELS
    np.testing.assert_allclose(distributions, least_squares(*problem), atol=1e-6)


def test_blocks_of_rows_give_the_same_scores(problem, monkeypatch):
    whole = propagate(*map(sparse.csr_array, problem), top=2).toarray()
    monkeypatch.setattr(expander, "_BLOCK_CELLS", 7 * LABELS)
    np.testing.assert_array_equal(propagate(*map(sparse.csr_array, problem), top=2).toarray(), whole)


def test_keeping_two_labels_a_node_still_finds_the_clusters():
    weights = nx.to_scipy_sparse_array(nx.connected_caveman_graph(LABELS, 10), dtype=float, format="csr")
    seeds = sparse.csr_array((np.ones(LABELS), (np.arange(LABELS) * 10 + 4, np.arange(LABELS))), (NODES, LABELS))
    scores = propagate(weights, seeds, top=2).toarray()
    assert (np.count_nonzero(scores, axis=1) <= 2).all()
    assert scores.argmax(axis=1).tolist() == [node // 10 for node in range(NODES)]
