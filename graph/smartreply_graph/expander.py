"""Expander (Ravi and Diao, 2016): label propagation that keeps only the top few labels of each node.

It minimizes, over label distributions Ĉ,

    Σ_seeds ‖Ĉi − Ci‖²  +  μ_np Σ_edges w_ij ‖Ĉi − Ĉj‖²  +  μ_pp Σ_nodes ‖Ĉi − uniform‖²

Only the mass that came from seeds is stored. What a row lacks to sum to one is spread evenly over all labels.
"""

import numpy as np
from scipy import sparse

MU_NP = 0.2
"""How much neighbours should agree, beside a seed's weight of one."""
MU_PP = 0.01
"""How much every node is drawn to the uniform distribution, which makes labels fade with distance."""
_BLOCK_CELLS = 2**21


def propagate(
    weights: sparse.csr_array, seeds: sparse.csr_array, *, iterations: int = 5, top: int = 5
) -> sparse.csr_array:
    """Label scores [nodes, labels] after Jacobi updates, from symmetric `weights` and one-hot `seeds`."""
    inverse = (1 / (seeds.sum(axis=1) + MU_NP * weights.sum(axis=1) + MU_PP)).astype(weights.dtype)
    # Blocks of rows bound the memory that the product takes before it is pruned.
    step = max(1, _BLOCK_CELLS // seeds.shape[1])
    blocks = [slice(start, start + step) for start in range(0, seeds.shape[0], step)]
    scores = seeds
    for _ in range(iterations):
        updated = ((seeds[rows] + MU_NP * (weights[rows] @ scores)).toarray() * inverse[rows, None] for rows in blocks)
        scores = sparse.vstack([_keep_top(block, top) for block in updated], format="csr")
    return scores


def _keep_top(scores: np.ndarray, top: int) -> sparse.csr_array:
    top = min(top, scores.shape[1])
    labels = np.argpartition(-scores, top - 1, axis=1)[:, :top].astype(np.int32)
    starts = np.arange(0, labels.size + 1, top, dtype=np.int32)
    kept = sparse.csr_array((np.take_along_axis(scores, labels, 1).ravel(), labels.ravel(), starts), scores.shape)
    kept.eliminate_zeros()
    return kept
