"""What a reply says, in the reader's terms. It goes by the text, so that no renaming or moving misleads the reader."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from smartreply.model.encoder import load_encoder
from smartreply.model.matching import Matcher
from smartreply.model.responses import Response, packed, response_id


def with_vectors(responses: Sequence[Response], known: Sequence[Response] = ()) -> list[Response]:
    vectors = {(old.text, old.title): old.vectors for old in known}
    for text, title in {(response.text, response.title) for response in responses} - vectors.keys():
        vectors[text, title] = b"".join(packed(load_encoder().encode(part)) for part in (text, title) if part)
    return [replace(response, vectors=vectors[response.text, response.title]) for response in responses]


def with_kinds(
    responses: Sequence[Response], bundled: Sequence[Response], known: Sequence[Response] = ()
) -> list[Response]:
    """A bundled reply that a curator moved away from its fellows takes the kind of its new ones."""
    kinds, matcher = {response_id(one.text): one.kind for one in bundled}, Matcher(bundled)
    placed = Counter((kinds.get(response_id(response.text)), response.intent) for response in responses)
    homes: dict[str, str] = {}
    for (kind, intent), _ in placed.most_common():
        if kind:
            homes.setdefault(kind, intent)
    housed = {intent: kind for kind, intent in reversed(homes.items())}
    matched = {old.text: old.kind for old in known}

    def kind_of(response: Response) -> str:
        if kind := kinds.get(response_id(response.text)):
            return kind if homes[kind] == response.intent else housed.get(response.intent, kind)
        if response.text in matched or response.origin == "answer":
            return matched.get(response.text, "")
        same = matcher.same_as(response.text)
        return same.kind if same else ""

    return [replace(response, kind=kind_of(response)) for response in responses]
