"""What stands above a quoted message, and what it tells about that message."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Heading:
    """The lines from `start` up to `end`."""

    start: int
    end: int
    fields: dict[str, str] = field(default_factory=dict)
    """Those of from, to, cc, date and subject that it gives."""
    forwards: bool = False
