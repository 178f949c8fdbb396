"""The response set as a prefix tree of word ids."""

from collections.abc import Iterable, Sequence

import numpy as np

from smartreply.model.vocabulary import BOUNDARY


class Trie:
    """Nodes are numbered level by level, so a node's children are a run of numbers. The root is node 0."""

    def __init__(self, replies: Iterable[Sequence[int]]) -> None:
        spelt = [*map(tuple, replies)]
        prefixes = {words[:length] for words in spelt for length in range(len(words) + 1)} | {()}
        ordered = sorted(prefixes, key=lambda prefix: (len(prefix), prefix))
        nodes = {prefix: node for node, prefix in enumerate(ordered)}
        self.words = np.array([prefix[-1] if prefix else BOUNDARY for prefix in ordered])
        parents = [-1, *(nodes[prefix[:-1]] for prefix in ordered[1:])]
        self._first_child = np.searchsorted(parents, np.arange(len(ordered) + 1))
        self._paths = [[nodes[words[:length]] for length in range(len(words) + 1)] for words in spelt]
        self.endings: dict[int, list[int]] = {}
        """The responses that end at a node. Several do when they differ only in unknown words."""
        for number, path in enumerate(self._paths):
            self.endings.setdefault(path[-1], []).append(number)

    def children(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All children of the nodes, and for each the position of its parent in `nodes`."""
        first = self._first_child[nodes]
        counts = self._first_child[nodes + 1] - first
        parents = np.repeat(np.arange(len(nodes)), counts)
        return np.arange(len(parents)) + (first - np.cumsum(counts) + counts)[parents], parents

    def paths(self, numbers: Iterable[int]) -> np.ndarray:
        """A mask of the nodes that lead to these responses."""
        on_path = np.zeros(len(self.words), dtype=bool)
        on_path[[node for number in numbers for node in self._paths[number]]] = True
        return on_path
