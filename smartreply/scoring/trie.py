"""The response set as a prefix tree of word ids."""

from collections.abc import Iterable, Sequence

from smartreply.model.vocabulary import BOUNDARY

ROOT = 0


class Trie:
    def __init__(self, replies: Iterable[Sequence[int]]) -> None:
        nodes: dict[tuple[int, int], int] = {}
        self.ends: list[int] = []
        """Each response's last node. Several share one when they differ only in unknown words."""
        for words in replies:
            node = ROOT
            for word in words:
                node = nodes.setdefault((node, word), len(nodes) + 1)
            self.ends.append(node)
        self._parents, self.words = zip((ROOT, BOUNDARY), *nodes, strict=True)

    def branches(self, numbers: Iterable[int]) -> dict[int, list[int]]:
        """The part that leads to these responses: the children of each of its nodes."""
        children: dict[int, list[int]] = {ROOT: []}
        for number in numbers:
            node = self.ends[number]
            below: list[int] = []
            while node not in children:
                children[node], node, below = below, self._parents[node], [node]
            children[node] += below
        return children
