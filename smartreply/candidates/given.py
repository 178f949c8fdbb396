"""What a caller may give as candidates."""

from smartreply.mail.email import FieldError

MAX_CANDIDATES, MAX_CHARACTERS = 100, 5_000


def checked(candidates: object) -> list[str]:
    """The distinct texts, in the order given."""
    if not isinstance(candidates, list | tuple):
        raise FieldError("candidates", "must be a list of strings")
    if not 1 <= len(candidates) <= MAX_CANDIDATES:
        raise FieldError("candidates", f"must hold from 1 to {MAX_CANDIDATES} texts, not {len(candidates):,}")
    for number, text in enumerate(candidates, 1):
        if not isinstance(text, str):
            raise FieldError("candidates", f"must be a list of strings, and entry {number} is not one")
        if len(text) > MAX_CHARACTERS:
            raise FieldError("candidates", f"entry {number} is past the limit of {MAX_CHARACTERS:,} characters")
        if not text.strip():
            raise FieldError("candidates", f"entry {number} is blank")
    # JSON can spell half a surrogate pair, which no library downstream could encode.
    return list(dict.fromkeys(text.encode(errors="replace").decode() for text in candidates))
