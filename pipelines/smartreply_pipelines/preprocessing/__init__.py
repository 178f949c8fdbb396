"""From mail to examples, frequent sentences and a vocabulary, as Beam jobs."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smartreply_pipelines.preprocessing.job import fingerprint, preprocess

__all__ = ["fingerprint", "preprocess"]


def __getattr__(name: str) -> Any:
    """Import Beam on first use, so that reading the tables does without it."""
    if name not in __all__:
        raise AttributeError(name)
    from smartreply_pipelines.preprocessing import job

    return getattr(job, name)
