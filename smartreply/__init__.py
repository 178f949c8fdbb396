"""Three short replies to an email, or silence and the reason. The names in `__all__` are the whole Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smartreply.errors import SmartReplyError
    from smartreply.mail.email import Email
    from smartreply.results import Result, Suggestion
    from smartreply.suggester import Suggester

__all__ = ["Email", "Result", "SmartReplyError", "Suggester", "Suggestion"]

_HOMES = {"Email": "mail.email", "Result": "results", "SmartReplyError": "errors", "Suggestion": "results"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that commands and Beam workers that need no model load none of its libraries."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'suggester')}"), name)
