"""The response set as a prefix tree of word ids."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from smartreply.model.vocabulary import BOUNDARY

ROOT = 0


class Trie:
    def __init__(self, replies: Iterable[Sequence[int]]) -> None:
        self._children: dict[int, dict[int, int]] = defaultdict(dict)
        self._below: dict[int, set[int]] = defaultdict(set)
        self.words = [BOUNDARY]
        self.endings: dict[int, list[int]] = {}
        """The responses that end at a node. Several do when they differ only in unknown words."""
        for number, words in enumerate(replies):
            node = ROOT
            for word in words:
                node = self._children[node].setdefault(word, len(self.words))
                if node == len(self.words):
                    self.words.append(word)
                self._below[node].add(number)
            self.endings.setdefault(node, []).append(number)

    def children(self, node: int, numbers: Set[int]) -> list[int]:
        """Those that lead to some of these responses."""
        return [child for child in self._children.get(node, {}).values() if not numbers.isdisjoint(self._below[child])]
