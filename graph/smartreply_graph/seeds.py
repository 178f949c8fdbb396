"""The seeded intents and their replies, from intents.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from smartreply.model.responses import Response, response_id


def seed_responses() -> list[Response]:
    """Every seed, in the file's order."""
    responses = []
    for name, intent in _intents().items():
        tones = dict.fromkeys(intent["replies"], "") | {text: tone for tone, text in intent["tones"].items()}
        described = (name, intent["act"], intent["polarity"])
        responses += [
            Response(response_id(text), text, *described, kind=name, tone=tone) for text, tone in tones.items()
        ]
    return responses


def seed_descriptions() -> dict[str, str]:
    """The mail that each seeded intent answers."""
    return {name: intent["when"] for name, intent in _intents().items()}


@cache
def _intents() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("smartreply_graph").joinpath("intents.toml").read_text(encoding="utf-8"))
