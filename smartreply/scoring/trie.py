"""The response set as a prefix tree of word ids."""

from collections.abc import Iterable, Sequence

from smartreply.model.vocabulary import BOUNDARY

ROOT = 0


class Trie:
    def __init__(self, replies: Iterable[Sequence[int]]) -> None:
        nodes: dict[tuple[int, int], int] = {}
        self._paths: list[tuple[int | None, ...]] = []
        for words in replies:
            node = ROOT
            self._paths.append((*[node := nodes.setdefault((node, word), len(nodes) + 1) for word in words], None))
        self.words = [BOUNDARY, *(word for _, word in nodes)]

    def fork(self, numbers: Iterable[int], depth: int) -> dict[int | None, list[int]]:
        """Responses that share a node at this depth, by the child that they go on to. Under None, those that end."""
        children: dict[int | None, list[int]] = {}
        for number in numbers:
            children.setdefault(self._paths[number][depth], []).append(number)
        return children
